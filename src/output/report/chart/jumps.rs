//! Snakes and ladders, which differ in shape as well as in colour.

use std::f64::consts::PI;

use maud::{Markup, html};

use super::style::PAPER;
use super::{Point, polyline, tenths};

const LADDER: &str = "#4a3520";
const SNAKE: &str = "#d55e00";

/// The straight line between two places.
struct Segment {
    from: Point,
    direction: Point,
    length: f64,
}

impl Segment {
    /// A jump within one cell is drawn as the shortest that can be made out.
    fn new(from: Point, to: Point) -> Self {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        match (dx * dx + dy * dy).sqrt() {
            ..1.0 => Self { from: (from.0, from.1 - 3.0), direction: (0.0, 1.0), length: 6.0 },
            length => Self { from, direction: (dx / length, dy / length), length },
        }
    }

    /// The place a share of the way along, and `aside` off it.
    fn at(&self, share: f64, aside: f64) -> Point {
        let ((x, y), (dx, dy), along) = (self.from, self.direction, share * self.length);
        (x + dx * along - dy * aside, y + dy * along + dx * aside)
    }
}

/// Two rails, each `half_width` from the middle, with rungs.
pub fn ladder(from: Point, to: Point, half_width: f64) -> Markup {
    let segment = Segment::new(from, to);
    let rail = |aside| polyline([segment.at(0.0, aside), segment.at(1.0, aside)]);
    let rungs = (segment.length / (2.2 * half_width)).round().max(2.0);
    html! {
        g.ladder stroke=(LADDER) {
            path d={ (rail(-half_width)) (rail(half_width)) } stroke-width="1.4" stroke-linecap="round" {}
            // A dashed line as wide as the ladder makes all its rungs.
            path d=(rail(0.0)) stroke-width=(tenths(2.0 * half_width))
                stroke-dasharray={ "1.2 " (tenths(segment.length / rungs - 1.2)) }
                stroke-dashoffset=(tenths(segment.length / rungs / 2.0)) {}
        }
    }
}

/// A winding body that thins from its head, at `from`, to its tail.
pub fn snake(from: Point, to: Point, half_width: f64) -> Markup {
    let segment = Segment::new(from, to);
    let bends = (segment.length / (9.0 * half_width)).round().clamp(2.0, 6.0);
    let (steps, swing) = (bends as u32 * 5, (1.5 * half_width).min(segment.length / 10.0));
    let side = |sign: f64| {
        let segment = &segment;
        (0..=steps).map(move |step| {
            let share = f64::from(step) / f64::from(steps);
            let thickness = half_width * (0.75 - 0.6 * share * share);
            segment.at(share, swing * libm::sin(share * bends * PI) + sign * thickness)
        })
    };
    let eye = |aside: f64| format!("{}h0", polyline([segment.at(0.0, aside * half_width)]));
    let (x, y) = segment.at(0.0, 0.0);
    html! {
        g.snake fill=(SNAKE) stroke=(PAPER) stroke-width="0.6" {
            path d={ (polyline(side(1.0).chain(side(-1.0).rev()))) "z" } {}
            circle cx=(tenths(x)) cy=(tenths(y)) r=(tenths(1.35 * half_width)) {}
            path d={ (eye(-0.55)) (eye(0.55)) } stroke-width=(tenths(0.5 * half_width))
                stroke-linecap="round" {}
        }
    }
}
