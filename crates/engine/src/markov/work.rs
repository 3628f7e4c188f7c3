//! Counted work. It stands in for a clock, so that every machine gives up at the same point.

use std::ops::ControlFlow;

use super::SolveError;

pub const MAX_STATES: u64 = 4_000_000;
pub const MAX_EDGES: u64 = 40_000_000;
/// The numbers that elimination may add for the squares that snakes pass over.
pub const MAX_FILL: u64 = 40_000_000;
/// The steps for the means of a scenario: about a minute at most.
pub const MAX_WORK: u64 = 30_000_000_000;

/// The watcher is called about this often: some hundredths of a second.
const BETWEEN_CALLS: u64 = 1 << 24;

/// How far the solver has got. How far it must go is not known beforehand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The steps of arithmetic so far, each about a nanosecond.
    pub steps: u64,
    /// The share of the finished games that have been followed to their end.
    pub decided: f64,
}

type Watch<'a> = &'a mut dyn FnMut(&Progress) -> ControlFlow<()>;

/// One step of work is a multiplication and an addition.
pub struct Work<'a> {
    done: u64,
    decided: f64,
    limit: u64,
    /// What no [`allow`](Self::allow) can raise the limit past.
    ceiling: u64,
    next_call: u64,
    watch: Option<Watch<'a>>,
}

impl<'a> Work<'a> {
    pub fn up_to(limit: u64) -> Self {
        Self { done: 0, decided: 0.0, limit, ceiling: limit, next_call: 0, watch: None }
    }

    pub fn watched_by(self, watch: Watch<'a>) -> Self {
        Self { watch: Some(watch), ..self }
    }

    pub fn done(&self) -> u64 {
        self.done
    }

    pub fn report_decided(&mut self, share: f64) {
        self.decided = self.decided.max(share);
    }

    /// Replaces what is left of the limit.
    pub fn allow(&mut self, steps: u64) {
        self.limit = self.done.saturating_add(steps).min(self.ceiling);
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.done)
    }

    /// Fails if at least this many more steps would pass the limit.
    pub fn foresee(&self, steps: f64) -> Result<(), SolveError> {
        if steps > self.left() as f64 {
            Err(SolveError::TooMuchWork { limit: self.limit })
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), SolveError> {
        self.done += steps;
        if self.done >= self.next_call {
            self.next_call = self.done + BETWEEN_CALLS;
            let progress = Progress { steps: self.done, decided: self.decided };
            if self.watch.as_mut().is_some_and(|watch| watch(&progress).is_break()) {
                return Err(SolveError::Cancelled);
            }
        }
        if self.done > self.limit {
            Err(SolveError::TooMuchWork { limit: self.limit })
        } else {
            Ok(())
        }
    }
}

/// For figures that can be done without: running out of work is no error there.
pub fn if_affordable<T>(result: Result<T, SolveError>) -> Result<Option<T>, SolveError> {
    match result {
        Err(SolveError::Cancelled) => Err(SolveError::Cancelled),
        result => Ok(result.ok()),
    }
}
