//! `--sort` and `--top`.

#[derive(Clone, Debug, clap::Args)]
pub struct RankFlags {
    /// Rank the printed rows by these columns, such as a,b:desc
    #[arg(long, value_name = "COLUMNS", help_heading = "Output")]
    pub sort: Option<String>,
    /// Print only the first N rows
    #[arg(long, value_name = "N", value_parser = super::count, help_heading = "Output")]
    pub top: Option<u64>,
}
