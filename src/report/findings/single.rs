//! One scenario alone.

use ladders_engine::stats::evidence::Finishing;
use ladders_engine::stats::{Interval, span};
use ladders_engine::text::{counted, percent, rounded, thousands};

use super::{Finding, STALL, STUCK, games};
use crate::analysis::{Entry, Estimate, Measure, Study};
use crate::report::race::{CLOSE, COMEBACK, LEAD, STRANDED};

pub fn findings(study: &Study, entry: &Entry) -> impl Iterator<Item = Finding> {
    let lengths = [outcome(entry), length(entry), at_the_table(entry), within(study, entry)];
    lengths.into_iter().chain([seats(entry), lead(entry), finish(entry), stalls(entry)]).flatten()
}

fn outcome(entry: &Entry) -> Option<Finding> {
    let finish = entry.estimate(Measure::Finish).filter(|_| !entry.all_finish())?;
    let claim = match finish.value {
        _ if entry.finishing() == Finishing::Never => "No game finishes.".into(),
        0.0 => "None of the games that were played finished.".into(),
        share => format!("{} of games finish.", percent(share)),
    };
    let figures = match entry.tally() {
        Some(tally) => format!(
            "Of {}, {} got stuck and {} reached the cap on rolls.",
            counted(tally.games(), "game"),
            thousands(tally.stuck),
            thousands(tally.capped),
        ),
        None => STUCK.into(),
    };
    Some(Finding(claim, figures))
}

fn length(entry: &Entry) -> Option<Finding> {
    let (turns, rounds) = (entry.value(Measure::Turns)?, entry.value(Measure::Rounds)?);
    let subject = if entry.all_finish() { "A game" } else { "A finished game" };
    let in_rounds = match entry.setup().rules().players {
        1 => String::new(),
        _ => format!(", or {} rounds,", rounded(rounds)),
    };
    let over = |percentile, share: &str| {
        let turns = counted(entry.count(percentile)?, "turn");
        Some(format!("{share} of all games are over within {turns}."))
    };
    let longest = entry
        .count(Measure::TurnsMax)
        .map(|turns| format!("The longest took {}.", thousands(turns)));
    let figures = [over(Measure::TurnsP50, "Half"), over(Measure::TurnsP99, "99%"), longest];
    Some(Finding(
        format!("{subject} takes {} turns{in_rounds} on average.", rounded(turns)),
        figures.into_iter().flatten().collect::<Vec<_>>().join(" "),
    ))
}

fn at_the_table(entry: &Entry) -> Option<Finding> {
    let rolls = rounded(entry.value(Measure::Rolls)?);
    let (mean, most) = match entry.value(Measure::Minutes) {
        Some(minutes) => (
            format!("{rolls} rolls, or {} minutes at the table", rounded(minutes)),
            entry.value(Measure::MinutesP90).map(|minutes| format!("{} minutes", rounded(minutes))),
        ),
        None if entry.rolls_are_turns() => return None,
        None => {
            (format!("{rolls} rolls"), entry.count(Measure::RollsP90).map(|n| counted(n, "roll")))
        }
    };
    let most = most.map(|most| format!("90% of all games are over within {most}."));
    Some(Finding(format!("That is {mean}."), most.unwrap_or_default()))
}

fn lead(entry: &Entry) -> Option<Finding> {
    let (changes, comebacks) =
        (entry.value(Measure::LeadChanges)?, entry.value(Measure::ComebackShare)?);
    let (changes, comebacks, games) =
        (rounded(changes), percent(comebacks), games(entry.all_finish()));
    Some(Finding(
        format!(
            "The lead changes {changes} times on average, and {comebacks} of {games} have a comeback."
        ),
        format!("{LEAD} {COMEBACK}"),
    ))
}

fn finish(entry: &Entry) -> Option<Finding> {
    let (close, stranded) = (entry.value(Measure::Close)?, entry.value(Measure::Stranded)?);
    let (close, stranded, games) = (percent(close), percent(stranded), games(entry.all_finish()));
    Some(Finding(
        format!("{close} of {games} have a close finish, and {stranded} leave a player stranded."),
        format!("{CLOSE} {STRANDED}"),
    ))
}

fn interval_of(share: Estimate) -> String {
    let words = |interval: Interval| format!("The 95% interval is {}.", span(interval, percent));
    share.interval.map(words).unwrap_or_default()
}

fn within(study: &Study, entry: &Entry) -> Option<Finding> {
    let (limit, share) = (study.request().within_words()?, entry.estimate(Measure::Within)?);
    let claim = format!("{} of all games are over within {limit}.", percent(share.value));
    Some(Finding(claim, interval_of(share)))
}

fn seats(entry: &Entry) -> Option<Finding> {
    let players = entry.setup().rules().players;
    let share = entry.estimate(Measure::FirstSeat).filter(|_| players > 1)?;
    let even = 1.0 / f64::from(players);
    let doubt = match share.interval {
        Some(interval) if interval.contains(even) => ", which these games do not rule out",
        _ => "",
    };
    let games = games(entry.all_finish());
    Some(Finding(
        format!("Seat 1 wins {} of {games}.", percent(share.value)),
        format!("An even share is {}{doubt}. {}", percent(even), interval_of(share)),
    ))
}

fn stalls(entry: &Entry) -> Option<Finding> {
    let share = entry.value(Measure::Stalled).filter(|&share| share > 0.0)?;
    let games = games(entry.all_finish());
    Some(Finding(format!("{} of {games} have a stall.", percent(share)), STALL.into()))
}
