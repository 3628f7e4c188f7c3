//! What the user says of a board file from outside it.

use std::cell::Cell;

use ladders_engine::board::{Chains, Square};

use crate::names;

/// What a board file may leave unsaid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The size of a board whose file gives none. Without either, a board has 100 squares if the
    /// highest that it names is from 91 to 100, and is refused otherwise.
    pub size: Option<Square>,
    /// The policy under which chains and cycles are judged.
    pub chains: Chains,
    /// Whether a board that cannot be read is left out with a warning, as long as another can.
    pub skip_invalid: bool,
    /// Columns and keys of the file, each with the known name that it stands for, such as `from`
    /// or `board`. `action.target` is a key inside a key.
    pub rename: Vec<(String, String)>,
}

/// Reads one `OLD=NEW` of `--rename`.
pub fn parse_rename(text: &str) -> Result<(String, String), String> {
    let halves = text.rsplit_once('=').map(|(old, new)| (old.trim(), new.trim()));
    let Some((old, new)) = halves.filter(|(old, _)| !old.is_empty()) else {
        return Err("write the file's name and then the known one, such as design=board".into());
    };
    if !names::is_known(new) {
        return Err(format!(
            "`{new}` is not a known name; after the = comes one such as from, to, kind, board, \
             size, goal or jumps"
        ));
    }
    Ok((old.into(), new.into()))
}

/// A column's name or a record's key, after any renaming.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub is_renamed: bool,
}

/// Applies `--rename`, and remembers which of its names no file had.
pub(crate) struct Renamer<'a> {
    pairs: &'a [(String, String)],
    was_found: Vec<Cell<bool>>,
}

impl<'a> Renamer<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self { pairs: &options.rename, was_found: vec![Cell::new(false); options.rename.len()] }
    }

    pub fn old_names(&self) -> impl Iterator<Item = &'a str> {
        self.pairs.iter().map(|(old, _)| old.as_str())
    }

    /// The new name for `name`, in whatever letter case the file has it.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let index = self.old_names().position(|old| names::is_same(old, name))?;
        self.was_found[index].set(true);
        Some(&self.pairs[index].1)
    }

    pub fn apply(&self, name: &'a str) -> Name<'a> {
        let new = self.get(name);
        Name { text: new.unwrap_or(name), is_renamed: new.is_some() }
    }

    pub fn never_found(&self) -> impl Iterator<Item = &'a str> {
        let names = self.old_names().zip(&self.was_found);
        names.filter(|(_, was_found)| !was_found.get()).map(|(old, _)| old)
    }
}
