//! What may be said of a game in words. The screen, the report and `impact` all ask here.
//!
//! Whether games can be won or get stuck follows from the board and rules, never from a sample
//! that happened to go one way. Which of two figures is the greater must be beyond chance.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use super::FEWEST_GAMES;
use crate::board::Square;
use crate::exact::{self, Solution};
use crate::rules::Capture;
use crate::rules::Finishers;
use crate::scenario::Scenario;
use crate::tally::Tally;

/// The chance that any of a run's comparisons of samples gives a false order.
const RISK: f64 = 0.05;
/// Exact figures this close, relatively, differ only by rounding.
const ROUNDING: f64 = 1e-11;

/// What is proved about whether a scenario's games finish, the cap on rolls apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finishing {
    /// Every game finishes.
    Always,
    /// No token can reach a trap. Only the solver can rule out that captures go on for ever.
    NoTrap,
    /// A token can reach a trap. Only the solver can tell whether that ever stops a game.
    Unknown,
    /// Some games finish, and some get stuck.
    NotAlways,
    /// No game finishes.
    Never,
}

impl Finishing {
    /// By a search of the board.
    pub fn of(scenario: &Scenario) -> Self {
        let (rules, traps) = (scenario.rules(), scenario.traps());
        let mut starts = rules.starting_squares();
        if scenario.is_unplayable() {
            return Self::Never;
        }
        let mut known = BTreeMap::new();
        let mut can_be_trapped = |square, shields| {
            *known
                .entry((square, shields))
                .or_insert_with(|| can_be_trapped(scenario, square, shields))
        };
        if rules.has_capture() {
            // A token is sent back with the shields that it has left. A swap can put it where it
            // could never have come with so many.
            let most = rules.shields.iter().copied().max().unwrap_or(0);
            starts.push(rules.start);
            let is_in_doubt = !scenario.circles().is_empty()
                || rules.capture == Capture::Swap && most > 0 && !traps.for_lone_token.is_empty()
                || starts.iter().any(|&square| (0..=most).any(|left| can_be_trapped(square, left)));
            return if is_in_doubt { Self::Unknown } else { Self::NoTrap };
        }
        let seats = starts.iter().enumerate();
        let safe = seats.filter(|&(seat, &s)| !can_be_trapped(s, rules.shields_of(seat).into()));
        match safe.count() {
            safe if safe < rules.finisher_count() as usize => Self::NotAlways,
            // A turn that never ends would keep the safe tokens from moving.
            safe if safe < starts.len() && !traps.endless_turns.is_empty() => Self::Unknown,
            _ => Self::Always,
        }
    }

    /// By what the solver found.
    pub fn solved(solution: &Solution) -> Self {
        match solution.turns_mean {
            None => Self::Never,
            Some(_) if solution.stuck_share > 0.0 => Self::NotAlways,
            Some(_) => Self::Always,
        }
    }

    /// One stuck game is proof that games can get stuck. No number of them proves more.
    pub fn after(self, tally: &Tally) -> Self {
        if tally.stuck > 0 && self != Self::Never { Self::NotAlways } else { self }
    }

    /// Whether a mean of finished games can tell which scenario is quicker.
    pub fn allows_ranking(self) -> bool {
        matches!(self, Self::Always | Self::NoTrap)
    }
}

fn can_be_trapped(scenario: &Scenario, from: Square, shields: u32) -> bool {
    if scenario.traps().for_lone_token.is_empty() {
        return false;
    }
    let mut rules = scenario.rules().clone().with_players(1);
    (rules.positions, rules.shields) = (Some(vec![from]), vec![shields]);
    rules.finishers = Finishers::Count(1);
    let alone = Scenario::new(scenario.board().clone(), rules);
    alone.map_or(true, |alone| exact::check(&alone).can_get_stuck)
}

/// A figure, and how well it is known.
#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    /// The figure itself.
    pub value: f64,
    /// Its standard error: 0 if it is exact, and none if it has no interval.
    pub se: Option<f64>,
    /// The finished games behind it; none if it is exact.
    pub games: Option<u64>,
}

impl Evidence {
    /// A figure that the solver gave.
    pub fn exact(value: f64) -> Self {
        Self { value, se: Some(0.0), games: None }
    }

    /// The order of two figures, as one of `comparisons` that share the risk (Bonferroni's bound);
    /// none if chance could explain their difference. Only exact figures are ever equal.
    pub fn compare(self, other: Self, comparisons: usize) -> Option<Ordering> {
        let difference = self.value - other.value;
        let order = difference.partial_cmp(&0.0);
        let Some(games) = self.games.into_iter().chain(other.games).min() else {
            let is_tie = difference.abs() <= ROUNDING * other.value.abs();
            return if is_tie { Some(Ordering::Equal) } else { order };
        };
        let t = difference / libm::hypot(self.se?, other.se?);
        let is_clear = games >= FEWEST_GAMES && tails(t, games - 1) * (comparisons as f64) < RISK;
        order.filter(|_| is_clear)
    }
}

/// At least the chance that Student's t is further from 0, by Wallace's bound (1959).
fn tails(t: f64, freedom: u64) -> f64 {
    let freedom = freedom as f64;
    libm::erfc(((freedom - 0.5) * libm::log1p(t * t / freedom)).sqrt() / SQRT_2)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The two-sided 5% and 0.1% points of Student's t, from the usual tables.
    #[test]
    fn the_tails_are_students_or_a_little_more() {
        for (t, freedom, chance) in [(2.045, 29, 0.05), (3.659, 29, 0.001), (3.373, 120, 0.001)] {
            assert!((1.0..1.02).contains(&(tails(t, freedom) / chance)), "{t}");
        }
    }
}
