//! Tokens that affect each other, as one chain over the squares of them all.

use super::absorption::Absorption;
use super::chain::{Chain, Count};
use super::follow::{Runner, Single, follow};
use super::lengths::Lengths;
use super::lone::{Lone, longest};
use super::solution::Wanted;
use super::stepper::Stepper;
use super::visits::Visits;
use super::work::Work;
use super::{Solution, SolveError, stalls};

/// How far [`longest_together`] may fall short of its bound, which is far from tight.
const SLACK: f64 = 10.0;

/// `lone` tells how long a token can take from the worst square that it can get to.
pub(super) fn solve(wanted: &Wanted, lone: &Lone, work: &mut Work) -> Result<Solution, SolveError> {
    let scenario = &lone.chain.scenario;
    let squares = scenario.rules().starting_squares();
    let chain = Chain::new(scenario, [&squares[..]], work)?;
    let (absorption, start) = (Absorption::by_iteration(&chain, work)?, chain.starts[0]);
    if !absorption.can_win(start) {
        return Ok(Solution::unwinnable(wanted));
    }
    let finish_share = absorption.wins[start];

    let mut visits = Visits::none(&chain);
    let mut lengths = Lengths::new(squares.len(), finish_share, wanted);
    let stepper = Stepper::new(&chain, &[Count::Turns], work)?;
    let runner = Runner::new(&stepper, &absorption.wins, start, None);
    let game = &mut Single { runner, visits: Some(&mut visits.if_it_wins) };
    let alone = longest(&lone.to_come(Count::Turns));
    let longest = longest_together(&chain, &absorption, alone, work)?;
    follow(game, longest, &mut lengths, work)?;
    drop(stepper);
    visits.divide_by(finish_share);

    let mut solution = Solution {
        finish_share,
        stuck_share: absorption.never_wins[start],
        turns_min: absorption.fewest_turns(start),
        ..visits.solution(&chain, &absorption, wanted.detail)
    };
    if wanted.stalls {
        solution.set_stalls(stalls::of_race(&chain, lengths.span(), finish_share, work)?);
    }
    lengths.describe(&mut solution);
    if chain.every_roll_is_a_turn() {
        solution.rolls_mean = solution.turns_mean;
    }
    Ok(solution)
}

/// The most rounds that are left, on average, from any state. Tokens that capture each other again
/// and again can take far longer than one `alone`.
///
/// If from every state a share of the wins comes within N rolls, no mean is above N ÷ that share.
fn longest_together(
    chain: &Chain,
    absorption: &Absorption,
    alone: f64,
    work: &mut Work,
) -> Result<f64, SolveError> {
    let seats = f64::from(chain.scenario.rules().players);
    let (mut won, mut bound) = (chain.all_on(chain.win()), f64::INFINITY);
    let mut earlier_bound = bound;
    for rolls in 1..=chain.win() {
        work.spend(chain.sweep())?;
        let step = |state| chain.moves(state).map(|(edge, chance)| chance * won[edge.to()]).sum();
        won = (0..chain.win()).map(step).chain([1.0]).collect();
        let can_win = won.iter().zip(&absorption.wins).filter(|(_, wins)| **wins > 0.0);
        let share = can_win.map(|(won, wins)| won / wins).fold(1.0, f64::min);
        bound = bound.min(rolls as f64 / share / seats / SLACK);
        let has_settled = rolls.is_power_of_two() && bound > earlier_bound / 2.0;
        if bound <= alone || has_settled {
            break;
        }
        if rolls.is_power_of_two() {
            earlier_bound = bound;
        }
    }
    Ok(bound.max(alone))
}
