//! From a caller's keywords to a command line.

use std::ffi::OsString;

use clap::{Arg, ArgAction, Command};
use ladders_engine::rules::{Rule, Rules};
use ladders_engine::text::did_you_mean;

use crate::cli::command;

/// These only say how to print.
const PRINTING: [&str; 3] = ["format", "quiet", "help"];

/// A flag without its dashes, and its values.
pub struct Flag {
    /// Such as `again-limit`.
    pub name: String,
    /// `true` or `false` for a flag that takes no value.
    pub values: Vec<String>,
    /// Whether the values may be the parts of one, such as a square for each seat.
    pub is_tuple: bool,
}

/// The name and help of each flag that a caller can give to a command.
pub fn flags_of(name: &str) -> Vec<(String, String)> {
    let parser = command();
    let flags = parser.find_subcommand(name).into_iter().flat_map(offered);
    let help = |arg: &Arg| arg.get_help().map(ToString::to_string).unwrap_or_default();
    flags.map(|(name, arg)| (name.into(), help(arg))).collect()
}

fn offered(command: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    let named = command.get_arguments().filter_map(|arg| Some((arg.get_long()?, arg)));
    named.filter(|(name, _)| !PRINTING.contains(name))
}

pub(super) fn command_line(
    parser: &Command,
    name: &str,
    boards: Vec<OsString>,
    flags: &[Flag],
) -> Result<Vec<OsString>, String> {
    let command = parser.find_subcommand(name).ok_or(format!("there is no command {name}"))?;
    let mut words: Vec<OsString> = vec!["ladders".into(), name.into()];
    for flag in flags {
        let (_, arg) = offered(command).find(|(name, _)| *name == flag.name).ok_or_else(|| {
            let guess = did_you_mean(&flag.name, offered(command).map(|(name, _)| name), "");
            format!("{name} takes no {}. {guess}", flag.name).trim_end().replace('-', "_")
        })?;
        words.extend(flag.words(arg)?.into_iter().map(OsString::from));
    }
    // The one command that takes its board by a flag is `design`.
    let has_positional = command.get_positionals().next().is_some();
    words.extend((!boards.is_empty()).then(|| if has_positional { "--" } else { "--from" }.into()));
    words.extend(boards);
    Ok(words)
}

impl Flag {
    fn words(&self, arg: &Arg) -> Result<Vec<String>, String> {
        let Self { name, values, is_tuple } = self;
        let word = |value: &String| format!("--{name}={value}");
        let rule = Rule::ALL.iter().find(|rule| rule.flag() == name);
        let is_one =
            |&rule: &Rule| *is_tuple && Rules::default().set(rule, &values.join(":")).is_ok();
        Ok(match arg.get_action() {
            _ if values.is_empty() => return Err(format!("--{name}: the list is empty")),
            ArgAction::SetTrue => match values.join(",").to_lowercase().as_str() {
                "true" => vec![format!("--{name}")],
                "false" => Vec::new(),
                other => return Err(format!("--{name} {other}: give True or False")),
            },
            _ if rule.is_some_and(is_one) => vec![word(&values.join(":"))],
            ArgAction::Append => values.iter().map(word).collect(),
            _ => vec![word(&values.join(","))],
        })
    }
}
