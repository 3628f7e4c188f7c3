//! The summary of one scenario.

use std::io::{self, Write};

use super::bars;
use super::digits::{Digits, NONE, span, whole};
use crate::analysis::{Entry, Estimate, Measure, Study};
use crate::output::aligned::{Column, write_columns};
use crate::output::{counted, thousands, write_paragraph};

/// With more seats than this, only the first and the last are shown.
const MOST_SEATS: usize = 8;

/// A line of the table of means and shares.
struct Line {
    name: String,
    measure: Measure,
    estimate: Option<Estimate>,
    exact: Option<f64>,
}

pub fn write(study: &Study, entry: &Entry, out: &mut dyn Write) -> io::Result<()> {
    let digits = Digits::of([entry]);
    write_columns(means(&lines(study, entry), entry, digits), out)?;
    if entry.turns_min().is_some() {
        writeln!(out)?;
        write_columns(spread(entry, digits), out)?;
    }
    writeln!(out)?;
    bars::write(entry, out)?;

    let mut remarks = Vec::new();
    if !entry.all_finish() && entry.turns_min().is_some() {
        remarks.push("Means and seat shares are of finished games only.".into());
    }
    if let Some((longest, plan)) = entry.tally().and_then(|tally| tally.longest).zip(study.plan()) {
        remarks.push(
            "To see the longest game, give `ladders play` the same board and rules, and".into(),
        );
        remarks.push(format!("--seed {} --game {}", plan.seed, longest.game));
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
        line("stalls", Measure::Stalls),
    ]);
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
    if let Some(turns) = study.request().within {
        lines.push(line(&format!("within {}", counted(turns, "turn")), Measure::Within));
    }
    lines
}

fn means(lines: &[Line], entry: &Entry, digits: Digits) -> Vec<Column> {
    let show = |line: &Line, value| digits.of_measure(line.measure, value);
    let value = |line: &Line| line.estimate.map_or(NONE.into(), |e| show(line, e.value));
    let interval = |line: &Line| Some(span(line.estimate?.interval?, |end| show(line, end)));
    let exact = |line: &Line| Some(show(line, line.exact.filter(|_| entry.tally().is_some())?));
    vec![
        Column::text("", lines.iter().map(|line| line.name.clone())),
        Column::numbers("mean", lines.iter().map(value)),
        Column::numbers("95% interval", lines.iter().map(|l| interval(l).unwrap_or_default())),
        Column::numbers("exact", lines.iter().map(|line| exact(line).unwrap_or_default())),
    ]
}

fn spread(entry: &Entry, digits: Digits) -> Vec<Column> {
    let figures = [
        ("sd", entry.turns_sd().map_or(NONE.into(), |sd| digits.plain(sd))),
        ("min", whole(entry.turns_min())),
        ("mode", whole(entry.turns_mode())),
        ("median", whole(entry.percentile(500))),
        ("p90", whole(entry.percentile(900))),
        ("p99", whole(entry.percentile(990))),
        ("p99.9", whole(entry.percentile(999))),
        ("max", entry.turns_max().map(thousands).unwrap_or_default()),
    ];
    let figures = figures.into_iter().map(|(heading, cell)| Column::numbers(heading, [cell]));
    [Column::text("", ["turns".into()])].into_iter().chain(figures).collect()
}
