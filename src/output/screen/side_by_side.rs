//! A row for each scenario.

use std::io::{self, Write};

use super::digits::{Digits, NONE, margin, whole};
use super::{UNFINISHED, differences};
use crate::analysis::{Entry, Measure, Study};
use crate::output::aligned::{Column, write_columns};
use crate::output::{Cell, Ranking, counted, summary, write_paragraph};
use crate::rules::Again;
use crate::tally::Tally;

pub fn write(study: &Study, ranking: Ranking, out: &mut dyn Write) -> io::Result<()> {
    let entries = study.entries();
    let cell = |&index: &usize, column| summary::cells(study, &entries[index]).swap_remove(column);
    let order: Vec<usize> = ranking.apply(0..entries.len(), cell).collect();
    let shown: Vec<&Entry> = order.iter().map(|&index| &entries[index]).collect();

    let mut columns = columns(study, &shown);
    if let Some(column) = ranking.column {
        let name = summary::columns(study).swap_remove(column);
        if let Some((_, sorted)) = columns.iter_mut().find(|(known, _)| *known == name) {
            sorted.keep();
        } else if !study.axes().iter().any(|axis| axis.name() == name) {
            let cells: Vec<Cell> = order.iter().map(|index| cell(index, column)).collect();
            columns.insert(1, ("", Column::of_cells(&name, cells.iter())));
        }
    }
    write_columns(columns.into_iter().map(|(_, column)| column).collect(), out)?;
    if shown.len() < entries.len() {
        writeln!(out, "({} of {})", shown.len(), counted(entries.len() as u64, "scenario"))?;
    }
    differences::write(study, &order, out)?;
    if !entries.iter().all(Entry::all_finish) {
        writeln!(out)?;
        write_paragraph(UNFINISHED, out)?;
    }
    for entry in shown {
        if let Some(fraction) = entry.fraction() {
            writeln!(out, "\nMean turns of {} as a fraction:\n{fraction}", entry.label())?;
        }
    }
    Ok(())
}

/// The columns that have something to say, each with its name in `summary.csv`.
fn columns(study: &Study, shown: &[&Entry]) -> Vec<(&'static str, Column)> {
    let digits = Digits::of(shown.iter().copied());
    let column = |heading: &str, cell: &dyn Fn(&Entry) -> String| {
        Column::numbers(heading, shown.iter().map(|entry| cell(entry)))
    };
    let measure = |heading: &str, measure: Measure, digits: Digits, rank| {
        let cell =
            |e: &Entry| e.value(measure).map_or(NONE.into(), |v| digits.of_measure(measure, v));
        (measure.column(), column(heading, &cell).optional(rank))
    };
    let figure = |heading: &str, digits: Digits, value: &dyn Fn(&Entry) -> Option<f64>| {
        column(heading, &|entry| value(entry).map(|value| digits.plain(value)).unwrap_or_default())
    };
    let any = |test: fn(&Entry) -> bool| shown.iter().any(|entry| test(entry));

    let labels = shown.iter().map(|entry| entry.label().to_owned());
    let mut columns = vec![("scenario", Column::text("scenario", labels))];
    if any(|entry| !entry.all_finish()) {
        columns.push(measure("finish", Measure::Finish, digits, 0));
    }
    columns.push(measure("turns", Measure::Turns, digits, 0));
    if let Some(plan) = study.plan() {
        let margin = |entry: &Entry| entry.estimate(Measure::Turns)?.interval.map(margin);
        let exact = figure("exact", digits, &|entry| entry.exact(Measure::Turns));
        columns.push(("", figure("±95%", digits, &margin).optional(1)));
        columns.push(("exact_turns_mean", exact.optional(4)));
        if plan.precision.is_some() {
            let games = column("games", &|entry| whole(entry.tally().map(Tally::games)));
            columns.push(("games", games.optional(2)));
        }
    }
    columns.push(measure("rounds", Measure::Rounds, digits.brief(), 0));
    if any(|entry| entry.setup().rules().again != Again::None) {
        columns.push(measure("rolls", Measure::Rolls, digits.brief(), 6));
    }
    columns.extend([
        ("turns_sd", figure("sd", digits.brief(), &Entry::turns_sd).optional(9)),
        ("turns_p50", column("median", &|entry| whole(entry.percentile(500))).optional(3)),
        ("turns_p99", column("p99", &|entry| whole(entry.percentile(990))).optional(8)),
        measure("stalls", Measure::Stalls, digits.brief(), 5),
    ]);
    if any(|entry| entry.setup().rules().players > 1) {
        columns.push(measure("seat 1", Measure::FirstSeat, digits, 7));
    }
    if let Some(turns) = study.request().within {
        columns.push(measure(&format!("within {turns}"), Measure::Within, digits, 0));
    }
    columns
}
