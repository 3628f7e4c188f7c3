//! What the run found, in plain words.

mod contrasts;
mod ranges;
mod single;

use ladders_engine::board::Jump;
use ladders_engine::board::resting_squares;
use ladders_engine::dice::Chance;
use ladders_engine::rules::Rule;
use ladders_engine::text::counted;
use maud::{Markup, html};

use super::boards::first_few;
use super::page;
use super::selection::is_unsolved;
use crate::analysis::Pair;
use crate::analysis::{Axis, Entry, Study};

const STALL: &str =
    "A stall is a roll that passes the last square and is refused, bounced or wrapped.";
pub const STUCK: &str =
    "A game is stuck once too few tokens can get home, or a turn can never end.";
pub const WINNER: &str = "The winner is the first seat home.";

/// A claim, and the figures behind it.
pub struct Finding(pub String, pub String);

pub fn list(findings: Vec<Finding>) -> Markup {
    html! {
        @if !findings.is_empty() {
            ul { @for Finding(claim, figures) in findings { li { strong { (claim) } " " (figures) } } }
        }
    }
}

pub fn section(study: &Study) -> Markup {
    let (unsolved, solved): (Vec<&Entry>, Vec<_>) =
        study.entries().iter().partition(|entry| is_unsolved(entry));
    let unsolved: Vec<&str> = unsolved.into_iter().map(Entry::label).collect();
    let (natural, unnatural): (Vec<&Entry>, Vec<_>) =
        solved.into_iter().partition(|entry| !begins_on_a_jump(study, entry));
    let findings: Vec<Finding> = match study.entries() {
        [entry] if unsolved.is_empty() => single::findings(study, entry).collect(),
        _ => {
            let others = ranges::others(&natural);
            ranges::lengths(&natural).chain(contrasts::findings(study)).chain(others).collect()
        }
    };
    let body = html! {
        (list(findings))
        @if study.entries().iter().any(is_for_places) {
            (page::aside(&format!(
                "{WINNER} A game with several finishers goes on until they are all home, and its \
                 length counts the turns of seats that already are."
            )))
        }
        @if !unsolved.is_empty() {
            p.warning { "Not solved, and so in no finding or chart: " (first_few(&unsolved)) "." }
        }
        @if !unnatural.is_empty() {
            (page::aside(&format!(
                "No token can rest where a jump is always taken, so ranges and largest differences leave \
                 out {} in which one is put there.",
                counted(unnatural.len() as u64, "scenario")
            )))
        }
        @for warning in study.warnings() {
            p.warning { "Warning: " (with_code(&warning)) "." }
        }
        @for note in study.notes() { p.aside { "Note: " (with_code(note)) "." } }
    };
    page::section("findings", "Findings", body)
}

/// Whether either's rolls are not its turns. Only rolls then tell which game is the shorter.
pub fn has_own_rolls(pair: Pair) -> bool {
    !pair.ours.rolls_are_turns() || !pair.theirs.rolls_are_turns()
}

/// Whether its games go on after the first token is home.
pub fn is_for_places(entry: &Entry) -> bool {
    entry.setup().rules().finisher_count() > 1
}

/// Whether a grid of positions puts a token where no move could leave it.
fn begins_on_a_jump(study: &Study, entry: &Entry) -> bool {
    let (board, rules) = (entry.setup().board(), entry.setup().rules());
    let is_always_taken = |jump: Jump| match jump.is_ladder() {
        _ if !rules.end.takes_jump() => false,
        true => rules.ladder_chance == Chance::ALWAYS,
        false => rules.snake_chance == Chance::ALWAYS && rules.shields.iter().all(|&n| n == 0),
    };
    let is_on_a_jump = |&square: &u32| {
        square != rules.start
            && board.jump_from(square).is_some_and(is_always_taken)
            && !resting_squares(board, rules.chains).contains(&square)
    };
    study.axes().contains(&Axis::Rule(Rule::Positions))
        && rules.positions.iter().flatten().any(is_on_a_jump)
}

/// The terminal's messages put commands in backticks.
fn with_code(message: &str) -> Markup {
    html! {
        @for (index, part) in message.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// The games that a mean or a seat's share is of.
fn games(all_finish: bool) -> &'static str {
    if all_finish { "games" } else { "finished games" }
}
