//! The boards of a file or a folder, each read or refused on its own.

use std::path::Path;

use ladders_engine::text::did_you_mean;

use super::draft::{Draft, Split};
use super::file::{self, BoardFile};
use super::messages::{InputError, MOST_FAULTS, Note, shorten};
use super::words::has_digit;
use super::{Loaded, ReadOptions, halves, workbook};

/// The most boards in a file.
pub(super) const MOST_BOARDS: usize = 100_000;
/// Judging a board takes time for each of its squares.
const MOST_SQUARES: u64 = 200_000_000;
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct Contents {
    pub entries: Vec<Entry>,
    /// What holds for no one board.
    pub notes: Vec<Note>,
}

pub(super) struct Entry {
    pub name: String,
    /// Its key, sheet or value in the column of boards, by which it can be picked too.
    pub label: Option<String>,
    pub board: Result<Loaded, InputError>,
}

impl From<Loaded> for Contents {
    fn from(loaded: Loaded) -> Self {
        let entry = Entry { name: loaded.board.name().into(), label: None, board: Ok(loaded) };
        Self { entries: vec![entry], notes: Vec::new() }
    }
}

impl Contents {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, InputError> {
        Self::read(&path.to_string_lossy(), &file::bytes_at(path)?, options)
    }

    pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self, InputError> {
        file::check_length(name, bytes)?;
        if workbook::is_workbook(bytes) {
            return Self::of_workbook(name, bytes, options);
        }
        let file = BoardFile::decode(name, bytes)?;
        Self::of_drafts(name, vec![(&file, file.draft(Split::Allowed))], options)
    }

    fn of_workbook(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self, InputError> {
        let (sheets, mut notes) = workbook::sheets(name, bytes)?;
        let drafts = sheets.iter().map(|sheet| (sheet, sheet.draft(Split::Allowed)));
        let (mut drafts, others): (Vec<_>, Vec<_>) = drafts.partition(|(_, draft)| {
            draft.lists_jumps || !draft.jumps().is_empty() || draft.is_aborted
        });
        if drafts.is_empty() {
            // Its faults, or its size alone, say what there is to say.
            drafts.extend(others.into_iter().take(1).filter(|_| sheets.len() == 1));
        } else {
            notes.extend(others.iter().map(|(sheet, _)| {
                let note = Note::about(&sheet.name, "the sheet shows no jumps, and is passed over");
                if has_digit(&sheet.text) { note.warning() } else { note }
            }));
        }
        let halves = match drafts[..] {
            [] => {
                let advice = "give each board a sheet with the columns from and to";
                return Err(InputError::about(name, format!("no sheet has jumps; {advice}")));
            }
            [(first, _), (second, _)] => halves::read(name, [first, second], options)?,
            _ => None,
        };
        let has_header = drafts.iter().any(|(_, draft)| draft.lists_jumps);
        for (sheet, draft) in &mut drafts {
            draft.label.get_or_insert_with(|| sheet.stem.clone());
            if has_header && !draft.lists_jumps {
                let advice = "add one if it is a board, and hide the sheet if it is not";
                draft.warn(0, format!("unlike other sheets, this has no header; {advice}"));
            }
        }
        let mut contents = match halves {
            Some(loaded) => loaded.named(&file::stem(name)).into(),
            None => Self::of_drafts(name, drafts, options)?,
        };
        contents.notes.splice(0..0, notes);
        Ok(contents)
    }

    fn of_drafts(
        name: &str,
        drafts: Vec<(&BoardFile, Draft)>,
        options: &ReadOptions,
    ) -> Result<Self, InputError> {
        let (mut contents, mut files) = (Self::default(), Vec::new());
        for (file, draft) in drafts {
            let is_divided = draft.has_boards();
            let (boards, notes) = draft.into_boards(file)?;
            contents.notes.extend(notes);
            files.push((file, is_divided, boards));
        }
        let boards = || files.iter().flat_map(|(.., boards)| boards);
        let count = boards().count();
        let squares: u64 = boards().map(|board| u64::from(board.likely_size(options.size))).sum();
        if count > MOST_BOARDS || squares > MOST_SQUARES {
            return Err(InputError::about(name, too_many_boards()));
        }
        let needs_size = options.size.is_none() && boards().any(Draft::has_size);
        let stem = file::stem(name);
        for (file, is_divided, boards) in files {
            for mut draft in boards {
                let (label, number) = (draft.label.take(), contents.entries.len() + 1);
                let name = match (draft.name.take(), &label) {
                    (Some(name), _) if count == 1 || !name.is_empty() => name,
                    _ if count == 1 => stem.clone(),
                    (_, Some(label)) => label.clone(),
                    _ => format!("{stem}-{number}"),
                };
                let place = match is_divided {
                    true => format!("{}, board {}", file.name, shorten(&name)),
                    false => file.name.clone(),
                };
                if needs_size && !draft.has_size() {
                    draft.warn(draft.at.unwrap_or(0), "unlike others, this board gives no size");
                }
                draft.is_one_of_several = count > 1;
                let board = draft.finish(&place, &file.text, options);
                let board = board.map(|loaded| loaded.named(&name));
                contents.entries.push(Entry { name, label, board });
            }
        }
        Ok(contents)
    }

    /// Keeps the board of that name, in any letter case unless one has it exactly.
    pub fn pick(mut self, source: &str, name: &str) -> Result<Self, InputError> {
        let has_name = |entry: &Entry, is_same: &dyn Fn(&str) -> bool| {
            is_same(&entry.name) || entry.label.as_deref().is_some_and(is_same)
        };
        let lower_case = name.to_lowercase();
        let is_exact = |entry: &Entry| has_name(entry, &|own| own == name);
        let is_alike = |entry: &Entry| has_name(entry, &|own| own.to_lowercase() == lower_case);
        if self.entries.iter().any(is_exact) {
            self.entries.retain(is_exact);
        } else if self.entries.iter().any(is_alike) {
            self.entries.retain(is_alike);
        } else {
            let names = || self.entries.iter().map(|entry| entry.name.as_str());
            let first: Vec<_> = names().take(MOST_NAMED).map(shorten).collect();
            let more = if self.entries.len() > MOST_NAMED { " and more" } else { "" };
            let lower: Vec<_> = names().map(str::to_lowercase).collect();
            let known = format!("it has {}{more}", first.join(", "));
            let advice = did_you_mean(name, lower.iter().map(String::as_str), &known);
            return Err(InputError::about(source, format!("no board is called {name}; {advice}")));
        }
        if self.entries.len() > 1 {
            let message = format!("{} boards are called {name}; rename them", self.entries.len());
            return Err(InputError::about(source, message));
        }
        Ok(self)
    }

    /// The boards, of which the first has the notes on the whole. An invalid one is an error, or a
    /// warning if such are skipped and another is valid.
    pub fn into_boards(mut self, options: &ReadOptions) -> Result<Vec<Loaded>, InputError> {
        let skips = options.skip_invalid && self.entries.iter().any(|entry| entry.board.is_ok());
        let mut boards = Vec::with_capacity(self.entries.len());
        let mut refusal = InputError { faults: Vec::new(), has_more: false, notes: Vec::new() };
        for entry in self.entries {
            match entry.board {
                Ok(loaded) => boards.push(loaded),
                Err(error) if skips => self.notes.push(error.into_warning(&entry.name)),
                Err(_) if refusal.faults.len() >= MOST_FAULTS => refusal.has_more = true,
                Err(error) => {
                    refusal.faults.extend(error.faults);
                    refusal.notes.extend(error.notes);
                    refusal.has_more |= error.has_more;
                }
            }
        }
        refusal.has_more |= refusal.faults.len() > MOST_FAULTS;
        refusal.faults.truncate(MOST_FAULTS);
        match boards.first_mut() {
            Some(first) if refusal.faults.is_empty() => {
                first.notes.splice(0..0, self.notes.iter().map(Note::to_string));
                first.details.splice(0..0, self.notes);
                Ok(boards)
            }
            _ => Err(refusal),
        }
    }

    /// Adds what a further file gave. One that cannot be read counts as a board called `name`.
    pub fn add(&mut self, name: String, other: Result<Self, InputError>) {
        match other {
            Ok(other) => {
                self.entries.extend(other.entries);
                self.notes.extend(other.notes);
            }
            Err(error) => self.entries.push(Entry { name, label: None, board: Err(error) }),
        }
    }
}

pub(super) fn too_many_boards() -> String {
    format!(
        "there are more than the limit of {MOST_BOARDS} boards, or of {MOST_SQUARES} squares in \
         all; split the file"
    )
}
