//! One scenario against another, and one seat against another.

use std::collections::BTreeMap;

use ladders_engine::stats::{Interval, span};
use ladders_engine::text::{counted, percent, rounded, signed_to, thousands};
use maud::{Markup, html};

use super::chart::frame::{Frame, Style};
use super::chart::plot::{ChartRow, Plot, RowChart, Scale, Series, TickFormat};
use super::choices::{Choices, Drawn, MOST_CHOICES, Shown, length_for_readers};
use super::page;
use super::words::{chart_title, name_on, winner_changed};
use crate::analysis::{Measure, Over, Pair, Study};

const MOST_DIFFERENCES: usize = 2 * MOST_CHOICES;
/// The axis of a difference in a seat's share reaches this many points each way.
const LEAST_POINTS: f64 = 5.0;
/// More seats than this, over all scenarios of a chart, are drawn as lines.
const MOST_SEAT_ROWS: usize = 12;

pub fn differences(study: &Study, shown: &Shown) -> Markup {
    let mut pairs: Vec<Pair> = study.pairs().filter(|pair| pair.is_shown()).collect();
    if pairs.len() > MOST_CHOICES {
        pairs.retain(|pair| shown.draws(pair.ours));
        pairs.truncate(MOST_DIFFERENCES);
    }
    let chart = |measure: Measure, is_of_note: fn(&Pair) -> bool| {
        let pairs = pairs.iter().filter(|pair| is_of_note(pair));
        let rows: Vec<ChartRow> = pairs.filter_map(|&pair| difference(pair, measure)).collect();
        if rows.is_empty() {
            return None;
        }
        let frame =
            Frame::new(&format!("difference-{}", measure.column()), &chart_title(measure, study))
                .note("The first of each pair, less the second.")
                .note_if(measure.is_share(), "In percentage points.");
        let reach = if measure == Measure::FirstSeat { LEAST_POINTS } else { 0.0 };
        Some(RowChart::new(rows, 0.0, [-reach, reach], TickFormat::Number).draw(frame))
    };
    let charts = page::charts([
        chart(length_for_readers(study), |_| true),
        chart(Measure::Finish, |pair| !pair.both_finish()),
        chart(Measure::Rounds, |pair| pair.players_differ()),
        chart(Measure::Within, |_| true),
        chart(Measure::FirstSeat, |pair| {
            !pair.players_differ() && pair.ours.setup().rules().players > 1
        }),
        chart(Measure::LeadChanges, |_| true),
        chart(Measure::Stranded, |_| true),
    ]);
    let body = html! {
        (charts)
        @if pairs.len() < study.contrasts().len() && !charts.0.is_empty() {
            p.aside {
                (pairs.len()) " of the " (thousands(study.contrasts().len() as u64))
                " differences are drawn. comparison.csv has them all."
            }
        }
    };
    page::section("differences", "Differences", body)
}

fn difference(pair: Pair, measure: Measure) -> Option<ChartRow> {
    let Pair { ours, theirs, study, .. } = pair;
    let found = pair.difference(measure)?;
    let factor = if measure.is_share() { 100.0 } else { 1.0 };
    let value = found.difference * factor;
    let interval = found.interval.map(|i| Interval { low: i.low * factor, high: i.high * factor });
    let figure = match interval {
        Some(interval) => with_interval(value, interval),
        None => signed_to(value, value.abs().max(1e-6) / 100.0),
    };
    // The solver knows no cap on rolls.
    let has_check = ours.tally().is_some() && !ours.was_capped() && !theirs.was_capped();
    let label = format!("{} vs {}", name_on(ours, study.axes()), name_on(theirs, pair.axes()));
    Some(ChartRow {
        interval,
        solved: found.exact.filter(|_| has_check).map(|solved| solved * factor),
        is_hollow: !pair.both_finish() && measure.spec().over == Over::FinishedGames,
        ..ChartRow::new(&label, figure, Style::ALL[0], value)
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

/// One game whose winner changed, for the reader to play again.
pub fn same_dice(choices: &Choices) -> Markup {
    let Some(pair) = choices.most_changed() else { return html! {} };
    let body = html! {
        @if let Some(commands) = pair.example_commands() {
            p { (winner_changed(pair).unwrap_or_default()) " These commands show one such game:" }
            @for command in &commands { (page::command(command)) }
        }
    };
    page::section("same-dice", "A game whose winner changed", body)
}

/// Each seat's share of the wins, in a chart for each number of players.
pub fn seats(shown: &Shown) -> Markup {
    let mut by_players: BTreeMap<usize, Vec<&Drawn>> = BTreeMap::new();
    for drawn in &shown.drawn {
        by_players.entry(drawn.entry.seats().len()).or_default().push(drawn);
    }
    let mut charts = Vec::new();
    for (&players, all) in by_players.range(2..) {
        let title = format!("Who wins, of {}", counted(players as u64, "player"));
        let is_for_places =
            all.iter().any(|drawn| drawn.entry.setup().rules().finisher_count() > 1);
        let frame = Frame::new(&format!("seats-of-{players}"), &title)
            .note(&format!(
                "Shares of finished games. An even share is {}.",
                percent(1.0 / players as f64)
            ))
            .note_if(is_for_places, "The winner is the first seat home.");
        let draw = if players * all.len() <= MOST_SEAT_ROWS { seat_rows } else { seat_lines };
        charts.push(Some(draw(all, players, frame)));
    }
    page::section("seats", "Seats", page::charts(charts))
}

fn solved_shares<'a>(drawn: &Drawn<'a>) -> &'a [f64] {
    drawn.entry.solution().map_or(&[], |solution| &solution.seat_shares)
}

/// Both kinds of chart start from 0, so that a point or two between seats looks as small as it is.
fn seat_rows(all: &[&Drawn], players: usize, frame: Frame) -> Markup {
    let mut rows = Vec::new();
    for drawn in all {
        for (index, share) in drawn.entry.seats().into_iter().enumerate() {
            let label = format!("{}: seat {}", drawn.name, index + 1);
            rows.push(ChartRow {
                interval: share.interval,
                solved: drawn.entry.tally().and(solved_shares(drawn).get(index).copied()),
                ..ChartRow::new(&label, percent(share.value), drawn.style, share.value)
            });
        }
    }
    RowChart::new(rows, 0.0, [0.0, 1.0 / players as f64], TickFormat::Percent).draw(frame)
}

fn seat_lines(all: &[&Drawn], players: usize, frame: Frame) -> Markup {
    let numbered = || (1..).map(f64::from);
    let mut lines = Vec::new();
    for drawn in all {
        let (mut series, shares) = (Series::new(&drawn.name, drawn.style), drawn.entry.seats());
        series.mark(numbered().zip(shares.iter().map(|share| share.value)));
        series.shade(numbered().zip(&shares).filter_map(|(x, share)| Some((x, share.interval?))));
        if !solved_shares(drawn).is_empty() {
            series.line.push(numbered().zip(solved_shares(drawn).iter().copied()).collect());
        }
        lines.push(series);
    }
    let frame = frame
        .note_if(
            lines.iter().any(|s| !s.areas.is_empty()),
            "Marks are the games played, with 95% intervals shaded.",
        )
        .note_if(lines.iter().any(|s| !s.line.is_empty()), "Lines are solved.");
    let x = Scale::tight([0.7, players as f64 + 0.3], TickFormat::Count);
    let y = Scale::linear(Series::heights(&lines).into_iter().chain([0.0]), TickFormat::Percent);
    Plot { x, x_title: "seat".into(), y, series: lines }.draw(frame)
}
