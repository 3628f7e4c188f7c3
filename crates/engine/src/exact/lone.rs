//! One token, whose means and deviation come from elimination alone.

use super::absorption::Absorption;
use super::chain::{Chain, Count};
use super::follow::{Runner, Single, follow};
use super::lengths::Lengths;
use super::limits::{BRIEF_WORK, DISTRIBUTION_WORK};
use super::solution::Wanted;
use super::stepper::Stepper;
use super::visits::Visits;
use super::{Solution, SolveError, counts};
use crate::markov::{Factors, Work, if_affordable};
use crate::scenario::{Scenario, Token};

/// The eliminated chain of one token.
pub struct Lone {
    pub chain: Chain,
    pub absorption: Absorption,
    pub factors: Factors<f64>,
}

impl Lone {
    /// The chain has a start for each of `tokens`.
    pub fn new(scenario: &Scenario, tokens: &[Token], work: &mut Work) -> Result<Self, SolveError> {
        let chain = Chain::new(scenario, tokens.chunks(1), work)?;
        let (absorption, factors) = Absorption::by_elimination(&chain, work)?;
        Ok(Self { chain, absorption, factors })
    }

    /// For each state, the mean of `count` from there on, in the games that the token wins.
    pub fn to_come(&self, count: Count) -> Vec<f64> {
        let Self { chain, absorption, factors } = self;
        let step = |state| {
            let counted = chain.moves(state).filter(|(edge, _)| edge.adds_to(count));
            counted.fold(0.0, |sum, (edge, chance)| sum + chance * absorption.wins[edge.to()])
        };
        let mut to_come: Vec<f64> = (0..chain.win()).map(step).chain([0.0]).collect();
        factors.totals(&mut to_come);
        for (to_come, &wins) in to_come.iter_mut().zip(&absorption.wins) {
            *to_come = if wins > 0.0 { *to_come / wins } else { 0.0 };
        }
        to_come
    }

    /// The rolls made from each state in a game that is won from `start`.
    pub fn visits(&self, start: usize) -> Visits {
        let mut visits = Visits::none(&self.chain);
        visits.if_it_wins[start] = 1.0 / self.absorption.wins[start];
        self.factors.visits(&mut visits.if_it_wins);
        visits
    }

    /// The standard deviation of `count` in those games, whose `mean` it is given.
    pub fn deviation(&self, visits: &Visits, count: Count, to_come: &[f64], mean: f64) -> f64 {
        // Both sums are in units of the mean, whose square may not fit.
        let (mut square, mut surprises, unit) = (0.0, 0.0, 1.0 / mean);
        for state in 0..self.chain.win() {
            for (edge, chance) in self.chain.moves(state) {
                let uses = visits.uses(state, chance, self.absorption.wins[edge.to()]) * unit;
                let counted = f64::from(edge.adds_to(count));
                square += uses * counted * (2.0 * (to_come[edge.to()] * unit) + unit);
                let surprise = counted + to_come[edge.to()] - to_come[state];
                surprises += uses * surprise * (surprise * unit);
            }
        }
        // The mean square cancels when games hardly vary; the surprises do when they are very long.
        let variance = if square > 1.01 { square - 1.0 } else { surprises };
        mean * variance.sqrt()
    }

    /// The game in which only the first seat ever moves, and can win.
    pub(super) fn solve(&self, wanted: &Wanted, work: &mut Work) -> Result<Solution, SolveError> {
        let Self { chain, absorption, .. } = self;
        let start = chain.starts[0];
        let (visits, to_come) = (self.visits(start), self.to_come(Count::Turns));
        let mean = to_come[start];
        let sd = self.deviation(&visits, Count::Turns, &to_come, mean);
        let mut seat_shares = vec![0.0; chain.scenario.rules().players as usize];
        seat_shares[0] = 1.0;
        let mut solution = Solution {
            finish_share: absorption.wins[start],
            stuck_share: absorption.never_wins[start],
            turns_mean: Some(mean),
            turns_sd: Some(sd),
            turns_min: absorption.fewest_turns(start),
            rounds_mean: Some(mean),
            seat_shares,
            ..visits.solution(chain, absorption, wanted.detail)
        };

        let is_in_reach = chain.sweep() as f64 * (mean + 5.0 * sd) <= DISTRIBUTION_WORK as f64;
        let allowance = if is_in_reach { DISTRIBUTION_WORK } else { BRIEF_WORK };
        if wanted.turns || wanted.within.is_some() {
            work.allow(allowance);
            let mut lengths = Lengths::new(1, solution.finish_share, wanted);
            if_affordable(self.follow(&to_come, &mut lengths, work))?;
            solution.within_share = lengths.within_share();
            solution.turns = wanted.turns.then(|| lengths.distribution());
        }
        if wanted.stalls {
            work.allow(allowance);
            solution.set_stalls(counts::of_chain(chain, absorption, Count::Stalls, work)?);
        }
        work.allow(allowance);
        let rolls = || counts::of_chain(chain, absorption, Count::Rolls, work);
        solution.set_rolls(wanted, chain.every_roll_is_a_turn(), rolls)?;
        Ok(solution)
    }

    fn follow(
        &self,
        to_come: &[f64],
        lengths: &mut Lengths,
        work: &mut Work,
    ) -> Result<(), SolveError> {
        let stepper = Stepper::new(&self.chain, &[Count::Turns], work)?;
        let runner =
            Runner::new(&stepper, &self.absorption.wins, self.chain.starts[0], Some(to_come));
        follow(&mut Single { runner, listener: None }, 1.0, lengths, work)
    }
}

/// The most turns that are left, on average, from any state.
pub(super) fn longest(to_come: &[f64]) -> f64 {
    to_come.iter().copied().fold(1.0, f64::max)
}
