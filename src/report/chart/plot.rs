//! Charts with axes: plots of lines and marks, and rows of single figures.

use std::collections::BTreeSet;

use ladders_engine::stats::Interval;
use ladders_engine::text::{fixed, scientific, thousands};
use maud::{Markup, PreEscaped, html};

use super::frame::{
    Anchor, FAINT_INK, FONT_SIZE, Frame, GRID, INK, INNER_WIDTH, LEFT, LINE, Point, RIGHT, SAMPLE,
    Style, fitted, polyline, text_at, text_width,
};

/// About how many steps an axis has.
const STEPS: f64 = 6.0;

/// How ticks are written.
#[derive(Clone, Copy, PartialEq)]
pub enum TickFormat {
    Number,
    /// A number with no ticks between whole values.
    Count,
    /// A share, as `25%`.
    Percent,
    /// A share, as `1 in 1,000`.
    Odds,
}

/// From values to places along an axis, with round ticks.
pub struct Scale {
    low: f64,
    high: f64,
    is_log: bool,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    /// From a tick at or below the least of `values` to one at or above the greatest.
    pub fn linear(values: impl IntoIterator<Item = f64>, format: TickFormat) -> Self {
        let (low, high) = extent(values).unwrap_or((0.0, 1.0));
        let step = round_step((high - low) / STEPS, format);
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        Self::between(first * step, last * step, step, format)
    }

    /// From the least of `values` to the greatest, round or not.
    pub fn tight(values: impl IntoIterator<Item = f64>, format: TickFormat) -> Self {
        let (low, high) = extent(values).unwrap_or((0.0, 1.0));
        Self::between(low, high, round_step((high - low) / (STEPS + 2.0), format), format)
    }

    /// Whole powers of ten around the positive `values`.
    pub fn log(values: impl IntoIterator<Item = f64>, format: TickFormat) -> Self {
        let powers = values.into_iter().map(libm::log10).filter(|power| power.is_finite());
        let (low, high) = powers.fold((f64::MAX, f64::MIN), |(a, b), p| (a.min(p), b.max(p)));
        let high = (high - 1e-9).ceil().clamp(-300.0, 300.0) as i32;
        let low = ((low + 1e-9).floor() as i32).min(high - 1);
        let stride = ((high - low) as usize).div_ceil(8);
        let parts: &[f64] = if high - low <= 2 { &[1.0, 0.5, 0.2] } else { &[1.0] };
        let values = (low..=high).rev().step_by(stride).flat_map(|power| {
            let parts = parts.iter().take(if power == low { 1 } else { parts.len() });
            parts.map(move |part| part * libm::exp10(power.into()))
        });
        let ticks = values.map(|value| (value, label(value, value, value, format))).collect();
        Self { low: low.into(), high: high.into(), is_log: true, ticks }
    }

    /// Logarithmic where the values are positive and so far apart that the least would be lost.
    pub fn fitting(values: Vec<f64>, format: TickFormat) -> Self {
        match extent(values.iter().copied()) {
            Some((low, high)) if low > 0.0 && high > 50.0 * low => Self::log(values, format),
            _ => Self::linear(values, format),
        }
    }

    fn between(low: f64, high: f64, step: f64, format: TickFormat) -> Self {
        let (first, last) =
            ((low / step - 1e-9).ceil() as i64, (high / step + 1e-9).floor() as i64);
        let largest = low.abs().max(high.abs());
        let values = (first..=last).map(|index| index as f64 * step);
        let ticks = values.map(|value| (value, label(value, step, largest, format))).collect();
        Self { low, high, is_log: false, ticks }
    }

    pub fn is_log(&self) -> bool {
        self.is_log
    }

    /// Where `value` lies on an axis from `start` to `end`; at an end if it lies beyond.
    fn place(&self, value: f64, (start, end): (f64, f64)) -> f64 {
        let along = if self.is_log { libm::log10(value) } else { value };
        let share = (along - self.low) / (self.high - self.low);
        start + (end - start) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, &str)> {
        self.ticks.iter().map(|(value, label)| (*value, label.as_str()))
    }

    /// The labels of a level axis: every one, or every second or third if they would touch.
    fn labels_along(&self, ends: (f64, f64), baseline: f64) -> Markup {
        let placed = self.ticks().map(|(value, label)| {
            let label = fitted(label, (RIGHT - LEFT) / 3.0);
            let half = text_width(&label) / 2.0;
            (self.place(value, ends).clamp(LEFT + half - 6.0, RIGHT - half + 6.0), half, label)
        });
        let placed: Vec<_> = placed.collect();
        let zero = self.ticks().position(|tick| tick.0 == 0.0).unwrap_or(0);
        let every = |stride: usize| placed.iter().skip(zero % stride).step_by(stride);
        let is_clear = |&stride: &usize| {
            let mut pairs = every(stride).zip(every(stride).skip(1));
            pairs.all(|(a, b)| (a.0 - b.0).abs() >= a.1 + b.1 + 8.0)
        };
        let stride = (1..).find(is_clear).unwrap_or(1);
        html! {
            g fill=(FAINT_INK) {
                @for (x, _, label) in every(stride) {
                    (text_at((*x, baseline), Anchor::Middle, label))
                }
            }
        }
    }
}

/// The least and greatest finite values, moved apart if they are all but equal.
fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let (low, high) = finite.map(|v| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(if high - low > 1e-9 * high.abs().max(1e-3) {
        (low, high)
    } else if high.abs() < 1e-9 {
        (0.0, 1.0)
    } else {
        (low.min(0.0), high.max(0.0))
    })
}

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64, format: TickFormat) -> f64 {
    let power = libm::exp10(libm::log10(rough).floor());
    let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= rough);
    step.unwrap_or(10.0 * power).max(if format == TickFormat::Count { 1.0 } else { 0.0 })
}

/// A tick of an axis that reaches `largest`, with the digits that `step` needs.
fn label(value: f64, step: f64, largest: f64, format: TickFormat) -> String {
    let (factor, suffix) = match format {
        TickFormat::Odds if value >= 1.0 => return "all".into(),
        TickFormat::Odds => {
            let odds = (1.0 / value).round();
            return format!("1 in {}", label(odds, odds, odds, TickFormat::Count));
        }
        TickFormat::Percent if value == 0.0 => return "0%".into(),
        TickFormat::Percent => (100.0, "%"),
        _ if value == 0.0 => return "0".into(),
        _ if largest >= 1e15 => {
            let digits = libm::log10(largest / step).ceil() as usize;
            return scientific(value, digits);
        }
        _ if largest >= 1e12 => (1e-12, "T"),
        _ if largest >= 1e9 => (1e-9, "B"),
        _ if largest >= 1e6 => (1e-6, "M"),
        _ if largest >= 1e4 && step >= 1e3 => (1e-3, "k"),
        _ => (1.0, ""),
    };
    let (size, sign) = ((value * factor).abs(), if value < 0.0 { "−" } else { "" });
    match (-libm::log10(step * factor) - 1e-6).ceil() as usize {
        0 => format!("{sign}{}{suffix}", thousands(size.round() as u64)),
        decimals => format!("{sign}{}{suffix}", fixed(size, decimals)),
    }
}

/// At most `most` of `items`, at even steps from the first to the last.
pub fn spread<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    let place = |index: usize| index * (items.len() - 1) / (count - 1).max(1);
    (0..count).map(|index| items[place(index)].clone()).collect()
}

const HEIGHT: f64 = 200.0;

#[derive(Clone, Copy)]
pub struct Mark {
    pub at: Point,
    pub is_hollow: bool,
}

pub struct Series {
    /// Empty if the series needs no place in the key.
    pub label: String,
    pub style: Style,
    /// Each piece is drawn unbroken.
    pub line: Vec<Vec<Point>>,
    pub marks: Vec<Mark>,
    /// The outlines of shaded areas.
    pub areas: Vec<Vec<Point>>,
}

impl Series {
    pub fn new(label: &str, style: Style) -> Self {
        Self { label: label.into(), style, line: Vec::new(), marks: Vec::new(), areas: Vec::new() }
    }

    /// Adds filled marks.
    pub fn mark(&mut self, points: impl IntoIterator<Item = Point>) {
        self.marks.extend(points.into_iter().map(|at| Mark { at, is_hollow: false }));
    }

    /// Shades the band that these intervals make.
    pub fn shade(&mut self, intervals: impl IntoIterator<Item = (f64, Interval)>) {
        let ends = intervals.into_iter().map(|(x, i)| ((x, i.high), (x, i.low)));
        let (mut outline, lower): (Vec<Point>, Vec<Point>) = ends.unzip();
        outline.extend(lower.into_iter().rev());
        self.areas.extend((!outline.is_empty()).then_some(outline));
    }

    /// Every value that the upright axis must reach.
    pub fn heights(all: &[Self]) -> Vec<f64> {
        let points = all.iter().flat_map(|series| {
            let outlines = series.line.iter().chain(&series.areas).flatten().copied();
            outlines.chain(series.marks.iter().map(|mark| mark.at))
        });
        points.map(|point| point.1).collect()
    }

    fn sample(&self, (x, y): Point) -> Markup {
        html! {
            @if !self.line.is_empty() { (self.style.line(&polyline([(x, y), (x + SAMPLE, y)]))) }
            @if !self.marks.is_empty() { (self.style.marks([(x + SAMPLE / 2.0, y)], false)) }
        }
    }
}

/// Lines, marks and bands over two axes.
pub struct Plot {
    pub x: Scale,
    pub x_title: String,
    pub y: Scale,
    pub series: Vec<Series>,
}

impl Plot {
    /// More series than there are styles are shared out among charts with the same axes.
    pub fn draw(mut self, frame: Frame) -> Markup {
        let charts = self.series.len().div_ceil(Style::ALL.len()).max(1);
        let in_each = self.series.len().div_ceil(charts).max(1);
        let mut drawn = String::new();
        for (index, series) in std::mem::take(&mut self.series).chunks_mut(in_each).enumerate() {
            // Styles repeat among a dozen scenarios, so two that are alike may meet here.
            let colours: BTreeSet<&str> = series.iter().map(|one| one.style.colour).collect();
            if colours.len() < series.len() {
                series.iter_mut().zip(Style::ALL).for_each(|(one, style)| one.style = style);
            }
            let mut frame = frame.clone();
            if index > 0 {
                frame.id += &format!("-part-{}", index + 1);
            }
            drawn += &self.draw_part(series, frame).0;
        }
        PreEscaped(drawn)
    }

    fn draw_part(&self, all: &[Series], mut frame: Frame) -> Markup {
        let keyed: Vec<&Series> = all.iter().filter(|s| !s.label.is_empty()).collect();
        if !keyed.is_empty() {
            let labels: Vec<&str> = keyed.iter().map(|series| series.label.as_str()).collect();
            frame.key(&labels, |index, at| keyed[index].sample(at));
        }
        let widest = self.y.ticks().map(|tick| text_width(tick.1)).fold(0.0, f64::max);
        let (left, right) = (LEFT + widest.min(INNER_WIDTH / 2.0) + 6.0, RIGHT - 4.0);
        let (top, bottom) = (frame.top + 14.0, frame.top + 14.0 + HEIGHT);
        let across = |x| self.x.place(x, (left, right));
        let up = |y| self.y.place(y, (bottom, top));
        let place = |&(x, y): &Point| (across(x), up(y));
        let path = |pieces: &[Vec<Point>]| -> String {
            pieces.iter().map(|piece| polyline(piece.iter().map(place))).collect()
        };

        let levels = self.y.ticks().map(|(y, _)| polyline([(left, up(y)), (right, up(y))]));
        let ticks =
            self.x.ticks().map(|(x, _)| polyline([0.0, 4.0].map(|y| (across(x), bottom + y))));
        let axis = polyline([(left, bottom), (right, bottom)]) + &ticks.collect::<String>();
        let x_title =
            format!("{}{}", self.x_title, if self.x.is_log() { " (log scale)" } else { "" });
        let body = html! {
            path d=(levels.collect::<String>()) stroke=(GRID) {}
            path d=(axis) stroke=(FAINT_INK) {}
            g fill=(FAINT_INK) {
                @for (y, label) in self.y.ticks() {
                    (text_at((left - 6.0, up(y) + 4.0), Anchor::End, label))
                }
                (text_at(((left + right) / 2.0, bottom + 2.0 * LINE + 4.0), Anchor::Middle, &fitted(&x_title, right - left)))
            }
            (self.x.labels_along((left, right), bottom + LINE + 3.0))
            @for series in all.iter().filter(|series| !series.areas.is_empty()) {
                path.area d=(path(&series.areas)) fill=(series.style.colour) fill-opacity="0.13" {}
            }
            @for series in all {
                @if !series.line.is_empty() { g.line { (series.style.line(&path(&series.line))) } }
                @for is_hollow in [false, true] {
                    @let marks = series.marks.iter().filter(|mark| mark.is_hollow == is_hollow);
                    (series.style.marks(marks.map(|mark| place(&mark.at)), is_hollow))
                }
            }
        };
        frame.add(body, 14.0 + HEIGHT + 2.0 * LINE + 4.0);
        frame.finish()
    }
}

/// From the baseline of a row's words to its track, and on to the next row.
const ABOVE_TRACK: f64 = 12.0;
const BELOW_TRACK: f64 = 14.0;

pub struct ChartRow {
    pub label: String,
    /// The value in words.
    pub figure: String,
    pub style: Style,
    pub value: f64,
    pub interval: Option<Interval>,
    pub solved: Option<f64>,
    pub is_hollow: bool,
}

impl ChartRow {
    pub fn new(label: &str, figure: String, style: Style, value: f64) -> Self {
        let label = label.into();
        Self { label, figure, style, value, interval: None, solved: None, is_hollow: false }
    }
}

/// A figure a row, as a mark with its interval. Its words stand above it, where a long label has
/// the chart's whole width.
pub struct RowChart {
    rows: Vec<ChartRow>,
    scale: Scale,
    /// The value from which each row's bar starts.
    reference: f64,
}

impl RowChart {
    /// The axis covers `least_span` too, so that a small figure looks small.
    pub fn new(
        rows: Vec<ChartRow>,
        reference: f64,
        least_span: [f64; 2],
        format: TickFormat,
    ) -> Self {
        let mut values = vec![reference, least_span[0], least_span[1]];
        for row in &rows {
            values.push(row.value);
            values.extend(row.solved);
            values.extend(row.interval.iter().flat_map(|interval| [interval.low, interval.high]));
        }
        Self { rows, scale: Scale::linear(values, format), reference }
    }

    pub fn draw(&self, frame: Frame) -> Markup {
        let any = |test: fn(&ChartRow) -> bool| self.rows.iter().any(test);
        let mut frame = frame
            .note_if(
                any(|row| row.interval.is_some()),
                "Whiskers are 95% intervals, where wider than the mark.",
            )
            .note_if(any(|row| row.solved.is_some()), "A black stroke is the solved value.")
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

    fn track(&self, row: &ChartRow, ends: (f64, f64), y: f64) -> Markup {
        let x = |value| self.scale.place(value, ends);
        let level = |from, to| polyline([(from, y), (to, y)]);
        let vertical = |value, reach: f64| polyline([(x(value), y - reach), (x(value), y + reach)]);
        let ticks: String = self.scale.ticks().map(|(value, _)| vertical(value, 5.0)).collect();
        let colour = row.style.colour;
        html! {
            path d={ (level(ends.0, ends.1)) (ticks) } stroke=(GRID) {}
            path d=(vertical(self.reference, 8.0)) stroke=(FAINT_INK) {}
            path d=(level(x(self.reference), x(row.value))) stroke=(colour) stroke-opacity="0.3"
                stroke-width="6" {}
            @if let Some(Interval { low, high }) = row.interval {
                path.interval d={ (level(x(low), x(high))) (vertical(low, 3.5)) (vertical(high, 3.5)) }
                    stroke=(colour) stroke-width="1.6" {}
            }
            @if let Some(solved) = row.solved {
                path.solved d=(vertical(solved, 8.0)) stroke=(INK) stroke-width="1.4" {}
            }
            (row.style.marks([(x(row.value), y)], row.is_hollow))
        }
    }
}

/// The label and the figure, on one line if they fit, and how far down the last baseline is.
fn words(row: &ChartRow, top: f64) -> (Markup, f64) {
    let (label, figure) = (fitted(&row.label, INNER_WIDTH), fitted(&row.figure, INNER_WIDTH));
    let fits = text_width(&label) + text_width(&figure) + 12.0 <= INNER_WIDTH;
    let height = FONT_SIZE + if fits { 0.0 } else { LINE };
    let words = html! {
        (text_at((LEFT, top + FONT_SIZE), Anchor::Start, &label))
        g fill=(FAINT_INK) { (text_at((RIGHT, top + height), Anchor::End, &figure)) }
    };
    (words, height)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale) -> String {
        scale.ticks().map(|tick| tick.1).collect::<Vec<_>>().join(" | ")
    }

    #[test]
    fn ticks_are_round_and_have_the_digits_that_tell_them_apart() {
        let linear = |low, high, format| labels(Scale::linear([low, high], format));
        assert_eq!(linear(-4.7, 3.4, TickFormat::Number), "−6 | −4 | −2 | 0 | 2 | 4");
        assert_eq!(
            linear(0.4921, 0.5079, TickFormat::Percent),
            "49.0% | 49.5% | 50.0% | 50.5% | 51.0%"
        );
        assert_eq!(linear(1.0, 2.0, TickFormat::Count), "1 | 2");
        assert_eq!(linear(0.0, 1.4e6, TickFormat::Count), "0 | 0.5M | 1.0M | 1.5M");
        assert_eq!(
            labels(Scale::log([0.002, 1.0], TickFormat::Odds)),
            "all | 1 in 10 | 1 in 100 | 1 in 1,000"
        );
    }

    #[test]
    fn any_values_give_places_on_the_axis() {
        let cases: [&[f64]; 6] =
            [&[], &[0.0], &[7.0, 7.0], &[-3.0], &[f64::NAN, f64::INFINITY], &[1e-300, 1e300]];
        for values in cases.map(<[f64]>::to_vec) {
            for make in [Scale::linear, Scale::tight, Scale::log, Scale::fitting] {
                let scale = make(values.clone(), TickFormat::Number);
                assert!((1..=12).contains(&scale.ticks().count()), "{values:?}");
                assert!(values.iter().all(|&v| (0.0..=1.0).contains(&scale.place(v, (0.0, 1.0)))));
            }
        }
    }
}
