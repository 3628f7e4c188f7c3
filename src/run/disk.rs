//! Single files that can be trusted. Writes outlast a power cut, errors name the path, and a stored
//! record is a JSON object with a format, its version and a checksum.

use std::collections::BTreeMap;
use std::fs::{self, File, FileType};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::error::{IoContext, StoreError};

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

fn hex(hash: Sha256) -> String {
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

/// Raised whenever older code would misread a file, or `verify` needs to tell the two apart.
pub const FORMAT_VERSION: u64 = 3;

pub const TOOL_VERSION: &str = env!("CARGO_PKG_VERSION");

/// Lists and objects nested deeper than this stay on one line.
const OPEN_LEVELS: usize = 2;

/// The members that the checksum leaves out. Equal runs may differ in `machine` alone.
const UNCHECKED: [&str; 2] = ["checksum", "machine"];

/// The members that every version of every format begins with.
#[derive(Serialize, Deserialize)]
struct Heading {
    format: String,
    format_version: u64,
    tool_version: String,
}

#[derive(Serialize)]
struct Whole<'a, T> {
    #[serde(flatten)]
    heading: Heading,
    #[serde(flatten)]
    body: &'a T,
}

/// The text of a stored file with the members of `body`.
pub fn to_text(format: &str, body: &impl Serialize) -> serde_json::Result<String> {
    let heading = Heading {
        format: format.into(),
        format_version: FORMAT_VERSION,
        tool_version: TOOL_VERSION.into(),
    };
    let mut text = indented(&serde_json::to_string(&Whole { heading, body })?);
    let checksum = checksum(&serde_json::from_str(&text)?);
    text.truncate(text.len() - "\n}".len());
    text.push_str(&format!(",\n  \"checksum\": \"{checksum}\"\n}}\n"));
    Ok(text)
}

/// A stored file of a version that this code reads.
pub struct Envelope {
    pub path: PathBuf,
    pub format: String,
    pub format_version: u64,
    pub tool_version: String,
    /// Of the text as it is, whatever the file states.
    pub checksum: String,
    is_intact: bool,
    text: String,
}

impl Envelope {
    pub fn read(path: &Path) -> Result<Self, StoreError> {
        let mut bytes = Vec::new();
        open(path)?.read_to_end(&mut bytes).context("read", path)?;
        let text = String::from_utf8(bytes).map_err(|error| StoreError::damaged(path, error))?;
        let damaged = |error| StoreError::damaged(path, error);
        let Heading { format, format_version, tool_version } =
            serde_json::from_str(&text).map_err(damaged)?;
        if format_version > FORMAT_VERSION {
            return Err(StoreError::NewerFormat {
                path: path.into(),
                found: format_version,
                known: FORMAT_VERSION,
                tool: tool_version,
            });
        }
        let members: Members = serde_json::from_str(&text).map_err(damaged)?;
        let checksum = checksum(&members);
        let stated = members.get("checksum").map(|value| value.get().trim_matches('"'));
        let is_intact = stated == Some(&checksum);
        let path = path.into();
        Ok(Self { path, format, format_version, tool_version, checksum, is_intact, text })
    }

    /// Refuses a file that has changed since it was written.
    pub fn check(&self) -> Result<(), StoreError> {
        if !self.is_intact {
            return Err(StoreError::damaged(&self.path, "its checksum does not match"));
        }
        Ok(())
    }

    /// Reads the members that `T` names.
    pub fn members<T: DeserializeOwned>(&self) -> Result<T, StoreError> {
        serde_json::from_str(&self.text).map_err(|error| StoreError::damaged(&self.path, error))
    }
}

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// It is taken over the text, so that it does not depend on the types that read the file, and
/// without the space between values, so that other line ends or indents do no harm.
fn checksum(members: &Members) -> String {
    let mut hash = Sha256::new();
    for (name, value) in members.iter().filter(|(name, _)| !UNCHECKED.contains(&name.as_str())) {
        let text = with_strings_marked(value.get());
        let kept = text.filter(|&(c, in_string)| in_string || !c.is_ascii_whitespace());
        hash.update(format!("{name}:{}\n", kept.map(|(c, _)| c).collect::<String>()));
    }
    hex(hash)
}

/// Compact JSON with a line for each member, board and scenario.
fn indented(json: &str) -> String {
    let (mut text, mut depth) = (String::with_capacity(json.len()), 0);
    for (c, in_string) in with_strings_marked(json) {
        depth += usize::from(!in_string && matches!(c, '[' | '{'));
        match c {
            _ if in_string || depth > OPEN_LEVELS => text.push(c),
            '[' | '{' | ',' => text += &format!("{c}\n{}", "  ".repeat(depth)),
            ']' | '}' => {
                text.truncate(text.trim_end().len());
                text += &format!("\n{}{c}", "  ".repeat(depth - 1));
            }
            ':' => text += ": ",
            _ => text.push(c),
        }
        depth -= usize::from(!in_string && matches!(c, ']' | '}'));
    }
    text
}

/// Each character, and whether it is inside a string.
fn with_strings_marked(json: &str) -> impl Iterator<Item = (char, bool)> {
    let (mut in_string, mut escaped) = (false, false);
    json.chars().map(move |c| {
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        (c, in_string)
    })
}
