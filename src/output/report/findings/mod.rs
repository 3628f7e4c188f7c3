//! What the run found, in plain words.

mod contrasts;
mod ranges;
mod single;

use maud::{Markup, html};

use super::page;
use crate::analysis::{Axis, Entry, Study};
use crate::rules::Rule;
use crate::text::counted;

const STALL: &str = "A stall is a roll that passes the last square and is refused or bounced.";

/// A claim, and the figures behind it.
struct Finding(String, String);

pub fn section(study: &Study) -> Markup {
    let (natural, unnatural): (Vec<&Entry>, Vec<_>) =
        study.entries().iter().partition(|entry| !begins_on_a_jump(study, entry));
    let findings: Vec<Finding> = match study.entries() {
        [entry] => single::findings(study, entry).collect(),
        _ => {
            let [turns, first_seat, stalls] = ranges::findings(&natural);
            turns
                .into_iter()
                .chain(contrasts::findings(study))
                .chain(first_seat)
                .chain(stalls)
                .collect()
        }
    };
    let body = html! {
        @if !findings.is_empty() {
            ul { @for Finding(claim, figures) in findings { li { strong { (claim) } " " (figures) } } }
        }
        @if !unnatural.is_empty() {
            (page::aside(&format!(
                "No token can rest where a jump starts, so ranges and largest differences leave \
                 out {} in which one is put there.",
                counted(unnatural.len() as u64, "scenario")
            )))
        }
        @for warning in study.warnings() {
            p.warning { "Warning: " (with_code(&warning)) "." }
        }
        @for note in study.notes() { p.aside { "Note: " (with_code(note)) "." } }
    };
    page::section("findings", "Findings", body)
}

/// Whether a grid of positions puts a token where no move could leave it.
fn begins_on_a_jump(study: &Study, entry: &Entry) -> bool {
    let (board, rules) = (entry.setup().board(), entry.setup().rules());
    let is_on_a_jump = |&square: &u32| {
        square != rules.start
            && board.jump_from(square).is_some()
            && !board.resting_squares(rules.chains).contains(&square)
    };
    study.axes().contains(&Axis::Rule(Rule::Positions))
        && rules.positions.iter().flatten().any(is_on_a_jump)
}

/// The terminal's messages put commands in backticks.
fn with_code(message: &str) -> Markup {
    html! {
        @for (index, part) in message.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// The games that a mean or a seat's share is of.
fn games(all_finish: bool) -> &'static str {
    if all_finish { "games" } else { "finished games" }
}
