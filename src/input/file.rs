//! A board file's text, and the choice of its reader.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::draft::Draft;
use super::{InputError, Loaded, MAX_FILE_BYTES, ReadOptions, document, program, table};

pub(super) struct BoardFile {
    pub name: String,
    pub text: String,
}

impl BoardFile {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::from_stream(&path.to_string_lossy(), fs::File::open(path))
    }

    /// Takes one byte past the limit, which is enough to refuse even an endless stream.
    pub fn from_stream(name: &str, stream: io::Result<impl Read>) -> Result<Self, InputError> {
        let mut bytes = Vec::new();
        stream
            .and_then(|stream| stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| InputError::unreadable(name, &error))?;
        Self::decode(name, &bytes)
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        let too_large = || InputError::about(name, "the file is larger than the limit of 64 MiB");
        if bytes.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            let message = "this is not text in UTF-8, or in UTF-16 with a byte order mark; \
                       if it is a spreadsheet, save it as CSV";
            return Err(InputError::about(name, message));
        }
        if text.len() > MAX_FILE_BYTES {
            return Err(too_large());
        } else if text.trim().is_empty() {
            let message = "the file is empty; give it one jump a row, such as 4,14";
            return Err(InputError::about(name, message));
        }
        Ok(Self { name: name.into(), text: normalize(text) })
    }

    pub fn read(&self, options: &ReadOptions) -> Result<Loaded, InputError> {
        self.draft().finish(&self.name, &self.text, options)
    }

    /// All that the text says, not yet judged as a board.
    pub fn draft(&self) -> Draft {
        let (text, mut draft) = (&self.text, Draft::default());
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            draft.note(at, "some characters are not UTF-8, and are read as \u{fffd}");
        }
        let extension = Path::new(&self.name).extension().unwrap_or_default().to_string_lossy();
        let parsed = document::parse(text, &extension.to_lowercase());
        match &parsed {
            Some(Ok(tree)) => document::read(tree, &mut draft),
            Some(Err(error)) => draft.fault(error.at, &error.message),
            None => table::read(text, &mut draft),
        }
        let may_be_code = parsed.is_none_or(|parsed| parsed.is_err_and(|error| !error.is_final));
        let is_code = |&at: &usize| may_be_code && program::is_code(self.line_at(at), &extension);
        let code = draft.unread_places().find(is_code);
        if let Some(at) = code {
            draft.abort(at, program::ADVICE);
        }
        draft.resolve_sides();
        draft
    }

    fn line_at(&self, at: usize) -> &str {
        let start =
            self.text.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
        self.text[start..].lines().next().unwrap_or_default()
    }
}

/// The same lines without what copying and pasting adds: other line ends, no-break spaces and
/// Markdown's code fences.
fn normalize(mut text: Cow<str>) -> String {
    for (old, new) in [("\r\n", "\n"), ("\r", "\n"), ("\u{a0}", " ")] {
        if text.contains(old) {
            text = text.replace(old, new).into();
        }
    }
    if text.starts_with("```") {
        let inside = text.trim_start_matches(|c: char| c == '`' || c.is_alphabetic());
        text = inside.trim_end().trim_end_matches('`').to_owned().into();
    }
    text.into_owned()
}
