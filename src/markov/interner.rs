//! Numbers for the states of a chain while it is being built.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// The keys seen so far, numbered in the order of their discovery.
#[derive(Default)]
pub(crate) struct Interner {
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
