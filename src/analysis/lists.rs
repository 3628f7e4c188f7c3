//! Lists and ranges of a rule's values: `exact,bounce`, `1-4`, `d2-d20`, `0:0-20`, `0.1-0.9`.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use ladders_engine::rules::{MAX_PLAYERS, Rule, Rules};
use ladders_engine::text::{Decimal, parse_count};

use super::error::{GridError, MAX_SCENARIOS};

/// The values of a comma-separated list with ranges, each once and in its usual spelling.
pub fn expand(rule: Rule, list: &str) -> Result<Vec<String>, GridError> {
    List::read(rule, list)?.values()
}

/// The list with every end rule of this release in place of `--end all`.
pub(super) fn spelt_out(rule: Rule, list: &str) -> String {
    let items = list.split(',').map(|item| match rule {
        Rule::End if item.trim().eq_ignore_ascii_case("all") => rule.spec().offered.join(","),
        _ => item.into(),
    });
    items.collect::<Vec<_>>().join(",")
}

/// A list whose length is known, though its values are not yet made.
pub(super) struct List {
    rule: Rule,
    patterns: Vec<Pattern>,
}

impl List {
    pub fn read(rule: Rule, list: &str) -> Result<Self, GridError> {
        let list = spelt_out(rule, list);
        let patterns = list.split(',').map(|item| {
            let pattern = Pattern::read(rule, &item.trim().to_ascii_lowercase());
            let pattern = pattern.map_err(|advice| GridError::of(rule.flag(), item, advice))?;
            // A range that ends past the rule's limit is told that limit, not the grid's.
            Rules::default().set(rule, &pattern.nth(pattern.len() - 1))?;
            Ok(pattern)
        });
        Ok(Self { rule, patterns: patterns.collect::<Result<_, GridError>>()? })
    }

    pub fn len(&self) -> u128 {
        self.patterns.iter().fold(0, |sum, pattern| sum.saturating_add(pattern.len()))
    }

    pub fn values(&self) -> Result<Vec<String>, GridError> {
        if self.len() > MAX_SCENARIOS as u128 {
            return Err(GridError::too_large(self.len(), Some(self.rule)));
        }
        let (mut rules, mut seen, mut values) = (Rules::default(), HashSet::new(), Vec::new());
        for pattern in &self.patterns {
            for index in 0..pattern.len() {
                rules.set(self.rule, &pattern.nth(index))?;
                if seen.insert(rules.get(self.rule)) {
                    values.push(rules.get(self.rule));
                }
            }
        }
        Ok(values)
    }
}

/// One item of a list: parts that are joined by a separator in every combination.
struct Pattern {
    parts: Vec<Part>,
    separator: &'static str,
}

enum Part {
    Text(String),
    Range(RangeInclusive<u64>),
}

impl Pattern {
    fn read(rule: Rule, item: &str) -> Result<Self, &'static str> {
        if matches!(rule, Rule::Dice | Rule::OtherDice) && item.contains('-') && !item.contains(':')
        {
            return Self::of_fair_dice(item);
        }
        if matches!(rule, Rule::LadderChance | Rule::SnakeChance)
            && let Some(part) = Part::of_chances(item)
        {
            return Ok(Self { parts: part?.into(), separator: "e-" });
        }
        let parts: Vec<Part> = item.split(':').map(Part::read).collect::<Result<_, _>>()?;
        let pattern = Self { parts, separator: ":" };
        if pattern.len() > 1 && item.starts_with("faces") {
            Err("name each face, such as faces:1:2:3, and put commas between dice")
        } else if pattern.len() > 1 && pattern.parts.len() > MAX_PLAYERS as usize {
            Err("a value with a range has at most 64 parts")
        } else {
            Ok(pattern)
        }
    }

    /// `d2-d20`, `2d4-2d8` or `d6-3d6`; `d2-20` is short for the first.
    fn of_fair_dice(item: &str) -> Result<Self, &'static str> {
        const ADVICE: &str = "a range of dice varies the sides or the number, as 2d4-2d8 or d6-3d6";
        let whole = |text: &str| text.trim().parse::<u64>().map_err(|_| ADVICE);
        let count = |text: &str| if text.trim().is_empty() { Ok(1) } else { whole(text) };
        let (low, high) = item.split_once('-').ok_or(ADVICE)?;
        let low = low.split_once('d').ok_or(ADVICE)?;
        let high = high.split_once('d').unwrap_or((low.0, high));
        let (counts, sides) = ((count(low.0)?, count(high.0)?), (whole(low.1)?, whole(high.1)?));
        if counts.0 != counts.1 && sides.0 != sides.1 {
            return Err(ADVICE);
        }
        Ok(Self { parts: vec![Part::range(counts)?, Part::range(sides)?], separator: "d" })
    }

    fn len(&self) -> u128 {
        self.parts.iter().fold(1, |product, part| product.saturating_mul(part.len()))
    }

    /// The last part varies fastest.
    fn nth(&self, mut index: u128) -> String {
        let mut texts = Vec::with_capacity(self.parts.len());
        for part in self.parts.iter().rev() {
            texts.push(match part {
                Part::Text(text) => text.clone(),
                Part::Range(range) => (u128::from(*range.start()) + index % part.len()).to_string(),
            });
            index /= part.len();
        }
        texts.reverse();
        texts.join(self.separator)
    }
}

impl Part {
    /// What is no range is left for the rule to judge.
    fn read(text: &str) -> Result<Self, &'static str> {
        let ends = text.split_once('-').and_then(|(a, b)| parse_count(a).zip(parse_count(b)));
        ends.map_or_else(|| Ok(Self::Text(text.into())), Self::range)
    }

    /// `0.1-0.9`, in steps of the last decimal place: the digits, and that place.
    fn of_chances(text: &str) -> Option<Result<[Self; 2], &'static str>> {
        let (low, high) = text.split_once('-')?;
        let (low, high) = (Decimal::parse(low.trim())?, Decimal::parse(high.trim())?);
        let places = -low.exponent.min(high.exponent).min(0);
        let digits = |end: Decimal| end.times_ten_to(places)?.try_into().ok();
        let range = Self::range((digits(low)?, digits(high)?));
        Some(range.map(|range| [range, Self::Text(places.to_string())]))
    }

    fn range((low, high): (u64, u64)) -> Result<Self, &'static str> {
        if low <= high { Ok(Self::Range(low..=high)) } else { Err("a range runs from low to high") }
    }

    fn len(&self) -> u128 {
        match self {
            Self::Text(_) => 1,
            Self::Range(range) => u128::from(range.end() - range.start()) + 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_expanded_in_order_and_repeats_dropped() {
        for (rule, list, values) in [
            (Rule::Players, "4, 1-4", "4 1 2 3"),
            (Rule::End, "Bounce,stay,exact", "bounce exact"),
            (Rule::Dice, "2d4-2d6,d2-3", "2d4 2d5 2d6 d2 d3"),
            (Rule::Dice, "d6-3d6", "d6 2d6 3d6"),
            (Rule::Dice, "weights:1e-3:1-2", "weights:1e-3:1 weights:1e-3:2"),
            (Rule::Positions, "0-1:5-6,start", "0:5 0:6 1:5 1:6 start"),
            (Rule::AgainLimit, "none,2-3", "none 2 3"),
            (Rule::Again, "6or1,5-6", "1or6 5 6"),
            (Rule::End, "bounce, All", "bounce exact finish wrap safe-bounce"),
            (Rule::Finishers, "1-2,all-but-one,all", "1 2 all-but-one all"),
            (Rule::OtherDice, "none,d2-d3", "none d2 d3"),
            (Rule::SnakeChance, "0.8-1,1/3,1e-2,0-0.02", "0.8 0.9 1 1/3 0.01 0 0.02"),
            (Rule::Shields, "0:0-1,2", "0:0 0:1 2"),
            (Rule::MaxRolls, "999-1k", "999 1000"),
        ] {
            assert_eq!(expand(rule, list).unwrap().join(" "), values, "{list}");
        }
    }

    #[test]
    fn a_doubtful_range_is_refused_with_its_cause() {
        for (rule, list, cause) in [
            (Rule::Players, "4-1", "low to high"),
            (Rule::Players, "1-99999999999", "1 to 64"),
            (Rule::Players, "0-2", "1 to 64"),
            (Rule::Players, "1,,2", "1 to 64"),
            (Rule::Dice, "2d6-1", "low to high"),
            (Rule::Dice, "d4-2d6", "the sides or the number"),
            (Rule::Dice, "faces:1-6", "name each face"),
            (Rule::MaxRolls, "1-1B", "100,000"),
            (Rule::Positions, "0-999:0-999", "100,000"),
        ] {
            let message = expand(rule, list).unwrap_err().to_string();
            assert!(message.contains(cause), "{list}: {message}");
        }
    }
}
