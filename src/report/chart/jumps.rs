//! Snakes and ladders, which differ in shape as well as in colour.

use std::f64::consts::PI;

use ladders_engine::board::Jump;
use maud::{Markup, html};

use super::style::{INK, PAPER};
use super::{Point, polyline, tenths};

const LADDER: &str = "#4a3520";
pub const SNAKE: &str = "#d55e00";
/// From this half-width on, a snake has room for a face and spots.
const LARGE: f64 = 8.0;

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

/// `ladder from 3 to 22`.
pub fn described(jump: Jump) -> String {
    let to = if jump.to == 0 { "the start".into() } else { jump.to.to_string() };
    format!("{} from {} to {to}", jump.kind(), jump.from)
}

/// A ladder, or a snake of that colour, which names itself under the pointer.
pub fn titled(jump: Jump, from: Point, to: Point, half_width: f64, colour: &str) -> Markup {
    html! {
        g {
            title { (described(jump)) }
            @if jump.is_ladder() { (ladder(from, to, half_width)) }
            @else { (snake(from, to, half_width, colour)) }
        }
    }
}

/// Two rails, each `half_width` from the middle, with rungs.
pub fn ladder(from: Point, to: Point, half_width: f64) -> Markup {
    let segment = Segment::new(from, to);
    let rail = |aside| polyline([segment.at(0.0, aside), segment.at(1.0, aside)]);
    let gap = segment.length / (segment.length / (2.2 * half_width)).round().max(2.0);
    let thickness = tenths((0.35 * half_width).max(1.3));
    html! {
        g.ladder stroke=(LADDER) {
            path d={ (rail(-half_width)) (rail(half_width)) } stroke-width=(thickness) stroke-linecap="round" {}
            // A dashed line as wide as the ladder makes all its rungs.
            path d=(rail(0.0)) stroke-width=(tenths(2.0 * half_width))
                stroke-dasharray={ (thickness) " " (tenths(gap - thickness)) }
                stroke-dashoffset=(tenths(gap / 2.0)) {}
        }
    }
}

/// A winding body that thins from its head, at `from`, to its tail.
pub fn snake(from: Point, to: Point, half_width: f64, colour: &str) -> Markup {
    let (segment, is_large) = (Segment::new(from, to), half_width >= LARGE);
    let bends = (segment.length / (9.0 * half_width)).round().clamp(2.0, 6.0);
    let swing = (1.5 * half_width).min(segment.length / 10.0);
    let steps = bends as u32 * if is_large { 12 } else { 5 };
    let side = |sign: f64| {
        let segment = &segment;
        (0..=steps).map(move |step| {
            let share = f64::from(step) / f64::from(steps);
            let thickness = half_width * (0.75 - 0.6 * share * share);
            segment.at(share, swing * libm::sin(share * bends * PI) + sign * thickness)
        })
    };
    // In half-widths from the middle of the head.
    let on_head = |ahead: f64, aside: f64| {
        segment.at(-ahead * half_width / segment.length, aside * half_width)
    };
    let dots = |centres: &[Point], width: f64, colour: &str| {
        let path: String = centres.iter().map(|&centre| polyline([centre]) + "h0").collect();
        html! { path d=(path) stroke=(colour) stroke-width=(tenths(width * half_width)) stroke-linecap="round" {} }
    };
    let eyes = [on_head(0.25, -0.55), on_head(0.25, 0.55)];
    let fork = |aside| polyline([on_head(1.0, 0.0), on_head(2.0, 0.0), on_head(2.5, aside)]);
    let (x, y) = on_head(0.0, 0.0);
    html! {
        g.snake fill=(colour) stroke=(PAPER) stroke-width=(tenths(0.16 * half_width)) {
            path d={ (polyline(side(1.0).chain(side(-1.0).rev()))) "z" } {}
            @if is_large {
                @let spine: Vec<Point> = side(0.0).take(steps as usize * 4 / 5).step_by(3).collect();
                (dots(&spine, 0.4, PAPER))
                path d={ (fork(-0.4)) (fork(0.4)) } fill="none" stroke="#c1121f" {}
            }
            circle cx=(tenths(x)) cy=(tenths(y)) r=(tenths(1.35 * half_width)) {}
            (dots(&eyes, if is_large { 0.85 } else { 0.5 }, PAPER))
            @if is_large { (dots(&eyes, 0.4, INK)) }
        }
    }
}
