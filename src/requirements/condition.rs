//! A bound on a column, such as `within_share>=0.95`.

use std::cmp::Ordering;
use std::fmt;

use ladders_engine::rules::Rules;
use ladders_engine::stats::evidence::Evidence;
use ladders_engine::text::{parse_count, printable};

use crate::analysis::{Measure, ScenarioColumn};
use crate::tabular::{Cell, Column, ColumnType, TableError, read_number};

/// Longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [(&str, Relation); 9] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("!=", Relation::Unequal),
    ("==", Relation::Equal),
    ("<", Relation::Below),
    (">", Relation::Above),
    ("=", Relation::Equal),
    ("≤", Relation::AtMost),
    ("≥", Relation::AtLeast),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Above,
}

/// What `--require` or `--where` asks of one column. It is displayed as it could be typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    column: String,
    relation: Relation,
    /// The sign and the bound, as they were given.
    written: String,
    bound: Cell,
    /// Whether text that spells a number counts as that number. It does in all but names.
    reads_numbers: bool,
    /// The solver's 3/4 may end in nines. But a chance of getting stuck counts, however small.
    allows_rounding: bool,
}

/// A condition whose column has not been looked up yet.
pub struct Typed<'a> {
    flag: &'a str,
    text: &'a str,
    pub name: &'a str,
    sign: &'static str,
    relation: Relation,
    bound: &'a str,
}

impl<'a> Typed<'a> {
    pub fn refuse(&self, advice: &str) -> TableError {
        TableError::of(self.flag, self.text, advice)
    }

    /// On a column of a table that has no row for each scenario.
    pub fn on_column(&self, column: &Column) -> Result<Condition, TableError> {
        let is_order = !matches!(self.relation, Relation::Equal | Relation::Unequal);
        let (name, number) = (column.name(), read_bound(self.bound));
        let bound = match (column.column_type(), number) {
            (ColumnType::Truth, _) => match self.bound.to_lowercase().as_str() {
                "true" | "yes" => true.into(),
                "false" | "no" => false.into(),
                _ => return Err(self.refuse(&format!("{name} is true or false"))),
            },
            (ColumnType::Whole | ColumnType::Real, None) => {
                return Err(self.refuse(&format!(
                    "{name} is set against one number, with a point for decimals and no unit"
                )));
            }
            (ColumnType::Whole | ColumnType::Real, Some(number)) => number,
            (_, Some(number)) if is_order => number,
            _ => self.bound.into(),
        };
        Ok(self.with_bound(name, bound))
    }

    pub fn on_scenarios(&self, column: &ScenarioColumn) -> Result<Condition, TableError> {
        let is_equality = matches!(self.relation, Relation::Equal | Relation::Unequal);
        let is_text = column.head.column_type() == ColumnType::Text;
        // A rule's value has several spellings, and the column has the usual one.
        if let Some(rule) = column.rule()
            && is_equality
            && (is_text || read_bound(self.bound).is_none())
        {
            let mut rules = Rules::default();
            rules.set(rule, self.bound).map_err(|error| self.refuse(&error.to_string()))?;
            // In a column of counts, `none` is an empty cell.
            let bound = if is_text { rules.get(rule).into() } else { Cell::Empty };
            return Ok(self.with_bound(column.name(), bound));
        }
        let mut condition = self.on_column(&column.head)?;
        if column.measure().is_some_and(Measure::is_share) && condition.bound() > Some(1.0) {
            return Err(self.refuse("a share runs from 0 to 1, so write 0.95 or 95%"));
        }
        condition.reads_numbers = !(column.has_names() && is_equality);
        condition.allows_rounding = column.measure() != Some(Measure::Finish);
        Ok(condition)
    }

    fn with_bound(&self, column: &str, bound: Cell) -> Condition {
        Condition {
            column: column.into(),
            relation: self.relation,
            written: printable(&format!("{}{}", self.sign, self.bound)),
            bound,
            reads_numbers: true,
            allows_rounding: true,
        }
    }
}

impl Condition {
    /// Parts the value of `flag` into a name, a sign and a bound.
    pub fn split<'a>(flag: &'a str, text: &'a str) -> Result<Typed<'a>, TableError> {
        let is_sign = |c| "<>=≤≥".contains(c);
        let (name, rest) = text.split_at(text.find(|c| is_sign(c) || c == '!').unwrap_or(0));
        if let Some((sign, relation)) = SIGNS.into_iter().find(|(sign, _)| rest.starts_with(sign)) {
            let (name, bound) = (name.trim(), rest[sign.len()..].trim());
            if !name.is_empty() && !bound.is_empty() && !bound.starts_with(is_sign) {
                return Ok(Typed { flag, text, name, sign, relation, bound });
            }
        }
        let advice = format!(
            "give a column, then <, <=, >, >=, = or !=, then one value, all in quotes for the \
             shell, such as {flag} 'turns_mean<=40'"
        );
        Err(TableError::of(flag, text, &advice))
    }

    /// The name of its column.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// Its bound, if that is a number.
    pub fn bound(&self) -> Option<f64> {
        self.bound.number()
    }

    /// What it asks for, in words: `at least 95%`.
    pub fn demand(&self, is_share: bool) -> String {
        let relation = match self.relation {
            Relation::Below => "under",
            Relation::AtMost => "at most",
            Relation::Equal => "must be",
            Relation::Unequal => "not",
            Relation::AtLeast => "at least",
            Relation::Above => "over",
        };
        match self.bound() {
            // Rounding undoes the error of the product: 0.57 × 100 is just below 57.
            Some(share) if is_share => format!("{relation} {}%", (share * 1e14).round() / 1e12),
            _ => format!(
                "{relation} {}",
                self.written.trim_start_matches(['<', '>', '=', '!', '≤', '≥'])
            ),
        }
    }

    /// Whether it is `<`, `<=`, `>` or `>=`.
    pub fn is_order(&self) -> bool {
        !matches!(self.relation, Relation::Equal | Relation::Unequal)
    }

    /// Whether it rules out all values below some number.
    pub fn bounds_from_below(&self) -> bool {
        matches!(self.relation, Relation::Equal | Relation::AtLeast | Relation::Above)
    }

    /// Whether a value meets it. An empty cell never does, unless a rule's `none` was asked for.
    pub fn holds(&self, value: &Cell) -> bool {
        let Some(order) = self.order(value) else { return false };
        match self.relation {
            Relation::Below => order.is_lt(),
            Relation::AtMost => order.is_le(),
            Relation::Equal => order.is_eq(),
            Relation::Unequal => order.is_ne(),
            Relation::AtLeast => order.is_ge(),
            Relation::Above => order.is_gt(),
        }
    }

    /// How far a value is on the right side of the bound, as a part of the bound; below 0 on the
    /// wrong side. Higher is better, and no value is worst.
    pub fn room(&self, value: &Cell) -> f64 {
        let Some((value, bound)) = value.number().zip(self.bound()) else {
            return match value {
                _ if self.holds(value) => 0.0,
                Cell::Empty => f64::NEG_INFINITY,
                _ => -1.0,
            };
        };
        let above = (value - bound) / if bound == 0.0 { 1.0 } else { bound.abs() };
        match self.relation {
            Relation::Below | Relation::AtMost => -above,
            Relation::Equal => -above.abs(),
            Relation::Unequal => above.abs(),
            Relation::AtLeast | Relation::Above => above,
        }
    }

    /// The order of a value and the bound; none if they cannot be compared.
    fn order(&self, value: &Cell) -> Option<Ordering> {
        match (value, &self.bound) {
            (Cell::Empty, Cell::Empty) => return Some(Ordering::Equal),
            (Cell::Empty, _) => return None,
            (Cell::Whole(_), Cell::Whole(_) | Cell::Empty) | (Cell::Truth(_), _) => {
                return Some(value.compare(&self.bound));
            }
            _ => {}
        }
        match value.number().zip(self.bound()).filter(|_| self.reads_numbers) {
            Some((number, bound)) if self.allows_rounding && matches!(value, Cell::Real(_)) => {
                Evidence::exact(number).compare(Evidence::exact(bound), 1)
            }
            Some((number, bound)) => number.partial_cmp(&bound),
            None if matches!(self.bound, Cell::Text(_)) => Some(value.compare(&self.bound)),
            None => None,
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.column, self.written)
    }
}

/// A count such as `2.5M`, a decimal, a fraction or a percentage.
fn read_bound(text: &str) -> Option<Cell> {
    if let Some(count) = parse_count(text) {
        return Some(count.into());
    }
    // Moving the point in the text gives the very number that the decimal would.
    let number = match text.strip_suffix('%') {
        Some(percent) if !percent.contains('/') => read_number(&format!("{}e-2", percent.trim())),
        _ => read_number(text),
    };
    number.map(Cell::from)
}
