//! Making a report, and reading parts of it.

use std::fs;
use std::process::Output;

use tempfile::TempDir;

use crate::support::ladders;

pub const GARDEN: &str = r#"{"name": "Garden", "size": 64, "columns": 8,
    "jumps": [[3, 20], [11, 28], [36, 53], [44, 59], [62, 45], [50, 34], [39, 22], [26, 0]],
    "miss_turns": [[7, 1], [33, 2], [48, 1]], "roll_again": [12, 28, 55]}"#;

/// The second job of `docs/analysis.md`, without its games.
pub const END_RULES: &str =
    "compare --end all --again none,6 --players 2-4 --roll-seconds 6 --paired";

pub struct Page(pub String);

impl Page {
    pub fn of(command: &str) -> Self {
        Self::with_boards(command, &[])
    }

    /// Runs the command in a folder that has these files. It may find a requirement unmet.
    pub fn with_boards(command: &str, files: &[(&str, &str)]) -> Self {
        let (folder, output) = run(&format!("{command} --out out"), files);
        let is_unmet = command.contains("--require") && matches!(output.status.code(), Some(1 | 3));
        assert!(output.status.success() || is_unmet, "{command}: {output:?}");
        Self::read(&folder)
    }

    pub fn read(folder: &TempDir) -> Self {
        Self(fs::read_to_string(folder.path().join("out/report.html")).unwrap())
    }

    /// A board to print.
    pub fn printed(board: &str, files: &[(&str, &str)]) -> Self {
        let (_, output) = run(&format!("boards {board} --format svg"), files);
        assert!(output.status.success(), "{board}: {output:?}");
        Self(String::from_utf8(output.stdout).unwrap())
    }

    /// The words of a section, without its tags.
    pub fn words(&self, id: &str) -> String {
        let section = between(&self.0, &format!("<section id=\"{id}\""), "</section>");
        let section = section.first().unwrap_or_else(|| panic!("no section {id}"));
        section.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect()
    }

    pub fn chart(&self, id: &str) -> &str {
        let start = format!("<svg id=\"{id}\"");
        self.0
            .lines()
            .find(|line| line.starts_with(&start))
            .unwrap_or_else(|| panic!("no chart {id}"))
    }
}

pub fn run(command: &str, files: &[(&str, &str)]) -> (TempDir, Output) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut run = ladders(shlex::split(command).unwrap());
    let output = run.current_dir(folder.path()).output().unwrap();
    (folder, output)
}

/// All that stands between a `start` and the next `end`.
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in {text:?}");
}

pub fn board(name: &str, size: u32, jumps: impl IntoIterator<Item = (u32, u32)>) -> String {
    let jumps: Vec<(u32, u32)> = jumps.into_iter().collect();
    serde_json::json!({ "name": name, "size": size, "jumps": jumps }).to_string()
}

/// JSON Lines of boards with no jumps, named `b10` for 10 squares, with two columns of their own.
pub fn plain_boards(sizes: impl IntoIterator<Item = u32>) -> String {
    let line = |(index, size): (usize, u32)| {
        let (name, theme) = (format!("b{size}"), ["sea", "leaf"][index % 2]);
        let price = 60.0 / f64::from(size);
        let board = serde_json::json!({ "name": name, "size": size, "jumps": [], "theme": theme, "price": price });
        format!("{board}\n")
    };
    sizes.into_iter().enumerate().map(line).collect()
}

/// Reports of every kind, with the awkward ones.
pub fn gallery() -> Vec<(&'static str, Page)> {
    let wall = board("wall", 20, (10..=15).map(|from| (from, 1)));
    let slow = board("slow", 60, (2..60).filter(|from| from % 6 != 1).map(|from| (from, 1)));
    let jump = |n: u32| (n * 997, if n.is_multiple_of(3) { n * 997 - 501 } else { n * 997 + 2001 });
    let huge = board("huge", 1_000_000, (1..1000).map(jump));
    let wide = board(&"W".repeat(200), 400, [(3, 390), (399, 2)]);
    let script = board(&"蛇と梯子".repeat(20), 2, []);
    let (garden, twelve, many) = (GARDEN.to_owned(), plain_boards(20..32), plain_boards(10..70));
    let shaped = |size: u32, columns: u32| {
        let misses: Vec<u32> = (1..size).step_by(3).collect();
        serde_json::json!({ "size": size, "columns": columns, "jumps": [[size - 1, 0]], "miss_turns": misses[..misses.len() - 1] }).to_string()
    };
    let long = board("long", 5000, [(3, 4000), (4500, 2)]);
    let (tall, flat) = (shaped(50, 1), shaped(900, 300));
    let files = [
        ("garden.json", &garden),
        ("twelve.jsonl", &twelve),
        ("many.jsonl", &many),
        ("long.json", &long),
        ("tall.json", &tall),
        ("flat.json", &flat),
        ("wall.json", &wall),
        ("slow.json", &slow),
        ("huge.json", &huge),
        ("wide.json", &wide),
        ("script.json", &script),
    ];
    let files = files.map(|(name, text)| (name, text.as_str()));
    let commands = [
        "simulate --games 20k --detail --within 40",
        "compare --games 20k --paired",
        "compare --games 500 --end all --again none,6 --players 2-4 --roll-seconds 6 --paired",
        "compare --games 2k --end exact --dice d2-d30",
        "simulate --games 20k --dice 2d6",
        "compare --games 5k --dice 2d6 --within 30 --detail",
        "compare --games 20 --players 1-10 --end exact,finish --dice d2-d51",
        "compare huge.json --games 5 --players 1 --end finish,bounce --detail",
        "compare wide.json script.json large-225 --games 500 --end exact,bounce --players 2,64",
        "compare --games 2k --end exact --max-rolls 1,10,100,1000,1000000",
        "compare --games 1",
        "compare wall.json classic --games 1k",
        "simulate wall.json --detail",
        "simulate empty --dice d1 --games 100",
        "solve --end exact,bounce --dice d6,2d6 --detail",
        "solve --positions 0:0-20",
        "solve wall.json",
        "solve slow.json --players 1 --start 1 --end finish",
        "solve leela --detail --finishers all --shields 0,1",
        "simulate garden.json --games 5k --detail --roll-seconds 6 --within 10min",
        "compare --games 5k --end exact --again none,6 --snake-chance 0,0.5,1 --roll-seconds 5 --detail",
        "compare tall.json flat.json --players 1 --end finish --games 50",
        "solve twelve.jsonl --players 2-4 --within 20",
        "compare twelve.jsonl --games 1k --end exact --players 2-4 --detail --roll-seconds 6 --within 3min \
         --require within_share>=0.95 --require first_seat_share<=0.57 --require stranded_share<0.1 --by board",
        "solve many.jsonl --players 1",
        "odds",
        "odds garden.json --dice 2d6 --other-dice d6",
        "odds leela --end finish",
        "odds large-225",
        "odds wall.json",
        "odds long.json --turns 50",
    ];
    commands.map(|command| (command, Page::with_boards(command, &files))).into()
}
