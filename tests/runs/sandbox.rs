//! A temporary folder in which the binary runs.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

const LADDERS: &str = env!("CARGO_BIN_EXE_ladders");
const NOBODY: u32 = 65534;

pub struct Sandbox(tempfile::TempDir);

pub type Files = BTreeMap<String, Vec<u8>>;

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(words).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, words: &str) -> Ended {
        self.command(LADDERS, words).output().unwrap().into()
    }

    pub fn start(&self, words: &str) -> Running {
        Running(Some(self.command(LADDERS, words).spawn().unwrap()))
    }

    /// Starts a shell script in which `$0` is the binary.
    pub fn start_script(&self, script: &str) -> Running {
        Running(Some(self.command("bash", "-c").args([script, LADDERS]).spawn().unwrap()))
    }

    pub fn shell(&self, script: &str) {
        self.start_script(script).end().succeeded();
    }

    /// Runs as a user whom permissions bind, which root is not.
    pub fn run_unprivileged(&self, words: &str) -> Ended {
        if self.0.path().metadata().unwrap().uid() != 0 {
            return self.run(words);
        }
        self.shell(r#"cp -n "$0" ladders; chmod a+rx . ladders"#);
        self.command(self.path("ladders"), words).uid(NOBODY).gid(NOBODY).output().unwrap().into()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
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

    pub fn kill(mut self) -> Ended {
        self.0.as_mut().unwrap().kill().unwrap();
        self.end()
    }

    pub fn end(mut self) -> Ended {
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

#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ended {
    /// Requires the exit code, and each phrase on one of the two outputs.
    #[track_caller]
    pub fn gave(self, code: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        for phrase in phrases {
            let is_said = self.stdout.contains(phrase) || self.stderr.contains(phrase);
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
        assert_eq!(self.gave(2, phrases).stdout, "");
    }
}
