//! A board, numbered back and forth from the bottom left. On a large one a cell stands for several
//! squares, so that the picture's size has a bound.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::frame::{INNER_WIDTH, LEFT, RIGHT, SAMPLE};
use super::style::{FAINT_INK, INK, PAPER};
use super::text::{self, Anchor, LINE};
use super::{Frame, Point, jumps, polyline, tenths};
use crate::board::{Jump, Square};
use crate::text::{round_numbers, rounded, thousands};

const MOST_CELLS: u32 = 1000;
/// Beyond this many columns only the rows are numbered.
const MOST_NUMBERED_COLUMNS: u32 = 15;
/// Ever darker, so that their order shows without their hue.
const SHADES: [&str; 7] =
    ["#eef5fc", "#d9e8f6", "#bfd9ee", "#9fc6e4", "#7ab0d9", "#5599cc", "#3380bd"];
const TRAP: &str = "#f0e442";
const RULING: &str = "#c4cad1";

pub struct BoardPicture<'a> {
    pub size: Square,
    pub jumps: &'a [Jump],
    pub traps: &'a [Square],
    /// For each square from 0, the rolls a game that end there.
    pub rests: Option<&'a [f64]>,
}

impl BoardPicture<'_> {
    pub fn draw(&self, frame: Frame) -> Markup {
        let squares = squares_a_cell(self.size);
        let mut frame =
            frame.note_if(squares > 1, &format!("A cell is {} squares.", thousands(squares)));
        let grid = Grid::new(self.size, frame.top + 8.0);
        let heat = self.rests.and_then(|rests| Heat::new(rests, squares));
        let on_board = self.traps.iter().filter(|&&square| square > 0);
        let traps: BTreeSet<u32> = on_board.map(|&square| grid.cell_of(square)).collect();
        let half_width = (grid.side / 11.0).clamp(2.0, 4.5);
        let body = html! {
            @if let Some(heat) = &heat {
                @for (shade, colour) in SHADES.iter().enumerate() {
                    @let cells = (0..grid.cells).filter(|&cell| heat.shade(cell) == Some(shade));
                    path.heat d=(grid.boxes(cells)) fill=(colour) {}
                }
            }
            path d=(grid.ruling()) fill="none" stroke=(RULING) stroke-width="0.7" {}
            @if !traps.is_empty() {
                g.traps { (trap_marks(traps.iter().map(|&cell| grid.corner(cell)), grid.side)) }
            }
            @for jump in self.jumps {
                @let draw = if jump.is_ladder() { jumps::ladder } else { jumps::snake };
                g {
                    title { (jump.kind()) " from " (jump.from) " to " (jump.to) }
                    (draw(grid.spot(jump.from), grid.spot(jump.to), half_width))
                }
            }
            (grid.numbers())
        };
        frame.add(body, 12.0 + grid.side * f64::from(grid.rows));
        let labels = ["ladder", "snake", "trap"];
        frame.key(&labels[..if traps.is_empty() { 2 } else { 3 }], |index, (x, y)| match index {
            0 => jumps::ladder((x, y), (x + SAMPLE, y), 3.5),
            1 => jumps::snake((x + 4.0, y), (x + SAMPLE, y), 3.0),
            _ => trap_marks([(x + SAMPLE - 14.0, y - 7.0)].into_iter(), 14.0),
        });
        if let Some(heat) = heat {
            frame.add(heat.key(frame.top + 4.0), 4.0 + 2.0 * LINE);
        }
        frame.finish()
    }
}

/// The least round number that keeps the cells few enough.
fn squares_a_cell(size: Square) -> u32 {
    round_numbers().map(|n| n as u32).find(|&n| size.div_ceil(n) <= MOST_CELLS).unwrap_or(size)
}

fn boxed((x, y): Point, width: f64, height: f64) -> String {
    let (width, height) = (tenths(width), tenths(height));
    format!("{}h{width}v{height}h-{width}z", polyline([(x, y)]))
}

/// Crossed boxes, by their top left corners.
fn trap_marks(corners: impl Iterator<Item = Point>, side: f64) -> Markup {
    let crossed = |(x, y): Point| {
        let side = tenths(side);
        format!("{}l{side} {side}m0-{side}l-{side} {side}", boxed((x, y), side, side))
    };
    html! { path d=(corners.map(crossed).collect::<String>()) fill=(TRAP) stroke=(INK) stroke-width="0.8" {} }
}

struct Grid {
    squares: u32,
    cells: u32,
    columns: u32,
    rows: u32,
    side: f64,
    origin: Point,
}

impl Grid {
    fn new(size: Square, top: f64) -> Self {
        let squares = squares_a_cell(size);
        let cells = size.div_ceil(squares);
        let columns = match (cells - 1).isqrt() + 1 {
            columns @ ..=MOST_NUMBERED_COLUMNS => columns.max(cells.min(5)),
            // Rows then begin at round numbers.
            columns => columns.next_multiple_of(10),
        };
        let gutter = match columns {
            ..=MOST_NUMBERED_COLUMNS => 0.0,
            _ => text::width(&thousands(size)) + 5.0,
        };
        let side = tenths((INNER_WIDTH - gutter) / f64::from(columns.max(5)) - 0.05);
        let rows = cells.div_ceil(columns);
        Self { squares, cells, columns, rows, side, origin: (LEFT + gutter, top) }
    }

    fn cell_of(&self, square: Square) -> u32 {
        (square - 1) / self.squares
    }

    fn corner(&self, cell: u32) -> Point {
        let (row, along) = (cell / self.columns, cell % self.columns);
        let column = if row % 2 == 0 { along } else { self.columns - 1 - along };
        let (x, y) = self.origin;
        (x + self.side * f64::from(column), y + self.side * f64::from(self.rows - 1 - row))
    }

    fn is_numbered(&self) -> bool {
        self.columns <= MOST_NUMBERED_COLUMNS
    }

    /// Where a jump meets a square: clear of its number.
    fn spot(&self, square: Square) -> Point {
        let (x, y) = self.corner(self.cell_of(square));
        let (across, down) = if self.is_numbered() { (0.58, 0.66) } else { (0.5, 0.5) };
        (x + across * self.side, y + down * self.side)
    }

    fn boxes(&self, cells: impl Iterator<Item = u32>) -> String {
        cells.map(|cell| boxed(self.corner(cell), self.side, self.side)).collect()
    }

    /// A box for each full row and column, and for each cell of a last row that is not full.
    fn ruling(&self) -> String {
        let full = self.cells / self.columns;
        let (x, y) = (self.origin.0, self.origin.1 + self.side * f64::from(self.rows - full));
        let span = |cells: u32| self.side * f64::from(cells);
        let rows = (0..full).map(|row| boxed((x, y + span(row)), span(self.columns), self.side));
        let columns = (0..self.columns).map(|i| boxed((x + span(i), y), self.side, span(full)));
        rows.chain(columns).collect::<String>() + &self.boxes(full * self.columns..self.cells)
    }

    fn numbers(&self) -> Markup {
        let size = tenths((self.side * 0.3).clamp(10.0, text::SIZE));
        html! {
            @if self.is_numbered() {
                g font-size=(size) stroke=(PAPER) stroke-width="2" stroke-opacity="0.8"
                    stroke-linejoin="round" paint-order="stroke"
                {
                    @for cell in 0..self.cells {
                        @let (x, y) = self.corner(cell);
                        (text::at((x + 2.0, y + size), Anchor::Start, &(cell + 1).to_string()))
                    }
                }
            } @else {
                // Rows that run to the right, with the square that each begins on.
                g fill=(FAINT_INK) {
                    @for cell in (0..self.cells).step_by(self.columns as usize * 4) {
                        @let (x, y) = self.corner(cell);
                        @let first = thousands(cell * self.squares + 1);
                        (text::at((x - 5.0, y + self.side / 2.0 + 4.0), Anchor::End, &first))
                    }
                }
            }
        }
    }
}

/// The mean rests of each cell's squares. Shades go by ratios, as the squares where tokens wait
/// to finish would otherwise leave all others pale.
struct Heat {
    cells: Vec<f64>,
    low: f64,
    high: f64,
}

impl Heat {
    fn new(rests: &[f64], squares: u32) -> Option<Self> {
        let mean = |cell: &[f64]| cell.iter().sum::<f64>() / cell.len() as f64;
        let cells: Vec<f64> = rests.get(1..)?.chunks(squares as usize).map(mean).collect();
        let mut visited: Vec<f64> = cells.iter().copied().filter(|&rests| rests > 0.0).collect();
        visited.sort_by(f64::total_cmp);
        let high = *visited.last()?;
        // A least range keeps mere noise from filling the scale.
        let low = visited[visited.len() / 20].clamp(high / 1e4, high / 2.0);
        Some(Self { cells, low, high })
    }

    fn shade(&self, cell: u32) -> Option<usize> {
        let rests = self.cells.get(cell as usize).filter(|&&rests| rests > 0.0)?;
        let share = libm::log(rests / self.low) / libm::log(self.high / self.low);
        Some(((share * SHADES.len() as f64) as usize).min(SHADES.len() - 1))
    }

    fn key(&self, top: f64) -> Markup {
        let (width, y) = (INNER_WIDTH / SHADES.len() as f64, top + LINE + 10.0);
        html! {
            @for (index, colour) in SHADES.iter().enumerate() {
                path d=(boxed((LEFT + width * index as f64, top + 2.0), width, 10.0)) fill=(colour) {}
            }
            g fill=(FAINT_INK) {
                (text::at((LEFT, y), Anchor::Start, &format!("≤{}", rounded(self.low))))
                (text::at(((LEFT + RIGHT) / 2.0, y), Anchor::Middle, "rolls a game that end on a square"))
                (text::at((RIGHT, y), Anchor::End, &rounded(self.high)))
            }
        }
    }
}
