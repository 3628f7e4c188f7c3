//! The vocabulary of board files: numbers, kinds, names and typed pairs.

use ladders_engine::board::Square;
use ladders_engine::text::Decimal;

/// Longer than any number or name that means something, so that a huge one costs nothing.
const LONGEST_WORD: usize = 48;
/// Longer text is not searched for pairs, which would take many times its memory.
const LONGEST_TYPED_TEXT: usize = 1 << 12;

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

    /// The kind that some of the words name, unless they name both.
    pub fn named_by<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        Self::agreed(words.into_iter().filter_map(Self::from_word))
    }

    pub fn agreed(mut kinds: impl Iterator<Item = Self>) -> Option<Self> {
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

/// A colour as the web writes it, such as `#00ff00`.
pub(super) fn is_colour(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|digits| {
        matches!(digits.len(), 3 | 6 | 8) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// Whether passing over the text could lose a square or a size.
pub(super) fn holds_number(text: &str) -> bool {
    has_digit(text) && !is_colour(text)
}

/// Whether the text has digits in groups of three, as `1,200` has.
pub(super) fn has_thousands(text: &str) -> bool {
    text.match_indices([',', '.', ' ', '\'', '\u{202f}']).any(|(at, mark)| {
        let digits = text[at + mark.len()..].bytes().take_while(u8::is_ascii_digit).count();
        digits == 3 && text[..at].ends_with(|c: char| c.is_ascii_digit())
    })
}

/// The two numbers of `6x5`.
pub(super) fn factors(text: &str) -> Option<[Square; 2]> {
    let (first, second) = text.split_once(['x', 'X', '×', '*'])?;
    Some([number(first)?, number(second)?])
}

/// A whole number, also as a spreadsheet or numpy writes it: `14.0`, `14,00`, `1.4e+01`.
/// `14.000` is refused, as it is fourteen thousand in half the world.
pub(super) fn number(text: &str) -> Option<Square> {
    if text.len() > LONGEST_WORD || text.ends_with(".000") || text.ends_with(",000") {
        return None;
    }
    let text = text.trim();
    // With a sign, it says how far a jump goes and not where.
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    } else if let Ok(square) = text.strip_suffix(".0").unwrap_or(text).parse() {
        return Some(square);
    }
    Decimal::parse(&text.replace(',', "."))?.times_ten_to(0)?.try_into().ok()
}

pub(super) fn is_number(text: &str) -> bool {
    number(text).is_some()
}

/// The words of a key or a column's name: `boardSize` and `board_size` both have two.
pub(super) fn name_parts(name: &str) -> impl Iterator<Item = &str> + Clone {
    let name = if name.len() > LONGEST_WORD { "" } else { name };
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        let mut after_lower_case = false;
        let end = rest.find(|c: char| {
            let is_hump = c.is_uppercase() && after_lower_case;
            after_lower_case = c.is_lowercase();
            is_hump || !c.is_alphabetic()
        });
        let part;
        (part, rest) = rest.split_at(end.unwrap_or(rest.len()));
        (!part.is_empty()).then_some(part)
    })
}

/// The one word of a name that is no filler.
pub(super) fn keyword(name: &str, is_filler: impl Fn(&str) -> bool) -> Option<&str> {
    let mut parts = name_parts(name).filter(|part| !is_filler(part));
    parts.next().filter(|_| parts.next().is_none())
}

/// Whether a key, or the words before a number, announce the board's size.
pub(super) fn names_size(name: &str) -> bool {
    keyword(name, |part| is_among(part, &["board", "number", "num", "n", "of", "total", "is"]))
        .is_some_and(|word| is_among(word, &["size", "boardsize", "squares", "cells"]))
}

/// Whether a field's name says that its values tell one board from another.
pub(super) fn names_board(name: &str) -> bool {
    let mut parts = name_parts(name);
    parts.next().is_some_and(|part| is_among(part, &["board", "layout"]))
        && parts.all(|part| is_among(part, &["id", "name", "no", "number"]))
}

/// Whether a field of this name may number the rows.
pub(super) fn names_row(name: &str) -> bool {
    is_among(name, &["column 1", "unnamed: 0", "id", "index", "no", "row"])
}

/// What a file may call one side of the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Rows,
    Columns,
    Height,
    Width,
    /// The two numbers of `board 6x5`, which may be in either order.
    First,
    Second,
}

impl Side {
    /// The side that the words of a key name, as in `rows` or `column_count`.
    pub fn named(name: &str) -> Option<Self> {
        let counts = |part: &str| is_among(part, &["count", "number", "num", "n", "total"]);
        let word = keyword(name, |part| counts(part) || is_among(part, &["board", "grid", "of"]))?;
        let is_count = name_parts(name).any(counts);
        match word.to_lowercase().as_str() {
            "rows" | "nrow" | "nrows" => Some(Self::Rows),
            "columns" | "cols" | "ncol" | "ncols" => Some(Self::Columns),
            "row" if is_count => Some(Self::Rows),
            "column" | "col" if is_count => Some(Self::Columns),
            "height" => Some(Self::Height),
            "width" => Some(Self::Width),
            _ => None,
        }
    }
}

/// A run of text between spaces and punctuation.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Whether a dash, colon, arrow or "to" joins it to the number before it.
    pub linked: bool,
}

/// Splits typed text such as `ladder: 4 -> 14`. A minus sign stays with its number, as does a
/// comma that may be a decimal or thousands separator.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_link = |c: char| matches!(c, '-' | ':' | '>' | '=' | '–' | '—' | '→' | '⇒');
    let is_gap = move |c: char| {
        let is_mark = matches!(c, '(' | ')' | '[' | ']' | '{' | '}' | '"' | '\'' | ';' | '|');
        is_link(c) || is_mark || c.is_whitespace() || c == '\u{feff}'
    };
    let mut rest = text;
    let mut after_number = false;
    std::iter::from_fn(move || {
        let mut linked = false;
        loop {
            let start = rest.find(|c| !is_gap(c) && c != ',')?;
            let ends_word = |&(at, c): &(usize, char)| {
                is_gap(c) || (c == ',' && !continues_number(&rest[start + at + 1..]))
            };
            let end = rest[start..].char_indices().find(ends_word);
            let end = end.map_or(rest.len(), |(length, _)| start + length);
            let gap = &rest[..start];
            let is_number = rest[start..].starts_with(|c: char| c.is_ascii_digit());
            let is_negative = is_number && gap.ends_with('-') && !(after_number && gap == "-");
            let word = &rest[start - usize::from(is_negative)..end];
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

fn continues_number(after_comma: &str) -> bool {
    let digits = after_comma.bytes().take_while(u8::is_ascii_digit).count();
    digits == 3 || after_comma.starts_with('0')
}

/// A jump's start and end as they are written, and any kind beside them.
pub(super) type TextJump<'a> = (&'a str, &'a str, Option<Kind>);

/// Two numbers, or any number of linked pairs, among no words but their kinds.
pub(super) fn typed_pairs<'a>(tokens: &[Token<'a>]) -> Option<Vec<TextJump<'a>>> {
    let mut numbers = Vec::new();
    let mut kinds = Vec::new();
    let mut needs_link = false;
    for token in tokens {
        if let Some(kind) = Kind::from_value(token.text) {
            kinds.push(kind);
        } else if has_digit(token.text) && !token.text.starts_with(char::is_alphabetic) {
            numbers.push(token);
        } else if is_among(token.text, &["from", "jump"]) {
            needs_link = true;
        } else {
            return None;
        }
    }
    let (pairs, []) = numbers.as_chunks::<2>() else { return None };
    let are_linked = pairs.iter().all(|[from, to]| !from.linked && to.linked);
    let is_clear = !pairs.is_empty() && (are_linked || (pairs.len() == 1 && !needs_link));
    let kind = Kind::agreed(kinds.iter().copied());
    // In `snake 17 ladder 4` the numbers are not the ends of one jump.
    let is_mixed = pairs.len() == 1 && kind.is_none() && !kinds.is_empty();
    (is_clear && !is_mixed)
        .then(|| pairs.iter().map(|[from, to]| (from.text, to.text, kind)).collect())
}

/// The pairs in text such as `4-14, 9-31`.
pub(super) fn pairs_in(text: &str) -> Option<Vec<TextJump<'_>>> {
    if text.len() > LONGEST_TYPED_TEXT || number(text).is_some() {
        return None;
    }
    typed_pairs(&text.split(',').flat_map(tokens).collect::<Vec<_>>())
}
