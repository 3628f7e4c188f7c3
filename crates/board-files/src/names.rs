//! What a key, a column's name or the words before a number say of a board.

use ladders_engine::rules::Rule;
use ladders_engine::text::nearest;

/// Longer than any name that means something, so that a huge one costs nothing.
const LONGEST_NAME: usize = 48;

pub(crate) fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether two names differ at most in letter case.
pub(crate) fn is_same(first: &str, second: &str) -> bool {
    first.chars().flat_map(char::to_lowercase).eq(second.chars().flat_map(char::to_lowercase))
}

/// Whether a word is a slip for a known one. It is stricter than a suggestion needs to be, as
/// `players` is no slip for `ladders`.
pub(crate) fn is_close(word: &str, known: &str) -> bool {
    word.len().abs_diff(known.len()) <= 2
        && word.get(..1).is_some_and(|initial| initial.eq_ignore_ascii_case(&known[..1]))
        && nearest(word, [known]).is_some()
}

/// The words of a name: `boardSize` and `board_size` both have two.
pub(crate) fn parts(name: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = if name.len() > LONGEST_NAME { "" } else { name };
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        let mut after_lower_case = false;
        let end = rest.find(|c: char| {
            let is_hump = c.is_uppercase() && after_lower_case;
            after_lower_case = c.is_lowercase();
            is_hump || !c.is_alphabetic()
        });
        let part;
        (part, rest) = rest.split_at(end.unwrap_or(rest.len()));
        (!part.is_empty()).then_some(part)
    })
}

/// A name in lower case, with nothing between its words.
fn run_together(name: &str) -> String {
    parts(name).collect::<String>().to_lowercase()
}

/// The word of a name that is no filler, if there is just one.
fn keyword(name: &str, is_filler: impl Fn(&str) -> bool) -> Option<&str> {
    let mut words = parts(name).filter(|part| !is_filler(part));
    match (words.next(), words.next()) {
        (only, None) => only,
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Snake,
    Ladder,
}

impl Kind {
    pub fn from_word(word: &str) -> Option<Self> {
        if is_among(word, &["snake", "snakes", "chute", "chutes"]) {
            Some(Self::Snake)
        } else {
            is_among(word, &["ladder", "ladders"]).then_some(Self::Ladder)
        }
    }

    /// Also reads an initial, where a kind is expected.
    pub fn from_value(value: &str) -> Option<Self> {
        match value {
            "s" | "S" | "c" | "C" => Some(Self::Snake),
            "l" | "L" => Some(Self::Ladder),
            _ => Self::from_word(value),
        }
    }

    /// The kind that some of the words name, unless they name both.
    pub fn named_by<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        Self::agreed(words.into_iter().filter_map(Self::from_word))
    }

    pub fn agreed(mut kinds: impl Iterator<Item = Self>) -> Option<Self> {
        let first = kinds.next()?;
        kinds.all(|kind| kind == first).then_some(first)
    }
}

/// What a key or a column says of a whole board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Key {
    Name,
    About,
    Source,
    Size,
    Side(Side),
    /// A wrapper around the board's other keys.
    Board,
    Jumps(Option<Kind>),
    Special(Special),
}

impl Key {
    pub fn new(name: &str) -> Option<Self> {
        // The spellings that `write` uses come first, as large files have them many times over.
        Self::spelt(name).or_else(|| Self::in_words(name))
    }

    fn spelt(name: &str) -> Option<Self> {
        Some(match name {
            "name" => Self::Name,
            "about" => Self::About,
            "source" => Self::Source,
            "size" => Self::Size,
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

    fn in_words(name: &str) -> Option<Self> {
        // A list's items have no key, and a map of jumps has only numbers.
        parts(name).next()?;
        if names_size(name) {
            return Some(Self::Size);
        }
        Side::named(name).map(Self::Side).or_else(|| Self::spelt(&run_together(name)))
    }

    /// Whether its value is a number or a list of squares.
    pub fn takes_numbers(self) -> bool {
        matches!(self, Self::Size | Self::Side(_) | Self::Special(_))
    }
}

/// A square that does something, and is no jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Special {
    Goal,
    MissTurns,
    RollAgain,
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

/// What a file may call one side of the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Rows,
    Columns,
    Height,
    Width,
    /// The two numbers of `board 6x5`, which may be in either order.
    First,
    Second,
}

impl Side {
    /// The side that the words of a key name, as in `rows` or `column_count`.
    pub fn named(name: &str) -> Option<Self> {
        let counts = |part: &str| is_among(part, &["count", "number", "num", "n", "total"]);
        let word = keyword(name, |part| counts(part) || is_among(part, &["board", "grid", "of"]))?;
        let is_count = parts(name).any(counts);
        match word.to_lowercase().as_str() {
            "rows" | "nrow" | "nrows" => Some(Self::Rows),
            "columns" | "cols" | "ncol" | "ncols" => Some(Self::Columns),
            "row" if is_count => Some(Self::Rows),
            "column" | "col" if is_count => Some(Self::Columns),
            "height" => Some(Self::Height),
            "width" => Some(Self::Width),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    From,
    To,
}

/// Which end of a jump a field holds, and the kind that its name suggests.
pub(crate) type Role = (End, Option<Kind>);

/// Which names of a jump's ends count. The rare ones may well mean something else, so they are
/// tried only where the usual ones give no jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Vocabulary {
    Usual,
    WithRare,
}

/// Each role's usual names, and its rare ones.
const ROLES: [(Role, &[&str], &[&str]); 6] = [
    ((End::From, None), &["from", "start", "begin", "src", "origin"], &["starts", "origins"]),
    (
        (End::To, None),
        &["to", "end", "finish", "destination", "dest", "dst", "target"],
        &["ends", "destinations", "targets"],
    ),
    ((End::From, Some(Kind::Snake)), &["head", "mouth"], &["heads", "mouths"]),
    ((End::To, Some(Kind::Snake)), &["tail"], &["tails"]),
    (
        (End::From, Some(Kind::Ladder)),
        &["bottom", "foot", "base"],
        &["bottoms", "feet", "bases", "lower"],
    ),
    ((End::To, Some(Kind::Ladder)), &["top"], &["tops", "upper"]),
];

/// Words that add nothing to a field's name, as in `start_square`.
const FILLERS: &[&str] = &[
    "square", "cell", "tile", "field", "position", "pos", "point", "number", "no", "jump", "goes",
    "leads", "columns",
];
const RARE_FILLERS: &[&str] = &["at", "on", "squares", "cells", "positions"];

/// Whether a word says nothing of which end of a jump a field holds.
pub(crate) fn is_filler(word: &str) -> bool {
    is_among(word, FILLERS) || Kind::from_word(word).is_some()
}

impl Vocabulary {
    fn keyword(self, name: &str) -> Option<&str> {
        keyword(name, |part| {
            is_filler(part) || (self == Self::WithRare && is_among(part, RARE_FILLERS))
        })
    }

    pub fn role(self, name: &str) -> Option<Role> {
        let word = self.keyword(name)?;
        let is_named =
            |usual, rare| is_among(word, usual) || (self == Self::WithRare && is_among(word, rare));
        ROLES.iter().find(|(_, usual, rare)| is_named(usual, rare)).map(|&(role, ..)| role)
    }

    pub fn names_kind(self, name: &str) -> bool {
        self.keyword(name).is_some_and(|word| is_among(word, &["kind", "type"]))
    }
}

/// Whether a name stands for one of a jump's squares.
pub(crate) fn names_square(name: &str) -> bool {
    Vocabulary::Usual.role(name).is_some()
}

/// Whether a name may stand for a part of a jump: a square, or its kind.
pub(crate) fn names_part(name: &str) -> bool {
    Vocabulary::WithRare.role(name).is_some() || Vocabulary::WithRare.names_kind(name)
}

/// Whether a column says how far a jump goes, which must not be taken for its end.
pub(crate) fn names_distance(name: &str) -> bool {
    is_among(name, &["length", "distance", "offset", "delta", "change", "steps"])
}

/// Whether a key, or the words before a number, announce the board's size.
pub(crate) fn names_size(name: &str) -> bool {
    keyword(name, |part| is_among(part, &["board", "number", "num", "n", "of", "total", "is"]))
        .is_some_and(|word| is_among(word, &["size", "boardsize", "squares", "cells"]))
}

/// Whether a field's name says that its values tell one board from another.
pub(crate) fn names_board(name: &str) -> bool {
    let mut words = parts(name);
    words.next().is_some_and(|word| is_among(word, &["board", "layout"]))
        && words.all(|word| is_among(word, &["id", "name", "no", "number"]))
}

/// Whether this is what R, pandas or a spreadsheet put over the names of the rows.
pub(crate) fn heads_row_names(name: &str) -> bool {
    is_among(name, &["", "#", "column 1", "unnamed: 0", "...1", "_row"])
}

/// Whether a field of this name may number the rows.
pub(crate) fn names_row(name: &str) -> bool {
    heads_row_names(name) || is_among(name, &["id", "index", "no", "row"])
}

/// Whether a key is meant as a square, even if it is mistyped.
pub(crate) fn is_square(key: &str) -> bool {
    key.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '-')
}

/// Whether a name means nothing to any reader, so that a board may keep a value under it.
pub(crate) fn is_free(name: &str) -> bool {
    let is_taken = is_square(name) || names_square(name) || names_board(name);
    !is_taken && !["", "<<"].contains(&name) && Key::new(name).is_none()
}

/// Whether `--rename` may give a field this name.
pub(crate) fn is_known(name: &str) -> bool {
    Key::new(name).is_some()
        || names_part(name)
        || names_board(name)
        || is_among(name, &["turns", "square"])
}

/// The rule that a key such as `again_limit` names. A board file sets none.
pub(crate) fn rule_named(name: &str) -> Option<Rule> {
    let letters = run_together(name);
    let is_named = |rule: &Rule| rule.flag().chars().filter(|&c| c != '-').eq(letters.chars());
    Rule::ALL.iter().copied().find(is_named)
}
