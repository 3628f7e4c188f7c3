//! No instruction set at all: arrays and loops.

use std::hint::black_box;

use fearless_simd::{Fallback, SimdBase, u8x64, u16x32};

use super::{ByteTable, Vectors};

impl Vectors for Fallback {
    const IS_PLAIN: bool = true;

    #[inline(always)]
    fn mul_high(self, mut a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self> {
        for (a, &b) in a.iter_mut().zip(b.iter()) {
            *a = ((u32::from(*a) * u32::from(b)) >> 16) as u16;
        }
        a
    }

    #[inline(always)]
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self> {
        let mut bytes = [0; 64];
        for (group, bytes) in bytes.chunks_exact_mut(16).enumerate() {
            for lane in 0..8 {
                bytes[lane] = a[group * 8 + lane] as u8;
                bytes[lane + 8] = b[group * 8 + lane] as u8;
            }
        }
        u8x64::load_array(self, bytes)
    }

    #[inline(always)]
    fn look_up<const ROWS: usize>(self, table: &ByteTable, index: u8x64<Self>) -> u8x64<Self> {
        // Through memory on both sides, so that the compiler keeps the loops around it whole.
        let mut found = [0; 64];
        for (found, &index) in found.iter_mut().zip(black_box(index.as_array())) {
            *found = table.bytes[usize::from(index)];
        }
        u8x64::load_array_ref(self, black_box(&found))
    }
}
