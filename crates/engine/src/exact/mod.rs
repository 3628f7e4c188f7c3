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
pub use {limits::fits, lone::BySquare, lone::mean_fraction, risks::cap_risk};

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

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::board::Board;

    fn random_scenario(rng: &mut Xoshiro256PlusPlus) -> Option<Scenario> {
        let size = rng.random_range(2..=70);
        let mut layout = Board::new(size, [(0, 0); 0]).ok()?.layout().clone();
        for from in 1..size {
            if rng.random_bool(0.15) {
                layout.jumps.push((from, rng.random_range(0..=size)).into());
            }
        }
        if rng.random_bool(0.1) {
            layout.goal = Some(size - 1);
        }
        let mut flags = String::new();
        for (flag, values) in [
            ("players", &["2", "3", "7"][..]),
            ("end", &["exact", "finish", "bounce", "safe-bounce", "wrap"]),
            ("dice", &["d6", "d2", "2d3", "d20", "faces:1:4:4", "weights:3:1:2"]),
            ("enter", &["any", "any", "1"]),
            ("start", &["0", "0", "1"]),
            ("chains", &["follow", "once"]),
        ] {
            flags += &format!("--{flag} {} ", values[rng.random_range(0..values.len())]);
        }
        Scenario::new(Board::from_layout(layout).ok()?, flags.parse().unwrap()).ok()
    }

    /// Every number of a solution, and a few that follow from its distribution.
    fn figures(solution: &Solution) -> Vec<f64> {
        let Solution { turns_mean, turns_sd, rounds_mean, rolls_mean, stalls_mean, .. } = *solution;
        let means = [turns_mean, turns_sd, rounds_mean, rolls_mean, stalls_mean];
        let (turns, detail) = (solution.turns.as_ref().unwrap(), solution.detail.as_ref().unwrap());
        let lengths =
            [solution.turns_min, turns.mode(), turns.percentile(990), turns.percentile(250)];
        let mut figures = vec![solution.finish_share, solution.within_share.unwrap()];
        figures.extend(means.map(Option::unwrap));
        figures.extend(lengths.map(|turns| turns.unwrap() as f64));
        figures.extend([10, 100, 1_000, u64::MAX].map(|limit| turns.share_up_to(limit)));
        figures.extend(solution.seat_shares.iter().chain(&detail.rests).chain(&detail.jump_uses));
        figures
    }

    #[test]
    fn following_by_square_gives_the_figures_of_the_chain() {
        let solver = Solver::new().stalls(false).detail(true).within(40);
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let work = &mut Work::up_to(u64::MAX);
        let mut compared = 0;
        for scenario in (0..1_000).filter_map(|_| random_scenario(rng)) {
            let Some(quick) = squares::solve(&scenario, &solver.wanted, work).unwrap() else {
                continue;
            };
            let slow = solver.by_chain(&scenario, &Sizes::of(scenario.setup()), work).unwrap();
            for (place, (quick, slow)) in figures(&quick).iter().zip(figures(&slow)).enumerate() {
                let is_near = (quick - slow).abs() <= 1e-11 * slow.max(1.0);
                assert!(is_near, "figure {place} is {quick}, not {slow}: {:?}", scenario.setup());
            }
            // No game outlasts 20 times the bound, but for a share of e^-19.
            let longest = squares::longest_game(&scenario).unwrap();
            let turns = 20.0 * longest * f64::from(scenario.rules().players);
            assert!(slow.turns.unwrap().share_up_to(turns as u64) > 1.0 - 1e-8);
            compared += 1;
        }
        assert!(compared >= 300, "{compared}");
    }
}
