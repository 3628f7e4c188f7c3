//! The goal, and the squares that miss turns or roll again.

use ladders_engine::board::{MAX_MISSED_TURNS, MAX_SQUARES, Square};

use super::Draft;
use crate::key::Special;
use crate::messages::shorten;
use crate::words;

pub(super) struct SpecialSquare {
    pub at: usize,
    pub special: Special,
    pub square: Square,
    pub turns: u32,
}

impl Draft {
    /// Adds a square as it is written. `turns` is empty unless the file says how many it misses.
    pub fn special(&mut self, at: usize, special: Special, square: &str, turns: &str) {
        let key = special.key();
        let square = match words::number(square) {
            Some(square) => square,
            None if square.is_empty() => return self.fault(at, format!("{key} has no square")),
            None => return self.not_a_square(at, square),
        };
        let turns = match words::number(turns) {
            _ if turns.is_empty() => 1,
            Some(turns) if special == Special::MissTurns => turns,
            _ => {
                let advice = match special {
                    Special::MissTurns => format!("give 1 to {MAX_MISSED_TURNS} turns"),
                    _ => "give the square alone".into(),
                };
                let turns = shorten(turns);
                return self.fault(at, format!("{key}: square {square} has {turns}; {advice}"));
            }
        };
        if special == Special::Goal {
            self.set_goal(at, square);
        } else if self.specials.len() < MAX_SQUARES as usize {
            self.specials.push(SpecialSquare { at, special, square, turns });
        } else {
            self.abort(at, format!("{key} lists more than the limit of {MAX_SQUARES} squares"));
        }
    }

    /// Adds the squares of text such as `12, 30` or `3:1 19:2`.
    pub fn specials_in(&mut self, at: usize, special: Special, text: &str) {
        let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
        if special == Special::Goal || words::is_number(text) {
            return self.special(at, special, text, "");
        }
        for item in text.split([' ', ',', ';']).filter(|item| !item.is_empty()) {
            let (square, turns) = item.split_once(':').unwrap_or((item, ""));
            self.special(at, special, square, turns);
        }
    }

    pub fn set_goal(&mut self, at: usize, goal: Square) {
        let (first, _) = *self.goal.get_or_insert((goal, at));
        if first != goal {
            self.fault(at, format!("the goal is both {first} and {goal}; keep one"));
        }
    }

    pub(super) fn squares_that(&self, special: Special) -> impl Iterator<Item = &SpecialSquare> {
        self.specials.iter().filter(move |square| square.special == special)
    }

    /// Other programs write 0 for a square that has no jump, or for the first square.
    pub(super) fn explain_jumps_to_start(&mut self) {
        let to_start = self.jumps.iter().zip(&self.places).filter(|(jump, _)| jump.to == 0);
        let count = to_start.clone().count();
        if let Some(at) = to_start.map(|(_, &at)| at).next() {
            let message = "a jump to 0 goes back to the start square; list no square that has no \
                           jump, and number the squares from 1";
            self.note_or_warn(at, count > 2 && 2 * count > self.jumps.len(), message);
        }
    }
}
