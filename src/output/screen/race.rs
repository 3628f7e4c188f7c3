//! The race, in plain words.

use std::io::{self, Write};

use ladders_engine::text::{counted, fixed, percent};

use crate::analysis::{Entry, Measure};
use crate::output::{Format, Table, write_paragraph};

const LEGEND: &str = "Comebacks are games won from a quarter of the way behind. The margin is the \
                      squares that the runner-up had left, and a game is close if that is one \
                      roll's worth. Stranded games leave a player with over two thirds to go.";

/// One scenario's race, if it was counted.
pub fn paragraph(entry: &Entry) -> Option<String> {
    let mean = |measure| Some(fixed(entry.value(measure)?, 1));
    let share = |measure| entry.value(measure).map(percent);
    Some(format!(
        "The lead changes {} times a game. At its worst the winner is {} squares behind on \
         average, and {} of games are won from a quarter of the way behind or more. The runner-up \
         ends {} squares from home on average, and within {} in {} of games. In {}, some \
         player still has over two thirds of the way to go.",
        mean(Measure::LeadChanges)?,
        mean(Measure::Comeback)?,
        share(Measure::ComebackShare)?,
        mean(Measure::Margin)?,
        counted(entry.setup().rules().dice.max_total().into(), "square"),
        share(Measure::Close)?,
        share(Measure::Stranded)?,
    ))
}

/// A row for each of these scenarios whose race was counted.
pub fn write(shown: &[&Entry], out: &mut dyn Write) -> io::Result<()> {
    let mut raced = shown.to_vec();
    raced.retain(|entry| entry.value(Measure::LeadChanges).is_some());
    if raced.is_empty() {
        return Ok(());
    }
    writeln!(out, "\nThe race")?;
    Table::of(raced)
        .column("scenario", |entry| entry.label())
        .formatted("lead changes", |entry| Some(fixed(entry.value(Measure::LeadChanges)?, 2)))
        .formatted("comebacks", |entry| entry.value(Measure::ComebackShare).map(percent))
        .formatted("margin", |entry| Some(fixed(entry.value(Measure::Margin)?, 1)))
        .formatted("close", |entry| entry.value(Measure::Close).map(percent))
        .formatted("stranded", |entry| entry.value(Measure::Stranded).map(percent))
        .build()
        .write(Format::Table, out)?;
    writeln!(out)?;
    write_paragraph(LEGEND, out)
}
