//! What the kernel is written in: numbers in many lanes at once, whatever the instruction set and
//! the width of a lane.
//!
//! Code that is generic over [`InstructionSet`] must be `#[inline(always)]` all the way down from
//! a call of [`InstructionSet::enable`], which is what turns the instructions on.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};
use num_traits::{PrimInt, WrappingAdd, WrappingSub};

use super::byte_table::{ByteTable, find_layers, find_rotations};
use crate::board::MAX_SQUARES;
use crate::dice::MAX_TOTAL;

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

#[inline(always)]
pub fn count_lanes(lanes: LaneSet) -> u32 {
    lanes.iter().map(|block| block.count_ones()).sum()
}

#[inline(always)]
pub fn has_lane(lanes: &LaneSet, lane: usize) -> bool {
    lanes[lane / 64] >> (lane % 64) & 1 == 1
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
    type Table = LongTable;

    #[inline(always)]
    fn of(value: u32) -> Self {
        value
    }

    fn table<S: InstructionSet>(values: &[u32]) -> LongTable {
        let mut table: LongTable = bytemuck::zeroed_box();
        table.iter_mut().zip(values).for_each(|(entry, &value)| *entry = value);
        table
    }

    #[inline(always)]
    fn entry(table: &LongTable, index: u32) -> u32 {
        table[index as usize % table.len()]
    }
}

/// A table of 32-bit entries, with room for every target of the largest board. Its length is a fixed
/// power of two, so an index needs only a mask and no test. Pages that are never used cost nothing.
pub type LongTable = Box<[u32; (MAX_SQUARES + MAX_TOTAL + 2).next_power_of_two() as usize]>;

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
    /// The vector that holds these lanes' counts of turns, rolls and stalls. A count fits a byte, so
    /// its lanes may be narrower.
    type Counting: Vector<S>;

    /// This condition, in the lanes of `Counting`.
    fn to_counting(self) -> Self::Counting;
    /// A condition of `Counting`, in this vector's lanes.
    fn from_counting(condition: Self::Counting) -> Self;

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
        if const { size_of::<Self::Lane>() == 1 } {
            bytes
        } else {
            bytes.equals(Self::splat(simd, 0xff))
        }
    }
}

/// The part of [`Vector`] that is about counting, for a vector that gains nothing by narrowing.
macro_rules! counts_in_its_own_lanes {
    () => {
        type Counting = Self;

        #[inline(always)]
        fn to_counting(self) -> Self {
            self
        }

        #[inline(always)]
        fn from_counting(condition: Self) -> Self {
            condition
        }
    };
}
pub(super) use counts_in_its_own_lanes;

/// What one instruction set must provide: the few operations that `fearless_simd` has no fast
/// portable form of, and how many lanes keep it busy.
pub trait InstructionSet: Simd {
    type Bytes: Vector<Self, Lane = u8>;
    type Words: Vector<Self, Lane = u16>;
    type Longs: Vector<Self, Lane = u32>;
    /// The same for a loop with many values, which would not fit the registers.
    type FewerBytes: Vector<Self, Lane = u8>;
    type FewerWords: Vector<Self, Lane = u16>;
    type FewerLongs: Vector<Self, Lane = u32>;

    /// Among how many bytes `choose` chooses: a power of two from 16 to 128.
    const COLUMNS: usize;
    /// The most layers of a table of words that are quicker to read than one lane at a time.
    const MOST_LAYERS: usize;
    /// Whether it has one instruction for `compress`, and one for a table of 128 bytes.
    const PERMUTES: bool = false;
    /// Whether its registers are too few for a table of bytes, which it then reads in layers.
    const HAS_FEW_REGISTERS: bool = false;
    /// Whether it is arrays and loops, with no vector instructions.
    const IS_PLAIN: bool = false;

    /// Runs `work` with the instructions on. Never inlined, so that each instruction set's code is
    /// compiled in a unit of its own.
    #[inline(never)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(
            #[inline(always)]
            || {
                // An aligned local aligns the stack, so that no spilt vector straddles a page.
                std::hint::black_box(&std::mem::MaybeUninit::<Block>::uninit());
                work()
            },
        )
    }

    /// The high half of each product.
    fn mul_high(self, a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self>;

    /// Narrows words that are all below 256: eight of `a`, then eight of `b`, and so on.
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self>;

    /// Joins the first and second bytes of words, and puts them where `pack` took them from.
    fn unpack(self, first: u8x64<Self>, second: u8x64<Self>) -> [u16x32<Self>; 2];

    /// The byte in each column, modulo `COLUMNS`. A column must be below twice that.
    fn choose(self, bytes: &[Block; 2], columns: u8x64<Self>) -> u8x64<Self>;

    /// Adds three vectors bit by bit: the sums, and the carries.
    #[inline(always)]
    fn full_add(self, [a, b, c]: [u8x64<Self>; 3]) -> [u8x64<Self>; 2] {
        [a ^ b ^ c, a & b | c & (a | b)]
    }

    /// Looks each index up. One beyond the table gives any byte.
    fn look_up<const N: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N];

    /// The same for a table of up to 128 bytes, whose small form has so many layers.
    #[inline(always)]
    fn look_up_small<const N: usize, const LAYERS: usize>(
        self,
        table: &ByteTable,
        indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N] {
        self.look_up(table, indexes)
    }
}

/// 64 bytes that never straddle a cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [u8; 64]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bytes: u8x64<S>) {
        bytes.store_array(&mut self.0);
    }
}

/// The number of a line must fit a byte.
const MOST_ENTRIES: usize = 16 * 256;

/// A byte for each of an instruction set's columns.
pub(super) type Columns = [Block; 2];

/// A table of 16-bit words. It is too long for registers, but its exceptions may fit, in layers
/// like those of a [`ByteTable`].
pub struct WordTable {
    pub(super) words: Box<[u16; 65_536]>,
    /// None if it is quicker to fetch each lane's word.
    pub(super) exceptions: Option<Exceptions>,
}

pub(super) struct Exceptions {
    rotations: Columns,
    /// At least one.
    layers: Vec<Layer>,
}

/// For each column: the line of its exception, and the two bytes of the word XORed with its index.
#[derive(Clone, Copy, Zeroable)]
struct Layer {
    lines: Columns,
    changes: [Columns; 2],
}

impl WordTable {
    pub fn new<S: InstructionSet>(values: &[u32]) -> Self {
        let mut words: Box<[u16; 65_536]> = bytemuck::zeroed_box();
        words.iter_mut().zip(values).for_each(|(word, &value)| *word = value as u16);
        let exceptions = Exceptions::new(&words[..values.len()], S::COLUMNS, S::MOST_LAYERS);
        Self { words, exceptions }
    }
}

impl Exceptions {
    fn new(words: &[u16], columns: usize, most_layers: usize) -> Option<Self> {
        if words.len() > MOST_ENTRIES || most_layers == 0 {
            return None;
        }
        let indexes: Vec<usize> =
            (0..words.len()).filter(|&i| usize::from(words[i]) != i).collect();
        let rotations = find_rotations(&indexes, columns);
        let set = |row: &mut Columns, column: usize, byte| row[column / 64].0[column % 64] = byte;
        // A place that no exception takes repeats the layer before it.
        let mut layer = Layer::zeroed();
        let mut table = Self { rotations: Columns::zeroed(), layers: Vec::new() };
        for exceptions in find_layers(&indexes, &rotations) {
            for (column, index) in (0..).zip(exceptions).filter_map(|(c, index)| Some((c, index?)))
            {
                let [first, second] = (words[index] ^ index as u16).to_ne_bytes();
                set(&mut layer.lines, column, (index / 16) as u8);
                set(&mut layer.changes[0], column, first);
                set(&mut layer.changes[1], column, second);
            }
            table.layers.push(layer);
        }
        table.layers.resize(table.layers.len().max(1), layer);
        (0..).zip(rotations).for_each(|(line, by)| set(&mut table.rotations, line, by as u8));
        (table.layers.len() <= most_layers).then_some(table)
    }

    #[inline(always)]
    pub fn look_up<S: InstructionSet>(&self, [a, b]: [u16x32<S>; 2]) -> [u16x32<S>; 2] {
        let simd = a.simd;
        let line = simd.pack(a >> 4, b >> 4);
        let rotation = simd.choose(&self.rotations, line & (S::COLUMNS - 1) as u8);
        let column = simd.pack(a & 15, b & 15) + rotation;
        let (mut first, mut second) = (u8x64::splat(simd, 0), u8x64::splat(simd, 0));
        for layer in &self.layers {
            let is_listed = simd.choose(&layer.lines, column).simd_eq(line);
            first = is_listed.select(simd.choose(&layer.changes[0], column), first);
            second = is_listed.select(simd.choose(&layer.changes[1], column), second);
        }
        let [change_a, change_b] = simd.unpack(first, second);
        [a ^ change_a, b ^ change_b]
    }
}
