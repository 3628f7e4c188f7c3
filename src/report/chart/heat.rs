//! From values to shades, with their key.

use maud::html;

use super::frame::{INNER_WIDTH, LEFT, RIGHT};
use super::style::FAINT_INK;
use super::text::{self, Anchor, LINE};
use super::{Frame, boxed};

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

/// The shades of some cells.
pub struct Heat {
    cells: Vec<Option<f64>>,
    legend: Legend,
    low: f64,
    high: f64,
}

impl Heat {
    /// None if no cell has a shade.
    pub fn new(mut cells: Vec<Option<f64>>, legend: Legend) -> Option<Self> {
        for cell in &mut cells {
            cell.take_if(|value| legend.steps == Steps::Ratios && *value <= 0.0);
        }
        let mut values: Vec<f64> = cells.iter().flatten().copied().collect();
        values.sort_by(f64::total_cmp);
        let high = *values.last()?;
        // A least range keeps mere noise from filling the scale.
        let (low, high) = match legend.steps {
            Steps::Ratios => (values[values.len() / 20].clamp(high / 1e4, high / 2.0), high),
            Steps::Even => (values[0], high),
            Steps::FromEven => (0.0, 1.0),
        };
        Some(Self { cells, legend, low, high })
    }

    pub fn colours(&self) -> &'static [&'static str] {
        match self.legend.steps {
            Steps::Ratios => BLUES,
            // Figures are written on these.
            Steps::Even => &BLUES[..6],
            Steps::FromEven => ORANGE_TO_BLUE,
        }
    }

    pub fn colour(&self, cell: usize) -> Option<&'static str> {
        let (value, colours) = (self.cells[cell]?, self.colours());
        let share = match self.legend.steps {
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
                (text::at((LEFT, y), Anchor::Start, &low))
                (text::at(((LEFT + RIGHT) / 2.0, y), Anchor::Middle, caption))
                (text::at((RIGHT, y), Anchor::End, &show(self.high)))
            }
        };
        frame.add(key, 4.0 + 2.0 * LINE);
    }
}
