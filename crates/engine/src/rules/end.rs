//! End rules: what becomes of a roll that passes the last square.

use crate::board::Square;

/// A strategy for rolls that pass the last square. It is compiled into the move tables that
/// every engine reads, so your own rule works everywhere.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{EndRule, Square};
///
/// /// A roll that is too high costs ten squares.
/// struct Setback;
/// impl EndRule for Setback {
///     fn name(&self) -> &str {
///         "setback"
///     }
///     fn landing(&self, last: Square, _surplus: u32) -> Option<Square> {
///         Some(last.saturating_sub(10).max(1))
///     }
/// }
/// let rules = ladders::Rules::default().with_end(Setback);
/// ```
pub trait EndRule: Send + Sync {
    /// What results call this rule.
    fn name(&self) -> &str;

    /// Where a roll that passes `last` by `surplus` (1 or more) lands, from 1 to `last`, or `None`
    /// to refuse it. Any answer but `last` counts as a stall. The same question must always get
    /// the same answer.
    fn landing(&self, last: Square, surplus: u32) -> Option<Square>;

    /// Whether such a landing takes the jump on its square, as by default it does.
    fn takes_jump(&self) -> bool {
        true
    }
}

/// The built-in end rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum End {
    /// The roll is refused.
    #[default]
    Exact,
    /// The roll lands on the last square.
    Finish,
    /// The token walks the surplus back, never below square 1.
    Bounce,
    /// The surplus carries on from square 1.
    Wrap,
    /// A bounce that takes no jump.
    SafeBounce,
}

impl EndRule for End {
    fn name(&self) -> &str {
        match self {
            Self::Exact => "exact",
            Self::Finish => "finish",
            Self::Bounce => "bounce",
            Self::Wrap => "wrap",
            Self::SafeBounce => "safe-bounce",
        }
    }

    fn landing(&self, last: Square, surplus: u32) -> Option<Square> {
        match self {
            Self::Exact => None,
            Self::Finish => Some(last),
            Self::Bounce | Self::SafeBounce => Some(last.saturating_sub(surplus).max(1)),
            Self::Wrap => Some(surplus.saturating_sub(1).checked_rem(last)? + 1),
        }
    }

    fn takes_jump(&self) -> bool {
        *self != Self::SafeBounce
    }
}

impl std::fmt::Debug for dyn EndRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
