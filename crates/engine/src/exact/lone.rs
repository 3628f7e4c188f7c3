//! One token, whose means and deviation come from elimination alone, in floating point or in
//! fractions.

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::chain::{Absorption, Chain, Count, Edge, Visits};
use super::follow::{OneChain, Runner, Stepper, follow};
use super::limits::{BRIEF_WORK, DISTRIBUTION_WORK, Method, Sizes};
use super::solution::{Lengths, Solution, Wanted};
use super::{counts, squares};
use crate::board::Square;
use crate::markov::{Factors, MAX_WORK, SolveError, Work, if_affordable};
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
    pub fn solve(&self, wanted: &Wanted, work: &mut Work) -> Result<Solution, SolveError> {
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
            let lengths = self.lengths(&to_come, wanted, work)?;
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

    /// Follows the game for as long as the work lasts.
    fn lengths(
        &self,
        to_come: &[f64],
        wanted: &Wanted,
        work: &mut Work,
    ) -> Result<Lengths, SolveError> {
        let Self { chain, absorption, .. } = self;
        if let Some(followed) = squares::follow_game(&chain.scenario, wanted, work)? {
            return Ok(followed.lengths);
        }
        let start = chain.starts[0];
        let mut lengths = Lengths::new(1, absorption.wins[start], wanted);
        if let Some(stepper) = if_affordable(Stepper::new(chain, &[Count::Turns], work))? {
            let runner = Runner::new(&stepper, &absorption.wins, start, Some(to_come));
            if_affordable(follow(&mut OneChain::for_distribution(runner), &mut lengths, work))?;
        }
        Ok(lengths)
    }
}

/// The most turns that are left, on average, from any state.
pub fn longest(to_come: &[f64]) -> f64 {
    to_come.iter().copied().fold(1.0, f64::max)
}

/// A lone token's chain with a state for every square, for searches that weigh many changes to a
/// board from one elimination. Each vector has an entry for each square from 0.
pub struct BySquare {
    factors: Factors<f64>,
    trap_risks: Vec<f64>,
}

impl BySquare {
    /// The rules must remember nothing of a token but its square, and the goal must be the last.
    pub fn new(scenario: &Scenario, work: &mut Work) -> Result<Self, SolveError> {
        let squares = 0..scenario.board().size();
        let tokens: Vec<Token> = squares.map(|square| Token::at_rest(square, 0)).collect();
        let chain = Chain::new(scenario, tokens.chunks(1), work)?;
        let is_trapped = |edge: Edge| scenario.is_trap(edge.to() as Square);
        let factors = chain.eliminate(|edge| !is_trapped(edge), work)?;
        let at_once = |state| chain.moves(state).filter(|m| is_trapped(m.0)).map(|m| m.1).sum();
        let mut trap_risks: Vec<f64> = (0..chain.win()).map(at_once).chain([0.0]).collect();
        factors.totals(&mut trap_risks);
        Ok(Self { factors, trap_risks })
    }

    /// The chance of coming to a trap.
    pub fn trap_risks(&self) -> &[f64] {
        &self.trap_risks
    }

    /// Turns what a token gains in one roll from each square into all that it gains from there on,
    /// until it is home or trapped.
    pub fn totals(&self, gains: &mut [f64]) {
        self.factors.totals(gains);
    }

    /// The work of one call of [`totals`](Self::totals).
    pub fn steps(&self) -> u64 {
        self.factors.sweep()
    }
}

/// The operations times the square of the bits in each number, which is what reducing one costs.
const MAX_FRACTION_COST: f64 = 4e11;

/// The mean turns of a finished game in lowest terms, such as `49/36` or `6`. There is none with
/// several players, or if no game finishes.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{Board, Jump, Scenario, exact};
///
/// let rules = "--players 1 --end finish".parse()?;
/// let scenario = Scenario::new(Board::new(3, [] as [Jump; 0])?, rules)?;
/// assert_eq!(exact::mean_fraction(&scenario)?.as_deref(), Some("49/36"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mean_fraction(scenario: &Scenario) -> Result<Option<String>, SolveError> {
    let (rules, tokens) = (scenario.rules(), Vec::from_iter(scenario.machine().starting_tokens()));
    if tokens.len() > 1 || scenario.is_unplayable() {
        return Ok(None);
    }
    let sizes = Sizes::of(scenario.setup());
    sizes.fit(Method::Lone)?;
    let log2 = |number: u64| libm::log2(number as f64);
    let of_dice = rules.dice_sets().map(|dice| f64::from(dice.count()) * log2(dice.total_weight()));
    let of_jumps = log2(rules.ladder_chance.denominator()) + log2(rules.snake_chance.denominator());
    let bits = sizes.states * (of_dice.fold(0.0, f64::max) + of_jumps);
    let convolving: f64 = rules
        .dice_sets()
        .map(|dice| f64::from((dice.count() - 1) * dice.max_total()) * dice.faces().len() as f64)
        .sum();
    let operations = sizes.rolls * (sizes.states + sizes.fill) + convolving;
    // Even the shortest numbers take an allocation.
    if operations * (bits * bits + 1e5) > MAX_FRACTION_COST {
        return Err(SolveError::FractionTooLong);
    }

    let work = &mut Work::up_to(MAX_WORK);
    let chain = Chain::new(scenario, [&tokens[..]], work)?;
    let chances = chain.weigh(|part, whole| BigRational::new(part.into(), whole.into()));
    let turns_before_win = chain.turns_before(|_| false);
    let can_win = |edge: Edge| turns_before_win[edge.to()].is_some();
    let factors = chain.eliminate_in(&chances, can_win, work)?;
    let total = |gain: &dyn Fn(Edge) -> BigRational| {
        let step =
            |state| chain.moves_in(&chances, state).map(|(edge, chance)| gain(edge) * chance).sum();
        let mut totals: Vec<BigRational> = (0..chain.win()).map(step).collect();
        factors.totals(&mut totals);
        totals
    };
    let mut wins =
        total(&|edge| BigRational::from_integer(u8::from(edge.to() == chain.win()).into()));
    wins.push(BigRational::one());
    let turns = total(&|edge| {
        if edge.adds_to(Count::Turns) { wins[edge.to()].clone() } else { BigRational::zero() }
    });
    let start = chain.starts[0];
    Ok((!wins[start].is_zero()).then(|| (&turns[start] / &wins[start]).to_string()))
}
