//! Making a report, and reading parts of it.

use std::fs;

use crate::support::ladders;

pub struct Page(pub String);

impl Page {
    pub fn of(command: &str) -> Self {
        Self::with_boards(command, &[])
    }

    /// Runs the command in a folder that has these files.
    pub fn with_boards(command: &str, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut run = ladders(shlex::split(command).unwrap());
        let output = run.args(["--out", "out"]).current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        Self(fs::read_to_string(folder.path().join("out/report.html")).unwrap())
    }

    /// The words of a section, without its tags.
    pub fn words(&self, id: &str) -> String {
        let section = between(&self.0, &format!("<section id=\"{id}\">"), "</section>");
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

/// Reports of every kind, with the awkward ones.
pub fn gallery() -> Vec<(&'static str, Page)> {
    let wall = board("wall", 20, (10..=15).map(|from| (from, 1)));
    let slow = board("slow", 60, (2..60).filter(|from| from % 6 != 1).map(|from| (from, 1)));
    let jump = |n: u32| (n * 997, if n.is_multiple_of(3) { n * 997 - 501 } else { n * 997 + 2001 });
    let huge = board("huge", 1_000_000, (1..1000).map(jump));
    let wide = board(&"W".repeat(200), 400, [(3, 390), (399, 2)]);
    let script = board(&"蛇と梯子".repeat(20), 2, []);
    let files = [
        ("wall.json", &wall),
        ("slow.json", &slow),
        ("huge.json", &huge),
        ("wide.json", &wide),
        ("script.json", &script),
    ];
    let files = files.map(|(name, text)| (name, text.as_str()));
    let commands = [
        "simulate --games 20k --detail --within 40",
        "compare --games 20k",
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
    ];
    commands.map(|command| (command, Page::with_boards(command, &files))).into()
}
