//! `--out`: holding the folder while a command works, and filling it at the end.

use std::path::PathBuf;
use std::time::Instant;

use super::bar::progress_bar;
use super::interrupt::{before_exit, go_on, hold, interrupted, watch_for_interrupts};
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
    is_resumable: bool,
    start: Instant,
    console: Console,
}

impl Destination {
    pub fn open(flags: &FolderFlags, is_resumable: bool, console: &Console) -> Result<Self> {
        watch_for_interrupts();
        let folder = flags.out.as_ref().map(|path| Folder::open(path, flags.force)).transpose()?;
        let destination = Self { folder, is_resumable, start: Instant::now(), console: *console };
        let (advice, path, console) = (destination.interruption(), flags.out.clone(), *console);
        before_exit(Some(Box::new(move || {
            console.warn(advice);
            path.as_deref().map(store::release);
        })));
        Ok(destination)
    }

    /// Refuses, before any work is done, a folder that `run` could not be written to afresh.
    pub fn check(&self, run: &Run) -> Result<()> {
        if let Some(folder) = &self.folder {
            folder.check_nothing_is_unfinished()?;
            folder.check_room_for(&run.file_names())?;
        }
        Ok(())
    }

    /// Ends a command that was interrupted.
    pub fn stop(&self) -> Status {
        before_exit(None);
        self.console.warn(self.interruption());
        Status::Interrupted
    }

    /// Writes the files of an analysed run, even if `printed` says that showing it failed.
    pub fn finish(&self, run: &Run, worker: Worker, printed: Result<()>) -> Result<Status> {
        let Some(folder) = &self.folder else {
            return printed.map(|()| Status::Done);
        };
        match self.write(run, worker, folder) {
            Ok(()) => printed.map(|()| Status::Done),
            Err(_) if interrupted() => Ok(self.stop()),
            Err(error) if self.is_resumable => Err(Error::new(format!(
                "{error}\nThe checkpoint is kept. When that is mended, finish the run with\n  {}",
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
        let staging = with_replay(run, simulation, &self.console, |replay| {
            store::stage(run, &machine, replay, folder)
        })?;
        let path = folder.path().display();
        for name in staging.commit(hold)? {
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

    fn interruption(&self) -> String {
        match (&self.folder, self.is_resumable) {
            (Some(_), true) => {
                format!("interrupted; what is complete is kept. Go on with\n  {}", resume_command())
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
    console: &Console,
    work: impl FnOnce(&Replay) -> T,
) -> T {
    let rows = u64::try_from(run.games()).unwrap_or(u64::MAX);
    let bar = run.per_game.then(|| progress_bar(console, rows, "rows"));
    let watch = |games: usize| {
        if let Some(bar) = bar.as_ref().filter(|_| games > 0) {
            bar.inc(games as u64);
        }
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
