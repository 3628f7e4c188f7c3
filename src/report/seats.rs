//! Each seat's share of the wins.

use ladders_engine::text::percent;
use maud::{Markup, html};

use super::chart::{Frame, Plot, Row, Rows, Scale, Series, Style, Unit};
use super::findings::{WINNER, is_for_places};
use super::page;
use super::selection::Selection;
use crate::analysis::{Entry, Estimate};

/// More seats than this, over all scenarios, are drawn as lines.
const MOST_ROWS: usize = 12;

struct Seats<'a> {
    entry: &'a Entry,
    key: &'a str,
    style: Style,
    shares: Vec<Estimate>,
}

impl Seats<'_> {
    fn exact(&self) -> &[f64] {
        self.entry.solution().map_or(&[], |solution| &solution.seat_shares)
    }
}

pub fn section(selection: &Selection) -> Markup {
    let seats =
        |&(entry, style)| Seats { entry, key: selection.key(entry), style, shares: entry.seats() };
    let all: Vec<Seats> =
        selection.drawn.iter().map(seats).filter(|s| s.shares.len() > 1).collect();
    let body = html! {
        @if let Some(first) = all.first() {
            @let players = first.shares.len();
            @let is_alike = all.iter().all(|seats| seats.shares.len() == players);
            @let frame = Frame::new("seat-shares", "Who wins").note("Each seat's share of the finished games.")
                .note_if(all.iter().any(|seats| is_for_places(seats.entry)), WINNER);
            @let fits = is_alike && players * all.len() <= MOST_ROWS;
            (page::charts([Some(if fits { rows(&all, players, frame) } else { lines(&all, frame) })]))
            (selection.note_omitted(all.len(), "seats.csv"))
        }
    };
    page::section("seats", "Seats", body)
}

fn rows(all: &[Seats], players: usize, frame: Frame) -> Markup {
    let rows = all.iter().flat_map(|seats| {
        seats.shares.iter().enumerate().map(move |(index, share)| {
            let comma = if seats.key.is_empty() { "" } else { ", " };
            let label = format!("{}{comma}seat {}", seats.key, index + 1);
            Row {
                interval: share.interval,
                exact: seats.entry.tally().and(seats.exact().get(index).copied()),
                ..Row::new(&label, percent(share.value), seats.style, share.value)
            }
        })
    });
    let even = 1.0 / players as f64;
    let frame = frame.note(&format!("Bars start from the even share, {}.", percent(even)));
    Rows::marks(rows.collect(), even, Unit::Percent).draw(frame)
}

fn lines(all: &[Seats], frame: Frame) -> Markup {
    let numbered = || (1..).map(f64::from);
    let series = all.iter().map(|seats| {
        let mut series = Series::new(seats.key, seats.style);
        series.mark(numbered().zip(seats.shares.iter().map(|share| share.value)));
        series.shade(
            numbered().zip(&seats.shares).filter_map(|(x, share)| Some((x, share.interval?))),
        );
        if !seats.exact().is_empty() {
            series.line.push(numbered().zip(seats.exact().iter().copied()).collect());
        }
        series
    });
    let series: Vec<Series> = series.collect();
    let frame = frame
        .note_if(
            series.iter().any(|s| !s.areas.is_empty()),
            "Marks are the games played, with 95% intervals shaded.",
        )
        .note_if(series.iter().any(|s| !s.line.is_empty()), "Lines are the exact solution.");
    let players = all.iter().map(|seats| seats.shares.len()).max().unwrap_or(0);
    let x = Scale::tight([0.7, players as f64 + 0.3], Unit::Count);
    let y = Scale::linear(Series::heights(&series), Unit::Percent);
    Plot { x, x_title: "seat".into(), y, series }.draw(frame)
}
