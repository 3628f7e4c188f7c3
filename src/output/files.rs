//! The result files of a study, by name.

use std::io::{self, Write};
use std::ops::Range;

use ladders_engine::tally::Tally;

use super::requirements::with_meets;
use super::table::{TableBuilder, csv};
use super::{Cell, Format, Pair, Table, boards, summary};
use crate::analysis::{Bin, Entry, Measure, Study, map_parallel};

const SCENARIOS_IN_TASK: usize = 4;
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
}

impl ResultFile {
    pub const ALL: [Self; 11] = [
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
    ];

    /// Those with one row for each scenario, in the order of the entries.
    pub const PER_SCENARIO: [Self; 3] = [Self::Summary, Self::Liveness, Self::Race];

    /// The files that this study has.
    pub fn of(study: &Study) -> Vec<Self> {
        let has = |file: &Self| {
            !matches!(file, Self::Squares | Self::Jumps | Self::Race)
                || study.request().has_detail()
        };
        Self::ALL.into_iter().filter(has).collect()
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
        }
    }

    /// Its name as a table, such as `summary`.
    pub fn name(self) -> &'static str {
        self.file_name().trim_end_matches(".csv")
    }

    /// A large grid's rows take as long to format as its games to play, so threads share them.
    pub fn write_csv(self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        let has_verdicts = self == Self::Summary && !study.request().requirements.is_empty();
        if self == Self::Boards || has_verdicts {
            return self.table(study).write(Format::Csv, out);
        }
        self.write_header(study, out)?;
        let scenarios: Vec<usize> = (0..study.entries().len()).collect();
        let runs: Vec<&[usize]> = scenarios.chunks(SCENARIOS_IN_TASK).collect();
        for runs in runs.chunks(TASKS_FOR_EACH_THREAD * study.threads.max(1)) {
            let texts = map_parallel(runs, study.threads, |run| {
                let mut text = Vec::new();
                let rows = self.table_of(study, run[0]..run[0] + run.len()).into_rows();
                csv::write_rows(rows, &mut text).map(|()| text)
            });
            texts.into_iter().try_for_each(|text| out.write_all(&text?))?;
        }
        Ok(())
    }

    pub(crate) fn write_header(self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        self.table_of(study, 0..0).write(Format::Csv, out)
    }

    /// Its columns are known before any game is played.
    pub fn table(self, study: &Study) -> Table<'_> {
        let table = self.table_of(study, 0..study.entries().len());
        if self == Self::Summary { with_meets(table, study) } else { table }
    }

    pub(super) fn table_of(self, study: &Study, scenarios: Range<usize>) -> Table<'_> {
        let entries = &study.entries()[scenarios.clone()];
        match self {
            Self::Summary => summary::table(study, entries),
            Self::Histogram => lengths(entries, "turns", Entry::histogram),
            Self::Liveness => liveness(entries),
            Self::Stalls => rows_of(entries, Entry::stalls_histogram)
                .column("stalls", |(_, bin)| bin.value)
                .column("games", |(_, bin)| bin.games)
                .column("share", |(_, bin)| bin.share)
                .build(),
            Self::Seats => seats(entries),
            Self::Comparison => comparison(study, scenarios),
            Self::Squares => squares(entries),
            Self::Jumps => jumps(entries),
            Self::Boards => boards::table(study),
            Self::Rolls => lengths(entries, "rolls", Entry::rolls_histogram),
            Self::Race => race(entries),
        }
    }
}

impl Study {
    /// The rows and columns of one of its result files, such as `summary` for `summary.csv`.
    pub fn table(&self, name: &str) -> Option<Table<'_>> {
        Some(ResultFile::of(self).into_iter().find(|file| file.name() == name)?.table(self))
    }

    /// Each scenario's cell in the named column of `summary.csv`, `liveness.csv` or `race.csv`.
    pub fn column(&self, name: &str) -> Option<Vec<Cell>> {
        ResultFile::PER_SCENARIO.into_iter().find_map(|file| {
            let table = self.table(file.name())?;
            let index = table.columns().iter().position(|column| column.name() == name)?;
            Some(table.into_rows().map(|mut row| row.swap_remove(index)).collect())
        })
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

fn race(entries: &[Entry]) -> Table<'_> {
    let mut table = Table::of(entries).column("scenario", |entry| entry.label());
    for &measure in Measure::RACE {
        table = table.column(measure.column(), move |entry| entry.value(measure));
    }
    table
        .column("snakes_mean", |entry| entry.snakes_mean())
        .column("ladders_mean", |entry| entry.ladders_mean())
        .build()
}

fn liveness(entries: &[Entry]) -> Table<'_> {
    fn finished(entry: &Entry) -> Option<&Tally> {
        entry.tally().filter(|tally| tally.finished > 0)
    }
    summary::with_outcomes(Table::of(entries).column("scenario", |entry| entry.label()))
        .column("stalled_share", |entry| entry.stalled_share())
        .column("stalls_mean", |entry| entry.value(Measure::Stalls))
        .column("stalls_p50", |entry| entry.stalls_percentile(500))
        .column("stalls_p99", |entry| entry.stalls_percentile(990))
        .column("stalls_max", |entry| Some(finished(entry)?.stalls_max))
        .column("streak_mean", |entry| entry.streak_mean())
        .column("streak_max", |entry| Some(finished(entry)?.detail.as_ref()?.streak_max))
        .column("endgame_turns_mean", |entry| entry.endgame_turns_mean())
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
    let has_row = move |pair: Pair, measure| match measure {
        Measure::Within => study.request().within.is_some(),
        Measure::Minutes => study.request().roll_seconds.is_some(),
        _ => !Measure::RACE.contains(&measure) || pair.difference(measure).is_some(),
    };
    let rows = scenarios.flat_map(|scenario| Pair::of(study, scenario)).flat_map(move |pair| {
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
