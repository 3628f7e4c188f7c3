//! Rules by name, with values as text: the one spelling that flags, columns and files share.

use std::str::FromStr;
use std::sync::LazyLock;

use super::{Rule, Rules};

impl Rule {
    /// The rule's flag without its dashes, such as `again-limit`.
    pub fn flag(self) -> &'static str {
        self.spec().flag
    }

    /// The rule's column in result files, such as `again_limit`.
    pub fn column(self) -> String {
        self.flag().replace('-', "_")
    }

    pub fn default_value(self) -> &'static str {
        static VALUES: LazyLock<Vec<String>> =
            LazyLock::new(|| Rule::ALL.iter().map(|&rule| Rules::default().get(rule)).collect());
        &VALUES[self as usize]
    }
}

/// A stored run names a rule as its column does.
impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.column())
    }
}

impl<'de> serde::Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let column = String::deserialize(deserializer)?;
        let flag = column.replace('_', "-");
        let rule = Self::ALL.iter().copied().find(|rule| rule.flag() == flag);
        rule.ok_or_else(|| serde::de::Error::custom(format!("there is no rule {column:?}")))
    }
}

/// A value that a rule cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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

impl Rules {
    /// Sets a rule from its flag's value, in any letter case.
    pub fn set(&mut self, rule: Rule, value: &str) -> Result<(), RuleError> {
        (rule.spec().read)(self, &value.trim().to_ascii_lowercase()).map_err(|advice| {
            RuleError::Value { rule, value: value.chars().take(60).collect(), advice }
        })
    }

    /// A rule's value, as its flag would give it.
    pub fn get(&self, rule: Rule) -> String {
        (rule.spec().write)(self)
    }

    /// Puts a rule back to its default, and gives its value if that was another.
    pub fn reset(&mut self, rule: Rule) -> Option<String> {
        let value = Some(self.get(rule)).filter(|value| value != rule.default_value())?;
        self.set(rule, rule.default_value()).ok().and(Some(value))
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
