//! What a scan finds.

use std::cmp::Ordering;

use crate::board::Jump;
use crate::exact::Solution;
use crate::stats::{Interval, Z_95};
use crate::tally::Tally;

/// Solved means that are this close, relatively, differ only by rounding.
const ROUNDING: f64 = 1e-11;

/// What is done to a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// It loses a jump.
    Remove,
    /// It gains one.
    Add,
}

impl Edit {
    /// `"remove"` or `"add"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Remove => "remove",
            Self::Add => "add",
        }
    }
}

/// A board's length, and each change to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scan {
    /// The board as it is.
    pub base: Length,
    /// Removals are in the order of their squares. Additions are ranked: those under which more
    /// games finish come first, and among equals the least mean.
    pub changes: Vec<Change>,
}

/// How long a board's games are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Length {
    /// The mean turns of finished games, if there are any.
    pub turns_mean: Option<f64>,
    /// Its standard error: 0 if it is exact, and none if a game was capped or too few finished.
    pub turns_se: Option<f64>,
    /// The share of games that finish.
    pub finish_share: f64,
    /// The games that were played; none if the figures are exact.
    pub games: Option<u64>,
    fault: Option<Effect>,
}

impl Length {
    pub(super) fn solved(solution: &Solution) -> Self {
        let fault = match solution.turns_mean {
            None => Some(Effect::Unwinnable),
            Some(_) => (solution.stuck_share > 0.0).then_some(Effect::Stuck),
        };
        let (turns_mean, finish_share) = (solution.turns_mean, solution.finish_share);
        Self { turns_mean, turns_se: turns_mean.map(|_| 0.0), finish_share, games: None, fault }
    }

    pub(super) fn sampled(tally: &Tally, is_unwinnable: bool) -> Self {
        let faults = [
            (is_unwinnable, Effect::Unwinnable),
            (tally.stuck > 0, Effect::Stuck),
            (tally.capped > 0, Effect::Capped),
        ];
        let mean = tally.turns_mean();
        Self {
            turns_mean: mean.map(|mean| mean.value),
            turns_se: mean.and_then(|mean| mean.se()).filter(|_| tally.capped == 0),
            finish_share: tally.finish_share().map_or(0.0, |share| share.value),
            games: Some(tally.games()),
            fault: faults.into_iter().find(|fault| fault.0).map(|fault| fault.1),
        }
    }

    /// Why some games do not finish: [`Effect::Unwinnable`], [`Effect::Stuck`] or
    /// [`Effect::Capped`]; none if all do.
    pub fn fault(&self) -> Option<Effect> {
        self.fault
    }

    /// Unfinished games must never make a board look quick.
    pub(super) fn rank(&self, other: &Self) -> Ordering {
        let turns = |length: &Self| length.turns_mean.unwrap_or(f64::INFINITY);
        (self.fault.is_some().cmp(&other.fault.is_some()))
            .then(other.finish_share.total_cmp(&self.finish_share))
            .then(turns(self).total_cmp(&turns(other)))
    }
}

/// What a change does to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Every game finishes on both boards, and sooner on the changed one.
    Shorter,
    /// Every game finishes on both boards, and later on the changed one.
    Longer,
    /// The exact means are equal.
    Same,
    /// The interval of the difference holds 0, or there is none.
    Unclear,
    /// No game on the changed board can be won.
    Unwinnable,
    /// Some games on the changed board get stuck.
    Stuck,
    /// Some games on the changed board were capped.
    Capped,
    /// Every game finishes on the changed board, and not on the board as it is.
    Mended,
}

impl Effect {
    /// The variant's name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shorter => "shorter",
            Self::Longer => "longer",
            Self::Same => "same",
            Self::Unclear => "unclear",
            Self::Unwinnable => "unwinnable",
            Self::Stuck => "stuck",
            Self::Capped => "capped",
            Self::Mended => "mended",
        }
    }
}

/// One jump removed or added.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Which of the two.
    pub edit: Edit,
    /// The jump.
    pub jump: Jump,
    /// How often a finished game takes the jump, on the board that has it.
    pub uses_mean: Option<f64>,
    /// The changed board.
    pub length: Length,
    /// Its mean turns minus those of the board as it is.
    pub difference: Option<f64>,
    /// The interval of that difference, if either board was simulated.
    pub interval: Option<Interval>,
    /// What these figures show.
    pub effect: Effect,
}

impl Change {
    pub(super) fn new(
        edit: Edit,
        jump: Jump,
        uses_mean: Option<f64>,
        length: Length,
        base: &Length,
    ) -> Self {
        let difference = length.turns_mean.zip(base.turns_mean).map(|(ours, base)| ours - base);
        let is_exact = length.games.is_none() && base.games.is_none();
        let margin = match length.turns_se.zip(base.turns_se) {
            Some(_) if is_exact => base.turns_mean.map(|mean| ROUNDING * mean),
            errors => errors.map(|(ours, base)| Z_95 * (ours * ours + base * base).sqrt()),
        };
        let bounds = difference
            .zip(margin)
            .map(|(d, margin)| Interval { low: d - margin, high: d + margin });
        let effect = length.fault.unwrap_or(match bounds {
            _ if base.fault.is_some() => Effect::Mended,
            Some(bounds) if bounds.high < 0.0 => Effect::Shorter,
            Some(bounds) if bounds.low > 0.0 => Effect::Longer,
            _ if is_exact => Effect::Same,
            _ => Effect::Unclear,
        });
        let interval = bounds.filter(|_| !is_exact);
        Self { edit, jump, uses_mean, length, difference, interval, effect }
    }

    /// Whether the jump is a ladder that lengthens the game, or a snake that shortens it.
    pub fn is_contrary(&self) -> bool {
        let should_shorten = self.jump.is_ladder() == (self.edit == Edit::Add);
        self.effect == if should_shorten { Effect::Longer } else { Effect::Shorter }
    }
}
