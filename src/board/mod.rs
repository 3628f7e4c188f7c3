//! Boards: a number of squares, and the jumps between them.

mod builtin;
mod chains;
mod validate;

use std::sync::Arc;

pub use chains::Chains;
pub use validate::{BoardError, Problem, validate};

/// A square's number. Squares run from 1 to the board's size; 0 is off the board.
pub type Square = u32;

/// The fewest squares that a board may have.
pub const MIN_SQUARES: u32 = 2;
/// The most squares that a board may have.
pub const MAX_SQUARES: u32 = 1_000_000;

/// A snake or a ladder: landing on `from` takes a token to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Jump {
    /// The square that sets the jump off.
    pub from: Square,
    /// The square where it ends.
    pub to: Square,
}

impl Jump {
    /// A jump, which a [`Board`] validates.
    pub const fn new(from: Square, to: Square) -> Self {
        Self { from, to }
    }

    /// Whether the jump goes up.
    pub const fn is_ladder(self) -> bool {
        self.to > self.from
    }

    /// `"ladder"` or `"snake"`.
    pub const fn kind(self) -> &'static str {
        if self.is_ladder() { "ladder" } else { "snake" }
    }
}

impl From<(Square, Square)> for Jump {
    fn from((from, to): (Square, Square)) -> Self {
        Self { from, to }
    }
}

/// A valid board. It never changes, and cloning it is cheap.
///
/// ```
/// # use ladders::Board;
/// let board = Board::new(30, [(17, 4), (3, 22)])?.named("small");
/// assert_eq!(board.jump_from(3).map(|jump| jump.to), Some(22));
/// # Ok::<(), ladders::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    name: Arc<str>,
    about: Arc<str>,
    source: Arc<str>,
    size: Square,
    jumps: Arc<[Jump]>,
    has_chains: bool,
}

impl Board {
    /// Validates a layout. Whether its jumps may form chains or cycles is a rule, judged by
    /// [`Setup::new`](crate::Setup::new).
    pub fn new(
        size: Square,
        jumps: impl IntoIterator<Item = impl Into<Jump>>,
    ) -> Result<Self, BoardError> {
        let mut jumps: Vec<Jump> = jumps.into_iter().map(Into::into).collect();
        validate(size, &jumps, Chains::Once)?;
        jumps.sort_unstable();
        let mut board = Self {
            name: "board".into(),
            about: "".into(),
            source: "".into(),
            size,
            jumps: jumps.into(),
            has_chains: false,
        };
        board.has_chains = board.jumps.iter().any(|j| board.jump_from(j.to).is_some());
        Ok(board)
    }

    /// The same board under another name.
    pub fn named(mut self, name: &str) -> Self {
        self.name = name.into();
        self
    }

    /// The same board with a one-line description.
    pub fn with_about(mut self, about: &str) -> Self {
        self.about = about.into();
        self
    }

    /// The same board with a note of where its layout comes from.
    pub fn with_source(mut self, source: &str) -> Self {
        self.source = source.into();
        self
    }

    /// The board's name, which changes no figure.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A one-line description; may be empty.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// Where the layout comes from; may be empty.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The last square.
    pub fn size(&self) -> Square {
        self.size
    }

    /// The jumps, in the order of their starts.
    pub fn jumps(&self) -> &[Jump] {
        &self.jumps
    }

    /// The jump that starts on `square`.
    pub fn jump_from(&self, square: Square) -> Option<Jump> {
        let index = self.jumps.binary_search_by_key(&square, |jump| jump.from);
        index.ok().map(|index| self.jumps[index])
    }

    /// Whether some jump ends where another starts.
    pub fn has_chains(&self) -> bool {
        self.has_chains
    }

    /// Whether two boards have the same size and jumps, whatever their names.
    pub fn same_layout(&self, other: &Self) -> bool {
        self.size == other.size && self.jumps == other.jumps
    }

    /// For each square from 0, where a token that lands on it comes to rest.
    pub(crate) fn resting_squares(&self, chains: Chains) -> Vec<Square> {
        chains::resolve(self.size, &self.jumps, chains).rest
    }
}
