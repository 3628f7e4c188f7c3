//! What is printed of a study.

use std::io::{self, Write};

use super::table::TableError;
use super::{Cell, Format, Ranking, ResultFile, screen};
use crate::analysis::Study;

/// A study's summary or another of its tables, ranked.
pub struct View<'a> {
    study: &'a Study,
    /// None for the summary as the terminal shows it.
    file: Option<ResultFile>,
    ranking: Ranking,
    sorted_by: Option<String>,
}

impl<'a> View<'a> {
    /// Needs no results, so that what could not be printed is refused before any work is done.
    pub fn new(
        study: &'a Study,
        file: Option<ResultFile>,
        sort: Option<&str>,
        top: Option<u64>,
    ) -> Result<Self, TableError> {
        let shown = file.unwrap_or_default();
        if !ResultFile::of(study).contains(&shown) {
            let name = shown.file_name().trim_end_matches(".csv");
            return Err(TableError(format!("--table {name} needs a run with --detail")));
        }
        let table = shown.table(study);
        let ranking = Ranking::new(&table, sort, top)?;
        match ranking.column.map(|column| table.columns()[column].name().to_owned()) {
            Some(name) if name.starts_with("within") && study.request().within.is_none() => {
                Err(TableError(format!("--sort {name} needs --within, such as --within 50")))
            }
            sorted_by => Ok(Self { study, file, ranking, sorted_by }),
        }
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let (study, ranking, file) = (self.study, self.ranking, self.file.unwrap_or_default());
        match format {
            Format::Table if self.file.is_none() => screen::write_study(study, ranking, out),
            Format::Csv if ranking == Ranking::default() => file.write_csv(study, out),
            _ => file.table(study).ranked(ranking).write(format, out),
        }
    }

    /// Says so if there are rows, and nothing to rank them by.
    pub fn warning(&self) -> Option<String> {
        let (column, name) = self.ranking.column.zip(self.sorted_by.as_ref())?;
        let mut rows = self.file.unwrap_or_default().table(self.study).into_rows().peekable();
        let is_unranked = rows.peek().is_some() && rows.all(|row| row[column] == Cell::Empty);
        is_unranked.then(|| format!("--sort {name}: no row has a value there, so none is ranked"))
    }
}
