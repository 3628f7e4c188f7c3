//! Which files of a folder are ours: those that its `run.json` lists, while they are unchanged.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::disk;
use super::envelope::Envelope;
use super::names::RECORD;

/// The SHA-256 of each file of a run, by name.
pub type Digests = BTreeMap<String, String>;

/// The part of a `run.json` that names its files.
#[derive(Deserialize)]
pub struct Manifest {
    files: Digests,
}

impl Manifest {
    /// The manifest in `folder`, if it has an intact one.
    pub fn read(folder: &Path) -> Option<Self> {
        let path = folder.join(RECORD);
        let envelope = disk::is_plain_file(&path).then(|| Envelope::read(&path).ok())??;
        envelope.check().and_then(|()| envelope.members()).ok()
    }

    /// Whether `name` in `folder` is the very file that the run wrote.
    pub fn owns(&self, folder: &Path, name: &str) -> bool {
        let path = folder.join(name);
        let is_unchanged = |listed: &String| disk::digest(&path).is_ok_and(|now| now == *listed);
        disk::is_plain_file(&path) && self.files.get(name).is_some_and(is_unchanged)
    }
}
