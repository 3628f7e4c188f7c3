//! Short names that keep boards and scenarios apart.

use std::collections::{HashMap, HashSet};

use ladders_engine::board::Board;
use ladders_engine::rules::Rule;
use ladders_engine::text::cut_middle;
use ladders_engine::text::printable;

use super::entry::{Axis, Entry};

/// The most characters of one axis's value in a label.
const LONGEST_PART: usize = 32;

/// The boards under printable names, with `#2`, `#3`, … after a name that was taken.
pub(super) fn named_apart(boards: &[Board]) -> Vec<Board> {
    let names = boards.iter().map(|board| match printable(board.name()).trim() {
        "" => "board".into(),
        name => name.into(),
    });
    boards
        .iter()
        .zip(apart(names.collect()))
        .map(|(board, name)| board.clone().named(&name))
        .collect()
}

/// Labels each entry by its values on `axes`, such as `vintage/4p/bounce/again=6`.
pub(super) fn assign(entries: &mut [Entry], axes: &[Axis]) {
    let label = |entry: &Entry| {
        let mut parts: Vec<String> = axes
            .iter()
            .filter(|&&axis| !entry.was_reset(axis))
            .map(|&a| label_part(entry, a))
            .collect();
        if parts.is_empty() {
            parts.push(label_part(entry, axes.first().copied().unwrap_or(Axis::Board)));
        }
        parts.join("/")
    };
    let labels = apart(entries.iter().map(label).collect());
    entries.iter_mut().zip(labels).for_each(|(entry, label)| entry.label = label);
}

/// An entry's value on one axis, as its label has it.
pub fn label_part(entry: &Entry, axis: Axis) -> String {
    part(axis, entry.value_on(axis))
}

pub(super) fn part(axis: Axis, value: String) -> String {
    let value = cut_middle(&value, LONGEST_PART, "..");
    match axis {
        Axis::Board | Axis::RuleSet if reads_as_text(&value) => value,
        Axis::Board | Axis::RuleSet => format!("{}={value}", axis.name()),
        Axis::Rule(Rule::Players) => format!("{value}p"),
        Axis::Rule(Rule::Dice | Rule::End) => value,
        Axis::Rule(rule) => format!("{}={value}", rule.flag()),
    }
}

/// Whether pandas, R and spreadsheets take a name for text rather than for a formula, a number,
/// a truth value or a missing one. A label joins files, so it must come back as it was written.
fn reads_as_text(name: &str) -> bool {
    const VALUES: &[&str] =
        &["na", "n/a", "nan", "null", "none", "inf", "infinity", "true", "false", "t", "f"];
    name.starts_with(char::is_alphabetic) && !VALUES.contains(&name.to_lowercase().as_str())
}

fn apart(names: Vec<String>) -> Vec<String> {
    let given: HashSet<&String> = names.iter().collect();
    let mut uses: HashMap<&String, u64> = HashMap::new();
    let distinct = names.iter().map(|name| {
        let uses = uses.entry(name).or_default();
        loop {
            *uses += 1;
            let candidate = if *uses == 1 { name.clone() } else { format!("{name}#{uses}") };
            if *uses == 1 || !given.contains(&candidate) {
                return candidate;
            }
        }
    });
    distinct.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suffix_never_takes_a_name_that_was_given() {
        let names = ["a", "a", "a#2", "a", "b"].map(String::from).to_vec();
        assert_eq!(apart(names), ["a", "a#3", "a#2", "a#4", "b"]);
    }
}
