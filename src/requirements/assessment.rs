//! Each scenario of a study against each of its requirements, and the answer that they add up to.

use std::collections::HashMap;

use ladders_engine::text::{round_numbers, thousands};

use super::condition::Condition;
use super::standings::{Standing, Standings};
use super::verdict::{Check, Reason, Requirement, Requirements, Verdict};
use crate::analysis::{MEETS, ScenarioColumn, ScenarioColumns, Study, at_most_a_few};
use crate::tabular::{Cell, Column, ColumnType, TableError, find_column};

/// How a study's scenarios fare by its [requirements](crate::analysis::Request::requirements).
/// A scenario is known by its index in [`Study::entries`].
#[derive(Clone, Debug)]
pub struct Assessment<'a> {
    pub(crate) study: &'a Study,
    pub(crate) columns: ScenarioColumns,
    pub(crate) requirements: Requirements,
    /// For each scenario, a check of each requirement. After the study's entries come the
    /// scenarios that a board could not play.
    checks: Vec<Vec<Check>>,
    /// Those of the request's `by` and `filters`.
    pub(crate) standings: Option<Standings>,
}

impl<'a> Assessment<'a> {
    /// Fails if a requirement or [`by`](crate::analysis::Request::by) cannot be read, which can be
    /// asked before the study has results. With no requirement, every scenario meets them all.
    pub fn of(study: &'a Study) -> Result<Self, TableError> {
        let request = study.request();
        let columns = ScenarioColumns::of(request);
        let requirements = Requirements::read(&request.requirements, &columns)?;
        let mut checks = Vec::new();
        for entry in study.entries() {
            checks.push(requirements.list.iter().map(|r| requirements.check(r, entry)).collect());
        }
        for left_out in study.left_out() {
            let check = Check::of_left_out(left_out.reason.to_string());
            checks.push(vec![check; requirements.list.len()]);
        }
        let mut assessment = Self { study, columns, requirements, checks, standings: None };
        if let Some(by) = &request.by {
            assessment.standings = Some(assessment.filtered_standings(by, &request.filters)?);
        }
        Ok(assessment)
    }

    /// The answer that the exit code gives: whether every scenario meets the requirements or, with
    /// [`by`](crate::analysis::Request::by), all those of some value do.
    pub fn verdict(&self) -> Verdict {
        match &self.standings {
            _ if self.requirements.list.is_empty() => Verdict::Meets,
            Some(standings) => standings.rows.first().map_or(Verdict::Fails, |best| best.verdict),
            None => self.scenarios().map(|s| self.verdict_on(s)).min().unwrap_or(Verdict::Meets),
        }
    }

    /// Whether a scenario meets every requirement.
    pub fn meets(&self, scenario: usize) -> bool {
        self.verdict_on(scenario) == Verdict::Meets
    }

    /// The values of some columns, such as `board` or `end,again`, ranked by how their scenarios
    /// fare.
    pub fn standings(&self, by: &str) -> Result<Standings, TableError> {
        self.filtered_standings(by, &[])
    }

    /// Why scenarios fail where their values do not show it, and which figures are unclear.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.without_values();
        let in_words = |is_meant: fn(&Check) -> bool| {
            let mut lines = Vec::new();
            for scenario in self.counted_scenarios() {
                if let Some((condition, check)) = self.checks_of(scenario).find(|c| is_meant(c.1)) {
                    lines.push(format!("{} {}", self.label(scenario), check.in_words(condition)));
                }
            }
            at_most_a_few(lines)
        };
        warnings.extend(in_words(|check| matches!(check.reason, Reason::LeftOut(_))));
        let mut unfinished = in_words(|check| matches!(check.reason, Reason::Unfinished(_)));
        if let Some(last) = unfinished.last_mut() {
            *last += ". To judge the games that do, also say how many must, as in --require \
                      'finish_share>=0.95'";
        }
        warnings.extend(unfinished);
        warnings.extend(in_words(|check| check.verdict == Verdict::Unclear));
        warnings.extend(self.what_would_settle_it());
        warnings
    }

    /// All the scenarios, with those that were left out.
    pub(crate) fn scenarios(&self) -> std::ops::Range<usize> {
        0..self.checks.len()
    }

    /// Those that the filters of `by` keep.
    pub(crate) fn counted_scenarios(&self) -> Vec<usize> {
        let Some(standings) = &self.standings else { return self.scenarios().collect() };
        let mut scenarios: Vec<usize> =
            standings.rows.iter().flat_map(|row| row.scenarios.iter().copied()).collect();
        scenarios.sort_unstable();
        scenarios
    }

    pub(crate) fn verdict_on(&self, scenario: usize) -> Verdict {
        let Some(checks) = self.checks.get(scenario) else { return Verdict::Fails };
        checks.iter().map(|check| check.verdict).min().unwrap_or(Verdict::Meets)
    }

    pub(crate) fn checks_of(&self, scenario: usize) -> impl Iterator<Item = (&Condition, &Check)> {
        self.requirements.list.iter().map(|wanted| &wanted.condition).zip(&self.checks[scenario])
    }

    /// Every check that is not met, with its scenario.
    pub(crate) fn unmet(&self) -> impl Iterator<Item = (usize, &Condition, &Check)> {
        let of = |scenario| self.checks_of(scenario).map(move |(a, b)| (scenario, a, b));
        self.scenarios().flat_map(of).filter(|(.., check)| check.verdict != Verdict::Meets)
    }

    pub(crate) fn label(&self, scenario: usize) -> &'a str {
        match self.study.entries().get(scenario) {
            Some(entry) => entry.label(),
            None => &self.study.left_out()[scenario - self.study.entries().len()].label,
        }
    }

    pub(crate) fn cell(&self, column: &ScenarioColumn, scenario: usize) -> Cell {
        let entries = self.study.entries();
        match entries.get(scenario) {
            Some(entry) => column.cell(entry),
            None => column.cell_of_left_out(&self.study.left_out()[scenario - entries.len()]),
        }
    }

    /// Each required column, once.
    pub(crate) fn required_columns(&self) -> Vec<ScenarioColumn> {
        let mut columns: Vec<ScenarioColumn> = Vec::new();
        for Requirement { column, .. } in &self.requirements.list {
            if !columns.iter().any(|known| known.name() == column.name()) {
                columns.push(column.clone());
            }
        }
        columns
    }

    /// The columns that are judged, ranked or filtered by.
    pub(crate) fn named_columns(&self) -> Vec<ScenarioColumn> {
        let mut columns = self.required_columns();
        columns.extend(self.standings.iter().flat_map(|standings| standings.by.clone()));
        for text in &self.study.request().filters {
            if let Ok(typed) = Condition::split("--where", text) {
                columns.extend(self.columns.find(typed.name).ok().cloned());
            }
        }
        columns
    }

    /// A filter on a column of the standings keeps or drops whole rows. Any other chooses the
    /// scenarios that count.
    fn filtered_standings(&self, by: &str, filters: &[String]) -> Result<Standings, TableError> {
        let is_by_length = self.requirements.list.is_empty();
        let mut standings = Standings {
            by: self.find_ranked_columns(by)?,
            required: self.required_columns(),
            length: is_by_length.then(|| self.study.length_measure()),
            rows: Vec::new(),
        };
        let mut row_columns = standings.columns();
        row_columns.push(Column::new(MEETS, ColumnType::Truth));
        let mut scenarios: Vec<usize> = self.scenarios().collect();
        let mut row_filters = Vec::new();
        for text in filters {
            let typed = Condition::split("--where", text)?;
            let of_scenarios = self.columns.find(typed.name);
            let name = of_scenarios.as_ref().map_or(typed.name, |column| column.name());
            match (find_column(&row_columns, name), of_scenarios) {
                (Ok(place), Ok(column)) => row_filters.push((place, typed.on_scenarios(column)?)),
                (Ok(place), Err(_)) => {
                    row_filters.push((place, typed.on_column(&row_columns[place])?))
                }
                (Err(_), Ok(column)) => {
                    let filter = typed.on_scenarios(column)?;
                    // A scenario that was left out has no figure by which to be filtered away.
                    let lacks_it =
                        |s| s >= self.study.entries().len() && column.subject().is_some();
                    scenarios.retain(|&s| lacks_it(s) || filter.holds(&self.cell(column, s)));
                }
                (Err(_), Err(advice)) => return Err(typed.refuse(&advice)),
            }
        }

        for group in self.groups(&standings.by, scenarios) {
            let row = self.standing(group, &standings);
            let mut cells = row.cells(&standings);
            cells.push((row.verdict == Verdict::Meets).into());
            if row_filters.iter().all(|(place, filter)| filter.holds(&cells[*place])) {
                standings.rows.push(row);
            }
        }
        standings.rows.sort_by(Standing::rank);
        Ok(standings)
    }

    fn find_ranked_columns(&self, by: &str) -> Result<Vec<ScenarioColumn>, TableError> {
        // A board's own column may have a comma in its name.
        if let Ok(column) = self.columns.find(by) {
            return Ok(vec![column.clone()]);
        }
        let mut columns: Vec<ScenarioColumn> = Vec::new();
        for name in by.split(',') {
            let refuse = |advice: String| TableError::of("--by", name, &advice);
            let column = self.columns.find(name).map_err(refuse)?;
            if !columns.iter().any(|known| known.name() == column.name()) {
                columns.push(column.clone());
            }
        }
        Ok(columns)
    }

    /// The scenarios that share their values, in the order in which each group first comes.
    fn groups(&self, by: &[ScenarioColumn], scenarios: Vec<usize>) -> Vec<Vec<usize>> {
        let mut places = HashMap::new();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for scenario in scenarios {
            let key = by.iter().map(|column| match self.cell(column, scenario) {
                name if column.has_names() => name.in_full(),
                value => value.into_number_if_spelt().in_full(),
            });
            let place = *places.entry(key.collect::<Vec<_>>()).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Vec::new());
            }
            groups[place].push(scenario);
        }
        groups
    }

    fn standing(&self, scenarios: Vec<usize>, standings: &Standings) -> Standing {
        let mut worst = Vec::new();
        for column in &standings.required {
            let checks = scenarios.iter().flat_map(|&scenario| self.checks_of(scenario));
            let checks = checks.filter(|(condition, _)| condition.column() == column.name());
            let worse = |a, b| if Check::is_worse_than(b, a) { b } else { a };
            worst.extend(checks.map(|(_, check)| check).reduce(worse).cloned());
        }
        let length = standings.length.and_then(|measure| {
            let mut longest = 0.0_f64;
            for &scenario in &scenarios {
                let entry = self.study.entries().get(scenario).filter(|e| e.can_be_ranked())?;
                longest = longest.max(entry.value(measure)?);
            }
            Some(longest)
        });
        Standing {
            values: standings.by.iter().map(|column| self.cell(column, scenarios[0])).collect(),
            meeting: scenarios.iter().filter(|&&scenario| self.meets(scenario)).count(),
            verdict: scenarios.iter().map(|&s| self.verdict_on(s)).min().unwrap_or(Verdict::Meets),
            worst,
            length,
            scenarios,
        }
    }

    /// The requirements that no scenario has a value for.
    fn without_values(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (index, Requirement { condition, column }) in self.requirements.list.iter().enumerate()
        {
            let has_none =
                |check: &Check| check.value == Cell::Empty && check.verdict == Verdict::Fails;
            if self.checks.iter().all(|checks| has_none(&checks[index])) {
                let needs_games = self.study.plan().is_none() && !column.can_be_solved();
                let advice = if needs_games { "; only simulate and compare give it" } else { "" };
                warnings
                    .push(format!("no scenario has a value for {condition}, so all fail{advice}"));
            }
        }
        warnings
    }

    /// None unless the answer would be yes but for unclear figures.
    pub(crate) fn what_would_settle_it(&self) -> Option<String> {
        if self.verdict() != Verdict::Unclear {
            return None;
        }
        let games_for = |scenarios: &[usize]| {
            let checks = scenarios.iter().flat_map(|&scenario| self.checks_of(scenario));
            let unclear = checks.filter(|(_, check)| check.verdict == Verdict::Unclear);
            unclear.map(|(condition, check)| check.games_to_settle(condition)).fold(0.0, f64::max)
        };
        let games = match &self.standings {
            Some(standings) => {
                let open = standings.rows.iter().filter(|row| row.verdict == Verdict::Unclear);
                open.map(|row| games_for(&row.scenarios)).fold(f64::INFINITY, f64::min)
            }
            None => games_for(&self.counted_scenarios()),
        };
        Some(format!("the answer is unclear: {}", advice_on_games(games)))
    }
}

/// What to say where so many games are forecast to settle a verdict.
pub fn advice_on_games(games: f64) -> String {
    match round_numbers().find(|&round| round as f64 >= games) {
        Some(games) if games <= ladders_engine::simulate::MAX_GAMES => {
            format!("about {} games would settle it", thousands(games))
        }
        _ => "a figure lies on its bound, so more games may not settle it; move the bound a little"
            .into(),
    }
}
