//! One value of a table.

use std::cmp::Ordering;
use std::fmt::Write;

use ladders_engine::text::{in_short, printable, write_in_full};
use serde::{Serialize, Serializer};

/// A value, or the lack of one. The conversions keep NaN and control characters out.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// No value.
    Empty,
    /// A count, a square or a seed.
    Whole(u64),
    /// A finite number.
    Real(f64),
    /// Text that is not empty.
    Text(String),
    /// Yes or no.
    Truth(bool),
}

/// Which kind of [`Cell`] a column holds, beside empty ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// [`Cell::Whole`].
    Whole,
    /// [`Cell::Real`].
    Real,
    /// [`Cell::Text`].
    Text,
    /// [`Cell::Truth`].
    Truth,
    /// Any of them.
    Mixed,
}

/// What a column can be made of.
pub trait Value: Into<Cell> {
    const TYPE: ColumnType;
}

macro_rules! values {
    ($($value:ty => $column_type:ident),*) => {
        $(impl Value for $value { const TYPE: ColumnType = ColumnType::$column_type; })*
    };
}
values!(u64 => Whole, u32 => Whole, usize => Whole, f64 => Real, bool => Truth);
values!(&str => Text, String => Text, Cell => Mixed);

impl<V: Value> Value for Option<V> {
    const TYPE: ColumnType = V::TYPE;
}

impl Cell {
    /// The value with every digit that it has.
    pub(crate) fn in_full(&self) -> String {
        let mut text = String::new();
        self.push_in_full(&mut text);
        text
    }

    /// The same, at the end of `out`.
    pub(crate) fn push_in_full(&self, out: &mut String) {
        let written = match self {
            Self::Empty => Ok(()),
            Self::Whole(number) => write!(out, "{number}"),
            Self::Real(number) => write_in_full(out, *number),
            Self::Text(text) => out.write_str(text),
            Self::Truth(answer) => write!(out, "{answer}"),
        };
        written.expect("a string takes any text");
    }

    /// The value rounded for reading.
    pub(crate) fn in_short(&self) -> String {
        match self {
            Self::Real(number) => in_short(*number),
            Self::Truth(answer) => if *answer { "yes" } else { "no" }.into(),
            _ => self.in_full(),
        }
    }

    /// The value as a number, if it is one or spells one, as `2.50` and `1/3` do.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(*number as f64),
            Self::Real(number) => Some(*number),
            Self::Text(text) => read_number(text),
            Self::Empty | Self::Truth(_) => None,
        }
    }

    /// The order of one column's cells: numbers, then text, then empty cells. Digits inside text
    /// count as numbers, so `d4` precedes `d10`.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            // A real number could not tell large counts apart.
            (Self::Whole(a), Self::Whole(b)) => a.cmp(b),
            (Self::Real(a), Self::Real(b)) => a.total_cmp(b),
            (Self::Whole(a), Self::Real(b)) => (*a as f64).total_cmp(b),
            (Self::Real(a), Self::Whole(b)) => a.total_cmp(&(*b as f64)),
            (Self::Text(a), Self::Text(b)) => runs(a).cmp(runs(b)),
            (Self::Truth(a), Self::Truth(b)) => a.cmp(b),
            _ => self.place_of_kind().cmp(&other.place_of_kind()),
        }
    }

    fn place_of_kind(&self) -> u8 {
        match self {
            Self::Whole(_) | Self::Real(_) => 0,
            Self::Truth(_) => 1,
            Self::Text(_) => 2,
            Self::Empty => 3,
        }
    }

    /// The same cell, unless it is text that spells a number. It is then that number.
    pub(crate) fn into_number_if_spelt(self) -> Self {
        match &self {
            Self::Text(text) => read_number(text).map_or(self, Self::from),
            _ => self,
        }
    }
}

/// Reads a decimal or a fraction.
pub fn read_number(text: &str) -> Option<f64> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let finite = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let number = finite(numerator)? / finite(denominator)?;
    number.is_finite().then_some(number)
}

/// The runs of digits and of other bytes, in a form that orders digits by their value.
fn runs(text: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
    text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|run| {
        let is_number = run[0].is_ascii_digit();
        (!is_number, if is_number { run.len() } else { 0 }, run)
    })
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Empty => serializer.serialize_none(),
            Self::Whole(number) => serializer.serialize_u64(*number),
            Self::Real(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Truth(answer) => serializer.serialize_bool(*answer),
        }
    }
}

impl From<u64> for Cell {
    fn from(number: u64) -> Self {
        Self::Whole(number)
    }
}

impl From<u32> for Cell {
    fn from(number: u32) -> Self {
        Self::Whole(number.into())
    }
}

impl From<usize> for Cell {
    fn from(number: usize) -> Self {
        Self::Whole(number as u64)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        // Adding zero turns -0 into 0.
        if number.is_finite() { Self::Real(number + 0.0) } else { Self::Empty }
    }
}

impl From<bool> for Cell {
    fn from(answer: bool) -> Self {
        Self::Truth(answer)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(printable(text)) }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_and_fractions_are_numbers() {
        let texts = ["2.50", " 1/4 ", "-3", "1/0", "inf", "1/inf", "d6", "0:7"];
        let numbers = [Some(2.5), Some(0.25), Some(-3.0), None, None, None, None, None];
        assert_eq!(texts.map(read_number), numbers);
    }

    #[test]
    fn reals_keep_their_digits_and_are_always_numbers() {
        let cells = [1.0 / 3.0, 2.5e-7, -0.0, f64::NAN, f64::INFINITY].map(Cell::from);
        let texts: Vec<String> = cells.iter().map(Cell::in_full).collect();
        assert_eq!(texts, ["0.3333333333333333", "2.5e-7", "0", "", ""]);
    }
}
