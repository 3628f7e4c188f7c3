//! The result files of a study, by name.

use std::io::{self, Write};

use super::summary::{self, ends};
use super::table::Rows;
use super::{Cell, Table, csv, row};
use crate::analysis::{Contrast, Entry, Measure, Study, map_parallel};
use crate::tally::Tally;

const SCENARIOS_IN_TASK: usize = 4;
/// The text of this many tasks is held at once.
const TASKS_FOR_EACH_THREAD: usize = 16;

/// A CSV file that follows from a study.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ResultFile {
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
}

impl ResultFile {
    pub const ALL: [Self; 8] = [
        Self::Summary,
        Self::Histogram,
        Self::Liveness,
        Self::Stalls,
        Self::Seats,
        Self::Comparison,
        Self::Squares,
        Self::Jumps,
    ];

    /// The files that this study has.
    pub fn of(study: &Study) -> Vec<Self> {
        let has = |file: &Self| !file.needs_detail() || study.request().has_detail();
        Self::ALL.into_iter().filter(has).collect()
    }

    pub fn needs_detail(self) -> bool {
        matches!(self, Self::Squares | Self::Jumps)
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
        }
    }

    /// A large grid's rows take as long to format as its games to play, so threads share them.
    pub fn write_csv(self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        csv::write(Table::new(self.columns(study), std::iter::empty()), out)?;
        let scenarios: Vec<usize> = (0..study.entries().len()).collect();
        let runs: Vec<&[usize]> = scenarios.chunks(SCENARIOS_IN_TASK).collect();
        for runs in runs.chunks(TASKS_FOR_EACH_THREAD * study.threads.max(1)) {
            let texts = map_parallel(runs, study.threads, |run| {
                let mut text = Vec::new();
                let rows = run.iter().flat_map(|&scenario| self.rows(study, scenario));
                csv::write_rows(rows, &mut text).map(|()| text)
            });
            texts.into_iter().try_for_each(|text| out.write_all(&text?))?;
        }
        Ok(())
    }

    pub fn table(self, study: &Study) -> Table<'_> {
        let rows = (0..study.entries().len()).flat_map(move |scenario| self.rows(study, scenario));
        Table::new(self.columns(study), rows)
    }

    /// The columns are known before any game is played.
    pub fn columns(self, study: &Study) -> Vec<String> {
        let names = match self {
            Self::Summary => return summary::columns(study),
            Self::Histogram => "turns games share cumulative",
            Self::Liveness => LIVENESS,
            Self::Stalls => "stalls games share",
            Self::Seats => "seat wins share ci_low ci_high",
            Self::Comparison => COMPARISON,
            Self::Squares => "square rests_mean",
            Self::Jumps => "from to kind uses_mean",
        };
        ["scenario"].into_iter().chain(names.split_whitespace()).map(String::from).collect()
    }

    fn rows(self, study: &Study, scenario: usize) -> Rows<'_> {
        let entry = &study.entries()[scenario];
        match self {
            Self::Summary => Box::new([summary::cells(study, entry)].into_iter()),
            Self::Histogram => {
                let bins = entry.histogram().into_iter();
                labelled(entry, bins.map(|b| row![b.value, b.games, b.share, b.cumulative]))
            }
            Self::Liveness => labelled(entry, [liveness(entry)].into_iter()),
            Self::Stalls => {
                let bins = entry.stalls_histogram().into_iter();
                labelled(entry, bins.map(|bin| row![bin.value, bin.games, bin.share]))
            }
            Self::Seats => labelled(entry, seats(entry)),
            Self::Comparison => {
                let contrasts = study.contrasts_of(scenario).iter();
                labelled(entry, contrasts.flat_map(move |contrast| comparison(study, contrast)))
            }
            Self::Squares => {
                let rests = entry.rests().unwrap_or_default();
                let squares = 0..=entry.setup().board().size() as usize;
                labelled(entry, squares.map(move |square| row![square, rests.get(square).copied()]))
            }
            Self::Jumps => {
                let uses = entry.jump_uses().unwrap_or_default();
                let jumps = entry.setup().board().jumps().iter().enumerate();
                let rows =
                    jumps.map(move |(i, j)| row![j.from, j.to, j.kind(), uses.get(i).copied()]);
                labelled(entry, rows)
            }
        }
    }
}

fn labelled<'a>(entry: &Entry, rows: impl Iterator<Item = Vec<Cell>> + 'a) -> Rows<'a> {
    let label = Cell::from(entry.label());
    Box::new(rows.map(move |cells| [label.clone()].into_iter().chain(cells).collect()))
}

const LIVENESS: &str = "games finished stuck capped stalled_share stalls_mean stalls_p50 \
                        stalls_p99 stalls_max streak_mean streak_max endgame_turns_mean";

fn liveness(entry: &Entry) -> Vec<Cell> {
    let tally = entry.tally();
    let with_finished = tally.filter(|tally| tally.finished > 0);
    row![
        tally.map(Tally::games),
        tally.map(|tally| tally.finished),
        tally.map(|tally| tally.stuck),
        tally.map(|tally| tally.capped),
        entry.stalled_share(),
        entry.value(Measure::Stalls),
        entry.stalls_percentile(500),
        entry.stalls_percentile(990),
        with_finished.map(|tally| tally.stalls_max),
        entry.streak_mean(),
        with_finished.and_then(|tally| Some(tally.detail.as_ref()?.streak_max)),
        entry.endgame_turns_mean(),
    ]
}

fn seats(entry: &Entry) -> impl Iterator<Item = Vec<Cell>> {
    let shares = entry.seats();
    (0..entry.setup().rules().players as usize).map(move |index| {
        let wins = entry.tally().map(|tally| tally.wins.get(index).copied().unwrap_or(0));
        let share = shares.get(index);
        let figures = row![index + 1, wins, share.map(|share| share.value)];
        [figures, ends(share.and_then(|share| share.interval))].concat()
    })
}

const COMPARISON: &str = "baseline axis measure value baseline_value difference ci_low \
                          ci_high exact_difference finish_share baseline_finish_share";

fn comparison<'a>(study: &'a Study, contrast: &'a Contrast) -> impl Iterator<Item = Vec<Cell>> {
    let (ours, theirs) = (&study.entries()[contrast.scenario], &study.entries()[contrast.baseline]);
    let axis = contrast.axes.iter().map(|axis| axis.name()).collect::<Vec<_>>().join("+");
    let is_asked =
        |measure: &&Measure| **measure != Measure::Within || study.request().within.is_some();
    Measure::ALL.iter().filter(is_asked).map(move |&measure| {
        let difference = study.difference(contrast, measure);
        [
            row![theirs.label(), axis.as_str(), measure.column()],
            row![ours.value(measure), theirs.value(measure), difference.map(|d| d.difference)],
            ends(difference.and_then(|difference| difference.interval)),
            row![difference.and_then(|difference| difference.exact)],
            row![ours.value(Measure::Finish), theirs.value(Measure::Finish)],
        ]
        .concat()
    })
}
