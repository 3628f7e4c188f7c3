//! The instruction sets, and the few operations that `fearless_simd` has no fast portable form of.
//!
//! Code that is generic over [`Vectors`] must be `#[inline(always)]` all the way down from a call
//! of `vectorize`, which is what turns the instruction set on.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod choice;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, SimdBase, u8x64, u16x32};

pub(crate) use choice::{Backend, on_backend};
pub use choice::{Kernel, UnknownKernel, cpu_name};

/// What one instruction set must provide.
pub(crate) trait Vectors: Simd {
    /// The high half of each product.
    fn mul_high(self, a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self>;

    /// Narrows words that are all below 256: eight of `a`, then eight of `b`, and so on.
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self>;

    /// Looks each index up in the first `ROWS` 16-byte rows of a table. An index beyond them
    /// gives any byte.
    fn look_up<const ROWS: usize>(self, table: &ByteTable, index: u8x64<Self>) -> u8x64<Self>;
}

/// 64 bytes that never straddle a cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u8; 64]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bytes: u8x64<S>) {
        bytes.store_array(&mut self.0);
    }
}

/// A table of up to 256 bytes, in the layouts that the instruction sets want.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct ByteTable {
    bytes: [u8; 256],
    /// Each 16-byte row XORed with the one before it in its half of the table.
    #[cfg(target_arch = "x86_64")]
    differences: [u8; 256],
}

impl ByteTable {
    pub fn new(values: impl IntoIterator<Item = u8>) -> Self {
        let mut bytes = [0; 256];
        bytes.iter_mut().zip(values).for_each(|(byte, value)| *byte = value);
        Self {
            bytes,
            #[cfg(target_arch = "x86_64")]
            differences: std::array::from_fn(|index| {
                bytes[index] ^ if index % 128 < 16 { 0 } else { bytes[index - 16] }
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::SimdBase;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn check_look_up<S: Vectors, const ROWS: usize>(simd: S, bytes: [u8; 256]) {
        let table = ByteTable::new(bytes);
        for first in 0..ROWS * 16 {
            let index = u8x64::from_fn(simd, |lane| ((first + lane * 7) % (ROWS * 16)) as u8);
            let expected = index.map(|index| bytes[usize::from(index)]);
            assert_eq!(*simd.look_up::<ROWS>(&table, index), expected, "{simd:?}, {ROWS} rows");
        }
    }

    fn check<S: Vectors>(simd: S) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let [a, b] = [(); 2].map(|()| u16x32::from_fn(simd, |_| rng.random()));
        for (lane, &high) in simd.mul_high(a, b).iter().enumerate() {
            assert_eq!(u32::from(high), u32::from(a[lane]) * u32::from(b[lane]) / 65_536);
        }
        for (lane, &byte) in simd.pack(a >> 8, b >> 8).iter().enumerate() {
            let source = if lane % 16 < 8 { a } else { b };
            assert_eq!(u16::from(byte), source[lane / 16 * 8 + lane % 8] >> 8);
        }
        let bytes = std::array::from_fn(|_| rng.random());
        check_look_up::<S, 1>(simd, bytes);
        check_look_up::<S, 7>(simd, bytes);
        check_look_up::<S, 8>(simd, bytes);
        check_look_up::<S, 16>(simd, bytes);
    }

    #[test]
    fn every_instruction_set_matches_plain_arithmetic() {
        for backend in Kernel::available().into_iter().filter_map(Backend::of) {
            on_backend!(backend, simd => check(simd), plain => check(plain));
        }
    }
}
