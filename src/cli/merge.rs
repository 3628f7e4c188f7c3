//! `ladders merge`.

use std::path::PathBuf;

use super::flags::EngineFlags;
use super::run::{FolderFlags, Output};
use super::show::ShowFlags;
use super::{Console, Result, Status};
use crate::run::resume::join_shards;

/// Join the shards of a run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folders of all the shards, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    show: ShowFlags,
}

const EXAMPLES: &str = "\
Examples:
  ladders compare --shard 1/2 --out parts/1
  ladders compare --shard 2/2 --out parts/2
  ladders merge parts/1 parts/2 --out whole";

pub fn run(args: Args, console: &Console) -> Result<Status> {
    console.watch_for_interrupts();
    let run = join_shards(&args.shards, console.monitor)?;
    args.show.check(run.study())?;
    Output::open(&args.folder, args.engine.runner(console), false, console)?
        .finish(run, &args.show, console)
}
