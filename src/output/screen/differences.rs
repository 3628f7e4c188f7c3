//! A row for each contrast.

use std::io::{self, Write};

use super::digits::{Digits, NONE, is_share, margin};
use crate::analysis::{Contrast, Difference, Entry, Measure, Study, label_part};
use crate::output::aligned::{Column, write_columns};
use crate::output::{percent, thousands};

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
    write_columns(columns(study, &contrasts, digits), out)?;
    if hidden > 0 {
        writeln!(out, "({} more: --table comparison prints them all)", thousands(hidden as u64))?;
    }
    Ok(())
}

fn columns(study: &Study, contrasts: &[&Contrast], digits: Digits) -> Vec<Column> {
    let pair = |c: &Contrast| [&study.entries()[c.scenario], &study.entries()[c.baseline]];
    let cells =
        |cell: &dyn Fn(&Contrast) -> String| contrasts.iter().map(|c| cell(c)).collect::<Vec<_>>();
    let any = |test: fn(&Entry) -> bool| contrasts.iter().any(|c| pair(c).into_iter().any(test));
    let measure = |heading: &str, measure: Measure, digits: Digits| {
        let show = |Difference { difference, .. }| match is_share(measure) {
            true => format!("{}pt", digits.brief().signed(difference * 100.0)),
            false => digits.signed(difference),
        };
        Column::numbers(heading, cells(&|c| study.difference(c, measure).map_or(NONE.into(), show)))
    };
    let of_turns = |heading: &str, show: &dyn Fn(Difference) -> Option<String>| {
        let cell =
            |c: &Contrast| study.difference(c, Measure::Turns).and_then(show).unwrap_or_default();
        Column::numbers(heading, cells(&cell))
    };
    // Along one axis, the rest of the baseline's label is the scenario's own.
    let against = |contrast: &Contrast| match (&study.request().baseline, &contrast.axes[..]) {
        (None, &[axis]) => label_part(pair(contrast)[1], axis),
        _ => pair(contrast)[1].label().into(),
    };

    let mut columns = vec![
        Column::text("scenario", cells(&|contrast| pair(contrast)[0].label().into())),
        Column::text("against", cells(&against)),
    ];
    if any(|entry| !entry.all_finish()) {
        let finish = |entry: &Entry| entry.value(Measure::Finish).map_or(NONE.into(), percent);
        columns.push(Column::numbers("finish", cells(&|c| pair(c).map(finish).join(" v "))));
    }
    columns.push(measure("turns", Measure::Turns, digits));
    if study.plan().is_some() {
        columns.push(of_turns("±95%", &|d| Some(digits.plain(margin(d.interval?)))));
        columns.push(of_turns("exact", &|d| Some(digits.signed(d.exact?))).optional(3));
    }
    columns.push(measure("rounds", Measure::Rounds, digits.brief()).optional(2));
    columns.push(measure("stalls", Measure::Stalls, digits.brief()).optional(4));
    if any(|entry| entry.setup().rules().players > 1) {
        columns.push(measure("seat 1", Measure::FirstSeat, digits).optional(5));
    }
    if let Some(turns) = study.request().within {
        columns.push(measure(&format!("within {turns}"), Measure::Within, digits));
    }
    columns
}
