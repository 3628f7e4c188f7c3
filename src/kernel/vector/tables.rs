//! The move tables in the widths that vectors read.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use super::super::Course;
use crate::rules::Enter;
use crate::simd::{ByteTable, Vectors};

pub(in crate::kernel) type WordTable = [u16; 65_536];

/// By target, where a token rests; and by square, 1 for a dead end.
pub(in crate::kernel) struct SquareTables<T> {
    pub rest: T,
    pub dead_ends: Option<T>,
}

pub(in crate::kernel) enum Squares {
    Bytes(Box<SquareTables<ByteTable>>),
    Words(SquareTables<Box<WordTable>>),
}

pub(in crate::kernel) struct Tables {
    pub squares: Squares,
    /// By total: 1 if it earns another roll.
    pub earning: ByteTable,
    /// By total: its target from square 0, under an entry rule.
    pub entry: Option<ByteTable>,
    pub stalls_above: u32,
    /// Whether a roll can leave its token unmoved.
    pub has_no_moves: bool,
}

impl Tables {
    /// None unless totals fit a byte, targets fit 16 bits and a comparison tells a stall.
    pub fn new(course: &Course) -> Option<Self> {
        let (scenario, moves) = (&course.scenario, course.scenario.moves());
        if course.thrower.is_wide() || moves.rest.len() > 65_536 {
            return None;
        }
        let squares = if moves.rest.len() <= 256 {
            Squares::Bytes(Box::new(SquareTables {
                rest: ByteTable::new(moves.rest.iter().map(|&square| square as u8)),
                dead_ends: scenario
                    .dead_ends()
                    .map(|ends| ByteTable::new(ends.iter().map(|&e| e.into()))),
            }))
        } else {
            Squares::Words(SquareTables {
                rest: word_table(moves.rest.iter().map(|&square| square as u16)),
                dead_ends: scenario
                    .dead_ends()
                    .map(|ends| word_table(ends.iter().map(|&e| e.into()))),
            })
        };
        let entry = ByteTable::new(moves.entry.iter().map(|&target| target as u8));
        Some(Self {
            squares,
            earning: ByteTable::new(course.earning_totals.iter().map(|&earns| earns.into())),
            entry: (scenario.rules().enter != Enter::Any).then_some(entry),
            stalls_above: course.stalls_above?,
            has_no_moves: moves.rest[1..].contains(&0),
        })
    }
}

fn word_table(values: impl Iterator<Item = u16>) -> Box<WordTable> {
    let mut table = bytemuck::zeroed_box::<WordTable>();
    table.iter_mut().zip(values).for_each(|(word, value)| *word = value);
    table
}

/// A vector with a token, or a count, in each of its lanes.
pub(super) trait Cells<S: Vectors>: SimdInt<S> {
    type Table;

    /// `value` must fit a lane.
    fn fill(simd: S, value: u32) -> Self;
    /// Widens as many bytes as there are lanes.
    fn from_row(simd: S, bytes: &[u8]) -> Self;
    fn get(&self, lane: usize) -> u32;
    /// `ROWS` bounds the index, in sixteens, where that makes it faster.
    fn look_up<const ROWS: usize>(self, simd: S, table: &Self::Table) -> Self;

    /// Adds 1 in the lanes of the mask.
    #[inline(always)]
    fn count(self, simd: S, lanes: Self::Mask) -> Self {
        self - lanes.select(!Self::fill(simd, 0), Self::fill(simd, 0))
    }
}

impl<S: Vectors> Cells<S> for u8x64<S> {
    type Table = ByteTable;

    #[inline(always)]
    fn fill(simd: S, value: u32) -> Self {
        Self::splat(simd, value as u8)
    }

    #[inline(always)]
    fn from_row(simd: S, bytes: &[u8]) -> Self {
        Self::from_slice(simd, &bytes[..64])
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> u32 {
        self.as_array()[lane % 64].into()
    }

    #[inline(always)]
    fn look_up<const ROWS: usize>(self, simd: S, table: &ByteTable) -> Self {
        simd.look_up::<ROWS>(table, self)
    }
}

impl<S: Vectors> Cells<S> for u16x32<S> {
    type Table = Box<WordTable>;

    #[inline(always)]
    fn fill(simd: S, value: u32) -> Self {
        Self::splat(simd, value as u16)
    }

    #[inline(always)]
    fn from_row(simd: S, bytes: &[u8]) -> Self {
        let mut words = [0; 32];
        for (word, &byte) in words.iter_mut().zip(&bytes[..32]) {
            *word = byte.into();
        }
        Self::load_array(simd, words)
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> u32 {
        self.as_array()[lane % 32].into()
    }

    /// No register holds such a table, so each lane is fetched on its own.
    #[inline(always)]
    fn look_up<const ROWS: usize>(self, simd: S, table: &Box<WordTable>) -> Self {
        // Reading the indexes back from memory is faster than extracting them from a register.
        let indexes: &[u16; 32] = std::hint::black_box(self.as_array());
        let mut found = [0; 32];
        for (found, &index) in found.iter_mut().zip(indexes) {
            *found = table[usize::from(index)];
        }
        Self::load_array(simd, found)
    }
}
