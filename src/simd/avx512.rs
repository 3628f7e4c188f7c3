//! AVX-512 with VBMI: a table of 128 bytes is one instruction.

use std::arch::x86_64::*;

use fearless_simd::{Avx512, SimdInto, kernel, u8x64, u16x32};

use super::{ByteTable, Vectors};

impl Vectors for Avx512 {
    const COMPRESSES: bool = true;

    #[inline(always)]
    fn mul_high(self, a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self> {
        mul_high(self, a.into(), b.into()).simd_into(self)
    }

    #[inline(always)]
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self> {
        pack(self, a.into(), b.into()).simd_into(self)
    }

    #[inline(always)]
    fn look_up<const ROWS: usize>(self, table: &ByteTable, index: u8x64<Self>) -> u8x64<Self> {
        look_up::<ROWS>(self, bytemuck::cast(table.bytes), index.into()).simd_into(self)
    }
}

kernel!(
    #[inline(always)]
    fn mul_high(_simd: Avx512, a: __m512i, b: __m512i) -> __m512i {
        _mm512_mulhi_epu16(a, b)
    }
);

kernel!(
    #[inline(always)]
    fn pack(_simd: Avx512, a: __m512i, b: __m512i) -> __m512i {
        _mm512_packus_epi16(a, b)
    }
);

kernel!(
    #[inline(always)]
    fn look_up<const ROWS: usize>(_simd: Avx512, table: [__m512i; 4], index: __m512i) -> __m512i {
        if ROWS <= 4 {
            return _mm512_permutexvar_epi8(index, table[0]);
        }
        let low = _mm512_permutex2var_epi8(table[0], index, table[1]);
        if ROWS <= 8 {
            return low;
        }
        let high = _mm512_permutex2var_epi8(table[2], index, table[3]);
        _mm512_mask_blend_epi8(_mm512_movepi8_mask(index), low, high)
    }
);
