//! The groups of flags that commands share.

mod boards;
mod values;

pub use boards::{BoardFlags, BoardsFlags, RenameFlag, SizeFlag, SkipFlag, size};
pub use values::{KERNELS, Seed, count, count_in, games, positive};

use std::collections::BTreeMap;

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use ladders_engine::progress::Reporting;
use ladders_engine::rules::{Rule, Rules};
use ladders_engine::scenario::{Reset, Scenario};
use ladders_engine::simulate::Kernel;
use ladders_engine::threads::all_cores;

use super::answer::Result;
use super::console::Console;
use crate::analysis::{Request, RuleSet, Unit};
use crate::run::Runner;
use crate::tabular::Format;

/// The one scenario of a command that takes no grid.
pub fn scenario(board: &BoardFlags, rules: &RuleFlags, console: &Console) -> Result<Scenario> {
    let rules = rules.rules(console)?;
    let board = board.load(rules.chains, console)?;
    console.monitor.start("working out the moves", 0);
    let scenario = Scenario::new(board, rules)?;
    warn_of_resets(scenario.setup().resets(), console);
    Ok(scenario)
}

pub fn warn_of_resets<'a>(resets: impl IntoIterator<Item = &'a Reset>, console: &Console) {
    for reset in resets {
        console.warn(format!(
            "--{} {} has no effect {}",
            reset.rule.flag(),
            reset.value,
            reset.reason
        ));
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct FormatFlag {
    /// What standard output gets
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    pub format: Format,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct ThreadFlags {
    /// Threads to use; no figure depends on them [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads, help_heading = "Run")]
    threads: Option<usize>,
}

impl ThreadFlags {
    pub fn count(&self) -> usize {
        self.threads.unwrap_or_else(all_cores)
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct EngineFlags {
    #[command(flatten)]
    threads: ThreadFlags,
    /// auto, avx512, avx2, neon or scalar; no figure depends on it
    #[arg(long, value_name = "K", value_parser = values::kernel, default_value = "auto", hide_short_help = true, help_heading = "Run")]
    pub kernel: Kernel,
}

impl EngineFlags {
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    pub fn runner<'a>(&self, console: &Console<'a>) -> Runner<'a> {
        Runner::new(console.monitor).threads(self.threads()).kernel(self.kernel)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct RankFlags {
    /// Rank the printed rows by these columns, such as a,b:desc
    #[arg(long, value_name = "COLUMNS", help_heading = "Output")]
    pub sort: Option<String>,
    /// Print only the first N rows
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Output")]
    pub top: Option<u64>,
}

#[derive(Clone, Debug, clap::Args)]
pub struct TimeFlags {
    /// Also give the share of all games that are over within 60 (turns), 15rounds, 120rolls or
    /// 20min
    #[arg(long, value_name = "LENGTH", value_parser = Unit::read, help_heading = "Measures")]
    within: Option<(u64, Unit)>,
    /// How long a roll takes at the table, to give lengths in minutes
    #[arg(long, value_name = "S", help_heading = "Measures")]
    roll_seconds: Option<f64>,
}

impl TimeFlags {
    pub fn add_to(&self, request: &mut Request) {
        if let Some((count, unit)) = self.within {
            (request.within, request.within_unit) = (Some(count), unit);
        }
        request.roll_seconds = self.roll_seconds;
    }
}

/// The text of each rule flag that was given.
#[derive(Clone, Debug, Default)]
pub struct RuleFlags {
    lists: BTreeMap<Rule, String>,
    /// The value of `--rules`.
    sets: Option<String>,
}

impl RuleFlags {
    pub fn are_given(&self) -> bool {
        !self.lists.is_empty() || self.sets.is_some()
    }

    /// A request with these rules, and no board yet.
    pub fn request(&self, console: &Console) -> Result<Request> {
        let mut request = Request { rules: self.lists.clone(), ..Request::default() };
        if let Some(text) = &console.rule_sets {
            request.rule_sets = RuleSet::read("rules", text)?;
        } else if let Some(argument) = &self.sets {
            let (sets, file) = RuleSet::load(argument)?;
            console.has_read(&file);
            (request.rule_sets, request.rules_arg) = (sets, Some(argument.clone()));
        }
        Ok(request)
    }

    /// The rules of a command that takes one scenario.
    pub fn rules(&self, console: &Console) -> Result<Rules> {
        Ok(self.request(console)?.only_rules()?)
    }
}

impl clap::Args for RuleFlags {
    fn augment_args(command: Command) -> Command {
        let sets = Arg::new("rules")
            .long("rules")
            .value_name("FILE")
            .value_hint(ValueHint::FilePath)
            .help("Named sets of rules, from a TOML file; FILE#NAME picks one")
            .help_heading(Rule::Players.spec().heading);
        let command = command.args(Rule::ALL.iter().map(|&rule| {
            Arg::new(rule.flag())
                .long(rule.flag())
                .value_name(rule.spec().placeholder)
                .help(format!("{} [default: {}]", rule.spec().help, rule.default_value()))
                .help_heading(rule.spec().heading)
                .hide_short_help(!rule.spec().is_common())
                .action(ArgAction::Append)
        }));
        command.arg(sets)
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
        Ok(Self { lists: lists.collect(), sets: matches.get_one("rules").cloned() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
