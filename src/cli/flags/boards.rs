//! `BOARD`, `--size` and `--skip-invalid`.

use std::ffi::OsString;

use ladders_engine::board::{Board, Chains, MAX_SQUARES, MIN_SQUARES};

use super::values::count_in;
use crate::cli::answer::Result;
use crate::cli::console::Console;
use crate::input::{self, ReadOptions};

#[derive(Clone, Debug, clap::Args)]
pub struct BoardFlags {
    /// A built-in board, a board file, FILE#NAME, or - for standard input
    #[arg(default_value = "classic", value_hint = clap::ValueHint::FilePath)]
    board: OsString,
    #[command(flatten)]
    size: SizeFlag,
    #[command(flatten)]
    skip: SkipFlag,
}

#[derive(Clone, Debug, clap::Args)]
pub struct BoardsFlags {
    /// Built-in boards, board files, FILE#NAME, folders, or - for standard input
    #[arg(value_name = "BOARD", default_value = "classic", value_hint = clap::ValueHint::AnyPath)]
    boards: Vec<OsString>,
    #[command(flatten)]
    size: SizeFlag,
    #[command(flatten)]
    skip: SkipFlag,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct SizeFlag {
    /// The size of boards whose file gives none [default: 100]
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct SkipFlag {
    /// Leave out boards that cannot be read or played, with a warning
    #[arg(long)]
    skip_invalid: bool,
}

impl SizeFlag {
    pub fn new(size: Option<u32>) -> Self {
        Self { size }
    }
}

pub fn size(text: &str) -> std::result::Result<u32, String> {
    Ok(count_in(text, MIN_SQUARES.into()..=MAX_SQUARES.into())? as u32)
}

impl BoardFlags {
    pub fn new(board: OsString, size: SizeFlag) -> Self {
        Self { board, size, skip: SkipFlag::default() }
    }

    pub fn skipping(self, skip: SkipFlag) -> Self {
        Self { skip, ..self }
    }

    /// Reads the board, judging its chains by that policy.
    pub fn load(&self, chains: Chains, console: &Console) -> Result<Board> {
        Ok(self.as_list().read(chains, console)?.into_only(&self.board)?)
    }

    pub fn skips_invalid(&self) -> bool {
        self.skip.skip_invalid
    }

    pub fn as_list(&self) -> BoardsFlags {
        BoardsFlags { boards: vec![self.board.clone()], size: self.size, skip: self.skip }
    }
}

impl BoardsFlags {
    pub fn load(&self, chains: Chains, console: &Console) -> Result<Vec<Board>> {
        Ok(self.read(chains, console)?.boards)
    }

    /// The boards, with the files that they were read from.
    pub fn read(&self, chains: Chains, console: &Console) -> Result<input::Boards> {
        let mut options = ReadOptions::default().with_chains(chains);
        options.size = self.size.size;
        options.skip_invalid = self.skip.skip_invalid;
        let loaded = ladders_board_files::load(
            &self.boards,
            crate::builtin::all(),
            &console.texts,
            &options,
        )?;
        for note in &loaded.notes {
            if note.is_warning() { console.warn(note) } else { console.note(note) }
        }
        for path in &loaded.files {
            console.has_read(path);
        }
        if self.boards.iter().any(|board| board == "-") {
            console.has_read_standard_input();
        }
        Ok(loaded)
    }

    /// The words that give these boards again.
    pub fn words(&self) -> Vec<String> {
        let names = self.boards.iter().map(|name| match name.to_string_lossy() {
            name if name.starts_with('-') && name != "-" => format!("./{name}"),
            name => name.into_owned(),
        });
        let size = self.size.size.map(|size| ["--size".into(), size.to_string()]);
        let skip = self.skip.skip_invalid.then(|| "--skip-invalid".into());
        names.chain(skip).chain(size.into_iter().flatten()).collect()
    }
}
