//! Results as rows of typed cells. A study's are given by
//! [`Study::table`](crate::analysis::Study::table).

pub use crate::odds::{OddsTable, OddsTables};
pub use crate::tabular::{Cell, Column, ColumnType, Table, TableError};
use ladders_engine::dice::Throw;
use ladders_engine::exact::Check;
use ladders_engine::game::Position;
use ladders_engine::scenario::Scenario;

/// The one row that `ladders check` prints.
pub fn of_check(check: &Check) -> Table<'_> {
    Table::of([check])
        .column("winnable", |check| check.winnable)
        .column("can_get_stuck", |check| check.can_get_stuck)
        .column("traps", |check| spaced(&check.traps))
        .column("unreachable", |check| spaced(&check.unreachable))
        .column("fewest_rolls", |check| check.fewest_rolls)
        .column("route", |check| spaced(&check.route))
        .build()
}

/// The rows that `ladders play` prints. Each roll or throw is played from `position` as its row is
/// read, until the game has finished. The columns of a rule that is not in play are empty.
pub fn of_game<'a>(
    scenario: &'a Scenario,
    position: &'a mut Position,
    throws: Vec<impl Into<Throw> + 'a>,
) -> Table<'a> {
    let rules = scenario.rules();
    let has_misses = scenario.setup().has_missed_turns();
    let has_shields = rules.shields.iter().any(|&shields| shields > 0);
    let moves = throws.into_iter().map_while(move |throw| {
        let played = position.apply(scenario, throw)?;
        let shields = has_shields.then(|| position.shields()[played.seat - 1]);
        Some((played, shields))
    });
    Table::of(moves)
        .column("turn", |(played, _)| played.turn)
        .column("seat", |(played, _)| played.seat)
        .column("roll", |(played, _)| played.roll.total)
        .column("from", |(played, _)| played.from)
        .column("landed", |(played, _)| played.landed)
        .column("to", |(played, _)| played.to)
        .column("event", |(played, _)| played.event.name())
        .column("stall", |(played, _)| played.stall)
        .column("captured", |(played, _)| spaced(&played.captured))
        .column("dice", |(played, _)| {
            let other = rules.other_dice.as_ref()?;
            Some(if played.other_dice { other } else { &rules.dice }.to_string())
        })
        .column("misses", move |(played, _)| has_misses.then_some(played.misses))
        .column("shields", |&(_, shields)| shields)
        .build()
}

fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
