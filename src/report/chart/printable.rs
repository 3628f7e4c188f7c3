//! A board to print and play on.

use ladders_engine::board::{Board, Square};
use ladders_engine::text::{counted, printable, thousands};
use maud::{Markup, html};

use super::grid::Grid;
use super::jumps::{self, SNAKE};
use super::signs::Sign;
use super::style::{FAINT_INK, INK, PAPER};
use super::text::{self, Anchor};
use super::{Point, boxed, tenths};

/// The sheet is in quarters of a millimetre, and fits both A4 and Letter paper inside their margins.
const UNITS_A_MILLIMETRE: f64 = 4.0;
const WIDTH: f64 = 760.0;
const MARGIN: f64 = 10.0;
const INNER_WIDTH: f64 = WIDTH - 2.0 * MARGIN;
const HEADING: f64 = 50.0;
const MOST_BOARD_HEIGHT: f64 = 850.0;
/// The board is drawn with cells of this side, and then scaled to the sheet.
const SIDE: f64 = 100.0;
const START: Point = (1.6 * SIDE, 0.6 * SIDE);
/// No sheet could show more, and they keep the file's size within a bound.
const MOST_CELLS: u32 = 2500;
const MOST_JUMPS: usize = MOST_CELLS as usize;
/// Snakes that cross are easier to follow in different colours.
const SNAKES: [&str; 5] = [SNAKE, "#009e73", "#0072b2", "#b8508f", "#c28500"];

/// A whole SVG file, with every square numbered.
pub fn printable_svg(board: &Board) -> String {
    let grid = Grid::new(board.size(), board.columns().map(u32::from), MOST_CELLS);
    let grid = Grid { side: SIDE, ..grid };
    let (width, height) = (grid.span(grid.columns).max(START.0), grid.span(grid.rows) + START.1);
    let scale = (INNER_WIDTH / width).min(MOST_BOARD_HEIGHT / height).min(1.5);
    let left = tenths((WIDTH - width * scale) / 2.0);

    let name = printable(board.name());
    let lines = text::wrapped(&instructions(board, &grid), INNER_WIDTH);
    let baseline = |line: usize| HEADING + height * scale + 26.0 + text::LINE * line as f64;
    let bottom = baseline(lines.len()).round();
    let millimetres = |units: f64| format!("{}mm", units / UNITS_A_MILLIMETRE);
    let sheet = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(millimetres(WIDTH)) height=(millimetres(bottom))
            viewBox={ "0 0 " (WIDTH) " " (bottom) } role="img" aria-label=(name)
            font-family="system-ui,sans-serif" font-size=(text::SIZE) fill=(INK)
        {
            rect width=(WIDTH) height=(bottom) fill=(PAPER) {}
            g font-size=(2.0 * text::SIZE) font-weight="600" {
                (text::at((WIDTH / 2.0, 34.0), Anchor::Middle, &text::fitted(&name, INNER_WIDTH / 2.4)))
            }
            g transform={ "translate(" (left) " " (HEADING) ") scale(" (scale as f32) ")" } {
                (squares(board, &grid))
                (snakes_and_ladders(board, &grid))
                (lettering(board, &grid))
            }
            g fill=(FAINT_INK) {
                @for (index, line) in lines.iter().enumerate() {
                    (text::at((WIDTH / 2.0, baseline(index)), Anchor::Middle, line))
                }
            }
        }
        "\n"
    };
    sheet.into_string()
}

/// What the board itself decides. Dice and end rules are the players' choice.
fn instructions(board: &Board, grid: &Grid) -> String {
    let mut words = format!(
        "Follow the numbers from the start. Land at the foot of a ladder and climb it; land on a \
         snake's head and slide to its tail. The first to land on the star, square {}, wins.",
        thousands(board.goal())
    );
    if grid.squares > 1 {
        words += &format!(" Too large to play: a cell is {} squares.", thousands(grid.squares));
    }
    if board.jumps().len() > MOST_JUMPS {
        words += &format!(" Only {} are drawn.", counted(MOST_JUMPS as u64, "jump"));
    }
    words
}

fn cells_with(sign: Sign, board: &Board, grid: &Grid) -> Vec<u32> {
    let mut cells: Vec<u32> = sign.squares(board).iter().map(|&s| grid.cell_of(s)).collect();
    cells.dedup();
    cells
}

fn squares(board: &Board, grid: &Grid) -> Markup {
    let start = boxed(grid.within(0, (0.0, 1.0)), START.0, START.1);
    html! {
        path d=(grid.boxes((0..grid.cells).step_by(2))) fill="#e9f1f9" {}
        @for (sign, tint) in Sign::ALL.into_iter().zip(["#fff0b3", "#f7dced", "#d2f0e3"]) {
            path d=(grid.boxes(cells_with(sign, board, grid))) fill=(tint) {}
        }
        path d=(start) fill="#fff0b3" {}
        path d={ (grid.ruling()) (start) } fill="none" stroke=(FAINT_INK) stroke-width="1.5" {}
    }
}

/// Snakes come last, so that no ladder hides a head.
fn snakes_and_ladders(board: &Board, grid: &Grid) -> Markup {
    let spot = |square: Square| match square {
        0 => grid.within(0, (1.35, 1.3)),
        _ => grid.within(grid.cell_of(square), (0.58, 0.6)),
    };
    let (ladders, snakes): (Vec<_>, Vec<_>) =
        board.jumps().iter().take(MOST_JUMPS).copied().partition(|jump| jump.is_ladder());
    html! {
        @for (jump, colour) in ladders.into_iter().chain(snakes).zip(SNAKES.iter().cycle()) {
            (jumps::titled(jump, spot(jump.from), spot(jump.to), 11.0, colour))
        }
    }
}

/// All that must be read, over the jumps.
fn lettering(board: &Board, grid: &Grid) -> Markup {
    let misses = board
        .layout()
        .miss_turns
        .iter()
        .map(|&(square, turns)| (square, format!("miss {}", counted(turns.into(), "turn"))));
    let others = [(Sign::RollAgain, "roll again"), (Sign::Goal, "finish")].map(|(sign, words)| {
        sign.squares(board).into_iter().map(move |square| (square, words.to_string()))
    });
    let captions = misses.chain(others.into_iter().flatten()).filter(|_| grid.squares == 1);
    let digits = board.size().to_string().len() as f64;
    html! {
        @for sign in Sign::ALL {
            @let cells = cells_with(sign, board, grid).into_iter();
            (sign.draw(cells.map(|cell| grid.within(cell, (0.5, 0.53))), 20.0))
        }
        g font-size=(tenths((120.0 / digits).min(26.0))) font-weight="600" stroke=(PAPER) stroke-width="5"
            stroke-linejoin="round" paint-order="stroke"
        {
            @for cell in 0..grid.cells {
                @let first = cell * grid.squares + 1;
                (text::at(grid.within(cell, (0.06, 0.27)), Anchor::Start, &first.to_string()))
            }
            (text::at(grid.within(0, (0.12, 1.39)), Anchor::Start, "start ↑"))
            @for (square, words) in captions {
                g font-size=(tenths((0.85 * SIDE * text::SIZE / text::width(&words)).min(18.0))) {
                    (text::at(grid.within(grid.cell_of(square), (0.5, 0.92)), Anchor::Middle, &words))
                }
            }
        }
    }
}
