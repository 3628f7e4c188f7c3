//! How many games the cap on rolls will cut short.

use std::collections::BTreeMap;
use std::f64::consts::{E, SQRT_2};

use super::SolveError;
use super::chain::Count;
use super::follow::{Runner, Single, follow};
use super::lengths::Lengths;
use super::limits::{BRIEF_WORK, Method, Sizes};
use super::lone::{Lone, longest};
use super::solution::Wanted;
use super::standings::{Fate, Standings};
use super::stepper::Stepper;
use crate::markov::Work;
use crate::scenario::{Scenario, Token};

/// A share of e to the minus this is no game in the largest run.
const NEVER: f64 = 45.0;

/// An estimate of the share of games that [`Rules::max_rolls`](crate::Rules::max_rolls) will cut
/// short; none if even that is out of quick reach.
///
/// It gives each seat an equal part of the rolls, and leaves out capture and the games that end
/// stuck.
pub fn cap_risk(scenario: &Scenario) -> Option<f64> {
    let (rules, sizes) = (scenario.rules(), Sizes::of(scenario.setup()));
    sizes.fit(Method::Lone).ok()?;
    let mut tokens: Vec<Token> = scenario.machine().starting_tokens().collect();
    if sizes.method == Method::Lone {
        tokens.truncate(1);
    }
    let work = &mut Work::up_to(4 * BRIEF_WORK);
    let mut lone = match Lone::new(scenario, &tokens, work) {
        Err(SolveError::OutOfRange) => return (!scenario.can_get_stuck()).then_some(1.0),
        lone => lone.ok()?,
    };
    lone.chain.make_every_roll_a_turn();
    let (to_come, seats) = (lone.to_come(Count::Turns), tokens.len() as u64);
    // By Markov's inequality, each stretch of e times the longest mean lets 1/e of the tokens by.
    if (rules.max_rolls / seats) as f64 > NEVER * E * longest(&to_come) {
        return Some(0.0);
    }

    work.allow(BRIEF_WORK);
    let mut fates = Vec::new();
    let mut known = BTreeMap::new();
    for (&start, seat) in lone.chain.starts.iter().zip(0..) {
        let rolls = rules.max_rolls / seats + u64::from(seat < rules.max_rolls % seats);
        let alive = *known.entry((start, rolls)).or_insert_with(|| {
            if !lone.absorption.can_win(start) {
                return 0.0;
            }
            followed(&lone, &to_come, start, rolls, work).unwrap_or_else(|| {
                lone.absorption.wins[start] * guessed(&lone, &to_come, start, rolls)
            })
        });
        let (wins, lost) = (lone.absorption.wins[start], lone.absorption.never_wins[start]);
        fates.push(Fate { home: (wins - alive).max(0.0), alive, lost });
    }
    let finishers = fates.len().min(rules.finisher_count() as usize);
    let going_on = Standings::of(fates.into_iter(), seats as usize, finishers).total();
    going_on.is_finite().then(|| going_on.min(1.0))
}

/// The chance of winning from `start`, but only after `rolls`.
fn followed(
    lone: &Lone,
    to_come: &[f64],
    start: usize,
    rolls: u64,
    work: &mut Work,
) -> Option<f64> {
    let stepper = Stepper::new(&lone.chain, &[Count::Turns], work).ok()?;
    let runner = || Runner::new(&stepper, &lone.absorption.wins, start, Some(to_come));
    if rolls.saturating_mul(lone.chain.sweep()) <= work.left() / 100 {
        let mut runner = runner();
        (0..rolls).try_for_each(|_| runner.turn(work).map(drop)).ok()?;
        return Some(runner.alive);
    }
    let wins = lone.absorption.wins[start];
    let mut lengths = Lengths::new(1, wins, &Wanted { within: Some(rolls), ..Wanted::default() });
    // Work that runs out may still have reached the cap.
    follow(&mut Single { runner: runner(), listener: None }, 1.0, &mut lengths, work).ok();
    let recorded = || Some(wins - lengths.within_share()?);
    let rest = lengths.split_rest_at(rolls)?;
    if rest.0 > 0.0 { Some(rest.1) } else { recorded() }
}

/// The same among winning tokens, from a gamma distribution with the solved mean and deviation,
/// in Wilson and Hilferty's approximation.
fn guessed(lone: &Lone, to_come: &[f64], start: usize, rolls: u64) -> f64 {
    let mean = to_come[start];
    if !mean.is_finite() {
        return 1.0;
    }
    let spread = lone.deviation(&lone.visits(start), Count::Turns, to_come, mean) / mean / 3.0;
    let z = (libm::cbrt((rolls as f64 + 0.5) / mean) - 1.0 + spread * spread) / spread;
    0.5 * libm::erfc(z / SQRT_2)
}
