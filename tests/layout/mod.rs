//! `impact` and `design`, through the library and the command line.

mod claims;
mod commands;
mod design;
mod impact;
mod requirements;

use ladders::layout::{Edit, Impact};
use ladders::table::Cell;
use ladders::{Board, Jump};

/// A row of a scan's table.
#[derive(Clone, Debug, PartialEq)]
struct Change {
    edit: Edit,
    jump: Jump,
    uses_mean: Option<f64>,
    turns_mean: Option<f64>,
    difference: Option<f64>,
    interval: Option<(f64, f64)>,
    finish_share: f64,
    games: Option<u64>,
    effect: String,
    is_contrary: bool,
    rolls_difference: Option<f64>,
    value: Option<f64>,
}

fn changes(impact: &Impact) -> Vec<Change> {
    let scan = impact.run().unwrap();
    let table = scan.table();
    let names: Vec<String> = table.columns().iter().map(|column| column.name().into()).collect();
    let change = |row: Vec<Cell>| {
        let cell = |name: &str| names.iter().position(|known| known == name).map(|at| &row[at]);
        let number = |name| cell(name)?.number();
        let text = |name| match cell(name) {
            Some(Cell::Text(text)) => text.as_str(),
            other => panic!("{name} is {other:?}"),
        };
        Change {
            edit: if text("change") == "add" { Edit::Add } else { Edit::Remove },
            jump: Jump::new(number("from").unwrap() as u32, number("to").unwrap() as u32),
            uses_mean: number("uses_mean"),
            turns_mean: number("turns_mean"),
            difference: number("difference"),
            interval: number("ci_low").zip(number("ci_high")),
            finish_share: number("finish_share").unwrap(),
            games: number("games").map(|games| games as u64),
            effect: text("effect").into(),
            is_contrary: cell("contrary") == Some(&Cell::Truth(true)),
            rolls_difference: number("rolls_difference"),
            value: number("value"),
        }
    };
    table.into_rows().map(change).collect()
}

fn change(changes: &[Change], from: u32, to: u32) -> &Change {
    changes.iter().find(|change| change.jump == Jump::new(from, to)).unwrap()
}

/// The mean and deviation of the turns with one d6 and an exact roll to win, found by following one
/// token turn by turn. It shares nothing with the solver or the move tables.
fn followed(board: &Board, players: i32) -> (f64, f64) {
    let last = board.size() as usize;
    let rest = |mut square: u32| {
        while let Some(jump) = board.jump_from(square) {
            square = jump.to;
        }
        square as usize
    };
    let rests: Vec<usize> = (0..=board.size()).map(rest).collect();
    let mut chances = vec![0.0; last + 1];
    chances[0] = 1.0;
    let (mut left, mut turns, mut mean, mut square) = (1.0_f64, 0.0, 0.0, 0.0);
    while left.powi(players) > 1e-18 {
        let mut next = vec![0.0; last + 1];
        for (from, chance) in chances[..last].iter().enumerate() {
            (1..=6).for_each(|roll| next[*rests.get(from + roll).unwrap_or(&from)] += chance / 6.0);
        }
        let after: f64 = next[..last].iter().sum();
        for moved in 0..players {
            let goes_on = after.powi(moved) * left.powi(players - moved);
            mean += goes_on;
            square += (2.0 * turns + 1.0) * goes_on;
            turns += 1.0;
        }
        (chances, left) = (next, after);
    }
    (mean, (square - mean * mean).sqrt())
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}
