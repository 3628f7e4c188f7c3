//! AVX-512 with VBMI: a table of 128 bytes is one instruction.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx512, kernel, u8x64, u16x32};

use super::byte_table::ByteTable;
use super::registers::{ByteVector, LongVector, WordVector, each};
use super::vector::{Block, InstructionSet};

impl InstructionSet for Avx512 {
    type Bytes = ByteVector<Self, 4>;
    type Words = WordVector<Self, 4>;
    type Longs = LongVector<Self, 4>;
    type FewerBytes = ByteVector<Self, 2>;
    type FewerWords = WordVector<Self, 2>;
    type FewerLongs = Self::Longs;

    const COLUMNS: usize = 128;
    const MOST_LAYERS: usize = 12;
    const PERMUTES: bool = true;

    #[inline(always)]
    fn mul_high(self, a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self> {
        mul_high(self, a.into(), b.into()).simd_into(self)
    }

    #[inline(always)]
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self> {
        pack(self, a.into(), b.into()).simd_into(self)
    }

    #[inline(always)]
    fn unpack(self, first: u8x64<Self>, second: u8x64<Self>) -> [u16x32<Self>; 2] {
        let [a, b] = unpack(self, first.into(), second.into());
        [a.simd_into(self), b.simd_into(self)]
    }

    #[inline(always)]
    fn choose(self, bytes: &[Block; 2], columns: u8x64<Self>) -> u8x64<Self> {
        permute(self, bytemuck::cast(*bytes), columns.into()).simd_into(self)
    }

    /// The compiler would take three instructions.
    #[inline(always)]
    fn full_add(self, [a, b, c]: [u8x64<Self>; 3]) -> [u8x64<Self>; 2] {
        let [sums, carries] = full_add(self, a.into(), b.into(), c.into());
        [sums.simd_into(self), carries.simd_into(self)]
    }

    #[inline(always)]
    fn look_up_small<const N: usize, const LAYERS: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N] {
        let half = bytemuck::cast(table.bytes.as_chunks::<128>().0[0]);
        each!(indexes, i => permute(self, half, indexes[i].into()).simd_into(self))
    }

    #[inline(always)]
    fn look_up<const N: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N] {
        let low = self.look_up_small::<N, 0>(table, indexes);
        if table.lines <= 8 {
            return low;
        }
        let half = bytemuck::cast(table.bytes.as_chunks::<128>().0[1]);
        each!(low, i => {
            let high: u8x64<Self> = permute(self, half, indexes[i].into()).simd_into(self);
            indexes[i].simd_gt(127).select(high, low[i])
        })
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
    fn permute(_simd: Avx512, table: [__m512i; 2], index: __m512i) -> __m512i {
        _mm512_permutex2var_epi8(table[0], index, table[1])
    }
);

kernel!(
    #[inline(always)]
    fn unpack(_simd: Avx512, a: __m512i, b: __m512i) -> [__m512i; 2] {
        [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
    }
);

kernel!(
    #[inline(always)]
    fn full_add(_simd: Avx512, a: __m512i, b: __m512i, c: __m512i) -> [__m512i; 2] {
        [_mm512_ternarylogic_epi32::<0x96>(a, b, c), _mm512_ternarylogic_epi32::<0xe8>(a, b, c)]
    }
);
