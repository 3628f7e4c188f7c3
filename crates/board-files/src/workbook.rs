//! The sheets of an `.xlsx` or `.ods` workbook, as typed cells.
//!
//! A few bytes can stand for gigabytes, by compression, by a cell in a far corner or by a count of
//! repeats, so all three are held to limits.

use std::io::{Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};

use crate::cell::Form;
use crate::messages::InputError;
use crate::rows::{Sheet, SheetCell};

const MOST_SHEETS: usize = 1000;
const MOST_BYTES: u64 = 64 << 20;
const MOST_CELLS: u64 = 4_000_000;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Both formats are ZIP archives.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The sheets, in order.
pub(crate) fn sheets(name: &str, bytes: &[u8]) -> std::result::Result<Vec<Sheet>, InputError> {
    let sheets = survey(bytes).and_then(|survey| match survey {
        Survey::Xlsx { is_uncalculated } => read_xlsx(bytes, is_uncalculated),
        Survey::Ods { unsaved } => read_ods(bytes, unsaved),
    });
    sheets.map_err(|error| {
        let problem = "it cannot be read as an .xlsx or .ods workbook";
        InputError::about(name, format!("{problem}: {error}; mend it, or save it as CSV"))
    })
}

fn read_xlsx(bytes: &[u8], is_uncalculated: bool) -> Result<Vec<Sheet>> {
    let mut budget = Budget::default();
    // Cell by cell, as a range would fill all the space up to the farthest.
    each_sheet(Xlsx::new(Cursor::new(bytes))?, |book, name| {
        let (mut reader, mut cells) = (book.worksheet_cells_reader(name)?, Vec::new());
        budget.begin_sheet();
        while let Some(found) = reader.next_cell_with_formula_metadata()? {
            let ((row, column), data) = (found.pos, Data::from(found.value));
            // A script saves a formula with no value or with 0, and leaves it to a spreadsheet.
            let is_placeholder =
                data == Data::Empty || (is_uncalculated && data == Data::Float(0.0));
            let cell = match found.formula {
                Some(_) if is_placeholder => unsaved_formula(row, column),
                _ => typed_cell(row, column, &data),
            };
            if !cell.text.is_empty() {
                budget.reach(u64::from(row) + 1, u64::from(column) + 1)?;
                budget.spend(1, cell.text.len() as u64)?;
                cells.push(cell);
            }
        }
        Ok(cells)
    })
}

fn read_ods(bytes: &[u8], unsaved: Vec<Vec<SheetCell>>) -> Result<Vec<Sheet>> {
    let mut unsaved = unsaved.into_iter();
    each_sheet(Ods::new(Cursor::new(bytes))?, |book, name| {
        let range = book.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        let cells = range
            .used_cells()
            .map(|(row, column, data)| typed_cell(top + row as u32, left + column as u32, data));
        Ok(cells
            .filter(|cell| !cell.text.is_empty())
            .chain(unsaved.next().unwrap_or_default())
            .collect())
    })
}

fn each_sheet<'a, R: Reader<Cursor<&'a [u8]>>>(
    mut book: R,
    mut cells_of: impl FnMut(&mut R, &str) -> Result<Vec<SheetCell>>,
) -> Result<Vec<Sheet>> {
    let mut listed = book.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if listed.len() > MOST_SHEETS {
        return Err(format!("it has more than the limit of {MOST_SHEETS} sheets").into());
    }
    let mut sheets = Vec::new();
    for calamine::Sheet { name, visible, .. } in listed {
        let mut cells = cells_of(&mut book, &name)?;
        cells.sort_by_key(|cell| (cell.row, cell.column));
        sheets.push(Sheet { name, is_hidden: visible != SheetVisible::Visible, cells });
    }
    Ok(sheets)
}

fn unsaved_formula(row: u32, column: u32) -> SheetCell {
    SheetCell { row, column, text: "(formula)".into(), form: Form::Formula }
}

fn typed_cell(row: u32, column: u32, data: &Data) -> SheetCell {
    let (text, form) = match data {
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let time = format!("{hour:02}:{minute:02}:{second:02}");
            let text = match (hour, minute, second) {
                _ if date.is_duration() || date.as_f64() < 1.0 => time,
                (0, 0, 0) => format!("{year}-{month:02}-{day:02}"),
                _ => format!("{year}-{month:02}-{day:02} {time}"),
            };
            (text, Form::Date)
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => (text.clone(), Form::Date),
        Data::Error(error) => (error.to_string(), Form::Error),
        // A line break within a cell only wraps its text.
        Data::String(text) => (text.replace(char::is_whitespace, " "), Form::Literal),
        _ => (data.to_string(), Form::Literal),
    };
    SheetCell { row, column, text, form }
}

/// What `calamine` does not tell of a workbook.
enum Survey {
    /// Whether the workbook asks to be recalculated when it is opened.
    Xlsx { is_uncalculated: bool },
    /// For each sheet, the formulas that have no value.
    Ods { unsaved: Vec<Vec<SheetCell>> },
}

/// Unpacks every part, as the sizes that an archive states may be false.
fn survey(bytes: &[u8]) -> Result<Survey> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let (mut budget, mut part) = (Budget::default(), Vec::new());
    let (mut is_uncalculated, mut unsaved) = (false, None);
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        part.clear();
        file.by_ref().take(MOST_BYTES + 1 - budget.bytes).read_to_end(&mut part)?;
        budget.spend(0, part.len() as u64)?;
        let name = file.name_raw().to_ascii_lowercase();
        if name == b"content.xml" {
            unsaved = Some(survey_ods(&part)?);
        } else if name.ends_with(b"workbook.xml") {
            is_uncalculated |= asks_to_be_recalculated(&part)?;
        }
    }
    Ok(unsaved.map_or(Survey::Xlsx { is_uncalculated }, |unsaved| Survey::Ods { unsaved }))
}

fn asks_to_be_recalculated(workbook: &[u8]) -> Result<bool> {
    let mut reader = quick_xml::Reader::from_reader(workbook);
    loop {
        match reader.read_event()? {
            Event::Eof => return Ok(false),
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "calcPr" => {
                let asks = tag.try_get_attribute("fullCalcOnLoad")?;
                return Ok(asks.is_some_and(|asks| ["1", "true"].contains(&&*asks.value)));
            }
            _ => {}
        }
    }
}

/// Counts what an `.ods` repeats, since `calamine` writes it all out before it gives a cell, and
/// finds each sheet's formulas that have no value.
fn survey_ods(content: &[u8]) -> Result<Vec<Vec<SheetCell>>> {
    let (mut reader, mut budget) = (quick_xml::Reader::from_reader(content), Budget::default());
    let mut sheets: Vec<Vec<SheetCell>> = Vec::new();
    let (mut row, mut column, mut row_repeats) = (0_u64, 0_u64, 1);
    // How often the cell that is being read stands in the sheet, and the empty cells before it.
    let (mut copies, mut gap) = (0_u64, 0);
    let mut is_in_unsaved = false;
    loop {
        let start = reader.buffer_position();
        let mut spaces = 0;
        match reader.read_event()? {
            Event::Eof => return Ok(sheets),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => {
                    budget.begin_sheet();
                    sheets.push(Vec::new());
                    (row, copies) = (0, 0);
                }
                "table:table-row" => {
                    row_repeats = count(&tag, "table:number-rows-repeated")?;
                    (row, column, copies, gap) = (row + row_repeats, 0, 0, 0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(&tag, "table:number-columns-repeated")?;
                    column += repeats;
                    budget.spend(gap, 0)?;
                    (copies, gap) = (0, repeats);
                    let has_value = has_attribute(&tag, |name| name.contains("value"));
                    is_in_unsaved =
                        !has_value && has_attribute(&tag, |name| name == "table:formula");
                    if has_value || is_in_unsaved {
                        budget.reach(row.max(1), column)?;
                        (copies, gap) = (repeats * row_repeats, 0);
                        budget.spend(copies, 0)?;
                    }
                    if let Some(sheet) = sheets.last_mut().filter(|_| is_in_unsaved) {
                        sheet
                            .push(unsaved_formula(row.saturating_sub(1) as u32, column as u32 - 1));
                    }
                }
                // A formula whose value is empty text has no attribute for it, but has a paragraph.
                "text:p" if is_in_unsaved => {
                    sheets.last_mut().and_then(Vec::pop);
                    is_in_unsaved = false;
                }
                "text:s" => spaces = count(&tag, "text:c")?,
                _ => {}
            },
            _ => {}
        }
        budget.spend(0, copies.saturating_mul(reader.buffer_position() - start + spaces))?;
    }
}

fn count(tag: &BytesStart, name: &str) -> Result<u64> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(1) };
    Ok(attribute.value.parse::<u32>()?.max(1).into())
}

/// A damaged attribute counts as any.
fn has_attribute(tag: &BytesStart, is_named: fn(&str) -> bool) -> bool {
    tag.attributes()
        .with_checks(false)
        .any(|found| found.map_or(true, |found| is_named(found.key.0)))
}

/// What all the sheets have taken so far.
#[derive(Default)]
struct Budget {
    bytes: u64,
    cells: u64,
    /// The extent of the earlier sheets together, and the rows and columns of this one.
    earlier_extent: u64,
    rows: u64,
    columns: u64,
}

impl Budget {
    fn begin_sheet(&mut self) {
        self.earlier_extent += std::mem::take(&mut self.rows) * std::mem::take(&mut self.columns);
    }

    /// Takes in a filled cell at that row and column, counted from 1.
    fn reach(&mut self, row: u64, column: u64) -> Result<()> {
        (self.rows, self.columns) = (self.rows.max(row), self.columns.max(column));
        if self.rows.saturating_mul(self.columns) > MOST_CELLS - self.earlier_extent {
            let extent = format!("a sheet reaches row {} and column {}", self.rows, self.columns);
            return Err(format!("{extent}, past the limit of {MOST_CELLS} cells in all").into());
        }
        Ok(())
    }

    fn spend(&mut self, cells: u64, bytes: u64) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        self.bytes = self.bytes.saturating_add(bytes);
        if self.cells > MOST_CELLS {
            Err(format!("it has more than the limit of {MOST_CELLS} cells").into())
        } else if self.bytes > MOST_BYTES {
            Err("it unpacks to more than the limit of 64 MiB".into())
        } else {
            Ok(())
        }
    }
}
