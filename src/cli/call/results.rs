//! A finished run that a caller holds.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ladders_engine::board::Board;
use ladders_engine::progress::Monitor;
use ladders_engine::text::did_you_mean;

use super::{Columns, columns};
use crate::output::{ResultFile, Selection, View};
use crate::run::{Run, RunError, Runner};

/// Its costly distributions are solved when they are first needed.
pub struct Results {
    run: Mutex<Run>,
    // These can be read while another thread has the run.
    names: Vec<&'static str>,
    boards: Vec<Board>,
}

impl Results {
    pub(in crate::cli) fn new(run: Run) -> Self {
        Self {
            names: run.table_names(),
            boards: run.study().request().boards.clone(),
            run: run.into(),
        }
    }

    /// The run in a folder, and whether it meets its requirements.
    pub fn load(folder: &Path, monitor: &Monitor) -> Result<(Self, bool), String> {
        let run = Runner::new(monitor).load(folder).map_err(|error| error.to_string())?;
        run.study().warnings().into_iter().for_each(|warning| monitor.warn(warning));
        let passes = View::new(run.study(), Selection::default()).is_ok_and(|view| view.passes());
        Ok((Self::new(run), passes))
    }

    /// Those of its tables. A shard has none.
    pub fn names(&self) -> &[&'static str] {
        &self.names
    }

    /// Its boards.
    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// One of its tables.
    pub fn table(&self, name: &str, monitor: &Monitor) -> Result<Columns, String> {
        let is_costly =
            [ResultFile::Stalls, ResultFile::Liveness].iter().any(|file| file.name() == name);
        let run = if is_costly { self.whole(monitor)? } else { self.lock() };
        run.table(name).map(columns).ok_or_else(|| {
            let advice = format!("the tables are {}", self.names.join(", "));
            format!("there is no table {name}; {}", did_you_mean(name, self.names.clone(), &advice))
        })
    }

    /// Its page.
    pub fn report(&self, monitor: &Monitor) -> Result<String, String> {
        self.whole(monitor)?.report().ok_or("a shard has no report; merge the shards first".into())
    }

    /// Writes what `--out` does.
    pub fn save(&self, folder: &Path, force: bool, monitor: &Monitor) -> Result<(), String> {
        let (run, runner) = (self.whole(monitor)?, Runner::new(monitor).force(force));
        let saved = runner.open(folder).and_then(|folder| runner.save(&run, &folder));
        saved.map_err(|error| error.to_string())
    }

    fn whole(&self, monitor: &Monitor) -> Result<MutexGuard<'_, Run>, String> {
        let mut run = self.lock();
        if !run.study.wants_stalls {
            // A cancel must leave the run as it was.
            let mut study = run.study.clone();
            study.wants_stalls = true;
            let runner = Runner::new(monitor).threads(study.threads);
            *run = runner.run(study).map_err(|error: RunError| error.to_string())?;
        }
        Ok(run)
    }

    fn lock(&self) -> MutexGuard<'_, Run> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
