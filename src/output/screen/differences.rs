//! A row for each contrast.

use std::io::{self, Write};

use super::digits::{Digits, is_share, margin};
use crate::analysis::{Contrast, Difference, Entry, Measure, Study, label_part};
use crate::output::{Format, Table};
use crate::text::{NO_FIGURE, percent, thousands};

/// A large grid has several contrasts a scenario, which would bury the table above them.
const MOST_ROWS: usize = 40;

/// The contrasts of the scenarios in `order`.
pub fn write(study: &Study, order: &[usize], out: &mut dyn Write) -> io::Result<()> {
    let mut contrasts: Vec<&Contrast> =
        order.iter().flat_map(|&scenario| study.contrasts_of(scenario)).collect();
    if contrasts.is_empty() {
        return Ok(());
    }
    let hidden = contrasts.len().saturating_sub(MOST_ROWS);
    contrasts.truncate(MOST_ROWS);

    let digits = Digits::of(order.iter().map(|&index| &study.entries()[index]));
    writeln!(out, "\nDifferences")?;
    table(study, contrasts, digits).write(Format::Table, out)?;
    if hidden > 0 {
        writeln!(out, "({} more: --table comparison prints them all)", thousands(hidden as u64))?;
    }
    Ok(())
}

fn table<'a>(study: &'a Study, contrasts: Vec<&'a Contrast>, digits: Digits) -> Table<'a> {
    let pair = |c: &Contrast| [&study.entries()[c.scenario], &study.entries()[c.baseline]];
    let any = |test: fn(&Entry) -> bool| contrasts.iter().any(|c| pair(c).into_iter().any(test));
    let difference = |measure: Measure, digits: Digits| {
        let show = move |Difference { difference, .. }| match is_share(measure) {
            true => format!("{}pt", digits.brief().signed(difference * 100.0)),
            false => digits.signed(difference),
        };
        move |c: &&Contrast| study.difference(c, measure).map_or(NO_FIGURE.into(), show)
    };
    let turns = |contrast: &Contrast| study.difference(contrast, Measure::Turns);
    let finish = |entry: &Entry| entry.value(Measure::Finish).map_or(NO_FIGURE.into(), percent);
    // Along one axis, the rest of the baseline's label is the scenario's own.
    let against = move |contrast: &&Contrast| match (&study.request().baseline, &contrast.axes[..])
    {
        (None, &[axis]) => label_part(pair(contrast)[1], axis),
        _ => pair(contrast)[1].label().into(),
    };
    let within = study.request().within;

    Table::of(contrasts.clone())
        .column("scenario", move |contrast| pair(contrast)[0].label())
        .column("against", against)
        .formatted("finish", move |contrast| pair(contrast).map(finish).join(" v "))
        .only_if(any(|entry| !entry.all_finish()))
        .formatted("turns", difference(Measure::Turns, digits))
        .formatted("±95%", move |c| Some(digits.plain(margin(turns(c)?.interval?))))
        .formatted("exact", move |c| Some(digits.signed(turns(c)?.exact?)))
        .optional(3)
        .only_if(study.plan().is_some())
        .formatted("rounds", difference(Measure::Rounds, digits.brief()))
        .optional(2)
        .formatted("stalls", difference(Measure::Stalls, digits.brief()))
        .optional(4)
        .formatted("seat 1", difference(Measure::FirstSeat, digits))
        .optional(5)
        .only_if(any(|entry| entry.setup().rules().players > 1))
        .formatted(&format!("within {}", within.unwrap_or(0)), difference(Measure::Within, digits))
        .only_if(within.is_some())
        .build()
}
