//! Passes a Python call to the command's own parser, and its results back as plain values.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use ladders::cli::call::{self, Argument, Columns, Flag};
use ladders::progress::{Level, Monitor};
use ladders::table::{Cell, ColumnType};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{IntoPyObjectExt, create_exception};

create_exception!(ladders, Error, PyValueError, "Bad input, with the command's message.");

fn error(message: impl ToString) -> PyErr {
    Error::new_err(message.to_string())
}

/// Runs `work` without the GIL. `watcher.progress` is called ten times a second, and
/// `watcher.message` with each note and warning. An exception from either, or from a signal's
/// handler, cancels the work.
fn watched<T: Send>(
    watcher: &Bound<'_, PyAny>,
    work: impl FnOnce(&Monitor) -> Result<T, String> + Send,
) -> PyResult<T> {
    let (monitor, messages) = (Monitor::new(), Arc::new(Mutex::new(Vec::new())));
    let inbox = Arc::clone(&messages);
    monitor.listen(move |level, text| {
        inbox.lock().unwrap_or_else(PoisonError::into_inner).push((level, text.to_owned()));
    });
    let pass_on_messages = |watcher: &Bound<'_, PyAny>| {
        let waiting = std::mem::take(&mut *messages.lock().unwrap_or_else(PoisonError::into_inner));
        waiting.into_iter().filter(|(level, _)| *level != Level::Info).try_for_each(
            |(level, text)| {
                watcher.call_method1("message", (level == Level::Warning, text)).map(drop)
            },
        )
    };
    let (detached, mut raised) = (watcher.clone().unbind(), Ok(()));
    let result = watcher.py().detach(|| {
        monitor.watch(
            || work(&monitor),
            |now| {
                raised = Python::attach(|py| {
                    py.check_signals()?;
                    pass_on_messages(detached.bind(py))?;
                    detached
                        .call_method1(py, "progress", (now.phase, now.done, now.total))
                        .map(drop)
                });
                if raised.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        )
    });
    raised?;
    pass_on_messages(watcher)?;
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
struct Study(call::Results);

#[pymethods]
impl Study {
    fn names(&self) -> Vec<&'static str> {
        self.0.names().to_vec()
    }

    fn boards(&self) -> Vec<Board> {
        self.0.boards().iter().cloned().map(Board).collect()
    }

    fn table<'py>(&self, name: &str, watcher: &Bound<'py, PyAny>) -> PyResult<Table<'py>> {
        to_python(watcher.py(), watched(watcher, |monitor| self.0.table(name, monitor))?)
    }

    fn report(&self, watcher: &Bound<'_, PyAny>) -> PyResult<String> {
        watched(watcher, |monitor| self.0.report(monitor))
    }

    fn save(&self, folder: PathBuf, force: bool, watcher: &Bound<'_, PyAny>) -> PyResult<()> {
        watched(watcher, |monitor| self.0.save(&folder, force, monitor))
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
    command: &str,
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
    let answer = watched(watcher, |monitor| call::call(command, boards, flags, monitor))?;
    let table = answer.table.map(|columns| to_python(watcher.py(), columns)).transpose()?;
    let boards = answer.boards.into_iter().map(Board).collect();
    Ok((table, answer.results.map(Study), boards, answer.is_yes))
}

#[pyfunction]
fn load(folder: PathBuf, watcher: &Bound<'_, PyAny>) -> PyResult<(Study, bool)> {
    let (results, passes) = watched(watcher, |monitor| call::Results::load(&folder, monitor))?;
    Ok((Study(results), passes))
}

#[pyfunction]
fn flags(command: &str) -> Vec<(String, String)> {
    call::flags_of(command)
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| ladders::cli::main_with(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Board, Error, Study, flags, load, main, run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
