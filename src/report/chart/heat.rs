//! Heat maps, and the shades that they and the pictures of boards use.

use ladders_engine::text::{round_numbers, thousands};
use maud::{Markup, html};

use super::frame::{
    Anchor, FAINT_INK, Frame, INNER_WIDTH, LEFT, LINE, RIGHT, boxed, polyline, text_at, text_width,
};

/// Ever darker, so that their order shows without their hue.
const BLUES: &[&str] =
    &["#eef5fc", "#d9e8f6", "#bfd9ee", "#9fc6e4", "#7ab0d9", "#5599cc", "#3380bd"];

const ORANGE_TO_BLUE: &[&str] = &[
    "#b34700", "#d9742b", "#eba266", "#f5cca6", "#e3e3e3", "#bfd9ee", "#8dbbdf", "#5599cc",
    "#1f66a3",
];

/// What shades stand for.
#[derive(Clone, Copy)]
pub struct Legend {
    pub caption: &'static str,
    pub show: fn(f64) -> String,
    pub steps: Steps,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Steps {
    /// For values of which a few would otherwise leave all others pale.
    Ratios,
    /// From the least value to the greatest.
    Even,
    /// For shares, with a hue for each side of a half.
    FromEven,
}

/// A scale of shades. Maps that stand side by side share one.
#[derive(Clone, Copy)]
pub struct Shades {
    pub legend: Legend,
    low: f64,
    high: f64,
}

impl Shades {
    /// None if no value would have a shade.
    pub fn new<'a>(
        cells: impl IntoIterator<Item = &'a Option<f64>>,
        legend: Legend,
    ) -> Option<Self> {
        let mut values: Vec<f64> = cells.into_iter().flatten().copied().collect();
        values.retain(|&value| legend.steps != Steps::Ratios || value > 0.0);
        values.sort_by(f64::total_cmp);
        let high = *values.last()?;
        // A least range keeps mere noise from filling the scale.
        let (low, high) = match legend.steps {
            Steps::Ratios => (values[values.len() / 20].clamp(high / 1e4, high / 2.0), high),
            Steps::Even => (values[0], high),
            Steps::FromEven => (0.0, 1.0),
        };
        Some(Self { legend, low, high })
    }

    pub fn colours(&self) -> &'static [&'static str] {
        match self.legend.steps {
            Steps::Ratios => BLUES,
            // Figures are written on these.
            Steps::Even => &BLUES[..6],
            Steps::FromEven => ORANGE_TO_BLUE,
        }
    }

    pub fn colour(&self, cell: Option<f64>) -> Option<&'static str> {
        let (value, colours) = (cell?, self.colours());
        let share = match self.legend.steps {
            Steps::Ratios if value <= 0.0 => return None,
            Steps::Ratios => libm::log(value / self.low) / libm::log(self.high / self.low),
            _ => (value - self.low) / (self.high - self.low).max(1e-6 * self.high),
        };
        Some(colours[((share * colours.len() as f64) as usize).min(colours.len() - 1)])
    }

    pub fn add_key(&self, frame: &mut Frame) {
        let Legend { caption, show, steps } = self.legend;
        let (top, width) = (frame.top + 6.0, INNER_WIDTH / self.colours().len() as f64);
        let y = top + LINE + 8.0;
        let mut low = show(self.low);
        if steps == Steps::Ratios && !low.starts_with('<') {
            low.insert(0, '≤');
        }
        let key = html! {
            @for (index, colour) in self.colours().iter().enumerate() {
                path d=(boxed((LEFT + width * index as f64, top), width, 10.0)) fill=(colour) {}
            }
            g fill=(FAINT_INK) {
                (text_at((LEFT, y), Anchor::Start, &low))
                (text_at(((LEFT + RIGHT) / 2.0, y), Anchor::Middle, caption))
                (text_at((RIGHT, y), Anchor::End, &show(self.high)))
            }
        };
        frame.add(key, 4.0 + 2.0 * LINE);
    }
}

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
        let least_gap = (text_width(&thousands(last)) + 12.0) / HEIGHT;
        ticks.dedup_by(|later, earlier| later.0 - earlier.0 < least_gap);
        ticks
    }
}

/// Shades over two axes of whole numbers. Where an axis has many, a cell stands for several.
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
        let means = self.means(points);
        let shades = Shades::new(&means, self.legend)?;
        let is_coarse = self.x.values_a_cell() * self.y.values_a_cell() > 1;
        let mut frame = frame.note_if(is_coarse, "A cell is the mean of several figures.");
        let (x_ticks, y_ticks) = (self.x.ticks(), self.y.ticks());
        let widest = y_ticks.iter().map(|tick| text_width(&tick.1)).fold(0.0, f64::max);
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
                @for &colour in shades.colours() {
                    path d=(self.runs(|cell| shades.colour(means[cell]) == Some(colour))) stroke=(colour) {}
                }
            }
            path d={ (boxed((left, top), right - left, HEIGHT)) (x_marks.chain(y_marks).collect::<String>()) }
                fill="none" stroke=(FAINT_INK) stroke-width="0.7" {}
            g fill=(FAINT_INK) {
                (text_at((LEFT, top - 12.0), Anchor::Start, self.y.title))
                @for (share, label) in &y_ticks { (text_at((left - 6.0, up(*share) + 4.0), Anchor::End, label)) }
                @for (share, label) in &x_ticks {
                    @let x = across(*share).min(RIGHT + 8.0 - text_width(label) / 2.0);
                    (text_at((x, bottom + LINE + 3.0), Anchor::Middle, label))
                }
                (text_at((across(0.5), bottom + 2.0 * LINE + 4.0), Anchor::Middle, self.x.title))
            }
        };
        frame.add(body, 3.0 * LINE + HEIGHT + 26.0);
        shades.add_key(&mut frame);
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

    /// Path data, in cells, for a stroke along each stretch of a row that has one colour.
    fn runs(&self, has_colour: impl Fn(usize) -> bool) -> String {
        let columns = self.x.cells();
        let cells: Vec<usize> =
            (0..columns * self.y.cells()).filter(|&cell| has_colour(cell)).collect();
        let runs = cells.chunk_by(|&a, &b| b == a + 1 && !b.is_multiple_of(columns));
        runs.map(|run| format!("M{} {}h{}", run[0] % columns, run[0] / columns, run.len()))
            .collect()
    }
}
