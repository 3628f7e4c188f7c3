//! What a step does at the table: it captures tokens, and passes the dice.

use super::features::*;
use super::lanes::Lanes;
use super::step::Step;
use crate::simulate::simd::{InstructionSet, Vector};

impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    /// For rules without extra rolls, where each seat keeps its row. Gives the next mover's square.
    #[inline(always)]
    pub fn move_tokens(&mut self, step: Step<V>) -> V {
        self.set_tokens(step);
        self.mover = self.next_mover();
        if self.places.players == 1 { step.to } else { self.get(self.mover) }
    }

    #[inline(always)]
    pub fn set_tokens(&mut self, step: Step<V>) {
        if self.has(CAPTURE) {
            let capture = self.capture(step);
            for seat in 0..self.places.players {
                self.set(seat, self.after_capture(seat, capture));
            }
        }
        self.set(self.mover, step.to);
    }

    #[inline(always)]
    pub fn next_mover(&self) -> usize {
        if self.mover + 1 == self.places.players { 0 } else { self.mover + 1 }
    }

    /// With extra rolls: where a turn ends, the mover goes last and the others move up. It gives
    /// the next mover's square, whose row is left to the caller.
    #[inline(always)]
    pub fn rotate_seats(&mut self, step: Step<V>) -> V {
        let (places, again, capture) = (self.places, step.rolls_again, self.capture(step));
        let mut behind = step.to;
        for seat in (1..places.players).rev() {
            let square =
                if self.has(CAPTURE) { self.after_capture(seat, capture) } else { self.get(seat) };
            self.set(seat, again.select(square, behind));
            behind = square;
        }
        if self.has(ORIGIN) {
            self.set(places.origin, again.select(self.get(places.origin), behind));
            if self.has(SHIELDS) {
                let shields =
                    again.select(self.get(places.origin_shields), self.get(places.shields));
                self.set(places.origin_shields, shields);
            }
        }
        if self.has(PLACES | DETAIL) {
            let next = self.seat() - !again;
            self.set(places.seat, next.unless(next.equals(self.splat(places.players as u32))));
        }
        again.select(step.to, behind)
    }

    /// The mover's seat, from 0.
    #[inline(always)]
    pub fn seat(&self) -> V {
        if self.has(EXTRA_ROLLS) {
            self.get(self.places.seat)
        } else {
            self.splat(self.mover as u32)
        }
    }

    /// Sets the mover's value of something that each seat has, and rotates it with the seats.
    #[inline(always)]
    pub fn set_movers(&mut self, place: usize, value: V, step: Step<V>) {
        if !self.has(EXTRA_ROLLS) {
            return self.set(place + self.mover, value);
        }
        let mut behind = value;
        for row in (place + 1..place + self.places.players).rev() {
            let own = self.get(row);
            self.set(row, step.rolls_again.select(own, behind));
            behind = own;
        }
        self.set(place, step.rolls_again.select(value, behind));
    }

    /// The square on which tokens are captured, and where they go. It takes no test to spare those
    /// on the start square if they would only be sent there.
    #[inline(always)]
    fn capture(&self, step: Step<V>) -> [V; 2] {
        let start = self.splat(self.constants.start);
        if !self.has(SWAP | PLACES) {
            return [step.rest, start];
        }
        let is_safe = step.rest.equals(start) | step.rest.equals(self.splat(self.constants.goal));
        [
            is_safe.select(self.splat(u32::MAX), step.rest),
            if self.has(SWAP) { step.from } else { start },
        ]
    }

    #[inline(always)]
    fn after_capture(&self, seat: usize, [square, sent_to]: [V; 2]) -> V {
        let own = self.get(seat);
        own.equals(square).select(sent_to, own)
    }
}
