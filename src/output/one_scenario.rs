//! One scenario as the terminal shows it: its means, its spread and a histogram in bars.

use std::io::{self, Write};

use ladders_engine::stats::span;
use ladders_engine::text::{NO_FIGURE, percent, round_numbers, thousands};

use super::side_by_side::write_race;
use super::words::Digits;
use crate::analysis::{Bin, Entry, Estimate, Measure, Study};
use crate::tabular::{Format, Table, WIDTH, write_paragraph};

/// With more seats than this, only the first and the last are shown.
const MOST_SEATS: usize = 8;
const MOST_BARS: u64 = 20;
/// The share of the histogram that gets bars of its own; the rest shares the last one.
const BODY: f64 = 0.995;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// A line of the table of means and shares.
struct Line {
    name: String,
    measure: Measure,
    estimate: Option<Estimate>,
    exact: Option<f64>,
}

pub fn write_one(study: &Study, entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    let digits = Digits::of([entry]);
    means(lines(study, entry), entry, digits).write(Format::Table, out)?;
    if entry.count(Measure::TurnsMin).is_some() {
        writeln!(out)?;
        spread(entry, digits).write(Format::Table, out)?;
    }
    writeln!(out)?;
    write_bars(entry, out)?;
    write_race(&[entry], out)?;

    let mut remarks = Vec::new();
    if !entry.all_finish() && entry.count(Measure::TurnsMin).is_some() {
        remarks.push("Means and seat shares are of finished games only.".into());
    }
    if let Some((longest, plan)) = entry.tally().and_then(|tally| tally.longest).zip(study.plan()) {
        remarks.push(
            "To see the longest game, give `ladders play` the same board and rules, and".into(),
        );
        let paired = if plan.paired { "--paired " } else { "" };
        remarks.push(format!("{paired}--seed {} --game {}", plan.seed, longest.game));
    }
    if !remarks.is_empty() {
        writeln!(out)?;
        remarks.iter().try_for_each(|remark| write_paragraph(remark, out))?;
    }
    entry.fraction().map_or(Ok(()), |f| writeln!(out, "\nMean turns as a fraction:\n{f}"))
}

fn lines(study: &Study, entry: &Entry) -> Vec<Line> {
    let line = |name: &str, measure| Line {
        name: name.into(),
        measure,
        estimate: entry.estimate(measure),
        exact: entry.exact(measure),
    };
    let mut lines = Vec::new();
    if !entry.all_finish() {
        lines.push(line("finish", Measure::Finish));
    }
    lines.extend([
        line("turns", Measure::Turns),
        line("rounds", Measure::Rounds),
        line("rolls", Measure::Rolls),
    ]);
    lines.extend(study.request().roll_seconds.map(|_| line("minutes", Measure::Minutes)));
    lines.push(line("stalls", Measure::Stalls));
    let seats = entry.seats();
    let is_shown =
        |index: usize| seats.len() <= MOST_SEATS || index == 0 || index + 1 == seats.len();
    for index in (0..seats.len()).filter(|&index| seats.len() > 1 && is_shown(index)) {
        lines.push(Line {
            estimate: Some(seats[index]),
            exact: entry.solution().and_then(|solution| solution.seat_shares.get(index).copied()),
            ..line(&format!("seat {} wins", index + 1), Measure::FirstSeat)
        });
    }
    if let Some(length) = study.request().within_words() {
        lines.push(line(&format!("within {length}"), Measure::Within));
    }
    lines
}

fn means(lines: Vec<Line>, entry: &Entry, digits: Digits) -> Table<'_> {
    let show = move |line: &Line, value| digits.of_measure(line.measure, value);
    Table::of(lines)
        .column("", |line| line.name.clone())
        .formatted("mean", move |line| {
            line.estimate.map_or(NO_FIGURE.into(), |e| show(line, e.value))
        })
        .formatted("95% interval", move |l| Some(span(l.estimate?.interval?, |end| show(l, end))))
        .formatted("solved", move |line| Some(show(line, line.exact?)))
        .only_if(entry.tally().is_some())
        .build()
}

fn spread(entry: &Entry, digits: Digits) -> Table<'_> {
    use Measure::*;

    let sd = entry.value(TurnsSd).map_or(NO_FIGURE.into(), |sd| digits.plain(sd));
    let mut table = Table::of([entry]).column("", |_| "turns");
    table = table.formatted(TurnsSd.heading(), move |_| sd.clone());
    for measure in [TurnsMin, TurnsMode, TurnsP50, TurnsP90, TurnsP99, TurnsP999] {
        let count = move |entry: &&Entry| entry.count(measure).map_or(NO_FIGURE.into(), thousands);
        table = table.formatted(measure.heading(), count);
    }
    table.formatted(TurnsMax.heading(), |entry| entry.count(TurnsMax).map(thousands)).build()
}

fn write_bars(entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    let mut bars = bars(&entry.histogram(), entry.count(Measure::TurnsMin));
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
