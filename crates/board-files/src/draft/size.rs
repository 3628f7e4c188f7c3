//! A board's size, which a file gives as a number of squares or as rows and columns.

use std::num::NonZeroU32;

use ladders_engine::board::{MAX_SQUARES, MIN_SQUARES, Square};

use super::Draft;
use crate::messages::shorten;
use crate::words::{self, Side};

const DEFAULT_SIZE: Square = 100;

#[derive(Default)]
pub(crate) struct Size {
    /// The number of squares, and where it stands.
    pub stated: Option<(Square, usize)>,
    /// Whether a size is given that cannot be read, so that there is none to judge jumps by.
    is_unreadable: bool,
    sides: [Option<(Square, usize)>; 6],
}

impl Draft {
    pub fn has_size(&self) -> bool {
        self.size.stated.is_some() || self.shape().is_some()
    }

    /// The two sides that give the board's shape, each with its place. A width and a height may be
    /// a picture's, so they count only if the jumps reach a third of the way up.
    fn shape(&self) -> Option<[(Square, usize); 2]> {
        let pair =
            |a: Side, b: Side| Some([self.size.sides[a as usize]?, self.size.sides[b as usize]?]);
        let is_filled = |&[(height, _), (width, _)]: &[(Square, usize); 2]| {
            let highest = self.jumps().iter().map(|jump| jump.from.max(jump.to)).max();
            let squares = height.saturating_mul(width);
            highest.is_some_and(|highest| (squares / 3..=squares).contains(&highest))
        };
        pair(Side::Rows, Side::Columns).or(pair(Side::First, Side::Second)).or(pair(
            Side::Height,
            Side::Width,
        )
        .filter(is_filled))
    }

    /// Sets the size from text such as `30` or `6x5`.
    pub fn set_size(&mut self, at: usize, text: &str) {
        let size = words::number(text)
            .or_else(|| words::factors(text).and_then(|[a, b]| a.checked_mul(b)));
        match (size, self.size.stated) {
            (None, _) => {
                self.size.is_unreadable = true;
                let advice = format!("give the number of squares, {MIN_SQUARES} to {MAX_SQUARES}");
                self.fault(
                    at,
                    format!("{} is not a size; {advice}, in digits alone", shorten(text)),
                );
            }
            (Some(size), Some((first, _))) if size != first => {
                self.fault(at, format!("the size is both {first} and {size}; keep one"));
            }
            (Some(size), _) => self.size.stated = Some((size, at)),
        }
    }

    pub fn set_side(&mut self, at: usize, side: Side, length: Square) {
        if side == Side::Columns && length == 0 {
            return self.fault(at, "columns is 0; give the number of squares in a row");
        }
        let (first, _) = *self.size.sides[side as usize].get_or_insert((length, at));
        if first != length {
            self.warn(at, format!("{length} is passed over, as this side is already {first}"));
        }
    }

    /// How many squares it will have to judge.
    pub fn likely_size(&self, flag: Option<Square>) -> Square {
        let stated = self.size.stated.map(|(size, _)| size).or(flag).unwrap_or(DEFAULT_SIZE);
        if self.size.is_unreadable { MAX_SQUARES } else { stated.min(MAX_SQUARES) }
    }

    /// The size to judge the jumps by, given that of `--size`.
    pub(super) fn resolve_size(&mut self, flag: Option<Square>) -> Square {
        match (self.size.stated, flag) {
            _ if self.size.is_unreadable || self.is_aborted => MAX_SQUARES,
            (Some((size, at)), Some(flag)) if size != flag => {
                self.note(at, format!("the file's size of {size} is used, not --size {flag}"));
                size
            }
            (Some((size, _)), _) | (None, Some(size)) => size,
            (None, None) if self.jumps.is_empty() && !self.faults.is_empty() => DEFAULT_SIZE,
            (None, None) => {
                // This note is never crowded out, as it changes every figure.
                let note =
                    format!("no size is given, so it is {DEFAULT_SIZE}; --size sets another");
                self.notes.push((None, note));
                DEFAULT_SIZE
            }
        }
    }

    /// Makes the rows and columns the size, unless the file states another.
    pub fn resolve_sides(&mut self) {
        let mut used = self.shape();
        if let Some([(rows, at), (columns, _)]) = used {
            let squares = rows.saturating_mul(columns);
            if self.size.stated.is_none() {
                let may_be_pixels = self.size.sides[Side::Height as usize] == Some((rows, at));
                let message = format!("the size is read as {rows} by {columns} squares");
                self.note_or_warn(at, may_be_pixels, message);
            }
            let (size, _) = *self.size.stated.get_or_insert((squares, at));
            used = used.filter(|_| size == squares);
        }
        let columns = self.size.sides[Side::Columns as usize].take();
        self.columns = columns.and_then(|(columns, _)| NonZeroU32::new(columns));
        for side @ (length, at) in std::mem::take(&mut self.size.sides).into_iter().flatten() {
            if !used.is_some_and(|used| used.contains(&side)) {
                let why = "it does not give the size with another side";
                self.warn(at, format!("the side of {length} is passed over, as {why}"));
            }
        }
    }
}
