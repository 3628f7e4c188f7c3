//! The contrasts, with their intervals.

use ladders_engine::stats::{Interval, span};
use ladders_engine::text::{rounded, signed_to, thousands};
use maud::{Markup, html};

use super::chart::{Frame, Row, Rows, Unit};
use super::findings::has_own_rolls;
use super::page;
use super::selection::{Selection, spread};
use crate::analysis::Pair;
use crate::analysis::{Measure, Study};

const MOST_ROWS: usize = 10;

pub fn section(study: &Study, selection: &Selection) -> Markup {
    let pairs = || study.pairs();
    let chart = |title: &str, measure, is_of_note: fn(&Pair) -> bool| {
        let mut found = Pair::with_differences(pairs().filter(is_of_note), measure);
        if found.len() > MOST_ROWS {
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let pairs: Vec<Pair> =
            spread(&found, MOST_ROWS).into_iter().map(|(_, pair)| pair).collect();
        (!pairs.is_empty()).then(|| chart(title, measure, &pairs, selection))
    };
    let within =
        format!("Games over within {}", study.request().within_words().unwrap_or_default());
    let charts = page::charts([
        chart("Mean turns", Measure::Turns, |_| true),
        chart("Mean rolls", Measure::Rolls, |&pair| has_own_rolls(pair)),
        chart("Games that finish", Measure::Finish, |pair| !pair.both_finish()),
        chart("Mean rounds", Measure::Rounds, |pair| pair.players_differ()),
        chart(&within, Measure::Within, |_| true),
        chart("Wins of seat 1", Measure::FirstSeat, |pair| {
            !pair.players_differ() && pair.ours.setup().rules().players > 1
        }),
        chart("Mean changes of the lead", Measure::LeadChanges, |_| true),
        chart("Games with a stranded player", Measure::Stranded, |_| true),
    ]);
    let count = study.contrasts().len();
    let body = html! {
        (charts)
        @if count > MOST_ROWS && !charts.0.is_empty() {
            (page::aside(&format!(
                "Each chart has at most {MOST_ROWS} of the {} differences, spread from the lowest to \
                 the highest; intervals do not allow for that choice. comparison.csv has them all.",
                thousands(count as u64)
            )))
        }
    };
    page::section("differences", "Differences", body)
}

fn chart(title: &str, measure: Measure, pairs: &[Pair], selection: &Selection) -> Markup {
    let rows: Vec<Row> = pairs.iter().filter_map(|&pair| row(pair, measure, selection)).collect();
    let frame = Frame::new(&format!("difference-{}", measure.column()), title).note(
        if measure.is_share() {
            "The difference, in percentage points."
        } else {
            "The difference between scenarios."
        },
    );
    Rows::marks(rows, 0.0, Unit::Number).draw(frame)
}

fn row(pair: Pair, measure: Measure, selection: &Selection) -> Option<Row> {
    let found = pair.difference(measure)?;
    let factor = if measure.is_share() { 100.0 } else { 1.0 };
    let value = found.difference * factor;
    let interval = found.interval.map(|i| Interval { low: i.low * factor, high: i.high * factor });
    let figure = match interval {
        Some(interval) => with_interval(value, interval),
        None => signed_to(value, value.abs().max(1e-6) / 100.0),
    };
    let has_check =
        pair.ours.tally().is_some() && !pair.ours.was_capped() && !pair.theirs.was_capped();
    let label = format!("{} − {}", pair.ours.label(), pair.theirs.label());
    Some(Row {
        interval,
        exact: found.exact.filter(|_| has_check).map(|exact| exact * factor),
        is_hollow: !pair.both_finish() && !matches!(measure, Measure::Finish | Measure::Within),
        ..Row::new(&label, figure, selection.style_of(pair.ours), value)
    })
}

/// The interval of a share can be lopsided, and then has no one margin.
fn with_interval(value: f64, interval: Interval) -> String {
    let margin = interval.margin();
    let show = |value| signed_to(value, margin);
    if (interval.high - value - margin).abs() <= margin / 50.0 {
        format!("{} ± {}", show(value), rounded(margin))
    } else {
        format!("{} ({})", show(value), span(interval, show))
    }
}
