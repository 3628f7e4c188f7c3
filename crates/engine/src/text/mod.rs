//! Text for and from people: counts, decimals and misspelt words.

mod numbers;

pub use numbers::*;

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
    pub exponent: i32,
}

impl Decimal {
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
    fn only_a_close_word_is_suggested() {
        let words = ["exact", "finish", "bounce"];
        assert_eq!(nearest("Bonuce", words), Some("bounce"));
        assert_eq!(nearest("sideways", words), None);
        assert_eq!(did_you_mean("fin", words, "see --help"), "did you mean finish? see --help");
        assert_eq!(did_you_mean("exatc", words, ""), "did you mean exact?");
        assert_eq!(did_you_mean("", words, "see --help"), "see --help");
    }
}
