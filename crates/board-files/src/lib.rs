//! Board files: tables, workbooks, TOML, JSON and YAML, as people keep them.
//!
//! Every reader fills a draft for each board, a list of jumps with their places in the file, and
//! [`validate`](ladders_engine::board::validate) judges it.

mod contents;
mod document;
mod draft;
mod fields;
mod file;
mod folder;
mod halves;
mod key;
mod messages;
mod program;
mod sources;
mod table;
mod words;
mod workbook;
mod write;

pub use messages::{Fault, InputError, Note};
pub use sources::{Boards, load};
pub use write::{to_csv, to_json, to_json_list, to_toml, to_toml_list};

use contents::Contents;
use ladders_engine::board::{Board, Chains, Square};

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
    /// Whether a board that cannot be read is left out with a warning, as long as another can.
    pub skip_invalid: bool,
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

    fn named(self, name: &str) -> Self {
        Self { board: self.board.named(name), ..self }
    }

    /// The notes that say that this may not be the board that was meant.
    pub fn warnings(&self) -> impl Iterator<Item = &Note> {
        self.details.iter().filter(|note| note.is_warning())
    }
}

/// Reads the bytes of a file called `name` that holds one board. The content decides the format; the name's
/// extension only settles doubt.
///
/// ```
/// use ladders_board_files::{ReadOptions, read};
///
/// let loaded = read("small.txt", b"size 30\n3 -> 22\n17 -> 4\n", &ReadOptions::default())?;
/// assert_eq!(loaded.board, ladders_engine::Board::new(30, [(3, 22), (17, 4)])?.named("small"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Loaded, InputError> {
    sources::only(name, read_all(name, bytes, options)?, |loaded| &loaded.board)
}

/// Reads every board in the bytes of a file, in the file's order. It gives at least one.
///
/// ```
/// use ladders_board_files::{ReadOptions, read_all};
///
/// let table = b"board,size,from,to\nSea,30,3,22\nSea,30,17,4\nSky,40,9,31\n";
/// let boards = read_all("all.csv", table, &ReadOptions::default())?;
/// assert_eq!(boards[1].board, ladders_engine::Board::new(40, [(9, 31)])?.named("Sky"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_all(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<Vec<Loaded>, InputError> {
    Contents::read(name, bytes, options)?.into_boards(options)
}
