//! `ladders boards`.

use std::ffi::OsString;

use super::flags::{BoardFlags, FormatFlag, SizeFlag};
use super::{Console, Result, Status};
use crate::board::Board;
use crate::input;
use crate::rules::{Rule, Rules};

/// List the built-in boards, or print one board as TOML
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders boards
  ladders boards vintage > mine.toml     a board to edit
  ladders boards board.csv --size 64     see how a file was read")]
pub struct Args {
    /// A built-in board, a board file, or - for standard input
    #[arg(conflicts_with = "format", value_hint = clap::ValueHint::FilePath)]
    board: Option<OsString>,
    #[command(flatten)]
    size: SizeFlag,
    /// A jump that ends on another: follow, once or refuse
    #[arg(long, value_name = "POLICY", default_value = "follow")]
    chains: String,
    #[command(flatten)]
    format: FormatFlag,
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let mut rules = Rules::default();
    rules.set(Rule::Chains, &args.chains)?;
    if let Some(board) = args.board {
        let board = BoardFlags::new(board, args.size).load(rules.chains, console)?;
        console.print(|out| out.write_all(input::to_toml(&board).as_bytes()))?;
    } else {
        let format = args.format.format;
        console.print(|out| input::to_table(Board::builtins(), format).write(format, out))?;
    }
    Ok(Status::Done)
}
