//! The 95% interval of a simulated figure, by its column.

use ladders_engine::stats::{Interval, Z_95};

use crate::analysis::{Bin, Entry, Estimate, Measure};

/// None for a figure that is exact, is no estimate, or has no interval.
pub(crate) fn interval(entry: &Entry, column: &str) -> Option<Interval> {
    let tally = entry.tally()?;
    if let Some(&measure) = Measure::ALL.iter().find(|measure| measure.column() == column) {
        return entry.estimate(measure)?.interval;
    }
    let by_value = |a: &Estimate, b: &Estimate| a.value.total_cmp(&b.value);
    match column {
        "seat_share_min" => entry.seats().into_iter().min_by(by_value)?.interval,
        "seat_share_max" => entry.seats().into_iter().max_by(by_value)?.interval,
        "stalled_share" => Some(tally.stalled_share()?.interval()),
        _ => {
            let (count, digits) = column.split_once("_p")?;
            let share = format!("0.{digits}").parse().ok()?;
            match count {
                "turns" => of_percentile(&entry.histogram(), share, tally.games()),
                "rolls" => of_percentile(&entry.rolls_histogram(), share, tally.games()),
                "minutes" => {
                    let rolls = interval(entry, &format!("rolls_p{digits}"))?;
                    let each = entry.value(Measure::Minutes)? / entry.value(Measure::Rolls)?;
                    Some(Interval { low: rolls.low * each, high: rolls.high * each })
                }
                "stalls" => of_percentile(&entry.stalls_histogram(), share, tally.finished),
                _ => None,
            }
        }
    }
}

/// The games below a percentile are a binomial count, so its interval runs between two others.
fn of_percentile(bins: &[Bin], share: f64, games: u64) -> Option<Interval> {
    let margin = Z_95 * (share * (1.0 - share) / games as f64).sqrt();
    let at = |share| Some(bins.iter().find(|bin| bin.cumulative >= share)?.value as f64);
    Some(Interval { low: at(share - margin)?, high: at(share + margin).unwrap_or(f64::MAX) })
}
