//! Jumps in named fields: the columns under a header, and the keys of a record.

use super::draft::Draft;
use super::key::Special;
use super::messages::shorten;
use super::words::{self, Kind, is_among};

/// Which end of a jump a field holds, and the kind that its name suggests.
type Role = (End, Option<Kind>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    From,
    To,
}

/// Words that add nothing to a field's name, as in `start_square`.
const FILLERS: &[&str] = &[
    "square", "cell", "tile", "field", "position", "pos", "point", "number", "no", "jump", "goes",
    "leads", "columns",
];
const RARE_FILLERS: &[&str] = &["at", "on", "squares", "cells", "positions"];

/// Each role's usual names, and the rare ones, which count only where the usual ones give no jump.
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

/// Whether a word says nothing of which end of a jump a field holds.
pub(super) fn is_filler(word: &str) -> bool {
    is_among(word, FILLERS) || Kind::from_word(word).is_some()
}

fn keyword(name: &str, allows_rare: bool) -> Option<&str> {
    let is_rare_filler = |part: &str| allows_rare && is_among(part, RARE_FILLERS);
    words::keyword(name, |part| is_filler(part) || is_rare_filler(part))
}

fn role(name: &str, allows_rare: bool) -> Option<Role> {
    let word = keyword(name, allows_rare)?;
    let is_named = |usual, rare| is_among(word, usual) || (allows_rare && is_among(word, rare));
    ROLES.iter().find(|(_, usual, rare)| is_named(usual, rare)).map(|&(role, ..)| role)
}

fn names_kind(name: &str, allows_rare: bool) -> bool {
    keyword(name, allows_rare).is_some_and(|word| is_among(word, &["kind", "type"]))
}

/// Whether a name stands for one of a jump's squares.
pub(super) fn names_square(name: &str) -> bool {
    role(name, false).is_some()
}

/// Whether a name may stand for a part of a jump: a square, or its kind.
pub(super) fn names_part(name: &str) -> bool {
    role(name, true).is_some() || names_kind(name, true)
}

/// Two fields that hold a jump.
struct Pair {
    from: usize,
    to: usize,
    /// The kind in the fields' names, as in `snake_start`.
    named: Option<Kind>,
    /// The kind that `head` or `bottom` suggests, if nothing else gives one.
    implied: Option<Kind>,
}

/// Where the jumps are among some named fields. Snakes and ladders may stand side by side.
pub(super) struct Fields {
    pairs: Vec<Pair>,
    pub kind: Option<usize>,
    /// The turns that a square of the kind `miss_turns` costs.
    turns: Option<usize>,
}

impl Fields {
    /// None unless the names of squares pair off, each start with an end.
    pub fn new<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        Self::usual(names.clone()).or_else(|| Self::paired(names, true))
    }

    /// The same without the rare names, which may well mean something else.
    pub fn usual<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        Self::paired(names, false)
    }

    fn paired<'a>(names: impl Iterator<Item = &'a str> + Clone, allows_rare: bool) -> Option<Self> {
        let kind = names.clone().position(|name| names_kind(name, allows_rare));
        let turns = kind.and_then(|_| names.clone().position(|name| is_among(name, &["turns"])));
        let names = names.enumerate();
        let square = |(index, name)| {
            Some((role(name, allows_rare)?, Kind::named_by(words::name_parts(name)), index))
        };
        let mut squares: Vec<_> = names.clone().filter_map(square).collect();
        if let [((End::To, None), None, _)] = squares[..] {
            // These are a jump's start only where no other field is.
            let starts = names.filter(|(_, name)| is_among(name, &["source", "square"]));
            squares.extend(starts.map(|(index, _)| ((End::From, None), None, index)));
        }
        squares.sort_by_key(|&(_, named, _)| named);
        let pair = |two: &[(Role, Option<Kind>, usize)]| {
            let &[((end, implied), named, a), (other_role, other_named, b)] = two else {
                return None;
            };
            let (from, to, other_end) =
                if end == End::From { (a, b, End::To) } else { (b, a, End::From) };
            let is_pair = other_role == (other_end, implied) && other_named == named;
            is_pair.then_some(Pair { from, to, named, implied })
        };
        let pairs: Vec<Pair> = squares.chunks(2).map(pair).collect::<Option<_>>()?;
        (!pairs.is_empty()).then_some(Self { pairs, kind, turns })
    }

    /// Gives pairs that stand side by side the kinds of the headings over their columns.
    pub fn under(mut self, headings: &[(usize, Kind)]) -> Self {
        let is_side_by_side = self.pairs.len() > 1;
        for pair in self.pairs.iter_mut().filter(|_| is_side_by_side) {
            let above = headings.partition_point(|&(column, _)| column <= pair.from.max(pair.to));
            pair.named = pair.named.or(headings[..above].last().map(|&(_, kind)| kind));
        }
        self
    }

    pub fn squares(&self) -> impl Iterator<Item = usize> {
        self.pairs.iter().flat_map(|pair| [pair.from, pair.to])
    }

    /// The fields that must have a value for the same jumps.
    pub fn partners(&self) -> impl Iterator<Item = (usize, usize)> {
        let with_kind = self.kind.map(|kind| (self.pairs[0].from, kind));
        self.pairs.iter().map(|pair| (pair.from, pair.to)).chain(with_kind)
    }

    /// Whether each of `count` fields is read.
    pub fn used(&self, count: usize) -> Vec<bool> {
        let mut used = vec![false; count];
        self.squares().chain(self.kind).chain(self.turns).for_each(|index| used[index] = true);
        used
    }

    /// Adds the jumps of one row or record, listed among those of kind `listed`.
    pub fn read(&self, at: usize, values: &[&str], listed: Option<Kind>, draft: &mut Draft) {
        let value = |index: usize| values.get(index).copied().unwrap_or_default();
        let kind_text = self.kind.map_or("", value);
        let stated = Kind::from_value(kind_text);
        let turns = self.turns.map_or("", value);
        if let ([pair], None) = (&self.pairs[..], stated)
            && let Some(special) = Special::named(kind_text)
        {
            let (from, to) = (value(pair.from), value(pair.to));
            if turns.is_empty() {
                return draft.special(at, special, from, to);
            } else if !to.is_empty() && to != from {
                return draft.fault(at, "this square has both an end and turns; remove one");
            }
            return draft.special(at, special, from, turns);
        }
        if !turns.is_empty() {
            draft.warn(at, "the turns of a jump are passed over");
        }
        if stated.is_none() && !kind_text.is_empty() {
            let text = shorten(kind_text);
            let message =
                format!("the kind `{text}` is neither snake nor ladder, and is passed over");
            draft.note_or_warn(at, words::holds_number(&text), message);
        }
        for pair in &self.pairs {
            let (mut from, mut to) = (value(pair.from), value(pair.to));
            if from.is_empty() && to.is_empty() && self.pairs.len() > 1 {
                continue;
            }
            let kind = pair.named.or(stated).or(listed);
            // Only the kind tells which way a jump between a bottom and a top goes.
            match (pair.implied, kind) {
                (Some(Kind::Ladder), Some(Kind::Snake)) => (from, to) = (to, from),
                (Some(Kind::Ladder), None) => {
                    draft.note(at, "a jump with a bottom, a top and no kind is read as a ladder");
                }
                _ => {}
            }
            draft.jump(at, from, to, kind.or(pair.implied));
        }
    }
}
