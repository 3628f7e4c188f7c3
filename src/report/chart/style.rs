//! How series are told apart: by colour, and again by dashes and the shape of their marks.

use maud::{Markup, html};

use super::{Point, tenths};

pub const INK: &str = "#1f2328";
pub const FAINT_INK: &str = "#57606a";
pub const GRID: &str = "#e1e4e8";
pub const PAPER: &str = "#fff";

#[derive(Clone, Copy)]
pub struct Style {
    pub colour: &'static str,
    dashes: Option<&'static str>,
    /// Path data, from the mark's centre.
    shape: &'static str,
}

impl Style {
    /// The colours are from Okabe and Ito's palette for colour-blind readers.
    pub const ALL: [Self; 6] = [
        Self::new("#0072b2", None, "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"),
        Self::new("#d55e00", Some("7 3"), "m-2.6-2.6h5.2v5.2h-5.2"),
        Self::new("#009e73", Some("2 2.5"), "m0-3.8 3.5 6.2h-7"),
        Self::new("#cc79a7", Some("9 3 2 3"), "m0-3.8 3.8 3.8-3.8 3.8-3.8-3.8"),
        Self::new("#e69f00", Some("13 4"), "m0 3.8 3.5-6.2h-7"),
        Self::new("#000000", Some("4 4"), "m-1-3.5h2v2.5h2.5v2h-2.5v2.5h-2v-2.5h-2.5v-2h2.5"),
    ];
    /// For what belongs to no series.
    pub const NEUTRAL: Self = Self::new(FAINT_INK, None, Self::ALL[0].shape);
    /// For a cloud of points.
    pub const DOT: Self = Self::new("#5599cc", None, "m-1.3-1.3h2.6v2.6h-2.6");
    /// What a hollow mark means in every chart.
    pub const HOLLOW: &str =
        "A hollow mark leaves out unfinished games, so it cannot rank scenarios.";

    const fn new(colour: &'static str, dashes: Option<&'static str>, shape: &'static str) -> Self {
        Self { colour, dashes, shape }
    }

    pub(super) fn line(self, path: &str) -> Markup {
        html! {
            path d=(path) fill="none" stroke=(self.colour) stroke-width="1.6"
                stroke-linejoin="round" stroke-dasharray=[self.dashes] {}
        }
    }

    pub(super) fn marks(self, centres: impl IntoIterator<Item = Point>, is_hollow: bool) -> Markup {
        let mark = |(x, y)| format!("M{} {}{}z", tenths(x), tenths(y), self.shape);
        let path: String = centres.into_iter().map(mark).collect();
        html! {
            @if path.is_empty() {
            } @else if is_hollow {
                path.hollow d=(path) fill=(PAPER) stroke=(self.colour) stroke-width="1.2" {}
            } @else {
                path d=(path) fill=(self.colour) {}
            }
        }
    }
}
