//! One writer to a folder. The system holds the lock, so it ends with the process.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::disk;
use super::error::{Context, StoreError};
use super::names::WORK_FOLDER;

const LOCK: &str = "lock";

/// The right to write to a folder, and to use the work folder inside it.
#[derive(Debug)]
pub struct Lock {
    work_folder: PathBuf,
    file: Option<File>,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, StoreError> {
        let work_folder = folder.join(WORK_FOLDER);
        match fs::create_dir(&work_folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            result => result.context("write to", folder)?,
        }
        let path = work_folder.join(LOCK);
        if disk::kind(&work_folder).is_some_and(|kind| !kind.is_dir()) {
            return Err(StoreError::InTheWay(work_folder));
        }
        if disk::kind(&path).is_some_and(|kind| !kind.is_file()) {
            return Err(StoreError::InTheWay(path));
        }
        // NFS locks only a file that is open for writing, so the folder itself will not do, and
        // Windows none that is open only to append.
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.context("write", &path)?;
        match file.try_lock() {
            Ok(()) if is_still_at(&file, &path) => Ok(Self { work_folder, file: Some(file) }),
            Ok(()) | Err(TryLockError::WouldBlock) => Err(StoreError::Busy(folder.into())),
            Err(TryLockError::Error(cause)) => {
                drop(Self { work_folder, file: Some(file) });
                Err(StoreError::NoLocks { folder: folder.into(), cause })
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.work_folder.join(LOCK));
        self.file = None;
        // This fails, as it should, while the work folder holds a checkpoint.
        let _ = fs::remove_dir(&self.work_folder);
    }
}

/// Clears away the lock of a process that is about to exit without dropping it.
pub fn release(folder: &Path) {
    drop(Lock { work_folder: folder.join(WORK_FOLDER), file: None });
}

/// The last holder may have removed the file between our opening and our locking it.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), fs::metadata(path)), (Ok(ours), Ok(there)) if ours.ino() == there.ino())
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    disk::exists(path)
}
