//! Random damage to a sample, which the tests of command lines use too.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

const PIECES: &str = "[ ] { } ( ) , ; : = - -1 . \" ' # & * ! ? | \\ \n \t \r + d e 0 9 4294967296 \
                      1e999 18446744073709551616 é \u{1b} \u{feff} \u{2028} --- size from to board name goal";

pub fn mutated(sample: impl AsRef<[u8]>, rng: &mut Rng) -> Vec<u8> {
    let pieces: Vec<_> = PIECES.split(' ').chain([" "]).collect();
    let mut bytes = sample.as_ref().to_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..4));
        let new = match rng.random_range(0..8) {
            0 => vec![],
            1 => vec![rng.random_range(1..=255)],
            2 => bytes[start..].to_vec(),
            _ => pieces.choose(rng).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}
