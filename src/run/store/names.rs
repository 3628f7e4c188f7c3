//! The names in an output folder.

use std::path::{Path, PathBuf};

use crate::output::ResultFile;

pub const RECORD: &str = "run.json";
pub const GAMES: &str = "games.csv";
pub const REPORT: &str = "report.html";

/// The folder for all that is not a result: the lock, the checkpoint and files on their way in or
/// out. A finished run leaves none.
pub const WORK_FOLDER: &str = ".ladders";

pub fn checkpoint_path(folder: &Path) -> PathBuf {
    folder.join(WORK_FOLDER).join("checkpoint.json")
}

/// Every name that a run can write, `run.json` last. Paths are made from these alone, never from
/// a name in a stored file.
pub fn result_names() -> Vec<&'static str> {
    ResultFile::ALL.iter().map(|file| file.file_name()).chain([GAMES, REPORT, RECORD]).collect()
}
