//! `ladders verify`.

use std::path::PathBuf;

use ladders_engine::text::{counted, printable};

use super::flags::EngineFlags;
use super::{Console, Result, Status};
use crate::run::RunError;

/// Play a stored run again, and compare its files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder that --out filled; it is only read
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    engine: EngineFlags,
}

const EXAMPLES: &str = "\
Examples:
  ladders verify results/end-rules
  ladders verify results/end-rules --kernel scalar --threads 1

The exit code is 1 if there is a difference, and the first one is printed.";

pub fn run(args: Args, console: &Console) -> Result<Status> {
    console.watch_for_interrupts();
    let verdict = match args.engine.runner(console).verify(&args.folder) {
        Err(RunError::Cancelled) => return Ok(Status::Interrupted),
        verdict => verdict?,
    };
    let status = if verdict.difference.is_some() { Status::No } else { Status::Done };
    let (folder, files) = (args.folder.display(), counted(verdict.files as u64, "file"));
    let answer =
        verdict.difference.unwrap_or(format!("{folder}: verified, {files} with no difference"));
    console.print(|out| writeln!(out, "{}", printable(&answer))).map(|()| status)
}
