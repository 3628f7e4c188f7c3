//! What the tests of runs add to the harness: processes in the background, and a run's files.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::harness::{Folder, Run};

const LADDERS: &str = env!("CARGO_BIN_EXE_ladders");
const NOBODY: u32 = 65534;

pub type Files = BTreeMap<String, Vec<u8>>;

impl Folder {
    fn program(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(words).unwrap()).current_dir(self.path(""));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, words: &str) -> Running {
        Running(Some(self.program(LADDERS, words).spawn().unwrap()))
    }

    /// Starts a shell script in which `$0` is the binary.
    pub fn start_script(&self, script: &str) -> Running {
        Running(Some(self.program("bash", "-c").args([script, LADDERS]).spawn().unwrap()))
    }

    pub fn shell(&self, script: &str) {
        self.start_script(script).end().succeeded();
    }

    /// Runs as a user whom permissions bind, which root is not.
    pub fn run_unprivileged(&self, words: &str) -> Run {
        if self.path("").metadata().unwrap().uid() != 0 {
            return self.run(words);
        }
        self.shell(r#"cp -n "$0" ladders; chmod a+rx . ladders"#);
        self.program(self.path("ladders"), words).uid(NOBODY).gid(NOBODY).output().unwrap().into()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Replaces the first `from` in a file.
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// All that is in a folder, hidden or not; a folder in it counts as empty.
    pub fn files(&self, folder: &str) -> Files {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        let name = |entry: &fs::DirEntry| entry.file_name().into_string().unwrap();
        entries.map(|entry| (name(&entry), fs::read(entry.path()).unwrap_or_default())).collect()
    }

    /// Requires every byte of two folders to be equal, but for the machine in `run.json`.
    pub fn assert_same_run(&self, a: &str, b: &str) {
        let (ours, theirs) = (self.files(a), self.files(b));
        assert_eq!(ours.keys().collect::<Vec<_>>(), theirs.keys().collect::<Vec<_>>());
        assert!(ours.contains_key("summary.csv"));
        for name in ours.keys().filter(|&name| name != "run.json") {
            assert!(ours[name] == theirs[name], "{name} differs between {a} and {b}");
        }
        let [ours, theirs] = [a, b].map(|folder| {
            let mut record = self.json(&format!("{folder}/run.json"));
            record["machine"].take();
            record
        });
        assert!(ours == theirs, "run.json differs between {a} and {b}");
    }

    /// The games in a folder's checkpoint, if it has one.
    pub fn checkpointed(&self, folder: &str) -> Option<u64> {
        let text = fs::read(self.path(folder).join(".ladders/checkpoint.json")).ok()?;
        Some(games_in(&serde_json::from_slice(&text).expect("a checkpoint is always whole")))
    }
}

pub fn games_in(record: &Value) -> u64 {
    let tallies = record["scenarios"].as_array().unwrap().iter().map(|s| &s["played"]["tally"]);
    tallies.flat_map(|t| ["finished", "stuck", "capped"].map(|key| t[key].as_u64().unwrap())).sum()
}

/// A process that does not outlive its test.
pub struct Running(Option<Child>);

impl Running {
    /// Waits until `condition` holds, and says whether the process is still running then.
    pub fn runs_until(&mut self, mut condition: impl FnMut() -> bool) -> bool {
        let (child, start) = (self.0.as_mut().unwrap(), Instant::now());
        while child.try_wait().unwrap().is_none() {
            if condition() {
                return true;
            }
            assert!(start.elapsed() < Duration::from_secs(300), "the process hangs");
            sleep(Duration::from_millis(2));
        }
        false
    }

    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.0.as_ref().unwrap().id());
        assert!(Command::new("bash").args(["-c", &script]).status().unwrap().success());
    }

    pub fn kill(mut self) -> Run {
        self.0.as_mut().unwrap().kill().unwrap();
        self.end()
    }

    pub fn end(mut self) -> Run {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
