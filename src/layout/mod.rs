//! What each jump does to a game ([`Impact`]), and boards made to order ([`Design`]).

mod design;
mod error;
mod gauge;
mod impact;
mod solving;

pub use design::{Closest, Design, Designed, Ending, Finding, Jumps, Moved};
pub use error::LayoutError;
pub use impact::{Change, Edit, Effect, Impact, Length, MAX_CHANGES, Scan};

/// How far a scan or a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The boards that a scan has measured, or the steps that a search has spent.
    pub done: u64,
    /// The boards of the scan, or the budget of the search.
    pub total: u64,
    /// The [miss](Closest::miss) of a search's closest board.
    pub miss: Option<f64>,
}
