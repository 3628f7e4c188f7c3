//! Choosing among the scenarios of a study: which meet its
//! [requirements](crate::analysis::Request::requirements), and which board does best.
//!
//! A requirement names any column that has one row for each scenario, and bounds it.
//!
//! ```
//! use ladders::analysis::{Request, Study};
//! use ladders::requirements::{Assessment, Verdict};
//! use ladders::{Board, progress::Monitor, run::Runner, table::Cell};
//!
//! let mut request = Request::new(vec![Board::classic()]);
//! request.vary("end", "exact,finish")?;
//! request.requirements = vec!["turns_mean<=50".into()];
//! let run = Runner::new(&Monitor::new()).run(Study::new(request)?)?;
//!
//! let assessment = Assessment::of(run.study())?;
//! assert_eq!([assessment.meets(0), assessment.meets(1)], [false, true]);
//! assert_eq!(assessment.verdict(), Verdict::Fails);
//! let best = assessment.standings("end")?.table().into_rows().next().unwrap();
//! assert_eq!(best[0], Cell::Text("finish".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assessment;
mod condition;
mod standings;
mod verdict;

pub use assessment::Assessment;
pub use standings::Standings;
pub use verdict::Verdict;

pub(crate) use assessment::advice_on_games;
pub(crate) use condition::Condition;
pub(crate) use standings::Standing;
pub(crate) use verdict::{Check, Requirement, Requirements};
