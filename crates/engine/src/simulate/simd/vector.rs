//! Numbers in many lanes at once, whatever the instruction set and the width of a lane.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

use bytemuck::Pod;
use num_traits::{PrimInt, WrappingAdd, WrappingSub};

use super::word_table::WordTable;
use super::{ByteTable, InstructionSet};

/// The games that are played side by side. It is part of the stream, so the same on every CPU.
pub const LANES: usize = 256;
pub const BLOCKS_IN_ROW: usize = LANES / 64;

/// A number for each lane.
pub type Row<L> = [L; LANES];

/// A bit for each lane.
pub type LaneSet = [u64; BLOCKS_IN_ROW];

#[inline(always)]
pub fn is_empty([a, b, c, d]: LaneSet) -> bool {
    a | b | c | d == 0
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits<const N: usize>(mut words: [u64; N]) -> impl Iterator<Item = usize> {
    let mut word = 0;
    std::iter::from_fn(move || {
        while *words.get(word)? == 0 {
            word += 1;
        }
        let place = words[word].trailing_zeros() as usize;
        words[word] &= words[word] - 1;
        Some(64 * word + place)
    })
}

/// What a lane holds: `u8`, `u16` or `u32`.
pub trait Lane: Pod + PrimInt + WrappingAdd + WrappingSub + Into<u32> {
    /// A table of such numbers. It is quickest to read if most entries equal their index.
    type Table: Send + Sync;

    /// The low bits of `value`.
    fn of(value: u32) -> Self;
    fn table<S: InstructionSet>(values: &[u32]) -> Self::Table;
    fn entry(table: &Self::Table, index: Self) -> Self;

    /// For a table of up to 128 bytes that `S` can read with no loop: its layers, 3 at most.
    fn small_layers<S: InstructionSet>(_table: &Self::Table) -> Option<usize> {
        None
    }
}

impl Lane for u8 {
    type Table = ByteTable;

    #[inline(always)]
    fn of(value: u32) -> Self {
        value as u8
    }

    fn table<S: InstructionSet>(values: &[u32]) -> ByteTable {
        ByteTable::new(values.iter().map(|&value| value as u8))
    }

    #[inline(always)]
    fn entry(table: &ByteTable, index: u8) -> u8 {
        table.bytes[usize::from(index)]
    }

    fn small_layers<S: InstructionSet>(table: &ByteTable) -> Option<usize> {
        match table.small.map(|form| form.fits) {
            _ if !S::HAS_FEW_REGISTERS => (table.lines <= 8).then_some(3),
            [in_two, in_three] => in_three.then_some(if in_two { 2 } else { 3 }),
        }
    }
}

impl Lane for u16 {
    type Table = WordTable;

    #[inline(always)]
    fn of(value: u32) -> Self {
        value as u16
    }

    fn table<S: InstructionSet>(values: &[u32]) -> WordTable {
        WordTable::new::<S>(values)
    }

    #[inline(always)]
    fn entry(table: &WordTable, index: u16) -> u16 {
        table.words[usize::from(index)]
    }
}

impl Lane for u32 {
    type Table = Vec<u32>;

    #[inline(always)]
    fn of(value: u32) -> Self {
        value
    }

    fn table<S: InstructionSet>(values: &[u32]) -> Vec<u32> {
        let mut table = values.to_vec();
        table.resize(values.len().next_power_of_two(), 0);
        table
    }

    #[inline(always)]
    fn entry(table: &Vec<u32>, index: u32) -> u32 {
        // The mask spares a test of each index.
        table.len().checked_sub(1).map_or(0, |mask| table[index as usize & mask])
    }
}

/// `LEN` neighbouring lanes of a row, as a value. Sums and differences wrap.
///
/// A *condition* is a vector whose lanes are all ones or all zeros. So `value & condition` clears
/// lanes, and `count - condition` counts.
pub trait Vector<S>:
    Copy
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    type Lane: Lane;
    /// A power of two, from 16.
    const LEN: usize;

    fn splat(simd: S, value: u32) -> Self;
    fn zeros(self) -> Self;
    /// The lanes from `first`.
    fn load(simd: S, row: &Row<Self::Lane>, first: usize) -> Self;
    fn store(self, row: &mut Row<Self::Lane>, first: usize);
    fn load_bytes(simd: S, row: &Row<u8>, first: usize) -> Self;
    /// Keeps each lane's low byte.
    fn store_bytes(self, row: &mut Row<u8>, first: usize);
    /// Notes the lanes in which this condition holds, in a set that has none of its lanes yet.
    fn store_bits(self, lanes: &mut LaneSet, first: usize);

    fn equals(self, other: Self) -> Self;
    fn exceeds(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// Chooses by this condition.
    fn select(self, if_true: Self, if_false: Self) -> Self;
    fn look_up(self, table: &<Self::Lane as Lane>::Table) -> Self;

    /// Adds 256 times `high`.
    #[inline(always)]
    fn with_high_bytes(self, mut high: Self) -> Self {
        for _ in 0..8 {
            high = high + high;
        }
        self + high
    }

    /// Whether this condition holds in any lane.
    #[inline(always)]
    fn any(self) -> bool {
        let mut lanes = LaneSet::default();
        self.store_bits(&mut lanes, 0);
        // Left to itself, the compiler would test an AVX2 vector lane by lane.
        lanes[..Self::LEN.div_ceil(64)]
            .iter()
            .fold(0, |all, &bits| all | std::hint::black_box(bits))
            != 0
    }

    /// The same as `self & condition`, and quicker if the condition is a fresh comparison.
    #[inline(always)]
    fn only_if(self, condition: Self) -> Self {
        condition.select(self, self.zeros())
    }

    #[inline(always)]
    fn unless(self, condition: Self) -> Self {
        condition.select(self.zeros(), self)
    }

    /// The same as `look_up`, for a table of at most these [`Lane::small_layers`].
    #[inline(always)]
    fn look_up_small<const LAYERS: usize>(self, table: &<Self::Lane as Lane>::Table) -> Self {
        self.look_up(table)
    }

    /// The same as `exceeds` for numbers below 128. AVX2 compares only signed ones in one step.
    #[inline(always)]
    fn exceeds_small(self, other: Self) -> Self {
        self.exceeds(other)
    }

    /// Reads a condition that `store_bytes` wrote.
    #[inline(always)]
    fn load_condition(simd: S, row: &Row<u8>, first: usize) -> Self
    where
        S: Copy,
    {
        let bytes = Self::load_bytes(simd, row, first);
        if size_of::<Self::Lane>() == 1 { bytes } else { bytes.equals(Self::splat(simd, 0xff)) }
    }
}
