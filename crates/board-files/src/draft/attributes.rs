//! A board's own other keys and columns, which are kept as text.

use super::Draft;
use crate::key::{is_close, is_free};
use crate::messages::shorten;
use crate::words::{holds_number, is_number};

const MOST_ATTRIBUTES: usize = 50;

impl Draft {
    /// Keeps a value under a name that means nothing else. Returns whether it is kept.
    pub fn attribute(&mut self, at: usize, name: &str, value: &str) -> bool {
        let is_kept = !value.is_empty()
            && self.attributes.len() < MOST_ATTRIBUTES
            && is_free(name)
            && self.attributes.iter().all(|(_, old, _)| old != name);
        if is_kept {
            self.attributes.push((at, name.into(), value.into()));
        }
        is_kept
    }

    pub(super) fn pass_over_key(&mut self, at: usize, name: &str, value: &str) {
        let message = format!("the key `{}` is passed over", shorten(name));
        self.note_or_warn(at, holds_number(value), message);
    }

    /// A number may be meant to change the game. Among several boards it is more likely to be a
    /// price or a year, unless its name is nearly a known one.
    pub(super) fn take_attributes(&mut self) -> Vec<(String, String)> {
        let attributes = std::mem::take(&mut self.attributes);
        for (at, name, value) in attributes.iter().filter(|(.., value)| holds_number(value)) {
            let meant =
                ["size", "goal"].into_iter().find(|key| is_number(value) && is_close(name, key));
            let advice = meant.map(|key| format!("; did you mean {key}?")).unwrap_or_default();
            let message =
                format!("`{}` is kept as text, and changes no figure{advice}", shorten(name));
            self.note_or_warn(*at, meant.is_some() || !self.is_one_of_several, message);
        }
        attributes.into_iter().map(|(_, name, value)| (name, value)).collect()
    }
}
