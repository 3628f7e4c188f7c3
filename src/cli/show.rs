//! What standard output gets of a study.

use super::flags::{FormatFlag, RankFlags};
use super::{Console, Result};
use crate::analysis::Study;
use crate::output::{ResultFile, View};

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
        self.view(study).map(drop)
    }

    /// Prints the results, and then what a reader of them must know.
    pub fn print(&self, study: &Study, console: &Console) -> Result<()> {
        let view = self.view(study)?;
        let printed = console.print(|out| view.write(self.format.format, out));
        study.tail_note().into_iter().for_each(|note| console.note(note));
        study.warnings().into_iter().chain(view.warning()).for_each(|text| console.warn(text));
        printed
    }

    /// Whether what is printed rests on the distribution of stalls.
    pub fn shows_stalls(&self) -> bool {
        matches!(self.table, Some(ResultFile::Stalls | ResultFile::Liveness))
    }

    fn view<'a>(&self, study: &'a Study) -> Result<View<'a>> {
        Ok(View::new(study, self.table, self.rank.sort.as_deref(), self.rank.top)?)
    }
}
