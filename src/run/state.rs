//! What was asked, and what has been worked out of it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use ladders_engine::exact::Solution;
use ladders_engine::simulate::{Part, Plan, Shard};

use super::folder::{GAMES, REPORT};
use crate::analysis::{Entry, Study, first_few};
use crate::output::ResultFile;
use crate::report;
use crate::tabular::Table;

/// A study with the games played so far. A [`Runner`](crate::run::Runner) gives it its figures;
/// until then the cells of its tables are empty.
#[derive(Debug)]
pub struct Run {
    pub(crate) study: Study,
    pub(crate) per_game: bool,
    /// One for each scenario.
    pub(crate) parts: Vec<Part>,
    /// Those that this release stored with these very games, until the study has them.
    pub(crate) exact_means: Option<Vec<Option<Solution>>>,
    pub(crate) stage: Stage,
    /// The folder whose checkpoint, if it has one, is this run's.
    pub(crate) home: Option<PathBuf>,
    /// The checksum of a finished run that this one has been allowed to replace.
    pub(crate) replaces: Option<String>,
    /// The files that were read for it, which saving it must spare.
    pub(crate) inputs: Vec<PathBuf>,
    /// The scenarios whose games were played by a release that counted hopeless games as capped.
    /// Today's games must never be added to theirs.
    pub(crate) outdated: BTreeSet<usize>,
    /// The kernels that played in this process.
    pub(crate) kernels: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Planned,
    Played,
    Computed,
}

impl Run {
    /// A run of which nothing is played or solved yet.
    pub fn new(study: Study) -> Self {
        Self {
            parts: vec![Part::default(); study.entries().len()],
            study,
            per_game: false,
            exact_means: None,
            stage: Stage::Planned,
            home: None,
            replaces: None,
            inputs: Vec::new(),
            outdated: BTreeSet::new(),
            kernels: None,
        }
    }

    /// Whether saving it also writes `games.csv`, by playing its games again.
    #[must_use]
    pub(crate) fn per_game(self, per_game: bool) -> Self {
        Self { per_game: per_game && self.plan().is_some(), ..self }
    }

    /// Its scenarios, with their figures and warnings.
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// The names of its tables, such as `summary` for `summary.csv`.
    pub fn table_names(&self) -> Vec<&'static str> {
        self.tables().map(ResultFile::name).collect()
    }

    /// One of its [tables](Self::table_names), with the rows and columns of the result file.
    pub fn table(&self, name: &str) -> Option<Table<'_>> {
        self.study.table(name).filter(|_| self.shard().is_none())
    }

    /// The text of `report.html`; none for a shard, or before it is computed.
    pub fn report(&self) -> Option<String> {
        if self.stage != Stage::Computed || self.shard().is_some() {
            return None;
        }
        Some(report::render(&self.study))
    }

    /// A shard has none, as its figures would pass for the whole's.
    pub(crate) fn tables(&self) -> impl Iterator<Item = ResultFile> {
        ResultFile::of(&self.study).into_iter().filter(|_| self.shard().is_none())
    }

    /// Its files beside `run.json`.
    pub(crate) fn file_names(&self) -> Vec<&'static str> {
        if self.shard().is_some() {
            return Vec::new();
        }
        let mut names: Vec<_> = self.tables().map(ResultFile::file_name).collect();
        if self.per_game {
            names.push(GAMES);
        }
        names.push(REPORT);
        names
    }

    /// How its games are played; none if it is solved.
    pub(crate) fn plan(&self) -> Option<&Plan> {
        self.study.plan()
    }

    pub(crate) fn shard(&self) -> Option<Shard> {
        self.plan()?.shard
    }

    /// The games played, of all scenarios.
    pub(crate) fn games(&self) -> u128 {
        self.parts.iter().map(|part| u128::from(part.tally().games())).sum()
    }

    pub(crate) fn scenarios(&self) -> impl Iterator<Item = (&Entry, &Part)> {
        self.study.entries().iter().zip(&self.parts)
    }

    /// Why the [outdated](Self::outdated) scenarios differ from today's; none if it has none.
    pub(crate) fn why_outdated(&self) -> Option<String> {
        if self.outdated.is_empty() {
            return None;
        }
        let labels = self.outdated.iter().map(|&index| self.study.entries()[index].label());
        Some(format!(
            "the games of {} are from before ladders 0.2.0, which played a hopeless game on until \
             it was capped; such a game now ends as stuck",
            first_few(labels, ", ")
        ))
    }
}
