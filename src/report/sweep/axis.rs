//! Finds the rules that a grid sweeps over a number, such as the 2 to 30 of `--dice d2-d30`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use ladders_engine::dice::Chance;
use ladders_engine::rules::Rule;

use crate::analysis::{Axis, Entry, Study, label_part};

/// Fewer values than this make no line.
const FEWEST_VALUES: usize = 3;

/// What stands before and after a number.
type Pattern = (String, String);

/// Scenarios that differ only in the number.
#[derive(Clone)]
pub struct Line<'a> {
    /// Their values on the other axes.
    pub label: String,
    /// In rising order.
    pub points: Vec<(f64, &'a Entry)>,
}

pub struct Sweep<'a> {
    pub rule: Rule,
    pub lines: Vec<Line<'a>>,
    pattern: Pattern,
    values: usize,
}

impl<'a> Sweep<'a> {
    /// Those with the most values first.
    pub fn all(study: &'a Study) -> Vec<Self> {
        let rules = Rule::ALL.iter().filter(|&&rule| study.axes().contains(&Axis::Rule(rule)));
        let mut sweeps: Vec<Self> = rules.filter_map(|&rule| Self::over(rule, study)).collect();
        sweeps.sort_by_key(|sweep| Reverse(sweep.values));
        sweeps
    }

    fn over(rule: Rule, study: &'a Study) -> Option<Self> {
        let entries = study.entries();
        let is_by_seat = entries.iter().any(|entry| entry.setup().rules().shields.len() > 1);
        let spellings: Vec<String> =
            entries.iter().map(|e| spelling(e, rule, is_by_seat)).collect();
        let (pattern, numbers) = commonest_pattern(&spellings)?;
        let mut lines: Vec<Line> = Vec::new();
        let mut places = BTreeMap::new();
        for (entry, spelling) in study.entries().iter().zip(&spellings) {
            let Some(&number) = numbers.get(spelling.as_str()) else { continue };
            let others = study.axes().iter().filter(|&&axis| axis != Axis::Rule(rule));
            let values: Vec<String> = others.clone().map(|&axis| entry.value_on(axis)).collect();
            let place = *places.entry(values).or_insert_with(|| {
                let parts: Vec<String> = others.map(|&axis| label_part(entry, axis)).collect();
                lines.push(Line { label: parts.join("/"), points: Vec::new() });
                lines.len() - 1
            });
            lines[place].points.push((number, entry));
        }
        lines.iter_mut().for_each(|line| line.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        Some(Self { rule, lines, pattern, values: numbers.len() })
    }

    /// What the number counts.
    pub fn title(&self) -> String {
        match (self.rule, self.pattern.0.as_str(), self.pattern.1.as_str()) {
            (Rule::Dice, "1d", "") => "sides of the die".into(),
            (Rule::Dice, "", die) => format!("number of {die} dice"),
            (Rule::Dice, dice, "") if dice.ends_with('d') => {
                format!("sides of the dice in {dice}N")
            }
            (Rule::Dice, ..) => "the number that varies in the dice".into(),
            (Rule::Positions, before, _) => {
                format!("starting square of seat {}", before.matches(':').count() + 1)
            }
            (Rule::OtherDice, "1d", "") => "sides of the other die".into(),
            (Rule::OtherDiceFrom, ..) => "first square with the other dice".into(),
            (Rule::Finishers, ..) => "tokens home when the game ends".into(),
            (Rule::LadderChance, ..) => "chance that a ladder is taken".into(),
            (Rule::SnakeChance, ..) => "chance that a snake is taken".into(),
            (Rule::Shields, before, after) if !(before.is_empty() && after.is_empty()) => {
                format!("shields of seat {}", before.matches(':').count() + 1)
            }
            (rule, "", "") => rule.flag().into(),
            (rule, ..) => format!("the number that varies in {}", rule.flag()),
        }
    }
}

/// A rule's value with the numbers that its usual spelling leaves out.
fn spelling(entry: &Entry, rule: Rule, is_by_seat: bool) -> String {
    let rules = entry.setup().rules();
    let decimal = |c: Chance| (c.numerator() as f64 / c.denominator() as f64).to_string();
    match (rule, rules.get(rule)) {
        (Rule::Dice | Rule::OtherDice, dice) if dice.starts_with('d') => format!("1{dice}"),
        (Rule::Positions, _) => {
            rules.starting_squares().iter().map(u32::to_string).collect::<Vec<_>>().join(":")
        }
        (Rule::Shields, shields) if is_by_seat && !shields.contains(':') => {
            vec![shields; rules.players as usize].join(":")
        }
        (Rule::Finishers, _) => rules.finisher_count().to_string(),
        (Rule::LadderChance, _) => decimal(rules.ladder_chance),
        (Rule::SnakeChance, _) => decimal(rules.snake_chance),
        (_, value) => value,
    }
}

/// The pattern that most of the spellings fit, with the number in each of those.
fn commonest_pattern(spellings: &[String]) -> Option<(Pattern, BTreeMap<&str, f64>)> {
    let mut patterns: BTreeMap<(&str, &str), BTreeMap<&str, f64>> = BTreeMap::new();
    let distinct: BTreeSet<&str> = spellings.iter().map(String::as_str).collect();
    // A long list of faces is no sweep, and would cost the square of its length.
    for spelling in distinct.into_iter().filter(|spelling| spelling.len() <= 512) {
        let mut start = 0;
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        for run in spelling.as_bytes().chunk_by(|a, b| is_numeric(a) == is_numeric(b)) {
            let end = start + run.len();
            if let Ok(number) = spelling[start..end].parse() {
                let pattern = (&spelling[..start], &spelling[end..]);
                patterns.entry(pattern).or_default().insert(spelling, number);
            }
            start = end;
        }
    }
    let ((before, after), numbers) =
        patterns.into_iter().max_by_key(|(_, numbers)| numbers.len())?;
    (numbers.len() >= FEWEST_VALUES).then(|| ((before.into(), after.into()), numbers))
}
