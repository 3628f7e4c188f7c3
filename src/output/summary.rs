//! The table of `summary.csv`.

use ladders_engine::rules::Rule;

use super::Table;
use super::table::TableBuilder;
use crate::analysis::{Axis, Entry, Measure, Study};

pub(super) fn table<'a>(study: &'a Study, entries: &'a [Entry]) -> Table<'a> {
    let table = Table::of(entries)
        .column("scenario", |entry| entry.label())
        .column("board", |entry| entry.board_name())
        .column("size", |entry| entry.setup().board().size());
    // Rules that came after the first release go last, so that no column changes its place.
    let (first_rules, later_rules) = Rule::ALL.split_at(Rule::MaxRolls as usize + 1);
    let table = with_rules(table, first_rules);
    let seats = |entry: &Entry| entry.seats().into_iter().map(|seat| seat.value);
    let table = with_outcomes(table.column("seed", |_| study.plan().map(|plan| plan.seed)))
        .column("finish_share", |entry| entry.value(Measure::Finish))
        .column("turns_mean", |entry| entry.value(Measure::Turns))
        .column("turns_sd", |entry| entry.turns_sd())
        .column("turns_se", |entry| entry.tally()?.turns_mean()?.se())
        .interval("turns_ci", |entry| entry.estimate(Measure::Turns)?.interval)
        .column("turns_min", |entry| entry.turns_min())
        .column("turns_mode", |entry| entry.turns_mode())
        .column("turns_p50", |entry| entry.percentile(500))
        .column("turns_p90", |entry| entry.percentile(900))
        .column("turns_p99", |entry| entry.percentile(990))
        .column("turns_p999", |entry| entry.percentile(999))
        .column("turns_max", |entry| entry.turns_max())
        .column("rounds_mean", |entry| entry.value(Measure::Rounds))
        .column("rolls_mean", |entry| entry.value(Measure::Rolls))
        .column("stalls_mean", |entry| entry.value(Measure::Stalls))
        .column("first_seat_share", |entry| entry.value(Measure::FirstSeat))
        .column("seat_share_min", move |entry| seats(entry).reduce(f64::min))
        .column("seat_share_max", move |entry| seats(entry).reduce(f64::max))
        .column("within", |_| study.request().within)
        .column("within_share", |entry| entry.value(Measure::Within))
        .interval("within_ci", |entry| entry.estimate(Measure::Within)?.interval)
        .column("exact_turns_mean", |entry| entry.exact(Measure::Turns))
        .column("z", |entry| entry.z())
        .column("shortest_game", |entry| Some(entry.tally()?.shortest?.game))
        .column("longest_game", |entry| Some(entry.tally()?.longest?.game))
        .column("turns_mean_fraction", |entry| entry.fraction())
        .only_if(study.request().fraction);
    let request = study.request();
    with_rules(table, later_rules)
        .column("rolls_p50", |entry| entry.rolls_percentile(500))
        .column("rolls_p90", |entry| entry.rolls_percentile(900))
        .column("rolls_p99", |entry| entry.rolls_percentile(990))
        .column("minutes_mean", |entry| entry.value(Measure::Minutes))
        .column("minutes_p90", |entry| entry.minutes_percentile(900))
        .column("within_unit", |_| request.within.map(|_| request.within_unit.name()))
        .build()
}

fn with_rules<'a>(
    table: TableBuilder<'a, &'a Entry>,
    rules: &[Rule],
) -> TableBuilder<'a, &'a Entry> {
    rules.iter().fold(table, |table, &rule| {
        let value = move |entry: &Entry| entry.value_on(Axis::Rule(rule));
        if rule.spec().is_count {
            table.column(&rule.column(), move |entry| value(entry).parse::<u64>().ok())
        } else {
            table.column(&rule.column(), move |entry| value(entry))
        }
    })
}

/// Adds the games that were played, and how they ended.
pub(super) fn with_outcomes<'a>(table: TableBuilder<'a, &'a Entry>) -> TableBuilder<'a, &'a Entry> {
    table
        .column("games", |entry| Some(entry.tally()?.games()))
        .column("finished", |entry| Some(entry.tally()?.finished))
        .column("stuck", |entry| Some(entry.tally()?.stuck))
        .column("capped", |entry| Some(entry.tally()?.capped))
}
