//! `ladders verify`.

use std::path::PathBuf;

use super::flags::EngineFlags;
use super::run::{
    MONITOR, Played, interrupted, play_games, simulation, solve_scenarios, watch_for_interrupts,
    with_replay,
};
use super::{Console, Result, Status};
use crate::output::{counted, printable};
use crate::store::{Verifier, changed_board_files};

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
    MONITOR.start("reading the run", 0);
    let (verifier, mut run) = Verifier::open(&args.folder)?;
    let answer = |verdict: String, status: Status| {
        console.print(|out| writeln!(out, "{}", printable(&verdict))).map(|()| status)
    };
    if let Some(difference) = verifier.plain_difference() {
        return answer(difference, Status::No);
    }
    if let Some(release) = &verifier.other_release {
        console.note(format!(
            "ladders {release} wrote this run, so its counts must match exactly, and its other \
             figures to 8 digits"
        ));
    }
    changed_board_files(run.study.request()).iter().for_each(|warning| console.warn(warning));

    let threads = args.engine.threads();
    let mut simulation = run.plan().map(|_| simulation(&run, &args.engine)).transpose()?;
    if let Some(simulation) = &mut simulation {
        simulation.fewest_for_precision = verifier.fewest_for_precision();
    }
    match &simulation {
        None => {
            // A run may have been stored with such scenarios, as rows without figures.
            let unsolved = solve_scenarios(&mut run, threads).filter(|_| !interrupted());
            unsolved.into_iter().for_each(|error| console.warn(error.message()));
        }
        Some(simulation) => match play_games(&mut run, simulation, None, console)? {
            Played::Interrupted => return Ok(Status::Interrupted),
            Played::All(_) if run.shard().is_some() => {}
            Played::All(_) => run.analyse(threads, &MONITOR),
        },
    }

    if interrupted() {
        return Ok(Status::Interrupted);
    }
    let compared =
        with_replay(&run, simulation.as_ref(), |replay| verifier.first_difference(&run, replay));
    match compared {
        Err(_) if interrupted() => Ok(Status::Interrupted),
        Err(error) => Err(error.into()),
        Ok(Some(difference)) => answer(difference, Status::No),
        Ok(None) => {
            let files = counted(verifier.file_names(&run).len() as u64 + 1, "file");
            let folder = args.folder.display();
            answer(format!("{folder}: verified, {files} with no difference"), Status::Done)
        }
    }
}
