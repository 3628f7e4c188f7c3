//! How a scenario's games are laid over the stream. This depends on the scenario alone, never on
//! the kernel, the seed or the number of games.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::RandomDice;
use crate::game::Position;
use crate::scenario::Scenario;

pub(super) const MAX_BURST: usize = 64;
pub(super) const MAX_BATCH: u64 = 65_536;
const MIN_BATCH: u64 = 4_096;
/// Batches of long games shrink to about this many rolls, so that all cores get some.
const ROLLS_IN_BATCH: u64 = 1 << 26;
/// Enough to spread a throw's fixed cost, and few enough to stay in the first-level cache.
const ROWS_IN_THROW: usize = 48;

const PILOT_GAMES: u64 = 24;
const PILOT_ROLLS: u64 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The rows between two looks at which games have ended.
    pub burst: usize,
    /// The rows of dice that are made at once: whole bursts.
    pub throw: usize,
    /// The games that one seeding of the generators plays.
    pub batch: u64,
    /// Roughly how many rolls a game takes.
    pub typical_rolls: u64,
}

impl Shape {
    pub fn of(scenario: &Scenario, fingerprint: [u8; 32]) -> Self {
        let typical_rolls = pilot(scenario, fingerprint, |_| ());
        let rules = scenario.rules();
        // A game idles for half a burst, and each burst has a fixed cost: a square root balances
        // them. The dearer a roll, the shorter the best burst.
        let factor = if !scenario.setup().has_extra_rolls() && !rules.capture { 4 } else { 3 };
        let ideal = ((typical_rolls * factor).isqrt() as usize).clamp(2, MAX_BURST);
        // Without extra rolls, whole rounds keep every lane on the same seat.
        let round = if !scenario.setup().has_extra_rolls() { rules.players as usize } else { 1 };
        let rounds = ((ideal + round / 2) / round).clamp(1, MAX_BURST / round);
        let batch = (ROLLS_IN_BATCH / typical_rolls).next_power_of_two();
        let burst = rounds * round;
        let throw = burst * (ROWS_IN_THROW / burst).max(1);
        Self { burst, throw, batch: batch.clamp(MIN_BATCH, MAX_BATCH), typical_rolls }
    }
}

/// The mean rolls of a few games, which count toward no result. `see_end` sees where each ends.
pub fn pilot(
    scenario: &Scenario,
    fingerprint: [u8; 32],
    mut see_end: impl FnMut(&Position),
) -> u64 {
    let generator = Xoshiro256PlusPlus::from_seed(fingerprint);
    let mut dice = RandomDice::new(&scenario.rules().dice, generator);
    let start = Position::new(scenario);
    let (mut games, mut rolls) = (0, 0);
    while games < PILOT_GAMES && rolls < PILOT_ROLLS {
        let mut position = start.clone();
        while position.outcome(scenario).is_none() && position.rolls() < PILOT_ROLLS {
            position.play(scenario, position.draw(scenario, &mut dice));
        }
        see_end(&position);
        games += 1;
        rolls += position.rolls();
    }
    (rolls / games).max(1)
}
