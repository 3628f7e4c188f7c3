//! The vocabulary of board files: numbers, kinds, names and typed pairs.

use crate::board::Square;
use crate::text::Decimal;

/// Longer than any number or name that means something, so that a huge one costs nothing.
const LONGEST_WORD: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Snake,
    Ladder,
}

impl Kind {
    pub fn from_word(word: &str) -> Option<Self> {
        if is_among(word, &["snake", "snakes", "chute", "chutes"]) {
            Some(Self::Snake)
        } else {
            is_among(word, &["ladder", "ladders"]).then_some(Self::Ladder)
        }
    }

    /// Also reads an initial, where a kind is expected.
    pub fn from_value(value: &str) -> Option<Self> {
        match value {
            "s" | "S" | "c" | "C" => Some(Self::Snake),
            "l" | "L" => Some(Self::Ladder),
            _ => Self::from_word(value),
        }
    }

    /// The kind that some words name, unless they name both.
    pub fn sole(mut kinds: impl Iterator<Item = Self>) -> Option<Self> {
        let first = kinds.next()?;
        kinds.all(|kind| kind == first).then_some(first)
    }
}

pub(super) fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn has_digit(text: &str) -> bool {
    text.chars().any(char::is_numeric)
}

/// A whole number, also as a spreadsheet or numpy writes it: `14.0`, `14,00`, `1.4e+01`.
/// `14.000` is refused, as it is fourteen thousand in half the world.
pub(super) fn number(text: &str) -> Option<Square> {
    if text.len() > LONGEST_WORD || text.ends_with(".000") || text.ends_with(",000") {
        return None;
    }
    let text = text.trim();
    if let Ok(square) = text.parse() {
        return Some(square);
    }
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    Decimal::parse(&text.replace(',', "."))?.times_ten_to(0)?.try_into().ok()
}

/// The lower-case words of a key or a column's name: `boardSize` and `Board size` give the same.
pub(super) fn name_parts(name: &str) -> Vec<String> {
    if name.len() > LONGEST_WORD {
        return Vec::new();
    }
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for character in name.chars() {
        if after_lower_case && character.is_uppercase() {
            spaced.push(' ');
        }
        after_lower_case = character.is_lowercase();
        spaced.push(if character.is_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// Whether a key, or the words before a number, announce the board's size.
pub(super) fn names_size(name: &str) -> bool {
    let mut parts = name_parts(name);
    parts.retain(|part| !is_among(part, &["board", "number", "num", "n", "of", "total"]));
    matches!(&parts[..], [part] if is_among(part, &["size", "boardsize", "squares", "cells"]))
}

/// A run of text between spaces and punctuation.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Whether a dash, colon, arrow or "to" joins it to the number before it.
    pub linked: bool,
}

/// Splits typed text such as `ladder: 4 -> 14`. A minus sign stays with its number.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_link = |c: char| matches!(c, '-' | ':' | '>' | '=' | '–' | '—' | '→' | '⇒');
    let is_gap = move |c: char| {
        is_link(c) || c.is_whitespace() || "()[]{}\"';|".contains(c) || c == '\u{feff}'
    };
    let mut rest = text;
    let mut after_number = false;
    std::iter::from_fn(move || {
        let mut linked = false;
        loop {
            let start = rest.find(|c| !is_gap(c) && c != ',')?;
            let end = rest[start..].find(is_gap).map_or(rest.len(), |length| start + length);
            let gap = &rest[..start];
            let is_number = rest[start..].starts_with(|c: char| c.is_ascii_digit());
            let is_negative = is_number && gap.ends_with('-') && !(after_number && gap == "-");
            let word = rest[start - usize::from(is_negative)..end].trim_end_matches(',');
            rest = &rest[end..];
            if after_number && word.eq_ignore_ascii_case("to") {
                linked = true;
                continue;
            }
            linked |= after_number && gap.contains(is_link);
            after_number = is_number;
            return Some(Token { text: word, linked });
        }
    })
}
