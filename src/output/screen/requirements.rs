//! What meets the requirements, and what does not.

use std::io::{self, Write};

use ladders_engine::text::{NO_FIGURE, counted, thousands};

use super::write_heading;
use crate::output::requirements::{Assessment, Condition, Standing, Standings};
use crate::output::{Cell, Format, Table, write_paragraph};

/// How many scenarios meet the requirements, and the first `most` failures.
pub fn write_verdict(assessment: &Assessment, most: usize, out: &mut dyn Write) -> io::Result<()> {
    if assessment.requirements().is_empty() {
        return Ok(());
    }
    let scenarios = assessment.study().entries().len();
    let meeting = (0..scenarios).filter(|&scenario| assessment.meets(scenario)).count();
    writeln!(out)?;
    write_count(assessment, meeting, &counted(scenarios as u64, "scenario"), out)?;
    let failures = assessment.failures().count();
    if failures > 0 {
        writeln!(out, "\nNot met")?;
        Table::of(assessment.failures().take(most))
            .column("scenario", |check| assessment.label(check))
            .column("requirement", |check| check.requirement.to_string())
            .formatted("value", |check| figure(check.value))
            .build()
            .write(Format::Table, out)?;
    }
    if failures > most {
        writeln!(out, "({} more)", thousands((failures - most) as u64))?;
    }
    Ok(())
}

/// The rows at these `places`, with a mark on each value that fails.
pub fn write_standings(
    assessment: &Assessment,
    standings: &Standings,
    places: &[usize],
    out: &mut dyn Write,
) -> io::Result<()> {
    write_heading(assessment.study(), out)?;
    let rows: Vec<&Standing> = places.iter().map(|&place| &standings.rows[place]).collect();
    let mut table = Table::of(rows.iter().copied())
        .column(&standings.by, |row| row.value.clone())
        .column("scenarios", |row| row.scenarios.len())
        .column("meeting", |row| row.meeting);
    for (index, name) in standings.columns.iter().enumerate() {
        table = table.formatted(name, move |row| {
            format!("{}{}", if row.holds[index] { "" } else { "*" }, figure(&row.worst[index]))
        });
    }
    table.build().write(Format::Table, out)?;
    let all = thousands(standings.rows.len() as u64);
    if rows.len() < standings.rows.len() {
        writeln!(out, "({} of {all})", thousands(rows.len() as u64))?;
    }
    if !standings.columns.is_empty() {
        writeln!(
            out,
            "\nEach figure is that of the row's worst scenario; * marks one that fails."
        )?;
        write_count(
            assessment,
            standings.rows.iter().filter(|row| row.meets()).count(),
            &all,
            out,
        )?;
    }
    Ok(())
}

fn write_count(
    assessment: &Assessment,
    meeting: usize,
    all: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let required: Vec<String> =
        assessment.requirements().iter().map(Condition::to_string).collect();
    let verb = if meeting == 1 { "meets" } else { "meet" };
    let meeting = thousands(meeting as u64);
    write_paragraph(&format!("{meeting} of {all} {verb} {}.", required.join(", ")), out)
}

fn figure(value: &Cell) -> String {
    if *value == Cell::Empty { NO_FIGURE.into() } else { value.in_short() }
}
