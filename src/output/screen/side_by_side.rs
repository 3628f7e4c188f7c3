//! A row for each scenario.

use std::collections::HashMap;
use std::io::{self, Write};

use ladders_engine::tally::Tally;
use ladders_engine::text::{NO_FIGURE, counted};

use super::digits::{Digits, whole};
use super::{ROLLS_ARE_TIME, UNFINISHED, differences, race};
use crate::analysis::{Entry, Measure, Study};
use crate::output::{Cell, Format, Table, write_paragraph};

pub fn write(
    study: &Study,
    order: &[usize],
    asked: &[(String, Vec<Cell>)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let entries = study.entries();
    let shown: Vec<&Entry> = order.iter().map(|&index| &entries[index]).collect();
    table(study, &shown, asked).write(Format::Table, out)?;
    if shown.len() < entries.len() {
        writeln!(out, "({} of {})", shown.len(), counted(entries.len() as u64, "scenario"))?;
    }
    differences::write(study, order, out)?;
    race::write(&shown, out)?;
    if !entries.iter().all(Entry::rolls_are_turns) {
        writeln!(out)?;
        write_paragraph(ROLLS_ARE_TIME, out)?;
    }
    if entries.iter().any(|entry| has_figures(entry) && !entry.can_be_ranked()) {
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

fn has_figures(entry: &Entry) -> bool {
    entry.tally().is_some() || entry.solution().is_some()
}

/// The columns that have something to say. Those that were `asked` for are among them.
fn table<'a>(study: &'a Study, shown: &'a [&Entry], asked: &'a [(String, Vec<Cell>)]) -> Table<'a> {
    let digits = Digits::of(shown.iter().copied());
    let any = |test: fn(&Entry) -> bool| shown.iter().any(|entry| test(entry));
    let measure = |measure: Measure, digits: Digits| {
        let show = move |value| digits.of_measure(measure, value);
        move |entry: &Entry| Some(entry.value(measure).map_or(NO_FIGURE.into(), show))
    };
    let mut table = Table::of(shown.iter().copied()).column("scenario", |entry| entry.label());
    let mut missing: Vec<_> = asked.iter().filter(|(name, _)| name != "scenario").collect();
    missing.retain(|(name, _)| study.axes().iter().all(|axis| axis.name() != *name));
    // Each column comes with its name in `summary.csv`, and its rank where room is short.
    macro_rules! add {
        ($heading:expr, $name:expr, $rank:expr, $cell:expr) => {
            let (cell, is_asked) = ($cell, asked.iter().any(|(name, _)| name == $name));
            missing.retain(|(name, _)| name != $name);
            table = table.formatted($heading, move |entry| cell(entry));
            table = table.optional(if is_asked { 0 } else { $rank });
        };
    }
    if any(|entry| has_figures(entry) && !entry.all_finish()) {
        add!("finish", "finish_share", 0, measure(Measure::Finish, digits));
    }
    let turns = measure(Measure::Turns, digits);
    add!("turns", "turns_mean", 0, move |entry: &Entry| match has_figures(entry) {
        true => turns(entry),
        false => Some("not solved".into()),
    });
    if let Some(plan) = study.plan() {
        add!("±95%", "", 1, move |entry: &Entry| Some(digits.plain(entry.turns_margin()?)));
        let exact = move |entry: &Entry| Some(digits.plain(entry.exact(Measure::Turns)?));
        add!("solved", "exact_turns_mean", 4, exact);
        if plan.precision.is_some() {
            add!("games", "games", 2, |entry: &Entry| whole(entry.tally().map(Tally::games)));
        }
    }
    add!("rounds", "rounds_mean", 0, measure(Measure::Rounds, digits.brief()));
    if !study.entries().iter().all(Entry::rolls_are_turns) {
        add!("rolls", "rolls_mean", 0, measure(Measure::Rolls, digits.brief()));
    }
    if study.request().roll_seconds.is_some() {
        add!("minutes", "minutes_mean", 0, measure(Measure::Minutes, digits.brief()));
    }
    add!("sd", "turns_sd", 9, move |entry: &Entry| Some(digits.brief().plain(entry.turns_sd()?)));
    add!("median", "turns_p50", 3, |entry: &Entry| whole(entry.percentile(500)));
    add!("p99", "turns_p99", 8, |entry: &Entry| whole(entry.percentile(990)));
    add!("stalls", "stalls_mean", 5, measure(Measure::Stalls, digits.brief()));
    if any(|entry| entry.setup().rules().players > 1) {
        add!("seat 1", "first_seat_share", 7, measure(Measure::FirstSeat, digits));
    }
    if let Some(length) = study.request().within_flag() {
        add!(&format!("within {length}"), "within_share", 0, measure(Measure::Within, digits));
    }
    for (name, cells) in missing.into_iter().rev() {
        let cells: HashMap<_, _> = study.entries().iter().map(Entry::label).zip(cells).collect();
        table = table.column(name, move |entry| cells[entry.label()].clone()).at(1);
    }
    table.build()
}
