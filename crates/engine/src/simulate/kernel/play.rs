//! The games of one scenario in their lanes: playing rows, and all that happens between them.

use std::ops::{ControlFlow, Range};

use super::code::VectorCode;
use super::detail::DetailCounter;
use super::features::{DETAIL, EXTRA_ROLLS, Features, MID_TURN};
use super::refill::{Ends, Games};
use super::rows::RowsToPlay;
use super::rules::VectorRules;
use super::state::State;
use super::stuck;
use super::tally_builder::{GameSet, TallyBuilder};
use super::throws::{BatchDice, PAIRED_ROWS, Samplers, Throws};
use crate::dice::Throw;
use crate::game::Position;
use crate::rules::MAX_PLAYERS;
use crate::scenario::{Outcome, Scenario, Token};
use crate::simulate::simd::{BLOCKS_IN_ROW, Backend, count_lanes, is_empty, set_bits};
use crate::tally::Tally;

/// At most some milliseconds of play, even with 64 players and capture.
pub(super) const BURSTS_BETWEEN_REPORTS: u32 = 128;
const ALL_BLOCKS: u32 = (1 << BLOCKS_IN_ROW) - 1;

/// Hears now and then how many games of a batch have ended and how many were capped, and may
/// break to cancel it.
pub(in crate::simulate) type OnProgress<'a> = &'a mut dyn FnMut(u32, u64) -> ControlFlow<()>;

/// A scenario in the form that the kernel plays.
pub(super) struct VectorScenario {
    pub rules: VectorRules,
    pub samplers: Samplers,
    code: Box<dyn VectorCode>,
}

impl VectorScenario {
    pub fn new(scenario: &Scenario, burst: usize, backend: Backend) -> Self {
        let samplers = Samplers::new(scenario);
        let rules = VectorRules::new(scenario, &samplers, burst);
        Self { code: <dyn VectorCode>::new(&rules, backend), rules, samplers }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.rules.scenario
    }
}

pub(super) struct GamesInPlay<'a> {
    scenario: &'a VectorScenario,
    tally: &'a mut TallyBuilder,
    games: Games,
    features: Features,
    state: State,
    tokens: stuck::Tokens,
    detail: Option<DetailCounter>,
    /// For paired games: the rows of this burst that have been played, and a bit for each block of
    /// 64 lanes whose games have all ended.
    rows_played: usize,
    idle_blocks: u32,
}

impl<'a> GamesInPlay<'a> {
    /// So many games, to be counted into an open tally. Given a set of games, it counts the detail
    /// of all others.
    pub fn new(
        scenario: &'a VectorScenario,
        games: u32,
        tally: &'a mut TallyBuilder,
        detail_without: Option<GameSet>,
    ) -> Self {
        let rules = &scenario.rules;
        let mut features = rules.features;
        if detail_without.is_some() {
            features |= DETAIL;
        }
        if tally.records.is_some() && features & EXTRA_ROLLS != 0 {
            features |= MID_TURN;
        }
        Self {
            scenario,
            tally,
            games: Games::new(rules, games),
            features,
            state: State::new(&rules.plan, rules.lane_bytes, detail_without.is_some()),
            tokens: [Token::at_rest(0, 0); MAX_PLAYERS as usize],
            detail: detail_without.map(|left_out| scenario.code.detail_counter(rules, left_out)),
            rows_played: 0,
            idle_blocks: 0,
        }
    }

    /// Empties the tally builder, whether or not all games have been played.
    pub fn into_tally(self) -> Tally {
        let tally = self.tally.close();
        let detail = self.detail.map(|detail| detail.finish(self.scenario.scenario(), &tally));
        Tally { detail, ..tally }
    }

    pub fn capped(&self) -> u64 {
        self.tally.capped()
    }

    /// Counts the games that have ended, and starts others in their lanes while any are left.
    pub fn refill(&mut self) {
        self.scenario.code.refill(&mut self.state, &mut self.games, self.tally);
        if let Some(detail) = &self.detail {
            detail.leave_out(self.games.just_started(), &mut self.state);
        }
    }

    /// Plays these rows of a burst, which begin at `first_throw` in `throws`, and gives up the
    /// games that get stuck or reach the cap in them.
    #[inline(always)]
    fn play_rows(
        &mut self,
        throws: &Throws,
        first_throw: usize,
        rows: Range<usize>,
        idle_blocks: u32,
    ) {
        let can_get_stuck = self.scenario.scenario().can_get_stuck();
        // A record counts a stuck game up to the very roll that made it so.
        let most_rows = if can_get_stuck && self.tally.records.is_some() { 1 } else { rows.len() };
        let (mut next, mut rows_to_cap) = (rows.start, self.give_up_at_cap());
        while next < rows.end {
            let end = rows.end.min(next + most_rows.min(rows_to_cap));
            self.scenario.code.play_rows(&mut RowsToPlay {
                rules: &self.scenario.rules,
                throws,
                features: self.features,
                rows: next..end,
                first_throw: first_throw + (next - rows.start),
                idle_blocks,
                counters: &mut self.games.counters,
                state: &mut self.state,
            });
            next = end;
            if can_get_stuck {
                self.give_up_if_stuck(next);
            }
            rows_to_cap = self.give_up_at_cap();
        }
    }

    #[inline(always)]
    fn count_detail_of_burst(&mut self) {
        if let Some(detail) = &mut self.detail {
            self.scenario.code.count_detail(detail, &self.games.counters, &mut self.state);
        }
    }

    /// Gives the rows that can be played before another game reaches the cap.
    #[inline(always)]
    fn give_up_at_cap(&mut self) -> usize {
        let mut rows = usize::MAX;
        if !is_empty(self.games.near_cap) {
            for lane in set_bits(self.games.near_cap) {
                match self.games.rolls_left(lane) {
                    Some(0) => self.games.give_up(lane, Outcome::Capped, self.tally),
                    Some(left) => rows = rows.min(left as usize),
                    None => {}
                }
            }
        }
        rows
    }

    /// So many `rows` of the burst have been played.
    fn give_up_if_stuck(&mut self, rows: usize) {
        let (scenario, code) = (self.scenario.scenario(), &self.scenario.code);
        let seats_rotate = self.features & EXTRA_ROLLS != 0;
        let mover = if seats_rotate { 0 } else { rows % self.state.map.players };
        let all_are_stuck = stuck::all_suspects_are_stuck(scenario, &self.state);
        for lane in set_bits(code.suspects(scenario, &self.state, &self.games.counters)) {
            if all_are_stuck
                || stuck::is_stuck(scenario, &self.state, lane, mover, &mut self.tokens)
            {
                self.games.give_up(lane, Outcome::Stuck, self.tally);
            }
        }
    }
}

/// A scenario alone: a lane gets the next game as soon as a burst finds it free.
impl GamesInPlay<'_> {
    /// Plays every game to its end, or breaks when `on_progress` does.
    pub fn play_batch(
        &mut self,
        dice: &mut BatchDice<'_>,
        on_progress: OnProgress<'_>,
    ) -> ControlFlow<()> {
        loop {
            for _ in 0..BURSTS_BETWEEN_REPORTS {
                self.refill();
                if is_empty(self.games.busy) {
                    return ControlFlow::Continue(());
                }
                self.play_burst(dice);
            }
            on_progress(self.games.started - count_lanes(self.games.busy), self.capped())?;
        }
    }

    /// Plays until the last game has a lane, and gives that lane. The game's first burst is the
    /// next of `dice`.
    pub fn start_last_game(&mut self, dice: &mut BatchDice<'_>) -> usize {
        self.refill();
        while !self.games.have_all_started() {
            self.play_burst(dice);
            self.refill();
        }
        set_bits(self.games.just_started().lanes).last().unwrap_or(0)
    }

    fn play_burst(&mut self, dice: &mut BatchDice<'_>) {
        let burst = dice.next_burst();
        self.play_rows(dice.throws, burst.start, 0..burst.len(), 0);
        self.count_detail_of_burst();
    }
}

/// Paired scenarios: the games of a group start together, and no lane is refilled before all end.
impl GamesInPlay<'_> {
    /// Counts the games of the group before, and starts so many more.
    pub fn start_group(&mut self, games: u32) {
        self.games.add_games(games);
        self.refill();
        (self.rows_played, self.idle_blocks) = (0, 0);
    }

    /// Plays the group's next [`PAIRED_ROWS`] rows, and notes its games in `ends` by the time that
    /// all have ended. Says whether it needs more rows.
    pub fn play_throws(&mut self, throws: &Throws, ends: &mut Ends) -> bool {
        let burst = self.scenario.rules.burst;
        // Detail reads every row of a burst in every lane, so then nothing can be left out.
        let can_skip = self.detail.is_none();
        let mut thrown = 0;
        while thrown < PAIRED_ROWS {
            let rows = self.rows_played..burst.min(self.rows_played + PAIRED_ROWS - thrown);
            let idle_blocks = if can_skip { self.idle_blocks } else { 0 };
            self.play_rows(throws, thrown, rows.clone(), idle_blocks);
            thrown += rows.len();
            self.rows_played = rows.end;

            self.idle_blocks = self.scenario.code.idle_blocks(&self.games);
            let all_have_ended = self.idle_blocks == ALL_BLOCKS;
            if self.rows_played == burst || (all_have_ended && can_skip) {
                self.count_detail_of_burst();
                self.scenario.code.note_ends(&mut self.games, ends);
                if all_have_ended {
                    return false;
                }
                self.refill();
                self.rows_played = 0;
            }
        }
        true
    }
}

/// The game of a single lane, played through [`Position`] one row at a time.
pub(super) struct Walk<'a> {
    scenario: &'a Scenario,
    samplers: &'a Samplers,
    pub position: Position,
    /// Those that the game has used.
    pub throws: Vec<Throw>,
    /// The position passes over a turn without a roll at once, but here it takes a row. So this is
    /// the seat that has the row, and each token as its last row left it.
    seat: usize,
    tokens: Vec<Token>,
}

impl<'a> Walk<'a> {
    pub fn new(scenario: &'a Scenario, samplers: &'a Samplers) -> Self {
        let tokens = scenario.machine().starting_tokens().collect();
        let position = Position::new(scenario);
        Self { scenario, samplers, position, throws: Vec::new(), seat: 0, tokens }
    }

    pub fn has_ended(&self) -> bool {
        self.position.outcome(self.scenario).is_some()
    }

    /// Plays these rows of a lane, or as many as the game lasts.
    pub fn play(&mut self, throws: &Throws, rows: Range<usize>, lane: usize) {
        let machine = self.scenario.machine();
        for row in rows {
            if self.has_ended() {
                return;
            }
            let (seat, next_seat) = (self.seat, (self.seat + 1) % self.tokens.len());
            if let Some(token) = machine.skip(self.tokens[seat]) {
                (self.tokens[seat], self.seat) = (token, next_seat);
                continue;
            }
            let throw =
                throws.of_token(machine, self.samplers, self.position.token(seat), row, lane);
            let (played, _) = self.position.play(self.scenario, throw);
            self.throws.push(throw);
            self.tokens[seat] = played.token;
            self.seat = if played.ends_turn { next_seat } else { seat };
        }
    }
}
