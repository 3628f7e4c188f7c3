//! A study as one HTML page that needs no script and no network.
//!
//! [`first_page`] gives the answer, and is all that is printed. [`choices`] decides what the reader
//! chooses between, and which scenarios the later sections show. [`chart`] knows nothing of studies.

mod boards;
mod chart {
    pub mod frame;
    pub mod heat;
    pub mod pieces;
    pub mod plot;
}
mod choices;
mod comparisons;
mod first_page;
mod lengths;
mod odds;
mod page;
mod printable;
mod tables;
mod trends;
mod words;

use ladders_engine::text::printable;
use maud::html;

use crate::analysis::Study;
use crate::output::heading;
use choices::{Choices, Shown};
pub use odds::{OddsRows, odds_page};
pub use printable::printable_svg;

/// The text of `report.html`. It follows from the study alone, so equal runs give equal bytes.
pub fn render(study: &Study) -> String {
    let body = match Choices::of(study) {
        Ok(choices) => {
            let shown = Shown::of(&choices);
            html! {
                (first_page::section(&choices, &shown))
                (comparisons::same_dice(&choices))
                (trends::sweeps(study, &shown))
                (trends::of_boards(&choices.assessment))
                (comparisons::differences(study, &shown))
                (lengths::section(study, &shown))
                (comparisons::seats(&shown))
                (tables::sections(study, &shown))
                (boards::section(&shown))
            }
        }
        // Only a program can store a run whose requirements cannot be read.
        Err(error) => html! { p.warning data-verdict="fails" { (error) } },
    };
    let title = study.request().title.clone().unwrap_or_else(|| words::title(study));
    let [in_common, sampling] = heading(study);
    page::whole(&printable(&title), &format!("{in_common}. {sampling}."), body, &study.command())
}
