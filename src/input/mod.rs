//! Board files: tables, TOML, JSON and YAML, as people keep them.
//!
//! Every reader fills one draft, a list of jumps with their places in the file, and
//! [`validate`](crate::board::validate) judges it.

mod document;
mod draft;
mod fields;
mod file;
mod folder;
mod key;
mod messages;
mod program;
mod sources;
mod table;
mod words;
mod write;

pub use messages::{Fault, InputError, Note};
pub use sources::{Boards, load, load_all};
pub use write::{to_table, to_toml};

use crate::board::{Board, Chains, Square};
use file::BoardFile;

/// The most bytes that a board file may have.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// How many lines decide a file's format and separator.
const LINES_LOOKED_AT: usize = 2000;

/// What a board file may leave unsaid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The size of a board whose file gives none. Without either, it is 100.
    pub size: Option<Square>,
    /// The policy under which chains and cycles are judged.
    pub chains: Chains,
}

impl ReadOptions {
    /// The same options with a size for files that give none.
    pub fn with_size(self, size: Square) -> Self {
        Self { size: Some(size), ..self }
    }

    /// The same options with another chain policy.
    pub fn with_chains(self, chains: Chains) -> Self {
        Self { chains, ..self }
    }
}

/// A board, and what was assumed or passed over in reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// The board, under the name that its file gives or else under the file's own.
    pub board: Board,
    /// One line each, naming the file, and safe to print on a terminal. Warnings are among them.
    pub notes: Vec<String>,
    details: Vec<Note>,
}

impl Loaded {
    fn new(board: Board, details: Vec<Note>) -> Self {
        Self { board, notes: details.iter().map(Note::to_string).collect(), details }
    }

    /// The notes that say that this may not be the board that was meant.
    pub fn warnings(&self) -> impl Iterator<Item = &Note> {
        self.details.iter().filter(|note| note.is_warning())
    }
}

/// Reads the bytes of a board file called `name`. The content decides the format; the name's
/// extension only settles doubt.
///
/// ```
/// use ladders::input::{ReadOptions, read};
///
/// let loaded = read("small.txt", b"size 30\n3 -> 22\n17 -> 4\n", &ReadOptions::default())?;
/// assert_eq!(loaded.board, ladders::Board::new(30, [(3, 22), (17, 4)])?.named("small"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Loaded, InputError> {
    BoardFile::decode(name, bytes)?.read(options)
}
