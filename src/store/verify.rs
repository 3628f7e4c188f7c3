//! Holding a folder to the run that its `run.json` describes. Nothing here writes.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::error::{Doing, StoreError};
use super::first_difference::{CsvCheck, in_tallies};
use super::listing::Digests;
use super::results::Replay;
use super::run::Run;
use super::seal::Sealed;
use super::{RECORD, REPORT, disk};
use crate::simulate::Part;

/// What a folder claims.
pub struct Verifier {
    folder: PathBuf,
    parts: Vec<Part>,
    files: Digests,
    is_intact: bool,
}

impl Verifier {
    /// Also gives the run, with nothing played. A `run.json` that was changed is accepted as long
    /// as it can be played, because naming the changed count says more than a checksum.
    pub fn open(folder: &Path) -> Result<(Self, Run), StoreError> {
        let sealed: Sealed = Run::finished_in(folder)?;
        let (Run { study, per_game, parts }, files) = Run::claimed(&sealed, true)?;
        let is_intact = sealed.check().is_ok();
        Ok((Self { folder: folder.into(), parts, files, is_intact }, Run::new(study, per_game)))
    }

    /// The first difference from `run`, which has been played or solved and analysed.
    pub fn first_difference(
        &self,
        run: &Run,
        replay: &Replay,
    ) -> Result<Option<String>, StoreError> {
        if let Some(found) = self.in_record(run) {
            return Ok(Some(format!("{}: {found}", self.folder.join(RECORD).display())));
        }
        for name in run.file_names() {
            if let Some(found) = self.in_file(name, run, replay)? {
                return Ok(Some(format!("{}: {found}", self.folder.join(name).display())));
            }
        }
        Ok(None)
    }

    fn in_record(&self, run: &Run) -> Option<String> {
        let in_tallies = run.scenarios().zip(&self.parts).find_map(|((entry, played), stored)| {
            let found = in_tallies(stored.tally(), played.tally())?;
            Some(format!("scenario {}, {found}", entry.label()))
        });
        let changed = "the tallies are right, but it was changed: its checksum does not match";
        in_tallies.or_else(|| (!self.is_intact).then(|| changed.into()))
    }

    fn in_file(
        &self,
        name: &str,
        run: &Run,
        replay: &Replay,
    ) -> Result<Option<String>, StoreError> {
        let path = self.folder.join(name);
        if !path.is_file() {
            return Ok(Some("the file is missing".into()));
        }
        if name == REPORT {
            // Its looks may change from version to version, so it is not drawn again.
            let is_unchanged = self.files.get(name) == Some(&disk::digest(&path)?);
            return Ok((!is_unchanged).then(|| "it has changed since it was written".into()));
        }
        let stored = BufReader::with_capacity(1 << 16, disk::open(&path)?);
        CsvCheck::run(stored, |out| run.write_file(name, replay, out)).doing("check", &path)
    }
}
