//! The numbers that the solver works in, and sums of vectors in a fixed order.

use std::array::from_fn;
use std::ops::{AddAssign, Div, Mul};

use num_traits::{One, Zero};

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

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Four sums side by side, in a fixed order, do not wait for each other.
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let sums = a_fours
        .iter()
        .zip(b_fours)
        .fold([0.0; 4], |sums, (a, b)| from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    a_rest.iter().zip(b_rest).fold(sums.iter().sum(), |sum, (a, b)| sum + a * b)
}

pub fn total(terms: &[f64]) -> f64 {
    let (fours, rest) = terms.as_chunks::<4>();
    let sums = fours.iter().fold([0.0; 4], |sums, four| from_fn(|lane| sums[lane] + four[lane]));
    sums.iter().chain(rest).sum()
}

#[inline]
pub fn add_scaled(sums: &mut [f64], scale: f64, terms: &[f64]) {
    if scale != 0.0 {
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
    }
}
