//! A run as a folder holds it: what was asked, and what has been played of it.

use std::path::Path;

use super::error::{Doing, StoreError};
use super::folder::Folder;
use super::listing::Digests;
use super::plausible::{impossible, miscounted};
use super::record::{self, CHECKPOINT, RUN, SHARD, SOLUTION};
use super::seal::Sealed;
use super::{RECORD, checkpoint_path, disk, switch};
use crate::analysis::{Entry, Study};
use crate::exact::Solution;
use crate::progress::Monitor;
use crate::simulate::{Part, Plan, Shard};

/// A study with the games played so far.
pub struct Run {
    pub study: Study,
    /// Whether its files include `games.csv`.
    pub per_game: bool,
    /// One for each scenario.
    pub parts: Vec<Part>,
    /// Those that this release stored with these very games, until the study has them.
    pub(super) exact_means: Option<Vec<Option<Solution>>>,
}

impl Run {
    pub fn new(study: Study, per_game: bool) -> Self {
        let parts = vec![Part::default(); study.entries().len()];
        Self { study, per_game, parts, exact_means: None }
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

    /// Gives the study the tallies, from which it works out every figure. After a cancel it lacks
    /// some exact means.
    pub fn analyse(&mut self, threads: usize, monitor: &Monitor) {
        let tallies: Vec<_> = self.parts.iter().map(|part| part.tally().clone()).collect();
        monitor.start("exact means", tallies.len() as u64);
        let solve = || self.study.exact_means(&tallies, threads, monitor, || monitor.advance(1));
        let means = self.exact_means.take().unwrap_or_else(solve);
        self.study.set_results(tallies, means, threads);
    }

    /// Refuses to begin afresh where an unfinished run, or another shard, would be lost.
    pub fn check_nothing_is_lost(&self, folder: &Folder) -> Result<(), StoreError> {
        let stored_shard = || {
            let sealed = Sealed::read(&folder.path().join(RECORD)).ok()?;
            (sealed.format == SHARD).then(|| record::read(&sealed).ok()?.0.shard())?
        };
        if folder.force {
            Ok(())
        } else if disk::exists(&checkpoint_path(folder.path())) {
            Err(StoreError::WouldLoseProgress(folder.path().into()))
        } else if let Some(ours) = self.shard()
            && let Some(shard) = stored_shard().filter(|&shard| shard != ours)
        {
            Err(StoreError::OtherShard { folder: folder.path().into(), shard })
        } else {
            Ok(())
        }
    }

    /// Saves `parts` as what has been played of this run.
    pub fn save_checkpoint(&self, parts: &[Part], folder: &Folder) -> Result<(), StoreError> {
        folder.save_checkpoint(&record::write(CHECKPOINT, self, parts, Digests::new(), None))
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
