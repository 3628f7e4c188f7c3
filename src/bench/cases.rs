//! The workloads. A case keeps its name and its scenario for good, so that any two versions of
//! the program can be compared on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ladders_engine::board::{Board, Layout, Square};
use ladders_engine::dice::uniform_below;
use ladders_engine::rules::Rule;
use ladders_engine::scenario::Scenario;
use ladders_engine::textbook::Textbook;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::input::{self, ReadOptions};

/// It rises whenever the default suite changes.
pub const SUITE_VERSION: u32 = 3;
/// The group of cases that `ladders bench` runs by default.
pub const SUITE: &str = "suite";

/// Why a case cannot be played.
#[derive(Debug, thiserror::Error)]
#[error("this board and these rules cannot be timed: {0}")]
pub struct CaseError(String);

/// One workload.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its name, unique among all cases.
    pub name: String,
    /// The cases that share one speed target, or one question.
    pub group: &'static str,
    /// Whether it runs on all cores, not on one.
    pub all_cores: bool,
    /// What is timed.
    pub task: Task,
    board: CaseBoard,
    flags: String,
    /// A user's own scenario, with the file of its board for as long as other processes need it.
    own: Option<(Scenario, Option<Arc<NamedTempFile>>)>,
}

/// What a case times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Games.
    Play,
    /// Games with their detail.
    Detail,
    /// Games on the same dice under three end rules, each three counted as one game.
    Paired,
    /// Solutions with both distributions, each counted as one game.
    Solve,
}

/// How another process gets a user's own case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnCase {
    board: PathBuf,
    flags: String,
}

#[derive(Clone, Copy, Debug)]
enum CaseBoard {
    Builtin(&'static str),
    /// The size, and which of the boards of that size.
    Random(Square, u32),
    /// `classic` with a change, and its description.
    Classic(&'static str, fn(&mut Layout)),
}

impl Case {
    /// Every case, the suite's first.
    pub fn all() -> Vec<Self> {
        let (classic, vintage) = (CaseBoard::Builtin("classic"), CaseBoard::Builtin("vintage"));
        let home = "--again 6 --again-limit 3 --again-penalty home";
        let mut cases = Vec::new();
        let mut add = |group, name: String, board, flags: &str| {
            let task = match name.as_str() {
                "detail" => Task::Detail,
                "paired" => Task::Paired,
                "solver" => Task::Solve,
                _ => Task::Play,
            };
            let (all_cores, flags) = (name == "all-cores", flags.into());
            cases.push(Self { name, group, all_cores, task, board, flags, own: None });
        };
        add(SUITE, "classic".into(), classic, "");
        add(SUITE, "house-rules".into(), classic, &format!("{home} --capture yes --end bounce"));
        add(SUITE, "two-dice".into(), vintage, "--dice 2d6 --players 4");
        add(SUITE, "large-board".into(), CaseBoard::Random(2_000, 0), "--players 1 --end finish");
        add(SUITE, "all-cores".into(), classic, "");
        add(SUITE, "detail".into(), classic, "");
        add(SUITE, "400-squares".into(), CaseBoard::Random(400, 0), "");
        add(SUITE, "solver".into(), classic, "");
        add(SUITE, "paired".into(), classic, "");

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
                add(group, format!("random-{size}-{players}p"), CaseBoard::Random(size, 0), &flags);
            }
        }
        for name in ["classic-48", "rosetta", "empty"] {
            add("boards", name.into(), CaseBoard::Builtin(name), "");
        }
        for board in 1..=5 {
            add("boards", format!("random-100-{board}"), CaseBoard::Random(100, board), "");
        }
        for (size, board) in [256, 400, 900].into_iter().flat_map(|size| [(size, 1), (size, 2)]) {
            add("mid-sizes", format!("random-{size}-{board}"), CaseBoard::Random(size, board), "");
        }
        for (name, flags) in [
            ("wrap", "--end wrap"),
            ("safe-bounce", "--end safe-bounce"),
            ("finishers", "--finishers all"),
            ("other-dice", "--other-dice d2 --other-dice-from 94"),
            ("best-play", "--other-dice 2d6"),
            ("ladder-chance", "--ladder-chance 0.5"),
            ("snake-chance", "--snake-chance 1/3"),
            ("shields", "--shields 2"),
            ("again-on-ladder", "--again-on-ladder yes"),
            ("swap", "--capture swap"),
        ] {
            add("rules", name.into(), classic, flags);
        }
        for (name, layout) in [
            ("goal", CaseBoard::Classic("a goal on 97", |l| l.goal = Some(97))),
            ("jump-to-0", CaseBoard::Classic("a snake to 0", |l| l.jumps.push((55, 0).into()))),
            (
                "miss-turns",
                CaseBoard::Classic("turns to miss", |l| l.miss_turns = vec![(20, 1), (70, 2)]),
            ),
            ("roll-again", CaseBoard::Classic("rolls again", |l| l.roll_again = vec![20, 45, 70])),
        ] {
            add("rules", name.into(), layout, "");
        }
        for size in [100, 1_000, 10_000, 100_000, 1_000_000] {
            add("sizes", format!("size-{size}"), CaseBoard::Random(size, 0), "");
        }
        for players in [1, 2, 4, 8, 16, 32, 64] {
            add("players", format!("players-{players}"), classic, &format!("--players {players}"));
        }
        for (name, layout, flags) in [
            ("tiny-board", CaseBoard::Random(2, 0), "--players 1 --end finish"),
            ("d1000", CaseBoard::Random(100_000, 0), "--dice d1000 --end finish"),
            ("20d6", CaseBoard::Random(10_000, 0), "--dice 20d6 --end finish"),
            ("huge-again", CaseBoard::Random(100_000, 0), "--again 6"),
            ("huge-enter", CaseBoard::Random(100_000, 0), "--enter 6"),
            ("large-again", CaseBoard::Random(10_000, 0), "--again 6"),
            ("fine-weights", classic, "--dice weights:1:1:1:1:1:1.001"),
            ("capture-16p", classic, "--players 16 --capture yes"),
        ] {
            add("extremes", name.into(), layout, flags);
        }
        cases
    }

    /// A user's own scenario. Its name follows from its content, so that no baseline of another is
    /// held against it.
    pub fn own(scenario: Scenario) -> Result<Self, CaseError> {
        if scenario.is_unplayable() {
            return Err(CaseError("no game of it can finish".into()));
        }
        let written = NamedTempFile::with_suffix(".toml").and_then(|file| {
            std::fs::write(&file, input::to_toml(scenario.board()))?;
            Ok(file)
        });
        let file = written.map_err(|error| CaseError(error.to_string()))?;
        Ok(Self::of(scenario, Some(Arc::new(file))))
    }

    fn of(scenario: Scenario, file: Option<Arc<NamedTempFile>>) -> Self {
        let [a, b, c, d, ..] = scenario.setup().fingerprint();
        let given = Rule::ALL.iter().map(|&rule| (rule, scenario.rules().get(rule)));
        let given =
            given.filter(|(rule, value)| value != rule.default_value() || *rule == Rule::Players);
        let flags: Vec<String> =
            given.map(|(rule, value)| format!("--{} {value}", rule.flag())).collect();
        Self {
            name: format!("own-{:08x}", u32::from_be_bytes([a, b, c, d])),
            group: "own",
            all_cores: false,
            task: Task::Play,
            board: CaseBoard::Builtin("a board of your own"),
            flags: flags.join(" "),
            own: Some((scenario, file)),
        }
    }

    /// For a user's own case, what another process needs to play it.
    pub fn as_own(&self) -> Option<OwnCase> {
        let board: &Path = self.own.as_ref()?.1.as_ref()?.path();
        Some(OwnCase { board: board.into(), flags: self.flags.clone() })
    }

    /// The case that another process asks for.
    pub fn find(name: &str, own: Option<&OwnCase>) -> Result<Self, CaseError> {
        if let Some(own) = own {
            return Self::from_own(own).map_err(|error| CaseError(error.to_string()));
        }
        let case = Self::all().into_iter().find(|case| case.name == name);
        case.ok_or_else(|| CaseError("there is no such case".into()))
    }

    fn from_own(own: &OwnCase) -> Result<Self, Box<dyn std::error::Error>> {
        let rules: crate::Rules = own.flags.parse()?;
        let options = ReadOptions { chains: rules.chains, ..ReadOptions::default() };
        let board = input::read("own.toml", &std::fs::read(&own.board)?, &options)?.into_only()?;
        Ok(Self::of(Scenario::new(board, rules)?, None))
    }

    /// Whether the textbook loop knows its rules.
    pub fn has_textbook_rules(&self) -> bool {
        !["rules", "own"].contains(&self.group)
    }

    /// Its yardstick.
    pub fn textbook(&self) -> Textbook {
        if self.has_textbook_rules() {
            Textbook::new(&self.scenario())
        } else {
            Textbook::of_any_rules(&self.scenario())
        }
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
        let board = match self.board {
            CaseBoard::Builtin(name) => name.into(),
            CaseBoard::Random(size, _) => format!("{size} random squares"),
            CaseBoard::Classic(change, _) => format!("classic with {change}"),
        };
        let task = match self.task {
            Task::Play => "",
            Task::Detail => "--detail",
            Task::Paired => "--paired --end exact,finish,bounce",
            Task::Solve => "solved",
        };
        format!("{board} {}{task}", self.flags).trim_end().into()
    }

    /// The board and rules.
    pub fn scenario(&self) -> Scenario {
        if let Some((scenario, _)) = &self.own {
            return scenario.clone();
        }
        let board = match self.board {
            CaseBoard::Builtin(name) => crate::builtin::named(name),
            CaseBoard::Random(size, number) => random_board(size, number),
            CaseBoard::Classic(_, change) => {
                let mut layout = Board::classic().layout().clone();
                change(&mut layout);
                Board::from_layout(layout).ok()
            }
        };
        let scenario =
            board.zip(self.flags.parse().ok()).map(|(board, rules)| Scenario::new(board, rules));
        scenario.and_then(Result::ok).expect("every case is valid, as a test shows")
    }
}

/// A jump of up to 20 squares either way on about a tenth of the squares, without chains.
fn random_board(size: Square, number: u32) -> Option<Board> {
    let mut generator =
        Xoshiro256PlusPlus::seed_from_u64(u64::from(number) << 32 | u64::from(size));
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
    fn the_suite_is_nine_cases_with_one_on_all_cores() {
        let suite = Case::named(SUITE);
        assert_eq!((suite.len(), suite.iter().filter(|case| case.all_cores).count()), (9, 1));
    }
}
