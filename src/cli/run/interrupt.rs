//! Ctrl-C and SIGTERM cancel the command's monitor. A watchdog ends work that does not notice,
//! which is safe because a folder survives a kill at any moment.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use ladders_engine::progress::Monitor;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::bar::hide_progress;
use crate::cli::Status;

const POLL: Duration = Duration::from_millis(50);
/// How long a command has to end by itself, and how long if it is saving what it has.
const GRACE: Duration = Duration::from_millis(600);
const GRACE_FOR_SAVING: Duration = Duration::from_secs(30);

type Action = Box<dyn FnOnce() + Send>;

/// What the work of this process's own command reports to.
pub static MONITOR: LazyLock<Monitor> = LazyLock::new(Monitor::new);
/// The last signal, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static BEFORE_EXIT: Mutex<Option<Action>> = Mutex::new(None);

/// From now on, a signal cancels, and ends the process if the command does not soon end by itself.
/// SIGHUP is left alone, so that `nohup` works.
pub fn watch_for_interrupts() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Failing that, the signals keep their default effect.
        if thread::Builder::new().spawn(watchdog).is_ok() {
            for signal in [SIGINT, SIGTERM] {
                let _ = signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize);
            }
        }
    });
}

/// After Ctrl-C at a terminal, dies of that signal: a shell goes on with its loop or script if a
/// command merely exits.
pub fn pass_on_ctrl_c() {
    let has_terminal =
        || io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    if cfg!(unix) && SIGNAL.load(Relaxed) == SIGINT as usize && has_terminal() {
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
}

/// Sets what the watchdog does before it exits, in place of the destructors that will not run.
pub(super) fn before_exit(action: Option<Action>) {
    *BEFORE_EXIT.lock().unwrap_or_else(PoisonError::into_inner) = action;
}

fn watchdog() {
    while SIGNAL.load(Relaxed) == 0 {
        thread::sleep(POLL);
    }
    MONITOR.cancel();
    let signalled = Instant::now();
    while signalled.elapsed() < if MONITOR.is_saving() { GRACE_FOR_SAVING } else { GRACE } {
        thread::sleep(POLL);
    }
    let mut held = BEFORE_EXIT.lock().unwrap_or_else(PoisonError::into_inner);
    hide_progress();
    if let Some(action) = held.take() {
        action();
    }
    pass_on_ctrl_c();
    process::exit(Status::Interrupted as i32);
}
