//! Products of polynomials whose terms are chances.

use bytemuck::{Pod, Zeroable, cast_slice};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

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

    #[inline(always)]
    pub fn block(self) -> Block {
        bytemuck::cast([*self.0[0], *self.0[1]])
    }
}

/// The first `rows` terms of a sum of products, without a faint end.
pub(super) fn sum_of_products(pairs: &[(&[f64], &[f64])], rows: usize, faint: f64) -> Vec<f64> {
    let pairs = || pairs.iter().filter(|(a, b)| !a.is_empty() && !b.is_empty());
    let terms = pairs().map(|(a, b)| a.len() + b.len()).max().unwrap_or(0).min(rows);
    let mut sum = vec![Block::EMPTY; terms.div_ceil(BLOCK)];
    for (a, b) in pairs() {
        dispatch!(Level::new(), simd => add_product(simd, &mut sum, a, b));
    }
    let sum = &cast_slice(&sum)[..terms];
    sum[..sum.iter().rposition(|&term| term > faint).map_or(0, |last| last + 1)].to_vec()
}

#[inline(always)]
fn add_product<S: Simd>(simd: S, sum: &mut [Block], a: &[f64], b: &[f64]) {
    let zeros = |terms: &[f64]| terms.iter().take_while(|&&term| term == 0.0).count();
    let (a_zeros, b_zeros) = (zeros(a), zeros(b));
    let padded = [&[0.0; BLOCK], b, &[0.0; BLOCK]].concat();
    for (block, first) in sum.iter_mut().zip((0_usize..).step_by(BLOCK)) {
        let lowest = a_zeros.max((first + 1).saturating_sub(b.len()));
        let mut sums = Sums::of(simd, &block.0);
        for power in lowest..a.len().min((first + BLOCK).saturating_sub(b_zeros)) {
            sums = sums.plus(a[power], &padded[BLOCK + first - power..]);
        }
        *block = sums.block();
    }
}
