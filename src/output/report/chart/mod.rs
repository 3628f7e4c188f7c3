//! Charts as SVG. Each is whole in itself, with its title, key and background, and is laid out in
//! fixed units, so that it scales to any screen and can be cut out of the page.

mod board;
mod frame;
mod jumps;
mod plot;
mod rows;
mod scale;
mod style;
mod text;

pub use board::BoardPicture;
pub use frame::Frame;
pub use plot::{Mark, Plot, Series};
pub use rows::{Row, Rows};
pub use scale::{Scale, Unit};
pub use style::Style;

/// A place in a chart, or a pair of values.
pub type Point = (f64, f64);

/// A coordinate, to a tenth of a unit.
fn tenths(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 10.0).round() / 10.0 + 0.0
}

/// Path data for straight lines through `points`.
fn polyline(points: impl IntoIterator<Item = Point>) -> String {
    let mut points: Vec<String> =
        points.into_iter().map(|(x, y)| format!("{} {}", tenths(x), tenths(y))).collect();
    points.dedup();
    if points.is_empty() { String::new() } else { format!("M{}", points.join(" ")) }
}
