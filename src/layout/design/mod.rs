//! Seeded searches for a board with a given length, or one that meets requirements.
//!
//! `brief` says what is wanted, and `judge` holds a board to it. `search` walks among new boards,
//! led by `forecast`, and `changes` looks for the least change to a given one.

mod brief;
mod changes;
mod forecast;
mod judge;
mod outcome;
mod places;
mod random;
mod search;

use ladders_engine::progress::{Level, Monitor, Reporting};
use ladders_engine::threads::pool;

pub use brief::{Design, Jumps};
use judge::{Judge, given_rules};
pub use outcome::Designed;

use super::error::LayoutError;

impl Design {
    /// Searches.
    pub fn run(&self) -> Result<Designed, LayoutError> {
        self.run_with(&Monitor::new())
    }

    /// The same, counting steps on `monitor`, which also gets the notes and warnings. A cancel ends
    /// it with the closest board so far.
    pub fn run_with(&self, monitor: &Monitor) -> Result<Designed, LayoutError> {
        self.search(monitor, &|_| ())
    }

    /// `on_closer` hears how far off each board is that is the closest so far, in words.
    pub(crate) fn search(
        &self,
        monitor: &Monitor,
        on_closer: &(dyn Fn(String) + Sync),
    ) -> Result<Designed, LayoutError> {
        self.check()?;
        let grid = self.grid()?;
        grid.notes().iter().for_each(|note| monitor.say(Level::Note, note));
        grid.grid_warnings().iter().for_each(|warning| monitor.warn(warning));
        let in_scenario = |entry| Self { rules: given_rules(entry), ..self.clone() };
        if self.original.is_none() {
            for entry in grid.entries() {
                in_scenario(entry).check_from_nothing()?;
            }
        }

        let design = &in_scenario(&grid.entries()[0]);
        monitor.start("steps", 0);
        pool(self.threads).map_err(LayoutError::refused)?.install(|| {
            let judge = Judge::new(design, &grid, monitor)?;
            if !judge.plays_games() {
                grid.idle_cap().into_iter().for_each(|warning| monitor.warn(warning));
            }
            let mut outcome = match &self.original {
                Some((board, most)) => {
                    changes::run(design, board, *most, &judge, monitor, on_closer)
                }
                None => search::run(design, &judge, monitor, on_closer)?,
            };
            if let Some(leader) =
                outcome.leader.as_mut().filter(|leader| leader.findings.is_empty())
            {
                judge.confirm(leader);
            }
            Ok(outcome.in_words(self))
        })
    }
}
