//! `ladders completions`.

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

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
    let mut command = Cli::command().bin_name("ladders");
    command.build();
    // Some generators panic when a write fails, so they write to memory.
    let mut script = Vec::new();
    args.shell.try_generate(&command, &mut script)?;
    console.print(|out| out.write_all(&script))?;
    Ok(Status::Done)
}
