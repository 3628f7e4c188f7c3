//! `ladders simulate`.

use ladders_engine::scenario::Setup;

use super::flags::{BoardFlags, RuleFlags};
use super::study::SamplingFlags;
use super::{Console, Result, Status};
use crate::analysis::Request;

/// Play one scenario; print its summary and a histogram
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders simulate
  ladders simulate vintage --players 4 --end bounce --games 100M
  ladders simulate board.csv --again 6 --capture yes --detail --out run
  ladders simulate --precision 0.005 --format json")]
pub struct Args {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let rules = args.rules.rules()?;
    let setup = Setup::new(args.board.load(rules.chains, console)?, rules)?;
    let mut request = Request::new(vec![setup.board().clone()]);
    request.board_args = args.board.as_list().words();
    request.rules = args.rules.lists();
    args.sampling.play(request, console)
}
