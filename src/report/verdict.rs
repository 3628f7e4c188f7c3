//! What may be said of two scenarios' lengths.

use std::f64::consts::SQRT_2;

use crate::analysis::{Axis, Contrast, Difference, Entry, Measure, Study};
use crate::output::margin;
use crate::stats::Z_95;

/// Means of fewer games are too far from normal for their intervals to carry a claim.
const FEWEST_GAMES: u64 = 30;
/// Exact figures this close, relatively, differ only by rounding.
const TIE: f64 = 1e-9;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// One of them leaves games unfinished, so neither may be called shorter.
    Unfinished,
    Equal,
    Differs,
    /// Chance could explain the difference.
    Undecided,
}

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
        always_finishes(self.ours) && always_finishes(self.theirs)
    }

    pub fn players_differ(self) -> bool {
        self.ours.setup().rules().players != self.theirs.setup().rules().players
    }

    /// The verdict on a mean, for a pair that was singled out from `among` for its difference.
    pub fn verdict(self, measure: Measure, among: usize) -> Verdict {
        if !self.both_finish() {
            return Verdict::Unfinished;
        }
        let Some(found) = self.difference(measure) else { return Verdict::Undecided };
        let is_tie = |exact: f64| exact.abs() <= TIE * found.value.abs();
        let is_twin = self.ours.setup().fingerprint() == self.theirs.setup().fingerprint();
        let has_same_sign = found.exact.is_none_or(|exact| exact * found.difference > 0.0);
        let margin = found.interval.map(margin);
        if is_twin || found.exact.is_some_and(is_tie) {
            Verdict::Equal
        } else if has_same_sign
            && is_beyond_chance([self.ours, self.theirs], found.difference, margin, among)
        {
            Verdict::Differs
        } else {
            Verdict::Undecided
        }
    }
}

/// Whether every game finished, and the solver knows of none that would not.
pub fn always_finishes(entry: &Entry) -> bool {
    entry.all_finish() && entry.solution().is_none_or(|solution| solution.stuck_share == 0.0)
}

/// Whether the cap on rolls, which exact figures know nothing of, cut any game short.
pub fn was_capped(entry: &Entry) -> bool {
    entry.tally().is_some_and(|tally| tally.capped > 0)
}

/// Whether two scenarios that were singled out from `among` pairs differ in a measure.
pub fn are_apart(entries: [&Entry; 2], measure: Measure, among: usize) -> bool {
    let [Some(a), Some(b)] = entries.map(|entry| entry.estimate(measure)) else { return false };
    let margins = a.interval.zip(b.interval).map(|(a, b)| libm::hypot(margin(a), margin(b)));
    is_beyond_chance(entries, a.value - b.value, margins, among)
}

/// Whether a difference is exact, or passes its 95% margin as widened by Bonferroni's bound.
fn is_beyond_chance(
    entries: [&Entry; 2],
    difference: f64,
    margin: Option<f64>,
    among: usize,
) -> bool {
    let games = entries.map(|entry| entry.tally().map(|tally| tally.finished));
    let chance = |margin: f64| libm::erfc(difference.abs() / margin * Z_95 / SQRT_2);
    games == [None, None]
        || games.iter().all(|&games| games >= Some(FEWEST_GAMES))
            && margin.is_some_and(|margin| chance(margin) * (among as f64) < 0.05)
}
