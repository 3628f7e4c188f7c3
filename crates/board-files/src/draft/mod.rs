//! What a reader has found so far, and its judgement as a board.

mod attributes;
mod boards;
mod extras;
mod size;
mod special;

use std::collections::HashMap;
use std::num::NonZeroU32;

use ladders_engine::board::{Board, Jump, Layout, MAX_SQUARES, Problem, Square};

use super::key::Special;
use super::messages::{Fault, InputError, MOST_FAULTS, Note, Text, shorten};
use super::words::{self, Kind, TextJump};
use super::workbook::UNSAVED_FORMULA;
use super::{Loaded, ReadOptions};

pub(super) use boards::Split;

const MOST_NOTES: usize = 20;

/// A message, and the byte offset that it is about.
type Remark = (Option<usize>, String);

#[derive(Default)]
pub(super) struct Draft {
    pub name: Option<String>,
    /// The key, sheet or value in a column by which the file tells it from other boards.
    pub label: Option<String>,
    pub is_one_of_several: bool,
    pub split: Split,
    boards: boards::Boards,
    /// Where it begins, if it is one of a file's boards.
    pub at: Option<usize>,
    /// Whether it is some of the rows of a table of boards.
    is_of_rows: bool,
    attributes: Vec<(usize, String, String)>,
    pub about: String,
    pub source: String,
    /// Whether the file has a place for jumps, so that having none is meant.
    pub lists_jumps: bool,
    pub size: size::Size,
    /// The goal, and where it stands.
    pub goal: Option<(Square, usize)>,
    columns: Option<NonZeroU32>,
    specials: Vec<special::SpecialSquare>,
    extras: HashMap<String, extras::Extra>,
    pub is_aborted: bool,
    jumps: Vec<Jump>,
    places: Vec<usize>,
    faults: Vec<Remark>,
    notes: Vec<Remark>,
    warnings: Vec<Remark>,
}

impl Draft {
    pub fn fault(&mut self, at: impl Into<Option<usize>>, message: impl Into<String>) {
        if !self.should_stop() {
            self.faults.push((at.into(), message.into()));
        }
    }

    /// Gives up on a file for one cause, which makes all else that is wrong with it beside the point.
    pub fn abort(&mut self, at: impl Into<Option<usize>>, message: impl Into<String>) {
        if !self.is_aborted {
            self.faults = vec![(at.into(), message.into())];
            self.is_aborted = true;
        }
    }

    /// Says what is assumed.
    pub fn note(&mut self, at: usize, message: impl Into<String>) {
        self.note_or_warn(at, false, message);
    }

    /// Says that numbers are left unused, or may mean something else.
    pub fn warn(&mut self, at: usize, message: impl Into<String>) {
        self.note_or_warn(at, true, message);
    }

    /// A note or a warning, unless it repeats an earlier one. Notes never crowd out warnings.
    pub fn note_or_warn(&mut self, at: usize, is_warning: bool, message: impl Into<String>) {
        let message = message.into();
        let list = if is_warning { &mut self.warnings } else { &mut self.notes };
        if list.len() > MOST_NOTES || list.iter().any(|(_, old)| *old == message) {
            return;
        }
        let is_last = list.len() == MOST_NOTES;
        let message = if is_last { "more is passed over from here on".into() } else { message };
        list.push((Some(at), message));
    }

    /// Where the faults are, and the warnings of a file that gave no jump.
    pub fn unread_places(&self) -> impl Iterator<Item = usize> {
        let warnings = self.warnings.iter().filter(|_| self.jumps.is_empty() && !self.lists_jumps);
        self.faults.iter().chain(warnings).filter_map(|&(at, _)| at)
    }

    pub fn jumps(&self) -> &[Jump] {
        &self.jumps
    }

    pub fn remove_first_jump(&mut self) {
        self.jumps.remove(0);
        self.places.remove(0);
    }

    /// Holds every jump so far to one kind.
    pub fn require(&mut self, kind: Kind) {
        let jumps = std::mem::take(&mut self.jumps);
        for (jump, at) in jumps.into_iter().zip(std::mem::take(&mut self.places)) {
            self.add(at, jump, Some(kind));
        }
    }

    /// Whether reading on would add nothing to the answer.
    pub fn should_stop(&self) -> bool {
        self.faults.len() > MOST_FAULTS || self.is_aborted
    }

    /// Adds a jump as it is written, which the file may have called a snake or a ladder.
    pub fn jump(&mut self, at: usize, from: &str, to: &str, kind: Option<Kind>) {
        let message = match (words::number(from), words::number(to)) {
            (Some(from), Some(to)) => return self.add(at, Jump::new(from, to), kind),
            _ if from.is_empty() && to.is_empty() => {
                "this jump has no squares; add them, or remove it".into()
            }
            _ if to.is_empty() => {
                format!("the jump from {} has no end; add the square where it ends", shorten(from))
            }
            _ if from.is_empty() => {
                format!("the jump to {} has no start; add the square where it starts", shorten(to))
            }
            _ => {
                let unread = [from, to].into_iter().filter(|text| !words::is_number(text));
                return unread.for_each(|text| self.not_a_square(at, text));
            }
        };
        self.fault(at, message);
    }

    fn add(&mut self, at: usize, Jump { from, to }: Jump, kind: Option<Kind>) {
        let wrong_way = match kind {
            Some(Kind::Ladder) if to < from => Some("a ladder but goes down"),
            Some(Kind::Snake) if to > from => Some("a snake but goes up"),
            _ => None,
        };
        if let Some(wrong_way) = wrong_way {
            let advice = "swap its squares, or list it as the other kind";
            return self.fault(at, format!("{from} to {to} is listed as {wrong_way}; {advice}"));
        }
        self.jumps.push(Jump::new(from, to));
        self.places.push(at);
        if self.jumps.len() > MAX_SQUARES as usize {
            let message = format!("there are more jumps than the limit of {MAX_SQUARES} squares");
            self.abort(at, message);
        }
    }

    /// Adds typed jumps, which are listed among those of `kind`.
    pub fn add_all(&mut self, at: usize, pairs: &[TextJump], kind: Option<Kind>) {
        pairs.iter().for_each(|&(from, to, own)| self.jump(at, from, to, own.or(kind)));
    }

    pub fn not_a_square(&mut self, at: usize, text: &str) {
        let is_numeral = !text.contains(char::is_alphabetic);
        let advice = if text == UNSAVED_FORMULA {
            "the file lacks the formula's value, so open it in a spreadsheet and save it".into()
        } else if text.bytes().all(|byte| byte == b'#') {
            "a spreadsheet shows this in a column that is too narrow, so widen it and save again"
                .into()
        } else if is_numeral && text.starts_with(['+', '-']) {
            "give the square itself, not a distance".into()
        } else if is_numeral && words::has_thousands(text) {
            "write it with no thousands separator".into()
        } else if is_numeral && words::tokens(text).nth(1).is_some() {
            "write one whole number, and separate the columns alike in every row".into()
        } else {
            format!("write a whole number up to {MAX_SQUARES} in digits alone")
        };
        self.fault(at, format!("{} is not a square; {advice}", shorten(text)));
    }

    pub fn finish(
        mut self,
        file: &str,
        text: &Text,
        options: &ReadOptions,
    ) -> Result<Loaded, InputError> {
        if self.jumps.is_empty() && self.faults.is_empty() {
            let has_only_size =
                self.has_size() && self.notes.is_empty() && self.warnings.is_empty();
            if self.lists_jumps || has_only_size {
                self.notes.push((None, "the board has no jumps".into()));
            } else {
                let advice = "give one a row, such as 4,14, or a `jumps` key";
                self.fault(self.at, format!("no jumps are found; {advice}"));
            }
        }
        let size = self.resolve_size(options.size);
        let layout = self.layout(size);
        self.explain_jumps_to_start();
        let mut has_unlisted = false;
        if !self.should_stop()
            && let Err(error) = layout.validate(options.chains)
        {
            error.problems().iter().for_each(|problem| self.problem(problem, text));
            has_unlisted = error.unlisted() > 0;
        }

        let attributes = self.take_attributes();
        let notes = self.remarks(file, text, has_unlisted)?;
        let mut board = Board::from_layout(layout)
            .map_err(|error| InputError::about(file, error))?
            .with_attributes(attributes)
            .with_about(&self.about)
            .with_source(&self.source);
        if let Some(columns) = self.columns {
            board = board.with_columns(columns);
        }
        Ok(Loaded::new(board, notes))
    }

    /// The warnings and notes with their lines, or the faults if there are any.
    fn remarks(
        &mut self,
        file: &str,
        text: &Text,
        has_unlisted: bool,
    ) -> Result<Vec<Note>, InputError> {
        let note = |(at, message): &Remark, is_warning| {
            let mut note = Note::new(Fault::new(file, text, *at, message), is_warning);
            note.is_of_board = self.is_one_of_several;
            note
        };
        let warnings = self.warnings.iter().map(|warning| note(warning, true));
        let notes = self.notes.iter().map(|remark| note(remark, false));
        let notes = warnings.chain(notes).filter(|_| !self.is_aborted).collect();
        if self.faults.is_empty() {
            return Ok(notes);
        }
        self.faults.sort_by_key(|&(at, _)| at);
        let fault = |(at, message): &Remark| Fault::new(file, text, *at, message);
        let faults = self.faults.iter().take(MOST_FAULTS).map(fault).collect();
        Err(InputError { faults, has_more: has_unlisted || self.faults.len() > MOST_FAULTS, notes })
    }

    fn layout(&self, size: Square) -> Layout {
        let misses = self.squares_that(Special::MissTurns);
        Layout {
            goal: self.goal.map(|(goal, _)| goal),
            miss_turns: misses.map(|miss| (miss.square, miss.turns)).collect(),
            roll_again: self.squares_that(Special::RollAgain).map(|again| again.square).collect(),
            ..Layout::new(size, self.jumps.iter().copied())
        }
    }

    /// Records one of the validator's problems, in the terms of a file.
    fn problem(&mut self, problem: &Problem, text: &Text) {
        let place = |index: usize| self.places.get(index).copied();
        let message = match *problem {
            Problem::SquareZero { jump, .. } => format!(
                "squares are numbered from 1, but the jump from {} to {} uses 0; if the board \
                 counts from 0, add 1 to every square",
                jump.from, jump.to
            ),
            Problem::PastTheEnd { jump, size, .. } => format!(
                "{} is past square {size}; give the size of the board, in the file or with \
                 --size, or mend the jump from {} to {}",
                jump.from.max(jump.to),
                jump.from,
                jump.to
            ),
            Problem::SameStart { first_index, .. } => {
                let line = place(first_index).map_or(1, |at| text.line(at));
                format!("{problem} (the first is on line {line})")
            }
            _ => problem.to_string(),
        };
        let at = match *problem {
            Problem::Goal { .. } => self.goal.map(|(_, at)| at),
            Problem::Square { key, square, .. } => (self.specials.iter())
                .rfind(|listed| listed.special.key() == key && listed.square == square)
                .map(|listed| listed.at),
            _ => problem.index().map_or(self.size.stated.map(|(_, at)| at), place),
        };
        self.faults.push((at, message));
    }
}
