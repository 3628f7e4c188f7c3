//! AVX2: two registers stand for each 64 bytes, and a table is read 16 bytes at a time.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{Avx2, SimdBase, kernel, u8x64, u16x32};

use super::{ByteTable, Vectors};

type Pair = [__m256i; 2];

impl Vectors for Avx2 {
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
        let rows = &table.differences;
        let found = [look_up::<ROWS>(self, rows, first), look_up::<ROWS>(self, rows, second)];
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

// A shuffle gives 0 for a negative index. So with the index lowered by 16 for each row, only the
// rows up to its own contribute, and their differences telescope to that row's byte.
#[inline(always)]
fn look_up<const ROWS: usize>(simd: Avx2, rows: &[u8; 256], index: __m256i) -> __m256i {
    let mut found = cast([0_u8; 32]);
    let mut lowered = index;
    for (row, &bytes) in rows.as_chunks::<16>().0[..ROWS].iter().enumerate() {
        if row == 8 {
            lowered = flip_top_bit(simd, index);
        }
        (found, lowered) = add_row(simd, cast(bytes), found, lowered);
    }
    found
}

kernel!(
    #[inline(always)]
    fn add_row(_simd: Avx2, row: __m128i, found: __m256i, index: __m256i) -> (__m256i, __m256i) {
        let bytes = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(row), index);
        (_mm256_xor_si256(found, bytes), _mm256_subs_epi8(index, _mm256_set1_epi8(16)))
    }
);

kernel!(
    #[inline(always)]
    fn flip_top_bit(_simd: Avx2, index: __m256i) -> __m256i {
        _mm256_xor_si256(index, _mm256_set1_epi8(i8::MIN))
    }
);
