//! An output folder, held by one run.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use ladders_engine::progress::Monitor;

use super::disk;
use super::error::{Context, StoreError};
use super::lock::Lock;
use super::manifest::{Digests, Manifest};
use super::names::{RECORD, WORK_FOLDER, checkpoint_path, result_names};
use super::replace::{recover, replace, stage};

/// A folder that this process alone writes to. Dropping it clears away all but a checkpoint.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    pub(crate) opened: Instant,
    is_saved: AtomicBool,
    _lock: Lock,
}

impl Folder {
    /// Creates and locks the folder, and repairs what a killed run left half done.
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        let new_folders: Vec<_> = path.ancestors().take_while(|path| !disk::exists(path)).collect();
        fs::create_dir_all(path).context("create the folder", path)?;
        let lock = Lock::take(path).inspect_err(|_| {
            let _ = new_folders.iter().try_for_each(fs::remove_dir);
        })?;
        let folder =
            Self { path: path.into(), opened: Instant::now(), is_saved: false.into(), _lock: lock };
        // The lock shows only that the work folder can be written to.
        tempfile::tempfile_in(path).context("write to", path)?;
        recover(path)?;
        disk::remove(&folder.draft())?;
        Ok(folder)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the last checkpoint that this process tried to save was saved.
    pub(crate) fn is_saved(&self) -> bool {
        self.is_saved.load(Relaxed)
    }

    pub(crate) fn has_checkpoint(&self) -> bool {
        disk::exists(&checkpoint_path(&self.path))
    }

    /// Refuses if writing `names` and `run.json` would harm what is not ours, unless forced.
    /// Otherwise gives the files that must make way.
    pub(crate) fn check_room_for(
        &self,
        names: &[&str],
        force: bool,
    ) -> Result<Vec<&'static str>, StoreError> {
        let (mut ours, mut leaving) = (self.present(), self.present());
        let manifest = Manifest::read(&self.path);
        ours.retain(|&name| {
            manifest.as_ref().is_some_and(|m| name == RECORD || m.owns(&self.path, name))
        });
        leaving.retain(|name| ours.contains(name) || names.contains(name) || *name == RECORD);
        let is_folder = |path: &PathBuf| disk::kind(path).is_some_and(|kind| kind.is_dir());
        if let Some(path) = leaving.iter().map(|name| self.path.join(name)).find(is_folder) {
            return Err(StoreError::InTheWay(path));
        }
        let names: Vec<_> = leaving.iter().copied().filter(|name| !ours.contains(name)).collect();
        if !names.is_empty() && !force {
            return Err(StoreError::NotOurs { folder: self.path.clone(), names });
        }
        Ok(leaving)
    }

    /// Replaces the checkpoint, atomically.
    pub(crate) fn save_checkpoint(&self, text: &str) -> Result<(), StoreError> {
        let draft = self.draft();
        let saved = disk::create(&draft, |out| out.write_all(text.as_bytes()))
            .and_then(|_| disk::rename(&draft, &checkpoint_path(&self.path)));
        disk::sync_folder(&self.path.join(WORK_FOLDER));
        self.is_saved.store(saved.is_ok(), Relaxed);
        saved.and(disk::remove(&draft))
    }

    /// Begins a new set of results. The earlier ones stay as they are until it is committed.
    pub(crate) fn stage(&self) -> Result<Staging<'_>, StoreError> {
        let stage = stage(&self.path);
        fs::create_dir(&stage).context("create", &stage)?;
        Ok(Staging { folder: self, names: Vec::new(), digests: Digests::new() })
    }

    fn present(&self) -> Vec<&'static str> {
        result_names().into_iter().filter(|name| disk::exists(&self.path.join(name))).collect()
    }

    fn draft(&self) -> PathBuf {
        checkpoint_path(&self.path).with_extension("part")
    }
}

/// Result files that are written but not yet in place. Dropping it discards them.
pub(crate) struct Staging<'a> {
    folder: &'a Folder,
    names: Vec<&'static str>,
    /// The files written so far, for `run.json` to list.
    pub digests: Digests,
}

impl Staging<'_> {
    pub(crate) fn write(
        &mut self,
        name: &'static str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), StoreError> {
        let digest = disk::create(&stage(&self.folder.path).join(name), write)?;
        self.names.push(name);
        self.digests.insert(name.into(), digest);
        Ok(())
    }

    /// Opens a file that has been written.
    pub(crate) fn open(&self, name: &str) -> Result<fs::File, StoreError> {
        disk::open(&stage(&self.folder.path).join(name))
    }

    /// Puts the files in place, after `run.json` has been written as the last of them. Returns
    /// the files that look like results but are not ours, and so were left where they are.
    pub(crate) fn commit(
        self,
        force: bool,
        monitor: &Monitor,
    ) -> Result<Vec<&'static str>, StoreError> {
        // Hours may have passed since the folder was first judged.
        let leaving = self.folder.check_room_for(&self.names, force)?;
        let path = &self.folder.path;
        monitor
            .while_saving(|| replace(path, &leaving, &self.names).and_then(|()| recover(path)))?;
        Ok(self.folder.present().into_iter().filter(|name| !self.names.contains(name)).collect())
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        // What cannot be recovered now is recovered, or reported, when the folder is next opened.
        let _ = recover(&self.folder.path);
    }
}
