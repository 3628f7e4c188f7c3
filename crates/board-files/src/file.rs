//! From the bytes of a file to its boards, each read or refused on its own.

use std::borrow::Cow;
use std::path::Path;

use ladders_engine::board::{Board, Jump, Layout, validate};

use crate::cell::{Form, has_digit};
use crate::draft::{Draft, Drafts, MOST_BOARDS, rename_advice, too_many_boards};
use crate::messages::{InputError, Lines, Note, shorten};
use crate::names::{self, Kind, is_among};
use crate::options::{ReadOptions, Renamer};
use crate::rows::{Rows, Sheet, SheetCell};
use crate::tree::{self, Value};
use crate::{document, table, workbook};

pub(crate) const MOST_BYTES: usize = 64 << 20;
/// Judging a board takes time for each of its squares.
const MOST_SQUARES: u64 = 200_000_000;

/// The boards of a file or a folder.
#[derive(Default)]
pub(crate) struct Contents {
    pub entries: Vec<Entry>,
    /// What holds for no one board.
    pub notes: Vec<Note>,
}

pub(crate) struct Entry {
    pub name: String,
    /// Its key, sheet or value in the column of boards, by which it can be picked too.
    pub label: Option<String>,
    pub board: Result<(Board, Vec<Note>), InputError>,
}

impl Contents {
    pub fn of(board: Board, notes: Vec<Note>) -> Self {
        let entry = Entry { name: board.name().into(), label: None, board: Ok((board, notes)) };
        Self { entries: vec![entry], notes: Vec::new() }
    }
}

/// A file's name without its folder and extension.
pub(crate) fn stem(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file that is decoded or unpacked, but not yet read.
pub(crate) struct File {
    /// What messages call it.
    name: String,
    /// What its board is called, unless that has a name of its own.
    stem: String,
    body: Body,
    /// Whether the user can look up a line in it.
    has_lines: bool,
}

enum Body {
    Text { text: String, is_undecoded: bool },
    Sheets(Vec<Sheet>),
}

/// What a text file or a sheet says.
struct Part<'a> {
    /// What messages call it.
    subject: String,
    /// The name of the file or the sheet.
    stem: &'a str,
    lines: Lines<'a>,
    drafts: Drafts,
}

impl File {
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        check_length(name, bytes.len())?;
        let body = match workbook::is_workbook(bytes) {
            true => Body::Sheets(workbook::sheets(name, bytes)?),
            false => decode(name, bytes)?,
        };
        Ok(Self { name: name.into(), stem: stem(name), body, has_lines: true })
    }

    /// A value of another program, as JSON. `{"sheets": {NAME: ROWS}}` stands for a workbook.
    pub fn of_value(name: &str, stem: String, json: &str) -> Result<Self, InputError> {
        check_length(name, json.len())?;
        let body = match sheets_in(json) {
            Some(sheets) => Body::Sheets(sheets),
            None => Body::Text { text: json.into(), is_undecoded: false },
        };
        Ok(Self { name: name.into(), stem, body, has_lines: false })
    }

    pub fn read(&self, options: &ReadOptions, renamer: &Renamer) -> Result<Contents, InputError> {
        let (mut parts, mut notes) = self.parts(renamer)?;
        let mut contents = if are_halves(&parts) {
            join_halves(&self.name, &self.stem, parts, options)?
        } else {
            self.label_sheets(&mut parts);
            self.judge(parts, options)?
        };
        notes.append(&mut contents.notes);
        Ok(Contents { notes, ..contents })
    }

    /// Its text, or each sheet that is meant as a board, and what is passed over.
    fn parts(&self, renamer: &Renamer) -> Result<(Vec<Part<'_>>, Vec<Note>), InputError> {
        let sheets = match &self.body {
            Body::Sheets(sheets) => sheets.iter().filter(|sheet| !sheet.cells.is_empty()),
            Body::Text { text, is_undecoded } => {
                let mut drafts = read_text(text, &self.name, renamer);
                if *is_undecoded {
                    let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
                    drafts
                        .top
                        .log
                        .note(at, "some characters are not UTF-8, and are read as \u{fffd}");
                    drafts
                        .boards
                        .iter_mut()
                        .chain([&mut drafts.top])
                        .for_each(Draft::refuse_undecoded);
                }
                let lines = if self.has_lines { Lines::of(text) } else { Lines::Hidden };
                let part = Part { subject: self.name.clone(), stem: &self.stem, lines, drafts };
                return Ok((vec![part], Vec::new()));
            }
        };
        let is_only_sheet = sheets.clone().filter(|sheet| !sheet.is_hidden).count() == 1;
        let (mut parts, mut notes, mut unknown_names) = (Vec::new(), Vec::new(), Vec::new());
        for sheet in sheets {
            let subject = format!("{}, sheet {}", self.name, sheet.name);
            if sheet.is_hidden {
                notes.push(Note::warning(&subject, "the sheet is hidden, and is passed over"));
                continue;
            }
            let drafts = table::read(Rows::Sheet(sheet), renamer);
            // The faults of an only sheet, or its size alone, say what there is to say.
            if drafts.shows_jumps() || is_only_sheet {
                parts.push(Part { subject, stem: &sheet.name, lines: Lines::Rows, drafts });
                continue;
            }
            let may_matter = |cell: &SheetCell| has_digit(&cell.text) || cell.form != Form::Literal;
            let mut note = Note::about(&subject, "the sheet shows no jumps, and is passed over");
            note.is_warning = sheet.cells.iter().any(may_matter);
            notes.push(note);
            unknown_names = drafts.top.unknown_names;
        }
        if parts.is_empty() {
            let advice = match unknown_names[..] {
                [] => "give each board a sheet with the columns from and to".into(),
                _ => rename_advice(unknown_names),
            };
            return Err(InputError::about(&self.name, format!("no sheet has jumps; {advice}")));
        }
        Ok((parts, notes))
    }

    fn label_sheets(&self, parts: &mut [Part]) {
        let Body::Sheets(_) = self.body else { return };
        let has_header = parts.iter().any(|part| part.drafts.top.lists_jumps);
        for Part { stem, drafts: Drafts { top, .. }, .. } in parts {
            top.label.get_or_insert_with(|| stem.to_string());
            if has_header && !top.lists_jumps {
                let advice = "add one if it is a board, and hide the sheet if it is not";
                top.log.warn(0, format!("unlike other sheets, this has no header; {advice}"));
            }
        }
    }

    fn judge(&self, parts: Vec<Part>, options: &ReadOptions) -> Result<Contents, InputError> {
        let (mut contents, mut groups) = (Contents::default(), Vec::new());
        for Part { subject, lines, drafts, .. } in parts {
            let (boards, notes) = drafts.into_boards(&subject, &lines)?;
            contents.notes.extend(notes);
            groups.push((subject, lines, boards));
        }
        let all = || groups.iter().flat_map(|(.., boards)| boards);
        let squares: u64 = all().map(|board| u64::from(board.squares_to_judge(options))).sum();
        let count = all().count();
        if count > MOST_BOARDS {
            return Err(InputError::about(&self.name, too_many_boards()));
        } else if squares > MOST_SQUARES {
            let problem =
                format!("the boards have more than the limit of {MOST_SQUARES} squares in all");
            return Err(InputError::about(&self.name, format!("{problem}; split the file")));
        }
        let expects_size = options.size.is_none() && all().any(Draft::has_size);

        for (subject, lines, boards) in groups {
            for mut draft in boards {
                let label = draft.label.take();
                let name = match (draft.name.take(), &label) {
                    (Some(name), _) if count == 1 || !name.is_empty() => name,
                    _ if count == 1 => self.stem.clone(),
                    (_, Some(label)) => label.clone(),
                    _ => format!("{}-{}", self.stem, contents.entries.len() + 1),
                };
                let subject: Cow<str> = match draft.at {
                    Some(_) => format!("{subject}, board {}", shorten(&name)).into(),
                    None => subject.as_str().into(),
                };
                if expects_size && !draft.has_size() {
                    draft
                        .log
                        .warn(draft.at.unwrap_or(0), "unlike others, this board gives no size");
                }
                let board = draft.judge(&subject, &lines, options, count > 1);
                let board = board.map(|(board, notes)| (board.named(&name), notes));
                contents.entries.push(Entry { name, label, board });
            }
        }
        Ok(contents)
    }
}

fn check_length(name: &str, length: usize) -> Result<(), InputError> {
    if length > MOST_BYTES {
        return Err(InputError::about(name, "it is larger than the limit of 64 MiB"));
    }
    Ok(())
}

fn decode(name: &str, bytes: &[u8]) -> Result<Body, InputError> {
    let (mut text, _, is_undecoded) = encoding_rs::UTF_8.decode(bytes);
    check_length(name, text.len())?;
    if text.contains('\0') {
        let message = "this is not text in UTF-8, or in UTF-16 with a byte order mark; if it is a \
                       spreadsheet, save it as CSV or .xlsx";
        return Err(InputError::about(name, message));
    } else if text.trim().is_empty() {
        return Err(InputError::about(
            name,
            "the file is empty; give it one jump a row, such as 4,14",
        ));
    }
    // Copying and pasting adds other line ends, no-break spaces and Markdown's code fences.
    for (old, new) in [("\r\n", "\n"), ("\r", "\n"), ("\u{a0}", " ")] {
        if text.contains(old) {
            text = text.replace(old, new).into();
        }
    }
    if text.starts_with("```") {
        let inside = text.trim_start_matches(|c: char| c == '`' || c.is_alphabetic());
        text = inside.trim_end().trim_end_matches('`').to_owned().into();
    }
    Ok(Body::Text { text: text.into_owned(), is_undecoded })
}

fn sheets_in(json: &str) -> Option<Vec<Sheet>> {
    if !json.starts_with(r#"{"sheets": {"#) {
        return None;
    }
    let root = tree::parse_json(json, 0).ok()?;
    let [sheets] = root.children() else { return None };
    let sheet = |rows: &Value| {
        let mut cells = Vec::new();
        for (row, values) in (0..).zip(rows.children()) {
            for (column, value) in
                (0..).zip(values.children()).filter(|(_, value)| !value.text().is_empty())
            {
                cells.push(SheetCell {
                    row,
                    column,
                    text: value.text().into(),
                    form: Form::Literal,
                });
            }
        }
        let is_table = rows.is_list() && rows.children().iter().all(Value::is_list);
        is_table.then(|| Sheet { name: rows.key.to_string(), is_hidden: false, cells })
    };
    sheets.children().iter().map(sheet).collect()
}

/// Reads a text with the reader that its content calls for.
fn read_text(text: &str, name: &str, renamer: &Renamer) -> Drafts {
    if let Some(drafts) = document::read_lines(text, renamer) {
        return drafts;
    }
    let extension =
        Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut drafts = Drafts::default();
    match tree::parse(text, &extension, &mut String::new()) {
        Some(Ok(mut root)) => {
            root.rename(renamer);
            return document::read(&root);
        }
        Some(Err(error)) => {
            drafts.top.log.fault(error.at, error.message);
            if error.is_final {
                return drafts;
            }
        }
        None => drafts = table::read(Rows::of_text(text), renamer),
    }
    // A program that cannot be read gets advice that fits.
    let log = &drafts.top.log;
    let warnings = log.warnings.iter().filter(|_| !drafts.shows_jumps());
    let mut unread = log.faults.iter().chain(warnings).filter_map(|&(at, _)| at);
    if let Some(at) = unread.find(|&at| is_code(line_at(text, at), &extension)) {
        let message = "this looks like program code, which is not run; copy the jumps into a file \
                       of their own, one a row such as 4,14, or as plain values such as \
                       `snakes = {17: 7}` and `ladders = [(4, 14)]`";
        drafts.top.log.is_aborted = false;
        drafts.top.log.abort(at, message);
    }
    drafts
}

fn line_at(text: &str, at: usize) -> &str {
    let start = text.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default().trim()
}

/// Whether a line that could not be read, in a file with that extension, is a program's.
fn is_code(line: &str, extension: &str) -> bool {
    const EXTENSIONS: &[&str] = &[
        "c", "cc", "cpp", "cs", "go", "h", "hpp", "java", "jl", "js", "kt", "m", "php", "py", "r",
        "rb", "rs", "swift", "ts",
    ];
    const KEYWORDS: &[&str] =
        &["import", "def", "function", "int", "package", "private", "public", "static", "using"];
    let has_call = line.match_indices('(').any(|(at, _)| {
        let before = line[..at].trim_end_matches(|c: char| c.is_alphabetic() || c == '_');
        before.len() < at && ["=", ".", "<-"].iter().any(|sign| before.trim_end().ends_with(sign))
    });
    let is_statement =
        line.contains('=') && ["];", "};", "] ="].iter().any(|end| line.contains(end));
    let has_keyword = line.split_once(' ').is_some_and(|(first, _)| KEYWORDS.contains(&first));
    let is_import = line.starts_with("from ") && line.contains(" import ");
    let is_data = is_among(extension, &["toml", "json", "yaml", "yml"]);
    is_among(extension, EXTENSIONS)
        || (!is_data && (has_call || is_statement || has_keyword || is_import))
}

/// The kinds that two names stand for, if one is named for snakes and one for ladders.
pub(crate) fn kinds_of_halves(stems: [&str; 2]) -> Option<[Kind; 2]> {
    let [first, second] = stems.map(|stem| Kind::named_by(names::parts(stem)));
    Some([first?, second?]).filter(|_| first != second)
}

/// The board, if two files are its snakes and its ladders. `name` is what messages call it.
pub(crate) fn read_halves(
    name: &str,
    stem: &str,
    files: &[File; 2],
    options: &ReadOptions,
    renamer: &Renamer,
) -> Result<Option<Contents>, InputError> {
    let mut halves = Vec::new();
    for file in files {
        let (parts, _) = file.parts(renamer)?;
        halves.extend(parts.into_iter().map(|part| Part { stem: &file.stem, ..part }));
    }
    if !are_halves(&halves) {
        return Ok(None);
    }
    join_halves(name, stem, halves, options).map(Some)
}

fn are_halves(parts: &[Part]) -> bool {
    let [first, second] = parts else { return false };
    let Some(kinds) = kinds_of_halves([first.stem, second.stem]) else { return false };
    parts.iter().zip(kinds).all(|(Part { stem, drafts, .. }, kind)| {
        let is_of_kind = |jump: &Jump| jump.is_ladder() == (kind == Kind::Ladder);
        // `more-snakes.csv` may be a whole board, but `snakes.csv` may not.
        drafts.boards.is_empty()
            && (Kind::from_word(stem).is_some() || drafts.top.jumps().iter().all(is_of_kind))
    })
}

/// Judges each half on its own, so that a fault has its line, and then the whole.
fn join_halves(
    name: &str,
    stem: &str,
    mut halves: Vec<Part>,
    options: &ReadOptions,
) -> Result<Contents, InputError> {
    let note = format!("{} and {} are read as one board", halves[0].stem, halves[1].stem);
    let mut notes = vec![Note::about(name, &note)];
    halves.iter_mut().for_each(|half| half.drafts.top.resolve_sides());
    let drafts = || halves.iter().map(|half| &half.drafts.top);
    let (size, goal) = (drafts().find_map(|half| half.size), drafts().find_map(|half| half.goal));
    let highest = drafts().filter_map(Draft::highest_square).max();

    let (mut layout, mut columns) = (Layout::new(0, [] as [Jump; 0]), None);
    for Part { subject, stem, lines, drafts: Drafts { top: mut draft, .. } } in halves {
        Kind::from_word(stem).into_iter().for_each(|kind| draft.require(kind));
        match size {
            Some((size, _)) => {
                draft.set_size(draft.size.map_or(0, |(_, at)| at), &size.to_string())
            }
            // Either half may bear out the usual size.
            None if options.size.is_none() => {
                draft.highest_plain = highest.map(|square| (square, 0))
            }
            None => {}
        }
        if let Some((goal, _)) = goal {
            draft.set_goal(draft.goal.map_or(0, |(_, at)| at), goal);
        }
        let (half, own_notes) = draft.judge(&subject, &lines, options, false)?;
        let part = half.layout();
        (layout.size, layout.goal) = (part.size, part.goal);
        layout.jumps.extend(&part.jumps);
        layout.miss_turns.extend(&part.miss_turns);
        layout.roll_again.extend(&part.roll_again);
        columns = columns.or(half.columns());
        notes.extend(own_notes);
    }
    let mut board = validate(&layout, options.chains)
        .and_then(|()| Board::from_layout(layout))
        .map_err(|error| InputError::about(name, &error.problems()[0]))?;
    if let Some(columns) = columns {
        board = board.with_columns(columns);
    }
    Ok(Contents::of(board.named(stem), notes))
}
