//! What a scan finds.

use std::cmp::Ordering;

use ladders_engine::board::Jump;
use ladders_engine::exact::Solution;
use ladders_engine::scenario::Scenario;
use ladders_engine::stats::evidence::{Evidence, Finishing};
use ladders_engine::stats::{Interval, Mean, Z_95, in_quadrature};
use ladders_engine::tally::Tally;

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
    /// The column that was asked for, if any. [`Change::difference`] is then of that.
    pub measure: Option<String>,
    /// Its value on the board as it is.
    pub base_value: Option<f64>,
    /// The games behind that value; none if it is exact.
    pub(super) base_games: Option<u64>,
}

/// How long a board's games are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Length {
    /// The mean turns of finished games, if there are any.
    pub turns_mean: Option<f64>,
    /// Its standard error: 0 if it is exact, and none if a game was capped or under 30 finished.
    pub turns_se: Option<f64>,
    /// The share of games that finish.
    pub finish_share: f64,
    /// The games that were played; none if the figures are exact.
    pub games: Option<u64>,
    /// The mean rolls of finished games, if there are any.
    pub rolls_mean: Option<f64>,
    rolls_se: Option<f64>,
    finished: Option<u64>,
    was_capped: bool,
    finishing: Finishing,
}

impl Length {
    pub(super) fn solved(solution: &Solution) -> Self {
        Self {
            turns_mean: solution.turns_mean,
            turns_se: solution.turns_mean.map(|_| 0.0),
            finish_share: solution.finish_share,
            games: None,
            rolls_mean: solution.rolls_mean,
            rolls_se: solution.rolls_mean.map(|_| 0.0),
            finished: None,
            was_capped: false,
            finishing: Finishing::solved(solution),
        }
    }

    pub(super) fn sampled(scenario: &Scenario, tally: &Tally) -> Self {
        let (mean, rolls) = (tally.turns_mean(), tally.rolls_mean());
        let se = |mean: Option<Mean>| mean?.reliable_se().filter(|_| tally.capped == 0);
        Self {
            turns_mean: mean.map(|mean| mean.value),
            turns_se: se(mean),
            rolls_mean: rolls.map(|rolls| rolls.value),
            rolls_se: se(rolls),
            finish_share: tally.finish_share().map_or(0.0, |share| share.value),
            games: Some(tally.games()),
            finished: Some(tally.finished),
            was_capped: tally.capped > 0,
            finishing: Finishing::of(scenario).after(tally),
        }
    }

    /// Why some games do not finish: [`Effect::Unwinnable`], [`Effect::Stuck`] or
    /// [`Effect::Capped`]; none if no such game is known.
    pub fn fault(&self) -> Option<Effect> {
        match self.finishing {
            Finishing::Never => Some(Effect::Unwinnable),
            Finishing::NotAlways => Some(Effect::Stuck),
            _ => self.was_capped.then_some(Effect::Capped),
        }
    }

    /// What this board shows beside `base`, as one of a scan's `comparisons`.
    fn effect(&self, base: &Self, comparisons: usize) -> Effect {
        let order = |mean: fn(&Self) -> [Option<f64>; 2]| {
            let evidence = |length: &Self| {
                let [value, se] = mean(length);
                let value = value.filter(|_| length.finishing.allows_ranking())?;
                Some(Evidence { value, se, games: length.finished })
            };
            evidence(self)?.compare(evidence(base)?, comparisons)
        };
        // Extra rolls save turns and no time, and missed turns cost none.
        let orders =
            order(|l| [l.turns_mean, l.turns_se]).zip(order(|l| [l.rolls_mean, l.rolls_se]));
        let was_faulty = matches!(base.finishing, Finishing::Never | Finishing::NotAlways);
        self.fault().unwrap_or(match orders {
            Some((Ordering::Less, Ordering::Less)) => Effect::Shorter,
            Some((Ordering::Equal, Ordering::Equal)) => Effect::Same,
            Some((Ordering::Greater, Ordering::Greater)) => Effect::Longer,
            Some(_) => Effect::Mixed,
            None if was_faulty && self.finishing == Finishing::Always => Effect::Mended,
            None => Effect::Unclear,
        })
    }

    /// Unfinished games must never make a board look quick.
    pub(super) fn rank(&self, other: &Self) -> Ordering {
        let turns = |length: &Self| length.turns_mean.unwrap_or(f64::INFINITY);
        (self.fault().is_some().cmp(&other.fault().is_some()))
            .then(other.finish_share.total_cmp(&self.finish_share))
            .then(turns(self).total_cmp(&turns(other)))
    }
}

/// What a change does to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Every game finishes on both boards, and in fewer turns and rolls on the changed one.
    Shorter,
    /// Every game finishes on both boards, and in more turns and rolls on the changed one.
    Longer,
    /// The exact means are equal.
    Same,
    /// Nothing is shown beyond chance, allowing for the number of changes in the scan.
    Unclear,
    /// No game on the changed board can be won.
    Unwinnable,
    /// Games on the changed board can get stuck, whether or not one that was played did.
    Stuck,
    /// Some games on the changed board were capped.
    Capped,
    /// No game can get stuck on the changed board, and some can on the board as it is.
    Mended,
    /// Every game finishes on both boards, but turns and rolls do not change in the same way.
    Mixed,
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
            Self::Mixed => "mixed",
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
    /// Its mean turns, or its `value`, minus that of the board as it is.
    pub difference: Option<f64>,
    /// The interval of that difference, if either board was simulated.
    pub interval: Option<Interval>,
    /// What the change does to the length of the game.
    pub effect: Effect,
    /// Its mean rolls minus those of the board as it is.
    pub rolls_difference: Option<f64>,
    /// The changed board's value of the [measure](Scan::measure).
    pub value: Option<f64>,
    /// The games behind `difference`; none if the changed board was solved.
    pub(super) games: Option<u64>,
}

impl Change {
    pub(super) fn new(
        edit: Edit,
        jump: Jump,
        uses_mean: Option<f64>,
        length: Length,
        base: &Length,
        comparisons: usize,
    ) -> Self {
        let difference = length.turns_mean.zip(base.turns_mean).map(|(ours, base)| ours - base);
        let is_exact = length.games.is_none() && base.games.is_none();
        let errors = length.turns_se.zip(base.turns_se).filter(|_| !is_exact);
        let interval = difference.zip(errors).map(|(difference, (ours, theirs))| {
            Interval::around(difference, Z_95 * in_quadrature(ours, theirs))
        });
        let effect = length.effect(base, comparisons);
        Self {
            edit,
            jump,
            uses_mean,
            length,
            difference,
            interval,
            effect,
            rolls_difference: length
                .rolls_mean
                .zip(base.rolls_mean)
                .map(|(ours, base)| ours - base),
            value: None,
            games: length.games,
        }
    }

    /// Whether the jump is a ladder that lengthens the game, or a snake that shortens it.
    pub fn is_contrary(&self) -> bool {
        let should_shorten = self.jump.is_ladder() == (self.edit == Edit::Add);
        self.effect == if should_shorten { Effect::Longer } else { Effect::Shorter }
    }
}
