//! The most promising places for one of a board's jumps, by a forecast of the game's length.
//!
//! For one player without extra rolls, a lone token's rolls are the game's turns. Under other rules
//! the two move together, and the search learns how, by least squares on the boards that it has
//! solved.

use std::collections::HashSet;

use ladders_engine::board::{Board, Jump, Square};
use ladders_engine::markov::Work;

use super::brief::{Design, Moments};
use super::places::{self, FreeSquares, Moved};
use super::random::Randomizer;

/// What is left of the earlier boards' weight after each new one.
const MEMORY: f64 = 0.98;
/// The same for their errors, which fall fast as the walk closes in.
const ERROR_MEMORY: f64 = 0.85;
/// Smaller relative changes of the lone token's figures than this teach little.
const SMALL_CHANGE: f64 = 0.01;
/// The weight of the first guess, that both figures change in proportion.
const GUESS: f64 = 0.05;
/// The most candidates that are kept for one jump.
pub(super) const MOST_CANDIDATES: usize = 32;
/// On a large board, starts are drawn until they make about this many places.
const SITES_TRIED: usize = 1 << 15;
const FEWEST_STARTS: usize = 8;
/// More would keep a walk to nudges, of which there are few.
const CAUTION: f64 = 0.25;

/// A board's length in the whole game's turns, and in a lone token's rolls.
#[derive(Clone, Copy)]
pub(super) struct Lengths {
    pub game: Moments,
    pub lone: Moments,
}

#[derive(Default)]
pub(super) struct Forecast {
    /// The sums of x·xᵀ and (y − x)·xᵀ, with x the lone token's relative change and y the game's.
    inputs: [Moments; 2],
    outputs: [Moments; 2],
    /// The sums of the forecasts' errors, and of their swaps' distances.
    errors: f64,
    distance: f64,
}

impl Forecast {
    /// The forecast for boards that differ a little from `known`.
    pub fn near(&self, known: Lengths) -> impl Fn(Moments) -> Moments + Sync + use<> {
        let [[a, b], [_, d]] = self.inputs;
        let (a, d) = (a + GUESS, d + GUESS);
        let determinant = a * d - b * b;
        let mut slopes = self
            .outputs
            .map(|[p, q]| [(p * d - q * b) / determinant, (q * a - p * b) / determinant]);
        slopes[0][0] += 1.0;
        slopes[1][1] += 1.0;
        let slopes = slopes.map(|row| row.map(|slope| slope * known.game[0] / known.lone[0]));
        move |lone| {
            let change = [lone[0] - known.lone[0], lone[1] - known.lone[1]];
            [0, 1].map(|i| known.game[i] + slopes[i][0] * change[0] + slopes[i][1] * change[1])
        }
    }

    /// How many turns a forecast is likely to be off for a wholly different jump.
    pub fn error(&self) -> f64 {
        if self.distance > 0.0 { self.errors / self.distance } else { 0.0 }
    }

    /// Notes how far off the forecast of a candidate was.
    pub fn judge(&mut self, known: Lengths, new: Lengths, distance: f64) {
        let error = (self.near(known)(new.lone)[0] - new.game[0]).abs();
        self.errors = ERROR_MEMORY * self.errors + error.min(known.game[0]);
        self.distance = ERROR_MEMORY * self.distance + distance;
    }

    pub fn learn(&mut self, known: Lengths, new: Lengths) {
        let x = [0, 1].map(|i| (new.lone[i] - known.lone[i]) / known.lone[0]);
        let y = [0, 1].map(|i| (new.game[i] - known.game[i]) / known.game[0]);
        // Each board counts alike, however far it lies, so that a wild one cannot swamp the rest.
        let size = x[0] * x[0] + x[1] * x[1] + (y[0] - x[0]) * (y[0] - x[0]);
        let weight = 1.0 / (size + SMALL_CHANGE * SMALL_CHANGE);
        if weight > 0.0 {
            for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                self.inputs[i][j] = MEMORY * self.inputs[i][j] + weight * x[i] * x[j];
                self.outputs[i][j] = MEMORY * self.outputs[i][j] + weight * (y[i] - x[i]) * x[j];
            }
        }
    }
}

pub(super) struct Candidate {
    pub swap: Moved,
    /// The miss as forecast, and how far off that forecast is likely to be.
    pub miss: f64,
    pub error: f64,
}

impl Candidate {
    /// Lower is better. Between equal forecasts it prefers a nudge, which is the surer.
    pub fn rank(&self) -> f64 {
        self.miss + CAUTION * self.error
    }
}

/// A jump that is taken off a board, and the squares where it is to be tried.
pub(super) struct RemovedJump {
    old: Jump,
    free_squares: FreeSquares,
    starts: Vec<Square>,
}

impl RemovedJump {
    pub fn new(design: &Design, board: &Board, old: Jump, randomizer: &mut Randomizer<'_>) -> Self {
        let free_squares = FreeSquares::new(design, board, old);
        let free =
            (1..design.size).filter(|&from| free_squares.may_start(from) && from != old.from);
        let mut starts = randomizer
            .some_of(free.collect(), (SITES_TRIED / design.size as usize).max(FEWEST_STARTS));
        starts.insert(0, old.from);
        Self { old, free_squares, starts }
    }

    /// The swaps that are forecast to miss least, best first, of those that give an untried board.
    pub fn candidates(
        &self,
        design: &Design,
        board: &Board,
        forecast: &Forecast,
        known: Lengths,
        tried: &HashSet<u64>,
        work: &mut Work<'_>,
    ) -> Option<Vec<Candidate>> {
        // On a large board, a cancel must not wait for the tables to be compiled.
        work.spend(board.jumps().len() as u64).ok()?;
        let others = board.jumps().iter().copied().filter(|&jump| jump != self.old);
        let lone = design.lone_token(Board::new(design.size, others).ok()?, work)?;
        let (key, predict, error) = (places::key(board), forecast.near(known), forecast.error());
        let (mut candidates, mut cutoff) = (Vec::<Candidate>::new(), f64::INFINITY);
        for &from in &self.starts {
            work.spend(lone.steps_to_try_jumps()).ok()?;
            for (to, moments) in lone.try_jumps(from) {
                let miss = design.miss(predict(moments));
                if miss < cutoff
                    && let Some(swap) = self.free_squares.swap(Jump::new(from, to))
                    && let candidate =
                        (Candidate { swap, miss, error: error * swap.distance(design.size) })
                    && candidate.rank() < cutoff
                    && !tried.contains(&swap.key_after(key))
                {
                    let place = candidates.partition_point(|o| o.rank() <= candidate.rank());
                    candidates.insert(place, candidate);
                    candidates.truncate(MOST_CANDIDATES);
                    cutoff = candidates.get(MOST_CANDIDATES - 1).map_or(cutoff, Candidate::rank);
                }
            }
        }
        Some(candidates)
    }
}
