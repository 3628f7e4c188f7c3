//! What each lane remembers of its game, in rows as wide as a square, and what it counts.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::features::*;
use crate::scenario::Token;
use crate::simulate::simd::{BLOCKS_IN_ROW, Block, LANES, Lane, Row, Vector};

/// Which row holds what. Only those that the rules need exist. The first rows are the seats'
/// squares; where each seat has a row, the first is given.
#[derive(Clone, Copy, Default)]
pub(super) struct RowMap {
    pub players: usize,
    pub features: Features,
    /// Each seat's shields, and its turns to miss as `effects` gives them.
    pub shields: usize,
    pub misses: usize,
    /// The rolls made in this turn, and the mover's square and shields when it began.
    pub rolls_in_turn: usize,
    pub origin: usize,
    pub origin_shields: usize,
    /// How many tokens are home.
    pub at_home: usize,
    /// With extra rolls, the mover's seat. Only several finishers and detail need it.
    pub seat: usize,
    /// The condition that the game counts toward detail.
    pub counted: usize,
    /// 0 before the endgame, and then 1 more than its turns in this burst.
    pub endgame: usize,
    pub longest_streak: usize,
    /// Each seat's stalls in a row.
    pub streaks: usize,
    /// For the race: each seat's distance from the goal, and its greatest deficit.
    pub distances: usize,
    pub deficits: usize,
    /// The last seat that led alone, from 1, and how often that changed.
    pub leader: usize,
    pub lead_changes: usize,
    /// With extra rolls, the winner's seat, from 0.
    pub winner: usize,
    /// For each row of a burst, the targets that were hit, and the squares where tokens stayed.
    pub targets: usize,
    pub stays: usize,
}

/// Each takes a function that reads one lane of a row.
impl RowMap {
    /// A token, without what it remembers in mid-turn.
    #[inline]
    pub fn token(&self, seat: usize, get: impl Fn(usize) -> u32) -> Token {
        let mut token =
            Token::at_rest(get(seat), self.get_for(SHIELDS, self.shields + seat, &get) as u8);
        token.memory.misses =
            (self.get_for(MISSES, self.misses + seat, &get) / ONE_MISSED_TURN) as u8;
        token
    }

    #[inline]
    pub fn mover_in_turn(&self, mover: usize, get: impl Fn(usize) -> u32) -> Token {
        let mut token = self.token(mover, &get);
        token.memory.rolls = self.get_for(LIMIT, self.rolls_in_turn, &get) as u8;
        if self.features & (ORIGIN | PENALTY_TO_START) == ORIGIN {
            token.memory.origin = Some(get(self.origin)).filter(|&origin| origin != token.square);
        }
        token
    }

    /// The mover as it began its turn.
    #[inline]
    pub fn mover_at_origin(&self, get: impl Fn(usize) -> u32) -> Token {
        let mut token = Token { square: get(self.origin), ..self.token(0, &get) };
        token.memory.shields = self.get_for(SHIELDS, self.origin_shields, &get) as u8;
        token
    }

    #[inline]
    fn get_for(&self, feature: Features, place: usize, get: impl Fn(usize) -> u32) -> u32 {
        if self.features & feature == 0 { 0 } else { get(place) }
    }
}

/// The rows that a scenario needs.
#[derive(Clone, Default)]
pub(super) struct StatePlan {
    pub map: RowMap,
    /// Each row's value when a game begins.
    pub initial: Vec<u32>,
    /// How many of them are not for detail.
    pub for_rules: usize,
    /// The rows for detail that follow, and outlast no burst.
    pub scratch: usize,
}

impl StatePlan {
    /// Adds rows that begin with these values, and gives the place of the first.
    pub fn add(&mut self, values: &[u32]) -> usize {
        let place = self.initial.len();
        self.initial.extend(values);
        place
    }
}

pub(super) struct State {
    pub map: RowMap,
    initial: Vec<u32>,
    blocks: Vec<Block>,
    lane_bytes: usize,
}

impl State {
    pub fn new(plan: &StatePlan, lane_bytes: usize, has_detail: bool) -> Self {
        let (initial, scratch) = match has_detail {
            true => (plan.initial.clone(), plan.scratch),
            false => (plan.initial[..plan.for_rules].to_vec(), 0),
        };
        let blocks = vec![Block::zeroed(); (initial.len() + scratch) * BLOCKS_IN_ROW * lane_bytes];
        Self { map: plan.map, initial, blocks, lane_bytes }
    }

    #[inline(always)]
    pub fn rows<L: Lane>(&self) -> &[Row<L>] {
        cast_slice(&self.blocks)
    }

    #[inline(always)]
    pub fn rows_mut<L: Lane>(&mut self) -> &mut [Row<L>] {
        cast_slice_mut(&mut self.blocks)
    }

    pub fn get(&self, row: usize, lane: usize) -> u32 {
        match self.lane_bytes {
            1 => self.rows::<u8>()[row][lane].into(),
            2 => self.rows::<u16>()[row][lane].into(),
            _ => self.rows::<u32>()[row][lane],
        }
    }

    pub fn set(&mut self, row: usize, lane: usize, value: u32) {
        match self.lane_bytes {
            1 => self.rows_mut()[row][lane] = u8::of(value),
            2 => self.rows_mut()[row][lane] = u16::of(value),
            _ => self.rows_mut()[row][lane] = value,
        }
    }

    /// Puts every lane that is not `playing` at the beginning of a game.
    #[inline(always)]
    pub fn restart<S: Copy, V: Vector<S>>(&mut self, simd: S, playing: &Row<u8>) {
        let rows: &mut [Row<V::Lane>] = cast_slice_mut(&mut self.blocks);
        for first in (0..LANES).step_by(V::LEN) {
            let goes_on = V::load_condition(simd, playing, first);
            for (row, &value) in rows.iter_mut().zip(&self.initial) {
                goes_on.select(V::load(simd, row, first), V::splat(simd, value)).store(row, first);
            }
        }
    }
}

/// What each lane counts of its game. Between bursts these are bytes, however wide the tokens are.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Counters {
    /// The condition that the lane's game goes on.
    pub playing: Row<u8>,
    /// With extra rolls, a turn is counted as soon as the one before it ends.
    pub turns: Row<u8>,
    pub stalls: Row<u8>,
    /// Counted only if they can differ from the turns.
    pub rolls: Row<u8>,
    /// The winner's seat, from 1. Noted only if the game goes on for places, and otherwise 0.
    pub winner: Row<u8>,
    /// The condition that the last roll did not end its turn. Noted only for records.
    pub mid_turn: Row<u8>,
    /// The condition that the lane had a game when the burst began.
    pub busy: Row<u8>,
    /// The burst before which the counts must be carried over.
    pub carry_at: Row<u8>,
}
