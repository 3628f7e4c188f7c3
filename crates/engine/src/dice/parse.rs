//! The forms of `--dice`.

use std::str::FromStr;

use super::{DiceError, DiceSet, Face};
use crate::text::Decimal;

impl FromStr for DiceSet {
    type Err = DiceError;

    /// Reads `d6`, `2d6`, `faces:1:1:2:3:5:8` or `weights:1:1:1:1:1:2.5`.
    fn from_str(text: &str) -> Result<Self, DiceError> {
        let parts: Vec<&str> = text.split(':').map(str::trim).collect();
        let name = parts.join(":").to_ascii_lowercase();
        if name.starts_with("faces:") {
            let faces = parts[1..].iter().map(|part| Ok(Face { value: whole(part)?, weight: 1 }));
            Self::from_faces(&name, 1, faces.collect::<Result<_, _>>()?)
        } else if name.starts_with("weights:") {
            Self::from_faces(&name, 1, weighted_faces(&parts[1..])?)
        } else {
            let (count, sides) = name.split_once('d').ok_or(DiceError::Syntax)?;
            Self::fair(if count.is_empty() { 1 } else { whole(count)? }, whole(sides)?)
        }
    }
}

/// A number too large to hold saturates, so that the error names the limit that it passes.
fn whole(text: &str) -> Result<u32, DiceError> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(DiceError::Syntax);
    }
    Ok(text.parse().unwrap_or(u32::MAX))
}

/// Scales decimal weights to whole numbers without rounding.
fn weighted_faces(parts: &[&str]) -> Result<Vec<Face>, DiceError> {
    let weights: Option<Vec<Decimal>> = parts.iter().map(|part| Decimal::parse(part)).collect();
    let weights = weights.ok_or(DiceError::Syntax)?;
    let finest = weights.iter().map(|weight| weight.exponent).min().unwrap_or(0);
    let faces = weights.iter().zip(1..).map(|(weight, value)| {
        Some(Face { value, weight: weight.times_ten_to(-finest)?.try_into().ok()? })
    });
    faces.collect::<Option<_>>().ok_or(DiceError::WeightsTooFine)
}
