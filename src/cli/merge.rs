//! `ladders merge`.

use std::path::PathBuf;

use super::flags::EngineFlags;
use super::run::{
    Destination, FolderFlags, MONITOR, Worker, analyse_and_print, simulation, watch_for_interrupts,
};
use super::show::ShowFlags;
use super::{Console, Result, Status};
use crate::store;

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
    watch_for_interrupts();
    MONITOR.start("reading the shards", 0);
    let mut run = store::merge(&args.shards)?;
    args.show.check(&run.study)?;
    let simulation = simulation(&run, &args.engine)?;
    let destination = Destination::open(&args.folder, false, console)?;
    destination.check(&run)?;

    let threads = simulation.thread_count();
    let printed = analyse_and_print(&mut run, threads, |study| args.show.print(study, console));
    destination.finish(
        &run,
        Worker { simulation: Some(&simulation), kernel: None, threads },
        printed,
    )
}
