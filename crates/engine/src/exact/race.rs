//! Games of several tokens, which either move apart or can affect each other.

use std::ops::Mul;

use super::chain::{Absorption, Chain, Count, Visits};
use super::counts;
use super::follow::{OneChain, Rounds, Runner, Stepper, follow};
use super::limits::DISTRIBUTION_WORK;
use super::lone::{Lone, longest};
use super::solution::{Lengths, Solution, Wanted};
use crate::markov::{SolveError, Work, add_scaled, dot};
use crate::scenario::Token;

/// Tokens that never affect each other, so that one token's chain serves for them all. `lone` has a
/// start for each seat, and enough of them can get home.
pub fn solve_apart(
    wanted: &Wanted,
    lone: &Lone,
    stepper: &Stepper,
    work: &mut Work,
) -> Result<Solution, SolveError> {
    let Lone { chain, absorption, factors } = lone;
    let (seats, finishers) = (chain.starts.len(), chain.scenario.rules().finisher_count() as usize);
    let at_start = |&start: &usize| Fate {
        home: 0.0,
        alive: absorption.wins[start],
        lost: absorption.never_wins[start],
    };
    let tokens: Vec<Fate> = chain.starts.iter().map(at_start).collect();
    let by_lost = by_tokens_lost(tokens.iter().copied());
    let (finishing, stuck) = by_lost.split_at(seats - finishers + 1);
    let (finishing, stuck_share): (f64, f64) = (finishing.iter().sum(), stuck.iter().sum());
    let finish_share = finishing / (finishing + stuck_share);

    let to_come = lone.to_come(Count::Turns);
    let (starts, runner_of) = chain.distinct_starts();
    let runner = |&start: &usize| Runner::new(stepper, &absorption.wins, start, Some(&to_come));
    let mut race = ChainRace {
        runners: starts.iter().map(runner).collect(),
        turns: vec![Turn::default(); starts.len()],
        runner_of,
        tokens,
        finishers,
        longest: finishers as f64 * longest(&to_come),
        first_home: vec![0.0; seats],
        later: vec![Survival::NOBODY; seats + 1],
        visits: Visits::none(chain),
        has_traps: absorption.has_traps(),
    };
    let mut lengths = Lengths::new(seats, finish_share, wanted);
    follow(&mut race, &mut lengths, work)?;

    // When no other token can be spared, a game finishes just if this one gets home.
    let ChainRace { mut visits, tokens, first_home, .. } = race;
    if absorption.has_traps() || finishers == seats {
        for (seat, &start) in chain.starts.iter().enumerate() {
            visits.if_it_wins[start] += by_tokens_lost(all_but(&tokens, seat))[seats - finishers];
        }
        factors.visits(&mut visits.if_it_wins);
    }
    visits.divide_by(finish_share);

    // The first turn of the game in which each seat can get home.
    let mut fewest = Vec::new();
    for (&start, seat) in chain.starts.iter().zip(1..) {
        if let Some(own_turns) = absorption.fewest_turns(start) {
            fewest.push((own_turns - 1) * seats as u64 + seat);
        }
    }
    fewest.sort_unstable();
    let mut solution = Solution {
        finish_share,
        stuck_share,
        turns_min: fewest.get(finishers - 1).copied(),
        ..visits.solution(chain, absorption, wanted.detail)
    };
    let rounds = lengths.span() / seats as f64;
    if wanted.stalls {
        solution.set_stalls(counts::of_race(chain, Count::Stalls, rounds, finish_share, work)?);
    }
    lengths.describe(&mut solution);
    if finishers > 1 {
        solution.set_seat_shares(&first_home);
    }
    let rolls = || counts::of_race(chain, Count::Rolls, rounds, finish_share, work);
    solution.set_rolls(wanted, finishers == 1 && chain.every_roll_is_a_turn(), rolls)?;
    Ok(solution)
}

fn all_but(tokens: &[Fate], seat: usize) -> impl Iterator<Item = Fate> {
    tokens[..seat].iter().chain(&tokens[seat + 1..]).copied()
}

/// The chance that none of some tokens has won yet, split by whether one of them ever will.
#[derive(Clone, Copy)]
struct Survival {
    lost: f64,
    alive: f64,
}

impl Survival {
    const NOBODY: Self = Self { lost: 1.0, alive: 0.0 };
}

impl From<Fate> for Survival {
    fn from(Fate { alive, lost, .. }: Fate) -> Self {
        Self { lost, alive }
    }
}

impl Mul for Survival {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let alive = self.alive * (other.lost + other.alive) + self.lost * other.alive;
        Self { lost: self.lost * other.lost, alive }
    }
}

/// Seats that begin on the same square share a runner.
struct ChainRace<'a> {
    runners: Vec<Runner<'a>>,
    turns: Vec<Turn>,
    runner_of: Vec<usize>,
    /// By seat: its token.
    tokens: Vec<Fate>,
    /// By seat: its chance so far of being first home in a game that finishes.
    first_home: Vec<f64>,
    /// By seat: its token and those of all later seats, together.
    later: Vec<Survival>,
    finishers: usize,
    longest: f64,
    visits: Visits,
    has_traps: bool,
}

/// A runner's turn in this round.
#[derive(Clone, Copy, Default)]
struct Turn {
    won: f64,
    /// How often its seats play it in a game that the other tokens are going to finish.
    played: f64,
}

impl ChainRace<'_> {
    /// Moves each seat in a game that the first token home ends, in time that follows the seats.
    fn play_to_win(&mut self, wins: &mut [f64]) -> f64 {
        for seat in (0..wins.len()).rev() {
            self.later[seat] = Survival::from(self.tokens[seat]) * self.later[seat + 1];
        }
        let mut earlier = Survival::NOBODY;
        for (seat, &runner) in self.runner_of.iter().enumerate() {
            let others = earlier * self.later[seat + 1];
            wins[seat] = self.turns[runner].won * (others.lost + others.alive);
            self.turns[runner].played += others.alive;
            self.tokens[seat].alive = self.runners[runner].alive;
            earlier = earlier * self.tokens[seat].into();
        }
        earlier.alive
    }

    /// The same for any number of finishers.
    fn play_for_places(&mut self, ends: &mut [f64], work: &mut Work) -> Result<f64, SolveError> {
        let (seats, finishers) = (ends.len(), self.finishers);
        let cells = finishers * if self.has_traps { seats - finishers + 1 } else { 1 };
        work.spend((3 * seats * seats * cells) as u64)?;
        for (seat, &runner) in self.runner_of.iter().enumerate() {
            let others = Standings::of(all_but(&self.tokens, seat), seats, finishers);
            let turn = &mut self.turns[runner];
            ends[seat] = turn.won * others.with_home(finishers - 1);
            self.first_home[seat] += turn.won * others.with_home(0);
            turn.played += others.with_fewer_lost(seats - finishers);
            self.tokens[seat].home += turn.won;
            self.tokens[seat].alive = self.runners[runner].alive;
        }
        Ok(Standings::of(self.tokens.iter().copied(), seats, finishers).total())
    }
}

impl Rounds for ChainRace<'_> {
    fn play(&mut self, weight: f64, wins: &mut [f64], work: &mut Work) -> Result<f64, SolveError> {
        for (runner, turn) in self.runners.iter_mut().zip(&mut self.turns) {
            *turn = Turn { won: runner.turn(work)?, played: 0.0 };
        }
        let alive = match self.finishers {
            1 => self.play_to_win(wins),
            _ => self.play_for_places(wins, work)?,
        };
        for (runner, turn) in self.runners.iter().zip(&self.turns) {
            add_scaled(&mut self.visits.regardless, weight * turn.played, &runner.visits);
        }
        Ok(alive)
    }

    fn mark(&mut self) {
        self.runners.iter_mut().for_each(Runner::mark);
    }

    fn has_kept_its_shape(&mut self) -> bool {
        self.runners.iter().all(Runner::has_kept_its_shape)
    }

    fn rate_gives_solved_mean(&self) -> bool {
        self.runners.iter().all(Runner::rate_gives_solved_mean)
    }

    fn longest(&self) -> f64 {
        self.longest
    }

    /// Tokens that are trapped or home pile up while the others play on, so no round is then like
    /// the last.
    fn can_repeat(&self) -> bool {
        !self.has_traps && self.finishers == 1
    }

    /// Games end sooner as tokens get home, but no sooner than if any next one would end them.
    fn highest_rate(&self, rate: f64) -> f64 {
        let of_seat = |&runner: &usize| {
            let (won, alive) = (self.turns[runner].won, self.runners[runner].alive);
            won / (won + alive).max(f64::MIN_POSITIVE)
        };
        if self.finishers == 1 { rate } else { self.runner_of.iter().map(of_seat).sum() }
    }
}

/// The chances that one token is home, will be, or never will.
#[derive(Clone, Copy)]
pub struct Fate {
    pub home: f64,
    pub alive: f64,
    pub lost: f64,
}

/// The chances of some tokens' standings in a game that is not over and can still finish. Nothing
/// is subtracted, so the rarest games keep their digits.
pub struct Standings {
    /// By tokens lost, and then by tokens home.
    chances: Vec<f64>,
    finishers: usize,
}

impl Standings {
    /// Of `tokens`, in a game of `seats` that ends when `finishers` are home.
    pub fn of(tokens: impl Iterator<Item = Fate>, seats: usize, finishers: usize) -> Self {
        let (mut chances, most) = (vec![0.0; finishers], (seats - finishers + 1) * finishers);
        chances[0] = 1.0;
        for token in tokens {
            if token.lost > 0.0 && chances.len() < most {
                chances.resize(chances.len() + finishers, 0.0);
            }
            for cell in (0..chances.len()).rev() {
                let home = if cell % finishers > 0 { chances[cell - 1] } else { 0.0 };
                let lost = cell.checked_sub(finishers).map_or(0.0, |fewer| chances[fewer]);
                chances[cell] = chances[cell] * token.alive + home * token.home + lost * token.lost;
            }
        }
        Self { chances, finishers }
    }

    pub fn total(&self) -> f64 {
        self.chances.iter().sum()
    }

    /// The chance that just so many tokens are home.
    pub fn with_home(&self, home: usize) -> f64 {
        self.chances.iter().skip(home).step_by(self.finishers).sum()
    }

    /// The chance that fewer than so many tokens are lost.
    pub fn with_fewer_lost(&self, lost: usize) -> f64 {
        self.chances.iter().take(lost * self.finishers).sum()
    }
}

/// The chance that just N of `tokens` are lost, for each N from 0.
pub fn by_tokens_lost(tokens: impl Iterator<Item = Fate>) -> Vec<f64> {
    let mut chances = vec![1.0];
    for token in tokens {
        chances.push(0.0);
        for lost in (0..chances.len()).rev() {
            let with_one_fewer = if lost > 0 { chances[lost - 1] } else { 0.0 };
            chances[lost] =
                chances[lost] * (token.home + token.alive) + with_one_fewer * token.lost;
        }
    }
    chances
}

/// How far [`longest_together`] may fall short of its bound, which is far from tight.
const SLACK: f64 = 10.0;

/// Tokens that affect each other, as one chain over the squares of them all.
/// `lone` tells how long a token can take from the worst square that it can get to.
pub fn solve_together(
    wanted: &Wanted,
    lone: &Lone,
    work: &mut Work,
) -> Result<Solution, SolveError> {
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
    let alone = longest(&lone.to_come(Count::Turns));
    let longest = longest_together(&chain, &absorption, alone, work)?;
    follow(&mut OneChain { runner, longest, listener: Some(&mut listener) }, &mut lengths, work)?;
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
