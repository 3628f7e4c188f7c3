//! A binary that is being timed.
//!
//! Each sample is a new process. Where a process lies in memory moves its speed by some percent,
//! and samples that shared that luck would look surer than they are.

use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::BenchError;
use super::measure::{Order, Sample};

/// Far longer than any sample takes.
const PATIENCE: Duration = Duration::from_secs(120);
const LONGEST_ANSWER: u64 = 1 << 20;

/// The path of a `ladders` binary of any release.
pub struct Contestant(pub PathBuf);

impl Contestant {
    /// The names of the cases that it has.
    pub fn cases(&self) -> Result<Vec<String>, BenchError> {
        #[derive(Deserialize)]
        struct Listed {
            case: String,
        }
        let listed: Vec<Listed> = self.ask(&["--list", "--format", "json"])?;
        Ok(listed.into_iter().map(|listed| listed.case).collect())
    }

    /// Has it take one sample.
    pub fn sample(&self, order: &Order) -> Result<Sample, BenchError> {
        let sample: Sample = self.ask(&["--sample", &serde_json::json!(order).to_string()])?;
        let is_timed = sample.nanoseconds > 0.0;
        is_timed.then_some(sample).ok_or_else(|| self.failure("reported a time of 0".into()))
    }

    fn ask<T: DeserializeOwned>(&self, args: &[&str]) -> Result<T, BenchError> {
        let mut command = Command::new(&self.0);
        command.arg("bench").args(args);
        let child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = child.map_err(|error| self.failure(format!("cannot be run ({error})")))?;
        let (stdout, (sender, receiver)) = (child.stdout.take(), mpsc::channel());
        thread::spawn(move || {
            let mut answer = Vec::new();
            let read = stdout.map(|stdout| stdout.take(LONGEST_ANSWER).read_to_end(&mut answer));
            sender.send(read.and_then(Result::ok).and(Some(answer)))
        });
        let answer = receiver.recv_timeout(PATIENCE).ok().flatten();
        // It has ended or is about to, unless it hangs or never stops writing.
        let _ = child.kill().and_then(|()| child.wait());
        let answer = answer.and_then(|answer| serde_json::from_slice(&answer).ok());
        answer.ok_or_else(|| self.failure(format!("gave no answer to `bench {}`", args[0])))
    }

    fn failure(&self, problem: String) -> BenchError {
        BenchError::Program { program: self.0.display().to_string(), problem }
    }
}
