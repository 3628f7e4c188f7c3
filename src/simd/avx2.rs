//! AVX2: two registers stand for each 64 bytes, and a table is read 16 bytes at a time.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{Avx2, SimdBase, kernel, u8x64, u16x32};

use super::table::{Layer, SHORT_LAYERS};
use super::{ByteTable, SPARSE, SPARSE_LONG, Vectors};

type Pair = [__m256i; 2];

impl Vectors for Avx2 {
    const READS_SPARSE: bool = true;

    #[inline(always)]
    fn mul_high(self, a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self> {
        u16x32::load_array(self, cast(mul_high(self, cast(*a), cast(*b))))
    }

    #[inline(always)]
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self> {
        u8x64::load_array(self, cast(pack(self, cast(*a), cast(*b))))
    }

    #[inline(always)]
    fn look_up<const ROWS: usize>(self, table: &ByteTable, index: u8x64<Self>) -> u8x64<Self> {
        let [first, second]: Pair = cast(*index);
        let found = [look_up::<ROWS>(self, table, first), look_up::<ROWS>(self, table, second)];
        u8x64::load_array(self, cast(found))
    }
}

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

// A shuffle gives 0 for a negative index. So with the index lowered by 32 for each pair of rows,
// only the pairs up to its own contribute, and their differences telescope to that pair's bytes.
#[inline(always)]
fn look_up<const ROWS: usize>(simd: Avx2, table: &ByteTable, index: __m256i) -> __m256i {
    if ROWS == SPARSE || ROWS == SPARSE_LONG {
        let (layers, column) = match ROWS {
            SPARSE => (&table.exceptions[..SHORT_LAYERS], index),
            _ => (&table.exceptions[..], clear_top_bit(simd, index)),
        };
        let mut found = index;
        for layer in layers {
            found = apply_exceptions(simd, layer, found, [index, column]);
        }
        return found;
    }
    let mut found: Pair = cast([0_u8; 64]);
    let mut lowered = index;
    for (row, &bytes) in table.differences.as_chunks::<16>().0[..ROWS].iter().enumerate() {
        if row == 8 {
            lowered = flip_top_bit(simd, index);
        } else if row > 0 && row % 2 == 0 {
            lowered = lower(simd, lowered);
        }
        found[row % 2] = add_row(simd, cast(bytes), found[row % 2], lowered);
    }
    if ROWS == 1 { found[0] } else { even_or_odd_row(simd, found, index) }
}

kernel!(
    #[inline(always)]
    fn apply_exceptions(_simd: Avx2, layer: &Layer, found: __m256i, place: Pair) -> __m256i {
        let [index, column] = place;
        let indexes = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(layer.indexes)), column);
        let bytes = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(layer.bytes)), column);
        _mm256_blendv_epi8(found, bytes, _mm256_cmpeq_epi8(indexes, index))
    }
);

kernel!(
    #[inline(always)]
    fn add_row(_simd: Avx2, row: __m128i, found: __m256i, index: __m256i) -> __m256i {
        _mm256_xor_si256(found, _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(row), index))
    }
);

kernel!(
    #[inline(always)]
    fn lower(_simd: Avx2, index: __m256i) -> __m256i {
        _mm256_subs_epi8(index, _mm256_set1_epi8(32))
    }
);

kernel!(
    #[inline(always)]
    fn flip_top_bit(_simd: Avx2, index: __m256i) -> __m256i {
        _mm256_xor_si256(index, _mm256_set1_epi8(i8::MIN))
    }
);

kernel!(
    #[inline(always)]
    fn even_or_odd_row(_simd: Avx2, rows: Pair, index: __m256i) -> __m256i {
        _mm256_blendv_epi8(rows[0], rows[1], _mm256_slli_epi16::<3>(index))
    }
);

kernel!(
    #[inline(always)]
    fn clear_top_bit(_simd: Avx2, index: __m256i) -> __m256i {
        _mm256_and_si256(index, _mm256_set1_epi8(i8::MAX))
    }
);
