//! Several boards in a document: a list or a map of them, at the top or inside wrappers.

use super::board::{MOST_WRAPPERS, read_board, read_entries, with_merged};
use super::jumps;
use super::keys::holds_jumps;
use super::tree::{Shape, Value};
use crate::draft::Draft;
use crate::key::Key;
use crate::words;

/// Reads the boards, if the value holds several. Returns whether it does.
pub(super) fn read(value: Value, wrappers: usize, draft: &mut Draft) -> bool {
    if value.is_scalar() || wrappers > MOST_WRAPPERS || jump_keys(value).next().is_some() {
        return false;
    }
    let is_list = value.shape() == Shape::List;
    let is_member = |child: &Value| {
        is_list || (child.shape() == Shape::Map && (is_board(*child) || holds_jumps(*child)))
    };
    let needed = if is_list { 1 } else { 2 };
    let boards = value.children().filter(|&child| is_board(child));
    let others = if boards.take(needed).count() == needed && value.only_child().is_none() {
        for member in value.children().filter(is_member) {
            if !draft.should_stop() {
                read_member(member, draft);
            }
        }
        value.children().filter(|child| !is_member(child)).collect()
    } else if let Some(inner) =
        value.children().filter(|_| !is_list).find(|&child| read(child, wrappers + 1, draft))
    {
        value.children().filter(|child| child.id != inner.id).collect()
    } else {
        return false;
    };
    read_entries(value, others, draft);
    true
}

pub(super) fn read_member(value: Value, draft: &mut Draft) {
    let label = Some(value.key()).filter(|key| !key.is_empty());
    read_board(value, 0, draft.add_board(value.at(), label));
}

/// Whether a value is a whole board, unlike `{ladder: [4, 14]}` or `{snakes: [[17, 7]]}`.
pub(super) fn is_board(value: Value) -> bool {
    let may_be_part = || value.only_child().is_some() || jumps::is_record(value);
    jump_keys(value).any(|entry| match Key::new(entry.key()) {
        Some(Key::Jumps(None)) if entry.key().ends_with(['s', 'S']) => true,
        _ => !may_be_part(),
    })
}

/// The entries that list jumps. A board that is called `Snakes` is none of them.
fn jump_keys(value: Value) -> impl Iterator<Item = Value> {
    let is_named_board = |entry: Value| {
        let is_of_board = |key| matches!(key, Key::Size | Key::Name | Key::Jumps(None));
        entry.children().filter_map(|inner| Key::new(inner.key())).any(is_of_board)
            && !jumps::is_record(entry)
    };
    let entries = if value.shape() == Shape::Map { with_merged(value) } else { Vec::new() };
    entries.into_iter().filter(move |&entry| {
        matches!(Key::new(entry.key()), Some(Key::Jumps(_)))
            && match entry.shape() {
                Shape::Scalar => entry.text().is_empty() || words::pairs_in(entry.text()).is_some(),
                Shape::List => true,
                Shape::Map => !is_named_board(entry),
            }
    })
}
