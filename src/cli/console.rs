//! Standard output for results, and standard error for all else.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};
use ladders_engine::progress::{Level, Monitor};
use ladders_engine::text::printable;

use super::call::Caller;
use super::run::{MONITOR, above_progress, hide_progress, watch_for_interrupts};
use super::{Error, Result};

#[derive(Clone, Copy)]
pub struct Console<'a> {
    pub quiet: bool,
    /// What all of the command's work reports to.
    pub monitor: &'a Monitor,
    /// A program that runs the command, and takes its results unprinted.
    pub caller: Option<&'a Caller>,
}

impl<'a> Console<'a> {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, monitor: &MONITOR, caller: None }
    }

    pub fn for_caller(caller: &'a Caller, monitor: &'a Monitor) -> Self {
        Self { quiet: true, monitor, caller: Some(caller) }
    }

    /// From now on Ctrl-C cancels. A caller has its own way with signals.
    pub fn watch_for_interrupts(&self) {
        if self.caller.is_none() {
            watch_for_interrupts();
        }
    }

    /// Writes results. A reader that stops early, as `head` does, is no error.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if self.caller.is_some() {
            return Ok(());
        }
        let mut out = BufWriter::new(Stdout(io::stdout().lock()));
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// `--quiet` hides all but warnings.
    pub fn tell(&self, level: Level, message: impl Display) {
        match level {
            _ if self.caller.is_some() => self.monitor.say(level, message),
            Level::Warning => say(&heading("warning", AnsiColor::Yellow), message),
            _ if self.quiet => {}
            Level::Note => say(&heading("note", AnsiColor::Cyan), message),
            Level::Info => say("", message),
        }
    }

    pub fn info(&self, message: impl Display) {
        self.tell(Level::Info, message);
    }

    pub fn note(&self, message: impl Display) {
        self.tell(Level::Note, message);
    }

    pub fn warn(&self, message: impl Display) {
        self.tell(Level::Warning, message);
    }

    pub fn error(&self, error: &Error) {
        say(&heading("error", AnsiColor::Red), error.message());
    }

    pub fn shows_progress(&self) -> bool {
        !self.quiet && io::stderr().is_terminal()
    }
}

fn heading(word: &str, colour: AnsiColor) -> String {
    let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || !io::stderr().is_terminal();
    let style = if is_plain { Style::new() } else { colour.on_default().bold() };
    format!("{style}{word}:{style:#} ")
}

fn say(heading: &str, message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(printable).collect();
    // With standard error closed there is nobody left to tell.
    let text = format!("{heading}{}\n", lines.join("\n"));
    above_progress(|| drop(io::stderr().write_all(text.as_bytes())));
}

/// Leaves the bar up for as long as the first bytes take to make.
struct Stdout(io::StdoutLock<'static>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        hide_progress();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
