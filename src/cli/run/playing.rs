//! Playing a run's games, with the bar, an early warning, checkpoints and the timing line.

use std::time::{Duration, Instant};

use super::interrupt::{MONITOR, go_on, interrupted};
use super::pace::Pace;
use super::precision::games_needed;
use crate::cli::{Console, Result};
use crate::simulate::{Part, Progress, SimulateError, Simulation};
use crate::store::{Folder, Run};
use crate::text::{abbreviated, counted, thousands};

/// A run that ends sooner reports its capped games with its results.
const WARN_AFTER: Duration = Duration::from_secs(1);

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
    let (mut checkpoints, mut pace) = (Checkpoints::default(), Pace::new());
    MONITOR.start("games", 0);
    let (mut has_warned, mut forecast) = (false, None);
    let precise =
        Some(simulation.plan()).filter(|plan| plan.precision.is_some() && console.shows_progress());

    let mut parts = std::mem::take(&mut run.parts);
    let watch = |progress: &Progress| {
        if (folder.is_some() || precise.is_some()) && !interrupted() {
            pace.if_due(|| {
                let parts = progress.parts();
                forecast = precise.and_then(|plan| games_needed(plan, &parts));
                if let Some(warning) = folder.and_then(|to| checkpoints.save(run, &parts, to)) {
                    console.warn(warning);
                }
            });
        }
        let (done, most) = (progress.games_done(), progress.games_total());
        let [done, total] = [done, forecast.unwrap_or(most).min(most).max(done)]
            .map(|games| u64::try_from(games.saturating_sub(before)).unwrap_or(u64::MAX));
        MONITOR.set(done, total);
        if progress.capped() > 0 && !has_warned && start.elapsed() >= WARN_AFTER {
            has_warned = true;
            console.warn(capping(progress));
        }
        go_on()
    };
    let outcome = simulation.run_grid(&run.study.setups(), &mut parts, watch);
    run.parts = parts;
    let seconds = start.elapsed().as_secs_f64();

    if let Some(folder) = folder {
        MONITOR.start("saving the games", 0);
        if let Some(warning) = checkpoints.save(run, &run.parts, folder) {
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
            abbreviated(games as f64 / seconds.max(1e-6)),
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

/// Saves checkpoints. A failure is no reason to stop playing, so it gives a warning, and only the
/// first in a row.
#[derive(Default)]
struct Checkpoints {
    has_failed: bool,
}

impl Checkpoints {
    fn save(&mut self, run: &Run, parts: &[Part], folder: &Folder) -> Option<String> {
        let error = MONITOR.while_saving(|| run.save_checkpoint(parts, folder)).err();
        let had_failed = std::mem::replace(&mut self.has_failed, error.is_some());
        let error = error.filter(|_| !had_failed)?;
        Some(format!("the latest games are in no checkpoint: {error}"))
    }
}
