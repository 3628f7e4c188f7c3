//! What can keep games from finishing: the traps of a board, and the cap on rolls.

use std::collections::BTreeMap;
use std::f64::consts::{E, SQRT_2};
use std::ops::ControlFlow;

use serde::Serialize;

use super::chain::Count;
use super::follow::{OneChain, Runner, Stepper, follow};
use super::limits::{BRIEF_WORK, Method, Sizes};
use super::lone::{Lone, longest};
use super::race::{Fate, Standings};
use super::solution::{Lengths, Wanted};
use super::squares;
use crate::board::Square;
use crate::markov::{SolveError, Work};
use crate::scenario::{Played, Scenario, Search, Token};

/// What a lone token can and cannot do, from any seat's starting square. Programs read it as a
/// table, from `ladders::table::of_check`.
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

/// Finds the traps, the unreachable squares and the shortest game. It builds no chain, so it has
/// no limits of its own.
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

/// A share of e to the minus this is no game in the largest run.
const NEVER: f64 = 45.0;

/// An estimate of the share of games that [`Rules::max_rolls`](crate::Rules::max_rolls) will cut
/// short; none if even that is out of quick reach.
///
/// It gives each seat an equal part of the rolls, and leaves out capture and the games that end
/// stuck.
pub fn cap_risk(scenario: &Scenario) -> Option<f64> {
    let rules = scenario.rules();
    // By Markov's inequality, each stretch of e times the longest mean lets 1/e of the tokens by.
    let is_far_off =
        |longest: f64, seats: u64| (rules.max_rolls / seats) as f64 > NEVER * E * longest;
    let longest_turns = squares::longest_game(scenario);
    if longest_turns.is_some_and(|longest| is_far_off(longest, rules.players.into())) {
        return Some(0.0);
    }

    let sizes = Sizes::of(scenario.setup());
    sizes.fit(Method::Lone).ok()?;
    let mut tokens: Vec<Token> = scenario.machine().starting_tokens().collect();
    if sizes.method == Method::Lone {
        tokens.truncate(1);
    }
    let work = &mut Work::up_to(4 * BRIEF_WORK);
    let mut lone = match Lone::new(scenario, &tokens, work) {
        Ok(lone) => lone,
        // Every game ends at last, but far too late.
        Err(SolveError::OutOfRange) if !scenario.can_get_stuck() => return Some(1.0),
        Err(_) => return None,
    };
    lone.chain.make_every_roll_a_turn();
    let (to_come, seats) = (lone.to_come(Count::Turns), tokens.len() as u64);
    if is_far_off(longest(&to_come), seats) {
        return Some(0.0);
    }

    work.allow(BRIEF_WORK);
    let mut fates = Vec::new();
    let mut known = BTreeMap::new();
    for (&start, seat) in lone.chain.starts.iter().zip(0..) {
        let rolls = rules.max_rolls / seats + u64::from(seat < rules.max_rolls % seats);
        let alive = *known.entry((start, rolls)).or_insert_with(|| {
            if !lone.absorption.can_win(start) {
                return 0.0;
            }
            followed(&lone, &to_come, start, rolls, work).unwrap_or_else(|| {
                lone.absorption.wins[start] * guessed(&lone, &to_come, start, rolls)
            })
        });
        let (wins, lost) = (lone.absorption.wins[start], lone.absorption.never_wins[start]);
        fates.push(Fate { home: (wins - alive).max(0.0), alive, lost });
    }
    let finishers = fates.len().min(rules.finisher_count() as usize);
    let going_on = Standings::of(fates.into_iter(), seats as usize, finishers).total();
    if going_on.is_finite() { Some(going_on.min(1.0)) } else { None }
}

/// The chance of winning from `start`, but only after `rolls`.
fn followed(
    lone: &Lone,
    to_come: &[f64],
    start: usize,
    rolls: u64,
    work: &mut Work,
) -> Option<f64> {
    let stepper = Stepper::new(&lone.chain, &[Count::Turns], work).ok()?;
    let runner = || Runner::new(&stepper, &lone.absorption.wins, start, Some(to_come));
    if rolls.saturating_mul(lone.chain.sweep()) <= work.left() / 100 {
        let mut runner = runner();
        (0..rolls).try_for_each(|_| runner.turn(work).map(drop)).ok()?;
        return Some(runner.alive);
    }
    let wins = lone.absorption.wins[start];
    let mut lengths = Lengths::new(1, wins, &Wanted { within: Some(rolls), ..Wanted::default() });
    // Work that runs out may still have reached the cap.
    follow(&mut OneChain::for_distribution(runner()), &mut lengths, work).ok();
    let (ending_by_the_cap, past_the_cap) = lengths.split_rest_at(rolls)?;
    if ending_by_the_cap > 0.0 {
        return Some(past_the_cap);
    }
    Some(wins - lengths.within_share()?)
}

/// The same among winning tokens, from a gamma distribution with the solved mean and deviation,
/// in Wilson and Hilferty's approximation.
fn guessed(lone: &Lone, to_come: &[f64], start: usize, rolls: u64) -> f64 {
    let mean = to_come[start];
    if !mean.is_finite() {
        return 1.0;
    }
    let spread = lone.deviation(&lone.visits(start), Count::Turns, to_come, mean) / mean / 3.0;
    let z = (libm::cbrt((rolls as f64 + 0.5) / mean) - 1.0 + spread * spread) / spread;
    0.5 * libm::erfc(z / SQRT_2)
}
