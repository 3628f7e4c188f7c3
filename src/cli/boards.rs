//! `ladders boards`.

use std::ffi::OsString;

use ladders_engine::board::Board;
use ladders_engine::rules::{Rule, Rules};

use super::flags::{BoardFlags, SizeFlag, SkipFlag};
use super::{Console, Error, Result, Status};
use crate::input;
use crate::output::Format;
use crate::output::report::printable_svg;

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

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let mut rules = Rules::default();
    rules.set(Rule::Chains, &args.chains)?;
    let Some(board) = args.board else { return list_builtins(args.format, console) };
    let board = BoardFlags::new(board, args.size).skipping(args.skip);
    let all = || board.as_list().load(rules.chains, console);
    if console.caller.is_some() {
        return list(&all()?, Format::Table, console);
    }
    let text = match args.format.unwrap_or(BoardFormat::Toml) {
        BoardFormat::Table => return list(&all()?, Format::Table, console),
        BoardFormat::Csv => input::to_csv(&all()?),
        BoardFormat::Json => input::to_json_list(&all()?),
        BoardFormat::Toml => match &all()?[..] {
            [board] => input::to_toml(board),
            boards => input::to_toml_list(boards),
        },
        BoardFormat::Svg => printable_svg(&board.load(rules.chains, console)?),
    };
    console.print(|out| out.write_all(text.as_bytes()))?;
    Ok(Status::Done)
}

fn list_builtins(format: Option<BoardFormat>, console: &Console) -> Result<Status> {
    let format = match format.unwrap_or(BoardFormat::Table) {
        BoardFormat::Table => Format::Table,
        BoardFormat::Csv => Format::Csv,
        BoardFormat::Json => Format::Json,
        BoardFormat::Toml | BoardFormat::Svg => {
            return Err(Error::new("--format toml and svg need a board, such as classic"));
        }
    };
    list(crate::builtin::all(), format, console)
}

fn list(boards: &[Board], format: Format, console: &Console) -> Result<Status> {
    console.caller.inspect(|caller| caller.give_boards(boards.iter().cloned()));
    console.print(|out| to_table(boards, format).write(format, out))?;
    Ok(Status::Done)
}

/// A row for each board, to be written in `format`. A terminal has no room for the sources.
fn to_table(boards: &[Board], format: Format) -> crate::output::Table<'_> {
    let ladders = |board: &Board| board.jumps().iter().filter(|jump| jump.is_ladder()).count();
    crate::output::Table::of(boards)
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
