//! The figures of each scenario, under the labels that the CSV files use.

use ladders_engine::text::{percent, rounded, thousands};
use maud::{Markup, html};

use super::choices::Shown;
use super::page;
use super::words::measure_name;
use crate::analysis::{Entry, File, Measure, Study};
use crate::output::{Digits, UNFINISHED};
use crate::tabular::Table;

/// The columns of measures that a narrow screen has room for.
const NARROW_COLUMNS: usize = 3;
const STUCK: &str = "A game is stuck once too few tokens can get home, or a turn can never end. It \
                     is capped when it is given up at the limit on rolls.";

pub fn sections(study: &Study, shown: &Shown) -> Markup {
    let of_file =
        |file| of_measures(study, &shown.listed, &Measure::of_file(file).collect::<Vec<_>>());
    let entries = &shown.listed;
    let unfinished = Table::of(entries.clone())
        .column("scenario", |entry| entry.label())
        .formatted("finished", |entry| entry.value(Measure::Finish).map(percent))
        .formatted("stuck", |entry| entry.stuck_share().map(percent))
        .formatted("capped", |entry| entry.capped_share().map(percent));
    let liveness = html! {
        @if entries.iter().any(|entry| entry.has_results() && !entry.all_finish()) {
            (page::table(unfinished.build()))
            (page::aside(STUCK))
        }
        (of_file(File::Liveness))
    };
    html! {
        (page::section("figures", "Figures", figures(study, shown)))
        (page::section("race", "The race", of_file(File::Race)))
        (page::section("liveness", "Reaching the end", liveness))
    }
}

fn figures(study: &Study, shown: &Shown) -> Markup {
    let entries = &shown.listed;
    let digits = Digits::of(entries.iter().copied());
    let table = Table::of(entries.clone())
        .column("scenario", |e| e.label())
        .formatted("mean turns", |e| Some(digits.plain(e.value(Measure::Turns)?)))
        .formatted("±95%", |e| Some(digits.plain(e.turns_margin()?)))
        .formatted("solved mean", |e| Some(digits.plain(e.tally().and(e.exact(Measure::Turns))?)))
        .optional(1)
        .formatted("deviation", |e| Some(digits.brief().plain(e.value(Measure::TurnsSd)?)))
        .optional(1)
        .formatted("rounds", |e| Some(digits.brief().plain(e.value(Measure::Rounds)?)))
        .optional(1)
        .formatted("median", |e| e.count(Measure::TurnsP50).map(thousands))
        .formatted("99% within", |e| e.count(Measure::TurnsP99).map(thousands))
        .optional(1);
    let mut at_the_table = vec![Measure::Minutes, Measure::MinutesP90, Measure::Within];
    if !entries.iter().all(|entry| entry.rolls_are_turns()) {
        at_the_table.extend([Measure::Rolls, Measure::RollsP50, Measure::RollsP90]);
    }
    let has_unranked = entries.iter().any(|entry| entry.has_results() && !entry.can_be_ranked());
    html! {
        (page::table(table.build()))
        p.aside {
            "Turns are those of all seats together. Extra rolls save turns, but no time. "
            @if has_unranked && entries.len() > 1 { (UNFINISHED) " " }
            @if entries.iter().any(|entry| entry.was_capped() && entry.solution().is_some()) {
                "Solved means know no cap on rolls. "
            }
            @if !entries.iter().all(|entry| entry.has_results()) { "A row without figures was not solved." }
        }
        (of_measures(study, entries, &at_the_table))
        (shown.note_omitted(entries.len()))
    }
}

/// A table of those measures that have a value, with their meanings; nothing if none has.
fn of_measures(study: &Study, entries: &[&Entry], measures: &[Measure]) -> Markup {
    let has_value =
        |&&measure: &&Measure| entries.iter().any(|entry| entry.value(measure).is_some());
    let measures: Vec<Measure> = measures.iter().filter(has_value).copied().collect();
    let mut table = Table::of(entries.to_vec()).column("scenario", |entry| entry.label());
    for (index, &measure) in measures.iter().enumerate() {
        let number = move |value: f64| {
            if measure.is_whole() { thousands(value as u64) } else { rounded(value) }
        };
        let figure = move |entry: &&Entry| Some(measure.show(entry.value(measure)?, number));
        table = table
            .formatted(&measure_name(measure, study), figure)
            .optional((index >= NARROW_COLUMNS).into());
    }
    html! {
        @if !measures.is_empty() {
            (page::table(table.build()))
            p.aside { @for measure in &measures { (measure.spec().meaning) " " } }
        }
    }
}
