//! Numbers and users' text, as people read them.

/// `text` with nothing that a terminal would obey or that would reorder a line.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || reorders(c), "\u{fffd}")
}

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
        ..=0.9999 => format!("{:.2}%", share * 100.0),
        ..1.0 => ">99.99%".into(),
        _ => "100%".into(),
    }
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
}
