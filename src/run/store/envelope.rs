//! What every stored file shares: a JSON object with a format, its version and a checksum.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::disk;
use super::error::{Context, StoreError};

/// Raised whenever older code would misread a file, or `verify` needs to tell the two apart.
pub const FORMAT_VERSION: u64 = 2;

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
pub fn to_text(
    format: &str,
    format_version: u64,
    body: &impl Serialize,
) -> serde_json::Result<String> {
    let heading =
        Heading { format: format.into(), format_version, tool_version: TOOL_VERSION.into() };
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
    pub tool_version: String,
    is_intact: bool,
    text: String,
}

impl Envelope {
    pub fn read(path: &Path) -> Result<Self, StoreError> {
        let mut bytes = Vec::new();
        disk::open(path)?.read_to_end(&mut bytes).context("read", path)?;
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
    for (name, value) in members.iter().filter(|(name, _)| !UNCHECKED.contains(&name.as_str())) {
        let text = with_strings_marked(value.get());
        let kept = text.filter(|&(c, in_string)| in_string || !c.is_ascii_whitespace());
        hash.update(format!("{name}:{}\n", kept.map(|(c, _)| c).collect::<String>()));
    }
    disk::hex(hash)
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
