//! Whether games end, and how they drag at the last square.

use ladders_engine::text::{percent, rounded, thousands};
use maud::{Markup, html};

use super::chart::{Frame, Plot, Row, Rows, Scale, Series, Unit};
use super::curve::{Curve, SMALLEST_SHARE, sample_points};
use super::findings::STUCK;
use super::page;
use super::selection::Selection;
use crate::analysis::{Entry, Measure};
use crate::tabular::Table;

pub fn section(selection: &Selection) -> Markup {
    let entries: Vec<&Entry> = selection.entries().collect();
    if entries.is_empty() {
        return html! {};
    }
    let table = Table::of(entries.clone())
        .column("scenario", |e| e.label())
        .formatted("stuck", |e| e.stuck_share().map(percent))
        .formatted("capped", |e| e.capped_share().map(percent))
        .formatted("with a stall", |e| e.value(Measure::Stalled).map(percent))
        .formatted("mean stalls", |e| e.value(Measure::Stalls).map(rounded))
        .formatted("most stalls", |e| {
            Some(thousands(e.tally().filter(|t| t.finished > 0)?.stalls_max))
        })
        .optional(1)
        .formatted("mean streak", |e| e.value(Measure::Streak).map(rounded))
        .optional(1)
        .formatted("endgame turns", |e| e.value(Measure::Endgame).map(rounded))
        .optional(1);
    let body = html! {
        (page::table(table.build()))
        (page::aside(&format!("{STUCK} It is capped when it is given up at the limit on rolls. The \
                               other figures are of finished games.")))
        (page::charts([finishing(selection), stalls(selection), mean_stalls(selection)]))
        (selection.note_omitted(entries.len(), "liveness.csv"))
    };
    page::section("liveness", "Liveness", body)
}

fn bars(selection: &Selection, measure: Measure, show: fn(f64) -> String) -> Vec<Row> {
    let rows = selection.drawn.iter().filter_map(|&(entry, style)| {
        entry.value(measure).map(|value| Row::new(entry.label(), show(value), style, value))
    });
    rows.collect()
}

fn finishing(selection: &Selection) -> Option<Markup> {
    selection.entries().find(|entry| !entry.all_finish())?;
    let frame =
        Frame::new("finishing", "Games that finish").note("The others end stuck or capped.");
    Some(Rows::bars(bars(selection, Measure::Finish, percent), 1.0, Unit::Percent).draw(frame))
}

fn mean_stalls(selection: &Selection) -> Option<Markup> {
    let rows = bars(selection, Measure::Stalls, rounded);
    let frame =
        Frame::new("mean-stalls", "Mean stalls").note("Of all seats together, in a finished game.");
    let is_of_note = rows.len() > 1 && rows.iter().any(|row| row.value > 0.0);
    is_of_note.then(|| Rows::bars(rows, 0.0, Unit::Number).draw(frame))
}

fn stalls(selection: &Selection) -> Option<Markup> {
    let curves = selection.drawn.iter().filter_map(|&(entry, style)| {
        Some((entry, style, Curve::stalls(entry).filter(|curve| curve.last() > 0)?))
    });
    let curves: Vec<_> = curves.collect();
    let most = curves.iter().map(|(.., curve)| curve.upper_quantile(SMALLEST_SHARE)).max()?;
    let x = Scale::tight([0.0, most.max(1) as f64], Unit::Count);
    let series = curves.iter().enumerate().map(|(index, (entry, style, curve))| {
        let read = |count, offset| {
            let at_least =
                |stalls: u64| stalls.checked_sub(1).map_or(1.0, |less| curve.above(less));
            let known = sample_points(0..=most.min(curve.last()), count, offset);
            known.map(move |n| (n as f64, at_least(n))).filter(|point| point.1 >= SMALLEST_SHARE)
        };
        let mut series = Series::new(selection.key(entry), *style);
        series.line.push(read(120, 0.0).collect());
        series.mark(read(12, index as f64 / curves.len() as f64));
        series
    });
    let series: Vec<Series> = series.collect();
    let y = Scale::log(Series::heights(&series).into_iter().chain([1.0]), Unit::Odds);
    let frame = Frame::new("stalls", "Stalls at the last square")
        .note("Finished games with so many or more, on a log scale.");
    Some(Plot { x, x_title: "stalls in a game".into(), y, series }.draw(frame))
}
