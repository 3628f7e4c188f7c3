//! The arithmetic of sparse Markov chains of any kind: numbering their states, and eliminating them
//! after Grassmann, Taksar and Heyman.
//!
//! A pivot is the sum of the chances of leaving a state, never 1 minus the chance of staying.
//! Nothing is subtracted, so a game of 10^100 turns is solved as accurately as one of ten. Every sum
//! is taken in a fixed order, whatever the width of the CPU's vectors.

mod work;

use std::array::from_fn;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::mem;
use std::ops::{AddAssign, Div, Mul};

use bytemuck::{Pod, Zeroable};
use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use num_traits::{One, Zero};
pub(crate) use work::{MAX_EDGES, MAX_FILL, MAX_STATES, if_affordable};
pub use work::{MAX_WORK, Progress, SolveError, Work};

/// Less mass than this is dropped, before it becomes subnormal and slow.
pub(crate) const NO_MASS: f64 = 1e-250;

/// All the numbers that elimination may keep.
const MAX_ENTRIES: u64 = MAX_EDGES + MAX_FILL;

/// The factors of I − Q, where Q holds the chances of some of a chain's edges.
///
/// States are eliminated from the top of the board down, so a row keeps one entry for each snake
/// that passes over its square.
pub(crate) struct Factors<T> {
    /// Links to higher states, which were eliminated earlier.
    up: Rows<T>,
    /// Links to lower states, divided by the pivot.
    down: Rows<T>,
    pivots: Vec<T>,
}

impl<T: Number> Factors<T> {
    /// `edges` gives the end and the chance of each edge of a state. Q has those that end below
    /// `states`, and from each state they must lead on to some other edge.
    pub fn new<Edges: Iterator<Item = (usize, T)>>(
        states: usize,
        edges: impl Fn(usize) -> Edges,
        work: &mut Work,
    ) -> Result<Self, SolveError> {
        let (mut up, mut down) = (Rows::new(states), Rows::<T>::new(states));
        let (mut pivots, mut exits) = (vec![T::one(); states], vec![T::zero(); states]);
        let mut row = Row::new(states);
        for state in (0..states).rev() {
            let (mut exit, mut steps) = (T::zero(), 0);
            let within = edges(state).filter_map(|(to, chance)| {
                steps += 1;
                if to < states {
                    return Some((to as u32, chance));
                }
                exit += chance;
                None
            });
            row.add(state, within);
            while let Some(higher) = row.higher.pop() {
                let (chance, onward) = (row.take(higher), down.row(higher as usize));
                steps += onward.len();
                row.add(state, onward.map(|(lower, onward)| (lower, chance.clone() * onward)));
                exit += chance.clone() * &exits[higher as usize];
                up.push(higher, chance);
            }
            let mut pivot = exit.clone();
            row.lower.iter().for_each(|&lower| pivot += row.cells[lower as usize].0.clone());
            if pivot.is_zero() {
                return Err(SolveError::OutOfRange);
            }
            while let Some(lower) = row.lower.pop() {
                down.push(lower, row.take(lower) / &pivot);
            }
            up.close(state);
            down.close(state);
            exits[state] = exit / &pivot;
            pivots[state] = pivot;
            work.spend(2 * steps as u64)?;
            if (up.values.len() + down.values.len()) as u64 > MAX_ENTRIES {
                let what = "numbers kept in elimination";
                return Err(SolveError::TooLarge { what, limit: MAX_ENTRIES });
            }
        }
        Ok(Self { up, down, pivots })
    }

    /// The work of one solution.
    pub fn sweep(&self) -> u64 {
        (self.up.values.len() + self.down.values.len() + 3 * self.pivots.len()) as u64
    }

    /// Turns what each state gains in one visit into all that is gained from there on.
    pub fn totals(&self, gains: &mut [T]) {
        let gather = |rows: &Rows<T>, state: usize, gains: &[T]| {
            let mut sum = gains[state].clone();
            rows.row(state).for_each(|(to, chance)| sum += gains[to as usize].clone() * chance);
            sum
        };
        for (state, pivot) in self.pivots.iter().enumerate().rev() {
            gains[state] = gather(&self.up, state, gains) / pivot;
        }
        for state in 0..self.pivots.len() {
            gains[state] = gather(&self.down, state, gains);
        }
    }

    /// Turns the mass that begins on each state into the mean visits to each.
    pub fn visits(&self, mass: &mut [T]) {
        let scatter = |rows: &Rows<T>, state: usize, mass: &mut [T]| {
            let from = mass[state].clone();
            rows.row(state).for_each(|(to, chance)| mass[to as usize] += from.clone() * chance);
        };
        for state in (0..self.pivots.len()).rev() {
            scatter(&self.down, state, mass);
        }
        for (state, pivot) in self.pivots.iter().enumerate() {
            mass[state] = mass[state].clone() / pivot;
            scatter(&self.up, state, mass);
        }
    }
}

/// Sparse rows, written from the last to the first.
struct Rows<T> {
    ends: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<T>,
}

impl<T> Rows<T> {
    fn new(rows: usize) -> Self {
        let (columns, values) = (Vec::with_capacity(8 * rows), Vec::with_capacity(8 * rows));
        Self { ends: vec![0; rows + 1], columns, values }
    }

    #[inline]
    fn push(&mut self, column: u32, value: T) {
        self.columns.push(column);
        self.values.push(value);
    }

    fn close(&mut self, row: usize) {
        self.ends[row] = self.columns.len() as u32;
    }

    #[inline]
    fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (u32, &T)> {
        let range = self.ends[row + 1] as usize..self.ends[row] as usize;
        self.columns[range.clone()].iter().copied().zip(&self.values[range])
    }
}

/// The row being eliminated.
struct Row<T> {
    /// By column: its value, and whether it is listed.
    cells: Vec<(T, bool)>,
    /// In rising order. They mostly come in that order, so a list beats a heap.
    higher: Vec<u32>,
    lower: Vec<u32>,
}

impl<T: Number> Row<T> {
    fn new(states: usize) -> Self {
        Self { cells: vec![(T::zero(), false); states], higher: Vec::new(), lower: Vec::new() }
    }

    /// Adds chances to the row of `state`, but for that of staying there.
    #[inline]
    fn add(&mut self, state: usize, chances: impl Iterator<Item = (u32, T)>) {
        let cells = &mut self.cells[..];
        for (to, chance) in chances {
            let (value, is_listed) = &mut cells[to as usize];
            if *is_listed {
                *value += chance;
            } else if to as usize != state {
                (*value, *is_listed) = (chance, true);
                if (to as usize) < state {
                    self.lower.push(to);
                } else {
                    insert_in_order(&mut self.higher, to);
                }
            }
        }
    }

    fn take(&mut self, column: u32) -> T {
        mem::replace(&mut self.cells[column as usize], (T::zero(), false)).0
    }
}

#[inline]
fn insert_in_order(columns: &mut Vec<u32>, column: u32) {
    if columns.last().is_none_or(|&highest| highest < column) {
        columns.push(column);
    } else {
        columns.insert(columns.partition_point(|&other| other < column), column);
    }
}

/// Up to this many possible keys, a table of them all is quicker than hashing.
const MOST_IN_TABLE: u64 = 1 << 21;

/// The keys seen so far, numbered in the order of their discovery.
pub(crate) struct Interner {
    pub keys: Vec<u64>,
    /// By key, 1 more than its number, or 0. Keys beyond the table are hashed.
    table: Vec<u32>,
    hashed: HashMap<u64, u32, BuildHasherDefault<Multiply>>,
}

impl Interner {
    /// Nearly all keys will be below `bound`.
    pub fn new(bound: u64) -> Self {
        let table = vec![0; if bound <= MOST_IN_TABLE { bound as usize } else { 0 }];
        Self { keys: Vec::new(), table, hashed: HashMap::default() }
    }

    #[inline]
    pub fn number(&mut self, key: u64) -> u32 {
        let entry = match usize::try_from(key).ok().and_then(|key| self.table.get_mut(key)) {
            Some(entry) => entry,
            None => self.hashed.entry(key).or_insert(0),
        };
        if *entry == 0 {
            self.keys.push(key);
            *entry = self.keys.len() as u32;
        }
        *entry - 1
    }

    /// The keys in order, each with its number; and for each number, its place in that order.
    pub fn sorted(self) -> (Vec<(u64, u32)>, Vec<u32>) {
        let mut order: Vec<(u64, u32)> = self.keys.into_iter().zip(0..).collect();
        order.sort_unstable();
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&(_, number), rank)| ranks[number as usize] = rank);
        (order, ranks)
    }
}

/// A hash of one multiplication. With the default one, looking up keys is most of a small solve.
#[derive(Default)]
struct Multiply(u64);

impl Hasher for Multiply {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, key: u64) {
        let product = u128::from(self.0 ^ key) * 0x9E37_79B9_7F4A_7C15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Floating point, or fractions.
pub trait Number:
    Clone
    + Zero
    + One
    + AddAssign
    + for<'a> Mul<&'a Self, Output = Self>
    + for<'a> Div<&'a Self, Output = Self>
{
}

impl Number for f64 {}
impl Number for num_rational::BigRational {}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Four sums side by side, in a fixed order, do not wait for each other.
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let sums = a_fours
        .iter()
        .zip(b_fours)
        .fold([0.0; 4], |sums, (a, b)| from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    a_rest.iter().zip(b_rest).fold(sums.iter().sum(), |sum, (a, b)| sum + a * b)
}

pub(crate) fn total(terms: &[f64]) -> f64 {
    let (fours, rest) = terms.as_chunks::<4>();
    let sums = fours.iter().fold([0.0; 4], |sums, four| from_fn(|lane| sums[lane] + four[lane]));
    sums.iter().chain(rest).sum()
}

#[inline(always)]
pub(crate) fn add_scaled(sums: &mut [f64], scale: f64, terms: &[f64]) {
    if scale != 0.0 {
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
    }
}

/// The sums that are made side by side: as many as fit the registers of any CPU.
pub(crate) const BLOCK: usize = 16;

/// So many terms, on whole cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [f64; BLOCK]);

impl Block {
    pub const EMPTY: Self = Self([0.0; BLOCK]);
}

/// A block of sums in the CPU's widest vectors. No product is fused with its sum, so the figures
/// are the same on every CPU.
#[derive(Clone, Copy)]
pub(crate) struct Sums<S: Simd>([f64x8<S>; 2]);

impl<S: Simd> Sums<S> {
    /// The first [`BLOCK`] of `terms`.
    #[inline(always)]
    pub fn of(simd: S, terms: &[f64]) -> Self {
        let halves = terms[..BLOCK].as_chunks().0;
        Self([f64x8::load_array_ref(simd, &halves[0]), f64x8::load_array_ref(simd, &halves[1])])
    }

    /// Adds `scale` times the first [`BLOCK`] of `terms`.
    #[inline(always)]
    pub fn plus(self, scale: f64, terms: &[f64]) -> Self {
        let ([a, b], [c, d]) = (self.0, Self::of(self.0[0].simd, terms).0);
        Self([a + c * scale, b + d * scale])
    }

    /// With 0 for each that is `floor` or less.
    #[inline(always)]
    pub fn above(self, floor: f64) -> Self {
        let ([a, b], zeros) = (self.0, f64x8::splat(self.0[0].simd, 0.0));
        Self([a.simd_gt(floor).select(a, zeros), b.simd_gt(floor).select(b, zeros)])
    }

    #[inline(always)]
    pub fn zeros(simd: S) -> Self {
        Self([f64x8::splat(simd, 0.0); 2])
    }

    #[inline(always)]
    pub fn block(self) -> Block {
        bytemuck::cast([*self.0[0], *self.0[1]])
    }
}
