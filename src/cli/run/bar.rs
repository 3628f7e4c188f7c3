//! The progress bar. One thread draws whatever phase the command's monitor is in, so that no work
//! needs to keep the terminal alive itself.

use std::fmt::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use ladders_engine::progress::{POLL_INTERVAL, Progress};
use ladders_engine::text::abbreviated;

use super::interrupt::MONITOR;
use crate::cli::Console;

/// A command that ends sooner draws nothing.
const DELAY: Duration = Duration::from_millis(300);

/// The bar on the screen, with what it was made for.
static SHOWN: Mutex<Option<(Progress, ProgressBar)>> = Mutex::new(None);

/// Draws the monitor's phases from now on, if standard error is a terminal.
pub fn show_progress(console: &Console) {
    let keep_drawing = || {
        thread::sleep(DELAY);
        loop {
            draw();
            thread::sleep(POLL_INTERVAL);
        }
    };
    // A command can do without its bar.
    let _ = console.shows_progress().then(|| thread::Builder::new().spawn(keep_drawing));
}

/// Ends the phase, and so takes the bar off the screen until the next.
pub fn hide_progress() {
    let mut shown = shown();
    MONITOR.start("", 0);
    *shown = None;
}

/// Lets `write` have the bar's line.
pub fn above_progress(write: impl FnOnce()) {
    match &*shown() {
        Some((_, bar)) => bar.suspend(write),
        None => write(),
    }
}

/// A bar for a command that does not report to the monitor. It clears itself when it is dropped.
pub fn progress_bar(console: &Console, length: u64, unit: &str) -> ProgressBar {
    if !console.shows_progress() {
        return ProgressBar::hidden();
    }
    hide_progress();
    let bar = new_bar(length, unit);
    bar.enable_steady_tick(POLL_INTERVAL);
    bar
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
            "{{elapsed_precise}} {{wide_bar}} {{percent:>3}}%  {{rate:>6}} {unit}/s  {{left:>3}} left"
        ),
    };
    let style = ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar());
    let style = style.with_key("rate", |state: &ProgressState, out: &mut dyn Write| {
        let _ = out.write_str(&abbreviated(state.per_sec()));
    });
    let style = style.with_key("left", |state: &ProgressState, out: &mut dyn Write| {
        let _ = match state.pos() {
            0 => out.write_str("?"),
            _ => write!(out, "{:#}", HumanDuration(state.eta())),
        };
    });
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}
