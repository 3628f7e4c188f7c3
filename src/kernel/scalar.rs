//! The scalar kernel. It plays any scenario, walking the rows of the stream one token at a time.

use std::ops::ControlFlow;

use super::ledger::Ended;
use super::{Batch, Course, Pulse};
use crate::board::Square;
use crate::dice::Roll;
use crate::rules::{Again, MAX_PLAYERS, Penalty};
use crate::scenario::{NO_MOVE, Outcome};
use crate::stream::{Burst, LANES, row, set_bits};

/// One roll, as an observer sees it.
pub(super) struct Seen {
    pub roll: Roll,
    pub seat: usize,
    pub turn: u64,
    pub target: Square,
    pub to: Square,
    pub stall: bool,
}

/// Hears of the games, which come interleaved: `lane` tells them apart.
pub(super) trait Observer {
    /// Whether it needs `roll`, and a stuck game ended on the very roll that made it so.
    const FOLLOWS_ROLLS: bool = true;

    fn start(&mut self, _lane: usize, _number: u32) {}
    fn roll(&mut self, _lane: usize, _seen: Seen) {}
    fn end(&mut self, lane: usize, outcome: Outcome, game: Ended);

    /// The capped games so far, or a break when it has heard enough.
    fn status(&self) -> ControlFlow<(), u64> {
        ControlFlow::Continue(0)
    }
}

impl Observer for super::Ledger {
    const FOLLOWS_ROLLS: bool = false;

    #[inline]
    fn end(&mut self, _lane: usize, outcome: Outcome, game: Ended) {
        self.record(outcome, game);
    }

    fn status(&self) -> ControlFlow<(), u64> {
        ControlFlow::Continue(self.capped())
    }
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Lanes {
    /// Lane after lane, each seat's square.
    tokens: [Square; LANES * (MAX_PLAYERS as usize + 1)],
    number: [u32; LANES],
    /// The row on which the lane's game began.
    first_row: [u64; LANES],
    stalls: [u64; LANES],
    // The rest is used only with extra rolls.
    extra_rolls: [u64; LANES],
    seat: [u8; LANES],
    rolls_this_turn: [u8; LANES],
    turn_began_on: [Square; LANES],
}

/// Plays a batch, or breaks when the pulse or the observer does.
pub(super) fn play<O: Observer>(
    batch: Batch<'_>,
    lanes: &mut Lanes,
    observer: &mut O,
    pulse: &mut Pulse<'_>,
) -> ControlFlow<()> {
    let course = batch.course;
    let rules = course.scenario.rules();
    let mut walk = Walk {
        course,
        lanes,
        observer,
        players: rules.players as usize,
        // An odd stride spreads the lanes over the cache.
        stride: rules.players as usize | 1,
        live: [0; LANES],
        live_count: 0,
        idle: [u64::MAX; LANES / 64],
        rows: 0,
    };
    // A rule that is off must cost nothing, so each of these has its own copy of the loop.
    let unusual = course.has_unusual_moves() || rules.capture;
    match (rules.again != Again::None, unusual || O::FOLLOWS_ROLLS) {
        (false, false) => walk.run::<false, false>(batch, pulse),
        (false, true) => walk.run::<false, true>(batch, pulse),
        (true, false) => walk.run::<true, false>(batch, pulse),
        (true, true) => walk.run::<true, true>(batch, pulse),
    }
}

struct Walk<'a, O> {
    course: &'a Course,
    lanes: &'a mut Lanes,
    observer: &'a mut O,
    players: usize,
    stride: usize,
    /// The lanes with a game, in no order.
    live: [u8; LANES],
    live_count: usize,
    idle: [u64; LANES / 64],
    /// The rows played so far.
    rows: u64,
}

impl<O: Observer> Walk<'_, O> {
    fn run<const AGAIN: bool, const UNUSUAL: bool>(
        &mut self,
        mut batch: Batch<'_>,
        pulse: &mut Pulse<'_>,
    ) -> ControlFlow<()> {
        let (rules, burst) = (self.course.scenario.rules(), self.course.shape.burst);
        let mark_alike = rules.again == Again::Doubles || O::FOLLOWS_ROLLS;
        let mut started = 0;
        // No game can reach the cap before this row.
        let mut next_cap = rules.max_rolls;
        loop {
            self.start_games(&mut started, batch.games);
            if self.live_count == 0 {
                return ControlFlow::Continue(());
            }
            pulse.beat(started - self.live_count as u32, self.observer.status()?)?;
            batch.stream.throw(batch.burst, burst, mark_alike);
            let mut seat = 0;
            for index in 0..burst {
                self.rows += 1;
                self.play_row::<AGAIN, UNUSUAL>(batch.burst, index, seat);
                seat = if seat + 1 == self.players { 0 } else { seat + 1 };
                if self.rows >= next_cap {
                    next_cap = self.give_up_at_cap() + rules.max_rolls;
                }
            }
            if self.course.scenario.dead_ends().is_some() {
                self.retire(|walk, lane| walk.is_stuck(lane).then_some(Outcome::Stuck));
            }
        }
    }

    fn start_games(&mut self, started: &mut u32, games: u32) {
        let squares = &self.course.starting_squares;
        for (word, idle) in self.idle.iter_mut().enumerate() {
            for bit in set_bits(*idle).take((games - *started) as usize) {
                let (lane, lanes) = (word * 64 + bit, &mut *self.lanes);
                *idle ^= 1 << bit;
                match squares[..] {
                    [only] => lanes.tokens[lane] = only,
                    _ => {
                        lanes.tokens[lane * self.stride..][..self.players].copy_from_slice(squares)
                    }
                }
                (lanes.number[lane], lanes.first_row[lane]) = (*started, self.rows);
                (lanes.stalls[lane], lanes.extra_rolls[lane]) = (0, 0);
                (lanes.seat[lane], lanes.rolls_this_turn[lane]) = (0, 0);
                lanes.turn_began_on[lane] = squares[0];
                self.observer.start(lane, *started);
                self.live[self.live_count] = lane as u8;
                self.live_count += 1;
                *started += 1;
            }
        }
    }

    /// One roll in each live lane. Without extra rolls they are all on `shared_seat`.
    #[inline(always)]
    fn play_row<const AGAIN: bool, const UNUSUAL: bool>(
        &mut self,
        burst: &Burst,
        index: usize,
        shared_seat: usize,
    ) {
        let (course, players, stride) = (self.course, self.players, self.stride);
        let (rules, moves) = (course.scenario.rules(), course.scenario.moves());
        let (rest, last, stalls_above) = (&moves.rest[..], moves.last, course.stalls_above);
        let (low, high) = (row(&burst.totals.low, index), row(&burst.totals.high, index));
        let alike = row(&burst.alike, index);
        let high_mask = if UNUSUAL && course.thrower.is_wide() { u32::MAX } else { 0 };
        let (doubles, earning) = (rules.again == Again::Doubles, &course.earning_totals[..]);
        let (limit, penalty) = (rules.again_limit, rules.again_penalty);
        let (start, capture, again_on_stay) = (rules.start, rules.capture, rules.again_on_stay);
        let exact_ends = O::FOLLOWS_ROLLS && course.scenario.dead_ends().is_some();

        for place in (0..self.live_count.min(LANES)).rev() {
            let (lane, lanes) = (usize::from(self.live[place]), &mut *self.lanes);
            let total = u32::from(low[lane]) | (u32::from(high[lane]) << 8 & high_mask);
            let seat = if AGAIN { usize::from(lanes.seat[lane]) } else { shared_seat };
            let from = lanes.tokens[lane * stride + seat];
            let earns = AGAIN && if doubles { alike[lane] != 0 } else { earning[total as usize] };
            let last_allowed = AGAIN && limit == Some(u32::from(lanes.rolls_this_turn[lane]) + 1);
            let penalised = earns & last_allowed & (penalty != Penalty::None);

            let target = if UNUSUAL { moves.target(from, total) } else { from + total };
            let target = if penalised { NO_MOVE } else { target };
            let landed_on = rest[target as usize];
            let mut to = std::hint::select_unpredictable(landed_on == NO_MOVE, from, landed_on);
            let stall = match stalls_above {
                Some(threshold) => target > threshold,
                None => UNUSUAL && moves.stalls(target),
            };
            if penalised && penalty != Penalty::Void {
                to = if penalty == Penalty::Undo { lanes.turn_began_on[lane] } else { start };
            }
            if UNUSUAL && capture {
                // With no landing this looks for tokens on square 0, which are at the start already.
                for token in &mut lanes.tokens[lane * stride..][..players] {
                    *token = if *token == landed_on { start } else { *token };
                }
            }
            lanes.tokens[lane * stride + seat] = to;
            lanes.stalls[lane] += u64::from(stall);
            if O::FOLLOWS_ROLLS {
                let roll = Roll { total, alike: alike[lane] != 0 };
                let turn = self.rows - lanes.first_row[lane] - lanes.extra_rolls[lane];
                self.observer.roll(lane, Seen { roll, seat, turn, target, to, stall });
            }
            if to == last {
                self.end(place, Outcome::Finished);
                continue;
            }
            if AGAIN {
                let refused = (landed_on == NO_MOVE) & (total > 0);
                let again = earns & !last_allowed & (again_on_stay | !refused);
                let next = seat + usize::from(!again);
                let next = if next == players { 0 } else { next };
                lanes.seat[lane] = next as u8;
                lanes.extra_rolls[lane] += u64::from(again);
                // Only whether it is 0 matters when there is no limit, so it may saturate.
                lanes.rolls_this_turn[lane] =
                    lanes.rolls_this_turn[lane].saturating_add(1) * u8::from(again);
                if matches!(penalty, Penalty::Undo | Penalty::Home) {
                    let (same, fresh) =
                        (lanes.turn_began_on[lane], lanes.tokens[lane * stride + next]);
                    lanes.turn_began_on[lane] = std::hint::select_unpredictable(again, same, fresh);
                }
            }
            if exact_ends && self.is_stuck(lane) {
                self.end(place, Outcome::Stuck);
            }
        }
    }

    #[inline]
    fn is_stuck(&self, lane: usize) -> bool {
        let (lanes, scenario) = (&*self.lanes, &self.course.scenario);
        let squares = &lanes.tokens[lane * self.stride..][..self.players];
        scenario.is_stuck_in_turn(squares, lanes.seat[lane].into(), lanes.turn_began_on[lane])
    }

    /// Ends the games that are at the cap, and gives the earliest row on which another began.
    #[cold]
    fn give_up_at_cap(&mut self) -> u64 {
        let began = self.rows - self.course.scenario.rules().max_rolls;
        self.retire(|walk, lane| {
            let at_cap = walk.lanes.first_row[lane] == began;
            at_cap.then(|| if walk.is_stuck(lane) { Outcome::Stuck } else { Outcome::Capped })
        });
        let live = self.live[..self.live_count].iter();
        live.map(|&lane| self.lanes.first_row[usize::from(lane)]).min().unwrap_or(self.rows)
    }

    fn retire(&mut self, judge: impl Fn(&Self, usize) -> Option<Outcome>) {
        for place in (0..self.live_count).rev() {
            if let Some(outcome) = judge(self, self.live[place].into()) {
                self.end(place, outcome);
            }
        }
    }

    #[inline(never)]
    fn end(&mut self, place: usize, outcome: Outcome) {
        let (lane, lanes) = (usize::from(self.live[place]), &*self.lanes);
        self.live_count -= 1;
        self.live[place] = self.live[self.live_count];
        self.idle[lane / 64] |= 1 << (lane % 64);
        let rolls = self.rows - lanes.first_row[lane];
        // An unfinished game may have earned a roll that it never made.
        let unmade = outcome != Outcome::Finished && lanes.rolls_this_turn[lane] > 0;
        let turns = rolls + u64::from(unmade) - lanes.extra_rolls[lane];
        let game = Ended { number: lanes.number[lane], turns, rolls, stalls: lanes.stalls[lane] };
        self.observer.end(lane, outcome, game);
    }
}
