//! A benchmark's figures for the terminal, CSV, github-action-benchmark and a pull request.

use std::io::{self, Write};

use ladders_engine::simulate::cpu_name;
use ladders_engine::text::{NO_FIGURE, abbreviated, counted};

use crate::bench::{Figures, Judgement, SUITE_VERSION, Task, Verdict};
use crate::output::{Cell, Format, Table, write_paragraph};

pub const HEADING: &str = "### ladders bench";

pub struct Report<'a> {
    pub figures: &'a [Figures],
    pub threshold: f64,
}

impl Report<'_> {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Csv => self.in_full().write(format, out),
            Format::Json => self.for_github().write(format, out),
            Format::Table => {
                for table in self.summaries() {
                    table.write(format, out)?;
                    writeln!(out)?;
                }
                write_paragraph(&self.footnote(), out)
            }
        }
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{HEADING}: {}\n", self.conclusion())?;
        for table in self.summaries().into_iter().rev() {
            let names: Vec<&str> = table.columns().iter().map(|column| column.name()).collect();
            writeln!(out, "| {} |\n|{}", names.join(" | "), "---|".repeat(names.len()))?;
            for row in table.into_rows() {
                let cells: Vec<String> = row.iter().map(Cell::in_short).collect();
                writeln!(out, "| {} |", cells.join(" | "))?;
            }
            writeln!(out)?;
        }
        writeln!(out, "{}", self.footnote())
    }

    pub fn samples(&self) -> Table<'_> {
        let rows = self.figures.iter().flat_map(|Figures { runs, .. }| {
            let binaries = [("this", &runs.ours), ("other", &runs.theirs)].into_iter();
            binaries.flat_map(move |(binary, samples)| {
                samples
                    .iter()
                    .zip(1_u64..)
                    .map(move |(sample, number)| (runs, binary, number, sample))
            })
        });
        Table::of(rows)
            .column("case", |(runs, ..)| runs.case.name.as_str())
            .column("binary", |&(_, binary, ..)| binary)
            .column("sample", |&(.., number, _)| number)
            .column("ns", |(.., sample)| sample.nanoseconds)
            .column("textbook_ns", |(.., sample)| sample.textbook)
            .column("dice_ns", |(.., sample)| sample.dice)
            .column("turns_mean", |(.., sample)| sample.turns_mean)
            .build()
    }

    fn in_full(&self) -> Table<'_> {
        let cpu = cpu_name();
        Table::of(self.figures)
            .column("case", |case| case.runs.case.name.as_str())
            .column("group", |case| case.runs.case.group)
            .column("kernel", |case| Some(case.runs.ours.first()?.kernel.name()))
            .column("threads", |case| Some(case.runs.ours.first()?.threads))
            .column("detail", |case| {
                case.runs.setting().detail || case.runs.case.task == Task::Detail
            })
            .column("samples", |case| case.runs.ours.len())
            .column("games_per_second", |case| rate(case))
            .column("rolls_per_second", |case| if_played(case, rate(case) * case.rolls_mean))
            .column("ns", |case| case.nanoseconds)
            .column("textbook_ns", |case| case.textbook)
            .column("dice_ns", |case| if_played(case, case.dice))
            .column("times_textbook", |case| case.times_textbook)
            .column("times_dice", |case| if_played(case, case.times_dice))
            .column("turns_mean", |case| case.turns_mean)
            .column("expected_turns_mean", |case| case.expected.turns_mean)
            .column("expected_is_exact", |case| case.expected.is_exact())
            .column("answer", |case| answer(case))
            .column("time_ratio", |case| Some(case.judgement?.ratio))
            .column("ratio_low", |case| Some(case.judgement?.interval?.0))
            .column("ratio_high", |case| Some(case.judgement?.interval?.1))
            .column("verdict", |case| case.judgement.map(verdict))
            .column("cpu", move |_| cpu.clone())
            .column("suite", |_| SUITE_VERSION)
            .column("version", |_| env!("CARGO_PKG_VERSION"))
            .build()
    }

    fn for_github(&self) -> Table<'_> {
        Table::of(self.figures)
            .column("name", |case| case.runs.case.name.as_str())
            .column("unit", |case| if_played(case, "games/s").unwrap_or("solutions/s"))
            .column("value", |case| rate(case))
            .column("range", |case| format!("± {:.0}", rate(case) * case.spread))
            .build()
    }

    /// The speeds and, beside a rival, the changes.
    fn summaries(&self) -> Vec<Table<'_>> {
        let played =
            |case: &Figures, text: String| if_played(case, text).unwrap_or(NO_FIGURE.into());
        let speeds = Table::of(self.figures)
            .column("case", |case| case.runs.case.name.as_str())
            .formatted("games/s", |case| abbreviated(rate(case)))
            .formatted("rolls/s", move |case| {
                played(case, abbreviated(rate(case) * case.rolls_mean))
            })
            .formatted("speed/textbook", move |case| {
                played(case, format!("{:.1}×", case.times_textbook))
            })
            .formatted("time/dice", move |case| played(case, format!("{:.1}×", case.times_dice)))
            .column("answer", |case| answer(case));
        let span = |(low, high)| format!("{} to {}", change(low), change(high));
        let changes =
            Table::of(self.figures.iter().filter_map(|case| Some((case, case.judgement?))))
                .column("case", |(case, _)| case.runs.case.name.as_str())
                .formatted("time", |(_, judgement)| change(judgement.ratio))
                .formatted("interval", move |(_, judgement)| {
                    judgement.interval.map_or("too few pairs".into(), span)
                })
                .column("verdict", |&(_, judgement)| verdict(judgement));
        let has_rival = self.figures.iter().any(|case| case.judgement.is_some());
        [speeds.build()].into_iter().chain(has_rival.then(|| changes.build())).collect()
    }

    fn conclusion(&self) -> String {
        let verdicts: Vec<_> =
            self.figures.iter().filter_map(|c| Some(c.judgement?.verdict)).collect();
        let limit = format!("{}%", (self.threshold * 1e6).round() / 1e4);
        match verdicts[..] {
            _ if self.figures.iter().any(|case| !case.is_right) => "a wrong answer".into(),
            [] => "every answer is right".into(),
            _ if verdicts.contains(&Verdict::Regression) => format!("a regression past {limit}"),
            _ if verdicts.contains(&Verdict::Inconclusive) => {
                format!("could not tell whether there is a regression past {limit}")
            }
            _ => format!("no regression past {limit}"),
        }
    }

    fn footnote(&self) -> String {
        let Some(setting) = self.figures.first().map(|case| case.runs.setting()) else {
            return String::new();
        };
        format!(
            "Result: {}. Suite {SUITE_VERSION} of ladders {} on {}, {} kernel; all cores are {}.",
            self.conclusion(),
            env!("CARGO_PKG_VERSION"),
            cpu_name(),
            setting.kernel,
            counted(setting.threads as u64, "thread"),
        )
    }
}

fn answer(case: &Figures) -> &'static str {
    if case.is_right { "right" } else { "wrong" }
}

fn verdict(judgement: Judgement) -> &'static str {
    match judgement.verdict {
        Verdict::Pass => "pass",
        Verdict::Regression => "regression",
        Verdict::Inconclusive => "inconclusive",
    }
}

fn change(ratio: f64) -> String {
    if ratio.is_finite() { format!("{:+.1}%", (ratio - 1.0) * 100.0) } else { NO_FIGURE.into() }
}

/// Games, or solutions, a second.
fn rate(case: &Figures) -> f64 {
    1e9 / case.nanoseconds
}

fn if_played<T>(case: &Figures, value: T) -> Option<T> {
    (case.runs.case.task != Task::Solve).then_some(value)
}
