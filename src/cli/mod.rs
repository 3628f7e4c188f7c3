//! The command line. `parser` reads it, each command's file returns an `Answer`, and
//! that is printed here or, by [`call`], converted for another program.

mod answer;
mod bench;
mod boards;
pub mod call;
mod check;
mod console;
mod design;
mod flags;
mod generate;
mod impact;
mod odds;
mod out_folder;
mod parser;
mod play;
mod study;
mod terminal;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind;

pub use crate::analysis::lists::expand;
use answer::{Error, Result, Status};
use console::Console;
use parser::Cli;
pub use parser::command;
use terminal::MONITOR;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let mut words = std::env::args_os();
    let program = words.next().unwrap_or("ladders".into());
    let mut console = Console::new(&MONITOR);
    console.program = vec![program];
    console.arguments = words.collect();
    console.is_own_binary = true;
    run_to_the_end(&console).into()
}

/// The same inside an interpreter. `program` has the words that start the command, such as
/// `python -m ladders`, and `arguments` those that follow. Gives the exit code.
pub fn main_with(program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    let mut console = Console::new(&MONITOR);
    console.program = program;
    console.arguments = arguments;
    run_to_the_end(&console)
}

fn run_to_the_end(console: &Console) -> u8 {
    let parser = command().bin_name(name_of(&console.program));
    let result = match Cli::read(parser, &console.arguments) {
        Ok(cli) => run(&cli, console),
        Err(error) => explain_usage(&error),
    };
    terminal::hide_progress();
    let code = match result {
        Ok(status) => status as u8,
        Err(error) => {
            terminal::say_error(&error);
            Error::EXIT_CODE
        }
    };
    terminal::pass_on_ctrl_c();
    code
}

fn run(cli: &Cli, console: &Console) -> Result<Status> {
    terminal::show_messages_and_progress(cli.quiet);
    if cli.command.stops_cleanly() {
        terminal::watch_for_interrupts();
    }
    let mut answer = match cli.command.run(console) {
        Err(_) if console.monitor.is_cancelled() => return Ok(Status::Interrupted),
        answer => answer?,
    };
    // Printing comes before saving, so that a full disk cannot cost it. And a failure to print
    // does not keep the results from being saved.
    let printed = terminal::print(|out| answer.print(out));
    let conclusion = answer.finish()?;
    if console.is_own_binary {
        // The process is about to end, and freeing thousands of scenarios one by one takes time.
        std::mem::forget(conclusion.run);
    }
    if conclusion.status != Status::Interrupted {
        printed?;
    }
    Ok(conclusion.status)
}

/// What the help calls the program: the words that started it, without the folder.
fn name_of(program: &[OsString]) -> String {
    let mut words: Vec<_> = program.iter().map(|word| word.to_string_lossy()).collect();
    if let Some(file) = program.first().and_then(|path| Path::new(path).file_name()) {
        words[0] = file.to_string_lossy();
    }
    words.join(" ")
}

/// Usage errors quote what was typed, so they are made printable like any other.
fn explain_usage(error: &clap::Error) -> Result<Status> {
    let text = error.render().to_string();
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            terminal::print(|out| out.write_all(text.as_bytes())).map(|()| Status::Done)
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Err(Error::new(format!("give a command\n\n{text}")))
        }
        _ => Err(Error::new(text.trim_start_matches("error: "))),
    }
}
