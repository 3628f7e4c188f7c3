//! What a search gives.

use ladders_engine::board::{Board, Jump};

use crate::output::Cell;
use crate::output::requirements::Condition;

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The closest board is within the tolerance, and meets every requirement.
    Found,
    /// The budget was spent.
    Spent,
    /// The search met only boards that it had tried before, or has tried all its changes.
    Exhausted,
    /// The watcher asked it to stop.
    Cancelled,
}

/// What a search gave.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Designed {
    /// Why it ended.
    pub ending: Ending,
    /// The closest board; none if every one had a trap, or was too long to solve.
    pub closest: Option<Closest>,
    /// The boards that were put to the solver, or played.
    pub boards: u64,
    /// The steps that were spent.
    pub steps: u64,
    /// False if the budget ended a search for a change before it had tried all that move one jump.
    pub(super) tried_every_single: bool,
}

/// A board, with its figures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Closest {
    /// The board.
    pub board: Board,
    /// Its mean turns in the first scenario; NaN if no game finishes there, or after a cancel.
    pub turns_mean: f64,
    /// Their deviation.
    pub turns_sd: f64,
    /// How far the mean is from the request, or the deviation if that was asked and is further.
    /// With requirements, it is how far the worst scenario misses them, as a part of their bounds.
    pub miss: f64,
    /// Each scenario against each requirement, if there are any.
    pub findings: Vec<Finding>,
    /// What was done to the board that was to be changed.
    pub moves: Vec<Moved>,
}

/// One scenario of the closest board against one requirement.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The scenario's label.
    pub scenario: String,
    /// The requirement.
    pub requirement: Condition,
    /// The board's value.
    pub value: Cell,
    /// Whether that value meets it.
    pub holds: bool,
    /// Whether the value's 95% interval holds the bound. The board is then not said to meet it.
    pub is_in_doubt: bool,
    /// The games behind the value, whose seed is one more than the search's; none if it is exact.
    pub games: Option<u64>,
}

/// One jump of a board put in place of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// The jump as it was.
    pub old: Jump,
    /// The jump as it is now.
    pub new: Jump,
}

impl Moved {
    /// The squares that its two ends moved, together.
    pub fn squares(self) -> u32 {
        self.old.from.abs_diff(self.new.from).saturating_add(self.old.to.abs_diff(self.new.to))
    }
}

impl Designed {
    /// A board whose confirmed figures meet every requirement is found, however the search ended.
    pub(super) fn new(ending: Ending, closest: Option<Closest>, boards: u64, steps: u64) -> Self {
        let meets = closest.as_ref().is_some_and(|c| !c.findings.is_empty() && c.miss == 0.0);
        let ending = if meets { Ending::Found } else { ending };
        Self { ending, closest, boards, steps, tried_every_single: true }
    }
}
