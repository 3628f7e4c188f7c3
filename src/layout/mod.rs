//! What each jump does to a game ([`Impact`]), and boards made to order ([`Design`]).

mod crew;
mod design;
mod error;
mod impact;

pub use crew::Progress;
pub use design::{Closest, Design, Designed, Ending, Jumps};
pub use error::LayoutError;
pub use impact::{Change, Edit, Effect, Impact, Length, MAX_CHANGES, Scan};
