//! A histogram of turns, in bars.

use std::io::{self, Write};

use ladders_engine::text::{percent, round_numbers, thousands};

use crate::analysis::{Bin, Entry};
use crate::output::wrap::WIDTH;

const MOST_BARS: u64 = 20;
/// The share of the histogram that gets bars of its own; the rest shares the last one.
const BODY: f64 = 0.995;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub fn write(entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    let mut bars = bars(&entry.histogram(), entry.turns_min());
    bars.extend(
        rest(entry)
            .into_iter()
            .filter_map(|(name, s)| Some((name.into(), s.filter(|&s| s > 0.0)?))),
    );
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
fn rest(entry: &Entry) -> [(&'static str, Option<f64>); 3] {
    let beyond = || Some(entry.solution()?.turns.as_ref()?.beyond()).filter(|&s| s >= 1e-4);
    [("longer", beyond()), ("stuck", entry.stuck_share()), ("capped", entry.capped_share())]
}

/// Each range of turns with its share of all games.
fn bars(bins: &[Bin], shortest: Option<u64>) -> Vec<(String, f64)> {
    let Some(total) = bins.last().map(|bin| bin.cumulative) else { return Vec::new() };
    let reaching =
        |share: f64| bins[bins.partition_point(|bin| bin.cumulative < share * total)].value;
    let (low, high) = (reaching(1e-4), reaching(BODY));
    let step =
        round_numbers().find(|step| high / step - low / step < MOST_BARS).unwrap_or(u64::MAX);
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
