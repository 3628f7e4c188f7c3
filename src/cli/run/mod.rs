//! Carrying out a study: the folder is checked, the work is done, shown and then written.

mod bar;
mod destination;
mod interrupt;
mod pace;
mod playing;
mod precision;

pub use bar::progress_bar;
pub use destination::{Destination, FolderFlags, Worker, with_replay};
pub use interrupt::{go_on, interrupted, watch_for_interrupts};
pub use playing::{Played, play_games};

use super::flags::EngineFlags;
use super::{Console, Error, Result, Status};
use crate::analysis::Study;
use crate::output::thousands;
use crate::simulate::{Shard, Simulation};
use crate::store::{Folder, Resumed, Run, StoreError};

#[derive(clap::Args)]
pub struct RunFlags {
    #[command(flatten)]
    pub folder: FolderFlags,
    /// Also write games.csv, with a row for each game
    #[arg(long, requires = "out", help_heading = "Output")]
    pub per_game: bool,
    /// Go on with the run in --out, or extend it to more --games
    #[arg(long, requires = "out", help_heading = "Long runs")]
    pub resume: bool,
    /// Play only part I of N, for `ladders merge` to join
    #[arg(long, value_name = "I/N", requires = "out", help_heading = "Long runs")]
    pub shard: Option<Shard>,
    /// Whether the plan's seed came from `--seed random`.
    #[arg(skip)]
    pub seed_was_drawn: bool,
}

/// Plays a study's games. `print` comes before the writing, so that a full disk cannot cost it.
pub fn play(
    study: Study,
    engine: &EngineFlags,
    flags: &RunFlags,
    console: &Console,
    print: impl FnOnce(&Study) -> Result<()>,
) -> Result<Status> {
    if flags.seed_was_drawn && flags.shard.is_some() {
        return Err(Error::new("--seed random: every shard needs the same seed, so give a number"));
    }
    let mut run = Run::new(study, flags.per_game);
    // A plan or kernel that cannot be played is refused before the folder is touched.
    let _ = simulation(&run, engine)?;
    let destination = Destination::open(&flags.folder, true, console)?;
    let mut folder = destination.folder.as_ref();

    let mut resumed = Resumed::Nothing;
    if let Some(folder) = folder.filter(|_| flags.resume) {
        (run, resumed) = resume(run, folder, flags, console)?;
    }
    if let Some(plan) = run.plan().filter(|_| flags.seed_was_drawn) {
        console.note(format!("the seed is {0}; --seed {0} repeats this run", plan.seed));
    }
    folder.take_if(|_| resumed == Resumed::Finished);
    if let Some(folder) = folder {
        if resumed == Resumed::Nothing {
            folder.check_nothing_is_unfinished()?;
        }
        folder.check_room_for(&run.file_names())?;
        run.save_checkpoint(&run.parts, folder)?;
    }

    let simulation = simulation(&run, engine)?;
    let kernel = match resumed {
        Resumed::Finished => None,
        _ => match play_games(&mut run, &simulation, folder, console)? {
            Played::All(kernel) => kernel,
            Played::Interrupted => return Ok(destination.stop()),
        },
    };
    let threads = simulation.thread_count();
    let mut printed = Ok(());
    if run.shard().is_none() {
        analyse(&mut run, threads, console);
        printed = print(&run.study);
    }
    if resumed == Resumed::Finished {
        return printed.map(|()| Status::Done);
    }
    destination.finish(&run, Worker { simulation: Some(&simulation), kernel, threads }, printed)
}

/// Solves a study exactly.
pub fn solve(
    study: Study,
    threads: usize,
    flags: &FolderFlags,
    console: &Console,
    print: impl FnOnce(&Study) -> Result<()>,
) -> Result<Status> {
    let mut run = Run::new(study, false);
    let destination = Destination::open(flags, false, console)?;
    destination.check(&run)?;
    solve_scenarios(&mut run, threads, console)?;
    let printed = print(&run.study);
    destination.finish(&run, Worker { simulation: None, kernel: None, threads }, printed)
}

/// Solves every scenario of `run`, under a progress bar.
pub fn solve_scenarios(run: &mut Run, threads: usize, console: &Console) -> Result<()> {
    let bar = progress_bar(console, run.study.entries().len() as u64, "scenarios");
    Ok(run.study.solve_with(threads, || bar.inc(1))?)
}

/// Turns a played run's tallies into figures. A large grid's exact means take a while.
pub fn analyse(run: &mut Run, threads: usize, console: &Console) {
    let bar = progress_bar(console, run.study.entries().len() as u64, "exact means");
    run.analyse(threads, || bar.inc(1));
}

/// What plays the games of `run`.
pub fn simulation(run: &Run, engine: &EngineFlags) -> Result<Simulation> {
    engine.simulation(run.plan().copied().ok_or_else(|| Error::new("a solution has no games"))?)
}

fn resume(
    mut run: Run,
    folder: &Folder,
    flags: &RunFlags,
    console: &Console,
) -> Result<(Run, Resumed)> {
    let stored = Run::stored_in(folder).map_err(|error| match error {
        StoreError::Damaged { .. } => {
            Error::new(format!("{error}\nTo start afresh, give --force in place of --resume"))
        }
        error => error.into(),
    });
    let Some((stored, mut resumed)) = stored? else {
        return Ok((run, Resumed::Nothing));
    };
    if let Some(seed) = stored.plan().map(|plan| plan.seed).filter(|_| flags.seed_was_drawn) {
        run = run.replanned(|plan| plan.seed = seed)?;
    }
    // With --force, files that were edited are written afresh.
    if run.plan() != stored.plan() || flags.folder.force {
        resumed = Resumed::Progress;
    }
    run.take_over(stored, folder)?;
    console.note(match resumed {
        Resumed::Finished => format!("the run in {} is finished already", folder.path().display()),
        _ => format!("resuming after {} games", thousands(run.games())),
    });
    Ok((run, resumed))
}
