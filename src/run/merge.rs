//! Joining the shards of a run.

use std::path::Path;

use ladders_engine::simulate::{Part, Shard};

use super::differences::{describe, differences};
use super::{Run, RunError, Runner};
use crate::run::store::disk;
use crate::run::store::error::StoreError;
use crate::run::store::names::checkpoint_path;
use crate::run::store::record::Stored;

const MOST_PROBLEMS: usize = 20;

/// One shard's games, by scenario.
struct Piece<'a> {
    folder: &'a Path,
    shard: Shard,
    parts: Vec<(usize, Part)>,
}

impl Runner<'_> {
    /// The whole run whose shards are in `folders`. The error lists all that is wrong with them.
    pub fn merge(&self, folders: &[impl AsRef<Path>]) -> Result<Run, RunError> {
        self.monitor.start("reading the shards", 0);
        let mut run = join_shards(folders)?;
        self.compute(&mut run, None).map(|()| run)
    }
}

/// The games of the whole run, not yet computed.
pub(crate) fn join_shards(folders: &[impl AsRef<Path>]) -> Result<Run, StoreError> {
    let mut first: Option<(&Path, Run)> = None;
    let (mut pieces, mut problems) = (Vec::new(), Vec::new());
    for folder in folders.iter().map(AsRef::as_ref) {
        match read(folder) {
            Err(problem) => problems.push(problem),
            Ok((mut run, shard)) => {
                problems.extend(first.as_ref().and_then(|first| mismatch(first, (folder, &run))));
                let parts = run.parts.iter_mut().map(std::mem::take).enumerate();
                let parts = parts.filter(|(_, part)| !part.games().is_empty()).collect();
                pieces.push(Piece { folder, shard, parts });
                first.get_or_insert((folder, run));
            }
        }
    }
    pieces.sort_by_key(|piece| (piece.shard.count(), piece.shard.index()));
    problems.extend(misfits(&pieces, pieces.len() == folders.len()));
    match first {
        Some((_, run)) if problems.is_empty() => join(run, &pieces).map_err(|p| refusal(vec![p])),
        _ => Err(refusal(problems)),
    }
}

fn read(folder: &Path) -> Result<(Run, Shard), String> {
    if disk::exists(&checkpoint_path(folder)) {
        return Err(StoreError::Unfinished(folder.into()).to_string());
    }
    let run = Stored::finished_in(folder).and_then(Stored::trusted);
    let run = run.map_err(|error| error.to_string())?;
    let whole = || format!("{} holds a whole run, not a shard of one", folder.display());
    let shard = run.shard().ok_or_else(whole)?;
    Ok((run, shard))
}

fn mismatch((a, first): &(&Path, Run), (b, other): (&Path, &Run)) -> Option<String> {
    let [in_a, in_b] = [a, b].map(|folder| format!("in {}", folder.display()));
    let mut found = differences(first, other);
    found.retain(|difference| difference.setting != "--shard");
    Some(format!("these are shards of different runs: {}", describe(&found, &in_a, &in_b)?))
}

/// The repeats, overlaps and gaps among sorted pieces. A folder that could not be read has been
/// named already, and may be the very shard that seems to be missing.
fn misfits(pieces: &[Piece], all_were_read: bool) -> Vec<String> {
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
    let is_one_split =
        |first: &&Piece| pieces.iter().all(|p| p.shard.count() == first.shard.count());
    if let Some(first) = pieces.first().filter(is_one_split).filter(|_| all_were_read) {
        let count = first.shard.count();
        let mut last = 0;
        for next in pieces.iter().map(|piece| piece.shard.index()).chain([count + 1]) {
            match (last + 1, next - 1) {
                (from, to) if from > to => {}
                (from, to) if from == to => problems.push(format!("shard {to}/{count} is missing")),
                (from, to) => {
                    problems.push(format!("shards {from}/{count} to {to}/{count} are missing"));
                }
            }
            last = next;
        }
    }
    problems
}

fn join(mut run: Run, pieces: &[Piece]) -> Result<Run, String> {
    let mut parts: Vec<_> = pieces
        .iter()
        .flat_map(|piece| piece.parts.iter().map(|(index, part)| (*index, part, piece.folder)))
        .collect();
    parts.sort_by_key(|(index, part, _)| (*index, part.games().start));
    for (index, part, folder) in parts {
        run.parts[index].join(part).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    if let Some(plan) = run.study.plan_mut() {
        plan.shard = None;
    }
    Ok(run)
}

fn refusal(mut problems: Vec<String>) -> StoreError {
    if problems.len() > MOST_PROBLEMS {
        let more = problems.split_off(MOST_PROBLEMS).len();
        problems.push(format!("and {more} more"));
    }
    StoreError::Unmergeable(problems.iter().map(|problem| format!("- {problem}")).collect())
}
