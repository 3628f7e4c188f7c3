//! The most promising places for one of a board's jumps.

use std::collections::HashSet;

use super::Design;
use super::draft::{self, Drafter, Room, Swap};
use super::forecast::Forecast;
use super::lone::Lone;
use super::trial::Figures;
use crate::board::{Board, Jump, Square};
use crate::exact::work::Work;

/// The most offers that are kept for one jump.
pub(super) const MOST_OFFERS: usize = 32;
/// On a large board, starts are drawn until they make about this many places.
const PLACES: usize = 1 << 15;
const FEWEST_STARTS: usize = 8;
/// More would keep a walk to nudges, of which there are few.
const CAUTION: f64 = 0.25;

pub(super) struct Offer {
    pub swap: Swap,
    /// The miss as forecast, and how far off that forecast is likely to be.
    pub miss: f64,
    pub doubt: f64,
}

impl Offer {
    /// Lower is better. Between equal forecasts it prefers a nudge, which is the surer.
    pub fn rank(&self) -> f64 {
        self.miss + CAUTION * self.doubt
    }
}

/// A jump that is lifted off a board, and the squares where it is to be tried.
pub(super) struct Lifted {
    old: Jump,
    room: Room,
    starts: Vec<Square>,
}

impl Lifted {
    pub fn new(design: &Design, board: &Board, old: Jump, drafter: &mut Drafter<'_>) -> Self {
        let room = Room::new(design, board, old);
        let free = (1..design.size).filter(|&from| room.may_start(from) && from != old.from);
        let mut starts =
            drafter.some_of(free.collect(), (PLACES / design.size as usize).max(FEWEST_STARTS));
        starts.insert(0, old.from);
        Self { old, room, starts }
    }

    /// The swaps that are forecast to miss least, best first, of those that give an untried board.
    pub fn offers(
        &self,
        design: &Design,
        board: &Board,
        forecast: &Forecast,
        known: Figures,
        tried: &HashSet<u64>,
        work: &mut Work<'_>,
    ) -> Option<Vec<Offer>> {
        // On a large board, a cancel must not wait for the tables to be compiled.
        work.spend(board.jumps().len() as u64).ok()?;
        let others = board.jumps().iter().copied().filter(|&jump| jump != self.old);
        let lone = Lone::new(design, Board::new(design.size, others).ok()?, work)?;
        let (key, foresee, error) = (draft::key(board), forecast.near(known), forecast.error());
        let (mut offers, mut bar) = (Vec::<Offer>::new(), f64::INFINITY);
        for &from in &self.starts {
            work.spend(lone.steps_a_start()).ok()?;
            lone.price(from, |to, moments| {
                let miss = design.miss(foresee(moments));
                if miss < bar
                    && let Some(swap) = self.room.swap(Jump::new(from, to))
                    && let offer = (Offer { swap, miss, doubt: error * swap.novelty(design.size) })
                    && offer.rank() < bar
                    && !tried.contains(&swap.key_after(key))
                {
                    let place = offers.partition_point(|o| o.rank() <= offer.rank());
                    offers.insert(place, offer);
                    offers.truncate(MOST_OFFERS);
                    bar = offers.get(MOST_OFFERS - 1).map_or(bar, Offer::rank);
                }
            });
        }
        Some(offers)
    }
}
