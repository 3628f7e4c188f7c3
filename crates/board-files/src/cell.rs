//! One value of a file, and the numbers and jumps that people type as text.

use ladders_engine::board::Square;
use ladders_engine::text::looks_like_formula;

use crate::messages::shorten;
use crate::names::{Kind, is_among};

/// Longer than any square can be written, so that a huge text costs nothing.
const LONGEST_NUMBER: usize = 48;
/// Longer text is not searched for pairs, which would take many times its memory.
const LONGEST_TYPED_TEXT: usize = 1 << 12;
/// The share of a number by which arithmetic in floating point may leave it off a whole one.
const ROUNDING_NOISE: f64 = 1e-12;

/// What the file's format says of a value, beyond its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    /// Text with no quotation marks in a table, where `#` may open a comment.
    Bare,
    /// A value whose bounds the format gives: a sheet's cell, a quoted one, or a document's value.
    #[default]
    Literal,
    /// A date or a time. It serves as text, but is no number.
    Date,
    /// A spreadsheet's error, such as `#REF!`.
    Error,
    /// A formula that no spreadsheet has worked out.
    Formula,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell<'a> {
    pub text: &'a str,
    pub form: Form,
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, form: Form::Literal }
    }
}

impl<'a> Cell<'a> {
    /// A cell of a table, where text may be an error that a spreadsheet saved.
    pub fn in_table(text: &'a str, form: Form) -> Self {
        let text = text.trim();
        match text.strip_prefix('\'') {
            Some(guarded) if needs_apostrophe(guarded) => guarded.into(),
            _ if form != Form::Formula && is_error_code(text) => Self { text, form: Form::Error },
            _ => Self { text, form },
        }
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// Whether it is empty, or what R writes for an empty cell.
    pub fn is_missing(self) -> bool {
        self.is_empty() || (self.form == Form::Bare && self.text == "NA")
    }

    pub fn number(self) -> Option<Square> {
        number(self.text)
    }

    /// Whether the file lacks the value that belongs here.
    pub fn is_lost(self) -> bool {
        matches!(self.form, Form::Error | Form::Formula)
    }

    /// Whether a number was lost here, if one belongs here.
    pub fn is_lost_number(self) -> bool {
        self.is_lost() || self.form == Form::Date
    }

    /// What stands in place of a lost value, and how to mend it.
    pub fn loss(self) -> String {
        let text = shorten(self.text);
        match self.form {
            Form::Formula => "a formula has no saved value; open the workbook in a spreadsheet, \
                              recalculate it and save it"
                .into(),
            Form::Date => format!(
                "{text} is a date or a time, not a number; a spreadsheet makes one of 4-14 or \
                 4:14, so give each square its own cell, formatted as a number"
            ),
            _ => format!("{text} is a spreadsheet's error, not a value; mend its formula"),
        }
    }
}

/// `#REF!`, `#NAME?`, `#N/A` and their like, in the language of any spreadsheet.
fn is_error_code(text: &str) -> bool {
    if let Some(number) = text.strip_prefix("Err:") {
        return number.len() == 3 && is_number(number);
    }
    let Some(code) = text.strip_prefix('#').filter(|code| code.len() < 24) else { return false };
    let is_in_capitals = code.contains(char::is_uppercase)
        && !code.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    // Only "not available" ends in no mark.
    let is_not_available = (code.chars().count() == 3 && code.chars().nth(1) == Some('/'))
        || ["NV", "YOK", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "NEDOSTUPNÝ"].contains(&code);
    is_in_capitals && (code.ends_with(['!', '?']) || is_not_available)
}

/// Whether a table must put an apostrophe before this text, for it to stay text in a spreadsheet
/// and when it is read back.
pub(crate) fn needs_apostrophe(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    looks_like_formula(text) || is_error_code(text)
}

/// A whole number, also as a spreadsheet or numpy writes it: `14.0`, `14,00`, `1.4e+01` or
/// `14.000000000000002`. `14.000` is refused, as it is fourteen thousand in half the world.
pub(crate) fn number(text: &str) -> Option<Square> {
    if text.len() > LONGEST_NUMBER {
        return None;
    }
    let text = text.trim_ascii();
    // With a sign, it says how far a jump goes and not where.
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    } else if let Ok(square) = text.parse() {
        return Some(square);
    } else if text.ends_with(".000") || text.ends_with(",000") {
        return None;
    }
    let real: f64 = text.replace(',', ".").parse().ok()?;
    let whole = real.round();
    let is_whole = (real - whole).abs() <= ROUNDING_NOISE * whole;
    (is_whole && whole <= f64::from(Square::MAX)).then_some(whole as Square)
}

pub(crate) fn is_number(text: &str) -> bool {
    number(text).is_some()
}

/// The two numbers of `6x5`.
pub(crate) fn factors(text: &str) -> Option<[Square; 2]> {
    let (first, second) = text.split_once(['x', 'X', '×', '*'])?;
    Some([number(first)?, number(second)?])
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.chars().any(char::is_numeric)
}

/// A colour as the web writes it, such as `#00ff00`.
pub(crate) fn is_colour(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|digits| {
        matches!(digits.len(), 3 | 6 | 8) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// Whether passing over the text could lose a square or a size.
pub(crate) fn holds_number(text: &str) -> bool {
    has_digit(text) && !is_colour(text)
}

/// Whether the text has digits in groups of three, as `1,200` has.
pub(crate) fn has_thousands(text: &str) -> bool {
    text.match_indices([',', '.', ' ', '\'', '\u{202f}']).any(|(at, mark)| {
        let digits = text[at + mark.len()..].bytes().take_while(u8::is_ascii_digit).count();
        digits == 3 && text[..at].ends_with(|c: char| c.is_ascii_digit())
    })
}

/// Whether a label says what a jump is like, and so is not the name of a board.
pub(crate) fn describes_jump(text: &str) -> bool {
    Kind::from_word(text).is_some()
        || is_colour(text)
        || is_among(text, &["up", "down", "true", "false", "yes", "no", "s", "l"])
}

/// A run of text between spaces and punctuation.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    /// Whether a dash, colon, arrow or "to" joins it to the number before it.
    pub is_linked: bool,
}

/// Splits typed text such as `ladder: 4 -> 14`. A minus sign stays with its number, as does a
/// comma that may be a decimal or thousands separator.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_link = |c: char| matches!(c, '-' | ':' | '>' | '=' | '–' | '—' | '→' | '⇒');
    let is_gap = move |c: char| {
        let is_mark = matches!(c, '(' | ')' | '[' | ']' | '{' | '}' | '"' | '\'' | ';' | '|');
        is_link(c) || is_mark || c.is_whitespace() || c == '\u{feff}'
    };
    let mut rest = text;
    let mut after_number = false;
    std::iter::from_fn(move || {
        let mut is_linked = false;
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
                is_linked = true;
                continue;
            }
            is_linked |= after_number && gap.contains(is_link);
            after_number = is_number;
            return Some(Token { text: word, is_linked });
        }
    })
}

fn continues_number(after_comma: &str) -> bool {
    let digits = after_comma.bytes().take_while(u8::is_ascii_digit).count();
    digits == 3 || after_comma.starts_with('0')
}

/// A jump's start and end as they are written, and any kind beside them.
#[derive(Clone, Copy)]
pub(crate) struct TypedJump<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub kind: Option<Kind>,
}

/// Two numbers, or any number of linked pairs, among no words but their kinds.
pub(crate) fn typed_jumps<'a>(tokens: &[Token<'a>]) -> Option<Vec<TypedJump<'a>>> {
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
    let are_linked = pairs.iter().all(|[from, to]| !from.is_linked && to.is_linked);
    let is_clear = !pairs.is_empty() && (are_linked || (pairs.len() == 1 && !needs_link));
    let kind = Kind::agreed(kinds.iter().copied());
    // In `snake 17 ladder 4` the numbers are not the ends of one jump.
    let is_mixed = pairs.len() == 1 && kind.is_none() && !kinds.is_empty();
    if !is_clear || is_mixed {
        return None;
    }
    Some(pairs.iter().map(|[from, to]| TypedJump { from: from.text, to: to.text, kind }).collect())
}

/// The jumps in text such as `4-14, 9-31`.
pub(crate) fn jumps_in(text: &str) -> Option<Vec<TypedJump<'_>>> {
    if text.len() > LONGEST_TYPED_TEXT || is_number(text) {
        return None;
    }
    typed_jumps(&text.split(',').flat_map(tokens).collect::<Vec<_>>())
}
