//! Where a board comes from: a built-in name, a file, a folder or standard input.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use super::error::InputError;
use super::file::{bytes_of, read_file};
use super::note::{self, Note};
use super::{Loaded, ReadOptions, folder, read};
use crate::board::{self, Board};
use crate::text::nearest;

/// The boards that some arguments name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Boards {
    /// The boards, in the order of the arguments.
    pub boards: Vec<Board>,
    /// What was assumed or passed over. A note that holds for several files is given once.
    pub notes: Vec<Note>,
}

/// Loads every argument as [`load`] does.
pub fn load_all(
    arguments: &[impl AsRef<OsStr>],
    options: &ReadOptions,
) -> Result<Boards, InputError> {
    if arguments.iter().filter(|argument| argument.as_ref() == "-").count() > 1 {
        return Err(InputError::about("stdin", "standard input holds one board: give - only once"));
    }
    let (mut boards, mut notes) = (Vec::new(), Vec::new());
    for argument in arguments {
        for loaded in load(argument.as_ref(), options)? {
            boards.push(loaded.board);
            notes.extend(loaded.details);
        }
    }
    Ok(Boards { boards, notes: note::merged(notes) })
}

/// Loads what a command-line argument names: a built-in board, a file, every board file in a
/// folder in the order of their names, or standard input for `-`. It gives at least one board.
///
/// ```
/// use ladders::input::{ReadOptions, load};
///
/// let error = load("clasic".as_ref(), &ReadOptions::default()).unwrap_err();
/// assert!(error.to_string().contains("did you mean classic?"));
/// ```
pub fn load(argument: &OsStr, options: &ReadOptions) -> Result<Vec<Loaded>, InputError> {
    let path = Path::new(argument);
    if argument == "-" {
        Ok(vec![read("stdin", &bytes_of("stdin", Ok(io::stdin().lock()))?, options)?])
    } else if let Some(board) = argument.to_str().and_then(Board::builtin) {
        Ok(vec![builtin(board, path, options)?])
    } else if path.is_dir() {
        folder::read(path, options)
    } else if matches!(path.try_exists(), Ok(false)) {
        Err(not_found(&path.to_string_lossy()))
    } else {
        Ok(vec![read_file(path, options)?])
    }
}

fn builtin(board: Board, path: &Path, options: &ReadOptions) -> Result<Loaded, InputError> {
    let (name, size) = (path.to_string_lossy(), board.size());
    board::validate(size, board.jumps(), options.chains)
        .map_err(|error| InputError::about(board.name(), &error.to_string()))?;
    let mut notes = Vec::new();
    if path.exists() {
        notes.push(Note::about(
            &name,
            &format!("this is the built-in board; write ./{name} for your own"),
        ));
    }
    if let Some(flag) = options.size.filter(|&flag| flag != size) {
        notes.push(Note::about(
            &name,
            &format!("the board's size of {size} is used, not --size {flag}"),
        ));
    }
    Ok(Loaded::new(board, notes))
}

fn not_found(name: &str) -> InputError {
    let builtins = || Board::builtins().iter().map(Board::name);
    let mend = match nearest(name, builtins()) {
        Some(builtin) => format!("did you mean {builtin}?"),
        None => format!("the built-in boards are {}", builtins().collect::<Vec<_>>().join(", ")),
    };
    InputError::about(name, &format!("there is no such file, folder or built-in board; {mend}"))
}
