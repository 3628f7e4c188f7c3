//! Follows a game round by round, until nothing is left of it or each round repeats the last.
//!
//! After some rounds the unfinished games forget how they began, and each round is the one before
//! times a constant. From there on every sum is a geometric series, which is taken whole.

use std::array::from_fn;
use std::cell::OnceCell;
use std::mem;

use super::chain::{Chain, Count, Edge};
use super::solution::Lengths;
use crate::markov::{Factors, NO_MASS, SolveError, Work, dot};

/// What is left of a game may change a variance by this much, and be dropped.
const NEGLIGIBLE: f64 = 1e-12;
/// Two rounds are alike when they differ by this much, relatively.
pub const ALIKE: f64 = 2e-13;
/// When games end at a lower rate a round, [`ALIKE`] could hide a mixture of two such rates.
const CLEAR_RATE: f64 = 1e-8;
/// So little mass may lack what was dropped as [`NO_MASS`], and is left out of comparisons.
pub const TRACE: f64 = 1e10 * NO_MASS;
/// Rounds are compared this often.
const ROUNDS_A_LOOK: u64 = 8;
/// The work of recording one seat's turn.
const STEPS_A_SEAT: u64 = 20;

/// A game as rounds of turns.
pub trait Rounds {
    /// Plays a round, whose rolls count `weight` times. Sets each seat's chance of winning in it,
    /// and returns the chance that somebody wins later.
    fn play(&mut self, weight: f64, wins: &mut [f64], work: &mut Work) -> Result<f64, SolveError>;

    /// Remembers where the tokens are, to compare after the next round.
    fn mark(&mut self);

    /// Whether no state has gained on the others since the mark.
    fn has_kept_its_shape(&mut self) -> bool;

    /// Whether the rate of winning since the mark would give the means that elimination gave.
    fn rate_gives_solved_mean(&self) -> bool;

    /// At least the mean of the rounds that are left.
    fn longest(&self) -> f64;

    /// Whether rounds repeat once the shape is kept.
    fn can_repeat(&self) -> bool {
        true
    }

    /// The most that the share of games that end in a round can then be, from its present `rate`.
    fn highest_rate(&self, rate: f64) -> f64 {
        rate
    }
}

/// Records all of `game` in `lengths`. However rare they are, games count for as long as they
/// could move a mean or a variance.
pub fn follow(
    game: &mut impl Rounds,
    lengths: &mut Lengths,
    work: &mut Work,
) -> Result<(), SolveError> {
    let finish_share = lengths.alive();
    let mut wins = vec![0.0; lengths.seats()];
    let mut earlier_wins = wins.clone();
    for round in 1_u64.. {
        let is_a_look = round % ROUNDS_A_LOOK == 0;
        if is_a_look {
            game.mark();
        }
        let (alive_before, steps_before) = (lengths.alive(), work.done());
        mem::swap(&mut wins, &mut earlier_wins);
        let alive = game.play(1.0, &mut wins, work)?;
        lengths.record(&wins, alive);
        work.report_decided(1.0 - alive / finish_share);
        work.spend(STEPS_A_SEAT * wins.len() as u64)?;

        let reach = game.longest() + round as f64;
        let (variance_left, negligible) = (alive * reach * reach, NEGLIGIBLE * finish_share);
        if alive == 0.0 || variance_left <= negligible {
            lengths.drop_the_rest();
            break;
        }
        if !is_a_look || !game.has_kept_its_shape() {
            continue;
        }

        let won: f64 = wins.iter().sum();
        let rate = won / alive_before;
        if game.can_repeat() {
            let shrinkage = alive / alive_before;
            let change = |(now, earlier): (&f64, &f64)| (now - earlier * shrinkage).abs();
            if wins.iter().zip(&earlier_wins).map(change).sum::<f64>() >= ALIKE * won {
                continue;
            }
            if rate >= CLEAR_RATE || game.rate_gives_solved_mean() {
                lengths.repeat_for_ever(&wins, rate);
                // One more round stands for all the rest.
                game.play(1.0 / rate, &mut wins, work)?;
                break;
            }
        }
        // The rest must be followed: a hopeless task is given up now.
        let rounds_left = libm::log(variance_left / negligible) / game.highest_rate(rate);
        work.foresee((work.done() - steps_before) as f64 * rounds_left)?;
    }
    Ok(())
}

type Listener<'a> = &'a mut dyn FnMut(usize, f64, &[f64]);

/// A game that is one chain: a lone token's, or the joint one of all tokens.
pub struct OneChain<'a> {
    pub runner: Runner<'a>,
    /// As [`Rounds::longest`].
    pub longest: f64,
    /// Hears of each turn: its seat, how many times it counts, and the rolls made from each state.
    pub listener: Option<Listener<'a>>,
}

impl<'a> OneChain<'a> {
    /// For a distribution alone, whose means are known and so need no bound on the rest.
    pub fn for_distribution(runner: Runner<'a>) -> Self {
        Self { runner, longest: 1.0, listener: None }
    }
}

impl Rounds for OneChain<'_> {
    fn play(&mut self, weight: f64, wins: &mut [f64], work: &mut Work) -> Result<f64, SolveError> {
        for (seat, won) in wins.iter_mut().enumerate() {
            *won = self.runner.turn(work)?;
            if let Some(listener) = &mut self.listener {
                listener(seat, weight, &self.runner.visits);
            }
        }
        Ok(self.runner.alive)
    }

    fn mark(&mut self) {
        self.runner.mark();
    }

    fn has_kept_its_shape(&mut self) -> bool {
        self.runner.has_kept_its_shape()
    }

    fn rate_gives_solved_mean(&self) -> bool {
        self.runner.rate_gives_solved_mean()
    }

    fn longest(&self) -> f64 {
        self.longest
    }
}

/// A distribution over a chain's states, at the start of a turn. It can be *marked*, to be compared
/// with what a round makes of it.
pub struct Runner<'a> {
    stepper: &'a Stepper<'a>,
    wins: &'a [f64],
    /// The solved mean turns from each state, where they are known.
    to_come: Option<&'a [f64]>,
    mass: Vec<f64>,
    /// The rolls made from each state in the last turn.
    pub visits: Vec<f64>,
    /// The chance that the win has not come yet, but will.
    pub alive: f64,
    marked: Vec<f64>,
    alive_at_mark: f64,
    won_since_mark: f64,
}

impl<'a> Runner<'a> {
    pub fn new(
        stepper: &'a Stepper<'a>,
        wins: &'a [f64],
        start: usize,
        to_come: Option<&'a [f64]>,
    ) -> Self {
        let mass = stepper.chain.all_on(start);
        let (visits, alive) = (vec![0.0; mass.len()], wins[start]);
        let (marked, alive_at_mark, won_since_mark) = (Vec::new(), alive, 0.0);
        Self { stepper, wins, to_come, mass, visits, alive, marked, alive_at_mark, won_since_mark }
    }

    /// Plays a turn, and returns the chance of a win in it.
    pub fn turn(&mut self, work: &mut Work) -> Result<f64, SolveError> {
        mem::swap(&mut self.mass, &mut self.visits);
        let next = &mut self.mass[..];
        self.stepper.turn(&mut self.visits, next, work)?;
        let won = mem::take(&mut next[self.stepper.chain.win()]);
        self.alive = dot(next, self.wins);
        self.won_since_mark += won;
        Ok(won)
    }

    pub fn mark(&mut self) {
        self.marked.clone_from(&self.mass);
        (self.alive_at_mark, self.won_since_mark) = (self.alive, 0.0);
    }

    /// Whether no state has gained on the others since the mark. States that are dying out pass.
    pub fn has_kept_its_shape(&self) -> bool {
        let most = self.alive / self.alive_at_mark.max(NO_MASS) * (1.0 + ALIKE);
        let mut states = self.mass.iter().zip(&self.marked).zip(self.wins);
        states.all(|((&now, &then), &wins)| now * wins <= most * then * wins + TRACE)
    }

    /// Whether the present rate of winning would give the mean that elimination gave.
    pub fn rate_gives_solved_mean(&self) -> bool {
        self.to_come.is_some_and(|to_come| {
            let states = self.marked.iter().zip(self.wins).zip(to_come);
            let turns: f64 = states.map(|((mass, wins), turns)| mass * wins * turns).sum();
            let (mean, rate) =
                (turns / self.alive_at_mark, self.won_since_mark / self.alive_at_mark);
            (mean * rate - 1.0).abs() < 1e-10
        })
    }
}

/// Moves a distribution over a chain's states from one counted roll to the next. The rolls between
/// them, such as a turn's extra rolls, are solved and not cut short.
pub struct Stepper<'a> {
    pub chain: &'a Chain,
    /// Whether uncounted rolls can go on for ever. Their mass is dropped.
    pub can_hang: bool,
    between: Option<Factors<f64>>,
    /// The edges that end a turn, once they have been needed.
    gather: OnceCell<Option<Gather>>,
}

impl<'a> Stepper<'a> {
    /// A step ends with a roll that adds to any of `counts`.
    pub fn new(chain: &'a Chain, counts: &[Count], work: &mut Work) -> Result<Self, SolveError> {
        let counted = |edge: Edge| counts.iter().any(|&count| edge.adds_to(count));
        if !chain.has(|edge| !counted(edge)) {
            return Ok(Self { chain, can_hang: false, between: None, gather: OnceCell::new() });
        }
        let ends = chain.turns_before(counted);
        let followed = |edge: Edge| !counted(edge) && ends[edge.to()].is_some();
        let between = Some(chain.eliminate(followed, work)?);
        Ok(Self { chain, can_hang: ends.contains(&None), between, gather: OnceCell::new() })
    }

    /// A [`step`](Self::step) that is a turn. It sets the mass that begins the `next`.
    pub fn turn(
        &self,
        mass: &mut [f64],
        next: &mut [f64],
        work: &mut Work,
    ) -> Result<(), SolveError> {
        let (chain, ends_turn) = (self.chain, |edge: Edge| edge.adds_to(Count::Turns));
        self.play_between(mass, work)?;
        // Both ways add the same numbers in the same order. Scattering can skip empty states.
        let edges = chain.edges_with(mass, NO_MASS);
        let build = || Arrivals::new(chain, ends_turn).as_ref().map(Gather::new);
        if 2 * edges > chain.sweep()
            && let Some(gather) = self.gather.get_or_init(build)
        {
            mass.iter_mut().for_each(|mass| *mass = if *mass > NO_MASS { *mass } else { 0.0 });
            gather.spread(mass, next);
        } else {
            next.fill(0.0);
            chain.spread(mass, NO_MASS, |edge, mass| {
                if ends_turn(edge) {
                    next[edge.to()] += mass;
                }
            });
        }
        work.spend(edges + mass.len() as u64)
    }

    /// Turns the `mass` that begins a step into the step's visits, and gives each roll's share to
    /// `flow`, which must pass over the uncounted ones short of the win.
    #[inline]
    pub fn step(
        &self,
        mass: &mut [f64],
        floor: f64,
        work: &mut Work,
        flow: impl FnMut(Edge, f64),
    ) -> Result<(), SolveError> {
        self.play_between(mass, work)?;
        work.spend(self.chain.spread(mass, floor, flow))
    }

    fn play_between(&self, mass: &mut [f64], work: &mut Work) -> Result<(), SolveError> {
        let Some(between) = &self.between else { return Ok(()) };
        between.visits(mass);
        work.spend(between.sweep())
    }
}

/// Beyond this many edges, a second copy of them would not stay in a cache.
const MOST_ARRIVALS: u64 = 1 << 19;

#[derive(Clone, Copy, Default)]
pub struct Arrival {
    pub from: u32,
    pub edge: Edge,
    pub chance: f64,
}

/// A chain's edges, seen from their ends.
pub struct Arrivals {
    /// Where those of each state and of the win begin, and where the last end.
    starts: Vec<u32>,
    pub all: Vec<Arrival>,
}

impl Arrivals {
    /// The edges that are `followed`, by the state that they leave; none for a large chain.
    pub fn new(chain: &Chain, followed: impl Fn(Edge) -> bool) -> Option<Self> {
        if chain.sweep() > MOST_ARRIVALS {
            return None;
        }
        let mut starts = vec![0; chain.win() + 3];
        for &edge in (0..chain.win()).flat_map(|state| chain.edges(state)) {
            starts[edge.to() + 2] += u32::from(followed(edge));
        }
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let mut all = vec![Arrival::default(); starts.pop().unwrap_or(0) as usize];
        for from in 0..chain.win() {
            for (edge, chance) in chain.moves(from).filter(|&(edge, _)| followed(edge)) {
                let place = &mut starts[edge.to() + 1];
                all[*place as usize] = Arrival { from: from as u32, edge, chance };
                *place += 1;
            }
        }
        Some(Self { starts, all })
    }

    /// Those of each state from `first`, and then of the win.
    #[inline(always)]
    pub fn by_state(&self, first: usize) -> impl Iterator<Item = &[Arrival]> {
        self.starts[first..].windows(2).map(|ends| &self.all[ends[0] as usize..ends[1] as usize])
    }

    /// How many those are.
    pub fn count(&self, first: usize) -> usize {
        self.all.len() - self.starts[first] as usize
    }
}

/// The states that are summed side by side.
const WIDTH: usize = 4;

/// Moves a distribution along a chain's edges by summing what arrives at each state. That is
/// quicker than scattering it, where each sum waits in memory for the one before.
struct Gather {
    /// States with about as many arrivals each, and the most that one of them has.
    groups: Vec<([u32; WIDTH], usize)>,
    /// Group by group, the next arrival of each state: where from, and its chance or 0.
    arrivals: Vec<([u32; WIDTH], [f64; WIDTH])>,
}

impl Gather {
    pub fn new(arrivals: &Arrivals) -> Self {
        let mut states: Vec<_> = (0..).zip(arrivals.by_state(0)).collect();
        states.sort_by_key(|(_, arrivals)| arrivals.len());
        let (mut groups, mut arrivals) = (Vec::new(), Vec::new());
        for group in states.chunks(WIDTH) {
            let group: [_; WIDTH] = from_fn(|place| group[place.min(group.len() - 1)]);
            let most = group[WIDTH - 1].1.len();
            groups.push((group.map(|(state, _)| state), most));
            arrivals.extend((0..most).map(|n| {
                let next = group.map(|(_, arrivals)| arrivals.get(n).copied().unwrap_or_default());
                (next.map(|arrival| arrival.from), next.map(|arrival| arrival.chance))
            }));
        }
        Self { groups, arrivals }
    }

    pub fn spread(&self, mass: &[f64], next: &mut [f64]) {
        let mut arrivals = &self.arrivals[..];
        for &(states, count) in &self.groups {
            let (own, later) = arrivals.split_at(count);
            let sums = own.iter().fold([0.0; WIDTH], |sums, (from, chances)| {
                from_fn(|place| sums[place] + mass[from[place] as usize] * chances[place])
            });
            states.into_iter().zip(sums).for_each(|(state, sum)| next[state as usize] = sum);
            arrivals = later;
        }
    }
}
