//! The workloads. A case keeps its name and its scenario for good, so that any two versions of
//! the program can be compared on it.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::board::{Board, Square};
use crate::dice::uniform_below;
use crate::scenario::Scenario;

/// It rises whenever the default suite changes.
pub const SUITE_VERSION: u32 = 1;
/// The group of cases that `ladders bench` runs by default.
pub const SUITE: &str = "suite";

/// One workload.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its name, unique among all cases.
    pub name: String,
    /// The cases that share one speed target, or one question.
    pub group: &'static str,
    /// Whether it runs on all cores, not on one.
    pub all_cores: bool,
    layout: Layout,
    flags: String,
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    Builtin(&'static str),
    Random(Square),
}

impl Case {
    /// Every case, the suite's first.
    pub fn all() -> Vec<Self> {
        let (classic, vintage) = (Layout::Builtin("classic"), Layout::Builtin("vintage"));
        let home = "--again 6 --again-limit 3 --again-penalty home";
        let mut cases = Vec::new();
        let mut add = |group, name: String, layout, flags: &str| {
            cases.push(Self {
                all_cores: name == "all-cores",
                name,
                group,
                layout,
                flags: flags.into(),
            });
        };
        add(SUITE, "classic".into(), classic, "");
        add(SUITE, "house-rules".into(), classic, &format!("{home} --capture yes --end bounce"));
        add(SUITE, "two-dice".into(), vintage, "--dice 2d6 --players 4");
        add(SUITE, "large-board".into(), Layout::Random(2_000), "--players 1 --end finish");
        add(SUITE, "all-cores".into(), classic, "");

        for (board, layout) in [("classic", classic), ("vintage", vintage)] {
            for end in ["exact", "finish", "bounce"] {
                for players in [1, 2, 4] {
                    let flags = format!("--end {end} --players {players}");
                    add("plain", format!("{board}-{end}-{players}p"), layout, &flags);
                }
            }
            for (group, name, flags) in [
                ("again", "again", "--again 6"),
                ("again", "again-home", home),
                ("capture", "capture-4p", "--players 4 --again 6 --capture yes"),
                ("2d6", "2d6", "--dice 2d6"),
                ("d20", "d20", "--dice d20"),
                ("weighted", "weighted", "--dice weights:1:1:1:1:1:2.5"),
                ("enter", "enter", "--enter 6"),
            ] {
                add(group, format!("{board}-{name}"), layout, flags);
            }
            for players in 5..=8 {
                add(
                    "crowd",
                    format!("{board}-{players}p"),
                    layout,
                    &format!("--players {players}"),
                );
            }
        }
        for (group, size) in [("225-squares", 225), ("10000-squares", 10_000)] {
            for players in [1, 2, 4] {
                let flags = format!("--players {players}");
                add(group, format!("random-{size}-{players}p"), Layout::Random(size), &flags);
            }
        }
        for size in [100, 1_000, 10_000, 100_000, 1_000_000] {
            add("sizes", format!("size-{size}"), Layout::Random(size), "");
        }
        for players in [1, 2, 4, 8, 16, 32, 64] {
            add("players", format!("players-{players}"), classic, &format!("--players {players}"));
        }
        for (name, layout, flags) in [
            ("tiny-board", Layout::Random(2), "--players 1 --end finish"),
            ("d1000", Layout::Random(100_000), "--dice d1000 --end finish"),
            ("20d6", Layout::Random(10_000), "--dice 20d6 --end finish"),
            ("huge-again", Layout::Random(100_000), "--again 6"),
            ("huge-enter", Layout::Random(100_000), "--enter 6"),
            ("large-again", Layout::Random(10_000), "--again 6"),
            ("fine-weights", classic, "--dice weights:1:1:1:1:1:1.001"),
            ("capture-16p", classic, "--players 16 --capture yes"),
        ] {
            add("extremes", name.into(), layout, flags);
        }
        cases
    }

    /// The cases with this name, those of this group, or `all`.
    pub fn named(name: &str) -> Vec<Self> {
        let is = |other: &str| other.eq_ignore_ascii_case(name.trim());
        Self::all()
            .into_iter()
            .filter(|case| is(&case.name) || is(case.group) || is("all"))
            .collect()
    }

    /// Its board and rule flags, in words.
    pub fn description(&self) -> String {
        let board = match self.layout {
            Layout::Builtin(name) => name.into(),
            Layout::Random(size) => format!("{size} random squares"),
        };
        format!("{board} {}", self.flags).trim_end().into()
    }

    /// The board and rules.
    pub fn scenario(&self) -> Scenario {
        let board = match self.layout {
            Layout::Builtin(name) => Board::builtin(name),
            Layout::Random(size) => random_board(size),
        };
        let scenario =
            board.zip(self.flags.parse().ok()).map(|(board, rules)| Scenario::new(board, rules));
        scenario.and_then(Result::ok).expect("every case is valid, as a test shows")
    }
}

/// A jump of up to 20 squares either way on about a tenth of the squares, without chains.
fn random_board(size: Square) -> Option<Board> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(size.into());
    let mut below = |bound| uniform_below(bound, &mut generator) as Square;
    let starts: Vec<bool> = (0..size).map(|square| square > 0 && below(10) == 0).collect();
    let mut jumps = Vec::new();
    for from in (1..size).filter(|&square| starts[square as usize]) {
        let mut ends = (0..100).map(|_| (from + below(41)).saturating_sub(20));
        let to = ends.find(|&to| (1..size).contains(&to) && !starts[to as usize]);
        jumps.extend(to.map(|to| (from, to)));
    }
    Board::new(size, jumps).ok()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_case_is_valid_and_has_a_name_of_its_own() {
        let cases = Case::all();
        assert_eq!(cases.iter().map(|case| &case.name).collect::<HashSet<_>>().len(), cases.len());
        for case in cases {
            assert!(!case.scenario().is_trap(0), "{}", case.name);
        }
    }

    #[test]
    fn the_suite_is_five_cases_with_one_on_all_cores() {
        let suite = Case::named(SUITE);
        assert_eq!((suite.len(), suite.iter().filter(|case| case.all_cores).count()), (5, 1));
    }
}
