//! What `--precision` will take, and where it was not reached.

use crate::output::{counted, thousands};
use crate::simulate::{Part, Plan};
use crate::stats::Z_95;
use crate::store::Run;
use crate::tally::Tally;

/// Half the width of the interval of the mean turns.
fn margin(tally: &Tally) -> Option<f64> {
    Some(Z_95 * tally.turns_mean()?.se()?).filter(|_| tally.capped == 0)
}

/// The games at which a margin that shrinks with their square root reaches `precision`.
fn games_for(precision: f64, tally: &Tally) -> Option<f64> {
    let excess = margin(tally)? / precision;
    Some(tally.games() as f64 * excess * excess)
}

/// A forecast of a whole grid's games. Scenarios that have not begun count as average ones.
pub fn games_needed(plan: &Plan, parts: &[Part]) -> Option<u128> {
    let precision = plan.precision?;
    let begun = parts.iter().map(Part::tally).filter(|tally| tally.games() > 0);
    let needs = begun.map(|tally| {
        let games = games_for(precision, tally).unwrap_or(0.0) as u64;
        u128::from(games.min(plan.games).max(tally.games()))
    });
    let (count, sum) = needs.fold((0, 0), |(count, sum), games| (count + 1, sum + games));
    (sum * parts.len() as u128).checked_div(count)
}

/// A warning for the scenarios that ended without the precision.
pub fn shortfall(run: &Run) -> Option<String> {
    let precision = run.plan()?.precision?;
    let tallies = run.study.entries().iter().zip(run.parts.iter().map(Part::tally));
    let short = tallies.filter(|(_, tally)| margin(tally).is_none_or(|margin| margin > precision));
    let short: Vec<_> = short.map(|(entry, tally)| (entry, games_for(precision, tally))).collect();
    let scenarios = match short.as_slice() {
        [] => return None,
        [(entry, _)] => entry.label().into(),
        [(entry, _), others @ ..] => {
            format!("{} and {}", entry.label(), counted(others.len() as u64, "other scenario"))
        }
    };
    let advice = match short.iter().filter_map(|(_, games)| *games).reduce(f64::max) {
        Some(games) => format!("raise --games to about {}", thousands(games.ceil() as u128)),
        None => "there is no interval with a capped game, or with under two finished ones".into(),
    };
    Some(format!("--precision {precision} was not reached in {scenarios}; {advice}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tally::Sums;

    /// 101 games with a mean of 0 and squares of 10,000 have a deviation of 10, and so need
    /// (1.96 × 10 ÷ 0.1)² = 38,414.6 games.
    #[test]
    fn the_forecast_follows_the_deviation_up_to_the_ceiling() {
        let turns = Sums { sum: 0, squares: 10_000 };
        let begun = Part::new(0, Tally { finished: 101, turns, ..Tally::default() });
        let forecast = |games, parts: &[Part]| {
            games_needed(&Plan { precision: Some(0.1), ..Plan::new(games) }, parts)
        };
        let parts = [begun, Part::default()];
        assert_eq!(forecast(1_000_000, &parts), Some(2 * 38_414));
        assert_eq!(forecast(5_000, &parts), Some(2 * 5_000));
        assert_eq!(forecast(5_000, &parts[1..]), None);
    }
}
