//! A flag for each rule.

use std::collections::BTreeMap;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::analysis::{GridError, expand};
use crate::board::Chains;
use crate::cli::{Error, Result};
use crate::rules::{Rule, Rules};

/// The text of each rule flag that was given.
#[derive(Clone, Debug, Default)]
pub struct RuleFlags(BTreeMap<Rule, String>);

impl RuleFlags {
    /// Each given rule's list of values, for a grid.
    pub fn lists(&self) -> BTreeMap<Rule, String> {
        self.0.clone()
    }

    /// The most lenient of the chain policies: a board that it refuses cannot be played at all.
    pub fn lenient_chains(&self) -> Result<Chains> {
        let list = self.0.get(&Rule::Chains).map(|list| expand(Rule::Chains, list)).transpose()?;
        let mut rules = Rules::default();
        for policy in ["refuse", "follow", "once"] {
            if list.iter().flatten().any(|given| given == policy) {
                rules.set(Rule::Chains, policy)?;
            }
        }
        Ok(rules.chains)
    }

    /// The rules of a command that takes one scenario.
    pub fn rules(&self) -> Result<Rules> {
        let mut rules = Rules::default();
        for (&rule, list) in &self.0 {
            let values = match expand(rule, list) {
                Err(GridError::TooLarge { .. }) => Vec::new(),
                values => values?,
            };
            let [value] = &values[..] else {
                return Err(Error::new(format!(
                    "--{} {list}: give one value; lists and ranges are for compare and solve",
                    rule.flag()
                )));
            };
            rules.set(rule, value)?;
        }
        if let Some(squares) = &rules.positions
            && !self.0.contains_key(&Rule::Players)
        {
            rules.players = squares.len() as u32;
        }
        Ok(rules)
    }
}

/// A rule's placeholder and help.
fn describe(rule: Rule) -> (&'static str, &'static str) {
    match rule {
        Rule::Players => ("N", "Seats, 1 to 64"),
        Rule::Start => ("SQUARE", "The start square, 0 or 1"),
        Rule::Positions => ("SQUARES", "Where each seat begins, such as 0:7"),
        Rule::Dice => ("DICE", "Such as d20, 2d6, faces:1:1:2:3 or weights:1:1:2.5"),
        Rule::End => ("RULE", "A roll past the last square: exact, finish or bounce"),
        Rule::Again => ("ROLLS", "Rolls that earn another: 6, 1or6, max or doubles"),
        Rule::AgainOnStay => ("YES|NO", "Whether a refused roll still earns another"),
        Rule::AgainLimit => ("N", "The most rolls in a turn, 1 to 100"),
        Rule::AgainPenalty => ("KIND", "For earning a roll at the limit: void, undo or home"),
        Rule::Enter => ("ROLLS", "Rolls that leave square 0, such as 6 or 1or6"),
        Rule::EnterMove => {
            ("MOVE", "The entering roll moves its total (roll) or to square 1 (one)")
        }
        Rule::Capture => ("YES|NO", "Landing on a token sends it back to the start"),
        Rule::Chains => ("POLICY", "A jump that ends on another: follow, once or refuse"),
        Rule::MaxRolls => ("N", "Give a game up after this many rolls"),
    }
}

impl clap::Args for RuleFlags {
    fn augment_args(command: Command) -> Command {
        let defaults = Rules::default();
        command.args(Rule::ALL.iter().map(|&rule| {
            let (placeholder, help) = describe(rule);
            Arg::new(rule.flag())
                .long(rule.flag())
                .value_name(placeholder)
                .help(format!("{help} [default: {}]", defaults.get(rule)))
                .help_heading("Rules")
                .action(ArgAction::Append)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for RuleFlags {
    /// A flag that is given twice makes a list.
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        let lists = Rule::ALL.iter().filter_map(|&rule| {
            let values: Vec<String> = matches.get_many(rule.flag())?.cloned().collect();
            Some((rule, values.join(",")))
        });
        Ok(Self(lists.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
