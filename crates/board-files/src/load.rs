//! Where boards come from: a built-in name, a file, a folder, standard input or another program.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ladders_engine::board::{Board, validate};
use ladders_engine::text::did_you_mean;

use crate::file::{self, Contents, Entry, File};
use crate::messages::{InputError, Note, listed, merge_repeats, shorten};
use crate::names::{is_among, is_same};
use crate::options::{ReadOptions, Renamer};

/// The files that a folder stands for.
const EXTENSIONS: &[&str] = &["toml", "json", "jsonc", "yaml", "yml", "csv", "tsv", "txt"];
/// Beside other board files these are often their source, so they count only where none is.
const COLLECTIONS: &[&str] = &["xlsx", "ods", "jsonl", "ndjson"];

/// Boards, and what there is to say about reading them. A note or a warning is one line that names
/// its file and is safe to print on a terminal. One that holds for several files is given once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Boards {
    /// In the order of the arguments and of each file.
    pub boards: Vec<Board>,
    /// Why these may not be the boards that were meant.
    pub warnings: Vec<String>,
    /// What else was assumed or passed over.
    pub notes: Vec<String>,
    /// Every file on disk that was read, also where its boards were left out.
    #[doc(hidden)]
    pub files: Vec<PathBuf>,
    /// The first argument.
    source: String,
}

impl Boards {
    /// The board, if there is just one. The error says how to pick one.
    pub fn into_only(self) -> Result<Board, InputError> {
        let boards = match <[Board; 1]>::try_from(self.boards) {
            Ok([board]) => return Ok(board),
            Err(boards) => boards,
        };
        let name = boards.first().map(|first| shorten(first.name())).unwrap_or_default();
        let file = if self.files.is_empty() { "FILE" } else { &self.source };
        let advice = format!("pick one, as in '{file}#{name}', or use compare or solve");
        Err(InputError::about(&self.source, format!("it holds {} boards; {advice}", boards.len())))
    }
}

/// Reads the bytes of a file called `name`, which give at least one board. The content decides the
/// format; the name's extension only settles doubt.
///
/// ```
/// use ladders_board_files::{ReadOptions, read};
///
/// let table = b"board,size,from,to\nSea,30,3,22\nSea,30,17,4\nSky,40,9,31\n";
/// let boards = read("all.csv", table, &ReadOptions::default())?.boards;
/// assert_eq!(boards[1], ladders_engine::Board::new(40, [(9, 31)])?.named("Sky"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Boards, InputError> {
    let loader = Loader::new(&[], options);
    let contents = File::new(name, bytes)?.read(options, &loader.renamer)?;
    loader.finish(name, contents)
}

/// Loads what command-line arguments name: one of the `builtins`, the boards of a file, those of
/// every board file in a folder, or those of standard input for `-`. `FILE#NAME` picks one.
///
/// An argument may also be the name of one of `values`, which another program gives as JSON.
pub fn load(
    arguments: &[impl AsRef<OsStr>],
    builtins: &[Board],
    values: &[(String, String)],
    options: &ReadOptions,
) -> Result<Boards, InputError> {
    let arguments: Vec<&OsStr> = arguments.iter().map(AsRef::as_ref).collect();
    if arguments.iter().filter(|&&argument| argument == "-").count() > 1 {
        return Err(InputError::about("stdin", "standard input is read once: give - only once"));
    }
    let values: HashMap<&OsStr, _> =
        values.iter().map(|(name, json)| (name.as_ref(), json)).collect();
    let (mut loader, mut all) = (Loader::new(builtins, options), Contents::default());
    for (number, &argument) in (1..).zip(&arguments) {
        let name = argument.to_string_lossy();
        let contents = match values.get(argument) {
            Some(json) => File::of_value(&name, format!("board-{number}"), json)
                .and_then(|file| file.read(options, &loader.renamer)),
            None => loader.argument(argument),
        };
        add(&mut all, &name, contents);
    }
    loader.finish(&arguments.first().copied().unwrap_or_default().to_string_lossy(), all)
}

/// Adds what a further file gave. One that cannot be read counts as a board called `name`.
fn add(all: &mut Contents, name: &str, more: Result<Contents, InputError>) {
    match more {
        Ok(more) => {
            all.entries.extend(more.entries);
            all.notes.extend(more.notes);
        }
        Err(error) => all.entries.push(Entry { name: name.into(), label: None, board: Err(error) }),
    }
}

struct Loader<'a> {
    builtins: &'a [Board],
    options: &'a ReadOptions,
    renamer: Renamer<'a>,
    files: Vec<PathBuf>,
}

impl<'a> Loader<'a> {
    fn new(builtins: &'a [Board], options: &'a ReadOptions) -> Self {
        Self { builtins, options, renamer: Renamer::new(options), files: Vec::new() }
    }

    fn argument(&mut self, argument: &OsStr) -> Result<Contents, InputError> {
        let (path, text) = (Path::new(argument), argument.to_string_lossy());
        if argument == "-" {
            return open("stdin", Ok(io::stdin().lock()))?.read(self.options, &self.renamer);
        } else if let Some(board) =
            self.builtins.iter().find(|board| board.name().eq_ignore_ascii_case(&text))
        {
            return self.builtin(board, path);
        } else if !matches!(path.try_exists(), Ok(false)) {
            return self.on_disk(path);
        }
        // Both the path and the name may hold a `#`.
        let mut splits = text.rmatch_indices('#').map(|(at, _)| (&text[..at], &text[at + 1..]));
        if let Some((path, name)) = splits.find(|(path, _)| Path::new(path).exists()) {
            return pick(self.on_disk(Path::new(path))?, path, name);
        }
        let builtins: Vec<_> = self.builtins.iter().map(Board::name).collect();
        let mut advice = did_you_mean(&text, builtins.iter().copied(), "");
        if advice.is_empty() {
            advice = format!("the built-in boards are {}", builtins.join(", "));
        }
        Err(InputError::about(
            &text,
            format!("there is no such file, folder or built-in board; {advice}"),
        ))
    }

    fn builtin(&self, board: &Board, path: &Path) -> Result<Contents, InputError> {
        let (name, size) = (path.to_string_lossy(), board.size());
        validate(board.layout(), self.options.chains)
            .map_err(|error| InputError::about(board.name(), error))?;
        let mut notes = Vec::new();
        if path.exists() {
            notes.push(format!("this is the built-in board; write ./{name} for your own"));
        }
        if let Some(flag) = self.options.size.filter(|&flag| flag != size) {
            notes.push(format!("the board's size of {size} is used, not --size {flag}"));
        }
        Ok(Contents::of(board.clone(), notes.iter().map(|note| Note::about(&name, note)).collect()))
    }

    fn on_disk(&mut self, path: &Path) -> Result<Contents, InputError> {
        if path.is_dir() {
            return self.folder(path);
        }
        self.files.push(path.into());
        open_path(path)?.read(self.options, &self.renamer)
    }

    fn folder(&mut self, folder: &Path) -> Result<Contents, InputError> {
        let name = folder.to_string_lossy();
        let mut paths: Vec<PathBuf> = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .map_err(|error| InputError::unreadable(&name, &error))?;
        paths.sort();
        let is_present = |extensions: &&[&str]| paths.iter().any(|path| ends_in(path, extensions));
        let Some(extensions) = [EXTENSIONS, COLLECTIONS].into_iter().find(is_present) else {
            let extensions = [EXTENSIONS, COLLECTIONS].concat().join(", .");
            return Err(InputError::about(
                &name,
                format!("the folder has no file that ends in .{extensions}"),
            ));
        };
        let (files, others): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| ends_in(path, extensions));
        let (collections, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|path| ends_in(path, COLLECTIONS));

        let mut all = Contents::default();
        let names = |paths: &[PathBuf]| listed(paths.iter().map(|path| file_name(path)));
        if !others.is_empty() {
            all.notes.push(Note::about(
                &name,
                &format!("passed over, as no board files: {}", names(&others)),
            ));
        }
        if !collections.is_empty() {
            let message = format!("passed over unless given by name: {}", names(&collections));
            all.notes.push(Note::warning(&name, &message));
        }
        self.files.extend_from_slice(&files);
        if let Some(whole) = self.halves(folder, &files)? {
            all.entries = whole.entries;
            return Ok(all);
        }
        for path in files {
            let contents = open_path(&path).and_then(|file| file.read(self.options, &self.renamer));
            add(&mut all, &file::stem(&file_name(&path)), contents);
        }
        Ok(all)
    }

    /// The board, if a folder's files are its snakes and its ladders.
    fn halves(&self, folder: &Path, files: &[PathBuf]) -> Result<Option<Contents>, InputError> {
        let [first, second] = files else { return Ok(None) };
        let stems = [first, second].map(|path| file::stem(&file_name(path)));
        if file::kinds_of_halves([&stems[0], &stems[1]]).is_none() {
            return Ok(None);
        }
        let name = folder.to_string_lossy();
        let path = folder.canonicalize().map_err(|error| InputError::unreadable(&name, &error))?;
        let files = [open_path(first)?, open_path(second)?];
        file::read_halves(&name, &file_name(&path), &files, self.options, &self.renamer)
    }

    /// An invalid board is an error, or a warning if such are skipped and another is valid.
    fn finish(self, source: &str, contents: Contents) -> Result<Boards, InputError> {
        let Contents { entries, mut notes } = contents;
        let skips = self.options.skip_invalid && entries.iter().any(|entry| entry.board.is_ok());
        let (mut boards, mut errors) = (Vec::with_capacity(entries.len()), Vec::new());
        for entry in entries {
            match entry.board {
                Ok((board, own_notes)) => {
                    boards.push(board);
                    notes.extend(own_notes);
                }
                Err(error) if skips => notes.push(error.into_warning(&entry.name)),
                Err(error) => errors.push(error),
            }
        }
        if let Some(error) = errors.into_iter().reduce(InputError::and) {
            return Err(error);
        }
        for old in self.renamer.never_found() {
            notes.push(Note::warning(
                "--rename",
                &format!("no column or key is called `{}`", shorten(old)),
            ));
        }
        let notes = merge_repeats(notes);
        let lines = |are_warnings| {
            notes
                .iter()
                .filter(|note| note.is_warning == are_warnings)
                .map(Note::to_string)
                .collect()
        };
        Ok(Boards {
            boards,
            warnings: lines(true),
            notes: lines(false),
            files: self.files,
            source: source.into(),
        })
    }
}

/// Keeps the board of that name, in any letter case unless one has it exactly.
fn pick(mut contents: Contents, source: &str, name: &str) -> Result<Contents, InputError> {
    let is_exact = |entry: &Entry| entry.name == name || entry.label.as_deref() == Some(name);
    let is_alike =
        |entry: &Entry| entry.label.iter().chain([&entry.name]).any(|own| is_same(own, name));
    let entries = &mut contents.entries;
    if entries.iter().any(is_exact) {
        entries.retain(is_exact);
    } else if entries.iter().any(is_alike) {
        entries.retain(is_alike);
    } else {
        let known = format!("it has {}", listed(entries.iter().map(|entry| &entry.name)));
        let lower_case: Vec<_> = entries.iter().map(|entry| entry.name.to_lowercase()).collect();
        let advice = did_you_mean(name, lower_case.iter().map(String::as_str), &known);
        return Err(InputError::about(source, format!("no board is called {name}; {advice}")));
    }
    if entries.len() > 1 {
        return Err(InputError::about(
            source,
            format!("{} boards are called {name}; rename them", entries.len()),
        ));
    }
    Ok(contents)
}

fn open_path(path: &Path) -> Result<File, InputError> {
    open(&path.to_string_lossy(), fs::File::open(path))
}

/// Takes one byte past the limit, which is enough to refuse even an endless stream.
fn open(name: &str, stream: io::Result<impl Read>) -> Result<File, InputError> {
    let mut bytes = Vec::new();
    stream
        .and_then(|stream| stream.take(file::MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::unreadable(name, &error))?;
    File::new(name, &bytes)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Hidden files and the `~$` lock files of office programs are not boards, whatever they end in.
fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
    is_among(extension, extensions) && !file_name(path).starts_with(['.', '~']) && path.is_file()
}
