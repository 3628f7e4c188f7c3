//! The one way to get a scenario's figures, by the least work that gives the wanted measures.
//! Studies, `impact` and `design` all go through it.

use ladders_engine::exact::{
    self, Distribution, Solution, SolveError, Solver, solve_if_cheap, solve_within,
};
use ladders_engine::markov::{MAX_WORK, Work};
use ladders_engine::progress::{Monitor, Reporting};
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::simulate::{Pair, PlayGrid, SimulateError, Simulation};
use ladders_engine::tally::{Histogram, Tally};

use super::entry::Entry;
use super::measure::{Limit, Need};

/// Less probability than this past a solved histogram's last row changes no printed digit.
pub const TAIL_OF_NOTE: f64 = 1e-9;
/// Playing a roll costs about as much as this many steps of the solver.
const STEPS_A_ROLL: u64 = 3;

/// What is wanted beyond the means. Games give the three distributions anyway.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub turns: bool,
    pub rolls: bool,
    /// With several players it costs the solver more than all the rest.
    pub stalls: bool,
    pub detail: bool,
}

impl Needs {
    /// What the files of a run have without `--detail`.
    pub const FILES: Self = Self { turns: true, rolls: true, stalls: true, detail: false };

    /// Whether a distribution is left out. The solver gives that of turns with either other one.
    pub fn lacks(self, need: Need) -> bool {
        match need {
            Need::Nothing | Need::Detail => false,
            Need::Turns => !(self.turns || self.rolls || self.stalls),
            Need::Rolls => !self.rolls,
            Need::Stalls => !self.stalls,
        }
    }

    pub fn add(&mut self, need: Need) {
        match need {
            Need::Nothing => {}
            Need::Turns => self.turns = true,
            Need::Rolls => self.rolls = true,
            Need::Stalls => self.stalls = true,
            Need::Detail => self.detail = true,
        }
    }
}

/// Runs a part of the solver until it is cancelled or has taken `limit` steps, and gives the steps
/// that it took.
pub fn count_steps<T>(
    monitor: &Monitor,
    limit: u64,
    task: impl FnOnce(&mut Work<'_>) -> T,
) -> (T, u64) {
    let mut watch = |_: &exact::Progress| monitor.control_flow();
    let mut work = Work::up_to(limit).watched_by(&mut watch);
    // The solver's own limit is on the means. It allows each distribution more after them.
    work.allow(MAX_WORK);
    (task(&mut work), work.done())
}

impl Entry {
    /// Solves its compiled `scenario` within `limit` steps, and gives the steps that were taken.
    pub(crate) fn solve(
        &mut self,
        scenario: &Scenario,
        needs: Needs,
        limit: u64,
        monitor: &Monitor,
    ) -> (Result<(), SolveError>, u64) {
        let solves_rolls = self.solves_rolls(needs);
        let mut solver = Solver::new().stalls(needs.stalls).rolls(solves_rolls);
        if needs.lacks(Need::Turns) && !solves_rolls {
            solver = solver.means_only();
        }
        let solver = self.with_limit(solver).detail(needs.detail);
        let (solution, steps) =
            count_steps(monitor, limit, |work| solve_within(&solver, scenario, work));
        let mut solution = match solution {
            // The solver leaves out a distribution that it cannot afford, with no error.
            Ok(_) if steps > limit => return (Err(SolveError::TooMuchWork { limit }), steps),
            Ok(solution) => solution,
            Err(error) => return (Err(error), steps),
        };
        if let (Some(Limit::Rolls(rolls)), Some(distribution)) = (self.within, &solution.rolls) {
            solution.within_share = share_within(distribution, rolls);
        }
        self.solution = Some(Box::new(solution));
        (Ok(()), steps)
    }

    /// Whether its rolls need a distribution of their own.
    pub(super) fn solves_rolls(&self, needs: Needs) -> bool {
        let is_limited = matches!(self.within, Some(Limit::Rolls(_)));
        (needs.rolls || is_limited) && !self.rolls_are_turns()
    }

    /// The exact means, if they cost little beside so many games.
    pub(super) fn cheap_means(&self, games: u64, monitor: &Monitor) -> Option<Solution> {
        let scenario = Scenario::compile(self.setup());
        solve_if_cheap(&self.with_limit(Solver::new().means_only()), &scenario, games, monitor)
    }

    fn with_limit(&self, solver: Solver) -> Solver {
        match self.within {
            Some(Limit::Turns(turns)) => solver.within(turns),
            _ => solver,
        }
    }

    pub(crate) fn set_tally(&mut self, tally: Tally) {
        self.tally = Some(Box::new(tally));
    }

    /// What its games cost, in steps of the solver.
    pub(crate) fn steps_played(&self) -> u64 {
        let Some(tally) = self.tally() else { return 0 };
        let capped_rolls = tally.capped.saturating_mul(self.setup().rules().max_rolls);
        let rolls = capped_rolls.saturating_add(tally.rolls.sum as u64).max(tally.games());
        rolls.saturating_mul(STEPS_A_ROLL)
    }
}

/// Two entries, by their indices, for a paired simulation to set against each other game by game.
pub fn pair_to_count(entries: &[Entry], scenario: usize, baseline: usize) -> Pair {
    let within = entries[scenario].within.zip(entries[baseline].within).map(Into::into);
    Pair { scenario, baseline, within }
}

/// Gives each entry the games of `simulation`. The threads share the batches of all of them.
pub fn play(
    entries: &mut [Entry],
    simulation: &Simulation,
    monitor: &Monitor,
    report_games: impl Fn(u128),
) -> Result<(), SimulateError> {
    if monitor.is_cancelled() {
        return Err(SimulateError::Cancelled);
    }
    let setups: Vec<Setup> = entries.iter().map(|entry| entry.setup().clone()).collect();
    let mut parts = Vec::new();
    simulation.run_grid(&setups, &mut parts, |progress| {
        report_games(progress.games_done());
        monitor.control_flow()
    })?;
    for (entry, part) in entries.iter_mut().zip(&parts) {
        entry.set_tally(part.tally().clone());
    }
    Ok(())
}

/// None if a share that shows lies in the bucket that `limit` splits, or may lie before `limit`
/// and past the last row.
fn share_within(distribution: &Distribution, limit: u64) -> Option<f64> {
    let share = distribution.share_up_to(limit);
    let is_listed = distribution.rows().last().is_some_and(|row| row.0 >= limit);
    let unlisted = if is_listed { 0.0 } else { distribution.beyond() };
    let doubt = distribution.share_up_to(Histogram::bucket(limit)) - share + unlisted;
    (doubt <= TAIL_OF_NOTE).then_some(share.min(1.0))
}
