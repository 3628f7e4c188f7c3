//! A folder of boards, or of one board's snakes and its ladders.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::file::BoardFile;
use super::messages::{InputError, MOST_FAULTS, Note, merge_repeats};
use super::words::{self, Kind, is_among};
use super::{Loaded, ReadOptions};
use crate::board::{Board, Jump, Layout};

const EXTENSIONS: &[&str] = &["toml", "json", "jsonc", "yaml", "yml", "csv", "tsv", "txt"];
const MOST_FILES_NAMED: usize = 10;

pub(super) fn read(folder: &Path, options: &ReadOptions) -> Result<Vec<Loaded>, InputError> {
    let name = folder.to_string_lossy();
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| InputError::unreadable(&name, &error))?;
    paths.sort();
    let (files, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_board_file(path));

    let mut boards = match read_halves(folder, &files, options)? {
        Some(board) => vec![board],
        None => read_each(&files, options)?,
    };
    let Some(first) = boards.first_mut() else {
        let message = format!("the folder has no file that ends in .{}", EXTENSIONS.join(", ."));
        return Err(InputError::about(&name, message));
    };
    if !others.is_empty() {
        let mut names: Vec<_> =
            others.iter().take(MOST_FILES_NAMED).map(|path| file_name(path)).collect();
        if others.len() > names.len() {
            names.push(format!("and {} more", others.len() - names.len()));
        }
        let message = format!("passed over, as no board files: {}", names.join(", "));
        let note = Note::about(&name, &message);
        first.notes.insert(0, note.to_string());
        first.details.insert(0, note);
    }
    Ok(boards)
}

fn read_each(files: &[PathBuf], options: &ReadOptions) -> Result<Vec<Loaded>, InputError> {
    let mut boards = Vec::new();
    let mut refusal = InputError { faults: Vec::new(), has_more: false, notes: Vec::new() };
    for file in files {
        match BoardFile::open(file).and_then(|file| file.read(options)) {
            Ok(loaded) => boards.push(loaded),
            Err(_) if refusal.faults.len() >= MOST_FAULTS => {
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
    if refusal.faults.is_empty() { Ok(boards) } else { Err(refusal) }
}

/// One board, if the files are one named for snakes and one for ladders.
fn read_halves(
    folder: &Path,
    files: &[PathBuf],
    options: &ReadOptions,
) -> Result<Option<Loaded>, InputError> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let kind = |path| Kind::named_by(words::name_parts(&stem(path)));
    let [first, second] = files else { return Ok(None) };
    let kinds = match (kind(first), kind(second)) {
        (Some(first), Some(second)) if first != second => [first, second],
        _ => return Ok(None),
    };

    let mut halves = Vec::new();
    for (path, kind) in files.iter().zip(kinds) {
        let file = BoardFile::open(path)?;
        let mut draft = file.draft();
        // `more-snakes.csv` may be a whole board, but `snakes.csv` may not.
        if Kind::from_word(&stem(path)).is_some() {
            draft.require(kind);
        } else if draft.jumps().iter().any(|jump| jump.is_ladder() != (kind == Kind::Ladder)) {
            return Ok(None);
        }
        halves.push((file, draft));
    }
    let name = folder.to_string_lossy();
    let message = format!("{} and {} are read as one board", file_name(first), file_name(second));
    let mut notes = vec![Note::about(&name, &message)];
    let (mut layout, mut columns) = (Layout::new(0, [] as [Jump; 0]), None);
    let goal = halves.iter().find_map(|(_, draft)| draft.goal);
    let stated = halves.iter().find_map(|(_, draft)| draft.size.stated);
    for (file, mut draft) in halves {
        if let Some((stated, _)) = stated {
            let at = draft.size.stated.map_or(0, |(_, at)| at);
            draft.set_size(at, &stated.to_string());
        }
        if let Some((goal, _)) = goal {
            draft.set_goal(draft.goal.map_or(0, |(_, at)| at), goal);
        }
        let half = draft.finish(&file.name, &file.text, options)?;
        let part = half.board.layout();
        (layout.size, layout.goal) = (part.size, part.goal);
        layout.jumps.extend(&part.jumps);
        layout.miss_turns.extend(&part.miss_turns);
        layout.roll_again.extend(&part.roll_again);
        columns = columns.or(half.board.columns());
        notes.extend(half.details);
    }
    let mut board = layout
        .validate(options.chains)
        .and_then(|()| Board::from_layout(layout))
        .map_err(|error| InputError::about(&name, &error.problems()[0]))?;
    if let Some(columns) = columns {
        board = board.with_columns(columns);
    }
    let path = folder.canonicalize().map_err(|error| InputError::unreadable(&name, &error))?;
    Ok(Some(Loaded::new(board.named(&file_name(&path)), merge_repeats(notes))))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Hidden files and the `~$` lock files of office programs are not boards, whatever they end in.
fn is_board_file(path: &Path) -> bool {
    let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
    is_among(extension, EXTENSIONS) && !file_name(path).starts_with(['.', '~']) && path.is_file()
}
