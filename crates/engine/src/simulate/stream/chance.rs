//! Whether a chance fails, exactly.
//!
//! A 16-bit word is the start of a uniform fraction, which fails unless it is below the chance.
//! Only the word that the chance cuts through needs more bits, from the spare generator.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};
use rand::Rng;

use crate::dice::{Chance, uniform_below};
use crate::simulate::simd::{InstructionSet, set_bits};

#[derive(Clone, Copy, Debug)]
pub(super) struct Failures {
    /// 65,536 times the chance is `cut` and `remainder` ÷ `denominator`.
    cut: u16,
    remainder: u64,
    denominator: u64,
}

impl Failures {
    /// For a chance below 1.
    pub fn new(chance: Chance) -> Self {
        let (scaled, denominator) = (u128::from(chance.numerator()) << 16, chance.denominator());
        let (cut, remainder) = (scaled / u128::from(denominator), scaled % u128::from(denominator));
        Self { cut: cut as u16, remainder: remainder as u64, denominator }
    }

    /// All ones where it fails.
    #[inline(always)]
    pub fn of<S: InstructionSet>(
        self,
        simd: S,
        [a, b]: [u16x32<S>; 2],
        spare: &mut impl Rng,
    ) -> u8x64<S> {
        // Each is 0 below the cut, 1 at it, and 2 above. A cut of 0 has no word below it.
        let (below, two) = (self.cut.saturating_sub(1), u16x32::splat(simd, 2));
        let sides = simd.pack(a.saturating_sub(below).min(two), b.saturating_sub(below).min(two));
        let at_cut = u8::from(self.cut > 0);
        let (mut fails, undecided) =
            (sides.simd_gt(at_cut).to_vector().bitcast::<u8x64<S>>(), sides.simd_eq(at_cut));
        if undecided.any_true() {
            let mut decided = *fails;
            for lane in set_bits([undecided.to_bitmask()]) {
                let further = uniform_below(self.denominator, spare);
                decided[lane] = if further < self.remainder { 0 } else { u8::MAX };
            }
            fails = u8x64::load_array(simd, decided);
        }
        fails
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn each_word_fails_as_often_as_its_fractions_lie_above_the_chance() {
        let (simd, mut spare) =
            (Fallback::new(), rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1));
        for (numerator, denominator) in
            [(1, 2), (1, 3), (1, 100_000), (3, 100_000), (99_999, 100_000)]
        {
            let failures = Failures::new(Chance::new(numerator, denominator).unwrap());
            for word in 0..=u16::MAX {
                let share = (f64::from(word) + 1.0
                    - 65_536.0 * numerator as f64 / denominator as f64)
                    .clamp(0.0, 1.0);
                let blocks = if share.fract() == 0.0 { 1 } else { 1_000 };
                let words = [u16x32::splat(simd, word); 2];
                let thrown = (0..blocks).flat_map(|_| *failures.of(simd, words, &mut spare));
                let (failed, all) =
                    (thrown.filter(|&fails| fails != 0).count() as f64, f64::from(64 * blocks));
                let most = 4.5 * (share * (1.0 - share) / all).sqrt();
                assert!((failed / all - share).abs() <= most, "{numerator}/{denominator}, {word}");
            }
        }
    }
}
