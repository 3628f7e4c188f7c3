//! Plays one batch of games into a tally.
//!
//! # The plain algorithm
//!
//! A batch plays 256 games side by side, one in each *lane*. A *row* is one roll for every lane,
//! and a *burst* is the rows between two looks at which games have ended.
//!
//! ```text
//! until every game of the batch has ended:
//!     give each free lane the next game, in lane order
//!     for each row of the burst:
//!         for each lane whose game goes on:
//!             target = the mover's square + the lane's roll
//!             the mover's square = rest[target]
//!             count the turn, and the stall if it is one
//!             if that square is the goal, the game is won
//!     count the games that are won, stuck or capped, and free their lanes
//! ```
//!
//! This defines a seed's games. Idle lanes get rolls too, so a game is the same however many follow
//! it. Each is played to its end, as stopping once enough had *finished* would favour short games.
//!
//! # The tricks
//!
//! 1. **The loop over lanes is a vector** (`vector/rows.rs`). Every `if` becomes a choice between
//!    two vectors, so nothing branches on the dice. A lane whose game has ended moves on, and only
//!    stops counting. Lanes are as narrow as the board allows: 8, 16 or 32 bits.
//! 2. **`rest` is read in registers** (`simd`), whole or by the few targets that jump.
//! 3. **All lanes have the same mover**, since a burst is whole rounds. Extra rolls spoil that, and
//!    then each lane rotates its seats so that its mover is the first.
//! 4. **The usual rules have copies of the loop** that leave out all others (`vector/code.rs`).
//! 5. **Counts are bytes** (`vector/refill.rs`). Those of a long game are carried over into memory
//!    before they can overflow, which is also when the cap on rolls is looked at.
//! 6. **Most games are counted in bulk** (`short_games.rs`). Only one that is long, unfinished or
//!    may set a record is handled alone, and only then is its number worked out.
//! 7. **Detail is counted as the games are played** (`vector/detail.rs`), in the hope that all
//!    finish. If some do not, the batch is played again without counting those.

mod batch;
mod prepared;
mod record;
mod shape;
mod short_games;
mod tally_builder;
mod vector;
mod walk;

use std::ops::{ControlFlow, Range};

pub use prepared::PreparedScenario;
pub use record::GameRecord;
pub use shape::{Shape, pilot};

use crate::dice::Throw;
use crate::simulate::simd::LANES;
use crate::tally::Tally;
use batch::{Batch, Throws};
use tally_builder::{GameSet, TallyBuilder};
use vector::BatchInPlay;

/// Hears now and then how many games of a batch have ended and how many were capped, and may
/// break to cancel it.
pub type OnProgress<'a> = &'a mut dyn FnMut(u32, u64) -> ControlFlow<()>;

/// The memory in which one thread plays. Each range of games that it takes is a range of indexes
/// from 0, not empty and within one batch.
pub struct Workspace {
    throws: Throws,
    tally: TallyBuilder,
    /// Whether the last batch had games that did not finish. The next is likely to as well.
    had_unfinished: bool,
}

impl Workspace {
    pub fn new() -> Self {
        Self { throws: Throws::default(), tally: TallyBuilder::new(), had_unfinished: false }
    }

    /// Counts these games; none if cancelled.
    pub fn tally(
        &mut self,
        prepared: &PreparedScenario,
        games: Range<u64>,
        detail: bool,
        on_progress: OnProgress<'_>,
    ) -> Option<Tally> {
        let hopes_all_finish = detail && !self.had_unfinished;
        self.tally.open(prepared, &games, false);
        let left_out = hopes_all_finish.then(|| self.tally.left_out());
        let tally = self.play(prepared, &games, left_out, on_progress)?;
        self.had_unfinished = tally.finished < tally.games();
        if !detail || (hopes_all_finish && !self.had_unfinished) {
            return Some(tally);
        }
        let left_out = self.tally.left_out();
        self.tally.open(prepared, &games, false);
        self.play(prepared, &games, Some(left_out), on_progress)
    }

    /// A record of each of these games, in order; none if cancelled.
    pub fn records(
        &mut self,
        prepared: &PreparedScenario,
        games: Range<u64>,
        on_progress: OnProgress<'_>,
    ) -> Option<Vec<GameRecord>> {
        self.tally.open(prepared, &games, true);
        if !prepared.is_unplayable() {
            self.play(prepared, &games, None, on_progress)?;
        }
        self.tally.records.take()
    }

    /// Plays into the open tally. Given a set of games, it counts the detail of all others.
    fn play(
        &mut self,
        prepared: &PreparedScenario,
        games: &Range<u64>,
        detail_without: Option<GameSet>,
        on_progress: OnProgress<'_>,
    ) -> Option<Tally> {
        let batch = Batch::up_to(prepared, games.end - 1, &mut self.throws);
        let mut in_play = BatchInPlay::new(batch, &mut self.tally, detail_without);
        let played = in_play.play(on_progress);
        let detail = in_play.into_detail();
        let tally = self.tally.close();
        played.continue_value()?;
        Some(Tally {
            detail: detail.map(|detail| detail.finish(&prepared.scenario, &tally)),
            ..tally
        })
    }

    /// The throws of the game with this index. The kernel plays up to its start, to find its lane.
    pub fn throws(&mut self, prepared: &PreparedScenario, game: u64) -> Vec<Throw> {
        if prepared.is_unplayable() {
            return Vec::new();
        }
        self.tally.open(prepared, &(game - game % prepared.shape.batch..game + 1), false);
        let batch = Batch::up_to(prepared, game, &mut self.throws).marking_alike();
        let (batch, lane) = BatchInPlay::new(batch, &mut self.tally, None).start_last_game();
        let throws = walk::throws_of_game(batch, lane);
        self.tally.close();
        throws
    }

    /// Throws at least `rolls` rolls of the scenario's dice and plays nothing: the floor under a
    /// kernel's time. Gives the number thrown.
    pub fn throw_only(&mut self, prepared: &PreparedScenario, rolls: u64) -> u64 {
        let mut batch = Batch::up_to(prepared, 0, &mut self.throws);
        let in_burst = (prepared.shape.burst * LANES) as u64;
        for _ in 0..rolls.div_ceil(in_burst) {
            std::hint::black_box(&mut batch).next_burst();
        }
        rolls.next_multiple_of(in_burst)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulate::simd::backends_to_test;
    use crate::{Board, Scenario};

    #[test]
    fn playing_a_batch_allocates_nothing() {
        let bare = |size| Board::new(size, [(5, 2)]).unwrap();
        let backends = backends_to_test();
        for (board, flags) in [
            (Board::classic(), "--players 4"),
            (Board::classic(), "--dice 2d6 --again doubles --capture yes --max-rolls 300"),
            (bare(2_000), "--dice weights:1:2.001 --enter 2"),
            (bare(70_000), "--dice d2 --players 1"),
        ] {
            let scenario = Scenario::new(board, flags.parse().unwrap()).unwrap();
            for &backend in &backends {
                let prepared = PreparedScenario::new(&scenario, 1, backend);
                let (mut workspace, go_on) =
                    (Workspace::new(), &mut |_, _| ControlFlow::Continue(()));
                // A thread's first batch makes room for the rolls and the longest games.
                workspace.tally(&prepared, 0..1, false, go_on).unwrap();
                workspace.tally.open(&prepared, &(0..600), false);
                let batch = Batch::up_to(&prepared, 599, &mut workspace.throws);
                let detail = Some(workspace.tally.left_out());
                let mut in_play = BatchInPlay::new(batch, &mut workspace.tally, detail);
                let counted =
                    allocation_counter::measure(|| assert!(in_play.play(go_on).is_continue()));
                assert_eq!(counted.count_total, 0, "{flags} on {backend:?}");
                assert_eq!(workspace.tally.close().games(), 600);
            }
        }
    }
}
