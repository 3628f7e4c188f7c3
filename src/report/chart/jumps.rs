//! Snakes and ladders, which differ in shape as well as in colour.

use std::f64::consts::PI;

use maud::{Markup, html};

use super::style::PAPER;
use super::{Point, tenths, through};

const LADDER: &str = "#4a3520";
const SNAKE: &str = "#d55e00";

/// The straight way between two places.
struct Way {
    from: Point,
    direction: Point,
    length: f64,
}

impl Way {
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

/// Two rails, each `girth` from the middle, with rungs.
pub fn ladder(from: Point, to: Point, girth: f64) -> Markup {
    let way = Way::new(from, to);
    let rail = |aside| through([way.at(0.0, aside), way.at(1.0, aside)]);
    let rungs = (way.length / (2.2 * girth)).round().max(2.0);
    html! {
        g.ladder stroke=(LADDER) {
            path d={ (rail(-girth)) (rail(girth)) } stroke-width="1.4" stroke-linecap="round" {}
            // A dashed line as wide as the ladder makes all its rungs.
            path d=(rail(0.0)) stroke-width=(tenths(2.0 * girth))
                stroke-dasharray={ "1.2 " (tenths(way.length / rungs - 1.2)) }
                stroke-dashoffset=(tenths(way.length / rungs / 2.0)) {}
        }
    }
}

/// A winding body that thins from its head, at `from`, to its tail.
pub fn snake(from: Point, to: Point, girth: f64) -> Markup {
    let way = Way::new(from, to);
    let bends = (way.length / (9.0 * girth)).round().clamp(2.0, 6.0);
    let (steps, swing) = (bends as u32 * 5, (1.5 * girth).min(way.length / 10.0));
    let side = |sign: f64| {
        let way = &way;
        (0..=steps).map(move |step| {
            let share = f64::from(step) / f64::from(steps);
            let thickness = girth * (0.75 - 0.6 * share * share);
            way.at(share, swing * libm::sin(share * bends * PI) + sign * thickness)
        })
    };
    let eye = |aside: f64| format!("{}h0", through([way.at(0.0, aside * girth)]));
    let (x, y) = way.at(0.0, 0.0);
    html! {
        g.snake fill=(SNAKE) stroke=(PAPER) stroke-width="0.6" {
            path d={ (through(side(1.0).chain(side(-1.0).rev()))) "z" } {}
            circle cx=(tenths(x)) cy=(tenths(y)) r=(tenths(1.35 * girth)) {}
            path d={ (eye(-0.55)) (eye(0.55)) } stroke-width=(tenths(0.5 * girth))
                stroke-linecap="round" {}
        }
    }
}
