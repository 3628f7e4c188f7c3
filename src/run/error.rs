//! Why a run was not carried out, or a folder could not be used.

use std::io;
use std::path::{Path, PathBuf};

use ladders_engine::simulate::SimulateError;
use ladders_engine::text::cut_end;

use crate::tabular::TableError;

/// Why a [`Runner`](super::Runner) stopped short. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The monitor was cancelled. The run keeps what was complete, and can be computed again.
    #[error("the run was cancelled")]
    Cancelled,
    /// These scenarios are beyond the solver; the text names them. Any others that were solved keep
    /// their figures.
    #[error("{0}")]
    Unsolved(String),
    /// The plan, a requirement, a folder or a stored file cannot be used.
    #[error(transparent)]
    Refused(Box<dyn std::error::Error + Send + Sync>),
}

impl From<SimulateError> for RunError {
    fn from(error: SimulateError) -> Self {
        Self::Refused(error.into())
    }
}

impl From<TableError> for RunError {
    fn from(error: TableError) -> Self {
        Self::Refused(error.into())
    }
}

impl From<StoreError> for RunError {
    fn from(error: StoreError) -> Self {
        Self::Refused(error.into())
    }
}

/// Why a folder could not be read or written. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("the run has no results to save yet; compute it first")]
    NotComputed,
    #[error("another run is writing to {}; wait for it, or give another --out", .0.display())]
    Busy(PathBuf),
    #[error(
        "cannot lock {}: {cause}. Its file system may have no locks: give an --out on one that \
         has, such as a local disk, and copy the folder afterwards",
        folder.display()
    )]
    NoLocks { folder: PathBuf, cause: io::Error },
    #[error(
        "{} holds the results of another command: {differences}\nGive another --out, or --force \
         to replace them",
        folder.display()
    )]
    OtherCommand { folder: PathBuf, differences: String },
    #[error(
        "this command reads {}, and a result needs that name; give another --out, or rename the \
         file",
        .0.display()
    )]
    IsInput(PathBuf),
    #[error(
        "{} also holds an unfinished run, which this one would overwrite: {differences}\nRepeat \
         its command, or give --force with --resume to drop it and go on from the finished run",
        folder.display()
    )]
    OtherCheckpoint { folder: PathBuf, differences: String },
    #[error("{} is in the way; move it, or give another --out", .0.display())]
    InTheWay(PathBuf),
    #[error(
        "this run would overwrite {} in {}, which ladders did not write or which changed since; \
         give another --out, or --force to overwrite",
        names.join(", "), folder.display()
    )]
    NotOurs { folder: PathBuf, names: Vec<&'static str> },
    #[error(
        "{} holds an unfinished run; add --resume to go on with it, or --force to overwrite it",
        .0.display()
    )]
    WouldLoseProgress(PathBuf),
    #[error("{} holds an unfinished run; finish it first, with its command and --resume", .0.display())]
    Unfinished(PathBuf),
    #[error("{} holds no run: it has no run.json", .0.display())]
    NoRun(PathBuf),
    #[error("{} lists tables of odds, and has no run to verify, resume or merge", .0.display())]
    Odds(PathBuf),
    #[error("{} is damaged, or was not written by ladders: {reason}", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error(
        "{} has format version {found}, which is newer than the {known} that this ladders reads; \
         upgrade to ladders {tool} or later",
        path.display()
    )]
    NewerFormat { path: PathBuf, found: u64, known: u64, tool: String },
    #[error(
        "{} was played on version {found} of the random stream, and this ladders plays version \
         {known}, which gives other games; use ladders {tool}",
        path.display()
    )]
    OtherStream { path: PathBuf, found: u32, known: u32, tool: String },
    #[error(
        "{} holds another run: {differences}\nRepeat its command, give another --out, or replace \
         it by giving --force in place of --resume",
        folder.display()
    )]
    OtherRun { folder: PathBuf, differences: String },
    #[error("{0}\nTo start afresh, give --force in place of --resume")]
    NothingToResume(Box<Self>),
    #[error("the shards cannot be merged:\n{}", .0.join("\n"))]
    Unmergeable(Vec<String>),
}

impl StoreError {
    pub fn damaged(path: &Path, reason: impl ToString) -> Self {
        // A parser's message can quote any length of the file.
        let reason = cut_end(&reason.to_string(), 300);
        Self::Damaged { path: path.into(), reason }
    }
}

/// Names the action and the path in an I/O error.
pub trait IoContext<T> {
    fn context(self, action: &'static str, path: &Path) -> Result<T, StoreError>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn context(self, action: &'static str, path: &Path) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::Io { action, path: path.into(), cause })
    }
}
