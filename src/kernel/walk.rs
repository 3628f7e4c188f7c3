//! Walks the same rows as the kernels one game at a time, for those who must see each roll.

use std::ops::ControlFlow;

use rand_xoshiro::Xoshiro256PlusPlus;

use super::ledger::Ended;
use super::{Batch, Pulse};
use crate::dice::{Chance, DiceSet, RandomDice, Roll, Roller, Throw};
use crate::game::Position;
use crate::rules::Again;
use crate::scenario::{Outcome, Played};
use crate::stream::{LANES, rows};

/// One roll, as an observer sees it.
pub(super) struct Seen {
    pub lane: usize,
    pub throw: Throw,
    pub seat: usize,
    pub turn: u64,
    pub played: Played,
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
    fn roll(&mut self, _notes: &mut Self::Notes, _seen: Seen) {}
    fn end(&mut self, notes: Self::Notes, outcome: Outcome, game: Ended);

    /// The capped games so far, or a break when it has heard enough.
    fn status(&self) -> ControlFlow<(), u64> {
        ControlFlow::Continue(0)
    }
}

/// A game in play.
struct Lane<Notes> {
    number: u32,
    position: Position,
    notes: Notes,
}

/// A lane's roll of the main dice, and a generator of its own for all else.
struct LaneDice {
    roll: Roll,
    others: RandomDice<Xoshiro256PlusPlus>,
}

impl Roller for LaneDice {
    fn roll(&mut self) -> Roll {
        self.roll
    }

    fn roll_other(&mut self, dice: &DiceSet) -> Roll {
        self.others.roll_other(dice)
    }

    fn takes_jump(&mut self, chance: Chance) -> bool {
        self.others.takes_jump(chance)
    }
}

/// Plays a batch, or breaks when the pulse or the observer does.
pub(super) fn play<O: Observer>(
    mut batch: Batch<'_>,
    observer: &mut O,
    pulse: &mut Pulse<'_>,
) -> ControlFlow<()> {
    let (course, scenario) = (batch.prepared, &batch.prepared.scenario);
    let (rules, start) = (scenario.rules(), Position::new(scenario));
    let lane_dice = |_| {
        let others = RandomDice::new(&rules.dice, batch.stream.fork());
        (None, LaneDice { roll: Roll::from(0), others })
    };
    let mut lanes: Vec<(Option<Lane<O::Notes>>, LaneDice)> = (0..LANES).map(lane_dice).collect();
    let (mut started, mut ended) = (0, 0);
    while ended < batch.games {
        pulse.beat(ended, observer.status()?)?;
        let indexes = batch.next_burst(rules.again == Again::Doubles || O::EXACTING);
        for (place, (slot, dice)) in lanes.iter_mut().enumerate() {
            if slot.is_none() && started < batch.games {
                let notes = observer.start(place, started);
                *slot = Some(Lane { number: started, position: start.clone(), notes });
                started += 1;
            }
            let Some(Lane { number, position, notes }) = slot else { continue };
            for index in indexes.clone() {
                let mut total = u32::from(rows(&batch.burst.totals.low)[index][place]);
                if course.thrower.is_wide() {
                    total |= u32::from(rows(&batch.burst.totals.high)[index][place]) << 8;
                }
                dice.roll = Roll { total, alike: rows(&batch.burst.alike)[index][place] != 0 };
                let (seat, throw) = (position.seat() - 1, position.draw(scenario, dice));
                let (played, _) = position.play(scenario, throw);
                observer
                    .roll(notes, Seen { lane: place, throw, seat, turn: position.turns(), played });
                if let Some(outcome) = position.outcome(scenario) {
                    let (turns, rolls, stalls) =
                        (position.turns(), position.rolls(), position.stalls());
                    let winner = position.winner().unwrap_or(0) as u32;
                    observer.end(
                        *notes,
                        outcome,
                        Ended { number: *number, winner, turns, rolls, stalls },
                    );
                    (*slot, ended) = (None, ended + 1);
                    break;
                }
            }
        }
    }
    ControlFlow::Continue(())
}
