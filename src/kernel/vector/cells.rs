//! Vectors of tokens, in lanes of 8, 16 and 32 bits.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x64, u16x32, u32x16};

use super::tables::WordTable;
use crate::simd::{ByteTable, Vectors};

/// A vector with a token, or a count, in each of its lanes. Where a method takes `ROWS`, that
/// bounds the lanes' values in sixteens, which only bytes make use of.
pub(super) trait Cells<S: Vectors>: SimdInt<S> {
    type Table;
    /// A table as a loop holds it: a local value, which the compiler may keep in registers.
    type Held<'a>;

    /// `value` must fit a lane.
    fn fill(simd: S, value: u32) -> Self;
    /// Widens as many bytes as there are lanes.
    fn from_row(simd: S, bytes: &[u8]) -> Self;
    fn get(&self, lane: usize) -> u32;
    fn hold(table: &Self::Table) -> Self::Held<'_>;
    fn look_up<const ROWS: usize>(self, simd: S, table: &Self::Held<'_>) -> Self;

    /// The lanes' low bytes, with those of `high` above them.
    #[inline(always)]
    fn pair_with(self, high: Self) -> [u16; 64] {
        let mut pairs = [0; 64];
        for (lane, pair) in pairs[..Self::LEN].iter_mut().enumerate() {
            *pair = u16::from_le_bytes([self.get(lane) as u8, high.get(lane) as u8]);
        }
        pairs
    }

    /// The same in a table of any length.
    #[inline(always)]
    fn look_up_in_any(self, simd: S, table: &Self::Table) -> Self {
        self.look_up::<0>(simd, &Self::hold(table))
    }

    #[inline(always)]
    fn exceeds<const ROWS: usize>(self, bound: Self) -> Self::Mask {
        self.simd_gt(bound)
    }
}

impl<S: Vectors> Cells<S> for u8x64<S> {
    type Table = ByteTable;
    type Held<'a> = ByteTable;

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
    fn hold(table: &ByteTable) -> ByteTable {
        *table
    }

    #[inline(always)]
    fn look_up<const ROWS: usize>(self, simd: S, table: &ByteTable) -> Self {
        simd.look_up::<ROWS>(table, self)
    }

    #[inline(always)]
    fn look_up_in_any(self, simd: S, table: &ByteTable) -> Self {
        table.look_up_in_any(simd, self)
    }

    #[inline(always)]
    fn pair_with(self, high: Self) -> [u16; 64] {
        let pairs: [u16; 64] = bytemuck::cast([*self.zip_low(high), *self.zip_high(high)]);
        if cfg!(target_endian = "little") { pairs } else { pairs.map(u16::swap_bytes) }
    }

    /// AVX2 compares only signed bytes in one step.
    #[inline(always)]
    fn exceeds<const ROWS: usize>(self, bound: Self) -> Self::Mask {
        if ROWS <= 8 {
            self.bitcast::<i8x64<S>>().simd_gt(bound.bitcast::<i8x64<S>>())
        } else {
            self.simd_gt(bound)
        }
    }
}

/// No register holds the table of a large board, so each lane is fetched on its own.
macro_rules! fetching_cells {
    ($vector:ident, $lane:ty, $lanes:literal, $table:ty) => {
        impl<S: Vectors> Cells<S> for $vector<S> {
            type Table = $table;
            type Held<'a> = &'a [$lane];

            #[inline(always)]
            fn fill(simd: S, value: u32) -> Self {
                Self::splat(simd, value as $lane)
            }

            #[inline(always)]
            fn from_row(simd: S, bytes: &[u8]) -> Self {
                let mut lanes = [0; $lanes];
                for (lane, &byte) in lanes.iter_mut().zip(&bytes[..$lanes]) {
                    *lane = byte.into();
                }
                Self::load_array(simd, lanes)
            }

            #[inline(always)]
            fn get(&self, lane: usize) -> u32 {
                self.as_array()[lane % $lanes].into()
            }

            #[inline(always)]
            fn hold(table: &$table) -> &[$lane] {
                &table[..]
            }

            #[inline(always)]
            fn look_up<const ROWS: usize>(self, simd: S, table: &&[$lane]) -> Self {
                // Reading the indexes back from memory beats extracting them from a register.
                let indexes: &[$lane; $lanes] = std::hint::black_box(self.as_array());
                let mut found = [0; $lanes];
                for (found, &index) in found.iter_mut().zip(indexes) {
                    *found = table[index as usize];
                }
                Self::load_array(
                    simd,
                    if S::IS_PLAIN { *std::hint::black_box(&found) } else { found },
                )
            }
        }
    };
}

fetching_cells!(u16x32, u16, 32, WordTable);
fetching_cells!(u32x16, u32, 16, Vec<u32>);
