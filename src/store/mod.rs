//! Runs on disk: the output folder, `run.json`, checkpoints, merging and verifying.

mod board_files;
mod differences;
mod disk;
mod error;
mod first_difference;
mod folder;
mod layout;
mod likeness;
mod listing;
mod lock;
mod merge;
mod plausible;
mod record;
mod results;
mod resume;
mod run;
mod seal;
mod switch;
mod verify;

use std::path::{Path, PathBuf};

pub use board_files::changed_board_files;
pub use error::StoreError;
pub use folder::Folder;
pub use lock::release;
pub use merge::merge;
pub use record::Machine;
pub use results::{Replay, stage};
pub use resume::Resumed;
pub use run::Run;
pub use verify::Verifier;

const RECORD: &str = "run.json";
const GAMES: &str = "games.csv";
const REPORT: &str = "report.html";

/// The folder, inside an output folder, for all that is not a result: the lock, the checkpoint
/// and files on their way in or out. A finished run leaves none.
const WORKSHOP: &str = ".ladders";

fn checkpoint_path(folder: &Path) -> PathBuf {
    folder.join(WORKSHOP).join("checkpoint.json")
}
