//! Jumps in named fields: the columns under a header, and the keys of a record.

use super::draft::Draft;
use super::words::{self, Kind, is_among};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    From,
    To,
    Head,
    Tail,
    Bottom,
    Top,
    Kind,
}

/// Words that add nothing to a field's name, as in `start_square`.
pub(super) const FILLERS: &[&str] = &[
    "square", "cell", "tile", "field", "position", "pos", "point", "number", "no", "jump", "goes",
    "leads", "columns",
];

const ROLES: [(Role, &[&str]); 7] = [
    (Role::From, &["from", "start", "begin", "src", "origin"]),
    (Role::To, &["to", "end", "finish", "destination", "dest", "dst", "target"]),
    (Role::Head, &["head", "mouth"]),
    (Role::Tail, &["tail"]),
    (Role::Bottom, &["bottom", "foot", "base"]),
    (Role::Top, &["top"]),
    (Role::Kind, &["kind", "type"]),
];

/// These are a jump's squares only where the usual names give none.
const RARE_ROLES: [(Role, &[&str]); 6] = [
    (Role::From, &["starts", "origins"]),
    (Role::To, &["ends", "destinations", "targets"]),
    (Role::Head, &["heads", "mouths"]),
    (Role::Tail, &["tails"]),
    (Role::Bottom, &["bottoms", "feet", "bases", "lower"]),
    (Role::Top, &["tops", "upper"]),
];
const RARE_FILLERS: &[&str] = &["at", "on", "squares", "cells", "positions"];

fn role(name: &str, allows_rare: bool) -> Option<(Role, Option<Kind>)> {
    let roles = ROLES.iter().chain(RARE_ROLES.iter().filter(|_| allows_rare));
    let role_of = |part| roles.clone().find(|(_, names)| is_among(part, names));
    if let Some(&(role, _)) = role_of(name) {
        return Some((role, None));
    }
    let is_filler = |part| is_among(part, FILLERS) || (allows_rare && is_among(part, RARE_FILLERS));
    let parts = words::name_parts(name);
    let mut telling =
        parts.clone().filter(|part| Kind::from_word(part).is_none() && !is_filler(part));
    let &(role, _) = role_of(telling.next()?).filter(|_| telling.next().is_none())?;
    Some((role, Kind::sole(parts.filter_map(Kind::from_word))))
}

/// Whether a name stands for one of a jump's squares.
pub(super) fn names_square(name: &str) -> bool {
    role(name, false).is_some_and(|(role, _)| role != Role::Kind)
}

/// Whether a name may stand for a part of a jump: a square, or its kind.
pub(super) fn names_part(name: &str) -> bool {
    role(name, true).is_some()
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
    kind: Option<usize>,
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
        let names = names.enumerate();
        let roles =
            names.clone().filter_map(|(index, name)| Some((index, role(name, allows_rare)?)));
        let (kinds, mut squares): (Vec<_>, Vec<_>) =
            roles.partition(|(_, (role, _))| *role == Role::Kind);
        let kind = kinds.first().map(|&(index, _)| index);
        // These are a jump's start only where no other field is.
        let is_weak = |&(_, name): &(usize, &str)| is_among(name, &["source", "square"]);
        if matches!(squares[..], [(_, (Role::To, None))]) {
            squares.extend(names.filter(is_weak).map(|(index, _)| (index, (Role::From, None))));
        }
        squares.sort_by_key(|&(_, (_, kind))| kind);
        let pair = |two: &[(usize, (Role, Option<Kind>))]| {
            let &[(a, (a_role, named)), (b, (b_role, b_named))] = two else { return None };
            let (from, to, implied) = match (a_role, b_role) {
                (Role::From, Role::To) => (a, b, None),
                (Role::To, Role::From) => (b, a, None),
                (Role::Head, Role::Tail) => (a, b, Some(Kind::Snake)),
                (Role::Tail, Role::Head) => (b, a, Some(Kind::Snake)),
                (Role::Bottom, Role::Top) => (a, b, Some(Kind::Ladder)),
                (Role::Top, Role::Bottom) => (b, a, Some(Kind::Ladder)),
                _ => return None,
            };
            (named == b_named).then_some(Pair { from, to, named, implied })
        };
        let pairs: Vec<Pair> = squares.chunks(2).map(pair).collect::<Option<_>>()?;
        (!pairs.is_empty()).then_some(Self { pairs, kind })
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
        self.squares().chain(self.kind).for_each(|index| used[index] = true);
        used
    }

    /// Adds the jumps of one row or record, listed among those of kind `listed`.
    pub fn read(&self, at: usize, values: &[&str], listed: Option<Kind>, draft: &mut Draft) {
        let value = |index: usize| values.get(index).copied().unwrap_or_default();
        let stated = self.kind.map(value).filter(|text| !text.is_empty()).and_then(|text| {
            let kind = Kind::from_value(text);
            if kind.is_none() {
                let text = super::error::short(text);
                draft.remark(
                    at,
                    words::holds_number(&text),
                    format!("the kind `{text}` is neither snake nor ladder, and is passed over"),
                );
            }
            kind
        });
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
