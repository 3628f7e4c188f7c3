//! The errors, warnings and notes about a file, shown with their lines.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt;

use ladders_engine::text::{cut_end, printable};

const MOST_FAULTS: usize = 20;
const MOST_NOTES: usize = 20;
const MOST_LISTED: usize = 10;
const EXCERPT_BEFORE: usize = 30;
const EXCERPT_AFTER: usize = 60;
const LONGEST_QUOTATION: usize = 40;

/// Where something stands: a byte offset in a text, or a sheet's row from 0.
pub(crate) type Place = usize;

/// A message, and its place unless it is about the whole file.
pub(crate) type Remark = (Option<Place>, String);

/// What a reader has to say about a file or a board.
#[derive(Default)]
pub(crate) struct Log {
    pub faults: Vec<Remark>,
    pub warnings: Vec<Remark>,
    pub notes: Vec<Remark>,
    /// Whether there are faults beyond those listed.
    pub has_more: bool,
    pub is_aborted: bool,
}

impl Log {
    pub fn fault(&mut self, at: impl Into<Option<Place>>, message: impl Into<String>) {
        if !self.should_stop() {
            self.faults.push((at.into(), message.into()));
        }
    }

    /// Gives up for one cause, which makes all else that is wrong beside the point.
    pub fn abort(&mut self, at: impl Into<Option<Place>>, message: impl Into<String>) {
        if !self.is_aborted {
            self.faults = vec![(at.into(), message.into())];
            self.is_aborted = true;
        }
    }

    /// Whether reading on would add nothing to the answer.
    pub fn should_stop(&self) -> bool {
        self.faults.len() > MOST_FAULTS || self.is_aborted
    }

    /// Says what is assumed.
    pub fn note(&mut self, at: Place, message: impl Into<String>) {
        self.note_or_warn(at, false, message);
    }

    /// Says that this may not be the board that was meant.
    pub fn warn(&mut self, at: Place, message: impl Into<String>) {
        self.note_or_warn(at, true, message);
    }

    /// A note or a warning, unless it repeats an earlier one. Notes never crowd out warnings.
    pub fn note_or_warn(&mut self, at: Place, is_warning: bool, message: impl Into<String>) {
        let message = message.into();
        let list = if is_warning { &mut self.warnings } else { &mut self.notes };
        if list.len() > MOST_NOTES || list.iter().any(|(_, old)| *old == message) {
            return;
        }
        let is_last = list.len() == MOST_NOTES;
        let message = if is_last { "more is passed over from here on".into() } else { message };
        list.push((Some(at), message));
    }

    /// The warnings and notes with their lines, or the faults if there are any. `subject` is what
    /// the messages call the file or the board.
    pub fn close(mut self, subject: &str, lines: &Lines) -> Result<Vec<Note>, InputError> {
        let message = |(at, text): &Remark| Message::new(subject, lines, *at, text);
        let mut notes = Vec::new();
        if !self.is_aborted {
            notes.extend(self.warnings.iter().map(|warning| Note::new(message(warning), true)));
            notes.extend(self.notes.iter().map(|note| Note::new(message(note), false)));
        }
        if self.faults.is_empty() {
            return Ok(notes);
        }
        self.faults.sort_by_key(|&(at, _)| at);
        let faults = self.faults.iter().take(MOST_FAULTS).map(message).collect();
        let has_more = self.has_more || self.faults.len() > MOST_FAULTS;
        Err(InputError { faults, has_more, notes })
    }
}

/// How a place is shown to the user.
pub(crate) enum Lines<'a> {
    /// As a line of this text. The count of line ends up to each block's end saves counting from
    /// the top for each of many boards.
    Text(&'a str, OnceCell<Vec<usize>>),
    /// As the row of a sheet.
    Rows,
    /// Not at all, since the user never saw the text.
    Hidden,
}

impl<'a> Lines<'a> {
    const BLOCK: usize = 1024;

    pub fn of(text: &'a str) -> Self {
        Self::Text(text, OnceCell::new())
    }

    /// The word for a line, and its number from 1.
    pub fn find(&self, at: Place) -> Option<(&'static str, usize)> {
        let (bytes, totals) = match self {
            Self::Text(text, totals) => (text.as_bytes(), totals),
            Self::Rows => return Some(("row", at + 1)),
            Self::Hidden => return None,
        };
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        let totals = totals.get_or_init(|| {
            let mut totals = vec![0];
            for (index, block) in bytes.chunks(Self::BLOCK).enumerate() {
                totals.push(totals[index] + count(block));
            }
            totals
        });
        let at = at.min(bytes.len());
        let block = at / Self::BLOCK;
        Some(("line", 1 + totals[block] + count(&bytes[block * Self::BLOCK..at])))
    }

    /// The line around a place, cut if it is long.
    fn excerpt(&self, at: Place) -> Option<String> {
        let Self::Text(text, _) = self else { return None };
        let (before, after) = text.split_at_checked(at)?;
        let backwards = before.chars().rev().take_while(|&character| character != '\n');
        let backwards: String = backwards.take(EXCERPT_BEFORE + 1).collect();
        let start = cut_end(&backwards, EXCERPT_BEFORE);
        let end = cut_end(after.split('\n').next()?, EXCERPT_AFTER);
        let line: String = start.chars().rev().chain(end.chars()).collect();
        Some(printable(line.replace('\t', "    ").trim()))
    }
}

/// As much of a user's text as belongs in a message.
pub(crate) fn shorten(text: &str) -> String {
    cut_end(text.trim(), LONGEST_QUOTATION)
}

/// The first few of some names, for a message.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let quoted =
        names.by_ref().take(MOST_LISTED).map(|name| format!("`{}`", shorten(name.as_ref())));
    let first = quoted.collect::<Vec<_>>().join(", ");
    if names.next().is_some() { first + " and more" } else { first }
}

/// A message with its place, safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Message {
    subject: String,
    line: Option<(&'static str, usize)>,
    text: String,
    excerpt: String,
}

impl Message {
    fn new(subject: &str, lines: &Lines, at: Option<Place>, text: &str) -> Self {
        Self {
            subject: printable(subject),
            line: at.and_then(|at| lines.find(at)),
            text: printable(text),
            excerpt: at.and_then(|at| lines.excerpt(at)).unwrap_or_default(),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some((word, number)) => write!(f, "{}, {word} {number}: {}", self.subject, self.text),
            None => write!(f, "{}: {}", self.subject, self.text),
        }
    }
}

/// Why a board could not be read. It prints as up to 20 faults, each with its line, and then the
/// assumptions that may have led there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    /// At least one.
    faults: Vec<Message>,
    has_more: bool,
    notes: Vec<Note>,
}

impl InputError {
    pub(crate) fn about(subject: &str, text: impl ToString) -> Self {
        let fault = Message::new(subject, &Lines::Hidden, None, &text.to_string());
        Self { faults: vec![fault], has_more: false, notes: Vec::new() }
    }

    pub(crate) fn unreadable(subject: &str, error: &std::io::Error) -> Self {
        Self::about(subject, format!("it cannot be read: {error}"))
    }

    /// Adds the faults of another board, as far as there is room.
    pub(crate) fn and(mut self, other: Self) -> Self {
        let room = MOST_FAULTS - self.faults.len();
        self.has_more |= other.has_more || other.faults.len() > room;
        if room > 0 {
            self.faults.extend(other.faults.into_iter().take(room));
            self.notes.extend(other.notes);
        }
        self
    }

    /// Says that the board of that name is left out, and the first reason.
    pub(crate) fn into_warning(mut self, name: &str) -> Note {
        let mut message = self.faults.swap_remove(0);
        message.text = format!("{} is left out: {}", printable(&shorten(name)), message.text);
        Note::new(message, true)
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for fault in &self.faults {
            lines.push(fault.to_string());
            if let Some((_, number)) = fault.line.filter(|_| !fault.excerpt.is_empty()) {
                lines.push(format!("{number:>5} | {}", fault.excerpt));
            }
        }
        if self.has_more {
            lines.push("there are more problems than these".into());
        }
        lines.extend(merge_repeats(self.notes.clone()).iter().map(|note| format!("note: {note}")));
        f.write_str(&lines.join("\n"))
    }
}

/// Something that was assumed or passed over. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    message: Message,
    pub is_warning: bool,
    /// Whether it is about one of a file's several boards, so that those are what is counted.
    pub is_of_board: bool,
    /// How many more files or boards it holds for.
    others: usize,
}

impl Note {
    fn new(message: Message, is_warning: bool) -> Self {
        Self { message, is_warning, is_of_board: false, others: 0 }
    }

    pub fn about(subject: &str, text: &str) -> Self {
        Self::new(Message::new(subject, &Lines::Hidden, None, text), false)
    }

    pub fn warning(subject: &str, text: &str) -> Self {
        Self { is_warning: true, ..Self::about(subject, text) }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)?;
        let noun = if self.is_of_board { "board" } else { "file" };
        match self.others {
            0 => Ok(()),
            1 => write!(f, " (also in 1 more {noun})"),
            more => write!(f, " (also in {more} more {noun}s)"),
        }
    }
}

/// Each note once, at the first file that has it.
pub(crate) fn merge_repeats(notes: Vec<Note>) -> Vec<Note> {
    let mut merged: Vec<Note> = Vec::new();
    let mut indices = HashMap::new();
    for note in notes {
        let key = (note.message.text.clone(), note.is_warning);
        let index = *indices.entry(key).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(first) if first.message.subject != note.message.subject => first.others += 1,
            Some(_) => {}
            None => merged.push(note),
        }
    }
    merged
}
