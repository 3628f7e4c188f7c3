//! Taking over stored games: those of a checkpoint or a finished run to go on from, and those of
//! shards to join.

use std::collections::BTreeSet;
use std::path::Path;

use ladders_engine::progress::{Level, Monitor, Reporting};
use ladders_engine::simulate::{Part, Shard};
use ladders_engine::text::thousands;

use super::differences::{Aspect, between_runs, describe};
use super::disk::{self, TOOL_VERSION};
use super::error::{IoContext, RunError, StoreError};
use super::folder::{Folder, Manifest, RECORD, checkpoint_path, intact_record};
use super::record::StoredRun;
use super::runner::Runner;
use super::state::{Run, Stage};

/// A refusal to merge lists no more than these.
const MOST_PROBLEMS: usize = 20;

/// Which seed a resumed run has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WhichSeed {
    /// Its own, which the stored run must have too.
    Own,
    Stored,
}

impl Runner<'_> {
    /// Takes over the games in a folder that holds this run, or this run with other
    /// [`games`](crate::simulate::Plan::games). Says whether the folder has its results already;
    /// [`compute`](Self::compute) then only gives the run its figures.
    pub fn resume(&self, run: &mut Run, folder: &Folder) -> Result<bool, RunError> {
        self.resume_with_seed(run, folder, WhichSeed::Own)
    }

    pub(crate) fn resume_with_seed(
        &self,
        run: &mut Run,
        folder: &Folder,
        seed: WhichSeed,
    ) -> Result<bool, RunError> {
        self.monitor.start("reading the folder", 0);
        let path = folder.path();
        folder.check_inputs(&self.claim_of(run))?;
        if !folder.has_checkpoint() && !disk::exists(&path.join(RECORD)) {
            return Ok(false);
        }
        let is_finished = self.take_latest(run, folder, seed).map_err(|error| match error {
            StoreError::Damaged { .. } => StoreError::NothingToResume(error.into()),
            error => error,
        })?;
        if is_finished {
            run.stage = Stage::Played;
            let note = format!("the run in {} is finished already", path.display());
            self.monitor.say(Level::Note, note);
        } else {
            drop_outdated_games(run, self.monitor);
            run.stage = Stage::Planned;
            run.home = Some(path.into());
            // The finished run is this one with fewer games, or one that the checkpoint's command
            // was allowed to replace.
            run.replaces = intact_record(path).map(|finished| finished.checksum);
            let note = format!("resuming after {} games", thousands(run.games()));
            self.monitor.say(Level::Note, note);
        }
        Ok(is_finished)
    }

    /// Takes the games of the checkpoint, or else those of the finished run beneath it. Says
    /// whether the folder's results are those of `run`.
    fn take_latest(
        &self,
        run: &mut Run,
        folder: &Folder,
        seed: WhichSeed,
    ) -> Result<bool, StoreError> {
        let path = folder.path();
        if !folder.has_checkpoint() {
            return self.take_finished(run, path, seed);
        }
        let taken =
            StoredRun::checkpoint_in(path).and_then(|stored| take_over(run, stored, path, seed));
        let Err(unusable) = taken else { return Ok(false) };
        if !disk::exists(&path.join(RECORD)) {
            return Err(unusable);
        }
        let is_damaged = matches!(unusable, StoreError::Damaged { .. });
        let is_finished = match self.take_finished(run, path, seed) {
            Ok(is_finished) => is_finished,
            Err(error) if is_damaged => return Err(error),
            Err(_) => return Err(unusable),
        };

        // The finished run will do. What is left to decide is the fate of the checkpoint.
        match unusable {
            StoreError::Damaged { .. } => {
                let warning =
                    format!("{unusable}; it is dropped, and the finished run is taken up");
                self.monitor.warn(warning);
                disk::remove(&checkpoint_path(path))?;
            }
            StoreError::OtherRun { differences, .. } if is_finished => {
                let path = path.display();
                self.monitor.warn(format!("{path} also holds an unfinished run: {differences}"));
            }
            _ if self.force => {}
            StoreError::OtherRun { folder, differences } => {
                return Err(StoreError::OtherCheckpoint { folder, differences });
            }
            error => return Err(error),
        }
        Ok(is_finished)
    }

    /// Takes the games of the finished run, and says whether its files can stay as they are.
    fn take_finished(
        &self,
        run: &mut Run,
        path: &Path,
        seed: WhichSeed,
    ) -> Result<bool, StoreError> {
        let stored = StoredRun::finished_in(path)?;
        // The screen would give today's verdicts, and the files those of their release.
        let has_old_verdicts = stored.envelope.tool_version != TOOL_VERSION
            && run.shard().is_none()
            && !run.study.request().requirements.is_empty();
        let is_same_plan = take_over(run, stored, path, seed)?;
        // With --force, files that were edited are written afresh.
        if !is_same_plan || self.force || has_old_verdicts || !run.outdated.is_empty() {
            return Ok(false);
        }
        let Some(manifest) = Manifest::read(path) else { return Ok(false) };
        Ok(run.file_names().iter().all(|name| manifest.owns(path, name)))
    }
}

/// Takes the games of `stored`, which must be `run` but for `--games`, and says whether those are
/// the same too.
fn take_over(
    run: &mut Run,
    stored: StoredRun,
    folder: &Path,
    seed: WhichSeed,
) -> Result<bool, StoreError> {
    let stored = stored.trusted()?;
    let games = run.plan().map_or(0, |plan| plan.games);
    // Other games would move the bounds of every shard.
    let games_may_differ =
        run.shard().is_none() && stored.parts.iter().all(|part| part.games().end <= games);
    let mut found = between_runs(&stored, run);
    found.retain(|difference| match difference.aspect {
        Aspect::Games => !games_may_differ,
        Aspect::Seed => seed == WhichSeed::Own,
        _ => true,
    });
    if let Some(differences) = describe(&found, "there", "here") {
        return Err(StoreError::OtherRun { folder: folder.into(), differences });
    }
    if let (Some(plan), Some(stored)) = (run.study.plan_mut(), stored.plan()) {
        plan.seed = stored.seed;
    }
    let is_same_plan = run.plan() == stored.plan();
    run.parts = stored.parts;
    run.outdated = stored.outdated;
    run.exact_means = if is_same_plan { stored.exact_means } else { None };
    Ok(is_same_plan)
}

/// Has the [outdated](Run::outdated) scenarios played again from their first game.
fn drop_outdated_games(run: &mut Run, monitor: &Monitor) {
    let Some(reason) = run.why_outdated() else { return };
    monitor.warn(format!("{reason}. So they are played again"));
    for index in std::mem::take(&mut run.outdated) {
        run.parts[index] = Part::default();
    }
    run.exact_means = None;
    run.stage = Stage::Planned;
}

/// One shard's games, by scenario.
struct Piece<'a> {
    folder: &'a Path,
    shard: Shard,
    parts: Vec<(usize, Part)>,
}

impl Runner<'_> {
    /// The whole run whose shards are in `folders`. The error lists all that is wrong with them.
    pub fn merge(&self, folders: &[impl AsRef<Path>]) -> Result<Run, RunError> {
        let mut run = join_shards(folders, self.monitor)?;
        self.compute(&mut run, None)?;
        Ok(run)
    }
}

/// The games of the whole run, not yet computed.
pub fn join_shards(folders: &[impl AsRef<Path>], monitor: &Monitor) -> Result<Run, StoreError> {
    monitor.start("reading the shards", 0);
    let mut first: Option<(&Path, Run)> = None;
    let (mut pieces, mut problems, mut outdated) = (Vec::new(), Vec::new(), BTreeSet::new());
    for folder in folders.iter().map(AsRef::as_ref) {
        match read_shard(folder) {
            Err(problem) => problems.push(problem),
            Ok((mut run, shard)) => {
                if let Some(first) = &first {
                    problems.extend(mismatch(first, (folder, &run)));
                }
                let parts = run.parts.iter_mut().map(std::mem::take).enumerate();
                let parts = parts.filter(|(_, part)| !part.games().is_empty()).collect();
                pieces.push(Piece { folder, shard, parts });
                outdated.append(&mut run.outdated);
                first.get_or_insert((folder, run));
            }
        }
    }
    pieces.sort_by_key(|piece| (piece.shard.count(), piece.shard.index()));
    problems.extend(overlaps(&pieces));
    // A folder that could not be read may be the very shard that seems to be missing.
    if pieces.len() == folders.len() {
        problems.extend(gaps(&pieces));
    }
    let Some((_, mut run)) = first.filter(|_| problems.is_empty()) else {
        return Err(refusal(problems));
    };

    run.outdated = outdated;
    join(&mut run, &pieces).map_err(|problem| refusal(vec![problem]))?;
    for Piece { folder, .. } in &pieces {
        let record = folder.join(RECORD);
        run.inputs.push(std::path::absolute(&record).context("read", &record)?);
    }
    drop_outdated_games(&mut run, monitor);
    Ok(run)
}

fn read_shard(folder: &Path) -> Result<(Run, Shard), String> {
    if disk::exists(&checkpoint_path(folder)) {
        return Err(StoreError::Unfinished(folder.into()).to_string());
    }
    let run = StoredRun::finished_in(folder).and_then(StoredRun::trusted);
    let run = run.map_err(|error| error.to_string())?;
    let whole = || format!("{} holds a whole run, not a shard of one", folder.display());
    let shard = run.shard().ok_or_else(whole)?;
    Ok((run, shard))
}

fn mismatch((a, first): &(&Path, Run), (b, other): (&Path, &Run)) -> Option<String> {
    let [in_a, in_b] = [a, b].map(|folder| format!("in {}", folder.display()));
    let mut found = between_runs(first, other);
    found.retain(|difference| difference.aspect != Aspect::Shard);
    Some(format!("these are shards of different runs: {}", describe(&found, &in_a, &in_b)?))
}

/// The repeats and overlaps among sorted pieces.
fn overlaps(pieces: &[Piece]) -> Vec<String> {
    let mut problems = Vec::new();
    for pair in pieces.windows(2) {
        let [(a, in_a), (b, in_b)] = [&pair[0], &pair[1]].map(|p| (p.shard, p.folder.display()));
        if a == b {
            problems.push(format!("shard {a} is repeated: it is in {in_a} and in {in_b}"));
        } else if a.count() != b.count() {
            problems.push(format!(
                "shard {a} in {in_a} and shard {b} in {in_b} are from different splits, \
                 whose shards overlap; give the shards of one split"
            ));
        }
    }
    problems
}

/// The shards that sorted pieces lack, if they are of one split.
fn gaps(pieces: &[Piece]) -> Vec<String> {
    let Some(count) = pieces.first().map(|piece| piece.shard.count()) else { return Vec::new() };
    if pieces.iter().any(|piece| piece.shard.count() != count) {
        return Vec::new();
    }
    let (mut problems, mut last) = (Vec::new(), 0);
    for next in pieces.iter().map(|piece| piece.shard.index()).chain([count + 1]) {
        let (from, to) = (last + 1, next - 1);
        if from == to {
            problems.push(format!("shard {to}/{count} is missing"));
        } else if from < to {
            problems.push(format!("shards {from}/{count} to {to}/{count} are missing"));
        }
        last = next;
    }
    problems
}

fn join(run: &mut Run, pieces: &[Piece]) -> Result<(), String> {
    let mut parts: Vec<_> = pieces
        .iter()
        .flat_map(|piece| piece.parts.iter().map(|(index, part)| (*index, part, piece.folder)))
        .collect();
    parts.retain(|(index, ..)| !run.outdated.contains(index));
    parts.sort_by_key(|(index, part, _)| (*index, part.games().start));
    for (index, part, folder) in parts {
        run.parts[index].join(part).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    if let Some(plan) = run.study.plan_mut() {
        plan.shard = None;
    }
    Ok(())
}

fn refusal(mut problems: Vec<String>) -> StoreError {
    if problems.len() > MOST_PROBLEMS {
        let more = problems.split_off(MOST_PROBLEMS).len();
        problems.push(format!("and {more} more"));
    }
    StoreError::Unmergeable(problems.iter().map(|problem| format!("- {problem}")).collect())
}
