//! Plays many games over all cores.
//!
//! The random stream follows from the seed, the scenario and a batch's number, so neither the
//! threads nor the kernel can change a result.

mod kernel;
mod plan;
mod schedule;
mod script;
mod simd;
mod stream;

use std::ops::{ControlFlow, Range};
use std::sync::mpsc::{self, RecvTimeoutError};

pub use kernel::GameRecord;
pub use plan::{
    FEWEST_FOR_PRECISION, MAX_GAMES, Pair, Part, Plan, Shard, SimulateError, are_pairs_precise,
    check_plan, games_of, half_width, is_precise,
};
pub use schedule::{Progress, capped_so_far, checkpoint};
pub use script::{ScriptError, read_script};
pub use simd::{Kernel, UnknownKernel, cpu_name};
pub use stream::STREAM_VERSION;

use crate::dice::{Roll, Throw};
use crate::game::Position;
use crate::progress::{Monitor, POLL_INTERVAL, Reporting};
use crate::scenario::{Scenario, Setup};
use crate::tally::Tally;
pub use crate::threads::MAX_THREADS;
use crate::threads::{all_cores, pool};
use kernel::{Lineup, PreparedScenario, Workspace};
use plan::batches;
use schedule::{Prepared, Schedule, Settings};
use simd::Backend;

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
    fewest_for_precision: u64,
    pairs: Vec<Pair>,
    counts_landings: bool,
}

impl Simulation {
    /// This many games with seed 1, on all cores and the best kernel.
    pub fn new(games: u64) -> Self {
        Self::from_plan(Plan::new(games))
    }

    /// A plan on all cores and the best kernel.
    #[doc(hidden)]
    pub fn from_plan(plan: Plan) -> Self {
        Self {
            plan,
            threads: all_cores(),
            kernel: Kernel::best(),
            fewest_for_precision: FEWEST_FOR_PRECISION,
            pairs: Vec::new(),
            counts_landings: true,
        }
    }

    /// Sets [`Plan::seed`].
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Sets [`Plan::detail`].
    #[doc(hidden)]
    pub fn detail(mut self, detail: bool) -> Self {
        self.plan.detail = detail;
        self
    }

    /// Sets [`Plan::precision`].
    #[doc(hidden)]
    pub fn precision(mut self, precision: f64) -> Self {
        self.plan.precision = Some(precision);
        self
    }

    /// Sets the number of threads.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Plays one scenario. With one thread, it plays on the calling one.
    pub fn run(&self, scenario: &Scenario) -> Result<Tally, SimulateError> {
        if self.threads != 1 {
            return self.run_with(scenario, |_| ControlFlow::Continue(()));
        }
        // On a busy machine a new thread waits milliseconds for a core, which is far longer than
        // a small run takes.
        let setups = std::slice::from_ref(scenario.setup());
        let schedule = Schedule::new(self.settings(setups)?, setups, vec![Part::default()]);
        schedule.run(|| schedule.work(0));
        let (mut parts, outcome) = schedule.finish();
        outcome?;
        Ok(parts.pop().unwrap_or_default().into_tally())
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

    fn settings(&self, setups: &[Setup]) -> Result<Settings<'_>, SimulateError> {
        let Self { plan, threads, fewest_for_precision, counts_landings, ref pairs, .. } = *self;
        if pairs.iter().any(|pair| pair.scenario.max(pair.baseline) >= setups.len()) {
            return Err(SimulateError::Pair);
        }
        Ok(Settings {
            plan,
            pairs,
            threads,
            fewest_for_precision,
            counts_landings,
            backend: self.backend()?,
        })
    }

    fn backend(&self) -> Result<Backend, SimulateError> {
        check_plan(&self.plan)?;
        if !(1..=MAX_THREADS).contains(&self.threads) {
            return Err(SimulateError::Threads);
        }
        Backend::of(self.kernel).ok_or(SimulateError::Kernel(self.kernel))
    }

    fn pool(&self) -> Result<rayon::ThreadPool, SimulateError> {
        pool(self.threads).map_err(|error| SimulateError::Spawn(error.to_string()))
    }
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

/// Writing the records out is slower than this many threads make them, and each holds megabytes.
const MOST_THREADS_FOR_RECORDS: usize = 4;

/// The rolls of game number `game`, from 1, in every simulation of the scenario with this seed.
/// Only that game's batch is played.
pub fn replay(scenario: &Scenario, seed: u64, game: u64) -> Result<Vec<Roll>, SimulateError> {
    Ok(replay_throws(scenario, seed, game)?.iter().map(|throw| throw.roll).collect())
}

/// The same, with the fall of each chance.
pub fn replay_throws(
    scenario: &Scenario,
    seed: u64,
    game: u64,
) -> Result<Vec<Throw>, SimulateError> {
    let index = index_of(game)?;
    Ok(Workspace::new().throws(&PreparedScenario::new(scenario, seed, Backend::best()), index))
}

/// The same for a [paired](Plan::paired) simulation.
pub fn replay_paired(
    scenario: &Scenario,
    seed: u64,
    game: u64,
) -> Result<Vec<Throw>, SimulateError> {
    Ok(kernel::throws_of_paired_game(scenario, seed, index_of(game)?))
}

/// How the first `count` games of a seed end, up to those of one batch. They are played one roll at
/// a time with none of the kernel's tricks, so that the kernel can be held to them.
pub fn play_plainly(scenario: &Scenario, seed: u64, count: u64) -> Vec<Position> {
    let prepared = PreparedScenario::new(scenario, seed, Backend::best());
    Workspace::new().play_plainly(&prepared, count.min(prepared.shape.batch) as usize)
}

fn index_of(game: u64) -> Result<u64, SimulateError> {
    if (1..=MAX_GAMES).contains(&game) { Ok(game - 1) } else { Err(SimulateError::Games) }
}

/// A scenario's dice with no game, for a benchmark: the floor under a kernel's time.
pub struct DiceAlone {
    prepared: PreparedScenario,
    workspace: Workspace,
}

impl DiceAlone {
    /// Those that this kernel would throw.
    pub fn new(scenario: &Scenario, seed: u64, kernel: Kernel) -> Result<Self, SimulateError> {
        let backend = Backend::of(kernel).ok_or(SimulateError::Kernel(kernel))?;
        Ok(Self {
            prepared: PreparedScenario::new(scenario, seed, backend),
            workspace: Workspace::new(),
        })
    }

    /// Throws at least so many rolls, and gives their number.
    pub fn throw(&mut self, rolls: u64) -> u64 {
        self.workspace.throw_only(&self.prepared, rolls)
    }
}

/// What studies and benchmarks need of a [`Simulation`] beyond playing one scenario. `ladders` does
/// not export it, since its users play a grid through a study.
pub trait PlayGrid {
    /// Sets [`Plan::games`].
    fn games(self, games: u64) -> Self;

    /// Sets [`Plan::shard`].
    fn shard(self, shard: Shard) -> Self;

    /// Sets the scenarios of a grid that are compared game by game, if the plan is
    /// [paired](Plan::paired).
    fn pairs(self, pairs: Vec<Pair>) -> Self;

    /// Sets whether detail has the landings on each square and jump, as by default it does. They
    /// are a third of its cost, and the race needs none of them.
    fn landings(self, are_counted: bool) -> Self;

    /// Sets the kernel.
    fn kernel(self, kernel: Kernel) -> Self;

    /// All that decides the numbers.
    fn plan(&self) -> &Plan;

    /// The number of threads.
    fn thread_count(&self) -> usize;

    /// Refuses settings that cannot be played, as running would.
    fn check(&self) -> Result<(), SimulateError>;

    /// Plays a grid, watched as in [`Simulation::run_with`], and gives the kernels that ran.
    ///
    /// `parts` is what has been played of each scenario: empty at first, or from a run that was
    /// cancelled or had fewer games. It keeps all that was completed, even after an error.
    fn run_grid(
        &self,
        setups: &[Setup],
        parts: &mut Vec<Part>,
        watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Vec<Kernel>, SimulateError>;

    /// Gives `sink` a record of each game with these indexes, from 0, in order and in constant
    /// memory. While games are slow to come it gets empty slices, so that it can break to cancel.
    fn each_game(
        &self,
        scenario: &Scenario,
        games: Range<u64>,
        sink: impl FnMut(&[GameRecord]) -> ControlFlow<()>,
    ) -> Result<(), SimulateError>;

    /// Sets the finished games that a precision needs. Lower it only to replay a run of a release
    /// that asked for fewer.
    fn fewest_for_precision(self, games: u64) -> Self;
}

impl PlayGrid for Simulation {
    fn games(mut self, games: u64) -> Self {
        self.plan.games = games;
        self
    }

    fn shard(mut self, shard: Shard) -> Self {
        self.plan.shard = Some(shard);
        self
    }

    fn pairs(mut self, pairs: Vec<Pair>) -> Self {
        self.pairs = pairs;
        self
    }

    fn landings(mut self, are_counted: bool) -> Self {
        self.counts_landings = are_counted;
        self
    }

    fn kernel(mut self, kernel: Kernel) -> Self {
        self.kernel = kernel;
        self
    }

    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn thread_count(&self) -> usize {
        self.threads
    }

    fn check(&self) -> Result<(), SimulateError> {
        self.backend().map(drop)
    }

    fn run_grid(
        &self,
        setups: &[Setup],
        parts: &mut Vec<Part>,
        mut watch: impl FnMut(&Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Vec<Kernel>, SimulateError> {
        let settings = self.settings(setups)?;
        let pool = if self.threads > 1 { Some(self.pool()?) } else { None };
        if !parts.is_empty() && parts.len() != setups.len() {
            return Err(SimulateError::PartsDoNotFit);
        }
        parts.resize(setups.len(), Part::default());
        let schedule = Schedule::new(settings, setups, std::mem::take(parts));
        let work = || match &pool {
            Some(pool) => drop(pool.broadcast(|thread| schedule.work(thread.index()))),
            None => schedule.work(0),
        };
        schedule.monitor.watch(
            || schedule.run(work),
            |_| {
                if watch(&schedule.progress()).is_break() {
                    schedule.cancel();
                }
                ControlFlow::Continue(())
            },
        );
        let (played, outcome) = schedule.finish();
        *parts = played;
        outcome
    }

    fn each_game(
        &self,
        scenario: &Scenario,
        games: Range<u64>,
        mut sink: impl FnMut(&[GameRecord]) -> ControlFlow<()>,
    ) -> Result<(), SimulateError> {
        if games.end > MAX_GAMES {
            return Err(SimulateError::Games);
        }
        let (seed, backend) = (self.plan.seed, self.backend()?);
        let prepared = &if self.plan.paired {
            let scenarios = std::slice::from_ref(scenario);
            Prepared::Paired(Lineup::new(scenarios, 1, Vec::new(), seed, false, backend))
        } else {
            Prepared::Alone(PreparedScenario::new(scenario, seed, backend))
        };
        let batches = || batches(games.clone(), prepared.batch());
        let threads = batches().take(self.threads.min(MOST_THREADS_FOR_RECORDS)).count().max(1);
        let monitor = &Monitor::new();
        self.clone().threads(threads).pool()?.in_place_scope(|scope| {
            // Threads take the batches in rotation, so reading their channels in rotation keeps
            // order.
            let receivers = (0..threads).map(|thread| {
                let (sender, receiver) = mpsc::sync_channel(0);
                let share = batches().skip(thread).step_by(threads);
                scope.spawn(move |_| {
                    let mut workspace = Workspace::new();
                    let mut watch = |_, _| monitor.control_flow();
                    for games in share {
                        let records = match prepared {
                            Prepared::Alone(alone) => workspace.records(alone, games, &mut watch),
                            Prepared::Paired(lineup) => {
                                workspace.records_paired(lineup, games, &mut watch)
                            }
                        };
                        if records.is_none_or(|records| sender.send(records).is_err()) {
                            return;
                        }
                    }
                });
                receiver
            });
            let receivers: Vec<_> = receivers.collect();
            let mut next = 0;
            loop {
                let records = match receivers[next].recv_timeout(POLL_INTERVAL) {
                    Ok(records) => {
                        next = (next + 1) % threads;
                        records
                    }
                    Err(RecvTimeoutError::Timeout) => Vec::new(),
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                };
                if sink(&records).is_break() {
                    monitor.cancel();
                    return Err(SimulateError::Cancelled);
                }
            }
        })
    }

    fn fewest_for_precision(mut self, games: u64) -> Self {
        self.fewest_for_precision = games;
        self
    }
}
