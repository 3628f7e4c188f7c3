//! The most promising places for one of a board's jumps.

use std::collections::HashSet;

use super::draft::{self, Drafter, Room, Swap};
use super::lone::Lone;
use super::{Design, Moments};
use crate::board::{Board, Jump, Square};
use crate::exact::work::Work;

/// The most offers that are kept for one jump.
pub(super) const MOST_OFFERS: usize = 32;
/// On a large board, starts are drawn until they make about this many places.
const PLACES: usize = 1 << 15;
const FEWEST_STARTS: usize = 8;

pub(super) struct Offer {
    pub swap: Swap,
    /// As forecast.
    pub miss: f64,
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
        forecast: impl Fn(Moments) -> Moments,
        tried: &HashSet<u64>,
        work: &mut Work<'_>,
    ) -> Option<Vec<Offer>> {
        // On a large board, a cancel must not wait for the tables to be compiled.
        work.spend(board.jumps().len() as u64).ok()?;
        let others = board.jumps().iter().copied().filter(|&jump| jump != self.old);
        let lone = Lone::new(design, Board::new(design.size, others).ok()?, work)?;
        let key = draft::key(board);
        let (mut offers, mut bar) = (Vec::<Offer>::new(), f64::INFINITY);
        for &from in &self.starts {
            work.spend(lone.steps_a_start()).ok()?;
            lone.price(from, |to, moments| {
                let miss = design.miss(forecast(moments));
                if miss < bar
                    && let Some(swap) = self.room.swap(Jump::new(from, to))
                    && !tried.contains(&swap.key_after(key))
                {
                    offers.insert(
                        offers.partition_point(|offer| offer.miss <= miss),
                        Offer { swap, miss },
                    );
                    offers.truncate(MOST_OFFERS);
                    bar = offers.get(MOST_OFFERS - 1).map_or(bar, |last| last.miss);
                }
            });
        }
        Some(offers)
    }
}
