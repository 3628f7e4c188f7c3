//! A flag for each rule.

use std::collections::BTreeMap;

use clap::{Arg, ArgAction, ArgMatches, Command};
use ladders_engine::board::Chains;
use ladders_engine::rules::{Rule, Rules};

use crate::analysis::{GridError, expand};
use crate::cli::{Error, Result};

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

impl clap::Args for RuleFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Rule::ALL.iter().map(|&rule| {
            Arg::new(rule.flag())
                .long(rule.flag())
                .value_name(rule.spec().placeholder)
                .help(format!("{} [default: {}]", rule.spec().help, rule.default_value()))
                .help_heading(rule.spec().heading)
                .hide_short_help(!rule.spec().is_common())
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
