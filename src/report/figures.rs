//! The table of the main figures.

use ladders_engine::text::{percent, rounded, thousands};
use maud::{Markup, html};

use super::page;
use super::selection::{Selection, is_unsolved};
use crate::analysis::{Entry, Measure, Study};
use crate::output::{Digits, UNFINISHED};
use crate::tabular::Table;

pub fn section(study: &Study, selection: &Selection) -> Markup {
    let entries = &selection.listed;
    let digits = Digits::of(entries.iter().copied());
    let solved = || entries.iter().filter(|entry| !is_unsolved(entry));
    let has_unfinished = solved().any(|entry| !entry.all_finish());
    let share = |entry: &Entry, measure| entry.value(measure).map(percent);
    let within = study.request().within_words().unwrap_or_default();
    let table = Table::of(entries.clone())
        .column("scenario", |e| e.label())
        .formatted("finished", |e| share(e, Measure::Finish).filter(|_| has_unfinished))
        .formatted("mean turns", |e| Some(digits.plain(e.value(Measure::Turns)?)))
        .formatted("±95%", |e| Some(digits.plain(e.turns_margin()?)))
        .formatted("exact mean", |e| Some(digits.plain(e.tally().and(e.exact(Measure::Turns))?)))
        .optional(1)
        .formatted("deviation", |e| Some(digits.brief().plain(e.value(Measure::TurnsSd)?)))
        .optional(1)
        .formatted("rounds", |e| Some(digits.brief().plain(e.value(Measure::Rounds)?)))
        .optional(1)
        .formatted("median", |e| e.count(Measure::TurnsP50).map(thousands))
        .formatted("99% within", |e| e.count(Measure::TurnsP99).map(thousands))
        .optional(1)
        .formatted(&format!("within {within}"), |e| share(e, Measure::Within))
        .optional(1);
    let body = html! {
        (page::table(table.build()))
        @if entries.len() > 1 && !solved().all(|entry| entry.can_be_ranked()) { (page::aside(UNFINISHED)) }
        @if entries.iter().any(|entry| entry.was_capped() && entry.solution().is_some()) {
            (page::aside("Exact means know no cap on rolls."))
        }
        (at_the_table(study, entries))
        @if solved().count() < entries.len() { (page::aside("A row without figures was not solved.")) }
        (selection.note_omitted(entries.len(), "summary.csv"))
    };
    page::section("figures", "Figures", body)
}

/// Rolls where they are not the turns, and minutes where a roll's time is given.
fn at_the_table(study: &Study, entries: &[&Entry]) -> Markup {
    let has_own_rolls = entries.iter().any(|entry| !entry.rolls_are_turns());
    let seconds = study.request().roll_seconds;
    if !has_own_rolls && seconds.is_none() {
        return html! {};
    }
    let digits = Digits::of(entries.iter().copied()).brief();
    let mean = |entry: &Entry, measure| Some(digits.plain(entry.value(measure)?));
    let rolls = |figure: Option<String>| figure.filter(|_| has_own_rolls);
    let table = Table::of(entries.to_vec())
        .column("scenario", |e| e.label())
        .formatted("mean turns", |e| mean(e, Measure::Turns))
        .formatted("mean rolls", |e| rolls(mean(e, Measure::Rolls)))
        .formatted("median rolls", |e| rolls(e.count(Measure::RollsP50).map(thousands)))
        .optional(1)
        .formatted("90% within, rolls", |e| rolls(e.count(Measure::RollsP90).map(thousands)))
        .optional(1)
        .formatted("mean minutes", |e| e.value(Measure::Minutes).map(rounded))
        .formatted("90% within, minutes", |e| e.value(Measure::MinutesP90).map(rounded));
    html! {
        h3 { "At the table" }
        (page::table(table.build()))
        p.aside {
            @if has_own_rolls { "Time goes by rolls: extra rolls save turns but no time, and a turn without a roll costs none. " }
            @if let Some(seconds) = seconds { "Each roll is taken to last " (seconds) " s." }
        }
    }
}
