//! Runs a command inside another program, which gets typed results in place of printed ones. So a
//! binding has the command's own flags, defaults and messages, and repeats none of them.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::{Arg, ArgAction, Command};
use ladders_engine::board::Board;
use ladders_engine::progress::{Monitor, Reporting};
use ladders_engine::rules::{Rule, Rules};
use ladders_engine::text::did_you_mean;

pub use super::answer::Columns;
use super::answer::{Error, Status, columns};
use super::console::Console;
use super::parser::{Cli, command, meant_flag};
use crate::analysis::Needs;
use crate::output::ResultFile;
use crate::report::printable_svg;
use crate::requirements::{Assessment, Verdict};
use crate::run::{Run, Runner};
use crate::table::Table;

/// A board, or several.
pub enum Argument {
    /// As on the command line.
    Named(OsString),
    /// As if a file of this name held this text.
    #[allow(missing_docs, reason = "said above")]
    Text { name: String, text: String },
}

/// What a command gave.
pub struct Returned {
    /// What it would print as CSV.
    pub table: Option<Columns>,
    /// Its study.
    pub results: Option<Results>,
    /// The boards that it would print.
    pub boards: Vec<Board>,
    /// Whether its exit code would be 0.
    pub is_yes: bool,
}

/// Runs the command of this name. Its notes and warnings go to `monitor`, and it fails with the
/// message that it would print.
pub fn call(
    name: &str,
    boards: Vec<Argument>,
    mut flags: Vec<Flag>,
    monitor: &Monitor,
) -> Result<Returned, String> {
    let mut console = Console::new(monitor);
    let mut names = Vec::new();
    for board in boards {
        match board {
            Argument::Named(name) => names.push(name),
            Argument::Text { name, text } => {
                names.push(name.clone().into());
                console.texts.push((name, text));
            }
        }
    }
    if let Some(place) = flags.iter().position(|flag| flag.name == RULES_AS_TEXT) {
        console.rule_sets = flags.remove(place).values.pop();
        // The parser then refuses it for a command that takes no rules.
        flags.push(Flag { name: "rules".into(), values: vec!["given".into()], is_tuple: false });
    }
    let parser = command();
    let words = command_line(&parser, name, names, &flags)?;
    let cli = Cli::read(parser, &words).map_err(|error| {
        // What follows the first paragraph is about the command line.
        let text = error.render().to_string();
        text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().to_owned()
    })?;
    let message = |error: Error| error.message().to_owned();
    let mut answer = cli.command.run(&console).map_err(message)?;
    let (table, boards) = (answer.table(), answer.boards());
    let conclusion = answer.finish().map_err(message)?;
    let is_yes = conclusion.status == Status::Done;
    Ok(Returned { table, results: conclusion.run.map(Results::new), boards, is_yes })
}

/// A board as SVG.
pub fn picture(board: &Board) -> String {
    printable_svg(board)
}

/// A board's jumps.
pub fn jumps(board: &Board) -> Columns {
    let table = Table::of(board.jumps())
        .column("from", |jump| jump.from)
        .column("to", |jump| jump.to)
        .column("kind", |jump| jump.kind());
    columns(table.build())
}

/// A caller's flag of this name has the text of a file for `--rules`.
const RULES_AS_TEXT: &str = "rules-toml";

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

fn command_line(
    parser: &Command,
    name: &str,
    boards: Vec<OsString>,
    flags: &[Flag],
) -> Result<Vec<OsString>, String> {
    let command = parser.find_subcommand(name).ok_or(format!("there is no command {name}"))?;
    let mut words: Vec<OsString> = vec![name.into()];
    // A caller has no screen, so what only a screen would show must come as a warning.
    if command.get_arguments().any(|arg| arg.get_long() == Some("format")) {
        words.push("--format=csv".into());
    }
    for flag in flags {
        let (_, arg) = offered(command).find(|(name, _)| *name == flag.name).ok_or_else(|| {
            let mut message = format!("{name} takes no {}", flag.name);
            if let Some(meant) =
                meant_flag(&flag.name, command).filter(|meant| !PRINTING.contains(meant))
            {
                message += &format!("; did you mean {meant}?");
            }
            message.replace('-', "_")
        })?;
        words.extend(flag.words(arg)?.into_iter().map(OsString::from));
    }
    words.push("--".into());
    words.extend(boards);
    Ok(words)
}

impl Flag {
    fn words(&self, arg: &Arg) -> Result<Vec<String>, String> {
        let Self { name, values, is_tuple } = self;
        let word = |value: &String| format!("--{name}={value}");
        if values.is_empty() {
            return Err(format!("--{name}: the list is empty"));
        }
        let parts = values.join(":");
        let rule = Rule::ALL.iter().find(|rule| rule.flag() == name);
        if *is_tuple && rule.is_some_and(|&rule| Rules::default().set(rule, &parts).is_ok()) {
            return Ok(vec![word(&parts)]);
        }
        match arg.get_action() {
            ArgAction::SetTrue => match values.join(",").to_lowercase().as_str() {
                "true" => Ok(vec![format!("--{name}")]),
                "false" => Ok(Vec::new()),
                other => Err(format!("--{name} {other}: give True or False")),
            },
            ArgAction::Append => Ok(values.iter().map(word).collect()),
            _ => Ok(vec![word(&values.join(","))]),
        }
    }
}

/// A finished run that a caller holds. Its costly distributions are solved when they are first needed.
pub struct Results {
    run: Mutex<Run>,
    // These can be read while another thread has the run.
    names: Vec<&'static str>,
    boards: Vec<Board>,
}

impl Results {
    fn new(run: Run) -> Self {
        Self {
            names: run.table_names(),
            boards: run.study().request().boards.clone(),
            run: run.into(),
        }
    }

    /// The run in a folder, and whether it meets its requirements.
    pub fn load(folder: &Path, monitor: &Monitor) -> Result<(Self, bool), String> {
        let run = Runner::new(monitor).load(folder).map_err(|error| error.to_string())?;
        run.study().warnings().into_iter().for_each(|warning| monitor.warn(warning));
        let assessment = Assessment::of(run.study()).map_err(|error| error.to_string())?;
        assessment.warnings().into_iter().for_each(|warning| monitor.warn(warning));
        let passes = assessment.verdict() == Verdict::Meets;
        Ok((Self::new(run), passes))
    }

    /// Those of its tables. A shard has none.
    pub fn names(&self) -> &[&'static str] {
        &self.names
    }

    /// Its boards.
    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// One of its tables.
    pub fn table(&self, name: &str, monitor: &Monitor) -> Result<Columns, String> {
        let mut run = self.lock();
        let file = ResultFile::ALL.into_iter().find(|file| file.name() == name);
        if file.is_some_and(|file| run.study.needs.lacks(file.need())) {
            complete(&mut run, monitor)?;
        }
        run.table(name).map(columns).ok_or_else(|| {
            let advice = format!("the tables are {}", self.names.join(", "));
            format!("there is no table {name}; {}", did_you_mean(name, self.names.clone(), &advice))
        })
    }

    /// Its page.
    pub fn report(&self, monitor: &Monitor) -> Result<String, String> {
        self.whole(monitor)?.report().ok_or("a shard has no report; merge the shards first".into())
    }

    /// Writes what `--out` does.
    pub fn save(&self, folder: &Path, force: bool, monitor: &Monitor) -> Result<(), String> {
        let (run, runner) = (self.whole(monitor)?, Runner::new(monitor).force(force));
        let saved = runner.open(folder).and_then(|folder| runner.save(&run, &folder));
        saved.map_err(|error| error.to_string())
    }

    fn whole(&self, monitor: &Monitor) -> Result<MutexGuard<'_, Run>, String> {
        let mut run = self.lock();
        complete(&mut run, monitor)?;
        Ok(run)
    }

    fn lock(&self) -> MutexGuard<'_, Run> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Solves the distributions that the command had no use for.
fn complete(run: &mut Run, monitor: &Monitor) -> Result<(), String> {
    if run.study.needs == Needs::FILES {
        return Ok(());
    }
    // A cancel must leave the run as it was.
    let mut study = run.study.clone();
    study.needs = Needs::FILES;
    let runner = Runner::new(monitor).threads(study.threads);
    run.study = runner.run(study).map_err(|error| error.to_string())?.study;
    Ok(())
}
