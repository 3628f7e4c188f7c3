//! Plays many games over all cores.
//!
//! The random stream follows from the seed, the scenario and a batch's number, so neither the
//! threads nor the kernel can change a result.

mod games;
pub mod kernel;
mod plan;
mod schedule;
mod script;
pub mod simd;
mod stream;

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;

pub use games::{replay, replay_throws};
pub use plan::half_width;
pub use plan::{Part, Plan, Shard};
pub use script::{ScriptError, read_script};

use crate::scenario::{Scenario, Setup};
use crate::tally::{Overflow, Tally};
pub use crate::threads::MAX_THREADS;
use crate::threads::{all_cores, pool};
pub use kernel::GameRecord;
use schedule::Schedule;
use simd::Backend;
pub use simd::{Kernel, UnknownKernel, cpu_name};
pub use stream::STREAM_VERSION;

/// The most games of one scenario.
pub const MAX_GAMES: u64 = 1_000_000_000_000_000;
/// The finished games that a precision needs: fewer can agree by chance, and show no deviation.
pub const FEWEST_FOR_PRECISION: u64 = 1_000;

/// Why a simulation gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SimulateError {
    #[error("the run was cancelled")]
    Cancelled,
    #[error("games are numbered from 1 to {MAX_GAMES}")]
    Games,
    #[error("a run has 1 to {MAX_THREADS} threads")]
    Threads,
    #[error("the threads could not be started ({0}); ask for fewer")]
    Spawn(String),
    #[error("this CPU has no {} kernel, as it lacks {}; use auto, or scalar", .0, .0.lacking())]
    Kernel(Kernel),
    #[error("a precision is a number above 0, such as 0.01")]
    Precision,
    #[error(
        "a shard cannot stop at a precision, which needs all the games; give a number of games"
    )]
    PrecisionInShard,
    #[error("a shard is I/N with I from 1 to N and N up to {}, such as 2/5", Shard::MAX_COUNT)]
    Shard,
    #[error("the games already played overlap, leave a gap or belong to another run")]
    PartsDoNotFit,
    #[error(transparent)]
    Overflow(#[from] Overflow),
}

/// A number of games, and how to play them.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{Board, Rules, Scenario, Simulation};
///
/// let scenario = Scenario::new(Board::classic(), Rules::default())?;
/// let tally = Simulation::new(1_000_000).seed(7).run(&scenario)?;
/// let mean = tally.turns_mean().expect("some games finished");
/// assert!((mean.value - 52.154).abs() < 0.15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Simulation {
    plan: Plan,
    threads: usize,
    kernel: Kernel,
    /// Lower only to replay a run of a release that asked for fewer.
    pub fewest_for_precision: u64,
}

impl Simulation {
    /// This many games with seed 1, on all cores and the best kernel.
    pub fn new(games: u64) -> Self {
        Self::from_plan(Plan::new(games))
    }

    /// A plan on all cores and the best kernel.
    pub fn from_plan(plan: Plan) -> Self {
        Self {
            plan,
            threads: all_cores(),
            kernel: Kernel::best(),
            fewest_for_precision: FEWEST_FOR_PRECISION,
        }
    }

    /// Sets [`Plan::games`].
    pub fn games(mut self, games: u64) -> Self {
        self.plan.games = games;
        self
    }

    /// Sets [`Plan::seed`].
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Sets [`Plan::detail`].
    pub fn detail(mut self, detail: bool) -> Self {
        self.plan.detail = detail;
        self
    }

    /// Sets [`Plan::precision`].
    pub fn precision(mut self, precision: f64) -> Self {
        self.plan.precision = Some(precision);
        self
    }

    /// Sets [`Plan::shard`].
    pub fn shard(mut self, shard: Shard) -> Self {
        self.plan.shard = Some(shard);
        self
    }

    /// Sets the number of threads.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Sets the kernel. An [`EndRule`](crate::EndRule) whose stalls are not simply the surpluses
    /// from some number up is still played one game at a time, and reported as scalar.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.kernel = kernel;
        self
    }

    /// All that decides the numbers.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The number of threads.
    pub fn thread_count(&self) -> usize {
        self.threads
    }

    /// Refuses settings that cannot be played, as running would.
    pub fn check(&self) -> Result<(), SimulateError> {
        self.backend().map(drop)
    }

    /// Plays one scenario. With one thread, it plays on the calling one.
    pub fn run(&self, scenario: &Scenario) -> Result<Tally, SimulateError> {
        if self.threads != 1 {
            return self.run_with(scenario, |_| ControlFlow::Continue(()));
        }
        // On a busy machine a new thread waits milliseconds for a core, which is far longer than
        // a small run takes.
        let setups = std::slice::from_ref(scenario.setup());
        let schedule = Schedule::new(self, self.backend()?, setups, vec![Part::default()]);
        schedule.work(0);
        let mut state = schedule.lock();
        match state.error.take() {
            Some(error) => Err(error),
            None => Ok(state.parts.pop().unwrap_or_default().into_tally()),
        }
    }

    /// Plays one scenario. `watch` is called on this thread ten times a second, and breaks to
    /// cancel.
    pub fn run_with(
        &self,
        scenario: &Scenario,
        watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Tally, SimulateError> {
        let mut parts = Vec::new();
        self.run_grid(std::slice::from_ref(scenario.setup()), &mut parts, watch)?;
        Ok(parts.pop().unwrap_or_default().into_tally())
    }

    /// Plays a grid, watched as in [`run_with`](Self::run_with), and gives the kernels that ran.
    ///
    /// `parts` is what has been played of each scenario: empty at first, or from a run that was
    /// cancelled or had fewer games. It keeps all that was completed, even after an error.
    pub fn run_grid(
        &self,
        setups: &[Setup],
        parts: &mut Vec<Part>,
        mut watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Vec<Kernel>, SimulateError> {
        let backend = self.backend()?;
        let pool = if self.threads > 1 { Some(self.pool()?) } else { None };
        if !parts.is_empty() && parts.len() != setups.len() {
            return Err(SimulateError::PartsDoNotFit);
        }
        parts.resize(setups.len(), Part::default());
        let schedule = Schedule::new(self, backend, setups, std::mem::take(parts));
        let play = || match &pool {
            Some(pool) => drop(pool.broadcast(|thread| schedule.work(thread.index()))),
            None => schedule.work(0),
        };
        schedule.monitor.watch(play, |_| {
            if watch(&Progress(&schedule)).is_break() {
                schedule.stop(&mut schedule.lock(), SimulateError::Cancelled);
            }
            ControlFlow::Continue(())
        });
        let mut state = schedule.lock();
        *parts = std::mem::take(&mut state.parts);
        state.error.take().map_or_else(|| Ok(state.kernels.iter().copied().collect()), Err)
    }

    fn backend(&self) -> Result<Backend, SimulateError> {
        self.plan.check()?;
        if !(1..=MAX_THREADS).contains(&self.threads) {
            return Err(SimulateError::Threads);
        }
        Backend::of(self.kernel).ok_or(SimulateError::Kernel(self.kernel))
    }

    fn pool(&self) -> Result<rayon::ThreadPool, SimulateError> {
        pool(self.threads).map_err(|error| SimulateError::Spawn(error.to_string()))
    }
}

/// How far a run has come.
pub struct Progress<'a>(&'a Schedule<'a>);

impl Progress<'_> {
    /// The games that have ended, those of an earlier run included.
    pub fn games_done(&self) -> u128 {
        let state = self.0.lock();
        let live: u128 = self.0.live.iter().map(|live| u128::from(live.0.load(Relaxed))).sum();
        (state.done.0 + live).min(state.total)
    }

    /// The games to play in all. It falls as scenarios reach their precision.
    pub fn games_total(&self) -> u128 {
        self.0.lock().total
    }

    /// The games that have been capped.
    pub fn capped(&self) -> u64 {
        let state = self.0.lock();
        self.0.live.iter().fold(state.done.1, |sum, live| sum.saturating_add(live.1.load(Relaxed)))
    }

    /// A checkpoint from which [`Simulation::run_grid`] can go on.
    pub fn parts(&self) -> Vec<Part> {
        self.0.lock().parts.clone()
    }
}

/// Cuts a range of games where batches meet.
fn batches(games: Range<u64>, batch: u64) -> impl Iterator<Item = Range<u64>> {
    let numbers = games.start / batch..games.end.div_ceil(batch);
    let cut = move |n: u64| (n * batch).max(games.start)..((n + 1) * batch).min(games.end);
    numbers.map(cut).filter(|games| !games.is_empty())
}

/// Whether a tally that release 0.1.0 or 0.1.1 made of a scenario may be of other games than this
/// release plays. They played a game whose tokens go round in circles up to the cap on rolls, and
/// counted it as capped. It is now stuck, which frees its lane sooner and so moves the later games.
pub fn was_counted_differently(scenario: &Scenario, tally: &Tally) -> bool {
    let circles = scenario.circles();
    if circles.is_empty() || tally.games() == 0 {
        return false;
    }
    // The pilot decides how all games lie on the stream, so one such game in it moves them too.
    let mut pilot_met_circle = false;
    kernel::pilot(scenario, scenario.setup().fingerprint(), |end| {
        pilot_met_circle |= !end.is_finished() && end.is_in_circle(scenario);
    });
    tally.capped > 0 || pilot_met_circle || circles.is_rough(scenario.machine())
}
