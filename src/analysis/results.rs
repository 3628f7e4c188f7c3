//! Filling a study with tallies and exact solutions.

use super::{Entry, Request, Study};
use crate::exact::{self, Solution, SolveError, Solver};
use crate::progress::Monitor;
use crate::scenario::Scenario;
use crate::tally::Tally;
use crate::threads::map_parallel;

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
        let solver = solver_for(self.request()).means_only();
        let played: Vec<_> = self.entries.iter().zip(tallies).collect();
        map_parallel(&played, threads, |(entry, tally)| {
            let (setup, games) = (entry.setup().clone(), tally.games());
            let solve = move || solver.solve_if_cheap(&Scenario::compile(&setup), games);
            let solution = monitor.unless_cancelled(solve)?;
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
        let request = self.request();
        let solver = solver_for(request).detail(request.detail).stalls(self.wants_stalls);
        let solved = map_parallel(&self.entries, threads, |entry| {
            let solved = solve(entry, solver, request.fraction, monitor);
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
}

fn solver_for(request: &Request) -> Solver {
    request.within.map_or(Solver::new(), |turns| Solver::new().within(turns))
}

fn solve(
    entry: &Entry,
    solver: Solver,
    with_fraction: bool,
    monitor: &Monitor,
) -> Result<(Solution, Option<String>), SolveError> {
    if monitor.is_cancelled() {
        return Err(SolveError::Cancelled);
    }
    let scenario = Scenario::compile(entry.setup());
    let fraction = if with_fraction { exact::mean_fraction(&scenario)? } else { None };
    Ok((solver.solve_with(&scenario, |_| monitor.control_flow())?, fraction))
}
