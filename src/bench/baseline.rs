//! The file of `bench --save`: each case's ratios to the textbook loop, which carry from one run to
//! another far better than times do.

use std::collections::BTreeMap;

use ladders_engine::simulate::cpu_name;
use serde::{Deserialize, Serialize};

use super::cases::SUITE_VERSION;
use super::sample::Setting;

const FORMAT: &str = "ladders-bench";
const VERSION: u32 = 1;

/// Why a run cannot be held to a file.
#[derive(Debug, thiserror::Error)]
#[error("{file} {problem}; make a new one with --save")]
pub struct BaselineError {
    file: String,
    problem: String,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// A saved measurement.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    #[serde(flatten)]
    header: Header,
    tool: String,
    suite: u32,
    cpu: String,
    setting: Setting,
    /// By case, sample after sample.
    pub times_textbook: BTreeMap<String, Vec<f64>>,
}

impl Baseline {
    /// What this run measured.
    pub fn new(setting: Setting, times_textbook: BTreeMap<String, Vec<f64>>) -> Self {
        Self {
            header: Header { format: FORMAT.into(), version: VERSION },
            tool: env!("CARGO_PKG_VERSION").into(),
            suite: SUITE_VERSION,
            cpu: cpu_name(),
            setting,
            times_textbook,
        }
    }

    /// Reads a baseline, and refuses one that a run with this setting cannot be held to.
    pub fn read(text: &str, file: &str, setting: Setting) -> Result<Self, BaselineError> {
        let refusal = |problem: String| BaselineError { file: file.into(), problem };
        let header = serde_json::from_str::<Header>(text);
        let header = header.map_err(|error| refusal(format!("is no baseline ({error})")))?;
        if header.format != FORMAT {
            return Err(refusal("is no baseline".into()));
        }
        if header.version > VERSION {
            let problem =
                format!("has format {}, which only a newer ladders reads", header.version);
            return Err(refusal(problem));
        }
        let saved = serde_json::from_str::<Self>(text);
        let saved = saved.map_err(|error| refusal(format!("is damaged ({error})")))?;
        if saved.times_textbook.values().flatten().any(|&ratio| ratio <= 0.0) {
            return Err(refusal("is damaged (a ratio is not above 0)".into()));
        }
        if saved.times_textbook.values().any(Vec::is_empty) {
            return Err(refusal("is damaged (a case has no samples)".into()));
        }
        let mut here = Self::new(setting, BTreeMap::new());
        // A case keeps its workload for good, so an earlier suite is compared on those that it had.
        here.suite = here.suite.min(saved.suite);
        // Release 0.1.0 could name CPUs that are now known only by their architecture.
        if saved.tool == "0.1.0" && here.cpu == std::env::consts::ARCH {
            here.cpu.clone_from(&saved.cpu);
        }
        let conditions = saved.conditions().into_iter().zip(here.conditions());
        let differences: Vec<String> = conditions
            .filter(|(then, now)| then != now)
            .map(|((what, then), (_, now))| format!("its {what} is {then}, and here {now}"))
            .collect();
        match differences[..] {
            [] => Ok(saved),
            _ => Err(refusal(format!("cannot be compared: {}", differences.join("; ")))),
        }
    }

    /// How many times as fast as the textbook loop a case was, in its sample of this number.
    pub fn sample(&self, case: &str, number: usize) -> Option<f64> {
        self.times_textbook.get(case)?.get(number).copied()
    }

    fn conditions(&self) -> [(&'static str, String); 5] {
        [
            ("CPU", self.cpu.clone()),
            ("kernel", self.setting.kernel.to_string()),
            ("thread count", self.setting.threads.to_string()),
            ("--detail", if self.setting.detail { "on" } else { "off" }.into()),
            ("suite", self.suite.to_string()),
        ]
    }
}
