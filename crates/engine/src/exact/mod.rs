//! Exact figures, from the Markov chain of the move tables.
//!
//! ```
//! # use ladders_engine as ladders;
//! use ladders::{Board, Rules, Scenario, exact};
//!
//! let scenario = Scenario::new(Board::classic(), Rules::default())?;
//! let solution = exact::solve(&scenario)?;
//! assert_eq!(format!("{:.6}", solution.turns_mean.unwrap()), "52.154002");
//! assert_eq!(solution.turns.unwrap().percentile(500), Some(46));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every sum is taken in a fixed order on one thread, and limits count steps, not seconds, so a
//! scenario gives the same bytes or the same refusal on every machine.

mod added_jump;
mod chain;
mod counts;
mod follow;
mod limits;
mod lone;
mod odds;
mod race;
mod risks;
mod solution;
mod squares;

use std::ops::ControlFlow;

pub use added_jump::{JumpTrials, Moments};
use chain::Count;
use follow::Stepper;
use limits::{Method, Sizes};
use lone::Lone;
pub use odds::{Odds, SquareOdds};
pub use risks::{Check, check};
use solution::Wanted;
pub use solution::{Detail, Distribution, Solution};
pub use {
    limits::fits, lone::BySquare, lone::mean_fraction, risks::cap_risk, squares::longest_game,
};

use crate::markov::{MAX_WORK, Work};
pub use crate::markov::{Progress, SolveError};
use crate::progress::{Monitor, Reporting};
use crate::scenario::{Scenario, Token};

/// The means and distributions of a scenario. [`Solver`] has the options.
pub fn solve(scenario: &Scenario) -> Result<Solution, SolveError> {
    Solver::new().solve(scenario)
}

/// The figures to solve for. No option changes a figure that another gives.
///
/// ```
/// # use ladders_engine as ladders;
/// use std::ops::ControlFlow;
///
/// use ladders::exact::Solver;
/// use ladders::{Board, Scenario};
///
/// let scenario = Scenario::new(Board::classic(), "--capture yes".parse()?)?;
/// let solution = Solver::new().means_only().solve_with(&scenario, |progress| {
///     eprintln!("{:.1}% of games followed to their end", 100.0 * progress.decided);
///     ControlFlow::Continue(())
/// })?;
/// assert!(solution.turns_mean.unwrap() > 50.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Solver {
    wanted: Wanted,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// The means, and the distributions of turns and stalls.
    pub fn new() -> Self {
        Self { wanted: Wanted { turns: true, stalls: true, ..Wanted::default() } }
    }

    /// Leaves out the distributions. One player's means then take elimination alone.
    pub fn means_only(self) -> Self {
        Self { wanted: Wanted { turns: false, stalls: false, rolls: false, ..self.wanted } }
    }

    /// Whether to give [`Solution::stalls`] and [`Solution::stalled_share`]. With several players
    /// they cost far more than all the rest.
    #[doc(hidden)]
    pub fn stalls(self, stalls: bool) -> Self {
        Self { wanted: Wanted { stalls, ..self.wanted } }
    }

    /// Whether to give [`Solution::rolls`]. With several players it costs as much as the stalls,
    /// unless every roll is a turn.
    #[doc(hidden)]
    pub fn rolls(self, rolls: bool) -> Self {
        Self { wanted: Wanted { rolls, ..self.wanted } }
    }

    /// Whether to give [`Solution::detail`].
    #[doc(hidden)]
    pub fn detail(self, detail: bool) -> Self {
        Self { wanted: Wanted { detail, ..self.wanted } }
    }

    /// Also gives [`Solution::within_share`], for this many turns.
    #[doc(hidden)]
    pub fn within(self, turns: u64) -> Self {
        Self { wanted: Wanted { within: Some(turns), ..self.wanted } }
    }

    /// Solves on the calling thread.
    pub fn solve(&self, scenario: &Scenario) -> Result<Solution, SolveError> {
        self.solve_with(scenario, |_| ControlFlow::Continue(()))
    }

    /// Calls `watch` at the start and then many times a second. It cancels by returning `Break`.
    pub fn solve_with(
        &self,
        scenario: &Scenario,
        mut watch: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Solution, SolveError> {
        // The limit is on the means; the distributions are allowed their own work after them.
        let mut work = Work::up_to(u64::MAX).watched_by(&mut watch);
        work.allow(MAX_WORK);
        solve_within(self, scenario, &mut work)
    }

    fn run(
        &self,
        scenario: &Scenario,
        sizes: &Sizes,
        work: &mut Work,
    ) -> Result<Solution, SolveError> {
        let wanted = &self.wanted;
        if scenario.is_unplayable() {
            return Ok(Solution::unwinnable(wanted));
        }
        sizes.fit(sizes.method)?;
        if sizes.method == Method::Race
            && let Some(solution) = squares::solve(scenario, wanted, work)?
        {
            return Ok(solution);
        }
        self.by_chain(scenario, sizes, work)
    }

    fn by_chain(
        &self,
        scenario: &Scenario,
        sizes: &Sizes,
        work: &mut Work,
    ) -> Result<Solution, SolveError> {
        let (rules, wanted) = (scenario.rules(), &self.wanted);
        let mut tokens: Vec<Token> = scenario.machine().starting_tokens().collect();
        let solution = match sizes.method {
            Method::Lone => Lone::new(scenario, &tokens[..1], work)?.solve(wanted, work)?,
            Method::Race => {
                let lone = Lone::new(scenario, &tokens, work)?;
                let stepper = Stepper::new(&lone.chain, &[Count::Turns], work)?;
                if stepper.can_hang {
                    // A turn that never ends keeps the others from winning: they are not
                    // independent.
                    sizes.fit(Method::Joint)?;
                    race::solve_together(wanted, &lone, work)?
                } else {
                    race::solve_apart(wanted, &lone, &stepper, work)?
                }
            }
            Method::Joint => {
                tokens.push(Token::at_rest(rules.start, 0));
                race::solve_together(wanted, &Lone::new(scenario, &tokens, work)?, work)?
            }
        };
        let figures = [solution.turns_mean, solution.turns_sd, solution.rolls_mean];
        let in_range = figures.into_iter().flatten().all(f64::is_finite);
        if in_range { Ok(solution) } else { Err(SolveError::OutOfRange) }
    }
}

/// Solves if that costs little beside simulating `games`. Sizes decide it, never a clock; a
/// board of up to 256 squares without capture always qualifies.
pub fn solve_if_cheap(
    solver: &Solver,
    scenario: &Scenario,
    games: u64,
    monitor: &Monitor,
) -> Option<Solution> {
    let sizes = Sizes::of(scenario.setup());
    let watch = &mut |_: &Progress| monitor.control_flow();
    solver.run(scenario, &sizes, &mut Work::up_to(sizes.allowance(games)?).watched_by(watch)).ok()
}

/// Solves within a limit on work, which is also where the work done can be read.
pub fn solve_within(
    solver: &Solver,
    scenario: &Scenario,
    work: &mut Work,
) -> Result<Solution, SolveError> {
    solver.run(scenario, &Sizes::of(scenario.setup()), work)
}

/// The figures of a game followed by square and by its chain, so that each way can be held to the
/// other; none if only the chain can follow it.
pub fn solve_both_ways(
    solver: &Solver,
    scenario: &Scenario,
) -> Result<Option<[Solution; 2]>, SolveError> {
    let work = &mut Work::up_to(u64::MAX);
    let Some(by_square) = squares::solve(scenario, &solver.wanted, work)? else { return Ok(None) };
    let by_chain = solver.by_chain(scenario, &Sizes::of(scenario.setup()), work)?;
    Ok(Some([by_square, by_chain]))
}
