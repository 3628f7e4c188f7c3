//! `BOARD`, `--size`, `--rename` and `--skip-invalid`.

use std::ffi::OsString;

use ladders_board_files::parse_rename;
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
    #[command(flatten)]
    rename: RenameFlag,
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
    #[command(flatten)]
    rename: RenameFlag,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct SizeFlag {
    /// The size of boards whose file gives none
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct SkipFlag {
    /// Leave out boards that cannot be read or played, with a warning
    #[arg(long)]
    skip_invalid: bool,
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct RenameFlag {
    /// Give a file's columns or keys known names: design=board, tileId=from,ladderTo=to
    #[arg(long, value_name = "OLD=NEW", value_delimiter = ',', value_parser = parse_rename)]
    rename: Vec<(String, String)>,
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
        Self { board, size, skip: SkipFlag::default(), rename: RenameFlag::default() }
    }

    pub fn skipping(self, skip: SkipFlag) -> Self {
        Self { skip, ..self }
    }

    pub fn renaming(self, rename: RenameFlag) -> Self {
        Self { rename, ..self }
    }

    /// Reads the board, judging its chains by that policy.
    pub fn load(&self, chains: Chains, console: &Console) -> Result<Board> {
        Ok(self.as_list().read(chains, console)?.into_only()?)
    }

    pub fn skips_invalid(&self) -> bool {
        self.skip.skip_invalid
    }

    pub fn as_list(&self) -> BoardsFlags {
        BoardsFlags {
            boards: vec![self.board.clone()],
            size: self.size,
            skip: self.skip,
            rename: self.rename.clone(),
        }
    }
}

impl BoardsFlags {
    pub fn load(&self, chains: Chains, console: &Console) -> Result<Vec<Board>> {
        Ok(self.read(chains, console)?.boards)
    }

    /// The boards, with the files that they were read from.
    pub fn read(&self, chains: Chains, console: &Console) -> Result<input::Boards> {
        let options = ReadOptions {
            size: self.size.size,
            chains,
            skip_invalid: self.skip.skip_invalid,
            rename: self.rename.rename.clone(),
        };
        let loaded = ladders_board_files::load(
            &self.boards,
            crate::builtin::all(),
            &console.texts,
            &options,
        )?;
        loaded.warnings.iter().for_each(|warning| console.warn(warning));
        loaded.notes.iter().for_each(|note| console.note(note));
        console.input_warnings.borrow_mut().extend(loaded.warnings.iter().map(ToString::to_string));
        console.input_notes.borrow_mut().extend(loaded.notes.iter().map(ToString::to_string));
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
        let pairs = self.rename.rename.iter();
        let renames = pairs.flat_map(|(old, new)| ["--rename".into(), format!("{old}={new}")]);
        names.chain(skip).chain(size.into_iter().flatten()).chain(renames).collect()
    }
}
