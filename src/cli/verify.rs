//! `ladders verify`.

use std::path::PathBuf;

use super::flags::EngineFlags;
use super::run::{Played, interrupted, play_games, simulation, watch_for_interrupts, with_replay};
use super::{Console, Result, Status};
use crate::output::{counted, printable};
use crate::store::Verifier;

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
    watch_for_interrupts();
    let (verifier, mut run) = Verifier::open(&args.folder)?;
    let threads = args.engine.threads();
    let simulation = run.plan().map(|_| simulation(&run, &args.engine)).transpose()?;
    match &simulation {
        None => run.study.solve(threads)?,
        Some(simulation) => match play_games(&mut run, simulation, None, console)? {
            Played::Interrupted => return Ok(Status::Interrupted),
            Played::All(_) if run.shard().is_some() => {}
            Played::All(_) => run.analyse(threads),
        },
    }

    let compared = with_replay(&run, simulation.as_ref(), console, |replay| {
        verifier.first_difference(&run, replay)
    });
    let (verdict, status) = match compared {
        Err(_) if interrupted() => return Ok(Status::Interrupted),
        Err(error) => return Err(error.into()),
        Ok(Some(difference)) => (difference, Status::No),
        Ok(None) => {
            let files = counted(run.file_names().len() as u64 + 1, "file");
            (
                format!("{}: verified, {files} with no difference", args.folder.display()),
                Status::Done,
            )
        }
    };
    console.print(|out| writeln!(out, "{}", printable(&verdict)))?;
    Ok(status)
}
