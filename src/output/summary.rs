//! The rows of `summary.csv`.

use super::{Cell, row};
use crate::analysis::{Axis, Entry, Measure, Study};
use crate::rules::Rule;
use crate::stats::Interval;
use crate::tally::Tally;

pub(super) fn columns(study: &Study) -> Vec<String> {
    fields(study, &study.entries()[0]).into_iter().map(|(column, _)| column).collect()
}

pub(super) fn cells(study: &Study, entry: &Entry) -> Vec<Cell> {
    fields(study, entry).into_iter().map(|(_, cell)| cell).collect()
}

pub(super) fn ends(interval: Option<Interval>) -> Vec<Cell> {
    row![interval.map(|interval| interval.low), interval.map(|interval| interval.high)]
}

/// Each column's name beside its value, so that the two cannot drift apart.
fn fields(study: &Study, entry: &Entry) -> Vec<(String, Cell)> {
    let mut fields = Vec::new();
    macro_rules! add {
        ($($column:expr => $value:expr),* $(,)?) => {{
            $(fields.push((String::from($column), Cell::from($value)));)*
        }};
    }
    let (rules, tally) = (entry.setup().rules(), entry.tally());
    add! {
        "scenario" => entry.label(),
        "board" => entry.board_name(),
        "size" => entry.setup().board().size(),
    }
    for &rule in Rule::ALL {
        match rule {
            Rule::Players => add!(rule.column() => rules.players),
            Rule::Start => add!(rule.column() => rules.start),
            Rule::MaxRolls => add!(rule.column() => rules.max_rolls),
            _ => add!(rule.column() => entry.value_on(Axis::Rule(rule))),
        }
    }
    let interval = |measure| entry.estimate(measure).and_then(|estimate| estimate.interval);
    let (turns, within) = (interval(Measure::Turns), interval(Measure::Within));
    let seats: Vec<f64> = entry.seats().iter().map(|seat| seat.value).collect();
    add! {
        "seed" => study.plan().map(|plan| plan.seed),
        "games" => tally.map(Tally::games),
        "finished" => tally.map(|tally| tally.finished),
        "stuck" => tally.map(|tally| tally.stuck),
        "capped" => tally.map(|tally| tally.capped),
        "finish_share" => entry.value(Measure::Finish),
        "turns_mean" => entry.value(Measure::Turns),
        "turns_sd" => entry.turns_sd(),
        "turns_se" => tally.and_then(|tally| tally.turns_mean()?.se()),
        "turns_ci_low" => turns.map(|interval| interval.low),
        "turns_ci_high" => turns.map(|interval| interval.high),
        "turns_min" => entry.turns_min(),
        "turns_mode" => entry.turns_mode(),
        "turns_p50" => entry.percentile(500),
        "turns_p90" => entry.percentile(900),
        "turns_p99" => entry.percentile(990),
        "turns_p999" => entry.percentile(999),
        "turns_max" => entry.turns_max(),
        "rounds_mean" => entry.value(Measure::Rounds),
        "rolls_mean" => entry.value(Measure::Rolls),
        "stalls_mean" => entry.value(Measure::Stalls),
        "first_seat_share" => entry.value(Measure::FirstSeat),
        "seat_share_min" => seats.iter().copied().reduce(f64::min),
        "seat_share_max" => seats.iter().copied().reduce(f64::max),
        "within" => study.request().within,
        "within_share" => entry.value(Measure::Within),
        "within_ci_low" => within.map(|interval| interval.low),
        "within_ci_high" => within.map(|interval| interval.high),
        "exact_turns_mean" => entry.exact(Measure::Turns),
        "z" => entry.z(),
        "shortest_game" => tally.and_then(|tally| Some(tally.shortest?.game)),
        "longest_game" => tally.and_then(|tally| Some(tally.longest?.game)),
    }
    if study.request().fraction {
        add!("turns_mean_fraction" => entry.fraction());
    }
    fields
}
