//! What the solver takes on, judged from sizes alone.

use std::collections::BTreeMap;

use super::chain::BUILDING;
use crate::board::Chains;
use crate::dice::Chance;
use crate::markov::{MAX_EDGES, MAX_FILL, MAX_STATES, MAX_WORK, SolveError};
use crate::rules::Capture;
use crate::scenario::{Machine, Setup};

/// The edges times the turns that crossing the board takes, where the game must be followed.
const MAX_CROSSING: u64 = 1_000_000_000;
/// The steps for a distribution, once the means are known.
pub const DISTRIBUTION_WORK: u64 = 4_000_000_000;
/// The steps for a try at something that is likely to be out of reach.
pub const BRIEF_WORK: u64 = 100_000_000;

/// Without capture, a board of up to this many squares is always cheap to solve.
const SMALL_BOARD: u32 = 256;
/// A step of the solver takes about as long as this many simulated rolls, and "cheap" is half.
const ROLLS_A_STEP: f64 = 6.0;
/// A game is typically followed for this many crossings of the board.
const CROSSINGS: f64 = 5.0;

/// How a scenario is solved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Only one token ever moves.
    Lone,
    /// The tokens do not affect each other.
    Race,
    /// A state holds every token.
    Joint,
}

/// Whether a scenario is within the solver's limits on size. It builds nothing, so it can judge
/// a whole grid at once.
pub fn fits(setup: &Setup) -> Result<(), SolveError> {
    let sizes = Sizes::of(setup);
    sizes.fit(sizes.method)
}

/// Upper bounds on a scenario's chain. They are floats because they can be astronomical.
pub struct Sizes {
    pub method: Method,
    /// The states of one token.
    pub states: f64,
    pub rolls: f64,
    pub fill: f64,
    squares: u32,
    keys_of_one: f64,
    resting_squares: f64,
    players: u32,
    /// The rolls that take a token over the board if it meets no jump.
    crossing: f64,
}

impl Sizes {
    pub fn of(setup: &Setup) -> Self {
        let (board, rules) = (setup.board(), setup.rules());
        let sets: Vec<Vec<bool>> = rules
            .dice_sets()
            .map(|dice| dice.rolls().into_iter().map(|roll| rules.earns(dice, roll)).collect())
            .collect();
        let rolls = sets.iter().map(Vec::len).fold(0, usize::max);
        let earning = sets.iter().flatten().filter(|&&earns| earns).count();
        let ranges = Machine::ranges(board, rules);
        let first_turn_is_endless = sets.iter().flatten().all(|&earns| earns)
            && rules.again_limit.is_none()
            && rules.again_on_stay
            && ranges.misses == 1
            && rules.finisher_count() == 1;
        let method = match rules.players {
            1 => Method::Lone,
            _ if first_turn_is_endless => Method::Lone,
            _ if rules.has_capture() => Method::Joint,
            _ => Method::Race,
        };

        let is_sure = |chance| chance == Chance::ALWAYS;
        let has_chances = !is_sure(rules.ladder_chance) || !is_sure(rules.snake_chance);
        let rests_on_jumps = rules.chains == Chains::Once
            || has_chances
            || ranges.shields > 1
            || !rules.end.takes_jump();
        let passed = if rests_on_jumps { 0 } else { board.jumps().len() as u32 };
        let put_there = rules.positions.as_ref().map_or(0, |_| rules.players) + rules.start;
        let squares = (board.size() - passed + put_there).min(board.size());
        // A penalty or a swap can leave a token with turns to miss on any square, and a capture on
        // the start square.
        let misses = board.layout().miss_turns.iter().map(|&(_, turns)| turns).sum::<u32>();
        let misses = if rules.capture == Capture::Swap || rules.again_penalty.missed_turns() > 0 {
            squares * (ranges.misses - 1)
        } else if rules.has_capture() {
            misses + ranges.misses - 1
        } else {
            misses
        };
        let home = u32::from(rules.finisher_count() > 1);
        let resting_squares =
            f64::from(squares + misses) * f64::from(ranges.shields) + f64::from(home);
        // Under `undo` a state also holds where the turn began.
        let landings_earn = rules.again_on_ladder || !board.layout().roll_again.is_empty();
        let branches = if has_chances { 2 * rolls } else { rolls };
        let going_on = if landings_earn || has_chances { branches } else { earning };
        let branching = if ranges.has_origin { going_on as f64 } else { 1.0 };
        let origins =
            std::iter::successors(Some(1.0), |n| Some(resting_squares.min(n * branching)));
        let in_turn: f64 = origins.take(rules.again_limit.unwrap_or(1) as usize).sum();

        // Snakes that end on one square share their entries; the jumps come in order of start.
        let snakes = board.jumps().iter().filter(|jump| !jump.is_ladder());
        let spans: BTreeMap<u32, u32> = snakes.map(|jump| (jump.to, jump.from - jump.to)).collect();
        let faces = rules.dice.faces().iter();
        let pips: f64 = faces.map(|face| f64::from(face.value) * face.weight as f64).sum();
        let mean_total = f64::from(rules.dice.count()) * pips / rules.dice.total_weight() as f64;
        Self {
            method,
            states: resting_squares * in_turn,
            rolls: branches as f64,
            fill: spans.into_values().map(f64::from).sum::<f64>()
                * in_turn
                * f64::from(ranges.shields),
            squares: board.size(),
            keys_of_one: ranges.between_turns() as f64,
            resting_squares,
            players: rules.players,
            crossing: (f64::from(board.size()) / mean_total.max(1.0)).max(1.0),
        }
    }

    pub fn with_players(self, players: u32) -> Self {
        Self { players, ..self }
    }

    pub fn fit(&self, method: Method) -> Result<(), SolveError> {
        let at_most = |needed: f64, limit: u64, what| {
            if needed <= limit as f64 { Ok(()) } else { Err(SolveError::TooLarge { what, limit }) }
        };
        let states = self.states_by(method);
        if method == Method::Joint {
            // A state's key must also fit a word: that bites only if nearly all squares are jumps.
            let keys = (0..=self.players).fold(100.0, |keys, _| keys * self.keys_of_one);
            let states = if keys < u64::MAX as f64 { states } else { keys };
            at_most(states, MAX_STATES, "positions of all the tokens together")?;
        }
        at_most(states, MAX_STATES, "states (squares times the stages of a turn)")?;
        at_most(states * self.rolls, MAX_EDGES, "moves (positions times different rolls)")?;
        at_most(self.fill, MAX_FILL, "squares passed over by snakes")?;
        if method == Method::Lone {
            return Ok(());
        }
        let what = "moves times rolls to cross the board, with several players";
        at_most(states * self.rolls * self.crossing, MAX_CROSSING, what)
    }

    /// The steps that cost little beside playing `games`; none if solving is likely to take more.
    pub fn allowance(&self, games: u64) -> Option<u64> {
        let rolls = games as f64 * self.crossing * f64::from(self.players);
        let allowance = (rolls / ROLLS_A_STEP).min(MAX_WORK as f64) as u64;
        if self.squares <= SMALL_BOARD && self.method != Method::Joint {
            return Some(allowance.max(DISTRIBUTION_WORK));
        }
        let sweeps = match self.method {
            Method::Lone => 0.0,
            Method::Race => CROSSINGS * self.crossing,
            Method::Joint => CROSSINGS * self.crossing * f64::from(self.players),
        };
        let per_roll = self.states_by(self.method) * (BUILDING as f64 + sweeps) + 2.0 * self.fill;
        // The estimate is rough, and work that is given up is wasted.
        if per_roll * self.rolls > allowance as f64 {
            return None;
        }
        Some(MAX_WORK.min(4 * allowance))
    }

    fn states_by(&self, method: Method) -> f64 {
        let others = if method == Method::Joint { self.players - 1 } else { 0 };
        (0..others).fold(self.states, |states, _| states * self.resting_squares)
    }
}
