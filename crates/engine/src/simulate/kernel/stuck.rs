//! Finds stuck games. Vectors find the suspects, and the scenario judges them one by one.

use super::features::*;
use super::state::{Counters, State};
use super::step::look_up_apart;
use crate::rules::MAX_PLAYERS;
use crate::scenario::{Scenario, Token};
use crate::simulate::simd::{InstructionSet, LANES, Lane, LaneSet, Vector};

/// The playing lanes in which too many tokens may be on dead ends, one may never end its turn, or
/// all may be going round in circles.
#[inline(always)]
pub(super) fn suspects<S: InstructionSet, V: Vector<S>>(
    simd: S,
    scenario: &Scenario,
    table: &<V::Lane as Lane>::Table,
    state: &State,
    counters: &Counters,
) -> LaneSet {
    let (map, mut lanes) = (state.map, LaneSet::default());
    let finishers = V::splat(simd, scenario.rules().finisher_count());
    let (dead_end, endless) = (V::splat(simd, IS_DEAD_END), V::splat(simd, TURN_IS_ENDLESS));
    let movers_row = if map.features & ORIGIN == 0 { 0 } else { map.origin };
    for first in (0..LANES).step_by(V::LEN) {
        let playing = V::load_condition(simd, &counters.playing, first);
        let [mut free, mut all_flags, mut suspect] = [playing.zeros(); 3];
        for seat in 0..map.players {
            let squares =
                V::load(simd, &state.rows()[if seat == 0 { movers_row } else { seat }], first);
            let flags = look_up_apart(simd, table, squares) ^ squares;
            (free, all_flags) = (free + (!flags & dead_end), all_flags | flags);
            let too_few = finishers.exceeds(free);
            suspect = playing & (too_few | (all_flags & endless).equals(endless));
            if scenario.traps().endless_turns.is_empty() && !suspect.any() {
                break;
            }
        }
        if !scenario.circles().is_empty() {
            let in_circle = V::splat(simd, IS_IN_CIRCLE);
            let mut common_flags = in_circle;
            for row in &state.rows()[..map.players] {
                let squares = V::load(simd, row, first);
                common_flags = common_flags & (look_up_apart(simd, table, squares) ^ squares);
            }
            suspect = suspect | (playing & common_flags.equals(in_circle));
        }
        suspect.store_bits(&mut lanes, first);
    }
    lanes
}

/// Room for the tokens of a game.
pub(super) type Tokens = [Token; MAX_PLAYERS as usize];

/// Whether the squares alone decide, so that no suspect need be judged.
pub(super) fn all_suspects_are_stuck(scenario: &Scenario, state: &State) -> bool {
    let traps = scenario.traps();
    state.map.features & SHIELDS == 0
        && !traps.can_be_freed
        && traps.endless_turns.is_empty()
        && scenario.circles().is_empty()
}

/// Judges a suspect. `mover` is the place among the seats' rows of the seat that has the next row.
pub(super) fn is_stuck(
    scenario: &Scenario,
    state: &State,
    lane: usize,
    mover: usize,
    tokens: &mut Tokens,
) -> bool {
    let map = state.map;
    let get = |place| state.get(place, lane);
    let tokens = &mut tokens[..map.players];
    for (seat, token) in tokens.iter_mut().enumerate() {
        *token = map.token(seat, get);
    }
    tokens.rotate_left(mover);
    tokens[0] = map.mover_in_turn(mover, get);
    scenario.machine().skip_to_next_roll(tokens);
    let remembers_origin = map.features & ORIGIN != 0 && !tokens[0].is_at_rest();
    let began = if remembers_origin { map.mover_at_origin(get) } else { tokens[0] };
    scenario.is_stuck_at(tokens, began)
}
