//! Lines, marks and bands over two axes.

use ladders_engine::stats::Interval;
use maud::{Markup, html};

use super::frame::{INNER_WIDTH, LEFT, RIGHT, SAMPLE};
use super::style::{FAINT_INK, GRID};
use super::text::{self, Anchor, LINE};
use super::{Frame, Point, Scale, Style, polyline};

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

pub struct Plot {
    pub x: Scale,
    pub x_title: String,
    pub y: Scale,
    pub series: Vec<Series>,
}

impl Plot {
    pub fn draw(&self, mut frame: Frame) -> Markup {
        let keyed: Vec<&Series> = self.series.iter().filter(|s| !s.label.is_empty()).collect();
        if !keyed.is_empty() {
            let labels: Vec<&str> = keyed.iter().map(|series| series.label.as_str()).collect();
            frame.key(&labels, |index, at| keyed[index].sample(at));
        }
        let widest = self.y.ticks().map(|tick| text::width(tick.1)).fold(0.0, f64::max);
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
                    (text::at((left - 6.0, up(y) + 4.0), Anchor::End, label))
                }
                (text::at(((left + right) / 2.0, bottom + 2.0 * LINE + 4.0), Anchor::Middle, &text::fitted(&x_title, right - left)))
            }
            (self.x.labels_along((left, right), bottom + LINE + 3.0))
            @for series in self.series.iter().filter(|series| !series.areas.is_empty()) {
                path.area d=(path(&series.areas)) fill=(series.style.colour) fill-opacity="0.13" {}
            }
            @for series in &self.series {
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
