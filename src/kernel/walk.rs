//! Walks the same rows as the kernels one game at a time, for those who must see each roll.

use std::hint::select_unpredictable as pick;
use std::ops::ControlFlow;

use super::ledger::Ended;
use super::{Batch, Course, Pulse};
use crate::board::Square;
use crate::dice::Roll;
use crate::rules::{Again, MAX_PLAYERS, Penalty};
use crate::scenario::{NO_MOVE, Outcome};
use crate::stream::{Burst, LANES, MAX_BURST, rows};

/// Lane after lane, each seat's square.
pub(super) type Tokens = [Square; LANES * MAX_PLAYERS as usize];

/// One roll, as an observer sees it.
pub(super) struct Seen {
    pub lane: usize,
    pub roll: Roll,
    pub seat: usize,
    pub turn: u64,
    pub target: Square,
    pub landed: bool,
    pub to: Square,
    pub stall: bool,
}

/// Hears of the games, which come interleaved.
pub(super) trait Observer {
    /// What it remembers of each game in play.
    type Notes: Copy + Default;

    /// Whether it needs `alike`, and a stuck game ended on the very roll that made it so.
    const EXACTING: bool = false;
    /// Whether it needs a game's stalls summed.
    const SUMS_STALLS: bool = true;

    fn start(&mut self, _lane: usize, _number: u32) -> Self::Notes {
        Self::Notes::default()
    }
    /// May give a mark, to get back later among many.
    fn roll(&mut self, _notes: &mut Self::Notes, _seen: Seen) -> u32 {
        0
    }
    /// Whether it wants this game's marks back.
    fn keeps_marks(_notes: &Self::Notes) -> bool {
        false
    }
    /// The last eight is filled up with 0.
    fn take_marks(&mut self, _marks: &[[u32; 8]]) {}
    fn end(&mut self, notes: Self::Notes, outcome: Outcome, game: Ended);

    /// The capped games so far, or a break when it has heard enough.
    fn status(&self) -> ControlFlow<(), u64> {
        ControlFlow::Continue(0)
    }
}

// The rules that a copy of the loop knows, so that the usual ones pay for no other.
const AGAIN: u8 = 1;
const LIMIT: u8 = 2;
const ENTRY_OR_ZEROS: u8 = 4;
const CAPTURE: u8 = 8;
const RARE: u8 = 16;

/// A game in play.
#[derive(Clone, Copy, Default)]
struct Lane<Notes> {
    /// Its turns are those that have ended.
    game: Ended,
    seat: usize,
    rolls_this_turn: u64,
    turn_began_on: Square,
    notes: Notes,
}

/// The marks that wait for the observer.
struct Marks {
    list: [u32; Self::ROOM + MAX_BURST + 8],
    listed: usize,
}

impl Marks {
    const ROOM: usize = 1_024;

    #[inline(never)]
    fn hand_to(&mut self, observer: &mut impl Observer) {
        let listed = std::mem::take(&mut self.listed);
        self.list[listed..][..8].fill(0);
        observer.take_marks(&self.list.as_chunks().0[..listed.div_ceil(8)]);
    }
}

/// Plays a batch, or breaks when the pulse or the observer does.
pub(super) fn play<O: Observer>(
    mut batch: Batch<'_>,
    tokens: &mut Tokens,
    observer: &mut O,
    pulse: &mut Pulse<'_>,
) -> ControlFlow<()> {
    let (course, rules) = (batch.course, batch.course.scenario.rules());
    let squares = &course.starting_squares[..];
    let is_on = |is_on: bool, rule: u8| if is_on { rule } else { 0 };
    let is_rare = rules.again == Again::Doubles || !rules.again_on_stay;
    let on = is_on(rules.again != Again::None, AGAIN)
        | is_on(rules.again_limit.is_some(), LIMIT)
        | is_on(course.has_unusual_moves(), ENTRY_OR_ZEROS)
        | is_on(rules.capture, CAPTURE)
        | is_on(is_rare || course.thrower.is_wide() || course.stalls_above.is_none(), RARE);
    let play_burst = match on {
        0 => play_burst::<O, 0>,
        AGAIN => play_burst::<O, AGAIN>,
        ENTRY_OR_ZEROS => play_burst::<O, ENTRY_OR_ZEROS>,
        _ if on == AGAIN | LIMIT => play_burst::<O, { AGAIN | LIMIT }>,
        _ if on | AGAIN == AGAIN | CAPTURE => play_burst::<O, { AGAIN | CAPTURE }>,
        _ => play_burst::<O, { u8::MAX }>,
    };
    let mut lanes = [None; LANES];
    let mut marks = Marks { list: [0; _], listed: 0 };
    let (mut started, mut ended) = (0, 0);
    while ended < batch.games {
        pulse.beat(ended, observer.status()?)?;
        let mark_alike = rules.again == Again::Doubles || O::EXACTING;
        let first_row = batch.next_burst(mark_alike).start;
        let tokens = tokens.chunks_exact_mut(squares.len());
        for (place, (slot, tokens)) in lanes.iter_mut().zip(tokens).enumerate() {
            if slot.is_none() && started < batch.games {
                tokens.copy_from_slice(squares);
                let game = Ended { number: started, ..Ended::default() };
                let notes = observer.start(place, started);
                *slot = Some(Lane { game, turn_began_on: squares[0], notes, ..Lane::default() });
                started += 1;
            }
            if marks.listed >= Marks::ROOM {
                marks.hand_to(observer);
            }
            let column = Column { burst: batch.burst, first_row, place };
            if let Some(lane) = slot
                && let Some(outcome) =
                    play_burst(course, column, lane, tokens, &mut marks, observer)
            {
                lane.game.turns +=
                    u64::from(outcome == Outcome::Finished || lane.rolls_this_turn > 0);
                observer.end(lane.notes, outcome, lane.game);
                (*slot, ended) = (None, ended + 1);
            }
        }
    }
    marks.hand_to(observer);
    ControlFlow::Continue(())
}

/// Where one lane's rolls of a burst lie.
struct Column<'a> {
    burst: &'a Burst,
    first_row: usize,
    place: usize,
}

/// Plays one lane's rolls of a burst, and says how its game ended if it did.
fn play_burst<O: Observer, const KNOWN: u8>(
    course: &Course,
    Column { burst, first_row, place }: Column<'_>,
    stored: &mut Lane<O::Notes>,
    tokens: &mut [Square],
    waiting_marks: &mut Marks,
    observer: &mut O,
) -> Option<Outcome> {
    let (scenario, place, mut lane) = (&course.scenario, place % LANES, *stored);
    let (rules, moves) = (scenario.rules(), scenario.moves());
    let knows = |rule: u8| KNOWN & rule != 0;
    let (doubles, earning) = (rules.again == Again::Doubles, &course.earning_totals[..]);
    let limit = rules.again_limit.map_or(u64::MAX, u64::from);
    let is_stuck = |tokens: &[Square], lane: &Lane<O::Notes>| {
        scenario.is_stuck_in_turn(tokens, lane.seat, lane.turn_began_on)
    };
    let allowed = (rules.max_rolls - lane.game.rolls).min(course.shape.burst as u64) as usize;
    let (resting, last, players) = (&moves.rest[..], moves.last, tokens.len());
    let column = &rows(&burst.totals.low)[first_row..][..allowed.min(MAX_BURST)];
    let marks = &mut waiting_marks.list[waiting_marks.listed..][..column.len()];
    let (mut played, mut extra_rolls, mut won) = (0, 0, false);
    let mut from = tokens[lane.seat];
    while let Some(low) = column.get(played) {
        let index = first_row + played;
        let mut total = u32::from(low[place]);
        if knows(RARE) && course.thrower.is_wide() {
            total |= u32::from(rows(&burst.totals.high)[index][place]) << 8;
        }
        let alike = (knows(RARE) || O::EXACTING) && rows(&burst.alike)[index][place] != 0;
        let earns =
            knows(AGAIN) && if knows(RARE) && doubles { alike } else { earning[total as usize] };
        let last_allowed = knows(LIMIT) && lane.rolls_this_turn + 1 == limit;
        let penalised = (earns & last_allowed) && rules.again_penalty != Penalty::None;

        let mut target =
            if knows(ENTRY_OR_ZEROS) { moves.target(from, total) } else { from + total };
        let mut unmoved = from;
        if penalised {
            target = NO_MOVE;
            match rules.again_penalty {
                Penalty::Undo => unmoved = lane.turn_began_on,
                Penalty::Home => unmoved = rules.start,
                _ => {}
            }
        }
        let rest = resting[target as usize];
        let to = pick(rest == NO_MOVE, unmoved, rest);
        let stall = match course.stalls_above {
            None if knows(RARE) => moves.stalls(target),
            threshold => target > threshold.unwrap_or(last),
        };
        if knows(CAPTURE) && rules.capture {
            // With no landing this looks for tokens on square 0, which are at the start already.
            tokens.iter_mut().for_each(|token| *token = pick(*token == rest, rules.start, *token));
        }
        tokens[lane.seat] = to;
        lane.game.stalls += u64::from(O::SUMS_STALLS && stall);
        let turn = lane.game.turns + (played - extra_rolls) as u64 + 1;
        let (roll, seat, landed) = (Roll { total, alike }, lane.seat, rest != NO_MOVE);
        let seen = Seen { lane: place, roll, seat, turn, target, landed, to, stall };
        marks[played] = observer.roll(&mut lane.notes, seen);
        played += 1;
        if to == last {
            won = true;
            break;
        }

        let mut again = earns & !last_allowed;
        if knows(RARE) && !rules.again_on_stay {
            again &= landed | (total == 0);
        }
        extra_rolls += usize::from(again);
        let next_seat = pick(seat + 1 < players, seat + 1, 0);
        let waiting = if players <= 1 { to } else { tokens[next_seat] };
        (lane.seat, from) = (pick(again, seat, next_seat), pick(again, to, waiting));
        if knows(LIMIT) || (knows(AGAIN) && O::EXACTING) {
            lane.rolls_this_turn = pick(again, lane.rolls_this_turn + 1, 0);
            lane.turn_began_on = pick(again, lane.turn_began_on, from);
        }
        if O::EXACTING && is_stuck(tokens, &lane) {
            break;
        }
    }
    waiting_marks.listed += pick(O::keeps_marks(&lane.notes), played, 0);
    lane.game.rolls += played as u64;
    lane.game.turns += (played - extra_rolls - usize::from(won)) as u64;
    *stored = lane;
    if won {
        Some(Outcome::Finished)
    } else if scenario.dead_ends().is_some() && is_stuck(tokens, stored) {
        Some(Outcome::Stuck)
    } else {
        (stored.game.rolls == rules.max_rolls).then_some(Outcome::Capped)
    }
}
