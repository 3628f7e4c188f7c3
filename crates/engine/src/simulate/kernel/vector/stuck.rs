//! Finds stuck games. Vectors find the suspects, and the scenario judges them one by one.

use super::counters::Counters;
use super::features::{ORIGIN, SHIELDS};
use super::lanes::look_up_apart;
use super::state::State;
use super::tables::{IS_DEAD_END, TURN_IS_ENDLESS};
use crate::rules::MAX_PLAYERS;
use crate::scenario::{Scenario, Token};
use crate::simulate::simd::{InstructionSet, LANES, Lane, LaneSet, Vector};

/// The playing lanes in which too many tokens may be on dead ends, or one may never end its turn.
#[inline(always)]
pub(super) fn suspects<S: InstructionSet, V: Vector<S>>(
    simd: S,
    scenario: &Scenario,
    table: &<V::Lane as Lane>::Table,
    state: &State,
    counters: &Counters,
) -> LaneSet {
    let (places, stuck, mut lanes) = (state.places, scenario.stuck(), LaneSet::default());
    let (dead_end, endless) = (V::splat(simd, IS_DEAD_END), V::splat(simd, TURN_IS_ENDLESS));
    let movers_row = if places.features & ORIGIN == 0 { 0 } else { places.origin };
    for first in (0..LANES).step_by(V::LEN) {
        let playing = V::load_condition(simd, &counters.playing, first);
        let [mut free, mut all_flags, mut suspect] = [playing.zeros(); 3];
        for seat in 0..places.players {
            let squares =
                V::load(simd, &state.rows()[if seat == 0 { movers_row } else { seat }], first);
            let flags = look_up_apart(simd, table, squares) ^ squares;
            (free, all_flags) = (free + (!flags & dead_end), all_flags | flags);
            let too_few = V::splat(simd, stuck.finishers as u32).exceeds(free);
            suspect = playing & (too_few | (all_flags & endless).equals(endless));
            if stuck.endless_turns.is_empty() && !suspect.any() {
                break;
            }
        }
        suspect.store_bits(&mut lanes, first);
    }
    lanes
}

/// Room for the tokens of a game.
pub(super) type Tokens = [Token; MAX_PLAYERS as usize];

/// Judges a suspect. Who moves matters only with extra rolls, which keep the mover first.
pub(super) fn is_stuck(
    scenario: &Scenario,
    state: &State,
    lane: usize,
    tokens: &mut Tokens,
) -> bool {
    let (places, get, stuck) = (state.places, |place| state.get(place, lane), scenario.stuck());
    // Here the squares alone decide, so every suspect is stuck.
    if places.features & SHIELDS == 0 && !stuck.can_be_freed && stuck.endless_turns.is_empty() {
        return true;
    }
    let tokens = &mut tokens[..places.players];
    for (seat, token) in tokens.iter_mut().enumerate() {
        *token = places.token(seat, get);
    }
    if places.features & ORIGIN != 0 {
        tokens[0] = places.mover_at_origin(get);
    }
    // The mover that counts is the next to roll.
    let mut mover = 0;
    while let Some(token) = scenario.machine().skip(tokens[mover]) {
        (tokens[mover], mover) = (token, (mover + 1) % tokens.len());
    }
    scenario.is_stuck_at(tokens, mover)
}
