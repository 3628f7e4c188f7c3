//! The CSV files of a study, by name.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use ladders_engine::simulate::GameRecord;
use ladders_engine::threads::map_parallel;

use super::same_dice;
use crate::analysis::{
    Bin, Entry, File, MEETS, Measure, Need, Pair, ScenarioColumn, ScenarioColumns, Study,
};
use crate::requirements::Assessment;
use crate::tabular::{
    Cell, Column, ColumnType, Format, Table, TableBuilder, csv_error, csv_field, write_csv_rows,
};

const SCENARIOS_IN_TASK: usize = 8;
/// The text of this many tasks is held at once.
const TASKS_FOR_EACH_THREAD: usize = 16;

/// A CSV file that follows from a study.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ResultFile {
    #[default]
    #[value(alias = "summary.csv")]
    Summary,
    #[value(alias = "histogram.csv")]
    Histogram,
    #[value(alias = "liveness.csv")]
    Liveness,
    #[value(alias = "stalls.csv")]
    Stalls,
    #[value(alias = "seats.csv")]
    Seats,
    #[value(alias = "comparison.csv")]
    Comparison,
    #[value(alias = "squares.csv")]
    Squares,
    #[value(alias = "jumps.csv")]
    Jumps,
    #[value(alias = "boards.csv")]
    Boards,
    #[value(alias = "rolls.csv")]
    Rolls,
    #[value(alias = "race.csv")]
    Race,
    #[value(alias = "paired.csv")]
    Paired,
}

impl ResultFile {
    pub const ALL: [Self; 12] = [
        Self::Summary,
        Self::Histogram,
        Self::Liveness,
        Self::Stalls,
        Self::Seats,
        Self::Comparison,
        Self::Squares,
        Self::Jumps,
        Self::Boards,
        Self::Rolls,
        Self::Race,
        Self::Paired,
    ];

    /// The files that this study has.
    pub fn of(study: &Study) -> Vec<Self> {
        Self::ALL.into_iter().filter(|file| file.missing_flag(study).is_none()).collect()
    }

    /// The flag that a study would need for this file, if it lacks it.
    pub fn missing_flag(self, study: &Study) -> Option<&'static str> {
        if self.need() == Need::Detail && !study.request().detail {
            Some("--detail")
        } else if self == Self::Paired && !study.is_paired() {
            Some("--paired")
        } else {
            None
        }
    }

    /// What must be solved or counted for its rows, beyond the means.
    pub fn need(self) -> Need {
        match self {
            Self::Histogram => Need::Turns,
            Self::Summary | Self::Rolls => Need::Rolls,
            Self::Liveness | Self::Stalls => Need::Stalls,
            Self::Squares | Self::Jumps | Self::Race => Need::Detail,
            Self::Seats | Self::Comparison | Self::Boards | Self::Paired => Need::Nothing,
        }
    }

    /// Whether all its columns are [`ScenarioColumns`].
    pub fn has_scenario_columns(self) -> bool {
        matches!(self, Self::Summary | Self::Liveness | Self::Race | Self::Boards)
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Summary => "summary.csv",
            Self::Histogram => "histogram.csv",
            Self::Liveness => "liveness.csv",
            Self::Stalls => "stalls.csv",
            Self::Seats => "seats.csv",
            Self::Comparison => "comparison.csv",
            Self::Squares => "squares.csv",
            Self::Jumps => "jumps.csv",
            Self::Boards => "boards.csv",
            Self::Rolls => "rolls.csv",
            Self::Race => "race.csv",
            Self::Paired => "paired.csv",
        }
    }

    /// Its name as a table, such as `summary`.
    pub fn name(self) -> &'static str {
        self.file_name().trim_end_matches(".csv")
    }

    /// A large grid's rows take as long to format as its games to play, so threads share them.
    pub fn write_csv(self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        let rows = FileRows::new(self, study);
        rows.table(0..0).write(Format::Csv, out)?;
        let scenarios = study.entries().len();
        let firsts: Vec<usize> = (0..scenarios).step_by(SCENARIOS_IN_TASK).collect();
        for firsts in firsts.chunks(TASKS_FOR_EACH_THREAD * study.threads.max(1)) {
            let texts = map_parallel(firsts, study.threads, |&first| {
                let table = rows.table(first..scenarios.min(first + SCENARIOS_IN_TASK));
                let mut text = Vec::new();
                write_csv_rows(table.into_rows(), &mut text).map(|()| text)
            });
            for text in texts {
                out.write_all(&text?)?;
            }
        }
        Ok(())
    }

    pub fn write_header(self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        FileRows::new(self, study).table(0..0).write(Format::Csv, out)
    }

    /// Its columns are known before any game is played.
    pub fn table(self, study: &Study) -> Table<'_> {
        FileRows::new(self, study).table(0..study.entries().len())
    }
}

impl Study {
    /// The rows and columns of one of its result files, such as `summary` for `summary.csv`.
    pub fn table(&self, name: &str) -> Option<Table<'_>> {
        Some(ResultFile::of(self).into_iter().find(|file| file.name() == name)?.table(self))
    }

    /// Each scenario's cell in the named column of `summary.csv`, `liveness.csv`, `race.csv` or
    /// `boards.csv`.
    pub fn column(&self, name: &str) -> Option<Vec<Cell>> {
        if name == MEETS {
            return Some(verdicts(self)?.into_iter().map(Cell::from).collect());
        }
        let columns = ScenarioColumns::of(self.request());
        let column = columns.all().find(|column| column.name() == name)?;
        Some(self.entries().iter().map(|entry| column.cell(entry)).collect())
    }
}

/// Whether each scenario meets the requirements, if there are any.
fn verdicts(study: &Study) -> Option<Vec<bool>> {
    if study.request().requirements.is_empty() {
        return None;
    }
    let assessment = Assessment::of(study).ok()?;
    Some((0..study.entries().len()).map(|scenario| assessment.meets(scenario)).collect())
}

/// Makes the rows of one file for any of the scenarios.
pub struct FileRows<'a> {
    file: ResultFile,
    study: &'a Study,
    /// The rest are only for a file of scenario columns.
    columns: Arc<[ScenarioColumn]>,
    verdicts: Option<Arc<[bool]>>,
    rule_set: Option<ScenarioColumn>,
}

impl<'a> FileRows<'a> {
    pub fn new(file: ResultFile, study: &'a Study) -> Self {
        let all = ScenarioColumns::of(study.request());
        let mut rows = Self { file, study, columns: Arc::new([]), verdicts: None, rule_set: None };
        match file {
            ResultFile::Summary => {
                rows.columns = all.summary.into();
                rows.verdicts = verdicts(study).map(Arc::from);
                rows.rule_set = all.rule_set;
            }
            ResultFile::Liveness => rows.columns = all.liveness.into(),
            ResultFile::Race => rows.columns = all.race.into(),
            ResultFile::Boards => rows.columns = all.boards.into(),
            _ => {}
        }
        rows
    }

    /// A board's row belongs to its first scenario.
    pub fn table(&self, scenarios: Range<usize>) -> Table<'a> {
        let all = self.study.entries();
        let entries = &all[scenarios.clone()];
        match self.file {
            ResultFile::Summary | ResultFile::Liveness | ResultFile::Race => {
                self.of_scenario_columns(scenarios)
            }
            ResultFile::Boards => {
                let is_first =
                    |&s: &usize| s == 0 || all[s - 1].board_name() != all[s].board_name();
                self.of_scenario_columns(scenarios.filter(is_first).collect::<Vec<_>>())
            }
            ResultFile::Histogram => lengths(entries, "turns", Entry::histogram),
            ResultFile::Rolls => lengths(entries, "rolls", Entry::rolls_histogram),
            ResultFile::Stalls => rows_of(entries, Entry::stalls_histogram)
                .column("stalls", |(_, bin)| bin.value)
                .column("games", |(_, bin)| bin.games)
                .column("share", |(_, bin)| bin.share)
                .build(),
            ResultFile::Seats => seats(entries),
            ResultFile::Comparison => comparison(self.study, scenarios),
            ResultFile::Paired => {
                let study = self.study;
                same_dice::table(scenarios.flat_map(|scenario| study.pairs_of(scenario)))
            }
            ResultFile::Squares => squares(entries),
            ResultFile::Jumps => jumps(entries),
        }
    }

    fn of_scenario_columns(&self, scenarios: impl IntoIterator<Item = usize> + 'a) -> Table<'a> {
        let mut heads: Vec<Column> =
            self.columns.iter().map(|column| column.head.clone()).collect();
        heads.extend(self.verdicts.as_ref().map(|_| Column::new(MEETS, ColumnType::Truth)));
        heads.extend(self.rule_set.as_ref().map(|column| column.head.clone()));

        let (entries, columns) = (self.study.entries(), self.columns.clone());
        let (verdicts, rule_set) = (self.verdicts.clone(), self.rule_set.clone());
        let rows = scenarios.into_iter().map(move |scenario| {
            let entry = &entries[scenario];
            let mut row: Vec<Cell> = columns.iter().map(|column| column.cell(entry)).collect();
            row.extend(verdicts.as_ref().map(|verdicts| verdicts[scenario].into()));
            row.extend(rule_set.as_ref().map(|column| column.cell(entry)));
            row
        });
        Table::new(heads, rows)
    }
}

/// Begins a table with several rows for each scenario.
fn rows_of<'a, R: IntoIterator + 'a>(
    entries: &'a [Entry],
    rows: impl Fn(&'a Entry) -> R + 'a,
) -> TableBuilder<'a, (&'a Entry, R::Item)> {
    let rows =
        entries.iter().flat_map(move |entry| rows(entry).into_iter().map(move |r| (entry, r)));
    Table::of(rows).column("scenario", |(entry, _)| entry.label())
}

/// The values, and then none without end.
fn padded<T>(values: Option<Vec<T>>) -> impl Iterator<Item = Option<T>> {
    values.into_iter().flatten().map(Some).chain(std::iter::repeat_with(|| None))
}

fn lengths<'a>(entries: &'a [Entry], unit: &str, bins: fn(&Entry) -> Vec<Bin>) -> Table<'a> {
    rows_of(entries, bins)
        .column(unit, |(_, bin)| bin.value)
        .column("games", |(_, bin)| bin.games)
        .column("share", |(_, bin)| bin.share)
        .column("cumulative", |(_, bin)| bin.cumulative)
        .build()
}

fn seats(entries: &[Entry]) -> Table<'_> {
    let seats = |e: &Entry| (0..e.setup().rules().players as usize).zip(padded(Some(e.seats())));
    rows_of(entries, seats)
        .column("seat", |(_, (index, _))| index + 1)
        .column("wins", |(e, (index, _))| Some(e.tally()?.wins.get(*index).copied().unwrap_or(0)))
        .column("share", |&(_, (_, share))| Some(share?.value))
        .interval("ci", |&(_, (_, share))| share?.interval)
        .build()
}

fn squares(entries: &[Entry]) -> Table<'_> {
    rows_of(entries, |entry| (0..=entry.setup().board().size()).zip(padded(entry.rests())))
        .column("square", |&(_, (square, _))| square)
        .column("rests_mean", |&(_, (_, rests))| rests)
        .build()
}

fn jumps(entries: &[Entry]) -> Table<'_> {
    rows_of(entries, |entry| entry.setup().board().jumps().iter().zip(padded(entry.jump_uses())))
        .column("from", |(_, (jump, _))| jump.from)
        .column("to", |(_, (jump, _))| jump.to)
        .column("kind", |(_, (jump, _))| jump.kind())
        .column("uses_mean", |&(_, (_, uses))| uses)
        .build()
}

fn comparison(study: &Study, scenarios: Range<usize>) -> Table<'_> {
    let has_row = move |pair: Pair, measure: Measure| {
        let spec = measure.spec();
        spec.is_compared
            && spec.flag.is_none_or(|flag| study.request().has(flag))
            && (spec.file != File::Race || pair.difference(measure).is_some())
    };
    let rows = scenarios.flat_map(|scenario| study.pairs_of(scenario)).flat_map(move |pair| {
        let measures = Measure::ALL.iter().filter(move |&&measure| has_row(pair, measure));
        measures.map(move |&m| (pair, m, pair.difference(m)))
    });
    let axes = |pair: Pair| pair.axes().iter().map(|axis| axis.name()).collect::<Vec<_>>();
    Table::of(rows)
        .column("scenario", |(pair, ..)| pair.ours.label())
        .column("baseline", |(pair, ..)| pair.theirs.label())
        .column("axis", move |&(pair, ..)| axes(pair).join("+"))
        .column("measure", |(_, measure, _)| measure.column())
        .column("value", |&(pair, measure, _)| pair.ours.value(measure))
        .column("baseline_value", |&(pair, measure, _)| pair.theirs.value(measure))
        .column("difference", |&(.., found)| Some(found?.difference))
        .interval("ci", |&(.., found)| found?.interval)
        .column("exact_difference", |&(.., found)| found?.exact)
        .column("finish_share", |(pair, ..)| pair.ours.value(Measure::Finish))
        .column("baseline_finish_share", |(pair, ..)| pair.theirs.value(Measure::Finish))
        .build()
}

/// `games.csv`, which is written as the games are played.
pub struct GamesCsv<W: Write>(csv::Writer<W>);

impl<W: Write> GamesCsv<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        let columns = ["scenario", "game", "outcome", "turns", "rolls", "stalls", "winner"];
        writer.write_record(columns).map_err(csv_error)?;
        Ok(Self(writer))
    }

    pub fn write(&mut self, label: &str, games: &[GameRecord]) -> io::Result<()> {
        let label = csv_field(&label.into(), &mut String::new()).to_owned();
        games.iter().try_for_each(|g| {
            let row = (&label, g.game, g.outcome.name(), g.turns, g.rolls, g.stalls, g.winner);
            self.0.serialize(row).map_err(csv_error)
        })
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

#[cfg(test)]
mod tests {
    use ladders_engine::board::Board;

    use super::*;
    use crate::analysis::Request;

    #[test]
    fn no_column_of_a_board_has_the_name_of_a_result() {
        let study_of = |board: Board| {
            let mut request = Request::new(vec![board]);
            (request.detail, request.fraction) = (true, true);
            request.requirements = vec!["turns_mean<50".into()];
            Study::new(request).unwrap()
        };
        let names_in =
            |table: Table| Vec::from_iter(table.columns().iter().map(|c| c.name().to_owned()));
        let plain = study_of(Board::classic());
        let mut names: Vec<String> =
            ResultFile::ALL.iter().flat_map(|file| names_in(file.table(&plain))).collect();
        names.extend(names_in(Assessment::of(&plain).unwrap().standings("board").unwrap().table()));
        let games = GamesCsv::new(Vec::new()).unwrap().finish().unwrap();
        names.extend(String::from_utf8(games).unwrap().trim().split(',').map(String::from));

        for name in names {
            let board = Board::classic().with_attributes([(name.to_uppercase(), "1".to_owned())]);
            let own = names_in(ResultFile::Boards.table(&study_of(board))).pop().unwrap();
            assert_eq!(own, format!("own_{}", name.to_uppercase()));
        }
    }
}
