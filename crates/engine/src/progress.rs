//! How long work reports its progress, and is cancelled.

use std::fmt::{self, Display};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{panic, thread};

/// How often a watcher is called.
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// How far the present phase of some work has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// What is being counted or done, such as `games`; empty before the first phase.
    pub phase: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are, which may be a forecast; 0 if it is not known.
    pub total: u64,
}

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// What was done, such as the timing.
    Info,
    /// Something that was assumed or left out.
    Note,
    /// Something that the user must not miss.
    Warning,
}

type Listener = Box<dyn Fn(Level, &str) + Send + Sync>;

/// Shared by some work and whoever waits for it: the work reports to it, and any thread may read
/// it or cancel. Pass `&Monitor::new()` to do neither.
///
/// ```
/// # use ladders_engine as ladders;
/// use std::ops::ControlFlow;
/// use ladders::progress::Monitor;
///
/// let monitor = Monitor::new();
/// let work = || while !monitor.is_cancelled() {};
/// monitor.watch(work, |progress| {
///     eprintln!("{}: {} of {}", progress.phase, progress.done, progress.total);
///     ControlFlow::Break(())
/// });
/// assert!(monitor.is_cancelled());
/// ```
#[derive(Default)]
pub struct Monitor {
    cancelled: AtomicBool,
    progress: Mutex<Progress>,
    saving: AtomicUsize,
    listener: OnceLock<Listener>,
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

impl Monitor {
    /// One with no progress, which is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has the work's messages go to `listener`, on the work's thread. Only the first is kept.
    pub fn listen(&self, listener: impl Fn(Level, &str) + Send + Sync + 'static) {
        let _ = self.listener.set(Box::new(listener));
    }

    /// Asks the work to stop soon. It cannot be undone.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether the work should stop. It is one atomic load.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// The last report.
    pub fn progress(&self) -> Progress {
        *self.lock()
    }

    /// Runs `work` on a thread of its own, and calls `poll` on this one ten times a second until
    /// it ends. A break from `poll` cancels. If no thread can be started, the work runs unwatched.
    pub fn watch<T: Send>(
        &self,
        work: impl FnOnce() -> T + Send,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> T {
        // A failed spawn drops its closure, so the work is only lent to it.
        let work = Mutex::new(Some(work));
        let run = || {
            let work = work.lock().unwrap_or_else(PoisonError::into_inner).take();
            work.expect("only one thread runs the work")()
        };
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let spawned = thread::Builder::new().spawn_scoped(scope, || {
                let _running = running;
                run()
            });
            let Ok(worker) = spawned else { return run() };
            while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if !self.is_cancelled() && poll(self.progress()).is_break() {
                    self.cancel();
                }
            }
            worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    }

    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The side of a [`Monitor`] that the work uses. `ladders` does not export it, since its users only
/// wait for work.
pub trait Reporting {
    /// Begins a phase of `total` things, which `phase` names in the plural. With a total of 0
    /// it may say what is being done.
    fn start(&self, phase: &'static str, total: u64);

    /// Counts `count` more things as done.
    fn advance(&self, count: u64);

    /// Replaces the counts of the present phase.
    fn set(&self, done: u64, total: u64);

    /// Tells the listener, if there is one.
    fn say(&self, level: Level, message: impl Display);

    /// The same for a warning.
    fn warn(&self, message: impl Display);

    /// Marks work that keeps results from being lost, which a program should not exit during.
    fn while_saving<T>(&self, work: impl FnOnce() -> T) -> T;

    /// Whether such work is going on.
    fn is_saving(&self) -> bool;

    /// The answer for a callback that breaks to cancel.
    fn control_flow(&self) -> ControlFlow<()>;
}

impl Reporting for Monitor {
    fn start(&self, phase: &'static str, total: u64) {
        *self.lock() = Progress { phase, done: 0, total };
    }

    fn advance(&self, count: u64) {
        let mut progress = self.lock();
        progress.done = progress.done.saturating_add(count);
    }

    fn set(&self, done: u64, total: u64) {
        let mut progress = self.lock();
        (progress.done, progress.total) = (done, total);
    }

    fn say(&self, level: Level, message: impl Display) {
        if let Some(listener) = self.listener.get() {
            listener(level, &message.to_string());
        }
    }

    fn warn(&self, message: impl Display) {
        self.say(Level::Warning, message);
    }

    fn while_saving<T>(&self, work: impl FnOnce() -> T) -> T {
        self.saving.fetch_add(1, Relaxed);
        let result = work();
        self.saving.fetch_sub(1, Relaxed);
        result
    }

    fn is_saving(&self) -> bool {
        self.saving.load(Relaxed) > 0
    }

    fn control_flow(&self) -> ControlFlow<()> {
        if self.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
