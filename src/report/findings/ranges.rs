//! How far a measure ranges over a grid.

use std::cmp::Ordering::Less;

use ladders_engine::text::{counted, percent, rounded};

use super::{Finding, STALL, games};
use crate::analysis::{Entry, Measure};
use crate::report::race::{LEAD, STRANDED};

pub fn lengths(entries: &[&Entry]) -> impl Iterator<Item = Finding> {
    let has_own_rolls = entries.iter().any(|entry| !entry.rolls_are_turns());
    let rolls = length(entries, Measure::Rolls, "rolls").filter(|_| has_own_rolls);
    [
        length(entries, Measure::Minutes, "minutes").or(rolls),
        length(entries, Measure::Turns, "turns"),
    ]
    .into_iter()
    .flatten()
}

pub fn others(entries: &[&Entry]) -> impl Iterator<Item = Finding> {
    [first_seat(entries), lead_changes(entries), stranded(entries), stalls(entries)]
        .into_iter()
        .flatten()
}

struct Range {
    /// `1 to 2`, or `1` if the ends read the same.
    values: String,
    /// A sentence that names the scenarios at the ends; empty if chance could have chosen them.
    ends: String,
    games: &'static str,
}

impl Range {
    fn of(entries: &[&Entry], measure: Measure, show: fn(f64) -> String) -> Option<Self> {
        let values = || entries.iter().filter_map(|&entry| Some((entry.value(measure)?, entry)));
        let low = values().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let high = values().rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (least, most) = (show(low.0), show(high.0));
        let pairs = entries.len() * (entries.len() - 1) / 2;
        let ends = match least != most && low.1.compare(high.1, measure, pairs) == Some(Less) {
            true => format!("The least was in {}, the most in {}. ", low.1.label(), high.1.label()),
            false => String::new(),
        };
        let values = if least == most { least } else { format!("{least} to {most}") };
        Some(Self { values, ends, games: games(entries.iter().all(|entry| entry.all_finish())) })
    }
}

/// Three means or fewer are all in the contrasts.
fn length(entries: &[&Entry], measure: Measure, unit: &str) -> Option<Finding> {
    let finishing: Vec<&Entry> =
        entries.iter().copied().filter(|entry| entry.can_be_ranked()).collect();
    let range = Range::of(&finishing, measure, rounded).filter(|_| finishing.len() > 3)?;
    let scope = match (entries.len() - finishing.len()) as u64 {
        0 => String::new(),
        count => {
            format!("That leaves out {} whose games may not finish.", counted(count, "scenario"))
        }
    };
    Some(Finding(format!("Games take {} {unit} on average.", range.values), range.ends + &scope))
}

fn first_seat(entries: &[&Entry]) -> Option<Finding> {
    let players = |entry: &Entry| entry.setup().rules().players;
    let fewest = entries.iter().copied().map(players).filter(|&players| players > 1).min()?;
    let alike: Vec<&Entry> =
        entries.iter().copied().filter(|entry| players(entry) == fewest).collect();
    let Range { values, ends, games } = Range::of(&alike, Measure::FirstSeat, percent)?;
    Some(Finding(
        format!("Of {fewest} players, seat 1 wins {values} of {games}."),
        format!("{ends}An even share is {}.", percent(1.0 / f64::from(fewest))),
    ))
}

fn lead_changes(entries: &[&Entry]) -> Option<Finding> {
    let Range { values, ends, games } = Range::of(entries, Measure::LeadChanges, rounded)?;
    Some(Finding(format!("On average, {games} have {values} changes of the lead."), ends + LEAD))
}

fn stranded(entries: &[&Entry]) -> Option<Finding> {
    let Range { values, ends, games } = Range::of(entries, Measure::Stranded, percent)?;
    Some(Finding(format!("{values} of {games} leave a player stranded."), ends + STRANDED))
}

fn stalls(entries: &[&Entry]) -> Option<Finding> {
    entries.iter().find(|entry| entry.value(Measure::Stalls) > Some(0.0))?;
    let Range { values, ends, games } = Range::of(entries, Measure::Stalls, rounded)?;
    Some(Finding(format!("On average, {games} have {values} stalls."), ends + STALL))
}
