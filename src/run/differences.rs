//! What sets two runs apart, in the words of the command line.

use std::collections::{BTreeMap, HashSet};

use ladders_engine::board::{Board, Layout, Square};
use ladders_engine::rules::Rule;
use ladders_engine::text::counted;

use super::Run;
use crate::analysis::Entry;

/// A setting that has another value in each of two runs.
pub struct Difference {
    pub setting: String,
    pub values: [String; 2],
}

/// Such as `--seed is 1 there, and 2 here`; none if nothing differs.
pub fn describe(found: &[Difference], first: &str, second: &str) -> Option<String> {
    let sentences = found.iter().map(|Difference { setting, values: [a, b] }| {
        format!("{setting} is {} {first}, and {} {second}", shortened(a), shortened(b))
    });
    (!found.is_empty()).then(|| sentences.collect::<Vec<_>>().join("; "))
}

/// Compares what decides the result files, however it was spelt.
pub fn differences(a: &Run, b: &Run) -> Vec<Difference> {
    let mut found = unequal(settings(a), settings(b));
    if found.iter().any(|difference| difference.setting == COMMAND) {
        found.truncate(1);
        return found;
    }
    let grids = unequal(grid(a), grid(b));
    if grids.is_empty() {
        found.extend(layouts(a, b).or_else(|| order(a, b)).or_else(|| own_rules(a, b)));
    }
    found.extend(grids);
    found
}

const COMMAND: &str = "the command";

type Settings = Vec<(String, String)>;

fn unequal(a: Settings, b: Settings) -> Vec<Difference> {
    let pairs = a.into_iter().zip(b).filter(|(a, b)| a != b);
    pairs.map(|((setting, a), (_, b))| Difference { setting, values: [a, b] }).collect()
}

fn settings(run: &Run) -> Settings {
    fn given(value: Option<impl ToString>) -> String {
        value.map_or("not given".into(), |value| value.to_string())
    }
    let switch = |on: bool| given(on.then_some("given"));
    let (request, plan) = (run.study.request(), run.plan());
    let settings = [
        (COMMAND, if plan.is_some() { "simulate or compare" } else { "solve" }.into()),
        ("--seed", given(plan.map(|plan| plan.seed))),
        ("--games", given(plan.map(|plan| plan.games))),
        ("--precision", given(plan.and_then(|plan| plan.precision))),
        ("--shard", given(run.shard())),
        ("--detail", switch(plan.is_some_and(|plan| plan.detail))),
        ("--per-game", switch(run.per_game)),
        ("--within", given(request.within_flag())),
        ("--roll-seconds", given(request.roll_seconds)),
        ("--baseline", given(request.baseline.as_ref())),
        ("--require", given(Some(request.requirements.join(" ")).filter(|all| !all.is_empty()))),
        ("--by", given(request.by.as_ref())),
    ];
    settings.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

/// The values along each axis.
fn grid(run: &Run) -> Settings {
    let list = |value: &dyn Fn(&Entry) -> String| {
        let mut seen = HashSet::new();
        let values = run.study.entries().iter().map(value);
        values.filter(|value| seen.insert(value.clone())).collect::<Vec<_>>().join(",")
    };
    let rules = Rule::ALL
        .iter()
        .map(|&rule| (format!("--{}", rule.flag()), list(&|e| e.setup().rules().get(rule))));
    [("the board".into(), list(&|e| e.board_name().into()))].into_iter().chain(rules).collect()
}

fn layouts(a: &Run, b: &Run) -> Option<Difference> {
    let mut boards = a.study.request().boards.iter().zip(&b.study.request().boards);
    let (a, b) = boards.find(|(a, b)| !a.same_layout(b))?;
    let whole = [("size", Board::size as fn(&Board) -> Square), ("goal", Board::goal)];
    if let Some((name, of)) = whole.into_iter().find(|(_, of)| of(a) != of(b)) {
        let values = [a, b].map(|board| of(board).to_string());
        return Some(Difference { setting: format!("the {name} of {}", a.name()), values });
    }
    let [ours, theirs] = [a, b].map(special_squares);
    let square = ours.keys().chain(theirs.keys()).find(|s| ours.get(s) != theirs.get(s))?;
    let values = [&ours, &theirs].map(|all| all.get(square).cloned().unwrap_or("plain".into()));
    Some(Difference { setting: format!("square {square} of {}", a.name()), values })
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
fn order(a: &Run, b: &Run) -> Option<Difference> {
    let label = |run: &Run, row: usize| {
        run.study.entries().get(row).map_or("missing", Entry::label).to_string()
    };
    let rows = 0..a.parts.len().max(b.parts.len());
    let row = rows.into_iter().find(|&row| label(a, row) != label(b, row))?;
    let values = [a, b].map(|run| label(run, row));
    Some(Difference { setting: format!("scenario {}", row + 1), values })
}

/// A user's own rules may change and keep their names.
fn own_rules(a: &Run, b: &Run) -> Option<Difference> {
    let has_any = [a, b].iter().any(|run| !run.study.own_values.is_empty());
    let mut pairs = a.study.entries().iter().zip(b.study.entries()).filter(|_| has_any);
    let (entry, _) = pairs.find(|(a, b)| a.setup().fingerprint() != b.setup().fingerprint())?;
    let setting = format!("the end rule or the dice of {}", entry.label());
    Some(Difference { setting, values: ["one thing".into(), "another".into()] })
}

fn shortened(value: &str) -> String {
    let characters: Vec<char> = value.chars().collect();
    match characters.len() {
        ..=60 => value.into(),
        n => characters[..30].iter().chain(&['…']).chain(&characters[n - 30..]).collect(),
    }
}
