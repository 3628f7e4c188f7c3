//! Holding a folder to the run that its `run.json` describes. Nothing here writes.

use std::io::BufReader;
use std::path::Path;

use ladders_engine::progress::Level;
use ladders_engine::simulate::Part;

use super::board_files::changed_board_files;
use super::compare::{CsvCheck, Match, in_tallies};
use super::{Run, RunError, Runner};
use crate::analysis::Entry;
use crate::run::store::disk;
use crate::run::store::envelope::TOOL_VERSION;
use crate::run::store::error::{Context, StoreError};
use crate::run::store::names::{RECORD, REPORT};
use crate::run::store::record::Stored;
use crate::run::store::validate::miscounted;

/// What [`Runner::verify`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// How many files the run has to compare.
    pub files: usize,
    /// The first difference, with its file and both values.
    pub difference: Option<String>,
}

impl Runner<'_> {
    /// Plays or solves the run in a folder again, and compares its tallies and files.
    pub fn verify(&self, path: impl AsRef<Path>) -> Result<Verdict, RunError> {
        self.monitor.start("reading the run", 0);
        let folder = path.as_ref();
        // A `run.json` that was changed is accepted as long as it can be played, because naming
        // the changed count says more than a checksum.
        let Stored { run: stored, files, envelope, .. } = Stored::finished_in(folder)?;
        let release = &envelope.tool_version;
        let closeness = if release == TOOL_VERSION { Match::Bytes } else { Match::Figures };
        let mut names = stored.file_names();
        names.retain(|&name| closeness == Match::Bytes || files.contains_key(name));
        let verdict = |found: Option<(&str, String)>| {
            let place = |(name, found)| format!("{}: {found}", folder.join(name).display());
            Ok(Verdict { files: names.len() + 1, difference: found.map(place) })
        };
        // This comes first, as the plan may then be of any size.
        if let Some(found) = miscounted(&stored, true) {
            return verdict(Some((RECORD, found)));
        }
        if closeness == Match::Figures {
            self.monitor.say(Level::Note, format!(
                "ladders {release} wrote this run, so its counts must match exactly, and its other \
                 figures to 8 digits"
            ));
        }
        changed_board_files(stored.study.request()).iter().for_each(|w| self.monitor.warn(w));

        let mut run = Run::new(stored.study).per_game(stored.per_game);
        let fewest_for_precision = if release == "0.1.0" { 2 } else { self.fewest_for_precision };
        let runner = Self { fewest_for_precision, ..*self };
        if let Some(plan) = run.plan().copied() {
            runner.play(&mut run, &plan, None)?;
            run.parts.iter_mut().zip(&stored.parts).for_each(|(a, b)| keep_counts_of(b, a));
        }
        runner.redo(&mut run)?;
        for ((entry, played), stored) in run.scenarios().zip(&stored.parts) {
            if let Some(found) = in_tallies(stored.tally(), played.tally()) {
                return verdict(Some((RECORD, format!("scenario {}, {found}", entry.label()))));
            }
        }
        if envelope.check().is_err() {
            let found = "the tallies are right, but it was changed: its checksum does not match";
            return verdict(Some((RECORD, found.into())));
        }
        for &name in &names {
            let found = self.in_file(&run, folder, name, closeness, files.get(name));
            self.check_cancelled()?;
            if let Some(mut found) = found? {
                let is_as_written =
                    || disk::digest(&folder.join(name)).ok().as_ref() == files.get(name);
                if release == "0.1.0" && has_long_games(&run) && is_as_written() {
                    found += ". The tallies are right and the file matches its checksum, but \
                              ladders 0.1.0 could get figures wrong past 32,767 turns; run it again";
                }
                return verdict(Some((name, found)));
            }
        }
        verdict(None)
    }

    fn in_file(
        &self,
        run: &Run,
        folder: &Path,
        name: &str,
        closeness: Match,
        digest: Option<&String>,
    ) -> Result<Option<String>, StoreError> {
        let path = folder.join(name);
        if !path.is_file() {
            return Ok(Some("the file is missing".into()));
        }
        // The report's looks may change from release to release, so it is not drawn again.
        if name != REPORT {
            let stored = BufReader::with_capacity(1 << 16, disk::open(&path)?);
            let found = CsvCheck::run(stored, closeness, |out| self.write_file(run, name, out));
            let found = found.context("check", &path)?;
            if found.is_some() || closeness == Match::Bytes {
                return Ok(found);
            }
        }
        let is_unchanged = digest == Some(&disk::digest(&path)?);
        Ok((!is_unchanged).then(|| "it has changed since it was written".into()))
    }
}

/// Whether some games are so long that they are counted in buckets.
fn has_long_games(run: &Run) -> bool {
    let is_long = |entry: &Entry| entry.histogram().last().is_some_and(|bin| bin.value > 32_767);
    run.study.entries().iter().any(is_long)
}

/// Leaves out what a run lacks because release 0.1.0 played some of its games.
fn keep_counts_of(stored: &Part, played: &mut Part) {
    let mut tally = played.tally().clone();
    tally.rolls_histogram.take_if(|_| stored.tally().rolls_histogram.is_none());
    if let Some(detail) = &mut tally.detail {
        detail.race.take_if(|_| stored.tally().race().is_none());
    }
    *played = Part::new(played.games().start, tally);
}
