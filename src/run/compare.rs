//! Where a stored CSV file or tally first departs from the one that is made now.

use std::io::{self, BufRead, Read, Write};

use ladders_engine::tally::Tally;
use serde_json::value::RawValue;

/// A stored line is read no further than this beyond the length that it should have.
const SLACK: u64 = 1 << 12;

/// Of the value, or of 1 if that is more. The solver promises a tenth of this.
const TOLERANCE: f64 = 1e-8;
/// The columns that are filled only where solving is cheap.
const OPTIONAL: [&str; 2] = ["exact_turns_mean", "exact_difference"];
/// The columns that release 0.1.0 filled from too few games for them to hold.
const WITHDRAWN: [&str; 5] = ["turns_se", "turns_ci_low", "turns_ci_high", "ci_low", "ci_high"];
/// It follows from columns that are compared, and magnifies their last digits.
const DERIVED: &str = "z";

/// How closely a stored file must match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Match {
    Bytes,
    /// In the columns that it has, as [`is_same_figure`] judges.
    Figures,
}

/// Compares what is written to it with a stored CSV file, a line at a time.
pub struct CsvCheck<R> {
    stored: R,
    closeness: Match,
    /// The name of each column to compare, with its place in the lines that are written.
    columns: Vec<(String, usize)>,
    /// Whether the file is another release's distribution, in which faint rows may come and go.
    allows_faint_rows: bool,
    /// The line that is being written.
    line: Vec<u8>,
    /// The stored line to compare, if it has been read, and its number from 1.
    waiting: Option<Vec<u8>>,
    number: u64,
    found: Option<String>,
}

impl<R: BufRead> CsvCheck<R> {
    /// The first difference between `stored` and what `write` writes.
    pub fn run(
        stored: R,
        closeness: Match,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Option<String>> {
        let mut check = Self {
            stored,
            closeness,
            columns: Vec::new(),
            allows_faint_rows: false,
            line: Vec::new(),
            waiting: None,
            number: 1,
            found: None,
        };
        match write(&mut check).and_then(|()| check.end_line()) {
            Err(error) if check.found.is_none() => Err(error),
            _ => Ok(check.found),
        }
    }

    fn end_line(&mut self) -> io::Result<()> {
        let mut stored = self.next_stored()?;
        if self.number == 1 {
            self.choose_columns(&stored);
        }
        while self.allows_faint_rows && stored != self.line {
            let (theirs, ours) = (cells(&stored), cells(&self.line));
            if theirs.get(..2) == ours.get(..2) {
                break;
            } else if is_faint(&theirs) {
                (stored, self.number) = (self.next_stored()?, self.number + 1);
            } else if is_faint(&ours) {
                self.waiting = Some(stored);
                self.line.clear();
                return Ok(());
            } else {
                break;
            }
        }
        if stored != self.line && self.found.is_none() {
            self.found = self.judge(&stored).map(|found| format!("line {}{found}", self.number));
        }
        self.line.clear();
        self.number += 1;
        if self.found.is_some() { Err(io::Error::other("a difference")) } else { Ok(()) }
    }

    fn next_stored(&mut self) -> io::Result<Vec<u8>> {
        if let Some(stored) = self.waiting.take() {
            return Ok(stored);
        }
        let mut stored = Vec::with_capacity(self.line.len());
        (&mut self.stored).take(self.line.len() as u64 + SLACK).read_until(b'\n', &mut stored)?;
        Ok(stored)
    }

    fn choose_columns(&mut self, stored_header: &[u8]) {
        let ours = cells(&self.line);
        self.allows_faint_rows = self.closeness == Match::Figures
            && ours.get(2..4).is_some_and(|names| names == ["games", "share"]);
        let names =
            if self.closeness == Match::Bytes { ours.clone() } else { cells(stored_header) };
        // A column that is gone gets a place that no line has.
        let place = |name: &String| ours.iter().position(|our| our == name).unwrap_or(usize::MAX);
        self.columns = names.iter().map(|name| (name.clone(), place(name))).collect();
    }

    /// What is wrong with a stored line whose bytes differ.
    fn judge(&self, stored: &[u8]) -> Option<String> {
        if stored.is_empty() {
            return Some(": the file ends too soon".into());
        } else if self.line.is_empty() {
            return Some(format!(": {} is extra", quoted(&String::from_utf8_lossy(stored))));
        }
        let (theirs, ours) = (cells(stored), cells(&self.line));
        for (cell, (name, place)) in theirs.iter().zip(&self.columns) {
            let Some(now) = ours.get(*place) else {
                return Some(format!(": this release has no column {}", quoted(name)));
            };
            if cell != now && (self.closeness == Match::Bytes || !is_same_figure(name, cell, now)) {
                return Some(format!(", column {name}: {}", both(&quoted(cell), &quoted(now))));
            }
        }
        if theirs.len() != self.columns.len() {
            let cells = format!("{} cells", theirs.len());
            return Some(format!(": {}", both(&cells, &self.columns.len().to_string())));
        }
        let looks = ": the values agree, but not the line end or quoting";
        (self.closeness == Match::Bytes).then(|| looks.into())
    }
}

impl<R: BufRead> Write for CsvCheck<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if piece.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether a cell of another release says the same as today's. Releases may solve more scenarios,
/// or in another order of operations; all that was counted stays.
fn is_same_figure(column: &str, stored: &str, now: &str) -> bool {
    let is_count = |cell: &str| cell.parse::<u64>().is_ok();
    match (stored.parse::<f64>(), now.parse::<f64>()) {
        _ if column == DERIVED => true,
        _ if is_count(stored) && is_count(now) => false,
        (Ok(stored), Ok(now)) => (stored - now).abs() <= TOLERANCE * now.abs().max(1.0),
        _ if WITHDRAWN.contains(&column) => now.is_empty(),
        _ => OPTIONAL.contains(&column) && (stored.is_empty() || now.is_empty()),
    }
}

/// Whether a row of a distribution is solved, with a share that is 0 within the tolerance. Where a
/// solver stops listing those depends on its last digits.
fn is_faint(row: &[String]) -> bool {
    matches!(row, [_, _, games, share, ..]
        if games.is_empty() && share.parse().is_ok_and(|share: f64| share.abs() <= TOLERANCE))
}

fn cells(line: &[u8]) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line);
    let record = reader.byte_records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| String::from_utf8_lossy(cell).into_owned()).collect()
}

fn quoted(text: &str) -> String {
    format!("{:?}", text.trim_end_matches('\n').chars().take(100).collect::<String>())
}

fn both(stored: &str, now: &str) -> String {
    format!("stored {stored}, but it should be {now}")
}

/// The path to the first count that differs, such as `turns.sum`, with both values.
pub fn in_tallies(stored: &Tally, played: &Tally) -> Option<String> {
    if stored == played {
        return None;
    }
    let [stored, played] =
        [stored, played].map(serde_json::to_string).map(Result::unwrap_or_default);
    Some(in_json("tally", &stored, &played))
}

/// Works on the text, as `serde_json::Value` would round the largest sums.
fn in_json(path: &str, stored: &str, played: &str) -> String {
    let (theirs, ours) = (children(stored), children(played));
    match theirs.iter().zip(&ours).find(|(a, b)| a != b) {
        Some(((step, a), (same, b))) if step == same => in_json(&format!("{path}{step}"), a, b),
        _ if theirs.is_empty() && ours.is_empty() => format!("{path}: {}", both(stored, played)),
        _ => {
            format!("{path}: {}", both(&format!("{} items", theirs.len()), &ours.len().to_string()))
        }
    }
}

fn children(json: &str) -> Vec<(String, &str)> {
    let list: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
    let map: std::collections::BTreeMap<&str, &RawValue> =
        serde_json::from_str(json).unwrap_or_default();
    let items =
        list.into_iter().enumerate().map(|(index, item)| (format!("[{index}]"), item.get()));
    items.chain(map.into_iter().map(|(name, item)| (format!(".{name}"), item.get()))).collect()
}
