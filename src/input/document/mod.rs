//! Documents: TOML, JSON and YAML, which hold the same keys.

mod json;
mod jumps;
mod keys;
mod toml;
mod tree;
mod yaml;

pub(super) use keys::read;

use super::words::has_digit;
use tree::{Flaw, Tree};

const LINES_LOOKED_AT: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Toml,
    Json,
    Yaml,
}

/// Parses the text in the format that it looks like or, failing that, the one that its extension
/// names. None if it is a table.
pub(super) fn parse(text: &str, extension: &str) -> Option<Result<Tree, Flaw>> {
    let parse = |format| match format {
        Format::Toml => toml::parse(text),
        Format::Json => json::parse(text),
        Format::Yaml => yaml::parse(text),
    };
    let named = match extension {
        "toml" => Some(Format::Toml),
        "yaml" | "yml" => Some(Format::Yaml),
        _ => None,
    };
    let format = looks_like(text).or(named)?;
    Some(match (parse(format), named) {
        (Err(flaw), Some(named)) if named != format && !flaw.is_final => parse(named),
        (parsed, _) => parsed,
    })
}

/// Goes by the first line that no table would have.
fn looks_like(text: &str) -> Option<Format> {
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut after_key = false;
    for (index, line) in lines.take(LINES_LOOKED_AT).enumerate() {
        let opens_value = |sign| {
            line.split_once(sign).is_some_and(|(key, value)| {
                !key.contains([',', ';', '\t']) && value.trim_start().starts_with(['[', '{'])
            })
        };
        let is_item = line == "-" || line.starts_with("- ");
        let is_entry =
            line.split_once(':').is_some_and(|(key, value)| !has_digit(key) && value.is_empty());
        if is_toml_header(line) {
            return Some(Format::Toml);
        } else if index == 0 && ["{", "[", "//", "/*"].iter().any(|start| line.starts_with(start)) {
            return Some(Format::Json);
        } else if opens_value('=') {
            return Some(Format::Toml);
        } else if opens_value(':')
            || (index == 0 && line == "---")
            || (is_item && (after_key || line.contains(['[', '{']) || line.contains(": ")))
        {
            return Some(Format::Yaml);
        }
        after_key = is_entry;
    }
    None
}

fn is_toml_header(line: &str) -> bool {
    let line = line.split('#').next().unwrap_or_default().trim_end();
    let name = line.trim_start_matches('[').trim_end_matches(']').trim();
    line.starts_with('[')
        && line.ends_with(']')
        && name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}
