//! Results as rows of typed cells. A study's are given by [`Run::table`](crate::run::Run::table).

use crate::dice::Roll;
use crate::exact::Check;
use crate::game::Position;
pub use crate::output::{Cell, Column, ColumnType, Format, Table};
use crate::scenario::Scenario;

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

/// The rows that `ladders play` prints. Each roll is played from `position` as its row is read,
/// up to a win.
pub fn of_game<'a>(
    scenario: &'a Scenario,
    position: &'a mut Position,
    rolls: Vec<Roll>,
) -> Table<'a> {
    Table::of(rolls.into_iter().map_while(|roll| position.apply(scenario, roll)))
        .column("turn", |played| played.turn)
        .column("seat", |played| played.seat)
        .column("roll", |played| played.roll.total)
        .column("from", |played| played.from)
        .column("landed", |played| played.landed)
        .column("to", |played| played.to)
        .column("event", |played| played.event.name())
        .column("stall", |played| played.stall)
        .column("captured", |played| spaced(&played.captured))
        .build()
}

fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
