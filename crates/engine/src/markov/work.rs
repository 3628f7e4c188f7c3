//! Counted work, and why the solver gives up. The count stands in for a clock, so that every
//! machine gives up at the same point.

use std::ops::ControlFlow;

/// The states of a chain.
pub const MAX_STATES: u64 = 4_000_000;
/// Its edges.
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

/// The steps taken, and their limit. A step is a multiplication and an addition, of two numbers or
/// of two short vectors.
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
    /// No steps yet, and at most so many.
    pub fn up_to(limit: u64) -> Self {
        Self { done: 0, decided: 0.0, limit, ceiling: limit, next_call: 0, watch: None }
    }

    /// Has `watch` called many times a second. It cancels by returning `Break`.
    pub fn watched_by(self, watch: Watch<'a>) -> Self {
        Self { watch: Some(watch), ..self }
    }

    /// The steps so far.
    pub fn done(&self) -> u64 {
        self.done
    }

    pub(crate) fn report_decided(&mut self, share: f64) {
        self.decided = self.decided.max(share);
    }

    /// Replaces what is left of the limit.
    pub fn allow(&mut self, steps: u64) {
        self.limit = self.done.saturating_add(steps).min(self.ceiling);
    }

    pub(crate) fn left(&self) -> u64 {
        self.limit.saturating_sub(self.done)
    }

    /// Fails if at least this many more steps would pass the limit.
    pub(crate) fn foresee(&self, steps: f64) -> Result<(), SolveError> {
        if steps > self.left() as f64 {
            Err(SolveError::TooMuchWork { limit: self.limit })
        } else {
            Ok(())
        }
    }

    /// Counts steps, and fails if they pass the limit or the watcher cancels.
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

/// Why a scenario is not solved: it was cancelled, or is past a limit that the message names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The watcher asked to stop.
    #[error("solving was cancelled")]
    Cancelled,
    /// The scenario's sizes are past a limit.
    #[error(
        "the solver is limited to {} million {what}, and this needs more; use `ladders simulate`",
        limit / 1_000_000
    )]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
    /// The game goes on for too long without settling into a steady rate of finishing.
    #[error(
        "the solver is limited to {} million steps, and this game goes on for longer; \
         use `ladders simulate`",
        limit / 1_000_000
    )]
    TooMuchWork {
        /// The most steps allowed.
        limit: u64,
    },
    /// The matrix of moves takes a pass over the board for each square.
    #[error(
        "a token can rest on {} squares, which are too many for the table of moves; the table \
         `squares` has the odds from each",
        crate::text::thousands(*squares as u64)
    )]
    TooManySquares {
        /// The squares that a token can rest on.
        squares: usize,
    },
    /// The fraction would take too long to work out.
    #[error(
        "the fraction is too long to work out (the limit is about 1,000 squares with a d6 and a \
         few snakes); leave out --fraction for the decimal mean"
    )]
    FractionTooLong,
    /// A figure does not fit a floating-point number.
    #[error(
        "a win is too rare or too slow for the solver's numbers (a chance under 1e-150, or over \
         1e150 turns); `ladders check` shows the way to win, and `ladders simulate` will find none"
    )]
    OutOfRange,
    /// There is no transition matrix between squares.
    #[error(
        "with shields or missed turns, a square alone does not decide the next turn, so there is \
         no matrix of moves; the table `spread` shows where a token goes"
    )]
    NotBySquare,
}
