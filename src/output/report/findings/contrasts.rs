//! One scenario against another.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::{Finding, begins_on_a_jump};
use crate::analysis::{Measure, Study};
use crate::output::Pair;
use crate::stats::evidence::Finishing;
use crate::text::{counted, percent, rounded, signed_to};

/// With more contrasts than this, only the largest along a few axes are put in words.
const MOST_CONTRASTS: usize = 6;
const MOST_AXES: usize = 3;

pub fn findings(study: &Study) -> Vec<Finding> {
    if study.contrasts().len() <= MOST_CONTRASTS {
        return Pair::all(study).filter_map(contrast).collect();
    }
    let is_natural = |entry| !begins_on_a_jump(study, entry);
    let pairs = Pair::all(study).filter(|pair| is_natural(pair.ours) && is_natural(pair.theirs));
    let (finishing, unfinished) = pairs.partition(|pair| pair.both_finish());
    let mut axes = HashSet::new();
    let largest = by_size(finishing, Measure::Turns).filter(|pair| axes.insert(pair.axes()));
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
            format!(
                "{our_share} of games finish with {ours}, and {their_share} with {theirs}."
            ),
            format!(
                "{why}Means leave out unfinished games, so they cannot rank the two.{}",
                within(pair)
            ),
        ));
    }
    let turns = pair.difference(Measure::Turns)?;
    let mut figures = format!(
        "The means are {} and {} turns",
        rounded(turns.value),
        rounded(turns.baseline_value)
    );
    if let Some(interval) = turns.interval {
        let show = |value| signed_to(value, interval.margin());
        figures += &format!("; the 95% interval of the difference is {}", interval.span(show));
        figures.extend(turns.exact.map(|exact| format!(", and its solved value {}", show(exact))));
    }
    figures += &format!(".{}", within(pair));
    let by = |difference: f64, unit: &str| {
        let way = if difference > 0.0 { "longer" } else { "shorter" };
        format!("{} {unit} {way}", rounded(difference.abs()))
    };
    if pair.players_differ() && pair.order(Measure::Rounds).is_some_and(Ordering::is_ne) {
        let rounds = pair.difference(Measure::Rounds)?.difference;
        figures += &format!(" Turns count every seat: its games are {}.", by(rounds, "rounds"));
    }
    let claim = match pair.order(Measure::Turns) {
        Some(Ordering::Equal) => format!("{ours} and {theirs} have the same mean length."),
        Some(_) => format!("{ours} makes games {} than {theirs}.", by(turns.difference, "turns")),
        None => format!("These games are too few to tell {ours} from {theirs} in length."),
    };
    Some(Finding(claim, figures))
}

/// Shares of all games, which are fair to unfinished ones too.
fn within(pair: Pair) -> String {
    let words =
        pair.study.request().within.zip(pair.difference(Measure::Within)).map(|(turns, shares)| {
            let (ours, theirs) = (percent(shares.value), percent(shares.baseline_value));
            format!(
                " Of all games, {ours} and {theirs} are over within {}.",
                counted(turns, "turn")
            )
        });
    words.unwrap_or_default()
}
