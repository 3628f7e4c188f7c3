//! Where a board comes from: a built-in name, a file, a folder or standard input.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use super::file::BoardFile;
use super::messages::{InputError, Note, merge_repeats};
use super::{Loaded, ReadOptions, folder};
use crate::board::Board;
use crate::text::did_you_mean;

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
    Ok(Boards { boards, notes: merge_repeats(notes) })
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
        Ok(vec![BoardFile::from_stream("stdin", Ok(io::stdin().lock()))?.read(options)?])
    } else if let Some(board) = argument.to_str().and_then(Board::builtin) {
        Ok(vec![builtin(board, path, options)?])
    } else if path.is_dir() {
        folder::read(path, options)
    } else if matches!(path.try_exists(), Ok(false)) {
        Err(not_found(&path.to_string_lossy()))
    } else {
        Ok(vec![BoardFile::open(path)?.read(options)?])
    }
}

fn builtin(board: Board, path: &Path, options: &ReadOptions) -> Result<Loaded, InputError> {
    let (name, size) = (path.to_string_lossy(), board.size());
    board
        .layout()
        .validate(options.chains)
        .map_err(|error| InputError::about(board.name(), error))?;
    let mut notes = Vec::new();
    if path.exists() {
        notes.push(format!("this is the built-in board; write ./{name} for your own"));
    }
    if let Some(flag) = options.size.filter(|&flag| flag != size) {
        notes.push(format!("the board's size of {size} is used, not --size {flag}"));
    }
    Ok(Loaded::new(board, notes.iter().map(|note| Note::about(&name, note)).collect()))
}

fn not_found(name: &str) -> InputError {
    let builtins: Vec<_> = Board::builtins().iter().map(Board::name).collect();
    let advice = match did_you_mean(name, builtins.clone(), "") {
        guess if guess.is_empty() => format!("the built-in boards are {}", builtins.join(", ")),
        guess => guess,
    };
    InputError::about(name, format!("there is no such file, folder or built-in board; {advice}"))
}
