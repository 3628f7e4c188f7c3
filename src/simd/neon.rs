//! NEON: four registers stand for each 64 bytes, and a table is read 64 bytes at a time.

use std::arch::aarch64::*;

use bytemuck::cast;
use fearless_simd::{Neon, SimdBase, kernel, u8x64, u16x32};

use super::{ByteTable, Vectors};

impl Vectors for Neon {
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
    fn look_up<const ROWS: usize>(self, table: &ByteTable, index: u8x64<Self>) -> u8x64<Self> {
        let mut parts: [uint8x16_t; 4] = cast(*index);
        for part in &mut parts {
            *part = look_up::<ROWS>(self, cast(table.bytes), *part);
        }
        u8x64::load_array(self, cast(parts))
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
    fn look_up<const ROWS: usize>(
        _simd: Neon,
        table: [uint8x16x4_t; 4],
        index: uint8x16_t,
    ) -> uint8x16_t {
        let mut found = vqtbl4q_u8(table[0], index);
        // `tbx` leaves a lane alone when its index is outside the 64 bytes.
        for (quarter, &bytes) in table.iter().enumerate().take(ROWS.div_ceil(4)).skip(1) {
            found = vqtbx4q_u8(found, bytes, vsubq_u8(index, vdupq_n_u8(64 * quarter as u8)));
        }
        found
    }
);
