//! One board in two files or sheets, one named for snakes and one for ladders.

use ladders_engine::board::{Board, Jump, Layout};

use super::draft::Split;
use super::file::BoardFile;
use super::messages::{InputError, Note, merge_repeats};
use super::words::{self, Kind};
use super::{Loaded, ReadOptions};

/// The kinds that two names stand for, if they differ.
pub(super) fn kinds(stems: [&str; 2]) -> Option<[Kind; 2]> {
    let [first, second] = stems.map(|stem| Kind::named_by(words::name_parts(stem)));
    Some([first?, second?]).filter(|_| first != second)
}

/// The board, if the two are its halves. `name` is that of the folder or workbook.
pub(super) fn read(
    name: &str,
    files: [&BoardFile; 2],
    options: &ReadOptions,
) -> Result<Option<Loaded>, InputError> {
    let Some(kinds) = kinds(files.map(|file| file.stem.as_str())) else { return Ok(None) };
    let mut halves = Vec::new();
    for (file, kind) in files.into_iter().zip(kinds) {
        let mut draft = file.draft(Split::Refused);
        if draft.has_boards() {
            return Ok(None);
        }
        // `more-snakes.csv` may be a whole board, but `snakes.csv` may not.
        if Kind::from_word(&file.stem).is_some() {
            draft.require(kind);
        } else if draft.jumps().iter().any(|jump| jump.is_ladder() != (kind == Kind::Ladder)) {
            return Ok(None);
        }
        halves.push((file, draft));
    }
    let [first, second] = files.map(BoardFile::short_name);
    let mut notes = vec![Note::about(name, &format!("{first} and {second} are read as one board"))];
    let (mut layout, mut columns) = (Layout::new(0, [] as [Jump; 0]), None);
    let goal = halves.iter().find_map(|(_, draft)| draft.goal);
    let size = halves.iter().find_map(|(_, draft)| draft.size.stated);
    for (file, mut draft) in halves {
        if let Some((size, _)) = size {
            draft.set_size(draft.size.stated.map_or(0, |(_, at)| at), &size.to_string());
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
        .map_err(|error| InputError::about(name, &error.problems()[0]))?;
    if let Some(columns) = columns {
        board = board.with_columns(columns);
    }
    Ok(Some(Loaded::new(board, merge_repeats(notes))))
}
