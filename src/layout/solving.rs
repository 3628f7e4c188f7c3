//! The solver, put to many boards: on several threads, with its steps counted.

use ladders_engine::exact::{self, Solution, SolveError, Solver};
use ladders_engine::markov::{MAX_WORK, Work};
use ladders_engine::progress::Monitor;
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::SimulateError;
use ladders_engine::threads::{MAX_THREADS, pool};

use super::LayoutError;

/// Runs `job`, whose parallel iterators get `threads` threads.
pub(super) fn on_threads<T: Send>(
    threads: usize,
    job: impl FnOnce() -> Result<T, LayoutError> + Send,
) -> Result<T, LayoutError> {
    if !(1..=MAX_THREADS).contains(&threads) {
        return Err(SimulateError::Threads.into());
    }
    pool(threads).map_err(|error| SimulateError::Spawn(error.to_string()))?.install(job)
}

/// Runs a part of the solver until it is cancelled or has taken `limit` steps, and gives the steps
/// that it took.
pub(super) fn count_steps<T>(
    monitor: &Monitor,
    limit: u64,
    task: impl FnOnce(&mut Work<'_>) -> T,
) -> (T, u64) {
    let mut watch = |_: &exact::Progress| monitor.control_flow();
    let mut work = Work::up_to(limit.min(MAX_WORK)).watched_by(&mut watch);
    (task(&mut work), work.done())
}

/// The means of a scenario, with its `detail` if asked, and the steps that they took.
pub(super) fn solve_means(
    monitor: &Monitor,
    scenario: &Scenario,
    detail: bool,
    limit: u64,
) -> (Result<Solution, SolveError>, u64) {
    let solver = Solver::new().means_only().detail(detail);
    count_steps(monitor, limit, |work| solver.solve_within(scenario, work))
}
