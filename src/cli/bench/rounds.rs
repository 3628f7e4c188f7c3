//! Takes the samples, a round of all cases at a time, so that a slow spell hurts them alike.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Instant;

use indicatif::ProgressBar;

use crate::bench::{Baseline, Case, Contestant, Figures, Judgement, Runs, Setting, judge};
use crate::cli::run::progress_bar;
use crate::cli::{Console, Error, Result};

const ROUNDS: usize = 25;
/// A baseline has more, since a later run can make no more pairs than it has samples.
const ROUNDS_TO_SAVE: usize = 81;
const LARGEST_BASELINE: u64 = 1 << 22;

/// What a run is held against.
pub enum Rival {
    Binary(Contestant),
    Saved(Baseline),
}

impl Rival {
    pub fn open(path: &Path, setting: Setting) -> Result<Self> {
        let unreadable = |error| Error::new(format!("--against {}: {error}", path.display()));
        let mut bytes = Vec::new();
        let file = File::open(path).map_err(unreadable)?;
        file.take(LARGEST_BASELINE).read_to_end(&mut bytes).map_err(unreadable)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Ok(if text.trim_start().starts_with(['{', '[']) {
            Self::Saved(Baseline::read(&text, &path.display().to_string(), setting)?)
        } else {
            // A bare name would be sought on the PATH.
            Self::Binary(Contestant(std::path::absolute(path).map_err(unreadable)?))
        })
    }

    /// Leaves out the cases that the rival lacks.
    pub fn keep_shared(
        &self,
        cases: &mut Vec<Case>,
        setting: Setting,
        console: &Console,
    ) -> Result<()> {
        let listed = match self {
            Self::Binary(other) => other.cases()?,
            Self::Saved(baseline) => baseline.times_textbook.keys().cloned().collect(),
        };
        let is_known = |case: &Case| match self {
            Self::Binary(other) => Runs::is_known_to(case, setting, other, &listed),
            Self::Saved(_) => listed.contains(&case.name),
        };
        for case in cases.extract_if(.., |case| !is_known(case)) {
            console.warn(format!("{} is left out: --against has no such case", case.name));
        }
        match cases[..] {
            [] => Err(Error::new("no case is left to compare; name others with --case")),
            _ => Ok(()),
        }
    }
}

pub struct Rounds {
    runs: Vec<Runs>,
    this: Contestant,
    deadline: Instant,
    bar: ProgressBar,
}

impl Rounds {
    pub fn new(
        cases: Vec<Case>,
        setting: Setting,
        deadline: Instant,
        console: &Console,
    ) -> Result<Self> {
        let this = Contestant(crate::cli::this_program()?);
        let bar = progress_bar(console, (cases.len() * ROUNDS) as u64, "samples");
        let runs = cases.into_iter().map(|case| Ok(Runs::new(case, setting)?));
        Ok(Self { runs: runs.collect::<Result<_>>()?, this, deadline, bar })
    }

    /// Times this binary beside the textbook loop.
    pub fn alone(&mut self, to_save: bool) -> Result<()> {
        let rounds = if to_save { ROUNDS_TO_SAVE } else { ROUNDS };
        for round in 0..rounds {
            for case in 0..self.runs.len() {
                if self.runs[case].times_textbook().len() <= round
                    && self.has_time_for(case, rounds)
                {
                    self.runs[case].sample(&self.this)?;
                }
            }
        }
        Ok(())
    }

    pub fn against(&mut self, rival: &Rival, threshold: f64) -> Result<Vec<Judgement>> {
        judge(self.runs.len(), threshold, |case| {
            if !self.has_time_for(case, ROUNDS) {
                return Ok(None);
            }
            let runs = &mut self.runs[case];
            match rival {
                Rival::Binary(other) => Ok(Some(runs.pair(&self.this, other)?)),
                Rival::Saved(baseline) => {
                    let saved = baseline.times_textbook.get(&runs.case.name);
                    let then = saved.and_then(|saved| saved.get(runs.ours.len()).copied());
                    if then.is_none() && !runs.ours.is_empty() {
                        return Ok(None);
                    }
                    let now = runs.sample(&self.this)?;
                    Ok(then.map(|then| then / now))
                }
            }
        })
    }

    /// Every case gets one sample, however late.
    fn has_time_for(&self, case: usize, rounds: usize) -> bool {
        self.bar.inc(1);
        self.bar.set_length(((self.runs.len() * rounds) as u64).max(self.bar.position() + 1));
        self.runs[case].ours.is_empty() || Instant::now() < self.deadline
    }

    pub fn into_figures(self, judgements: Option<Vec<Judgement>>) -> Vec<Figures> {
        self.bar.finish_and_clear();
        let mut judgements = judgements.into_iter().flatten();
        self.runs.into_iter().map(|runs| runs.into_figures(judgements.next())).collect()
    }
}
