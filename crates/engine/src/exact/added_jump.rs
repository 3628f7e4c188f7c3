//! The rolls of a lone token, and what one more jump would make of them.
//!
//! With Q the chances of a roll and N = (I − Q)⁻¹, the mean rolls from each square are t = N·1,
//! and their mean squares 2·N·t − t. A jump from a to b moves one column of Q to another, a change
//! of rank one. By Sherman and Morrison's formula, any x = N·g then becomes
//!
//! x + h·(x\[b\] − x\[a\]) ÷ (1 − h\[b\] + h\[a\]),
//!
//! where h holds the mean arrivals on a. Two solutions for each a thus serve for every b.

use super::lone::BySquare;
use crate::board::{Board, Square};
use crate::markov::Work;
use crate::rules::Rules;
use crate::scenario::Scenario;

/// The mean and the deviation of a length.
pub type Moments = [f64; 2];

/// A jump that leaves less of a way out than this makes a trap, or all but.
const WAY_OUT: f64 = 1e-12;
/// Trying one jump costs about this many steps.
const STEPS_A_JUMP: u64 = 10;

/// A lone token on a board, ready to try one more jump. Each vector has an entry for each square
/// from 0.
pub struct JumpTrials {
    factors: BySquare,
    start: usize,
    /// t and N·t.
    rolls: Vec<f64>,
    summed_rolls: Vec<f64>,
}

impl JumpTrials {
    /// For a token that begins on `from`, on a board whose goal is its last square. Extra rolls and
    /// other tokens are left out. There is none if the token can reach a trap.
    pub fn new(board: Board, rules: &Rules, from: Square, work: &mut Work<'_>) -> Option<Self> {
        let Rules { start, dice, end, enter, enter_move, .. } = rules.clone();
        let size = board.size() as usize;
        let mut rules = Rules::default().with_players(1).with_dice(dice);
        (rules.start, rules.end, rules.enter, rules.enter_move) = (start, end, enter, enter_move);
        let scenario = Scenario::new(board, rules).ok()?;
        let factors = BySquare::new(&scenario, work).ok()?;
        work.spend(3 * factors.steps()).ok()?;

        let mut rolls = vec![1.0; size];
        rolls.push(0.0);
        factors.totals(&mut rolls);
        let mut summed_rolls = rolls.clone();
        factors.totals(&mut summed_rolls);
        let start = from as usize;
        let is_sound = factors.trap_risks()[start] == 0.0 && summed_rolls[start].is_finite();
        is_sound.then_some(Self { factors, start, rolls, summed_rolls })
    }

    /// The token's rolls on the board as it is.
    pub fn moments(&self) -> Moments {
        moments(self.rolls[self.start], self.summed_rolls[self.start])
    }

    /// The work of one call of [`try_jumps`](Self::try_jumps).
    pub fn steps_to_try_jumps(&self) -> u64 {
        2 * self.factors.steps() + STEPS_A_JUMP * self.rolls.len() as u64
    }

    /// The moments after a jump from `from` to each square that leads to no trap.
    /// No jump may start on either square. One that no token would take is left out.
    pub fn try_jumps(&self, from: Square) -> Vec<(Square, Moments)> {
        let (a, start) = (from as usize, self.start);
        let mut arrivals = vec![0.0; self.rolls.len()];
        arrivals[a] = 1.0;
        self.factors.totals(&mut arrivals);
        arrivals[a] -= 1.0;
        if arrivals[start] <= 0.0 {
            return Vec::new();
        }
        let mut summed_arrivals = arrivals.clone();
        self.factors.totals(&mut summed_arrivals);

        let (t, w, h, k) = (&self.rolls, &self.summed_rolls, &arrivals, &summed_arrivals);
        let [[t_a, t_0], [w_a, w_0], [h_a, h_0], [k_a, k_0]] =
            [t, w, h, k].map(|x| [x[a], x[start]]);
        let way_out = |h_b: f64| 1.0 - h_b + h_a;
        // With no branch in it, this loop divides and takes roots in vectors.
        let after = t.iter().zip(w).zip(h.iter().zip(k)).map(|((t_b, w_b), (&h_b, k_b))| {
            let gain = (t_b - t_a) / way_out(h_b);
            let summed_gain = (w_b - w_a + gain * (k_b - k_a)) / way_out(h_b);
            let summed = w_0 + k_0 * gain + h_0 * summed_gain;
            moments(t_0 + h_0 * gain, summed)
        });
        let mut jumps = Vec::with_capacity(h.len());
        for (b, moments) in after.collect::<Vec<_>>().into_iter().enumerate().skip(1) {
            if way_out(h[b]) > WAY_OUT && self.factors.trap_risks()[b] == 0.0 {
                jumps.push((b as Square, moments));
            }
        }
        jumps
    }
}

fn moments(mean: f64, summed: f64) -> Moments {
    [mean, (2.0 * summed - mean - mean * mean).max(0.0).sqrt()]
}
