//! What each lane counts of its game. Between bursts these are bytes, however wide the tokens are.

use bytemuck::Zeroable;

use crate::simulate::simd::Row;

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
