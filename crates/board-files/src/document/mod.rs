//! Documents: TOML, JSON, YAML and pasted literals, which hold the same keys.

mod board;
mod code;
mod collection;
mod grid;
mod json;
mod jumps;
mod keys;
mod lines;
mod special;
mod toml;
mod tree;
mod yaml;

pub(super) use lines::read as read_lines;

use super::LINES_LOOKED_AT;
use super::draft::Draft;
use super::words::has_digit;
use tree::{Result, Tree};

/// Nobody pastes more, and a large broken file should not be parsed twice.
const LONGEST_CODE: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Toml,
    Json,
    Yaml,
}

pub(super) fn read(tree: &Tree, draft: &mut Draft) {
    if let Some(root) = tree.root()
        && !collection::read(root, 0, draft)
    {
        board::read_board(root, 0, draft);
    }
    draft.resolve_extras("keys");
}

/// Parses the text in the format that it looks like or, failing that, in the one that its
/// extension names, or as code. None if it is a table.
pub(super) fn parse(text: &str, extension: &str) -> Option<Result<Tree>> {
    let parse = |format| match format {
        Format::Toml => toml::parse(text),
        Format::Json => json::parse(text, 0),
        Format::Yaml => yaml::parse(text),
    };
    let named = match extension {
        "toml" => Some(Format::Toml),
        "yaml" | "yml" => Some(Format::Yaml),
        _ => None,
    };
    let format = looks_like(text).or(named)?;
    let parsed = match (parse(format), named) {
        (Err(error), Some(named)) if named != format && !error.is_final => parse(named),
        (parsed, _) => parsed,
    };
    Some(match parsed {
        Err(error) if !error.is_final && named.is_none() && text.len() <= LONGEST_CODE => {
            // The reading that gets further is the one that was meant.
            code::parse(text).map_err(|other| if other.at > error.at { other } else { error })
        }
        parsed => parsed,
    })
}

/// Goes by the first line that no table would have.
fn looks_like(text: &str) -> Option<Format> {
    let is_remark = |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with("//");
    let lines = text.trim_start().lines().take(LINES_LOOKED_AT);
    let lines = lines.filter(|line| !is_remark(line.trim_start()));
    let first = lines.clone().next()?.trim();
    let opens_list = first
        .strip_prefix('[')
        .is_some_and(|rest| !rest.trim_start_matches([' ', '[']).starts_with(char::is_alphabetic));
    if opens_list || first.starts_with('{') || first.starts_with("/*") {
        return Some(Format::Json);
    }
    let may_be_yaml = after_sign(first, ':').is_some() || first.starts_with(['-', '%']);
    let (mut after_key, mut after_header) = (false, false);
    for whole in lines {
        let line = whole.trim();
        let opens_value =
            |sign| after_sign(line, sign).is_some_and(|value| value.starts_with(['[', '{']));
        let is_item = line == "-" || line.starts_with("- ");
        let is_entry = line.contains(": ");
        let is_nested = after_key && (is_item || (is_entry && whole.starts_with(' ')));
        if opens_value('=') || (after_header && line.contains('=')) {
            return Some(Format::Toml);
        } else if may_be_yaml
            && (first == "---"
                || opens_value(':')
                || is_nested
                || (is_item && (is_entry || line.contains(['[', '{']))))
        {
            return Some(Format::Yaml);
        }
        after_key = line.strip_suffix(':').is_some_and(|key| !has_digit(key));
        after_header |= line.starts_with('[');
    }
    None
}

/// The value in a line whose key ends in `sign`. Any later sign is a part of that value.
fn after_sign(line: &str, sign: char) -> Option<&str> {
    let end = line.find(['=', ':', ',', ';'])?;
    line[end..].strip_prefix(sign).map(str::trim_start)
}
