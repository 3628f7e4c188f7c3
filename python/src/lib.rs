//! Passes a Python call to the command's own parser, and its results back as plain values.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use ladders::cli::call::{self, Argument, Columns, Flag};
use ladders::table::{Cell, ColumnType};
use ladders_engine::progress::{Level, Monitor, POLL_INTERVAL, Reporting};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{IntoPyObjectExt, create_exception};

create_exception!(ladders, Error, PyValueError, "Bad input, with the command's message.");

fn error(message: impl ToString) -> PyErr {
    Error::new_err(message.to_string())
}

/// After a cancel, how long a call waits for work that is not saving anything.
const GRACE: Duration = Duration::from_secs(1);

/// Runs `work` without the GIL. `watcher.progress` is called ten times a second, and
/// `watcher.message` with each note and warning. An exception from either, or from a signal's
/// handler, cancels the work. Where the command would exit on work that does not notice, the work
/// is left to end on its own thread.
fn watched<T: Send + 'static>(
    watcher: &Bound<'_, PyAny>,
    work: impl FnOnce(&Monitor) -> Result<T, String> + Send + 'static,
) -> PyResult<T> {
    let (py, monitor) = (watcher.py(), Arc::new(Monitor::new()));
    let (outbox, inbox) = mpsc::channel();
    monitor.listen(move |level, text| {
        let _ = outbox.send((level, text.to_owned()));
    });
    let pass_on_messages = || -> PyResult<()> {
        for (level, text) in inbox.try_iter().filter(|(level, _)| *level != Level::Info) {
            watcher.call_method1("message", (level == Level::Warning, text))?;
        }
        Ok(())
    };
    let poll = || -> PyResult<()> {
        py.check_signals()?;
        pass_on_messages()?;
        let now = monitor.progress();
        watcher.call_method1("progress", (now.phase, now.done, now.total))?;
        Ok(())
    };

    // Nothing is sent: the channel closes when the work ends, be that by a panic.
    let (running, mut ended) = mpsc::channel::<()>();
    let shared = Arc::clone(&monitor);
    let worker = thread::Builder::new().spawn(move || {
        let _running = running;
        work(&shared)
    })?;
    let mut is_running_after = |time| {
        let ended = &mut ended;
        py.detach(move || ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout))
    };
    while is_running_after(POLL_INTERVAL) {
        if let Err(raised) = poll() {
            monitor.cancel();
            while is_running_after(GRACE) && monitor.is_saving() {}
            return Err(raised);
        }
    }
    let result = worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
    pass_on_messages()?;
    result.map_err(error)
}

/// Each column's name, kind and values.
type Table<'py> = Vec<(String, &'static str, Bound<'py, PyList>)>;

fn to_python(py: Python<'_>, columns: Columns) -> PyResult<Table<'_>> {
    let value = |cell| match cell {
        Cell::Whole(number) => number.into_py_any(py),
        Cell::Real(number) => number.into_py_any(py),
        Cell::Text(text) => text.into_py_any(py),
        Cell::Truth(answer) => answer.into_py_any(py),
        _ => Ok(py.None()),
    };
    let column = |(column, cells): (ladders::table::Column, Vec<Cell>)| {
        let kind = match column.column_type() {
            ColumnType::Whole => "whole",
            ColumnType::Real => "real",
            ColumnType::Text => "text",
            ColumnType::Truth => "truth",
            _ => "mixed",
        };
        let values: PyResult<Vec<_>> = cells.into_iter().map(value).collect();
        Ok((column.name().to_owned(), kind, PyList::new(py, values?)?))
    };
    columns.into_iter().map(column).collect()
}

#[pyclass(frozen, eq, module = "ladders._native")]
#[derive(PartialEq)]
struct Board(ladders::Board);

#[pymethods]
impl Board {
    fn json(&self) -> String {
        ladders::input::to_json(&self.0)
    }

    fn toml(&self) -> String {
        ladders::input::to_toml(&self.0)
    }

    /// Unlike `toml`, it keeps any attributes, for which the board must stand in a list.
    fn whole_toml(&self) -> String {
        match self.0.attributes() {
            [] => self.toml(),
            _ => ladders::input::to_toml_list(std::slice::from_ref(&self.0)),
        }
    }

    fn svg(&self) -> String {
        call::picture(&self.0)
    }

    fn jumps<'py>(&self, py: Python<'py>) -> PyResult<Table<'py>> {
        to_python(py, call::jumps(&self.0))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn size(&self) -> u32 {
        self.0.size()
    }

    #[getter]
    fn goal(&self) -> u32 {
        self.0.goal()
    }
}

#[pyclass(frozen, module = "ladders._native")]
struct Study(Arc<call::Results>);

#[pymethods]
impl Study {
    fn names(&self) -> Vec<&'static str> {
        self.0.names().to_vec()
    }

    fn boards(&self) -> Vec<Board> {
        self.0.boards().iter().cloned().map(Board).collect()
    }

    fn table<'py>(&self, name: String, watcher: &Bound<'py, PyAny>) -> PyResult<Table<'py>> {
        let results = Arc::clone(&self.0);
        to_python(watcher.py(), watched(watcher, move |monitor| results.table(&name, monitor))?)
    }

    fn report(&self, watcher: &Bound<'_, PyAny>) -> PyResult<String> {
        let results = Arc::clone(&self.0);
        watched(watcher, move |monitor| results.report(monitor))
    }

    fn save(&self, folder: PathBuf, force: bool, watcher: &Bound<'_, PyAny>) -> PyResult<()> {
        let results = Arc::clone(&self.0);
        watched(watcher, move |monitor| results.save(&folder, force, monitor))
    }
}

/// A board as a name or a path, or as a name for a text.
#[derive(FromPyObject)]
enum Source {
    Named(OsString),
    Text(String, String),
}

/// What a command printed, kept and made, and whether its answer was yes.
type Answer<'py> = (Option<Table<'py>>, Option<Study>, Vec<Board>, bool);

#[pyfunction]
fn run<'py>(
    command: String,
    boards: Vec<Source>,
    flags: Vec<(String, Vec<String>, bool)>,
    watcher: &Bound<'py, PyAny>,
) -> PyResult<Answer<'py>> {
    let boards = boards.into_iter().map(|source| match source {
        Source::Named(name) => Argument::Named(name),
        Source::Text(name, text) => Argument::Text { name, text },
    });
    let flags = flags.into_iter().map(|(name, values, is_tuple)| Flag { name, values, is_tuple });
    let (boards, flags) = (boards.collect(), flags.collect());
    let answer = watched(watcher, move |monitor| call::call(&command, boards, flags, monitor))?;
    let table = answer.table.map(|columns| to_python(watcher.py(), columns)).transpose()?;
    let boards = answer.boards.into_iter().map(Board).collect();
    Ok((table, answer.results.map(Arc::new).map(Study), boards, answer.is_yes))
}

#[pyfunction]
fn load(folder: PathBuf, watcher: &Bound<'_, PyAny>) -> PyResult<(Study, bool)> {
    let (results, passes) = watched(watcher, move |monitor| call::Results::load(&folder, monitor))?;
    Ok((Study(Arc::new(results)), passes))
}

#[pyfunction]
fn flags(command: &str) -> Vec<(String, String)> {
    call::flags_of(command)
}

#[pyfunction]
fn main(py: Python<'_>, program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| ladders::cli::main_with(program, arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Board, Error, Study, flags, load, main, run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
