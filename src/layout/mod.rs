//! What each jump does to a game ([`Impact`]), and boards made to order ([`Design`]).

mod design;
mod error;
mod impact;
mod solving;

pub(crate) use design::off_by;
pub use design::{Closest, Design, Designed, Ending, Jumps};
pub use error::LayoutError;
pub(crate) use impact::table;
pub use impact::{Change, Edit, Effect, Impact, Length, MAX_CHANGES, Scan};

/// How far a scan or a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The boards that a scan has measured, or the steps that a search has spent.
    pub done: u64,
    /// The boards of the scan, or the budget of the search.
    pub total: u64,
    /// By how many turns the closest board of a search misses.
    pub miss: Option<f64>,
}
