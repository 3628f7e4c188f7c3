//! What meets the requirements and what does not, as the terminal shows it.

use std::io::{self, Write};

use ladders_engine::text::{NO_FIGURE, counted, fixed, thousands};

use crate::requirements::{Assessment, Check, Standing, Standings, Verdict};
use crate::tabular::{Cell, Format, Table, write_paragraph};

/// The failures that are listed; a large grid could bury all else under them.
const MOST_FAILURES: usize = 40;

/// How many scenarios meet the requirements, and the first that do not.
pub fn write_verdicts(assessment: &Assessment, out: &mut dyn Write) -> io::Result<()> {
    if assessment.requirements.list.is_empty() {
        return Ok(());
    }
    let verdicts: Vec<Verdict> = assessment.scenarios().map(|s| assessment.verdict_on(s)).collect();
    writeln!(out)?;
    write_count(assessment, &verdicts, &counted(verdicts.len() as u64, "scenario"), out)?;
    let unmet = assessment.unmet().count();
    if unmet > 0 {
        writeln!(out, "\nNot met")?;
        Table::of(assessment.unmet().take(MOST_FAILURES))
            .column("scenario", |&(scenario, ..)| assessment.label(scenario))
            .column("requirement", |(_, condition, _)| condition.to_string())
            .formatted("value", |(.., check)| figure(&check.value))
            .column("note", |(.., check)| check.remark())
            .build()
            .write(Format::Table, out)?;
    }
    if unmet > MOST_FAILURES {
        writeln!(out, "({} more)", thousands((unmet - MOST_FAILURES) as u64))?;
    }
    Ok(())
}

/// The same failures as warnings, for output that has no place for them. Those that the
/// assessment explains by itself are left to it.
pub fn failures_in_words(assessment: &Assessment) -> Vec<String> {
    let mut failures = assessment.unmet().filter(|(.., check)| check.fails_by_its_value());
    let mut lines = Vec::new();
    for (scenario, condition, check) in failures.by_ref().take(MOST_FAILURES) {
        lines.push(format!("{} {}", assessment.label(scenario), check.in_words(condition)));
    }
    let more = failures.count() as u64;
    if more > 0 {
        lines.push(format!("and {}", counted(more, "more failure")));
    }
    lines
}

/// Some rows of the standings, with a mark on each value that is not met.
pub fn write_standings(
    assessment: &Assessment,
    standings: &Standings,
    rows: &[&Standing],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut table = Table::of(rows);
    for (index, column) in standings.by.iter().enumerate() {
        table = table.column(column.name(), move |row| row.values[index].clone());
    }
    table = table.column("scenarios", |row| row.scenarios.len());
    table = match standings.length {
        Some(mean) => table.formatted(mean.heading(), |row| {
            row.length.map_or(NO_FIGURE.into(), |length| fixed(length, 2))
        }),
        None => table.column("meeting", |row| row.meeting),
    };
    for (index, column) in standings.required.iter().enumerate() {
        table = table.formatted(column.name(), move |row| marked(&row.worst[index]));
    }
    table.build().write(Format::Table, out)?;
    let all = thousands(standings.rows.len() as u64);
    if rows.len() < standings.rows.len() {
        writeln!(out, "({} of {all})", thousands(rows.len() as u64))?;
    }

    writeln!(out)?;
    if standings.length.is_some() {
        let mut legend = "Each figure is the mean of the row's longest scenario.".to_owned();
        if rows.iter().any(|row| row.length.is_none()) {
            legend += " A row has none if some of its games may not finish, or cannot be played.";
        }
        return write_paragraph(&legend, out);
    }
    let mut legend =
        "Each figure is that of the row's worst scenario; * marks one that fails".to_owned();
    let checks = || rows.iter().flat_map(|row| &row.worst);
    if checks().any(|check| check.verdict == Verdict::Fails && !check.fails_by_its_value()) {
        legend += ", by its value or as games are unfinished or cannot be played";
    }
    if checks().any(|check| check.verdict == Verdict::Unclear) {
        legend += ", and ? one that is unclear";
    }
    write_paragraph(&format!("{legend}."), out)?;
    let verdicts: Vec<Verdict> = standings.rows.iter().map(|row| row.verdict).collect();
    write_count(assessment, &verdicts, &all, out)
}

fn write_count(
    assessment: &Assessment,
    verdicts: &[Verdict],
    all: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count() as u64;
    let (meeting, unclear) = (count(Verdict::Meets), count(Verdict::Unclear));
    let required: Vec<String> =
        assessment.requirements.list.iter().map(|wanted| wanted.condition.to_string()).collect();
    let verb = if meeting == 1 { "meets" } else { "meet" };
    let mut text = format!("{} of {all} {verb} {}", thousands(meeting), required.join(", "));
    if unclear > 0 {
        text += &format!("; for {} that is unclear", thousands(unclear));
    }
    write_paragraph(&format!("{text}."), out)
}

fn marked(check: &Check) -> String {
    let mark = match check.verdict {
        Verdict::Meets => "",
        Verdict::Unclear => "?",
        Verdict::Fails => "*",
    };
    format!("{mark}{}", figure(&check.value))
}

fn figure(value: &Cell) -> String {
    if *value == Cell::Empty { NO_FIGURE.into() } else { value.in_short() }
}
