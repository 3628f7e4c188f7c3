//! The process's side of the command line: standard output for results, standard error for
//! messages and the progress bar, and signals.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use ladders_engine::progress::{Level, Monitor, POLL_INTERVAL, Progress, Reporting};
use ladders_engine::text::{abbreviated, printable};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::answer::{Error, Result, Status};

/// What the work of this process's own command reports to.
pub static MONITOR: LazyLock<Monitor> = LazyLock::new(Monitor::new);

/// Writes results. A reader that stops early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(Stdout(io::stdout().lock()));
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Shows what the monitor is told from now on. `quiet` hides all but warnings.
pub fn show_messages_and_progress(quiet: bool) {
    MONITOR.listen(move |level, message| match level {
        Level::Warning => say(&heading("warning", AnsiColor::Yellow), message),
        _ if quiet => {}
        Level::Note => say(&heading("note", AnsiColor::Cyan), message),
        Level::Info => say("", message),
    });
    if !quiet && io::stderr().is_terminal() {
        // A command can do without its bar.
        let _ = thread::Builder::new().spawn(keep_drawing);
    }
}

pub fn say_error(error: &Error) {
    say(&heading("error", AnsiColor::Red), error.message());
}

fn heading(word: &str, colour: AnsiColor) -> String {
    let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || !io::stderr().is_terminal();
    let style = if is_plain { Style::new() } else { colour.on_default().bold() };
    format!("{style}{word}:{style:#} ")
}

fn say(heading: &str, message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(printable).collect();
    // With standard error closed there is nobody left to tell.
    let text = format!("{heading}{}\n", lines.join("\n"));
    above_progress(|| drop(io::stderr().write_all(text.as_bytes())));
}

/// Leaves the bar up for as long as the first bytes take to make.
struct Stdout(io::StdoutLock<'static>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        hide_progress();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

// The progress bar.

/// A command that ends sooner draws nothing.
const DELAY: Duration = Duration::from_millis(300);

/// The bar on the screen, with what it was made for.
static SHOWN: Mutex<Option<(Progress, ProgressBar)>> = Mutex::new(None);

/// What the bar says after its figures.
static REMARK: Mutex<String> = Mutex::new(String::new());

/// Draws whatever phase the monitor is in, so that no work needs to keep the terminal alive itself.
fn keep_drawing() {
    thread::sleep(DELAY);
    loop {
        draw();
        thread::sleep(POLL_INTERVAL);
    }
}

/// Adds a few words to the bar, if there is one.
pub fn remark(text: String) {
    *REMARK.lock().unwrap_or_else(PoisonError::into_inner) = text;
}

/// Ends the phase, and so takes the bar off the screen until the next.
pub fn hide_progress() {
    let mut shown = shown();
    MONITOR.start("", 0);
    *shown = None;
}

/// Lets `write` have the bar's line.
fn above_progress(write: impl FnOnce()) {
    match &*shown() {
        Some((_, bar)) => bar.suspend(write),
        None => write(),
    }
}

fn shown() -> MutexGuard<'static, Option<(Progress, ProgressBar)>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw() {
    let mut shown = shown();
    let now = MONITOR.progress();
    shown.take_if(|(then, _)| then.phase != now.phase || (then.total == 0) != (now.total == 0));
    if !now.phase.is_empty() {
        let (_, bar) = shown.get_or_insert_with(|| (now, new_bar(now.total, now.phase)));
        bar.set_message(REMARK.lock().unwrap_or_else(PoisonError::into_inner).clone());
        bar.update(|state| {
            state.set_len(now.total);
            state.set_pos(now.done);
        });
    }
}

/// With the rate of `unit` and the time left, or without a length only the time so far.
fn new_bar(length: u64, unit: &str) -> ProgressBar {
    let template = match length {
        0 => format!("{{elapsed_precise}} {{spinner}} {unit}"),
        _ => format!(
            "{{elapsed_precise}} {{wide_bar}} {{percent:>3}}%  {{rate:>6}} {unit}/s  {{left:>3}} left{{msg}}"
        ),
    };
    let style = ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar());
    let style = style.with_key("rate", |state: &ProgressState, out: &mut dyn fmt::Write| {
        let _ = out.write_str(&abbreviated(state.per_sec()));
    });
    let style = style.with_key("left", |state: &ProgressState, out: &mut dyn fmt::Write| {
        let _ = match state.pos() {
            0 => out.write_str("?"),
            _ => write!(out, "{:#}", HumanDuration(state.eta())),
        };
    });
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

// Ctrl-C and SIGTERM cancel the monitor. A watchdog ends work that does not notice, which is safe
// because a folder survives a kill at any moment.

const POLL: Duration = Duration::from_millis(50);
/// How long a command has to end by itself, and how long if it is saving what it has.
const GRACE: Duration = Duration::from_millis(600);
const GRACE_FOR_SAVING: Duration = Duration::from_secs(30);

type Action = Box<dyn FnOnce() + Send>;

/// The last signal, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static BEFORE_EXIT: Mutex<Option<Action>> = Mutex::new(None);

/// From now on, a signal cancels, and ends the process if the command does not soon end by itself.
/// SIGHUP is left alone, so that `nohup` works.
pub fn watch_for_interrupts() {
    // Failing that, the signals keep their default effect.
    if thread::Builder::new().spawn(watchdog).is_ok() {
        for signal in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize);
        }
    }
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
pub fn before_exit(action: Option<Action>) {
    *BEFORE_EXIT.lock().unwrap_or_else(PoisonError::into_inner) = action;
}

fn watchdog() {
    while SIGNAL.load(Relaxed) == 0 {
        thread::sleep(POLL);
    }
    MONITOR.cancel();
    let signalled = Instant::now();
    let grace = || if MONITOR.is_saving() { GRACE_FOR_SAVING } else { GRACE };
    while signalled.elapsed() < grace() {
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
