//! The one judge of a layout.

use std::collections::HashMap;
use std::fmt;

use super::{Chains, Jump, Layout, MAX_MISSED_TURNS, MAX_SQUARES, MIN_SQUARES, Square, chains};

const MOST_PROBLEMS: usize = 20;
const MOST_SQUARES_NAMED: usize = 20;

/// One thing wrong with a board. Each `index` counts into the list of jumps as it was given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Problem {
    #[error("a board has {MIN_SQUARES} to {MAX_SQUARES} squares, not {size}")]
    Size { size: Square },
    #[error(
        "the jump from {} to {} starts on square 0, but squares are numbered from 1; \
         if the board counts from 0, add 1 to every square", jump.from, jump.to
    )]
    SquareZero { index: usize, jump: Jump },
    #[error(
        "in the jump from {} to {}, {} is past square {size}; give the size of the board, or \
         mend the jump", jump.from, jump.to, jump.from.max(jump.to)
    )]
    PastTheEnd { index: usize, jump: Jump, size: Square },
    #[error(
        "no jump may start on the last square; remove the jump from {} to {}, or give a larger \
         size", jump.from, jump.to
    )]
    FromLastSquare { index: usize, jump: Jump },
    #[error("the jump from {} ends where it starts; remove it, or mend its end", jump.from)]
    GoesNowhere { index: usize, jump: Jump },
    #[error("two jumps start on {}, to {} and to {}; keep one", jump.from, first.to, jump.to)]
    SameStart { index: usize, jump: Jump, first_index: usize, first: Jump },
    #[error(
        "the jump from {} ends on {}, where another starts; move one of them, or allow it with \
         --chains follow or --chains once", jump.from, jump.to
    )]
    Chain { index: usize, jump: Jump },
    #[error(
        "the jumps from {} form a cycle; change one of them, or use --chains once",
        name_squares(squares)
    )]
    Cycle { index: usize, squares: Vec<Square> },
    #[error("the goal is a square from 2 to {size}, not {goal}")]
    Goal { goal: Square, size: Square },
    #[error("no jump may start on the goal; remove the jump from {} to {}", jump.from, jump.to)]
    FromGoal { index: usize, jump: Jump },
    #[error("{key}: square {square} {fault}")]
    Square { key: &'static str, square: Square, fault: String },
}

impl Problem {
    /// The place in the given list of the jump at fault; none if no jump is.
    pub fn index(&self) -> Option<usize> {
        match *self {
            Self::Size { .. } | Self::Goal { .. } | Self::Square { .. } => None,
            Self::SquareZero { index, .. }
            | Self::PastTheEnd { index, .. }
            | Self::FromLastSquare { index, .. }
            | Self::FromGoal { index, .. }
            | Self::GoesNowhere { index, .. }
            | Self::SameStart { index, .. }
            | Self::Chain { index, .. }
            | Self::Cycle { index, .. } => Some(index),
        }
    }
}

fn name_squares(squares: &[Square]) -> String {
    let mut names: Vec<String> =
        squares.iter().take(MOST_SQUARES_NAMED).map(Square::to_string).collect();
    if squares.len() > names.len() {
        names.push(format!("{} more squares", squares.len() - names.len()));
    }
    names.join(" and ")
}

/// Why a board is refused: its first problems, and how many more it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardError {
    problems: Vec<Problem>,
    unlisted: usize,
}

impl BoardError {
    /// The first problems, at least one and at most 20.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// How many problems there are beyond those listed.
    pub fn unlisted(&self) -> usize {
        self.unlisted
    }

    fn add(&mut self, problem: Problem) {
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push(problem);
        } else {
            self.unlisted += 1;
        }
    }
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<String> = self.problems.iter().map(Problem::to_string).collect();
        if self.unlisted > 0 {
            lines.push(format!("and {} more problems", self.unlisted));
        }
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for BoardError {}

/// Judges a list of jumps under a chain policy, in time that follows the size plus the jumps.
pub fn validate(size: Square, jumps: &[Jump], chains: Chains) -> Result<(), BoardError> {
    Layout::new(size, jumps.iter().copied()).validate(chains)
}

impl Layout {
    /// Judges all of it under a chain policy.
    pub fn validate(&self, chains: Chains) -> Result<(), BoardError> {
        judge(self, chains)
    }
}

fn judge(layout: &Layout, chains: Chains) -> Result<(), BoardError> {
    let (size, jumps) = (layout.size, &layout.jumps);
    let mut error = BoardError { problems: Vec::new(), unlisted: 0 };
    if !(MIN_SQUARES..=MAX_SQUARES).contains(&size) {
        error.add(Problem::Size { size });
        return Err(error);
    }
    let goal = layout.goal.unwrap_or(size);
    if !(MIN_SQUARES..=size).contains(&goal) {
        error.add(Problem::Goal { goal, size });
    }

    let mut index_from: Vec<Option<usize>> = vec![None; size as usize + 1];
    let mut sound = Vec::new();
    for (index, &jump) in jumps.iter().enumerate() {
        if jump.from == 0 {
            error.add(Problem::SquareZero { index, jump });
        } else if jump.from > size || jump.to > size {
            error.add(Problem::PastTheEnd { index, jump, size });
        } else if jump.from == goal && goal == size {
            error.add(Problem::FromLastSquare { index, jump });
        } else if jump.from == goal {
            error.add(Problem::FromGoal { index, jump });
        } else if jump.from == jump.to {
            error.add(Problem::GoesNowhere { index, jump });
        } else if let Some(first_index) = index_from[jump.from as usize] {
            error.add(Problem::SameStart { index, jump, first_index, first: jumps[first_index] });
        } else {
            index_from[jump.from as usize] = Some(index);
            sound.push(jump);
        }
    }

    let index_of = |square: Square| index_from[square as usize].unwrap_or_default();
    match chains {
        Chains::Once => {}
        Chains::Refuse => {
            for &jump in sound.iter().filter(|jump| index_from[jump.to as usize].is_some()) {
                error.add(Problem::Chain { index: index_of(jump.from), jump });
            }
        }
        Chains::Follow => {
            for squares in chains::resolve(size, &sound, chains).cycles {
                error.add(Problem::Cycle { index: index_of(squares[0]), squares });
            }
        }
    }
    judge_special_squares(layout, |square| index_from[square as usize].is_some(), &mut error);
    if error.problems.is_empty() { Ok(()) } else { Err(error) }
}

fn judge_special_squares(
    layout: &Layout,
    starts_jump: impl Fn(Square) -> bool,
    error: &mut BoardError,
) {
    let misses = layout.miss_turns.iter().map(|&(square, turns)| ("miss_turns", square, turns));
    let agains = layout.roll_again.iter().map(|&square| ("roll_again", square, 1));
    let mut keys = HashMap::new();
    for (key, square, turns) in misses.chain(agains) {
        let fault = if !(1..=layout.size).contains(&square) {
            format!("is not on the board; give squares from 1 to {}", layout.size)
        } else if square == layout.goal.unwrap_or(layout.size) {
            "is the goal; remove it from the list".into()
        } else if starts_jump(square) {
            "starts a jump, and no square can do both; remove one".into()
        } else if !(1..=MAX_MISSED_TURNS).contains(&turns) {
            format!("misses {turns} turns; give 1 to {MAX_MISSED_TURNS}")
        } else if let Some(first_key) = keys.insert(square, key) {
            format!("is in {first_key} already; keep one")
        } else {
            continue;
        };
        error.add(Problem::Square { key, square, fault });
    }
}
