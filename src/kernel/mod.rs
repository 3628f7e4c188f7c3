//! Plays one batch of games into a tally.
//!
//! A batch starts its games in lane order at the ends of bursts, and plays every one to its end:
//! stopping once enough had *finished* would favour short games. Since idle lanes get dice too, a
//! game is the same however many games follow it.

mod ledger;
mod observers;
mod ordinary;
mod prepared;
mod shape;
mod vector;
mod walk;

use std::ops::{ControlFlow, Range};

use bytemuck::zeroed_box;

pub use observers::GameRecord;
pub(crate) use prepared::PreparedScenario;
pub(crate) use shape::Shape;

use crate::dice::Throw;
use crate::rules::Again;
use crate::stream::{Burst, Stream};
use crate::tally::Tally;
use ledger::Ledger;
use observers::{Inspector, Recorder, Replay};

/// Hears now and then how many games of a batch have ended and how many were capped, and may
/// break to cancel it.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(u32, u64) -> ControlFlow<()>;

struct Pulse<'a> {
    watch: Watch<'a>,
    bursts: u32,
}

impl<'a> Pulse<'a> {
    /// At most some milliseconds of play, even with 64 players and capture.
    const BURSTS_BETWEEN_CALLS: u32 = 128;

    fn new(watch: Watch<'a>) -> Self {
        Self { watch, bursts: 0 }
    }

    #[inline(always)]
    fn beat(&mut self, ended: u32, capped: u64) -> ControlFlow<()> {
        self.bursts = (self.bursts + 1) % Self::BURSTS_BETWEEN_CALLS;
        if self.bursts == 0 { (self.watch)(ended, capped) } else { ControlFlow::Continue(()) }
    }
}

/// What a kernel is given.
struct Batch<'a> {
    prepared: &'a PreparedScenario,
    stream: Stream<'a>,
    burst: &'a mut Burst,
    /// The first row of `burst` that has not been played.
    next_row: usize,
    games: u32,
}

impl<'a> Batch<'a> {
    /// The batch that holds `last_game`, an index from 0, played up to that game.
    fn up_to(prepared: &'a PreparedScenario, last_game: u64, burst: &'a mut Burst) -> Self {
        let (number, place) = (last_game / prepared.shape.batch, last_game % prepared.shape.batch);
        let stream = Stream::new(&prepared.thrower, prepared.backend, &prepared.key, number);
        Self { prepared, stream, burst, next_row: prepared.shape.throw, games: place as u32 + 1 }
    }

    /// The rows of the next burst, thrown now if need be.
    #[inline]
    fn next_burst(&mut self, mark_alike: bool) -> Range<usize> {
        let shape = self.prepared.shape;
        if self.next_row == shape.throw {
            self.stream.throw(self.burst, shape.throw, mark_alike);
            self.next_row = 0;
        }
        self.next_row += shape.burst;
        self.next_row - shape.burst..self.next_row
    }
}

/// The memory in which one thread plays. Each range of games that it takes is a range of indexes
/// from 0, not empty and within one batch.
pub(crate) struct Workspace {
    burst: Box<Burst>,
    ledger: Ledger,
    vector: Box<vector::Memory>,
}

impl Workspace {
    pub fn new() -> Self {
        Self { burst: zeroed_box(), ledger: Ledger::new(), vector: zeroed_box() }
    }

    /// Counts these games; none if cancelled. Detail takes a second pass over the same games.
    pub fn tally(
        &mut self,
        prepared: &PreparedScenario,
        games: Range<u64>,
        detail: bool,
        watch: Watch<'_>,
    ) -> Option<Tally> {
        let played = self.play(prepared, games.clone(), watch);
        let mut tally = self.ledger.close(prepared.scenario.setup().has_extra_rolls());
        played.continue_value()?;
        if detail {
            let mut inspector = Inspector::new(&prepared.scenario, &self.ledger);
            let batch = Batch::up_to(prepared, games.end - 1, &mut self.burst);
            walk::play(batch, &mut inspector, &mut Pulse::new(watch)).continue_value()?;
            tally.detail = Some(inspector.into_detail());
        }
        Some(tally)
    }

    fn play(
        &mut self,
        prepared: &PreparedScenario,
        games: Range<u64>,
        watch: Watch<'_>,
    ) -> ControlFlow<()> {
        let rules = prepared.scenario.rules();
        let skipped = games.start % prepared.shape.batch;
        self.ledger.open(rules.players, rules.max_rolls, games.start - skipped + 1, skipped as u32);
        let batch = Batch::up_to(prepared, games.end - 1, &mut self.burst);
        let (ledger, pulse) = (&mut self.ledger, &mut Pulse::new(watch));
        match &prepared.tables {
            // Only the walk can leave out the games that an earlier run has counted.
            Some(tables) if skipped == 0 => {
                vector::play(batch, tables, &mut self.vector, ledger, pulse)
            }
            _ => walk::play(batch, ledger, pulse),
        }
    }

    /// A record of each of these games, in order; none if cancelled.
    pub fn records(
        &mut self,
        prepared: &PreparedScenario,
        games: Range<u64>,
        watch: Watch<'_>,
    ) -> Option<Vec<GameRecord>> {
        let skipped = games.start % prepared.shape.batch;
        let numbers = games.start - skipped + 1..=games.end;
        let mut records: Vec<GameRecord> = numbers.map(GameRecord::unplayable).collect();
        if !prepared.is_unplayable() {
            let mut recorder = Recorder { records: &mut records };
            let batch = Batch::up_to(prepared, games.end - 1, &mut self.burst);
            walk::play(batch, &mut recorder, &mut Pulse::new(watch)).continue_value()?;
        }
        records.drain(..skipped as usize);
        Some(records)
    }

    /// The throws of the game with this index.
    pub fn throws(&mut self, prepared: &PreparedScenario, game: u64) -> Vec<Throw> {
        let batch = Batch::up_to(prepared, game, &mut self.burst);
        let mut replay = Replay::of(batch.games - 1);
        if !prepared.is_unplayable() {
            let never_cancel = &mut |_, _| ControlFlow::Continue(());
            // It breaks as soon as the game has ended.
            let _ = walk::play(batch, &mut replay, &mut Pulse::new(never_cancel));
        }
        replay.throws
    }

    /// Throws at least `rolls` rolls of the prepared's dice and plays nothing: the floor under a
    /// kernel's time. Gives the number thrown.
    pub fn throw_only(&mut self, prepared: &PreparedScenario, rolls: u64) -> u64 {
        let mut batch = Batch::up_to(prepared, 0, &mut self.burst);
        let mark_alike = prepared.scenario.rules().again == Again::Doubles;
        let in_burst = (prepared.shape.burst * crate::stream::LANES) as u64;
        for _ in 0..rolls.div_ceil(in_burst) {
            std::hint::black_box(&mut batch).next_burst(mark_alike);
        }
        rolls.next_multiple_of(in_burst)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Backend, Kernel};
    use crate::{Board, Scenario};

    #[test]
    fn playing_a_batch_allocates_nothing() {
        let bare = |size| Board::new(size, [(5, 2)]).unwrap();
        for (board, flags) in [
            (Board::classic(), "--players 4"),
            (Board::classic(), "--dice 2d6 --again doubles --capture yes --max-rolls 300"),
            (bare(2_000), "--dice weights:1:2.001 --enter 2"),
            (bare(70_000), "--dice d2 --players 1"),
        ] {
            let scenario = Scenario::new(board, flags.parse().unwrap()).unwrap();
            for backend in Kernel::available().into_iter().filter_map(Backend::of) {
                let (prepared, mut workspace) =
                    (PreparedScenario::new(&scenario, 1, backend), Workspace::new());
                let go_on = &mut |_, _| ControlFlow::Continue(());
                // A thread's first batch makes room for the longest games.
                workspace.tally(&prepared, 0..1, false, go_on).unwrap();
                let counted = allocation_counter::measure(|| {
                    assert!(workspace.play(&prepared, 0..600, go_on).is_continue());
                });
                assert_eq!(counted.count_total, 0, "{flags} on {backend:?}");
                assert_eq!(workspace.ledger.close(true).games(), 600);
            }
        }
    }
}
