//! The plain description of a study.

use std::collections::BTreeMap;

use ladders_engine::board::Board;
use ladders_engine::rules::Rule;
use ladders_engine::scenario::Setup;
use ladders_engine::simulate::Plan;
use ladders_engine::text::{counted, excerpt, parse_count};
use serde::{Deserialize, Serialize};

use super::error::GridError;
use super::lists::{List, expand};
use super::measure::{Flag, Limit};
use super::rule_sets::RuleSet;
use crate::command_line::CommandLine;

/// A roll takes from a thousandth of a second to a day.
const ROLL_SECONDS: std::ops::RangeInclusive<f64> = 0.001..=86_400.0;

/// All that decides a study, apart from the tallies of its games.
// Stored runs hold these fields under these names, so a new one needs a default and none may go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Request {
    /// The boards, in order. Serde passes over them.
    #[serde(skip)]
    pub boards: Vec<Board>,
    /// The values of each rule that is not left at its default, as its flag takes them:
    /// `exact,bounce`, or `2-4`.
    pub(crate) rules: BTreeMap<Rule, String>,
    /// Named sets of rules, which are one more axis of the grid. None may give a rule that is
    /// [varied](Self::vary).
    pub rule_sets: Vec<RuleSet>,
    /// The games to play; none for exact figures alone.
    pub plan: Option<Plan>,
    /// Also give the share of all games that are over within this many [units](Self::within_unit).
    pub within: Option<u64>,
    /// The unit of `within`; turns by default.
    pub within_unit: Unit,
    /// How long a roll takes at the table. Minutes need it.
    pub roll_seconds: Option<f64>,
    /// The label of the scenario that all others are set against.
    pub baseline: Option<String>,
    /// Without a plan: also give one player's mean as a fraction.
    pub(crate) fraction: bool,
    /// Also give the squares and jumps and, of games played, the race.
    pub detail: bool,
    /// What each scenario must meet, such as `within_share>=0.95`; see [`crate::requirements`].
    pub requirements: Vec<String>,
    /// The columns, such as `board` or `end,again`, whose values are ranked.
    pub by: Option<String>,
    /// With `by`: conditions, such as `players=4`, on what counts towards the ranking.
    pub(crate) filters: Vec<String>,
    /// The heading of the report.
    pub(crate) title: Option<String>,
    /// The words that name the boards on the command line. They decide no figure.
    pub(crate) board_args: Vec<String>,
    /// The same for the file of `rule_sets`.
    pub(crate) rules_arg: Option<String>,
    /// What was assumed or passed over in reading the input. The report repeats them.
    pub(crate) input_notes: Vec<String>,
    pub(crate) input_warnings: Vec<String>,
}

impl Request {
    /// Exact figures for these boards under the default rules.
    pub fn new(boards: Vec<Board>) -> Self {
        let board_args = boards.iter().map(|board| board.name().into()).collect();
        Self { boards, board_args, ..Self::default() }
    }

    /// Gives a rule the values that its flag would take, as in `vary("end", "exact,bounce")` or
    /// `vary("players", "2-4")`. The study has a scenario for each.
    pub fn vary(&mut self, flag: &str, values: &str) -> Result<(), GridError> {
        let Some(&rule) = Rule::ALL.iter().find(|rule| rule.flag() == flag) else {
            let flags: Vec<&str> = Rule::ALL.iter().map(|rule| rule.flag()).collect();
            let (flag, flags) = (excerpt(flag), flags.join(", "));
            return Err(GridError::new(format!(
                "there is no rule {flag:?}; the rules are {flags}"
            )));
        };
        List::read(rule, values)?;
        self.rules.insert(rule, values.into());
        Ok(())
    }

    /// `within` as its flag takes it, such as `20min`.
    pub(crate) fn within_flag(&self) -> Option<String> {
        Some(self.within_unit.spell(self.within?))
    }

    /// `within` in words, such as `20 minutes`.
    pub(crate) fn within_words(&self) -> Option<String> {
        Some(self.within_unit.counted(self.within?))
    }

    pub(crate) fn has(&self, flag: Flag) -> bool {
        match flag {
            Flag::Within => self.within.is_some(),
            Flag::RollSeconds => self.roll_seconds.is_some(),
        }
    }

    pub(crate) fn check_minutes(&self) -> Result<(), GridError> {
        match (self.roll_seconds, self.within, self.within_unit) {
            (Some(seconds), ..) if !ROLL_SECONDS.contains(&seconds) => {
                Err(GridError::new("--roll-seconds: give a number from 0.001 to 86,400, such as 6"))
            }
            (None, Some(minutes), Unit::Minutes) => Err(GridError::new(format!(
                "--within {minutes}min needs the time that a roll takes, such as --roll-seconds 6"
            ))),
            _ => Ok(()),
        }
    }

    /// What `within` comes to in one scenario.
    pub(super) fn limit_in(&self, setup: &Setup) -> Option<Limit> {
        let count = self.within?;
        let rolls = if setup.rolls_are_turns() { Limit::Turns } else { Limit::Rolls };
        Some(match self.within_unit {
            Unit::Turns => Limit::Turns(count),
            Unit::Rounds => Limit::Turns(count.saturating_mul(setup.rules().players.into())),
            Unit::Rolls => rolls(count),
            Unit::Minutes => rolls(rolls_in(count, self.roll_seconds?)),
        })
    }

    /// The command line that gives the same results. It has no flag that cannot change them.
    pub(super) fn command(&self, is_one_scenario: bool) -> String {
        let has_one_value =
            |(&rule, list): (&Rule, &String)| expand(rule, list).is_ok_and(|all| all.len() == 1);
        let is_one_scenario = is_one_scenario
            && self.boards.len() == 1
            && self.rule_sets.len() <= 1
            && self.baseline.is_none()
            && self.rules.iter().all(has_one_value);
        let mut line = CommandLine::new(match self.plan {
            None => "solve",
            Some(_) if is_one_scenario => "simulate",
            Some(_) => "compare",
        });
        line.words(&self.board_args);
        self.add_rules_to(&mut line);
        if let Some(plan) = &self.plan {
            // Left to itself, `compare` plays three end rules.
            if !is_one_scenario && !self.rules.contains_key(&Rule::End) && self.rule_sets.is_empty()
            {
                line.flag("end", "exact");
            }
            line.flag("games", plan.games);
            line.flag("seed", plan.seed);
            line.flag_if_given("precision", plan.precision);
            line.switch("paired", plan.paired);
        }
        self.add_aims_to(&mut line);
        line.flag_if_given("baseline", self.baseline.as_ref());
        line.flag_if_given("by", self.by.as_ref());
        self.filters.iter().for_each(|filter| line.flag("where", filter));
        line.switch("detail", self.detail);
        line.switch("fraction", self.fraction);
        line.flag_if_given("title", self.title.as_ref());
        line.to_string()
    }

    /// The words that name one of its boards alone; none if its arguments do not tell.
    pub(super) fn words_for(&self, board: &Board) -> Option<Vec<String>> {
        let names = self.board_args.iter().take_while(|word| !word.starts_with("--")).count();
        let (names, flags) = self.board_args.split_at(names);
        let place = self.boards.iter().position(|known| known.layout() == board.layout())?;
        let name = match names {
            // Each argument gives at least one board.
            _ if names.len() == self.boards.len() => names[place].clone(),
            [file] if file != "-" => format!("{file}#{}", self.boards[place].name()),
            _ => return None,
        };
        Some([name].into_iter().chain(flags.iter().cloned()).collect())
    }

    pub(crate) fn add_rules_to(&self, line: &mut CommandLine) {
        line.flag_if_given("rules", self.rules_arg.as_ref());
        for (rule, list) in &self.rules {
            line.flag(rule.flag(), list);
        }
    }

    /// Adds the lengths that are asked about, and the requirements.
    pub(crate) fn add_aims_to(&self, line: &mut CommandLine) {
        line.flag_if_given("within", self.within_flag());
        line.flag_if_given("roll-seconds", self.roll_seconds);
        self.requirements.iter().for_each(|requirement| line.flag("require", requirement));
    }
}

/// A unit of a game's length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// The turns of all seats together.
    #[default]
    Turns,
    /// Turns divided by the players, rounded up.
    Rounds,
    /// The rolls that are really made.
    Rolls,
    /// Rolls times [`Request::roll_seconds`], divided by 60.
    Minutes,
}

impl Unit {
    /// The unit in lower case, such as `rolls`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Turns => "turns",
            Self::Rounds => "rounds",
            Self::Rolls => "rolls",
            Self::Minutes => "minutes",
        }
    }

    fn singular(self) -> &'static str {
        self.name().trim_end_matches('s')
    }

    /// Reads a length such as `60`, `15rounds` or `20 min`.
    pub(crate) fn read(text: &str) -> Result<(u64, Self), &'static str> {
        let text = text.trim().to_ascii_lowercase();
        let units = [Self::Turns, Self::Rounds, Self::Rolls, Self::Minutes];
        let mut words = units.map(|unit| (unit.singular(), unit)).to_vec();
        words.push(("min", Self::Minutes));
        let singular = text.strip_suffix('s').unwrap_or(&text);
        let with_unit = |(word, unit)| Some((singular.strip_suffix(word)?, unit));
        let (number, unit) = words.into_iter().find_map(with_unit).unwrap_or((&text, Self::Turns));
        let count = parse_count(number.trim()).filter(|&count| count > 0);
        count.map(|count| (count, unit)).ok_or(
            "give a whole number from 1: of turns, or with a unit, as in 15rounds, 120rolls or 20min",
        )
    }

    /// A length as `--within` takes it.
    pub(crate) fn spell(self, count: u64) -> String {
        match self {
            Self::Turns => count.to_string(),
            Self::Minutes => format!("{count}min"),
            unit => format!("{count}{}", unit.name()),
        }
    }

    /// A length in words, such as `1 round`.
    pub(crate) fn counted(self, count: u64) -> String {
        counted(count, self.singular())
    }
}

/// The most rolls that fit in so many minutes.
fn rolls_in(minutes: u64, roll_seconds: f64) -> u64 {
    // A quotient that is whole in decimals, such as 33 minutes at 1.1 seconds, may round below it.
    (minutes as f64 * 60.0 / roll_seconds * (1.0 + 4.0 * f64::EPSILON)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_read_as_people_write_it() {
        for (text, spelt) in [
            ("60", "60"),
            ("1k turns", "1000"),
            ("1Round", "1rounds"),
            ("120rolls", "120rolls"),
            (" 20 mins ", "20min"),
            ("1minute", "1min"),
        ] {
            let (count, unit) = Unit::read(text).unwrap();
            assert_eq!(unit.spell(count), spelt);
        }
        for text in ["", "0rolls", "rolls", "20s", "1.5min", "2hours", "-3"] {
            assert!(Unit::read(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_game_of_just_the_minutes_allowed_is_within_them() {
        assert_eq!([rolls_in(33, 1.1), rolls_in(20, 7.0), rolls_in(1, 61.0)], [1800, 171, 0]);
    }
}
