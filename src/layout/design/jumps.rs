//! How many jumps of each kind a board is to have.

use ladders_engine::board::{Board, BoardError, Jump, Square};

use crate::layout::LayoutError;

/// With no count of jumps, a board has one for this many squares, as printed boards do.
const SQUARES_A_JUMP: u32 = 5;

/// The jumps that a board is to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Jumps {
    /// This many, of whichever kinds suit the length.
    Any(u32),
    /// So many of each kind.
    Kinds {
        /// The jumps that go down.
        snakes: u32,
        /// The jumps that go up.
        ladders: u32,
    },
}

impl Jumps {
    /// From whichever counts were given, with a note if that leaves a kind out.
    pub(crate) fn from_counts(
        size: Square,
        jumps: Option<u32>,
        snakes: Option<u32>,
        ladders: Option<u32>,
    ) -> Result<(Self, Option<String>), LayoutError> {
        let missing = match (snakes, ladders) {
            (None, None) => return Ok((Self::Any(jumps.unwrap_or(size / SQUARES_A_JUMP)), None)),
            (None, _) => Some("snakes"),
            (_, None) => Some("ladders"),
            _ => None,
        };
        let given = snakes.unwrap_or(0) + ladders.unwrap_or(0);
        let all = jumps.unwrap_or(given);
        if all < given || all > given && missing.is_none() {
            return Err(LayoutError::Impossible(format!(
                "--jumps {all} counts snakes and ladders together, but those given make {given}; \
                 mend it or leave it out"
            )));
        }
        let [snakes, ladders] = [snakes, ladders].map(|count| count.unwrap_or(all - given));
        let note = |kind| format!("the board gets no {kind}; give --{kind} or --jumps for some");
        Ok((Self::Kinds { snakes, ladders }, missing.filter(|_| jumps.is_none()).map(note)))
    }

    pub(super) fn count(self) -> u64 {
        match self {
            Self::Any(count) => count.into(),
            Self::Kinds { snakes, ladders } => u64::from(snakes) + u64::from(ladders),
        }
    }

    /// A board with a short jump of each kind that is wanted, to lay out and gauge rules on.
    pub(super) fn stand_in(self, size: Square) -> Result<Board, BoardError> {
        let (snakes, ladders) = match self {
            Self::Any(count) => (count, count),
            Self::Kinds { snakes, ladders } => (snakes, ladders),
        };
        let snake = (snakes > 0 && size > 4).then(|| (size - 1, size - 3));
        Board::new(size, snake.into_iter().chain((ladders > 0).then_some((1, 2))))
    }

    pub(super) fn may_replace(self, old: Jump, new: Jump) -> bool {
        matches!(self, Self::Any(_)) || old.is_ladder() == new.is_ladder()
    }
}
