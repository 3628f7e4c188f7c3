//! What is printed of a study: `--table`, `--where`, `--sort` and `--top`.

use std::io::{self, Write};

use ladders_engine::text::thousands;

use super::files::{FileRows, ResultFile};
use super::one_scenario::write_one;
use super::side_by_side::write_side_by_side;
use super::verdicts::{failures_in_words, write_standings, write_verdicts};
use super::words::heading;
use crate::analysis::{Entry, MEETS, Measure, Need, Needs, Over, ScenarioColumn, Study};
use crate::requirements::{Assessment, Condition, Standings, Verdict};
use crate::tabular::{
    Cell, Column, ColumnType, Format, Order, SortKey, SortValue, Table, TableError, find_column,
    usual_spelling, write_paragraph,
};

/// The flags that choose what is printed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    pub file: Option<ResultFile>,
    pub filters: &'a [String],
    pub sort: Option<&'a str>,
    pub top: Option<u64>,
}

impl Selection<'_> {
    /// With `--by`, a filter decides what counts, and so the verdict. It then belongs to the
    /// request, where the report and a stored run have it too. One on a column that only the
    /// printed file has, such as `seat`, just chooses its rows.
    pub fn give_filters_to(&self, study: &mut Study) {
        if study.request().by.is_none() {
            return;
        }
        let mut own = Vec::new();
        if let Some(file) = self.file.filter(|file| !file.has_scenario_columns()) {
            own = file.table(study).columns()[1..].to_vec();
        }
        for text in self.filters {
            let typed = Condition::split("--where", text);
            if !typed.is_ok_and(|typed| find_column(&own, typed.name).is_ok()) {
                study.add_filter(text);
            }
        }
    }
}

/// A study's summary, its standings or another of its tables, filtered and ranked.
///
/// A row stands for some scenarios, so it can be chosen and ranked by their columns as well as by
/// its own.
pub struct View<'a> {
    study: &'a Study,
    assessment: Assessment<'a>,
    /// None for the summary as the terminal shows it, or for the standings.
    file: Option<ResultFile>,
    /// The columns of the rows, unless they are all scenario columns.
    own_columns: Vec<Column>,
    filters: Vec<(Named, Condition)>,
    order: Order,
    /// The column of each of the order's keys.
    keys: Vec<Named>,
}

/// A column that a flag names.
enum Named {
    /// By its place in the printed rows.
    Own(usize),
    OfScenarios(Box<ScenarioColumn>),
    Meets,
}

struct Row {
    /// The index of its scenario, or its place in the standings.
    place: usize,
    scenarios: Vec<usize>,
    cells: Vec<Cell>,
}

impl<'a> View<'a> {
    /// Needs no results, so that what could not be printed is refused before any work is done.
    pub fn new(study: &'a Study, selection: Selection) -> Result<Self, TableError> {
        let file = selection.file;
        if let Some(file) = file
            && let Some(flag) = file.missing_flag(study)
        {
            return Err(TableError(format!("--table {} needs a run with {flag}", file.name())));
        }
        let assessment = Assessment::of(study)?;
        let own_columns = match (file, &assessment.standings) {
            (None, Some(standings)) => standings.columns(),
            (Some(file), _) if !file.has_scenario_columns() => file.table(study).columns().to_vec(),
            _ => Vec::new(),
        };
        let (filters, order, keys) = Default::default();
        let mut view = Self { study, assessment, file, own_columns, filters, order, keys };

        for text in selection.filters.iter().filter(|text| !study.request().filters.contains(text))
        {
            let typed = Condition::split("--where", text)?;
            let named = view.find(typed.name).map_err(|advice| typed.refuse(&advice))?;
            let condition = match &named {
                Named::OfScenarios(column) => typed.on_scenarios(column)?,
                _ => typed.on_column(&view.head(&named))?,
            };
            view.filters.push((named, condition));
        }
        view.order = Order::read(selection.sort, selection.top, |name| {
            Ok(view.head(&view.find(name)?).name().into())
        })?;
        view.keys = view.order.keys.iter().filter_map(|key| view.find(&key.column).ok()).collect();
        Ok(view)
    }

    /// The answer of the exit code. Nothing that only chooses what is printed changes it.
    pub fn verdict(&self) -> Verdict {
        self.assessment.verdict()
    }

    /// What the solver must give for all that is printed, judged, chosen or ranked.
    pub fn needs(&self, format: Format) -> Needs {
        let mut needs = Needs::default();
        needs.add(match self.file {
            Some(file) => file.need(),
            None if self.shown_standings().is_some() => Need::Nothing,
            None if format == Format::Table => Need::Turns,
            None => ResultFile::Summary.need(),
        });
        for named in self.filters.iter().map(|(named, _)| named).chain(&self.keys) {
            if let Named::OfScenarios(column) = named {
                needs.add(column.need());
            }
        }
        self.assessment.named_columns().iter().for_each(|column| needs.add(column.need()));
        needs
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        if self.is_screen(format) {
            return self.write_screen(out);
        }
        let is_whole_file = self.shown_standings().is_none()
            && self.order == Order::default()
            && !self.is_filtered();
        if format == Format::Csv && is_whole_file {
            return self.file.unwrap_or_default().write_csv(self.study, out);
        }
        self.shown().write(format, out)
    }

    /// The rows that CSV and JSON get.
    pub fn shown(&self) -> Table<'_> {
        let columns = match self.shown_standings() {
            Some(standings) => standings.columns(),
            None => self.file.unwrap_or_default().table(self.study).columns().to_vec(),
        };
        Table::new(columns, self.ranked(self.kept_rows(true)).map(|row| row.cells))
    }

    /// What `format` has no place for: failures, doubts, and flags that came to nothing.
    pub fn warnings(&self, format: Format) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.assessment.standings.is_none() && !self.is_screen(format) {
            warnings = failures_in_words(&self.assessment);
        }
        warnings.extend(self.assessment.warnings());
        let rows = || self.kept_rows(!self.own_columns.is_empty());
        if self.is_filtered() && rows().next().is_none() {
            let scenarios = thousands(self.study.entries().len() as u64);
            warnings.push(format!("--where leaves no row, of any of the {scenarios} scenarios"));
            return warnings;
        }
        for (key, named) in self.order.keys.iter().zip(&self.keys) {
            if rows().next().is_some()
                && rows().all(|row| self.sort_value(&row, key, named).is_empty())
            {
                let column = &key.column;
                warnings
                    .push(format!("--sort {column}: no row has a value there, so none is ranked"));
            }
        }
        warnings
    }

    fn write_screen(&self, out: &mut dyn Write) -> io::Result<()> {
        for line in heading(self.study) {
            write_paragraph(&line, out)?;
        }
        writeln!(out)?;
        let places: Vec<usize> = self.ranked(self.kept_rows(false)).map(|row| row.place).collect();
        if let Some(standings) = self.shown_standings() {
            let rows: Vec<_> = places.iter().map(|&place| &standings.rows[place]).collect();
            return write_standings(&self.assessment, standings, &rows, out);
        }
        match self.study.entries() {
            [entry] if !places.is_empty() => write_one(self.study, entry, out)?,
            _ => write_side_by_side(&self.assessment, &places, &self.asked_columns(), out)?,
        }
        write_verdicts(&self.assessment, out)
    }

    /// The columns that the screen shows for the sake of a flag.
    fn asked_columns(&self) -> Vec<ScenarioColumn> {
        let mut columns = self.assessment.required_columns();
        for named in &self.keys {
            if let Named::OfScenarios(column) = named
                && !columns.iter().any(|known| known.name() == column.name())
            {
                columns.push(ScenarioColumn::clone(column));
            }
        }
        columns
    }

    fn is_screen(&self, format: Format) -> bool {
        format == Format::Table && self.file.is_none()
    }

    fn is_filtered(&self) -> bool {
        !self.filters.is_empty() || !self.study.request().filters.is_empty()
    }

    fn shown_standings(&self) -> Option<&Standings> {
        self.assessment.standings.as_ref().filter(|_| self.file.is_none())
    }

    /// The rows' own column with this name, or else that of their scenarios.
    fn find(&self, name: &str) -> Result<Named, String> {
        if let Ok(place) = find_column(&self.own_columns, name) {
            return Ok(Named::Own(place));
        }
        if usual_spelling(name) == MEETS && !self.assessment.requirements.list.is_empty() {
            return Ok(Named::Meets);
        }
        let columns = &self.assessment.columns;
        columns.find(name).map(|column| Named::OfScenarios(column.clone().into())).map_err(
            |advice| {
                // Where no column has the name, the advice should list the rows' own too.
                let all = self.own_columns.iter().chain(columns.all().map(|column| &column.head));
                find_column(all, name).err().unwrap_or(advice)
            },
        )
    }

    fn head(&self, named: &Named) -> Column {
        match named {
            Named::Own(place) => self.own_columns[*place].clone(),
            Named::OfScenarios(column) => column.head.clone(),
            Named::Meets => Column::new(MEETS, ColumnType::Truth),
        }
    }

    /// The rows that the filters keep. The summary is slow to make, and the screen has no use for
    /// its cells.
    fn kept_rows(&self, with_cells: bool) -> Box<dyn Iterator<Item = Row> + '_> {
        let passes_own_filters = |row: &Row| {
            self.filters.iter().all(|(named, filter)| match named {
                Named::Own(place) => filter.holds(&row.cells[*place]),
                _ => true,
            })
        };
        if let Some(standings) = self.shown_standings() {
            let rows = standings.rows.iter().enumerate().map(|(place, row)| Row {
                place,
                scenarios: row.scenarios.clone(),
                cells: row.cells(standings),
            });
            return Box::new(rows.filter(passes_own_filters));
        }

        let (entries, file) = (self.study.entries(), self.file.unwrap_or_default());
        let is_kept = self.kept_scenarios();
        let indices: Vec<usize> = (0..entries.len()).collect();
        let share_a_row = |&a: &usize, &b: &usize| {
            file == ResultFile::Boards && entries[a].board_name() == entries[b].board_name()
        };
        let mut groups = Vec::new();
        for group in indices.chunk_by(share_a_row) {
            let kept: Vec<usize> = group.iter().copied().filter(|&s| is_kept[s]).collect();
            if !kept.is_empty() {
                groups.push((group[0], kept));
            }
        }
        if !with_cells {
            let row = |(place, scenarios)| Row { place, scenarios, cells: Vec::new() };
            return Box::new(groups.into_iter().map(row));
        }
        let file_rows = FileRows::new(file, self.study);
        let rows = groups.into_iter().flat_map(move |(place, scenarios)| {
            let rows = file_rows.table(place..place + 1).into_rows();
            rows.map(move |cells| Row { place, scenarios: scenarios.clone(), cells })
        });
        Box::new(rows.filter(passes_own_filters))
    }

    fn kept_scenarios(&self) -> Vec<bool> {
        let mut is_kept = vec![false; self.assessment.scenarios().len()];
        for scenario in self.assessment.counted_scenarios() {
            is_kept[scenario] = self.filters.iter().all(|(named, filter)| match named {
                Named::Own(_) => true,
                Named::OfScenarios(column) => filter.holds(&self.assessment.cell(column, scenario)),
                Named::Meets => filter.holds(&self.assessment.meets(scenario).into()),
            });
        }
        is_kept
    }

    fn ranked<'r>(
        &'r self,
        rows: impl Iterator<Item = Row> + 'r,
    ) -> impl Iterator<Item = Row> + 'r {
        // Whatever the keys, the standings that meet everything stay first.
        let has_standings = self.shown_standings().is_some();
        let mut order = self.order.clone();
        if has_standings {
            order.keys.insert(0, SortKey { column: MEETS.into(), is_descending: true });
        }
        order.sorted(rows.map(move |row| {
            let keys = self.order.keys.iter().zip(&self.keys);
            let mut values: Vec<_> =
                keys.map(|(key, named)| self.sort_value(&row, key, named)).collect();
            if has_standings {
                values.insert(0, SortValue::new(self.all_meet(&row).into(), false));
            }
            (values, row)
        }))
    }

    fn all_meet(&self, row: &Row) -> bool {
        row.scenarios.iter().all(|&scenario| self.assessment.meets(scenario))
    }

    fn sort_value(&self, row: &Row, key: &SortKey, named: &Named) -> SortValue {
        match named {
            Named::Meets => SortValue::new(self.all_meet(row).into(), false),
            Named::Own(place) => {
                SortValue::new(row.cells[*place].clone(), self.leaves_games_out(row, *place))
            }
            Named::OfScenarios(column) => {
                let values = row.scenarios.iter().map(|&scenario| {
                    let is_short = column.is_over_finished_games() && self.is_unfinished(scenario);
                    SortValue::new(self.assessment.cell(column, scenario), is_short)
                });
                // Several scenarios rank as the last of them would.
                values
                    .max_by(|a, b| key.compare(a, b))
                    .unwrap_or(SortValue::new(Cell::Empty, false))
            }
        }
    }

    fn is_unfinished(&self, scenario: usize) -> bool {
        self.study.entries().get(scenario).is_some_and(Entry::has_unfinished_games)
    }

    /// Whether one of a row's own cells is a figure of finished games, beside unfinished ones.
    fn leaves_games_out(&self, row: &Row, place: usize) -> bool {
        let column = &self.own_columns[place];
        let is_unfinished = || row.scenarios.iter().any(|&scenario| self.is_unfinished(scenario));
        let as_scenario_column = self.assessment.columns.all().find(|c| c.name() == column.name());
        let own_cell = |name| Some(&row.cells[find_column(&self.own_columns, name).ok()?]);
        match self.file {
            None => {
                as_scenario_column.is_some_and(|c| c.is_over_finished_games()) && is_unfinished()
            }
            _ if column.column_type() != ColumnType::Real => false,
            Some(ResultFile::Histogram | ResultFile::Rolls) => false,
            Some(ResultFile::Comparison) => {
                let is_meant = |m: &&Measure| own_cell("measure") == Some(&m.column().into());
                let over = Measure::ALL.iter().find(is_meant).map(|measure| measure.spec().over);
                let baseline_share = own_cell("baseline_finish_share").and_then(Cell::number);
                !["finish_share", "baseline_finish_share"].contains(&column.name())
                    && over == Some(Over::FinishedGames)
                    && (is_unfinished() || baseline_share < Some(1.0))
            }
            Some(_) => is_unfinished(),
        }
    }
}
