//! Tables for the terminal, never wider than its 80 columns.

use std::collections::HashSet;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Cell, ColumnType, Table};
use crate::output::wrap::{WIDTH, wrap};

const GAP: &str = "  ";
/// Wider cells are wrapped, so that any two columns fit side by side.
const WIDEST_CELL: usize = (WIDTH - GAP.len()) / 2;
/// Longer tables are laid out a page at a time, in constant memory.
const PAGE_ROWS: usize = 10_000;
/// The leading columns among which a row's name is sought.
const MOST_KEYS: usize = 4;

/// A column that is ready to print.
struct Column {
    /// The heading comes first.
    cells: Vec<String>,
    width: usize,
    is_text: bool,
    rank: u8,
}

impl Column {
    /// Text stands to the left and numbers to the right.
    fn new<'a>(head: &super::Column, cells: impl Iterator<Item = &'a Cell> + Clone) -> Self {
        let is_text = match head.column_type() {
            ColumnType::Mixed => cells.clone().any(|c| matches!(c, Cell::Text(_) | Cell::Truth(_))),
            ColumnType::Text | ColumnType::Truth => !head.is_formatted,
            ColumnType::Whole | ColumnType::Real => false,
        };
        let cells: Vec<_> =
            [head.name.clone()].into_iter().chain(cells.map(Cell::in_short)).collect();
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0).min(WIDEST_CELL);
        Self { cells, width, is_text, rank: head.rank }
    }

    fn is_blank(&self) -> bool {
        self.cells.len() > 1 && self.cells[1..].iter().all(String::is_empty)
    }
}

pub(super) fn write(mut table: Table, out: &mut dyn Write) -> io::Result<()> {
    // Formatted figures are of a study that is in memory anyway.
    let is_formatted = table.columns.iter().any(|column| column.is_formatted);
    let page_rows = if is_formatted { usize::MAX } else { PAGE_ROWS };
    let mut page: Vec<Vec<Cell>> = table.rows.by_ref().take(page_rows).collect();
    loop {
        let column = |(index, head)| Column::new(head, page.iter().map(move |row| &row[index]));
        write_columns(table.columns.iter().enumerate().map(column).collect(), out)?;
        page = table.rows.by_ref().take(page_rows).collect();
        if page.is_empty() {
            return Ok(());
        }
        writeln!(out)?;
    }
}

/// Leaves out blank columns, then optional ones until the rest fit. What is still too wide goes
/// on in further blocks, each beside the columns that name the rows.
fn write_columns(mut columns: Vec<Column>, out: &mut dyn Write) -> io::Result<()> {
    columns.retain(|column| !column.is_blank());
    while width_of(columns.iter()) > WIDTH
        && let Some(rank) = columns.iter().map(|column| column.rank).max().filter(|&rank| rank > 0)
    {
        columns.retain(|column| column.rank != rank);
    }
    let Some(first) = columns.first() else { return Ok(()) };
    let mut block = vec![first];
    for (index, column) in columns.iter().enumerate().skip(1) {
        let overflows = |block: &[&Column]| width_of(block.iter().copied().chain([column])) > WIDTH;
        if overflows(&block) {
            write_block(&block, out)?;
            writeln!(out)?;
            block = keys(&columns[..index]);
            while overflows(&block) {
                block.remove(1);
            }
        }
        block.push(column);
    }
    write_block(&block, out)
}

/// The first column, and those of the next few that help to tell the rows apart.
fn keys(columns: &[Column]) -> Vec<&Column> {
    let distinct_rows = |keys: &[&Column]| {
        let row = |row: usize| keys.iter().map(|key| &key.cells[row]).collect::<Vec<_>>();
        (1..keys[0].cells.len()).map(row).collect::<HashSet<_>>().len()
    };
    let mut keys = vec![&columns[0]];
    for column in columns.iter().take(MOST_KEYS).skip(1) {
        let before = distinct_rows(&keys);
        keys.push(column);
        if distinct_rows(&keys) == before {
            keys.pop();
        }
    }
    keys
}

fn width_of<'a>(columns: impl Iterator<Item = &'a Column>) -> usize {
    columns.map(|column| column.width + GAP.len()).sum::<usize>().saturating_sub(GAP.len())
}

fn write_block(columns: &[&Column], out: &mut dyn Write) -> io::Result<()> {
    for row in 0..columns[0].cells.len() {
        let cells: Vec<Vec<String>> =
            columns.iter().map(|column| wrap(&column.cells[row], column.width)).collect();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let padded = columns.iter().zip(&cells).map(|(column, lines)| {
                let text = lines.get(line).map_or("", String::as_str);
                let padding = " ".repeat(column.width.saturating_sub(text.width()));
                if column.is_text { format!("{text}{padding}") } else { padding + text }
            });
            writeln!(out, "{}", padded.collect::<Vec<_>>().join(GAP).trim_end())?;
        }
    }
    Ok(())
}
