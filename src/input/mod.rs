//! Board files: tables, TOML, JSON and YAML, as people keep them.
//!
//! Every reader fills one draft, a list of jumps with their places in the file, and
//! [`validate`](crate::board::validate) judges it.

mod document;
mod draft;
mod error;
mod extras;
mod fields;
mod file;
mod folder;
mod note;
mod program;
mod size;
mod sources;
mod table;
mod words;
mod write;

use std::borrow::Cow;
use std::path::Path;

pub use error::{Fault, InputError};
pub use note::Note;
pub use sources::{Boards, load, load_all};
pub use write::to_toml;

use crate::board::{Board, Chains, Square};
use draft::Draft;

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
    let text = decode(name, bytes)?;
    draft(name, &text).finish(name, &text, options)
}

fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, InputError> {
    let too_large = || InputError::about(name, "the file is larger than the limit of 64 MiB");
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let message = "this is not text in UTF-8, or in UTF-16 with a byte order mark; \
                       if it is a spreadsheet, save it as CSV";
        return Err(InputError::about(name, message));
    }
    if text.len() > MAX_FILE_BYTES {
        return Err(too_large());
    } else if text.trim().is_empty() {
        let message = "the file is empty; give it one jump a row, such as 4,14";
        return Err(InputError::about(name, message));
    }
    Ok(tidy(text))
}

/// All that the text says, not yet judged as a board.
fn draft(name: &str, text: &str) -> Draft {
    let mut draft = Draft::default();
    if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
        draft.note(at, "some characters are not UTF-8, and are read as \u{fffd}");
    }
    let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy();
    let is_malformed = match document::parse(text, &extension.to_lowercase()) {
        Some(Ok(tree)) => {
            document::read(&tree, &mut draft);
            false
        }
        Some(Err(flaw)) => {
            draft.fault(flaw.at, flaw.message);
            !flaw.is_final
        }
        None => {
            table::read(text, &mut draft);
            true
        }
    };
    let is_code = |&at: &usize| program::is_code(line_at(text, at), &extension);
    let code = draft.unread_places().filter(|_| is_malformed).find(is_code);
    if let Some(at) = code {
        draft.refuse(at, program::ADVICE);
    }
    draft.settle_sides();
    draft
}

fn line_at(text: &str, at: usize) -> &str {
    let start = text.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default()
}

/// The same lines without what copying and pasting adds: other line ends, no-break spaces and
/// Markdown's code fences.
fn tidy(mut text: Cow<str>) -> Cow<str> {
    for (old, new) in [("\r\n", "\n"), ("\r", "\n"), ("\u{a0}", " ")] {
        if text.contains(old) {
            text = text.replace(old, new).into();
        }
    }
    if text.starts_with("```") {
        let inside = text.trim_start_matches(|c: char| c == '`' || c.is_alphabetic());
        text = inside.trim_end().trim_end_matches('`').to_owned().into();
    }
    text
}
