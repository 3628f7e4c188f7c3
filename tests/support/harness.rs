//! Runs the binary in a folder of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use super::{ladders, read_csv};

/// Three plain squares. With a d2 and an exact end, one token leaves square 0 in its first turn
/// and then wins each turn with chance 1/2.
pub const THREE: &str = "name = 'three'\nsize = 3\njumps = []\n";
/// With a d1, a token goes 0, 3 (by the ladder), 4, 5.
pub const FIVE: &str = "name = 'five'\nsize = 5\njumps = [[1, 3]]\n";
/// No d6 passes the snakes on 10 to 15.
pub const WALL: &str = "name = 'wall'\nsize = 20\n\
                        jumps = [[10, 1], [11, 1], [12, 1], [13, 1], [14, 1], [15, 1]]\n";

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    /// −1 if a signal ended it.
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A row of a CSV file, by column.
#[derive(Clone, Debug, PartialEq)]
pub struct Row(pub BTreeMap<String, String>);

impl Folder {
    /// Holds `three.toml`, `five.toml` and `wall.toml`.
    pub fn new() -> Self {
        let folder = Self::empty();
        for (name, text) in [("three.toml", THREE), ("five.toml", FIVE), ("wall.toml", WALL)] {
            folder.write(name, text);
        }
        folder
    }

    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = ladders(shlex::split(args).unwrap());
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &str) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// The same with this text on standard input.
    pub fn run_on(&self, args: &str, input: &str) -> Run {
        self.write(".input", input);
        let input = std::fs::File::open(self.path(".input")).unwrap();
        self.command(args).stdin(input).output().unwrap().into()
    }

    pub fn ok(&self, args: &str) -> Run {
        let run = self.run(args);
        assert_eq!(run.code, 0, "{args}: {}", run.err);
        run
    }

    /// What the command prints with `--format csv`.
    pub fn rows(&self, args: &str) -> Vec<Row> {
        rows(&self.ok(&format!("{args} --format csv")).out)
    }

    pub fn row(&self, args: &str) -> Row {
        let [row] = self.rows(args).try_into().unwrap();
        row
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Run {
    /// Requires the exit code, and each phrase on one of the two outputs.
    #[track_caller]
    pub fn gave(self, code: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        for phrase in phrases {
            let is_said = self.out.contains(phrase) || self.err.contains(phrase);
            assert!(is_said, "no {phrase:?} in {self:#?}");
        }
        self
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        self.gave(0, &[])
    }

    #[track_caller]
    pub fn refused(self, phrases: &[&str]) {
        assert_eq!(self.gave(2, phrases).out, "");
    }
}

pub fn rows(csv: &str) -> Vec<Row> {
    read_csv(csv).into_iter().map(Row).collect()
}

/// The named columns of each row, with spaces between them.
pub fn pick(rows: &[Row], columns: &str) -> Vec<String> {
    rows.iter().map(|row| row.pick(columns)).collect()
}

impl Row {
    pub fn text(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column {column} in {self:?}"))
    }

    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or_else(|_| panic!("{column} is no number in {self:?}"))
    }

    /// An empty cell shows as `_`.
    pub fn pick(&self, columns: &str) -> String {
        let cells = columns.split_whitespace().map(|column| self.text(column));
        cells.map(|cell| if cell.is_empty() { "_" } else { cell }).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn assert_near(&self, column: &str, expected: f64, tolerance: f64) {
        let found = self.number(column);
        assert!((found - expected).abs() <= tolerance, "{column} is {found}, not {expected}");
    }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(words.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
