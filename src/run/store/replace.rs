//! Putting one run's files in the place of another's.
//!
//! No system call swaps some files of a folder at once. So the earlier files step aside, their
//! `run.json` first, and the new ones step in, theirs last: the folder never holds files of two
//! runs, and has a `run.json` only when it is whole. That last move decides. [`recover`] undoes a
//! replacement that stopped before it, and tidies up after one that got past it.

use std::fs;
use std::path::{Path, PathBuf};

use super::disk;
use super::error::{Context, StoreError};
use super::manifest::Manifest;
use super::names::{RECORD, WORK_FOLDER, checkpoint_path, result_names};

/// Where the new files are written.
pub fn stage(folder: &Path) -> PathBuf {
    folder.join(WORK_FOLDER).join("new")
}

fn aside(folder: &Path) -> PathBuf {
    folder.join(WORK_FOLDER).join("old")
}

/// Whether a replacement has begun and was neither finished nor undone.
pub fn is_half_done(folder: &Path) -> bool {
    disk::exists(&aside(folder)) && disk::exists(&stage(folder).join(RECORD))
}

/// Replaces the files `leaving` with the staged files `entering`. Both have `run.json` last.
pub fn replace(folder: &Path, leaving: &[&str], entering: &[&str]) -> Result<(), StoreError> {
    let (stage, aside) = (stage(folder), aside(folder));
    disk::sync_folder(&stage);
    fs::create_dir(&aside).context("create", &aside)?;
    disk::sync_folder(&folder.join(WORK_FOLDER));
    let moves = moves(folder, leaving, entering);
    moves.iter().try_for_each(|(from, to)| disk::rename(from, to))?;
    disk::sync_folder(folder);
    Ok(())
}

fn moves(folder: &Path, leaving: &[&str], entering: &[&str]) -> Vec<(PathBuf, PathBuf)> {
    let out = leaving.iter().rev().map(|name| (folder.join(name), aside(folder).join(name)));
    out.chain(entering.iter().map(|name| (stage(folder).join(name), folder.join(name)))).collect()
}

/// Leaves the folder with one whole run and nothing staged. It can itself be stopped anywhere.
pub fn recover(folder: &Path) -> Result<(), StoreError> {
    let (stage, aside) = (stage(folder), aside(folder));
    for path in [&stage, &aside] {
        if disk::kind(path).is_some_and(|kind| !kind.is_dir()) {
            return Err(StoreError::InTheWay(path.clone()));
        }
    }
    if is_half_done(folder) {
        undo(folder)?;
    } else if disk::exists(&aside) {
        disk::remove(&checkpoint_path(folder))?;
    }
    disk::remove(&aside)?;
    disk::remove(&stage)
}

fn undo(folder: &Path) -> Result<(), StoreError> {
    let (stage, aside) = (stage(folder), aside(folder));
    let manifest = Manifest::read(&stage);
    for name in result_names() {
        let has_entered = !disk::exists(&stage.join(name))
            && manifest.as_ref().is_some_and(|manifest| manifest.owns(folder, name));
        if has_entered {
            disk::rename(&folder.join(name), &stage.join(name))?;
        }
    }
    for name in result_names().into_iter().filter(|name| disk::exists(&aside.join(name))) {
        if disk::exists(&folder.join(name)) {
            return Err(StoreError::InTheWay(folder.join(name)));
        }
        disk::rename(&aside.join(name), &folder.join(name))?;
    }
    disk::sync_folder(folder);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::run::store::envelope::to_text;
    use crate::run::store::manifest::Digests;

    const OLD: [&str; 4] = ["summary.csv", "seats.csv", "games.csv", RECORD];
    const NEW: [&str; 4] = ["summary.csv", "seats.csv", "jumps.csv", RECORD];

    /// `seats.csv` is the same in every run, so only its place tells whose it is.
    fn write_run(folder: &Path, names: &[&str], text: &str) {
        fs::create_dir_all(folder).unwrap();
        let write = |name: &&str| {
            let text = if *name == "seats.csv" { "same" } else { text };
            let digest = disk::create(&folder.join(name), |out| out.write_all(text.as_bytes()));
            (name.to_string(), digest.unwrap())
        };
        let files: Digests = names[..3].iter().map(write).collect();
        let record = to_text("test", 1, &BTreeMap::from([("files", files)])).unwrap();
        fs::write(folder.join(RECORD), record).unwrap();
    }

    fn contents(folder: &Path) -> Vec<Option<Vec<u8>>> {
        result_names().iter().map(|name| fs::read(folder.join(name)).ok()).collect()
    }

    #[test]
    fn a_replacement_stopped_after_any_move_recovers_to_one_whole_run() {
        let all = OLD.len() + NEW.len();
        for done in 0..=all {
            let temporary = tempfile::tempdir().unwrap();
            let folder = temporary.path();
            write_run(folder, &OLD, "old");
            write_run(&stage(folder), &NEW, "new");
            fs::write(checkpoint_path(folder), "progress").unwrap();
            let (old, new) = (contents(folder), contents(&stage(folder)));

            fs::create_dir(aside(folder)).unwrap();
            for (from, to) in &moves(folder, &OLD, &NEW)[..done] {
                fs::rename(from, to).unwrap();
            }
            assert_eq!(folder.join(RECORD).exists(), done == 0 || done == all, "{done}");

            recover(folder).unwrap();
            assert_eq!(contents(folder), if done == all { new } else { old }, "{done}");
            assert_eq!(checkpoint_path(folder).exists(), done < all, "{done}");
            assert!(!stage(folder).exists() && !aside(folder).exists(), "{done}");
        }
    }

    #[test]
    fn undoing_spares_a_file_that_appeared_meanwhile() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path();
        write_run(&aside(folder), &OLD, "old");
        write_run(&stage(folder), &NEW, "new");
        fs::write(folder.join("summary.csv"), "mine").unwrap();
        assert!(matches!(recover(folder), Err(StoreError::InTheWay(_))));
        assert_eq!(fs::read(folder.join("summary.csv")).unwrap(), b"mine");
        assert_eq!(fs::read(aside(folder).join("summary.csv")).unwrap(), b"old");
    }
}
