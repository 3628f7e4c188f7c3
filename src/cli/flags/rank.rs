//! `--sort` and `--top`.

use crate::cli::{Error, Result};
use crate::output::Ranking;
use crate::text::did_you_mean;

#[derive(Clone, Debug, clap::Args)]
pub struct RankFlags {
    /// Rank the printed rows by this column; COLUMN:desc reverses it
    #[arg(long, value_name = "COLUMN", help_heading = "Output")]
    sort: Option<String>,
    /// Print only the first N rows
    #[arg(long, value_name = "N", value_parser = super::count, help_heading = "Output")]
    top: Option<u64>,
}

impl RankFlags {
    /// The ranking of a table that has these columns.
    pub fn ranking(&self, columns: &[impl AsRef<str>]) -> Result<Ranking> {
        let top = self.top.map(|top| usize::try_from(top).unwrap_or(usize::MAX));
        let Some(sort) = &self.sort else { return Ok(Ranking { top, ..Ranking::default() }) };
        let refuse = |advice: String| Error::new(format!("--sort {sort:?}: {advice}"));

        let text = sort.trim().to_lowercase().replace('-', "_");
        let (name, descending) = match text.split_once(':') {
            None => (text.as_str(), false),
            Some((name, "asc")) => (name, false),
            Some((name, "desc")) => (name, true),
            Some(_) => return Err(refuse("the order after the colon is asc or desc".into())),
        };
        let columns: Vec<&str> = columns.iter().map(AsRef::as_ref).collect();
        let column = columns.iter().position(|&column| column == name).ok_or_else(|| {
            let known = format!("the columns are {}", columns.join(", "));
            refuse(did_you_mean(name, columns.iter().copied(), &known))
        })?;
        Ok(Ranking { column: Some(column), descending, top })
    }
}
