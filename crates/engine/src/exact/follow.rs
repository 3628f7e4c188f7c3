//! Follows a game round by round, until nothing is left of it or each round repeats the last.
//!
//! After some rounds the unfinished games forget how they began, and each round is the one before
//! times a constant. From there on every sum is a geometric series, which is taken whole.

use std::{mem, slice};

use super::SolveError;
use super::lengths::Lengths;
use super::stepper::{NO_MASS, Stepper};
use crate::markov::{Work, dot};

/// What is left of a game may change a variance by this much, and be dropped.
const NEGLIGIBLE: f64 = 1e-12;
/// Two rounds are alike when they differ by this much, relatively.
const ALIKE: f64 = 2e-13;
/// When games end at a lower rate a round, [`ALIKE`] could hide a mixture of two such rates.
const CLEAR_RATE: f64 = 1e-8;
const ROUNDS_A_LOOK: u64 = 8;

/// A distribution over a chain's states, at the start of a turn.
pub(super) struct Runner<'a> {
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

    fn mark(&mut self) {
        self.marked.clone_from(&self.mass);
        (self.alive_at_mark, self.won_since_mark) = (self.alive, 0.0);
    }

    /// Whether no state has gained on the others since the mark. States that are dying out pass.
    fn has_kept_its_shape(&self) -> bool {
        let most = self.alive / self.alive_at_mark.max(NO_MASS) * (1.0 + ALIKE);
        let mut states = self.mass.iter().zip(&self.marked).zip(self.wins);
        states.all(|((&now, &then), &wins)| now * wins <= most * then * wins + 1e10 * NO_MASS)
    }

    /// Whether the present rate of winning would give the mean that elimination gave.
    fn rate_gives_solved_mean(&self) -> bool {
        self.to_come.is_some_and(|to_come| {
            let states = self.marked.iter().zip(self.wins).zip(to_come);
            let turns: f64 = states.map(|((mass, wins), turns)| mass * wins * turns).sum();
            let (mean, rate) =
                (turns / self.alive_at_mark, self.won_since_mark / self.alive_at_mark);
            (mean * rate - 1.0).abs() < 1e-10
        })
    }
}

/// A game as rounds of turns.
pub(super) trait Rounds<'a> {
    /// Plays a round, whose rolls count `weight` times. Sets each seat's chance of winning in it,
    /// and returns the chance that somebody wins later.
    fn play(&mut self, weight: f64, wins: &mut [f64], work: &mut Work) -> Result<f64, SolveError>;

    fn runners(&mut self) -> &mut [Runner<'a>];

    /// Whether rounds repeat once every runner keeps its shape.
    fn can_repeat(&self) -> bool {
        true
    }

    /// The most that the share of games that end in a round can then be, from its present `rate`.
    fn highest_rate(&self, rate: f64) -> f64 {
        rate
    }
}

type Listener<'a> = &'a mut dyn FnMut(usize, f64, &[f64]);

/// A game that is one chain: a lone token's, or the joint one of all tokens.
pub(super) struct Single<'a> {
    pub runner: Runner<'a>,
    /// Hears of each turn: its seat, how many times it counts, and the rolls made from each state.
    pub listener: Option<Listener<'a>>,
}

impl<'a> Rounds<'a> for Single<'a> {
    fn play(&mut self, weight: f64, wins: &mut [f64], work: &mut Work) -> Result<f64, SolveError> {
        for (seat, won) in wins.iter_mut().enumerate() {
            *won = self.runner.turn(work)?;
            if let Some(listener) = &mut self.listener {
                listener(seat, weight, &self.runner.visits);
            }
        }
        Ok(self.runner.alive)
    }

    fn runners(&mut self) -> &mut [Runner<'a>] {
        slice::from_mut(&mut self.runner)
    }
}

/// Records all of `game` in `lengths`. However rare they are, games count for as long as they
/// could move a moment by lasting `longest` more rounds.
pub(super) fn follow<'a>(
    game: &mut impl Rounds<'a>,
    longest: f64,
    lengths: &mut Lengths,
    work: &mut Work,
) -> Result<(), SolveError> {
    let finish_share = lengths.alive();
    let mut wins = vec![0.0; lengths.seats()];
    let mut earlier_wins = wins.clone();
    for round in 1_u64.. {
        let (looks, done_before) = (round % ROUNDS_A_LOOK == 0, work.done());
        if looks {
            game.runners().iter_mut().for_each(Runner::mark);
        }
        mem::swap(&mut wins, &mut earlier_wins);
        let (before, alive) = (lengths.alive(), game.play(1.0, &mut wins, work)?);
        lengths.record(&wins, alive);
        work.report_decided(1.0 - alive / finish_share);
        work.spend(20 * wins.len() as u64)?;

        let reach = longest + round as f64;
        let excess = alive * reach * reach / (NEGLIGIBLE * finish_share);
        if excess <= 1.0 || alive == 0.0 {
            lengths.drop_the_rest();
            break;
        }
        if !looks || !game.runners().iter().all(Runner::has_kept_its_shape) {
            continue;
        }
        let rate = wins.iter().sum::<f64>() / before;
        if game.can_repeat() {
            let changes =
                wins.iter().zip(&earlier_wins).map(|(w, e)| (w - e * (alive / before)).abs());
            if changes.sum::<f64>() >= ALIKE * rate * before {
                continue;
            }
            if rate >= CLEAR_RATE || game.runners().iter().all(Runner::rate_gives_solved_mean) {
                lengths.repeat_for_ever(&wins, rate);
                game.play(1.0 / rate, &mut wins, work)?;
                break;
            }
        }
        // The rest must be followed: a hopeless task is given up now.
        let rate = game.highest_rate(rate);
        work.foresee((work.done() - done_before) as f64 * libm::log(excess) / rate)?;
    }
    Ok(())
}
