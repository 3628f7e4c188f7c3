//! Tokens that affect each other, as one chain over the squares of them all.

use super::absorption::Absorption;
use super::chain::{Chain, Count};
use super::follow::{Runner, Single, follow};
use super::lengths::Lengths;
use super::limits::DISTRIBUTION_WORK;
use super::lone::{Lone, longest};
use super::solution::Wanted;
use super::stepper::Stepper;
use super::visits::Visits;
use super::{Solution, SolveError, counts};
use crate::markov::{Work, add_scaled, dot};
use crate::scenario::Token;

/// How far [`longest_together`] may fall short of its bound, which is far from tight.
const SLACK: f64 = 10.0;

/// `lone` tells how long a token can take from the worst square that it can get to.
pub(super) fn solve(wanted: &Wanted, lone: &Lone, work: &mut Work) -> Result<Solution, SolveError> {
    let scenario = &lone.chain.scenario;
    let tokens: Vec<Token> = scenario.machine().starting_tokens().collect();
    let chain = Chain::new(scenario, [&tokens[..]], work)?;
    let (absorption, start) = (Absorption::by_iteration(&chain, work)?, chain.starts[0]);
    if !absorption.can_win(start) {
        return Ok(Solution::unwinnable(wanted));
    }
    let finish_share = absorption.wins[start];

    let mut visits = Visits::none(&chain);
    let mut lengths = Lengths::new(tokens.len(), finish_share, wanted);
    let stepper = Stepper::new(&chain, &[Count::Turns], work)?;
    let runner = Runner::new(&stepper, &absorption.wins, start, None);
    let is_for_places = scenario.rules().finisher_count() > 1;
    let first_home = if is_for_places { first_home(&chain, &absorption) } else { Vec::new() };
    let mut firsts = vec![0.0; tokens.len()];
    let mut listener = |seat: usize, weight: f64, in_turn: &[f64]| {
        add_scaled(&mut visits.if_it_wins, weight, in_turn);
        firsts[seat] += weight * dot(&first_home, &in_turn[..first_home.len()]);
    };
    let game = &mut Single { runner, listener: Some(&mut listener) };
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
        solution.set_stalls(counts::of_race(
            &chain,
            Count::Stalls,
            lengths.span(),
            finish_share,
            work,
        )?);
    }
    lengths.describe(&mut solution);
    if is_for_places {
        solution.set_seat_shares(&firsts);
    }
    work.allow(DISTRIBUTION_WORK);
    let rolls = || counts::of_chain(&chain, &absorption, Count::Rolls, work);
    solution.set_rolls(wanted, chain.every_roll_is_a_turn(), rolls)?;
    Ok(solution)
}

/// For each state, the chance that its roll takes the first token home in a game that finishes.
fn first_home(chain: &Chain, absorption: &Absorption) -> Vec<f64> {
    let goal = chain.scenario.board().goal();
    let mut has_one_home = chain.map_tokens(|tokens| tokens.iter().any(|t| t.square == goal));
    has_one_home.push(true);
    let of_state = |state: usize| {
        let firsts =
            chain.moves(state).filter(|(edge, _)| has_one_home[edge.to()] && !has_one_home[state]);
        firsts.map(|(edge, chance)| chance * absorption.wins[edge.to()]).sum()
    };
    (0..chain.win()).map(of_state).collect()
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
