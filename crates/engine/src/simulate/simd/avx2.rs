//! AVX2: two registers stand for each 64 bytes, and a table is read 16 bytes at a time.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{Avx2, i8x64, kernel, u8x64, u16x32};

use super::byte_table::{ByteTable, Layer, SmallForm};
use super::registers::{ByteVector, LongVector, WordVector, each};
use super::vector::{Block, InstructionSet};

type Pair = [__m256i; 2];

impl InstructionSet for Avx2 {
    type Bytes = ByteVector<Self, 1>;
    type Words = WordVector<Self, 2>;
    type Longs = LongVector<Self, 4>;
    type FewerBytes = ByteVector<Self, 1>;
    type FewerWords = WordVector<Self, 2>;
    type FewerLongs = Self::Longs;

    const COLUMNS: usize = 16;
    const MOST_LAYERS: usize = 16;
    const HAS_FEW_REGISTERS: bool = true;

    #[inline(always)]
    fn mul_high(self, a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self> {
        u16x32::load_array(self, cast(mul_high(self, cast(*a), cast(*b))))
    }

    #[inline(always)]
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self> {
        u8x64::load_array(self, cast(pack(self, cast(*a), cast(*b))))
    }

    #[inline(always)]
    fn unpack(self, first: u8x64<Self>, second: u8x64<Self>) -> [u16x32<Self>; 2] {
        let [a, b] = unpack(self, cast(*first), cast(*second));
        [u16x32::load_array(self, cast(a)), u16x32::load_array(self, cast(b))]
    }

    #[inline(always)]
    fn choose(self, bytes: &[Block; 2], columns: u8x64<Self>) -> u8x64<Self> {
        choose(&bytes[0].0.as_chunks().0[0], columns)
    }

    #[inline(always)]
    fn look_up<const N: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N] {
        if table.lines == 1 {
            each!(indexes, i => choose(&table.differences[0], indexes[i]))
        } else if let Some(flips) = &table.flips {
            let bits = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
            each!(indexes, i => {
                indexes[i] ^ (choose(flips, indexes[i]) & choose(&bits, indexes[i] >> 4)).min(1)
            })
        } else if table.is_sparse {
            let columns = each!(indexes, i => indexes[i] + choose(&table.shifts, indexes[i] >> 4));
            by_layers(&table.layers[..table.layers_needed], indexes, columns, indexes)
        } else {
            by_lines(&table.differences[..table.lines], indexes)
        }
    }

    #[inline(always)]
    fn look_up_small<const N: usize, const LAYERS: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N] {
        // Reading the table afresh leaves the registers to the games. The compiler would also widen
        // an offset that it saw as fixed, and then average words.
        std::hint::black_box(());
        let SmallForm { layers, offset, .. } = &table.small[LAYERS - 2];
        let offset = u8x64::load_array(self, cast([*offset; 4]));
        let mut columns = each!(indexes, i => average(indexes[i], offset));
        if const { LAYERS == 2 } {
            columns = each!(columns, i => average(columns[i], indexes[i]));
        }
        let found = by_layers(&layers[..LAYERS - 1], indexes, indexes, indexes);
        by_layers(&layers[LAYERS - 1..LAYERS], indexes, columns, found)
    }
}

/// Each layer replaces the indexes that it lists.
#[inline(always)]
fn by_layers<const N: usize>(
    layers: &[Layer],
    indexes: [u8x64<Avx2>; N],
    columns: [u8x64<Avx2>; N],
    mut found: [u8x64<Avx2>; N],
) -> [u8x64<Avx2>; N] {
    for layer in layers {
        found = each!(found, i => {
            let is_listed = choose(&layer.indexes, columns[i]).simd_eq(indexes[i]);
            is_listed.select(choose(&layer.bytes, columns[i]), found[i])
        });
    }
    found
}

/// With the index lowered by 16 for each line, only the lines up to its own contribute, and their
/// differences telescope to that line's byte.
#[inline(always)]
fn by_lines<const N: usize>(lines: &[[u8; 16]], mut indexes: [u8x64<Avx2>; N]) -> [u8x64<Avx2>; N] {
    let mut found = [u8x64::splat(indexes[0].simd, 0); N];
    for half in lines.chunks(8) {
        let mut lowered = indexes;
        for line in half {
            found = each!(found, i => found[i] ^ choose(line, lowered[i]));
            lowered = each!(lowered, i => {
                lowered[i].bitcast::<i8x64<Avx2>>().saturating_sub(16).bitcast()
            });
        }
        indexes = each!(indexes, i => indexes[i] ^ 0x80);
    }
    found
}

/// The byte in each index's column, or 0 if its top bit is set.
#[inline(always)]
fn choose(line: &[u8; 16], index: u8x64<Avx2>) -> u8x64<Avx2> {
    u8x64::load_array(index.simd, cast(shuffle(index.simd, cast(*line), cast(*index))))
}

/// Rounded up.
#[inline(always)]
fn average(a: u8x64<Avx2>, b: u8x64<Avx2>) -> u8x64<Avx2> {
    u8x64::load_array(a.simd, cast(average_pair(a.simd, cast(*a), cast(*b))))
}

kernel!(
    #[inline(always)]
    fn average_pair(_simd: Avx2, a: Pair, b: Pair) -> Pair {
        [_mm256_avg_epu8(a[0], b[0]), _mm256_avg_epu8(a[1], b[1])]
    }
);

kernel!(
    #[inline(always)]
    fn shuffle(_simd: Avx2, line: __m128i, index: Pair) -> Pair {
        let line = _mm256_broadcastsi128_si256(line);
        [_mm256_shuffle_epi8(line, index[0]), _mm256_shuffle_epi8(line, index[1])]
    }
);

kernel!(
    #[inline(always)]
    fn mul_high(_simd: Avx2, a: Pair, b: Pair) -> Pair {
        [_mm256_mulhi_epu16(a[0], b[0]), _mm256_mulhi_epu16(a[1], b[1])]
    }
);

kernel!(
    #[inline(always)]
    fn pack(_simd: Avx2, a: Pair, b: Pair) -> Pair {
        [_mm256_packus_epi16(a[0], b[0]), _mm256_packus_epi16(a[1], b[1])]
    }
);

kernel!(
    #[inline(always)]
    fn unpack(_simd: Avx2, a: Pair, b: Pair) -> [Pair; 2] {
        [
            [_mm256_unpacklo_epi8(a[0], b[0]), _mm256_unpacklo_epi8(a[1], b[1])],
            [_mm256_unpackhi_epi8(a[0], b[0]), _mm256_unpackhi_epi8(a[1], b[1])],
        ]
    }
);
