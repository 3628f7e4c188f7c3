//! Where a board comes from: a built-in name, a file, a folder or standard input.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::InputError;
use super::words::is_among;
use super::{Loaded, MAX_FILE_BYTES, ReadOptions, read};
use crate::analysis::words::printable;
use crate::board::{self, Board};
use crate::text::nearest;

const EXTENSIONS: &[&str] = &["toml", "json", "jsonc", "yaml", "yml", "csv", "tsv", "txt"];
const MOST_FAULTS_IN_A_FOLDER: usize = 20;
const MOST_FILES_NAMED: usize = 10;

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
        Ok(vec![read_stream("stdin", Ok(io::stdin().lock()), options)?])
    } else if let Some(board) = argument.to_str().and_then(Board::builtin) {
        Ok(vec![builtin(board, path, options)?])
    } else if path.is_dir() {
        read_folder(path, options)
    } else if matches!(path.try_exists(), Ok(false)) {
        Err(not_found(&path.to_string_lossy()))
    } else {
        Ok(vec![read_file(path, options)?])
    }
}

fn builtin(board: Board, path: &Path, options: &ReadOptions) -> Result<Loaded, InputError> {
    let (name, size) = (path.display(), board.size());
    board::validate(size, board.jumps(), options.chains)
        .map_err(|error| InputError::about(board.name(), &error.to_string()))?;
    let mut notes = Vec::new();
    if path.exists() {
        notes.push(format!("{name}: this is the built-in board; write ./{name} for your own"));
    }
    if let Some(flag) = options.size.filter(|&flag| flag != size) {
        notes.push(format!("{name}: the board's size of {size} is used, not --size {flag}"));
    }
    Ok(Loaded { board, notes })
}

fn not_found(name: &str) -> InputError {
    let builtins = || Board::builtins().iter().map(Board::name);
    let mend = match nearest(name, builtins()) {
        Some(builtin) => format!("did you mean {builtin}?"),
        None => format!("the built-in boards are {}", builtins().collect::<Vec<_>>().join(", ")),
    };
    InputError::about(name, &format!("there is no such file, folder or built-in board; {mend}"))
}

fn unreadable(name: &str, error: &io::Error) -> InputError {
    InputError::about(name, &format!("it cannot be read: {error}"))
}

fn read_file(path: &Path, options: &ReadOptions) -> Result<Loaded, InputError> {
    read_stream(&path.to_string_lossy(), File::open(path), options)
}

/// Takes one byte past the limit, which is enough to refuse even an endless stream.
fn read_stream(
    name: &str,
    stream: io::Result<impl Read>,
    options: &ReadOptions,
) -> Result<Loaded, InputError> {
    let mut bytes = Vec::new();
    stream
        .and_then(|stream| stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(name, &error))?;
    bytes.shrink_to_fit();
    read(name, &bytes, options)
}

fn read_folder(folder: &Path, options: &ReadOptions) -> Result<Vec<Loaded>, InputError> {
    let name = folder.to_string_lossy();
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| unreadable(&name, &error))?;
    paths.sort();
    let (files, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_board_file(path));

    let mut boards = Vec::new();
    let mut refusal = InputError { faults: Vec::new(), has_more: false, notes: Vec::new() };
    for file in &files {
        match read_file(file, options) {
            Ok(loaded) => boards.push(loaded),
            Err(_) if refusal.faults.len() >= MOST_FAULTS_IN_A_FOLDER => {
                refusal.has_more = true;
                break;
            }
            Err(error) => {
                refusal.faults.extend(error.faults);
                refusal.notes.extend(error.notes);
                refusal.has_more |= error.has_more;
            }
        }
    }
    if !refusal.faults.is_empty() {
        return Err(refusal);
    }
    let Some(first) = boards.first_mut() else {
        let message = format!("the folder has no file that ends in .{}", EXTENSIONS.join(", ."));
        return Err(InputError::about(&name, &message));
    };
    if !others.is_empty() {
        let mut names: Vec<_> =
            others.iter().take(MOST_FILES_NAMED).map(|path| file_name(path)).collect();
        if others.len() > names.len() {
            names.push(format!("and {} more", others.len() - names.len()));
        }
        let note = format!("{name}: passed over, as no board files: {}", names.join(", "));
        first.notes.insert(0, printable(&note));
    }
    Ok(boards)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Hidden files and the `~$` lock files of office programs are not boards, whatever they end in.
fn is_board_file(path: &Path) -> bool {
    let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
    is_among(extension, EXTENSIONS) && !file_name(path).starts_with(['.', '~']) && path.is_file()
}
