//! The names in an output folder.

use std::path::{Path, PathBuf};

use crate::output::{OddsTable, ResultFile};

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
    let tables = ResultFile::ALL.map(ResultFile::file_name);
    let odds = OddsTable::ALL.iter().map(|table| table.file_name());
    let odds = odds.filter(|name| !tables.contains(name));
    tables.into_iter().chain(odds).chain([GAMES, REPORT, RECORD]).collect()
}
