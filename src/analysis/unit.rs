//! The units in which a game's length is measured.

use ladders_engine::text::{counted, parse_count};
use serde::{Deserialize, Serialize};

/// A unit of a game's length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// The turns of all seats together.
    #[default]
    Turns,
    /// Turns divided by the players, rounded up.
    Rounds,
    /// The rolls that are really made.
    Rolls,
    /// Rolls times [`Request::roll_seconds`](super::Request::roll_seconds), divided by 60.
    Minutes,
}

impl Unit {
    /// The unit in lower case, such as `rolls`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Turns => "turns",
            Self::Rounds => "rounds",
            Self::Rolls => "rolls",
            Self::Minutes => "minutes",
        }
    }

    fn singular(self) -> &'static str {
        self.name().trim_end_matches('s')
    }

    /// Reads a length such as `60`, `15rounds` or `20 min`.
    pub(crate) fn read(text: &str) -> Result<(u64, Self), &'static str> {
        let text = text.trim().to_ascii_lowercase();
        let units = [Self::Turns, Self::Rounds, Self::Rolls, Self::Minutes];
        let mut words = units.map(|unit| (unit.singular(), unit)).to_vec();
        words.push(("min", Self::Minutes));
        let singular = text.strip_suffix('s').unwrap_or(&text);
        let with_unit = |(word, unit)| Some((singular.strip_suffix(word)?, unit));
        let (number, unit) = words.into_iter().find_map(with_unit).unwrap_or((&text, Self::Turns));
        let count = parse_count(number.trim()).filter(|&count| count > 0);
        count.map(|count| (count, unit)).ok_or(
            "give a whole number from 1: of turns, or with a unit, as in 15rounds, 120rolls or 20min",
        )
    }

    /// A length as `--within` takes it.
    pub(crate) fn spell(self, count: u64) -> String {
        match self {
            Self::Turns => count.to_string(),
            Self::Minutes => format!("{count}min"),
            unit => format!("{count}{}", unit.name()),
        }
    }

    /// A length in words, such as `1 round`.
    pub(crate) fn counted(self, count: u64) -> String {
        counted(count, self.singular())
    }
}

/// What `--within` comes to in one scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Turns(u64),
    Rolls(u64),
}

/// The most rolls that fit in so many minutes.
pub(super) fn rolls_in(minutes: u64, roll_seconds: f64) -> u64 {
    // A quotient that is whole in decimals, such as 33 minutes at 1.1 seconds, may round below it.
    (minutes as f64 * 60.0 / roll_seconds * (1.0 + 4.0 * f64::EPSILON)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_read_as_people_write_it() {
        for (text, spelt) in [
            ("60", "60"),
            ("1k turns", "1000"),
            ("1Round", "1rounds"),
            ("120rolls", "120rolls"),
            (" 20 mins ", "20min"),
            ("1minute", "1min"),
        ] {
            let (count, unit) = Unit::read(text).unwrap();
            assert_eq!(unit.spell(count), spelt);
        }
        for text in ["", "0rolls", "rolls", "20s", "1.5min", "2hours", "-3"] {
            assert!(Unit::read(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_game_of_just_the_minutes_allowed_is_within_them() {
        assert_eq!([rolls_in(33, 1.1), rolls_in(20, 7.0), rolls_in(1, 61.0)], [1800, 171, 0]);
    }
}
