//! What standard output gets of a study, and what is required of it.

use super::flags::{FormatFlag, RankFlags};
use super::{Console, Result, Status};
use crate::analysis::{Request, Study, Unit};
use crate::output::{Format, ResultFile, Selection, View};

#[derive(Clone, Debug, clap::Args)]
pub struct TimeFlags {
    /// Also give the share of all games that are over within 60 (turns), 15rounds, 120rolls or
    /// 20min
    #[arg(long, value_name = "LENGTH", value_parser = Unit::read, help_heading = "Measures")]
    within: Option<(u64, Unit)>,
    /// How long a roll takes at the table, to give lengths in minutes
    #[arg(long, value_name = "S", help_heading = "Measures")]
    roll_seconds: Option<f64>,
}

impl TimeFlags {
    pub fn add_to(&self, request: &mut Request) {
        if let Some((count, unit)) = self.within {
            (request.within, request.within_unit) = (Some(count), unit);
        }
        request.roll_seconds = self.roll_seconds;
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct RequireFlags {
    /// Exit with 1 unless every scenario meets this, such as 'within_share>=0.95'; may be repeated
    #[arg(long, value_name = "CONDITION", help_heading = "Choosing")]
    require: Vec<String>,
    /// Print a row for each value of this column, such as board, with its worst figures; exit
    /// with 0 if one meets everything
    #[arg(long, value_name = "COLUMN", help_heading = "Choosing")]
    by: Option<String>,
}

impl RequireFlags {
    pub fn add_to(&self, request: &mut Request) {
        request.requirements.clone_from(&self.require);
        request.by.clone_from(&self.by);
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct ShowFlags {
    /// Print only the rows that meet this, such as 'players=4'; may be repeated
    #[arg(long = "where", value_name = "CONDITION", help_heading = "Choosing")]
    filters: Vec<String>,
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

    /// Prints the results, and then what a reader of them must know. Says whether the
    /// requirements are met.
    pub fn print(&self, study: &Study, console: &Console) -> Result<Status> {
        let (view, format) = (self.view(study)?, self.format.format);
        // A caller has no screen that could show what fails.
        let format = if console.caller.is_some() { Format::Csv } else { format };
        console.caller.inspect(|caller| caller.give_table(view.shown()));
        let printed = console.print(|out| view.write(format, out));
        study.tail_note().into_iter().for_each(|note| console.note(note));
        let warnings = study.warnings().into_iter().chain(view.warnings(format));
        warnings.for_each(|text| console.warn(text));
        printed.map(|()| if view.passes() { Status::Done } else { Status::No })
    }

    /// Whether what is printed or required rests on the distribution of stalls.
    pub fn shows_stalls(&self, study: &Study) -> bool {
        let reads = |view: View| view.reads(ResultFile::Stalls) || view.reads(ResultFile::Liveness);
        self.view(study).is_ok_and(reads)
    }

    /// The same for that of rolls.
    pub fn shows_rolls(&self, study: &Study) -> bool {
        self.view(study).is_ok_and(|view| view.reads_rolls(self.format.format))
    }

    fn view<'a>(&self, study: &'a Study) -> Result<View<'a>> {
        let (sort, top) = (self.rank.sort.as_deref(), self.rank.top);
        Ok(View::new(study, Selection { file: self.table, filters: &self.filters, sort, top })?)
    }
}
