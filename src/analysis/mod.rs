//! Grids of scenarios and their figures. Start at [`Study`].

mod columns;
mod entry;
mod error;
mod evaluate;
mod grid;
mod labels;
pub(crate) mod lists;
mod measure;
mod notes;
mod request;
mod rule_sets;
mod sample;
mod study;
mod values;
mod warnings;

pub use entry::Entry;
pub use error::GridError;
pub use measure::Measure;
pub use request::{Request, Unit};
pub use rule_sets::RuleSet;
pub use sample::Estimate;
pub use study::Study;

pub(crate) use columns::{MEETS, ScenarioColumn, ScenarioColumns, heading};
pub(crate) use entry::{Axis, Bin};
pub(crate) use evaluate::{Needs, count_steps, pair_to_count, play};
pub(crate) use measure::{File, Need, Over};
pub(crate) use notes::{at_most_a_few, first_few};
pub(crate) use sample::order_of_difference;
pub(crate) use study::Pair;
pub(crate) use values::Value;
