//! Where a board comes from: a built-in name, a file, a folder or standard input.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use ladders_engine::board::Board;
use ladders_engine::text::did_you_mean;

use super::contents::Contents;
use super::messages::{InputError, Note, merge_repeats, shorten};
use super::{Loaded, ReadOptions, file, folder};

/// The boards that some arguments name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Boards {
    /// The boards, in the order of the arguments.
    pub boards: Vec<Board>,
    /// What was assumed or passed over. A note that holds for several files is given once.
    pub notes: Vec<Note>,
    /// Every file on disk that was read, also where its boards were left out.
    pub files: Vec<PathBuf>,
}

impl Boards {
    /// The board, if `argument` gave just one. The error says how to pick one.
    pub fn into_only(self, argument: &OsStr) -> Result<Board, InputError> {
        only(&argument.to_string_lossy(), self.boards, |board| board)
    }
}

pub(super) fn only<T>(source: &str, all: Vec<T>, board: fn(&T) -> &Board) -> Result<T, InputError> {
    <[T; 1]>::try_from(all).map(|[one]| one).map_err(|all| {
        let file = if source == "-" { "FILE" } else { source };
        let name = all.first().map(|first| shorten(board(first).name())).unwrap_or_default();
        let advice = format!("pick one, as in '{file}#{name}', or use compare or solve");
        InputError::about(source, format!("it holds {} boards; {advice}", all.len()))
    })
}

/// Loads what command-line arguments name: one of the `builtins`, one of `texts`, the boards of a
/// file, those of every board file in a folder in the order of their names, or those of standard
/// input for `-`. `FILE#NAME` picks one. Each argument gives at least one board.
pub fn load(
    arguments: &[impl AsRef<OsStr>],
    builtins: &[Board],
    texts: &[(String, String)],
    options: &ReadOptions,
) -> Result<Boards, InputError> {
    let texts: HashMap<&OsStr, _> = texts.iter().map(|pair| (pair.0.as_ref(), pair)).collect();
    if arguments.iter().filter(|argument| argument.as_ref() == "-").count() > 1 {
        return Err(InputError::about("stdin", "standard input is read once: give - only once"));
    }
    let (mut all, mut boards, mut notes) = (Contents::default(), Vec::new(), Vec::new());
    let mut files = Vec::new();
    for argument in arguments.iter().map(AsRef::as_ref) {
        all.add(
            argument.to_string_lossy().into_owned(),
            match texts.get(argument) {
                Some((name, text)) => Contents::read(name, text.as_bytes(), options),
                None => contents(argument, builtins, options, &mut files),
            },
        );
    }
    if !arguments.is_empty() {
        for loaded in all.into_boards(options)? {
            boards.push(loaded.board);
            notes.extend(loaded.details);
        }
    }
    Ok(Boards { boards, notes: merge_repeats(notes), files })
}

fn contents(
    argument: &OsStr,
    builtins: &[Board],
    options: &ReadOptions,
    files: &mut Vec<PathBuf>,
) -> Result<Contents, InputError> {
    let (path, text) = (Path::new(argument), argument.to_string_lossy());
    if argument == "-" {
        Contents::read("stdin", &file::bytes_of("stdin", Ok(io::stdin().lock()))?, options)
    } else if let Some(board) =
        builtins.iter().find(|board| board.name().eq_ignore_ascii_case(&text))
    {
        builtin(board.clone(), path, options).map(Contents::from)
    } else if !matches!(path.try_exists(), Ok(false)) {
        on_disk(path, options, files)
    } else {
        // Both the path and the name may hold a `#`.
        let mut splits = text.rmatch_indices('#').map(|(at, _)| (&text[..at], &text[at + 1..]));
        let (path, name) = splits
            .find(|(path, _)| Path::new(path).exists())
            .ok_or_else(|| not_found(&text, builtins))?;
        on_disk(Path::new(path), options, files)?.pick(path, name)
    }
}

fn on_disk(
    path: &Path,
    options: &ReadOptions,
    files: &mut Vec<PathBuf>,
) -> Result<Contents, InputError> {
    if path.is_dir() {
        return folder::read(path, options, files);
    }
    files.push(path.into());
    Contents::open(path, options)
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

fn not_found(name: &str, builtins: &[Board]) -> InputError {
    let builtins: Vec<_> = builtins.iter().map(Board::name).collect();
    let advice = match did_you_mean(name, builtins.clone(), "") {
        guess if guess.is_empty() => format!("the built-in boards are {}", builtins.join(", ")),
        guess => guess,
    };
    InputError::about(name, format!("there is no such file, folder or built-in board; {advice}"))
}
