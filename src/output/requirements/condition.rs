//! A bound on a column, such as `within_share>=0.95`.

use std::cmp::Ordering;
use std::fmt;

use ladders_engine::rules::{Rule, Rules};
use ladders_engine::stats::Interval;
use ladders_engine::stats::evidence::Evidence;
use ladders_engine::text::{parse_count, printable};

use crate::output::{Cell, Column, ColumnType, TableError};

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
}

impl Condition {
    /// Reads the value of `flag`. `find` gives the column with a name, or says why there is none.
    pub(crate) fn read<'a>(
        flag: &str,
        text: &str,
        find: impl FnOnce(&str) -> Result<&'a Column, String>,
    ) -> Result<Self, TableError> {
        let refuse = |advice: String| TableError::of(flag, text, &advice);
        let (name, sign, relation, bound) = split(text).ok_or_else(|| {
            refuse(format!(
                "give a column, then <, <=, >, >=, = or !=, then one value, all in quotes for the \
                 shell, such as {flag} 'turns_mean<=40'"
            ))
        })?;
        let column = find(name).map_err(refuse)?;
        let is_order = !matches!(relation, Relation::Equal | Relation::Unequal);
        Ok(Self {
            column: column.name().into(),
            relation,
            written: printable(&format!("{sign}{bound}")),
            bound: read_bound(column, bound, is_order).map_err(refuse)?,
        })
    }

    /// The name of its column.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// Its bound, if that is a number.
    pub fn bound(&self) -> Option<f64> {
        self.bound.number()
    }

    /// Whether a value meets it. An empty cell never does, unless a rule's `none` was asked for.
    pub fn holds(&self, value: &Cell) -> bool {
        self.order(value).is_some_and(|order| match self.relation {
            Relation::Below => order.is_lt(),
            Relation::AtMost => order.is_le(),
            Relation::Equal => order.is_eq(),
            Relation::Unequal => order.is_ne(),
            Relation::AtLeast => order.is_ge(),
            Relation::Above => order.is_gt(),
        })
    }

    /// How far a value is on the right side of the bound, as a part of the bound; below 0 on the
    /// wrong side. Higher is better, and no value is worst.
    pub(crate) fn room(&self, value: &Cell) -> f64 {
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

    /// Whether some values of the interval meet it and others do not.
    pub(crate) fn divides(&self, interval: Interval) -> bool {
        let inside = self.bound().filter(|&bound| interval.contains(bound));
        let holds = |value: f64| self.holds(&value.into());
        inside.is_some_and(|bound| [interval.low, interval.high].map(holds) != [holds(bound); 2])
    }

    fn order(&self, value: &Cell) -> Option<Ordering> {
        match (value, &self.bound) {
            (Cell::Empty, bound) => (*bound == Cell::Empty).then_some(Ordering::Equal),
            (Cell::Whole(_), Cell::Whole(_) | Cell::Empty) => Some(value.compare(&self.bound)),
            // The solver's 3/4 may end in nines. But a chance of getting stuck counts, however small.
            (Cell::Real(value), _) if self.column != "finish_share" => {
                Evidence::exact(*value).compare(Evidence::exact(self.bound()?), 1)
            }
            (Cell::Text(_), Cell::Text(_)) | (Cell::Truth(_), _) => {
                Some(value.compare(&self.bound))
            }
            _ => value.number()?.partial_cmp(&self.bound()?),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.column, self.written)
    }
}

fn split(text: &str) -> Option<(&str, &'static str, Relation, &str)> {
    let is_sign = |c| "<>=≤≥".contains(c);
    let (name, rest) = text.split_at(text.find(|c| is_sign(c) || c == '!')?);
    let (sign, relation) = SIGNS.into_iter().find(|(sign, _)| rest.starts_with(sign))?;
    let (name, bound) = (name.trim(), rest[sign.len()..].trim());
    let is_whole = !name.is_empty() && !bound.is_empty() && !bound.starts_with(is_sign);
    is_whole.then_some((name, sign, relation, bound))
}

fn read_bound(column: &Column, text: &str, is_order: bool) -> Result<Cell, String> {
    let name = column.name();
    let rule = Rule::ALL.iter().find(|rule| rule.column() == name);
    match (column.column_type(), read_number(text), rule) {
        (ColumnType::Truth, ..) => match text.to_lowercase().as_str() {
            "true" | "yes" => Ok(true.into()),
            "false" | "no" => Ok(false.into()),
            _ => Err(format!("{name} is true or false")),
        },
        (ColumnType::Real, Some(number), _)
            if name.contains("share") && number.number().is_some_and(|share| share > 1.0) =>
        {
            Err("a share runs from 0 to 1, so write 0.95 or 95%".into())
        }
        (ColumnType::Whole | ColumnType::Real, Some(number), _) => Ok(number),
        // A rule's value has several spellings, and the column has the usual one.
        (column_type, _, Some(&rule)) if !is_order => {
            let mut rules = Rules::default();
            rules.set(rule, text).map_err(|error| error.to_string())?;
            Ok((column_type == ColumnType::Text).then(|| rules.get(rule)).into())
        }
        (ColumnType::Whole | ColumnType::Real, None, _) => {
            Err(format!("{name} is set against one number, with a point for decimals and no unit"))
        }
        (_, Some(number), _) if is_order => Ok(number),
        _ => Ok(text.into()),
    }
}

fn read_number(text: &str) -> Option<Cell> {
    if let Some(count) = parse_count(text) {
        return Some(count.into());
    }
    // Moving the point in the text gives the very number that the decimal would.
    let text = text.strip_suffix('%').map_or(text.into(), |part| format!("{}e-2", part.trim()));
    text.parse().ok().filter(|number: &f64| number.is_finite()).map(Cell::from)
}
