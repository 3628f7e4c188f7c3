//! The pieces of a board: its cells, its snakes and ladders, and the signs on special squares. They
//! differ in shape as well as in colour.

use std::f64::consts::PI;

use ladders_engine::board::{Board, Jump, Square};
use ladders_engine::text::round_numbers;
use maud::{Markup, html};

use super::frame::{INK, PAPER, Point, boxed, polyline, tenths};

/// Wider grids than this get rows that begin at round numbers.
const MOST_FREE_COLUMNS: u32 = 15;

/// Where a board's squares lie: back and forth from the bottom left. On a large board a cell stands
/// for several squares, so that a picture's size has a bound.
pub struct CellGrid {
    /// How many a cell stands for.
    pub squares: u32,
    pub cells: u32,
    pub columns: u32,
    pub rows: u32,
    pub side: f64,
    /// The top left corner.
    pub origin: Point,
}

impl CellGrid {
    /// Of unit cells, and about square unless `columns` says otherwise.
    pub fn new(size: Square, columns: Option<u32>, most_cells: u32) -> Self {
        let is_enough = |&squares: &u32| size.div_ceil(squares) <= most_cells;
        let squares = round_numbers().map(|n| n as u32).find(is_enough).unwrap_or(size);
        let cells = size.div_ceil(squares);
        let columns = match (columns.filter(|_| squares == 1), (cells - 1).isqrt() + 1) {
            (Some(columns), _) => columns.min(cells),
            (None, columns @ ..=MOST_FREE_COLUMNS) => columns.max(cells.min(5)),
            (None, columns) => columns.next_multiple_of(10),
        };
        let rows = cells.div_ceil(columns);
        Self { squares, cells, columns, rows, side: 1.0, origin: (0.0, 0.0) }
    }

    pub fn span(&self, cells: u32) -> f64 {
        self.side * f64::from(cells)
    }

    pub fn cell_of(&self, square: Square) -> u32 {
        (square - 1) / self.squares
    }

    /// The place so many sides across and down from a cell's top left corner.
    pub fn within(&self, cell: u32, (across, down): Point) -> Point {
        let (row, along) = (cell / self.columns, cell % self.columns);
        let column = if row % 2 == 0 { along } else { self.columns - 1 - along };
        let (x, y) =
            (self.origin.0 + self.span(column), self.origin.1 + self.span(self.rows - 1 - row));
        (x + across * self.side, y + down * self.side)
    }

    pub fn corner(&self, cell: u32) -> Point {
        self.within(cell, (0.0, 0.0))
    }

    pub fn boxes(&self, cells: impl IntoIterator<Item = u32>) -> String {
        cells.into_iter().map(|cell| boxed(self.corner(cell), self.side, self.side)).collect()
    }

    /// A box for each full row and column, and for each cell of a last row that is not full.
    pub fn ruling(&self) -> String {
        let full = self.cells / self.columns;
        let (x, y) = (self.origin.0, self.origin.1 + self.span(self.rows - full));
        let row = |row| boxed((x, y + self.span(row)), self.span(self.columns), self.side);
        let column = |column| boxed((x + self.span(column), y), self.side, self.span(full));
        let lines: String = (0..full).map(row).chain((0..self.columns).map(column)).collect();
        lines + &self.boxes(full * self.columns..self.cells)
    }
}

const LADDER: &str = "#4a3520";
pub const SNAKE: &str = "#d55e00";
/// From this half-width on, a snake has room for a face and spots.
const LARGE: f64 = 8.0;
/// It keeps the size of a huge board's picture within a bound.
const MOST_RUNGS: f64 = 40.0;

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
pub fn titled_jump(jump: Jump, from: Point, to: Point, half_width: f64, colour: &str) -> Markup {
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
    let count = (segment.length / (2.2 * half_width)).round().clamp(2.0, MOST_RUNGS);
    let mut path = rail(-half_width) + &rail(half_width);
    for rung in 0..count as u32 {
        let share = (f64::from(rung) + 0.5) / count;
        path += &polyline([segment.at(share, -half_width), segment.at(share, half_width)]);
    }
    let thickness = tenths((0.35 * half_width).max(1.3));
    html! { path.ladder d=(path) fill="none" stroke=(LADDER) stroke-width=(thickness) stroke-linecap="round" {} }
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

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Goal,
    Miss,
    RollAgain,
}

impl Sign {
    pub const ALL: [Self; 3] = [Self::Goal, Self::Miss, Self::RollAgain];

    pub fn squares(self, board: &Board) -> Vec<Square> {
        match self {
            Self::Goal => vec![board.goal()],
            Self::Miss => board.layout().miss_turns.iter().map(|&(square, _)| square).collect(),
            Self::RollAgain => board.layout().roll_again.clone(),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::Miss => "miss turns",
            Self::RollAgain => "roll again",
        }
    }

    /// A star, an hourglass or an arrow that turns, at each of the centres.
    pub fn draw(self, centres: impl IntoIterator<Item = Point>, radius: f64) -> Markup {
        let (class, colour, edge) = match self {
            Self::Goal => ("goal", "#ffc400", INK),
            Self::Miss => ("miss", "#a23b82", PAPER),
            Self::RollAgain => ("again", "#007a59", PAPER),
        };
        let outline = self.outline();
        let sign = |(x, y): Point| {
            polyline(outline.iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius))) + "z"
        };
        html! {
            path class=(class) d=(centres.into_iter().map(sign).collect::<String>()) fill=(colour)
                stroke=(edge) stroke-width=(tenths(radius / 14.0)) stroke-linejoin="round" {}
        }
    }

    /// Around the origin, with a radius of about 1.
    fn outline(self) -> Vec<Point> {
        // Clockwise from the top, in tenths of a circle.
        let polar = |step: f64, radius: f64| {
            (radius * libm::sin(step * PI / 5.0), -radius * libm::cos(step * PI / 5.0))
        };
        match self {
            Self::Goal => (0..10).map(|i| polar(i.into(), [1.1, 0.48][i as usize % 2])).collect(),
            Self::Miss => {
                let half = [(0.7, -0.9), (0.7, -0.65), (0.12, 0.0), (0.7, 0.65), (0.7, 0.9)];
                half.into_iter().chain(half.map(|(x, y)| (-x, -y))).collect()
            }
            Self::RollAgain => {
                let arc = |radius| (4..=19).map(move |step| polar(f64::from(step) / 2.0, radius));
                let head = [polar(9.5, 1.15), polar(11.0, 0.75), polar(9.5, 0.15)];
                arc(0.85).chain(head).chain(arc(0.48).rev()).collect()
            }
        }
    }
}
