//! The numbered grid: a list of rows that holds, on each square, where its jump ends.

use super::tree::{Shape, Value};
use crate::draft::Draft;
use crate::words::{self, Kind};

/// Whether a cell is the mark of a square with no jump, -1.
pub(super) fn is_plain(cell: Value) -> bool {
    cell.text().strip_prefix('-').and_then(words::number) == Some(1)
}

/// Rows with a plain square among them. Rows of two are pairs, unless there are just two.
pub(super) fn is_grid(value: Value) -> bool {
    let rows = value.children();
    rows.clone().all(|row| row.shape() == Shape::List)
        && rows.clone().flat_map(Value::children).any(is_plain)
        && (rows.clone().count() == 2 || rows.clone().any(|row| row.children().count() > 2))
}

pub(super) fn read(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let height = value.children().count();
    let width = value.children().next().map_or(0, |row| row.children().count());
    let mut lengths = value.children().map(|row| (row.at(), row.children().count()));
    if let Some((at, length)) = lengths.find(|&(_, length)| length != width) {
        let problem =
            format!("this row of the grid has {length} squares, but the first has {width}");
        return draft.fault(at, format!("{problem}; make them equal"));
    }
    let note = format!(
        "this is read as a grid of {width} by {height} squares, numbered back and forth from the \
         bottom left"
    );
    draft.note(value.at(), note);
    draft.set_size(value.at(), &(width * height).to_string());
    for (row, level) in value.children().zip((0..height).rev()) {
        for (column, cell) in row.children().enumerate() {
            let along = if level % 2 == 0 { column + 1 } else { width - column };
            if !is_plain(cell) && !draft.should_stop() {
                draft.jump(cell.at(), &(level * width + along).to_string(), cell.text(), kind);
            }
        }
    }
}
