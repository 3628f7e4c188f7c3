//! What a key, a column's name or the words before a number say of a board.

use ladders_engine::text::nearest;

use super::fields::names_square;
use super::words::{self, Kind, Side};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Name,
    About,
    Source,
    Size,
    Side(Side),
    Board,
    Jumps(Option<Kind>),
    Special(Special),
}

/// A square that does something, and is no jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Special {
    Goal,
    MissTurns,
    RollAgain,
}

impl Key {
    pub fn new(name: &str) -> Option<Self> {
        if words::names_size(name) {
            return Some(Self::Size);
        } else if let Some(side) = Side::named(name) {
            return Some(Self::Side(side));
        }
        Some(match words::name_parts(name).collect::<String>().to_lowercase().as_str() {
            "name" => Self::Name,
            "about" => Self::About,
            "source" => Self::Source,
            "board" | "grid" => Self::Board,
            "jumps" | "jump" | "snakesandladders" | "chutesandladders" => Self::Jumps(None),
            "goal" | "goalsquare" => Self::Special(Special::Goal),
            "missturns" | "missturn" | "missaturn" | "skipturns" | "skipturn" | "loseaturn" => {
                Self::Special(Special::MissTurns)
            }
            "rollagain" => Self::Special(Special::RollAgain),
            word => Self::Jumps(Some(Kind::from_word(word)?)),
        })
    }
}

impl Special {
    pub fn named(name: &str) -> Option<Self> {
        match Key::new(name)? {
            Key::Special(special) => Some(special),
            _ => None,
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::MissTurns => "miss_turns",
            Self::RollAgain => "roll_again",
        }
    }
}

/// Whether a key is meant as a square, even if it is mistyped.
pub(super) fn is_square(key: &str) -> bool {
    key.starts_with(|first: char| first.is_ascii_digit() || first == '-') || words::is_number(key)
}

/// Whether a name means nothing to any reader, so that a board may keep a value under it.
pub(super) fn is_free(name: &str) -> bool {
    let is_taken = is_square(name) || names_square(name) || words::names_board(name);
    !is_taken && !["", "<<"].contains(&name) && Key::new(name).is_none()
}

/// Stricter than a suggestion needs to be, as `players` is no slip for `ladders`.
pub(super) fn is_close(word: &str, known: &str) -> bool {
    word.len().abs_diff(known.len()) <= 2
        && word.get(..1).is_some_and(|initial| initial.eq_ignore_ascii_case(&known[..1]))
        && nearest(word, [known]).is_some()
}
