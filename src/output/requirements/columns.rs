//! The columns that have one value for each scenario, by name, whichever file they are in.

use crate::analysis::Study;
use crate::output::table::{find_column, same_name};
use crate::output::{Cell, Column, ResultFile, Table, boards};

/// The column that says whether a scenario meets every requirement.
pub(crate) const MEETS: &str = "meets";

/// Where two files have a name, the first has its way.
fn files() -> impl Iterator<Item = ResultFile> {
    ResultFile::PER_SCENARIO.into_iter().chain([ResultFile::Boards])
}

#[derive(Clone, Debug)]
pub(crate) struct ScenarioColumns<'a> {
    study: &'a Study,
    /// Each with its file, and its place there.
    columns: Vec<(Column, ResultFile, usize)>,
}

impl<'a> ScenarioColumns<'a> {
    pub fn of(study: &'a Study) -> Self {
        let mut columns = Vec::new();
        for file in files() {
            let heads = table(file, study).columns().to_vec();
            columns.extend(heads.into_iter().enumerate().map(|(place, head)| (head, file, place)));
        }
        Self { study, columns }
    }

    pub fn heads(&self) -> impl Iterator<Item = &Column> + Clone {
        self.columns.iter().map(|(column, ..)| column)
    }

    /// The column with this name, or why the study has none.
    pub fn find(&self, name: &str) -> Result<&Column, String> {
        let (column, file, _) = &self.columns[find_column(self.heads(), name)?];
        let (name, request) = (column.name(), self.study.request());
        if name.starts_with("within") && request.within.is_none() {
            Err(format!("{name} needs --within, such as --within 50"))
        } else if name.starts_with("minutes_") && request.roll_seconds.is_none() {
            Err(format!("{name} needs the time that a roll takes, such as --roll-seconds 6"))
        } else if !ResultFile::of(self.study).contains(file) {
            Err(format!("{name} needs --detail"))
        } else {
            Ok(column)
        }
    }

    pub fn file_of(&self, name: &str) -> Option<ResultFile> {
        Some(self.place_of(name)?.0)
    }

    /// For each name, the cell of each scenario. Each file's rows are made once.
    pub fn values(&self, names: &[&str]) -> Vec<Vec<Cell>> {
        let places: Vec<_> = names.iter().map(|name| self.place_of(name)).collect();
        let mut values = vec![vec![Cell::Empty; self.study.entries().len()]; names.len()];
        for file in files() {
            let wanted: Vec<(usize, usize)> = (places.iter().enumerate())
                .filter_map(|(index, place)| Some((index, place.filter(|p| p.0 == file)?.1)))
                .collect();
            if wanted.is_empty() {
                continue;
            }
            for (scenario, row) in table(file, self.study).into_rows().enumerate() {
                for &(index, place) in &wanted {
                    values[index][scenario] = row[place].clone();
                }
            }
        }
        values
    }

    fn place_of(&self, name: &str) -> Option<(ResultFile, usize)> {
        let found = self.columns.iter().find(|(column, ..)| same_name(column.name(), name));
        found.map(|&(_, file, place)| (file, place))
    }
}

/// A row for each scenario, without the verdict that is drawn from them.
fn table(file: ResultFile, study: &Study) -> Table<'_> {
    match file {
        ResultFile::Boards => boards::of_each(study, study.entries()),
        _ => file.table_of(study, 0..study.entries().len()),
    }
}
