//! The commands, the reading of a command line, and what is made of its grammar: hints and
//! completion scripts.

use std::ffi::{OsStr, OsString};

use clap::builder::PossibleValuesParser;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, CommandFactory, FromArgMatches, Parser, ValueHint};
use clap_complete::{Generator, Shell};
use ladders_engine::rules::Rule;

use super::answer::{Answer, Result, Status, TextAnswer};
use super::console::Console;
use super::flags::KERNELS;
use super::{bench, boards, check, design, generate, impact, odds, play, study};

/// Plays and solves Snakes and Ladders, and compares rules and boards
#[derive(Parser)]
#[command(name = "ladders", version, max_term_width = 80, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Leave only warnings and errors on standard error
    #[arg(short, long, global = true, help_heading = "Output")]
    pub quiet: bool,
}

const AFTER_HELP: &str = "\
Examples:
  ladders compare --out results/end-rules   three end rules side by side
  ladders simulate board.csv --players 4    one scenario, with a histogram
  ladders solve --players 1 --dice d2-d20   exact figures, with no sampling

Exit codes:
  0 done, 1 the answer is no, 2 it could not be done,
  3 bench could not tell, 130 interrupted";

#[derive(clap::Subcommand)]
pub enum Command {
    Simulate(study::SimulateArgs),
    Compare(study::CompareArgs),
    Solve(study::SolveArgs),
    Odds(odds::Args),
    Check(check::Args),
    Play(play::Args),
    Boards(boards::Args),
    Impact(impact::Args),
    Design(design::Args),
    Generate(generate::Args),
    Merge(study::MergeArgs),
    Verify(study::VerifyArgs),
    Bench(bench::Args),
    Completions(CompletionsArgs),
}

impl Command {
    pub fn run<'a>(&'a self, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
        match self {
            Self::Simulate(args) => study::simulate(args, console),
            Self::Compare(args) => study::compare(args, console),
            Self::Solve(args) => study::solve(args, console),
            Self::Odds(args) => odds::run(args, console),
            Self::Check(args) => check::run(args, console),
            Self::Play(args) => play::run(args, console),
            Self::Boards(args) => boards::run(args, console),
            Self::Impact(args) => impact::run(args, console),
            Self::Design(args) => design::run(args, console),
            Self::Generate(args) => generate::run(args, console),
            Self::Merge(args) => study::merge(args, console),
            Self::Verify(args) => study::verify(args, console),
            // Only the command line has `bench`, so it prints its own results.
            Self::Bench(args) => {
                Ok(Box::new(TextAnswer { text: String::new(), status: bench::run(args, console)? }))
            }
            Self::Completions(args) => completions(args),
        }
    }

    /// Whether it has work to keep or to report after Ctrl-C. The others just die of the signal.
    pub fn stops_cleanly(&self) -> bool {
        match self {
            Self::Simulate(_) | Self::Compare(_) | Self::Solve(_) | Self::Odds(_) => true,
            Self::Impact(_) | Self::Design(_) | Self::Merge(_) | Self::Verify(_) => true,
            Self::Check(_) | Self::Play(_) | Self::Boards(_) | Self::Generate(_) => false,
            Self::Bench(_) | Self::Completions(_) => false,
        }
    }
}

/// The parser of the command line.
pub fn command() -> clap::Command {
    // A negative number is then a flag's wrong value, not an unknown flag.
    Cli::command().mut_subcommands(|command| command.allow_negative_numbers(true))
}

impl Cli {
    /// Reads the words that follow the program's name.
    pub fn read(mut parser: clap::Command, words: &[OsString]) -> clap::error::Result<Self> {
        let line = [OsStr::new("ladders")].into_iter().chain(words.iter().map(OsString::as_os_str));
        match parser.try_get_matches_from_mut(line) {
            Ok(matches) => Self::from_arg_matches(&matches),
            Err(error) => Err(with_sure_hints(error, &parser, words)),
        }
    }
}

/// Clap guesses freely, and takes `--board` for `--shard`. A hint is right or absent.
fn with_sure_hints(
    mut error: clap::Error,
    parser: &clap::Command,
    words: &[OsString],
) -> clap::Error {
    for (typed, guess) in [
        (ContextKind::InvalidSubcommand, ContextKind::SuggestedSubcommand),
        (ContextKind::InvalidValue, ContextKind::SuggestedValue),
    ] {
        let (Some(typed), Some(guessed)) = (error.get(typed), error.get(guess)) else { continue };
        let (typed, guessed) = (typed.to_string(), guessed.to_string());
        if !guessed.starts_with(&typed) && !is_misspelling(&typed, &guessed) {
            error.remove(guess);
        }
    }

    let typed = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    if error.kind() != ErrorKind::UnknownArgument || !typed.starts_with("--") {
        return error;
    }
    // The line of usage has clap's guess in it too.
    for kind in [ContextKind::SuggestedArg, ContextKind::Suggested, ContextKind::Usage] {
        error.remove(kind);
    }
    let command = words.iter().find_map(|word| parser.find_subcommand(word));
    let flag = typed[2..].split('=').next().unwrap_or_default();
    if let Some(hint) = hint_for_flag(flag, command.unwrap_or(parser), parser) {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![hint.into()]));
    }
    error
}

/// What was meant by a flag that `command` lacks, where that is plain.
fn hint_for_flag(flag: &str, command: &clap::Command, parser: &clap::Command) -> Option<String> {
    let is_board = |arg: &Arg| arg.get_id() == "board" || arg.get_id() == "boards";
    if ["board", "boards", "file", "input"].contains(&flag)
        && command.get_positionals().any(is_board)
    {
        let name = command.get_name();
        return Some(format!("a board needs no flag, as in `ladders {name} board.csv`"));
    }
    let takers =
        parser.get_subcommands().filter(|other| long_flags(other).any(|long| long == flag));
    let takers: Vec<&str> = takers.map(clap::Command::get_name).collect();
    match meant_flag(flag, command) {
        // A real flag is no slip of the fingers, unless it is only a plural away.
        Some(meant) if takers.is_empty() || meant.strip_suffix('s') == Some(flag) => {
            Some(format!("did you mean --{meant}?"))
        }
        _ if takers.is_empty() => None,
        _ => Some(format!("--{flag} is a flag of {}", takers.join(", "))),
    }
}

/// The one flag of `command` that `typed` abbreviates or misspells.
pub fn meant_flag<'a>(typed: &str, command: &'a clap::Command) -> Option<&'a str> {
    let typed = typed.to_lowercase().replace('_', "-");
    let typed = if typed == "output" { "out" } else { &typed };
    let begun = long_flags(command).filter(|flag| typed.len() > 2 && flag.starts_with(typed));
    let misspelt = long_flags(command).filter(|flag| is_misspelling(typed, flag));
    let exact = long_flags(command).filter(|&flag| flag == typed);
    let kinds: [Vec<&str>; 3] = [exact.collect(), misspelt.collect(), begun.collect()];
    match kinds.iter().find(|flags| !flags.is_empty())?[..] {
        [only] => Some(only),
        _ => None,
    }
}

fn long_flags(command: &clap::Command) -> impl Iterator<Item = &str> {
    command.get_arguments().filter(|arg| !arg.is_hide_set()).filter_map(Arg::get_long)
}

/// Slips soon turn one short word into another, so the longer a word, the more it may have.
fn is_misspelling(typed: &str, word: &str) -> bool {
    // Such as `stats` for `seats`, or `share` for `shard`.
    if word.len() <= 5 && strsim::hamming(typed, word) == Ok(1) {
        return false;
    }
    let most = match word.len() {
        ..=3 => 0,
        4..=8 => 1,
        _ => 2,
    };
    typed.len() <= word.len() + most && strsim::damerau_levenshtein(typed, word) <= most
}

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders completions bash > ~/.local/share/bash-completion/completions/ladders
  ladders completions zsh > ~/.zfunc/_ladders
  ladders completions fish > ~/.config/fish/completions/ladders.fish")]
pub struct CompletionsArgs {
    /// The shell to complete in
    shell: Shell,
}

fn completions(args: &CompletionsArgs) -> Result<Box<dyn Answer>> {
    let mut command = Cli::command().bin_name("ladders").mut_subcommands(|c| c.mut_args(hinted));
    command.build();
    // Some generators panic when a write fails, so they write to memory.
    let mut script = Vec::new();
    args.shell.try_generate(&command, &mut script)?;
    Ok(Box::new(TextAnswer { text: String::from_utf8(script)?, status: Status::Done }))
}

/// Without a hint, shells offer file names for any value.
fn hinted(arg: Arg) -> Arg {
    let rule = Rule::ALL.iter().find(|rule| arg.get_long() == Some(rule.flag()));
    if arg.get_long() == Some("kernel") {
        arg.value_parser(PossibleValuesParser::new(KERNELS))
    } else if let Some(values) = rule.map(|rule| rule.spec().offered).filter(|v| !v.is_empty()) {
        arg.value_parser(PossibleValuesParser::new(values))
    } else if arg.get_action().takes_values() && arg.get_value_hint() == ValueHint::Unknown {
        arg.value_hint(ValueHint::Other)
    } else {
        arg
    }
}
