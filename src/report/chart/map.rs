//! A heat map over two axes of whole numbers. Where an axis has many, a cell stands for several.

use ladders_engine::text::{round_numbers, thousands};
use maud::{Markup, html};

use super::frame::{LEFT, RIGHT};
use super::heat::{Heat, Legend};
use super::style::FAINT_INK;
use super::text::{self, Anchor, LINE};
use super::{Frame, boxed, polyline};

/// Along one axis.
const MOST_CELLS: usize = 100;
const HEIGHT: f64 = 300.0;

pub struct MapAxis {
    title: &'static str,
    /// Rising. They stand at even steps, whatever the gaps between them.
    values: Vec<u64>,
}

impl MapAxis {
    pub fn new(title: &'static str, values: impl Iterator<Item = u64>) -> Self {
        let values: std::collections::BTreeSet<u64> = values.collect();
        Self { title, values: values.into_iter().collect() }
    }

    fn values_a_cell(&self) -> usize {
        self.values.len().div_ceil(MOST_CELLS).max(1)
    }

    fn cells(&self) -> usize {
        self.values.len().div_ceil(self.values_a_cell())
    }

    fn cell_of(&self, value: u64) -> usize {
        self.values.partition_point(|&known| known < value) / self.values_a_cell()
    }

    fn values_in(&self, cell: usize) -> usize {
        self.values_a_cell().min(self.values.len() - cell * self.values_a_cell())
    }

    /// The first value from each round number on, and how far along the axis it is.
    fn ticks(&self) -> Vec<(f64, String)> {
        let last = self.values.last().copied().unwrap_or(0);
        let step = round_numbers().find(|&step| last / step <= 5).unwrap_or(last);
        let indices = (0..=last / step).map(|n| self.values.partition_point(|&v| v < n * step));
        let room = (self.cells() * self.values_a_cell()) as f64;
        let tick = |index: usize| ((index as f64 + 0.5) / room, thousands(self.values[index]));
        let mut ticks: Vec<(f64, String)> = indices.map(tick).collect();
        let least_gap = (text::width(&thousands(last)) + 12.0) / HEIGHT;
        ticks.dedup_by(|later, earlier| later.0 - earlier.0 < least_gap);
        ticks
    }
}

pub struct HeatMap {
    pub x: MapAxis,
    pub y: MapAxis,
    pub legend: Legend,
    /// Whether a place with no point has the value 0, rather than none.
    pub is_sparse: bool,
}

impl HeatMap {
    /// None if no cell would have a shade. Each point's place must be on the axes.
    pub fn draw(
        &self,
        points: impl Iterator<Item = (u64, u64, f64)>,
        frame: Frame,
    ) -> Option<Markup> {
        let heat = Heat::new(self.means(points), self.legend)?;
        let is_coarse = self.x.values_a_cell() * self.y.values_a_cell() > 1;
        let mut frame = frame.note_if(is_coarse, "A cell is the mean of several figures.");
        let (x_ticks, y_ticks) = (self.x.ticks(), self.y.ticks());
        let widest = y_ticks.iter().map(|tick| text::width(&tick.1)).fold(0.0, f64::max);
        let (left, right) = (LEFT + widest + 8.0, RIGHT);
        let (top, bottom) = (frame.top + LINE + 14.0, frame.top + LINE + 14.0 + HEIGHT);
        let (across, up) = (|share| left + (right - left) * share, |share| bottom - HEIGHT * share);
        let cell = ((right - left) / self.x.cells() as f64, HEIGHT / self.y.cells() as f64);
        let x_marks =
            x_ticks.iter().map(|t| polyline([0.0, 4.0].map(|y| (across(t.0), bottom + y))));
        let y_marks = y_ticks.iter().map(|t| polyline([0.0, 4.0].map(|x| (left - x, up(t.0)))));
        let body = html! {
            g.map transform=(format!("matrix({:.3} 0 0 {:.3} {left:.1} {:.1})", cell.0, -cell.1, bottom - cell.1 / 2.0))
                shape-rendering="crispEdges"
            {
                @for &colour in heat.colours() { path d=(self.runs(&heat, colour)) stroke=(colour) {} }
            }
            path d={ (boxed((left, top), right - left, HEIGHT)) (x_marks.chain(y_marks).collect::<String>()) }
                fill="none" stroke=(FAINT_INK) stroke-width="0.7" {}
            g fill=(FAINT_INK) {
                (text::at((LEFT, top - 12.0), Anchor::Start, self.y.title))
                @for (share, label) in &y_ticks { (text::at((left - 6.0, up(*share) + 4.0), Anchor::End, label)) }
                @for (share, label) in &x_ticks {
                    @let x = across(*share).min(RIGHT + 8.0 - text::width(label) / 2.0);
                    (text::at((x, bottom + LINE + 3.0), Anchor::Middle, label))
                }
                (text::at((across(0.5), bottom + 2.0 * LINE + 4.0), Anchor::Middle, self.x.title))
            }
        };
        frame.add(body, 3.0 * LINE + HEIGHT + 26.0);
        heat.add_key(&mut frame);
        Some(frame.finish())
    }

    /// Row by row, from the bottom.
    fn means(&self, points: impl Iterator<Item = (u64, u64, f64)>) -> Vec<Option<f64>> {
        let columns = self.x.cells();
        let mut sums = vec![(0.0, 0); columns * self.y.cells()];
        for (x, y, value) in points {
            let (sum, count) = &mut sums[self.y.cell_of(y) * columns + self.x.cell_of(x)];
            (*sum, *count) = (*sum + value, *count + 1);
        }
        let mean = |(cell, (sum, count)): (usize, (f64, usize))| {
            let places = self.x.values_in(cell % columns) * self.y.values_in(cell / columns);
            (count > 0).then(|| sum / if self.is_sparse { places } else { count } as f64)
        };
        sums.into_iter().enumerate().map(mean).collect()
    }

    /// Path data, in cells, for a stroke along each stretch of a row that has this colour.
    fn runs(&self, heat: &Heat, colour: &str) -> String {
        let columns = self.x.cells();
        let cells: Vec<usize> = (0..columns * self.y.cells())
            .filter(|&cell| heat.colour(cell) == Some(colour))
            .collect();
        let runs = cells.chunk_by(|&a, &b| b == a + 1 && !b.is_multiple_of(columns));
        runs.map(|run| format!("M{} {}h{}", run[0] % columns, run[0] / columns, run.len()))
            .collect()
    }
}
