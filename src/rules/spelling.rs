//! Each rule's name and values as text: the one spelling that flags, columns and files share.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use super::{
    Again, End, Enter, EnterMove, MAX_AGAIN_LIMIT, MAX_PLAYERS, MAX_ROLL_CAP, Penalty, Rules,
};
use crate::board::{Chains, MAX_SQUARES};
use crate::dice::{DiceError, MAX_TOTAL};
use crate::text::{nearest, parse_count};

/// Names one field of [`Rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields of `Rules` explain them")]
pub enum Rule {
    Players,
    Start,
    Positions,
    Dice,
    End,
    Again,
    AgainOnStay,
    AgainLimit,
    AgainPenalty,
    Enter,
    EnterMove,
    Capture,
    Chains,
    MaxRolls,
}

impl Rule {
    /// Every rule, in the order of the result columns.
    pub const ALL: &[Self] = &[
        Self::Players,
        Self::Start,
        Self::Positions,
        Self::Dice,
        Self::End,
        Self::Again,
        Self::AgainOnStay,
        Self::AgainLimit,
        Self::AgainPenalty,
        Self::Enter,
        Self::EnterMove,
        Self::Capture,
        Self::Chains,
        Self::MaxRolls,
    ];

    /// The rule's flag without its dashes, such as `again-limit`.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Players => "players",
            Self::Start => "start",
            Self::Positions => "positions",
            Self::Dice => "dice",
            Self::End => "end",
            Self::Again => "again",
            Self::AgainOnStay => "again-on-stay",
            Self::AgainLimit => "again-limit",
            Self::AgainPenalty => "again-penalty",
            Self::Enter => "enter",
            Self::EnterMove => "enter-move",
            Self::Capture => "capture",
            Self::Chains => "chains",
            Self::MaxRolls => "max-rolls",
        }
    }

    /// The rule's column in result files, such as `again_limit`.
    pub fn column(self) -> String {
        self.flag().replace('-', "_")
    }
}

/// A value that a rule cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The rule has no such value.
    #[error("--{} {value:?}: {advice}", rule.flag())]
    Value {
        /// The rule.
        rule: Rule,
        /// The start of what was given.
        value: String,
        /// What the rule takes.
        advice: String,
    },
    /// A word is not a rule's flag, or lacks a value.
    #[error("{0:?} is not a rule's flag followed by its value, such as --players 4")]
    Flag(String),
}

// The first word for each value is the one that is written.
const ENDS: &[(&str, End)] = &[
    ("exact", End::Exact),
    ("finish", End::Finish),
    ("bounce", End::Bounce),
    ("stay", End::Exact),
    ("forfeit", End::Exact),
    ("overshoot", End::Finish),
    ("nearest", End::Finish),
];
const SWITCHES: &[(&str, bool)] = &[("yes", true), ("no", false), ("true", true), ("false", false)];
const AGAINS: &[(&str, Again)] =
    &[("none", Again::None), ("max", Again::Max), ("doubles", Again::Doubles)];
const PENALTIES: &[(&str, Penalty)] = &[
    ("none", Penalty::None),
    ("void", Penalty::Void),
    ("undo", Penalty::Undo),
    ("home", Penalty::Home),
];
const ENTERS: &[(&str, Enter)] = &[("any", Enter::Any)];
const ENTER_MOVES: &[(&str, EnterMove)] = &[("roll", EnterMove::Roll), ("one", EnterMove::One)];
const CHAINS: &[(&str, Chains)] =
    &[("follow", Chains::Follow), ("once", Chains::Once), ("refuse", Chains::Refuse)];

impl Rules {
    /// Sets a rule from its flag's value, in any letter case.
    pub fn set(&mut self, rule: Rule, value: &str) -> Result<(), RuleError> {
        self.read(rule, &value.trim().to_ascii_lowercase()).map_err(|advice| RuleError::Value {
            rule,
            value: value.chars().take(60).collect(),
            advice,
        })
    }

    /// A rule's value, as its flag would give it.
    pub fn get(&self, rule: Rule) -> String {
        match rule {
            Rule::Players => self.players.to_string(),
            Rule::Start => self.start.to_string(),
            Rule::Positions => self.positions.as_ref().map_or("start".into(), |p| join(p, ":")),
            Rule::Dice => self.dice.to_string(),
            Rule::End => self.end.name().into(),
            Rule::Again => match &self.again {
                Again::Totals(totals) => join(totals, "or"),
                again => spell(again, AGAINS),
            },
            Rule::AgainOnStay => spell(&self.again_on_stay, SWITCHES),
            Rule::AgainLimit => self.again_limit.map_or("none".into(), |limit| limit.to_string()),
            Rule::AgainPenalty => spell(&self.again_penalty, PENALTIES),
            Rule::Enter => match &self.enter {
                Enter::Totals(totals) => join(totals, "or"),
                enter => spell(enter, ENTERS),
            },
            Rule::EnterMove => spell(&self.enter_move, ENTER_MOVES),
            Rule::Capture => spell(&self.capture, SWITCHES),
            Rule::Chains => spell(&self.chains, CHAINS),
            Rule::MaxRolls => self.max_rolls.to_string(),
        }
    }

    fn read(&mut self, rule: Rule, text: &str) -> Result<(), String> {
        match rule {
            Rule::Players => self.players = number(text, 1..=MAX_PLAYERS.into())? as u32,
            Rule::Start => self.start = number(text, 0..=1)? as u32,
            Rule::Positions if text == "start" => self.positions = None,
            Rule::Positions => self.positions = Some(positions(text)?),
            Rule::Dice => self.dice = text.parse().map_err(|e: DiceError| e.to_string())?,
            Rule::End => self.end = Arc::new(word(text, ENDS)?),
            Rule::Again => self.again = word_or_totals(text, AGAINS, Again::Totals)?,
            Rule::AgainOnStay => self.again_on_stay = word(text, SWITCHES)?,
            Rule::AgainLimit if text == "none" => self.again_limit = None,
            Rule::AgainLimit => {
                let limit =
                    number(text, 1..=MAX_AGAIN_LIMIT.into()).map_err(|e| e + ", or none")?;
                self.again_limit = Some(limit as u32);
            }
            Rule::AgainPenalty => self.again_penalty = word(text, PENALTIES)?,
            Rule::Enter => self.enter = word_or_totals(text, ENTERS, Enter::Totals)?,
            Rule::EnterMove => self.enter_move = word(text, ENTER_MOVES)?,
            Rule::Capture => self.capture = word(text, SWITCHES)?,
            Rule::Chains => self.chains = word(text, CHAINS)?,
            Rule::MaxRolls => self.max_rolls = number(text, 1..=MAX_ROLL_CAP)?,
        }
        Ok(())
    }
}

impl FromStr for Rules {
    type Err = RuleError;

    /// Reads flags as the command line has them, such as `--players 4 --end bounce`.
    /// `--positions` sets the players if they are not given.
    fn from_str(flags: &str) -> Result<Self, RuleError> {
        let mut rules = Self::default();
        let mut players_given = false;
        let mut words = flags.split_whitespace();
        while let Some(flag) = words.next() {
            let rule = Rule::ALL.iter().find(|rule| flag.strip_prefix("--") == Some(rule.flag()));
            let (&rule, value) = rule.zip(words.next()).ok_or(RuleError::Flag(flag.into()))?;
            rules.set(rule, value)?;
            players_given |= rule == Rule::Players;
        }
        if let Some(positions) = rules.positions.as_ref().filter(|_| !players_given) {
            rules.players = positions.len() as u32;
        }
        Ok(rules)
    }
}

fn number(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    parse_count(text)
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("give a whole number from {} to {}", range.start(), range.end()))
}

fn positions(text: &str) -> Result<Vec<u32>, String> {
    let squares = text.split(':').map(|part| number(part, 0..=MAX_SQUARES.into()).ok());
    let squares: Option<Vec<u32>> = squares.map(|square| Some(square? as u32)).collect();
    squares.filter(|squares| squares.len() <= MAX_PLAYERS as usize).ok_or_else(|| {
        format!("give start, or one square a seat for up to {MAX_PLAYERS} seats, such as 0:7")
    })
}

fn word<T: Clone>(text: &str, words: &[(&str, T)]) -> Result<T, String> {
    if let Some((_, value)) = words.iter().find(|(word, _)| *word == text) {
        return Ok(value.clone());
    }
    let names: Vec<&str> = words.iter().map(|(word, _)| *word).collect();
    let guess = nearest(text, names.iter().copied()).map(|word| format!("did you mean {word}? "));
    Err(format!("{}it takes {}", guess.unwrap_or_default(), names.join(", ")))
}

fn word_or_totals<T: Clone>(
    text: &str,
    words: &[(&str, T)],
    wrap: fn(Vec<u32>) -> T,
) -> Result<T, String> {
    let totals = text.split("or").map(|part| Some(number(part, 0..=MAX_TOTAL.into()).ok()? as u32));
    match totals.collect::<Option<Vec<u32>>>() {
        Some(mut totals) => {
            totals.sort_unstable();
            totals.dedup();
            Ok(wrap(totals))
        }
        None => word(text, words)
            .map_err(|advice| format!("{advice}, or totals up to {MAX_TOTAL} such as 6 or 1or6")),
    }
}

fn spell<T: PartialEq>(value: &T, words: &[(&str, T)]) -> String {
    words.iter().find(|(_, known)| known == value).map_or("", |(word, _)| word).into()
}

fn join(numbers: &[u32], separator: &str) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}
