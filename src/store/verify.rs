//! Holding a folder to the run that its `run.json` describes. Nothing here writes.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::error::{Doing, StoreError};
use super::first_difference::{CsvCheck, Match, in_tallies};
use super::listing::Digests;
use super::plausible::miscounted;
use super::results::Replay;
use super::run::Run;
use super::seal::TOOL_VERSION;
use super::{RECORD, REPORT, disk};
use crate::simulate::{FEWEST_FOR_PRECISION, Part};

/// What a folder claims.
pub struct Verifier {
    folder: PathBuf,
    parts: Vec<Part>,
    files: Digests,
    is_intact: bool,
    miscounted: Option<String>,
    /// The release that wrote it, if that is not this one.
    pub other_release: Option<String>,
}

impl Verifier {
    /// Also gives the run, with nothing played. A `run.json` that was changed is accepted as long
    /// as it can be played, because naming the changed count says more than a checksum.
    pub fn open(folder: &Path) -> Result<(Self, Run), StoreError> {
        let sealed = Run::finished_in(folder)?;
        let (run, files) = Run::claimed(&sealed, true)?;
        let verifier = Self {
            folder: folder.into(),
            miscounted: miscounted(&run, true),
            parts: run.parts,
            files,
            is_intact: sealed.check().is_ok(),
            other_release: Some(sealed.tool_version).filter(|release| release != TOOL_VERSION),
        };
        Ok((verifier, Run::new(run.study, run.per_game)))
    }

    /// A difference that shows without playing. Ask first: the plan may then be of any size.
    pub fn plain_difference(&self) -> Option<String> {
        Some(self.placed(RECORD, self.miscounted.as_ref()?))
    }

    /// The finished games that its release needed to stop at a precision.
    pub fn fewest_for_precision(&self) -> u64 {
        if self.other_release.as_deref() == Some("0.1.0") { 2 } else { FEWEST_FOR_PRECISION }
    }

    /// The files beside `run.json` that are compared. Another release may have written fewer.
    pub fn file_names(&self, run: &Run) -> Vec<&'static str> {
        let mut names = run.file_names();
        names.retain(|&name| self.other_release.is_none() || self.files.contains_key(name));
        names
    }

    /// The first difference from `run`, which has been played or solved and analysed.
    pub fn first_difference(
        &self,
        run: &Run,
        replay: &Replay,
    ) -> Result<Option<String>, StoreError> {
        if let Some(found) = self.in_record(run) {
            return Ok(Some(self.placed(RECORD, &found)));
        }
        for name in self.file_names(run) {
            if let Some(found) = self.in_file(name, run, replay)? {
                return Ok(Some(self.placed(name, &found)));
            }
        }
        Ok(None)
    }

    fn placed(&self, name: &str, difference: &str) -> String {
        format!("{}: {difference}", self.folder.join(name).display())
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
        // The report's looks may change from release to release, so it is not drawn again.
        if name != REPORT {
            let stored = BufReader::with_capacity(1 << 16, disk::open(&path)?);
            let closeness =
                if self.other_release.is_some() { Match::Figures } else { Match::Bytes };
            let found = CsvCheck::run(stored, closeness, |out| run.write_file(name, replay, out));
            let found = found.doing("check", &path)?;
            if found.is_some() || closeness == Match::Bytes {
                return Ok(found);
            }
        }
        let is_unchanged = self.files.get(name) == Some(&disk::digest(&path)?);
        Ok((!is_unchanged).then(|| "it has changed since it was written".into()))
    }
}
