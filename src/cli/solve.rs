//! `ladders solve`.

use ladders_engine::rules::Rule;

use super::flags::ThreadFlags;
use super::run::{FolderFlags, Output};
use super::study::{GridFlags, StudyFlags};
use super::{Console, Error, Result, Status};
use crate::run::{Run, Runner};

/// Exact figures for a grid, with no sampling
#[derive(clap::Args)]
#[command(after_help = "\
Every rule takes a list with commas, and numbers take ranges. The grid is every
combination. Exact figures know no cap, so --max-rolls changes none of them.

Examples:
  ladders solve --players 1 --fraction
  ladders solve --players 1 --dice d2-d100 --sort turns_mean --top 5
  ladders solve --positions 0:0-20 --table seats
  ladders solve board.csv --end exact,bounce --detail --out exact")]
pub struct Args {
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    threads: ThreadFlags,
    #[command(flatten)]
    folder: FolderFlags,
    /// Also give one player's mean turns as a fraction
    #[arg(long, help_heading = "Measures")]
    fraction: bool,
    #[command(flatten)]
    study: StudyFlags,
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let mut request = args.grid.request(console)?;
    request.fraction = args.fraction;
    if request.rules.contains_key(&Rule::MaxRolls) {
        console.note("--max-rolls has no effect on exact figures, which know no cap");
    }
    let mut study = args.study.study(request, console)?;
    if args.fraction && study.entries().iter().all(|entry| entry.setup().rules().players > 1) {
        return Err(Error::new("--fraction is for one player: add --players 1"));
    }
    study.wants_stalls = args.folder.out.is_some() || args.study.show.shows_stalls(&study);
    let keeps_summary = args.folder.out.is_some() || console.caller.is_some();
    study.wants_rolls = keeps_summary || args.study.show.shows_rolls(&study);
    let runner = Runner::new(console.monitor).threads(args.threads.count());
    let output = Output::open(&args.folder, runner, false, console)?;
    output.finish(Run::new(study), &args.study.show, console)
}
