//! All that is printed on a board, before it is judged.

use super::{Jump, Square};

/// The most turns that a square can cost.
pub const MAX_MISSED_TURNS: u32 = 9;

/// The squares of a board and what they do. [`Board::from_layout`](super::Board::from_layout)
/// judges it.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::Board;
/// use ladders::board::Layout;
///
/// let mut layout = Layout::new(72, [(10, 23), (58, 0), (72, 51)]);
/// layout.goal = Some(68);
/// layout.miss_turns = vec![(19, 2)];
/// assert_eq!(Board::from_layout(layout)?.goal(), 68);
/// # Ok::<(), ladders::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The last square.
    pub size: Square,
    /// The snakes and ladders. One that ends on 0 goes back to the start square.
    pub jumps: Vec<Jump>,
    /// The square that wins, if it is not the last.
    pub goal: Option<Square>,
    /// The squares that make a player miss turns, each with how many.
    pub miss_turns: Vec<(Square, u32)>,
    /// The squares that earn another roll.
    pub roll_again: Vec<Square>,
}

impl Layout {
    /// Jumps and nothing else.
    pub fn new(size: Square, jumps: impl IntoIterator<Item = impl Into<Jump>>) -> Self {
        let jumps = jumps.into_iter().map(Into::into).collect();
        Self { size, jumps, goal: None, miss_turns: Vec::new(), roll_again: Vec::new() }
    }

    /// Whether it has only jumps, and is won on the last square.
    pub fn is_plain(&self) -> bool {
        self.goal.is_none() && self.miss_turns.is_empty() && self.roll_again.is_empty()
    }

    /// Makes layouts that play alike equal.
    pub(super) fn normalise(&mut self) {
        self.jumps.sort_unstable();
        self.goal.take_if(|goal| *goal == self.size);
        self.miss_turns.sort_unstable();
        self.roll_again.sort_unstable();
    }
}
