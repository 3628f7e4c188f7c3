//! What the tests of the engines share. The tests and benchmarks of `ladders` include it too.

#![allow(dead_code, reason = "each program that includes this uses only a part")]

pub mod figures;
pub mod graph;
mod scenarios;

use ladders_engine::dice::Chance;
use ladders_engine::{Board, Position, Roll, Roller, Scenario, Throw};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

#[allow(unused_imports, reason = "the benchmarks use none")]
pub use scenarios::{choices, for_all, random_scenario};

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A board of `boards/`, read without the reader of board files.
pub fn builtin(name: &str) -> Board {
    #[derive(serde::Deserialize)]
    struct File {
        size: u32,
        goal: Option<u32>,
        jumps: Vec<(u32, u32)>,
    }
    let mut folders = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let root = folders.find(|folder| folder.join("boards").is_dir()).unwrap();
    let text = std::fs::read_to_string(root.join(format!("boards/{name}.json"))).unwrap();
    let file: File = serde_json::from_str(&text).unwrap();
    let mut layout = ladders_engine::board::Layout::new(file.size, file.jumps);
    layout.goal = file.goal;
    Board::from_layout(layout).unwrap().named(name)
}

pub fn scenario(board: Board, flags: &str) -> Scenario {
    Scenario::new(board, flags.parse().unwrap()).unwrap()
}

pub fn board(size: u32, jumps: &[(u32, u32)]) -> Board {
    Board::new(size, jumps.iter().copied()).unwrap()
}

/// Every throw that the seat to roll can make, with its chance.
pub fn throws(scenario: &Scenario, position: &Position) -> Vec<(Throw, f64)> {
    /// Hears which chance a roll draws.
    struct Probe(Roll, Option<Chance>);
    impl Roller for Probe {
        fn roll(&mut self) -> Roll {
            self.0
        }
        fn takes_jump(&mut self, chance: Chance) -> bool {
            self.1.replace(chance).is_none()
        }
    }
    let mut throws = Vec::new();
    for (roll, share) in position.dice(scenario).chances() {
        let mut probe = Probe(roll, None);
        position.draw(scenario, &mut probe);
        let taken = probe.1.map_or(1.0, |c| c.numerator() as f64 / c.denominator() as f64);
        throws.push((Throw::new(roll, true), share * taken));
        throws.extend(probe.1.map(|_| (Throw::new(roll, false), share * (1.0 - taken))));
    }
    throws
}

/// Pearson's test of counts against expected counts, failing a true fit about once in 300,000
/// times. Neighbouring cells are pooled until each expects 20.
pub fn chi_square_fits(observed: &[u64], expected: &[f64]) -> bool {
    assert_eq!(observed.len(), expected.len());
    let mut cells = vec![(0.0, 0.0)];
    for (&seen, &wanted) in observed.iter().zip(expected) {
        if seen > 0 && wanted == 0.0 {
            return false;
        }
        let cell = cells.last_mut().unwrap();
        *cell = (cell.0 + seen as f64, cell.1 + wanted);
        if cell.1 >= 20.0 {
            cells.push((0.0, 0.0));
        }
    }
    let rest = cells.pop().unwrap();
    let last = cells.last_mut().expect("enough games to expect 20");
    *last = (last.0 + rest.0, last.1 + rest.1);
    let statistic: f64 = cells.iter().map(|(seen, wanted)| (seen - wanted).powi(2) / wanted).sum();
    // Wilson and Hilferty's normal approximation, at 4.5 deviations.
    let freedom = (cells.len() - 1).max(1) as f64;
    let variance = 2.0 / (9.0 * freedom);
    statistic <= freedom * (1.0 - variance + 4.5 * variance.sqrt()).powi(3)
}
