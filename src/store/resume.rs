//! Going on with what a folder holds: its checkpoint, or else the finished run beneath that.

use std::path::Path;

use super::differences::differences;
use super::error::StoreError;
use super::folder::Folder;
use super::listing::Listing;
use super::run::Run;
use super::seal::Sealed;
use super::{RECORD, checkpoint_path, disk};

/// What `--resume` found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resumed {
    /// No run at all.
    Nothing,
    /// Games to build on.
    Progress,
    /// The very run that was asked for, with all its files as they were written.
    Finished,
}

impl Run {
    /// Takes over the games in `folder`, and with `any_seed` their seed too.
    pub fn resume(
        &mut self,
        folder: &Folder,
        any_seed: bool,
        warn: impl Fn(String),
    ) -> Result<Resumed, StoreError> {
        let (checkpoint, record) = (checkpoint_path(folder.path()), folder.path().join(RECORD));
        let mut unusable = None;
        if disk::exists(&checkpoint) {
            match self.take_over(&checkpoint, folder, any_seed) {
                Ok(_) => return Ok(Resumed::Progress),
                Err(error) => unusable = Some(error),
            }
        }
        if !disk::exists(&record) {
            return unusable.map_or(Ok(Resumed::Nothing), Err);
        }
        let is_same_plan = match (self.take_over(&record, folder, any_seed), &mut unusable) {
            (Ok(is_same_plan), _) => is_same_plan,
            (Err(error), None | Some(StoreError::Damaged { .. })) => return Err(error),
            (Err(error), unusable) => return Err(unusable.take().unwrap_or(error)),
        };
        // With --force, files that were edited are written afresh.
        let is_finished = is_same_plan && !folder.force && self.has_its_files_in(folder.path());
        match unusable {
            Some(error @ StoreError::Damaged { .. }) => {
                warn(format!("{error}; it is dropped, and the finished run is taken up"));
                disk::remove(&checkpoint)?;
            }
            Some(StoreError::OtherRun { folder: path, differences }) if !folder.force => {
                if !is_finished {
                    return Err(StoreError::OtherCheckpoint { folder: path, differences });
                }
                warn(format!("{} also holds an unfinished run: {differences}", path.display()));
            }
            Some(error) if !folder.force => return Err(error),
            _ => {}
        }
        Ok(if is_finished { Resumed::Finished } else { Resumed::Progress })
    }

    /// Takes the games of the run at `path`, which must be this one but for `--games`, and says
    /// whether those are the same too.
    fn take_over(
        &mut self,
        path: &Path,
        folder: &Folder,
        any_seed: bool,
    ) -> Result<bool, StoreError> {
        let stored = Self::trusted(&Sealed::read(path)?, path.ends_with(RECORD))?;
        let games = self.plan().map_or(0, |plan| plan.games);
        // Other games would move the bounds of every shard.
        let fits = self.shard().is_none() && stored.parts.iter().all(|p| p.games().end <= games);
        let mut found = differences(&stored, self);
        found.retain(|d| !(fits && d.setting == "--games" || any_seed && d.setting == "--seed"));
        if !found.is_empty() {
            let found: Vec<_> = found.iter().map(|d| d.describe("there", "here")).collect();
            let (folder, differences) = (folder.path().into(), found.join("; "));
            return Err(StoreError::OtherRun { folder, differences });
        }
        if let (Some(plan), Some(stored)) = (self.study.plan_mut(), stored.plan()) {
            plan.seed = stored.seed;
        }
        let is_same_plan = self.plan() == stored.plan();
        self.parts = stored.parts;
        self.exact_means = stored.exact_means.filter(|_| is_same_plan);
        Ok(is_same_plan)
    }

    fn has_its_files_in(&self, folder: &Path) -> bool {
        let has_all = |listing: Listing| self.file_names().iter().all(|n| listing.owns(folder, n));
        Listing::read(folder).is_some_and(has_all)
    }
}
