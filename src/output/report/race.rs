//! How close games are: changes of the lead, comebacks, and who is left behind.

use ladders_engine::text::{percent, rounded};
use maud::{Markup, html};

use super::page;
use super::selection::Selection;
use crate::analysis::{Entry, Measure};
use crate::output::Table;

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
    let table = Table::of(entries)
        .column("scenario", |e| e.label())
        .formatted("lead changes", |e| e.value(Measure::LeadChanges).map(rounded))
        .formatted("with a comeback", |e| e.value(Measure::ComebackShare).map(percent))
        .formatted("winner's worst deficit", |e| e.value(Measure::Comeback).map(rounded))
        .optional(1)
        .formatted("close finish", |e| e.value(Measure::Close).map(percent))
        .optional(1)
        .formatted("winning margin", |e| e.value(Measure::Margin).map(rounded))
        .optional(1)
        .formatted("player stranded", |e| e.value(Measure::Stranded).map(percent));
    let body = html! {
        (page::table(table.build()))
        (page::aside(&format!(
            "Means and shares of finished games; deficits and margins are in squares. {LEAD} \
             {COMEBACK} {CLOSE} {STRANDED}"
        )))
        (selection.note_omitted(selection.listed.len(), "race.csv"))
    };
    page::section("race", "The race", body)
}
