//! Hands out the batches of a grid to threads, and joins their tallies in the order of the games.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::{Part, Plan, SimulateError, Simulation};
use crate::progress::Monitor;
use crate::scenario::{Scenario, Setup};
use crate::simulate::kernel::{PreparedScenario, Workspace};
use crate::simulate::simd::{Backend, Kernel};
use crate::tally::{Detail, Histogram, Race, Tally};

/// A thread takes about this many rolls at a time, so that the lock is seldom wanted.
const ROLLS_IN_TASK: u64 = 1 << 26;
/// How many tasks for each thread may wait for an earlier one to end. This bounds the memory.
const WAITING_FOR_EACH_THREAD: usize = 8;

/// A scenario that is being played.
struct Job {
    prepared: Arc<PreparedScenario>,
    /// The games that no thread has taken.
    untaken: Range<u64>,
    /// The first game that is not yet in the scenario's part.
    joined: u64,
    /// Tasks that ended out of order, by their first game.
    waiting: BTreeMap<u64, Part>,
}

struct Task {
    place: usize,
    prepared: Arc<PreparedScenario>,
    games: Range<u64>,
}

pub(super) struct State {
    pub parts: Vec<Part>,
    pub kernels: BTreeSet<Kernel>,
    pub error: Option<SimulateError>,
    /// The games of ended tasks, and the capped ones among them.
    pub done: (u128, u64),
    /// An estimate until every scenario has been compiled and has stopped.
    pub total: u128,
    jobs: BTreeMap<usize, Job>,
    next_scenario: usize,
    compiling: usize,
}

/// The games and capped games of a thread's current task.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct TaskProgress(pub AtomicU64, pub AtomicU64);

pub(super) struct Schedule<'a> {
    plan: Plan,
    fewest_for_precision: u64,
    backend: Backend,
    setups: &'a [Setup],
    state: Mutex<State>,
    work_changed: Condvar,
    pub monitor: Monitor,
    pub live: Vec<TaskProgress>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        simulation: &Simulation,
        backend: Backend,
        setups: &'a [Setup],
        parts: Vec<Part>,
    ) -> Self {
        let Simulation { plan, threads, fewest_for_precision, .. } = *simulation;
        let tallies = || parts.iter().map(Part::tally);
        let games = tallies().map(|tally| u128::from(tally.games())).sum();
        let capped = tallies().fold(0, |sum, tally| tally.capped.saturating_add(sum));
        let state = State {
            parts,
            kernels: BTreeSet::new(),
            error: None,
            done: (games, capped),
            total: setups.len() as u128 * even_share(&plan),
            jobs: BTreeMap::new(),
            next_scenario: 0,
            compiling: 0,
        };
        Self {
            plan,
            fewest_for_precision,
            backend,
            setups,
            state: Mutex::new(state),
            work_changed: Condvar::new(),
            monitor: Monitor::new(),
            live: (0..threads).map(|_| TaskProgress::default()).collect(),
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop(&self, state: &mut State, error: SimulateError) {
        state.error.get_or_insert(error);
        self.monitor.cancel();
        self.work_changed.notify_all();
    }

    /// The whole life of one thread.
    pub fn work(&self, thread: usize) {
        let _guard = PanicGuard(self);
        let mut workspace = Workspace::new();
        while let Some(task) = self.take() {
            let part = self.play(&task, &mut workspace, &self.live[thread]);
            let mut state = self.lock();
            self.live[thread].0.store(0, Relaxed);
            self.live[thread].1.store(0, Relaxed);
            if let Err(error) = part.and_then(|part| self.join(&mut state, task.place, part)) {
                self.stop(&mut state, error);
            }
            self.work_changed.notify_all();
        }
    }

    fn take(&self) -> Option<Task> {
        let mut state = self.lock();
        while !self.monitor.is_cancelled() {
            let most_waiting = WAITING_FOR_EACH_THREAD * self.live.len();
            let has_room = |job: &Job| !job.untaken.is_empty() && job.waiting.len() < most_waiting;
            if let Some((&place, job)) = state.jobs.iter_mut().find(|(_, job)| has_room(job)) {
                return Some(self.cut_task(place, job));
            }
            if let Some(setup) = self.setups.get(state.next_scenario) {
                let place = state.next_scenario;
                state.next_scenario += 1;
                state.compiling += 1;
                drop(state);
                let prepared =
                    PreparedScenario::new(&Scenario::compile(setup), self.plan.seed, self.backend);
                state = self.lock();
                state.compiling -= 1;
                if let Err(error) = self.open(&mut state, place, prepared) {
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

    fn cut_task(&self, place: usize, job: &mut Job) -> Task {
        let (shape, Range { start, end }) = (job.prepared.shape, job.untaken.clone());
        // Tasks shrink toward the end, so that the threads finish together.
        let fair_share = (end - start) / (2 * self.live.len() as u64);
        let games = fair_share.min(ROLLS_IN_TASK / shape.typical_rolls);
        let batches = if self.plan.precision.is_some() { 1 } else { (games / shape.batch).max(1) };
        job.untaken.start = ((start / shape.batch + batches) * shape.batch).min(end);
        Task { place, prepared: job.prepared.clone(), games: start..job.untaken.start }
    }

    fn open(
        &self,
        state: &mut State,
        place: usize,
        prepared: PreparedScenario,
    ) -> Result<(), SimulateError> {
        let (part, batch) = (&mut state.parts[place], prepared.shape.batch);
        let mut games = self.plan.games_in_batches_of(place, batch);
        let played = if part.games().is_empty() { games.start..games.start } else { part.games() };
        let fits = played.is_empty()
            || (part.tally().detail.is_some() == self.plan.detail
                && part.tally().wins.len() == prepared.scenario.rules().players as usize);
        if !fits || played.start != games.start || played.end > games.end {
            return Err(SimulateError::PartsDoNotFit);
        }
        if self.may_stop(part.tally(), batch) {
            games.end = played.end;
        } else if prepared.is_unplayable() && self.plan.precision.is_some() {
            games.end = games.end.min(batch).max(played.end);
        }
        state.total = state.total + u128::from(games.end - games.start) - even_share(&self.plan);
        state.kernels.insert(prepared.kernel());
        let untaken = played.end..games.end;
        if prepared.is_unplayable() && !untaken.is_empty() {
            let tally = self.all_stuck(&prepared.scenario, untaken.end - untaken.start);
            state.done.0 += u128::from(tally.stuck);
            part.join(&Part::new(untaken.start, tally))?;
        } else if !untaken.is_empty() {
            let job = Job {
                prepared: Arc::new(prepared),
                joined: untaken.start,
                untaken,
                waiting: BTreeMap::new(),
            };
            state.jobs.insert(place, job);
        }
        Ok(())
    }

    /// Whether a scenario may stop with this tally of its first games.
    fn may_stop(&self, tally: &Tally, batch: u64) -> bool {
        self.plan.precision.is_some()
            && tally.games().is_multiple_of(batch)
            && (tally.capped > 0 || self.plan.is_precise(tally, self.fewest_for_precision))
    }

    /// The tally of games that are stuck before their first roll.
    fn all_stuck(&self, scenario: &Scenario, stuck: u64) -> Tally {
        let board = scenario.board();
        let detail = self.plan.detail.then(|| Detail {
            rests: vec![0; board.size() as usize + 1],
            jump_uses: vec![0; board.jumps().len()],
            race: (scenario.rules().players > 1).then(Race::default),
            ..Detail::default()
        });
        Tally {
            stuck,
            wins: vec![0; scenario.rules().players as usize],
            detail,
            rolls_histogram: (!scenario.setup().rolls_are_turns()).then(Histogram::default),
            ..Tally::default()
        }
    }

    /// Plays the task's batches; after a stop, gives those that were complete.
    fn play(
        &self,
        task: &Task,
        workspace: &mut Workspace,
        live: &TaskProgress,
    ) -> Result<Part, SimulateError> {
        let mut sum = Tally::default();
        for games in super::batches(task.games.clone(), task.prepared.shape.batch) {
            let mut watch = |ended: u32, capped: u64| {
                live.0.fetch_max(
                    sum.games() + u64::from(ended).min(games.end - games.start),
                    Relaxed,
                );
                live.1.fetch_max(sum.capped + capped, Relaxed);
                self.monitor.control_flow()
            };
            let Some(tally) =
                workspace.tally(&task.prepared, games.clone(), self.plan.detail, &mut watch)
            else {
                break;
            };
            sum.merge(&tally)?;
        }
        Ok(Part::new(task.games.start, sum))
    }

    fn join(&self, state: &mut State, place: usize, played: Part) -> Result<(), SimulateError> {
        // The scenario may have reached its precision while this task was played.
        let Some(job) = state.jobs.get_mut(&place) else { return Ok(()) };
        state.done.0 += u128::from(played.tally().games());
        state.done.1 = state.done.1.saturating_add(played.tally().capped);
        job.waiting.insert(played.games().start, played);
        let part = &mut state.parts[place];
        while let Some(next) = job.waiting.remove(&job.joined) {
            part.join(&next)?;
            job.joined = next.games().end;
            if self.may_stop(part.tally(), job.prepared.shape.batch) {
                let surplus = job.waiting.values().map(|part| u128::from(part.tally().games()));
                state.done.0 -= surplus.sum::<u128>();
                state.total -= u128::from(job.untaken.end - job.joined);
                job.untaken.end = job.joined;
                break;
            }
        }
        if job.joined == job.untaken.end {
            state.jobs.remove(&place);
        }
        Ok(())
    }
}

/// The games of one scenario that a shard plays, on average.
fn even_share(plan: &Plan) -> u128 {
    (plan.games / plan.shard.map_or(1, |shard| shard.count())).into()
}

/// Stops the other threads if a user's end rule panics, so that none waits for this one.
struct PanicGuard<'a, 'b>(&'a Schedule<'b>);

impl Drop for PanicGuard<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop(&mut self.0.lock(), SimulateError::Cancelled);
        }
    }
}
