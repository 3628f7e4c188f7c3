//! The rows of a table, from a sheet's cells or from text with any usual separator.

use std::cell::OnceCell;

use crate::cell::{self, Cell, Form, Token, has_digit};
use crate::messages::{Place, Remark, shorten};
use crate::names::Kind;

/// In the order that settles a tie: `4,0;14,0` has decimal commas.
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
/// How many lines decide the separator.
const LINES_LOOKED_AT: usize = 2000;
const LONGEST_ROW: usize = 1 << 16;
const MOST_ROWS: usize = 2_500_000;
const MOST_CELLS: usize = 16_000_000;

pub(crate) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// Those that are not empty, by row and then by column.
    pub cells: Vec<SheetCell>,
}

pub(crate) struct SheetCell {
    /// From 0.
    pub row: u32,
    pub column: u32,
    pub text: String,
    pub form: Form,
}

pub(crate) struct Row<'a> {
    pub at: Place,
    /// The row as it stands in a text file. A sheet's has none.
    pub line: &'a str,
    /// The cells up to the last that holds anything, without a trailing comment.
    pub cells: Vec<Cell<'a>>,
    /// How many empty cells follow them.
    pub padding: usize,
    tokens: OnceCell<Vec<Token<'a>>>,
}

impl<'a> Row<'a> {
    pub fn new(at: Place, line: &'a str, mut cells: Vec<Cell<'a>>) -> Self {
        let padding = std::iter::from_fn(|| cells.pop_if(|cell| cell.is_empty())).count();
        Self { at, line, cells, padding, tokens: OnceCell::new() }
    }

    /// The cells that hold anything, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, Cell<'a>)> {
        self.cells.iter().copied().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// The words and numbers of all the cells, for a row that no header explains.
    pub fn tokens(&self) -> &[Token<'a>] {
        self.tokens
            .get_or_init(|| self.cells.iter().flat_map(|cell| cell::tokens(cell.text)).collect())
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens().iter().map(|token| token.text)
    }

    /// The words before the first with a digit, and the rest.
    pub fn label_and_numbers(&self) -> (&[Token<'a>], &[Token<'a>]) {
        self.tokens().split_at(self.words().take_while(|word| !has_digit(word)).count())
    }

    /// The words before the first with a digit, as one text.
    pub fn label(&self) -> String {
        self.words().take_while(|word| !has_digit(word)).collect::<Vec<_>>().join(" ")
    }

    /// The words as cells, where spaces part the columns.
    pub fn words_as_cells(&self) -> Vec<Cell<'a>> {
        self.words().map(|word| Cell::in_table(word, Form::Bare)).collect()
    }

    /// The row as a message quotes it.
    pub fn shown(&self) -> String {
        if !self.line.is_empty() {
            return shorten(self.line.trim_end_matches([',', ';']));
        }
        shorten(&self.filled().map(|(_, cell)| cell.text).collect::<Vec<_>>().join(" | "))
    }

    /// The row without its `#` or `//`, if it is a comment. A quoted cell or a sheet's is a value
    /// whatever it starts with, unless it is all that the row has.
    pub fn as_comment(&self) -> Option<Self> {
        let (column, first) = self.filled().next()?;
        let text = first.text.strip_prefix('#').or(first.text.strip_prefix("//"))?;
        let is_alone = column + 1 == self.cells.len();
        if first.is_lost() || (first.form != Form::Bare && !is_alone) || shows_hashes(&self.cells) {
            return None;
        }
        let mut cells = self.cells.clone();
        cells[column].text = text;
        Some(Self { padding: self.padding, ..Self::new(self.at, self.line, cells) })
    }
}

/// Whether the cells may hold a jump.
pub(crate) fn has_two_numbers(cells: &[Cell]) -> bool {
    cells.iter().filter_map(|cell| cell.number()).nth(1).is_some()
}

/// Whether a spreadsheet wrote `###` for squares that did not fit their columns.
fn shows_hashes(cells: &[Cell]) -> bool {
    let is_hashes = |text: &str| text.len() > 1 && text.bytes().all(|byte| byte == b'#');
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    filled().nth(1).is_some()
        && filled().all(|cell| is_hashes(cell.text) || cell.number().is_some())
        && !has_two_numbers(cells)
}

#[derive(Clone, Copy)]
pub(crate) enum Rows<'a> {
    Text { text: &'a str, separator: u8 },
    Sheet(&'a Sheet),
}

impl<'a> Rows<'a> {
    pub fn of_text(text: &'a str) -> Self {
        Self::Text { text, separator: separator(text) as u8 }
    }

    /// Visits each row that holds anything, for as long as `visit` returns true.
    pub fn each(self, mut visit: impl FnMut(&Row) -> bool) -> Result<(), Remark> {
        let visit = |row: Row| row.cells.is_empty() || visit(&row);
        match self {
            Self::Text { text, separator } => each_line(text, separator, visit),
            Self::Sheet(sheet) => each_sheet_row(sheet, visit),
        }
    }
}

fn too_long(at: Place) -> Remark {
    (Some(at), "the row is longer than the limit of 64 KiB; give one jump a row".into())
}

fn each_sheet_row(sheet: &Sheet, mut visit: impl FnMut(Row) -> bool) -> Result<(), Remark> {
    for filled in sheet.cells.chunk_by(|one, next| one.row == next.row) {
        let at = filled[0].row as Place;
        let width = filled[filled.len() - 1].column as usize + 1;
        if width + filled.iter().map(|cell| cell.text.len()).sum::<usize>() > LONGEST_ROW {
            return Err(too_long(at));
        }
        let mut cells = vec![Cell::default(); width];
        for cell in filled {
            cells[cell.column as usize] = Cell::in_table(&cell.text, cell.form);
        }
        if !visit(Row::new(at, "", cells)) {
            break;
        }
    }
    Ok(())
}

fn each_line(text: &str, separator: u8, mut visit: impl FnMut(Row) -> bool) -> Result<(), Remark> {
    let too_many = |most, what| format!("the table has more than the limit of {most} {what}");
    if text.len() > MOST_CELLS
        && text.bytes().filter(|&byte| byte == separator).count() > MOST_CELLS
    {
        return Err((None, too_many(MOST_CELLS, "cells")));
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    for _ in 0..=MOST_ROWS {
        if !reader.read_record(&mut record).map_err(|error| (Some(start), error.to_string()))? {
            return Ok(());
        }
        let end = reader.position().byte() as usize;
        let whole = text.get(start..end).unwrap_or_default().trim_start_matches('\n');
        let (at, line) = (end - whole.trim_start().len(), whole.trim());
        start = end;
        if line.len() > LONGEST_ROW || record.len() > LONGEST_ROW {
            return Err(too_long(at));
        } else if line.lines().skip(1).any(looks_like_a_row) {
            let problem = "a quotation that opens here takes in rows with numbers";
            return Err((Some(at), format!("{problem}; close it on this line")));
        }
        let mut cells = typed_cells(&record, whole.as_bytes());
        if separator == b' ' {
            cells.retain(|cell| !cell.is_empty() || cell.form != Form::Bare);
        }
        if line.contains(['#', '/']) {
            cut_trailing_comment(&mut cells);
        }
        if !visit(Row::new(at, line, cells)) {
            return Ok(());
        }
    }
    Err((Some(start), too_many(MOST_ROWS, "rows")))
}

/// The parser does not say which fields were quoted, so they are traced in the `line` that it read.
fn typed_cells<'a>(record: &'a csv::StringRecord, line: &[u8]) -> Vec<Cell<'a>> {
    let mut start = 0;
    let typed = |field: &'a str| {
        let (mut length, mut form) = (field.len(), Form::Bare);
        if line.get(start) == Some(&b'"') {
            length += 2 + field.matches('"').count();
            if line.get(start + length - 1) == Some(&b'"') {
                form = Form::Literal;
            }
        }
        start += length + 1;
        Cell::in_table(field, form)
    };
    record.iter().map(typed).collect()
}

/// Whether a line inside a quoted cell may be a row that a stray quotation mark swallowed.
fn looks_like_a_row(line: &str) -> bool {
    let is_closed_here = line.matches('"').count() == 1;
    let inside = if is_closed_here { line.split('"').next().unwrap_or_default() } else { line };
    inside.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty()).nth(1).is_some()
}

/// Removes a comment that follows a number, unless a jump may stand after it.
fn cut_trailing_comment(cells: &mut Vec<Cell>) {
    let first = cells.iter().find(|cell| !cell.is_empty());
    if first.is_none_or(|cell| cell.text.starts_with(['#', '/'])) || shows_hashes(cells) {
        return;
    }
    let mut after_number = false;
    for index in 0..cells.len() {
        let Cell { text, form } = cells[index];
        let comment = comment_start(text, cells.len() == 1).filter(|_| form == Form::Bare);
        if let Some(offset) = comment.filter(|&offset| after_number || has_digit(&text[..offset])) {
            if !has_two_numbers(&cells[index + 1..]) {
                cells.truncate(index + 1);
                cells[index].text = text[..offset].trim_end();
            }
            return;
        }
        after_number |= has_digit(text);
    }
}

/// Where a comment opens in a cell. A `#` within a name, as in `Snake #2` or `C#`, opens none.
fn comment_start(text: &str, is_whole_line: bool) -> Option<usize> {
    let opens_comment = |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let stands_apart = (before.is_empty() || before.ends_with(' '))
            && (after.is_empty() || after.starts_with(' '));
        let follows_value = cell::is_number(before) || Kind::from_word(before.trim_end()).is_some();
        !after.starts_with(|c: char| c.is_ascii_digit())
            && (stands_apart || follows_value || is_whole_line)
    };
    let hash = text.match_indices('#').map(|(at, _)| at).find(opens_comment);
    hash.into_iter().chain(slashes(text)).min()
}

/// Where `//` opens a comment, which it does not in a web address.
fn slashes(text: &str) -> Option<usize> {
    text.find("//").filter(|&at| !text[..at].ends_with(':'))
}

/// The separator that most rows with numbers have outside their quotations. Rows parted by spaces
/// vote for the tab, so that a comma among them stays inside its number.
fn separator(text: &str) -> char {
    let lines = text
        .trim_start()
        .lines()
        .take(LINES_LOOKED_AT)
        .take_while(|line| line.len() <= LONGEST_ROW);
    let first = lines.clone().find(|line| line.starts_with('"')).unwrap_or_default();
    // R's `write.table` quotes its names, and parts them by spaces.
    if first.contains("\" \"") && !unquoted(first).contains(SEPARATORS) {
        return ' ';
    }
    let mut votes = [0; SEPARATORS.len()];
    for line in lines.filter(|line| has_digit(line)).map(unquoted) {
        let line = line.split('#').next().unwrap_or_default();
        let line = line[..slashes(line).unwrap_or(line.len())].trim().trim_end_matches(SEPARATORS);
        if !has_digit(line) {
            continue;
        }
        let has = SEPARATORS.map(|separator| line.contains(separator));
        votes.iter_mut().zip(has).for_each(|(votes, has)| *votes += usize::from(has));
        let mut numbers = cell::tokens(line).filter(|token| has_digit(token.text));
        if !has.contains(&true) && numbers.nth(1).is_some_and(|second| !second.is_linked) {
            votes[0] += 1;
        }
    }
    let most = votes.into_iter().max().unwrap_or_default();
    let winner = SEPARATORS.into_iter().zip(votes).find(|&(_, votes)| votes == most && most > 0);
    let present = || SEPARATORS.into_iter().find(|&separator| text.contains(separator));
    winner.map(|(separator, _)| separator).or_else(present).unwrap_or(',')
}

/// The line with each quotation as one character: a digit if it holds one.
fn unquoted(line: &str) -> String {
    let mut outside = String::new();
    for (index, part) in line.split('"').enumerate() {
        outside += match index % 2 {
            0 => part,
            _ if has_digit(part) => "1",
            _ => "q",
        };
    }
    outside
}
