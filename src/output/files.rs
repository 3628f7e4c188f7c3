//! The result files of a study, by name.

use std::io::{self, Write};

use super::summary::{self, ends};
use super::{Cell, Format, Table, row};
use crate::analysis::{Contrast, Entry, Measure, Study};
use crate::tally::Tally;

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

    pub fn write_csv(self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        self.table(study).write(Format::Csv, out)
    }

    /// The columns are known before any game is played.
    pub fn table(self, study: &Study) -> Table<'_> {
        match self {
            Self::Summary => summary::table(study),
            Self::Histogram => by_scenario(study, "turns games share cumulative", |entry| {
                let bins = entry.histogram().into_iter();
                bins.map(|bin| row![bin.value, bin.games, bin.share, bin.cumulative])
            }),
            Self::Liveness => by_scenario(study, LIVENESS, |entry| [liveness(entry)]),
            Self::Stalls => by_scenario(study, "stalls games share", |entry| {
                let bins = entry.stalls_histogram().into_iter();
                bins.map(|bin| row![bin.value, bin.games, bin.share])
            }),
            Self::Seats => by_scenario(study, "seat wins share ci_low ci_high", seats),
            Self::Comparison => {
                let rows = study.contrasts().iter().flat_map(move |c| comparison(study, c));
                Table::new(COMPARISON.split_whitespace(), rows)
            }
            Self::Squares => by_scenario(study, "square rests_mean", |entry| {
                let rests = entry.rests().unwrap_or_default();
                let squares = 0..=entry.setup().board().size() as usize;
                squares.map(move |square| row![square, rests.get(square).copied()])
            }),
            Self::Jumps => by_scenario(study, "from to kind uses_mean", |entry| {
                let uses = entry.jump_uses().unwrap_or_default();
                let jumps = entry.setup().board().jumps().iter().enumerate();
                jumps.map(move |(i, jump)| {
                    row![jump.from, jump.to, jump.kind(), uses.get(i).copied()]
                })
            }),
        }
    }
}

/// A table whose first column is `scenario`.
fn by_scenario<'a, R: IntoIterator<Item = Vec<Cell>> + 'a>(
    study: &'a Study,
    columns: &str,
    rows_of: impl Fn(&'a Entry) -> R + 'a,
) -> Table<'a> {
    let rows = study.entries().iter().flat_map(move |entry| {
        rows_of(entry)
            .into_iter()
            .map(|cells| row![entry.label()].into_iter().chain(cells).collect())
    });
    Table::new(["scenario"].into_iter().chain(columns.split_whitespace()), rows)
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

const COMPARISON: &str = "scenario baseline axis measure value baseline_value difference ci_low \
                          ci_high exact_difference finish_share baseline_finish_share";

fn comparison<'a>(study: &'a Study, contrast: &'a Contrast) -> impl Iterator<Item = Vec<Cell>> {
    let (ours, theirs) = (&study.entries()[contrast.scenario], &study.entries()[contrast.baseline]);
    let axis = contrast.axes.iter().map(|axis| axis.name()).collect::<Vec<_>>().join("+");
    let is_asked =
        |measure: &&Measure| **measure != Measure::Within || study.request().within.is_some();
    Measure::ALL.iter().filter(is_asked).map(move |&measure| {
        let difference = study.difference(contrast, measure);
        [
            row![ours.label(), theirs.label(), axis.as_str(), measure.column()],
            row![ours.value(measure), theirs.value(measure), difference.map(|d| d.difference)],
            ends(difference.and_then(|difference| difference.interval)),
            row![difference.and_then(|difference| difference.exact)],
            row![ours.value(Measure::Finish), theirs.value(Measure::Finish)],
        ]
        .concat()
    })
}
