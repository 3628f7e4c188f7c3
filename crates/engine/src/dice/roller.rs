//! Sources of rolls for a single game.

use rand::Rng;

use super::{Chance, DiceError, DiceSet, Roll, Throw};

/// Where a [`Game`](crate::Game) gets its rolls.
pub trait Roller: Send {
    /// The next roll.
    fn roll(&mut self) -> Roll;

    /// The next roll, when the rules call for [their other dice](crate::Rules::other_dice). By
    /// default it is just the next roll, which suits a script.
    fn roll_other(&mut self, _dice: &DiceSet) -> Roll {
        self.roll()
    }

    /// Whether the last roll takes a jump that works by this chance. By default it does.
    fn takes_jump(&mut self, _chance: Chance) -> bool {
        true
    }
}

/// Dice thrown with a generator of your choice.
#[derive(Clone, Debug)]
pub struct RandomDice<R> {
    dice: DiceSet,
    /// The running sum of the faces' weights.
    bounds: Vec<u64>,
    generator: R,
}

impl<R: Rng> RandomDice<R> {
    /// Throws `dice` with `generator`.
    pub fn new(dice: &DiceSet, generator: R) -> Self {
        Self { dice: dice.clone(), bounds: dice.cumulative_weights(), generator }
    }

    fn throw_one(&mut self) -> u32 {
        let total_weight = self.bounds.last().copied().unwrap_or(1);
        let point = uniform_below(total_weight, &mut self.generator);
        self.dice.faces()[self.bounds.partition_point(|&bound| bound <= point)].value
    }
}

impl<R: Rng + Send> Roller for RandomDice<R> {
    fn roll(&mut self) -> Roll {
        let first = self.throw_one();
        let mut roll = Roll { total: first, alike: self.dice.count > 1 };
        for _ in 1..self.dice.count {
            let value = self.throw_one();
            roll.total += value;
            roll.alike &= value == first;
        }
        roll
    }

    fn roll_other(&mut self, dice: &DiceSet) -> Roll {
        RandomDice::new(dice, &mut self.generator).roll()
    }

    fn takes_jump(&mut self, chance: Chance) -> bool {
        uniform_below(chance.denominator(), &mut self.generator) < chance.numerator()
    }
}

impl DiceSet {
    pub fn cumulative_weights(&self) -> Vec<u64> {
        let running = self.faces().iter().scan(0, |sum, face| {
            *sum += face.weight;
            Some(*sum)
        });
        running.collect()
    }
}

/// Lemire's exactly uniform method, kept here so that no upgrade of `rand` changes a seed's rolls.
pub fn uniform_below(bound: u64, generator: &mut impl Rng) -> u64 {
    loop {
        let product = u128::from(generator.next_u64()) * u128::from(bound);
        let remainder = product as u64;
        if remainder >= bound || remainder >= bound.wrapping_neg() % bound {
            return (product >> 64) as u64;
        }
    }
}

/// Dice that repeat a list of rolls.
#[derive(Clone, Debug)]
pub struct FixedDice {
    throws: Vec<Throw>,
    next: usize,
    takes_jump: bool,
}

impl FixedDice {
    /// Takes totals, or [`Roll`]s where doubles matter.
    pub fn new(rolls: impl IntoIterator<Item = impl Into<Roll>>) -> Result<Self, DiceError> {
        Self::of_throws(rolls.into_iter().map(|roll| Throw::new(roll, true)))
    }

    /// Also says how each chance falls.
    pub fn of_throws(throws: impl IntoIterator<Item = Throw>) -> Result<Self, DiceError> {
        let dice = Self { throws: throws.into_iter().collect(), next: 0, takes_jump: true };
        if dice.throws.is_empty() { Err(DiceError::NoRolls) } else { Ok(dice) }
    }
}

impl Roller for FixedDice {
    fn roll(&mut self) -> Roll {
        let throw = self.throws[self.next];
        (self.next, self.takes_jump) = ((self.next + 1) % self.throws.len(), throw.takes_jump);
        throw.roll
    }

    fn takes_jump(&mut self, _: Chance) -> bool {
        self.takes_jump
    }
}
