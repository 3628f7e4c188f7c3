//! Holding a folder to the run that its `run.json` describes. Nothing here writes.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use ladders_engine::progress::{Level, Reporting};
use ladders_engine::simulate::Part;
use ladders_engine::tally::Tally;
use ladders_engine::text::cut_end;
use serde_json::value::RawValue;

use super::board_files::changed_board_files;
use super::disk::{self, TOOL_VERSION};
use super::error::{IoContext, RunError, StoreError};
use super::folder::{RECORD, REPORT};
use super::record::{StoredRun, miscounted};
use super::runner::Runner;
use super::state::Run;
use crate::analysis::Entry;

/// A stored line is read no further than this beyond the length that it should have.
const SLACK: u64 = 1 << 12;

/// Of the value, or of 1 if that is more. The solver promises a tenth of this.
const TOLERANCE: f64 = 1e-8;
/// The columns that are filled only where solving is cheap.
const OPTIONAL: [&str; 2] = ["exact_turns_mean", "exact_difference"];
/// The columns that release 0.1.0 filled from too few games for them to hold.
const WITHDRAWN: [&str; 5] = ["turns_se", "turns_ci_low", "turns_ci_high", "ci_low", "ci_high"];
/// It follows from columns that are compared, and magnifies their last digits.
const DERIVED: &str = "z";
/// The column of verdicts, which earlier releases reached by another rule.
const MEETS: &str = "meets";
/// Comes before the name of a board's own column that a result has too.
const OWN: &str = "own_";

/// Release 0.1.0 stopped for `--precision` after so few finished games.
const FEWEST_FOR_PRECISION_IN_FIRST_RELEASE: u64 = 2;

const CHANGED: &str = "it has changed since it was written";

/// What [`Runner::verify`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// How many files the run has to compare.
    pub files: usize,
    /// The first difference, with its file and both values.
    pub difference: Option<String>,
}

impl Runner<'_> {
    /// Plays or solves the run in a folder again, and compares its tallies and files.
    pub fn verify(&self, path: impl AsRef<Path>) -> Result<Verification, RunError> {
        self.monitor.start("reading the run", 0);
        let folder = path.as_ref();
        // A `run.json` that was changed is accepted as long as it can be played, because naming
        // the changed count says more than a checksum.
        let stored = StoredRun::finished_in(folder)?;
        let mut names = stored.run.file_names();
        if stored.envelope.tool_version != TOOL_VERSION {
            names.retain(|&name| stored.files.contains_key(name));
        }
        let found = self.first_difference(stored, folder, &names)?;
        let place = |(name, found)| format!("{}: {found}", folder.join(name).display());
        Ok(Verification { files: names.len() + 1, difference: found.map(place) })
    }

    /// The name of the first file that differs, and how it does.
    fn first_difference(
        &self,
        stored: StoredRun,
        folder: &Path,
        names: &[&'static str],
    ) -> Result<Option<(&'static str, String)>, RunError> {
        let StoredRun { run: stored, files, envelope } = stored;
        let release = &envelope.tool_version;
        let is_first_release = release == "0.1.0";
        let closeness = if release == TOOL_VERSION { Match::Bytes } else { Match::Figures };
        // This comes first, as the plan may then be of any size.
        if let Some(found) = miscounted(&stored, true) {
            return Ok(Some((RECORD, found)));
        }
        if closeness == Match::Figures {
            let note = format!(
                "ladders {release} wrote this run, so its counts must match exactly, and its other \
                 figures to 8 digits"
            );
            self.monitor.say(Level::Note, note);
        }
        for warning in changed_board_files(stored.study.request()) {
            self.monitor.warn(warning);
        }

        let mut run = Run::new(stored.study).per_game(stored.per_game);
        let mut runner = *self;
        if is_first_release {
            runner.fewest_for_precision = FEWEST_FOR_PRECISION_IN_FIRST_RELEASE;
        }
        if let Some(plan) = run.plan().copied() {
            runner.play(&mut run, &plan, None)?;
        }
        let mut first_outdated = None;
        for (index, part) in stored.parts.iter().enumerate() {
            keep_counts_of(part, &mut run.parts[index]);
            let Some(found) = in_tallies(part.tally(), run.parts[index].tally()) else { continue };
            let found = format!("scenario {}, {found}", run.study.entries()[index].label());
            if !stored.outdated.contains(&index) || envelope.check().is_err() {
                return Ok(Some((RECORD, found)));
            }
            run.outdated.insert(index);
            first_outdated.get_or_insert(found);
        }
        if envelope.check().is_err() {
            let found = "the tallies are right, but it was changed: its checksum does not match";
            return Ok(Some((RECORD, found.into())));
        }
        let is_as_written = |name: &str| {
            disk::digest(&folder.join(name)).is_ok_and(|digest| Some(&digest) == files.get(name))
        };
        // Its files follow from other games than today's, and so can only be held to their digests.
        if let (Some(found), Some(reason)) = (first_outdated, run.why_outdated()) {
            if let Some(name) = names.iter().find(|name| !is_as_written(name)) {
                return Ok(Some((name, CHANGED.into())));
            }
            let found = format!(
                "{found}. No file has changed since it was written, but {reason}. Its command \
                 with --resume corrects the figures"
            );
            return Ok(Some((RECORD, found)));
        }

        runner.redo(&mut run)?;
        for &name in names {
            let found = self.in_file(&run, folder, name, closeness);
            self.check_cancelled()?;
            if let Some(mut found) = found? {
                if is_first_release && has_long_games(&run) && is_as_written(name) {
                    found += ". The tallies are right and the file matches its checksum, but \
                              ladders 0.1.0 could get figures wrong past 32,767 turns; run it again";
                }
                return Ok(Some((name, found)));
            }
            let was_held_to_every_byte = closeness == Match::Bytes && name != REPORT;
            if !was_held_to_every_byte && !is_as_written(name) {
                return Ok(Some((name, CHANGED.into())));
            }
        }
        Ok(None)
    }

    /// Where a stored file first departs from the one that `run` gives.
    fn in_file(
        &self,
        run: &Run,
        folder: &Path,
        name: &str,
        closeness: Match,
    ) -> Result<Option<String>, StoreError> {
        let path = folder.join(name);
        if !path.is_file() {
            return Ok(Some("the file is missing".into()));
        }
        // The report's looks may change from release to release, so it is not drawn again.
        if name == REPORT {
            return Ok(None);
        }
        let stored = BufReader::with_capacity(1 << 16, disk::open(&path)?);
        let mut check = CsvCheck::new(stored, closeness);
        let written = self.write_file(run, name, &mut check).and_then(|()| check.end_line());
        // A difference ends the writing with an error.
        if check.found.is_none() {
            written.context("check", &path)?;
        }
        if let Some(found) = check.other_verdict {
            self.monitor.warn(format!(
                "{}: {found}. Before 0.2.0, ladders judged a figure without regard to its \
                 interval, its exact value or unfinished games; the run's command with --resume \
                 writes today's verdicts",
                path.display()
            ));
        }
        Ok(check.found)
    }
}

/// Whether some games are so long that they are counted in buckets.
fn has_long_games(run: &Run) -> bool {
    let is_long = |entry: &Entry| entry.histogram().last().is_some_and(|bin| bin.value > 32_767);
    run.study.entries().iter().any(is_long)
}

/// Leaves out what a run lacks because release 0.1.0 played some of its games.
fn keep_counts_of(stored: &Part, played: &mut Part) {
    let mut tally = played.tally().clone();
    tally.rolls_histogram.take_if(|_| stored.tally().rolls_histogram.is_none());
    if let Some(detail) = &mut tally.detail {
        detail.race.take_if(|_| stored.tally().race().is_none());
    }
    *played = Part::new(played.games().start, tally);
}

/// How closely a stored file must match.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Match {
    Bytes,
    /// In the columns that it has, as [`is_same_figure`] judges.
    Figures,
}

/// Compares what is written to it with a stored CSV file, a line at a time.
struct CsvCheck<R> {
    stored: R,
    closeness: Match,
    /// The name of each column to compare, with its place in the lines that are written.
    columns: Vec<(String, Option<usize>)>,
    /// Whether the file is another release's distribution, in which faint rows may come and go.
    allows_faint_rows: bool,
    /// The line that is being written.
    line: Vec<u8>,
    /// The stored line to compare, if it has been read, and its number from 1.
    waiting: Option<Vec<u8>>,
    number: u64,
    found: Option<String>,
    /// The first verdict of another release that is not today's, which is no fault of the file.
    other_verdict: Option<String>,
}

impl<R: BufRead> CsvCheck<R> {
    fn new(stored: R, closeness: Match) -> Self {
        Self {
            stored,
            closeness,
            columns: Vec::new(),
            allows_faint_rows: false,
            line: Vec::new(),
            waiting: None,
            number: 1,
            found: None,
            other_verdict: None,
        }
    }

    fn end_line(&mut self) -> io::Result<()> {
        let mut stored = self.next_stored()?;
        if self.number == 1 {
            self.choose_columns(&stored);
        }
        while self.allows_faint_rows && stored != self.line {
            let (theirs, ours) = (cells(&stored), cells(&self.line));
            if theirs.get(..2) == ours.get(..2) {
                break;
            } else if is_faint(&theirs) {
                (stored, self.number) = (self.next_stored()?, self.number + 1);
            } else if is_faint(&ours) {
                self.waiting = Some(stored);
                self.line.clear();
                return Ok(());
            } else {
                break;
            }
        }
        if stored != self.line && self.found.is_none() {
            let found = self.judge(&stored);
            self.found = found.map(|found| format!("line {}{found}", self.number));
        }
        self.line.clear();
        self.number += 1;
        if self.found.is_some() { Err(io::Error::other("a difference")) } else { Ok(()) }
    }

    fn next_stored(&mut self) -> io::Result<Vec<u8>> {
        if let Some(stored) = self.waiting.take() {
            return Ok(stored);
        }
        let mut stored = Vec::with_capacity(self.line.len());
        (&mut self.stored).take(self.line.len() as u64 + SLACK).read_until(b'\n', &mut stored)?;
        Ok(stored)
    }

    fn choose_columns(&mut self, stored_header: &[u8]) {
        let ours = cells(&self.line);
        self.allows_faint_rows = self.closeness == Match::Figures
            && ours.get(2..4).is_some_and(|names| names == ["games", "share"]);
        let names =
            if self.closeness == Match::Bytes { ours.clone() } else { cells(stored_header) };
        for (index, name) in names.into_iter().enumerate() {
            // More of a board's own columns have the prefix today, but each has kept its place.
            let is_in_place = ours
                .get(index)
                .is_some_and(|our| our.trim_start_matches(OWN) == name.trim_start_matches(OWN));
            let place =
                if is_in_place { Some(index) } else { ours.iter().position(|our| *our == name) };
            self.columns.push((name, place));
        }
    }

    /// What is wrong with a stored line whose bytes differ.
    fn judge(&mut self, stored: &[u8]) -> Option<String> {
        if stored.is_empty() {
            return Some(": the file ends too soon".into());
        } else if self.line.is_empty() {
            return Some(format!(": {} is extra", excerpt(&String::from_utf8_lossy(stored))));
        }
        let (theirs, ours) = (cells(stored), cells(&self.line));
        for (cell, (name, place)) in theirs.iter().zip(&self.columns) {
            let Some(now) = place.and_then(|place| ours.get(place)) else {
                return Some(format!(": this release has no column {}", excerpt(name)));
            };
            let is_other_release = self.closeness == Match::Figures;
            let is_header = self.number == 1;
            if cell == now || is_other_release && (is_header || is_same_figure(name, cell, now)) {
                continue;
            }
            if !(is_other_release && name == MEETS) {
                return Some(format!(", column {name}: {}", both(&excerpt(cell), &excerpt(now))));
            }
            let line = self.number;
            self.other_verdict
                .get_or_insert(format!("line {line}: {MEETS} was {cell}, and is now {now}"));
        }
        if theirs.len() != self.columns.len() {
            let cells = format!("{} cells", theirs.len());
            return Some(format!(": {}", both(&cells, &self.columns.len().to_string())));
        }
        let looks = ": the values agree, but not the line end or quoting";
        (self.closeness == Match::Bytes).then(|| looks.into())
    }
}

impl<R: BufRead> Write for CsvCheck<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if piece.ends_with(b"\n") {
                self.end_line()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether a cell of another release says the same as today's. Releases may solve more scenarios,
/// or in another order of operations; all that was counted stays.
fn is_same_figure(column: &str, stored: &str, now: &str) -> bool {
    let is_count = |cell: &str| cell.parse::<u64>().is_ok();
    match (stored.parse::<f64>(), now.parse::<f64>()) {
        _ if column == DERIVED => true,
        _ if is_count(stored) && is_count(now) => false,
        (Ok(stored), Ok(now)) => (stored - now).abs() <= TOLERANCE * now.abs().max(1.0),
        _ if WITHDRAWN.contains(&column) => now.is_empty(),
        _ => OPTIONAL.contains(&column) && (stored.is_empty() || now.is_empty()),
    }
}

/// Whether a row of a distribution is solved, with a share that is 0 within the tolerance. Where a
/// solver stops listing those depends on its last digits.
fn is_faint(row: &[String]) -> bool {
    matches!(row, [_, _, games, share, ..]
        if games.is_empty() && share.parse().is_ok_and(|share: f64| share.abs() <= TOLERANCE))
}

fn cells(line: &[u8]) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line);
    let record = reader.byte_records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| String::from_utf8_lossy(cell).into_owned()).collect()
}

fn excerpt(text: &str) -> String {
    format!("{:?}", cut_end(text.trim_end_matches('\n'), 100))
}

fn both(stored: &str, now: &str) -> String {
    format!("stored {stored}, but it should be {now}")
}

/// The path to the first count that differs, such as `turns.sum`, with both values.
fn in_tallies(stored: &Tally, played: &Tally) -> Option<String> {
    if stored == played {
        return None;
    }
    let [stored, played] =
        [stored, played].map(serde_json::to_string).map(Result::unwrap_or_default);
    Some(in_json("tally", &stored, &played))
}

/// Works on the text, as `serde_json::Value` would round the largest sums.
fn in_json(path: &str, stored: &str, played: &str) -> String {
    let (theirs, ours) = (children(stored), children(played));
    match theirs.iter().zip(&ours).find(|(a, b)| a != b) {
        Some(((step, a), (same, b))) if step == same => in_json(&format!("{path}{step}"), a, b),
        _ if theirs.is_empty() && ours.is_empty() => format!("{path}: {}", both(stored, played)),
        _ => {
            format!("{path}: {}", both(&format!("{} items", theirs.len()), &ours.len().to_string()))
        }
    }
}

fn children(json: &str) -> Vec<(String, &str)> {
    let list: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
    let map: BTreeMap<&str, &RawValue> = serde_json::from_str(json).unwrap_or_default();
    let items =
        list.into_iter().enumerate().map(|(index, item)| (format!("[{index}]"), item.get()));
    items.chain(map.into_iter().map(|(name, item)| (format!(".{name}"), item.get()))).collect()
}
