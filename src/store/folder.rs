//! An output folder, held by one run.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::error::{Doing, StoreError};
use super::listing::{Digests, Listing, result_names};
use super::lock::Lock;
use super::switch::{settle, stage, switch};
use super::{RECORD, WORKSHOP, checkpoint_path, disk};
use crate::progress::Monitor;

/// A folder that this process alone writes to. Dropping it clears away all but a checkpoint.
pub struct Folder {
    path: PathBuf,
    pub(super) force: bool,
    is_saved: AtomicBool,
    _lock: Lock,
}

impl Folder {
    /// Creates and locks the folder, and repairs what a killed run left half done. With `force`,
    /// results may overwrite files that are not ours, and an unfinished run.
    pub fn open(path: &Path, force: bool) -> Result<Self, StoreError> {
        let new_folders: Vec<_> = path.ancestors().take_while(|path| !disk::exists(path)).collect();
        fs::create_dir_all(path).doing("create the folder", path)?;
        let lock = Lock::take(path).inspect_err(|_| {
            let _ = new_folders.iter().try_for_each(fs::remove_dir);
        })?;
        let folder = Self { path: path.into(), force, is_saved: false.into(), _lock: lock };
        // The lock shows only that the workshop can be written to.
        tempfile::tempfile_in(path).doing("write to", path)?;
        settle(path)?;
        disk::remove(&folder.draft())?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the last checkpoint was saved, and is still there.
    pub fn has_checkpoint(&self) -> bool {
        self.is_saved.load(Relaxed) && disk::exists(&checkpoint_path(&self.path))
    }

    /// Refuses if writing `names` and `run.json` would harm what is not ours. Otherwise gives
    /// the files that must make way.
    pub fn check_room_for(&self, names: &[&str]) -> Result<Vec<&'static str>, StoreError> {
        let ours = Listing::read(&self.path).map_or(Vec::new(), |run| run.owned(&self.path));
        let mut leaving = self.present();
        leaving.retain(|name| ours.contains(name) || names.contains(name) || *name == RECORD);
        let is_folder = |path: &PathBuf| disk::kind(path).is_some_and(|kind| kind.is_dir());
        if let Some(path) = leaving.iter().map(|name| self.path.join(name)).find(is_folder) {
            return Err(StoreError::InTheWay(path));
        }
        let names: Vec<_> = leaving.iter().copied().filter(|name| !ours.contains(name)).collect();
        if !names.is_empty() && !self.force {
            return Err(StoreError::NotOurs { folder: self.path.clone(), names });
        }
        Ok(leaving)
    }

    /// Replaces the checkpoint, atomically.
    pub fn save_checkpoint(&self, text: &str) -> Result<(), StoreError> {
        let draft = self.draft();
        let saved = disk::create(&draft, |out| out.write_all(text.as_bytes()))
            .and_then(|_| disk::rename(&draft, &checkpoint_path(&self.path)));
        disk::sync_folder(&self.path.join(WORKSHOP));
        self.is_saved.store(saved.is_ok(), Relaxed);
        saved.and(disk::remove(&draft))
    }

    /// Begins a new set of results. The earlier ones stay as they are until it is committed.
    pub fn stage(&self) -> Result<Staging<'_>, StoreError> {
        let stage = stage(&self.path);
        fs::create_dir(&stage).doing("create", &stage)?;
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
pub struct Staging<'a> {
    folder: &'a Folder,
    names: Vec<&'static str>,
    digests: Digests,
}

impl Staging<'_> {
    pub fn write(
        &mut self,
        name: &'static str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), StoreError> {
        let digest = disk::create(&stage(&self.folder.path).join(name), write)?;
        self.names.push(name);
        self.digests.insert(name.into(), digest);
        Ok(())
    }

    /// The files written so far, for `run.json` to list.
    pub fn digests(&self) -> &Digests {
        &self.digests
    }

    /// Puts the files in place, after `run.json` has been written as the last of them. Returns
    /// the files that look like results but are not ours, and so were left where they are.
    pub fn commit(self, monitor: &Monitor) -> Result<Vec<&'static str>, StoreError> {
        // Hours may have passed since the folder was first judged.
        let leaving = self.folder.check_room_for(&self.names)?;
        let path = &self.folder.path;
        monitor.while_saving(|| switch(path, &leaving, &self.names).and_then(|()| settle(path)))?;
        Ok(self.folder.present().into_iter().filter(|name| !self.names.contains(name)).collect())
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        // What cannot be settled now is settled, or reported, when the folder is next opened.
        let _ = settle(&self.folder.path);
    }
}
