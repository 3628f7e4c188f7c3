//! Playing a run's games, with the bar, an early warning, checkpoints and the timing line.

use std::time::{Duration, Instant};

use super::bar::{progress_bar, roughly};
use super::interrupt::{go_on, hold};
use crate::cli::{Console, Result};
use crate::output::{counted, thousands};
use crate::simulate::{Progress, SimulateError, Simulation};
use crate::store::{Folder, Run};

/// A run that ends sooner reports its capped games with its results.
const WARN_AFTER: Duration = Duration::from_secs(1);

const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// Saving takes at most about one part in this many of a run's time, however large the grid.
const TIME_PER_SAVING: u32 = 10;

pub enum Played {
    /// With the names of the kernels that ran, if there was anything left to play.
    All(Option<String>),
    Interrupted,
}

/// Plays what is left of `run`. With a folder, all that was played is in its checkpoint after.
pub fn play_games(
    run: &mut Run,
    simulation: &Simulation,
    folder: Option<&Folder>,
    console: &Console,
) -> Result<Played> {
    let (start, before) = (Instant::now(), run.games());
    let mut checkpoints = Checkpoints { start, due: start, has_failed: false };
    let bar = progress_bar(console, 0, "games");
    let mut has_warned = false;

    let mut parts = std::mem::take(&mut run.parts);
    let watch = |progress: &Progress| {
        let [done, total] = [progress.games_done(), progress.games_total()]
            .map(|games| u64::try_from(games.saturating_sub(before)).unwrap_or(u64::MAX));
        bar.set_length(total);
        bar.set_position(done);
        if progress.capped() > 0 && !has_warned && start.elapsed() >= WARN_AFTER {
            has_warned = true;
            bar.suspend(|| console.warn(capping(progress)));
        }
        if let Some(folder) = folder.filter(|_| checkpoints.is_due() && go_on().is_continue()) {
            let save = || run.save_checkpoint(&progress.parts(), folder);
            if let Some(warning) = checkpoints.save(save) {
                bar.suspend(|| console.warn(warning));
            }
        }
        go_on()
    };
    let outcome = simulation.run_grid(&run.study.setups(), &mut parts, watch);
    run.parts = parts;
    let seconds = start.elapsed().as_secs_f64();
    drop(bar);

    if let Some(folder) = folder {
        let _held = hold();
        if let Some(warning) = checkpoints.save(|| run.save_checkpoint(&run.parts, folder)) {
            console.warn(warning);
        }
    }
    let kernels: Vec<_> = match outcome {
        Err(SimulateError::Cancelled) => return Ok(Played::Interrupted),
        outcome => outcome?.iter().map(ToString::to_string).collect(),
    };
    let games = run.games().saturating_sub(before);
    let kernel = (!kernels.is_empty()).then(|| kernels.join("+"));
    if games > 0 {
        console.info(format!(
            "{} {} in {seconds:.2} s: {} games/s on {}{}",
            thousands(games),
            if games == 1 { "game" } else { "games" },
            roughly(games as f64 / seconds.max(1e-6)),
            counted(simulation.thread_count() as u64, "thread"),
            kernel.as_ref().map_or(String::new(), |name| format!(", {name} kernel")),
        ));
    }
    Ok(Played::All(kernel))
}

fn capping(progress: &Progress) -> String {
    format!(
        "games are being capped at --max-rolls ({} so far) and count as unfinished; \
         raise it to let them end, or lower it to give up sooner",
        thousands(progress.capped())
    )
}

/// Paces checkpoints: often at first, so that even a run that is killed again and again gets on.
struct Checkpoints {
    start: Instant,
    due: Instant,
    has_failed: bool,
}

impl Checkpoints {
    fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// A failure is no reason to stop playing, so it gives a warning, and only the first in a row.
    fn save<E: ToString>(
        &mut self,
        save: impl FnOnce() -> std::result::Result<(), E>,
    ) -> Option<String> {
        let began = Instant::now();
        let error = save().err();
        let pause = (self.start.elapsed() / 2).min(LONGEST_PAUSE);
        self.due = Instant::now() + pause.max(began.elapsed() * TIME_PER_SAVING);
        let had_failed = std::mem::replace(&mut self.has_failed, error.is_some());
        let error = error.filter(|_| !had_failed)?.to_string();
        Some(format!("the latest games are in no checkpoint: {error}"))
    }
}
