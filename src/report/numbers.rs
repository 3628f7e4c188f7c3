//! Numbers for sentences and labels, where a few digits say enough.

use crate::output::thousands;

/// One decimal, or two digits of a small number, or none of a large one.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if !(1e-4..1e15).contains(&size) => format!("{value:.1e}").replace('-', "−"),
        size => {
            let digits = match size {
                ..0.995 => format!("{size:.*}", (1.0 - libm::log10(size).floor()) as usize),
                ..999.95 => format!("{size:.1}"),
                _ => thousands(size.round() as u64),
            };
            format!("{}{digits}", if value < 0.0 { "−" } else { "" })
        }
    }
}

/// `value` down to the second digit of `margin`, with its sign.
pub fn signed_to(value: f64, margin: f64) -> String {
    let decimals = if margin > 0.0 { (1.0 - libm::log10(margin).floor()).min(8.0) } else { 2.0 };
    let size = match decimals as usize {
        0 if value.abs() < 1e15 => thousands(value.abs().round() as u64),
        0 => rounded(value.abs()),
        decimals => format!("{:.decimals$}", value.abs()),
    };
    let is_nothing = size.chars().all(|c| c == '0' || c == '.');
    format!(
        "{}{size}",
        if is_nothing {
            ""
        } else if value < 0.0 {
            "−"
        } else {
            "+"
        }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_number_is_never_rounded_to_nothing() {
        let shown = [0.0, 2e-7, -0.004_26, 0.5, 3.44, 999.96, 36_279_705.2, 3e20].map(rounded);
        assert_eq!(
            shown,
            ["0", "2.0e−7", "−0.0043", "0.50", "3.4", "1,000", "36,279,705", "3.0e20"]
        );
    }
}
