//! What each lane remembers of its game, in rows as wide as a square.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::features::*;
use super::tables::ONE_MISSED_TURN;
use crate::scenario::Token;
use crate::simulate::simd::{BLOCKS_IN_ROW, Block, LANES, Lane, Row, Vector};

/// Which row holds what. Only those that the rules need exist. The first rows are the seats'
/// squares; where each seat has a row, the first is given.
#[derive(Clone, Copy, Default)]
pub(super) struct Places {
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
    /// With extra rolls, the mover's seat. Only places and detail need it.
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
impl Places {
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

#[derive(Clone, Default)]
pub(in crate::simulate::kernel) struct Layout {
    pub(super) places: Places,
    /// Each row's value when a game begins.
    pub(super) initial: Vec<u32>,
    /// How many of them are not for detail.
    pub(super) for_rules: usize,
    /// The rows for detail that follow, and outlast no burst.
    pub(super) scratch: usize,
}

impl Layout {
    /// Adds rows that begin with these values, and gives the place of the first.
    pub(super) fn add(&mut self, values: &[u32]) -> usize {
        let place = self.initial.len();
        self.initial.extend(values);
        place
    }
}

pub(in crate::simulate::kernel) struct State {
    pub(super) places: Places,
    initial: Vec<u32>,
    blocks: Vec<Block>,
    lane_bytes: usize,
}

impl State {
    pub(super) fn new(layout: &Layout, lane_bytes: usize, has_detail: bool) -> Self {
        let (initial, scratch) = match has_detail {
            true => (layout.initial.clone(), layout.scratch),
            false => (layout.initial[..layout.for_rules].to_vec(), 0),
        };
        let blocks = vec![Block::zeroed(); (initial.len() + scratch) * BLOCKS_IN_ROW * lane_bytes];
        Self { places: layout.places, initial, blocks, lane_bytes }
    }

    #[inline(always)]
    pub(super) fn rows<L: Lane>(&self) -> &[Row<L>] {
        cast_slice(&self.blocks)
    }

    #[inline(always)]
    pub(super) fn rows_mut<L: Lane>(&mut self) -> &mut [Row<L>] {
        cast_slice_mut(&mut self.blocks)
    }

    pub(super) fn get(&self, row: usize, lane: usize) -> u32 {
        match self.lane_bytes {
            1 => self.rows::<u8>()[row][lane].into(),
            2 => self.rows::<u16>()[row][lane].into(),
            _ => self.rows::<u32>()[row][lane],
        }
    }

    pub(super) fn set(&mut self, row: usize, lane: usize, value: u32) {
        match self.lane_bytes {
            1 => self.rows_mut()[row][lane] = u8::of(value),
            2 => self.rows_mut()[row][lane] = u16::of(value),
            _ => self.rows_mut()[row][lane] = value,
        }
    }

    /// Puts every lane that is not `playing` at the beginning of a game.
    #[inline(always)]
    pub(super) fn restart<S: Copy, V: Vector<S>>(&mut self, simd: S, playing: &Row<u8>) {
        let rows: &mut [Row<V::Lane>] = cast_slice_mut(&mut self.blocks);
        for first in (0..LANES).step_by(V::LEN) {
            let goes_on = V::load_condition(simd, playing, first);
            for (row, &value) in rows.iter_mut().zip(&self.initial) {
                goes_on.select(V::load(simd, row, first), V::splat(simd, value)).store(row, first);
            }
        }
    }
}
