//! `ladders boards`.

use std::ffi::OsString;
use std::io::{self, Write};

use ladders_engine::board::Board;
use ladders_engine::rules::{Rule, Rules};

use super::answer::{Answer, Error, Result};
use super::console::Console;
use super::flags::{BoardFlags, RenameFlag, SizeFlag, SkipFlag};
use crate::input;
use crate::report::printable_svg;
use crate::tabular::Format;

/// List the built-in boards, or print the boards of a file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders boards
  ladders boards vintage > mine.toml        a board to edit
  ladders boards board.csv --size 64        see how a file was read
  ladders boards all.xlsx --format table    list the boards of a workbook
  ladders boards 'all.xlsx#Ocean' --format svg > ocean.svg")]
pub struct Args {
    /// A built-in board, a board file, FILE#NAME, a folder, or - for standard input
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    board: Option<OsString>,
    #[command(flatten)]
    size: SizeFlag,
    #[command(flatten)]
    skip: SkipFlag,
    #[command(flatten)]
    rename: RenameFlag,
    /// A jump that ends on another: follow, once or refuse
    #[arg(long, value_name = "POLICY", default_value = "follow")]
    chains: String,
    /// What standard output gets [default: toml, or table with no BOARD]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Output")]
    format: Option<BoardFormat>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BoardFormat {
    Table,
    Csv,
    Json,
    Toml,
    Svg,
}

pub fn run<'a>(args: &'a Args, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let mut rules = Rules::default();
    rules.set(Rule::Chains, &args.chains)?;
    let Some(board) = &args.board else {
        let format = args.format.unwrap_or(BoardFormat::Table);
        if matches!(format, BoardFormat::Toml | BoardFormat::Svg) {
            return Err(Error::new("--format toml and svg need a board, such as classic"));
        }
        let boards = crate::builtin::all().to_vec();
        return Ok(Box::new(Listing { boards, format, is_catalogue: true }));
    };
    let board =
        BoardFlags::new(board.clone(), args.size).skipping(args.skip).renaming(args.rename.clone());
    let format = args.format.unwrap_or(BoardFormat::Toml);
    let boards = match format {
        BoardFormat::Svg => vec![board.load(rules.chains, console)?],
        _ => board.as_list().load(rules.chains, console)?,
    };
    Ok(Box::new(Listing { boards, format, is_catalogue: false }))
}

struct Listing {
    boards: Vec<Board>,
    format: BoardFormat,
    /// Whether CSV and JSON get a row about each board, and not a board file.
    is_catalogue: bool,
}

impl Answer for Listing {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let boards = &self.boards[..];
        let mut list = |format| to_table(boards, format).write(format, out);
        let text = match (self.format, boards) {
            (BoardFormat::Table, _) => return list(Format::Table),
            (BoardFormat::Csv, _) if self.is_catalogue => return list(Format::Csv),
            (BoardFormat::Json, _) if self.is_catalogue => return list(Format::Json),
            (BoardFormat::Csv, _) => input::to_csv(boards),
            (BoardFormat::Json, _) => ladders_board_files::to_json_list(boards),
            (BoardFormat::Toml, [board]) => input::to_toml(board),
            (BoardFormat::Toml, _) => input::to_toml_list(boards),
            (BoardFormat::Svg, _) => boards.iter().map(printable_svg).collect(),
        };
        out.write_all(text.as_bytes())
    }

    fn boards(&mut self) -> Vec<Board> {
        std::mem::take(&mut self.boards)
    }
}

/// A row for each board, to be written in `format`. A terminal has no room for the sources.
fn to_table(boards: &[Board], format: Format) -> crate::tabular::Table<'_> {
    let ladders = |board: &Board| board.jumps().iter().filter(|jump| jump.is_ladder()).count();
    crate::tabular::Table::of(boards)
        .column("name", |board| board.name().to_owned())
        .column("size", |board| board.size())
        .column("ladders", move |board| ladders(board))
        .column("snakes", move |board| board.jumps().len() - ladders(board))
        .column("about", |board| board.about().to_owned())
        .column("source", |board| board.source().to_owned())
        .only_if(format != Format::Table)
        .column("goal", |board| board.goal())
        .build()
}
