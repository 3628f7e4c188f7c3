//! The groups of flags that commands share.

mod boards;
mod rank;
mod rules;
mod values;

pub use boards::{BoardFlags, BoardsFlags, SizeFlag, SkipFlag, size};
pub use rank::RankFlags;
pub use rules::RuleFlags;
pub use values::{KERNELS, Seed, count, count_in, games, positive};

use ladders_engine::scenario::{Reset, Scenario};
use ladders_engine::simulate::Kernel;
use ladders_engine::threads::all_cores;

use super::{Console, Result};
use crate::output::Format;
use crate::run::Runner;

/// The one scenario of a command that takes no grid.
pub fn scenario(board: &BoardFlags, rules: &RuleFlags, console: &Console) -> Result<Scenario> {
    let rules = rules.rules()?;
    let board = board.load(rules.chains, console)?;
    console.monitor.start("working out the moves", 0);
    let scenario = Scenario::new(board, rules)?;
    note_resets(scenario.setup().resets(), console);
    Ok(scenario)
}

pub fn note_resets<'a>(resets: impl IntoIterator<Item = &'a Reset>, console: &Console) {
    for reset in resets {
        console.note(format!(
            "--{} {} has no effect {}",
            reset.rule.flag(),
            reset.value,
            reset.reason
        ));
    }
}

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
        self.threads.unwrap_or_else(all_cores)
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct EngineFlags {
    #[command(flatten)]
    threads: ThreadFlags,
    /// auto, avx512, avx2, neon or scalar; no figure depends on it
    #[arg(long, value_name = "K", value_parser = values::kernel, default_value = "auto", hide_short_help = true, help_heading = "Run")]
    pub kernel: Kernel,
}

impl EngineFlags {
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    pub fn runner<'a>(&self, console: &Console<'a>) -> Runner<'a> {
        Runner::new(console.monitor).threads(self.threads()).kernel(self.kernel)
    }
}
