//! A histogram of bytes below 128 with no addition to memory for each, where a table of that size
//! is one instruction.
//!
//! For each eight values, a table turns a byte into one bit of eight, or none. Carry-save adders
//! then add those vectors bit by bit (Harley and Seal's method), and only the last carry is counted.

use std::array::from_fn;

use bytemuck::{Zeroable, cast, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::simulate::simd::{Block, InstructionSet};

pub(super) const MOST_VALUES: usize = 128;
/// The blocks that are added at once carry out of this many binary places.
const PLACES: usize = 7;
const BLOCKS: usize = 1 << PLACES;

/// The lower values and the higher are parted first, so that each meets only half of the tables.
/// Zeros are dropped.
pub(super) struct BitCounts([Half; 2]);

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
    digits: [Block; PLACES],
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
        let (mut digits, mut sixteens) = ([zero; PLACES], [zero; 8]);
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
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::simulate::simd::{backends_to_test, on_backend};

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
