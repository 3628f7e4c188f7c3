//! The boards, or the values of another column, each by its worst scenario.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::{Assessment, Check};
use crate::output::{Cell, Table, TableError};

/// What `--by` prints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standings {
    /// The column whose values are ranked, such as `board`.
    pub by: String,
    /// The required columns, each once.
    pub columns: Vec<String>,
    /// The best first: by the part of its scenarios that meet everything, then by how little it
    /// misses, then by the room that it leaves on the first requirement.
    pub rows: Vec<Standing>,
}

/// The scenarios that share one value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The value, such as a board's name.
    pub value: Cell,
    /// The indices of its scenarios.
    pub scenarios: Vec<usize>,
    /// How many of them meet every requirement.
    pub meeting: usize,
    /// For each required column, the value that is furthest on the wrong side of a bound, or
    /// least far on the right one. An empty cell is the worst of all.
    pub worst: Vec<Cell>,
    /// For each required column, whether that value meets its requirements.
    pub holds: Vec<bool>,
    /// The sum of those that miss, each as a part of its bound.
    pub(crate) shortfall: f64,
    room: f64,
}

impl Assessment<'_> {
    /// The values of a column, such as `board`, ranked by how their scenarios fare.
    pub fn standings(&self, by: &str) -> Result<Standings, TableError> {
        self.standings_of(by, 0..self.study().entries().len())
    }

    pub(crate) fn standings_of(
        &self,
        by: &str,
        scenarios: impl IntoIterator<Item = usize>,
    ) -> Result<Standings, TableError> {
        let by = self.columns.find(by).map_err(|advice| TableError::of("--by", by, &advice))?;
        let values = self.columns.values(&[by.name()]).concat();
        let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<usize>>::new());
        for scenario in scenarios {
            let place = *places.entry(values[scenario].in_full()).or_insert(groups.len());
            groups.resize_with(places.len(), Vec::new);
            groups[place].push(scenario);
        }
        let columns = self.required_columns();
        let standing = |group: Vec<usize>| self.standing(values[group[0]].clone(), group, &columns);
        let mut rows: Vec<Standing> = groups.into_iter().map(standing).collect();
        rows.sort_by(Standing::rank);
        Ok(Standings { by: by.name().into(), columns, rows })
    }

    pub(crate) fn required_columns(&self) -> Vec<String> {
        let mut columns: Vec<String> = Vec::new();
        for requirement in self.requirements() {
            if !columns.iter().any(|column| column == requirement.column()) {
                columns.push(requirement.column().into());
            }
        }
        columns
    }

    fn standing(&self, value: Cell, scenarios: Vec<usize>, columns: &[String]) -> Standing {
        let room = |check: &Check| check.requirement.room(check.value);
        let worst = columns.iter().filter_map(|column| {
            let checks = scenarios.iter().flat_map(|&scenario| self.checks(scenario));
            (checks.filter(|check| check.requirement.column() == column))
                .min_by(|a, b| a.holds.cmp(&b.holds).then(room(a).total_cmp(&room(b))))
        });
        let worst: Vec<Check> = worst.collect();
        Standing {
            value,
            meeting: scenarios.iter().filter(|&&scenario| self.meets(scenario)).count(),
            worst: worst.iter().map(|check| check.value.clone()).collect(),
            holds: worst.iter().map(|check| check.holds).collect(),
            shortfall: worst.iter().filter(|check| !check.holds).map(|check| -room(check)).sum(),
            room: worst.first().map_or(0.0, room),
            scenarios,
        }
    }
}

impl Standing {
    /// Whether all its scenarios meet every requirement.
    pub fn meets(&self) -> bool {
        self.meeting == self.scenarios.len()
    }

    fn rank(&self, other: &Self) -> Ordering {
        let part = |row: &Self| row.meeting as f64 / row.scenarios.len() as f64;
        (part(other).total_cmp(&part(self)))
            .then(self.shortfall.total_cmp(&other.shortfall))
            .then(other.room.total_cmp(&self.room))
    }
}

impl Standings {
    /// The value, `scenarios`, `meeting`, and the worst value of each required column.
    pub fn table(&self) -> Table<'_> {
        let mut table = Table::of(&self.rows)
            .column(&self.by, |row| row.value.clone())
            .column("scenarios", |row| row.scenarios.len())
            .column("meeting", |row| row.meeting);
        for (index, name) in self.columns.iter().enumerate().filter(|(_, name)| **name != self.by) {
            table = table.column(name, move |row| row.worst.get(index).cloned());
        }
        table.build()
    }

    pub(crate) fn has_one_that_meets(&self) -> bool {
        self.rows.iter().any(Standing::meets)
    }
}
