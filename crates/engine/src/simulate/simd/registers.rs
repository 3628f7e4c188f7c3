//! Vectors that are held in registers. Each is several registers long, so that a CPU has
//! independent work to do while it waits for a result.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, i16x32, i32x16, mask8x64, mask16x32, mask32x16, u8x64, u16x32, u32x16};
use fearless_simd::{u16x8, u32x4};

use super::byte_table::ByteTable;
use super::vector::{
    Block, InstructionSet, Lane, LaneSet, LongTable, Row, Vector, WordTable,
    counts_in_its_own_lanes,
};

/// An array with each element replaced. The closure of `map` might not be inlined.
macro_rules! each {
    ($array:expr, $index:ident => $element:expr) => {{
        let mut array = $array;
        for $index in 0..array.len() {
            array[$index] = $element;
        }
        array
    }};
}
pub(super) use each;

macro_rules! operator {
    ($name:ident, $trait:ident, $method:ident) => {
        impl<S: Simd, const N: usize> $trait for $name<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(self.0, i => self.0[i].$method(other.0[i])))
            }
        }
    };
}

/// Defines a vector of `N` parts of 64 bytes. What differs by width follows below.
macro_rules! vector {
    ($name:ident, $lane:ty, $part:ident, $signed:ident, $mask:ident, $counting:ident) => {
        #[derive(Clone, Copy)]
        pub struct $name<S: Simd, const N: usize>([$part<S>; N]);

        operator!($name, Add, add);
        operator!($name, Sub, sub);
        operator!($name, BitAnd, bitand);
        operator!($name, BitOr, bitor);
        operator!($name, BitXor, bitxor);

        impl<S: Simd, const N: usize> Not for $name<S, N> {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                Self(each!(self.0, i => !self.0[i]))
            }
        }

        impl<S: InstructionSet, const N: usize> Vector<S> for $name<S, N> {
            type Lane = $lane;
            const LEN: usize = N * 64 / size_of::<$lane>();
            $counting!();

            #[inline(always)]
            fn splat(simd: S, value: u32) -> Self {
                Self([$part::splat(simd, Lane::of(value)); N])
            }

            #[inline(always)]
            fn zeros(self) -> Self {
                Self::splat(self.0[0].simd, 0)
            }

            #[inline(always)]
            fn load(simd: S, row: &Row<$lane>, first: usize) -> Self {
                let parts = row[first..][..Self::LEN].as_chunks().0;
                Self(each!(Self::splat(simd, 0).0, i => $part::load_array_ref(simd, &parts[i])))
            }

            #[inline(always)]
            fn store(self, row: &mut Row<$lane>, first: usize) {
                let parts = row[first..][..Self::LEN].as_chunks_mut().0;
                for i in 0..N {
                    self.0[i].store_array(&mut parts[i]);
                }
            }

            #[inline(always)]
            fn load_bytes(simd: S, row: &Row<u8>, first: usize) -> Self {
                let (mut vector, blocks) = (Self::splat(simd, 0), row[first..].as_chunks().0);
                for block in 0..Self::LEN / 64 {
                    vector.set_block(block, u8x64::load_array_ref(simd, &blocks[block]));
                }
                vector
            }

            #[inline(always)]
            fn store_bytes(self, row: &mut Row<u8>, first: usize) {
                let blocks = row[first..].as_chunks_mut().0;
                for block in 0..Self::LEN / 64 {
                    self.block(block).store_array(&mut blocks[block]);
                }
            }

            #[inline(always)]
            fn store_bits(self, lanes: &mut LaneSet, first: usize) {
                for block in 0..Self::LEN / 64 {
                    let condition = mask8x64::from_vector(self.block(block).bitcast());
                    lanes[first / 64 + block] = condition.to_bitmask();
                }
            }

            #[inline(always)]
            fn equals(self, other: Self) -> Self {
                Self(each!(self.0, i => self.0[i].simd_eq(other.0[i]).to_vector().bitcast()))
            }

            #[inline(always)]
            fn exceeds(self, other: Self) -> Self {
                Self(each!(self.0, i => self.0[i].simd_gt(other.0[i]).to_vector().bitcast()))
            }

            #[inline(always)]
            fn exceeds_small(self, other: Self) -> Self {
                Self(each!(self.0, i => {
                    let [a, b]: [$signed<S>; 2] = [self.0[i].bitcast(), other.0[i].bitcast()];
                    a.simd_gt(b).to_vector().bitcast()
                }))
            }

            #[inline(always)]
            fn max(self, other: Self) -> Self {
                Self(each!(self.0, i => self.0[i].max(other.0[i])))
            }

            #[inline(always)]
            fn min(self, other: Self) -> Self {
                Self(each!(self.0, i => self.0[i].min(other.0[i])))
            }

            #[inline(always)]
            fn select(self, if_true: Self, if_false: Self) -> Self {
                Self(each!(self.0, i => {
                    $mask::from_vector(self.0[i].bitcast()).select(if_true.0[i], if_false.0[i])
                }))
            }

            #[inline(always)]
            fn look_up(self, table: &<$lane as Lane>::Table) -> Self {
                self.entries_of::<0>(table)
            }

            #[inline(always)]
            fn look_up_small<const LAYERS: usize>(self, table: &<$lane as Lane>::Table) -> Self {
                self.entries_of::<LAYERS>(table)
            }
        }
    };
}

/// The part of [`Vector`] that is about counting, for lanes of 32 bits. Counts as wide as that would
/// fill all of AVX2's registers, so they are kept in bytes.
macro_rules! counts_in_bytes {
    () => {
        type Counting = ByteVector<S, 1>;

        #[inline(always)]
        fn to_counting(self) -> ByteVector<S, 1> {
            const { assert!(N == 4) };
            // A condition keeps its value when it is narrowed as a signed number.
            let part = |i: usize| self.0[i].bitcast::<i32x16<S>>();
            let (low, high) =
                (part(0).saturating_narrow(part(1)), part(2).saturating_narrow(part(3)));
            ByteVector([low.saturating_narrow(high).bitcast()])
        }

        #[inline(always)]
        fn from_counting(condition: ByteVector<S, 1>) -> Self {
            let simd = condition.0[0].simd;
            let mut bytes = Self::splat(simd, 0);
            bytes.set_block(0, condition.0[0]);
            bytes.equals(Self::splat(simd, 0xff))
        }
    };
}

vector!(ByteVector, u8, u8x64, i8x64, mask8x64, counts_in_its_own_lanes);
vector!(WordVector, u16, u16x32, i16x32, mask16x32, counts_in_its_own_lanes);
vector!(LongVector, u32, u32x16, i32x16, mask32x16, counts_in_bytes);

impl<S: InstructionSet, const N: usize> ByteVector<S, N> {
    /// The low bytes of the lanes from 64 × `block`.
    #[inline(always)]
    fn block(self, block: usize) -> u8x64<S> {
        self.0[block]
    }

    #[inline(always)]
    fn set_block(&mut self, block: usize, bytes: u8x64<S>) {
        self.0[block] = bytes;
    }

    #[inline(always)]
    fn entries_of<const LAYERS: usize>(self, table: &ByteTable) -> Self {
        let simd = self.0[0].simd;
        Self(if const { LAYERS > 0 } {
            simd.look_up_small::<N, LAYERS>(table, self.0)
        } else {
            simd.look_up(table, self.0)
        })
    }
}

impl<S: InstructionSet, const N: usize> WordVector<S, N> {
    #[inline(always)]
    fn block(self, block: usize) -> u8x64<S> {
        self.0[2 * block].narrow(self.0[2 * block + 1])
    }

    #[inline(always)]
    fn set_block(&mut self, block: usize, bytes: u8x64<S>) {
        (self.0[2 * block], self.0[2 * block + 1]) = bytes.widen();
    }

    #[inline(always)]
    fn entries_of<const LAYERS: usize>(mut self, table: &WordTable) -> Self {
        if let Some(exceptions) = &table.exceptions {
            for pair in self.0.as_chunks_mut().0 {
                *pair = exceptions.look_up(*pair);
            }
            return self;
        }
        self.gather(table)
    }
}

impl<S: InstructionSet, const N: usize> LongVector<S, N> {
    #[inline(always)]
    fn block(self, block: usize) -> u8x64<S> {
        let parts = &self.0[4 * block..];
        parts[0].narrow(parts[1]).narrow(parts[2].narrow(parts[3]))
    }

    #[inline(always)]
    fn set_block(&mut self, block: usize, bytes: u8x64<S>) {
        let (parts, (low, high)) = (&mut self.0[4 * block..], bytes.widen());
        ((parts[0], parts[1]), (parts[2], parts[3])) = (low.widen(), high.widen());
    }

    #[inline(always)]
    fn entries_of<const LAYERS: usize>(self, table: &LongTable) -> Self {
        self.gather(table)
    }
}

/// Defines the look-up of a table that is too long for registers, one lane at a time.
///
/// Its time goes into reading memory, so the indexes are read back 64 bits at a time, and each
/// entry goes straight into a quarter of its part. Given a whole part at once, the compiler would
/// use the CPU's own gather, which is slower.
macro_rules! gather {
    ($name:ident, $lane:ty, $quarter:ident) => {
        impl<S: Simd, const N: usize> $name<S, N> {
            #[inline(always)]
            fn gather(self, table: &<$lane as Lane>::Table) -> Self {
                let simd = self.0[0].simd;
                let indexes = each!([Block([0; 64]); N], i => Block(*self.0[i].to_bytes()));
                // Reading them from memory beats extracting them from a register.
                let indexes = std::hint::black_box(&indexes);
                Self(each!(self.0, i => {
                    let quarters: &[[u64; 2]; 4] = bytemuck::cast_ref(&indexes[i]);
                    let [a, b, c, d] = each!([$quarter::splat(simd, 0); 4], quarter => {
                        $quarter::load_array(simd, entries(table, quarters[quarter]))
                    });
                    a.combine(b).combine(c.combine(d))
                }))
            }
        }
    };
}

gather!(WordVector, u16, u16x8);
gather!(LongVector, u32, u32x4);

/// The entries of the `N` indexes that these 16 bytes hold.
#[inline(always)]
fn entries<L: Lane, const N: usize>(table: &L::Table, indexes: [u64; 2]) -> [L; N] {
    const { assert!(cfg!(target_endian = "little"), "the first lane must be the lowest bits") };
    each!([L::zero(); N], lane => {
        let bit = lane * 8 * size_of::<L>();
        L::entry(table, L::of((indexes[bit / 64] >> (bit % 64)) as u32))
    })
}
