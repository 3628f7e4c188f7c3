//! A benchmark's figures for the terminal, CSV, github-action-benchmark and a pull request.

use std::io::{self, Write};
use std::time::SystemTime;

use ladders_engine::simulate::cpu_name;
use ladders_engine::text::{NO_FIGURE, abbreviated, counted};

use super::cases::{SUITE_VERSION, Task};
use super::rounds::{Measured, Speed};
use super::sample::{Sample, Setting};
use super::verdict::SpeedVerdict;
use crate::tabular::{Cell, Format, Table, write_paragraph};

pub const HEADING: &str = "### ladders bench";

pub struct BenchReport<'a> {
    pub cases: &'a [Measured],
    /// The cases that the rival lacks.
    pub left_out: &'a [String],
    pub setting: Setting,
    pub threshold: f64,
    pub began: SystemTime,
    pub label: Option<&'a str>,
}

struct SampleRow<'a> {
    case: &'a str,
    binary: &'static str,
    number: u64,
    sample: &'a Sample,
}

impl BenchReport<'_> {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Csv => self.in_full().write(format, out),
            Format::Json => self.for_github().write(format, out),
            Format::Table => {
                for table in [Some(self.speeds()), self.changes()].into_iter().flatten() {
                    table.write(format, out)?;
                    writeln!(out)?;
                }
                write_paragraph(&self.footnote(), out)
            }
        }
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{HEADING}: {}\n", self.conclusion())?;
        for table in [self.changes(), Some(self.speeds())].into_iter().flatten() {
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
        let mut rows = Vec::new();
        for case in self.cases {
            for (binary, samples) in [("this", &case.ours), ("other", &case.theirs)] {
                for (sample, number) in samples.iter().zip(1..) {
                    rows.push(SampleRow { case: &case.case.name, binary, number, sample });
                }
            }
        }
        Table::of(rows)
            .column("case", |row| row.case)
            .column("binary", |row| row.binary)
            .column("sample", |row| row.number)
            .column("ns", |row| row.sample.nanoseconds)
            .column("textbook_ns", |row| row.sample.textbook)
            .column("dice_ns", |row| row.sample.dice)
            .column("turns_mean", |row| row.sample.turns_mean)
            .column("cpu_ns", |row| row.sample.cpu_nanoseconds)
            .column("waited", |row| row.sample.waited)
            .build()
    }

    fn in_full(&self) -> Table<'_> {
        let cpu = cpu_name();
        let date = humantime::format_rfc3339_seconds(self.began.max(SystemTime::UNIX_EPOCH));
        Table::of(self.cases)
            .column("case", |case| case.case.name.as_str())
            .column("group", |case| case.case.group)
            .column("kernel", |case| Some(case.ours.first()?.kernel.name()))
            .column("threads", |case| Some(case.ours.first()?.threads))
            .column("detail", |case| self.setting.detail || case.case.task == Task::Detail)
            .column("samples", |case| case.ours.len())
            .column("games_per_second", |case| Some(case.speed()?.rate()))
            .column("rolls_per_second", |case| case.speed()?.rolls_per_second)
            .column("ns", |case| Some(case.speed()?.nanoseconds))
            .column("textbook_ns", |case| Some(case.speed()?.textbook))
            .column("dice_ns", |case| case.speed()?.dice)
            .column("times_textbook", |case| Some(case.speed()?.times_textbook))
            .column("times_dice", |case| case.speed()?.times_dice)
            .column("turns_mean", |case| case.turns_mean())
            .column("expected_turns_mean", |case| case.expected.turns_mean)
            .column("expected_is_exact", |case| case.expected.is_exact())
            .column("answer", |case| answer(case))
            .column("time_ratio", |case| case.judgement?.ratio)
            .column("ratio_low", |case| Some(case.judgement?.interval?.0))
            .column("ratio_high", |case| Some(case.judgement?.interval?.1))
            .column("verdict", |case| Some(case.verdict()?.name()))
            .column("cpu", move |_| cpu.clone())
            .column("suite", |_| SUITE_VERSION)
            .column("version", |_| env!("CARGO_PKG_VERSION"))
            .column("date", move |_| date.to_string())
            .column("label", |_| self.label)
            .build()
    }

    /// A case that was not timed has no entry, and so leaves a gap in a chart.
    fn for_github(&self) -> Table<'_> {
        let unit = |task| if task == Task::Solve { "solutions/s" } else { "games/s" };
        Table::of(self.cases.iter().filter_map(|case| Some((&case.case, case.speed()?))))
            .column("name", |(case, _)| case.name.as_str())
            .column("unit", move |(case, _)| unit(case.task))
            .column("value", |(_, speed)| speed.rate())
            .column("range", |(_, speed)| format!("± {:.0}", speed.rate() * speed.spread))
            .build()
    }

    fn speeds(&self) -> Table<'_> {
        let rate = |rate: Option<f64>| rate.map_or(NO_FIGURE.into(), abbreviated);
        let times = |ratio: Option<f64>| ratio.map_or(NO_FIGURE.into(), |r| format!("{r:.1}×"));
        let of_games = |case: &Measured| case.speed().filter(|_| case.case.task != Task::Solve);
        Table::of(self.cases)
            .column("case", |case| case.case.name.as_str())
            .formatted("games/s", move |case| rate(case.speed().map(Speed::rate)))
            .formatted("rolls/s", move |case| rate(of_games(case).and_then(|s| s.rolls_per_second)))
            .formatted("speed/textbook", move |case| {
                times(of_games(case).map(|s| s.times_textbook))
            })
            .formatted("time/dice", move |case| times(of_games(case).and_then(|s| s.times_dice)))
            .column("answer", |case| answer(case))
            .build()
    }

    /// None without a rival.
    fn changes(&self) -> Option<Table<'_>> {
        let judged = self.cases.iter().map(|case| Some((&case.case, case.judgement?)));
        let table = Table::of(judged.collect::<Option<Vec<_>>>()?)
            .column("case", |(case, _)| case.name.as_str())
            .formatted("time", |(_, judgement)| judgement.ratio.map_or(NO_FIGURE.into(), change))
            .formatted("interval", |(_, judgement)| match judgement.interval {
                Some((low, high)) => format!("{} to {}", change(low), change(high)),
                None => "too few pairs".into(),
            })
            .column("verdict", |(_, judgement)| judgement.verdict.name());
        Some(table.build())
    }

    fn conclusion(&self) -> String {
        let has = |verdict| self.cases.iter().any(|case| case.verdict() == Some(verdict));
        let limit = format!("{}%", (self.threshold * 1e6).round() / 1e4);
        if !self.cases.iter().all(Measured::is_right) {
            "a wrong answer".into()
        } else if has(SpeedVerdict::Regression) {
            format!("a regression past {limit}")
        } else if has(SpeedVerdict::Inconclusive) {
            format!("could not tell whether there is a regression past {limit}")
        } else if has(SpeedVerdict::Pass) {
            format!("no regression past {limit}")
        } else {
            "every answer is right".into()
        }
    }

    fn footnote(&self) -> String {
        let mut text = format!("Result: {}.", self.conclusion());
        if !self.left_out.is_empty() {
            let names = self.left_out.join(", ");
            text += &format!(" Not compared, as the other side has no such case: {names}.");
        }
        let untimed = self.cases.iter().filter(|case| case.speed().is_none());
        let untimed: Vec<&str> = untimed.map(|case| case.case.name.as_str()).collect();
        if !untimed.is_empty() {
            text += &format!(" The machine was too busy to time {}.", untimed.join(", "));
        }
        text + &format!(
            " Suite {SUITE_VERSION} of ladders {} on {}, {} kernel; all cores are {}.",
            env!("CARGO_PKG_VERSION"),
            cpu_name(),
            self.setting.kernel,
            counted(self.setting.threads as u64, "thread"),
        )
    }
}

fn answer(case: &Measured) -> &'static str {
    if case.is_right() { "right" } else { "wrong" }
}

fn change(ratio: f64) -> String {
    format!("{:+.1}%", (ratio - 1.0) * 100.0)
}
