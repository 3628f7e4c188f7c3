//! Runs a command inside another program, which gets typed results in place of printed ones. So a
//! binding has the command's own flags, defaults and messages, and repeats none of them.

mod results;
mod words;

use std::ffi::OsString;
use std::sync::{Mutex, PoisonError};

use clap::FromArgMatches;

pub use results::Results;
pub use words::{Flag, flags_of};

use super::{Cli, Console, Status, command};
use crate::output::report::printable_svg;
use crate::table::{Cell, Column, Table};
use ladders_engine::board::Board;
use ladders_engine::progress::Monitor;

/// A table, column by column.
pub type Columns = Vec<(Column, Vec<Cell>)>;

/// A board, or several.
pub enum Argument {
    /// As on the command line.
    Named(OsString),
    /// As if a file of this name held this text.
    #[allow(missing_docs, reason = "said above")]
    Text { name: String, text: String },
}

/// What a command gave.
#[derive(Default)]
pub struct Answer {
    /// What it would print as CSV.
    pub table: Option<Columns>,
    /// Its study.
    pub results: Option<Results>,
    /// The boards that it would print.
    pub boards: Vec<Board>,
    /// Whether its exit code would be 0.
    pub is_yes: bool,
}

/// The other program, as a command sees it.
#[derive(Default)]
pub(super) struct Caller {
    /// The name and text of each board that is in no file.
    pub texts: Vec<(String, String)>,
    answer: Mutex<Answer>,
}

impl Caller {
    pub fn give(&self, add: impl FnOnce(&mut Answer)) {
        add(&mut self.answer.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn give_table(&self, table: Table) {
        self.give(|answer| answer.table = Some(columns(table)));
    }

    pub fn give_boards(&self, boards: impl IntoIterator<Item = Board>) {
        self.give(|answer| answer.boards.extend(boards));
    }
}

/// Runs the command of this name. Its notes and warnings go to `monitor`, and it fails with the
/// message that it would print.
pub fn call(
    name: &str,
    boards: Vec<Argument>,
    flags: Vec<Flag>,
    monitor: &Monitor,
) -> Result<Answer, String> {
    let mut caller = Caller::default();
    let boards = boards.into_iter().map(|board| match board {
        Argument::Named(name) => name,
        Argument::Text { name, text } => {
            caller.texts.push((name.clone(), text));
            name.into()
        }
    });
    let parser = command();
    let words = words::command_line(&parser, name, boards.collect(), &flags)?;
    let cli = parser.try_get_matches_from(words).and_then(|found| Cli::from_arg_matches(&found));
    let cli = cli.map_err(|error| {
        // What follows the first paragraph is about the command line.
        let text = error.render().to_string();
        text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().to_owned()
    })?;
    let status = cli.command.run(&Console::for_caller(&caller, monitor));
    let status = status.map_err(|error| error.message().to_owned())?;
    let answer = caller.answer.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Answer { is_yes: status == Status::Done, ..answer })
}

/// A board as SVG.
pub fn picture(board: &Board) -> String {
    printable_svg(board)
}

/// A board's jumps.
pub fn jumps(board: &Board) -> Columns {
    let table = Table::of(board.jumps())
        .column("from", |jump| jump.from)
        .column("to", |jump| jump.to)
        .column("kind", |jump| jump.kind());
    columns(table.build())
}

fn columns(table: Table) -> Columns {
    let mut columns: Columns =
        table.columns().iter().map(|head| (head.clone(), Vec::new())).collect();
    for row in table.into_rows() {
        columns.iter_mut().zip(row).for_each(|((_, cells), cell)| cells.push(cell));
    }
    columns
}
