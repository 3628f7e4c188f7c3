//! The files of `bench`. Each is checked before the first sample, and replaced whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::tables::{HEADING, Report};
use crate::cli::{Error, Result};
use crate::output::Format;

/// A file that can be written.
pub struct Destination(PathBuf);

impl Destination {
    pub fn baseline(path: PathBuf, force: bool) -> Result<Self> {
        Self::new(path, "\"ladders-bench\"", force)
    }

    /// The files of `--out`, in the order of [`write_folder`].
    pub fn folder(path: &Path, force: bool) -> Result<[Self; 4]> {
        let new = |name, mark| Self::new(path.join(name), mark, force);
        Ok([
            new("bench.csv", "case,group,")?,
            new("bench.json", "\"games/s\"")?,
            new("bench.md", HEADING)?,
            new("bench-samples.csv", "case,binary,")?,
        ])
    }

    /// A file that is there already must show `mark` near its start to be ours.
    fn new(path: PathBuf, mark: &str, force: bool) -> Result<Self> {
        let file = Self(path);
        if let Ok(metadata) = fs::metadata(&file.0) {
            if !metadata.is_file() {
                return Err(file.failure(io::Error::other("it is not a file")));
            }
            let mut start = Vec::new();
            let read = File::open(&file.0).and_then(|old| old.take(200).read_to_end(&mut start));
            if !(force || matches!(read, Ok(0)) || String::from_utf8_lossy(&start).contains(mark)) {
                let path = file.0.display();
                return Err(Error::new(format!(
                    "{path} was not written by bench; move it, or overwrite it with --force"
                )));
            }
        }
        file.draft().map_err(|error| file.failure(error))?;
        Ok(file)
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = std::path::absolute(&self.0)?.with_file_name("");
        fs::create_dir_all(&folder)?;
        // Made as any other file is, so that it gets the usual permissions.
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
    }

    pub fn write(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = self.draft().and_then(|draft| {
            let mut out = BufWriter::new(draft);
            write(&mut out)?;
            Ok(out.into_inner()?.persist(&self.0)?)
        });
        written.map(drop).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::new(format!("cannot write {}: {error}", self.0.display()))
    }
}

pub fn write_folder(
    [csv, json, markdown, samples]: [Destination; 4],
    report: &Report,
) -> Result<()> {
    csv.write(|out| report.write(Format::Csv, out))?;
    json.write(|out| report.write(Format::Json, out))?;
    markdown.write(|out| report.write_markdown(out))?;
    samples.write(|out| report.samples().write(Format::Csv, out))
}
