//! The part of a scan that the solver does not reach.

use std::slice::from_ref;

use ladders_engine::board::Jump;
use ladders_engine::progress::Monitor;
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::simulate::{Plan, Simulation};

use super::{Edit, Impact, Length, Measured, Row};
use crate::layout::LayoutError;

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

    /// The board as it is and its changes, unless that would take too many rolls.
    pub(super) fn sample_scan(
        &self,
        base: &Setup,
        jumps: &[Jump],
        monitor: &Monitor,
    ) -> Result<(Measured, Vec<Row>), LayoutError> {
        let games = self.games_of_scan(base, jumps.len(), monitor)?;
        let mut base = self.sample(from_ref(base), games, self.edit == Edit::Remove, monitor)?;
        Ok((base.remove(0), self.sample_changes(jumps, games, monitor)?))
    }

    /// The games of each board, if all of them are to be played.
    pub(super) fn games_of_scan(
        &self,
        base: &Setup,
        changes: usize,
        monitor: &Monitor,
    ) -> Result<u64, LayoutError> {
        let rolls = self.rolls_a_game(base, monitor)?;
        let (games, changes) = (self.games_for(rolls, changes + 1), changes as u64);
        let least = rolls * games.min(FEWEST_GAMES) + ROLLS_A_SQUARE * u64::from(self.board.size());
        if least.saturating_mul(changes) > MAX_ROLLS {
            return Err(LayoutError::TooMuchWork { changes, limit: MAX_ROLLS });
        }
        Ok(games)
    }

    pub(super) fn games_for(&self, rolls_a_game: u64, boards: usize) -> u64 {
        let games = (USUAL_ROLLS / rolls_a_game / boards as u64).clamp(FEWEST_GAMES, MOST_GAMES);
        self.games.unwrap_or(games - games % 10_u64.pow(games.ilog10()))
    }

    pub(super) fn rolls_a_game(
        &self,
        setup: &Setup,
        monitor: &Monitor,
    ) -> Result<u64, LayoutError> {
        let mut rules = setup.rules().clone();
        rules.max_rolls = rules.max_rolls.min(PILOT.1);
        let pilot = Scenario::new(setup.board().clone(), rules)?;
        let tally =
            self.simulation(Plan::new(PILOT.0)).run_with(&pilot, |_| monitor.control_flow())?;
        let rolls = tally.rolls.sum as u64 + tally.capped * pilot.rules().max_rolls;
        Ok((rolls / (tally.finished + tally.capped).max(1)).max(1))
    }

    pub(super) fn sample_changes(
        &self,
        jumps: &[Jump],
        games: u64,
        monitor: &Monitor,
    ) -> Result<Vec<Row>, LayoutError> {
        let mut rows = Vec::new();
        for chunk in jumps.chunks((SQUARES_AT_ONCE / self.board.size() as usize).max(self.threads))
        {
            let (jumps, setups): (Vec<Jump>, Vec<Setup>) =
                chunk.iter().filter_map(|&jump| Some((jump, self.changed(jump)?))).unzip();
            let measured = self.sample(&setups, games, self.edit == Edit::Add, monitor)?;
            rows.extend((0..jumps.len()).map(|i| measured[i].row(jumps[i], &setups[i])));
        }
        Ok(rows)
    }

    fn sample(
        &self,
        setups: &[Setup],
        games: u64,
        with_uses: bool,
        monitor: &Monitor,
    ) -> Result<Vec<Measured>, LayoutError> {
        monitor.control_flow().continue_value().ok_or(LayoutError::Cancelled)?;
        let (before, mut parts) = (monitor.progress(), Vec::new());
        let report = |boards: u64| monitor.set(before.done + boards, before.total);
        self.simulation(Plan::new(games)).detail(with_uses).run_grid(
            setups,
            &mut parts,
            |run| {
                report((run.games_done() / u128::from(games)) as u64);
                monitor.control_flow()
            },
        )?;
        report(setups.len() as u64);
        let measured = setups.iter().zip(&parts).map(|(setup, part)| {
            let tally = part.tally();
            let uses = tally.detail.as_ref().and_then(|detail| tally.per_game(&detail.jump_uses));
            let length = Length::sampled(&Scenario::compile(setup), tally);
            Measured { length, uses: uses.unwrap_or_default() }
        });
        Ok(measured.collect())
    }
}
