//! From a seed to rolls. The same seed gives the same rolls on every instruction set.
//!
//! Games are played in [`LANES`] lanes. A *row* is one roll for each lane, idle or not, and a
//! *burst* is the rows that are thrown at once.

mod fair;
mod generators;
mod weighted;

use std::iter::repeat_n;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::u16x32;
use rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) use generators::Key;

use crate::dice::DiceSet;
use crate::simd::{Backend, Block, ByteTable, Vectors, on_backend};
use fair::{Digits, MAX_DIGITS};
use generators::Generators;
use weighted::Weighted;

/// The version of the mapping from a seed to games. A stored run names the one that made it.
pub const STREAM_VERSION: u32 = 1;

pub(crate) const LANES: usize = 256;
pub(crate) const BLOCKS_IN_ROW: usize = LANES / size_of::<Block>();
pub(crate) const MAX_BURST: usize = 64;

/// A byte for each roll of a burst, row after row, and the room in which they are made.
pub(crate) type Plane = [Block; 2 * MAX_BURST * BLOCKS_IN_ROW + MAX_DIGITS];

/// The rows of a plane.
#[inline(always)]
pub(crate) fn rows(plane: &Plane) -> &[[u8; LANES]] {
    cast_slice::<Block, u8>(plane).as_chunks().0
}

/// The places of a word's set bits, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// A number for each roll of a burst.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Numbers {
    pub low: Plane,
    /// Filled only if the dice are [wide](Thrower::is_wide).
    pub high: Plane,
}

/// The rolls of one burst.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Burst {
    pub totals: Numbers,
    /// Not 0 where the dice are all alike. Filled only when that is asked for.
    pub alike: Plane,
    first_die: Numbers,
    next_die: Numbers,
}

/// How a set of dice is made from random words.
#[derive(Debug)]
pub(crate) struct Thrower {
    method: Method,
    count: u32,
    wide: bool,
}

#[derive(Debug)]
enum Method {
    /// With a table, a fair die that has a side for each unit of weight picks the face.
    Digits(Digits, Option<Box<ByteTable>>),
    Large(u32),
    Weighted(Weighted),
}

impl Thrower {
    pub fn new(dice: &DiceSet) -> Self {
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
        Self { method, count: dice.count(), wide: dice.max_total() > u8::MAX.into() }
    }

    /// Whether a total can pass 255.
    pub fn is_wide(&self) -> bool {
        self.wide
    }
}

/// The rolls of one batch.
pub(crate) struct Stream<'a> {
    thrower: &'a Thrower,
    backend: Backend,
    state: [[u64; 8]; 4],
    spare: Xoshiro256PlusPlus,
    forks: Xoshiro256PlusPlus,
}

impl<'a> Stream<'a> {
    pub fn new(thrower: &'a Thrower, backend: Backend, key: &Key, batch: u64) -> Self {
        let spare = key.spare(batch);
        Self { thrower, backend, state: key.state(batch), forks: spare.clone(), spare }
    }

    /// A generator for one lane's own use. It leaves the rolls alone.
    pub fn fork(&mut self) -> Xoshiro256PlusPlus {
        self.forks.jump();
        self.forks.clone()
    }

    /// Throws the next `rows` rows, die by die.
    pub fn throw(&mut self, burst: &mut Burst, rows: usize, mark_alike: bool) {
        on_backend!(self.backend,
            simd => self.throw_on(simd, burst, rows * BLOCKS_IN_ROW, mark_alike),
            plain => self.throw_on(plain, burst, rows * BLOCKS_IN_ROW, mark_alike)
        );
    }

    fn throw_on<S: Vectors>(
        &mut self,
        simd: S,
        burst: &mut Burst,
        blocks: usize,
        mark_alike: bool,
    ) {
        let wide = self.thrower.wide;
        self.throw_die(simd, &mut burst.totals, blocks);
        if mark_alike {
            burst.first_die.low[..blocks].copy_from_slice(&burst.totals.low[..blocks]);
            if wide {
                burst.first_die.high[..blocks].copy_from_slice(&burst.totals.high[..blocks]);
            }
            burst.alike[..blocks].fill(Block([u8::from(self.thrower.count > 1); 64]));
        }
        for _ in 1..self.thrower.count {
            self.throw_die(simd, &mut burst.next_die, blocks);
            simd.enable(
                #[inline(always)]
                || burst.add_next_die(blocks, wide, mark_alike),
            );
        }
    }

    fn throw_die<S: Vectors>(&mut self, simd: S, die: &mut Numbers, blocks: usize) {
        let (wide, spare) = (self.thrower.wide, &mut self.spare);
        simd.enable(
            #[inline(always)]
            || {
                let mut generators = Generators::load(simd, &self.state);
                match &self.thrower.method {
                    Method::Digits(digits, faces) => {
                        digits.fill(simd, &mut generators, &mut die.low, blocks);
                        if let Some(faces) = faces {
                            for block in &mut die.low[..blocks] {
                                block.store(faces.look_up_in_any(simd, block.load(simd)));
                            }
                        }
                        if wide {
                            die.high[..blocks].fill(Block::zeroed());
                        }
                    }
                    &Method::Large(sides) => {
                        for block in 0..blocks {
                            let a = fair::large_dice(simd, sides, &mut generators, spare);
                            let b = fair::large_dice(simd, sides, &mut generators, spare);
                            die.store(simd, block, [a, b], wide);
                        }
                    }
                    Method::Weighted(weighted) => {
                        for block in 0..blocks {
                            let a = weighted.faces(simd, generators.next(), spare);
                            let b = weighted.faces(simd, generators.next(), spare);
                            die.store(simd, block, [a, b], wide);
                        }
                    }
                }
                self.state = generators.save();
            },
        );
    }
}

impl Numbers {
    #[inline(always)]
    fn store<S: Vectors>(&mut self, simd: S, block: usize, [a, b]: [u16x32<S>; 2], wide: bool) {
        if wide {
            self.low[block].store(simd.pack(a & 0xff, b & 0xff));
            self.high[block].store(simd.pack(a >> 8, b >> 8));
        } else {
            self.low[block].store(simd.pack(a, b));
        }
    }
}

impl Burst {
    /// Plain loops over bytes, which the compiler turns into vectors.
    #[inline(always)]
    fn add_next_die(&mut self, blocks: usize, wide: bool, mark_alike: bool) {
        let next = &self.next_die;
        if mark_alike {
            clear_where_different(&mut self.alike[..blocks], &self.first_die.low, &next.low);
            if wide {
                clear_where_different(&mut self.alike[..blocks], &self.first_die.high, &next.high);
            }
        }
        let totals: &mut [u8] = cast_slice_mut(&mut self.totals.low[..blocks]);
        let low = totals.iter_mut().zip(cast_slice::<Block, u8>(&next.low));
        if wide {
            let totals: &mut [u8] = cast_slice_mut(&mut self.totals.high);
            let high = totals.iter_mut().zip(cast_slice::<Block, u8>(&next.high));
            for ((low, &more_low), (high, &more_high)) in low.zip(high) {
                *low = low.wrapping_add(more_low);
                *high = high.wrapping_add(more_high).wrapping_add(u8::from(*low < more_low));
            }
        } else {
            low.for_each(|(total, &more)| *total = total.wrapping_add(more));
        }
    }
}

#[inline(always)]
fn clear_where_different(marks: &mut [Block], a: &Plane, b: &Plane) {
    let pairs = cast_slice::<Block, u8>(a).iter().zip(cast_slice::<Block, u8>(b));
    for (mark, (a, b)) in cast_slice_mut::<Block, u8>(marks).iter_mut().zip(pairs) {
        *mark &= u8::from(a == b);
    }
}
