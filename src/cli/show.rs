//! What standard output gets of a study.

use super::flags::{FormatFlag, RankFlags};
use super::{Console, Error, Result};
use crate::analysis::Study;
use crate::output::{Format, Ranking, ResultFile, write_study};

#[derive(Clone, Debug, clap::Args)]
pub struct ShowFlags {
    #[command(flatten)]
    format: FormatFlag,
    /// Print this result file in place of the summary
    #[arg(long, value_name = "NAME", ignore_case = true, help_heading = "Output")]
    table: Option<ResultFile>,
    #[command(flatten)]
    rank: RankFlags,
}

impl ShowFlags {
    /// Refuses, before any work is done, what could not be printed afterwards.
    pub fn check(&self, study: &Study) -> Result<()> {
        self.ranking(study).map(drop)
    }

    /// Prints the results, and then what a reader of them must know.
    pub fn print(&self, study: &Study, console: &Console) -> Result<()> {
        let ranking = self.ranking(study)?;
        let printed = console.print(|out| match (self.table, self.format.format) {
            (None, Format::Table) => write_study(study, ranking, out),
            (_, Format::Csv) if ranking == Ranking::default() => self.file().write_csv(study, out),
            (_, format) => self.file().table(study).ranked(ranking).write(format, out),
        });
        study.tail_note().into_iter().for_each(|note| console.note(note));
        study.warnings().into_iter().for_each(|warning| console.warn(warning));
        if let Some(column) = ranking.column
            && self.file().table(study).has_no_value_in(column)
        {
            let name = &self.file().columns(study)[column];
            console.warn(format!("--sort {name}: no row has a value there, so none is ranked"));
        }
        printed
    }

    /// Whether what is printed rests on the distribution of stalls.
    pub fn shows_stalls(&self) -> bool {
        matches!(self.table, Some(ResultFile::Stalls | ResultFile::Liveness))
    }

    fn file(&self) -> ResultFile {
        self.table.unwrap_or(ResultFile::Summary)
    }

    fn ranking(&self, study: &Study) -> Result<Ranking> {
        if !ResultFile::of(study).contains(&self.file()) {
            let name = self.file().file_name().trim_end_matches(".csv");
            return Err(Error::new(format!("--table {name} needs a run with --detail")));
        }
        let columns = self.file().columns(study);
        let ranking = self.rank.ranking(&columns)?;
        match ranking.column.map(|column| &columns[column]) {
            Some(name) if name.starts_with("within") && study.request().within.is_none() => {
                Err(Error::new(format!("--sort {name} needs --within, such as --within 50")))
            }
            _ => Ok(ranking),
        }
    }
}
