//! The boards, or the values of other columns, ranked by their worst scenarios.

use std::cmp::Ordering;

use super::verdict::{Check, Verdict};
use crate::analysis::{Measure, ScenarioColumn};
use crate::tabular::{Cell, Column, ColumnType, Table};

/// What `--by` prints.
#[derive(Clone, Debug)]
pub struct Standings {
    /// The columns whose values are ranked, such as `board`.
    pub(crate) by: Vec<ScenarioColumn>,
    /// The required columns, each once.
    pub(crate) required: Vec<ScenarioColumn>,
    /// With no requirement, the mean by which the rows are ranked.
    pub(crate) length: Option<Measure>,
    /// The best first.
    pub(crate) rows: Vec<Standing>,
}

/// The scenarios that share their values in the ranked columns.
#[derive(Clone, Debug)]
pub struct Standing {
    pub values: Vec<Cell>,
    /// Their indices. Those past the study's entries were left out.
    pub scenarios: Vec<usize>,
    /// How many of them meet every requirement.
    pub meeting: usize,
    /// The worst of their verdicts.
    pub verdict: Verdict,
    /// For each required column, the worst of their checks.
    pub worst: Vec<Check>,
    /// The mean of the longest scenario; none if any has no mean, or one that leaves games out.
    pub length: Option<f64>,
}

impl Standing {
    /// By the verdict, then by the part of the scenarios that meet everything, then by how little
    /// they miss, then by the room on the first requirement. With no requirement, by length.
    pub(super) fn rank(&self, other: &Self) -> Ordering {
        let part = |row: &Self| row.meeting as f64 / row.scenarios.len() as f64;
        let shortfall = |row: &Self| row.worst.iter().map(Check::shortfall).sum::<f64>();
        let room = |row: &Self| row.worst.first().map_or(0.0, |check| check.room);
        let length = |row: &Self| row.length.unwrap_or(f64::INFINITY);
        (other.verdict.cmp(&self.verdict))
            .then(part(other).total_cmp(&part(self)))
            .then(shortfall(self).total_cmp(&shortfall(other)))
            .then(room(other).total_cmp(&room(self)))
            .then(length(self).total_cmp(&length(other)))
    }

    /// Its cells under [`Standings::columns`].
    pub(crate) fn cells(&self, standings: &Standings) -> Vec<Cell> {
        let mut cells = self.values.clone();
        cells.extend([self.scenarios.len().into(), self.meeting.into()]);
        for (column, check) in standings.required.iter().zip(&self.worst) {
            if !standings.is_ranked(column) {
                cells.push(check.value.clone());
            }
        }
        cells.push(match standings.length {
            Some(_) => self.length.into(),
            None => self.verdict.name().into(),
        });
        cells
    }
}

impl Standings {
    /// The values, `scenarios`, `meeting`, the worst value of each required column, and `verdict`.
    /// With no requirement, the last is the mean length of the row's longest scenario.
    pub fn table(&self) -> Table<'_> {
        Table::new(self.columns(), self.rows.iter().map(|row| row.cells(self)))
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        let mut columns: Vec<Column> = self.by.iter().map(|column| column.head.clone()).collect();
        columns.extend(["scenarios", "meeting"].map(|name| Column::new(name, ColumnType::Whole)));
        let required = self.required.iter().filter(|column| !self.is_ranked(column));
        columns.extend(required.map(|column| column.head.clone()));
        columns.push(match self.length {
            Some(mean) => Column::new(mean.column(), ColumnType::Real).printed_as(mean.heading()),
            None => Column::new("verdict", ColumnType::Text),
        });
        columns
    }

    pub(crate) fn is_ranked(&self, column: &ScenarioColumn) -> bool {
        self.by.iter().any(|ranked| ranked.name() == column.name())
    }
}
