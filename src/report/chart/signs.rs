//! The signs on squares that do something, which differ in shape as well as in colour.

use std::f64::consts::PI;

use ladders_engine::board::{Board, Square};
use maud::{Markup, html};

use super::style::{INK, PAPER};
use super::{Point, polyline, tenths};

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Goal,
    Miss,
    RollAgain,
}

impl Sign {
    pub const ALL: [Self; 3] = [Self::Goal, Self::Miss, Self::RollAgain];

    pub fn squares(self, board: &Board) -> Vec<Square> {
        match self {
            Self::Goal => vec![board.goal()],
            Self::Miss => board.layout().miss_turns.iter().map(|&(square, _)| square).collect(),
            Self::RollAgain => board.layout().roll_again.clone(),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::Miss => "miss turns",
            Self::RollAgain => "roll again",
        }
    }

    /// A star, an hourglass or an arrow that turns, at each of the centres.
    pub fn draw(self, centres: impl IntoIterator<Item = Point>, radius: f64) -> Markup {
        let (class, colour, edge) = match self {
            Self::Goal => ("goal", "#ffc400", INK),
            Self::Miss => ("miss", "#a23b82", PAPER),
            Self::RollAgain => ("again", "#007a59", PAPER),
        };
        let outline = self.outline();
        let sign = |(x, y): Point| {
            polyline(outline.iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius))) + "z"
        };
        html! {
            path class=(class) d=(centres.into_iter().map(sign).collect::<String>()) fill=(colour)
                stroke=(edge) stroke-width=(tenths(radius / 14.0)) stroke-linejoin="round" {}
        }
    }

    /// Around the origin, with a radius of about 1.
    fn outline(self) -> Vec<Point> {
        // Clockwise from the top, in tenths of a circle.
        let polar = |step: f64, radius: f64| {
            (radius * libm::sin(step * PI / 5.0), -radius * libm::cos(step * PI / 5.0))
        };
        match self {
            Self::Goal => (0..10).map(|i| polar(i.into(), [1.1, 0.48][i as usize % 2])).collect(),
            Self::Miss => {
                let half = [(0.7, -0.9), (0.7, -0.65), (0.12, 0.0), (0.7, 0.65), (0.7, 0.9)];
                half.into_iter().chain(half.map(|(x, y)| (-x, -y))).collect()
            }
            Self::RollAgain => {
                let arc = |radius| (4..=19).map(move |step| polar(f64::from(step) / 2.0, radius));
                let head = [polar(9.5, 1.15), polar(11.0, 0.75), polar(9.5, 0.15)];
                arc(0.85).chain(head).chain(arc(0.48).rev()).collect()
            }
        }
    }
}
