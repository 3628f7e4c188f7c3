//! A folder of boards, or of one board's snakes and its ladders.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::file::{self, BoardFile};
use super::messages::{InputError, Note};
use super::words::is_among;
use super::{Loaded, ReadOptions, halves, workbook};

const EXTENSIONS: &[&str] = &["toml", "json", "jsonc", "yaml", "yml", "csv", "tsv", "txt"];
/// Beside other board files these are often their source, so they count only where none is.
const COLLECTIONS: &[&str] = &["xlsx", "ods", "jsonl", "ndjson"];
const MOST_FILES_NAMED: usize = 10;

pub(super) fn read(
    folder: &Path,
    options: &ReadOptions,
    read: &mut Vec<PathBuf>,
) -> Result<Contents, InputError> {
    let name = folder.to_string_lossy();
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| InputError::unreadable(&name, &error))?;
    paths.sort();
    let is_present = |extensions: &&[&str]| paths.iter().any(|path| has_any(path, extensions));
    let Some(extensions) = [EXTENSIONS, COLLECTIONS].into_iter().find(is_present) else {
        let extensions = [EXTENSIONS, COLLECTIONS].concat().join(", .");
        let message = format!("the folder has no file that ends in .{extensions}");
        return Err(InputError::about(&name, message));
    };
    let (files, others): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| has_any(path, extensions));
    let (collections, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|path| has_any(path, COLLECTIONS));

    read.extend(files.iter().cloned());
    let mut contents = Contents::default();
    if !others.is_empty() {
        let message = format!("passed over, as no board files: {}", listed(&others));
        contents.notes.push(Note::about(&name, &message));
    }
    if !collections.is_empty() {
        let message = format!("passed over unless given by name: {}", listed(&collections));
        contents.notes.push(Note::about(&name, &message).warning());
    }
    match read_halves(folder, &files, options)? {
        Some(loaded) => contents.entries = Contents::from(loaded).entries,
        None => files.iter().for_each(|path| {
            contents.add(file::stem(&file_name(path)), Contents::open(path, options));
        }),
    }
    Ok(contents)
}

fn read_halves(
    folder: &Path,
    files: &[PathBuf],
    options: &ReadOptions,
) -> Result<Option<Loaded>, InputError> {
    let [first, second] = files else { return Ok(None) };
    let stems = [first, second].map(|path| file::stem(&file_name(path)));
    if halves::kinds([&stems[0], &stems[1]]).is_none() {
        return Ok(None);
    }
    let (Some(first), Some(second)) = (open_half(first)?, open_half(second)?) else {
        return Ok(None);
    };
    let name = folder.to_string_lossy();
    let path = folder.canonicalize().map_err(|error| InputError::unreadable(&name, &error))?;
    let loaded = halves::read(&name, [&first, &second], options)?;
    Ok(loaded.map(|loaded| loaded.named(&file_name(&path))))
}

/// A text file, or the only sheet of a workbook.
fn open_half(path: &Path) -> Result<Option<BoardFile>, InputError> {
    let (name, bytes) = (path.to_string_lossy(), file::bytes_at(path)?);
    if !workbook::is_workbook(&bytes) {
        return BoardFile::decode(&name, &bytes).map(Some);
    }
    let only = <[_; 1]>::try_from(workbook::sheets(&name, &bytes)?.0).ok();
    Ok(only.map(|[sheet]| BoardFile { stem: file::stem(&name), ..sheet }))
}

fn listed(paths: &[PathBuf]) -> String {
    let mut names: Vec<_> =
        paths.iter().take(MOST_FILES_NAMED).map(|path| file_name(path)).collect();
    if paths.len() > names.len() {
        names.push(format!("and {} more", paths.len() - names.len()));
    }
    names.join(", ")
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Hidden files and the `~$` lock files of office programs are not boards, whatever they end in.
fn has_any(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
    is_among(extension, extensions) && !file_name(path).starts_with(['.', '~']) && path.is_file()
}
