//! Which rows of the stream a scenario's games get, alone or paired with other scenarios.

use std::ops::Range;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::{Chance, DiceSet, RandomDice, Throw};
use crate::game::{Position, play_out};
use crate::scenario::{Machine, Scenario, Token};
use crate::simulate::simd::Backend;
use crate::simulate::stream::{PairedKey, Rolls, Sampler, Stream};

pub(super) const MAX_BURST: usize = 64;
pub(in crate::simulate) const MAX_BATCH: u64 = 65_536;
const MIN_BATCH: u64 = 4_096;
/// Batches of long games shrink to about this many rolls, so that all cores get some.
const ROLLS_IN_BATCH: u64 = 1 << 26;
/// Enough to spread a throw's fixed cost, and few enough to stay in the first-level cache.
const ROWS_IN_THROW: usize = 48;

/// The rows that are thrown at once for paired games. It is part of their stream.
pub(super) const PAIRED_ROWS: usize = 24;

const PILOT_GAMES: u64 = 24;
const PILOT_ROLLS: u64 = 1 << 14;

/// How a scenario's games are laid over the stream. This depends on the scenario alone, never on
/// the kernel, the seed or the number of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::simulate) struct Shape {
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
        let has_extra_rolls = scenario.setup().has_extra_rolls();
        let factor = if has_extra_rolls || rules.has_capture() { 3 } else { 4 };
        let ideal = ((typical_rolls * factor).isqrt() as usize).clamp(2, MAX_BURST);
        let round = rows_in_round(scenario);
        let rounds = ((ideal + round / 2) / round).clamp(1, MAX_BURST / round);
        let batch = (ROLLS_IN_BATCH / typical_rolls).next_power_of_two();
        let burst = rounds * round;
        let throw = burst * (ROWS_IN_THROW / burst).max(1);
        Self { burst, throw, batch: batch.clamp(MIN_BATCH, MAX_BATCH), typical_rolls }
    }
}

/// What a burst is a multiple of. Without extra rolls, whole rounds keep every lane on the same seat.
pub(super) fn rows_in_round(scenario: &Scenario) -> usize {
    if scenario.setup().has_extra_rolls() { 1 } else { scenario.rules().players as usize }
}

/// The mean rolls of a few games, which count toward no result. `see_end` sees where each ends.
pub(in crate::simulate) fn pilot(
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
        play_out(&mut position, scenario, &mut dice, PILOT_ROLLS);
        see_end(&position);
        games += 1;
        rolls += position.rolls();
    }
    (rolls / games).max(1)
}

/// What a scenario throws for every lane in every row, whether or not it is used.
pub(super) struct Samplers {
    dice: Vec<(DiceSet, Sampler)>,
    /// Kinds of jump with equal chances share one, as a roll lands on only one jump.
    chances: Vec<(Chance, Sampler)>,
}

impl Samplers {
    pub fn new(scenario: &Scenario) -> Self {
        let rules = scenario.rules();
        let mut chances = vec![rules.ladder_chance, rules.snake_chance];
        chances.retain(|chance| chance.is_random());
        chances.dedup();
        let of_dice = |dice: &DiceSet| (dice.clone(), Sampler::new(dice, rules.max_total()));
        let of_chance = |chance| (chance, Sampler::of_failures(chance));
        Self {
            dice: rules.dice_sets().map(of_dice).collect(),
            chances: chances.into_iter().map(of_chance).collect(),
        }
    }

    /// Its place in [`Throws::failures`]; none if it is not random.
    pub fn place_of(&self, chance: Chance) -> Option<usize> {
        self.chances.iter().position(|sampler| sampler.0 == chance)
    }

    /// Whether both have the same dice and chances.
    pub fn throw_alike(&self, other: &Self) -> bool {
        self.dice.iter().map(|dice| &dice.0).eq(other.dice.iter().map(|dice| &dice.0))
            && self
                .chances
                .iter()
                .map(|chance| chance.0)
                .eq(other.chances.iter().map(|chance| chance.0))
    }
}

/// The rows that were thrown last.
#[derive(Default)]
pub(super) struct Throws {
    pub dice: [Rolls; 2],
    /// For each chance, the condition that it fails.
    pub failures: [Rolls; 2],
}

impl Throws {
    /// What `token` throws if it rolls in this row and lane.
    pub fn of_token(
        &self,
        machine: &Machine,
        samplers: &Samplers,
        token: Token,
        row: usize,
        lane: usize,
    ) -> Throw {
        let set = machine.dice(token);
        let roll = self.dice[set].get(row, lane);
        let chance = machine.jump_by_chance(set, token, roll).map(|kind| machine.chance(kind));
        let place = chance.and_then(|chance| samplers.place_of(chance));
        Throw::new(roll, place.is_none_or(|place| self.failures[place].low()[row][lane] == 0))
    }
}

/// The dice and the chances of one batch, burst by burst. All come from one stream.
pub(super) struct BatchDice<'a> {
    pub throws: &'a mut Throws,
    samplers: &'a Samplers,
    shape: Shape,
    stream: Stream,
    /// Whether the rolls say if their dice are alike.
    marks_alike: bool,
    /// The first row of `throws` that has not been played.
    next_row: usize,
}

impl<'a> BatchDice<'a> {
    pub fn new(
        samplers: &'a Samplers,
        shape: Shape,
        stream: Stream,
        marks_alike: bool,
        throws: &'a mut Throws,
    ) -> Self {
        Self { throws, samplers, shape, stream, marks_alike, next_row: shape.throw }
    }

    /// The rows of the next burst, thrown now if need be.
    #[inline]
    pub fn next_burst(&mut self) -> Range<usize> {
        let (samplers, shape) = (self.samplers, self.shape);
        if self.next_row == shape.throw {
            for ((_, dice), rolls) in samplers.dice.iter().zip(&mut self.throws.dice) {
                self.stream.throw(dice, shape.throw, self.marks_alike, rolls);
            }
            for ((_, chance), failures) in samplers.chances.iter().zip(&mut self.throws.failures) {
                self.stream.throw(chance, shape.throw, false, failures);
            }
            self.next_row = 0;
        }
        self.next_row += shape.burst;
        self.next_row - shape.burst..self.next_row
    }
}

/// The dice and the chances of paired games, for one group of 256 at a time. Each set of dice and
/// each chance has a stream of its own, so that none depends on which others a scenario has.
pub(super) struct GroupDice<'a> {
    pub throws: Throws,
    samplers: &'a Samplers,
    backend: Backend,
    marks_alike: bool,
    /// Those of the dice, and then those of the chances.
    keys: Vec<PairedKey>,
    streams: Vec<Stream>,
}

impl<'a> GroupDice<'a> {
    pub fn new(samplers: &'a Samplers, backend: Backend, seed: u64, marks_alike: bool) -> Self {
        let sets = samplers.dice.iter().enumerate();
        let of_dice = sets.map(|(set, (dice, _))| PairedKey::of_dice(seed, set, dice));
        let of_chances = samplers.chances.iter().map(|_| PairedKey::of_chances(seed));
        let keys = of_dice.chain(of_chances).collect();
        Self {
            throws: Throws::default(),
            samplers,
            backend,
            marks_alike,
            keys,
            streams: Vec::new(),
        }
    }

    pub fn start_group(&mut self, group: u64) {
        self.streams.clear();
        self.streams.extend(self.keys.iter().map(|key| Stream::of_group(self.backend, key, group)));
    }

    /// Throws the group's next [`PAIRED_ROWS`] rows.
    pub fn throw(&mut self) {
        let Samplers { dice, chances } = self.samplers;
        let (of_dice, of_chances) = self.streams.split_at_mut(dice.len());
        for (set, stream) in of_dice.iter_mut().enumerate() {
            stream.throw(&dice[set].1, PAIRED_ROWS, self.marks_alike, &mut self.throws.dice[set]);
        }
        for (place, stream) in of_chances.iter_mut().enumerate() {
            stream.throw(&chances[place].1, PAIRED_ROWS, false, &mut self.throws.failures[place]);
        }
    }
}
