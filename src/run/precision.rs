//! How many games `--precision` will take, and where they were not enough.

use ladders_engine::simulate::{FEWEST_FOR_PRECISION, Part, Plan, half_width};
use ladders_engine::tally::Tally;
use ladders_engine::text::{counted, thousands};

use crate::analysis::{Entry, Study, first_few};

/// The games at which a margin that shrinks with their square root reaches `precision`.
fn games_for(precision: f64, tally: &Tally) -> Option<f64> {
    let excess = half_width(tally)? / precision;
    let factor = (excess * excess).max(FEWEST_FOR_PRECISION as f64 / tally.finished as f64);
    (tally.capped == 0).then(|| tally.games() as f64 * factor)
}

/// Names the scenarios that met the ceiling of games first.
pub fn precision_warning(study: &Study) -> Option<String> {
    let plan = study.plan()?;
    let precision = plan.precision?;
    let falls_short = |tally: &Tally| {
        tally.games() == plan.games
            && tally.capped == 0
            && !plan.is_precise(tally, FEWEST_FOR_PRECISION)
    };
    let short = study.entries().iter().filter(|entry| entry.tally().is_some_and(falls_short));
    let labels = first_few(short.map(Entry::label), ", ");
    (!labels.is_empty()).then(|| {
        format!(
            "--precision {precision} was not reached by {labels} within {}; raise --games. It \
             also needs {} finished games",
            counted(plan.games, "game"),
            thousands(FEWEST_FOR_PRECISION)
        )
    })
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

#[cfg(test)]
mod tests {
    use super::*;
    use ladders_engine::tally::Sums;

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
