//! A quick way to follow a token of which the rules remember nothing but its square.
//!
//! Such a token needs no chain. A roll slides its distribution up the board, by each total in turn,
//! and that is done for many squares at once. A few moves are then made one by one: those that
//! leave square 0, those that pass the last square, and the jumps.
//!
//! It serves the usual game: seats that begin alike, one roll a turn, and no traps. Any other game,
//! and one that does not soon settle, is left to the chain, and both give the same figures.

use std::mem;

use bytemuck::cast_slice_mut;
use fearless_simd::{Level, Simd, dispatch};

use super::chain::{Chain, Count};
use super::counts;
use super::follow::{ALIKE, Rounds, TRACE, follow};
use super::solution::{Detail, Lengths, Recipe, Rows, Solution, Wanted};
use crate::board::Square;
use crate::markov::{
    BLOCK, Block, NO_MASS, SolveError, Sums, Work, add_scaled, if_affordable, total,
};
use crate::scenario::{Scenario, Setup, Token};

/// A larger board is mostly empty at any time, and its games seldom settle within [`MOST_ROUNDS`].
const MOST_SQUARES: Square = 4_096;
/// The rounds after which a game is left to the chain. They cost what a few hundred do there.
const MOST_ROUNDS: u64 = 4_096;
/// Vectors do at least this many multiplications and additions in the time of one step.
const SUMS_A_STEP: usize = 4;

/// The figures of a game of several seats; none if it must be left to the chain.
pub fn solve(
    scenario: &Scenario,
    wanted: &Wanted,
    work: &mut Work,
) -> Result<Option<Solution>, SolveError> {
    let Some(Followed { lengths, race }) = follow_game(scenario, wanted, work)? else {
        return Ok(None);
    };
    let Some(turns_min) = race.fewest_turns() else { return Ok(None) };
    let mut solution = Solution {
        finish_share: 1.0,
        turns_min: Some(turns_min),
        stalls_mean: Some(race.stalls),
        detail: race.visits.as_ref().map(|visits| detail(scenario, &race.turn, visits)),
        ..Solution::default()
    };
    let rounds = lengths.span() / race.seats as f64;
    lengths.describe(&mut solution);
    // Every roll is a turn, so the rolls need solving only if the turns were left out.
    solution.set_rolls(wanted, true, || Ok(None))?;
    let lacks_rolls = wanted.rolls && solution.rolls.is_none();
    if !wanted.stalls && !lacks_rolls {
        return Ok(Some(solution));
    }

    let tokens: Vec<Token> = scenario.machine().starting_tokens().collect();
    let chain = Chain::new(scenario, tokens.chunks(1), work)?;
    if wanted.stalls {
        solution.set_stalls(counts::of_race(&chain, Count::Stalls, rounds, 1.0, work)?);
    }
    solution
        .set_rolls(wanted, true, || counts::of_race(&chain, Count::Rolls, rounds, 1.0, work))?;
    Ok(Some(solution))
}

/// Where the rolls of a game end, given how many are made from each square.
fn detail(scenario: &Scenario, turn: &Turn, visits: &[f64]) -> Detail {
    let moves = scenario.moves();
    let (mut rests, mut landings) = (vec![0.0; visits.len()], vec![0.0; visits.len()]);
    for (from, &rolls) in visits.iter().enumerate() {
        for &(total, chance) in &turn.totals {
            let Some(landing) = moves.land(moves.target(from as Square, total)) else {
                rests[from] += rolls * chance;
                continue;
            };
            rests[landing.rest.square as usize] += rolls * chance;
            if landing.jump.is_some() {
                landings[landing.square as usize] += rolls * chance;
            }
        }
    }
    Detail::new(scenario, rests, landings)
}

/// Each total of the dice with its chance, from the lowest.
fn chances_of_totals(scenario: &Scenario) -> Vec<(Square, f64)> {
    let dice = &scenario.rules().dice;
    let whole = dice.total_weight() as f64;
    let mut totals: Vec<(Square, f64)> = Vec::new();
    for (roll, chance) in dice.weigh_rolls(|weight| weight as f64 / whole) {
        match totals.last_mut() {
            Some(last) if last.0 == roll.total => last.1 += chance,
            _ => totals.push((roll.total, chance)),
        }
    }
    totals
}

/// A game that was followed to its end.
pub struct Followed {
    pub lengths: Lengths,
    race: SquareRace,
}

/// Follows a game in which no token captures another; none if it must be left to the chain.
pub fn follow_game(
    scenario: &Scenario,
    wanted: &Wanted,
    work: &mut Work,
) -> Result<Option<Followed>, SolveError> {
    let seats = scenario.rules().players as usize;
    let Some(mut race) = SquareRace::new(scenario, seats, wanted.detail) else { return Ok(None) };
    let mut lengths = Lengths::new(seats, 1.0, wanted);
    if if_affordable(follow(&mut race, &mut lengths, work))?.is_none() {
        return Ok(None);
    }
    if wanted.turns {
        lengths.recipe = Some(Recipe { setup: scenario.setup().clone(), solve: rows_of_turns });
    }
    Ok(Some(Followed { lengths, race }))
}

/// For a game that [`follow_game`] has taken to its end before, and so will again.
fn rows_of_turns(setup: &Setup) -> Rows {
    let wanted = Wanted { turns: true, ..Wanted::default() };
    match follow_game(&Scenario::compile(setup), &wanted, &mut Work::up_to(u64::MAX)) {
        Ok(Some(followed)) => followed.lengths.into_rows(),
        _ => Rows::default(),
    }
}

/// A number of turns that a lone token outlasts k times over with a chance of at most e^(1 − k);
/// none if there is no quick way to one.
pub fn longest_game(scenario: &Scenario) -> Option<f64> {
    let mut race = SquareRace::new(scenario, 1, false)?;
    let work = &mut Work::up_to(u64::MAX);
    while race.longest.is_infinite() && race.alive > 0.0 {
        race.play(1.0, &mut [0.0], work).ok()?;
        race.bound_the_rest();
    }
    let rest = if race.alive > 0.0 { race.longest } else { 0.0 };
    Some(race.rounds as f64 + rest)
}

/// A move that is made on its own.
#[derive(Clone, Copy)]
struct OddMove {
    from: usize,
    to: usize,
    chance: f64,
}

/// One turn of one token, as tables. Its vectors are by square, after `margin` zeros that let every
/// total slide in from below square 0, and are filled up with zeros to whole blocks.
struct Turn {
    margin: usize,
    last: usize,
    goal: usize,
    /// Each total of the dice with its chance, from the lowest.
    totals: Vec<(Square, f64)>,
    /// The highest total that fits on the board, and the chance of each from it down to the lowest.
    highest: usize,
    chances: Vec<f64>,
    /// The rolls from square 0, and those that pass the last square. They end after their jumps.
    entries: Vec<OddMove>,
    overshoots: Vec<OddMove>,
    /// The start and the end of each jump. None begins where another ends, so their order is free.
    jumps: Vec<(usize, usize)>,
    /// The squares from which a roll can stall, with the chance of that.
    stalls: Vec<(usize, f64)>,
    least_chance: f64,
}

impl Turn {
    fn new(scenario: &Scenario) -> Option<Self> {
        let (machine, moves) = (scenario.machine(), scenario.moves());
        let is_only_a_square = machine.ranges.keys() == u64::from(machine.ranges.squares);
        let is_usual = is_only_a_square
            && scenario.setup().rolls_are_turns()
            && machine.sets.len() == 1
            && !machine.has_chances()
            && scenario.traps().for_lone_token.is_empty();
        if !is_usual || moves.last > MOST_SQUARES {
            return None;
        }
        let totals = chances_of_totals(scenario);
        // A total of 0 lands nowhere, so it must not take a jump.
        if totals[0].0 == 0 {
            return None;
        }

        let rest = |target| Some(moves.land(target)?.rest.square as usize);
        let mut jumps = Vec::with_capacity(scenario.board().jumps().len());
        for jump in scenario.board().jumps() {
            let (from, to) = (jump.from as usize, rest(jump.from)?);
            if to != from {
                if rest(to as Square).is_some_and(|further| further != to) {
                    return None;
                }
                jumps.push((from, to));
            }
        }

        let fitting = &totals[..totals.partition_point(|&(total, _)| total <= moves.last)];
        let highest = fitting.last()?.0;
        let mut chances = vec![0.0; (highest - fitting[0].0 + 1) as usize];
        for &(total, chance) in fitting {
            chances[(highest - total) as usize] = chance;
        }
        let (mut entries, mut overshoots, mut stalls) = (Vec::new(), Vec::new(), Vec::new());
        let near_the_end = (moves.last + 1).saturating_sub(moves.max_total()).max(1)..=moves.last;
        for from in [0].into_iter().chain(near_the_end).filter(|&from| from != moves.goal) {
            let steps: &mut Vec<OddMove> = if from == 0 { &mut entries } else { &mut overshoots };
            let mut stall = 0.0;
            for &(total, chance) in &totals {
                if from > 0 && from + total <= moves.last {
                    continue;
                }
                let target = moves.target(from, total);
                let from = from as usize;
                let to = rest(target).unwrap_or(from);
                match steps.last_mut() {
                    Some(step) if (step.from, step.to) == (from, to) => step.chance += chance,
                    _ => steps.push(OddMove { from, to, chance }),
                }
                if moves.stalls(target) {
                    stall += chance;
                }
            }
            if stall > 0.0 {
                stalls.push((from as usize, stall));
            }
        }
        Some(Self {
            margin: (highest as usize).next_multiple_of(BLOCK),
            last: moves.last as usize,
            goal: moves.goal as usize,
            least_chance: totals.iter().map(|&(_, chance)| chance).fold(1.0, f64::min),
            highest: highest as usize,
            totals,
            chances,
            entries,
            overshoots,
            jumps,
            stalls,
        })
    }

    fn empty(&self) -> Vec<Block> {
        vec![Block::EMPTY; (self.margin + self.last + 1).div_ceil(BLOCK)]
    }

    /// The work of [`play`](Self::play).
    fn steps(&self) -> u64 {
        let slid = (self.chances.len() + 1) * (self.last + 1) / SUMS_A_STEP;
        (slid + self.overshoots.len() + self.jumps.len()) as u64
    }

    /// Sets the mass `after` a turn. Returns what got home, which is taken off, and what did not.
    #[inline(always)]
    fn play<S: Simd>(&self, simd: S, before: &mut [f64], after: &mut [f64]) -> (f64, f64) {
        let after = &mut after[self.margin..];
        // The entry rule may change the rolls from square 0, so that square does not slide.
        let on_zero = before[self.margin];
        if on_zero > 0.0 {
            before[self.margin] = 0.0;
        }
        let sources = &before[self.margin - self.highest..];
        // The two arms do the same. The first is unrolled, for the six totals of the usual die.
        match <[f64; 6]>::try_from(&self.chances[..]) {
            Ok(chances) => slide(simd, &chances, sources, after),
            Err(_) => slide(simd, &self.chances, sources, after),
        }
        // What slid off the end is in the overshoots.
        let (on_board, off_board) = after.split_at_mut(self.last + 1);
        off_board.fill(0.0);
        for &(from, to) in &self.jumps {
            on_board[to] += mem::take(&mut on_board[from]);
        }
        let before = &mut before[self.margin..];
        for &OddMove { from, to, chance } in &self.overshoots {
            on_board[to] += before[from] * chance;
        }
        if on_zero > 0.0 {
            before[0] = on_zero;
            for &OddMove { to, chance, .. } in &self.entries {
                on_board[to] += on_zero * chance;
            }
            if on_board[0] <= NO_MASS {
                on_board[0] = 0.0;
            }
        }
        let won = mem::take(&mut on_board[self.goal]);

        let mut alive = Sums::zeros(simd);
        for block in after.as_chunks::<BLOCK>().0 {
            alive = alive.plus(1.0, block);
        }
        (won, total(&alive.block().0))
    }
}

/// Sets each of `targets` to the sum of the `sources` from its own place on, each times its chance.
#[inline(always)]
fn slide<S: Simd>(simd: S, chances: &[f64], sources: &[f64], targets: &mut [f64]) {
    let sources_by_block = sources.windows(chances.len() + BLOCK - 1).step_by(BLOCK);
    for (block, sources) in targets.as_chunks_mut::<BLOCK>().0.iter_mut().zip(sources_by_block) {
        let mut sums = Sums::zeros(simd);
        for (&chance, sources) in chances.iter().zip(sources.windows(BLOCK)) {
            sums = sums.plus(chance, sources);
        }
        *block = sums.above(NO_MASS).block().0;
    }
}

/// Seats whose tokens all have the same distribution at the start of a round.
struct SquareRace {
    turn: Turn,
    level: Level,
    seats: usize,
    /// That distribution and its sum, now and one round ago.
    mass: Vec<Block>,
    alive: f64,
    earlier_mass: Vec<Block>,
    earlier_alive: f64,
    rounds: u64,
    first_winning_round: Option<u64>,
    /// As [`Rounds::longest`]; infinite until a bound is found.
    longest: f64,
    /// The means of a game so far: its stalls and, if wanted, the rolls from each square.
    stalls: f64,
    visits: Option<Vec<f64>>,
}

impl SquareRace {
    fn new(scenario: &Scenario, seats: usize, counts_visits: bool) -> Option<Self> {
        let squares = scenario.rules().starting_squares();
        if squares.iter().any(|&square| square != squares[0]) {
            return None;
        }
        let turn = Turn::new(scenario)?;
        let mut mass = turn.empty();
        cast_slice_mut(&mut mass)[turn.margin + squares[0] as usize] = 1.0_f64;
        Some(Self {
            level: Level::new(),
            seats,
            mass,
            alive: 1.0,
            earlier_mass: turn.empty(),
            earlier_alive: 1.0,
            rounds: 0,
            first_winning_round: None,
            longest: f64::INFINITY,
            stalls: 0.0,
            visits: counts_visits.then(|| vec![0.0; turn.last + 1]),
            turn,
        })
    }

    /// The turns of the quickest win; none if a quicker one could have been too rare to be seen.
    fn fewest_turns(&self) -> Option<u64> {
        let rounds = self.first_winning_round?;
        let least_likely = (0..rounds).fold(1.0, |chance, _| chance * self.turn.least_chance);
        (least_likely > TRACE).then_some((rounds - 1) * self.seats as u64 + 1)
    }

    /// Whether the last round left no square more than `ratio` times its mass.
    fn has_shrunk_to(&self, ratio: f64) -> bool {
        // With no branch inside a block, its squares are compared side by side.
        self.mass.iter().zip(&self.earlier_mass).all(|(Block(now), Block(then))| {
            now.iter()
                .zip(then)
                .fold(true, |all, (&now, &then)| all & (now <= ratio * then + TRACE))
        })
    }

    /// Once a round takes a share of the mass off every square, each later round takes at least as
    /// much (the bound of Collatz and Wielandt). The mean of the rounds left is then at most one
    /// over that share.
    fn bound_the_rest(&mut self) {
        // A share well below the present rate is soon met on every square, and one that is tiny
        // would be lost in rounding.
        let share = (1.0 - self.alive / self.earlier_alive) / 4.0;
        if self.longest.is_infinite() && share > 1e-9 && self.has_shrunk_to(1.0 - share) {
            self.longest = 1.0 / share;
        }
    }
}

impl Rounds for SquareRace {
    #[inline(always)]
    fn play(&mut self, weight: f64, wins: &mut [f64], work: &mut Work) -> Result<f64, SolveError> {
        self.rounds += 1;
        if self.rounds > MOST_ROUNDS {
            return Err(SolveError::TooMuchWork { limit: work.done() });
        }
        work.spend(self.turn.steps())?;
        mem::swap(&mut self.mass, &mut self.earlier_mass);
        let turn = &self.turn;
        let (before, after) =
            (cast_slice_mut(&mut self.earlier_mass), cast_slice_mut(&mut self.mass));
        let (won, alive) = dispatch!(self.level, simd => turn.play(simd, before, after));
        self.earlier_alive = mem::replace(&mut self.alive, alive);
        if won > 0.0 {
            self.first_winning_round.get_or_insert(self.rounds);
        }

        // A seat has its turn if the earlier seats are not home after theirs, and the later ones
        // were not home before. `wins` holds the second of those chances for a moment.
        let mut later_alive = 1.0;
        for others_alive in wins.iter_mut().rev() {
            *others_alive = later_alive;
            later_alive *= self.earlier_alive;
        }
        let (mut earlier_seats_alive, mut turns) = (1.0, 0.0);
        for wins in wins {
            let others_alive = *wins * earlier_seats_alive;
            *wins = won * others_alive;
            turns += others_alive;
            earlier_seats_alive *= alive;
        }

        let before = &before[turn.margin..];
        let stalls: f64 = turn.stalls.iter().map(|&(from, chance)| before[from] * chance).sum();
        self.stalls += weight * turns * stalls;
        if let Some(visits) = &mut self.visits {
            // It is a plain loop. Inside `dispatch!` it is compiled for this CPU's widest vectors.
            dispatch!(self.level, _simd => add_scaled(visits, weight * turns, before));
        }
        Ok(earlier_seats_alive)
    }

    /// The last round's mass is always kept.
    fn mark(&mut self) {}

    fn has_kept_its_shape(&mut self) -> bool {
        self.bound_the_rest();
        self.has_shrunk_to(self.alive / self.earlier_alive * (1.0 + ALIKE))
    }

    /// Nothing was eliminated, so a game that needs this is left to the chain.
    fn rate_gives_solved_mean(&self) -> bool {
        false
    }

    fn longest(&self) -> f64 {
        self.longest
    }
}
