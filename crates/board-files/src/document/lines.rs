//! JSON Lines: a board or a jump on each line. Each is parsed on its own, so that memory holds
//! one, and a damaged board spoils no other.

use super::tree::{Result, Tree};
use super::{collection, json, jumps};
use crate::draft::Draft;

/// Reads the text if it is JSON Lines, and returns whether it is.
pub(crate) fn read(text: &str, draft: &mut Draft) -> bool {
    if !text.trim_start().starts_with(['{', '[']) || starts(text).nth(1).is_none() {
        return false;
    }
    let first: Vec<Tree> = values(text).take(2).filter_map(|(_, tree)| tree.ok()).collect();
    // The last line of a list that is broken off is a whole value too.
    if first.is_empty() || (text.trim_start().starts_with('[') && first.len() < 2) {
        return false;
    }
    let has_boards = first.iter().filter_map(Tree::root).any(collection::is_board);
    draft.lists_jumps = true;
    for (at, tree) in values(text) {
        match tree.as_ref().map(Tree::root) {
            _ if draft.should_stop() => break,
            Ok(Some(root)) if has_boards => collection::read_member(root, draft),
            Ok(root) => root.into_iter().for_each(|root| jumps::item(root, None, draft)),
            Err(error) if has_boards => draft.add_board(at, None).abort(error.at, &error.message),
            Err(error) => draft.fault(error.at, &error.message),
        }
    }
    draft.resolve_extras("keys");
    true
}

/// A value begins on each line that opens with a bracket, so it may go on over indented lines.
fn starts(text: &str) -> impl Iterator<Item = usize> {
    let first = text.len() - text.trim_start().len();
    let lines = text[first..].match_indices('\n').map(move |(at, _)| first + at + 1);
    std::iter::once(first).chain(lines.filter(|&at| text[at..].starts_with(['{', '['])))
}

fn values(text: &str) -> impl Iterator<Item = (usize, Result<Tree>)> {
    let ends = starts(text).skip(1).chain([text.len()]);
    starts(text).zip(ends).map(|(start, end)| (start, json::parse(&text[start..end], start)))
}
