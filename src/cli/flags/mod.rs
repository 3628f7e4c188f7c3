//! The groups of flags that commands share.

mod rank;
mod rules;
mod values;

use std::num::NonZero;

pub use rank::RankFlags;
pub use rules::RuleFlags;
pub use values::{Seed, count, count_in, games, positive, seed};

use crate::output::Format;

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct FormatFlag {
    /// What standard output gets
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    pub format: Format,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct ThreadFlags {
    /// Threads to use; no figure depends on them [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads, help_heading = "Run")]
    threads: Option<usize>,
}

impl ThreadFlags {
    pub fn count(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get))
    }
}
