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
pub(super) const FILLERS: &[&str] =
    &["square", "cell", "tile", "field", "position", "pos", "point", "number", "no", "jump"];

fn role(name: &str) -> Option<(Role, Option<Kind>)> {
    let mut parts = words::name_parts(name);
    let kind = Kind::sole(parts.iter().filter_map(|part| Kind::from_word(part)));
    parts.retain(|part| Kind::from_word(part).is_none() && !is_among(part, FILLERS));
    let [part] = &parts[..] else { return None };
    let role = match part.as_str() {
        "from" | "start" | "begin" | "source" | "src" | "origin" => Role::From,
        "to" | "end" | "finish" | "destination" | "dest" | "dst" | "target" => Role::To,
        "head" | "mouth" => Role::Head,
        "tail" => Role::Tail,
        "bottom" | "foot" | "base" => Role::Bottom,
        "top" => Role::Top,
        "kind" | "type" => Role::Kind,
        _ => return None,
    };
    Some((role, kind))
}

/// Whether a name stands for one of a jump's squares.
pub(super) fn names_square(name: &str) -> bool {
    role(name).is_some_and(|(role, _)| role != Role::Kind)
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
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut squares: Vec<_> =
            names.enumerate().filter_map(|(index, name)| Some((index, role(name)?))).collect();
        let kind = squares.iter().find(|(_, (role, _))| *role == Role::Kind).map(|field| field.0);
        squares.retain(|(_, (role, _))| *role != Role::Kind);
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

    pub fn squares(&self) -> impl Iterator<Item = usize> {
        self.pairs.iter().flat_map(|pair| [pair.from, pair.to])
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
                draft.note(
                    at,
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
