//! One player's mean as a fraction: the same elimination, over rational numbers.

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::SolveError;
use super::chain::{Chain, Count, Edge, weigh};
use super::factor::Factors;
use super::limits::{MAX_WORK, Method, Sizes};
use super::work::Work;
use crate::scenario::Scenario;

/// The operations times the square of the bits in each number, which is what reducing one costs.
const MAX_COST: f64 = 4e11;

/// The mean turns of a finished game in lowest terms, such as `49/36` or `6`. There is none with
/// several players, or if no game finishes.
///
/// ```
/// use ladders::{Board, Jump, Scenario, exact};
///
/// let rules = "--players 1 --end finish".parse()?;
/// let scenario = Scenario::new(Board::new(3, [] as [Jump; 0])?, rules)?;
/// assert_eq!(exact::mean_fraction(&scenario)?.as_deref(), Some("49/36"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mean_fraction(scenario: &Scenario) -> Result<Option<String>, SolveError> {
    let (dice, squares) = (&scenario.rules().dice, scenario.rules().starting_squares());
    if squares.len() > 1 || scenario.is_trap(squares[0]) {
        return Ok(None);
    }
    let sizes = Sizes::of(scenario.setup());
    sizes.fit(Method::Lone)?;
    let bits = sizes.states * f64::from(dice.count()) * libm::log2(dice.total_weight() as f64);
    let convolving = f64::from((dice.count() - 1) * dice.max_total()) * dice.faces().len() as f64;
    let operations = sizes.rolls * (sizes.states + sizes.fill) + convolving;
    // Even the shortest numbers take an allocation.
    if operations * (bits * bits + 1e5) > MAX_COST {
        return Err(SolveError::FractionTooLong);
    }

    let work = &mut Work::up_to(MAX_WORK);
    let chain = Chain::new(scenario, [&squares[..]], work)?;
    let chance = |weight: u64| BigRational::new(weight.into(), dice.total_weight().into());
    let chances = weigh(scenario, &chain.rolls, chance);
    let turns_before_win = chain.turns_before(|_| false);
    let can_win = |edge: Edge| turns_before_win[edge.to()].is_some();
    let factors = Factors::new(&chain, &chances, can_win, work)?;
    let total = |gain: &dyn Fn(Edge) -> BigRational| {
        let step = |state| chain.edges(state).iter().zip(&chances).map(|(&e, c)| gain(e) * c).sum();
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
