//! `BOARD` and `--size`.

use std::ffi::OsString;

use crate::board::{Board, Chains, MAX_SQUARES, MIN_SQUARES};
use crate::cli::{Console, Error, Result};
use crate::input::{self, ReadOptions};

#[derive(Clone, Debug, clap::Args)]
pub struct BoardFlags {
    /// A built-in board, a board file, or - for standard input
    #[arg(default_value = "classic", value_hint = clap::ValueHint::FilePath)]
    board: OsString,
    #[command(flatten)]
    size: SizeFlag,
}

#[derive(Clone, Debug, clap::Args)]
pub struct BoardsFlags {
    /// Built-in boards, board files, folders of them, or - for standard input
    #[arg(value_name = "BOARD", default_value = "classic", value_hint = clap::ValueHint::AnyPath)]
    boards: Vec<OsString>,
    #[command(flatten)]
    size: SizeFlag,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct SizeFlag {
    /// The size of boards whose file gives none [default: 100]
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<u32>,
}

pub fn size(text: &str) -> std::result::Result<u32, String> {
    Ok(super::count_in(text, MIN_SQUARES.into()..=MAX_SQUARES.into())? as u32)
}

impl BoardFlags {
    pub fn new(board: OsString, size: SizeFlag) -> Self {
        Self { board, size }
    }

    /// Reads the board, judging its chains by that policy.
    pub fn load(&self, chains: Chains, console: &Console) -> Result<Board> {
        match <[Board; 1]>::try_from(self.as_list().load(chains, console)?) {
            Ok([board]) => Ok(board),
            Err(boards) => Err(Error::new(format!(
                "{} holds {} boards: name one of them, or use compare or solve",
                self.board.display(),
                boards.len()
            ))),
        }
    }

    pub fn as_list(&self) -> BoardsFlags {
        BoardsFlags { boards: vec![self.board.clone()], size: self.size }
    }
}

impl BoardsFlags {
    pub fn load(&self, chains: Chains, console: &Console) -> Result<Vec<Board>> {
        let mut options = ReadOptions::default().with_chains(chains);
        options.size = self.size.size;
        let loaded = input::load_all(&self.boards, &options)?;
        for note in &loaded.notes {
            if note.is_warning() { console.warn(note) } else { console.note(note) }
        }
        Ok(loaded.boards)
    }

    /// The words that give these boards again.
    pub fn words(&self) -> Vec<String> {
        let names = self.boards.iter().map(|name| match name.to_string_lossy() {
            name if name.starts_with('-') && name != "-" => format!("./{name}"),
            name => name.into_owned(),
        });
        let size = self.size.size.map(|size| ["--size".into(), size.to_string()]);
        names.chain(size.into_iter().flatten()).collect()
    }
}
