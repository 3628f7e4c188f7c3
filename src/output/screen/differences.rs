//! A row for each contrast.

use std::io::{self, Write};

use ladders_engine::text::{NO_FIGURE, percent, thousands};

use super::digits::Digits;
use crate::analysis::{Difference, Entry, Measure, Study, label_part};
use crate::output::{Format, Pair, Table};

/// A large grid has several contrasts a scenario, which would bury the table above them.
const MOST_ROWS: usize = 40;

/// The contrasts of the scenarios in `order`.
pub fn write(study: &Study, order: &[usize], out: &mut dyn Write) -> io::Result<()> {
    let pairs: Vec<Pair> = order.iter().flat_map(|&scenario| Pair::of(study, scenario)).collect();
    if pairs.is_empty() {
        return Ok(());
    }
    let hidden = pairs.len().saturating_sub(MOST_ROWS);
    let digits = Digits::of(order.iter().map(|&index| &study.entries()[index]));
    writeln!(out, "\nDifferences")?;
    table(study, &pairs[..pairs.len() - hidden], digits).write(Format::Table, out)?;
    if hidden > 0 {
        writeln!(out, "({} more: --table comparison prints them all)", thousands(hidden as u64))?;
    }
    Ok(())
}

fn table<'a>(study: &'a Study, pairs: &'a [Pair], digits: Digits) -> Table<'a> {
    let any = |test: fn(&Entry) -> bool| pairs.iter().any(|p| test(p.ours) || test(p.theirs));
    let difference = |measure: Measure, digits: Digits| {
        let show = move |Difference { difference, .. }| match measure.is_share() {
            true => format!("{}pt", digits.brief().signed(difference * 100.0)),
            false => digits.signed(difference),
        };
        move |pair: &&Pair| pair.difference(measure).map_or(NO_FIGURE.into(), show)
    };
    let turns = |pair: &Pair| pair.difference(Measure::Turns);
    let finish = |entry: &Entry| entry.value(Measure::Finish).map_or(NO_FIGURE.into(), percent);
    // Along one axis, the rest of the baseline's label is the scenario's own.
    let against = |pair: &&Pair| match (&study.request().baseline, pair.axes()) {
        (None, &[axis]) => label_part(pair.theirs, axis),
        _ => pair.theirs.label().into(),
    };
    let within = study.request().within_flag();

    Table::of(pairs)
        .column("scenario", |pair| pair.ours.label())
        .column("against", against)
        .formatted("finish", move |pair| [pair.ours, pair.theirs].map(finish).join(" v "))
        .only_if(any(|entry| entry.value(Measure::Finish).is_some() && !entry.all_finish()))
        .formatted("turns", difference(Measure::Turns, digits))
        .formatted("±95%", move |pair| Some(digits.plain(turns(pair)?.interval?.margin())))
        .formatted("solved", move |pair| Some(digits.signed(turns(pair)?.exact?)))
        .optional(3)
        .only_if(study.plan().is_some())
        .formatted("rounds", difference(Measure::Rounds, digits.brief()))
        .optional(2)
        .formatted("rolls", difference(Measure::Rolls, digits.brief()))
        .only_if(any(|entry| !entry.rolls_are_turns()))
        .formatted("minutes", difference(Measure::Minutes, digits.brief()))
        .optional(1)
        .only_if(study.request().roll_seconds.is_some())
        .formatted("stalls", difference(Measure::Stalls, digits.brief()))
        .optional(4)
        .formatted("seat 1", difference(Measure::FirstSeat, digits))
        .optional(5)
        .only_if(any(|entry| entry.setup().rules().players > 1))
        .formatted(
            &format!("within {}", within.as_deref().unwrap_or("")),
            difference(Measure::Within, digits),
        )
        .only_if(within.is_some())
        .build()
}
