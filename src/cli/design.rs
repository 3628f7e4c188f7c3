//! `ladders design`.

use indicatif::ProgressStyle;

use super::flags::{self, RuleFlags, Seed, ThreadFlags};
use super::run::{go_on, progress_bar, watch_for_interrupts};
use super::{Console, Result, Status};
use crate::board::{Board, Jump, MAX_SQUARES};
use crate::input::to_toml;
use crate::layout::{Design, Designed, Ending, Jumps, off_by};
use crate::scenario::Setup;

/// Search for a board with a given length
#[derive(clap::Args)]
#[command(after_help = "\
The board is printed as TOML. It has no chain, and no trap that a token can
reach. If none is found, the closest is printed and the exit code is 1.

Examples:
  ladders design --size 64 --jumps 12 --turns 40 > board.toml
  ladders design --players 1 --snakes 10 --ladders 9 --turns 30 --sd 12
  ladders design --players 1 --jumps 10 --turns 66.978705 --tolerance 5e-7")]
pub struct Args {
    /// The mean turns of a game, all seats together
    #[arg(long, value_name = "MEAN", value_parser = flags::positive)]
    turns: f64,
    /// Their standard deviation
    #[arg(long, value_name = "SD", value_parser = flags::positive)]
    sd: Option<f64>,
    /// How many turns each may be off [default: 0.01, or MEAN/10,000 if more]
    #[arg(long, value_name = "T", value_parser = flags::positive)]
    tolerance: Option<f64>,
    /// The squares of the board
    #[arg(long, value_name = "N", value_parser = flags::size, default_value = "100")]
    size: u32,
    /// Snakes and ladders together [default: one for every 5 squares]
    #[arg(long, value_name = "J", value_parser = jumps)]
    jumps: Option<u32>,
    /// Exactly this many snakes
    #[arg(long, value_name = "S", value_parser = jumps)]
    snakes: Option<u32>,
    /// Exactly this many ladders
    #[arg(long, value_name = "L", value_parser = jumps)]
    ladders: Option<u32>,
    /// The board's name
    #[arg(long, default_value = "designed")]
    name: String,
    #[command(flatten)]
    rules: RuleFlags,
    /// Each seed gives another board; random draws one
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Run")]
    seed: Seed,
    /// Give up after this many steps of arithmetic [default: 30B, or more for rules that are
    /// costly to solve]
    #[arg(long, value_name = "STEPS", value_parser = flags::count, help_heading = "Run")]
    budget: Option<u64>,
    #[command(flatten)]
    threads: ThreadFlags,
}

fn jumps(text: &str) -> std::result::Result<u32, String> {
    Ok(flags::count_in(text, 0..=u64::from(MAX_SQUARES) - 1)? as u32)
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let rules = args.rules.rules()?;
    let empty = Setup::new(Board::new(args.size, [] as [Jump; 0])?, rules.clone())?;
    flags::note_resets(empty.resets(), console);
    let (jumps, note) = Jumps::from_counts(args.size, args.jumps, args.snakes, args.ladders)?;
    note.into_iter().for_each(|note| console.note(note));
    let mut design = Design::new(args.size, jumps, rules, args.turns)
        .seed(args.seed.value)
        .threads(args.threads.count());
    design = args.sd.into_iter().fold(design, Design::sd);
    design = args.tolerance.into_iter().fold(design, Design::tolerance);
    design = args.budget.into_iter().fold(design, Design::budget);
    if args.seed.was_drawn {
        console.note(format!("drew --seed {}", args.seed.value));
    }

    let designed = watch(&design, console)?;
    if let Some(board) = design.labelled_board(&designed, args.rules.lists().into_keys()) {
        console.print(|out| out.write_all(to_toml(&board.named(&args.name)).as_bytes()))?;
    }
    if designed.ending == Ending::Found {
        console.info(designed.summary());
        return Ok(Status::Done);
    }
    console.warn(designed.summary());
    Ok(if designed.ending == Ending::Cancelled { Status::Interrupted } else { Status::No })
}

/// Its bar also tells how close the search has come.
fn watch(design: &Design, console: &Console) -> Result<Designed> {
    watch_for_interrupts();
    let bar = progress_bar(console, 1, "steps");
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% of the budget  {msg:24}");
    bar.set_style(style.unwrap_or(ProgressStyle::default_bar()));
    Ok(design.run_with(|progress| {
        bar.set_length(progress.total.max(1));
        bar.set_position(progress.done);
        bar.set_message(progress.miss.map_or("no board yet".into(), off_by));
        go_on()
    })?)
}
