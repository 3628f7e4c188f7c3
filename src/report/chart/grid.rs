//! Where a board's squares lie: back and forth from the bottom left. On a large board a cell stands
//! for several squares, so that a picture's size has a bound.

use ladders_engine::board::Square;
use ladders_engine::text::round_numbers;

use super::{Point, boxed};

/// Wider grids than this get rows that begin at round numbers.
const MOST_FREE_COLUMNS: u32 = 15;

pub struct Grid {
    /// How many a cell stands for.
    pub squares: u32,
    pub cells: u32,
    pub columns: u32,
    pub rows: u32,
    pub side: f64,
    /// The top left corner.
    pub origin: Point,
}

impl Grid {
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
