//! What the test programs share.

#![allow(dead_code, reason = "each test program uses a part")]

pub mod figures;
pub mod graph;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::process::Command;

use ladders::board::Layout;
use ladders::dice::Chance;
use ladders::{Board, Position, Roll, Roller, Rule, Rules, Scenario, Throw};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// The binary, with these arguments.
pub fn ladders(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let path: Option<&str> = option_env!("CARGO_BIN_EXE_ladders");
    let mut command = Command::new(path.expect("cargo builds the binary for tests"));
    command.args(args);
    command
}

/// Each row of a CSV text, by column name.
pub fn read_csv(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn scenario(board: Board, flags: &str) -> Scenario {
    Scenario::new(board, flags.parse().unwrap()).unwrap()
}

pub fn board(size: u32, jumps: &[(u32, u32)]) -> Board {
    Board::new(size, jumps.iter().copied()).unwrap()
}

/// A valid scenario in which any rule may be on, and chains, traps and cycles are common. The cap
/// on rolls is the default.
pub fn random_scenario(rng: &mut Xoshiro256PlusPlus, max_size: u32, max_players: u32) -> Scenario {
    loop {
        let Ok(board) = Board::from_layout(random_layout(rng, max_size)) else { continue };
        let size = board.size();
        let players = rng.random_range(1..=max_players);
        let mut flags = format!("--players {players}");
        if rng.random_bool(0.2) {
            let squares = (0..players).map(|_| rng.random_range(0..=size).to_string());
            flags += &format!(" --positions {}", squares.collect::<Vec<_>>().join(":"));
        }
        for &rule in Rule::ALL {
            let (chance, values) = choices(rule);
            if chance > 0.0 && rng.random_bool(chance) {
                flags +=
                    &format!(" --{} {}", rule.flag(), values[rng.random_range(0..values.len())]);
            }
        }
        let rules: Rules = flags.parse().unwrap();
        if let Ok(scenario) = Scenario::new(board, rules) {
            return scenario;
        }
    }
}

fn random_layout(rng: &mut Xoshiro256PlusPlus, max_size: u32) -> Layout {
    let size = rng.random_range(2..=max_size);
    let mut layout = Layout::new(size, [] as [(u32, u32); 0]);
    layout.goal = rng.random_bool(0.15).then(|| rng.random_range(2..=size));
    let jumps = [0.0, 0.1, 0.2, 0.5][rng.random_range(0..4)];
    let lowest_end = u32::from(rng.random_bool(0.8));
    let [misses, agains] = [(); 2].map(|()| if rng.random_bool(0.15) { 0.2 } else { 0.0 });
    for square in (1..=size).filter(|&square| square != layout.goal.unwrap_or(size)) {
        let to = rng.random_range(lowest_end..=size);
        if to != square && rng.random_bool(jumps) {
            layout.jumps.push((square, to).into());
        } else if rng.random_bool(misses) {
            layout.miss_turns.push((square, rng.random_range(1..=2)));
        } else if rng.random_bool(agains) {
            layout.roll_again.push(square);
        }
    }
    layout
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

const DICE: &[&str] = &[
    "d1",
    "d2",
    "d3",
    "d4",
    "d20",
    "2d2",
    "2d3",
    "2d6",
    "3d2",
    "faces:0:1:2",
    "faces:2:4:6",
    "faces:0:1:1:2:3:5:8",
    "weights:1:1:1:1:1:2.5",
    "weights:0.7:0:0.123456789",
];

/// How often a random scenario sets a rule, and to what. Those that it never draws from here have
/// values all the same, for the test of spellings.
pub fn choices(rule: Rule) -> (f64, &'static [&'static str]) {
    match rule {
        Rule::Players => (0.0, &["3"]),
        Rule::Start => (0.3, &["1"]),
        Rule::Positions => (0.0, &["0:7"]),
        Rule::Dice => (0.7, DICE),
        Rule::End => (0.6, &["finish", "bounce", "finish", "bounce", "wrap", "safe-bounce"]),
        Rule::Again => (0.6, &["max", "6", "1or6", "2or3", "0or1", "doubles"]),
        Rule::AgainOnStay => (0.4, &["no"]),
        Rule::AgainLimit => (0.7, &["1", "2", "2", "3", "4"]),
        Rule::AgainPenalty => (0.6, &["void", "undo", "home"]),
        Rule::Enter => (0.25, &["1", "2", "1or6", "2or3or4"]),
        Rule::EnterMove => (0.5, &["one"]),
        Rule::Capture => (0.35, &["yes", "yes", "swap"]),
        Rule::Chains => (0.4, &["once"]),
        Rule::MaxRolls => (0.0, &["77"]),
        Rule::AgainOnLadder => (0.2, &["yes"]),
        Rule::Finishers => (0.2, &["2", "all-but-one", "all"]),
        Rule::OtherDice => (0.15, &["d1", "d2", "d4", "2d2", "faces:0:3", "weights:1:0.123"]),
        Rule::OtherDiceFrom => (0.5, &["2", "3", "5", "20"]),
        Rule::LadderChance => (0.12, &["0", "0.5", "1/3", "0.123456789"]),
        Rule::SnakeChance => (0.12, &["0", "0.5", "2/7", "0.999"]),
        Rule::Shields => (0.15, &["1", "2", "0:1", "2:0:1"]),
        _ => panic!("give --{} its values for the property tests", rule.flag()),
    }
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
