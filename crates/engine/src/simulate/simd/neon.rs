//! NEON: four registers stand for each 64 bytes, and a table is read 64 bytes at a time.

use std::arch::aarch64::*;

use bytemuck::cast;
use fearless_simd::{Neon, SimdBase, kernel, u8x64, u16x32};

use super::byte_table::ByteTable;
use super::registers::{ByteVector, LongVector, WordVector, each};
use super::vector::{Block, InstructionSet};

type Quad = [uint8x16_t; 4];

impl InstructionSet for Neon {
    type Bytes = ByteVector<Self, 1>;
    type Words = WordVector<Self, 2>;
    type Longs = LongVector<Self, 4>;
    type FewerBytes = ByteVector<Self, 1>;
    type FewerWords = WordVector<Self, 2>;
    type FewerLongs = Self::Longs;

    const COLUMNS: usize = 64;
    const MOST_LAYERS: usize = 4;

    #[inline(always)]
    fn mul_high(self, a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self> {
        let (mut a, b): ([uint16x8_t; 4], [uint16x8_t; 4]) = (cast(*a), cast(*b));
        for part in 0..4 {
            a[part] = mul_high(self, a[part], b[part]);
        }
        u16x32::load_array(self, cast(a))
    }

    #[inline(always)]
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self> {
        let (mut a, b): ([uint8x16_t; 4], [uint8x16_t; 4]) = (cast(*a), cast(*b));
        for part in 0..4 {
            a[part] = even_bytes(self, a[part], b[part]);
        }
        u8x64::load_array(self, cast(a))
    }

    #[inline(always)]
    fn unpack(self, first: u8x64<Self>, second: u8x64<Self>) -> [u16x32<Self>; 2] {
        let (mut a, mut b): (Quad, Quad) = (cast(*first), cast(*second));
        for part in 0..4 {
            [a[part], b[part]] = zip(self, a[part], b[part]);
        }
        [u16x32::load_array(self, cast(a)), u16x32::load_array(self, cast(b))]
    }

    #[inline(always)]
    fn choose(self, bytes: &[Block; 2], columns: u8x64<Self>) -> u8x64<Self> {
        let columns: Quad = cast(*(columns & 63));
        let found = each!(columns, i => replace(self, columns[i], cast(bytes[0].0), columns[i]));
        u8x64::load_array(self, cast(found))
    }

    #[inline(always)]
    fn look_up<const N: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N] {
        let (mut found, mut lowered) = (indexes, indexes);
        for &quarter in &table.bytes.as_chunks::<64>().0[..table.lines.div_ceil(4)] {
            found = each!(found, i => {
                let (old, index): (Quad, Quad) = (cast(*found[i]), cast(*lowered[i]));
                let new = each!(old, part => replace(self, old[part], cast(quarter), index[part]));
                u8x64::load_array(self, cast(new))
            });
            lowered = each!(lowered, i => lowered[i] - 64);
        }
        found
    }
}

kernel!(
    #[inline(always)]
    fn mul_high(_simd: Neon, a: uint16x8_t, b: uint16x8_t) -> uint16x8_t {
        let low = vmull_u16(vget_low_u16(a), vget_low_u16(b));
        vuzp2q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(vmull_high_u16(a, b)))
    }
);

kernel!(
    #[inline(always)]
    fn even_bytes(_simd: Neon, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        vuzp1q_u8(a, b)
    }
);

kernel!(
    #[inline(always)]
    fn replace(_simd: Neon, old: uint8x16_t, table: uint8x16x4_t, index: uint8x16_t) -> uint8x16_t {
        // It leaves a lane alone when its index is outside the 64 bytes.
        vqtbx4q_u8(old, table, index)
    }
);

kernel!(
    #[inline(always)]
    fn zip(_simd: Neon, a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
        [vzip1q_u8(a, b), vzip2q_u8(a, b)]
    }
);
