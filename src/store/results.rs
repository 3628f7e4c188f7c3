//! A finished run's files: which it has, and their bytes.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::error::StoreError;
use super::folder::{Folder, Staging};
use super::record::{self, Machine};
use super::run::Run;
use super::{GAMES, RECORD, REPORT};
use crate::output::{GamesCsv, ResultFile};
use crate::report;
use crate::scenario::Scenario;
use crate::simulate::Simulation;

/// Plays a run's games again for `games.csv`, so that they are never held or checkpointed.
pub struct Replay<'a> {
    pub simulation: Option<&'a Simulation>,
    /// Hears how many more games have been written, and may cancel.
    pub watch: &'a dyn Fn(usize) -> ControlFlow<()>,
}

impl Run {
    /// Its files beside `run.json`. A shard has none, as its figures would pass for the whole's.
    pub fn file_names(&self) -> Vec<&'static str> {
        if self.shard().is_some() {
            return Vec::new();
        }
        let tables = ResultFile::of(&self.study).into_iter().map(ResultFile::file_name);
        tables.chain(self.per_game.then_some(GAMES)).chain([REPORT]).collect()
    }

    /// Writes one of [`Self::file_names`].
    pub(super) fn write_file(
        &self,
        name: &str,
        replay: &Replay,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match ResultFile::ALL.iter().find(|file| file.file_name() == name) {
            Some(table) => table.write_csv(&self.study, out),
            None if name == REPORT => out.write_all(report::render(&self.study).as_bytes()),
            None => self.write_games(replay, out),
        }
    }

    fn write_games(&self, replay: &Replay, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = GamesCsv::new(out)?;
        for (simulation, (entry, part)) in replay.simulation.iter().cycle().zip(self.scenarios()) {
            let mut written = Ok(());
            let scenario = Scenario::compile(entry.setup());
            let played = simulation.each_game(&scenario, part.games(), |games| {
                written = csv.write(entry.label(), games);
                if written.is_ok() { (replay.watch)(games.len()) } else { ControlFlow::Break(()) }
            });
            written.and(played.map_err(io::Error::other))?;
        }
        csv.finish().map(drop)
    }
}

/// Writes all files of an analysed run beside the folder's present ones.
pub fn stage<'a>(
    run: &Run,
    machine: &Machine,
    replay: &Replay,
    folder: &'a Folder,
) -> Result<Staging<'a>, StoreError> {
    let mut staging = folder.stage()?;
    for name in run.file_names() {
        staging.write(name, |out| run.write_file(name, replay, &mut Watched { out, replay }))?;
    }
    let files = staging.digests().clone();
    let text = record::write(run.format(), run, &run.parts, files, Some(machine));
    staging.write(RECORD, |out| out.write_all(text.as_bytes()))?;
    Ok(staging)
}

/// Lets a cancel stop a file of any length.
struct Watched<'a> {
    out: &'a mut dyn Write,
    replay: &'a Replay<'a>,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match (self.replay.watch)(0) {
            ControlFlow::Continue(()) => self.out.write(bytes),
            ControlFlow::Break(()) => Err(io::Error::other("cancelled")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
