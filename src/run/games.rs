//! Playing a run's games, with progress, an early warning, checkpoints and the timing line.

use std::time::{Duration, Instant};

use ladders_engine::progress::Level;
use ladders_engine::simulate::{Part, Plan, Progress, SimulateError};
use ladders_engine::text::{abbreviated, counted, thousands};

use super::precision::games_needed;
use super::{Folder, Run, RunError, Runner};
use crate::run::store::record;
use crate::run::store::run::Stage;

/// A run that ends sooner reports its capped games with its results.
const WARN_AFTER: Duration = Duration::from_secs(1);
const LONGEST_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(3);
/// Checkpoints take at most about one part in this many of a run's time, however large the grid.
const TIME_PER_CHECKPOINT: u32 = 10;

impl Runner<'_> {
    /// Plays what is left of `run`. With a folder, all that was played is in its checkpoint after.
    pub(super) fn play(
        &self,
        run: &mut Run,
        plan: &Plan,
        folder: Option<&Folder>,
    ) -> Result<(), RunError> {
        let (start, before) = (Instant::now(), run.games());
        let (mut due, mut has_warned, mut forecast) = (start, false, None);
        let mut parts = std::mem::take(&mut run.parts);
        let watch = |progress: &Progress| {
            let now = Instant::now();
            if now >= due && (folder.is_some() || plan.precision.is_some()) {
                let parts = progress.parts();
                forecast = games_needed(plan, &parts);
                self.save_checkpoint(run, &parts, folder);
                // Often at first, so that even a run that is killed again and again gets on.
                let pause = (start.elapsed() / 2).min(LONGEST_BETWEEN_CHECKPOINTS);
                due = Instant::now() + pause.max(now.elapsed() * TIME_PER_CHECKPOINT);
            }
            let (done, most) = (progress.games_done(), progress.games_total());
            let [done, total] = [done, forecast.unwrap_or(most).min(most).max(done)]
                .map(|games| u64::try_from(games.saturating_sub(before)).unwrap_or(u64::MAX));
            self.monitor.set(done, total);
            if progress.capped() > 0 && !has_warned && start.elapsed() >= WARN_AFTER {
                has_warned = true;
                self.monitor.warn(format!(
                    "games are being capped at --max-rolls ({} so far) and count as unfinished; \
                     raise it to let them end, or lower it to give up sooner",
                    thousands(progress.capped())
                ));
            }
            self.monitor.control_flow()
        };
        self.monitor.start("games", 0);
        let outcome = self.simulation(plan).run_grid(&run.study.setups(), &mut parts, watch);
        let seconds = start.elapsed().as_secs_f64();
        run.parts = parts;
        self.save_checkpoint(run, &run.parts, folder);

        let kernels: Vec<_> = match outcome {
            Err(SimulateError::Cancelled) => return Err(RunError::Cancelled),
            outcome => outcome?.iter().map(ToString::to_string).collect(),
        };
        let (games, kernels) = (run.games().saturating_sub(before), kernels.join("+"));
        if games > 0 {
            self.monitor.say(
                Level::Info,
                format!(
                    "{} {} in {seconds:.2} s: {} games/s on {}, {kernels} kernel",
                    thousands(games),
                    if games == 1 { "game" } else { "games" },
                    abbreviated(games as f64 / seconds.max(1e-6)),
                    counted(self.threads as u64, "thread"),
                ),
            );
        }
        (run.stage, run.kernels) = (Stage::Played, Some(kernels));
        Ok(())
    }

    /// A failure is no reason to stop playing, so it gives a warning, and only the first in a row.
    fn save_checkpoint(&self, run: &Run, parts: &[Part], folder: Option<&Folder>) {
        let Some(folder) = folder else { return };
        let was_saved = folder.is_saved();
        let save = || folder.save_checkpoint(&record::checkpoint(run, parts));
        if let Some(error) = self.monitor.while_saving(save).err().filter(|_| was_saved) {
            self.monitor.warn(format!("the latest games are in no checkpoint: {error}"));
        }
    }
}
