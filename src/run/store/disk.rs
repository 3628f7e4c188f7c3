//! File operations whose errors name the path, and whose results outlast a power cut.

use std::fs::{self, File, FileType};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::error::{Context, StoreError};

/// What is at `path`, without following a symbolic link.
pub fn kind(path: &Path) -> Option<FileType> {
    fs::symlink_metadata(path).ok().map(|metadata| metadata.file_type())
}

pub fn exists(path: &Path) -> bool {
    kind(path).is_some()
}

pub fn is_plain_file(path: &Path) -> bool {
    kind(path).is_some_and(|kind| kind.is_file())
}

/// Opens a file for reading, but not a pipe or a device, which might never end.
pub fn open(path: &Path) -> Result<File, StoreError> {
    if !fs::metadata(path).context("read", path)?.is_file() {
        return Err(StoreError::damaged(path, "it is not a file"));
    }
    File::open(path).context("read", path)
}

/// Writes and syncs a file that must not exist yet, and returns its SHA-256.
pub fn create(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<String, StoreError> {
    let written = File::create_new(path).and_then(|file| {
        let mut out = BufWriter::with_capacity(1 << 16, Hashing(&file, Sha256::new()));
        write(&mut out)?;
        let Hashing(_, hash) = out.into_inner()?;
        file.sync_all()?;
        Ok(hex(hash))
    });
    written.context("write", path)
}

/// A file's SHA-256, as `sha256sum` prints it.
pub fn digest(path: &Path) -> Result<String, StoreError> {
    let mut hashing = Hashing(io::sink(), Sha256::new());
    io::copy(&mut open(path)?, &mut hashing).context("read", path)?;
    Ok(hex(hashing.1))
}

pub fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn rename(from: &Path, to: &Path) -> Result<(), StoreError> {
    fs::rename(from, to).context("move", from)
}

/// Removes a file, a link or a whole folder, if it is there.
pub fn remove(path: &Path) -> Result<(), StoreError> {
    let is_folder = kind(path).is_some_and(|kind| kind.is_dir());
    match if is_folder { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.context("remove", path),
    }
}

/// Makes the renames in a folder durable, on the systems that can.
pub fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| folder.sync_all());
}

struct Hashing<W>(W, Sha256);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
