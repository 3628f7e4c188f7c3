//! How a scenario's games are laid over the stream. This depends on the scenario alone, never on
//! the kernel, the seed or the number of games.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::{RandomDice, Roller};
use crate::game::Position;
use crate::rules::Again;
use crate::scenario::Scenario;
use crate::stream::MAX_BURST;

pub(crate) const MAX_BATCH: u64 = 65_536;
const MIN_BATCH: u64 = 4_096;
/// Batches of long games shrink to about this many rolls, so that all cores get some.
const ROLLS_IN_BATCH: u64 = 1 << 26;

const PILOT_GAMES: u64 = 24;
const PILOT_ROLLS: u64 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// The rolls between two looks at which games have ended.
    pub burst: usize,
    /// The games that one seeding of the generators plays.
    pub batch: u64,
    /// Roughly how many rolls a game takes.
    pub typical_rolls: u64,
}

impl Shape {
    pub fn of(scenario: &Scenario, fingerprint: [u8; 32]) -> Self {
        let typical_rolls = pilot(scenario, fingerprint);
        // A game idles for half a burst, and each burst has a fixed cost: a square root balances them.
        let ideal = ((typical_rolls * 4).isqrt() as usize).clamp(2, MAX_BURST);
        // Without extra rolls, whole rounds keep every lane on the same seat.
        let rules = scenario.rules();
        let round = if rules.again == Again::None { rules.players as usize } else { 1 };
        let rounds = ((ideal + round / 2) / round).clamp(1, MAX_BURST / round);
        let batch = (ROLLS_IN_BATCH / typical_rolls).next_power_of_two();
        Self { burst: rounds * round, batch: batch.clamp(MIN_BATCH, MAX_BATCH), typical_rolls }
    }
}

/// The mean rolls of a few games, which count toward no result.
fn pilot(scenario: &Scenario, fingerprint: [u8; 32]) -> u64 {
    let generator = Xoshiro256PlusPlus::from_seed(fingerprint);
    let mut dice = RandomDice::new(&scenario.rules().dice, generator);
    let start = Position::new(scenario);
    let (mut games, mut rolls) = (0, 0);
    while games < PILOT_GAMES && rolls < PILOT_ROLLS {
        let mut position = start.clone();
        while position.outcome(scenario).is_none() && position.rolls() < PILOT_ROLLS {
            position.apply(scenario, dice.roll());
        }
        games += 1;
        rolls += position.rolls();
    }
    (rolls / games).max(1)
}
