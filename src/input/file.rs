//! The bytes of a file or a stream.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{InputError, Loaded, MAX_FILE_BYTES, ReadOptions, read};

pub(super) fn unreadable(name: &str, error: &io::Error) -> InputError {
    InputError::about(name, &format!("it cannot be read: {error}"))
}

pub(super) fn read_file(path: &Path, options: &ReadOptions) -> Result<Loaded, InputError> {
    let name = path.to_string_lossy();
    read(&name, &bytes_of(&name, File::open(path))?, options)
}

/// Takes one byte past the limit, which is enough to refuse even an endless stream.
pub(super) fn bytes_of(name: &str, stream: io::Result<impl Read>) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    stream
        .and_then(|stream| stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(name, &error))?;
    bytes.shrink_to_fit();
    Ok(bytes)
}
