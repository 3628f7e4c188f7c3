//! The command line: a file for each command.

mod bench;
mod boards;
pub mod call;
mod check;
mod compare;
mod completions;
mod console;
mod design;
mod error;
mod flags;
mod generate;
mod impact;
mod merge;
mod odds;
mod play;
mod run;
mod show;
mod simulate;
mod solve;
mod study;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};

use console::Console;
use error::{Error, Result, Status};

/// Plays and solves Snakes and Ladders, and compares rules and boards
#[derive(Parser)]
#[command(name = "ladders", version, max_term_width = 80, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Leave only warnings and errors on standard error
    #[arg(short, long, global = true, help_heading = "Output")]
    quiet: bool,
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
enum Command {
    Simulate(simulate::Args),
    Compare(compare::Args),
    Solve(solve::Args),
    Odds(odds::Args),
    Check(check::Args),
    Play(play::Args),
    Boards(boards::Args),
    Impact(impact::Args),
    Design(design::Args),
    Generate(generate::Args),
    Merge(merge::Args),
    Verify(verify::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Simulate(args) => simulate::run(args, console),
            Self::Compare(args) => compare::run(args, console),
            Self::Solve(args) => solve::run(args, console),
            Self::Odds(args) => odds::run(args, console),
            Self::Check(args) => check::run(args, console),
            Self::Play(args) => play::run(args, console),
            Self::Impact(args) => impact::run(args, console),
            Self::Design(args) => design::run(args, console),
            Self::Generate(args) => generate::run(args, console),
            Self::Merge(args) => merge::run(args, console),
            Self::Verify(args) => verify::run(args, console),
            Self::Boards(args) => boards::run(args, console),
            Self::Bench(args) => bench::run(args, console),
            Self::Completions(args) => completions::run(args, console),
        }
    }
}

/// The parser of the command line.
pub fn command() -> clap::Command {
    // A negative number is then a flag's wrong value, not an unknown flag.
    Cli::command().mut_subcommands(|command| command.allow_negative_numbers(true))
}

/// The command line of a program that is not the `ladders` binary, such as Python.
static GIVEN_ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

fn arguments() -> Vec<OsString> {
    GIVEN_ARGUMENTS.get().cloned().unwrap_or_else(|| std::env::args_os().collect())
}

/// What starts this command again.
fn this_program() -> std::io::Result<std::path::PathBuf> {
    let given = GIVEN_ARGUMENTS.get().and_then(|arguments| arguments.first());
    given.map_or_else(std::env::current_exe, std::path::absolute)
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    run_command().into()
}

/// Runs this command line, whose first word is the program's path, and gives its exit code.
pub fn main_with(arguments: Vec<OsString>) -> u8 {
    GIVEN_ARGUMENTS.get_or_init(|| arguments);
    run_command()
}

fn run_command() -> u8 {
    let cli = command()
        .try_get_matches_from(arguments())
        .and_then(|matches| Cli::from_arg_matches(&matches));
    let console = Console::new(cli.as_ref().is_ok_and(|cli| cli.quiet));
    run::MONITOR.listen(move |level, message| console.tell(level, message));
    run::show_progress(&console);
    let result = match cli {
        Ok(cli) => cli.command.run(&console),
        Err(error) => explain_usage(&error, &console),
    };
    run::hide_progress();
    let code = result.map(|status| status as u8).unwrap_or_else(|error| {
        console.error(&error);
        Error::EXIT_CODE
    });
    run::pass_on_ctrl_c();
    code
}

/// Usage errors quote what was typed, so they go through the console like any other.
fn explain_usage(error: &clap::Error, console: &Console) -> Result<Status> {
    let text = error.render().to_string();
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            console.print(|out| out.write_all(text.as_bytes())).map(|()| Status::Done)
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Err(Error::new(format!("give a command\n\n{text}")))
        }
        _ => Err(Error::new(text.trim_start_matches("error: "))),
    }
}
