//! Products of polynomials whose terms are chances.

/// The sums that are made side by side: as many as fit the registers of any CPU.
pub(super) const BLOCK: usize = 16;

/// Adds `scale` times the first [`BLOCK`] of `terms`.
#[inline(always)]
pub(super) fn add_block(sums: &mut [f64; BLOCK], scale: f64, terms: &[f64]) {
    sums.iter_mut().zip(&terms[..BLOCK]).for_each(|(sum, term)| *sum += scale * term);
}

/// The first `rows` terms of a sum of products, without a faint end.
pub(super) fn sum_of_products(pairs: &[(&[f64], &[f64])], rows: usize, faint: f64) -> Vec<f64> {
    let pairs = || pairs.iter().filter(|(a, b)| !a.is_empty() && !b.is_empty());
    let terms = pairs().map(|(a, b)| a.len() + b.len()).max().unwrap_or(0).min(rows);
    let mut sum = vec![[0.0; BLOCK]; terms.div_ceil(BLOCK)];
    for (a, b) in pairs() {
        let zeros = |terms: &[f64]| terms.iter().take_while(|&&term| term == 0.0).count();
        let (a_zeros, b_zeros) = (zeros(a), zeros(b));
        let padded = [&[0.0; BLOCK], *b, &[0.0; BLOCK]].concat();
        for (block, first) in sum.iter_mut().zip((0_usize..).step_by(BLOCK)) {
            let lowest = a_zeros.max((first + 1).saturating_sub(b.len()));
            let powers = lowest..a.len().min((first + BLOCK).saturating_sub(b_zeros));
            let mut sums = *block;
            for power in powers {
                add_block(&mut sums, a[power], &padded[BLOCK + first - power..]);
            }
            *block = sums;
        }
    }
    let mut sum = sum.into_flattened();
    sum.truncate(terms);
    while sum.pop_if(|term| *term <= faint).is_some() {}
    sum
}
