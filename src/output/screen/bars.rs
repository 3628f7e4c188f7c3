//! A histogram of turns, in bars.

use std::io::{self, Write};

use crate::analysis::{Bin, Entry};
use crate::output::wrap::WIDTH;
use crate::text::{percent, thousands};

const MOST_BARS: u64 = 20;
/// The share of the histogram that gets bars of its own; the rest shares the last one.
const BODY: f64 = 0.995;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub fn write(entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    let mut bars = bars(&entry.histogram(), entry.turns_min());
    bars.extend(rest(entry).into_iter().filter(|bar| bar.1 > 0.0).map(|(n, s)| (n.into(), s)));
    let label_width = bars.iter().map(|bar| bar.0.len()).fold("turns".len(), usize::max);
    let room = WIDTH.saturating_sub(label_width + 11).min(56);
    let longest = bars.iter().fold(0.0, |longest, bar| bar.1.max(longest));

    writeln!(out, "{:>label_width$}  {:>7}", "turns", "games")?;
    for (label, share) in bars {
        let eighths = (share / longest * (room * 8) as f64).round() as usize;
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        writeln!(
            out,
            "{}",
            format!("{label:>label_width$}  {:>7}  {bar}", percent(share)).trim_end()
        )?;
    }
    Ok(())
}

/// The games that are not in the histogram.
fn rest(entry: &Entry) -> Vec<(&'static str, f64)> {
    match (entry.tally(), entry.solution()) {
        (Some(tally), _) => {
            let share = |games: u64| games as f64 / tally.games() as f64;
            vec![("stuck", share(tally.stuck)), ("capped", share(tally.capped))]
        }
        (None, Some(solution)) => {
            let beyond = solution.turns.as_ref().map_or(0.0, |turns| turns.beyond());
            vec![
                ("longer", if beyond < 1e-4 { 0.0 } else { beyond }),
                ("stuck", solution.stuck_share),
            ]
        }
        (None, None) => Vec::new(),
    }
}

/// Each range of turns with its share of all games.
fn bars(bins: &[Bin], shortest: Option<u64>) -> Vec<(String, f64)> {
    let Some(total) = bins.last().map(|bin| bin.cumulative) else { return Vec::new() };
    let reaching =
        |share: f64| bins[bins.partition_point(|bin| bin.cumulative < share * total)].value;
    let (low, high) = (reaching(1e-4), reaching(BODY));
    let step = round_step(low, high);
    let (first, last) = (low / step, high / step);

    let mut shares = vec![0.0; (last - first) as usize + 2];
    for bin in bins {
        shares[((bin.value / step).clamp(first, last + 1) - first) as usize] += bin.share;
    }
    let bars = (first..).zip(shares).filter(|&(bar, share)| bar <= last || share > 0.0);
    let labelled = bars.map(|(bar, share)| {
        let from = if bar == first { shortest.unwrap_or(low) } else { bar.saturating_mul(step) };
        let to = bar.saturating_mul(step).saturating_add(step - 1);
        let label = if bar > last {
            format!("{}+", thousands(from))
        } else if from == to {
            thousands(from)
        } else {
            format!("{}-{}", thousands(from), thousands(to))
        };
        (label, share)
    });
    labelled.collect()
}

/// The least of 1, 2, 5, 10, 20, … that covers the range in few enough bars.
fn round_step(low: u64, high: u64) -> u64 {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.into_iter().find(|step| high / step - low / step < MOST_BARS).unwrap_or(u64::MAX)
}
