//! What sets two runs apart, in the words of the command line.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use ladders_engine::board::{Board, Layout, Square};
use ladders_engine::rules::Rule;
use ladders_engine::text::counted;
use ladders_engine::text::cut_middle;

use super::record::{Invocation, OddsRecord};
use super::state::Run;
use crate::analysis::lists::expand;
use crate::analysis::{Entry, Request, RuleSet};
use crate::command_line::quoted;

/// What two runs can differ in. A variant of its own is for what resuming or merging may allow.
#[derive(PartialEq, Eq)]
pub enum Aspect {
    Games,
    Seed,
    Shard,
    Other(String),
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Games => "--games",
            Self::Seed => "--seed",
            Self::Shard => "--shard",
            Self::Other(words) => words,
        })
    }
}

/// An aspect that has another value in each of two runs.
pub struct Discrepancy {
    pub aspect: Aspect,
    values: [String; 2],
}

/// Such as `--seed is 1 there, and 2 here`; none if nothing differs.
pub fn describe(found: &[Discrepancy], first: &str, second: &str) -> Option<String> {
    if found.is_empty() {
        return None;
    }
    let sentences = found.iter().map(|Discrepancy { aspect, values: [a, b] }| {
        format!("{aspect} is {} {first}, and {} {second}", shortened(a), shortened(b))
    });
    Some(sentences.collect::<Vec<_>>().join("; "))
}

/// Compares what decides the result files, however it was spelt. Games can be shared only between
/// runs that are the same in this sense.
pub fn between_runs(a: &Run, b: &Run) -> Vec<Discrepancy> {
    let (first, second) = (a.study.request(), b.study.request());
    if first.plan.is_some() != second.plan.is_some() {
        return other_command(command_name(first), command_name(second));
    }
    let mut found = unequal(flags(first, a.per_game), flags(second, b.per_game));
    let grids = unequal(grid(a), grid(b));
    if grids.is_empty() {
        found.extend(layouts(a, b).or_else(|| order(a, b)).or_else(|| named_rules(a, b)));
    }
    found.extend(grids);
    found
}

/// Compares the board arguments and the flags that change a file. The boards' contents may differ.
pub fn between_commands(a: &Invocation, b: &Invocation) -> Vec<Discrepancy> {
    let name = |command: &Invocation| match command {
        Invocation::Study { request, .. } => command_name(request),
        Invocation::Odds(_) => "odds",
    };
    if name(a) != name(b) {
        return other_command(name(a), name(b));
    }
    let lacks_board_args = |command: &Invocation| matches!(command, Invocation::Odds(odds) if odds.board_args.is_none());
    let by_board_name = lacks_board_args(a) || lacks_board_args(b);
    let aspects = |command: &Invocation| match command {
        Invocation::Study { request, per_game, own_rules } => {
            study_aspects(request, *per_game, own_rules)
        }
        Invocation::Odds(odds) => odds_aspects(odds, by_board_name),
    };
    unequal(aspects(a), aspects(b))
}

/// Each aspect with its value. Two lists that are compared have the same aspects in order.
type Aspects = Vec<(Aspect, String)>;

fn unequal(a: Aspects, b: Aspects) -> Vec<Discrepancy> {
    let pairs = a.into_iter().zip(b).filter(|(a, b)| a != b);
    pairs.map(|((aspect, a), (_, b))| Discrepancy { aspect, values: [a, b] }).collect()
}

fn other(words: &str) -> Aspect {
    Aspect::Other(words.into())
}

fn flag_of(rule: Rule) -> Aspect {
    Aspect::Other(format!("--{}", rule.flag()))
}

fn given(value: Option<impl ToString>) -> String {
    value.map_or("not given".into(), |value| value.to_string())
}

fn given_all(words: &[String]) -> String {
    given((!words.is_empty()).then(|| words.join(" ")))
}

fn command_name(request: &Request) -> &'static str {
    if request.plan.is_some() { "simulate or compare" } else { "solve" }
}

fn other_command(a: &str, b: &str) -> Vec<Discrepancy> {
    vec![Discrepancy { aspect: other("the command"), values: [a.into(), b.into()] }]
}

/// Every flag that changes a result file, other than the boards and the rules.
fn flags(request: &Request, per_game: bool) -> Aspects {
    let switch = |on: bool| given(on.then_some("given"));
    let plan = request.plan.as_ref();
    let rule_sets: Vec<String> = request.rule_sets.iter().map(RuleSet::in_words).collect();
    vec![
        (Aspect::Seed, given(plan.map(|plan| plan.seed))),
        (Aspect::Games, given(plan.map(|plan| plan.games))),
        (other("--precision"), given(plan.and_then(|plan| plan.precision))),
        (Aspect::Shard, given(plan.and_then(|plan| plan.shard))),
        (other("--paired"), switch(plan.is_some_and(|plan| plan.paired))),
        (other("--rules"), given_all(&rule_sets)),
        (other("--detail"), switch(request.detail)),
        (other("--fraction"), switch(request.fraction)),
        (other("--per-game"), switch(per_game)),
        (other("--within"), given(request.within_flag())),
        (other("--roll-seconds"), given(request.roll_seconds)),
        (other("--baseline"), given(request.baseline.as_ref())),
        (other("--require"), given_all(&request.requirements)),
        (other("--by"), given(request.by.as_ref())),
        (other("--where"), given_all(&request.filters)),
        (other("--title"), given(request.title.as_ref())),
    ]
}

fn study_aspects(request: &Request, per_game: bool, own_rules: &[String]) -> Aspects {
    let boards: Vec<String> = request.board_args.iter().map(|word| quoted(word)).collect();
    let mut aspects = vec![(other("the board"), given_all(&boards))];
    for &rule in Rule::ALL {
        // So 2-4 is the same list as 2,3,4.
        let values = |list: &String| expand(rule, list).map_or(list.clone(), |all| all.join(","));
        aspects.push((flag_of(rule), given(request.rules.get(&rule).map(values))));
    }
    aspects.push((other("your own rule"), given_all(own_rules)));
    aspects.extend(flags(request, per_game));
    aspects
}

fn odds_aspects(odds: &OddsRecord, by_board_name: bool) -> Aspects {
    let board = match &odds.board_args {
        Some(words) if !by_board_name => words.join(" "),
        _ => odds.board_name().into(),
    };
    let mut aspects = vec![(other("the board"), board), (other("--turns"), given(odds.turns))];
    for &rule in Rule::ALL {
        let value = odds.rules.get(&rule).cloned();
        aspects.push((flag_of(rule), value.unwrap_or_else(|| rule.default_value().into())));
    }
    aspects
}

/// The values along each axis.
fn grid(run: &Run) -> Aspects {
    let list = |value: &dyn Fn(&Entry) -> String| {
        let mut seen = HashSet::new();
        let values = run.study.entries().iter().map(value);
        values.filter(|value| seen.insert(value.clone())).collect::<Vec<_>>().join(",")
    };
    let mut aspects = vec![(other("the board"), list(&|entry| entry.board_name().into()))];
    for &rule in Rule::ALL {
        aspects.push((flag_of(rule), list(&|entry| entry.setup().rules().get(rule))));
    }
    aspects
}

fn layouts(a: &Run, b: &Run) -> Option<Discrepancy> {
    let mut boards = a.study.request().boards.iter().zip(&b.study.request().boards);
    let (a, b) = boards.find(|(a, b)| a.layout() != b.layout())?;
    let whole = [("size", Board::size as fn(&Board) -> Square), ("goal", Board::goal)];
    if let Some((name, of)) = whole.into_iter().find(|(_, of)| of(a) != of(b)) {
        let values = [a, b].map(|board| of(board).to_string());
        return Some(Discrepancy {
            aspect: Aspect::Other(format!("the {name} of {}", a.name())),
            values,
        });
    }
    let [ours, theirs] = [a, b].map(special_squares);
    let square = ours.keys().chain(theirs.keys()).find(|s| ours.get(s) != theirs.get(s))?;
    let values = [&ours, &theirs].map(|all| all.get(square).cloned().unwrap_or("plain".into()));
    Some(Discrepancy { aspect: Aspect::Other(format!("square {square} of {}", a.name())), values })
}

/// What each square is that is not plain.
fn special_squares(board: &Board) -> BTreeMap<Square, String> {
    let Layout { jumps, miss_turns, roll_again, .. } = board.layout();
    let jumps = jumps.iter().map(|jump| (jump.from, format!("a {} to {}", jump.kind(), jump.to)));
    let misses = miss_turns
        .iter()
        .map(|&(square, turns)| (square, format!("a miss of {}", counted(turns.into(), "turn"))));
    let agains = roll_again.iter().map(|&square| (square, "another roll".into()));
    jumps.chain(misses).chain(agains).collect()
}

/// Grids with the same values can still combine them differently.
fn order(a: &Run, b: &Run) -> Option<Discrepancy> {
    let label = |run: &Run, row: usize| {
        run.study.entries().get(row).map_or("missing", Entry::label).to_string()
    };
    let rows = 0..a.parts.len().max(b.parts.len());
    let row = rows.into_iter().find(|&row| label(a, row) != label(b, row))?;
    let values = [a, b].map(|run| label(run, row));
    Some(Discrepancy { aspect: Aspect::Other(format!("scenario {}", row + 1)), values })
}

/// A user's own rules and named sets of rules may change and keep their names.
fn named_rules(a: &Run, b: &Run) -> Option<Discrepancy> {
    let has_named_rules =
        |run: &Run| !run.study.own_values.is_empty() || !run.study.request().rule_sets.is_empty();
    if !has_named_rules(a) && !has_named_rules(b) {
        return None;
    }
    let mut pairs = a.study.entries().iter().zip(b.study.entries());
    let (entry, _) = pairs.find(|(a, b)| a.setup().fingerprint() != b.setup().fingerprint())?;
    let aspect = Aspect::Other(format!("a rule of {}", entry.label()));
    Some(Discrepancy { aspect, values: ["one thing".into(), "another".into()] })
}

fn shortened(value: &str) -> String {
    cut_middle(value, 61, "…")
}
