//! Tables as CSV.

use std::io::{self, Write};

use super::{Cell, Table};

pub(super) fn write(table: Table, out: &mut dyn Write) -> io::Result<()> {
    let header = table.columns.into_iter().map(|column| Cell::Text(column.name)).collect();
    write_rows([header].into_iter().chain(table.rows), out)
}

pub fn write_rows(rows: impl Iterator<Item = Vec<Cell>>, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        writer.write_record(row.iter().map(field)).map_err(io_error)?;
    }
    writer.flush()
}

/// A leading apostrophe keeps a spreadsheet from running text as a formula.
pub fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        _ => cell.in_full(),
    }
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
pub fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
