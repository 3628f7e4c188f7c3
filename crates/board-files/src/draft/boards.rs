//! The boards within a file's draft. What the file says outside them holds for each that does not
//! say otherwise.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::Draft;
use crate::contents::{MOST_BOARDS, too_many_boards};
use crate::file::BoardFile;
use crate::messages::{InputError, Note, shorten};

/// Each board keeps its own note of every column.
const MOST_FIELDS: usize = 2_000_000;

/// Whether rows go to several boards. That a field names boards shows only in its values, so a
/// file is first read as one board, and read again if it has such a field.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum Split {
    #[default]
    Refused,
    Allowed,
    Wanted(String),
    By(String),
}

#[derive(Default)]
pub(super) struct Boards {
    pub drafts: Vec<Draft>,
    by_label: HashMap<String, usize>,
    /// The board of the last row, to which a row without a name belongs.
    current: Option<usize>,
}

impl Draft {
    pub fn new(split: Split) -> Self {
        Self { split, ..Self::default() }
    }

    pub fn has_boards(&self) -> bool {
        !self.boards.drafts.is_empty()
    }

    /// Asks for the file to be read again, with `field` as the name of each row's board.
    pub(super) fn split_by(&mut self, at: usize, field: &str) {
        if self.split == Split::Allowed {
            self.split = Split::Wanted(field.into());
        }
        let advice = "list them at the top of a file of their own";
        self.abort(at, format!("`{}` names several boards; {advice}", shorten(field)));
    }

    pub fn add_board(&mut self, at: usize, label: Option<&str>) -> &mut Self {
        let drafts = &self.boards.drafts;
        let fields = drafts.last().map_or(0, |last| last.extras.len()) * drafts.len();
        if drafts.len() == MOST_BOARDS {
            self.abort(at, too_many_boards());
        } else if fields > MOST_FIELDS {
            self.abort(
                at,
                format!("the boards have more than the limit of {MOST_FIELDS} columns in all"),
            );
        }
        let index = self.boards.drafts.len();
        self.boards.drafts.push(Self {
            label: label.map(Into::into),
            at: Some(at),
            ..Self::default()
        });
        &mut self.boards.drafts[index]
    }

    /// The board of a row or record, which takes in its `extras`: the names and values of the
    /// fields that are no part of a jump.
    pub fn board_of<'a>(
        &mut self,
        at: usize,
        extras: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    ) -> &mut Self {
        let label = match &self.split {
            Split::By(field) => extras.clone().find(|(name, _)| name == field),
            _ => None,
        };
        let board = match label.and_then(|(_, label)| self.index_of(at, label)) {
            Some(index) => &mut self.boards.drafts[index],
            None => self,
        };
        let others = extras.filter(|&(name, _)| label.is_none_or(|(field, _)| name != field));
        others.for_each(|(name, value)| board.extra(at, name, value));
        board
    }

    fn index_of(&mut self, at: usize, label: &str) -> Option<usize> {
        // An accent may be saved apart from its letter.
        let composed: String = label.nfc().collect();
        if label.is_empty() {
            self.note(at, "a row that names no board belongs to the board above it");
        } else if let Some(&index) = self.boards.by_label.get(&composed) {
            self.boards.current = Some(index);
        } else {
            let index = self.boards.drafts.len();
            self.boards.by_label.insert(composed, index);
            self.boards.current = Some(index);
            let board = self.add_board(at, Some(label));
            (board.lists_jumps, board.is_of_rows) = (true, true);
        }
        self.boards.current
    }

    /// Its boards, or itself if it is one, and the notes on the file as a whole.
    pub fn into_boards(mut self, file: &BoardFile) -> Result<(Vec<Self>, Vec<Note>), InputError> {
        if !self.has_boards() {
            return Ok((vec![self], Vec::new()));
        }
        let specials = self.specials.iter().map(|special| special.at);
        if let Some(at) = self.places.iter().copied().chain(specials).min() {
            self.fault(at, "the file has several boards, and this belongs to none; name its board");
        }
        self.warn_of_like_labels();
        for (at, name, value) in std::mem::take(&mut self.attributes) {
            self.pass_over_key(at, &name, &value);
        }
        let mut boards = std::mem::take(&mut self.boards.drafts);
        for board in &mut boards {
            board.resolve_sides();
            board.size.stated = board.size.stated.or(self.size.stated);
            board.goal = board.goal.or(self.goal);
            board.columns = board.columns.or(self.columns);
        }
        Ok((boards, self.remarks(&file.name, &file.text, false)?))
    }

    /// `Ocean` and `ocean` may be one board, typed in two ways.
    fn warn_of_like_labels(&mut self) {
        let mut labels = HashMap::new();
        let mut boards = self.boards.drafts.iter().filter(|board| board.is_of_rows);
        let pair = boards.find_map(|board| {
            let label = board.label.as_deref()?;
            let folded = label.nfkc().collect::<String>().to_lowercase().replace([' ', '.'], "");
            let first = labels.insert(folded, label)?;
            Some((board.at?, shorten(first), shorten(label)))
        });
        if let Some((at, first, second)) = pair {
            let advice = "if they are one, spell it alike";
            self.warn(at, format!("{first} and {second} are read as two boards; {advice}"));
        }
    }
}
