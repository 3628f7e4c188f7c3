//! Names for the states of a chain while it is being built.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::board::Square;
use crate::scenario::{Memory, Scenario, Token};

/// Packs a state into a number that sorts by the other tokens, then by where the mover's turn
/// began.
pub(super) struct StateKeys {
    squares: u64,
    rolls: u64,
}

impl StateKeys {
    pub fn of(scenario: &Scenario) -> Self {
        let rolls = scenario.machine().stages();
        Self { squares: scenario.board().size().into(), rolls: rolls.into() }
    }

    pub fn key(&self, mover: Token, others: &[Square]) -> u64 {
        let push = |key: u64, square: &Square| key * self.squares + u64::from(*square);
        let places = push(others.iter().fold(0, push), &mover.origin());
        push(places * self.rolls + u64::from(mover.memory.rolls), &mover.square)
    }

    pub fn unpack(&self, mut key: u64, others: &mut [Square]) -> Token {
        let mut pop = |radix: u64| {
            let digit = key % radix;
            key /= radix;
            digit as u32
        };
        let (square, rolls, origin) = (pop(self.squares), pop(self.rolls), pop(self.squares));
        let memory = Memory { rolls: rolls as u8, origin: Some(origin) };
        others.iter_mut().rev().for_each(|square| *square = pop(self.squares));
        Token { square, memory }
    }
}

/// The keys seen so far, numbered in the order of their discovery.
#[derive(Default)]
pub(super) struct Interner {
    pub keys: Vec<u64>,
    numbers: HashMap<u64, u32, BuildHasherDefault<Multiply>>,
}

impl Interner {
    pub fn number(&mut self, key: u64) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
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
