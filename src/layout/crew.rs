//! Threads that solve boards while the calling thread watches.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::LayoutError;
use crate::exact::work::Work;
use crate::exact::{self, Solution, SolveError, Solver};
use crate::scenario::Scenario;
use crate::simulate::{MAX_THREADS, SimulateError};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// How far a scan or a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The boards that a scan has measured, or the steps that a search has spent.
    pub done: u64,
    /// The boards of the scan, or the budget of the search.
    pub total: u64,
    /// By how many turns the closest board of a search misses.
    pub miss: Option<f64>,
}

pub(super) type Watch<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

pub(super) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

/// What the working threads share with the watching one.
pub(super) struct Crew {
    cancelled: AtomicBool,
    progress: Mutex<Progress>,
}

impl Crew {
    /// Runs `job`, whose parallel iterators get `threads` threads, and calls `watch` ten times a
    /// second until it ends. A break from `watch` only asks the job to stop.
    pub fn run<T: Send>(
        threads: usize,
        watch: Watch<'_>,
        job: impl FnOnce(&Self) -> Result<T, LayoutError> + Send,
    ) -> Result<T, LayoutError> {
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(SimulateError::Threads.into());
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| SimulateError::Spawn(error.to_string()))?;
        let crew = &Self { cancelled: false.into(), progress: Mutex::default() };
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(job(crew))));
            loop {
                match receiver.recv_timeout(WATCH_INTERVAL) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Disconnected) => return Err(LayoutError::Cancelled),
                    Err(RecvTimeoutError::Timeout) => {
                        if !crew.is_cancelled() && watch(crew.report(|now| *now)).is_break() {
                            crew.cancelled.store(true, Relaxed);
                        }
                    }
                }
            }
        })
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn report<T>(&self, update: impl FnOnce(&mut Progress) -> T) -> T {
        update(&mut self.progress.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Runs a part of the solver until it is cancelled or has taken `limit` steps, and gives the
    /// steps that it took.
    pub fn count<T>(&self, limit: u64, task: impl FnOnce(&mut Work<'_>) -> T) -> (T, u64) {
        let mut watch = |_: &exact::Progress| {
            if self.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut work = Work::up_to(limit.min(exact::MAX_WORK)).watched_by(&mut watch);
        (task(&mut work), work.done())
    }

    /// The means of a scenario, with its `detail` if asked, and the steps that they took.
    pub fn solve(
        &self,
        scenario: &Scenario,
        detail: bool,
        limit: u64,
    ) -> (Result<Solution, SolveError>, u64) {
        self.count(limit, |work| {
            Solver::new().means_only().detail(detail).solve_within(scenario, work)
        })
    }
}
