//! Numbers for the states of a chain while it is being built.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Up to this many possible keys, a table of them all is quicker than hashing.
const MOST_IN_TABLE: u64 = 1 << 21;

/// The keys seen so far, numbered in the order of their discovery.
pub struct Interner {
    pub keys: Vec<u64>,
    /// By key, 1 more than its number, or 0. Keys beyond the table are hashed.
    table: Vec<u32>,
    hashed: HashMap<u64, u32, BuildHasherDefault<Multiply>>,
}

impl Interner {
    /// Nearly all keys will be below `bound`.
    pub fn new(bound: u64) -> Self {
        let table = vec![0; if bound <= MOST_IN_TABLE { bound as usize } else { 0 }];
        Self { keys: Vec::new(), table, hashed: HashMap::default() }
    }

    #[inline]
    pub fn number(&mut self, key: u64) -> u32 {
        let entry = match usize::try_from(key).ok().and_then(|key| self.table.get_mut(key)) {
            Some(entry) => entry,
            None => self.hashed.entry(key).or_insert(0),
        };
        if *entry == 0 {
            self.keys.push(key);
            *entry = self.keys.len() as u32;
        }
        *entry - 1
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
