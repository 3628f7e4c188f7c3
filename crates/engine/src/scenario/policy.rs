//! Which set of dice a token rolls. Best play is found by policy iteration.

use std::sync::Arc;

use super::machine::{DiceChoice, Machine, Token};
use crate::board::Board;
use crate::markov::{Factors, Interner, MAX_EDGES, MAX_STATES, MAX_WORK, SolveError, Work};
use crate::rules::Rules;

/// Sets whose mean turns are this close are as good as each other.
const TIE: f64 = 1e-9;
/// A relative gain that is no rounding error, so that the iteration ends.
const GAIN: f64 = 1e-13;

/// It fails with what best play needs.
pub(super) fn choose(board: &Board, rules: &Rules) -> Result<DiceChoice, String> {
    let by_square = match (&rules.other_dice, rules.other_dice_from) {
        (None, _) => Vec::new(),
        (Some(_), Some(from)) => (0..=board.size()).map(|square| square >= from).collect(),
        (Some(_), None) => {
            return match best(&Machine::compile(board, rules, Arc::default())) {
                Ok(Some(choice)) => Ok(choice),
                Ok(None) => Err("best play needs a token that is sure to finish, and one that \
                                 chooses so may never get home; give a square instead"
                    .into()),
                Err(_) => {
                    Err("the game is too large to find the best play; give a square instead".into())
                }
            };
        }
    };
    Ok(DiceChoice { by_square, ..DiceChoice::default() })
}

/// None unless a token that follows it is sure to finish from where each seat begins.
fn best(machine: &Machine) -> Result<Option<DiceChoice>, SolveError> {
    let work = &mut Work::up_to(MAX_WORK);
    let process = Process::new(machine)?;
    let mut policy = process.sure_to_finish(|_, _| true, work)?;
    let costs = loop {
        let turns = process.turns_left(&policy, work)?;
        let costs: Vec<[f64; 2]> = (0..policy.len())
            .map(|state| [0, 1].map(|set| process.cost(state, set, &turns)))
            .collect();
        let mut has_improved = false;
        for (set, costs) in policy.iter_mut().zip(&costs) {
            if let Some(set) =
                set.as_mut().filter(|set| costs[1 - **set] < costs[**set] * (1.0 - GAIN))
            {
                (*set, has_improved) = (1 - *set, true);
            }
        }
        if !has_improved {
            break costs;
        }
    };

    let takes_other = |state: usize| costs[state][1] < costs[state][0] - TIE;
    let is_sure = process.sure_to_finish(|state, set| (set == 1) == takes_other(state), work)?;
    let state_of = |token| process.keys.binary_search(&machine.ranges.key(token)).ok();
    if !machine.starting_tokens().all(|t| state_of(t).is_some_and(|s| is_sure[s].is_some())) {
        return Ok(None);
    }
    let on_square = |square| state_of(Token::at_rest(square, 0)).is_some_and(takes_other);
    let by_square: Vec<bool> = (0..machine.ranges.squares).map(on_square).collect();
    let tokens = process.keys.iter().map(|&key| machine.ranges.unpack(key)).enumerate();
    let exceptions =
        tokens.filter(|(s, token)| takes_other(*s) != by_square[token.square as usize]);
    let exceptions = exceptions.map(|(_, token)| token).collect();
    Ok(Some(DiceChoice { by_square, exceptions }))
}

/// One way for a roll to go.
struct Edge {
    to: usize,
    chance: f64,
    /// The turns that it ends or loses.
    turns: f64,
}

/// The decision process of a lone token: the edges of each state under each set of dice. Home is
/// the state after the last.
struct Process {
    keys: Vec<u64>,
    edges: Vec<[Vec<Edge>; 2]>,
}

impl Process {
    /// Another token can put this one anywhere, so every square begins a turn.
    fn new(machine: &Machine) -> Result<Self, SolveError> {
        let (ranges, weigh) = (machine.ranges, machine.weigher(|a, b| a as f64 / b as f64));
        let mut found = Interner::new(machine.ranges.keys());
        let home = found.number(u64::MAX);
        for token in machine.tokens_at_rest().filter(|token| token.square != machine.moves.goal) {
            found.number(ranges.key(token));
        }
        let (mut edges, mut count) = (vec![[Vec::new(), Vec::new()]], 0);
        while let Some(&key) = found.keys.get(edges.len()) {
            edges.push([0, 1].map(|set| {
                let mut edges = Vec::new();
                machine.branches(set, ranges.unpack(key), |branch, mut played| {
                    let missed = std::mem::take(&mut played.token.memory.misses);
                    let to =
                        if played.home { home } else { found.number(ranges.key(played.token)) };
                    let turns = f64::from(u8::from(played.ends_turn) + missed);
                    edges.push(Edge { to: to as usize, chance: weigh(branch), turns });
                });
                count += edges.len() as u64;
                edges
            }));
            // These edges are four times the size of a chain's.
            if count > MAX_EDGES / 4 || found.keys.len() as u64 > MAX_STATES {
                return Err(SolveError::TooLarge { what: "moves", limit: MAX_EDGES / 4 });
            }
        }
        let (mut order, ranks) = found.sorted();
        order.pop();
        edges.iter_mut().flatten().flatten().for_each(|edge| edge.to = ranks[edge.to] as usize);
        let row = |&(key, number): &(u64, u32)| (key, std::mem::take(&mut edges[number as usize]));
        let (keys, edges) = order.iter().map(row).unzip();
        Ok(Self { keys, edges })
    }

    /// For each state, a set that is `allowed` and with which home is certain, if there is one.
    fn sure_to_finish(
        &self,
        allowed: impl Fn(usize, usize) -> bool,
        work: &mut Work,
    ) -> Result<Vec<Option<usize>>, SolveError> {
        let home = self.keys.len();
        let mut is_safe = vec![true; home + 1];
        loop {
            // A set will do if it risks no unsafe state, and can lead to one that has a way home.
            let mut policy = vec![None; home];
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for state in (0..home).rev() {
                    work.spend(self.edges[state][0].len() as u64)?;
                    let will_do = |&set: &usize| {
                        let ends = || self.edges[state][set].iter().map(|edge| edge.to);
                        allowed(state, set)
                            && ends().all(|to| is_safe[to])
                            && ends().any(|to| to == home || policy[to].is_some())
                    };
                    if policy[state].is_none() {
                        policy[state] = (0..2).find(will_do);
                        has_grown |= policy[state].is_some();
                    }
                }
            }
            if policy.iter().zip(&is_safe).all(|(set, &is_safe)| set.is_some() == is_safe) {
                return Ok(policy);
            }
            is_safe.iter_mut().zip(&policy).for_each(|(is_safe, set)| *is_safe = set.is_some());
        }
    }

    /// The mean turns from each state and from home; infinite where `policy` has no set.
    fn turns_left(
        &self,
        policy: &[Option<usize>],
        work: &mut Work,
    ) -> Result<Vec<f64>, SolveError> {
        let stop = [Edge { to: policy.len(), chance: 1.0, turns: 0.0 }];
        let edges =
            |state: usize| policy[state].map_or(&stop[..], |set| &self.edges[state][set]).iter();
        let row = |state| edges(state).map(|edge| (edge.to, edge.chance));
        let factors = Factors::new(policy.len(), row, work)?;
        let step = |state| edges(state).map(|edge| edge.chance * edge.turns).sum();
        let mut turns: Vec<f64> = (0..policy.len()).map(step).chain([0.0]).collect();
        factors.totals(&mut turns);
        if !turns.iter().all(|turns| turns.is_finite()) {
            return Err(SolveError::OutOfRange);
        }
        let hopeless = turns.iter_mut().zip(policy).filter(|(_, set)| set.is_none());
        hopeless.for_each(|(turns, _)| *turns = f64::INFINITY);
        Ok(turns)
    }

    /// The mean turns if `set` is rolled now.
    fn cost(&self, state: usize, set: usize, turns_left: &[f64]) -> f64 {
        self.edges[state][set]
            .iter()
            .map(|edge| edge.chance * (edge.turns + turns_left[edge.to]))
            .sum()
    }
}
