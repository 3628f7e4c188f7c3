//! A study as the terminal shows it.

mod bars;
mod differences;
pub mod digits;
mod race;
mod requirements;
mod side_by_side;
mod single;

use std::io::{self, Write};

pub use requirements::{write_standings, write_verdict};

use super::{Cell, write_paragraph};
use crate::analysis::{Axis, Entry, Study};
use ladders_engine::rules::{Rule, Rules};
use ladders_engine::scenario::Setup;
use ladders_engine::tally::Tally;
use ladders_engine::text::counted;

/// One scenario with its histogram, or several side by side with their differences.
/// `order` has the scenarios to show, and `asked` the columns that a flag names, each with the cell
/// of every scenario.
pub fn write_study(
    study: &Study,
    order: &[usize],
    asked: &[(String, Vec<Cell>)],
    out: &mut dyn Write,
) -> io::Result<()> {
    write_heading(study, out)?;
    match study.entries() {
        [entry] if !order.is_empty() => single::write(study, entry, out),
        _ => side_by_side::write(study, order, asked, out),
    }
}

fn write_heading(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    heading(study).iter().try_for_each(|line| write_paragraph(line, out))?;
    writeln!(out)
}

/// What the scenarios have in common, and how their figures were got.
pub fn heading(study: &Study) -> [String; 2] {
    let setups: Vec<&Setup> = study.entries().iter().map(Entry::setup).collect();
    [in_common(&setups, study.axes()), sampling(study)]
}

/// `classic (100 squares), 2 players, d6, end exact`.
pub fn describe(setup: &Setup) -> String {
    in_common(&[setup], &[])
}

/// The board and rules that the labels do not give, with house rules only where they are on.
fn in_common(setups: &[&Setup], axes: &[Axis]) -> String {
    let (board, first) = (setups[0].board(), setups[0].rules());
    let mut parts = Vec::new();
    if !axes.contains(&Axis::Board) {
        let goal = board.layout().goal.map(|goal| format!(", goal {goal}")).unwrap_or_default();
        parts.push(format!("{} ({}{goal})", board.name(), counted(board.size().into(), "square")));
    }
    let defaults = Rules::default();
    for &rule in Rule::ALL.iter().filter(|&&rule| !axes.contains(&Axis::Rule(rule))) {
        let default = defaults.get(rule);
        let mut values = setups.iter().map(|setup| setup.rules().get(rule));
        parts.extend(match rule {
            Rule::Players => values
                .all(|players| players == first.get(rule))
                .then(|| counted(first.players.into(), "player")),
            Rule::Dice if parts.is_empty() => values.next().map(|dice| format!("dice {dice}")),
            Rule::Dice => values.next(),
            Rule::End => values.next().map(|end| format!("end {end}")),
            _ => values.find(|value| *value != default).map(|v| format!("{} {v}", rule.flag())),
        });
    }
    if parts.is_empty() { counted(setups.len() as u64, "scenario") } else { parts.join(", ") }
}

fn sampling(study: &Study) -> String {
    let pace = study.request().roll_seconds.map(|seconds| format!(", {seconds} s a roll"));
    let pace = pace.unwrap_or_default();
    let Some(plan) = study.plan() else { return format!("Exact figures, with no sampling{pace}") };
    let games = match (plan.precision, study.entries()) {
        (_, [entry]) => counted(entry.tally().map_or(0, Tally::games), "game"),
        (Some(precision), _) => {
            format!("Up to {} each, aiming at ±{precision} turns", counted(plan.games, "game"))
        }
        (None, _) => format!("{} each", counted(plan.games, "game")),
    };
    format!("{games}, seed {}{pace}", plan.seed)
}

/// Said wherever means stand beside a finish share below 1.
pub const UNFINISHED: &str = "Means and seat shares are of finished games only, so they cannot tell \
                          which scenario is quicker. Percentiles and --within count every game.";

/// Said wherever turns stand side by side that are not all one roll long.
const ROLLS_ARE_TIME: &str = "A turn is not always one roll here, so fewer turns or rounds need not \
                              make a shorter game. Rolls are what takes time at the table.";
