//! `ladders design`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroU32;

use ladders_engine::board::{Board, MAX_SQUARES};

use super::answer::{Answer, Conclusion, Result, Status};
use super::console::Console;
use super::flags::{
    self, BoardFlags, RenameFlag, RuleFlags, Seed, SizeFlag, ThreadFlags, TimeFlags,
};
use super::terminal;
use crate::input::to_toml;
use crate::layout::{Design, Designed, Jumps};
use crate::requirements::Verdict;

const SIZE: u32 = 100;

/// Make or change a board to have a given length, or to meet requirements
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("given_board").conflicts_with_all(["jumps", "snakes", "ladders"]))]
#[command(after_help = "\
The board is printed as TOML. It gains no chain, and no trap that a token can
reach. If none is found, the closest is printed and the exit code is 1. Rules
take lists, and the board must meet everything under each combination.

Examples:
  ladders design --size 64 --jumps 12 --turns 40 > board.toml
  ladders design --players 1 --snakes 10 --ladders 9 --turns 30 --sd 12
  ladders design --players 2-4 --require 'turns_p90<=80' --printable
  ladders design classic --changes 2 --require 'turns_mean<=40'
  ladders design --players 1 --jumps 10 --turns 66.978705 --tolerance 5e-7")]
pub struct Args {
    /// The mean turns of a game, all seats together
    #[arg(long, value_name = "MEAN", value_parser = flags::positive)]
    turns: Option<f64>,
    /// Their standard deviation
    #[arg(long, value_name = "SD", value_parser = flags::positive)]
    sd: Option<f64>,
    /// How many turns each may be off [default: 0.01, or MEAN/10,000 if more]
    #[arg(long, value_name = "T", value_parser = flags::positive)]
    tolerance: Option<f64>,
    /// What every scenario must meet, such as 'within_share>=0.95'; may be repeated
    #[arg(long, value_name = "CONDITION")]
    require: Vec<String>,
    /// Change this board as little as will do, in place of making a new one
    #[arg(group = "given_board", value_hint = clap::ValueHint::FilePath)]
    board: Option<OsString>,
    /// The same as BOARD
    #[arg(long, value_name = "BOARD", group = "given_board", value_hint = clap::ValueHint::FilePath)]
    from: Option<OsString>,
    /// The most of its jumps to move [default: 1]
    #[arg(long, value_name = "N", value_parser = jumps, requires = "given_board")]
    changes: Option<u32>,
    /// Give new and moved jumps places that are easy to draw and to follow
    #[arg(long)]
    printable: bool,
    /// The squares in a row [default: the board's own, or 10]
    #[arg(long, value_name = "N", value_parser = columns)]
    columns: Option<NonZeroU32>,
    /// The squares of the board [default: 100]
    #[arg(long, value_name = "N", value_parser = flags::size)]
    size: Option<u32>,
    #[command(flatten)]
    rename: RenameFlag,
    /// Snakes and ladders together [default: one for every 5 squares]
    #[arg(long, value_name = "J", value_parser = jumps)]
    jumps: Option<u32>,
    /// Exactly this many snakes
    #[arg(long, value_name = "S", value_parser = jumps)]
    snakes: Option<u32>,
    /// Exactly this many ladders
    #[arg(long, value_name = "L", value_parser = jumps)]
    ladders: Option<u32>,
    /// The board's name [default: designed, or that of BOARD with -changed]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    time: TimeFlags,
    /// The games that confirm a requirement which the solver cannot give [default: 1M]
    #[arg(long, value_name = "N", value_parser = flags::games, help_heading = "Run")]
    games: Option<u64>,
    /// Each seed gives another board; random draws one
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Run")]
    seed: Seed,
    /// Give up after this many steps of arithmetic [default: 30B, or more for rules that are
    /// costly to solve; 200B with BOARD]
    #[arg(long, value_name = "STEPS", value_parser = flags::count, help_heading = "Run")]
    budget: Option<u64>,
    #[command(flatten)]
    threads: ThreadFlags,
}

fn jumps(text: &str) -> std::result::Result<u32, String> {
    Ok(flags::count_in(text, 0..=u64::from(MAX_SQUARES) - 1)? as u32)
}

fn columns(text: &str) -> std::result::Result<NonZeroU32, String> {
    let columns = flags::count_in(text, 1..=MAX_SQUARES.into())?;
    Ok(NonZeroU32::new(columns as u32).unwrap_or(NonZeroU32::MIN))
}

pub fn run<'a>(args: &'a Args, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let design = args.design(console)?;
    if args.seed.was_drawn {
        console.note(format!("drew --seed {}", args.seed.value));
    }

    // Its bar also tells how close the search has come.
    let on_closer = |off_by: String| terminal::remark(format!("  {off_by}"));
    let Designed { mut board, verdict, summary, .. } =
        design.search(console.monitor, &on_closer)?;
    if let Some(name) = &args.name {
        board = board.map(|board| board.named(name));
    }
    let was_interrupted = verdict != Verdict::Meets && console.monitor.is_cancelled();
    let status = if was_interrupted { Status::Interrupted } else { verdict.into() };
    Ok(Box::new(DesignAnswer { board, summary, status, console }))
}

struct DesignAnswer<'a> {
    /// The one that was found, or else the closest.
    board: Option<Board>,
    summary: String,
    status: Status,
    console: &'a Console<'a>,
}

impl Answer for DesignAnswer<'_> {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match &self.board {
            Some(board) => out.write_all(to_toml(board).as_bytes()),
            None => Ok(()),
        }
    }

    fn boards(&mut self) -> Vec<Board> {
        self.board.iter().cloned().collect()
    }

    fn finish(self: Box<Self>) -> Result<Conclusion> {
        if self.status == Status::Done {
            self.console.info(self.summary);
        } else {
            self.console.warn(self.summary);
        }
        Ok(self.status.into())
    }
}

impl Args {
    fn design(&self, console: &Console) -> Result<Design> {
        let mut request = self.rules.request(console)?;
        request.requirements.clone_from(&self.require);
        self.time.add_to(&mut request);
        let mut design = match self.board.as_ref().or(self.from.as_ref()) {
            Some(name) => {
                let flags = BoardFlags::new(name.clone(), SizeFlag::new(self.size))
                    .renaming(self.rename.clone());
                let board = flags.load(request.lenient_chains()?, console)?;
                request.board_args = flags.as_list().words();
                Design::changing(board, self.changes.unwrap_or(1), request)
            }
            None => {
                let size = self.size.unwrap_or(SIZE);
                let (jumps, note) =
                    Jumps::from_counts(size, self.jumps, self.snakes, self.ladders)?;
                if let Some(note) = note {
                    console.note(note);
                }
                Design::meeting(size, jumps, request)
            }
        };
        if let Some(turns) = self.turns {
            design = design.turns(turns);
        }
        if let Some(sd) = self.sd {
            design = design.sd(sd);
        }
        if let Some(tolerance) = self.tolerance {
            design = design.tolerance(tolerance);
        }
        if let Some(columns) = self.columns {
            design = design.columns(columns);
        }
        if let Some(games) = self.games {
            design = design.games(games);
        }
        if let Some(budget) = self.budget {
            design = design.budget(budget);
        }
        Ok(design.printable(self.printable).seed(self.seed.value).threads(self.threads.count()))
    }
}
