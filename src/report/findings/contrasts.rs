//! One scenario against another.

use std::cmp::Ordering;
use std::collections::HashSet;

use ladders_engine::stats::evidence::Finishing;
use ladders_engine::stats::span;
use ladders_engine::text::{percent, rounded, signed_to};

use super::{Finding, begins_on_a_jump, has_own_rolls};
use crate::analysis::Pair;
use crate::analysis::{Measure, Study};

/// With more contrasts than this, only the largest along a few axes are put in words.
const MOST_CONTRASTS: usize = 6;
const MOST_AXES: usize = 3;

pub fn findings(study: &Study) -> Vec<Finding> {
    if study.contrasts().len() <= MOST_CONTRASTS {
        return study.pairs().filter_map(contrast).collect();
    }
    let is_natural = |entry| !begins_on_a_jump(study, entry);
    let pairs = study.pairs().filter(|pair| is_natural(pair.ours) && is_natural(pair.theirs));
    let (finishing, unfinished) = pairs.partition(|pair| pair.both_finish());
    let mut axes = HashSet::new();
    let largest = by_size(finishing, Measure::Rolls).filter(|pair| axes.insert(pair.axes()));
    let pairs = largest.take(MOST_AXES).chain(by_size(unfinished, Measure::Finish).next());
    pairs.filter_map(contrast).collect()
}

/// The largest difference first.
fn by_size(pairs: Vec<Pair<'_>>, measure: Measure) -> impl Iterator<Item = Pair<'_>> {
    let mut sized = Pair::with_differences(pairs, measure);
    sized.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    sized.into_iter().map(|(_, pair)| pair)
}

fn contrast(pair: Pair) -> Option<Finding> {
    let (ours, theirs) = (pair.ours.label(), pair.theirs.label());
    if !pair.both_finish() {
        let shares = pair.difference(Measure::Finish)?;
        let (our_share, their_share) = (percent(shares.value), percent(shares.baseline_value));
        let why = if shares.value.min(shares.baseline_value) < 1.0 {
            ""
        } else if [pair.ours, pair.theirs].iter().any(|e| e.finishing() == Finishing::NotAlways) {
            "A game can get stuck, though none of these did. "
        } else {
            "A token can reach a trap, though none of these games got stuck. "
        };
        return Some(Finding(
            format!("{our_share} of games finish with {ours}, and {their_share} with {theirs}."),
            format!(
                "{why}Means leave out unfinished games, so they cannot rank the two.{}",
                within(pair)
            ),
        ));
    }
    let (measure, unit) = length(pair);
    let means = pair.difference(measure)?;
    let mut figures = format!(
        "The means are {} and {} {unit}",
        rounded(means.value),
        rounded(means.baseline_value)
    );
    if let Some(interval) = means.interval {
        let show = |value| signed_to(value, interval.margin());
        figures += &format!("; the 95% interval of the difference is {}", span(interval, show));
        figures.extend(means.exact.map(|exact| format!(", and its solved value {}", show(exact))));
    }
    figures += ".";
    for (other, unit) in [(Measure::Turns, "turns"), (Measure::Minutes, "minutes")] {
        figures.extend(pair.difference(other).filter(|_| other != measure).map(|means| {
            let (ours, theirs) = (rounded(means.value), rounded(means.baseline_value));
            format!(" In {unit} they are {ours} and {theirs}.")
        }));
    }
    figures += &within(pair);
    if pair.players_differ() && pair.order(Measure::Rounds).is_some_and(Ordering::is_ne) {
        let rounds = pair.difference(Measure::Rounds)?.difference;
        let (size, way) = (rounded(rounds.abs()), if rounds > 0.0 { "more" } else { "fewer" });
        figures += &format!(" Turns count every seat: its games have {size} {way} rounds.");
    }
    let size = rounded(means.difference.abs());
    let scope = if has_own_rolls(pair) { " in rolls" } else { "" };
    let claim = match pair.order(measure) {
        Some(Ordering::Equal) => format!("{ours} and {theirs} have the same mean length{scope}."),
        Some(Ordering::Less) => format!("{ours} makes games {size} {unit} shorter than {theirs}."),
        Some(Ordering::Greater) => {
            format!("{ours} makes games {size} {unit} longer than {theirs}.")
        }
        None => format!("These games are too few to tell {ours} from {theirs} in length{scope}."),
    };
    Some(Finding(claim, figures))
}

/// What the two are judged by, and its unit.
fn length(pair: Pair) -> (Measure, &'static str) {
    if has_own_rolls(pair) { (Measure::Rolls, "rolls") } else { (Measure::Turns, "turns") }
}

/// Shares of all games, which are fair to unfinished ones too.
fn within(pair: Pair) -> String {
    let limit = pair.study.request().within_words();
    let words = limit.zip(pair.difference(Measure::Within)).map(|(limit, shares)| {
        let (ours, theirs) = (percent(shares.value), percent(shares.baseline_value));
        format!(" Of all games, {ours} and {theirs} are over within {limit}.")
    });
    words.unwrap_or_default()
}
