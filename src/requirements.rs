//! Choosing among the scenarios of a study: which meet its
//! [requirements](crate::analysis::Request::requirements), and which board does best.
//!
//! A requirement names any column that has one row for each scenario, and bounds it.
//!
//! ```
//! use ladders::analysis::{Request, Study};
//! use ladders::requirements::Assessment;
//! use ladders::{Board, Rule};
//!
//! let mut request = Request::new(vec![Board::classic()]);
//! request.rules.insert(Rule::End, "exact,finish".into());
//! request.requirements = vec!["turns_mean<=50".into()];
//! let mut study = Study::new(request)?;
//! study.solve(1)?;
//!
//! let assessment = Assessment::of(&study)?;
//! assert_eq!([assessment.meets(0), assessment.meets(1)], [false, true]);
//! assert_eq!(assessment.standings("end")?.rows[0].value.in_short(), "finish");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::output::TableError;
pub use crate::output::requirements::{Assessment, Check, Condition, Standing, Standings};
