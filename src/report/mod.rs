//! A study in pictures: one HTML page that needs no script and no network. A file for each section
//! decides what to show, and [`chart`] draws it.

mod boards;
mod chart;
mod curve;
mod differences;
mod figures;
mod findings;
mod lengths;
mod liveness;
mod odds;
mod page;
mod race;
mod ranking;
mod seats;
mod selection;
mod sweep;

use maud::html;

use crate::analysis::Study;
use crate::output::heading;
use ranking::Ranking;
use selection::Selection;
pub(crate) use {
    chart::printable_svg,
    odds::{OddsRows, odds_page},
};

/// The text of `report.html`. It follows from the study alone, so equal runs give equal bytes.
pub fn render(study: &Study) -> String {
    let selection = Selection::of(study);
    let [subject, sampling] = heading(study);
    let ranking = Ranking::of(study);
    let (leaders, boards) = boards::pictures(study, &selection, &ranking.leaders);
    let body = html! {
        (ranking.section(leaders))
        (ranking::features(study))
        (findings::section(study))
        (sweep::section(study))
        (figures::section(study, &selection))
        (lengths::section(study, &selection))
        (differences::section(study, &selection))
        (race::section(&selection))
        (liveness::section(&selection))
        (seats::section(&selection))
        (boards)
    };
    page::whole(&subject, &sampling, body, &study.command())
}
