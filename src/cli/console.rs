//! All that a command has of the world around it, be that a terminal or another program.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use ladders_engine::progress::{Level, Monitor, Reporting};

use crate::command_line::quoted;
use crate::run::folder::STANDARD_INPUT;

pub struct Console<'a> {
    /// What all of the command's work reports to, and where its messages go.
    pub monitor: &'a Monitor,
    /// The name and text of each board that is in no file.
    pub texts: Vec<(String, String)>,
    /// Named sets of rules that are in no file, as TOML.
    pub rule_sets: Option<String>,
    /// The words that started the command; none for a call from another program.
    pub program: Vec<OsString>,
    /// The words that followed them.
    pub arguments: Vec<OsString>,
    /// Whether the process is the `ladders` binary, and not an interpreter.
    pub is_own_binary: bool,
    inputs: RefCell<Vec<PathBuf>>,
    /// What has been said about those files. A report repeats it.
    pub input_notes: RefCell<Vec<String>>,
    pub input_warnings: RefCell<Vec<String>>,
}

impl<'a> Console<'a> {
    pub fn new(monitor: &'a Monitor) -> Self {
        Self {
            monitor,
            texts: Vec::new(),
            rule_sets: None,
            program: Vec::new(),
            arguments: Vec::new(),
            is_own_binary: false,
            inputs: RefCell::default(),
            input_notes: RefCell::default(),
            input_warnings: RefCell::default(),
        }
    }

    pub fn info(&self, message: impl Display) {
        self.monitor.say(Level::Info, message);
    }

    pub fn note(&self, message: impl Display) {
        self.monitor.say(Level::Note, message);
    }

    pub fn warn(&self, message: impl Display) {
        self.monitor.say(Level::Warning, message);
    }

    /// Remembers a file that no result may replace. Python may change its working folder before
    /// it saves, so the path is made absolute.
    pub fn has_read(&self, path: &Path) {
        self.inputs.borrow_mut().push(std::path::absolute(path).unwrap_or(path.into()));
    }

    /// The same for the file that standard input may have been redirected from.
    pub fn has_read_standard_input(&self) {
        self.inputs.borrow_mut().push(STANDARD_INPUT.into());
    }

    /// The files that the command has read so far.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.inputs.borrow().clone()
    }

    /// The program that starts `ladders` again, and its first arguments.
    pub fn this_program(&self) -> io::Result<(PathBuf, Vec<OsString>)> {
        match self.program.split_first() {
            Some((path, words)) if !self.is_own_binary => {
                Ok((std::path::absolute(path)?, words.to_vec()))
            }
            _ => Ok((std::env::current_exe()?, Vec::new())),
        }
    }

    /// The command line as it was typed, with `--resume`; none if there was no command line.
    pub fn resume_command(&self) -> Option<String> {
        if self.program.is_empty() {
            return None;
        }
        let words = self.program.iter().chain(&self.arguments);
        let mut words: Vec<String> = words.map(|word| quoted(&word.to_string_lossy())).collect();
        if !words.iter().any(|word| word == "--resume") {
            let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
            words.insert(end_of_flags, "--resume".into());
        }
        Some(words.join(" "))
    }
}
