//! Eight xoshiro256+ generators side by side, and where their seeds come from.
//!
//! Its authors advise it where the high bits decide, as they do in every word here: only its lowest
//! three bits fail tests of linearity.

use fearless_simd::{Bytes, Simd, SimdBase, u16x32, u64x8};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use sha2::{Digest, Sha256};

use super::STREAM_VERSION;

/// All the randomness of one scenario under one seed.
#[derive(Clone, Copy, Debug)]
pub struct Key([u8; 32]);

impl Key {
    pub fn new(seed: u64, fingerprint: [u8; 32]) -> Self {
        let hash = Sha256::new().chain_update(STREAM_VERSION.to_le_bytes());
        Self(hash.chain_update(seed.to_le_bytes()).chain_update(fingerprint).finalize().into())
    }

    fn generator_seed(&self, batch: u64, generator: u8) -> [u8; 32] {
        let hash = Sha256::new().chain_update(self.0).chain_update(batch.to_le_bytes());
        hash.chain_update([generator]).finalize().into()
    }

    /// The state of a batch's eight generators: four words, each across the generators.
    pub(super) fn state(&self, batch: u64) -> [[u64; 8]; 4] {
        let seeds: [[u8; 32]; 8] = std::array::from_fn(|n| self.generator_seed(batch, n as u8));
        std::array::from_fn(|word| seeds.map(|seed| u64::from_le_bytes(seed.as_chunks().0[word])))
    }

    /// A batch's ninth generator, for the rare die that 16 bits leave undecided.
    pub(super) fn spare(&self, batch: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::from_seed(self.generator_seed(batch, 8))
    }
}

/// The generators while they are in registers.
pub(super) struct Generators<S: Simd>([u64x8<S>; 4]);

impl<S: Simd> Generators<S> {
    #[inline(always)]
    pub fn load(simd: S, [a, b, c, d]: &[[u64; 8]; 4]) -> Self {
        let load = u64x8::load_array_ref;
        Self([load(simd, a), load(simd, b), load(simd, c), load(simd, d)])
    }

    #[inline(always)]
    pub fn save(self) -> [[u64; 8]; 4] {
        let [a, b, c, d] = self.0;
        [*a, *b, *c, *d]
    }

    /// One output of each generator, cut into 16-bit words from the low end.
    #[inline(always)]
    pub fn next(&mut self) -> u16x32<S> {
        let [a, b, c, d] = self.0;
        let output = a + d;
        let (c, d) = (c ^ a, d ^ b);
        self.0 = [a ^ d, b ^ c, c ^ (b << 17), rotate_left(d, 45)];
        if cfg!(target_endian = "little") {
            output.bitcast()
        } else {
            u16x32::from_fn(output.simd, |word| (output[word / 4] >> (16 * (word % 4))) as u16)
        }
    }
}

#[inline(always)]
fn rotate_left<S: Simd>(words: u64x8<S>, bits: u32) -> u64x8<S> {
    words << bits | words >> (64 - bits)
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::simulate::simd::{backends_to_test, on_backend};

    fn check<S: Simd>(simd: S) {
        let key = Key::new(7, [1; 32]);
        let mut generators = Generators::load(simd, &key.state(3));
        let mut references = [0, 1, 2, 3, 4, 5, 6, 7]
            .map(|n| rand_xoshiro::Xoshiro256Plus::from_seed(key.generator_seed(3, n)));
        for _ in 0..100 {
            let outputs = references.each_mut().map(|reference| reference.next_u64());
            let words = outputs.map(|output| [0, 16, 32, 48].map(|shift| (output >> shift) as u16));
            assert_eq!(generators.next().as_slice(), words.as_flattened(), "{simd:?}");
        }
    }

    #[test]
    fn each_generator_is_that_of_rand_xoshiro() {
        for backend in backends_to_test() {
            on_backend!(backend, simd => check(simd), plain => check(plain));
        }
    }
}
