//! Which files of a folder are ours: those that its `run.json` lists, while they are unchanged.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::seal::Sealed;
use super::{GAMES, RECORD, REPORT, disk};
use crate::output::ResultFile;

/// The SHA-256 of each file of a run, by name.
pub type Digests = BTreeMap<String, String>;

/// Every name that a run can write, `run.json` last. Paths are made from these alone, never from
/// a name in a stored file.
pub fn result_names() -> Vec<&'static str> {
    ResultFile::ALL.iter().map(|file| file.file_name()).chain([GAMES, REPORT, RECORD]).collect()
}

/// The part of a `run.json` that names its files.
#[derive(Deserialize)]
pub struct Listing {
    files: Digests,
}

impl Listing {
    /// The listing in `folder`, if it has an intact one.
    pub fn read(folder: &Path) -> Option<Self> {
        let path = folder.join(RECORD);
        let sealed = disk::is_plain_file(&path).then(|| Sealed::read(&path).ok())??;
        sealed.check().and_then(|()| sealed.members()).ok()
    }

    /// Whether `name` in `folder` is the very file that the run wrote.
    pub fn owns(&self, folder: &Path, name: &str) -> bool {
        let path = folder.join(name);
        let is_unchanged = |listed: &String| disk::digest(&path).is_ok_and(|now| now == *listed);
        disk::is_plain_file(&path) && self.files.get(name).is_some_and(is_unchanged)
    }

    /// The files in `folder` that the run wrote, `run.json` last.
    pub fn owned(&self, folder: &Path) -> Vec<&'static str> {
        let names = result_names().into_iter();
        names.filter(|&name| name == RECORD || self.owns(folder, name)).collect()
    }
}
