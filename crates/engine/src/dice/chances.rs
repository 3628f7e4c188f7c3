//! The distribution of a roll, from the faces of one die.

use std::ops::{AddAssign, Mul};

use num_traits::Zero;

use super::{DiceSet, Roll};

impl DiceSet {
    /// Every roll that can come up, with its chance, in order of total.
    pub fn chances(&self) -> Vec<(Roll, f64)> {
        let total_weight = self.total_weight() as f64;
        self.weigh_rolls(|weight| weight as f64 / total_weight)
    }

    /// Every roll that can come up, in order of total.
    pub fn rolls(&self) -> Vec<Roll> {
        // Equal weights, because the product of twenty tiny chances could round to zero.
        self.weigh_rolls(|_| 1.0_f64).into_iter().map(|(roll, _)| roll).collect()
    }

    /// Every roll with its weight, in any arithmetic. Nothing is subtracted, so that a roll that
    /// cannot come up never gets a rounding error for a weight.
    pub fn weigh_rolls<T>(&self, convert: impl Fn(u64) -> T) -> Vec<(Roll, T)>
    where
        T: Clone + Zero + AddAssign + for<'a> Mul<&'a T, Output = T>,
    {
        let faces: Vec<(usize, T)> =
            self.faces().iter().map(|face| (face.value as usize, convert(face.weight))).collect();
        if self.count == 1 {
            return faces.into_iter().map(|(value, w)| (Roll::from(value as u32), w)).collect();
        }

        let totals = self.max_total() as usize + 1;
        let mut alike = faces.clone();
        let mut mixed = vec![T::zero(); totals];
        for _ in 1..self.count {
            let mut next = vec![T::zero(); totals];
            for (total, so_far) in mixed.iter().enumerate().filter(|(_, w)| !w.is_zero()) {
                for (value, weight) in &faces {
                    next[total + value] += so_far.clone() * weight;
                }
            }
            for ((total, so_far), (shown, shown_weight)) in alike.iter_mut().zip(&faces) {
                for (value, weight) in faces.iter().filter(|(value, _)| value != shown) {
                    next[*total + value] += so_far.clone() * weight;
                }
                *total += shown;
                *so_far = so_far.clone() * shown_weight;
            }
            mixed = next;
        }

        let mixed = mixed.into_iter().enumerate().map(|(total, w)| (total, false, w));
        let mut rolls: Vec<(Roll, T)> = mixed
            .chain(alike.into_iter().map(|(total, w)| (total, true, w)))
            .filter(|(_, _, weight)| !weight.is_zero())
            .map(|(total, alike, weight)| (Roll { total: total as u32, alike }, weight))
            .collect();
        rolls.sort_by_key(|(roll, _)| (roll.total, roll.alike));
        rolls
    }
}
