//! The plain description of a study.

use std::collections::BTreeMap;

use ladders_engine::board::Board;
use ladders_engine::rules::Rule;
use ladders_engine::simulate::Plan;

use super::measure::Asked;
use super::unit::{Limit, rolls_in};
use super::{Entry, GridError, Unit, expand};

/// A roll takes from a thousandth of a second to a day.
const ROLL_SECONDS: std::ops::RangeInclusive<f64> = 0.001..=86_400.0;

/// All that decides a [`Study`](super::Study), apart from the tallies of its games.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The boards, in order.
    pub boards: Vec<Board>,
    /// The words that name the boards on the command line. They decide no figure.
    pub board_args: Vec<String>,
    /// The values of each rule that is not left at its default, as [`expand`](super::expand)
    /// reads them.
    pub rules: BTreeMap<Rule, String>,
    /// The games to play; none for exact figures alone.
    pub plan: Option<Plan>,
    /// Also give the share of all games that are over within this many [units](Self::within_unit).
    pub within: Option<u64>,
    /// The label of the scenario that all others are set against.
    pub baseline: Option<String>,
    /// Without a plan: also give one player's mean as a fraction.
    pub fraction: bool,
    /// Without a plan: also solve the squares and jumps.
    pub detail: bool,
    /// What each scenario must meet, such as `within_share>=0.95`; see [`crate::requirements`].
    pub requirements: Vec<String>,
    /// The column, such as `board`, whose values are ranked by how they meet them.
    pub by: Option<String>,
    /// The unit of `within`; turns by default.
    pub within_unit: Unit,
    /// How long a roll takes at the table. Minutes need it.
    pub roll_seconds: Option<f64>,
}

impl Request {
    /// Exact figures for these boards under the default rules.
    pub fn new(boards: Vec<Board>) -> Self {
        Self {
            board_args: boards.iter().map(|board| board.name().into()).collect(),
            boards,
            rules: BTreeMap::new(),
            plan: None,
            within: None,
            baseline: None,
            fraction: false,
            detail: false,
            requirements: Vec::new(),
            by: None,
            within_unit: Unit::Turns,
            roll_seconds: None,
        }
    }

    /// `within` as its flag takes it, such as `20min`.
    pub(crate) fn within_flag(&self) -> Option<String> {
        Some(self.within_unit.spell(self.within?))
    }

    /// `within` in words, such as `20 minutes`.
    pub(crate) fn within_words(&self) -> Option<String> {
        Some(self.within_unit.counted(self.within?))
    }

    pub(super) fn check_minutes(&self) -> Result<(), GridError> {
        match (self.roll_seconds, self.within, self.within_unit) {
            (Some(seconds), ..) if !ROLL_SECONDS.contains(&seconds) => Err(GridError::RollSeconds),
            (None, Some(minutes), Unit::Minutes) => Err(GridError::NoRollSeconds { minutes }),
            _ => Ok(()),
        }
    }

    pub(super) fn asked_of(&self, entry: &Entry) -> Asked {
        let rolls = if entry.rolls_are_turns() { Limit::Turns } else { Limit::Rolls };
        let players = entry.setup().rules().players.into();
        let within = self.within.and_then(|count| match self.within_unit {
            Unit::Turns => Some(Limit::Turns(count)),
            Unit::Rounds => Some(Limit::Turns(count.saturating_mul(players))),
            Unit::Rolls => Some(rolls(count)),
            Unit::Minutes => Some(rolls(rolls_in(count, self.roll_seconds?))),
        });
        Asked { within, roll_seconds: self.roll_seconds }
    }

    /// The command line that gives the same results. It has no flag that cannot change them.
    pub(super) fn command(&self, is_one_scenario: bool) -> String {
        let is_one_scenario = is_one_scenario
            && self.boards.len() == 1
            && self.baseline.is_none()
            && self
                .rules
                .iter()
                .all(|(&rule, list)| expand(rule, list).is_ok_and(|v| v.len() == 1));
        let mut words = vec!["ladders".to_owned()];
        words.push(match self.plan {
            None => "solve".into(),
            Some(_) if is_one_scenario => "simulate".into(),
            Some(_) => "compare".into(),
        });
        words.extend(self.board_args.iter().map(|word| quoted(word)));
        let mut add = |flag: &str, value: Option<String>| {
            words.extend(value.map(|value| format!("--{flag} {}", quoted(&value))));
        };
        for (rule, list) in &self.rules {
            add(rule.flag(), Some(list.clone()));
        }
        if let Some(plan) = &self.plan {
            // Left to itself, `compare` plays three end rules.
            let needs_end = !is_one_scenario && !self.rules.contains_key(&Rule::End);
            add("end", needs_end.then(|| "exact".into()));
            add("games", Some(plan.games.to_string()));
            add("seed", Some(plan.seed.to_string()));
            add("precision", plan.precision.map(|precision| precision.to_string()));
        }
        add("within", self.within_flag());
        add("roll-seconds", self.roll_seconds.map(|seconds| seconds.to_string()));
        add("baseline", self.baseline.clone());
        self.requirements.iter().for_each(|text| add("require", Some(text.clone())));
        add("by", self.by.clone());
        words.extend(self.has_detail().then(|| "--detail".into()));
        words.extend(self.fraction.then(|| "--fraction".into()));
        words.join(" ")
    }

    /// Whether squares and jumps are counted or solved.
    pub fn has_detail(&self) -> bool {
        self.plan.as_ref().map_or(self.detail, |plan| plan.detail)
    }
}

/// `shlex` would also quote the commas and equals signs of lists and labels, which no shell needs.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ",:=./_-".contains(c);
    if word.chars().all(is_plain) && !word.is_empty() && !word.starts_with('=') {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
