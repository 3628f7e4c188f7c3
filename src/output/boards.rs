//! The table of `boards.csv`.

use std::collections::HashSet;

use ladders_engine::board::{Board, Jump};

use super::{Cell, Table};
use crate::analysis::{Entry, Study};

const OWN_COLUMNS: [&str; 7] = ["board", "size", "goal", "snakes", "ladders", "climb", "drop"];

pub(super) fn table(study: &Study) -> Table<'_> {
    let boards = study.entries().chunk_by(|a, b| a.board_name() == b.board_name());
    of_each(study, boards.map(|entries| &entries[0]))
}

/// A row for the board of each of these entries.
pub(super) fn of_each<'a>(
    study: &'a Study,
    entries: impl IntoIterator<Item = &'a Entry> + 'a,
) -> Table<'a> {
    let mut table = Table::of(entries.into_iter().map(|entry| entry.setup().board()))
        .column("board", |board| board.name())
        .column("size", |board| board.size())
        .column("goal", |board| board.goal())
        .column("snakes", |board| lengths(board, false).count())
        .column("ladders", |board| lengths(board, true).count())
        .column("climb", |board| lengths(board, true).sum::<u64>())
        .column("drop", |board| lengths(board, false).sum::<u64>());
    let attributes = study.request().boards.iter().flat_map(Board::attributes);
    let mut keys = HashSet::new();
    let mut names: HashSet<String> = OWN_COLUMNS.map(String::from).into();
    for (key, _) in attributes.filter(|(key, _)| keys.insert(key)) {
        let mut name = Cell::from(key.as_str()).in_full();
        while !names.insert(name.to_lowercase()) {
            name.insert_str(0, "own_");
        }
        table = table.column(&name, move |&board| {
            board.attributes().iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
        });
    }
    table.build()
}

fn lengths(board: &Board, of_ladders: bool) -> impl Iterator<Item = u64> {
    let jumps = board.jumps().iter().filter(move |jump| jump.is_ladder() == of_ladders);
    jumps.map(|&Jump { from, to }| from.abs_diff(to).into())
}
