//! Walks the same rows as the kernels one game at a time, for those who must see each roll.

use std::hint::select_unpredictable as pick;
use std::ops::ControlFlow;

use super::ledger::Ended;
use super::{Batch, Course, Pulse};
use crate::board::Square;
use crate::dice::Roll;
use crate::rules::{Again, MAX_PLAYERS};
use crate::scenario::{Memory, Outcome, Token};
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

/// A game in play.
#[derive(Clone, Copy, Default)]
struct Lane<Notes> {
    /// Its turns are those that have ended.
    game: Ended,
    seat: usize,
    memory: Memory,
    is_in_turn: bool,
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
                lane.game.turns += u64::from(lane.is_in_turn);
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
fn play_burst<O: Observer>(
    course: &Course,
    Column { burst, first_row, place }: Column<'_>,
    lane: &mut Lane<O::Notes>,
    tokens: &mut [Square],
    waiting_marks: &mut Marks,
    observer: &mut O,
) -> Option<Outcome> {
    let (scenario, rules) = (&course.scenario, course.scenario.rules());
    let is_stuck = |tokens: &[Square], lane: &Lane<O::Notes>| {
        scenario.is_stuck_in_turn(tokens, lane.seat, lane.turn_began_on)
    };
    let allowed = (rules.max_rolls - lane.game.rolls).min(course.shape.burst as u64) as usize;
    for index in first_row..first_row + allowed {
        let mut total = u32::from(rows(&burst.totals.low)[index][place]);
        if course.thrower.is_wide() {
            total |= u32::from(rows(&burst.totals.high)[index][place]) << 8;
        }
        let roll = Roll { total, alike: rows(&burst.alike)[index][place] != 0 };
        let (seat, from) = (lane.seat, tokens[lane.seat]);
        let played = scenario.machine().play(Token { square: from, memory: lane.memory }, roll);
        let (to, landed, stall) = (played.token.square, played.landed.is_some(), played.stall);
        if rules.capture && landed {
            tokens.iter_mut().for_each(|token| *token = pick(*token == to, rules.start, *token));
        }
        (tokens[seat], lane.memory) = (to, played.token.memory);
        let (target, turn) = (scenario.moves().target(from, total), lane.game.turns + 1);
        let seen = Seen { lane: place, roll, seat, turn, target, landed, to, stall };
        waiting_marks.list[waiting_marks.listed] = observer.roll(&mut lane.notes, seen);
        waiting_marks.listed += usize::from(O::keeps_marks(&lane.notes));
        lane.game.rolls += 1;
        lane.game.stalls += u64::from(stall);
        lane.is_in_turn = !played.ends_turn;
        if played.ends_turn {
            lane.game.turns += 1;
            lane.seat = pick(seat + 1 < tokens.len(), seat + 1, 0);
            lane.turn_began_on = tokens[lane.seat];
        }
        if played.home {
            return Some(Outcome::Finished);
        }
        if O::EXACTING && is_stuck(tokens, lane) {
            break;
        }
    }
    if is_stuck(tokens, lane) {
        Some(Outcome::Stuck)
    } else {
        (lane.game.rolls == rules.max_rolls).then_some(Outcome::Capped)
    }
}
