//! An output folder, held by one run, in which no file is ever lost.
//!
//! No system call swaps some files of a folder at once. So the earlier files step aside, their
//! `run.json` first, and the new ones step in, theirs last: the folder never holds files of two
//! runs, and has a `run.json` only when it is whole. That last move decides. [`recover`] undoes a
//! replacement that stopped before it, and tidies up after one that got past it.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use ladders_engine::progress::{Monitor, Reporting};
use same_file::Handle;
use serde::Deserialize;

use super::disk::{self, Envelope};
use super::error::{IoContext, StoreError};
use crate::odds::OddsTable;
use crate::output::ResultFile;

pub const RECORD: &str = "run.json";
pub const GAMES: &str = "games.csv";
pub const REPORT: &str = "report.html";

/// The folder for all that is not a result: the lock, the checkpoint and files on their way in or
/// out. A finished run leaves none.
const WORK_FOLDER: &str = ".ladders";
const LOCK: &str = "lock";

pub fn checkpoint_path(folder: &Path) -> PathBuf {
    folder.join(WORK_FOLDER).join("checkpoint.json")
}

/// Every name that a run can write, `run.json` last. Paths are made from these alone, never from
/// a name in a stored file.
fn result_names() -> Vec<&'static str> {
    let tables = ResultFile::ALL.map(ResultFile::file_name);
    let odds = OddsTable::ALL.iter().map(|table| table.file_name());
    let odds = odds.filter(|name| !tables.contains(name));
    tables.into_iter().chain(odds).chain([GAMES, REPORT, RECORD]).collect()
}

/// A folder that this process alone writes to. Dropping it clears away all but a checkpoint.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    pub(crate) opened: Instant,
    is_saved: AtomicBool,
    _lock: Lock,
}

impl Folder {
    /// Creates and locks the folder, and repairs what a killed run left half done.
    pub(crate) fn open(path: &Path) -> Result<Self, StoreError> {
        let new_folders: Vec<_> = path.ancestors().take_while(|path| !disk::exists(path)).collect();
        fs::create_dir_all(path).context("create the folder", path)?;
        let lock = Lock::take(path).inspect_err(|_| {
            let _ = new_folders.iter().try_for_each(fs::remove_dir);
        })?;
        let folder =
            Self { path: path.into(), opened: Instant::now(), is_saved: false.into(), _lock: lock };
        // The lock shows only that the work folder can be written to.
        tempfile::tempfile_in(path).context("write to", path)?;
        recover(path)?;
        disk::remove(&folder.draft())?;
        Ok(folder)
    }

    /// Where it is.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the last checkpoint that this process tried to save was saved.
    pub(crate) fn is_saved(&self) -> bool {
        self.is_saved.load(Relaxed)
    }

    pub(crate) fn has_checkpoint(&self) -> bool {
        disk::exists(&checkpoint_path(&self.path))
    }

    /// Refuses if the results would take the place of a file that the command reads. Nothing can
    /// force that, so it is judged before any refusal that recommends `--force`. Otherwise gives
    /// the inputs that are here under the name of some other result.
    pub(super) fn check_inputs(&self, claim: &Claim) -> Result<Vec<&'static str>, StoreError> {
        let mut inputs = self.present();
        inputs.retain(|name| is_input(&self.path.join(name), claim.inputs));
        match inputs.iter().find(|name| claim.needs(name)) {
            Some(name) => Err(StoreError::IsInput(self.path.join(name))),
            None => Ok(inputs),
        }
    }

    /// Refuses if the results would harm a file that no run wrote, unless forced. Otherwise gives
    /// the files that must make way.
    pub(super) fn check_room_for(&self, claim: &Claim) -> Result<Vec<&'static str>, StoreError> {
        let inputs = self.check_inputs(claim)?;
        let manifest = Manifest::read(&self.path);
        let (mut leaving, mut not_ours) = (Vec::new(), Vec::new());
        for name in self.present() {
            let is_ours = match &manifest {
                Some(manifest) => name == RECORD || manifest.owns(&self.path, name),
                None => false,
            };
            if is_ours && !inputs.contains(&name) {
                leaving.push(name);
            } else if claim.needs(name) {
                let path = self.path.join(name);
                if disk::kind(&path).is_some_and(|kind| kind.is_dir()) {
                    return Err(StoreError::InTheWay(path));
                }
                leaving.push(name);
                not_ours.push(name);
            }
        }
        if !not_ours.is_empty() && !claim.force {
            return Err(StoreError::NotOurs { folder: self.path.clone(), names: not_ours });
        }
        Ok(leaving)
    }

    /// Replaces the checkpoint, atomically.
    pub(crate) fn save_checkpoint(&self, text: &str) -> Result<(), StoreError> {
        let draft = self.draft();
        let saved = disk::create(&draft, |out| out.write_all(text.as_bytes()))
            .and_then(|_| disk::rename(&draft, &checkpoint_path(&self.path)));
        disk::sync_folder(&self.path.join(WORK_FOLDER));
        self.is_saved.store(saved.is_ok(), Relaxed);
        saved.and(disk::remove(&draft))
    }

    /// Begins a new set of results. The earlier ones stay as they are until it is committed.
    pub(super) fn stage(&self) -> Result<Staging<'_>, StoreError> {
        let stage = stage(&self.path);
        fs::create_dir(&stage).context("create", &stage)?;
        Ok(Staging { folder: self, names: Vec::new(), digests: Digests::new() })
    }

    fn present(&self) -> Vec<&'static str> {
        result_names().into_iter().filter(|name| disk::exists(&self.path.join(name))).collect()
    }

    fn draft(&self) -> PathBuf {
        checkpoint_path(&self.path).with_extension("part")
    }
}

/// What a command wants of a folder.
pub(super) struct Claim<'a> {
    /// Its result files beside `run.json`.
    pub names: Vec<&'static str>,
    /// The files that it has read, with [`STANDARD_INPUT`] for that.
    pub inputs: &'a [PathBuf],
    pub force: bool,
}

impl Claim<'_> {
    fn needs(&self, name: &str) -> bool {
        name == RECORD || self.names.contains(&name)
    }
}

/// Stands for standard input among a command's inputs, whose other paths are absolute.
pub const STANDARD_INPUT: &str = "-";

/// Whether the file at `path` is one of the `inputs`, by whatever path or link.
pub fn is_input(path: &Path, inputs: &[PathBuf]) -> bool {
    // Opening a pipe could wait for ever, and asking for the length is the cheaper test.
    let length = |path: &Path| Some(fs::metadata(path).ok().filter(Metadata::is_file)?.len());
    let Some(own_length) = length(path) else { return false };
    let Ok(file) = Handle::from_path(path) else { return false };
    inputs.iter().any(|input| {
        if input == Path::new(STANDARD_INPUT) {
            return Handle::stdin().is_ok_and(|input| input == file);
        }
        length(input) == Some(own_length)
            && Handle::from_path(input).is_ok_and(|input| input == file)
    })
}

/// Result files that are written but not yet in place. Dropping it discards them.
pub(super) struct Staging<'a> {
    folder: &'a Folder,
    names: Vec<&'static str>,
    /// The files written so far, for `run.json` to list.
    pub digests: Digests,
}

impl Staging<'_> {
    pub(super) fn write(
        &mut self,
        name: &'static str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), StoreError> {
        let digest = disk::create(&stage(&self.folder.path).join(name), write)?;
        self.names.push(name);
        self.digests.insert(name.into(), digest);
        Ok(())
    }

    /// Opens a file that has been written.
    pub(super) fn open(&self, name: &str) -> Result<fs::File, StoreError> {
        disk::open(&stage(&self.folder.path).join(name))
    }

    /// Puts the files in place, after `run.json` has been written as the last of them. Warns of
    /// the files that look like results but had to be left where they are.
    pub(super) fn commit(self, claim: &Claim, monitor: &Monitor) -> Result<(), StoreError> {
        // Hours may have passed since the folder was first judged.
        let claim = Claim { names: self.names.clone(), ..*claim };
        let leaving = self.folder.check_room_for(&claim)?;
        let path = &self.folder.path;
        monitor.while_saving(|| {
            replace(path, &leaving, &self.names)?;
            recover(path)
        })?;

        let mut left = self.folder.present();
        left.retain(|name| !self.names.contains(name));
        for name in left {
            let reason = if is_input(&path.join(name), claim.inputs) {
                "the command reads it"
            } else {
                "ladders did not write it or it has changed since"
            };
            monitor.warn(format!(
                "{name} in {} is not of this run; it is left there, because {reason}",
                path.display()
            ));
        }
        Ok(())
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        // What cannot be recovered now is recovered, or reported, when the folder is next opened.
        let _ = recover(&self.folder.path);
    }
}

/// The SHA-256 of each file of a run, by name.
pub type Digests = BTreeMap<String, String>;

/// Which files of a folder are ours: those that its `run.json` lists, while they are unchanged.
#[derive(Deserialize)]
pub struct Manifest {
    files: Digests,
}

impl Manifest {
    /// The manifest in `folder`, if it has an intact one.
    pub fn read(folder: &Path) -> Option<Self> {
        intact_record(folder)?.members().ok()
    }

    /// Whether `name` in `folder` is the very file that the run wrote.
    pub fn owns(&self, folder: &Path, name: &str) -> bool {
        let path = folder.join(name);
        let is_unchanged = |listed: &String| disk::digest(&path).is_ok_and(|now| now == *listed);
        disk::is_plain_file(&path) && self.files.get(name).is_some_and(is_unchanged)
    }
}

/// The `run.json` of a folder, if it is as a run wrote it.
pub fn intact_record(folder: &Path) -> Option<Envelope> {
    let path = folder.join(RECORD);
    if !disk::is_plain_file(&path) {
        return None;
    }
    Envelope::read(&path).ok().filter(|envelope| envelope.check().is_ok())
}

/// The right to write to a folder, and to use the work folder inside it. The system holds the
/// lock, so it ends with the process.
#[derive(Debug)]
struct Lock {
    work_folder: PathBuf,
    file: Option<File>,
}

impl Lock {
    fn take(folder: &Path) -> Result<Self, StoreError> {
        let work_folder = folder.join(WORK_FOLDER);
        match fs::create_dir(&work_folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            result => result.context("write to", folder)?,
        }
        let path = work_folder.join(LOCK);
        if disk::kind(&work_folder).is_some_and(|kind| !kind.is_dir()) {
            return Err(StoreError::InTheWay(work_folder));
        }
        if disk::kind(&path).is_some_and(|kind| !kind.is_file()) {
            return Err(StoreError::InTheWay(path));
        }
        // NFS locks only a file that is open for writing, so the folder itself will not do, and
        // Windows none that is open only to append.
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.context("write", &path)?;
        match file.try_lock() {
            Ok(()) if is_still_at(&file, &path) => Ok(Self { work_folder, file: Some(file) }),
            Ok(()) | Err(TryLockError::WouldBlock) => Err(StoreError::Busy(folder.into())),
            Err(TryLockError::Error(cause)) => {
                drop(Self { work_folder, file: Some(file) });
                Err(StoreError::NoLocks { folder: folder.into(), cause })
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.work_folder.join(LOCK));
        self.file = None;
        // This fails, as it should, while the work folder holds a checkpoint.
        let _ = fs::remove_dir(&self.work_folder);
    }
}

/// Clears away the lock of a process that is about to exit without dropping it.
pub fn release_lock(folder: &Path) {
    drop(Lock { work_folder: folder.join(WORK_FOLDER), file: None });
}

/// The last holder may have removed the file between our opening and our locking it.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), fs::metadata(path)), (Ok(ours), Ok(there)) if ours.ino() == there.ino())
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    disk::exists(path)
}

/// Where the new files are written.
fn stage(folder: &Path) -> PathBuf {
    folder.join(WORK_FOLDER).join("new")
}

fn aside(folder: &Path) -> PathBuf {
    folder.join(WORK_FOLDER).join("old")
}

/// Whether a replacement has begun and was neither finished nor undone.
pub fn is_half_done(folder: &Path) -> bool {
    disk::exists(&aside(folder)) && disk::exists(&stage(folder).join(RECORD))
}

/// Replaces the files `leaving` with the staged files `entering`. Both have `run.json` last.
fn replace(folder: &Path, leaving: &[&str], entering: &[&str]) -> Result<(), StoreError> {
    let (stage, aside) = (stage(folder), aside(folder));
    disk::sync_folder(&stage);
    fs::create_dir(&aside).context("create", &aside)?;
    disk::sync_folder(&folder.join(WORK_FOLDER));
    let moves = moves(folder, leaving, entering);
    moves.iter().try_for_each(|(from, to)| disk::rename(from, to))?;
    disk::sync_folder(folder);
    Ok(())
}

fn moves(folder: &Path, leaving: &[&str], entering: &[&str]) -> Vec<(PathBuf, PathBuf)> {
    let out = leaving.iter().rev().map(|name| (folder.join(name), aside(folder).join(name)));
    out.chain(entering.iter().map(|name| (stage(folder).join(name), folder.join(name)))).collect()
}

/// Leaves the folder with one whole run and nothing staged. It can itself be stopped anywhere.
fn recover(folder: &Path) -> Result<(), StoreError> {
    let (stage, aside) = (stage(folder), aside(folder));
    for path in [&stage, &aside] {
        if disk::kind(path).is_some_and(|kind| !kind.is_dir()) {
            return Err(StoreError::InTheWay(path.clone()));
        }
    }
    if is_half_done(folder) {
        undo(folder)?;
    } else if disk::exists(&aside) {
        disk::remove(&checkpoint_path(folder))?;
    }
    disk::remove(&aside)?;
    disk::remove(&stage)
}

fn undo(folder: &Path) -> Result<(), StoreError> {
    let (stage, aside) = (stage(folder), aside(folder));
    let manifest = Manifest::read(&stage);
    for name in result_names() {
        let has_entered = !disk::exists(&stage.join(name))
            && manifest.as_ref().is_some_and(|manifest| manifest.owns(folder, name));
        if has_entered {
            disk::rename(&folder.join(name), &stage.join(name))?;
        }
    }
    for name in result_names().into_iter().filter(|name| disk::exists(&aside.join(name))) {
        if disk::exists(&folder.join(name)) {
            return Err(StoreError::InTheWay(folder.join(name)));
        }
        disk::rename(&aside.join(name), &folder.join(name))?;
    }
    disk::sync_folder(folder);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: [&str; 4] = ["summary.csv", "seats.csv", "games.csv", RECORD];
    const NEW: [&str; 4] = ["summary.csv", "seats.csv", "jumps.csv", RECORD];

    /// `seats.csv` is the same in every run, so only its place tells whose it is.
    fn write_run(folder: &Path, names: &[&str], text: &str) {
        fs::create_dir_all(folder).unwrap();
        let write = |name: &&str| {
            let text = if *name == "seats.csv" { "same" } else { text };
            let digest = disk::create(&folder.join(name), |out| out.write_all(text.as_bytes()));
            (name.to_string(), digest.unwrap())
        };
        let files: Digests = names[..3].iter().map(write).collect();
        let record = disk::to_text("test", &BTreeMap::from([("files", files)])).unwrap();
        fs::write(folder.join(RECORD), record).unwrap();
    }

    fn contents(folder: &Path) -> Vec<Option<Vec<u8>>> {
        result_names().iter().map(|name| fs::read(folder.join(name)).ok()).collect()
    }

    #[test]
    fn a_replacement_stopped_after_any_move_recovers_to_one_whole_run() {
        let all = OLD.len() + NEW.len();
        for done in 0..=all {
            let temporary = tempfile::tempdir().unwrap();
            let folder = temporary.path();
            write_run(folder, &OLD, "old");
            write_run(&stage(folder), &NEW, "new");
            fs::write(checkpoint_path(folder), "progress").unwrap();
            let (old, new) = (contents(folder), contents(&stage(folder)));

            fs::create_dir(aside(folder)).unwrap();
            for (from, to) in &moves(folder, &OLD, &NEW)[..done] {
                fs::rename(from, to).unwrap();
            }
            assert_eq!(folder.join(RECORD).exists(), done == 0 || done == all, "{done}");

            recover(folder).unwrap();
            assert_eq!(contents(folder), if done == all { new } else { old }, "{done}");
            assert_eq!(checkpoint_path(folder).exists(), done < all, "{done}");
            assert!(!stage(folder).exists() && !aside(folder).exists(), "{done}");
        }
    }

    #[test]
    fn undoing_spares_a_file_that_appeared_meanwhile() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path();
        write_run(&aside(folder), &OLD, "old");
        write_run(&stage(folder), &NEW, "new");
        fs::write(folder.join("summary.csv"), "mine").unwrap();
        assert!(matches!(recover(folder), Err(StoreError::InTheWay(_))));
        assert_eq!(fs::read(folder.join("summary.csv")).unwrap(), b"mine");
        assert_eq!(fs::read(aside(folder).join("summary.csv")).unwrap(), b"old");
    }
}
