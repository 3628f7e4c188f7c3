//! Every way in which a roll can go, and how likely each is.

use super::machine::{Machine, Set};
use super::moves::JumpKind;
use super::token::{Played, Token};
use crate::dice::{Roll, Throw};
use crate::markov::Number;

/// One way for the dice, and for a jump's chance, to fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Branch {
    set: u8,
    /// The place among the set's distinct rolls.
    roll: u16,
    /// The jump that chance decided, and whether it was taken.
    jump: Option<(JumpKind, bool)>,
}

impl Machine {
    /// A roll with each way in which its chance can fall.
    #[inline(always)]
    pub fn throws(&self, set: usize, token: Token, roll: Roll) -> impl Iterator<Item = Throw> {
        let falls = 1 + u8::from(self.jump_by_chance(set, token, roll).is_some());
        (0..falls).map(move |fall| Throw::new(roll, fall == 0))
    }

    /// Plays every branch of a roll of one set, in order of total.
    #[inline]
    pub fn branches(&self, set: usize, token: Token, mut visit: impl FnMut(Branch, Played)) {
        for (&roll, place) in self.sets[set].distinct.iter().zip(0..) {
            let kind = self.jump_by_chance(set, token, roll);
            for throw in self.throws(set, token, roll) {
                let jump = kind.map(|kind| (kind, throw.takes_jump));
                visit(
                    Branch { set: set as u8, roll: place, jump },
                    self.play_set(set, token, throw),
                );
            }
        }
    }

    /// Whether any branch of the roll that `token` makes passes `test`.
    pub fn can(&self, token: Token, test: impl Fn(&Played) -> bool) -> bool {
        let mut found = false;
        self.branches(self.dice(token), token, |_, played| found |= test(&played));
        found
    }

    /// The chance of any branch, in the numbers that `ratio` makes of two whole ones.
    pub fn weigher<T: Number>(&self, ratio: impl Fn(u64, u64) -> T) -> impl Fn(Branch) -> T {
        let weigh_set = |set: &Set| {
            let (whole, mut weights) =
                (set.dice.total_weight(), vec![T::zero(); set.distinct.len()]);
            for (roll, weight) in set.dice.weigh_rolls(|weight| ratio(weight, whole)) {
                let after = set
                    .distinct
                    .partition_point(|r| (r.total, r.alike) <= (roll.total, roll.alike));
                weights[after - 1] += weight;
            }
            weights
        };
        let sets: Vec<Vec<T>> = self.sets.iter().map(weigh_set).collect();
        move |branch| {
            let of_roll = sets[usize::from(branch.set)][usize::from(branch.roll)].clone();
            let Some((kind, taken)) = branch.jump else { return of_roll };
            let (part, whole) = (self.chance(kind).numerator(), self.chance(kind).denominator());
            of_roll * &ratio(if taken { part } else { whole - part }, whole)
        }
    }
}
