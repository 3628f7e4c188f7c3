//! The values of the rules of a grid, from lists, named sets or typed rules, and their combinations.

use std::collections::BTreeMap;
use std::sync::Arc;

use ladders_engine::board::Chains;
use ladders_engine::dice::{DiceSet, MAX_TOTAL};
use ladders_engine::rules::seat_a_player_at_each_position;
use ladders_engine::rules::{EndRule, Rule, Rules};

use super::error::{GridError, MAX_SCENARIOS};
use super::lists::{List, expand};
use super::notes::first_few;
use super::request::Request;
use super::rule_sets::RuleSet;

/// One of a rule's values. Text cannot spell a user's own dice or end rule.
#[derive(Clone, Debug)]
pub enum Value {
    Spelt(Rule, String),
    Dice(DiceSet),
    OtherDice(DiceSet),
    End(Arc<dyn EndRule>),
}

impl Value {
    fn rule(&self) -> Rule {
        match self {
            Self::Spelt(rule, _) => *rule,
            Self::Dice(_) => Rule::Dice,
            Self::OtherDice(_) => Rule::OtherDice,
            Self::End(_) => Rule::End,
        }
    }

    /// Dice are read once, so that scenarios share their faces.
    fn read(rule: Rule, text: String) -> Result<Self, GridError> {
        if rule != Rule::Dice {
            return Ok(Self::Spelt(rule, text));
        }
        let mut rules = Rules::default();
        rules.set(rule, &text)?;
        Ok(Self::Dice(rules.dice))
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

impl Request {
    /// The rules of a command that takes one scenario.
    pub(crate) fn only_rules(&self) -> Result<Rules, GridError> {
        for (&rule, text) in &self.rules {
            let list = List::read(rule, text)?;
            if list.len() > MAX_SCENARIOS as u128 || list.values()?.len() != 1 {
                return Err(GridError::new(format!(
                    "--{} {text}: give one value; lists and ranges are for compare and solve",
                    rule.flag()
                )));
            }
        }
        if let [first, _, ..] = &self.rule_sets[..] {
            let names = first_few(self.rule_sets.iter().map(|set| set.name.as_str()), ", ");
            let file = self.rules_arg.as_deref().unwrap_or("FILE");
            return Err(GridError::new(format!(
                "--rules has several sets ({names}); pick one, as in '{file}#{}', or use compare \
                 or solve",
                first.name
            )));
        }
        Combinations::read(self, &[])?.rules_of(0)
    }

    /// The most lenient of its chain policies: a board that this refuses cannot be played at all.
    pub(crate) fn lenient_chains(&self) -> Result<Chains, GridError> {
        let mut policies = Vec::new();
        match self.rules.get(&Rule::Chains) {
            Some(list) => policies = expand(Rule::Chains, list)?,
            None => {
                for set in &self.rule_sets {
                    let own = set.rules.get(&Rule::Chains).cloned();
                    policies.push(own.unwrap_or_else(|| Rule::Chains.default_value().into()));
                }
            }
        }
        let mut rules = Rules::default();
        for policy in ["refuse", "follow", "once"] {
            if policies.iter().any(|given| given == policy) {
                rules.set(Rule::Chains, policy)?;
            }
        }
        Ok(rules.chains)
    }
}

/// Each rule that was given with its values, and the named sets.
pub(super) struct Combinations<'a> {
    pub lists: BTreeMap<Rule, Vec<Value>>,
    sets: &'a [RuleSet],
}

impl<'a> Combinations<'a> {
    /// A grid that is too large is refused before any value is made.
    pub fn read(request: &'a Request, own: &[Value]) -> Result<Self, GridError> {
        let mut unread = Vec::new();
        for (&rule, text) in &request.rules {
            unread.push((rule, List::read(rule, text)?));
        }
        let mut lengths: BTreeMap<_, _> =
            unread.iter().map(|(rule, list)| (*rule, list.len())).collect();
        for value in own {
            let length = lengths.entry(value.rule()).or_default();
            *length = length.saturating_add(1);
        }
        for set in &request.rule_sets {
            if let Some(&rule) = set.rules.keys().find(|rule| lengths.contains_key(rule)) {
                return Err(GridError::new(format!(
                    "--{} is also given by the set {} of --rules; a flag holds for every set, so \
                     leave it out of the one or the other",
                    rule.flag(),
                    set.name
                )));
            }
        }
        let boards = request.boards.len() as u128;
        let sets = request.rule_sets.len().max(1) as u128;
        let combinations = lengths.values().copied().fold(boards * sets, u128::saturating_mul);
        if combinations > MAX_SCENARIOS as u128 {
            let longest = lengths.into_iter().max_by_key(|&(_, length)| length);
            let longest = longest.filter(|&(_, length)| length >= boards);
            return Err(GridError::too_large(combinations, longest.map(|list| list.0)));
        }

        let mut lists: BTreeMap<Rule, Vec<Value>> = BTreeMap::new();
        for (rule, list) in unread {
            for text in list.values()? {
                lists.entry(rule).or_default().push(Value::read(rule, text)?);
            }
        }
        for value in own {
            lists.entry(value.rule()).or_default().push(value.clone());
        }
        Ok(Self { lists, sets: &request.rule_sets })
    }

    pub fn count(&self) -> usize {
        self.sets.len().max(1) * self.count_in_a_set()
    }

    fn count_in_a_set(&self) -> usize {
        self.lists.values().map(Vec::len).product()
    }

    pub fn set_of(&self, combination: usize) -> Option<&'a RuleSet> {
        self.sets.get(combination / self.count_in_a_set())
    }

    /// The set varies slowest, and the last rule fastest.
    pub fn rules_of(&self, combination: usize) -> Result<Rules, GridError> {
        let mut rules = Rules::default();
        let mut players_are_given = self.lists.contains_key(&Rule::Players);
        if let Some(set) = self.set_of(combination) {
            players_are_given |= set.rules.contains_key(&Rule::Players);
            for (&rule, text) in &set.rules {
                rules.set(rule, text)?;
            }
        }
        let mut rest = combination;
        for (rule, list) in self.lists.iter().rev() {
            match &list[rest % list.len()] {
                Value::Spelt(_, text) => rules.set(*rule, text)?,
                Value::Dice(dice) => rules.dice = dice.clone(),
                Value::OtherDice(dice) => rules.other_dice = Some(dice.clone()),
                Value::End(end) => rules.end = end.clone(),
            }
            rest /= list.len();
        }
        if !players_are_given {
            seat_a_player_at_each_position(&mut rules);
        }
        Ok(rules)
    }
}
