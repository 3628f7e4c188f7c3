//! The most promising places for one of a board's jumps.

use std::collections::HashSet;

use ladders_engine::board::{Board, Jump, Square};
use ladders_engine::markov::Work;

use super::forecast::Forecast;
use super::lone::Lone;
use super::places::FreeSquares;
use super::random::{self, Randomizer};
use super::trial::Figures;
use super::{Design, Moved};

/// The most candidates that are kept for one jump.
pub(super) const MOST_CANDIDATES: usize = 32;
/// On a large board, starts are drawn until they make about this many places.
const PLACES: usize = 1 << 15;
const FEWEST_STARTS: usize = 8;
/// More would keep a walk to nudges, of which there are few.
const CAUTION: f64 = 0.25;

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
        let mut starts =
            randomizer.some_of(free.collect(), (PLACES / design.size as usize).max(FEWEST_STARTS));
        starts.insert(0, old.from);
        Self { old, free_squares, starts }
    }

    /// The swaps that are forecast to miss least, best first, of those that give an untried board.
    pub fn candidates(
        &self,
        design: &Design,
        board: &Board,
        forecast: &Forecast,
        known: Figures,
        tried: &HashSet<u64>,
        work: &mut Work<'_>,
    ) -> Option<Vec<Candidate>> {
        // On a large board, a cancel must not wait for the tables to be compiled.
        work.spend(board.jumps().len() as u64).ok()?;
        let others = board.jumps().iter().copied().filter(|&jump| jump != self.old);
        let lone = Lone::new(design, Board::new(design.size, others).ok()?, work)?;
        let (key, predict, error) = (random::key(board), forecast.near(known), forecast.error());
        let (mut candidates, mut cutoff) = (Vec::<Candidate>::new(), f64::INFINITY);
        for &from in &self.starts {
            work.spend(lone.steps_to_try_jumps()).ok()?;
            lone.try_jumps(from, |to, moments| {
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
            });
        }
        Some(candidates)
    }
}
