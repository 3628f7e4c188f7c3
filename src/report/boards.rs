//! Pictures of boards, with their jumps, signs and traps, and perhaps a figure for each square.

use std::collections::BTreeSet;

use ladders_engine::board::{Board, Jump, Square};
use ladders_engine::exact;
use ladders_engine::scenario::Scenario;
use ladders_engine::text::{counted, cut_end, printable, rounded, thousands};
use maud::{Markup, html};

use super::chart::frame::{
    Anchor, FAINT_INK, FONT_SIZE, Frame, INK, INNER_WIDTH, LEFT, Point, SAMPLE, Style, boxed,
    tenths, text_at, text_width, with_halo,
};
use super::chart::heat::{Legend, Shades, Steps};
use super::chart::pieces::{CellGrid, SNAKE, Sign, described, ladder, snake, titled_jump};
use super::chart::plot::{ChartRow, RowChart, TickFormat};
use super::choices::{Drawn, Shown};
use super::page;
use crate::analysis::{Entry, first_few};

const MOST_USES: usize = 10;
const LONGEST_ATTRIBUTE: usize = 40;
const RESTS: Legend =
    Legend { caption: "rolls a game that end on a square", show: rounded, steps: Steps::Ratios };
const MOST_CELLS: u32 = 1000;
const MOST_COLUMNS: u32 = 40;
const MOST_ROWS: u32 = 60;
const MOST_HEIGHT: f64 = 1.5 * INNER_WIDTH;
const MOST_JUMPS: usize = 50;
const MOST_SIGNS: usize = 50;
/// With smaller cells only the rows are numbered.
const LEAST_NUMBERED_SIDE: f64 = 27.0;
/// The box under square 1 that stands for square 0.
const START: Point = (64.0, 20.0);
const TRAP: &str = "#f0e442";
const RULING: &str = "#c4cad1";

/// A board under one scenario's rules.
struct BoardInPlay<'a> {
    drawn: &'a Drawn<'a>,
    traps: Vec<Square>,
    /// For each cell; empty without `--detail`.
    rests: Vec<Option<f64>>,
}

/// The picture on the first page.
pub fn leading(drawn: &Drawn) -> Markup {
    BoardInPlay::of(drawn).picture("board-1", None)
}

/// Each drawn scenario that shows something new: another board, other traps or a heat map.
pub fn section(shown: &Shown) -> Markup {
    let Some(leader) = shown.leader() else { return html! {} };
    let mut boards = vec![BoardInPlay { rests: Vec::new(), ..BoardInPlay::of(leader) }];
    for board in shown.drawn.iter().map(BoardInPlay::of) {
        if !boards.iter().any(|known| known.covers(&board)) {
            boards.push(board);
        }
    }
    let shades = Shades::new(boards.iter().flat_map(|board| &board.rests), RESTS);
    let mut charts = Vec::new();
    for (index, board) in boards.iter().enumerate().skip(1) {
        charts.push(Some(board.picture(&format!("board-{}", index + 1), shades)));
    }
    charts.push(most_used_jumps(leader));
    page::section("boards", "Boards", page::charts(charts))
}

impl<'a> BoardInPlay<'a> {
    fn of(drawn: &'a Drawn<'a>) -> Self {
        let setup = drawn.entry.setup();
        let rests = drawn.entry.rests().map(|rests| {
            cell_values(setup.board(), &rests.into_iter().map(Some).collect::<Vec<_>>())
        });
        let traps = exact::check(&Scenario::compile(setup)).traps;
        Self { drawn, traps, rests: rests.unwrap_or_default() }
    }

    /// Whether `other` would show nothing more.
    fn covers(&self, other: &Self) -> bool {
        self.drawn.entry.board_name() == other.drawn.entry.board_name()
            && (other.traps.is_empty() || other.traps == self.traps)
            && (other.rests.is_empty() || other.rests == self.rests)
    }

    fn picture(&self, id: &str, shades: Option<Shades>) -> Markup {
        let Drawn { entry, name, .. } = self.drawn;
        let (board, rules) = (entry.setup().board(), entry.setup().rules());
        let shades = shades.filter(|_| !self.rests.is_empty());
        let mut frame =
            Frame::new(id, board.name()).note(&contents(board)).note(&attributes(entry));
        if (shades.is_some() || !self.traps.is_empty()) && name != board.name() {
            frame = frame.note(&format!("As played in “{name}”."));
        }
        if !self.traps.is_empty() {
            let kind = match rules.shields.iter().any(|&shields| shields > 0) {
                true => "for a token with some number of shields left",
                false => "from which a lone token cannot win",
            };
            let squares = first_few(self.traps.iter().map(Square::to_string), ", ");
            frame = frame.note(&format!("Traps, {kind}: {squares}."));
        }
        let shading =
            shades.map(|shades| Shading { cells: self.rests.clone(), shades, is_written: false });
        let (uses, traps) = (entry.jump_uses(), &self.traps);
        BoardPicture { board, start: rules.start, uses: uses.as_deref(), traps, shading }
            .draw(frame)
    }
}

fn most_used_jumps(Drawn { entry, name, .. }: &Drawn) -> Option<Markup> {
    let jumps = ranked_jumps(entry.setup().board(), Some(&entry.jump_uses()?));
    let mut rows = Vec::new();
    for (jump, uses) in jumps.into_iter().take(MOST_USES) {
        rows.push(ChartRow::new(&described(jump), rounded(uses?), Style::NEUTRAL, uses?));
    }
    let frame = Frame::new("jump-uses", "The most used jumps")
        .note(&format!("Uses in a finished game of “{name}”, by all seats together."));
    (!rows.is_empty()).then(|| RowChart::new(rows, 0.0, [0.0; 2], TickFormat::Number).draw(frame))
}

/// What is on a board, in a few sentences.
pub fn contents(board: &Board) -> String {
    let ladders = board.jumps().iter().filter(|jump| jump.is_ladder()).count();
    let mut words = format!(
        "{}, {} and {}.",
        counted(board.size().into(), "square"),
        counted(ladders as u64, "ladder"),
        counted((board.jumps().len() - ladders) as u64, "snake"),
    );
    words.extend(board.layout().goal.map(|goal| format!(" The goal is square {goal}.")));
    let misses =
        board.layout().miss_turns.iter().map(|(square, turns)| format!("{turns} on {square}"));
    if misses.len() > 0 {
        words += &format!(" Turns to miss: {}.", first_few(misses, ", "));
    }
    words
}

/// The first few of a board's own columns, each cut short.
fn attributes(entry: &Entry) -> String {
    let short = |text: &str| cut_end(&printable(text), LONGEST_ATTRIBUTE);
    let attributes = entry.setup().board().attributes().iter();
    first_few(attributes.map(|(key, value)| format!("{}: {}", short(key), short(value))), ", ")
}

pub struct BoardPicture<'a> {
    pub board: &'a Board,
    /// Where a jump to 0 ends.
    pub start: Square,
    /// How often each jump is used, if that is known.
    pub uses: Option<&'a [f64]>,
    pub traps: &'a [Square],
    pub shading: Option<Shading>,
}

pub struct Shading {
    /// As [`cell_values`] gives them.
    pub cells: Vec<Option<f64>>,
    pub shades: Shades,
    /// Whether each value also stands in its cell, where it fits.
    pub is_written: bool,
}

/// A board's jumps with their uses, the most used first, or else the longest.
fn ranked_jumps(board: &Board, uses: Option<&[f64]>) -> Vec<(Jump, Option<f64>)> {
    let with_uses = |(index, &jump): (usize, &Jump)| (jump, uses.map(|uses| uses[index]));
    let mut jumps: Vec<_> = board.jumps().iter().enumerate().map(with_uses).collect();
    let weight = |&(jump, uses): &(Jump, Option<f64>)| {
        uses.unwrap_or_else(|| jump.from.abs_diff(jump.to).into())
    };
    jumps.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    jumps
}

impl BoardPicture<'_> {
    pub fn draw(&self, frame: Frame) -> Markup {
        let mut grid = grid_of(self.board);
        let mut frame = self.with_notes(frame, &grid);
        grid.origin.1 = frame.top + 8.0;
        let on_board = self.traps.iter().filter(|&&square| square > 0);
        let traps: BTreeSet<u32> = on_board.map(|&square| grid.cell_of(square)).collect();
        let jumps = ranked_jumps(self.board, self.uses).into_iter().take(MOST_JUMPS);
        let jumps: Vec<Jump> = jumps.map(|(jump, _)| jump).collect();
        let leaves_board = self.start == 0 && jumps.iter().any(|jump| jump.to == 0);
        let half_width = (grid.side / 11.0).clamp(2.0, 4.5);
        let signs = self.signs();
        let written = self.shading.as_ref().filter(|s| s.is_written && is_numbered(&grid));
        let body = html! {
            @if let Some(Shading { cells, shades, .. }) = &self.shading {
                @for &colour in shades.colours() {
                    @let shaded = (0..grid.cells).filter(|&cell| shades.colour(cells[cell as usize]) == Some(colour));
                    path.heat d=(grid.boxes(shaded)) fill=(colour) {}
                }
            }
            path d=(grid.ruling()) fill="none" stroke=(RULING) stroke-width="0.7" {}
            @if leaves_board { (start_box(&grid)) }
            @if !traps.is_empty() {
                g.traps { (trap_marks(traps.iter().map(|&cell| grid.corner(cell)), grid.side)) }
            }
            g opacity=[written.map(|_| "0.4")] {
                @for &jump in &jumps {
                    @let (from, to) = (self.spot(&grid, jump.from), self.spot(&grid, jump.to));
                    (titled_jump(jump, from, to, half_width, SNAKE))
                }
            }
            @for sign in &signs { (self.sign(*sign, &grid, written.is_some())) }
            (numbers(&grid, written))
        };
        frame.add(body, 12.0 + grid.span(grid.rows) + if leaves_board { START.1 } else { 0.0 });
        add_key(&mut frame, &signs, !traps.is_empty());
        if let Some(shading) = &self.shading {
            shading.shades.add_key(&mut frame);
        }
        frame.finish()
    }

    /// Says what the picture leaves out.
    fn with_notes(&self, frame: Frame, grid: &CellGrid) -> Frame {
        let which = if self.uses.is_some() { "most used" } else { "longest" };
        let has_many = |sign: &Sign| sign.squares(self.board).len() > MOST_SIGNS;
        let own = self.board.columns().map(|own| own.get().min(self.board.size()));
        frame
            .note_if(
                self.board.jumps().len() > MOST_JUMPS,
                &format!("Only the {MOST_JUMPS} {which} jumps are drawn."),
            )
            .note_if(
                Sign::ALL.iter().any(has_many),
                &format!("Only the first {MOST_SIGNS} signs of a kind are drawn."),
            )
            .note_if(grid.squares > 1, &format!("A cell is {} squares.", thousands(grid.squares)))
            .note_if(
                own.is_some_and(|own| own != grid.columns * grid.squares),
                "The board's own columns would not fit here.",
            )
    }

    /// A goal on the last square needs none.
    fn signs(&self) -> Vec<Sign> {
        let is_of_note = |sign: &Sign| match sign {
            Sign::Goal => self.board.goal() < self.board.size(),
            _ => !sign.squares(self.board).is_empty(),
        };
        Sign::ALL.into_iter().filter(is_of_note).collect()
    }

    fn sign(&self, sign: Sign, grid: &CellGrid, has_figures: bool) -> Markup {
        let (centre, radius) = match is_numbered(grid) {
            true if has_figures => ((0.79, 0.23), 0.17),
            true => ((0.5, 0.62), 0.26),
            false => ((0.5, 0.5), 0.45),
        };
        let squares = sign.squares(self.board).into_iter().take(MOST_SIGNS);
        let centres = squares.map(|square| grid.within(grid.cell_of(square), centre));
        sign.draw(centres, radius * grid.side)
    }

    /// Where a jump meets a square: clear of its number.
    fn spot(&self, grid: &CellGrid, square: Square) -> Point {
        match square.max(self.start) {
            0 => {
                let (x, y) = grid.within(0, (0.0, 1.0));
                (x + START.0 - 12.0, y + START.1 / 2.0)
            }
            square if is_numbered(grid) => grid.within(grid.cell_of(square), (0.58, 0.66)),
            square => grid.within(grid.cell_of(square), (0.5, 0.5)),
        }
    }
}

impl Shading {
    /// All of them, or none if one is too long.
    fn figures(&self, grid: &CellGrid, font: f64) -> Markup {
        let values = (0..).zip(&self.cells);
        let figures: Vec<(u32, String)> = values
            .filter_map(|(cell, &value)| Some((cell, (self.shades.legend.show)(value?))))
            .collect();
        let fits = |figure: &str| 1.1 * text_width(figure) * font / FONT_SIZE <= grid.side;
        html! {
            @if figures.iter().all(|(_, figure)| fits(figure)) {
                g.figures font-weight="600" {
                    @for (cell, figure) in &figures {
                        (text_at(grid.within(*cell, (0.96, 0.88)), Anchor::End, figure))
                    }
                }
            }
        }
    }
}

/// From a value for each square from 0 to one for each cell: the mean of its squares.
pub fn cell_values(board: &Board, squares: &[Option<f64>]) -> Vec<Option<f64>> {
    let mean = |squares: &[Option<f64>]| {
        let known: Vec<f64> = squares.iter().flatten().copied().collect();
        (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64)
    };
    squares[1..].chunks(grid_of(board).squares as usize).map(mean).collect()
}

/// At the board's own width, if that fits a chart.
fn grid_of(board: &Board) -> CellGrid {
    let size = board.size();
    let fits = |&own: &u32| own.min(size) <= MOST_COLUMNS && size.div_ceil(own) <= MOST_ROWS;
    let mut grid = CellGrid::new(size, board.columns().map(u32::from).filter(fits), MOST_CELLS);
    for gutter in [0.0, text_width(&thousands(size)) + 5.0] {
        let across = (INNER_WIDTH - gutter) / f64::from(grid.columns.max(5));
        grid.side = tenths(across.min(MOST_HEIGHT / f64::from(grid.rows)) - 0.05);
        grid.origin.0 = LEFT + gutter;
        if is_numbered(&grid) {
            break;
        }
    }
    grid
}

fn is_numbered(grid: &CellGrid) -> bool {
    grid.side >= LEAST_NUMBERED_SIDE
}

fn numbers(grid: &CellGrid, written: Option<&Shading>) -> Markup {
    let font = tenths((grid.side * 0.3).clamp(10.0, FONT_SIZE));
    html! {
        @if is_numbered(grid) {
            @let text = html! {
                @for cell in 0..grid.cells {
                    @let (x, y) = grid.corner(cell);
                    (text_at((x + 2.0, y + font), Anchor::Start, &(cell + 1).to_string()))
                }
                @if let Some(shading) = written { (shading.figures(grid, font)) }
            };
            g font-size=(font) { (with_halo(&text, 2.0)) }
        } @else {
            // Rows that run to the right, with the square that each begins on.
            g fill=(FAINT_INK) {
                @for cell in (0..grid.cells).step_by(grid.columns as usize * 4) {
                    @let (x, y) = grid.within(cell, (0.0, 0.5));
                    (text_at((x - 5.0, y + 4.0), Anchor::End, &thousands(cell * grid.squares + 1)))
                }
            }
        }
    }
}

fn start_box(grid: &CellGrid) -> Markup {
    let (x, y) = grid.within(0, (0.0, 1.0));
    html! {
        path d=(boxed((x, y), START.0, START.1)) fill="none" stroke=(RULING) stroke-width="0.7" {}
        (text_at((x + 4.0, y + 15.0), Anchor::Start, "start"))
    }
}

/// Crossed boxes, by their top left corners.
fn trap_marks(corners: impl Iterator<Item = Point>, side: f64) -> Markup {
    let crossed = |(x, y): Point| {
        let side = tenths(side);
        format!("{}l{side} {side}m0-{side}l-{side} {side}", boxed((x, y), side, side))
    };
    html! { path d=(corners.map(crossed).collect::<String>()) fill=(TRAP) stroke=(INK) stroke-width="0.8" {} }
}

fn add_key(frame: &mut Frame, signs: &[Sign], has_traps: bool) {
    let mut labels = vec!["ladder", "snake"];
    labels.extend(signs.iter().map(|sign| sign.label()).chain(has_traps.then_some("trap")));
    frame.key(&labels, |index, (x, y)| match index {
        0 => ladder((x, y), (x + SAMPLE, y), 3.5),
        1 => snake((x + 4.0, y), (x + SAMPLE, y), 3.0, SNAKE),
        _ => match signs.get(index - 2) {
            Some(sign) => sign.draw([(x + SAMPLE - 7.0, y)], 7.0),
            None => trap_marks([(x + SAMPLE - 14.0, y - 7.0)].into_iter(), 14.0),
        },
    });
}
