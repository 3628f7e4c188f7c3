//! One value of a table.

use std::cmp::Ordering;
use std::fmt::Write;

use ladders_engine::text::{in_short, printable, write_in_full};
use serde::{Serialize, Serializer};

/// A value, or the lack of one. The conversions keep NaN and control characters out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
#[non_exhaustive]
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
pub(crate) trait Value: Into<Cell> {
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
    pub fn in_short(&self) -> String {
        match self {
            Self::Real(number) => in_short(*number),
            Self::Truth(answer) => if *answer { "yes" } else { "no" }.into(),
            _ => self.in_full(),
        }
    }

    /// The value as a number, if it is one or spells one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(*number as f64),
            Self::Real(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            Self::Empty | Self::Truth(_) => None,
        }
    }

    /// The order of one column's cells. Digits inside text count as numbers: `d4` precedes `d10`.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => a.cmp(b),
            (Self::Real(a), Self::Real(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => runs(a).cmp(runs(b)),
            (Self::Truth(a), Self::Truth(b)) => a.cmp(b),
            _ => (*self == Self::Empty).cmp(&(*other == Self::Empty)),
        }
    }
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
    fn reals_keep_their_digits_and_are_always_numbers() {
        let cells = [1.0 / 3.0, 2.5e-7, -0.0, f64::NAN, f64::INFINITY].map(Cell::from);
        let texts: Vec<String> = cells.iter().map(Cell::in_full).collect();
        assert_eq!(texts, ["0.3333333333333333", "2.5e-7", "0", "", ""]);
    }
}
