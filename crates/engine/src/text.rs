//! Text for and from people: counts, decimals, misspelt words and long values.

use std::fmt::{self, Write};

/// Reads a whole number written as `2500000`, `2_500_000`, `2.5M`, `2500k`, `2.5e6` or `1B`.
pub fn parse_count(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    let suffixes = [('k', 3), ('m', 6), ('b', 9), ('g', 9), ('t', 12)];
    let (number, scale) = suffixes
        .into_iter()
        .find_map(|(suffix, scale)| Some((text.strip_suffix(suffix)?, scale)))
        .unwrap_or((&text, 0));
    let decimal = Decimal::parse(number)?;
    decimal.times_ten_to(scale)?.try_into().ok()
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&word, candidate), candidate))
        .filter(|&(distance, candidate)| distance <= candidate.len().div_ceil(3))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// `advice`, after `did you mean bounce?` if `word` misspells or begins one of the candidates.
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    advice: &str,
) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    let begun = || candidates.iter().copied().find(|c| !word.is_empty() && c.starts_with(word));
    match nearest(word, candidates.iter().copied()).or_else(begun) {
        Some(guess) => format!("did you mean {guess}? {advice}").trim_end().into(),
        None => advice.into(),
    }
}

/// `text` with nothing that a terminal would obey or that would reorder a line.
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let reorders = |c| matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || reorders(c), "\u{fffd}")
}

/// A non-negative decimal, held exactly as `digits` × 10^`exponent`.
#[derive(Clone, Copy)]
pub struct Decimal {
    digits: u128,
    /// The power of ten of its last digit.
    pub exponent: i32,
}

impl Decimal {
    /// Reads `2.5` or `25e-1`.
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let places = i16::try_from(fraction.len()).ok()?;
        let exponent = i32::from(exponent.parse::<i16>().ok()?) - i32::from(places);
        Some(Self { digits: digits.parse().ok()?, exponent })
    }

    /// The value times 10^`power`, if that is a whole number that fits.
    pub fn times_ten_to(self, power: i32) -> Option<u128> {
        let exponent = self.exponent + power;
        let factor = 10_u128.checked_pow(exponent.unsigned_abs())?;
        if exponent >= 0 {
            self.digits.checked_mul(factor)
        } else {
            self.digits.is_multiple_of(factor).then(|| self.digits / factor)
        }
    }
}

/// Whether a spreadsheet would run this text, unless an apostrophe stands before it.
pub fn looks_like_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// As much of a user's text as belongs in a message.
pub fn excerpt(text: &str) -> String {
    cut_end(text, 60)
}

/// `text` if it has at most so many characters, and otherwise that many and `…`.
pub fn cut_end(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// `text` in at most so many characters, with `gap` in place of its middle if need be. Similar names
/// and dice differ most often at their ends.
pub fn cut_middle(text: &str, most: usize, gap: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= most {
        return text.into();
    }
    let kept = most.saturating_sub(gap.chars().count()) / 2;
    let (head, tail) = (&characters[..kept], &characters[characters.len() - kept..]);
    head.iter().copied().chain(gap.chars()).chain(tail.iter().copied()).collect()
}

/// Stands for a figure that does not exist, such as the mean of no games.
pub const NO_FIGURE: &str = "-";

/// `10,000,000`.
pub fn thousands(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 game`, `2,000 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// A share as a percentage that is never rounded to none or all.
pub fn percent(share: f64) -> String {
    match share {
        ..=0.0 => "0%".into(),
        ..0.0001 => "<0.01%".into(),
        ..=0.9999 => fixed(share * 100.0, 2) + "%",
        ..1.0 => ">99.99%".into(),
        _ => "100%".into(),
    }
}

/// `39.23`.
pub fn fixed(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$}")
}

/// `3.92e1`.
pub fn scientific(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$e}")
}

/// Every digit, so that reading it gives the same number.
pub fn write_in_full(out: &mut String, value: f64) -> fmt::Result {
    // pandas counts leading zeros among the 17 digits that it reads.
    if is_outside(value, 1e-4, 1e15) { write!(out, "{value:e}") } else { write!(out, "{value}") }
}

/// Six decimals, for a table of figures of any size.
pub fn in_short(value: f64) -> String {
    if is_outside(value, 1e-4, 1e12) { scientific(value, 3) } else { fixed(value, 6) }
}

/// Three digits and a suffix that [`parse_count`] reads, such as `41.5M`.
pub fn abbreviated(number: f64) -> String {
    let scales = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let fitting = scales.into_iter().find(|(scale, _)| number >= scale * 0.9995);
    let (scale, suffix) = fitting.unwrap_or((1.0, ""));
    let scaled = number / scale;
    fixed(scaled, usize::from(scaled < 99.95) + usize::from(scaled < 9.995)) + suffix
}

/// For a sentence: one decimal, or two digits of a small number, or none of a large one.
pub fn rounded(value: f64) -> String {
    let digits = match value.abs() {
        0.0 => "0".into(),
        size if is_outside(size, 1e-4, 1e15) => scientific(size, 1),
        size @ ..0.995 => fixed(size, decimals_for(size)),
        size @ ..999.95 => fixed(size, 1),
        size => thousands(size.round() as u64),
    };
    format!("{}{digits}", if value < 0.0 { "-" } else { "" }).replace('-', "−")
}

/// For a sentence: `value` down to the second digit of `margin`, with its sign.
pub fn signed_to(value: f64, margin: f64) -> String {
    let decimals = if margin > 0.0 { decimals_for(margin).min(8) } else { 2 };
    let show = |size: f64| match decimals {
        0 if size < 1e15 => thousands(size.round() as u64),
        0 => rounded(size),
        _ => fixed(size, decimals),
    };
    signed(value, show).replace('-', "−")
}

/// The size of `value` as `show` writes it, after a sign unless it rounds to nothing.
pub fn signed(value: f64, show: impl Fn(f64) -> String) -> String {
    let size = show(value.abs());
    if size.chars().all(|c| c == '0' || c == '.') {
        size
    } else {
        format!("{}{size}", if value < 0.0 { '-' } else { '+' })
    }
}

/// The decimals that show two digits of a positive `size`.
pub fn decimals_for(size: f64) -> usize {
    (1.0 - libm::log10(size).floor()) as usize
}

/// 1, 2, 5, 10, 20, …
pub fn round_numbers() -> impl Iterator<Item = u64> {
    (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)))
}

fn is_outside(value: f64, least: f64, most: f64) -> bool {
    value != 0.0 && !(least..most).contains(&value.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_in_every_spelling() {
        for text in ["2500000", "2_500_000", "2.5M", "2500k", "2.5e6", " 2.5m ", "0.0025B"] {
            assert_eq!(parse_count(text), Some(2_500_000), "{text}");
        }
        assert_eq!(parse_count("999999999999999"), Some(999_999_999_999_999));
    }

    #[test]
    fn what_is_no_whole_count_is_refused() {
        for text in ["", "k", "-1", "1.5", "1e-3", "1e400", "1,000", "1.2345k", "1e20", "NaN"] {
            assert_eq!(parse_count(text), None, "{text}");
        }
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!([cut_end("äöü", 3), cut_end("äöüß", 3)], ["äöü", "äöü…"]);
        assert_eq!(
            [cut_middle("äbcdeü", 6, ".."), cut_middle("äbcdefü", 6, "..")],
            ["äbcdeü", "äb..fü"]
        );
    }

    #[test]
    fn only_a_close_word_is_suggested() {
        let words = ["exact", "finish", "bounce"];
        assert_eq!(nearest("Bonuce", words), Some("bounce"));
        assert_eq!(nearest("sideways", words), None);
        assert_eq!(did_you_mean("fin", words, "see --help"), "did you mean finish? see --help");
        assert_eq!(did_you_mean("exatc", words, ""), "did you mean exact?");
        assert_eq!(did_you_mean("", words, "see --help"), "see --help");
    }

    #[test]
    fn thousands_are_grouped_from_the_right() {
        assert_eq!(
            [0_u64, 999, 1000, 12_345_678].map(thousands),
            ["0", "999", "1,000", "12,345,678"]
        );
    }

    #[test]
    fn a_share_is_never_rounded_to_none_or_all() {
        let shown = [0.0, 1e-9, 0.13, 1.0 - 1e-9, 1.0].map(percent);
        assert_eq!(shown, ["0%", "<0.01%", "13.00%", ">99.99%", "100%"]);
    }

    #[test]
    fn a_small_number_is_never_rounded_to_nothing() {
        let shown = [0.0, 2e-7, -0.004_26, 0.5, 3.44, 999.96, 36_279_705.2, 3e20].map(rounded);
        assert_eq!(
            shown,
            ["0", "2.0e−7", "−0.0043", "0.50", "3.4", "1,000", "36,279,705", "3.0e20"]
        );
    }

    #[test]
    fn an_abbreviation_has_three_digits() {
        let shown = [0.5, 999.0, 999.9, 41_520_000.0, 99.99e6, 2e9].map(abbreviated);
        assert_eq!(shown, ["0.50", "999", "1.00k", "41.5M", "100M", "2.00B"]);
    }
}
