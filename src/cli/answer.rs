//! What a command returns.

use std::io::{self, Write};

use ladders_engine::board::Board;

use crate::requirements::Verdict;
use crate::run::Run;
use crate::table::{Cell, Column, Table};

/// The result of a command. The command line prints it, and another program takes its table and
/// its boards. Either then has it [finish](Self::finish).
pub trait Answer {
    /// Writes what standard output gets.
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()>;

    /// The rows that it would print as CSV.
    fn table(&mut self) -> Option<Columns> {
        None
    }

    /// The boards that it would print.
    fn boards(&mut self) -> Vec<Board> {
        Vec::new()
    }

    /// Does what must wait until the results have been seen, such as saving them.
    fn finish(self: Box<Self>) -> Result<Conclusion> {
        Ok(Status::Done.into())
    }
}

/// What is left of a command that was carried out.
pub struct Conclusion {
    pub status: Status,
    /// The run of a command that plays or solves a study.
    pub run: Option<Run>,
}

impl From<Status> for Conclusion {
    fn from(status: Status) -> Self {
        Self { status, run: None }
    }
}

/// An answer that is only text.
pub struct TextAnswer {
    pub text: String,
    pub status: Status,
}

impl Answer for TextAnswer {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.text.as_bytes())
    }

    fn finish(self: Box<Self>) -> Result<Conclusion> {
        Ok(self.status.into())
    }
}

/// A table, column by column.
pub type Columns = Vec<(Column, Vec<Cell>)>;

pub fn columns(table: Table) -> Columns {
    let mut columns: Columns =
        table.columns().iter().map(|head| (head.clone(), Vec::new())).collect();
    for row in table.into_rows() {
        for ((_, cells), cell) in columns.iter_mut().zip(row) {
            cells.push(cell);
        }
    }
    columns
}

/// The exit code of a command that was carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// The answer to the command's question is no.
    No = 1,
    /// The games or the timings cannot tell.
    Inconclusive = 3,
    Interrupted = 130,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Meets => Self::Done,
            Verdict::Unclear => Self::Inconclusive,
            Verdict::Fails => Self::No,
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// Why a command could not be done: usage, input or I/O.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    pub const EXIT_CODE: u8 = 2;

    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub fn message(&self) -> &str {
        &self.0
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}
