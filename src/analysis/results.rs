//! Filling a study with tallies and exact solutions.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Entry, Request, Study};
use crate::exact::{self, SolveError, Solver};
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
        self.threads = threads;
        let solver = solver_for(self.request()).means_only();
        self.entries.iter_mut().zip(tallies).for_each(|(entry, tally)| entry.tally = Some(tally));
        let solutions = map_parallel(&self.entries, threads, |entry| {
            let games = entry.tally()?.games();
            let solution = solver.solve_if_cheap(&Scenario::compile(entry.setup()), games);
            progress();
            solution
        });
        self.entries.iter_mut().zip(solutions).for_each(|(entry, found)| entry.solution = found);
    }

    /// Solves every scenario in full. The sizes of all are judged before the first is begun.
    pub fn solve(&mut self, threads: usize) -> Result<(), Unsolved> {
        self.solve_with(threads, || ())
    }

    /// The same, calling `progress` on some thread after each scenario.
    pub fn solve_with(
        &mut self,
        threads: usize,
        progress: impl Fn() + Sync,
    ) -> Result<(), Unsolved> {
        self.threads = threads;
        let unsolved = |entry: &Entry, reason| Unsolved { label: entry.label().into(), reason };
        for entry in &self.entries {
            exact::fits(entry.setup()).map_err(|reason| unsolved(entry, reason))?;
        }
        let request = self.request();
        let solver = solver_for(request).detail(request.detail).stalls(self.wants_stalls);
        // Nothing after a failure is begun. All before it is, so that the first one is reported.
        let first_failure = AtomicUsize::new(usize::MAX);
        let entries: Vec<_> = self.entries.iter().enumerate().collect();
        let solved = map_parallel(&entries, threads, |&(index, entry)| {
            (index < first_failure.load(Relaxed)).then(|| {
                let solved = solved(entry, solver, request.fraction).map_err(|reason| {
                    first_failure.fetch_min(index, Relaxed);
                    unsolved(entry, reason)
                });
                progress();
                solved
            })
        });
        self.entries = solved.into_iter().flatten().collect::<Result<_, _>>()?;
        Ok(())
    }
}

fn solver_for(request: &Request) -> Solver {
    request.within.map_or(Solver::new(), |turns| Solver::new().within(turns))
}

fn solved(entry: &Entry, solver: Solver, with_fraction: bool) -> Result<Entry, SolveError> {
    let scenario = Scenario::compile(entry.setup());
    let fraction = if with_fraction { exact::mean_fraction(&scenario)? } else { None };
    let mut entry = entry.clone();
    (entry.fraction, entry.solution) = (fraction, Some(solver.solve(&scenario)?));
    Ok(entry)
}
