//! One player's mean as a fraction: the same elimination, over rational numbers.

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::SolveError;
use super::chain::{Chain, Count, Edge};
use super::limits::{Method, Sizes};
use crate::markov::{MAX_WORK, Work};
use crate::scenario::Scenario;

/// The operations times the square of the bits in each number, which is what reducing one costs.
const MAX_COST: f64 = 4e11;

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
    if operations * (bits * bits + 1e5) > MAX_COST {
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
