//! What the screen and the report say alike: headings, caveats and digits.

use ladders_engine::rules::Rule;
use ladders_engine::scenario::Setup;
use ladders_engine::tally::Tally;
use ladders_engine::text::{counted, decimals_for, fixed, signed};

use crate::analysis::{Axis, Entry, Measure, Study};

/// The decimals of solved means. The CSV files have all their digits.
const SOLVED_DECIMALS: usize = 2;

/// Said wherever means stand beside a finish share below 1.
pub const UNFINISHED: &str = "Means and seat shares are of finished games only, so they cannot tell \
                          which scenario is quicker. Percentiles and --within count every game.";

/// What the scenarios have in common, and how their figures were got.
pub fn heading(study: &Study) -> [String; 2] {
    let setups: Vec<&Setup> = study.entries().iter().map(Entry::setup).collect();
    [in_common(&setups, study.axes()), sampling(study)]
}

/// `classic (100 squares), 2 players, d6, end exact`.
pub fn describe(setup: &Setup) -> String {
    in_common(&[setup], &[])
}

/// The board and rules that the labels do not give, with house rules only where they are on.
fn in_common(setups: &[&Setup], axes: &[Axis]) -> String {
    let board = setups[0].board();
    let mut parts = Vec::new();
    if !axes.contains(&Axis::Board) {
        let goal = board.layout().goal.map(|goal| format!(", goal {goal}")).unwrap_or_default();
        parts.push(format!("{} ({}{goal})", board.name(), counted(board.size().into(), "square")));
    }
    for &rule in Rule::ALL.iter().filter(|&&rule| !axes.contains(&Axis::Rule(rule))) {
        let Some(value) = shared_value(setups, rule) else { continue };
        match rule {
            Rule::Players => parts.push(counted(setups[0].rules().players.into(), "player")),
            Rule::Dice if parts.is_empty() => parts.push(format!("dice {value}")),
            Rule::Dice => parts.push(value),
            _ if rule == Rule::End || value != rule.default_value() => {
                parts.push(format!("{} {value}", rule.flag()));
            }
            _ => {}
        }
    }
    if parts.is_empty() { counted(setups.len() as u64, "scenario") } else { parts.join(", ") }
}

/// The value that a rule has wherever it has an effect, if that is one value.
fn shared_value(setups: &[&Setup], rule: Rule) -> Option<String> {
    let uses_it = |setup: &&&Setup| setup.resets().iter().all(|reset| reset.rule != rule);
    let mut values = setups.iter().filter(uses_it).map(|setup| setup.rules().get(rule));
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

fn sampling(study: &Study) -> String {
    let pace = study.request().roll_seconds.map(|seconds| format!(", {seconds} s a roll"));
    let pace = pace.unwrap_or_default();
    let Some(plan) = study.plan() else { return format!("Solved, with no sampling{pace}") };
    let games = match (plan.precision, study.entries()) {
        (_, [entry]) => counted(entry.tally().map_or(0, Tally::games), "game"),
        (Some(precision), _) => {
            format!("Up to {} each, aiming at ±{precision} turns", counted(plan.games, "game"))
        }
        (None, _) => format!("{} each", counted(plan.games, "game")),
    };
    let dice = if plan.paired { " on the same dice" } else { "" };
    format!("{games}{dice}, seed {}{pace}", plan.seed)
}

/// The decimals of mean turns: two digits of the narrowest interval.
#[derive(Clone, Copy)]
pub struct Digits(usize);

impl Digits {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let decimals = entries.into_iter().filter_map(|entry| {
            if entry.tally().is_none() {
                return Some(SOLVED_DECIMALS);
            }
            let margin = entry.turns_margin()?;
            (margin > 0.0).then(|| decimals_for(margin).clamp(1, 6))
        });
        Self(decimals.max().unwrap_or(2))
    }

    /// Fewer decimals, for figures that stand beside the main one.
    pub fn brief(self) -> Self {
        Self(self.0.min(2))
    }

    pub fn plain(self, value: f64) -> String {
        fixed(value, if value.abs() < 1e6 { self.0 } else { self.0.min(1) })
    }

    pub fn signed(self, value: f64) -> String {
        signed(value, |size| self.plain(size))
    }

    /// A mean as a number and a share as a percentage.
    pub fn of_measure(self, measure: Measure, value: f64) -> String {
        measure.show(value, |value| self.plain(value))
    }
}
