//! From a seed to rolls. The same seed gives the same rolls on every instruction set.
//!
//! Rolls are made many *rows* at a time, and a row has one for each lane, idle or not.

mod sampling;

use std::array::from_fn;
use std::iter::repeat_n;

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};
use fearless_simd::u16x32;
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use sha2::{Digest, Sha256};

use super::simd::{BLOCKS_IN_ROW, Backend, Block, ByteTable, InstructionSet, Row, on_backend};
use crate::dice::{Chance, DiceSet, Roll, fair_sides};
use sampling::{Digits, Failures, Generators, MAX_DIGITS, Weighted, large_dice};

/// The version of the mapping from a seed to games. A stored run names the one that made it.
pub const STREAM_VERSION: u32 = 1;

/// How a set of dice is made from random words.
#[derive(Debug)]
pub(super) struct Sampler {
    method: Method,
    count: u8,
    /// Whether a total can pass 255.
    is_wide: bool,
}

#[derive(Debug)]
enum Method {
    /// With a table, a fair die that has a side for each unit of weight picks the face.
    Digits(Digits, Option<Box<ByteTable>>),
    Large(u32),
    Weighted(Weighted),
    Chance(Failures),
}

impl Sampler {
    /// `max_total` is that of any dice in the game, since all their totals are read alike.
    pub fn new(dice: &DiceSet, max_total: u32) -> Self {
        let method = match (fair_sides(dice), u8::try_from(dice.total_weight())) {
            (Some(_), Ok(sides)) => Method::Digits(Digits::new(sides), None),
            (Some(sides), Err(_)) => Method::Large(sides),
            (None, Ok(sides)) if dice.faces().iter().all(|face| face.value < 256) => {
                let faces = dice.faces().iter();
                let units = faces.flat_map(|face| repeat_n(face.value as u8, face.weight as usize));
                let table = ByteTable::new([0].into_iter().chain(units));
                Method::Digits(Digits::new(sides), Some(Box::new(table)))
            }
            (None, _) => Method::Weighted(Weighted::new(dice)),
        };
        Self { method, count: dice.count() as u8, is_wide: max_total > u8::MAX.into() }
    }

    /// A die that shows 255 when the chance fails, and otherwise 0.
    pub fn of_failures(chance: Chance) -> Self {
        Self { method: Method::Chance(Failures::new(chance)), count: 1, is_wide: false }
    }
}

/// All the randomness of one scenario under one seed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key([u8; 32]);

impl Key {
    pub fn new(seed: u64, fingerprint: [u8; 32]) -> Self {
        let hash = Sha256::new().chain_update(STREAM_VERSION.to_le_bytes());
        Self(hash.chain_update(seed.to_le_bytes()).chain_update(fingerprint).finalize().into())
    }

    fn generator_seed(&self, batch: u64, generator: usize) -> [u64; 4] {
        let hash = Sha256::new().chain_update(self.0).chain_update(batch.to_le_bytes());
        words_of(hash.chain_update([generator as u8]).finalize().into())
    }
}

/// All the randomness of one sequence of paired games under one seed. It knows nothing of the board
/// or the rules.
#[derive(Clone, Copy, Debug)]
pub(super) struct PairedKey([u64; 4]);

impl PairedKey {
    /// For `--dice`, which are set 0, or for `--other-dice`, which are set 1.
    pub fn of_dice(seed: u64, set: usize, dice: &DiceSet) -> Self {
        let faces = dice.faces().iter().flat_map(|face| [face.value.into(), face.weight]);
        Self::of_numbers([seed, set as u64, dice.count().into()].into_iter().chain(faces))
    }

    /// All chances are compared with the same words, so a jump that is taken at one chance is taken
    /// at a higher one too.
    pub fn of_chances(seed: u64) -> Self {
        Self::of_numbers([seed, 2].into_iter())
    }

    fn of_numbers(numbers: impl Iterator<Item = u64>) -> Self {
        let mut hash =
            Sha256::new().chain_update(b"paired").chain_update(STREAM_VERSION.to_le_bytes());
        numbers.for_each(|number| hash.update(number.to_le_bytes()));
        Self(words_of(hash.finalize().into()))
    }

    /// A group is only 256 games, and nine hashes would cost a quarter as much as playing them. So
    /// each word of the key starts a SplitMix64 generator, whose outputs can be had in any order.
    fn generator_seed(&self, group: u64, generator: usize) -> [u64; 4] {
        let steps = group * (SPARE as u64 + 1) + generator as u64;
        let mut seed = self.0;
        for word in &mut seed {
            let state = word.wrapping_add(steps.wrapping_mul(SPLIT_MIX_STEP));
            *word = SplitMix64::seed_from_u64(state).next_u64();
        }
        seed
    }
}

/// What SplitMix64 adds to its state for each output.
const SPLIT_MIX_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
/// The number of the generator that follows the eight.
const SPARE: usize = 8;

fn words_of(hash: [u8; 32]) -> [u64; 4] {
    from_fn(|word| u64::from_le_bytes(hash.as_chunks().0[word]))
}

/// The generators of one batch, or of one sequence in one group of paired games.
pub(super) struct Stream {
    backend: Backend,
    /// Four words, each across the eight generators.
    state: [[u64; 8]; 4],
    /// For the rare die that 16 bits leave undecided.
    spare: Xoshiro256PlusPlus,
}

impl Stream {
    pub fn of_batch(backend: Backend, key: &Key, batch: u64) -> Self {
        Self::new(backend, from_fn(|generator| key.generator_seed(batch, generator)))
    }

    pub fn of_group(backend: Backend, key: &PairedKey, group: u64) -> Self {
        Self::new(backend, from_fn(|generator| key.generator_seed(group, generator)))
    }

    fn new(backend: Backend, seeds: [[u64; 4]; SPARE + 1]) -> Self {
        Self {
            backend,
            state: from_fn(|word| from_fn(|generator| seeds[generator][word])),
            spare: Xoshiro256PlusPlus::from_seed(cast(seeds[SPARE].map(u64::to_le_bytes))),
        }
    }

    /// Throws the next `rows` rows, die by die.
    pub fn throw(&mut self, dice: &Sampler, rows: usize, mark_alike: bool, rolls: &mut Rolls) {
        let blocks = rows * BLOCKS_IN_ROW;
        rolls.reset(blocks, dice.count, dice.is_wide, mark_alike);
        on_backend!(self.backend,
            simd => self.throw_on(simd, dice, blocks, rolls),
            plain => self.throw_on(plain, dice, blocks, rolls)
        );
    }

    fn throw_on<S: InstructionSet>(
        &mut self,
        simd: S,
        dice: &Sampler,
        blocks: usize,
        rolls: &mut Rolls,
    ) {
        self.throw_die(simd, dice, &mut rolls.totals, blocks);
        for thrown in 1..dice.count {
            self.throw_die(simd, dice, &mut rolls.next_die, blocks);
            simd.enable(
                #[inline(always)]
                || rolls.add_next_die(blocks, thrown),
            );
        }
    }

    fn throw_die<S: InstructionSet>(
        &mut self,
        simd: S,
        dice: &Sampler,
        die: &mut Numbers,
        blocks: usize,
    ) {
        let (is_wide, spare) = (dice.is_wide, &mut self.spare);
        simd.enable(
            #[inline(always)]
            || {
                let mut generators = Generators::load(simd, &self.state);
                match &dice.method {
                    Method::Digits(digits, faces) => {
                        digits.fill(simd, &mut generators, &mut die.low, blocks);
                        if let Some(faces) = faces {
                            for row in die.low[..blocks].as_chunks_mut::<BLOCKS_IN_ROW>().0 {
                                look_up_faces(simd, faces, row);
                            }
                        }
                        if is_wide {
                            die.high[..blocks].fill(Block::zeroed());
                        }
                    }
                    &Method::Large(sides) => {
                        for block in 0..blocks {
                            let a = large_dice(simd, sides, &mut generators, spare);
                            let b = large_dice(simd, sides, &mut generators, spare);
                            die.store(simd, block, [a, b], is_wide);
                        }
                    }
                    &Method::Chance(failures) => {
                        for block in &mut die.low[..blocks] {
                            block.store(failures.of(
                                simd,
                                [generators.next(), generators.next()],
                                spare,
                            ));
                        }
                    }
                    Method::Weighted(weighted) => {
                        for block in 0..blocks {
                            let a = weighted.faces(simd, generators.next(), spare);
                            let b = weighted.faces(simd, generators.next(), spare);
                            die.store(simd, block, [a, b], is_wide);
                        }
                    }
                }
                self.state = generators.save();
            },
        );
    }
}

#[inline(always)]
fn look_up_faces<S: InstructionSet>(simd: S, faces: &ByteTable, [a, b, c, d]: &mut [Block; 4]) {
    let found = simd.look_up(faces, [a.load(simd), b.load(simd), c.load(simd), d.load(simd)]);
    [*a, *b, *c, *d] = [Block(*found[0]), Block(*found[1]), Block(*found[2]), Block(*found[3])];
}

/// A number for each roll, row after row, as its two bytes.
#[derive(Default)]
struct Numbers {
    pub low: Vec<Block>,
    /// Empty unless a total can pass 255.
    pub high: Vec<Block>,
}

/// The rolls of one set of dice.
#[derive(Default)]
pub(super) struct Rolls {
    totals: Numbers,
    /// All ones where the dice are all alike. Empty unless that is asked for.
    alike: Vec<Block>,
    next_die: Numbers,
}

impl Rolls {
    /// The low bytes of the totals.
    #[inline(always)]
    pub fn low(&self) -> &[Row<u8>] {
        cast_slice(&self.totals.low)
    }

    #[inline(always)]
    pub fn high(&self) -> &[Row<u8>] {
        cast_slice(&self.totals.high)
    }

    #[inline(always)]
    pub fn alike(&self) -> &[Row<u8>] {
        cast_slice(&self.alike)
    }

    /// One lane's roll. The dice are alike only if that was marked.
    pub fn get(&self, row: usize, lane: usize) -> Roll {
        let byte = |rows: &[Row<u8>]| rows.get(row).map_or(0, |row| row[lane]);
        let total = u16::from_le_bytes([byte(self.low()), byte(self.high())]);
        Roll { total: total.into(), alike: byte(self.alike()) != 0 }
    }

    /// Makes room for a throw.
    fn reset(&mut self, blocks: usize, dice: u8, is_wide: bool, mark_alike: bool) {
        let resize = |buffer: &mut Vec<Block>, is_used: bool, length: usize| {
            buffer.resize(if is_used { length } else { 0 }, Block::zeroed());
        };
        for (numbers, is_used) in [(&mut self.totals, true), (&mut self.next_die, dice > 1)] {
            resize(&mut numbers.low, is_used, 2 * blocks + MAX_DIGITS);
            resize(&mut numbers.high, is_used && is_wide, blocks);
        }
        resize(&mut self.alike, mark_alike, blocks);
        if dice == 1 {
            self.alike.fill(Block::zeroed());
        }
    }

    /// Adds a die to the `thrown` before it. If those were alike, it is like them when their total
    /// is `thrown` times its face. These are plain loops, which the compiler turns into vectors.
    #[inline(always)]
    fn add_next_die(&mut self, blocks: usize, thrown: u8) {
        let alike: &mut [u8] = cast_slice_mut(&mut self.alike);
        let totals: &mut [u8] = cast_slice_mut(&mut self.totals.low[..blocks]);
        let dice = totals.iter_mut().zip(cast_slice::<Block, u8>(&self.next_die.low));
        let condition = |holds: bool| if holds { u8::MAX } else { 0 };
        let unmarked = condition(thrown == 1);
        if !self.totals.high.is_empty() {
            let totals: &mut [u8] = cast_slice_mut(&mut self.totals.high);
            let highs = totals.iter_mut().zip(cast_slice::<Block, u8>(&self.next_die.high));
            for (index, ((low, &face), (high, &face_high))) in dice.zip(highs).enumerate() {
                let total = u16::from_le_bytes([*low, *high]);
                let face = u16::from_le_bytes([face, face_high]);
                if let Some(alike) = alike.get_mut(index) {
                    *alike = (*alike | unmarked) & condition(total == face * u16::from(thrown));
                }
                [*low, *high] = (total + face).to_le_bytes();
            }
        } else if alike.is_empty() {
            dice.for_each(|(total, &face)| *total = total.wrapping_add(face));
        } else if thrown == 1 {
            for ((total, &face), alike) in dice.zip(alike) {
                (*alike, *total) = (condition(*total == face), total.wrapping_add(face));
            }
        } else {
            for ((total, &face), alike) in dice.zip(alike) {
                *alike &= condition(*total == face.wrapping_mul(thrown));
                *total = total.wrapping_add(face);
            }
        }
    }
}

impl Numbers {
    #[inline(always)]
    pub fn store<S: InstructionSet>(
        &mut self,
        simd: S,
        block: usize,
        [a, b]: [u16x32<S>; 2],
        is_wide: bool,
    ) {
        if is_wide {
            self.low[block].store(simd.pack(a & 0xff, b & 0xff));
            self.high[block].store(simd.pack(a >> 8, b >> 8));
        } else {
            self.low[block].store(simd.pack(a, b));
        }
    }
}
