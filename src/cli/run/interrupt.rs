//! Ctrl-C and SIGTERM. Work that can stop tidily asks [`interrupted`]; a watchdog ends all other
//! work, which is safe because a folder survives a kill at any moment.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli::Status;

const POLL: Duration = Duration::from_millis(50);
/// How long a command has to end by itself.
const GRACE: Duration = Duration::from_millis(600);

type Action = Box<dyn FnOnce() + Send>;

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static BEFORE_EXIT: Mutex<Option<Action>> = Mutex::new(None);

/// From now on, a signal sets [`interrupted`], and ends the process with code 130 if the command
/// does not soon end by itself. SIGHUP is left alone, so that `nohup` works.
pub fn watch_for_interrupts() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Failing that, the signals keep their default effect.
        if thread::Builder::new().spawn(watchdog).is_ok() {
            for signal in [SIGINT, SIGTERM] {
                let _ = signal_hook::flag::register(signal, FLAG.clone());
            }
        }
    });
}

pub fn interrupted() -> bool {
    FLAG.load(Ordering::Relaxed)
}

/// What a progress callback answers.
pub fn go_on() -> ControlFlow<()> {
    if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Keeps the watchdog waiting for as long as the result is held.
pub(super) fn hold() -> MutexGuard<'static, Option<Action>> {
    BEFORE_EXIT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets what the watchdog does before it exits, in place of the destructors that will not run.
pub(super) fn before_exit(action: Option<Action>) {
    *hold() = action;
}

fn watchdog() {
    while !interrupted() {
        thread::sleep(POLL);
    }
    thread::sleep(GRACE);
    let mut held = hold();
    if let Some(action) = held.take() {
        action();
    }
    process::exit(Status::Interrupted as i32);
}
