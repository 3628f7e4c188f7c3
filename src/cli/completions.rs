//! `ladders completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory, ValueHint};
use clap_complete::{Generator, Shell};
use ladders_engine::rules::Rule;

use super::flags::KERNELS;
use super::{Cli, Console, Result, Status};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders completions bash > ~/.local/share/bash-completion/completions/ladders
  ladders completions zsh > ~/.zfunc/_ladders
  ladders completions fish > ~/.config/fish/completions/ladders.fish")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let mut command = Cli::command().bin_name("ladders").mut_subcommands(|c| c.mut_args(hinted));
    command.build();
    // Some generators panic when a write fails, so they write to memory.
    let mut script = Vec::new();
    args.shell.try_generate(&command, &mut script)?;
    console.print(|out| out.write_all(&script))?;
    Ok(Status::Done)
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
