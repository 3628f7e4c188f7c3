//! Going on with what a folder holds: its checkpoint, or else the finished run beneath that.

use std::path::Path;

use ladders_engine::progress::Level;
use ladders_engine::text::thousands;

use super::differences::{describe, differences};
use super::{Folder, Run, RunError, Runner};
use crate::run::store::disk;
use crate::run::store::error::StoreError;
use crate::run::store::manifest::Manifest;
use crate::run::store::names::{RECORD, checkpoint_path};
use crate::run::store::record::Stored;
use crate::run::store::run::Stage;

impl Runner<'_> {
    /// Takes over the games in a folder that holds this run, or this run with other
    /// [`games`](crate::simulate::Plan::games). Says whether the folder has its results already;
    /// [`compute`](Self::compute) then only gives the run its figures.
    pub fn resume(&self, run: &mut Run, folder: &Folder) -> Result<bool, RunError> {
        self.resume_with(run, folder, false)
    }

    /// With `any_seed`, the run takes the stored seed.
    pub(crate) fn resume_with(
        &self,
        run: &mut Run,
        folder: &Folder,
        any_seed: bool,
    ) -> Result<bool, RunError> {
        self.monitor.start("reading the folder", 0);
        if !folder.has_checkpoint() && !disk::exists(&folder.path().join(RECORD)) {
            return Ok(false);
        }
        let is_finished = self.take_latest(run, folder, any_seed).map_err(|error| match error {
            StoreError::Damaged { .. } => StoreError::NothingToResume(error.into()),
            error => error,
        })?;
        if is_finished {
            run.stage = Stage::Played;
            self.monitor.say(
                Level::Note,
                format!("the run in {} is finished already", folder.path().display()),
            );
        } else {
            (run.stage, run.home) = (Stage::Planned, Some(folder.path().into()));
            self.monitor
                .say(Level::Note, format!("resuming after {} games", thousands(run.games())));
        }
        Ok(is_finished)
    }

    fn take_latest(
        &self,
        run: &mut Run,
        folder: &Folder,
        any_seed: bool,
    ) -> Result<bool, StoreError> {
        let path = folder.path();
        let mut take =
            |stored: Result<Stored, _>| take_over(run, stored?.trusted()?, path, any_seed);
        let unusable = match folder.has_checkpoint().then(|| take(Stored::checkpoint_in(path))) {
            None => None,
            Some(Ok(_)) => return Ok(false),
            Some(Err(error)) if !disk::exists(&path.join(RECORD)) => return Err(error),
            Some(Err(error)) => Some(error),
        };
        let is_same_plan = match take(Stored::finished_in(path)) {
            Ok(is_same_plan) => is_same_plan,
            Err(error) => {
                return Err(unusable
                    .filter(|e| !matches!(e, StoreError::Damaged { .. }))
                    .unwrap_or(error));
            }
        };
        let has_all = |manifest: Manifest| run.file_names().iter().all(|n| manifest.owns(path, n));
        // With --force, files that were edited are written afresh.
        let is_finished = is_same_plan && !self.force && Manifest::read(path).is_some_and(has_all);
        match unusable {
            Some(error @ StoreError::Damaged { .. }) => {
                self.monitor
                    .warn(format!("{error}; it is dropped, and the finished run is taken up"));
                disk::remove(&checkpoint_path(path))?;
            }
            Some(StoreError::OtherRun { differences, .. }) if is_finished => {
                self.monitor.warn(format!(
                    "{} also holds an unfinished run: {differences}",
                    path.display()
                ));
            }
            Some(StoreError::OtherRun { folder, differences }) if !self.force => {
                return Err(StoreError::OtherCheckpoint { folder, differences });
            }
            Some(error) if !self.force => return Err(error),
            _ => {}
        }
        Ok(is_finished)
    }
}

/// Names what a run will lack because of the games that it took over.
pub(super) fn old_games_warning(run: &Run) -> Option<String> {
    let played = || run.scenarios().filter(|(_, part)| part.tally().finished > 0);
    let lacks_rolls =
        played().any(|(e, part)| !e.rolls_are_turns() && part.tally().rolls_histogram.is_none());
    let lacks_race = played().any(|(entry, part)| {
        let detail = part.tally().detail.as_ref();
        entry.setup().rules().players > 1 && detail.is_some_and(|detail| detail.race.is_none())
    });
    let lacking = match (lacks_rolls, lacks_race) {
        (false, false) => return None,
        (true, false) => "the distribution of rolls",
        (false, true) => "the race",
        (true, true) => "the distribution of rolls or the race",
    };
    Some(format!(
        "ladders 0.1.0 played some of these games, and did not count {lacking}. Those figures \
         are left empty; a fresh run of the same command has them"
    ))
}

/// Takes the games of `stored`, which must be `run` but for `--games`, and says whether those are
/// the same too.
fn take_over(
    run: &mut Run,
    stored: Run,
    folder: &Path,
    any_seed: bool,
) -> Result<bool, StoreError> {
    let games = run.plan().map_or(0, |plan| plan.games);
    // Other games would move the bounds of every shard.
    let fits = run.shard().is_none() && stored.parts.iter().all(|part| part.games().end <= games);
    let mut found = differences(&stored, run);
    found.retain(|d| !(fits && d.setting == "--games" || any_seed && d.setting == "--seed"));
    if let Some(differences) = describe(&found, "there", "here") {
        return Err(StoreError::OtherRun { folder: folder.into(), differences });
    }
    if let (Some(plan), Some(stored)) = (run.study.plan_mut(), stored.plan()) {
        plan.seed = stored.seed;
    }
    let is_same_plan = run.plan() == stored.plan();
    run.parts = stored.parts;
    run.exact_means = stored.exact_means.filter(|_| is_same_plan);
    Ok(is_same_plan)
}
