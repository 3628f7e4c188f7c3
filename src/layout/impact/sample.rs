//! The part of a scan that the solver does not reach.

use super::{Edit, Impact, Length, Measured, Row};
use crate::board::Jump;
use crate::layout::crew::Watch;
use crate::layout::{LayoutError, Progress};
use crate::scenario::{Scenario, Setup};
use crate::simulate::{Part, Plan, Simulation};
use crate::tally::Tally;

const FEWEST_GAMES: u64 = 1_000;
const MOST_GAMES: u64 = 1_000_000;
/// The default number of games keeps a scan to about this many rolls.
const USUAL_ROLLS: u64 = 10_000_000_000;
/// A scan that needs more rolls than this, even with the fewest games, is refused.
const MAX_ROLLS: u64 = 100_000_000_000;
/// Compiling a board costs about as much as this many rolls for each square.
const ROLLS_A_SQUARE: u64 = 20;
/// The length of a game is first gauged from this many, of at most this many rolls.
const PILOT: (u64, u64) = (100, 1_000_000);
/// The boards that are held at once have about this many squares together.
const SQUARES_AT_ONCE: usize = 1 << 16;

impl Impact {
    pub(super) fn simulation(&self, plan: Plan) -> Simulation {
        Simulation::from_plan(plan).seed(self.seed).threads(self.threads).kernel(self.kernel)
    }

    /// The games of each of a scan's boards, or its refusal.
    pub(super) fn games_for_scan(
        &self,
        base: &Setup,
        changes: usize,
        watch: Watch<'_>,
    ) -> Result<u64, LayoutError> {
        let rolls = self.rolls_a_game(base, watch)?;
        let games = self.games_for(rolls, changes + 1);
        let least = rolls * games.min(FEWEST_GAMES) + ROLLS_A_SQUARE * u64::from(self.board.size());
        if least.saturating_mul(changes as u64) > MAX_ROLLS {
            return Err(LayoutError::TooMuchWork { changes: changes as u64, limit: MAX_ROLLS });
        }
        Ok(games)
    }

    pub(super) fn games_for(&self, rolls_a_game: u64, boards: usize) -> u64 {
        let games = (USUAL_ROLLS / rolls_a_game / boards as u64).clamp(FEWEST_GAMES, MOST_GAMES);
        self.games.unwrap_or(games - games % 10_u64.pow(games.ilog10()))
    }

    pub(super) fn rolls_a_game(&self, setup: &Setup, watch: Watch<'_>) -> Result<u64, LayoutError> {
        let mut rules = setup.rules().clone();
        rules.max_rolls = rules.max_rolls.min(PILOT.1);
        let pilot = Scenario::new(setup.board().clone(), rules)?;
        let tally =
            self.simulation(Plan::new(PILOT.0)).run_with(&pilot, |_| watch(Progress::default()))?;
        let rolls = tally.rolls.sum as u64 + tally.capped * pilot.rules().max_rolls;
        Ok((rolls / (tally.finished + tally.capped).max(1)).max(1))
    }

    pub(super) fn sample_base(
        &self,
        setup: &Setup,
        games: u64,
        watch: Watch<'_>,
    ) -> Result<Measured<Vec<f64>>, LayoutError> {
        let simulation = self.simulation(Plan::new(games)).detail(self.edit == Edit::Remove);
        let all_done = Progress { done: 1, total: 1, miss: None };
        Ok(measured(setup, simulation.run_with(&Scenario::compile(setup), |_| watch(all_done))?))
    }

    pub(super) fn sample_changes(
        &self,
        jumps: &[Jump],
        games: u64,
        watch: Watch<'_>,
    ) -> Result<Vec<Row>, LayoutError> {
        let simulation = self.simulation(Plan::new(games)).detail(self.edit == Edit::Add);
        let at_once = (SQUARES_AT_ONCE / self.board.size() as usize).max(self.threads);
        let mut progress = Progress { done: 0, total: jumps.len() as u64, miss: None };
        let mut changed = Vec::new();
        for chunk in jumps.chunks(at_once) {
            if watch(progress).is_break() {
                return Err(LayoutError::Cancelled);
            }
            let (jumps, setups): (Vec<Jump>, Vec<Setup>) =
                chunk.iter().filter_map(|&jump| Some((jump, self.changed(jump)?))).unzip();
            let mut parts = Vec::new();
            simulation.run_grid(&setups, &mut parts, |run| {
                let done = progress.done + (run.games_done() / u128::from(games)) as u64;
                watch(Progress { done, ..progress })
            })?;
            let tallies = parts.into_iter().map(Part::into_tally);
            for ((jump, setup), tally) in jumps.into_iter().zip(&setups).zip(tallies) {
                changed.push((jump, measured(setup, tally).of(jump, setup.board())));
            }
            progress.done += chunk.len() as u64;
        }
        Ok(changed)
    }
}

fn measured(setup: &Setup, tally: Tally) -> Measured<Vec<f64>> {
    let length = Length::sampled(&Scenario::compile(setup), &tally);
    let mean = |uses: u128| uses as f64 / tally.finished as f64;
    let detail = tally.detail.filter(|_| tally.finished > 0);
    Measured { length, uses: detail.map(|detail| detail.jump_uses.into_iter().map(mean).collect()) }
}
