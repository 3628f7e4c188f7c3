//! How close games are: changes of the lead, comebacks, and who is left behind.

use ladders_engine::text::rounded;
use maud::{Markup, html};

use super::page;
use super::selection::Selection;
use crate::analysis::{Entry, File, Measure};
use crate::tabular::Table;

pub const LEAD: &str = "The lead is read after each round, and at the win.";
pub const COMEBACK: &str =
    "In a comeback the winner was once behind by a quarter of the way or more.";
pub const CLOSE: &str =
    "In a close finish another token is within the highest roll of the goal at the win.";
pub const STRANDED: &str = "A stranded player has over two thirds of the way to go at the win.";

pub fn section(selection: &Selection) -> Markup {
    let has_race = |entry: &&Entry| entry.value(Measure::LeadChanges).is_some();
    let entries: Vec<&Entry> = selection.listed.iter().copied().filter(has_race).collect();
    if entries.is_empty() {
        return html! {};
    }
    let mut table = Table::of(entries).column("scenario", |entry| entry.label());
    let mut meanings = vec!["Means and shares of finished games."];
    for measure in Measure::of_file(File::Race).filter(|m| !m.spec().meaning.is_empty()) {
        let show = move |entry: &&Entry| Some(measure.show(entry.value(measure)?, rounded));
        let is_main =
            matches!(measure, Measure::LeadChanges | Measure::ComebackShare | Measure::Stranded);
        table = table.formatted(measure.heading(), show).optional(if is_main { 0 } else { 1 });
        meanings.push(measure.spec().meaning);
    }
    let body = html! {
        (page::table(table.build()))
        (page::aside(&meanings.join(" ")))
        (selection.note_omitted(selection.listed.len(), "race.csv"))
    };
    page::section("race", "The race", body)
}
