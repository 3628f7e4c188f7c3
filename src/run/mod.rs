//! Carrying out a [`Study`](crate::analysis::Study): playing or solving it, and saving, loading,
//! resuming, merging and verifying its results, as the command does.
//!
//! ```
//! use ladders::analysis::{Request, Study};
//! use ladders::progress::Monitor;
//! use ladders::run::Runner;
//! use ladders::{Board, End, Rules};
//!
//! let rules = [Rules::default(), Rules::default().with_end(End::Bounce)];
//! let study = Study::with_rules(Request::new(vec![Board::classic()]), &rules)?;
//! let run = Runner::new(&Monitor::new()).run(study)?;
//! assert_eq!(run.table("summary").unwrap().into_rows().count(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board_files;
mod differences;
mod disk;
mod error;
pub(crate) mod folder;
mod record;
pub(crate) mod resume;
mod runner;
pub(crate) mod state;
mod verify;

pub use error::RunError;
pub use folder::Folder;
pub use runner::Runner;
pub use state::Run;
pub use verify::Verification;
