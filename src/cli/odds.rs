//! `ladders odds`.

use ladders_engine::board::{MAX_SQUARES, Square};
use ladders_engine::exact::Odds;

use super::flags::{self, BoardFlags, FormatFlag, RankFlags, RuleFlags};
use super::run::{FolderFlags, Output};
use super::{Console, Error, Result, Status};
use crate::run::Runner;
use crate::table::{OddsTable, OddsTables};

/// Exact odds from every square, and from every pair of squares
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders odds --sort turns_left:desc --top 5    the worst squares to be on
  ladders odds --end bounce --table pairs --squares 69,73,79
  ladders odds --dice 2d6 --other-dice d6        which dice to choose
  ladders odds board.csv --out odds              all four tables, and a report")]
pub struct Args {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    rules: RuleFlags,
    /// Which table to print
    #[arg(
        long,
        value_name = "NAME",
        value_enum,
        default_value_t,
        ignore_case = true,
        help_heading = "Output"
    )]
    table: OddsTable,
    /// Print only the rows of these squares, such as 69,73,79
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = square, help_heading = "Output")]
    squares: Vec<Square>,
    /// End the spread after N turns [default: when 99.99% are home or trapped]
    #[arg(long, value_name = "N", value_parser = flags::count, help_heading = "Output")]
    turns: Option<u64>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    rank: RankFlags,
    #[command(flatten)]
    folder: FolderFlags,
}

fn square(text: &str) -> std::result::Result<Square, String> {
    Ok(flags::count_in(text, 0..=MAX_SQUARES.into())? as Square)
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let scenario = flags::scenario(&args.board, &args.rules, console)?;
    let size = scenario.board().size();
    if let Some(square) = args.squares.iter().find(|&&square| square > size) {
        return Err(Error::new(format!("--squares {square}: give squares from 0 to {size}")));
    }
    if args.turns.is_some() && args.table != OddsTable::Spread && args.folder.out.is_none() {
        console.note("--turns has no effect without --table spread or --out");
    }
    let output = Output::open(&args.folder, Runner::new(console.monitor), false, console)?;
    console.monitor.start("solving", 0);
    let done = Odds::new(&scenario, console.monitor).map_err(Error::from).and_then(|odds| {
        let mut tables = OddsTables::new(odds, args.turns);
        tables.board_args = args.board.as_list().words();
        let ranking = tables.ranking(args.table, args.rank.sort.as_deref(), args.rank.top)?;
        let rows = match &args.squares[..] {
            [] => tables.table(args.table)?,
            squares => tables.table_on(args.table, squares)?,
        };
        let rows = rows.ranked(ranking);
        let printed = match console.caller {
            Some(caller) => {
                caller.give_table(rows);
                Ok(())
            }
            None => console.print(|out| tables.write(args.table, rows, args.format.format, out)),
        };
        output.folder.iter().try_for_each(|folder| output.runner.save_odds(&tables, folder))?;
        printed
    });
    match done {
        Err(_) if console.monitor.is_cancelled() => Ok(output.stop(console)),
        done => done.map(|()| Status::Done),
    }
}
