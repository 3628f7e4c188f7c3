//! What to solve for, and the choice of method.

use std::ops::ControlFlow;

use super::chain::Count;
use super::limits::{Method, Sizes};
use super::lone::Lone;
use super::solution::Wanted;
use super::stepper::Stepper;
use super::{Solution, SolveError, joint, race};
use crate::markov::{MAX_WORK, Progress, Work};
use crate::progress::Monitor;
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
/// let solution = Solver::new().means_only().within(50).solve_with(&scenario, |progress| {
///     eprintln!("{:.1}% of games followed to their end", 100.0 * progress.decided);
///     ControlFlow::Continue(())
/// })?;
/// assert!(solution.within_share.unwrap() > 0.5);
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
    pub fn stalls(self, stalls: bool) -> Self {
        Self { wanted: Wanted { stalls, ..self.wanted } }
    }

    /// Whether to give [`Solution::rolls`]. With several players it costs as much as the stalls,
    /// unless every roll is a turn.
    pub fn rolls(self, rolls: bool) -> Self {
        Self { wanted: Wanted { rolls, ..self.wanted } }
    }

    /// Whether to give [`Solution::detail`].
    pub fn detail(self, detail: bool) -> Self {
        Self { wanted: Wanted { detail, ..self.wanted } }
    }

    /// Also gives [`Solution::within_share`], for this many turns.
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
        self.solve_within(scenario, &mut work)
    }

    /// Solves if that costs little beside simulating `games`. Sizes decide it, never a clock; a
    /// board of up to 256 squares without capture always qualifies.
    pub fn solve_if_cheap(&self, scenario: &Scenario, games: u64) -> Option<Solution> {
        self.solve_if_cheap_with(scenario, games, &Monitor::new())
    }

    /// The same, unless the monitor is cancelled.
    pub fn solve_if_cheap_with(
        &self,
        scenario: &Scenario,
        games: u64,
        monitor: &Monitor,
    ) -> Option<Solution> {
        let sizes = Sizes::of(scenario.setup());
        let watch = &mut |_: &Progress| monitor.control_flow();
        self.run(scenario, &sizes, &mut Work::up_to(sizes.allowance(games)?).watched_by(watch)).ok()
    }

    /// Solves within a limit on work, which is also where the work done can be read.
    pub fn solve_within(
        &self,
        scenario: &Scenario,
        work: &mut Work,
    ) -> Result<Solution, SolveError> {
        self.run(scenario, &Sizes::of(scenario.setup()), work)
    }

    fn run(
        &self,
        scenario: &Scenario,
        sizes: &Sizes,
        work: &mut Work,
    ) -> Result<Solution, SolveError> {
        let (rules, wanted) = (scenario.rules(), &self.wanted);
        if scenario.is_unplayable() {
            return Ok(Solution::unwinnable(wanted));
        }
        let mut tokens: Vec<Token> = scenario.machine().starting_tokens().collect();
        sizes.fit(sizes.method)?;
        let solution = match sizes.method {
            Method::Lone => Lone::new(scenario, &tokens[..1], work)?.solve(wanted, work)?,
            Method::Race => {
                let lone = Lone::new(scenario, &tokens, work)?;
                let stepper = Stepper::new(&lone.chain, &[Count::Turns], work)?;
                if stepper.can_hang {
                    // A turn that never ends keeps the others from winning: they are not
                    // independent.
                    sizes.fit(Method::Joint)?;
                    joint::solve(wanted, &lone, work)?
                } else {
                    race::solve(wanted, &lone, &stepper, work)?
                }
            }
            Method::Joint => {
                tokens.push(Token::at_rest(rules.start, 0));
                joint::solve(wanted, &Lone::new(scenario, &tokens, work)?, work)?
            }
        };
        let figures = [solution.turns_mean, solution.turns_sd, solution.rolls_mean];
        let in_range = figures.into_iter().flatten().all(f64::is_finite);
        if in_range { Ok(solution) } else { Err(SolveError::OutOfRange) }
    }
}
