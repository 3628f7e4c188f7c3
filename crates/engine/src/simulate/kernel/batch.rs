//! The dice and the chances of one batch, burst by burst.

use std::ops::Range;

use super::PreparedScenario;
use crate::dice::{Chance, Throw};
use crate::scenario::{Scenario, Token};
use crate::simulate::stream::{Rolls, Sampler, Stream};

/// What a scenario throws for every lane in every row, whether or not it is used.
pub(super) struct Samplers {
    dice: Vec<Sampler>,
    /// Kinds of jump with equal chances share one, as a roll lands on only one jump.
    chances: Vec<(Chance, Sampler)>,
}

impl Samplers {
    pub fn new(scenario: &Scenario) -> Self {
        let (rules, machine) = (scenario.rules(), scenario.machine());
        let mut chances = vec![rules.ladder_chance, rules.snake_chance];
        chances.retain(|chance| chance.is_random());
        chances.dedup();
        Self {
            dice: machine
                .sets
                .iter()
                .map(|set| Sampler::new(&set.dice, machine.moves.max_total()))
                .collect(),
            chances: chances
                .into_iter()
                .map(|chance| (chance, Sampler::of_failures(chance)))
                .collect(),
        }
    }

    /// Its place in [`Throws::failures`]; none if it is not random.
    pub fn place_of(&self, chance: Chance) -> Option<usize> {
        self.chances.iter().position(|sampler| sampler.0 == chance)
    }
}

/// The rows that were thrown last.
#[derive(Default)]
pub(super) struct Throws {
    pub dice: [Rolls; 2],
    /// For each chance, the condition that it fails.
    pub failures: [Rolls; 2],
}

pub(super) struct Batch<'a> {
    pub prepared: &'a PreparedScenario,
    pub throws: &'a mut Throws,
    /// The games to play, from the batch's first.
    pub games: u32,
    stream: Stream,
    marks_alike: bool,
    /// The first row of `throws` that has not been played.
    next_row: usize,
}

impl<'a> Batch<'a> {
    /// The batch that holds `last_game`, an index from 0, played up to that game.
    pub fn up_to(prepared: &'a PreparedScenario, last_game: u64, throws: &'a mut Throws) -> Self {
        let shape = prepared.shape;
        Self {
            prepared,
            throws,
            games: (last_game % shape.batch) as u32 + 1,
            stream: Stream::new(prepared.backend, &prepared.key, last_game / shape.batch),
            marks_alike: prepared.rules.needs_alike(),
            next_row: shape.throw,
        }
    }

    /// The same batch, with rolls that say whether the dice are alike even if no rule asks.
    pub fn marking_alike(self) -> Self {
        Self { marks_alike: true, ..self }
    }

    /// The rows of the next burst, thrown now if need be.
    #[inline]
    pub fn next_burst(&mut self) -> Range<usize> {
        let (samplers, shape) = (&self.prepared.samplers, self.prepared.shape);
        if self.next_row == shape.throw {
            for (dice, rolls) in samplers.dice.iter().zip(&mut self.throws.dice) {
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

    /// What `token` throws if it rolls in this row and lane.
    pub fn throw_for(&self, token: Token, row: usize, lane: usize) -> Throw {
        let machine = self.prepared.scenario.machine();
        let set = machine.dice(token);
        let roll = self.throws.dice[set].get(row, lane);
        let chance = machine.jump_by_chance(set, token, roll).map(|kind| machine.chance(kind));
        let place = chance.and_then(|chance| self.prepared.samplers.place_of(chance));
        Throw::new(
            roll,
            place.is_none_or(|place| self.throws.failures[place].low()[row][lane] == 0),
        )
    }
}
