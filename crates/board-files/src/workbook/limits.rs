//! What a workbook may unpack to. A few bytes can stand for gigabytes, by compression, by a cell in
//! a far corner, or by a count of repeats.

use std::io::{Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use super::Result;

pub(super) const MOST_SHEETS: usize = 1000;
const MOST_BYTES: u64 = 64 << 20;
const MOST_CELLS: u64 = 4_000_000;

/// What all the sheets have taken so far.
#[derive(Default)]
pub(super) struct Budget {
    bytes: u64,
    cells: u64,
    /// The extent of the earlier sheets together, and the rows and columns of this one.
    earlier_extent: u64,
    rows: u64,
    columns: u64,
}

impl Budget {
    pub fn begin_sheet(&mut self) {
        self.earlier_extent += std::mem::take(&mut self.rows) * std::mem::take(&mut self.columns);
    }

    /// Takes in a filled cell at that row and column, counted from 1.
    pub fn reach(&mut self, row: u64, column: u64) -> Result<()> {
        (self.rows, self.columns) = (self.rows.max(row), self.columns.max(column));
        if self.rows.saturating_mul(self.columns) > MOST_CELLS - self.earlier_extent {
            let (rows, columns) = (self.rows, self.columns);
            let extent = format!("a sheet reaches row {rows} and column {columns}");
            return Err(format!("{extent}, past the limit of {MOST_CELLS} cells in all").into());
        }
        Ok(())
    }

    pub fn spend(&mut self, cells: u64, bytes: u64) -> Result<()> {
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

/// Unpacks every part, as the sizes that an archive states may be false. Returns whether it is an
/// `.ods`.
pub(super) fn check_archive(bytes: &[u8]) -> Result<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let (mut budget, mut part, mut is_ods) = (Budget::default(), Vec::new(), false);
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        part.clear();
        file.by_ref().take(MOST_BYTES + 1 - budget.bytes).read_to_end(&mut part)?;
        budget.spend(0, part.len() as u64)?;
        if file.name_raw().eq_ignore_ascii_case(b"content.xml") {
            check_repeats(&part)?;
            is_ods = true;
        }
    }
    Ok(is_ods)
}

/// `calamine` writes out all that an `.ods` repeats before it gives a cell, so that is counted
/// first.
fn check_repeats(content: &[u8]) -> Result<()> {
    let (mut reader, mut budget) = (quick_xml::Reader::from_reader(content), Budget::default());
    let (mut row, mut column, mut row_repeats) = (0_u64, 0_u64, 1);
    // How often the cell that is being read stands in the sheet, and the empty cells before it.
    let (mut copies, mut gap) = (0_u64, 0);
    loop {
        let start = reader.buffer_position();
        let mut spaces = 0;
        match reader.read_event()? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => {
                    budget.begin_sheet();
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
                    if is_filled(&tag) {
                        budget.reach(row, column)?;
                        (copies, gap) = (repeats * row_repeats, 0);
                        budget.spend(copies, 0)?;
                    }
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

fn is_filled(tag: &BytesStart) -> bool {
    let gives_value = |name: &str| name.contains("value") || name == "table:formula";
    let mut attributes = tag.attributes();
    attributes.with_checks(false).any(|found| found.map_or(true, |found| gives_value(found.key.0)))
}
