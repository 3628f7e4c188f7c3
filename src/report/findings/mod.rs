//! What the run found, in plain words.

mod contrasts;
mod ranges;
mod single;

use maud::{Markup, html};

use super::page;
use crate::analysis::Study;

const STALL: &str = "A stall is a roll that passes the last square and is refused or bounced.";

/// A claim, and the figures behind it.
struct Finding(String, String);

pub fn section(study: &Study) -> Markup {
    let findings: Vec<Finding> = match study.entries() {
        [entry] => single::findings(study, entry).collect(),
        entries => {
            let [turns, first_seat, stalls] = ranges::findings(entries);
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
        @for warning in study.warnings() {
            p.warning { "Warning: " (with_code(&warning)) "." }
        }
        @for note in study.notes() { p.aside { "Note: " (with_code(note)) "." } }
    };
    page::section("findings", "Findings", body)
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
