//! The progress bar.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::cli::Console;

const TICK: Duration = Duration::from_millis(200);

/// A bar on standard error with the rate of `unit` and the time left. It is drawn only on a
/// terminal, and clears itself when it is dropped.
pub fn progress_bar(console: &Console, length: u64, unit: &str) -> ProgressBar {
    if !console.shows_progress() {
        return ProgressBar::hidden();
    }
    let template = format!(
        "{{elapsed_precise}} {{wide_bar}} {{percent:>3}}%  {{rate:>6}} {unit}/s  {{left:>3}} left"
    );
    let style = ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar());
    let style = style.with_key("rate", |state: &ProgressState, out: &mut dyn Write| {
        let _ = out.write_str(&roughly(state.per_sec()));
    });
    let style = style.with_key("left", |state: &ProgressState, out: &mut dyn Write| {
        let _ = match state.pos() {
            0 => out.write_str("?"),
            _ => write!(out, "{:#}", HumanDuration(state.eta())),
        };
    });
    let bar = ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear);
    // The clock runs on while no game ends, and while a checkpoint is written.
    bar.enable_steady_tick(TICK);
    bar
}

/// Three digits and a suffix that `--games` reads, such as `41.5M`.
pub(super) fn roughly(number: f64) -> String {
    let scales = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let fitting = scales.into_iter().find(|(scale, _)| number >= scale * 0.9995);
    let (scale, suffix) = fitting.unwrap_or((1.0, ""));
    let scaled = number / scale;
    let decimals = usize::from(scaled < 99.95) + usize::from(scaled < 9.995);
    format!("{scaled:.decimals$}{suffix}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_has_three_digits() {
        let shown = [0.5, 999.0, 999.9, 41_520_000.0, 99.99e6, 2e9].map(roughly);
        assert_eq!(shown, ["0.50", "999", "1.00k", "41.5M", "100M", "2.00B"]);
    }
}
