//! Tables as CSV, as JSON and for the terminal.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};

use ladders_engine::text::{looks_like_formula, printable};
use serde::Serializer;
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::cell::{Cell, ColumnType};
use super::table::{Column, Table};

/// The columns that terminal output fits in.
pub const WIDTH: usize = 80;
const GAP: &str = "  ";
/// Wider cells are wrapped, so that any two columns fit side by side.
const WIDEST_CELL: usize = (WIDTH - GAP.len()) / 2;
/// Longer tables are laid out a page at a time, in constant memory.
const PAGE_ROWS: usize = 10_000;
/// The leading columns among which a row's name is sought.
const MOST_KEYS: usize = 4;

/// How a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[allow(missing_docs, reason = "--help would print them")]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

impl Table<'_> {
    /// Writes the table, in constant memory however long it is.
    pub(crate) fn write(self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => write_aligned(self, out),
            Format::Csv => {
                let header = self.columns.into_iter().map(|column| Cell::Text(column.name));
                write_csv_rows([header.collect()].into_iter().chain(self.rows), out)
            }
            Format::Json => write_json(self, out),
        }
    }
}

pub fn write_csv_rows(
    rows: impl Iterator<Item = Vec<Cell>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut text = String::new();
    for row in rows {
        for cell in &row {
            writer.write_field(csv_field(cell, &mut text)).map_err(csv_error)?;
        }
        writer.write_record(None::<&str>).map_err(csv_error)?;
    }
    writer.flush()
}

/// Writes a cell over `field`. A leading apostrophe keeps a spreadsheet from running text as a
/// formula.
pub fn csv_field<'a>(cell: &Cell, field: &'a mut String) -> &'a str {
    field.clear();
    if matches!(cell, Cell::Text(text) if looks_like_formula(text)) {
        field.push('\'');
    }
    cell.push_in_full(field);
    field
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
pub fn csv_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// A list of objects, one a line.
fn write_json(table: Table, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "[")?;
    for (index, row) in table.rows.enumerate() {
        write!(out, "{}\n  ", if index == 0 { "" } else { "," })?;
        let names = table.columns.iter().map(Column::name);
        serde_json::Serializer::new(&mut *out).collect_map(names.zip(&row))?;
    }
    writeln!(out, "\n]")
}

/// Writes prose within the terminal's width.
pub fn write_paragraph(text: &str, out: &mut dyn Write) -> io::Result<()> {
    for line in wrap(&printable(text), WIDTH) {
        writeln!(out, "{line}")?;
    }
    Ok(())
}

/// Lines break after a space, or after a slash, which parts the words of a label.
fn wrap(text: &str, width: usize) -> Vec<Cow<'_, str>> {
    let words =
        WordSeparator::Custom(|line| Box::new(line.split_inclusive([' ', '/']).map(Word::from)));
    let options = Options::new(width).word_separator(words);
    textwrap::wrap(text, options.word_splitter(WordSplitter::NoHyphenation))
}

/// A column that is ready to print.
struct Printed {
    /// The heading comes first.
    cells: Vec<String>,
    width: usize,
    is_text: bool,
    drop_order: u8,
}

impl Printed {
    /// Text stands to the left and numbers to the right.
    fn new<'a>(head: &Column, cells: impl Iterator<Item = &'a Cell> + Clone) -> Self {
        let is_text = match head.column_type() {
            ColumnType::Mixed => cells.clone().any(|c| matches!(c, Cell::Text(_) | Cell::Truth(_))),
            ColumnType::Text | ColumnType::Truth => !head.is_formatted,
            ColumnType::Whole | ColumnType::Real => false,
        };
        let cells: Vec<_> =
            [head.name.clone()].into_iter().chain(cells.map(Cell::in_short)).collect();
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0).min(WIDEST_CELL);
        Self { cells, width, is_text, drop_order: head.drop_order }
    }

    fn is_blank(&self) -> bool {
        self.cells.len() > 1 && self.cells[1..].iter().all(String::is_empty)
    }
}

fn write_aligned(mut table: Table, out: &mut dyn Write) -> io::Result<()> {
    // Formatted figures are of a study that is in memory anyway.
    let is_formatted = table.columns.iter().any(|column| column.is_formatted);
    let page_rows = if is_formatted { usize::MAX } else { PAGE_ROWS };
    let mut page: Vec<Vec<Cell>> = table.rows.by_ref().take(page_rows).collect();
    loop {
        let column = |(index, head)| Printed::new(head, page.iter().map(move |row| &row[index]));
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
fn write_columns(mut columns: Vec<Printed>, out: &mut dyn Write) -> io::Result<()> {
    columns.retain(|column| !column.is_blank());
    while width_of(columns.iter()) > WIDTH
        && let Some(drop_order) = columns
            .iter()
            .map(|column| column.drop_order)
            .max()
            .filter(|&drop_order| drop_order > 0)
    {
        columns.retain(|column| column.drop_order != drop_order);
    }
    let Some(first) = columns.first() else { return Ok(()) };
    let mut block = vec![first];
    for (index, column) in columns.iter().enumerate().skip(1) {
        let overflows =
            |block: &[&Printed]| width_of(block.iter().copied().chain([column])) > WIDTH;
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
fn keys(columns: &[Printed]) -> Vec<&Printed> {
    let distinct_rows = |keys: &[&Printed]| {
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

fn width_of<'a>(columns: impl Iterator<Item = &'a Printed>) -> usize {
    columns.map(|column| column.width + GAP.len()).sum::<usize>().saturating_sub(GAP.len())
}

fn write_block(columns: &[&Printed], out: &mut dyn Write) -> io::Result<()> {
    for row in 0..columns[0].cells.len() {
        let cells: Vec<Vec<Cow<str>>> =
            columns.iter().map(|column| wrap(&column.cells[row], column.width)).collect();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let padded = columns.iter().zip(&cells).map(|(column, lines)| {
                let text = lines.get(line).map_or("", Cow::as_ref);
                let padding = " ".repeat(column.width.saturating_sub(text.width()));
                if column.is_text { format!("{text}{padding}") } else { padding + text }
            });
            writeln!(out, "{}", padded.collect::<Vec<_>>().join(GAP).trim_end())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_inside_long_ones() {
        assert_eq!(wrap("one two three", 7), ["one two", "three"]);
        assert_eq!(wrap("ab/cd/efghijk", 5), ["ab/", "cd/", "efghi", "jk"]);
        assert_eq!(wrap("蛇蛇蛇", 5), ["蛇蛇", "蛇"]);
    }
}
