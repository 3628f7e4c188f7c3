//! Exactly uniform dice, numbered from 1.

use std::array::from_fn;
use std::cell::Cell;
use std::hint::black_box;
use std::sync::LazyLock;

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::u16x32;
use rand::Rng;

use super::generators::Generators;
use crate::dice::uniform_below;
use crate::simulate::simd::{Block, InstructionSet, set_bits};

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

#[cfg(test)]
mod tests {
    use super::*;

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
}
