//! Workbooks (`.xlsx`, `.ods`). Each sheet becomes the text of a table, with a line for each row.

mod limits;

use std::io::Cursor;

use calamine::{Data, DataRef, Ods, Reader, SheetType, SheetVisible, Xlsx};

use super::file::BoardFile;
use super::messages::{InputError, Note};
use limits::{Budget, MOST_SHEETS};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Both formats are ZIP archives.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The sheets that hold anything, in order, and a warning for each that is hidden.
pub(super) fn sheets(
    name: &str,
    bytes: &[u8],
) -> std::result::Result<(Vec<BoardFile>, Vec<Note>), InputError> {
    let sheets = read(bytes).map_err(|error| {
        let problem = "it cannot be read as an .xlsx or .ods workbook";
        InputError::about(name, format!("{problem}: {error}; mend it, or save it as CSV"))
    })?;
    let (mut files, mut notes) = (Vec::new(), Vec::new());
    for sheet in sheets.into_iter().filter(|sheet| !sheet.cells.is_empty()) {
        let is_visible = sheet.is_visible;
        let file = BoardFile::of_sheet(name, sheet.name, as_table(sheet.cells));
        if is_visible {
            files.push(file);
        } else {
            notes
                .push(Note::about(&file.name, "the sheet is hidden, and is passed over").warning());
        }
    }
    Ok((files, notes))
}

/// A row and a column from 0, and the text there.
type Cell = ((u32, u32), String);

struct Sheet {
    name: String,
    is_visible: bool,
    /// Those that are not empty.
    cells: Vec<Cell>,
}

fn read(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let is_ods = limits::check_archive(bytes)?;
    let mut budget = Budget::default();
    if is_ods {
        each_sheet(Ods::new(Cursor::new(bytes))?, |book, name| {
            let range = book.worksheet_range(name)?;
            let (top, left) = range.start().unwrap_or_default();
            let place = |row: usize, column: usize| (top + row as u32, left + column as u32);
            Ok(range.used_cells().map(|(row, col, data)| (place(row, col), text(data))).collect())
        })
    } else {
        // Cell by cell, as a range would fill all the space up to the farthest.
        each_sheet(Xlsx::new(Cursor::new(bytes))?, |book, name| {
            let (mut reader, mut cells) = (book.worksheet_cells_reader(name)?, Vec::new());
            budget.begin_sheet();
            while let Some(cell) = reader.next_cell_with_formula_metadata()? {
                let text = match cell.value {
                    // A script writes formulas without their values; those must not vanish.
                    DataRef::Empty if cell.formula.is_some() => UNSAVED_FORMULA.into(),
                    value => text(&value.into()),
                };
                if !text.is_empty() {
                    budget.reach(u64::from(cell.pos.0) + 1, u64::from(cell.pos.1) + 1)?;
                    budget.spend(1, text.len() as u64)?;
                    cells.push((cell.pos, text));
                }
            }
            Ok(cells)
        })
    }
}

/// What stands for a formula whose value the file lacks.
pub(super) const UNSAVED_FORMULA: &str = "#FORMULA!";

fn each_sheet<'a, R: Reader<Cursor<&'a [u8]>>>(
    mut book: R,
    mut cells: impl FnMut(&mut R, &str) -> Result<Vec<Cell>>,
) -> Result<Vec<Sheet>> {
    let mut listed = book.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if listed.len() > MOST_SHEETS {
        return Err(format!("it has more than the limit of {MOST_SHEETS} sheets").into());
    }
    let read = |sheet: calamine::Sheet| {
        let is_visible = sheet.visible == SheetVisible::Visible;
        Ok(Sheet { cells: cells(&mut book, &sheet.name)?, is_visible, name: sheet.name })
    };
    listed.into_iter().map(read).collect()
}

/// A date or a time is stored as a number, but is no square: `4-14` and `4:14` become such.
fn text(data: &Data) -> String {
    let Data::DateTime(date) = data else { return data.to_string() };
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    match (hour, minute, second) {
        (0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
        _ => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
    }
}

fn as_table(mut cells: Vec<Cell>) -> String {
    cells.sort_by_key(|&(place, _)| place);
    let (mut table, mut row, mut column) = (String::new(), 0, 0);
    for ((cell_row, cell_column), text) in cells {
        if cell_row > row {
            table += &"\n".repeat((cell_row - row) as usize);
            (row, column) = (cell_row, 0);
        }
        table += &"\t".repeat((cell_column - column) as usize);
        column = cell_column;
        let text = text.replace(|c: char| c.is_whitespace() || c == '\0', " ");
        table +=
            &if text.contains('"') { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
    }
    table
}
