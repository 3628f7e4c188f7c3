//! `ladders compare`.

use ladders_engine::rules::Rule;

use super::study::{GridFlags, SamplingFlags};
use super::{Console, Result, Status};

/// Play a grid of scenarios; print them side by side with their differences
#[derive(clap::Args)]
#[command(
    mut_arg("end", |end| end.help("A roll past the last square: exact, finish, bounce, wrap, safe-bounce or all \
         [default: exact,finish,bounce]")),
    after_help = "\
Every rule takes a list with commas, and numbers take ranges. The grid is every
combination.

Examples:
  ladders compare --out results/end-rules
  ladders compare classic vintage --end exact --players 1-4
  ladders compare --end exact --dice d2-d20,2d6 --sort turns_p90 --top 5
  ladders compare --again none,6 --baseline bounce/again=6 --within 60rolls
  ladders compare --end all --roll-seconds 6 --within 10min --detail
  ladders compare --table comparison --format csv"
)]
pub struct Args {
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let mut request = args.grid.request(console)?;
    request.rules.entry(Rule::End).or_insert_with(|| "exact,finish,bounce".into());
    args.sampling.play(request, console)
}
