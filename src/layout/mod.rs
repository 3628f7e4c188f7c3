//! What each jump does to a game ([`Impact`]), and boards made to order ([`Design`]).

mod design;
mod error;
mod impact;
mod scan;

pub use design::{Design, Designed, Jumps};
pub use error::LayoutError;
pub use impact::Impact;
pub use scan::{Edit, Scan};
