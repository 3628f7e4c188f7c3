//! `--out`: holding the folder while a command works, and filling it at the end.

use std::path::PathBuf;
use std::time::Instant;

use super::interrupt::{MONITOR, before_exit, go_on, interrupted, watch_for_interrupts};
use crate::cli::{Console, Error, Result, Status};
use crate::simulate::{Simulation, cpu_name};
use crate::store::{self, Folder, Machine, Replay, Run};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct FolderFlags {
    /// Write the result files to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Overwrite an unfinished run, and result files that ladders did not write
    #[arg(long, requires = "out")]
    pub force: bool,
}

/// Where a command's files go, if anywhere.
pub struct Destination {
    pub folder: Option<Folder>,
    /// Whether `--resume` can take up the command's work.
    pub is_resumable: bool,
    start: Instant,
    console: Console,
}

impl Destination {
    pub fn open(flags: &FolderFlags, is_resumable: bool, console: &Console) -> Result<Self> {
        watch_for_interrupts();
        MONITOR.start("checking the folder", 0);
        let folder = flags.out.as_ref().map(|path| Folder::open(path, flags.force)).transpose()?;
        let destination = Self { folder, is_resumable, start: Instant::now(), console: *console };
        // Whether the checkpoint will be whole by then is not known yet.
        let (advice, path, console) = (destination.interruption(""), flags.out.clone(), *console);
        before_exit(Some(Box::new(move || {
            console.warn(advice);
            path.as_deref().map(store::release);
        })));
        Ok(destination)
    }

    /// Refuses, before any work is done, a folder that `run` could not be written to afresh.
    pub fn check(&self, run: &Run) -> Result<()> {
        if let Some(folder) = &self.folder {
            run.check_nothing_is_lost(folder)?;
            folder.check_room_for(&run.file_names())?;
        }
        Ok(())
    }

    /// Ends a command that was interrupted.
    pub fn stop(&self) -> Status {
        before_exit(None);
        self.console.warn(self.interruption(match self.has_checkpoint() {
            true => "; what is complete is kept",
            false => "; the latest games could not be saved",
        }));
        Status::Interrupted
    }

    /// Writes the files of an analysed run, even if `printed` says that showing it failed.
    pub fn finish(&self, run: &Run, worker: Worker, printed: Result<()>) -> Result<Status> {
        if interrupted() {
            return Ok(self.stop());
        }
        let Some(folder) = &self.folder else {
            return printed.map(|()| Status::Done);
        };
        match self.write(run, worker, folder) {
            Ok(()) => printed.map(|()| Status::Done),
            Err(_) if interrupted() => Ok(self.stop()),
            Err(error) if self.is_resumable => Err(Error::new(format!(
                "{error}\n{}. When that is mended, finish the run with\n  {}",
                match self.has_checkpoint() {
                    true => "The checkpoint is kept",
                    false => "Some games are in no checkpoint, and must be played again",
                },
                resume_command()
            ))),
            Err(error) => Err(error.into()),
        }
    }

    fn write(
        &self,
        run: &Run,
        worker: Worker,
        folder: &Folder,
    ) -> std::result::Result<(), store::StoreError> {
        let Worker { simulation, kernel, threads } = worker;
        let seconds = self.start.elapsed().as_millis() as f64 / 1000.0;
        let machine = Machine { cpu: cpu_name(), kernel, threads, seconds };
        let staging =
            with_replay(run, simulation, |replay| store::stage(run, &machine, replay, folder))?;
        let path = folder.path().display();
        for name in staging.commit(&MONITOR)? {
            self.console.warn(format!(
                "{name} in {path} is not of this run; it is left there, because ladders did not \
                 write it or it has changed since"
            ));
        }
        self.console.info(match run.shard() {
            Some(shard) => {
                format!("wrote shard {shard} to {path}; `ladders merge` joins the shards")
            }
            None => format!("wrote {path}"),
        });
        Ok(())
    }

    fn has_checkpoint(&self) -> bool {
        self.folder.as_ref().is_some_and(Folder::has_checkpoint)
    }

    fn interruption(&self, loss: &str) -> String {
        match (&self.folder, self.is_resumable) {
            (Some(_), true) => {
                format!("interrupted{loss}. Go on with\n  {}", resume_command())
            }
            (None, true) => "interrupted; with --out DIR, a run can be resumed".into(),
            (_, false) => "interrupted".into(),
        }
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        // The lock is about to be given up, and may then be another process's.
        before_exit(None);
    }
}

/// What did a command's work.
pub struct Worker<'a> {
    pub simulation: Option<&'a Simulation>,
    pub kernel: Option<String>,
    pub threads: usize,
}

/// Gives `work` the means to make `games.csv`, under a progress bar.
pub fn with_replay<T>(
    run: &Run,
    simulation: Option<&Simulation>,
    work: impl FnOnce(&Replay) -> T,
) -> T {
    let rows = u64::try_from(run.games()).unwrap_or(u64::MAX);
    match run.per_game {
        true => MONITOR.start("rows", rows),
        false => MONITOR.start("making the files", 0),
    }
    let watch = |games: usize| {
        MONITOR.advance(games as u64);
        go_on()
    };
    work(&Replay { simulation, watch: &watch })
}

/// This process's command line, with `--resume`.
fn resume_command() -> String {
    let mut words: Vec<_> = std::env::args_os().map(|w| w.to_string_lossy().into_owned()).collect();
    if !words.iter().any(|word| word == "--resume") {
        let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.insert(end_of_flags, "--resume".into());
    }
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
