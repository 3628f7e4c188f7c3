//! `ladders boards`.

use std::ffi::OsString;

use super::flags::{BoardFlags, FormatFlag, SizeFlag};
use super::{Console, Result, Status};
use crate::board::Board;
use crate::input;
use crate::output::{Format, Table, row};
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
        console.print(|out| builtins(format).write(format, out))?;
    }
    Ok(Status::Done)
}

/// The sources are too long for a terminal; the board's TOML has them.
fn builtins(format: Format) -> Table<'static> {
    let columns = ["name", "size", "ladders", "snakes", "about", "source"];
    let shown = columns.len() - usize::from(format == Format::Table);
    let rows = Board::builtins().iter().map(move |board| {
        let ladders = board.jumps().iter().filter(|jump| jump.is_ladder()).count();
        let snakes = board.jumps().len() - ladders;
        let mut row =
            row![board.name(), board.size(), ladders, snakes, board.about(), board.source()];
        row.truncate(shown);
        row
    });
    Table::new(columns.into_iter().take(shown), rows)
}
