//! Tokens that affect each other, as one chain over the squares of them all.

use super::chain::{Chain, Count};
use super::follow::{Runner, Single, follow};
use super::lengths::Lengths;
use super::lone::{Lone, longest};
use super::outlook::Outlook;
use super::visits::Visits;
use super::walk::Walk;
use super::work::Work;
use super::{Solution, SolveError, Solver, stalls};

/// `lone` tells how long a token can take from the worst square that it can get to.
pub(super) fn solve(solver: &Solver, lone: &Lone, work: &mut Work) -> Result<Solution, SolveError> {
    let scenario = &lone.chain.scenario;
    let squares = scenario.rules().starting_squares();
    let chain = Chain::new(scenario, [&squares[..]], work)?;
    let (outlook, start) = (Outlook::by_iteration(&chain, work)?, chain.starts[0]);
    if !outlook.can_win(start) {
        return Ok(Solution::unwinnable(solver));
    }
    let finish_share = outlook.wins[start];

    let mut visits = Visits::none(&chain);
    let mut lengths = Lengths::new(squares.len(), finish_share, solver);
    let walk = Walk::new(&chain, &[Count::Turns], work)?;
    let runner = Runner::new(&walk, &outlook.wins, start, None);
    let game = &mut Single { runner, visits: Some(&mut visits.if_it_wins) };
    follow(game, longest(&lone.to_come(Count::Turns)), &mut lengths, work)?;
    drop(walk);
    visits.divide_by(finish_share);

    let mut solution = Solution {
        finish_share,
        stuck_share: outlook.never_wins[start],
        turns_min: outlook.fewest_turns(start),
        ..visits.solution(&chain, &outlook, solver.detail)
    };
    if solver.stalls {
        solution.set_stalls(stalls::of_race(&chain, lengths.span(), finish_share, work)?);
    }
    lengths.describe(&mut solution);
    if chain.every_roll_is_a_turn() {
        solution.rolls_mean = solution.turns_mean;
    }
    Ok(solution)
}
