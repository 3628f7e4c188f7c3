//! A benchmark's figures for the terminal, CSV, github-action-benchmark and a pull request.

use std::io::{self, Write};

use crate::bench::{Figures, Judgement, SUITE_VERSION, Verdict};
use crate::output::{Cell, Format, Table, counted, row, write_paragraph};
use crate::simulate::cpu_name;

pub const HEADING: &str = "### ladders bench";

pub struct Report<'a> {
    pub figures: &'a [Figures],
    pub threshold: f64,
}

/// A heading and rows of text.
type Sheet = (Vec<&'static str>, Vec<Vec<String>>);

impl Report<'_> {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Csv => self.in_full().write(format, out),
            Format::Json => self.for_github().write(format, out),
            Format::Table => {
                for (columns, rows) in self.sheets() {
                    let rows =
                        rows.into_iter().map(|row| row.into_iter().map(Cell::from).collect());
                    Table::new(columns, rows).write(format, out)?;
                    writeln!(out)?;
                }
                write_paragraph(&self.footnote(), out)
            }
        }
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{HEADING}: {}\n", self.conclusion())?;
        for (columns, rows) in self.sheets().into_iter().rev() {
            writeln!(out, "| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()))?;
            rows.iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))?;
            writeln!(out)?;
        }
        writeln!(out, "{}", self.footnote())
    }

    pub fn samples(&self) -> Table<'_> {
        let rows = self.figures.iter().flat_map(|case| {
            let runs = &case.runs;
            [("this", &runs.ours), ("other", &runs.theirs)].into_iter().flat_map(
                |(binary, samples)| {
                    let name = runs.case.name.as_str();
                    samples.iter().zip(1_u64..).map(move |(s, number)| {
                        row![name, binary, number, s.nanoseconds, s.textbook, s.dice, s.turns_mean]
                    })
                },
            )
        });
        Table::new("case binary sample ns textbook_ns dice_ns turns_mean".split(' '), rows)
    }

    fn in_full(&self) -> Table<'_> {
        const COLUMNS: &str = "case group kernel threads detail samples games_per_second \
            rolls_per_second ns textbook_ns dice_ns times_textbook times_dice turns_mean \
            expected_turns_mean expected_is_exact answer time_ratio ratio_low ratio_high verdict \
            cpu suite version";
        let cpu = cpu_name();
        let rows = self.figures.iter().map(move |case| {
            let (runs, interval) = (&case.runs, case.judgement.and_then(|j| j.interval));
            let first = runs.ours.first();
            row![
                runs.case.name.as_str(),
                runs.case.group,
                first.map(|sample| sample.kernel.name()),
                first.map(|sample| sample.threads as u64),
                runs.setting().detail,
                runs.ours.len() as u64,
                1e9 / case.nanoseconds,
                1e9 / case.nanoseconds * case.rolls_mean,
                case.nanoseconds,
                case.textbook,
                case.dice,
                case.times_textbook,
                case.times_dice,
                case.turns_mean,
                case.expected.turns_mean,
                case.expected.is_exact(),
                answer(case),
                case.judgement.map(|judgement| judgement.ratio),
                interval.map(|interval| interval.0),
                interval.map(|interval| interval.1),
                case.judgement.map(verdict),
                cpu.as_str(),
                u64::from(SUITE_VERSION),
                env!("CARGO_PKG_VERSION"),
            ]
        });
        Table::new(COLUMNS.split_whitespace(), rows)
    }

    fn for_github(&self) -> Table<'_> {
        let rows = self.figures.iter().map(|case| {
            let rate = 1e9 / case.nanoseconds;
            row![
                case.runs.case.name.as_str(),
                "games/s",
                rate,
                format!("± {:.0}", rate * case.spread)
            ]
        });
        Table::new(["name", "unit", "value", "range"], rows)
    }

    fn sheets(&self) -> Vec<Sheet> {
        let speeds = self.figures.iter().map(|case| {
            vec![
                case.runs.case.name.clone(),
                rate(1e9 / case.nanoseconds),
                rate(1e9 / case.nanoseconds * case.rolls_mean),
                format!("{:.1}×", case.times_textbook),
                format!("{:.1}×", case.times_dice),
                answer(case).into(),
            ]
        });
        let columns = vec!["case", "games/s", "rolls/s", "speed/textbook", "time/dice", "answer"];
        let changes = self.figures.iter().filter_map(|case| {
            let judgement = case.judgement?;
            let span = judgement.interval.map(|(low, high)| change(low) + " to " + &change(high));
            Some(vec![
                case.runs.case.name.clone(),
                change(judgement.ratio),
                span.unwrap_or("too few pairs".into()),
                verdict(judgement).into(),
            ])
        });
        let sheets = [
            (columns, speeds.collect()),
            (vec!["case", "time", "interval", "verdict"], changes.collect()),
        ];
        sheets.into_iter().filter(|sheet: &Sheet| !sheet.1.is_empty()).collect()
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
    if ratio.is_finite() { format!("{:+.1}%", (ratio - 1.0) * 100.0) } else { "-".into() }
}

fn rate(each_second: f64) -> String {
    let units = [(1e9, "B"), (1e6, "M"), (1e3, "k")];
    let (unit, letter) = units.into_iter().find(|unit| each_second >= unit.0).unwrap_or((1.0, ""));
    format!("{:.1}{letter}", each_second / unit)
}
