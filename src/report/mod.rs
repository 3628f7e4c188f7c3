//! A study in pictures: one HTML page that needs no script and no network.

use maud::{DOCTYPE, html};

use crate::analysis::Study;

/// The text of `report.html`.
pub fn render(study: &Study) -> String {
    html! { (DOCTYPE) pre { (study.command()) } }.into_string()
}
