//! Random words, and the dice and chances that are made of them, each exactly unbiased.

use std::array::from_fn;
use std::cell::Cell;
use std::hint::black_box;
use std::sync::LazyLock;

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u64x8};
use rand::Rng;

use crate::dice::{Chance, DiceSet, uniform_below};
use crate::simulate::simd::{Block, InstructionSet, set_bits};

/// Eight xoshiro256+ generators side by side, while they are in registers. Its authors advise it
/// where the high bits decide, as they do in every word here: only its lowest three bits fail tests
/// of linearity.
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

/// The most dice that one 16-bit word gives.
pub(super) const MAX_DIGITS: usize = 8;

/// This leaves a word's lowest three bits, the generator's weakest, out of the digits.
const MOST_OUTCOMES: u32 = 1 << 13;

/// Dice of up to 255 sides, read as the leading digits of a 16-bit fraction in that base.
///
/// A few words would make some digits likelier than others. A draw of 32 words is dropped whole
/// if it holds one, which costs no branch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digits {
    sides: u16,
    per_word: usize,
    /// A word is fair if what is left after its digits is at least this.
    least_remainder: u16,
}

impl Digits {
    /// Takes as many digits a word as gives the most dice, dropped draws included.
    pub fn new(sides: u8) -> Self {
        let options = (1..=MAX_DIGITS).filter_map(|per_word| {
            let outcomes =
                u32::from(sides).checked_pow(per_word as u32).filter(|&n| n <= MOST_OUTCOMES)?;
            let least_remainder = (65_536 % outcomes) as u16;
            Some(Self { sides: sides.into(), per_word, least_remainder })
        });
        let single = Self { sides: sides.into(), per_word: 1, least_remainder: 0 };
        options.max_by_key(Self::dice_per_draw).unwrap_or(single)
    }

    fn dice_per_draw(&self) -> u64 {
        let fair_words = 65_536 - u64::from(self.least_remainder);
        (0..32).fold(1_u64 << 32, |kept, _| (kept * fair_words) >> 16) * self.per_word as u64
    }

    /// Fills `count` blocks. It may overwrite as many again, and `MAX_DIGITS` more.
    ///
    /// Two loops, because the generators alone fill half of AVX2's registers.
    #[inline(always)]
    pub fn fill<S: InstructionSet>(
        self,
        simd: S,
        generators: &mut Generators<S>,
        blocks: &mut [Block],
        count: usize,
    ) {
        // The words wait at the end of the room that their digits will take, to spare the cache.
        let pairs = count.div_ceil(self.per_word);
        let blocks = &mut blocks[..pairs * self.per_word.max(2)];
        let draws = &mut blocks[pairs * self.per_word.saturating_sub(2)..];
        let outcomes = u16x32::splat(simd, self.sides.wrapping_pow(self.per_word as u32));
        let least_remainder = u16x32::splat(simd, self.least_remainder);
        let mut kept = 0;
        if !S::IS_PLAIN && draws.len() > 2 {
            // A draw is stored two steps late, when its test is done and its place is known.
            let (mut oldest, mut older) = (generators.next(), generators.next());
            let mut is_oldest_fair = (oldest * outcomes).simd_ge(least_remainder).all_true();
            let mut is_older_fair = (older * outcomes).simd_ge(least_remainder).all_true();
            while kept + 2 < draws.len() {
                let words = generators.next();
                let is_fair = (words * outcomes).simd_ge(least_remainder).all_true();
                draws[kept].store(oldest.bitcast());
                kept += usize::from(is_oldest_fair);
                (oldest, is_oldest_fair) = (older, is_older_fair);
                (older, is_older_fair) = (words, is_fair);
            }
            for (words, is_fair) in [(oldest, is_oldest_fair), (older, is_older_fair)] {
                draws[kept].store(words.bitcast());
                kept += usize::from(is_fair);
            }
        }
        while let Some(draw) = draws.get_mut(kept) {
            let words = generators.next();
            draw.store(words.bitcast());
            kept += usize::from((words * outcomes).simd_ge(least_remainder).all_true());
        }
        // The common counts are constants, so that their loops are unrolled.
        match self.per_word {
            3 if S::PERMUTES && self.sides == 6 => read_d6(simd, pairs, blocks),
            2 => self.read_digits(simd, 2, pairs, blocks),
            3 => self.read_digits(simd, 3, pairs, blocks),
            per_word => self.read_digits(simd, per_word, pairs, blocks),
        }
    }

    #[inline(always)]
    fn read_digits<S: InstructionSet>(
        self,
        simd: S,
        per_word: usize,
        pairs: usize,
        room: &mut [Block],
    ) {
        let sides = u16x32::splat(simd, self.sides);
        let room = Cell::from_mut(room).as_slice_of_cells();
        let draws = room[room.len() - 2 * pairs..].as_chunks().0;
        for ([a, b], blocks) in draws.iter().zip(room.chunks_exact(per_word)) {
            let (mut a, mut b) = (a.get().load(simd).bitcast(), b.get().load(simd).bitcast());
            // Seen as fixed, the factor is widened outside the loop and the products with it.
            let sides = *black_box(&sides);
            for block in blocks {
                let dice = simd.pack(simd.mul_high(a, sides), simd.mul_high(b, sides)) + 1;
                block.set(Block(*dice));
                (a, b) = (a * sides, b * sides);
            }
        }
    }
}

/// By half of an outcome of three d6: the first die, the second, and what the outcome exceeds the
/// third by. Halves fit a table of 128 bytes.
static D6_TABLES: LazyLock<[[Block; 2]; 3]> = LazyLock::new(|| {
    let table = |entry: fn(u8) -> u8| cast::<[u8; 128], _>(from_fn(|half| entry(2 * half as u8)));
    [table(|n| n / 36 + 1), table(|n| n / 6 % 6 + 1), table(|n| (n - n % 6).wrapping_sub(1))]
});

/// The same dice as `read_digits` gives, with a fifth of its multiplications.
#[inline(always)]
fn read_d6<S: InstructionSet>(simd: S, pairs: usize, room: &mut [Block]) {
    let ([first, second, excess], factor) = (*D6_TABLES, u16x32::splat(simd, 216));
    let room = Cell::from_mut(room).as_slice_of_cells();
    let draws = room[room.len() - 2 * pairs..].as_chunks().0;
    for ([a, b], blocks) in draws.iter().zip(room.as_chunks::<3>().0) {
        let (a, b) = (a.get().load(simd).bitcast(), b.get().load(simd).bitcast());
        let outcome = simd.pack(simd.mul_high(a, factor), simd.mul_high(b, factor));
        let half = outcome >> 1;
        blocks[0].set(Block(*simd.choose(&first, half)));
        blocks[1].set(Block(*simd.choose(&second, half)));
        blocks[2].set(Block(*(outcome - simd.choose(&excess, half))));
    }
}

/// Dice of more sides take 32 bits each, by Lemire's method. The rare unfair value is drawn again
/// from the spare generator.
#[inline(always)]
pub(super) fn large_dice<S: InstructionSet>(
    simd: S,
    sides: u32,
    generators: &mut Generators<S>,
    spare: &mut impl Rng,
) -> u16x32<S> {
    let (high, low) = (generators.next(), generators.next());
    let least_remainder = sides.wrapping_neg() % sides;
    if S::IS_PLAIN {
        let mut faces = [0; 32];
        for ((face, &high), &low) in faces.iter_mut().zip(black_box(&*high)).zip(black_box(&*low)) {
            let product = (u64::from(high) << 16 | u64::from(low)) * u64::from(sides);
            let is_fair = product as u32 >= least_remainder;
            *face =
                if is_fair { product >> 32 } else { uniform_below(sides.into(), spare) } as u16 + 1;
        }
        return u16x32::load_array_ref(simd, black_box(&faces));
    }
    // The same product, in halves of 16 bits.
    let factor = u16x32::splat(simd, sides as u16);
    let carried = simd.mul_high(low, factor);
    let middle = high * factor + carried;
    let face = simd.mul_high(high, factor) + 1;
    let mut faces = middle.simd_lt(carried).select(face + 1, face);
    let unsure = middle.simd_eq(u16x32::splat(simd, 0));
    if unsure.any_true() {
        let least_remainder = least_remainder as u16;
        for lane in set_bits([(unsure & (low * factor).simd_lt(least_remainder)).to_bitmask()]) {
            faces[lane] = uniform_below(sides.into(), spare) as u16 + 1;
        }
    }
    faces
}

/// Up to this many boundaries are quicker to compare in vectors than to look up by word.
const MOST_COMPARED: usize = 12;
const UNDECIDED: u16 = u16::MAX;

/// Dice with any faces and weights.
///
/// A 16-bit word is the start of a uniform fraction, and the faces share the unit interval by
/// weight. Only a word that a boundary cuts through needs more bits, from the spare generator.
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

/// Whether a chance fails.
///
/// A 16-bit word is the start of a uniform fraction, which fails unless it is below the chance.
/// Only the word that the chance cuts through needs more bits, from the spare generator.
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
    use super::*;
    use crate::simulate::simd::{backends_to_test, on_backend};
    use fearless_simd::Fallback;
    use rand::SeedableRng;

    fn check<S: Simd>(simd: S) {
        let seeds: [[u8; 32]; 8] = from_fn(|n| from_fn(|byte| (37 * n + 11 * byte) as u8));
        let word_of = |seed: [u8; 32], word: usize| u64::from_le_bytes(seed.as_chunks().0[word]);
        let state = from_fn(|word| seeds.map(|seed| word_of(seed, word)));
        let mut generators = Generators::load(simd, &state);
        let mut references = seeds.map(rand_xoshiro::Xoshiro256Plus::from_seed);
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

    #[test]
    fn the_kept_words_give_every_run_of_digits_equally_often() {
        for sides in 1..=255 {
            let digits = Digits::new(sides);
            let sides = usize::from(sides);
            let mut counts = vec![0; sides.pow(digits.per_word as u32)];
            for mut word in 0..65_536 {
                let mut run = 0;
                for _ in 0..digits.per_word {
                    run = run * sides + word * sides / 65_536;
                    word = word * sides % 65_536;
                }
                counts[run] += usize::from(word >= digits.least_remainder.into());
            }
            assert!(counts.iter().all(|&count| count == 65_536 / counts.len()), "d{sides}");
        }
    }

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
