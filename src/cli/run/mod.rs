//! Carrying out a run: it is computed, shown and then saved, and what went wrong is explained.

mod bar;
mod interrupt;

use std::path::PathBuf;

pub use bar::{above_progress, hide_progress, progress_bar, show_progress};
use interrupt::before_exit;
pub use interrupt::{MONITOR, pass_on_ctrl_c, watch_for_interrupts};

use super::call::Results;
use super::show::ShowFlags;
use super::{Console, Error, Result, Status};
use crate::run::folder::release_lock;
use crate::run::state::Stage;
use crate::run::{Folder, Run, RunError, Runner};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct FolderFlags {
    /// Write the result files to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Overwrite an unfinished run, and result files that ladders did not write
    #[arg(long, requires = "out", hide_short_help = true)]
    pub force: bool,
}

/// A command's hold on `--out`, if that is given.
pub struct Output<'a> {
    pub runner: Runner<'a>,
    pub folder: Option<Folder>,
    /// Whether `--resume` can take up the command's work.
    pub is_resumable: bool,
}

impl<'a> Output<'a> {
    pub fn open(
        flags: &FolderFlags,
        runner: Runner<'a>,
        is_resumable: bool,
        console: &Console,
    ) -> Result<Self> {
        console.watch_for_interrupts();
        let folder = flags.out.as_ref().map(|path| runner.open(path)).transpose()?;
        // A caller has no command line to go on with.
        let is_resumable = is_resumable && console.caller.is_none();
        let output = Self { runner: runner.force(flags.force), folder, is_resumable };
        // Whether the checkpoint will be whole by then is not known yet.
        let (advice, path, quiet) = (output.interruption(""), flags.out.clone(), console.quiet);
        if console.caller.is_none() {
            before_exit(Some(Box::new(move || {
                Console::new(quiet).warn(advice);
                path.as_deref().map(release_lock);
            })));
        }
        Ok(output)
    }

    /// Printing comes before saving, so that a full disk cannot cost it, and neither a failure to
    /// print nor an unsolved scenario keeps the rest from being saved.
    pub fn finish(&self, mut run: Run, show: &ShowFlags, console: &Console) -> Result<Status> {
        let computed = self.runner.compute(&mut run, self.folder.as_ref());
        console.monitor.start("making the table", 0);
        let print = || {
            if run.shard().is_none() { show.print(run.study(), console) } else { Ok(Status::Done) }
        };
        let is_cancelled = matches!(computed, Err(RunError::Cancelled));
        if is_cancelled && run.stage == Stage::Played {
            // Only exact means are missing.
            let _ = console.monitor.while_saving(print);
        }
        if run.stage != Stage::Computed {
            return if is_cancelled {
                Ok(self.stop(console))
            } else {
                Ok(computed.map(|()| Status::Done)?)
            };
        }
        let printed = print();
        match self.folder.as_ref().map_or(Ok(()), |folder| self.runner.save(&run, folder)) {
            Err(RunError::Cancelled) => Ok(self.stop(console)),
            Err(error) if self.is_resumable => Err(Error::new(format!(
                "{error}\n{}. When that is mended, finish the run with\n  {}",
                match self.has_all_games() {
                    true => "The checkpoint is kept",
                    false => "Some games are in no checkpoint, and must be played again",
                },
                resume_command()
            ))),
            saved => {
                saved.and(computed)?;
                if let Some(caller) = console.caller {
                    caller.give(|answer| answer.results = Some(Results::new(run)));
                }
                printed
            }
        }
    }

    pub fn stop(&self, console: &Console) -> Status {
        before_exit(None);
        console.warn(self.interruption(match self.has_all_games() {
            true => "; what is complete is kept",
            false => "; the latest games could not be saved",
        }));
        Status::Interrupted
    }

    fn has_all_games(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| folder.is_saved() && folder.has_checkpoint())
    }

    fn interruption(&self, loss: &str) -> String {
        match (&self.folder, self.is_resumable) {
            (Some(_), true) => format!("interrupted{loss}. Go on with\n  {}", resume_command()),
            (None, true) => "interrupted; with --out DIR, a run can be resumed".into(),
            (_, false) => "interrupted".into(),
        }
    }

    /// Gives up the folder, which may then be another process's.
    pub fn release(&mut self) {
        before_exit(None);
        (self.folder, self.is_resumable) = (None, false);
    }
}

impl Drop for Output<'_> {
    fn drop(&mut self) {
        self.release();
    }
}

/// This process's command line, with `--resume`.
fn resume_command() -> String {
    let mut words: Vec<_> =
        super::arguments().iter().map(|w| w.to_string_lossy().into_owned()).collect();
    if !words.iter().any(|word| word == "--resume") {
        let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.insert(end_of_flags, "--resume".into());
    }
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
