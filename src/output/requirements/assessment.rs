//! Each scenario of a study against each of its requirements.

use std::cell::LazyCell;

use ladders_engine::stats::Interval;
use ladders_engine::text::in_short;

use super::intervals::interval;
use super::{Condition, MEETS, ScenarioColumns};
use crate::analysis::{Study, at_most_a_few};
use crate::output::{Cell, Column, ColumnType, Table, TableError};

/// How a study's scenarios fare by its [requirements](crate::analysis::Request::requirements).
/// A scenario is known by its index in [`Study::entries`].
#[derive(Clone, Debug)]
pub struct Assessment<'a> {
    study: &'a Study,
    pub(super) columns: ScenarioColumns<'a>,
    requirements: Vec<Condition>,
    /// For each requirement, the value of each scenario.
    values: Vec<Vec<Cell>>,
}

/// One scenario against one requirement.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Check<'a> {
    /// The scenario's index.
    pub scenario: usize,
    /// The requirement.
    pub requirement: &'a Condition,
    /// The scenario's value in the required column.
    pub value: &'a Cell,
    /// Whether that meets the requirement.
    pub holds: bool,
}

impl<'a> Assessment<'a> {
    /// Fails if a requirement or [`by`](crate::analysis::Request::by) cannot be read, which can be
    /// asked before the study has results. With no requirement, every scenario meets them all.
    pub fn of(study: &'a Study) -> Result<Self, TableError> {
        let (request, columns) = (study.request(), ScenarioColumns::of(study));
        let read = |text: &String| Condition::read("--require", text, |name| columns.find(name));
        let requirements: Vec<_> =
            request.requirements.iter().map(read).collect::<Result<_, _>>()?;
        if let Some(by) = &request.by {
            columns.find(by).map_err(|advice| TableError::of("--by", by, &advice))?;
        }
        let names: Vec<&str> = requirements.iter().map(Condition::column).collect();
        let values = columns.values(&names);
        Ok(Self { study, columns, requirements, values })
    }

    /// The study that is assessed.
    pub fn study(&self) -> &'a Study {
        self.study
    }

    /// The requirements, in the order given.
    pub fn requirements(&self) -> &[Condition] {
        &self.requirements
    }

    /// One scenario against each requirement; nothing if there is no such scenario.
    pub fn checks(&self, scenario: usize) -> impl Iterator<Item = Check<'_>> {
        self.requirements.iter().zip(&self.values).filter_map(move |(requirement, values)| {
            let value = values.get(scenario)?;
            Some(Check { scenario, requirement, value, holds: requirement.holds(value) })
        })
    }

    /// Whether a scenario meets every requirement.
    pub fn meets(&self, scenario: usize) -> bool {
        self.checks(scenario).all(|check| check.holds)
    }

    /// What fails, by scenario.
    pub fn failures(&self) -> impl Iterator<Item = Check<'_>> {
        self.all_checks().filter(|check| !check.holds)
    }

    /// The answer that the exit code gives: whether every scenario meets the requirements or, with
    /// [`by`](crate::analysis::Request::by), all those of some value do.
    pub fn passes(&self) -> bool {
        match &self.study.request().by {
            Some(by) => self.standings(by).is_ok_and(|standings| standings.has_one_that_meets()),
            None => self.failures().next().is_none(),
        }
    }

    /// The interval of a simulated value, if it holds the bound: other games might then give the
    /// other verdict.
    pub fn doubt(&self, check: &Check) -> Option<Interval> {
        let entry = self.study.entries().get(check.scenario)?;
        interval(entry, check.requirement.column()).filter(|&i| check.requirement.divides(i))
    }

    /// The first few verdicts that are in doubt, and the requirements that no scenario has a
    /// value for.
    pub fn warnings(&self) -> Vec<String> {
        let doubts = self.all_checks().filter_map(|check| {
            let interval = self.doubt(&check)?.span(in_short);
            Some(format!(
                "{} {} {} with {}, but the 95% interval, {interval}, holds the bound; more --games \
                 may settle it",
                self.label(&check),
                if check.holds { "meets" } else { "fails" },
                check.requirement,
                check.value.in_short(),
            ))
        });
        let advice = match self.study.plan() {
            None => "; if only games give it, use simulate or compare",
            Some(plan) if !plan.detail => "; some columns need --detail",
            Some(_) => "",
        };
        let unknown = self.requirements.iter().zip(&self.values).filter_map(|(wanted, values)| {
            let is_unknown = values.iter().all(|v| *v == Cell::Empty && !wanted.holds(v));
            is_unknown.then(|| format!("no scenario has a value for {wanted}, so all fail{advice}"))
        });
        unknown.chain(at_most_a_few(doubts.collect())).collect()
    }

    /// A row for each failure: `scenario requirement value`.
    pub fn failure_table(&self) -> Table<'_> {
        Table::of(self.failures())
            .column("scenario", |check| self.label(check))
            .column("requirement", |check| check.requirement.to_string())
            .column("value", |check| check.value.clone())
            .build()
    }

    pub(crate) fn label(&self, check: &Check) -> &'a str {
        self.study.entries()[check.scenario].label()
    }

    fn all_checks(&self) -> impl Iterator<Item = Check<'_>> {
        (0..self.study.entries().len()).flat_map(|scenario| self.checks(scenario))
    }
}

/// A table with a row for each scenario gains the verdict, if the study has requirements.
pub(crate) fn with_meets<'a>(table: Table<'a>, study: &'a Study) -> Table<'a> {
    if study.request().requirements.is_empty() {
        return table;
    }
    let assessment = LazyCell::new(|| Assessment::of(study).ok());
    table.with_column(Column::new(MEETS, ColumnType::Truth), move |scenario| {
        assessment.as_ref().map(|assessment| assessment.meets(scenario)).into()
    })
}
