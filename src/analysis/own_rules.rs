//! Typed rules as the values of a grid.

use std::sync::Arc;

use ladders_engine::dice::{DiceSet, MAX_TOTAL};
use ladders_engine::rules::{EndRule, Rule, Rules};

use super::Request;

/// One of a rule's values. Text cannot spell a user's own dice or end rule.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Spelt(Rule, String),
    Dice(DiceSet),
    OtherDice(DiceSet),
    End(Arc<dyn EndRule>),
}

impl Value {
    pub(super) fn rule(&self) -> Rule {
        match self {
            Self::Spelt(rule, _) => *rule,
            Self::Dice(_) => Rule::Dice,
            Self::OtherDice(_) => Rule::OtherDice,
            Self::End(_) => Rule::End,
        }
    }

    /// Of those that come from the same typed rules.
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Spelt(_, a), Self::Spelt(_, b)) => a == b,
            (Self::Dice(a), Self::Dice(b)) | (Self::OtherDice(a), Self::OtherDice(b)) => a == b,
            (Self::End(a), Self::End(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// A name is not enough: a user's rule may share one with a built-in rule.
    fn of(rules: &Rules, rule: Rule, request: &Request) -> Self {
        let (text, mut read) = (rules.get(rule), Rules::default());
        let is_spelling = read.set(rule, &text).is_ok() && read.get(rule) == text;
        let lands_alike = |size| {
            read.end.takes_jump() == rules.end.takes_jump()
                && (1..=MAX_TOTAL)
                    .all(|by| read.end.landing(size, by) == rules.end.landing(size, by))
        };
        match rule {
            Rule::Dice if !(is_spelling && read.dice == rules.dice) => {
                Self::Dice(rules.dice.clone())
            }
            Rule::OtherDice if !(is_spelling && read.other_dice == rules.other_dice) => {
                rules.other_dice.clone().map_or(Self::Spelt(rule, text), Self::OtherDice)
            }
            Rule::End if !(is_spelling && request.boards.iter().all(|b| lands_alike(b.size()))) => {
                Self::End(rules.end.clone())
            }
            _ => Self::Spelt(rule, text),
        }
    }
}

/// Adds to the request's lists the values that text can spell, and gives the others.
pub(super) fn add_values(request: &mut Request, rules: &[Rules]) -> Vec<Value> {
    let mut own = Vec::new();
    for &rule in Rule::ALL {
        let mut values: Vec<Value> = Vec::new();
        for value in rules.iter().map(|rules| Value::of(rules, rule, request)) {
            if !values.iter().any(|known| known.is_same(&value)) {
                values.push(value);
            }
        }
        let default = Value::Spelt(rule, Rules::default().get(rule));
        // Left out, the players would follow the positions.
        let is_needed = rule == Rule::Players && rules.iter().any(|r| r.positions.is_some());
        if !is_needed && values.iter().all(|value| value.is_same(&default)) {
            continue;
        }
        for value in values {
            match value {
                Value::Spelt(_, text) => {
                    let list = request.rules.entry(rule);
                    list.and_modify(|list| *list = format!("{list},{text}")).or_insert(text);
                }
                value => own.push(value),
            }
        }
    }
    own
}
