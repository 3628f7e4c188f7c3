//! Grids of scenarios, their figures, and the differences between them. Start at [`Study`].

mod contrast;
mod entry;
mod error;
mod grid;
mod labels;
mod lists;
mod measure;
mod notes;
mod own_rules;
mod request;
mod results;
mod study;
mod unit;
mod warnings;

pub use contrast::{Contrast, Difference};
pub use entry::{Bin, Entry};
pub use error::GridError;
pub use grid::MAX_SCENARIOS;
pub(crate) use labels::part as label_part;
pub use lists::expand;
pub use measure::{Axis, Estimate, Measure};
pub(crate) use notes::{at_most_a_few, first_few};
pub(crate) use own_rules::Value;
pub use request::Request;
pub(crate) use request::quoted;
pub use results::Unsolved;
pub use study::Study;
pub use unit::Unit;

pub(crate) use ladders_engine::threads::map_parallel;
