//! No instruction set at all: arrays and loops.

use std::hint::black_box;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

use fearless_simd::{Fallback, SimdBase, u8x64, u16x32};

use super::byte_table::ByteTable;
use super::vector::{Block, InstructionSet, Lane, LaneSet, Row, Vector, counts_in_its_own_lanes};

impl InstructionSet for Fallback {
    type Bytes = Array<u8, 64>;
    type Words = Array<u16, 32>;
    type Longs = Array<u32, 16>;
    type FewerBytes = Array<u8, 64>;
    type FewerWords = Self::Words;
    type FewerLongs = Self::Longs;

    const COLUMNS: usize = 128;
    const MOST_LAYERS: usize = 0;
    const IS_PLAIN: bool = true;

    #[inline(always)]
    fn mul_high(self, mut a: u16x32<Self>, b: u16x32<Self>) -> u16x32<Self> {
        for (a, &b) in a.iter_mut().zip(b.iter()) {
            *a = ((u32::from(*a) * u32::from(b)) >> 16) as u16;
        }
        a
    }

    #[inline(always)]
    fn pack(self, a: u16x32<Self>, b: u16x32<Self>) -> u8x64<Self> {
        let mut bytes = [0; 64];
        for (group, bytes) in bytes.chunks_exact_mut(16).enumerate() {
            for lane in 0..8 {
                bytes[lane] = a[group * 8 + lane] as u8;
                bytes[lane + 8] = b[group * 8 + lane] as u8;
            }
        }
        u8x64::load_array(self, bytes)
    }

    fn unpack(self, first: u8x64<Self>, second: u8x64<Self>) -> [u16x32<Self>; 2] {
        let word = |lane: usize| u16::from_ne_bytes([first[lane], second[lane]]);
        [0, 8].map(|half| u16x32::from_fn(self, |i| word(i / 8 * 16 + half + i % 8)))
    }

    fn choose(self, bytes: &[Block; 2], columns: u8x64<Self>) -> u8x64<Self> {
        u8x64::from_fn(self, |i| {
            bytes[usize::from(columns[i]) / 64 % 2].0[usize::from(columns[i]) % 64]
        })
    }

    #[inline(never)]
    fn look_up<const N: usize>(
        self,
        table: &ByteTable,
        mut indexes: [u8x64<Self>; N],
    ) -> [u8x64<Self>; N] {
        for index in indexes.iter_mut().flat_map(|block| block.iter_mut()) {
            *index = table.bytes[usize::from(*index)];
        }
        indexes
    }
}

/// Each operation is a plain loop, which the compiler may vectorise.
#[derive(Clone, Copy)]
pub struct Array<L, const LEN: usize>([L; LEN]);

impl<L: Lane, const LEN: usize> Array<L, LEN> {
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "the plainest loop is the quickest to compile")]
    fn from_fn(lane: impl Fn(usize) -> L) -> Self {
        let mut lanes = [L::zero(); LEN];
        for i in 0..LEN {
            lanes[i] = lane(i);
        }
        Self(lanes)
    }

    #[inline(always)]
    fn condition(holds: impl Fn(usize) -> bool) -> Self {
        Self::from_fn(|i| if holds(i) { L::max_value() } else { L::zero() })
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $a:ident, $b:ident => $lane:expr) => {
        impl<L: Lane, const LEN: usize> $trait for Array<L, LEN> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|i| {
                    let ($a, $b) = (self.0[i], other.0[i]);
                    $lane
                })
            }
        }
    };
}

operator!(Add, add, a, b => a.wrapping_add(&b));
operator!(Sub, sub, a, b => a.wrapping_sub(&b));
operator!(BitAnd, bitand, a, b => a & b);
operator!(BitOr, bitor, a, b => a | b);
operator!(BitXor, bitxor, a, b => a ^ b);

impl<L: Lane, const LEN: usize> Not for Array<L, LEN> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|i| !self.0[i])
    }
}

impl<L: Lane, const LEN: usize> Vector<Fallback> for Array<L, LEN> {
    type Lane = L;
    const LEN: usize = LEN;
    counts_in_its_own_lanes!();

    #[inline(always)]
    fn splat(_: Fallback, value: u32) -> Self {
        Self::from_fn(move |_| L::of(value))
    }

    #[inline(always)]
    fn zeros(self) -> Self {
        Self([L::zero(); LEN])
    }

    #[inline(always)]
    fn load(_: Fallback, row: &Row<L>, first: usize) -> Self {
        Self(row.as_chunks().0[first / LEN])
    }

    #[inline(always)]
    fn store(self, row: &mut Row<L>, first: usize) {
        row.as_chunks_mut().0[first / LEN] = self.0;
    }

    #[inline(always)]
    fn load_bytes(simd: Fallback, row: &Row<u8>, first: usize) -> Self {
        let bytes = Array::<u8, LEN>::load(simd, row, first);
        Self::from_fn(|i| L::of(bytes.0[i].into()))
    }

    #[inline(always)]
    fn store_bytes(self, row: &mut Row<u8>, first: usize) {
        Array::<u8, LEN>::from_fn(|i| u8::of(self.0[i].into())).store(row, first);
    }

    #[inline(always)]
    fn store_bits(self, lanes: &mut LaneSet, first: usize) {
        // The product gathers the lowest bit of each of eight bytes in its highest byte.
        let ones = Array::<u8, LEN>::from_fn(|i| u8::of(self.0[i].into()) & 1).0;
        let eights: &[[u8; 8]] = ones.as_chunks().0;
        let bits = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        for (&eight, first) in eights.iter().zip((first..).step_by(8)) {
            lanes[first / 64] |= bits(eight) << (first % 64);
        }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self::condition(|i| self.0[i] == other.0[i])
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        Self::condition(|i| self.0[i] > other.0[i])
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i].max(other.0[i]))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i].min(other.0[i]))
    }

    #[inline(always)]
    fn select(self, if_true: Self, if_false: Self) -> Self {
        Self::from_fn(|i| (if_true.0[i] & self.0[i]) | (if_false.0[i] & !self.0[i]))
    }

    #[inline(always)]
    fn look_up(self, table: &L::Table) -> Self {
        // Through memory on both sides, so that the compiler keeps the loops around it whole.
        let indexes = black_box(&self.0);
        *black_box(&Self::from_fn(|i| L::entry(table, indexes[i])))
    }
}
