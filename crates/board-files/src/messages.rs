//! The errors, warnings and notes about a file, shown with their lines.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;

use ladders_engine::text::printable;

pub(super) const MOST_FAULTS: usize = 20;
const EXCERPT_BEFORE: usize = 30;
const EXCERPT_AFTER: usize = 60;
const LONGEST_QUOTATION: usize = 40;

/// A file's text. It finds the line of a place without counting from the top each time.
#[derive(Default)]
pub(super) struct Text {
    text: String,
    /// The line ends up to the end of each block.
    line_ends: OnceCell<Vec<usize>>,
}

impl Text {
    const BLOCK: usize = 1024;

    pub fn new(text: String) -> Self {
        Self { text, line_ends: OnceCell::new() }
    }

    pub fn line(&self, at: usize) -> usize {
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        let add = |sum: &mut usize, block| {
            *sum += count(block);
            Some(*sum)
        };
        let bytes = self.text.as_bytes();
        let ends = self.line_ends.get_or_init(|| bytes.chunks(Self::BLOCK).scan(0, add).collect());
        let at = at.min(bytes.len());
        let earlier = (at / Self::BLOCK).checked_sub(1).map_or(0, |block| ends[block]);
        1 + earlier + count(&bytes[at - at % Self::BLOCK..at])
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// One thing wrong with a board file. Its texts are safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The file, folder or name that was asked for.
    pub file: String,
    /// The line at fault, from 1, if it is one line's fault.
    pub line: Option<usize>,
    /// What is wrong, and what to change.
    pub message: String,
    /// The text of that line, cut if it is long.
    pub excerpt: String,
}

impl Fault {
    /// A fault at a byte offset in `text`, or in the file as a whole.
    pub(super) fn new(file: &str, text: &Text, at: Option<usize>, message: &str) -> Self {
        let halves = at.and_then(|at| text.split_at_checked(at));
        Self {
            file: printable(file),
            line: halves.map(|(before, _)| text.line(before.len())),
            message: printable(message),
            excerpt: halves.map(|(before, after)| excerpt(before, after)).unwrap_or_default(),
        }
    }

    /// The place and the message, on one line.
    fn headline(&self) -> String {
        match self.line {
            Some(line) => format!("{}, line {line}: {}", self.file, self.message),
            None => format!("{}: {}", self.file, self.message),
        }
    }
}

fn excerpt(before: &str, after: &str) -> String {
    let in_line = |&character: &char| character != '\n';
    let start = cut(before.chars().rev().take_while(in_line), EXCERPT_BEFORE);
    let end = cut(after.chars().take_while(in_line), EXCERPT_AFTER);
    let line: String = start.chars().rev().chain(end.chars()).collect();
    printable(line.replace('\t', "    ").trim())
}

fn cut(mut characters: impl Iterator<Item = char>, most: usize) -> String {
    let mut text: String = characters.by_ref().take(most).collect();
    text.extend(characters.next().map(|_| '…'));
    text
}

/// As much of a user's text as belongs in a message.
pub(super) fn shorten(text: &str) -> String {
    cut(text.trim().chars(), LONGEST_QUOTATION)
}

/// Why a board could not be read. It prints as every fault with its line, then the assumptions
/// that may have led there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    pub(super) faults: Vec<Fault>,
    pub(super) has_more: bool,
    pub(super) notes: Vec<Note>,
}

impl InputError {
    pub(super) fn about(file: &str, message: impl ToString) -> Self {
        let faults = vec![Fault::new(file, &Text::default(), None, &message.to_string())];
        Self { faults, has_more: false, notes: Vec::new() }
    }

    pub(super) fn unreadable(file: &str, error: &std::io::Error) -> Self {
        Self::about(file, format!("it cannot be read: {error}"))
    }

    /// Says that the board of that name is left out, and the first reason.
    pub(super) fn into_warning(mut self, name: &str) -> Note {
        let mut place = self.faults.swap_remove(0);
        place.message = format!("{} is left out: {}", printable(&shorten(name)), place.message);
        Note::new(place, true)
    }

    /// The faults in the order of their lines: at least one, and at most 20 for a file.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for fault in &self.faults {
            lines.push(fault.headline());
            if let Some(line) = fault.line.filter(|_| !fault.excerpt.is_empty()) {
                lines.push(format!("{line:>5} | {}", fault.excerpt));
            }
        }
        if self.has_more {
            lines.push("there are more problems than these".into());
        }
        lines.extend(merge_repeats(self.notes.clone()).iter().map(|note| format!("note: {note}")));
        f.write_str(&lines.join("\n"))
    }
}

/// Something that was assumed or passed over. It prints as one line that names its file, and is
/// safe on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    place: Fault,
    is_warning: bool,
    /// How many more files it holds for.
    other_files: usize,
    /// Whether it is about one of a file's several boards, so that those are what is counted.
    pub(super) is_of_board: bool,
}

impl Note {
    pub(super) fn new(place: Fault, is_warning: bool) -> Self {
        Self { place, is_warning, other_files: 0, is_of_board: false }
    }

    pub(super) fn about(file: &str, message: &str) -> Self {
        Self::new(Fault::new(file, &Text::default(), None, message), false)
    }

    pub(super) fn warning(self) -> Self {
        Self { is_warning: true, ..self }
    }

    /// Whether numbers in the file were left unused or may mean something else, so that the board
    /// may not be the one that was meant.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.place.headline())?;
        let noun = if self.is_of_board { "board" } else { "file" };
        match self.other_files {
            0 => Ok(()),
            1 => write!(f, " (also in 1 more {noun})"),
            more => write!(f, " (also in {more} more {noun}s)"),
        }
    }
}

/// Each note once, at the first file that has it.
pub(super) fn merge_repeats(notes: impl IntoIterator<Item = Note>) -> Vec<Note> {
    let mut merged: Vec<Note> = Vec::new();
    let mut indices = HashMap::new();
    for note in notes {
        let key = (note.place.message.clone(), note.is_warning);
        let index = *indices.entry(key).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(first) => first.other_files += usize::from(first.place.file != note.place.file),
            None => merged.push(note),
        }
    }
    merged
}
