//! A board file's text, and the choice of its reader.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::draft::{Draft, Split};
use super::messages::Text;
use super::{InputError, MAX_FILE_BYTES, document, program, table};

pub(super) fn bytes_at(path: &Path) -> Result<Vec<u8>, InputError> {
    bytes_of(&path.to_string_lossy(), fs::File::open(path))
}

/// Takes one byte past the limit, which is enough to refuse even an endless stream.
pub(super) fn bytes_of(name: &str, stream: io::Result<impl Read>) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    stream
        .and_then(|stream| stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::unreadable(name, &error))?;
    check_length(name, &bytes).map(|()| bytes)
}

pub(super) fn check_length(name: &str, bytes: &[u8]) -> Result<(), InputError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(InputError::about(name, "the file is larger than the limit of 64 MiB"));
    }
    Ok(())
}

pub(super) fn stem(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A text file, or a sheet of a workbook.
pub(super) struct BoardFile {
    /// What messages call it.
    pub name: String,
    /// Its name without folder and extension, or the sheet's.
    pub stem: String,
    pub text: Text,
    pub is_sheet: bool,
}

impl BoardFile {
    pub fn of_sheet(workbook: &str, sheet: String, table: String) -> Self {
        let name = format!("{workbook}, sheet {sheet}");
        Self { name, stem: sheet, text: Text::new(table), is_sheet: true }
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            let message = "this is not text in UTF-8, or in UTF-16 with a byte order mark; \
                       if it is a spreadsheet, save it as CSV or .xlsx";
            return Err(InputError::about(name, message));
        }
        check_length(name, text.as_bytes())?;
        if text.trim().is_empty() {
            let message = "the file is empty; give it one jump a row, such as 4,14";
            return Err(InputError::about(name, message));
        }
        let text = Text::new(normalize(text));
        Ok(Self { name: name.into(), stem: stem(name), text, is_sheet: false })
    }

    /// Its name without the folder.
    pub fn short_name(&self) -> Cow<'_, str> {
        Path::new(&self.name).file_name().unwrap_or_default().to_string_lossy()
    }

    /// All that the text says, not yet judged as boards.
    pub fn draft(&self, split: Split) -> Draft {
        let mut draft = Draft::new(split);
        if let Some(at) = self.text.find(char::REPLACEMENT_CHARACTER) {
            draft.note(at, "some characters are not UTF-8, and are read as \u{fffd}");
        }
        if self.is_sheet {
            table::read(&self.text, &mut draft);
        } else if !document::read_lines(&self.text, &mut draft) {
            self.read_text(&mut draft);
        }
        if let Split::Wanted(field) = draft.split {
            return self.draft(Split::By(field));
        }
        draft.resolve_sides();
        draft
    }

    fn read_text(&self, draft: &mut Draft) {
        let extension = Path::new(&self.name).extension().unwrap_or_default().to_string_lossy();
        let parsed = document::parse(&self.text, &extension.to_lowercase());
        match &parsed {
            Some(Ok(tree)) => document::read(tree, draft),
            Some(Err(error)) => draft.fault(error.at, &error.message),
            None => table::read(&self.text, draft),
        }
        let may_be_code = parsed.is_none_or(|parsed| parsed.is_err_and(|error| !error.is_final));
        let is_code = |&at: &usize| may_be_code && program::is_code(self.line_at(at), &extension);
        let code = draft.unread_places().find(is_code);
        if let Some(at) = code {
            draft.abort(at, program::ADVICE);
        }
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
