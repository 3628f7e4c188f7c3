//! Tables as CSV.

use std::io::{self, Write};

use ladders_engine::text::looks_like_formula;

use super::{Cell, Table};

pub(super) fn write(table: Table, out: &mut dyn Write) -> io::Result<()> {
    let header = table.columns.into_iter().map(|column| Cell::Text(column.name)).collect();
    write_rows([header].into_iter().chain(table.rows), out)
}

pub fn write_rows(rows: impl Iterator<Item = Vec<Cell>>, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut text = String::new();
    for row in rows {
        for cell in &row {
            writer.write_field(field(cell, &mut text)).map_err(io_error)?;
        }
        writer.write_record(None::<&str>).map_err(io_error)?;
    }
    writer.flush()
}

/// Writes a cell over `field`. A leading apostrophe keeps a spreadsheet from running text as a
/// formula.
pub fn field<'a>(cell: &Cell, field: &'a mut String) -> &'a str {
    field.clear();
    if matches!(cell, Cell::Text(text) if looks_like_formula(text)) {
        field.push('\'');
    }
    cell.push_in_full(field);
    field
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
pub fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
