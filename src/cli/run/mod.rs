//! Carrying out a study: the folder is checked, the work is done, shown and then written.

mod bar;
mod destination;
mod interrupt;
mod pace;
mod playing;
mod precision;

pub use bar::{above_progress, hide_progress, progress_bar, show_progress};
pub use destination::{Destination, FolderFlags, Worker, with_replay};
pub use interrupt::{MONITOR, go_on, interrupted, pass_on_ctrl_c, watch_for_interrupts};
pub use playing::{Played, play_games};

use super::flags::EngineFlags;
use super::{Console, Error, Result, Status};
use crate::analysis::{Study, at_most_a_few};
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
    let mut destination = Destination::open(&flags.folder, true, console)?;
    let mut folder = destination.folder.as_ref();

    let mut resumed = Resumed::Nothing;
    if let Some(folder) = folder.filter(|_| flags.resume) {
        resumed = resume(&mut run, folder, flags, console)?;
    }
    if let Some(plan) = run.plan().filter(|_| flags.seed_was_drawn) {
        console.note(format!("the seed is {0}; --seed {0} repeats this run", plan.seed));
    }
    destination.is_resumable = resumed != Resumed::Finished;
    folder.take_if(|_| resumed == Resumed::Finished);
    if let Some(folder) = folder {
        if resumed == Resumed::Nothing {
            run.check_nothing_is_lost(folder)?;
        }
        folder.check_room_for(&run.file_names())?;
    }
    if resumed != Resumed::Finished {
        MONITOR.start("forecasting capped games", 0);
        run.study.cap_warning(engine.threads()).into_iter().for_each(|text| console.warn(text));
    }
    if let Some(folder) = folder {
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
        printed = analyse_and_print(&mut run, threads, print);
        precision::precision_warning(&run.study).into_iter().for_each(|text| console.warn(text));
    }
    if resumed == Resumed::Finished && !interrupted() {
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
    let unsolved = solve_scenarios(&mut run, threads).map_or(Ok(()), Err);
    if interrupted() {
        return Ok(destination.stop());
    } else if run.study.entries().iter().all(|entry| entry.solution().is_none()) {
        return unsolved.map(|()| Status::Done);
    }
    MONITOR.start("making the table", 0);
    let printed = print(&run.study).and(unsolved);
    destination.finish(&run, Worker { simulation: None, kernel: None, threads }, printed)
}

/// Solves every scenario of `run` that can be, and names the others.
pub fn solve_scenarios(run: &mut Run, threads: usize) -> Option<Error> {
    MONITOR.start("scenarios", run.study.entries().len() as u64);
    let unsolved = run.study.solve_each(threads, &MONITOR, || MONITOR.advance(1));
    let lines = at_most_a_few(unsolved.iter().map(ToString::to_string).collect());
    (!lines.is_empty()).then(|| Error::new(lines.join("\n")))
}

/// Turns a played run's tallies into figures. The games are printed even if the exact means are
/// interrupted.
pub fn analyse_and_print(
    run: &mut Run,
    threads: usize,
    print: impl FnOnce(&Study) -> Result<()>,
) -> Result<()> {
    run.analyse(threads, &MONITOR);
    MONITOR.start("making the table", 0);
    if interrupted() { MONITOR.while_saving(|| print(&run.study)) } else { print(&run.study) }
}

/// What plays the games of `run`.
pub fn simulation(run: &Run, engine: &EngineFlags) -> Result<Simulation> {
    engine.simulation(run.plan().copied().ok_or_else(|| Error::new("a solution has no games"))?)
}

fn resume(run: &mut Run, folder: &Folder, flags: &RunFlags, console: &Console) -> Result<Resumed> {
    let resumed = run.resume(folder, flags.seed_was_drawn, |warning| console.warn(warning));
    let resumed = resumed.map_err(|error| match error {
        StoreError::Damaged { .. } => {
            Error::new(format!("{error}\nTo start afresh, give --force in place of --resume"))
        }
        error => error.into(),
    })?;
    match resumed {
        Resumed::Nothing => {}
        Resumed::Progress => {
            console.note(format!("resuming after {} games", thousands(run.games())))
        }
        Resumed::Finished => {
            console.note(format!("the run in {} is finished already", folder.path().display()));
        }
    }
    Ok(resumed)
}
