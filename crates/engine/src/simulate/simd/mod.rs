//! The instruction sets, and the vectors and tables that the kernel is written in.
//!
//! Code that is generic over [`InstructionSet`] must be `#[inline(always)]` all the way down from
//! a call of [`InstructionSet::enable`], which is what turns the instructions on.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod byte_table;
mod choice;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
mod registers;
mod spread;
mod vector;
mod word_table;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, SimdBase, u8x64, u16x32};

pub use byte_table::ByteTable;
pub use choice::Backend;
pub(crate) use choice::on_backend;
pub use choice::{Kernel, UnknownKernel, cpu_name};
pub use vector::{BLOCKS_IN_ROW, LANES, Lane, LaneSet, Row, Vector, is_empty, set_bits};

/// What one instruction set must provide: the few operations that `fearless_simd` has no fast
/// portable form of, and how many lanes keep it busy.
pub trait InstructionSet: Simd {
    type Bytes: Vector<Self, Lane = u8>;
    type Words: Vector<Self, Lane = u16>;
    type Longs: Vector<Self, Lane = u32>;
    /// The same for a loop with many values, which would not fit the registers.
    type FewerBytes: Vector<Self, Lane = u8>;
    type FewerWords: Vector<Self, Lane = u16>;
    type FewerLongs: Vector<Self, Lane = u32>;

    /// Among how many bytes `choose` chooses: a power of two from 16 to 128.
    const COLUMNS: usize;
    /// The most layers of a table of words that are quicker to read than one lane at a time.
    const MOST_LAYERS: usize;
    /// Whether it has one instruction for `compress`, and one for a table of 128 bytes.
    const PERMUTES: bool = false;
    /// Whether its registers are too few for a table of bytes, which it then reads in layers.
    const HAS_FEW_REGISTERS: bool = false;
    /// Whether it is arrays and loops, with no vector instructions.
    const IS_PLAIN: bool = false;

    /// Runs `work` with the instructions on. Never inlined, so that each instruction set's code is
    /// compiled in a unit of its own.
    #[inline(never)]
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

    /// Joins the first and second bytes of words, and puts them where `pack` took them from.
    fn unpack(self, first: u8x64<Self>, second: u8x64<Self>) -> [u16x32<Self>; 2];

    /// The byte in each column, modulo `COLUMNS`. A column must be below twice that.
    fn choose(self, bytes: &[Block; 2], columns: u8x64<Self>) -> u8x64<Self>;

    /// Adds three vectors bit by bit: the sums, and the carries.
    #[inline(always)]
    fn full_add(self, [a, b, c]: [u8x64<Self>; 3]) -> [u8x64<Self>; 2] {
        [a ^ b ^ c, a & b | c & (a | b)]
    }

    /// Looks each index up. One beyond the table gives any byte.
    fn look_up<const N: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N];

    /// The same for a table of up to 128 bytes, whose small form has so many layers.
    #[inline(always)]
    fn look_up_small<const N: usize, const LAYERS: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N] {
        self.look_up(table, indexes)
    }
}

/// 64 bytes that never straddle a cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [u8; 64]);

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

/// The backends of this CPU, for a test. It says which it has to leave out.
#[cfg(test)]
pub fn backends_to_test() -> Vec<Backend> {
    use std::io::Write;

    let kernels = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Scalar];
    let test = std::thread::current();
    for kernel in kernels.into_iter().filter(|&kernel| Backend::of(kernel).is_none()) {
        // Unlike `eprintln!`, this is shown for a test that passes.
        let name = test.name().unwrap_or_default();
        writeln!(std::io::stderr(), "{name}: skipping {kernel}, which this CPU lacks").unwrap();
    }
    kernels.into_iter().filter_map(Backend::of).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// Tables of this length, in which ever more entries differ from their index.
    fn check_look_ups<S: InstructionSet, V: Vector<S>>(simd: S, length: u32) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(length.into());
        let counts = [0, 1, 12, 25, 40, 70, 255, 256, 257].map(|count| length.min(count));
        let in_any_bit = counts.map(|count| (count, V::Lane::of(u32::MAX).into()));
        for (exceptions, bits) in in_any_bit.into_iter().chain(counts.map(|count| (count, 1))) {
            let mut values: Vec<u32> = (0..length).collect();
            for index in rand::seq::index::sample(&mut rng, values.len(), exceptions as usize) {
                values[index] ^= rng.random_range(1..=bits);
            }
            let table = V::Lane::table::<S>(&values);
            for first in (0..length.max(32)).step_by(31) {
                let indexes: Row<V::Lane> =
                    std::array::from_fn(|lane| Lane::of((first + lane as u32) % length));
                let mut found = indexes;
                let vector = V::load(simd, &indexes, 0);
                match V::Lane::small_layers::<S>(&table) {
                    Some(2) if first % 2 == 0 => vector.look_up_small::<2>(&table),
                    Some(_) if first % 2 == 0 => vector.look_up_small::<3>(&table),
                    _ => vector.look_up(&table),
                }
                .store(&mut found, 0);
                for (&index, &found) in indexes.iter().zip(&found).take(V::LEN) {
                    assert_eq!(found.into(), values[index.into() as usize], "{simd:?}, {length}");
                }
            }
        }
    }

    fn check<S: InstructionSet>(simd: S) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let [a, b] = [(); 2].map(|()| u16x32::from_fn(simd, |_| rng.random()));
        for (lane, &high) in simd.mul_high(a, b).iter().enumerate() {
            assert_eq!(u32::from(high), u32::from(a[lane]) * u32::from(b[lane]) / 65_536);
        }
        for (lane, &byte) in simd.pack(a >> 8, b >> 8).iter().enumerate() {
            let source = if lane % 16 < 8 { a } else { b };
            assert_eq!(u16::from(byte), source[lane / 16 * 8 + lane % 8] >> 8);
        }
        for length in [1, 16, 17, 64, 65, 128, 129, 255, 256] {
            check_look_ups::<S, S::Bytes>(simd, length);
        }
        for length in [7, 257, 1_024, 2_049, 4_096, 4_097] {
            check_look_ups::<S, S::Words>(simd, length);
        }
        check_look_ups::<S, S::Longs>(simd, 300);
    }

    #[test]
    fn every_instruction_set_matches_plain_arithmetic() {
        for backend in backends_to_test() {
            on_backend!(backend, simd => check(simd), plain => check(plain));
        }
    }
}
