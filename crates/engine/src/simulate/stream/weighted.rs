//! Dice with any faces and weights, exactly.
//!
//! A 16-bit word is the start of a uniform fraction, and the faces share the unit interval by
//! weight. Only a word that a boundary cuts through needs more bits, from the spare generator.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;
use rand::Rng;

use crate::dice::{DiceSet, uniform_below};
use crate::simulate::simd::{InstructionSet, set_bits};

/// Up to this many boundaries are quicker to compare in vectors than to look up by word.
const MOST_COMPARED: usize = 12;
const UNDECIDED: u16 = u16::MAX;

#[derive(Debug)]
pub(super) struct Weighted {
    values: Vec<u16>,
    /// The running sum of the weights.
    bounds: Vec<u64>,
    /// The word in which each face but the last ends.
    cuts: Vec<u16>,
    by_word: Box<[u16; 65_536]>,
}

impl Weighted {
    pub fn new(dice: &DiceSet) -> Self {
        let values: Vec<u16> = dice.faces().iter().map(|face| face.value as u16).collect();
        let bounds = dice.cumulative_weights();
        let total_weight = u128::from(dice.total_weight());
        let cut = |&bound: &u64| ((u128::from(bound) << 16) / total_weight) as u16;
        let cuts: Vec<u16> = bounds[..bounds.len() - 1].iter().map(cut).collect();
        let mut by_word = bytemuck::zeroed_box::<[u16; 65_536]>();
        let mut from = 0;
        for (&value, end) in values.iter().zip(cuts.iter().map(|&c| c.into()).chain([65_536])) {
            by_word[from..end].fill(value);
            from = end;
        }
        cuts.iter().for_each(|&cut| by_word[usize::from(cut)] = UNDECIDED);
        Self { values, bounds, cuts, by_word }
    }

    #[inline(always)]
    pub fn faces<S: InstructionSet>(
        &self,
        simd: S,
        words: u16x32<S>,
        spare: &mut impl Rng,
    ) -> u16x32<S> {
        let mut faces = u16x32::splat(simd, self.values[0]);
        let mut undecided = fearless_simd::mask16x32::splat(simd, false);
        if S::IS_PLAIN || self.cuts.len() > MOST_COMPARED {
            let mut found = [0; 32];
            for (face, &word) in found.iter_mut().zip(black_box(words.as_array())) {
                *face = self.by_word[usize::from(word)];
            }
            faces = u16x32::load_array_ref(simd, black_box(&found));
            undecided = faces.simd_eq(UNDECIDED);
        } else {
            for (&cut, &value) in self.cuts.iter().zip(&self.values[1..]) {
                faces = words.simd_gt(cut).select(u16x32::splat(simd, value), faces);
                undecided |= words.simd_eq(cut);
            }
        }
        if undecided.any_true() {
            let mut decided = *faces;
            for lane in set_bits([undecided.to_bitmask()]) {
                let further = uniform_below(self.total_weight(), spare);
                decided[lane] = self.decide(words[lane], further);
            }
            faces = u16x32::load_array(simd, decided);
        }
        faces
    }

    fn total_weight(&self) -> u64 {
        self.bounds[self.bounds.len() - 1]
    }

    /// The face at the fraction (`word` + `further` ÷ total weight) ÷ 65,536.
    #[cold]
    fn decide(&self, word: u16, further: u64) -> u16 {
        let point =
            (u128::from(word) * u128::from(self.total_weight()) + u128::from(further)) >> 16;
        self.values[self.bounds.partition_point(|&bound| u128::from(bound) <= point)]
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn all_words_and_further_draws_give_each_face_exactly_its_weight() {
        let many = "weights:1:2:3:1:1:5:1:1:2:1:1:1:4:1:1:3";
        for text in ["weights:1:1:1:1:1:2.5", "faces:0:1:1:2:3:5:8", "faces:1:2", "faces:4", many] {
            let dice: DiceSet = text.parse().unwrap();
            let (weighted, simd) = (Weighted::new(&dice), Fallback::new());
            let mut spare = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
            let mut counts = [0; 17];
            for word in 0..=u16::MAX {
                let quick = weighted.faces(simd, u16x32::splat(simd, word), &mut spare)[0];
                for further in 0..dice.total_weight() {
                    let face = weighted.decide(word, further);
                    assert!(face == quick || weighted.cuts.contains(&word), "{text}: {word}");
                    counts[usize::from(face)] += 1;
                }
            }
            for face in dice.faces() {
                assert_eq!(counts[face.value as usize], face.weight * 65_536, "{text}");
            }
        }
    }
}
