//! Every way in which a roll can go, and how likely each is.

use std::num::NonZeroU32;

use super::machine::{Machine, Set};
use super::moves::JumpKind;
use super::token::{Played, Token};
use crate::dice::{Roll, Throw};
use crate::markov::Number;

/// One way for the dice, and for a jump's chance, to fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch(NonZeroU32);

/// The jump that chance decided, and whether it was taken.
type Fall = Option<(JumpKind, bool)>;

/// It is one number, as a chain compares those of every state.
impl Branch {
    /// `roll` is the place among the set's distinct rolls.
    #[inline(always)]
    fn new(set: usize, roll: u16, fall: Fall) -> Self {
        let fall = fall.map_or(0, |(kind, taken)| {
            8 | u32::from(kind == JumpKind::Snake) << 2 | u32::from(taken) << 1
        });
        Self(NonZeroU32::MIN | fall | (set as u32) << 8 | u32::from(roll) << 16)
    }

    #[inline(always)]
    fn parts(self) -> (usize, usize, Fall) {
        let bits = self.0.get() as usize;
        let kind = if bits & 4 == 0 { JumpKind::Ladder } else { JumpKind::Snake };
        (bits >> 8 & 0xff, bits >> 16, (bits & 8 != 0).then_some((kind, bits & 2 != 0)))
    }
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
                let fall = kind.map(|kind| (kind, throw.takes_jump));
                visit(Branch::new(set, place, fall), self.play_set(set, token, throw));
            }
        }
    }

    /// Plays one of them again.
    #[inline]
    pub fn play_branch(&self, token: Token, branch: Branch) -> Played {
        let (set, roll, fall) = branch.parts();
        let throw = Throw::new(self.sets[set].distinct[roll], fall.is_none_or(|(_, taken)| taken));
        self.play_set(set, token, throw)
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
            let (set, roll, fall) = branch.parts();
            let of_roll = sets[set][roll].clone();
            let Some((kind, taken)) = fall else { return of_roll };
            let (part, whole) = (self.chance(kind).numerator(), self.chance(kind).denominator());
            of_roll * &ratio(if taken { part } else { whole - part }, whole)
        }
    }
}
