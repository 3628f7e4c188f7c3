//! What is printed of a study.

use std::collections::HashMap;
use std::io::{self, Write};

use ladders_engine::text::{counted, thousands};

use super::requirements::{Assessment, Condition, MEETS, ScenarioColumns, Standings};
use super::table::{SortKey, find_column};
use super::{Cell, Column, ColumnType, Format, Ranking, ResultFile, Table, TableError, screen};
use crate::analysis::Study;

/// The failures that are listed; a large grid could bury all else under them.
const MOST_FAILURES: usize = 40;

/// `--table`, `--where`, `--sort` and `--top`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    pub file: Option<ResultFile>,
    pub filters: &'a [String],
    pub sort: Option<&'a str>,
    pub top: Option<u64>,
}

/// A study's summary, its standings or another of its tables, filtered and ranked.
///
/// A row stands for the scenarios that have the value in its first column, so it can be chosen and
/// ranked by their columns as well as by its own.
pub struct View<'a> {
    study: &'a Study,
    /// None for the summary as the terminal shows it, or for the standings.
    file: Option<ResultFile>,
    assessment: Assessment<'a>,
    columns: ScenarioColumns<'a>,
    /// Of the scenarios that the filters keep.
    standings: Option<Standings>,
    own_filters: Vec<Condition>,
    scenario_filters: Vec<Condition>,
    /// Whether each scenario passes those.
    is_kept: Vec<bool>,
    ranking: Ranking,
}

impl<'a> View<'a> {
    /// Needs no results, so that what could not be printed is refused before any work is done.
    pub fn new(study: &'a Study, selection: Selection) -> Result<Self, TableError> {
        let Selection { file, filters, sort, top } = selection;
        let shown = file.unwrap_or_default();
        if !ResultFile::of(study).contains(&shown) {
            let name = shown.file_name().trim_end_matches(".csv");
            return Err(TableError(format!("--table {name} needs a run with --detail")));
        }
        let mut view = Self {
            study,
            file,
            assessment: Assessment::of(study)?,
            columns: ScenarioColumns::of(study),
            standings: None,
            own_filters: Vec::new(),
            scenario_filters: Vec::new(),
            is_kept: vec![false; study.entries().len()],
            ranking: Ranking::default(),
        };
        view.rank_kept_scenarios()?;

        let own = view.table().columns().to_vec();
        let is_own = |name: &str| find_column(&own, name).is_ok();
        let meets = Column::new(MEETS, ColumnType::Truth);
        let meets = Some(&meets).filter(|_| !study.request().requirements.is_empty());
        let is_by_scenario = shown == ResultFile::Summary || shown == ResultFile::Boards;
        let find = |name: &str| {
            let all: Vec<_> = own.iter().chain(meets).chain(view.columns.heads()).collect();
            let column = all[find_column(all.iter().copied(), name)?];
            let is_borrowed = is_by_scenario || !is_own(name);
            match view.columns.file_of(name).filter(|_| is_borrowed) {
                Some(_) => view.columns.find(name),
                None => Ok(column),
            }
        };
        let ranking = Ranking::read(sort, top, find)?;
        let filters = filters.iter().map(|text| Condition::read("--where", text, find));
        let filters: Vec<Condition> = filters.collect::<Result<_, _>>()?;
        let is_of_row = |name: &str| is_own(name) || name == MEETS && view.standings.is_some();
        (view.own_filters, view.scenario_filters) =
            filters.into_iter().partition(|filter| is_of_row(filter.column()));
        view.ranking = ranking;

        view.is_kept.fill(true);
        for filter in &view.scenario_filters {
            let values = view.values(filter.column());
            view.is_kept.iter_mut().zip(values).for_each(|(kept, v)| *kept &= filter.holds(&v));
        }
        view.rank_kept_scenarios()?;
        Ok(view)
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let is_as_it_is = self.ranking == Ranking::default() && !self.is_filtered();
        let is_screen = self.is_screen(format);
        match self.shown_standings() {
            Some(standings) if is_screen => {
                screen::write_standings(&self.assessment, standings, &self.places(), out)
            }
            None if is_screen => {
                screen::write_study(self.study, &self.places(), &self.screen_columns(), out)?;
                screen::write_verdict(&self.assessment, MOST_FAILURES, out)
            }
            None if format == Format::Csv && is_as_it_is => {
                self.file.unwrap_or_default().write_csv(self.study, out)
            }
            _ => self.shown().write(format, out),
        }
    }

    /// The rows that CSV and JSON get.
    pub fn shown(&self) -> Table<'_> {
        self.table().with_rows(|_| self.rows().map(|(_, row)| row))
    }

    /// Whether the requirements are met, as [`Assessment::passes`] has it, but with standings of
    /// the scenarios that the filters keep.
    pub fn passes(&self) -> bool {
        match &self.standings {
            Some(standings) => standings.has_one_that_meets(),
            None => self.assessment.passes(),
        }
    }

    /// Whether anything is judged, chosen or ranked by a column of this file.
    pub fn reads(&self, file: ResultFile) -> bool {
        let mut names = self.named_columns();
        self.file == Some(file) || names.any(|name| self.columns.file_of(name) == Some(file))
    }

    /// Whether anything printed or named rests on the distribution of rolls.
    pub fn reads_rolls(&self, format: Format) -> bool {
        let shown = self.file.unwrap_or_default();
        let is_of_rolls = |name: &str| name.starts_with("rolls_p") || name.starts_with("minutes_p");
        matches!(shown, ResultFile::Summary | ResultFile::Rolls) && !self.is_screen(format)
            || self.named_columns().any(is_of_rolls)
    }

    fn named_columns(&self) -> impl Iterator<Item = &str> {
        let filters = self.scenario_filters.iter().chain(&self.own_filters);
        let conditions = self.assessment.requirements().iter().chain(filters);
        let keys = self.ranking.keys.iter().map(|key| key.column.as_str());
        conditions.map(Condition::column).chain(keys).chain(self.study.request().by.as_deref())
    }

    /// What `format` has no place for: failures, doubts, and flags that came to nothing.
    pub fn warnings(&self, format: Format) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.standings.is_none() && !self.is_screen(format) {
            let mut failures = self.assessment.failures();
            warnings.extend(failures.by_ref().take(MOST_FAILURES).map(|check| {
                let value = Some(check.value.in_short()).filter(|value| !value.is_empty());
                let (label, value) =
                    (self.assessment.label(&check), value.unwrap_or("no value".into()));
                format!("{label} fails {} with {value}", check.requirement)
            }));
            let more = failures.count() as u64;
            warnings.extend((more > 0).then(|| format!("and {}", counted(more, "more failure"))));
        }
        warnings.extend(self.assessment.warnings());
        if self.is_filtered() && self.keyed_rows().next().is_none() {
            let scenarios = thousands(self.study.entries().len() as u64);
            warnings.push(format!("--where leaves no row, of any of the {scenarios} scenarios"));
        }
        for (index, SortKey { column, .. }) in self.ranking.keys.iter().enumerate() {
            let mut rows = self.keyed_rows().peekable();
            if rows.peek().is_some() && rows.all(|(keys, _)| keys[index] == Cell::Empty) {
                warnings
                    .push(format!("--sort {column}: no row has a value there, so none is ranked"));
            }
        }
        warnings
    }

    fn rank_kept_scenarios(&mut self) -> Result<(), TableError> {
        let by = self.study.request().by.as_ref();
        self.standings = by.map(|by| self.assessment.standings_of(by, self.kept())).transpose()?;
        Ok(())
    }

    fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.is_kept.len()).filter(|&scenario| self.is_kept[scenario])
    }

    fn is_screen(&self, format: Format) -> bool {
        format == Format::Table && self.file.is_none()
    }

    fn is_filtered(&self) -> bool {
        !self.own_filters.is_empty() || !self.scenario_filters.is_empty()
    }

    fn shown_standings(&self) -> Option<&Standings> {
        self.standings.as_ref().filter(|_| self.file.is_none())
    }

    fn table(&self) -> Table<'_> {
        match self.shown_standings() {
            Some(standings) => standings.table(),
            None => self.file.unwrap_or_default().table(self.study),
        }
    }

    /// The cell of each scenario.
    fn values(&self, column: &str) -> Vec<Cell> {
        match column {
            MEETS => (0..self.is_kept.len()).map(|s| self.assessment.meets(s).into()).collect(),
            _ => self.columns.values(&[column]).concat(),
        }
    }

    /// The columns that the screen shows for the sake of a flag.
    fn screen_columns(&self) -> Vec<(String, Vec<Cell>)> {
        let mut names = self.assessment.required_columns();
        let verdict = (!names.is_empty()).then(|| MEETS.into());
        let keys = self.ranking.keys.iter().map(|key| key.column.clone());
        for name in keys.chain(verdict) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.into_iter().map(|name| (name.clone(), self.values(&name))).collect()
    }

    fn places(&self) -> Vec<usize> {
        self.rows().map(|(place, _)| place).collect()
    }

    /// The rows to print, each after its place in the table.
    fn rows(&self) -> impl Iterator<Item = (usize, Vec<Cell>)> {
        let (mut ranking, standings) = (self.ranking.clone(), self.shown_standings());
        // Whatever the keys, the standings that meet everything stay first.
        let first = standings.map(|_| SortKey { column: MEETS.into(), is_descending: true });
        ranking.keys.splice(..0, first);
        ranking.sorted(self.keyed_rows().map(move |(mut keys, (place, row))| {
            keys.splice(..0, standings.map(|standings| standings.rows[place].meets().into()));
            (keys, (place, row))
        }))
    }

    /// The rows that the filters keep, each after its cells for the sort keys.
    fn keyed_rows(&self) -> impl Iterator<Item = (Vec<Cell>, (usize, Vec<Cell>))> {
        let table = self.table();
        let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
        let firsts = self.values(table.columns()[0].name());
        self.kept().for_each(|s| groups.entry(firsts[s].in_full()).or_default().push(s));

        let filters: Vec<_> =
            self.own_filters.iter().map(|f| (f, table.place_of(f.column()))).collect();
        let source =
            |key: &SortKey| table.place_of(&key.column).ok_or_else(|| self.values(&key.column));
        let keys: Vec<_> = self.ranking.keys.iter().map(|key| (key, source(key))).collect();
        table.into_rows().enumerate().filter_map(move |(place, row)| {
            let scenarios = groups.get(&row[0].in_full())?;
            let meets = || scenarios.iter().all(|&s| self.assessment.meets(s)).into();
            let cell = |own: Option<usize>| own.map_or_else(meets, |own| row[own].clone());
            if !filters.iter().all(|&(filter, own)| filter.holds(&cell(own))) {
                return None;
            }
            // Several scenarios rank as the last of them would.
            let keys = keys.iter().map(|(key, source)| match source {
                Ok(own) => row[*own].clone(),
                Err(values) => {
                    let values = scenarios.iter().map(|&scenario| &values[scenario]);
                    values.max_by(|a, b| key.compare(a, b)).cloned().into()
                }
            });
            Some((keys.collect(), (place, row)))
        })
    }
}
