//! Several tokens that never affect each other, so that one token's chain serves for them all.

use std::ops::Mul;

use super::chain::Count;
use super::follow::{Rounds, Runner, follow};
use super::lengths::Lengths;
use super::lone::{Lone, longest};
use super::solution::Wanted;
use super::standings::{Fate, Standings, by_tokens_lost};
use super::stepper::Stepper;
use super::visits::Visits;
use super::{Solution, SolveError, counts};
use crate::markov::{Work, add_scaled};

/// `lone` has a start for each seat, and enough of them can get home.
pub(super) fn solve(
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
    let mut race = Race {
        runners: starts.iter().map(runner).collect(),
        turns: vec![Turn::default(); starts.len()],
        runner_of,
        tokens,
        finishers,
        first_home: vec![0.0; seats],
        later: vec![Survival::NOBODY; seats + 1],
        visits: Visits::none(chain),
        has_traps: absorption.has_traps(),
    };
    let mut lengths = Lengths::new(seats, finish_share, wanted);
    follow(&mut race, finishers as f64 * longest(&to_come), &mut lengths, work)?;

    // When no other token can be spared, a game finishes just if this one gets home.
    let Race { mut visits, tokens, first_home, .. } = race;
    if absorption.has_traps() || finishers == seats {
        for (seat, &start) in chain.starts.iter().enumerate() {
            visits.if_it_wins[start] += by_tokens_lost(all_but(&tokens, seat))[seats - finishers];
        }
        factors.visits(&mut visits.if_it_wins);
    }
    visits.divide_by(finish_share);

    let fewest = |(&start, seat)| Some((absorption.fewest_turns(start)? - 1) * seats as u64 + seat);
    let mut fewest: Vec<u64> = chain.starts.iter().zip(1_u64..).filter_map(fewest).collect();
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
struct Race<'a> {
    runners: Vec<Runner<'a>>,
    turns: Vec<Turn>,
    runner_of: Vec<usize>,
    /// By seat: its token; its chance so far of being first home in a game that finishes; and all
    /// the tokens from it on.
    tokens: Vec<Fate>,
    first_home: Vec<f64>,
    later: Vec<Survival>,
    finishers: usize,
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

impl Race<'_> {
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

impl<'a> Rounds<'a> for Race<'a> {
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

    fn runners(&mut self) -> &mut [Runner<'a>] {
        &mut self.runners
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
