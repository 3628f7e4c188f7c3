//! A histogram of the squares or targets in rows. It is most of what detail costs.

use std::array::from_fn;
use std::mem;

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::simulate::simd::{Block, InstructionSet, LANES, Lane, Row};

/// Far below an overflow, so that a test can get there.
const MOST_PAIRS: usize = 1 << 22;
/// Room for any 16-bit place, so that none needs a test. Only those of real pairs are ever touched.
const PAIRS: usize = 1 << 16;

pub(super) struct SquareCounts {
    counts: Vec<u64>,
    /// For few values, where the instruction set has the table for it.
    bits: Option<BitCounts>,
    /// For other bytes: counts by two values at once, which halves the additions to memory. Counts
    /// of 16 bits would take less cache, but adding to one is slower by half on Zen 3.
    pairs: Vec<u32>,
    /// Room for the places in `pairs` of some rows.
    places: Vec<u16>,
    /// The rows in `pairs`, which is emptied before it can overflow.
    paired_rows: usize,
}

impl SquareCounts {
    /// For values below `limit`.
    pub fn new<S: InstructionSet, L: Lane>(limit: usize) -> Self {
        let is_narrow = size_of::<L>() == 1;
        let bits =
            (is_narrow && S::PERMUTES && limit <= MOST_VALUES).then(|| BitCounts::new(limit));
        let pairs = vec![0; if is_narrow && bits.is_none() { PAIRS } else { 0 }];
        Self { counts: vec![0; limit], bits, pairs, places: vec![0; 8 * LANES], paired_rows: 0 }
    }

    #[inline(always)]
    pub fn count<S: InstructionSet, L: Lane>(&mut self, simd: S, rows: &[Row<L>]) {
        if S::PERMUTES
            && let Some(bits) = &mut self.bits
        {
            return bits.count(simd, cast_slice(rows));
        }
        if size_of::<L>() > 1 {
            return add_values(rows.as_flattened(), &mut self.counts);
        }
        if (self.paired_rows + rows.len()) * LANES / 2 > MOST_PAIRS {
            self.empty_pairs();
        }
        self.paired_rows += rows.len();
        let limit = self.counts.len() as u16;
        let places = &mut self.places[..];
        for pairs in cast_slice::<_, u16>(rows).chunks(places.len()) {
            for (place, &pair) in places.iter_mut().zip(pairs) {
                *place = (pair >> 8) * limit + (pair & 0xff);
            }
            add_pairs(&places[..pairs.len()], &mut self.pairs);
        }
    }

    fn empty_pairs(&mut self) {
        let mut by_column = [0_u32; 256];
        let limit = self.counts.len();
        for (count, row) in self.counts.iter_mut().zip(self.pairs.chunks_exact_mut(limit)) {
            *count += u64::from(row.iter().sum::<u32>());
            by_column.iter_mut().zip(row).for_each(|(sum, pairs)| *sum += mem::take(pairs));
        }
        self.counts.iter_mut().zip(by_column).for_each(|(count, more)| *count += u64::from(more));
        self.paired_rows = 0;
    }

    /// Each value above 0 that was seen, and how often.
    pub fn finish(mut self) -> impl Iterator<Item = (u32, u128)> {
        self.empty_pairs();
        self.bits.iter_mut().for_each(|bits| bits.finish(&mut self.counts));
        (0..).zip(self.counts.into_iter().map(u128::from)).skip(1).filter(|&(_, count)| count > 0)
    }
}

#[inline(never)]
fn add_values<L: Lane>(values: &[L], counts: &mut [u64]) {
    add_ones(values, counts);
}

#[inline(never)]
fn add_pairs(places: &[u16], pairs: &mut [u32]) {
    add_ones(places, &mut pairs[..PAIRS]);
}

/// In eights, for the reason that [`ShortGames`](crate::simulate::kernel::tally_builder::ShortGames) gives.
#[inline(always)]
fn add_ones<L: Lane, C: Copy + From<u8> + std::ops::AddAssign>(places: &[L], counts: &mut [C]) {
    for &eight in places.as_chunks::<8>().0 {
        eight.into_iter().for_each(|place| counts[place.into() as usize] += C::from(1));
    }
}

const MOST_VALUES: usize = 128;
/// The blocks that are added at once carry out of this many binary places.
const DIGITS: usize = 7;
const BLOCKS: usize = 1 << DIGITS;

/// A histogram of bytes below 128 with no addition to memory for each, where a table of that size
/// is one instruction.
///
/// For each eight values, a table turns a byte into one bit of eight, or none. Carry-save adders
/// then add those vectors bit by bit (Harley and Seal's method), and only the last carry is counted.
/// The lower values and the higher are parted first, so that each meets only half of the tables.
/// Zeros are dropped.
struct BitCounts([Half; 2]);

struct Half {
    lowest: u8,
    groups: Vec<Group>,
    /// With a block to spare.
    waiting: Box<[Block; BLOCKS + 1]>,
    filled: usize,
}

/// Eight values.
struct Group {
    table: [Block; 2],
    /// For each lane and value, the binary digits of what has not been counted yet.
    digits: [Block; DIGITS],
    carries: [u64; 8],
}

impl BitCounts {
    /// For values below `limit`.
    pub fn new(limit: usize) -> Self {
        let groups = limit.div_ceil(16);
        Self([1, 1 + 8 * groups].map(|lowest| {
            let group = |group| {
                let bit = |value: usize| match value.checked_sub(lowest + 8 * group) {
                    Some(bit @ ..8) => 1 << bit,
                    _ => 0,
                };
                let table = cast::<[u8; MOST_VALUES], _>(from_fn(bit));
                Group { table, digits: Zeroable::zeroed(), carries: [0; 8] }
            };
            let groups = (0..groups).map(group).collect();
            Half { lowest: lowest as u8, groups, waiting: bytemuck::zeroed_box(), filled: 0 }
        }))
    }

    pub fn count<S: InstructionSet>(&mut self, simd: S, blocks: &[Block]) {
        simd.enable(
            #[inline(always)]
            || {
                for half in &mut self.0 {
                    half.count(simd, blocks);
                }
            },
        );
    }

    /// Adds all that it has seen to `counts`, by value.
    pub fn finish(&mut self, counts: &mut [u64]) {
        for Half { lowest, groups, waiting, filled } in &mut self.0 {
            for &value in &cast_slice_mut::<_, u8>(&mut waiting[..])[..*filled] {
                counts[usize::from(value)] += 1;
            }
            let values = groups.iter().flat_map(|group| (0..8).map(move |bit| group.count(bit)));
            counts.iter_mut().skip((*lowest).into()).zip(values).for_each(|(sum, n)| *sum += n);
        }
    }
}

impl Half {
    #[inline(always)]
    fn count<S: InstructionSet>(&mut self, simd: S, blocks: &[Block]) {
        let (lowest, width, mut filled) = (self.lowest, 8 * self.groups.len() as u8, self.filled);
        let (groups, waiting) = (&mut self.groups, &mut *self.waiting);
        for block in blocks {
            let values = block.load(simd);
            let is_own = (values - lowest).simd_lt(width);
            values.compress(is_own).store_slice(&mut cast_slice_mut(waiting)[filled..][..64]);
            filled += is_own.to_bitmask().count_ones() as usize;
            if filled >= 64 * BLOCKS {
                for group in &mut *groups {
                    group.add(simd, &waiting[..BLOCKS]);
                }
                (waiting[0], filled) = (waiting[BLOCKS], filled - 64 * BLOCKS);
            }
        }
        self.filled = filled;
    }
}

impl Group {
    fn count(&self, bit: usize) -> u64 {
        let ones = |digit: &Block| digit.0.iter().map(|byte| byte >> bit & 1).sum::<u8>();
        self.digits.iter().rfold(self.carries[bit], |sum, digit| 2 * sum + u64::from(ones(digit)))
    }

    #[inline(always)]
    fn add<S: InstructionSet>(&mut self, simd: S, blocks: &[Block]) {
        let (table, zero) = (self.table, u8x64::splat(simd, 0));
        let (mut digits, mut sixteens) = ([zero; DIGITS], [zero; 8]);
        for (digit, stored) in digits.iter_mut().zip(&self.digits) {
            *digit = stored.load(simd);
        }
        for (carry, blocks) in sixteens.iter_mut().zip(blocks.as_chunks::<16>().0) {
            let mut bits = [zero; 16];
            for index in 0..16 {
                bits[index] = simd.choose(&table, blocks[index].load(simd));
            }
            *carry = add_bits(&mut digits[..4], bits);
        }
        let carry = add_bits(&mut digits[4..], sixteens);
        for (stored, digit) in self.digits.iter_mut().zip(digits) {
            stored.store(digit);
        }
        for bit in 0..8 {
            let carries = (carry & (1 << bit)).simd_eq(1 << bit).to_bitmask();
            self.carries[bit] += u64::from(carries.count_ones());
        }
    }
}

/// Adds `N` vectors to as many binary digits as `N` has zeros, and gives the carry out of them.
#[inline(always)]
fn add_bits<S: InstructionSet, const N: usize>(
    digits: &mut [u8x64<S>],
    mut bits: [u8x64<S>; N],
) -> u8x64<S> {
    for (place, digit) in digits.iter_mut().enumerate() {
        for pair in 0..N >> (place + 1) {
            [*digit, bits[pair]] =
                digit.simd.full_add([bits[2 * pair], bits[2 * pair + 1], *digit]);
        }
    }
    bits[0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulate::simd::{backends_to_test, on_backend};
    use fearless_simd::Fallback;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    #[test]
    fn no_count_is_lost_when_the_pairs_are_emptied() {
        let row: Row<u8> = std::array::from_fn(|lane| [1, 2, 2, 4][lane % 4]);
        let mut counts = SquareCounts::new::<Fallback, u8>(5);
        let bursts = 2 * MOST_PAIRS / (32 * LANES) + 3;
        (0..bursts).for_each(|_| counts.count(Fallback::new(), &[row; 32]));
        assert_eq!(counts.paired_rows, 3 * 32);
        let quarter = (bursts * 32 * LANES / 4) as u128;
        assert!(counts.finish().eq([(1, quarter), (2, 2 * quarter), (4, quarter)]));
    }

    fn check<S: InstructionSet>(simd: S) {
        if S::COLUMNS < MOST_VALUES {
            return;
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        // The last has only one value, so that every digit carries.
        for (limit, values) in [(2, 0..2), (17, 0..17), (106, 0..106), (128, 0..128), (99, 98..99)]
        {
            let blocks: Vec<Block> = (0..5 * BLOCKS + 3)
                .map(|_| Block(from_fn(|_| rng.random_range(values.clone()))))
                .collect();
            let (mut bits, mut counts) = (BitCounts::new(limit), vec![0; limit]);
            blocks.chunks(56).for_each(|blocks| bits.count(simd, blocks));
            bits.finish(&mut counts);

            let mut expected = vec![0; limit];
            let seen = blocks.iter().flat_map(|block| block.0).filter(|&value| value > 0);
            seen.for_each(|value| expected[usize::from(value)] += 1);
            assert_eq!(counts, expected, "{simd:?}, below {limit}");
        }
    }

    #[test]
    fn the_counts_are_those_of_adding_ones() {
        for backend in backends_to_test() {
            on_backend!(backend, simd => check(simd), plain => check(plain));
        }
    }
}
