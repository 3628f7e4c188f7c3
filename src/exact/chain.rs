//! The Markov chain of a game: a state for each position before a roll, an edge for each roll.

use std::collections::VecDeque;

use super::SolveError;
use super::arithmetic::Number;
use super::keys::{Interner, StateKeys};
use super::work::Work;
use crate::board::Square;
use crate::dice::Roll;
use crate::scenario::{Played, Scenario, Token};

/// Something that a roll may add one to. Each is a bit of an [`Edge`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Count {
    Turns = 1,
    Stalls = 2,
    Rolls = 4,
}

/// The state that a roll leads to, and what it counts as.
#[derive(Clone, Copy)]
pub(crate) struct Edge(u32);

impl Edge {
    fn new(to: u32, played: &Played) -> Self {
        Self(
            to << 3
                | Count::Rolls as u32
                | u32::from(played.stall) << 1
                | u32::from(played.ends_turn),
        )
    }

    #[inline]
    pub fn to(self) -> usize {
        (self.0 >> 3) as usize
    }

    #[inline]
    pub fn adds_to(self, count: Count) -> bool {
        self.0 & count as u32 != 0
    }
}

/// States are numbered up the board, which keeps elimination sparse. The win comes after them all.
pub(crate) struct Chain {
    pub scenario: Scenario,
    /// The rolls that the rules can tell apart, and their chances.
    pub rolls: Vec<Roll>,
    pub chances: Vec<f64>,
    /// The state of each position that the chain was built from.
    pub starts: Vec<usize>,
    keys: Vec<u64>,
    /// A row for each state, a column for each roll.
    edges: Vec<Edge>,
}

/// Building an edge costs about as much as following this many.
pub(super) const BUILDING: u64 = 25;
const WIN: u64 = u64::MAX;

impl Chain {
    /// The states that can be reached from `positions`. Each lists the squares of the same number
    /// of tokens, the mover's first; a state does not know which seat the mover has.
    pub fn new<'a>(
        scenario: &Scenario,
        positions: impl IntoIterator<Item = &'a [Square]>,
        work: &mut Work,
    ) -> Result<Self, SolveError> {
        let (rules, keys) = (scenario.rules(), StateKeys::of(scenario));
        let (machine, rolls) = (scenario.machine(), scenario.machine().distinct_rolls());

        let mut found = Interner::default();
        found.number(WIN);
        let (mut others, mut after, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        for squares in positions {
            others.resize(squares.len() - 1, 0);
            starts.push(found.number(keys.key(Token::on(squares[0]), &squares[1..])));
        }
        let mut edges = Vec::new();
        while let Some(&key) = found.keys.get(1 + edges.len() / rolls.len()) {
            work.spend(BUILDING * rolls.len() as u64)?;
            let mover = keys.unpack(key, &mut others);
            for &roll in &rolls {
                let played = machine.play(mover, roll);
                let square = played.token.square;
                let captures = rules.capture && played.landed.is_some();
                after.clear();
                after.extend(
                    others.iter().map(|&s| if captures && s == square { rules.start } else { s }),
                );
                let key = if played.home {
                    WIN
                } else if played.ends_turn {
                    after.push(square);
                    keys.key(Token::on(after[0]), &after[1..])
                } else {
                    keys.key(played.token, &after)
                };
                edges.push(Edge::new(found.number(key), &played));
            }
        }

        let (order, ranks) = found.sorted();
        let renumber = |edge: &Edge| Edge(ranks[edge.to()] << 3 | edge.0 & 7);
        let row =
            |&(_, old): &(u64, u32)| &edges[(old as usize - 1) * rolls.len()..][..rolls.len()];
        let states = &order[..order.len() - 1];
        let total_weight = rules.dice.total_weight() as f64;
        Ok(Self {
            scenario: scenario.clone(),
            chances: weigh(scenario, &rolls, |weight| weight as f64 / total_weight),
            starts: starts.iter().map(|&start| ranks[start as usize] as usize).collect(),
            keys: states.iter().map(|&(key, _)| key).collect(),
            edges: states.iter().flat_map(row).map(renumber).collect(),
            rolls,
        })
    }

    /// The number of states, which is also the number of the win.
    pub fn win(&self) -> usize {
        self.keys.len()
    }

    /// The work of following every edge once.
    pub fn sweep(&self) -> u64 {
        self.edges.len() as u64
    }

    pub fn has(&self, test: impl Fn(Edge) -> bool) -> bool {
        self.edges.iter().any(|&edge| test(edge))
    }

    pub fn every_roll_is_a_turn(&self) -> bool {
        !self.has(|edge| !edge.adds_to(Count::Turns))
    }

    /// Lets all that counts turns count rolls instead.
    pub fn make_every_roll_a_turn(&mut self) {
        self.edges.iter_mut().for_each(|edge| edge.0 |= Count::Turns as u32);
    }

    /// The different starts, and for each start its place among them.
    pub fn distinct_starts(&self) -> (Vec<usize>, Vec<usize>) {
        let mut distinct = self.starts.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let place = |start| distinct.partition_point(|other| other < start);
        let places = self.starts.iter().map(place).collect();
        (distinct, places)
    }

    #[inline]
    pub fn edges(&self, state: usize) -> &[Edge] {
        &self.edges[state * self.rolls.len()..][..self.rolls.len()]
    }

    /// The edges of a state, each with its chance.
    #[inline]
    pub fn moves(&self, state: usize) -> impl Iterator<Item = (Edge, f64)> {
        self.edges(state).iter().copied().zip(self.chances.iter().copied())
    }

    pub fn mover(&self, state: usize) -> Token {
        StateKeys::of(&self.scenario).unpack(self.keys[state], &mut [])
    }

    /// A vector over the states and the win, with all its mass on `state`.
    pub fn all_on(&self, state: usize) -> Vec<f64> {
        let mut mass = vec![0.0; self.win() + 1];
        mass[state] = 1.0;
        mass
    }

    /// Sends each state's mass along its edges, unless it is `floor` or less. Returns the work.
    #[inline]
    pub fn spread(&self, mass: &[f64], floor: f64, mut flow: impl FnMut(Edge, f64)) -> u64 {
        let mut followed = 0;
        for (edges, &mass) in self.edges.chunks_exact(self.rolls.len()).zip(mass) {
            if mass > floor {
                followed += edges.len();
                edges
                    .iter()
                    .zip(&self.chances)
                    .for_each(|(&edge, chance)| flow(edge, mass * chance));
            }
        }
        (followed + mass.len()) as u64
    }

    /// For each state and the win, the fewest turns that end before an edge that is a `goal`, or
    /// one to the win, is taken; none if that never happens.
    pub fn turns_before(&self, goal: impl Fn(Edge) -> bool) -> Vec<Option<u32>> {
        let target = |edge: Edge| if goal(edge) { self.win() } else { edge.to() };
        let mut ends = vec![0; self.win() + 2];
        self.edges.iter().for_each(|&edge| ends[target(edge) + 1] += 1);
        (1..ends.len()).for_each(|state| ends[state] += ends[state - 1]);
        let mut sources = vec![Edge(0); self.edges.len()];
        for state in 0..self.win() {
            for &edge in self.edges(state) {
                sources[ends[target(edge)]] = Edge((state as u32) << 3 | edge.0 & 7);
                ends[target(edge)] += 1;
            }
        }

        let mut turns = vec![None; self.win() + 1];
        turns[self.win()] = Some(0);
        let mut queue = VecDeque::from([(self.win(), 0)]);
        while let Some((state, so_far)) = queue.pop_front() {
            let first = state.checked_sub(1).map_or(0, |before| ends[before]);
            for back in &sources[first..ends[state]] {
                let needed = so_far + u32::from(state != self.win() && back.adds_to(Count::Turns));
                if turns[back.to()].is_none_or(|known| needed < known) {
                    turns[back.to()] = Some(needed);
                    if needed == so_far {
                        queue.push_front((back.to(), needed));
                    } else {
                        queue.push_back((back.to(), needed));
                    }
                }
            }
        }
        turns
    }
}

/// The weights of `rolls`, where each also stands for the dice's rolls up to the next.
pub(super) fn weigh<T: Number>(
    scenario: &Scenario,
    rolls: &[Roll],
    convert: impl Fn(u64) -> T,
) -> Vec<T> {
    let mut weights = vec![T::zero(); rolls.len()];
    for (roll, weight) in scenario.rules().dice.weigh_rolls(convert) {
        weights[rolls.partition_point(|r| (r.total, r.alike) <= (roll.total, roll.alike)) - 1] +=
            weight;
    }
    weights
}
