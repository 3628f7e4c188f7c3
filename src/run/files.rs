//! Writing a run's files.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;

use ladders_engine::exact::SolveError;
use ladders_engine::progress::{Level, Monitor};
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::{Shard, cpu_name};

use super::{Folder, Run, RunError, Runner};
use crate::analysis::Entry;
use crate::output::{Format, GamesCsv, OddsTable, OddsTables, ResultFile};
use crate::run::store::error::StoreError;
use crate::run::store::names::{RECORD, REPORT};
use crate::run::store::record::{self, Machine, Stored};
use crate::run::store::run::Stage;

/// The files that look like results but are not ours, and so were left where they are.
type Left = Vec<&'static str>;

impl Runner<'_> {
    /// Writes what `--out` does. An earlier run in the folder is replaced as a whole, or not at all.
    pub fn save(&self, run: &Run, folder: &Folder) -> Result<(), RunError> {
        if run.stage != Stage::Computed {
            return Err(RunError::NotComputed);
        }
        self.check_nothing_is_lost(run, folder)?;
        self.tell_of_files(self.write_files(run, folder), folder, run.shard())
    }

    /// Writes what `ladders odds --out` does, in the same way. A table that the solver refuses is
    /// left out, with a note.
    pub fn save_odds(&self, tables: &OddsTables, folder: &Folder) -> Result<(), RunError> {
        if folder.has_checkpoint() && !self.force {
            return Err(StoreError::WouldLoseProgress(folder.path().into()).into());
        }
        self.tell_of_files(self.write_odds(tables, folder), folder, None)
    }

    fn write_odds(&self, tables: &OddsTables, folder: &Folder) -> Result<Left, StoreError> {
        let mut staging = folder.stage()?;
        for &table in OddsTable::ALL {
            let name = table.file_name();
            match tables.table(table) {
                Ok(rows) => staging.write(name, |out| {
                    rows.write(Format::Csv, &mut Cancellable(out, self.monitor))
                })?,
                Err(SolveError::Cancelled) => {}
                Err(reason) => {
                    self.monitor.say(Level::Note, format!("{name} is left out: {reason}"))
                }
            }
        }
        staging.write(REPORT, |out| out.write_all(tables.report().as_bytes()))?;
        let text = record::of_odds(tables, staging.digests.clone());
        staging.write(RECORD, |out| Cancellable(out, self.monitor).write_all(text.as_bytes()))?;
        staging.commit(self.force, self.monitor)
    }

    fn tell_of_files(
        &self,
        left: Result<Left, StoreError>,
        folder: &Folder,
        shard: Option<Shard>,
    ) -> Result<(), RunError> {
        let path = folder.path().display();
        for name in left.map_err(|error| self.check_cancelled().err().unwrap_or(error.into()))? {
            self.monitor.warn(format!(
                "{name} in {path} is not of this run; it is left there, because ladders did not \
                 write it or it has changed since"
            ));
        }
        self.monitor.say(
            Level::Info,
            match shard {
                Some(shard) => {
                    format!("wrote shard {shard} to {path}; `ladders merge` joins the shards")
                }
                None => format!("wrote {path}"),
            },
        );
        Ok(())
    }

    /// Refuses, before any work is done, a folder that `run` could not be saved to.
    pub(super) fn check_folder(&self, run: &Run, folder: &Folder) -> Result<(), StoreError> {
        self.monitor.start("checking the folder", 0);
        self.check_nothing_is_lost(run, folder)?;
        folder.check_room_for(&run.file_names(), self.force).map(drop)
    }

    /// Writes one of a run's [files](Run::file_names).
    pub(super) fn write_file(&self, run: &Run, name: &str, out: &mut dyn Write) -> io::Result<()> {
        let out = &mut Cancellable(out, self.monitor);
        self.monitor.start("making the files", 0);
        match run.tables().find(|table| table.file_name() == name) {
            Some(table) => table.write_csv(&run.study, out),
            None if name == REPORT => out.write_all(run.report().unwrap_or_default().as_bytes()),
            None => self.write_games(run, out),
        }
    }

    fn check_nothing_is_lost(&self, run: &Run, folder: &Folder) -> Result<(), StoreError> {
        let path = folder.path();
        let stored_shard = || Stored::finished_in(path).ok()?.run.shard();
        if self.force || run.home.as_deref() == Some(path) {
            Ok(())
        } else if folder.has_checkpoint() {
            Err(StoreError::WouldLoseProgress(path.into()))
        } else if let Some(ours) = run.shard()
            && let Some(shard) = stored_shard().filter(|&shard| shard != ours)
        {
            Err(StoreError::OtherShard { folder: path.into(), shard })
        } else {
            Ok(())
        }
    }

    fn write_files(&self, run: &Run, folder: &Folder) -> Result<Left, StoreError> {
        let seconds = folder.opened.elapsed().as_millis() as f64 / 1000.0;
        let machine = Machine {
            cpu: cpu_name(),
            kernel: run.kernels.clone(),
            threads: self.threads,
            seconds,
        };
        let mut staging = folder.stage()?;
        let rolls_are_turns = run.study.entries().iter().all(Entry::rolls_are_turns);
        for name in run.file_names() {
            if rolls_are_turns && name == ResultFile::Rolls.file_name() {
                let turns = staging.open(ResultFile::Histogram.file_name())?;
                staging.write(name, |out| self.copy_as_rolls(run, turns, out))?;
            } else {
                staging.write(name, |out| self.write_file(run, name, out))?;
            }
        }
        let text = record::finished(run, staging.digests.clone(), machine);
        staging.write(RECORD, |out| out.write_all(text.as_bytes()))?;
        staging.commit(self.force, self.monitor)
    }

    /// The two largest files then have the same rows, which are slow to format.
    fn copy_as_rolls(&self, run: &Run, turns: File, out: &mut dyn Write) -> io::Result<()> {
        ResultFile::Rolls.write_header(&run.study, out)?;
        let mut rows = BufReader::new(turns);
        rows.skip_until(b'\n')?;
        io::copy(&mut rows, &mut Cancellable(out, self.monitor)).map(drop)
    }

    /// The games are played again, so that they are never held or checkpointed.
    fn write_games(&self, run: &Run, out: &mut dyn Write) -> io::Result<()> {
        let Some(simulation) = run.plan().map(|plan| self.simulation(plan)) else { return Ok(()) };
        self.monitor.start("rows", u64::try_from(run.games()).unwrap_or(u64::MAX));
        let mut csv = GamesCsv::new(out)?;
        for (entry, part) in run.scenarios() {
            let mut written = Ok(());
            let scenario = Scenario::compile(entry.setup());
            let played = simulation.each_game(&scenario, part.games(), |games| {
                written = csv.write(entry.label(), games);
                self.monitor.advance(games.len() as u64);
                if written.is_ok() { self.monitor.control_flow() } else { ControlFlow::Break(()) }
            });
            written.and(played.map_err(io::Error::other))?;
        }
        csv.finish().map(drop)
    }
}

/// Lets a cancel stop a file of any length.
struct Cancellable<'a>(&'a mut dyn Write, &'a Monitor);

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.is_cancelled() { Err(io::Error::other("cancelled")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
