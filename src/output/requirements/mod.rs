//! Conditions on the columns of a study's tables, and how its scenarios fare by them.

mod assessment;
mod columns;
mod condition;
mod intervals;
mod standings;

pub(crate) use assessment::with_meets;
pub use assessment::{Assessment, Check};
pub(crate) use columns::{MEETS, ScenarioColumns};
pub use condition::Condition;
pub(crate) use intervals::interval;
pub use standings::{Standing, Standings};
