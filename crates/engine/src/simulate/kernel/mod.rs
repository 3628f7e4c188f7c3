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
//! 1. **The loop over lanes is a vector** (`rows.rs`). Every `if` becomes a choice between
//!    two vectors, so nothing branches on the dice. A lane whose game has ended moves on, and only
//!    stops counting. Lanes are as narrow as the board allows: 8, 16 or 32 bits.
//! 2. **`rest` is read in registers** (`simd`), whole or by the few targets that jump.
//! 3. **All lanes have the same mover**, since a burst is whole rounds. Extra rolls spoil that, and
//!    then each lane rotates its seats so that its mover is the first.
//! 4. **The usual rules have copies of the loop** that leave out all others (`code.rs`).
//! 5. **Counts are bytes** (`refill.rs`). Those of a long game are carried over into memory
//!    before they can overflow, which is also when the cap on rolls is looked at.
//! 6. **Most games are counted in bulk** (`tally_builder.rs`). Only one that is long, unfinished or
//!    may set a record is handled alone, and only then is its number worked out.
//! 7. **Detail is counted as the games are played** (`detail.rs`), in the hope that all
//!    finish. If some do not, the batch is played again without counting those.
//!
//! Paired games use the same loop over rows, and differ in which rows they get (`paired.rs`).

mod code;
mod detail;
mod features;
mod paired;
mod play;
mod refill;
mod rows;
mod rules;
mod square_counts;
mod state;
mod step;
mod stuck;
mod tally_builder;
mod throws;

use std::ops::Range;

pub(super) use paired::{Comparison, Lineup, throws_of_paired_game};
pub use tally_builder::GameRecord;
pub(super) use throws::{MAX_BATCH, Shape, pilot};

use super::simd::{Backend, LANES};
use super::stream::{Key, Stream};
use crate::dice::Throw;
use crate::game::Position;
use crate::scenario::Scenario;
use crate::tally::Tally;
use play::{GamesInPlay, OnProgress, VectorScenario, Walk};
use tally_builder::{GameSet, TallyBuilder};
use throws::{BatchDice, Throws};

/// What every batch of a scenario shares, when it is played alone.
pub(super) struct PreparedScenario {
    pub shape: Shape,
    vector: VectorScenario,
    key: Key,
    backend: Backend,
}

impl PreparedScenario {
    pub fn new(scenario: &Scenario, seed: u64, backend: Backend) -> Self {
        let fingerprint = scenario.setup().fingerprint();
        let shape = Shape::of(scenario, fingerprint);
        let vector = VectorScenario::new(scenario, shape.burst, backend);
        Self { shape, vector, key: Key::new(seed, fingerprint), backend }
    }

    pub fn count_landings(&mut self, are_counted: bool) {
        self.vector.rules.counts_landings = are_counted;
    }

    pub fn scenario(&self) -> &Scenario {
        self.vector.scenario()
    }

    /// The dice of the batch that holds the game with this index.
    fn dice<'a>(&'a self, game: u64, marks_alike: bool, throws: &'a mut Throws) -> BatchDice<'a> {
        let stream = Stream::of_batch(self.backend, &self.key, game / self.shape.batch);
        BatchDice::new(&self.vector.samplers, self.shape, stream, marks_alike, throws)
    }

    /// How many games its batch has up to the one with this index, that one included.
    fn games_up_to(&self, game: u64) -> u32 {
        (game % self.shape.batch) as u32 + 1
    }
}

/// The memory in which one thread plays. Each range of games that it takes is a range of indexes
/// from 0 and not empty. It lies within one batch or, for a lineup, within [`MAX_BATCH`] games of
/// the start of its first group.
pub(super) struct Workspace {
    throws: Throws,
    /// One for a scenario alone, and one for each of a lineup.
    builders: Vec<TallyBuilder>,
    /// Whether the last batch had games that did not finish. The next is likely to as well.
    had_unfinished: bool,
}

impl Workspace {
    pub fn new() -> Self {
        let builders = vec![TallyBuilder::new()];
        Self { throws: Throws::default(), builders, had_unfinished: false }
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
        self.open(prepared, &games, false);
        let left_out = hopes_all_finish.then(|| self.builders[0].left_out());
        let tally = self.play(prepared, &games, left_out, on_progress)?;
        self.had_unfinished = tally.finished < tally.games();
        if !detail || (hopes_all_finish && !self.had_unfinished) {
            return Some(tally);
        }
        let left_out = self.builders[0].left_out();
        self.open(prepared, &games, false);
        self.play(prepared, &games, Some(left_out), on_progress)
    }

    /// The same for each scenario of a lineup that is tallied.
    pub fn tally_paired(
        &mut self,
        lineup: &Lineup,
        games: Range<u64>,
        on_progress: OnProgress<'_>,
    ) -> Option<Vec<Tally>> {
        lineup.tally(&mut self.builders, games, on_progress)
    }

    /// A record of each of these games, in order; none if cancelled.
    pub fn records(
        &mut self,
        prepared: &PreparedScenario,
        games: Range<u64>,
        on_progress: OnProgress<'_>,
    ) -> Option<Vec<GameRecord>> {
        self.open(prepared, &games, true);
        if !prepared.scenario().is_unplayable() {
            self.play(prepared, &games, None, on_progress)?;
        }
        self.builders[0].records.take()
    }

    /// The same for a lineup of one scenario.
    pub fn records_paired(
        &mut self,
        lineup: &Lineup,
        games: Range<u64>,
        on_progress: OnProgress<'_>,
    ) -> Option<Vec<GameRecord>> {
        lineup.records(&mut self.builders, games, on_progress)
    }

    fn open(&mut self, prepared: &PreparedScenario, games: &Range<u64>, keeps_records: bool) {
        let earlier = games.start % prepared.shape.batch;
        self.builders[0].open(&prepared.vector.rules, games, earlier, keeps_records);
    }

    /// Plays into the open tally. Given a set of games, it counts the detail of all others.
    fn play(
        &mut self,
        prepared: &PreparedScenario,
        games: &Range<u64>,
        detail_without: Option<GameSet>,
        on_progress: OnProgress<'_>,
    ) -> Option<Tally> {
        let (vector, last) = (&prepared.vector, games.end - 1);
        let mut dice = prepared.dice(last, vector.rules.needs_alike(), &mut self.throws);
        let builder = &mut self.builders[0];
        let mut in_play =
            GamesInPlay::new(vector, prepared.games_up_to(last), builder, detail_without);
        let played = in_play.play_batch(&mut dice, on_progress);
        let tally = in_play.into_tally();
        played.is_continue().then_some(tally)
    }

    /// The throws of the game with this index. The kernel plays up to its start, to find its lane.
    pub fn throws(mut self, prepared: &PreparedScenario, game: u64) -> Vec<Throw> {
        let mut walk = Walk::new(prepared.scenario(), &prepared.vector.samplers);
        if walk.has_ended() {
            return Vec::new();
        }
        self.open(prepared, &(game - game % prepared.shape.batch..game + 1), false);
        let mut dice = prepared.dice(game, true, &mut self.throws);
        let games = prepared.games_up_to(game);
        let mut in_play = GamesInPlay::new(&prepared.vector, games, &mut self.builders[0], None);
        let lane = in_play.start_last_game(&mut dice);
        while !walk.has_ended() {
            let rows = dice.next_burst();
            walk.play(dice.throws, rows, lane);
        }
        walk.throws
    }

    /// The first so many games of the first batch, by the plain algorithm of the opening comment.
    pub fn play_plainly(mut self, prepared: &PreparedScenario, count: usize) -> Vec<Position> {
        let mut dice = prepared.dice(0, true, &mut self.throws);
        let (mut games, mut lanes) = (Vec::new(), [None; LANES]);
        loop {
            let free = lanes.iter_mut().filter(|lane| lane.is_none());
            for lane in free.take(count - games.len()) {
                *lane = Some(games.len());
                games.push(Walk::new(prepared.scenario(), &prepared.vector.samplers));
            }
            if lanes == [None; LANES] {
                return games.into_iter().map(|walk| walk.position).collect();
            }
            let burst = dice.next_burst();
            for (lane, game) in lanes.iter_mut().enumerate() {
                let Some(walk) = game.map(|game| &mut games[game]) else { continue };
                walk.play(dice.throws, burst.clone(), lane);
                game.take_if(|_| walk.has_ended());
            }
        }
    }

    /// Throws at least `rolls` rolls of the scenario's dice and plays nothing. Gives their number.
    pub fn throw_only(&mut self, prepared: &PreparedScenario, rolls: u64) -> u64 {
        let mut dice = prepared.dice(0, prepared.vector.rules.needs_alike(), &mut self.throws);
        let in_burst = (prepared.shape.burst * LANES) as u64;
        for _ in 0..rolls.div_ceil(in_burst) {
            std::hint::black_box(&mut dice).next_burst();
        }
        rolls.next_multiple_of(in_burst)
    }
}
