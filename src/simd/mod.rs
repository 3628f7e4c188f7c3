//! The instruction sets, and the few operations that `fearless_simd` has no fast portable form of.
//!
//! Code that is generic over [`Vectors`] must be `#[inline(always)]` all the way down from a call
//! of [`Vectors::enable`], which is what turns the instruction set on.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod choice;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
mod table;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, SimdBase, u8x64, u16x32};

pub(crate) use choice::{Backend, on_backend};
pub use choice::{Kernel, UnknownKernel, cpu_name};
pub(crate) use table::{ByteTable, SPARSE, SPARSE_LONG};

/// What one instruction set must provide.
pub(crate) trait Vectors: Simd {
    /// Whether a [sparse](ByteTable::sparse_form) table is quicker to read as such.
    const READS_SPARSE: bool = false;
    /// Whether `compress` of 32 words is one instruction.
    const COMPRESSES: bool = false;
    /// Whether it is arrays and loops, with no instruction set.
    const IS_PLAIN: bool = false;

    /// Runs `work` with the instruction set on.
    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(
            #[inline(always)]
            || {
                // An aligned local aligns the stack, so that no spilt vector straddles a page.
                std::hint::black_box(&std::mem::MaybeUninit::<Block>::uninit());
                work()
            },
        )
    }

    /// The high half of each product.
    fn mul_high(self, a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self>;

    /// Narrows words that are all below 256: eight of `a`, then eight of `b`, and so on.
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self>;

    /// Looks each index up in the first `ROWS` 16-byte rows of a table. An index beyond them
    /// gives any byte. Where it reads sparse tables, `ROWS` may be a table's sparse form.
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
        if S::READS_SPARSE {
            check_sparse::<S, SPARSE>(simd, 128, &[0, 5, 21, 117, 127]);
            check_sparse::<S, SPARSE_LONG>(simd, 256, &[0, 5, 21, 117, 133, 245, 255]);
        }
    }

    /// The exceptions fill the column of 5, so that one more there is too many.
    fn check_sparse<S: Vectors, const FORM: usize>(simd: S, length: usize, exceptions: &[usize]) {
        let mut bytes: Vec<u8> = (0..length).map(|index| index as u8).collect();
        exceptions.iter().for_each(|&index| bytes[index] ^= 0xa7);
        let table = ByteTable::new(bytes.clone());
        assert_eq!(table.sparse_form(), Some(FORM));
        for (chunk, expected) in bytes.chunks(64).enumerate() {
            let index = u8x64::from_fn(simd, |lane| (64 * chunk + lane) as u8);
            assert_eq!(simd.look_up::<FORM>(&table, index).as_slice(), expected);
        }
        bytes[37] = 2;
        assert_eq!(ByteTable::new(bytes).sparse_form(), None);
    }

    #[test]
    fn every_instruction_set_matches_plain_arithmetic() {
        for backend in Kernel::available().into_iter().filter_map(Backend::of) {
            on_backend!(backend, simd => check(simd), plain => check(plain));
        }
    }
}
