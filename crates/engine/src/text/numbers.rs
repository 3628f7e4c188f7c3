//! Numbers as people read them.

use std::fmt::{self, Write};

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

/// Three digits and a suffix that [`parse_count`](super::parse_count) reads, such as `41.5M`.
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
