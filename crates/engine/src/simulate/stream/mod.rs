//! From a seed to rolls. The same seed gives the same rolls on every instruction set.
//!
//! Rolls are made many *rows* at a time, and a row has one for each lane, idle or not.

mod chance;
mod fair;
mod generators;
mod rolls;
mod weighted;

use std::iter::repeat_n;

use bytemuck::Zeroable;
use rand_xoshiro::Xoshiro256PlusPlus;

pub use generators::Key;
pub use rolls::Rolls;

use crate::dice::{Chance, DiceSet};
use crate::simulate::simd::{BLOCKS_IN_ROW, Backend, Block, ByteTable, InstructionSet, on_backend};
use chance::Failures;
use fair::Digits;
use generators::Generators;
use rolls::Numbers;
use weighted::Weighted;

/// The version of the mapping from a seed to games. A stored run names the one that made it.
pub const STREAM_VERSION: u32 = 1;

/// How a set of dice is made from random words.
#[derive(Debug)]
pub struct Sampler {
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
        let method = match (dice.fair_sides(), u8::try_from(dice.total_weight())) {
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

/// The generators of one batch.
pub struct Stream {
    backend: Backend,
    state: [[u64; 8]; 4],
    spare: Xoshiro256PlusPlus,
}

impl Stream {
    pub fn new(backend: Backend, key: &Key, batch: u64) -> Self {
        Self { backend, state: key.state(batch), spare: key.spare(batch) }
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
                            let a = fair::large_dice(simd, sides, &mut generators, spare);
                            let b = fair::large_dice(simd, sides, &mut generators, spare);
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
