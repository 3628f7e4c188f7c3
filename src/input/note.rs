//! What was assumed or passed over in reading a board.

use std::collections::HashMap;
use std::fmt;

use super::error::Fault;

/// Something that was assumed or passed over. It prints as one line that names its file, and is
/// safe on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    place: Fault,
    is_warning: bool,
    /// How many more files it holds for.
    other_files: usize,
}

impl Note {
    pub(super) fn new(place: Fault, is_warning: bool) -> Self {
        Self { place, is_warning, other_files: 0 }
    }

    pub(super) fn about(file: &str, message: &str) -> Self {
        Self::new(Fault::new(file, "", None, message), false)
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
        match self.other_files {
            0 => Ok(()),
            1 => write!(f, " (also in 1 more file)"),
            more => write!(f, " (also in {more} more files)"),
        }
    }
}

/// Each note once, at the first file that has it.
pub(super) fn merged(notes: impl IntoIterator<Item = Note>) -> Vec<Note> {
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
