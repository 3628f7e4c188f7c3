//! Plays rows of rolls in all lanes at once, with no branch that depends on the dice.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::tables::{Cells, SquareTables};
use super::{Lanes, Marks, Tables};
use crate::kernel::Course;
use crate::rules::{Again, Penalty};
use crate::simd::Vectors;
use crate::stream::{Burst, row};

/// All that a burst reads.
pub(super) struct Inputs<'a, T> {
    pub course: &'a Course,
    pub tables: &'a Tables,
    pub squares: &'a SquareTables<T>,
    pub burst: &'a Burst,
    pub marks: &'a Marks,
}

impl<S: Vectors, V: Cells<S>, const N: usize> Lanes<S, V, N> {
    /// Plays these rows. A lane whose game is won stops counting, though its tokens move on.
    ///
    /// Without `HOUSE` rules, the code for extra rolls, entry, zeros and capture is left out.
    #[inline(always)]
    pub(super) fn roll<const ROWS: usize, const HOUSE: bool>(
        &mut self,
        inputs: &Inputs<'_, V::Table>,
        rows: Range<usize>,
    ) {
        let (simd, course, tables) = (self.simd, inputs.course, inputs.tables);
        let rules = course.scenario.rules();
        let players = rules.players as usize;
        let (zero, one) = (V::fill(simd, 0), V::fill(simd, 1));
        let start = V::fill(simd, rules.start);
        let last = V::fill(simd, course.scenario.board().size());
        let stalls_above = V::fill(simd, tables.stalls_above);
        let last_allowed = V::fill(simd, rules.again_limit.map_or(0, |limit| limit - 1));

        let extra_rolls = HOUSE && rules.again != Again::None;
        let limited = HOUSE && rules.again_limit.is_some();
        let (penalty, again_on_stay) = (rules.again_penalty, rules.again_on_stay);
        let takes_back = HOUSE && course.scenario.penalty_moves_token();
        let (capture, entry) = (HOUSE && rules.capture, HOUSE && tables.entry.is_some());
        let zeros = HOUSE && course.can_roll_zero();
        let no_moves = HOUSE || tables.has_no_moves;
        let earning =
            if rules.again == Again::Doubles { &inputs.burst.alike } else { &inputs.marks.earning };

        let tokens = &mut self.tokens[..players];
        let (mut rolls, mut stalls) = (self.rolls, self.stalls);
        let mut playing = [V::Mask::splat(simd, false); N];
        for part in 0..N {
            playing[part] = V::Mask::from_bitmask(simd, self.playing[part]);
        }
        // With extra rolls the seats are rotated lane by lane, and the mover is always first.
        let mut mover = if extra_rolls || rows.start == 0 { 0 } else { rows.start % players };

        for index in rows {
            let totals = row(&inputs.burst.totals.low, index);
            for part in 0..N {
                let first_lane = part * V::LEN;
                let total = V::from_row(simd, &totals[first_lane..]);
                let from = tokens[mover][part];
                let mut target = from + total;
                if zeros {
                    target = total.simd_eq(zero).select(zero, target);
                }
                if entry {
                    let entering =
                        V::from_row(simd, &row(&inputs.marks.entry, index)[first_lane..]);
                    target = from.simd_eq(zero).select(entering, target);
                }
                let mut again = V::Mask::splat(simd, false);
                let mut unmoved = from;
                if extra_rolls {
                    again = !V::from_row(simd, &row(earning, index)[first_lane..]).simd_eq(zero);
                }
                if limited {
                    let at_limit = self.rolls_this_turn[part].simd_eq(last_allowed);
                    if penalty != Penalty::None {
                        target = (again & at_limit).select(zero, target);
                    }
                    if takes_back {
                        let back =
                            if penalty == Penalty::Undo { self.turn_began_on[part] } else { start };
                        unmoved = (again & at_limit).select(back, from);
                    }
                    again &= !at_limit;
                }

                let rest = target.look_up::<ROWS>(simd, &inputs.squares.rest);
                let to = if no_moves { rest.simd_eq(zero).select(unmoved, rest) } else { rest };
                rolls[part] = rolls[part].count(simd, playing[part]);
                stalls[part] =
                    stalls[part].count(simd, playing[part] & target.simd_gt(stalls_above));
                playing[part] &= !rest.simd_eq(last);
                if capture {
                    // With no landing this looks for tokens on square 0, at the start already.
                    for seat in tokens.iter_mut() {
                        seat[part] = seat[part].simd_eq(rest).select(start, seat[part]);
                    }
                }
                if !extra_rolls {
                    tokens[mover][part] = to;
                    continue;
                }

                if !again_on_stay {
                    again &= !rest.simd_eq(zero) | total.simd_eq(zero);
                }
                self.turns[part] = self.turns[part].count(simd, playing[part] & !again);
                let mut next = to;
                for seat in tokens[1..].iter_mut().rev() {
                    (seat[part], next) = (again.select(seat[part], next), seat[part]);
                }
                tokens[0][part] = again.select(to, next);
                if limited {
                    self.rolls_this_turn[part] =
                        again.select(self.rolls_this_turn[part] + one, zero);
                }
                if takes_back {
                    self.turn_began_on[part] = again.select(self.turn_began_on[part], next);
                }
            }
            if !extra_rolls {
                mover = if mover + 1 == players { 0 } else { mover + 1 };
            }
        }

        (self.rolls, self.stalls) = (rolls, stalls);
        for part in 0..N {
            self.playing[part] = playing[part].to_bitmask();
        }
    }

    /// The playing lanes of a part in which every token is on a dead end.
    #[inline(always)]
    pub(super) fn on_dead_ends<const ROWS: usize>(
        &self,
        course: &Course,
        table: &V::Table,
        part: usize,
    ) -> u64 {
        let mut lanes = self.playing[part];
        for seat in 0..course.starting_squares.len() {
            let squares = self.judged_squares(course, seat)[part];
            lanes &= !squares
                .look_up::<ROWS>(self.simd, table)
                .simd_eq(V::fill(self.simd, 0))
                .to_bitmask();
            if lanes == 0 {
                break;
            }
        }
        lanes
    }
}
