//! Two scenarios that are set against each other.

use std::cmp::Ordering;

use ladders_engine::stats::evidence::Evidence;

use crate::analysis::{Axis, Contrast, Difference, Entry, Measure, Study};

/// A contrast with its scenarios.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub ours: &'a Entry,
    pub theirs: &'a Entry,
    pub study: &'a Study,
    contrast: &'a Contrast,
}

impl<'a> Pair<'a> {
    /// Those in which the entry with this index is set against another.
    pub fn of(study: &'a Study, scenario: usize) -> impl Iterator<Item = Self> {
        let entry = |index: usize| &study.entries()[index];
        study.contrasts_of(scenario).iter().map(move |contrast| Self {
            ours: entry(scenario),
            theirs: entry(contrast.baseline),
            study,
            contrast,
        })
    }

    pub fn all(study: &'a Study) -> impl Iterator<Item = Self> {
        (0..study.entries().len()).flat_map(|scenario| Self::of(study, scenario))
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
        let found = self.ours.compare(self.theirs, measure, self.study.contrasts().len())?;
        solved.is_none_or(|solved| solved == found).then_some(found)
    }
}
