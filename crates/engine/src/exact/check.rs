//! Where one token can get to. It builds no chain, so it has no limits of its own.

use std::ops::ControlFlow;

use serde::Serialize;

use crate::board::Square;
use crate::scenario::{Played, Scenario, Search};

/// What a lone token can and cannot do, from any seat's starting square.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    /// Whether it can reach the goal.
    pub winnable: bool,
    /// Whether it can come to where it can no longer win.
    pub can_get_stuck: bool,
    /// The traps that it can come to rest on, in order; none if a penalty always frees it.
    pub traps: Vec<Square>,
    /// The squares that it does not begin on and that no roll lands or ends on, in order.
    pub unreachable: Vec<Square>,
    /// The rolls of the shortest win.
    pub fewest_rolls: Option<u64>,
    /// The totals of one such win.
    pub route: Vec<u32>,
}

/// Finds the traps, the unreachable squares and the shortest game.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{Board, Scenario, exact};
///
/// let check = exact::check(&Scenario::new(Board::classic(), "--dice 2d6".parse()?)?);
/// assert!(check.winnable && check.can_get_stuck);
/// assert_eq!(check.traps, [99]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(scenario: &Scenario) -> Check {
    let last = scenario.board().size();
    let mut is_reached = vec![false; last as usize + 1];
    let mut search = Search::new(scenario.machine());
    let starts = scenario.machine().starting_tokens();
    search.run(starts, |played: &Played, _| {
        played.landed.into_iter().for_each(|square| is_reached[square as usize] = true);
        ControlFlow::Continue(())
    });

    let tokens = || search.arrivals.iter().map(|arrival| arrival.token);
    tokens().for_each(|token| is_reached[token.square as usize] = true);
    let win = tokens().position(|token| token.square == scenario.board().goal());
    let way = win.into_iter().flat_map(|place| search.way_back(place));
    let mut route: Vec<u32> = way.filter_map(|arrival| Some(arrival.from?.1)).collect();
    route.reverse();

    let trapped = || tokens().filter(|&token| scenario.traps().for_lone_token.has(token));
    // In mid-turn, a penalty may yet take the token off a trap.
    let can_get_stuck =
        trapped().any(|token| token.is_at_rest() || !scenario.machine().can_take_back());
    let mut traps: Vec<Square> = trapped().filter(|_| can_get_stuck).map(|t| t.square).collect();
    traps.sort_unstable();
    traps.dedup();
    Check {
        winnable: win.is_some(),
        can_get_stuck,
        traps,
        unreachable: (1..=last).filter(|&square| !is_reached[square as usize]).collect(),
        fewest_rolls: win.map(|_| route.len() as u64),
        route,
    }
}
