//! An exact chance, such as that of a ladder working.

use std::fmt;
use std::str::FromStr;

use num_integer::Integer;

use crate::text::Decimal;

/// Decimals are read to this many places.
const PLACES: u32 = 18;
const SCALE: u64 = 10_u64.pow(PLACES);

/// A fraction from 0 to 1, in lowest terms.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::dice::Chance;
///
/// assert_eq!("0.25".parse(), Chance::new(1, 4));
/// assert_eq!(Chance::new(2, 6)?.to_string(), "1/3");
/// # Ok::<(), ladders::dice::ChanceError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chance {
    numerator: u64,
    denominator: u64,
}

/// A value that is no chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("give a chance from 0 to 1, such as 0.5 or 1/3, with at most {PLACES} decimals")]
pub struct ChanceError;

impl Chance {
    /// A chance of 0.
    pub const NEVER: Self = Self { numerator: 0, denominator: 1 };
    /// A chance of 1.
    pub const ALWAYS: Self = Self { numerator: 1, denominator: 1 };

    /// `numerator` in `denominator`.
    pub fn new(numerator: u64, denominator: u64) -> Result<Self, ChanceError> {
        if denominator == 0 || numerator > denominator {
            return Err(ChanceError);
        }
        let divisor = numerator.gcd(&denominator);
        Ok(Self { numerator: numerator / divisor, denominator: denominator / divisor })
    }

    /// The upper half of the fraction.
    pub fn numerator(self) -> u64 {
        self.numerator
    }

    /// The lower half.
    pub fn denominator(self) -> u64 {
        self.denominator
    }

    /// Whether it can fall either way.
    pub fn is_random(self) -> bool {
        self.denominator > 1
    }
}

impl FromStr for Chance {
    type Err = ChanceError;

    /// Reads `0.5`, `1/3` or `50%`.
    fn from_str(text: &str) -> Result<Self, ChanceError> {
        if let Some((numerator, denominator)) = text.split_once('/') {
            let whole = |text: &str| text.trim().parse().map_err(|_| ChanceError);
            return Self::new(whole(numerator)?, whole(denominator)?);
        }
        let (text, places) = text.strip_suffix('%').map_or((text, PLACES), |t| (t, PLACES - 2));
        let scaled = Decimal::parse(text.trim()).and_then(|d| d.times_ten_to(places as i32));
        Self::new(scaled.and_then(|n| n.try_into().ok()).ok_or(ChanceError)?, SCALE)
    }
}

impl fmt::Display for Chance {
    /// As a decimal where that is exact, since a spreadsheet takes `1/2` for a date.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_random() {
            write!(f, "{}", self.numerator)
        } else if SCALE.is_multiple_of(self.denominator) {
            let (scaled, width) = (SCALE / self.denominator * self.numerator, PLACES as usize);
            f.write_str(format!("0.{scaled:0width$}").trim_end_matches('0'))
        } else {
            write!(f, "{}/{}", self.numerator, self.denominator)
        }
    }
}
