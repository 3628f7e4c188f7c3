//! What detail notes on each row. `detail.rs` adds it up after the burst.

use super::features::*;
use super::lanes::{Kept, Lanes};
use super::step::Step;
use crate::simulate::simd::{InstructionSet, Vector};

impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    /// `row` is counted from the burst's first, `playing` is as before the roll, and `passes` says
    /// that the game goes on with another turn.
    #[inline(always)]
    pub fn measure(&mut self, row: usize, step: Step<V>, playing: V, passes: V) {
        self.note_squares(row, step, playing & !step.skips & self.get(self.places.counted));
        self.follow_streaks(step, playing);
        self.follow_endgame(step, passes);
    }

    /// A target tells both the jumps taken and the square of rest. A token that stays is noted as
    /// if it had aimed at its own square, unless a jump could start there.
    #[inline(always)]
    fn note_squares(&mut self, row: usize, step: Step<V>, counted: V) {
        let mut target = step.stays.select(step.to, step.target);
        if self.has(RESTS_ON_JUMPS) {
            let is_apart = step.stays | step.declines;
            target = target & !is_apart;
            self.set(self.places.stays + row, step.to & is_apart & counted);
        }
        self.set(self.places.targets + row, target & counted);
    }

    #[inline(always)]
    fn follow_streaks(&mut self, step: Step<V>, playing: V) {
        let streaks = self.places.streaks;
        let before = self.get(streaks + self.mover);
        let streak = (before - playing).only_if(step.stall) | (before & step.skips);
        self.keep(Kept::LongestStreak, self.kept(Kept::LongestStreak).max(streak));
        self.set_movers(streaks, streak, step);
    }

    #[inline(always)]
    fn follow_endgame(&mut self, step: Step<V>, passes: V) {
        let (from, goal) = (self.constants.endgame_from, self.constants.goal);
        let is_near = self.splat(goal - from).exceeds(step.to - self.splat(from)) & !step.skips;
        let endgame = self.kept(Kept::Endgame).max(self.splat(1).only_if(is_near));
        self.keep(Kept::Endgame, endgame - passes.unless(endgame.equals(self.splat(0))));
    }
}
