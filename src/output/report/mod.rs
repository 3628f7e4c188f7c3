//! A study in pictures: one HTML page that needs no script and no network. A file for each section
//! decides what to show, and [`chart`] draws it.

mod boards;
#[allow(dead_code, reason = "for `boards --format svg`")]
mod chart;
mod curve;
mod differences;
mod figures;
mod findings;
mod lengths;
mod liveness;
mod page;
mod seats;
mod selection;
mod sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::analysis::Study;
use crate::output::heading;
use crate::text::printable;
#[allow(unused_imports, reason = "for `boards --format svg`")]
pub(crate) use chart::printable_svg;
use selection::Selection;

/// Even if users' text did get out of its place, it could neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// The text of `report.html`. It follows from the study alone, so equal runs give equal bytes.
pub fn render(study: &Study) -> String {
    let selection = Selection::of(study);
    let [subject, sampling] = heading(study);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "Snakes and Ladders: " (subject) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { h1 { "Snakes and Ladders" } p { (subject) ". " (sampling) "." } }
                (findings::section(study))
                (sweep::section(study))
                (figures::section(study, &selection))
                (lengths::section(study, &selection))
                (differences::section(study, &selection))
                (liveness::section(&selection))
                (seats::section(&selection))
                (boards::section(study, &selection))
                (reproduce(&study.command()))
            }
        }
        "\n"
    };
    page.into_string()
}

fn reproduce(command: &str) -> Markup {
    let body = html! {
        @if command.starts_with("ladders verify ") {
            p {
                "No flag can give this run's own rules. This command checks its figures on any \
                 machine, where " code { "DIR" } " is the folder that it was saved in."
            }
        } @else {
            p { "This command gives the same figures on any machine. Add " code { "--out DIR" } " for the files." }
        }
        pre { code {
            @for word in printable(command).split_inclusive(' ') { span { (word) } }
        } }
    };
    page::section("reproduce", "Reproduce", body)
}
