//! Filling a study with tallies and exact solutions.

use ladders_engine::exact::{self, Distribution, Solution, SolveError, Solver};
use ladders_engine::progress::Monitor;
use ladders_engine::scenario::Scenario;
use ladders_engine::tally::{Histogram, Tally};
use ladders_engine::threads::map_parallel;

use super::unit::Limit;
use super::warnings::TAIL_OF_NOTE;
use super::{Entry, Study};

/// A scenario of a study that is beyond the solver.
#[derive(Debug, thiserror::Error)]
#[error("cannot solve {label}: {reason}")]
#[non_exhaustive]
pub struct Unsolved {
    /// The scenario's label.
    pub label: String,
    /// The limit that it passes.
    pub reason: SolveError,
}

impl Study {
    /// Takes a tally for each entry, in their order, and adds the exact means wherever they cost
    /// little beside that many games. No figure depends on `threads`.
    pub fn record(&mut self, tallies: Vec<Tally>, threads: usize) {
        self.record_with(tallies, threads, || ());
    }

    /// The same, calling `progress` on some thread after each scenario.
    pub fn record_with(&mut self, tallies: Vec<Tally>, threads: usize, progress: impl Fn() + Sync) {
        let means = self.exact_means(&tallies, threads, &Monitor::new(), progress);
        self.set_results(tallies, means, threads);
    }

    /// Solves every scenario in full. The sizes of all are judged before the first is begun. If
    /// one fails later, the first such is named, and the others keep their solutions.
    pub fn solve(&mut self, threads: usize) -> Result<(), Unsolved> {
        self.solve_with(threads, || ())
    }

    /// The same, calling `progress` on some thread after each scenario.
    pub fn solve_with(
        &mut self,
        threads: usize,
        progress: impl Fn() + Sync,
    ) -> Result<(), Unsolved> {
        self.solve_each(threads, &Monitor::new(), progress).into_iter().next().map_or(Ok(()), Err)
    }

    /// The means that are cheap beside these tallies; after a cancel, those found so far.
    pub(crate) fn exact_means(
        &self,
        tallies: &[Tally],
        threads: usize,
        monitor: &Monitor,
        progress: impl Fn() + Sync,
    ) -> Vec<Option<Solution>> {
        let played: Vec<_> = self.entries.iter().zip(tallies).collect();
        map_parallel(&played, threads, |(entry, tally)| {
            monitor.control_flow().continue_value()?;
            let (solver, scenario) =
                (solver_for(entry).means_only(), Scenario::compile(entry.setup()));
            let solution = solver.solve_if_cheap(&scenario, tally.games(), monitor);
            progress();
            solution
        })
    }

    pub(crate) fn set_results(
        &mut self,
        tallies: Vec<Tally>,
        means: Vec<Option<Solution>>,
        threads: usize,
    ) {
        self.threads = threads;
        for (entry, (tally, means)) in self.entries.iter_mut().zip(tallies.into_iter().zip(means)) {
            (entry.tally, entry.solution) = (Some(tally), means);
        }
    }

    /// Gives the scenarios that could not be solved.
    pub(crate) fn solve_each(
        &mut self,
        threads: usize,
        monitor: &Monitor,
        progress: impl Fn() + Sync,
    ) -> Vec<Unsolved> {
        self.threads = threads;
        let unsolved = |entry: &Entry, reason| Unsolved { label: entry.label().into(), reason };
        let too_large = |entry| Some(unsolved(entry, exact::fits(Entry::setup(entry)).err()?));
        if let Some(first) = self.entries.iter().find_map(too_large) {
            return vec![first];
        }
        let solved = map_parallel(&self.entries, threads, |entry| {
            let solve = |solver: Solver, scenario: &Scenario| {
                solver.solve_with(scenario, |_| monitor.control_flow())
            };
            let solved = match monitor.is_cancelled() {
                true => Err(SolveError::Cancelled),
                false => self.solve_one(entry, solve),
            };
            progress();
            solved
        });
        let mut failures = Vec::new();
        for (entry, solved) in self.entries.iter_mut().zip(solved) {
            match solved {
                Ok((solution, fraction)) => {
                    (entry.solution, entry.fraction) = (Some(solution), fraction)
                }
                Err(reason) => failures.push(unsolved(entry, reason)),
            }
        }
        failures
    }

    /// Solves every scenario on this thread. `solve` runs the solver that each needs.
    pub(crate) fn solve_by(
        &mut self,
        mut solve: impl FnMut(Solver, &Scenario) -> Result<Solution, SolveError>,
    ) -> Result<(), SolveError> {
        for index in 0..self.entries.len() {
            let (solution, _) = self.solve_one(&self.entries[index], &mut solve)?;
            self.entries[index].solution = Some(solution);
        }
        Ok(())
    }

    fn solve_one(
        &self,
        entry: &Entry,
        solve: impl FnOnce(Solver, &Scenario) -> Result<Solution, SolveError>,
    ) -> Result<(Solution, Option<String>), SolveError> {
        let (request, scenario) = (self.request(), Scenario::compile(entry.setup()));
        let fraction = if request.fraction { exact::mean_fraction(&scenario)? } else { None };
        let solver = solver_for(entry).detail(request.detail).stalls(self.wants_stalls);
        let mut solution = solve(solver.rolls(self.solves_rolls(entry)), &scenario)?;
        if let (Some(Limit::Rolls(limit)), Some(rolls)) = (entry.asked.within, &solution.rolls) {
            solution.within_share = share_within(rolls, limit);
        }
        Ok((solution, fraction))
    }

    /// Whether an entry's rolls need a distribution of their own.
    pub(super) fn solves_rolls(&self, entry: &Entry) -> bool {
        let is_limited = matches!(entry.asked.within, Some(Limit::Rolls(_)));
        (self.wants_rolls || is_limited) && !entry.rolls_are_turns()
    }
}

fn solver_for(entry: &Entry) -> Solver {
    match entry.asked.within {
        Some(Limit::Turns(turns)) => Solver::new().within(turns),
        _ => Solver::new(),
    }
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
