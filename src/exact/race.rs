//! Several tokens that never affect each other: the first to win alone wins the game.

use std::ops::Mul;

use super::arithmetic::add_scaled;
use super::chain::Count;
use super::follow::{Rounds, Runner, follow};
use super::lengths::Lengths;
use super::lone::{Lone, longest};
use super::solution::Wanted;
use super::stepper::Stepper;
use super::visits::Visits;
use super::work::Work;
use super::{Solution, SolveError, stalls};

/// `lone` has a start for each seat, and at least one of them can win.
pub(super) fn solve(
    wanted: &Wanted,
    lone: &Lone,
    stepper: &Stepper,
    work: &mut Work,
) -> Result<Solution, SolveError> {
    let Lone { chain, absorption, factors } = lone;
    let seats = chain.starts.len();
    let at_start = |&start: &usize| Survival {
        lost: absorption.never_wins[start],
        alive: absorption.wins[start],
    };
    let tokens: Vec<Survival> = chain.starts.iter().map(at_start).collect();
    let all = tokens.iter().fold(Survival::NOBODY, |all, &token| all * token);
    let finish_share = all.alive / (all.alive + all.lost);

    let to_come = lone.to_come(Count::Turns);
    let (starts, runner_of) = chain.distinct_starts();
    let runner = |&start: &usize| Runner::new(stepper, &absorption.wins, start, Some(&to_come));
    let mut race = Race {
        runners: starts.iter().map(runner).collect(),
        turns: vec![Turn::default(); starts.len()],
        runner_of,
        tokens,
        later: vec![Survival::NOBODY; seats + 1],
        visits: Visits::none(chain),
        has_traps: absorption.has_traps(),
    };
    let mut lengths = Lengths::new(seats, finish_share, wanted);
    follow(&mut race, longest(&to_come), &mut lengths, work)?;

    // When all the others are lost, a token plays its own game to the end.
    let Race { mut visits, tokens, .. } = race;
    if absorption.has_traps() {
        for (seat, &start) in chain.starts.iter().enumerate() {
            let others = tokens.iter().enumerate().filter(|&(other, _)| other != seat);
            visits.if_it_wins[start] += others.map(|(_, token)| token.lost).product::<f64>();
        }
        factors.visits(&mut visits.if_it_wins);
    }
    visits.divide_by(finish_share);

    let fewest = |(&start, seat)| Some((absorption.fewest_turns(start)? - 1) * seats as u64 + seat);
    let mut solution = Solution {
        finish_share,
        stuck_share: all.lost,
        turns_min: chain.starts.iter().zip(1_u64..).filter_map(fewest).min(),
        ..visits.solution(chain, absorption, wanted.detail)
    };
    if wanted.stalls {
        let rounds = lengths.span() / seats as f64;
        solution.set_stalls(stalls::of_race(chain, rounds, finish_share, work)?);
    }
    lengths.describe(&mut solution);
    if chain.every_roll_is_a_turn() {
        solution.rolls_mean = solution.turns_mean;
    }
    Ok(solution)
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
    /// By seat: its token, and all the tokens from it on.
    tokens: Vec<Survival>,
    later: Vec<Survival>,
    visits: Visits,
    has_traps: bool,
}

/// A runner's turn in this round.
#[derive(Clone, Copy, Default)]
struct Turn {
    won: f64,
    /// How often its seats play it in a game that another token is going to win.
    played: f64,
}

impl<'a> Rounds<'a> for Race<'a> {
    fn play(&mut self, weight: f64, wins: &mut [f64], work: &mut Work) -> Result<f64, SolveError> {
        for (runner, turn) in self.runners.iter_mut().zip(&mut self.turns) {
            *turn = Turn { won: runner.turn(work)?, played: 0.0 };
        }
        for seat in (0..wins.len()).rev() {
            self.later[seat] = self.tokens[seat] * self.later[seat + 1];
        }
        let mut earlier = Survival::NOBODY;
        for (seat, &runner) in self.runner_of.iter().enumerate() {
            let others = earlier * self.later[seat + 1];
            wins[seat] = self.turns[runner].won * (others.lost + others.alive);
            self.turns[runner].played += others.alive;
            self.tokens[seat].alive = self.runners[runner].alive;
            earlier = earlier * self.tokens[seat];
        }
        for (runner, turn) in self.runners.iter().zip(&self.turns) {
            add_scaled(&mut self.visits.regardless, weight * turn.played, &runner.visits);
        }
        Ok(earlier.alive)
    }

    fn runners(&mut self) -> &mut [Runner<'a>] {
        &mut self.runners
    }

    /// Trapped tokens pile up while the others play on, so no round is then like the last.
    fn can_repeat(&self) -> bool {
        !self.has_traps
    }
}
