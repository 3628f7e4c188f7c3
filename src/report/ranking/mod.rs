//! Which board to choose: by the requirements or, with none, by the length of its games.

mod features;
mod length;
mod required;

use ladders_engine::text::thousands;
use maud::{Markup, html};

use super::page;
use super::selection::MOST_LISTED;
use crate::analysis::{Axis, Entry, Study};
use crate::requirements::Assessment;
pub use features::section as features;

const MOST_LEADERS: usize = 4;

/// Empty for one board with no requirement.
#[derive(Default)]
pub struct Ranking<'a> {
    words: Markup,
    table: Markup,
    /// The best boards, each in a scenario to draw it in.
    pub leaders: Vec<Leader<'a>>,
}

pub struct Leader<'a> {
    pub entry: &'a Entry,
    /// How it fares, in a sentence.
    pub verdict: String,
}

impl<'a> Ranking<'a> {
    pub fn of(study: &'a Study) -> Self {
        let has_requirements = !study.request().requirements.is_empty();
        let required = || required::ranking(&Assessment::of(study).ok()?);
        match has_requirements.then(required).flatten() {
            Some(ranking) => ranking,
            None if has_several_boards(study) => length::ranking(study),
            None => Self::default(),
        }
    }

    pub fn section(&self, pictures: Markup) -> Markup {
        page::section("standings", "Ranking", html! { (self.words) (self.table) (pictures) })
    }
}

fn has_several_boards(study: &Study) -> bool {
    study.axes().contains(&Axis::Board)
}

fn note_omitted(all: usize) -> Markup {
    let all_rows = thousands(all as u64);
    let text =
        format!("The first {MOST_LISTED} of {all_rows} are listed. summary.csv has them all.");
    html! { @if all > MOST_LISTED { (page::aside(&text)) } }
}
