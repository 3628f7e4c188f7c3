//! Which scenarios are set against which, and by how much they differ.

use std::collections::BTreeMap;

use ladders_engine::stats::Interval;

use super::grid::Grid;
use super::{Axis, Entry, Measure};

/// A scenario set against another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contrast {
    /// The scenario's index in [`Study::entries`](super::Study::entries).
    pub scenario: usize,
    /// The index of the one that it is set against.
    pub baseline: usize,
    /// What they differ in: one axis, unless a baseline was named.
    pub axes: Vec<Axis>,
}

/// One measure of a scenario beside that of its baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The scenario's figure.
    pub value: f64,
    /// The baseline's figure.
    pub baseline_value: f64,
    /// The first minus the second.
    pub difference: f64,
    /// The difference's 95% interval. Exact figures have none, nor have means of under 30 games,
    /// means beside capped games, or two boards of one layout, which play the very same games.
    pub interval: Option<Interval>,
    /// The exact difference, where it is known.
    pub exact: Option<f64>,
}

impl Difference {
    pub(super) fn between(ours: &Entry, theirs: &Entry, measure: Measure) -> Option<Self> {
        let (value, baseline_value) = (ours.value(measure)?, theirs.value(measure)?);
        let samples = ours.sample(measure).zip(theirs.sample(measure));
        let independent = samples.filter(|_| ours.fingerprint != theirs.fingerprint);
        Some(Self {
            value,
            baseline_value,
            difference: value - baseline_value,
            interval: independent.and_then(|(ours, theirs)| ours.difference_interval(theirs)),
            exact: ours.exact(measure).zip(theirs.exact(measure)).map(|(a, b)| a - b),
        })
    }
}

/// Sets each combination against the one with the first playable value on one axis. Going by
/// combinations, not by entries, finds the pairs whose rules a reset has changed.
pub(super) fn along_axes(grid: &Grid) -> Vec<Contrast> {
    let mut pairs = BTreeMap::new();
    let mut stride = grid.combinations.len();
    for &(axis, length) in &grid.shape {
        stride /= length;
        let place = |combination: usize| combination / stride % length;
        let playable = grid.combinations.iter().enumerate();
        let playable = playable.filter_map(|(combination, entry)| Some((combination, (*entry)?)));
        let first = playable.clone().map(|(combination, _)| place(combination)).min().unwrap_or(0);
        for (combination, scenario) in playable {
            let baseline = grid.combinations[combination - (place(combination) - first) * stride];
            if let Some(baseline) = baseline.filter(|&baseline| baseline != scenario) {
                pairs.entry((scenario, baseline)).or_insert(axis);
            }
        }
    }
    let contrast = |((scenario, baseline), axis)| Contrast { scenario, baseline, axes: vec![axis] };
    pairs.into_iter().map(contrast).collect()
}

/// Sets every other scenario against one.
pub(super) fn against(grid: &Grid, baseline: usize) -> Vec<Contrast> {
    let theirs = &grid.entries[baseline];
    let others = grid.entries.iter().enumerate().filter(|&(scenario, _)| scenario != baseline);
    let contrasts = others.map(|(scenario, ours)| {
        let mut axes = grid.axes.clone();
        axes.retain(|&axis| ours.value_on(axis) != theirs.value_on(axis));
        // A rule that was reset differs only because another does.
        let was_chosen = |axis: &Axis| !ours.was_reset(*axis) && !theirs.was_reset(*axis);
        if axes.iter().any(was_chosen) {
            axes.retain(was_chosen);
        }
        Contrast { scenario, baseline, axes }
    });
    contrasts.collect()
}
