//! The buffer that rows of rolls are thrown into.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::u16x32;

use super::fair::MAX_DIGITS;
use crate::dice::Roll;
use crate::simulate::simd::{Block, InstructionSet, Row};

/// A number for each roll, row after row, as its two bytes.
#[derive(Default)]
pub(super) struct Numbers {
    pub low: Vec<Block>,
    /// Empty unless a total can pass 255.
    pub high: Vec<Block>,
}

/// The rolls of one set of dice.
#[derive(Default)]
pub struct Rolls {
    pub(super) totals: Numbers,
    /// All ones where the dice are all alike. Empty unless that is asked for.
    alike: Vec<Block>,
    pub(super) next_die: Numbers,
}

impl Rolls {
    /// The low bytes of the totals.
    #[inline(always)]
    pub fn low(&self) -> &[Row<u8>] {
        cast_slice(&self.totals.low)
    }

    #[inline(always)]
    pub fn high(&self) -> &[Row<u8>] {
        cast_slice(&self.totals.high)
    }

    #[inline(always)]
    pub fn alike(&self) -> &[Row<u8>] {
        cast_slice(&self.alike)
    }

    /// One lane's roll. The dice are alike only if that was marked.
    pub fn get(&self, row: usize, lane: usize) -> Roll {
        let byte = |rows: &[Row<u8>]| rows.get(row).map_or(0, |row| row[lane]);
        let total = u16::from_le_bytes([byte(self.low()), byte(self.high())]);
        Roll { total: total.into(), alike: byte(self.alike()) != 0 }
    }

    /// Makes room for a throw.
    pub(super) fn reset(&mut self, blocks: usize, dice: u8, is_wide: bool, mark_alike: bool) {
        let resize = |buffer: &mut Vec<Block>, is_used: bool, length: usize| {
            buffer.resize(if is_used { length } else { 0 }, Block::zeroed());
        };
        for (numbers, is_used) in [(&mut self.totals, true), (&mut self.next_die, dice > 1)] {
            resize(&mut numbers.low, is_used, 2 * blocks + MAX_DIGITS);
            resize(&mut numbers.high, is_used && is_wide, blocks);
        }
        resize(&mut self.alike, mark_alike, blocks);
        if dice == 1 {
            self.alike.fill(Block::zeroed());
        }
    }

    /// Adds a die to the `thrown` before it. If those were alike, it is like them when their total
    /// is `thrown` times its face. These are plain loops, which the compiler turns into vectors.
    #[inline(always)]
    pub(super) fn add_next_die(&mut self, blocks: usize, thrown: u8) {
        let alike: &mut [u8] = cast_slice_mut(&mut self.alike);
        let totals: &mut [u8] = cast_slice_mut(&mut self.totals.low[..blocks]);
        let dice = totals.iter_mut().zip(cast_slice::<Block, u8>(&self.next_die.low));
        let condition = |holds: bool| if holds { u8::MAX } else { 0 };
        let unmarked = condition(thrown == 1);
        if !self.totals.high.is_empty() {
            let totals: &mut [u8] = cast_slice_mut(&mut self.totals.high);
            let highs = totals.iter_mut().zip(cast_slice::<Block, u8>(&self.next_die.high));
            for (index, ((low, &face), (high, &face_high))) in dice.zip(highs).enumerate() {
                let total = u16::from_le_bytes([*low, *high]);
                let face = u16::from_le_bytes([face, face_high]);
                if let Some(alike) = alike.get_mut(index) {
                    *alike = (*alike | unmarked) & condition(total == face * u16::from(thrown));
                }
                [*low, *high] = (total + face).to_le_bytes();
            }
        } else if alike.is_empty() {
            dice.for_each(|(total, &face)| *total = total.wrapping_add(face));
        } else if thrown == 1 {
            for ((total, &face), alike) in dice.zip(alike) {
                (*alike, *total) = (condition(*total == face), total.wrapping_add(face));
            }
        } else {
            for ((total, &face), alike) in dice.zip(alike) {
                *alike &= condition(*total == face.wrapping_mul(thrown));
                *total = total.wrapping_add(face);
            }
        }
    }
}

impl Numbers {
    #[inline(always)]
    pub fn store<S: InstructionSet>(
        &mut self,
        simd: S,
        block: usize,
        [a, b]: [u16x32<S>; 2],
        is_wide: bool,
    ) {
        if is_wide {
            self.low[block].store(simd.pack(a & 0xff, b & 0xff));
            self.high[block].store(simd.pack(a >> 8, b >> 8));
        } else {
            self.low[block].store(simd.pack(a, b));
        }
    }
}
