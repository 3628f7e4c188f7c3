//! A board to print and play on.

use ladders_engine::board::{Board, Square};
use ladders_engine::text::{counted, printable, thousands};
use maud::{Markup, html};

use super::chart::frame::{
    Anchor, FAINT_INK, FONT_SIZE, INK, LINE, PAPER, Point, boxed, fitted, tenths, text_at,
    text_width, with_halo, wrapped,
};
use super::chart::pieces::{CellGrid, SNAKE, Sign, titled_jump};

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

/// A whole SVG 1.1 file, with every square numbered.
pub fn printable_svg(board: &Board) -> String {
    let grid = CellGrid::new(board.size(), board.columns().map(u32::from), MOST_CELLS);
    let grid = CellGrid { side: SIDE, ..grid };
    let (width, height) = (grid.span(grid.columns).max(START.0), grid.span(grid.rows) + START.1);
    let scale = (INNER_WIDTH / width).min(MOST_BOARD_HEIGHT / height).min(1.5);
    let left = tenths((WIDTH - width * scale) / 2.0);

    let name = printable(board.name());
    let lines = wrapped(&instructions(board, &grid), INNER_WIDTH);
    let baseline = |line: usize| HEADING + height * scale + 26.0 + LINE * line as f64;
    let bottom = baseline(lines.len()).round();
    let millimetres = |units: f64| format!("{}mm", units / UNITS_A_MILLIMETRE);
    let sheet = html! {
        svg xmlns="http://www.w3.org/2000/svg" version="1.1" width=(millimetres(WIDTH)) height=(millimetres(bottom))
            viewBox={ "0 0 " (WIDTH) " " (bottom) }
            font-family="sans-serif" font-size=(FONT_SIZE) fill=(INK)
        {
            title { (name) }
            rect width=(WIDTH) height=(bottom) fill=(PAPER) {}
            g font-size=(2.0 * FONT_SIZE) font-weight="bold" {
                (text_at((WIDTH / 2.0, 34.0), Anchor::Middle, &fitted(&name, INNER_WIDTH / 2.4)))
            }
            g transform={ "translate(" (left) " " (HEADING) ") scale(" (scale as f32) ")" } {
                (squares(board, &grid))
                (snakes_and_ladders(board, &grid))
                (lettering(board, &grid))
            }
            g fill=(FAINT_INK) {
                @for (index, line) in lines.iter().enumerate() {
                    (text_at((WIDTH / 2.0, baseline(index)), Anchor::Middle, line))
                }
            }
        }
        "\n"
    };
    sheet.into_string()
}

/// What the board itself decides. Dice and end rules are the players' choice.
fn instructions(board: &Board, grid: &CellGrid) -> String {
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

fn cells_with(sign: Sign, board: &Board, grid: &CellGrid) -> Vec<u32> {
    let mut cells: Vec<u32> = sign.squares(board).iter().map(|&s| grid.cell_of(s)).collect();
    cells.dedup();
    cells
}

fn squares(board: &Board, grid: &CellGrid) -> Markup {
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
fn snakes_and_ladders(board: &Board, grid: &CellGrid) -> Markup {
    let spot = |square: Square| match square {
        0 => grid.within(0, (1.35, 1.3)),
        _ => grid.within(grid.cell_of(square), (0.58, 0.6)),
    };
    let (ladders, snakes): (Vec<_>, Vec<_>) =
        board.jumps().iter().take(MOST_JUMPS).copied().partition(|jump| jump.is_ladder());
    html! {
        @for (jump, colour) in ladders.into_iter().chain(snakes).zip(SNAKES.iter().cycle()) {
            (titled_jump(jump, spot(jump.from), spot(jump.to), 11.0, colour))
        }
    }
}

/// All that must be read, over the jumps.
fn lettering(board: &Board, grid: &CellGrid) -> Markup {
    let mut captions = Vec::new();
    if grid.squares == 1 {
        for &(square, turns) in &board.layout().miss_turns {
            captions.push((square, format!("miss {}", counted(turns.into(), "turn"))));
        }
        captions.extend(board.layout().roll_again.iter().map(|&at| (at, "roll again".into())));
        captions.push((board.goal(), "finish".into()));
    }
    let digits = board.size().to_string().len() as f64;
    let words = html! {
        @for cell in 0..grid.cells {
            @let first = cell * grid.squares + 1;
            (text_at(grid.within(cell, (0.06, 0.27)), Anchor::Start, &first.to_string()))
        }
        (text_at(grid.within(0, (0.12, 1.39)), Anchor::Start, "start ↑"))
        @for (square, words) in captions {
            g font-size=(tenths((0.85 * SIDE * FONT_SIZE / text_width(&words)).min(18.0))) {
                (text_at(grid.within(grid.cell_of(square), (0.5, 0.92)), Anchor::Middle, &words))
            }
        }
    };
    html! {
        @for sign in Sign::ALL {
            @let cells = cells_with(sign, board, grid).into_iter();
            (sign.draw(cells.map(|cell| grid.within(cell, (0.5, 0.53))), 20.0))
        }
        g font-size=(tenths((120.0 / digits).min(26.0))) font-weight="bold" { (with_halo(&words, 5.0)) }
    }
}
