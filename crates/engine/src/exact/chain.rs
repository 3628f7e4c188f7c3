//! The Markov chain of a game, and what lies ahead of each of its states.
//!
//! There is a state for each position before a roll, and an edge for each way that the roll can go.
//! A turn with no roll is one edge.

use std::collections::{HashMap, VecDeque};

use super::solution::{Detail, Solution};
use crate::markov::{Factors, Interner, Number, SolveError, Work};
use crate::scenario::{Branch, Played, Scenario, Token};

/// Something that a roll may add one to. Each is a bit of an [`Edge`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Turns = 1,
    Stalls = 2,
    Rolls = 4,
    Jumps = 8,
}

/// The state that a roll leads to, and what it counts as.
#[derive(Clone, Copy, Default)]
pub struct Edge(u32);

impl Edge {
    const COUNT_BITS: u32 = 4;

    fn new(to: u32, played: Option<&Played>) -> Self {
        let counts = played.map_or(Count::Turns as u32, |played| {
            let bit = |count: Count, is_set: bool| count as u32 * u32::from(is_set);
            bit(Count::Rolls, true)
                | bit(Count::Turns, played.ends_turn)
                | bit(Count::Stalls, played.stall)
                | bit(Count::Jumps, played.jumped)
        });
        Self(counts).leading_to(to)
    }

    fn leading_to(self, to: u32) -> Self {
        Self((to << Self::COUNT_BITS) | (self.0 % (1 << Self::COUNT_BITS)))
    }

    #[inline]
    pub fn to(self) -> usize {
        (self.0 >> Self::COUNT_BITS) as usize
    }

    #[inline]
    pub fn adds_to(self, count: Count) -> bool {
        self.0 & count as u32 != 0
    }
}

/// Where a state's edges begin, and where their chances do. Most states share their chances.
#[derive(Clone, Copy, Default)]
struct Row {
    edges: u32,
    chances: u32,
}

/// States are numbered up the board, which keeps elimination sparse. The *win*, which is the end
/// of the game, comes after them all.
pub struct Chain {
    pub scenario: Scenario,
    /// The state of each position that the chain was built from.
    pub starts: Vec<usize>,
    tokens: usize,
    keys: Vec<u64>,
    /// One for each state, and one for the end of the last.
    rows: Vec<Row>,
    edges: Vec<Edge>,
    /// The branch behind each chance; none for a turn with no roll.
    branches: Vec<Option<Branch>>,
    chances: Vec<f64>,
}

/// Building an edge costs about as much as following this many.
pub const BUILDING: u64 = 25;
const WIN: u64 = u64::MAX;

impl Chain {
    /// The states that can be reached from `positions`. Each lists the same number of tokens, the
    /// mover first; a state does not know which seat the mover has.
    pub fn new<'a>(
        scenario: &Scenario,
        positions: impl IntoIterator<Item = &'a [Token]>,
        work: &mut Work,
    ) -> Result<Self, SolveError> {
        let machine = scenario.machine();
        let mut positions = positions.into_iter().peekable();
        let others = positions.peek().map_or(0, |tokens| tokens.len() as u32 - 1);
        let for_others = machine.ranges.between_turns().saturating_pow(others);
        let mut found = Interner::new(machine.ranges.keys().saturating_mul(for_others));
        found.number(WIN);
        let (mut tokens, mut after, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        for position in positions {
            position.clone_into(&mut tokens);
            starts.push(found.number(key(scenario, position)));
        }
        let squares = machine.ranges.squares as usize;
        let (mut rows, mut edges) = (Vec::with_capacity(squares), Vec::with_capacity(8 * squares));
        let mut lists = BranchLists::default();
        let mut branches = Vec::new();
        // Each state that is found gets its row in turn. Number 0 is the win.
        while let Some(&state) = found.keys.get(1 + rows.len()) {
            unpack(scenario, state, &mut tokens);
            let first_edge = edges.len() as u32;
            branches.clear();
            if let Some(mover) = machine.skip(tokens[0]) {
                let next = key_after(scenario, &tokens, mover, None, &mut after);
                edges.push(Edge::new(found.number(next), None));
                branches.push(None);
            } else {
                machine.branches(machine.dice(tokens[0]), tokens[0], |branch, played| {
                    let next =
                        key_after(scenario, &tokens, played.token, Some(&played), &mut after);
                    edges.push(Edge::new(found.number(next), Some(&played)));
                    branches.push(Some(branch));
                });
            }
            work.spend(BUILDING * branches.len() as u64)?;
            rows.push(Row { edges: first_edge, chances: lists.place_of(&branches) });
        }
        rows.push(Row { edges: edges.len() as u32, chances: 0 });

        // The states were numbered as they were found. Number them up the board instead; the win
        // has the highest key, and no row.
        let (mut order, ranks) = found.sorted();
        order.pop();
        let mut chain = Self {
            scenario: scenario.clone(),
            starts: starts.iter().map(|&start| ranks[start as usize] as usize).collect(),
            tokens: tokens.len(),
            keys: order.iter().map(|&(key, _)| key).collect(),
            rows: Vec::with_capacity(rows.len()),
            edges: Vec::with_capacity(edges.len()),
            branches: lists.all,
            chances: Vec::new(),
        };
        for &(_, number) in &order {
            let (row, next) = (rows[number as usize - 1], rows[number as usize]);
            chain.rows.push(Row { edges: chain.edges.len() as u32, ..row });
            let renumber = |edge: &Edge| edge.leading_to(ranks[edge.to()]);
            chain.edges.extend(edges[row.edges as usize..next.edges as usize].iter().map(renumber));
        }
        chain.rows.push(Row { edges: edges.len() as u32, chances: 0 });
        chain.chances = chain.weigh(|part, whole| part as f64 / whole as f64);
        Ok(chain)
    }

    /// The chain's chances, in the numbers that `ratio` makes of two whole ones.
    pub fn weigh<T: Number>(&self, ratio: impl Fn(u64, u64) -> T) -> Vec<T> {
        let weigh = self.scenario.machine().weigher(ratio);
        self.branches.iter().map(|branch| branch.map_or_else(T::one, &weigh)).collect()
    }

    /// Eliminates the edges that are `followed`. They must lead only to states from which some
    /// other edge, or the win, can be reached.
    pub fn eliminate(
        &self,
        followed: impl Fn(Edge) -> bool,
        work: &mut Work,
    ) -> Result<Factors<f64>, SolveError> {
        self.eliminate_in(&self.chances, followed, work)
    }

    /// The same, with chances from [`weigh`](Self::weigh).
    pub fn eliminate_in<T: Number>(
        &self,
        chances: &[T],
        followed: impl Fn(Edge) -> bool,
        work: &mut Work,
    ) -> Result<Factors<T>, SolveError> {
        let end = &|edge: Edge| if followed(edge) { edge.to() } else { self.win() };
        let edges = |state| self.moves_in(chances, state).map(|(edge, chance)| (end(edge), chance));
        Factors::new(self.win(), edges, work)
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
        !self.has(|edge| !edge.adds_to(Count::Turns) || !edge.adds_to(Count::Rolls))
    }

    /// Lets all that counts turns count rolls instead.
    pub fn make_every_roll_a_turn(&mut self) {
        for edge in &mut self.edges {
            edge.0 = edge.0 & !(Count::Turns as u32) | u32::from(edge.adds_to(Count::Rolls));
        }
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
        &self.edges[self.rows[state].edges as usize..self.rows[state + 1].edges as usize]
    }

    /// The edges of a state, each with its chance.
    #[inline]
    pub fn moves(&self, state: usize) -> impl Iterator<Item = (Edge, f64)> {
        self.moves_in(&self.chances, state)
    }

    /// The same, with chances from [`weigh`](Self::weigh).
    #[inline]
    pub fn moves_in<T: Clone>(
        &self,
        chances: &[T],
        state: usize,
    ) -> impl Iterator<Item = (Edge, T)> {
        let chances = &chances[self.rows[state].chances as usize..];
        self.edges(state).iter().copied().zip(chances.iter().cloned())
    }

    /// For each state, what `map` makes of its tokens, the mover first.
    pub fn map_tokens<T>(&self, mut map: impl FnMut(&[Token]) -> T) -> Vec<T> {
        let mut tokens = vec![Token::at_rest(0, 0); self.tokens];
        let of_key = |&key: &u64| {
            unpack(&self.scenario, key, &mut tokens);
            map(&tokens)
        };
        self.keys.iter().map(of_key).collect()
    }

    /// The branch behind each edge of a state, and then those of other states.
    pub fn branches(&self, state: usize) -> &[Option<Branch>] {
        &self.branches[self.rows[state].chances as usize..]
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
        for (rows, &mass) in self.rows.windows(2).zip(mass) {
            if mass > floor {
                let edges = &self.edges[rows[0].edges as usize..rows[1].edges as usize];
                followed += edges.len();
                for (&edge, chance) in edges.iter().zip(&self.chances[rows[0].chances as usize..]) {
                    flow(edge, mass * chance);
                }
            }
        }
        (followed + mass.len()) as u64
    }

    /// The edges that [`spread`](Self::spread) would follow.
    pub fn edges_with(&self, mass: &[f64], floor: f64) -> u64 {
        let mut edges = 0;
        for (rows, &mass) in self.rows.windows(2).zip(mass) {
            edges += if mass > floor { rows[1].edges - rows[0].edges } else { 0 };
        }
        edges.into()
    }

    /// For each state and the win, the fewest turns that end before an edge that is a `goal`, or
    /// one to the win, is taken; none if that never happens.
    pub fn turns_before(&self, goal: impl Fn(Edge) -> bool) -> Vec<Option<u32>> {
        let target = |edge: Edge| if goal(edge) { self.win() } else { edge.to() };
        // The edges turned round, and sorted by their ends in one pass. `ends` first counts them,
        // then holds where each state's begin, and at last where they end.
        let mut ends = vec![0; self.win() + 2];
        for &edge in &self.edges {
            ends[target(edge) + 1] += 1;
        }
        for state in 1..ends.len() {
            ends[state] += ends[state - 1];
        }
        let mut sources = vec![Edge(0); self.edges.len()];
        for state in 0..self.win() {
            for &edge in self.edges(state) {
                sources[ends[target(edge)]] = edge.leading_to(state as u32);
                ends[target(edge)] += 1;
            }
        }

        // Breadth first from the win. A roll that ends no turn is free, and so jumps the queue.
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

/// Packs a state into a number that sorts by the other tokens, and then by the mover.
#[inline(always)]
fn key(scenario: &Scenario, tokens: &[Token]) -> u64 {
    let ranges = scenario.machine().ranges;
    let push = |key, &token| key * ranges.between_turns() + ranges.number(token);
    tokens[1..].iter().fold(0, push) * ranges.keys() + ranges.key(tokens[0])
}

fn unpack(scenario: &Scenario, key: u64, tokens: &mut [Token]) {
    let ranges = scenario.machine().ranges;
    if let [token] = tokens {
        *token = ranges.unpack(key);
        return;
    }
    tokens[0] = ranges.unpack(key % ranges.keys());
    let mut others = key / ranges.keys();
    for token in tokens[1..].iter_mut().rev() {
        (*token, others) =
            (ranges.numbered(others % ranges.between_turns()), others / ranges.between_turns());
    }
}

/// The state once the first of `tokens` has become `mover`, by a roll or by a turn without one.
#[inline(always)]
fn key_after(
    scenario: &Scenario,
    tokens: &[Token],
    mover: Token,
    played: Option<&Played>,
    after: &mut Vec<Token>,
) -> u64 {
    let (is_home, others) = (played.is_some_and(|played| played.home), &tokens[1..]);
    if others.is_empty() {
        return if is_home { WIN } else { key(scenario, &[mover]) };
    }
    let at_home = || others.iter().filter(|token| token.square == scenario.moves().goal).count();
    if is_home && at_home() + 1 == tokens.len().min(scenario.rules().finisher_count() as usize) {
        return WIN;
    }
    after.clear();
    after.extend(others);
    if let Some((square, sent_to)) =
        played.and_then(|p| scenario.machine().capture(tokens[0].square, p))
    {
        after.iter_mut().filter(|token| token.square == square).for_each(|t| t.square = sent_to);
    }
    if played.is_none_or(|played| played.ends_turn) {
        after.push(mover);
    } else {
        after.insert(0, mover);
    }
    key(scenario, after)
}

/// The different lists of branches that states have, end to end.
#[derive(Default)]
struct BranchLists {
    all: Vec<Option<Branch>>,
    places: HashMap<Vec<Option<Branch>>, u32>,
    latest: u32,
}

impl BranchLists {
    fn place_of(&mut self, list: &[Option<Branch>]) -> u32 {
        if !self.all[self.latest as usize..].starts_with(list) {
            self.latest = *self.places.entry(list.into()).or_insert_with(|| {
                self.all.extend(list);
                (self.all.len() - list.len()) as u32
            });
        }
        self.latest
    }
}

/// A game that finishes more rarely than this is past what floating point can weigh.
const RAREST_WIN: f64 = 1e-150;

/// Whether each state wins, and how soon. Each vector has an entry for each state and for the win.
pub struct Absorption {
    /// The fewest turns that end before the winning one; none where a win is impossible.
    turns_before_win: Vec<Option<u32>>,
    pub wins: Vec<f64>,
    /// The chance of never winning. It is not taken from `wins`, which would lose a small one.
    pub never_wins: Vec<f64>,
}

impl Absorption {
    /// Right as it stands if every state can win.
    pub fn assuming_wins(chain: &Chain) -> Self {
        let turns_before_win = chain.turns_before(|_| false);
        let wins = turns_before_win.iter().map(|turns| f64::from(turns.is_some())).collect();
        let never_wins = turns_before_win.iter().map(|turns| f64::from(turns.is_none())).collect();
        Self { turns_before_win, wins, never_wins }
    }

    pub fn can_win(&self, state: usize) -> bool {
        self.turns_before_win[state].is_some()
    }

    /// The turns of the quickest win.
    pub fn fewest_turns(&self, state: usize) -> Option<u64> {
        self.turns_before_win[state].map(|turns| u64::from(turns) + 1)
    }

    pub fn has_traps(&self) -> bool {
        self.turns_before_win.contains(&None)
    }

    /// For one token's chain. The factors are those of all its edges that can lead to a win.
    pub fn by_elimination(
        chain: &Chain,
        work: &mut Work,
    ) -> Result<(Self, Factors<f64>), SolveError> {
        let mut absorption = Self::assuming_wins(chain);
        let factors = chain.eliminate(|edge| absorption.can_win(edge.to()), work)?;
        if absorption.has_traps() {
            let chance_of = |goal: &dyn Fn(usize) -> bool| {
                let step = |state| {
                    chain.moves(state).filter(|(edge, _)| goal(edge.to())).map(|m| m.1).sum()
                };
                let mut chances: Vec<f64> = (0..chain.win()).map(step).collect();
                factors.totals(&mut chances);
                chances
            };
            let wins = chance_of(&|to| to == chain.win());
            let never_wins = chance_of(&|to| !absorption.can_win(to));
            absorption.set(chain, wins.into_iter().zip(never_wins))?;
        }
        Ok((absorption, factors))
    }

    /// For a joint chain, which elimination would fill. Sweeps go on until the chance that is not
    /// yet decided is negligible at every state.
    pub fn by_iteration(chain: &Chain, work: &mut Work) -> Result<Self, SolveError> {
        let mut absorption = Self::assuming_wins(chain);
        if !absorption.has_traps() {
            return Ok(absorption);
        }
        // Won, lost and undecided.
        let mut fates: Vec<[f64; 3]> =
            absorption.never_wins.iter().map(|&lost| [0.0, lost, 1.0 - lost]).collect();
        fates[chain.win()] = [1.0, 0.0, 0.0];
        while fates.iter().any(|[won, _, undecided]| *undecided > 1e-13 * won.max(RAREST_WIN)) {
            work.spend(2 * chain.sweep())?;
            for state in (0..chain.win()).rev().filter(|&state| absorption.can_win(state)) {
                fates[state] = chain.moves(state).fold([0.0; 3], |sum, (edge, chance)| {
                    std::array::from_fn(|fate| sum[fate] + chance * fates[edge.to()][fate])
                });
            }
        }
        absorption.set(chain, fates.into_iter().map(|[won, lost, _]| (won, lost)))?;
        Ok(absorption)
    }

    /// Scales each pair to a sum of 1, so that a certain win has a chance of exactly 1.
    fn set(
        &mut self,
        chain: &Chain,
        pairs: impl Iterator<Item = (f64, f64)>,
    ) -> Result<(), SolveError> {
        for (state, (won, lost)) in pairs.enumerate() {
            (self.wins[state], self.never_wins[state]) = (won / (won + lost), lost / (won + lost));
        }
        let in_range = |&start: &usize| !self.can_win(start) || self.wins[start] >= RAREST_WIN;
        if chain.starts.iter().all(in_range) { Ok(()) } else { Err(SolveError::OutOfRange) }
    }
}

/// The mean rolls made from each state, split by what it takes for their game to finish.
pub struct Visits {
    /// It finishes only if this chain goes on to its win.
    pub if_it_wins: Vec<f64>,
    /// It finishes in any case, because another seat's token is going to win.
    pub regardless: Vec<f64>,
}

impl Visits {
    pub fn none(chain: &Chain) -> Self {
        Self { if_it_wins: vec![0.0; chain.win() + 1], regardless: vec![0.0; chain.win() + 1] }
    }

    /// How often a finished game takes an edge that has this `chance`, and then `wins`.
    pub fn uses(&self, state: usize, chance: f64, wins: f64) -> f64 {
        chance * (self.if_it_wins[state] * wins + self.regardless[state])
    }

    pub fn divide_by(&mut self, finish_share: f64) {
        let both = self.if_it_wins.iter_mut().chain(&mut self.regardless);
        both.for_each(|visits| *visits /= finish_share);
    }

    /// The figures that follow from the visits; the others are left empty.
    pub fn solution(&self, chain: &Chain, absorption: &Absorption, detail: bool) -> Solution {
        let (rolls, stalls) = self.rolls_and_stalls(chain, absorption);
        Solution {
            rolls_mean: Some(rolls),
            stalls_mean: Some(stalls),
            detail: detail.then(|| self.detail(chain, absorption)),
            ..Solution::default()
        }
    }

    fn rolls_and_stalls(&self, chain: &Chain, absorption: &Absorption) -> (f64, f64) {
        let (mut all_rolls, mut all_stalls) = (0.0, 0.0);
        for state in 0..chain.win() {
            let (mut rolls, mut stalls) = (0.0, 0.0);
            for (edge, chance) in chain.moves(state).filter(|m| m.0.adds_to(Count::Rolls)) {
                let uses = self.uses(state, chance, absorption.wins[edge.to()]);
                rolls += uses;
                if edge.adds_to(Count::Stalls) {
                    stalls += uses;
                }
            }
            all_rolls += rolls;
            all_stalls += stalls;
        }
        (all_rolls, all_stalls)
    }

    pub fn detail(&self, chain: &Chain, absorption: &Absorption) -> Detail {
        let mut rests = vec![0.0; chain.scenario.board().size() as usize + 1];
        let mut landings = rests.clone();
        let machine = chain.scenario.machine();
        let tokens = chain.map_tokens(|tokens| (tokens[0], tokens[tokens.len() - 1].square));
        for (state, &(mover, _)) in tokens.iter().enumerate() {
            for ((edge, chance), &branch) in chain.moves(state).zip(chain.branches(state)) {
                let Some(branch) = branch else { continue };
                let uses = self.uses(state, chance, absorption.wins[edge.to()]);
                // A mover whose turn ends goes last.
                let rest = match tokens.get(edge.to()) {
                    Some(&(_, last)) if edge.adds_to(Count::Turns) => last,
                    Some((first, _)) => first.square,
                    None => machine.moves.goal,
                };
                rests[rest as usize] += uses;
                if edge.adds_to(Count::Jumps)
                    && let Some(square) = machine.play_branch(mover, branch).landed
                {
                    landings[square as usize] += uses;
                }
            }
        }
        Detail::new(&chain.scenario, rests, landings)
    }
}
