//! A run as a folder holds it: what was asked, and what has been played of it.

use std::path::Path;

use super::differences::differences;
use super::error::{Doing, StoreError};
use super::folder::Folder;
use super::listing::Digests;
use super::plausible::{impossible, miscounted};
use super::record::{self, CHECKPOINT, RUN, SHARD, SOLUTION};
use super::seal::Sealed;
use super::{RECORD, checkpoint_path, disk, switch};
use crate::analysis::{Entry, GridError, Study};
use crate::simulate::{Part, Plan, Shard};

/// A study with the games played so far.
pub struct Run {
    pub study: Study,
    /// Whether its files include `games.csv`.
    pub per_game: bool,
    /// One for each scenario.
    pub parts: Vec<Part>,
}

/// What `--resume` found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resumed {
    /// No run at all.
    Nothing,
    /// Games to build on.
    Progress,
    /// The very run that was asked for, with all its files.
    Finished,
}

impl Run {
    pub fn new(study: Study, per_game: bool) -> Self {
        Self { parts: vec![Part::default(); study.entries().len()], study, per_game }
    }

    /// How its games are played; none if it is solved.
    pub fn plan(&self) -> Option<&Plan> {
        self.study.plan()
    }

    pub fn shard(&self) -> Option<Shard> {
        self.plan()?.shard
    }

    /// The games played, of all scenarios.
    pub fn games(&self) -> u128 {
        self.parts.iter().map(|part| u128::from(part.tally().games())).sum()
    }

    /// Gives the study the tallies, from which it works out every figure.
    pub fn analyse(&mut self, threads: usize, progress: impl Fn() + Sync) {
        let tallies = self.parts.iter().map(|part| part.tally().clone()).collect();
        self.study.record_with(tallies, threads, progress);
    }

    /// Saves `parts` as what has been played of this run.
    pub fn save_checkpoint(&self, parts: &[Part], folder: &Folder) -> Result<(), StoreError> {
        folder.save_checkpoint(&record::write(CHECKPOINT, self, parts, Digests::new(), None))
    }

    /// The run in a folder: the unfinished one if there is one, else the finished one.
    pub fn stored_in(folder: &Folder) -> Result<Option<(Self, Resumed)>, StoreError> {
        let (checkpoint, record) = (checkpoint_path(folder.path()), folder.path().join(RECORD));
        let Some(path) = [&checkpoint, &record].into_iter().find(|path| disk::exists(path)) else {
            return Ok(None);
        };
        let is_finished = path == &record;
        let run = Self::trusted(&Sealed::read(path)?, is_finished)?;
        let has_files = run.file_names().iter().all(|name| disk::exists(&folder.path().join(name)));
        Ok(Some((
            run,
            if is_finished && has_files { Resumed::Finished } else { Resumed::Progress },
        )))
    }

    /// Takes over the games of `stored`, which must be this run or one of fewer games.
    pub fn take_over(&mut self, stored: Self, folder: &Folder) -> Result<(), StoreError> {
        let games = |run: &Self| run.plan().map(|plan| plan.games);
        // More games would move the bounds of every shard.
        let extends = games(self) > games(&stored) && self.shard().is_none();
        let mut found = differences(&stored, self);
        found.retain(|difference| !(extends && difference.setting == "--games"));
        if !found.is_empty() {
            let found: Vec<_> = found.iter().map(|d| d.describe("there", "here")).collect();
            let (folder, differences) = (folder.path().into(), found.join("; "));
            return Err(StoreError::OtherRun { folder, differences });
        }
        self.parts = stored.parts;
        Ok(())
    }

    /// The same grid and games under a changed plan.
    pub fn replanned(self, change: impl FnOnce(&mut Plan)) -> Result<Self, GridError> {
        let mut request = self.study.request().clone();
        request.plan.as_mut().map(change);
        Ok(Self { study: Study::new(request)?, ..self })
    }

    /// The finished run of a folder, which is only read.
    pub(super) fn finished_in(folder: &Path) -> Result<Sealed, StoreError> {
        std::fs::read_dir(folder).doing("read the folder", folder)?;
        if disk::exists(&folder.join(RECORD)) {
            Sealed::read(&folder.join(RECORD))
        } else if disk::exists(&checkpoint_path(folder)) || switch::is_half_done(folder) {
            Err(StoreError::Unfinished(folder.into()))
        } else {
            Err(StoreError::NoRun(folder.into()))
        }
    }

    /// The run in a file whose tallies will be built on.
    pub(super) fn trusted(sealed: &Sealed, is_finished: bool) -> Result<Self, StoreError> {
        sealed.check()?;
        let (run, _) = Self::claimed(sealed, is_finished)?;
        match miscounted(&run, is_finished).or_else(|| impossible(&run)) {
            Some(reason) => Err(StoreError::damaged(&sealed.path, reason)),
            None => Ok(run),
        }
    }

    /// The run in a file, whose tallies may be wrong.
    pub(super) fn claimed(
        sealed: &Sealed,
        is_finished: bool,
    ) -> Result<(Self, Digests), StoreError> {
        let (run, files) = record::read(sealed)?;
        let format = if is_finished { run.format() } else { CHECKPOINT };
        if sealed.format != format {
            let reason = format!("its format is {:?}, not {format:?}", sealed.format);
            return Err(StoreError::damaged(&sealed.path, reason));
        }
        Ok((run, files))
    }

    /// The format of its `run.json`.
    pub(super) fn format(&self) -> &'static str {
        match (self.plan(), self.shard()) {
            (None, _) => SOLUTION,
            (_, None) => RUN,
            (_, Some(_)) => SHARD,
        }
    }

    pub(super) fn scenarios(&self) -> impl Iterator<Item = (&Entry, &Part)> {
        self.study.entries().iter().zip(&self.parts)
    }
}
