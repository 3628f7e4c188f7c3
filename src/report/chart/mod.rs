//! Charts as SVG. Each is whole in itself, with its title, key and background, and is laid out in
//! fixed units, so that it scales to any screen and can be cut out of the page.

mod board;
mod frame;
mod grid;
mod heat;
mod jumps;
mod map;
mod plot;
mod printable;
mod rows;
mod scale;
mod signs;
mod style;
mod text;

pub use board::{BoardPicture, Shading, ranked_jumps};
pub use frame::Frame;
pub use heat::{Legend, Steps};
pub use jumps::described;
pub use map::{HeatMap, MapAxis};
pub use plot::{Mark, Plot, Series};
pub use printable::printable_svg;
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

/// Path data for a box, from its top left corner.
fn boxed(corner: Point, width: f64, height: f64) -> String {
    let (width, height) = (tenths(width), tenths(height));
    format!("{}h{width}v{height}h-{width}z", polyline([corner]))
}
