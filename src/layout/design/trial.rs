//! One board, put to the solver.

use std::cmp::Ordering;

use ladders_engine::board::{Board, Square};
use ladders_engine::exact::{self, SolveError};
use ladders_engine::progress::Monitor;
use ladders_engine::scenario::Scenario;

use super::judge::{Judge, Shortfall};
use super::lone::Lone;
use super::{Closest, Design, Moments};
use crate::layout::solving::{count_steps, solve_means};

/// Building and checking a board costs about this many steps for each square and roll,
const BUILDING: u64 = 30;
/// and this many whatever its size.
const OVERHEAD: u64 = 5_000;
/// Following a game can take as long as the game does. So where a lone token takes this many times
/// the wanted turns and the squares, the solver gets only this many times the work so far.
const FAR_TOO_LONG: f64 = 100.0;
const BRIEF_TRY: u64 = 10;

/// A board's length in the whole game's turns, and in a lone token's rolls.
#[derive(Clone, Copy)]
pub(super) struct Figures {
    pub game: Moments,
    pub lone: Moments,
}

pub(super) struct Trial {
    pub board: Board,
    /// If a token can reach a trap, all the traps that it could rest on. Such a board is not
    /// solved.
    pub traps: Vec<Square>,
    /// The solver's answer.
    solved: Option<Result<Moments, SolveError>>,
    /// What the walk steers by: that answer, or a guess for a board that is far too long.
    game: Option<Moments>,
    lone: Option<Moments>,
    miss: f64,
    /// Unknown where there are no requirements.
    pub shortfall: Shortfall,
    pub steps: u64,
}

impl Trial {
    pub fn new(design: &Design, board: Board, limit: u64, monitor: &Monitor) -> Self {
        let scenario = Scenario::new(board.clone(), design.rules.clone());
        let rolls = scenario.as_ref().map_or(1, |scenario| scenario.rolls().len() as u64);
        let steps = OVERHEAD + BUILDING * u64::from(design.size) * rolls;
        // Best play is refused where a token is not sure to finish.
        let traps = scenario.as_ref().map_or_else(|_| vec![design.size - 1], traps);
        let (miss, shortfall) = (f64::INFINITY, Shortfall::UNKNOWN);
        let mut trial =
            Self { board, traps, solved: None, game: None, lone: None, miss, shortfall, steps };
        let (Ok(scenario), Some(turns), []) = (scenario, design.turns, &trial.traps[..]) else {
            return trial;
        };

        let (lone, lone_steps) =
            count_steps(monitor, limit, |work| Lone::new(design, trial.board.clone(), work));
        trial.lone = lone.map(|lone| lone.moments());
        let too_long = FAR_TOO_LONG * turns.max(design.size.into());
        let guess = trial.lone.filter(|[rolls, _]| *rolls > too_long);
        let limit = guess.map_or(limit, |_| limit.min(BRIEF_TRY * (steps + lone_steps)));
        let (solution, solving) = solve_means(monitor, &scenario, false, limit);
        let moments = solution.map(|solution| solution.turns_mean.zip(solution.turns_sd));
        trial.solved = moments.map(|moments| moments.map(Into::into)).transpose();
        trial.game = trial.confirmed().or(guess);
        trial.miss = trial.game.map_or(miss, |game| design.miss(game));
        trial.steps += solving + lone_steps;
        trial
    }

    /// Holds it to the requirements too, unless it has a trap or was too long to solve.
    pub fn judged(mut self, judge: Option<&Judge>, cutoff: Shortfall) -> Self {
        let is_sound = self.traps.is_empty() && !matches!(self.solved, Some(Err(_)));
        if let Some(judge) = judge.filter(|_| is_sound) {
            let verdict = judge.verdict(&self.board, cutoff);
            (self.shortfall, self.traps) = (verdict.shortfall, verdict.traps);
            self.steps = self.steps.saturating_add(verdict.steps);
        }
        self
    }

    pub fn confirmed(&self) -> Option<Moments> {
        self.solved.clone()?.ok()
    }

    /// Why there is nothing to steer by, on a board without traps.
    pub fn refusal(&self) -> Option<SolveError> {
        self.solved.clone()?.err().filter(|_| self.game.is_none())
    }

    pub fn figures(&self) -> Option<Figures> {
        Some(Figures { game: self.game?, lone: self.lone? })
    }

    pub fn closest(&self) -> Option<Closest> {
        let [turns_mean, turns_sd] = self.confirmed()?;
        let (board, findings, moves) = (self.board.clone(), Vec::new(), Vec::new());
        Some(Closest { board, turns_mean, turns_sd, miss: self.miss, findings, moves })
    }

    /// Lower is better: fewer traps first, then a smaller shortfall, then a smaller miss.
    pub fn score(&self) -> (usize, Shortfall, f64) {
        (self.traps.len(), self.shortfall, self.miss)
    }

    pub fn rank(&self, other: &Self) -> Ordering {
        self.score().partial_cmp(&other.score()).unwrap_or(Ordering::Equal)
    }
}

/// Those out of reach count too, or clearing the first wall of snakes would look like a step back.
pub(super) fn traps(scenario: &Scenario) -> Vec<Square> {
    // A square may be a trap only once the shields are spent.
    if scenario.rules().shields.iter().any(|&shields| shields > 0) {
        return exact::check(scenario).traps;
    }
    let (board, starts) = (scenario.board(), scenario.rules().starting_squares());
    let can_rest = |square: &Square| board.jump_from(*square).is_none() || starts.contains(square);
    let traps: Vec<Square> =
        (0..=board.size()).filter(|&s| scenario.is_trap(s)).filter(can_rest).collect();
    if traps.is_empty() || exact::check(scenario).traps.is_empty() { Vec::new() } else { traps }
}
