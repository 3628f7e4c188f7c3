//! Products of polynomials whose terms are chances.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use crate::markov::add_scaled;

/// The sums that are made side by side: as many as fit the registers of any CPU.
pub(super) const BLOCK: usize = 16;

/// So many terms, on whole cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [f64; BLOCK]);

impl Block {
    pub const EMPTY: Self = Self([0.0; BLOCK]);
}

/// A block of sums in the CPU's widest vectors. No product is fused with its sum, so the figures
/// are the same on every CPU.
#[derive(Clone, Copy)]
pub(super) struct Sums<S: Simd>([f64x8<S>; 2]);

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
    pub fn block(self) -> Block {
        bytemuck::cast([*self.0[0], *self.0[1]])
    }
}

/// The first `rows` terms of a sum of products, without a faint end.
pub(super) fn sum_of_products(pairs: &[(&[f64], &[f64])], rows: usize, faint: f64) -> Vec<f64> {
    let pairs = || pairs.iter().filter(|(a, b)| !a.is_empty() && !b.is_empty());
    let terms = pairs().map(|(a, b)| a.len() + b.len()).max().unwrap_or(0).min(rows);
    let mut sum = vec![0.0; terms.next_multiple_of(BLOCK)];
    for &(a, b) in pairs() {
        match if a.len() < b.len() { (a, b) } else { (b, a) } {
            (&[scale], b) => add_scaled(&mut sum, scale, b),
            (a, b) => dispatch!(Level::new(), simd => add_product(simd, &mut sum, a, b, faint)),
        }
    }
    sum.truncate(sum[..terms].iter().rposition(|&term| term > faint).map_or(0, |last| last + 1));
    sum
}

#[inline(always)]
fn add_product<S: Simd>(simd: S, sum: &mut [f64], a: &[f64], b: &[f64], faint: f64) {
    let zeros = |terms: &[f64]| terms.iter().take_while(|&&term| term == 0.0).count();
    let (a_zeros, b_zeros) = (zeros(a), zeros(b));
    let padded = [&[0.0; BLOCK], b, &[0.0; BLOCK]].concat();
    let blocks = blocks_above(faint, a, b);
    for (block, first) in sum.as_chunks_mut().0.iter_mut().zip((0..blocks).map(|n| n * BLOCK)) {
        let lowest = a_zeros.max((first + 1).saturating_sub(b.len()));
        let end = a.len().min((first + BLOCK).saturating_sub(b_zeros));
        let Some(scales) = a.get(lowest..end) else { continue };
        let windows = padded[..2 * BLOCK + first - lowest].windows(BLOCK).rev();
        let mut sums = Sums::of(simd, block);
        for (&scale, terms) in scales.iter().zip(windows) {
            sums = sums.plus(scale, terms);
        }
        *block = sums.block().0;
    }
}

/// The blocks of a product past which every term is `faint` or less. That is about half of them, as
/// the factors themselves end where they are faint.
#[inline(always)]
fn blocks_above(faint: f64, a: &[f64], b: &[f64]) -> usize {
    let highest = |terms: &[f64]| -> Vec<f64> {
        // Chances are in the order of their bits, which are quicker to compare.
        let of_block = |block: &[f64]| block.iter().map(|term| term.to_bits() as i64).max();
        terms.chunks(BLOCK).filter_map(of_block).map(|bits| f64::from_bits(bits as u64)).collect()
    };
    // A term is a sum of at most `a.len()` products, and two blocks reach the two from their sum.
    let (least, of_a, of_b) = (faint / a.len() as f64, highest(a), highest(b));
    let last = |(i, a): (usize, &f64)| Some(i + of_b.iter().rposition(|b| a * b > least)? + 2);
    of_a.iter().enumerate().filter_map(last).max().unwrap_or(0)
}
