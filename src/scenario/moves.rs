//! The move tables: the one place where jumps, the entry rule and the end rule become moves.

use super::Setup;
use crate::board::Square;
use crate::rules::{Enter, EnterMove};

/// In the tables, a target or a resting square of 0 means that the token does not move.
pub(crate) const NO_MOVE: Square = 0;

/// What one roll does to a lone token, penalties apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The square landed on, before any jump; none for a refused roll or a total of 0.
    pub landed: Option<Square>,
    /// Where the token rests.
    pub to: Square,
    /// Whether the entry rule or the end rule refused the roll.
    pub refused: bool,
    /// Whether the roll passed the last square and was refused or bounced.
    pub stall: bool,
}

/// A roll aims at a *target*, its square plus its total. The tables are indexed by target, so
/// they grow with the squares plus the totals.
#[derive(Debug)]
pub(crate) struct Moves {
    pub last: Square,
    /// By total: the target of a roll from square 0.
    pub entry: Vec<Square>,
    /// By target: where the token rests after its jumps.
    pub rest: Vec<Square>,
    /// By surplus over the last square, from 1: where the token lands before its jumps.
    overshoot: Vec<Square>,
}

impl Moves {
    pub fn compile(setup: &Setup) -> Self {
        let (rules, last) = (setup.rules(), setup.board().size());
        let max_total = rules.dice.max_total();
        let overshoot: Vec<Square> =
            rules.overshoots(last).map(|landing| landing.unwrap_or(NO_MOVE).min(last)).collect();
        let mut rest = setup.board().resting_squares(rules.chains);
        for &landing in &overshoot {
            rest.push(rest[landing as usize]);
        }
        let entry = (0..=max_total).map(|total| match &rules.enter {
            Enter::Totals(totals) if !totals.contains(&total) => NO_MOVE,
            _ if rules.enter_move == EnterMove::One => total.min(1),
            _ => total,
        });
        Self { last, entry: entry.collect(), rest, overshoot }
    }

    pub fn max_total(&self) -> u32 {
        self.entry.len() as u32 - 1
    }

    /// For a token short of the last square. A total that the dice cannot make is refused.
    #[inline]
    pub fn target(&self, from: Square, total: u32) -> Square {
        let Some(&entry) = self.entry.get(total as usize) else { return NO_MOVE };
        let onward = if total > 0 { from + total } else { NO_MOVE };
        std::hint::select_unpredictable(from == 0, entry, onward)
    }

    #[inline]
    pub fn landing(&self, target: Square) -> Square {
        match target.checked_sub(self.last + 1) {
            Some(beyond) => self.overshoot[beyond as usize],
            None => target,
        }
    }

    #[inline]
    pub fn stalls(&self, target: Square) -> bool {
        target > self.last && self.landing(target) != self.last
    }

    #[inline]
    pub fn step(&self, from: Square, total: u32) -> Step {
        let target = if from < self.last { self.target(from, total) } else { NO_MOVE };
        let moved = self.rest[target as usize] != NO_MOVE;
        Step {
            landed: moved.then(|| self.landing(target)),
            to: if moved { self.rest[target as usize] } else { from },
            refused: !moved && total > 0,
            stall: self.stalls(target),
        }
    }
}
