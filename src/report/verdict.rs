//! What may be said of two scenarios' lengths.

use std::cmp::Ordering;

use crate::analysis::{Axis, Contrast, Difference, Entry, Measure, Study};
use crate::output::margin;
use crate::stats::Z_95;
use crate::stats::evidence::Evidence;

/// A contrast with its scenarios.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub ours: &'a Entry,
    pub theirs: &'a Entry,
    pub study: &'a Study,
    contrast: &'a Contrast,
}

impl<'a> Pair<'a> {
    pub fn all(study: &'a Study) -> impl Iterator<Item = Self> {
        let entries = study.entries();
        study.contrasts().iter().map(move |contrast| {
            let (ours, theirs) = (&entries[contrast.scenario], &entries[contrast.baseline]);
            Self { ours, theirs, study, contrast }
        })
    }

    /// Those of `pairs` that have the measure, each after its difference.
    pub fn with_differences(
        pairs: impl IntoIterator<Item = Self>,
        measure: Measure,
    ) -> Vec<(f64, Self)> {
        pairs
            .into_iter()
            .filter_map(|pair| Some((pair.difference(measure)?.difference, pair)))
            .collect()
    }

    pub fn axes(self) -> &'a [Axis] {
        &self.contrast.axes
    }

    pub fn difference(self, measure: Measure) -> Option<Difference> {
        self.study.difference(self.contrast, measure)
    }

    pub fn both_finish(self) -> bool {
        self.ours.can_be_ranked() && self.theirs.can_be_ranked()
    }

    pub fn players_differ(self) -> bool {
        self.ours.setup().rules().players != self.theirs.setup().rules().players
    }

    /// The order of their means; none if chance could explain it, or the solver has another.
    pub fn order(self, measure: Measure) -> Option<Ordering> {
        let exact = |entry: &Entry| entry.exact(measure).map(Evidence::exact);
        let solved = exact(self.ours).zip(exact(self.theirs)).and_then(|(a, b)| a.compare(b, 1));
        let is_twin = self.ours.setup().fingerprint() == self.theirs.setup().fingerprint();
        if is_twin || solved == Some(Ordering::Equal) {
            return Some(Ordering::Equal);
        }
        let found = order([self.ours, self.theirs], measure, self.study.contrasts().len())?;
        solved.is_none_or(|solved| solved == found).then_some(found)
    }
}

/// Whether the cap on rolls, which exact figures know nothing of, cut any game short.
pub fn was_capped(entry: &Entry) -> bool {
    entry.tally().is_some_and(|tally| tally.capped > 0)
}

/// The order of two scenarios' figures, as one of several comparisons.
pub fn order(entries: [&Entry; 2], measure: Measure, comparisons: usize) -> Option<Ordering> {
    let [ours, theirs] = entries.map(|entry| {
        let estimate = entry.estimate(measure)?;
        let Some(tally) = entry.tally() else { return Some(Evidence::exact(estimate.value)) };
        let se = estimate.interval.map(|interval| margin(interval) / Z_95);
        Some(Evidence { value: estimate.value, se, games: Some(tally.finished) })
    });
    ours?.compare(theirs?, comparisons)
}
