//! The summary of one scenario.

use std::io::{self, Write};

use ladders_engine::text::{NO_FIGURE, thousands};

use super::digits::{Digits, whole};
use super::{bars, race};
use crate::analysis::{Entry, Estimate, Measure, Study};
use crate::output::{Format, Table, write_paragraph};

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
    means(lines(study, entry), entry, digits).write(Format::Table, out)?;
    if entry.turns_min().is_some() {
        writeln!(out)?;
        spread(entry, digits).write(Format::Table, out)?;
    }
    writeln!(out)?;
    bars::write(entry, out)?;

    if let Some(race) = race::paragraph(entry) {
        writeln!(out)?;
        write_paragraph(&race, out)?;
    }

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
        .formatted("95% interval", move |l| Some(l.estimate?.interval?.span(|end| show(l, end))))
        .formatted("solved", move |line| Some(show(line, line.exact?)))
        .only_if(entry.tally().is_some())
        .build()
}

fn spread(entry: &Entry, digits: Digits) -> Table<'_> {
    Table::of([entry])
        .column("", |_| "turns")
        .formatted("sd", move |e| e.turns_sd().map_or(NO_FIGURE.into(), |sd| digits.plain(sd)))
        .formatted("min", |entry| whole(entry.turns_min()))
        .formatted("mode", |entry| whole(entry.turns_mode()))
        .formatted("median", |entry| whole(entry.percentile(500)))
        .formatted("p90", |entry| whole(entry.percentile(900)))
        .formatted("p99", |entry| whole(entry.percentile(990)))
        .formatted("p99.9", |entry| whole(entry.percentile(999)))
        .formatted("max", |entry| entry.turns_max().map(thousands))
        .build()
}
