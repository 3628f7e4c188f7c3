//! Plays rows of rolls in all lanes at once, with no branch that depends on the dice.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Lanes;
use super::cells::Cells;
use super::tables::{ANY_RULES, Earning, NO_STALLS, ONE_AGAIN, STALLS_STAY, Tables};
use crate::kernel::PreparedScenario;
use crate::rules::Penalty;
use crate::simd::Vectors;
use crate::stream::{Burst, rows};

impl<S: Vectors, V: Cells<S>, const N: usize> Lanes<S, V, N> {
    /// Plays these rows, which begin with `seat` unless there are extra rolls. A lane whose game is
    /// won stops counting, though its tokens move on. Code that `FORM` has no need of is left out.
    #[inline(always)]
    pub(super) fn roll<const ROWS: usize, const FORM: u8>(
        &mut self,
        prepared: &PreparedScenario,
        tables: &Tables<V::Table>,
        burst: &Burst,
        indexes: Range<usize>,
        seat: usize,
    ) {
        let (simd, rules, any) = (self.simd, prepared.scenario.rules(), FORM == ANY_RULES);
        let players = rules.players as usize;
        let (zero, one) = (V::fill(simd, 0), V::fill(simd, 1));
        let start = V::fill(simd, rules.start);
        let last = V::fill(simd, prepared.scenario.board().size());
        let stalls_above = V::fill(simd, tables.stalls_above);
        let last_allowed = V::fill(simd, rules.again_limit.map_or(0, |limit| limit - 1));

        let extra_rolls = FORM == ONE_AGAIN || (any && prepared.scenario.setup().has_extra_rolls());
        let earning =
            V::fill(simd, if let Earning::Total(total) = tables.earning { total } else { 0 });
        let limited = any && rules.again_limit.is_some();
        let (penalty, again_on_stay) = (rules.again_penalty, !any || rules.again_on_stay);
        let takes_back = any && prepared.scenario.machine().can_take_back();
        let (capture, zeros) =
            (FORM >= ONE_AGAIN && rules.capture, any && prepared.can_roll_zero());
        let wide = any && V::LEN < 64 && prepared.thrower.is_wide();
        let (tokens, resting) = (&mut self.tokens[..players], V::hold(&tables.rest));

        let playing = &mut self.counting;
        for (playing, &lanes) in playing.iter_mut().zip(&self.playing) {
            *playing = V::Mask::from_bitmask(simd, lanes).select(!zero, zero);
        }
        // With extra rolls the seats are rotated lane by lane, and the mover is always first.
        let mut mover = if extra_rolls { 0 } else { seat };

        for index in indexes {
            let (low, high) = (&rows(&burst.totals.low)[index], &rows(&burst.totals.high)[index]);
            for part in 0..N {
                let first_lane = part * V::LEN;
                let mut total = V::from_row(simd, &low[first_lane..]);
                if wide {
                    total |= V::from_row(simd, &high[first_lane..]) << 8;
                }
                let from = tokens[mover][part];
                let mut target = from + total;
                if zeros {
                    target = total.simd_eq(zero).select(zero, target);
                }
                if let Some(entry) = tables.entry.as_ref().filter(|_| any) {
                    let outside = from.simd_eq(zero);
                    // On a large board the look-up is dear, and tokens are seldom outside.
                    if V::LEN == 64 || outside.any_true() {
                        target = outside.select(total.look_up_in_any(simd, entry), target);
                    }
                }
                let (mut turn_ends, mut unmoved) = (V::Mask::splat(simd, true), from);
                if extra_rolls {
                    turn_ends = match &tables.earning {
                        Earning::Totals(table) if any => {
                            total.look_up_in_any(simd, table).simd_eq(zero)
                        }
                        Earning::Alike if any => {
                            V::from_row(simd, &rows(&burst.alike)[index][first_lane..])
                                .simd_eq(zero)
                        }
                        _ => !total.simd_eq(earning),
                    };
                }
                let mut at_limit = V::Mask::splat(simd, false);
                if limited {
                    at_limit = self.rolls_this_turn[part].simd_eq(last_allowed);
                    let penalised = at_limit & !turn_ends;
                    if penalty != Penalty::None {
                        target = penalised.select(zero, target);
                    }
                    if takes_back {
                        let undo = penalty == Penalty::Undo;
                        let back = if undo { self.turn_began_on[part] } else { start };
                        unmoved = penalised.select(back, from);
                    }
                }
                if let Some(earns) = tables.landing_earns.as_ref().filter(|_| any) {
                    turn_ends &= target.look_up_in_any(simd, earns).simd_eq(zero);
                }
                turn_ends |= at_limit;

                let rest = target.look_up::<ROWS>(simd, &resting);
                let stall = target.exceeds::<ROWS>(stalls_above);
                let to = match FORM {
                    ONE_AGAIN | ANY_RULES => rest.simd_eq(zero).select(unmoved, rest),
                    STALLS_STAY => stall.select(from, rest),
                    _ => rest,
                };
                self.rolls[part] -= playing[part];
                if FORM != NO_STALLS {
                    self.stalls[part] -= stall.select(playing[part], zero);
                }
                playing[part] = rest.simd_eq(last).select(zero, playing[part]);
                // With no landing this looks for tokens on square 0, which are at the start
                // already.
                macro_rules! after_capture {
                    ($token:expr) => {
                        if capture { $token.simd_eq(rest).select(start, $token) } else { $token }
                    };
                }
                if !extra_rolls {
                    if capture {
                        for seat in tokens.iter_mut() {
                            seat[part] = after_capture!(seat[part]);
                        }
                    }
                    tokens[mover][part] = to;
                    continue;
                }

                if !again_on_stay {
                    turn_ends |= rest.simd_eq(zero) & !total.simd_eq(zero);
                }
                self.turns[part] -= turn_ends.select(playing[part], zero);
                let mut next = to;
                for seat in tokens[1..].iter_mut().rev() {
                    let waiting = after_capture!(seat[part]);
                    (seat[part], next) = (turn_ends.select(next, waiting), waiting);
                }
                tokens[0][part] = turn_ends.select(next, to);
                if limited {
                    let rolls = &mut self.rolls_this_turn[part];
                    *rolls = turn_ends.select(zero, *rolls + one);
                }
                if takes_back {
                    self.turn_began_on[part] = turn_ends.select(next, self.turn_began_on[part]);
                }
            }
            if !extra_rolls {
                mover = if mover + 1 == players { 0 } else { mover + 1 };
            }
        }
        for (lanes, playing) in self.playing.iter_mut().zip(playing) {
            *lanes = playing.simd_eq(!zero).to_bitmask();
        }
    }

    /// The playing lanes of a part in which every token is on a dead end.
    #[inline(always)]
    pub(super) fn on_dead_ends(
        &self,
        prepared: &PreparedScenario,
        table: &V::Table,
        part: usize,
    ) -> u64 {
        let mut lanes = self.playing[part];
        for seat in 0..prepared.starting_squares.len() {
            let squares = self.judged_squares(prepared, seat)[part];
            lanes &= !squares
                .look_up_in_any(self.simd, table)
                .simd_eq(V::fill(self.simd, 0))
                .to_bitmask();
            if lanes == 0 {
                break;
            }
        }
        lanes
    }
}
