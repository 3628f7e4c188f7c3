//! The whole grid at a glance: a line chart for a sweep over a number, or else a ranking.

mod axis;

use axis::{Line, Sweep};
use ladders_engine::rules::Rule;
use ladders_engine::text::thousands;
use maud::{Markup, html};

use super::chart::{Frame, Mark, Plot, Scale, Series, Style, Unit};
use super::page;
use super::selection::{MOST_LISTED, is_unsolved, spread};
use crate::analysis::{Entry, Estimate, Measure, Study};

const MOST_SWEEPS: usize = 2;
/// A longer line keeps only its ups and downs.
const MOST_POINTS: usize = 120;
const MOST_MARKS: usize = 40;

pub fn section(study: &Study) -> Markup {
    let sweeps = Sweep::all(study);
    let body = html! {
        @for sweep in sweeps.iter().take(MOST_SWEEPS) { (charts(sweep, study)) }
        @if sweeps.is_empty() { (page::charts([ranking(study)])) }
    };
    page::section("sweep", "Across the grid", body)
}

fn charts(sweep: &Sweep, study: &Study) -> Markup {
    let lines = spread(&sweep.lines, Style::ALL.len());
    let entries = || lines.iter().flat_map(|line| &line.points).map(|point| point.1);
    let chart = |title, measure| chart(title, measure, sweep, &lines);
    let has_unfinished = entries().any(|entry| !entry.all_finish() && !is_unsolved(entry));
    let has_own_rolls = entries().any(|entry| !entry.rolls_are_turns());
    let within =
        format!("Games over within {}", study.request().within_words().unwrap_or_default());
    let has_rivals = entries().any(|entry| entry.setup().rules().players > 1);
    let charts = page::charts([
        chart("Mean turns", Measure::Turns),
        has_own_rolls.then(|| chart("Mean rolls", Measure::Rolls)).flatten(),
        chart("Mean minutes", Measure::Minutes),
        has_unfinished.then(|| chart("Games that finish", Measure::Finish)).flatten(),
        match sweep.rule {
            Rule::Players => chart("Mean rounds", Measure::Rounds),
            _ if has_rivals => chart("Wins of seat 1", Measure::FirstSeat),
            _ => chart("Mean stalls", Measure::Stalls),
        },
        chart(&within, Measure::Within),
    ]);
    let (shown, all) = (entries().count(), study.entries().len());
    html! {
        (charts)
        @if shown < all {
            (page::aside(&format!(
                "These lines pass through {} of the {} scenarios. summary.csv has them all.",
                thousands(shown as u64),
                thousands(all as u64)
            )))
        }
    }
}

/// A scenario's place on a line.
#[derive(Clone, Copy)]
struct LinePoint {
    x: f64,
    estimate: Estimate,
    is_hollow: bool,
}

fn chart(title: &str, measure: Measure, sweep: &Sweep, lines: &[Line]) -> Option<Markup> {
    let marks = MOST_MARKS / lines.len().div_ceil(2);
    let series =
        lines.iter().zip(Style::ALL).map(|(line, style)| series(line, style, measure, marks));
    let series: Vec<Series> = series.filter(|series| !series.marks.is_empty()).collect();
    if series.is_empty() {
        return None;
    }
    let heights = Series::heights(&series);
    let y = match measure.is_share() {
        true => Scale::linear(heights.into_iter().map(|y| y.clamp(0.0, 1.0)), Unit::Percent),
        false => Scale::fitting(heights, Unit::Number),
    };
    let frame = Frame::new(&format!("sweep-{}-{}", sweep.rule.flag(), measure.column()), title)
        .note_if(y.is_log(), "On a log scale.")
        .note_if(
            series.iter().any(|s| !s.areas.is_empty()),
            "95% intervals are shaded, where wider than the line.",
        )
        .note_if(series.iter().flat_map(|s| &s.marks).any(|mark| mark.is_hollow), Style::HOLLOW);
    Some(Plot { x: across(lines), x_title: sweep.title(), y, series }.draw(frame))
}

/// Logarithmic for numbers that multiply, such as 100, 1k, 10k, 100k.
fn across(lines: &[Line]) -> Scale {
    let mut numbers: Vec<f64> = lines.iter().flat_map(|l| &l.points).map(|point| point.0).collect();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    let is_skewed =
        numbers[numbers.len() / 2] < numbers[numbers.len() - 1] / 8.0 && numbers[0] > 0.0;
    let scale = if is_skewed { Scale::log } else { Scale::tight };
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    scale(numbers, if are_whole { Unit::Count } else { Unit::Number })
}

fn series(line: &Line, style: Style, measure: Measure, most_marks: usize) -> Series {
    let counts_every_game = matches!(measure, Measure::Finish | Measure::Within);
    let stop = |&(number, entry): &(f64, &Entry)| {
        let is_hollow = !counts_every_game && !entry.can_be_ranked();
        let is_alone = measure == Measure::FirstSeat && entry.setup().rules().players == 1;
        let estimate = entry.estimate(measure).filter(|_| !is_alone)?;
        Some(LinePoint { x: number, estimate, is_hollow })
    };
    let stops = thinned(line.points.iter().map(stop).collect());
    let at = |stop: &LinePoint| (stop.x, stop.estimate.value);

    let mut series = Series::new(&line.label, style);
    // The line breaks at a scenario that has no such figure.
    for piece in stops.split(Option::is_none).filter(|piece| !piece.is_empty()) {
        series.line.push(piece.iter().flatten().map(at).collect());
        series.shade(piece.iter().flatten().filter_map(|s| Some((s.x, s.estimate.interval?))));
    }
    // Thinning the kinds apart keeps the warning of a rare hollow mark.
    for is_hollow in [false, true] {
        let alike = stops.iter().flatten().filter(|stop| stop.is_hollow == is_hollow);
        let marks: Vec<Mark> = alike.map(|stop| Mark { at: at(stop), is_hollow }).collect();
        series.marks.extend(spread(&marks, most_marks));
    }
    series
}

/// Of each stretch of a long line, the lowest and highest stops and the first hollow one.
fn thinned(stops: Vec<Option<LinePoint>>) -> Vec<Option<LinePoint>> {
    if stops.len() <= MOST_POINTS {
        return stops;
    }
    let kept = stops.chunks(stops.len().div_ceil(MOST_POINTS / 2)).flat_map(|stretch| {
        let known = || stretch.iter().flatten().copied();
        let by_value = |a: &LinePoint, b: &LinePoint| a.estimate.value.total_cmp(&b.estimate.value);
        let mut kept = [
            known().min_by(by_value),
            known().max_by(by_value),
            known().find(|stop| stop.is_hollow),
        ]
        .to_vec();
        if known().next().is_some() {
            kept.retain(Option::is_some);
        }
        kept.sort_by_key(|stop| stop.map(|stop| stop.x.to_bits()));
        kept
    });
    kept.collect()
}

/// For a grid that is too large for the table.
fn ranking(study: &Study) -> Option<Markup> {
    let finishing = study.entries().iter().filter(|entry| entry.can_be_ranked());
    let mut means: Vec<f64> = finishing.filter_map(|entry| entry.value(Measure::Turns)).collect();
    if means.len() <= MOST_LISTED {
        return None;
    }
    means.sort_by(f64::total_cmp);
    let mut series = Series::new("", Style::NEUTRAL);
    let points: Vec<_> = (1..).map(f64::from).zip(means.iter().copied()).collect();
    series.line.push(spread(&points, MOST_POINTS));
    let x = Scale::tight([1.0, means.len() as f64], Unit::Count);
    let y = Scale::fitting(means, Unit::Number);
    let frame = Frame::new("ranking", "Mean turns")
        .note("Every scenario whose games all finish.")
        .note_if(y.is_log(), "On a log scale.");
    Some(
        Plot { x, x_title: "scenarios, by rising mean".into(), y, series: vec![series] }
            .draw(frame),
    )
}
