//! Which scenarios are shown. A large grid is sampled, so that the page's size has a bound.

use ladders_engine::text::thousands;
use maud::{Markup, html};

use super::chart::Style;
use super::page;
use crate::analysis::{Entry, Measure, Study};

pub const MOST_LISTED: usize = 30;

pub struct Selection<'a> {
    /// The scenarios of the tables, in the grid's order.
    pub listed: Vec<&'a Entry>,
    /// Those of them that are overlaid in charts, each in the style that it has throughout.
    pub drawn: Vec<(&'a Entry, Style)>,
    all: usize,
    solved: usize,
}

impl<'a> Selection<'a> {
    /// The baseline, the scenario that finishes least, and others spread over the range of means.
    pub fn of(study: &'a Study) -> Self {
        let entries = study.entries();
        let baseline = study.request().baseline.as_ref().and(study.contrasts().first());
        let finish = |index: usize| entries[index].value(Measure::Finish).unwrap_or(1.0);
        let least = (0..entries.len()).min_by(|&a, &b| finish(a).total_cmp(&finish(b)));
        let unfinished = least.filter(|&index| finish(index) < 1.0);
        let mut listed: Vec<usize> =
            baseline.map(|c| c.baseline).into_iter().chain(unfinished).collect();
        listed.dedup();
        add_most_unlike(&mut listed, entries);
        let solved = listed.iter().copied().filter(|&index| !is_unsolved(&entries[index]));
        let mut drawn: Vec<usize> = solved.take(Style::ALL.len()).collect();
        listed.sort_unstable();
        drawn.sort_unstable();
        Self {
            listed: listed.iter().map(|&index| &entries[index]).collect(),
            drawn: drawn.iter().map(|&index| &entries[index]).zip(Style::ALL).collect(),
            all: entries.len(),
            solved: entries.iter().filter(|entry| !is_unsolved(entry)).count(),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        self.drawn.iter().map(|&(entry, _)| entry)
    }

    pub fn style_of(&self, entry: &Entry) -> Style {
        let drawn = self.drawn.iter().find(|(known, _)| known.label() == entry.label());
        drawn.map_or(Style::NEUTRAL, |&(_, style)| style)
    }

    /// The entry's name in a key, which a lone scenario does not need.
    pub fn key<'e>(&self, entry: &'e Entry) -> &'e str {
        if self.all == 1 { "" } else { entry.label() }
    }

    /// Says so if only `shown` of the scenarios are shown.
    pub fn note_omitted(&self, shown: usize, file: &str) -> Markup {
        let text = format!(
            "{shown} of the {} scenarios are shown, spread from the lowest mean to the highest. \
             {file} has them all.",
            thousands(self.all as u64)
        );
        html! { @if shown < self.solved { (page::aside(&text)) } }
    }
}

/// Whether it has no figures at all, since it was beyond the solver.
pub fn is_unsolved(entry: &Entry) -> bool {
    entry.tally().is_none() && entry.solution().is_none()
}

/// At most `most` of `items`, at even steps from the first to the last.
pub fn spread<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    let place = |index: usize| index * (items.len() - 1) / (count - 1).max(1);
    (0..count).map(|index| items[place(index)].clone()).collect()
}

/// Adds the lowest mean, and then again and again the one that is furthest, as a ratio, from all
/// that are chosen. Scenarios without a mean count as alike, and far from all others.
fn add_most_unlike(chosen: &mut Vec<usize>, entries: &[Entry]) {
    let place = |entry: &Entry| libm::log(entry.value(Measure::Turns).unwrap_or(f64::MAX));
    let places: Vec<f64> = entries.iter().map(place).collect();
    let lowest = (0..places.len()).min_by(|&a, &b| places[a].total_cmp(&places[b]));
    chosen.extend(lowest.filter(|index| !chosen.contains(index)));
    while chosen.len() < MOST_LISTED {
        let gap = |index: usize| {
            chosen
                .iter()
                .map(|&known| (places[index] - places[known]).abs())
                .fold(f64::MAX, f64::min)
        };
        let others = (0..places.len()).rev().filter(|index| !chosen.contains(index));
        match others.map(|index| (gap(index), index)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, index)) => chosen.push(index),
            None => return,
        }
    }
}
