//! `--out` and `--force`: a command's hold on its folder, and what it says when it is cut short.

use ladders_engine::progress::Reporting;
use std::path::PathBuf;

use super::answer::{Error, Result, Status};
use super::console::Console;
use super::terminal::{MONITOR, before_exit};
use crate::run::folder::release_lock;
use crate::run::{Folder, RunError, Runner};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct FolderFlags {
    /// Write the result files to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Overwrite another run, finished or not, and result files that ladders did not write
    #[arg(long, requires = "out", hide_short_help = true)]
    pub force: bool,
}

/// A command's hold on `--out`, if that is given.
pub struct OutFolder<'a> {
    pub runner: Runner<'a>,
    pub folder: Option<Folder>,
    /// The command line that takes up the work, if one can.
    resume_command: Option<String>,
    console: &'a Console<'a>,
}

impl<'a> OutFolder<'a> {
    pub fn open(
        flags: &FolderFlags,
        runner: Runner<'a>,
        resume_command: Option<String>,
        console: &'a Console<'a>,
    ) -> Result<Self> {
        // After Ctrl-C, not even --force begins on a folder.
        runner.check_cancelled()?;
        let folder = flags.out.as_ref().map(|path| runner.open(path)).transpose()?;
        let out = Self { runner: runner.force(flags.force), folder, resume_command, console };
        // Whether the checkpoint will be whole by then is not known yet.
        let (advice, path) = (out.interruption(""), flags.out.clone());
        before_exit(Some(Box::new(move || {
            MONITOR.warn(advice);
            if let Some(path) = path {
                release_lock(&path);
            }
        })));
        Ok(out)
    }

    /// Says what was kept after Ctrl-C, and how to go on.
    pub fn stop(&self) -> Status {
        before_exit(None);
        let loss = if self.has_all_games() {
            "; what is complete is kept"
        } else {
            "; the latest games could not be saved"
        };
        self.console.warn(self.interruption(loss));
        Status::Interrupted
    }

    /// Adds to an error in saving how the run can yet be finished.
    pub fn explain(&self, error: RunError) -> Error {
        let Some(command) = &self.resume_command else { return error.into() };
        let games = if self.has_all_games() {
            "The checkpoint is kept"
        } else {
            "Some games are in no checkpoint, and must be played again"
        };
        Error::new(format!(
            "{error}\n{games}. When that is mended, finish the run with\n  {command}"
        ))
    }

    /// Gives up the folder, which may then be another process's.
    pub fn release(&mut self) {
        before_exit(None);
        self.folder = None;
        self.resume_command = None;
    }

    fn has_all_games(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| folder.is_saved() && folder.has_checkpoint())
    }

    fn interruption(&self, loss: &str) -> String {
        match (&self.folder, &self.resume_command) {
            (Some(_), Some(command)) => format!("interrupted{loss}. Go on with\n  {command}"),
            (None, Some(_)) => "interrupted; with --out DIR, a run can be resumed".into(),
            (_, None) => "interrupted".into(),
        }
    }
}

impl Drop for OutFolder<'_> {
    fn drop(&mut self) {
        self.release();
    }
}
