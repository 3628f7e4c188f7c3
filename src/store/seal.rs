//! What every stored file shares: a JSON object with a format, its version and a checksum.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::disk;
use super::error::{Doing, StoreError};
use super::layout::to_json;

/// Raised whenever older code would misread a file, or `verify` needs to tell the two apart.
pub const FORMAT_VERSION: u64 = 1;

pub const TOOL_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The members that the checksum leaves out. Equal runs may differ in `machine` alone.
const UNSEALED: [&str; 2] = ["checksum", "machine"];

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
pub fn seal(format: &str, body: &impl Serialize) -> serde_json::Result<String> {
    let heading = Heading {
        format: format.into(),
        format_version: FORMAT_VERSION,
        tool_version: TOOL_VERSION.into(),
    };
    let mut text = to_json(&Whole { heading, body })?;
    let checksum = checksum(&serde_json::from_str(&text)?);
    text.truncate(text.len() - "\n}".len());
    text.push_str(&format!(",\n  \"checksum\": \"{checksum}\"\n}}\n"));
    Ok(text)
}

/// A stored file of a version that this code reads.
pub struct Sealed {
    pub path: PathBuf,
    pub format: String,
    pub tool_version: String,
    is_intact: bool,
    text: String,
}

impl Sealed {
    pub fn read(path: &Path) -> Result<Self, StoreError> {
        let mut bytes = Vec::new();
        disk::open(path)?.read_to_end(&mut bytes).doing("read", path)?;
        let text = String::from_utf8(bytes).map_err(|error| StoreError::damaged(path, error))?;
        let damaged = |error| StoreError::damaged(path, error);
        let Heading { format, format_version: found, tool_version } =
            serde_json::from_str(&text).map_err(damaged)?;
        if found > FORMAT_VERSION {
            let (path, known, tool) = (path.into(), FORMAT_VERSION, tool_version);
            return Err(StoreError::NewerFormat { path, found, known, tool });
        }
        let members: Members = serde_json::from_str(&text).map_err(damaged)?;
        let stated = members.get("checksum").map(|value| value.get().trim_matches('"'));
        let is_intact = stated == Some(&checksum(&members));
        Ok(Self { path: path.into(), format, tool_version, is_intact, text })
    }

    /// Refuses a file that has changed since it was written.
    pub fn check(&self) -> Result<(), StoreError> {
        match self.is_intact {
            true => Ok(()),
            false => Err(StoreError::damaged(&self.path, "its checksum does not match")),
        }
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
    for (name, value) in members.iter().filter(|(name, _)| !UNSEALED.contains(&name.as_str())) {
        let (mut in_string, mut escaped) = (false, false);
        let mut is_loose_space = |byte: u8| {
            in_string ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            !in_string && byte.is_ascii_whitespace()
        };
        hash.update(format!("{name}:"));
        value.get().as_bytes().split(|&byte| is_loose_space(byte)).for_each(|run| hash.update(run));
        hash.update("\n");
    }
    disk::hex(hash)
}
