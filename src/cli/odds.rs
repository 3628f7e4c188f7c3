//! `ladders odds`.

use std::io::{self, Write};

use ladders_engine::board::{MAX_SQUARES, Square};
use ladders_engine::exact::{Odds, SolveError};
use ladders_engine::progress::Reporting;

use super::answer::{Answer, Columns, Conclusion, Error, Result, Status, columns};
use super::console::Console;
use super::flags::{self, BoardFlags, FormatFlag, RankFlags, RuleFlags};
use super::out_folder::{FolderFlags, OutFolder};
use crate::run::{RunError, Runner};
use crate::table::{OddsTable, OddsTables, Table};
use crate::tabular::Order;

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

pub fn run<'a>(args: &'a Args, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let scenario = flags::scenario(&args.board, &args.rules, console)?;
    let size = scenario.board().size();
    if let Some(square) = args.squares.iter().find(|&&square| square > size) {
        return Err(Error::new(format!("--squares {square}: give squares from 0 to {size}")));
    }
    if args.turns.is_some() && args.table != OddsTable::Spread && args.folder.out.is_none() {
        console.note("--turns has no effect without --table spread or --out");
    }
    let out = OutFolder::open(&args.folder, Runner::new(console.monitor), None, console)?;
    console.monitor.start("solving", 0);
    let mut tables = OddsTables::new(Odds::new(&scenario, console.monitor)?, args.turns);
    tables.board_args = args.board.as_list().words();
    tables.inputs = console.inputs();
    if let Some(folder) = &out.folder {
        out.runner.check_folder_for_odds(&tables, folder)?;
    }
    let order = tables.order(args.table, args.rank.sort.as_deref(), args.rank.top)?;
    // This solves the table, so that a refusal is the command's error. The rows are then kept.
    drop(tables.table(args.table)?);
    Ok(Box::new(OddsAnswer { tables, order, args, out }))
}

struct OddsAnswer<'a> {
    tables: OddsTables<'a>,
    order: Order,
    args: &'a Args,
    out: OutFolder<'a>,
}

impl OddsAnswer<'_> {
    fn rows(&self) -> std::result::Result<Table<'_>, SolveError> {
        let rows = match &self.args.squares[..] {
            [] => self.tables.table(self.args.table)?,
            squares => self.tables.table_on(self.args.table, squares)?,
        };
        Ok(self.order.apply(rows))
    }
}

impl Answer for OddsAnswer<'_> {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.rows().map_err(io::Error::other)?;
        self.tables.write(self.args.table, rows, self.args.format.format, out)
    }

    fn table(&mut self) -> Option<Columns> {
        self.rows().ok().map(columns)
    }

    fn finish(self: Box<Self>) -> Result<Conclusion> {
        let Some(folder) = &self.out.folder else { return Ok(Status::Done.into()) };
        match self.out.runner.save_odds(&self.tables, folder) {
            Ok(()) => Ok(Status::Done.into()),
            Err(RunError::Cancelled) => Ok(self.out.stop().into()),
            Err(error) => Err(error.into()),
        }
    }
}
