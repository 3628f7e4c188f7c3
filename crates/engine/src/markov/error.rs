//! Why the solver gives no answer.

/// Why a scenario is not solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
