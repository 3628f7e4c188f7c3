//! The rival that speed is measured against: one game at a time, a flat array of jumps, and
//! `random_range`. It shares no move logic with the kernels, so it also checks their answers.
//! It is in this crate so that it is optimised as fully as they are.

use crate::board::resting_squares;
use crate::dice::{DiceSet, RandomDice, fair_sides};
use crate::game::{Position, play_out};
use crate::rules::{Again, Capture, Enter, Penalty};
use crate::scenario::Scenario;
use crate::stats::Mean;
use crate::tally::Sums;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

type Generator = Xoshiro256PlusPlus;

const EXACT: u8 = 0;
const FINISH: u8 = 1;
const BOUNCE: u8 = 2;

// The house rules, as bits of a constant, so that one that is off costs nothing.
const AGAIN: u8 = 1;
const HOME_AT_LIMIT: u8 = 2;
const CAPTURE: u8 = 4;
const ENTER: u8 = 8;
const TRAPS: u8 = 16;

/// What the loop counted, over finished games.
#[derive(Default)]
pub struct Counted {
    finished: u64,
    turns: Sums,
    stalls: u64,
}

impl Counted {
    /// The mean turns.
    pub fn turns_mean(&self) -> Option<Mean> {
        Mean::of(self.turns, self.finished)
    }
}

/// The loop, set up for one scenario.
pub struct Textbook {
    size: u32,
    players: usize,
    jumps: Vec<u32>,
    traps: Vec<bool>,
    dice: DiceSet,
    limit: u32,
    end: u8,
    house: u8,
    /// A scenario whose rules the loop does not know. [`Position`] plays it instead.
    other: Option<Scenario>,
}

impl Textbook {
    /// For rules that the loop does not know. They are played through [`Position`].
    pub fn of_any_rules(scenario: &Scenario) -> Self {
        Self { other: Some(scenario.clone()), ..Self::new(scenario) }
    }

    /// It knows the rules that the benchmark cases use: `exact`, `finish`, `bounce`, any dice, and a 6
    /// to roll again or to enter, with the penalty `home` and capture.
    pub fn new(scenario: &Scenario) -> Self {
        let (board, rules) = (scenario.board(), scenario.rules());
        let traps: Vec<bool> = (0..=board.size()).map(|square| scenario.is_trap(square)).collect();
        let bit = |is_on: bool, rule: u8| if is_on { rule } else { 0 };
        Self {
            size: board.size(),
            players: rules.players as usize,
            jumps: resting_squares(board, rules.chains),
            dice: rules.dice.clone(),
            limit: rules.again_limit.unwrap_or(0),
            end: match rules.end.name() {
                "finish" => FINISH,
                "bounce" => BOUNCE,
                _ => EXACT,
            },
            house: bit(rules.again != Again::None, AGAIN)
                | bit(rules.again_penalty == Penalty::Home, HOME_AT_LIMIT)
                | bit(rules.capture != Capture::No, CAPTURE)
                | bit(rules.enter != Enter::Any, ENTER)
                | bit(traps.contains(&true), TRAPS),
            traps,
            other: None,
        }
    }

    /// Plays `games` games.
    pub fn play(&self, games: u64, seed: u64) -> Counted {
        const LIMITED: u8 = AGAIN | HOME_AT_LIMIT;
        const FIGHTING: u8 = AGAIN | CAPTURE;
        const LIMITED_FIGHTING: u8 = LIMITED | CAPTURE;
        let rng = &mut Generator::seed_from_u64(seed);
        if let Some(scenario) = &self.other {
            return by_the_rules(scenario, games, rng);
        }
        let d6 = |rng: &mut Generator| rng.random_range(1..=6_u32);
        match (self.dice.count(), fair_sides(&self.dice), self.house) {
            (1, Some(6), 0) => self.with_end::<0>(games, rng, d6),
            (1, Some(6), AGAIN) => self.with_end::<AGAIN>(games, rng, d6),
            (1, Some(6), LIMITED) => self.with_end::<LIMITED>(games, rng, d6),
            (1, Some(6), FIGHTING) => self.with_end::<FIGHTING>(games, rng, d6),
            (1, Some(6), LIMITED_FIGHTING) => self.with_end::<LIMITED_FIGHTING>(games, rng, d6),
            (1, Some(6), CAPTURE) => self.with_end::<CAPTURE>(games, rng, d6),
            (1, Some(6), ENTER) => self.with_end::<ENTER>(games, rng, d6),
            (2, Some(6), _) => self.with_end::<TRAPS>(games, rng, |rng| d6(rng) + d6(rng)),
            (1, Some(20), _) => self.with_end::<0>(games, rng, |rng| rng.random_range(1..=20)),
            (count, Some(sides), _) => {
                let die = |rng: &mut Generator| rng.random_range(1..=sides);
                self.with_end::<0>(games, rng, |rng| (0..count).map(|_| die(rng)).sum())
            }
            (_, None, _) => {
                let faces = self.dice.faces().iter();
                let faces: Vec<u32> =
                    faces.flat_map(|face| vec![face.value; face.weight as usize]).collect();
                let count = faces.len() as u32;
                self.with_end::<0>(games, rng, |rng| faces[rng.random_range(0..count) as usize])
            }
        }
    }

    fn with_end<const HOUSE: u8>(
        &self,
        games: u64,
        rng: &mut Generator,
        roll: impl Fn(&mut Generator) -> u32,
    ) -> Counted {
        match self.end {
            FINISH => self.games::<FINISH, HOUSE>(games, rng, roll),
            BOUNCE => self.games::<BOUNCE, HOUSE>(games, rng, roll),
            _ => self.games::<EXACT, HOUSE>(games, rng, roll),
        }
    }

    #[inline(never)]
    fn games<const END: u8, const HOUSE: u8>(
        &self,
        games: u64,
        rng: &mut Generator,
        roll: impl Fn(&mut Generator) -> u32,
    ) -> Counted {
        let (size, jumps) = (self.size, &self.jumps[..]);
        let mut rng = rng.clone();
        let mut counted = Counted::default();
        let mut tokens = vec![0; self.players];
        'games: for _ in 0..games {
            tokens.fill(0);
            let (mut turns, mut stalls) = (0, 0);
            'game: loop {
                for seat in 0..tokens.len() {
                    turns += 1;
                    let mut rolls_this_turn = 0;
                    loop {
                        let total = roll(&mut rng);
                        rolls_this_turn += 1;
                        if HOUSE & HOME_AT_LIMIT != 0 && total == 6 && rolls_this_turn == self.limit
                        {
                            tokens[seat] = 0;
                            break;
                        }
                        let mut target = tokens[seat] + total;
                        let mut moves = HOUSE & ENTER == 0 || tokens[seat] > 0 || total == 6;
                        if target > size {
                            stalls += u64::from(END != FINISH);
                            moves &= END != EXACT;
                            target = if END == BOUNCE {
                                (2 * size).saturating_sub(target).max(1)
                            } else {
                                size
                            };
                        }
                        if moves {
                            let square = jumps[target as usize];
                            if square == size {
                                break 'game;
                            }
                            if HOUSE & CAPTURE != 0 {
                                tokens
                                    .iter_mut()
                                    .filter(|token| **token == square)
                                    .for_each(|token| *token = 0);
                            }
                            tokens[seat] = square;
                        }
                        if HOUSE & AGAIN == 0 || total != 6 {
                            break;
                        }
                    }
                }
                if HOUSE & TRAPS != 0 && tokens.iter().all(|&square| self.traps[square as usize]) {
                    continue 'games;
                }
            }
            counted.finished += 1;
            counted.turns.record(turns, 1);
            counted.stalls += stalls;
        }
        std::hint::black_box(counted)
    }
}

fn by_the_rules(scenario: &Scenario, games: u64, rng: &mut Generator) -> Counted {
    let (mut dice, mut counted) =
        (RandomDice::new(&scenario.rules().dice, rng), Counted::default());
    let start = Position::new(scenario);
    for _ in 0..games {
        let mut position = start.clone();
        play_out(&mut position, scenario, &mut dice, u64::MAX);
        if position.is_finished() {
            counted.finished += 1;
            counted.turns.record(position.turns(), 1);
        }
    }
    counted
}
