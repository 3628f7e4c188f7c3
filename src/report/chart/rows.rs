//! A figure a row, as a bar or as a mark with its interval. Its words stand above it, where a long
//! label has the chart's whole width.

use ladders_engine::stats::Interval;
use maud::{Markup, html};

use super::frame::{INNER_WIDTH, LEFT, RIGHT};
use super::style::{FAINT_INK, GRID, INK};
use super::text::{self, Anchor, LINE};
use super::{Frame, Scale, Style, Unit, polyline};

/// From the baseline of a row's words to its track, and on to the next row.
const ABOVE_TRACK: f64 = 12.0;
const BELOW_TRACK: f64 = 14.0;

pub struct Row {
    pub label: String,
    /// The value in words.
    pub figure: String,
    pub style: Style,
    pub value: f64,
    pub interval: Option<Interval>,
    pub exact: Option<f64>,
    pub is_hollow: bool,
}

impl Row {
    pub fn new(label: &str, figure: String, style: Style, value: f64) -> Self {
        let label = label.into();
        Self { label, figure, style, value, interval: None, exact: None, is_hollow: false }
    }
}

pub struct Rows {
    rows: Vec<Row>,
    scale: Scale,
    /// The value that marks are judged against; bars have none.
    reference: Option<f64>,
}

impl Rows {
    /// Bars from zero, on an axis that reaches `reach` at least.
    pub fn bars(rows: Vec<Row>, reach: f64, unit: Unit) -> Self {
        let scale = Scale::linear(rows.iter().map(|row| row.value).chain([0.0, reach]), unit);
        Self { rows, scale, reference: None }
    }

    pub fn marks(rows: Vec<Row>, reference: f64, unit: Unit) -> Self {
        let values = rows.iter().flat_map(|row| {
            [Some(row.value), row.exact, row.interval.map(|i| i.low), row.interval.map(|i| i.high)]
        });
        let scale = Scale::linear(values.flatten().chain([reference]), unit);
        Self { rows, scale, reference: Some(reference) }
    }

    pub fn draw(&self, frame: Frame) -> Markup {
        let any = |test: fn(&Row) -> bool| self.rows.iter().any(test);
        let mut frame = frame
            .note_if(
                any(|row| row.interval.is_some()),
                "Whiskers are 95% intervals, where wider than the mark.",
            )
            .note_if(any(|row| row.exact.is_some()), "A black stroke is the exact value.")
            .note_if(any(|row| row.is_hollow), Style::HOLLOW);
        let ends = (LEFT + 4.0, RIGHT - 4.0);
        frame.top += 6.0;
        for row in &self.rows {
            let (words, height) = words(row, frame.top);
            let track = self.track(row, ends, frame.top + height + ABOVE_TRACK);
            let part = html! { g.row { title { (row.label) ": " (row.figure) } (words) (track) } };
            frame.add(part, height + ABOVE_TRACK + BELOW_TRACK);
        }
        frame.add(self.scale.labels_along(ends, frame.top + 10.0), 10.0);
        frame.finish()
    }

    fn track(&self, row: &Row, ends: (f64, f64), y: f64) -> Markup {
        let x = |value| self.scale.place(value, ends);
        let level = |from, to| polyline([(from, y), (to, y)]);
        let vertical = |value, reach: f64| polyline([(x(value), y - reach), (x(value), y + reach)]);
        let ticks: String = self.scale.ticks().map(|(value, _)| vertical(value, 5.0)).collect();
        let colour = row.style.colour;
        html! {
            path d={ (level(ends.0, ends.1)) (ticks) } stroke=(GRID) {}
            @if let Some(reference) = self.reference {
                path d=(vertical(reference, 8.0)) stroke=(FAINT_INK) {}
                path d=(level(x(reference), x(row.value))) stroke=(colour) stroke-opacity="0.2"
                    stroke-width="6" {}
                @if let Some(Interval { low, high }) = row.interval {
                    path.interval d={ (level(x(low), x(high))) (vertical(low, 3.5)) (vertical(high, 3.5)) }
                        stroke=(colour) stroke-width="1.6" {}
                }
                @if let Some(exact) = row.exact {
                    path.exact d=(vertical(exact, 8.0)) stroke=(INK) stroke-width="1.4" {}
                }
                (row.style.marks([(x(row.value), y)], row.is_hollow))
            } @else {
                path d=(level(ends.0, x(row.value))) stroke=(colour) stroke-width="10" {}
            }
        }
    }
}

/// The label and the figure, on one line if they fit, and how far down the last baseline is.
fn words(row: &Row, top: f64) -> (Markup, f64) {
    let (label, figure) =
        (text::fitted(&row.label, INNER_WIDTH), text::fitted(&row.figure, INNER_WIDTH));
    let fits = text::width(&label) + text::width(&figure) + 12.0 <= INNER_WIDTH;
    let height = text::SIZE + if fits { 0.0 } else { LINE };
    let words = html! {
        (text::at((LEFT, top + text::SIZE), Anchor::Start, &label))
        g fill=(FAINT_INK) { (text::at((RIGHT, top + height), Anchor::End, &figure)) }
    };
    (words, height)
}
