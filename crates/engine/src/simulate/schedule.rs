//! Hands out the batches of a grid to threads, and joins their tallies in the order of the games.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::kernel::{Comparison, Lineup, MAX_BATCH, PreparedScenario, Workspace};
use super::plan::{
    PAIRED_BATCH, Pair, Part, Plan, SimulateError, are_pairs_precise, batches, is_precise,
};
use super::simd::{Backend, Kernel};
use crate::progress::{Monitor, Reporting};
use crate::scenario::{Scenario, Setup};
use crate::tally::{PairTally, Tally};

/// A thread takes about this many rolls at a time, so that the lock is seldom wanted.
const ROLLS_IN_TASK: u64 = 1 << 26;
/// How many tasks for each thread may wait for an earlier one to end. This bounds the memory.
const WAITING_FOR_EACH_THREAD: usize = 8;

/// The most paired scenarios that are tallied side by side. More would share the cost of the dice
/// and of their baselines further, but would not stay in a core's cache.
const MOST_IN_LINEUP: usize = 32;
/// Large boards go fewer to a lineup, which holds the tables of all its scenarios at once.
const MOST_SQUARES_IN_LINEUP: u64 = 200_000;

/// All that a schedule needs to know of a simulation.
#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub plan: Plan,
    pub pairs: &'a [Pair],
    pub threads: usize,
    pub fewest_for_precision: u64,
    pub counts_landings: bool,
    pub backend: Backend,
}

/// What a thread plays at one time.
#[allow(clippy::large_enum_variant, reason = "each job has one, behind an `Arc`")]
pub(super) enum Prepared {
    Alone(PreparedScenario),
    Paired(Lineup),
}

impl Prepared {
    /// The games that are never split among threads or shards.
    pub fn batch(&self) -> u64 {
        match self {
            Self::Alone(alone) => alone.shape.batch,
            Self::Paired(_) => PAIRED_BATCH,
        }
    }

    /// The one at this place among those that are tallied.
    fn scenario(&self, member: usize) -> &Scenario {
        match self {
            Self::Alone(alone) => alone.scenario(),
            Self::Paired(lineup) => lineup.scenario(member),
        }
    }

    /// That scenario's pairs, for so many games of which none has finished.
    fn blank_pairs(&self, member: usize, games: u64) -> Vec<PairTally> {
        match self {
            Self::Alone(_) => Vec::new(),
            Self::Paired(lineup) => lineup.blank_pairs(member, games),
        }
    }

    fn is_unplayable(&self) -> bool {
        match self {
            Self::Alone(alone) => alone.scenario().is_unplayable(),
            Self::Paired(lineup) => lineup.is_unplayable(),
        }
    }
}

/// A scenario or a lineup that is being played.
struct Job {
    /// The places in the grid of the scenarios that it tallies.
    places: Range<usize>,
    prepared: Arc<Prepared>,
    /// The games that no thread has taken.
    untaken: Range<u64>,
    /// The first game that is not yet in the scenarios' parts.
    joined: u64,
    /// The tallies of tasks that ended out of order, by their first game.
    waiting: BTreeMap<u64, Vec<Tally>>,
}

/// Some games of a job.
struct Task {
    places: Range<usize>,
    prepared: Arc<Prepared>,
    games: Range<u64>,
}

struct State {
    parts: Vec<Part>,
    error: Option<SimulateError>,
    /// The games of ended tasks, and the capped ones among them.
    games_done: u128,
    capped: u64,
    /// An estimate until every scenario has been compiled and has stopped.
    games_total: u128,
    /// By their first place.
    jobs: BTreeMap<usize, Job>,
    next_scenario: usize,
    compiling: usize,
    /// Where a paired run next looks whether it has its precision. No scenario plays beyond it.
    next_look: u64,
}

/// How far a thread's current task has come.
#[derive(Default)]
#[repr(align(64))]
struct TaskProgress {
    games: AtomicU64,
    capped: AtomicU64,
}

pub(super) struct Schedule<'a> {
    settings: Settings<'a>,
    setups: &'a [Setup],
    /// For each scenario of a paired grid, its pairs.
    pairs_of: Vec<Vec<Pair>>,
    state: Mutex<State>,
    work_changed: Condvar,
    pub monitor: Monitor,
    /// One for each thread.
    tasks: Vec<TaskProgress>,
}

impl<'a> Schedule<'a> {
    pub fn new(settings: Settings<'a>, setups: &'a [Setup], parts: Vec<Part>) -> Self {
        let mut pairs_of = Vec::new();
        if settings.plan.paired {
            pairs_of.resize(setups.len(), Vec::new());
            settings.pairs.iter().for_each(|&pair| pairs_of[pair.scenario].push(pair));
        }
        let tallies = || parts.iter().map(Part::tally);
        let state = State {
            error: None,
            games_done: tallies().map(|tally| u128::from(tally.games())).sum(),
            capped: tallies().fold(0, |sum, tally| tally.capped.saturating_add(sum)),
            games_total: setups.len() as u128 * even_share(&settings.plan),
            jobs: BTreeMap::new(),
            next_scenario: 0,
            compiling: 0,
            next_look: u64::MAX,
            parts,
        };
        Self {
            settings,
            setups,
            pairs_of,
            state: Mutex::new(state),
            work_changed: Condvar::new(),
            monitor: Monitor::new(),
            tasks: (0..settings.threads).map(|_| TaskProgress::default()).collect(),
        }
    }

    /// Plays the grid. `work_on_all_threads` must call [`work`](Self::work) on each, and wait.
    pub fn run(&self, work_on_all_threads: impl Fn()) {
        let Settings { plan, pairs, .. } = self.settings;
        let Some(precision) = plan.precision.filter(|_| plan.paired) else {
            return work_on_all_threads();
        };
        let furthest = self.lock().parts.iter().map(|part| part.games().end).max().unwrap_or(0);
        for games in looks_at_precision().skip_while(|&games| games < furthest) {
            let mut state = self.lock();
            (state.next_look, state.next_scenario) = (games, 0);
            drop(state);
            work_on_all_threads();
            let state = self.lock();
            let tallies: Vec<&Tally> = state.parts.iter().map(Part::tally).collect();
            if state.error.is_some()
                || games >= plan.games
                || are_pairs_precise(precision, pairs, &tallies)
            {
                return;
            }
        }
    }

    /// All that was completed, and the kernels that ran or else why the run stopped.
    pub fn finish(self) -> (Vec<Part>, Result<Vec<Kernel>, SimulateError>) {
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let kernels =
            if self.setups.is_empty() { Vec::new() } else { vec![self.settings.backend.kernel()] };
        (state.parts, state.error.map_or(Ok(kernels), Err))
    }

    pub fn progress(&self) -> Progress<'_> {
        Progress(self)
    }

    pub fn cancel(&self) {
        self.stop(&mut self.lock(), SimulateError::Cancelled);
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop(&self, state: &mut State, error: SimulateError) {
        state.error.get_or_insert(error);
        self.monitor.cancel();
        self.work_changed.notify_all();
    }

    /// Plays tasks on this thread until none is left.
    pub fn work(&self, thread: usize) {
        let _guard = PanicGuard(self);
        let (mut workspace, progress) = (Workspace::new(), &self.tasks[thread]);
        while let Some(task) = self.take() {
            let tallies = self.play(&task, &mut workspace, progress);
            let mut state = self.lock();
            progress.games.store(0, Relaxed);
            progress.capped.store(0, Relaxed);
            if let Err(error) = tallies.and_then(|tallies| self.join(&mut state, &task, tallies)) {
                self.stop(&mut state, error);
            }
            self.work_changed.notify_all();
        }
    }

    fn take(&self) -> Option<Task> {
        let mut state = self.lock();
        while !self.monitor.is_cancelled() {
            let most_waiting = WAITING_FOR_EACH_THREAD * self.tasks.len();
            let has_room = |job: &Job| !job.untaken.is_empty() && job.waiting.len() < most_waiting;
            if let Some(job) = state.jobs.values_mut().find(|job| has_room(job)) {
                return Some(self.cut_task(job));
            }
            if state.next_scenario < self.setups.len() {
                let places = self.next_places(&state);
                state.next_scenario = places.end;
                state.compiling += 1;
                drop(state);
                let prepared = self.prepare(places.clone());
                state = self.lock();
                state.compiling -= 1;
                if let Err(error) = self.open(&mut state, places, prepared) {
                    self.stop(&mut state, error);
                }
                self.work_changed.notify_all();
            } else if state.compiling > 0 || state.jobs.values().any(|job| !job.untaken.is_empty())
            {
                state = self.work_changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            } else {
                break;
            }
        }
        None
    }

    /// The scenarios of the next job. Paired ones go together if they have played the same games.
    fn next_places(&self, state: &State) -> Range<usize> {
        let first = state.next_scenario;
        let mut end = first + 1;
        let mut squares = u64::from(self.setups[first].board().size());
        while self.settings.plan.paired && end < self.setups.len().min(first + MOST_IN_LINEUP) {
            squares += u64::from(self.setups[end].board().size());
            if squares > MOST_SQUARES_IN_LINEUP
                || state.parts[end].games() != state.parts[first].games()
            {
                break;
            }
            end += 1;
        }
        first..end
    }

    fn prepare(&self, places: Range<usize>) -> Prepared {
        let Settings { plan, counts_landings, backend, .. } = self.settings;
        let compile = |place: usize| Scenario::compile(&self.setups[place]);
        if !plan.paired {
            let mut alone = PreparedScenario::new(&compile(places.start), plan.seed, backend);
            alone.count_landings(counts_landings);
            return Prepared::Alone(alone);
        }
        // A baseline that another job tallies is played here too. Its games are the same anywhere.
        let mut members: Vec<usize> = places.clone().collect();
        let mut comparisons = Vec::new();
        for pair in self.pairs_of[places.clone()].iter().flatten() {
            let Some(blank) = pair.blank_tally(self.setups) else { continue };
            let baseline = members.iter().position(|&place| place == pair.baseline);
            let baseline = baseline.unwrap_or_else(|| {
                members.push(pair.baseline);
                members.len() - 1
            });
            comparisons.push(Comparison {
                scenario: pair.scenario - places.start,
                baseline,
                blank,
            });
        }
        let scenarios: Vec<Scenario> = members.into_iter().map(compile).collect();
        let mut lineup =
            Lineup::new(&scenarios, places.len(), comparisons, plan.seed, plan.detail, backend);
        lineup.count_landings(counts_landings);
        Prepared::Paired(lineup)
    }

    fn cut_task(&self, job: &mut Job) -> Task {
        let (batch, Range { start, end }) = (job.prepared.batch(), job.untaken.clone());
        let most_games = match &*job.prepared {
            Prepared::Alone(_) if self.settings.plan.precision.is_some() => batch,
            Prepared::Alone(alone) => ROLLS_IN_TASK / alone.shape.typical_rolls,
            Prepared::Paired(_) => MAX_BATCH,
        };
        // Tasks shrink toward the end, so that the threads finish together.
        let fair_share = (end - start) / (2 * self.tasks.len() as u64);
        let batches = (fair_share.min(most_games) / batch).max(1);
        job.untaken.start = ((start / batch + batches) * batch).min(end);
        Task {
            places: job.places.clone(),
            prepared: job.prepared.clone(),
            games: start..job.untaken.start,
        }
    }

    /// Makes a job of the games that these scenarios have still to play.
    fn open(
        &self,
        state: &mut State,
        places: Range<usize>,
        prepared: Prepared,
    ) -> Result<(), SimulateError> {
        let (plan, batch) = (&self.settings.plan, prepared.batch());
        let parts = &mut state.parts[places.clone()];
        let mut games = if plan.paired {
            plan.paired_games()
        } else {
            plan.games_in_batches_of(places.start, batch)
        };
        let mut played = parts[0].games();
        if played.is_empty() {
            played = games.start..games.start;
        }
        let fits =
            |(member, part): (usize, &Part)| self.can_add_to(part.tally(), &prepared, member);
        if played.start != games.start
            || played.end > games.end
            || !parts.iter().enumerate().all(fits)
        {
            return Err(SimulateError::PartsDoNotFit);
        }
        if self.may_stop_alone(parts[0].tally(), batch) {
            games.end = played.end;
        } else if prepared.is_unplayable() && plan.precision.is_some() && !plan.paired {
            games.end = games.end.min(batch).max(played.end);
        }
        let scenarios = places.len() as u128;
        state.games_total += scenarios * u128::from(games.end - games.start);
        state.games_total -= scenarios * even_share(plan);

        let untaken = played.end..games.end.min(state.next_look);
        if untaken.is_empty() {
            return Ok(());
        }
        if prepared.is_unplayable() {
            let stuck = untaken.end - untaken.start;
            for (member, part) in parts.iter_mut().enumerate() {
                let mut tally = Tally::all_stuck(prepared.scenario(member), stuck, plan.detail);
                tally.pairs = prepared.blank_pairs(member, stuck);
                part.join(&Part::new(untaken.start, tally))?;
            }
            state.games_done += scenarios * u128::from(stuck);
            return Ok(());
        }
        let (prepared, joined) = (Arc::new(prepared), untaken.start);
        state.jobs.insert(
            places.start,
            Job { places, prepared, untaken, joined, waiting: BTreeMap::new() },
        );
        Ok(())
    }

    /// Whether an earlier run's tally counts what this one would.
    fn can_add_to(&self, tally: &Tally, prepared: &Prepared, member: usize) -> bool {
        if tally.games() == 0 {
            return true;
        }
        let pairs = prepared.blank_pairs(member, 0);
        tally.detail.is_some() == self.settings.plan.detail
            && tally.wins.len() == prepared.scenario(member).rules().players as usize
            && tally.pairs.len() == pairs.len()
            && tally.pairs.iter().zip(&pairs).all(|(had, wanted)| had.counts_as(wanted))
    }

    /// Whether a scenario that is not paired may stop with this tally of its first games.
    fn may_stop_alone(&self, tally: &Tally, batch: u64) -> bool {
        let Settings { plan, fewest_for_precision, .. } = self.settings;
        plan.precision.is_some()
            && !plan.paired
            && tally.games().is_multiple_of(batch)
            && (tally.capped > 0 || is_precise(&plan, tally, fewest_for_precision))
    }

    /// A tally for each of the task's scenarios. After a stop, they are of the complete batches.
    fn play(
        &self,
        task: &Task,
        workspace: &mut Workspace,
        progress: &TaskProgress,
    ) -> Result<Vec<Tally>, SimulateError> {
        let report = |games: u64, capped: u64| {
            progress.games.fetch_max(games, Relaxed);
            progress.capped.fetch_max(capped, Relaxed);
            self.monitor.control_flow()
        };
        let alone = match &*task.prepared {
            Prepared::Alone(alone) => alone,
            Prepared::Paired(lineup) => {
                let scenarios = task.places.len() as u64;
                let mut watch = |ended: u32, capped| report(u64::from(ended) * scenarios, capped);
                let tallies = workspace.tally_paired(lineup, task.games.clone(), &mut watch);
                return Ok(tallies.unwrap_or_else(|| vec![Tally::default(); task.places.len()]));
            }
        };
        let mut sum = Tally::default();
        for games in batches(task.games.clone(), alone.shape.batch) {
            let mut watch = |ended: u32, capped: u64| {
                let ended = u64::from(ended).min(games.end - games.start);
                report(sum.games() + ended, sum.capped + capped)
            };
            match workspace.tally(alone, games.clone(), self.settings.plan.detail, &mut watch) {
                Some(tally) => sum.merge(&tally)?,
                None => break,
            }
        }
        Ok(vec![sum])
    }

    fn join(
        &self,
        state: &mut State,
        task: &Task,
        tallies: Vec<Tally>,
    ) -> Result<(), SimulateError> {
        // The scenario may have reached its precision while this task was played.
        let Some(job) = state.jobs.get_mut(&task.places.start) else { return Ok(()) };
        for tally in &tallies {
            state.games_done += u128::from(tally.games());
            state.capped = state.capped.saturating_add(tally.capped);
        }
        job.waiting.insert(task.games.start, tallies);
        let parts = &mut state.parts[job.places.clone()];
        while let Some(tallies) = job.waiting.remove(&job.joined) {
            let first = job.joined;
            job.joined += tallies[0].games();
            for (part, tally) in parts.iter_mut().zip(tallies) {
                part.join(&Part::new(first, tally))?;
            }
            if self.may_stop_alone(parts[0].tally(), job.prepared.batch()) {
                let surplus = job.waiting.values().flatten().map(|tally| u128::from(tally.games()));
                state.games_done -= surplus.sum::<u128>();
                state.games_total -= u128::from(job.untaken.end - job.joined);
                job.untaken.end = job.joined;
                break;
            }
        }
        if job.joined == job.untaken.end {
            state.jobs.remove(&task.places.start);
        }
        Ok(())
    }
}

/// The numbers of games after which a paired run looks whether it has its precision. They are
/// fixed, so that a run stops at the same one however it was interrupted. Each look compiles the
/// scenarios again, so the steps grow, to a thirty-second of the games played.
fn looks_at_precision() -> impl Iterator<Item = u64> {
    const LEAST_STEP: u64 = 4 * PAIRED_BATCH;
    let next = |&games: &u64| {
        games.checked_add((games / 32).max(LEAST_STEP).next_multiple_of(PAIRED_BATCH))
    };
    std::iter::successors(Some(LEAST_STEP), next)
}

/// The games of one scenario that a shard plays, on average.
fn even_share(plan: &Plan) -> u128 {
    (plan.games / plan.shard.map_or(1, |shard| shard.count())).into()
}

/// How far a run has come.
pub struct Progress<'a>(&'a Schedule<'a>);

impl Progress<'_> {
    /// The games that have ended, those of an earlier run included.
    pub fn games_done(&self) -> u128 {
        let state = self.0.lock();
        let in_tasks = self.0.tasks.iter().map(|task| u128::from(task.games.load(Relaxed)));
        (state.games_done + in_tasks.sum::<u128>()).min(state.games_total)
    }

    /// The games to play in all. It falls as scenarios reach their precision.
    pub fn games_total(&self) -> u128 {
        self.0.lock().games_total
    }
}

/// Stops the other threads if a user's end rule panics, so that none waits for this one.
struct PanicGuard<'a, 'b>(&'a Schedule<'b>);

impl Drop for PanicGuard<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}

/// The games that have been capped.
pub fn capped_so_far(progress: &Progress<'_>) -> u64 {
    let state = progress.0.lock();
    let in_tasks = progress.0.tasks.iter().map(|task| task.capped.load(Relaxed));
    in_tasks.fold(state.capped, u64::saturating_add)
}

/// A checkpoint from which [`run_grid`](super::PlayGrid::run_grid) can go on.
pub fn checkpoint(progress: &Progress<'_>) -> Vec<Part> {
    progress.0.lock().parts.clone()
}
