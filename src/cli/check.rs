//! `ladders check`.

use std::io::{self, Write};

use ladders_engine::board::Square;
use ladders_engine::exact::{self, Check};
use ladders_engine::progress::Reporting;
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::text::{counted, printable};

use super::answer::{Answer, Columns, Conclusion, Error, Result, Status, columns};
use super::console::Console;
use super::flags::{self, BoardFlags, FormatFlag, RuleFlags};
use crate::table;
use crate::tabular::{Format, Table, write_paragraph};

/// Longer lists are cut short in the terminal; CSV and JSON have them whole.
const MOST_ITEMS: usize = 100;

/// Validate boards; report traps, unreachable squares and the shortest game
#[derive(clap::Args)]
#[command(after_help = "\
The answers are for one token. The exit code is 1 if it can reach a trap on any
board: a square from which it can never win.

Examples:
  ladders check board.csv
  ladders check --dice 2d6 --format json")]
pub struct Args {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    format: FormatFlag,
}

pub fn run<'a>(args: &'a Args, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let rules = args.rules.rules(console)?;
    let boards = args.board.as_list().load(rules.chains, console)?;
    let (is_alone, mut checks) = (boards.len() == 1, Vec::new());
    console.monitor.start("checking the board", 0);
    for board in boards {
        if console.monitor.is_cancelled() {
            return Err(Error::new("the check was cancelled"));
        }
        let name = board.name().to_owned();
        match Scenario::new(board, rules.clone()) {
            Ok(scenario) => checks.push((scenario.setup().clone(), exact::check(&scenario))),
            Err(error) if is_alone => return Err(error.into()),
            Err(error) if args.board.skips_invalid() => {
                console.warn(format!("{name} is left out: {error}"))
            }
            Err(error) => return Err(Error::new(format!("{name}: {error}"))),
        }
    }
    let (first, _) = checks.first().ok_or_else(|| Error::new("no board can be played"))?;
    flags::warn_of_resets(first.resets(), console);
    Ok(Box::new(Checks { checks, is_alone, format: args.format.format }))
}

struct Checks {
    /// There is at least one.
    checks: Vec<(Setup, Check)>,
    /// Whether only one board was given, so that the rows need no names.
    is_alone: bool,
    format: Format,
}

impl Checks {
    fn rows(&self) -> Table<'_> {
        if self.is_alone { table::of_check(&self.checks[0].1) } else { table_of_all(&self.checks) }
    }
}

impl Answer for Checks {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::Table => {
                for (index, (setup, check)) in self.checks.iter().enumerate() {
                    if index > 0 {
                        writeln!(out)?;
                    }
                    explain(setup, check, out)?;
                }
                Ok(())
            }
            Format::Csv => self.rows().write(Format::Csv, out),
            Format::Json if self.is_alone => {
                writeln!(out, "{}", serde_json::to_string(&self.checks[0].1)?)
            }
            Format::Json => {
                let mut lines = Vec::new();
                for (setup, check) in &self.checks {
                    let board = printable(setup.board().name());
                    lines.push(serde_json::to_string(&NamedCheck { board, check })?);
                }
                writeln!(out, "[\n  {}\n]", lines.join(",\n  "))
            }
        }
    }

    fn table(&mut self) -> Option<Columns> {
        Some(columns(self.rows()))
    }

    fn finish(self: Box<Self>) -> Result<Conclusion> {
        let can_get_stuck = self.checks.iter().any(|(_, check)| check.can_get_stuck);
        Ok(if can_get_stuck { Status::No } else { Status::Done }.into())
    }
}

#[derive(serde::Serialize)]
struct NamedCheck<'a> {
    board: String,
    #[serde(flatten)]
    check: &'a Check,
}

/// The row of each board, after its name.
fn table_of_all(checks: &[(Setup, Check)]) -> Table<'_> {
    let row = |check| table::of_check(check).into_rows().flatten().collect::<Vec<_>>();
    let rows = checks.iter().map(move |(setup, check)| (setup.board().name(), row(check)));
    let mut all = Table::of(rows).column("board", |&(name, _)| name);
    for (index, column) in table::of_check(&checks[0].1).columns().iter().enumerate() {
        all = all.column(column.name(), move |(_, cells)| cells[index].clone());
    }
    all.build()
}

fn explain(setup: &Setup, check: &Check, out: &mut dyn Write) -> io::Result<()> {
    let (board, rules) = (setup.board(), setup.rules());
    let ladders = board.jumps().iter().filter(|jump| jump.is_ladder()).count();
    let verdict = match (check.winnable, check.can_get_stuck) {
        (false, _) => "it is unwinnable",
        (true, true) => "a token can get stuck",
        (true, false) => "a token can always win",
    };
    let mut lines = vec![
        format!(
            "{} is a valid board: {}, {} and {}.",
            board.name(),
            counted(board.size().into(), "square"),
            counted(ladders as u64, "ladder"),
            counted((board.jumps().len() - ladders) as u64, "snake"),
        ),
        format!("With {} and end {}, {verdict}.", rules.dice, rules.end.name()),
        String::new(),
    ];
    let layout = board.layout();
    lines.extend(layout.goal.map(|goal| format!("Goal: {goal}")));
    if !layout.miss_turns.is_empty() {
        let miss = |&(square, turns): &(Square, u32)| {
            format!("{square} ({})", counted(turns.into(), "turn"))
        };
        lines.push(format!("Miss turns: {}", listed(layout.miss_turns.iter().map(miss))));
    }
    if !layout.roll_again.is_empty() {
        lines.push(format!("Roll again: {}", in_ranges(&layout.roll_again)));
    }
    lines.extend([
        format!("Traps: {}", in_ranges(&check.traps)),
        format!("Unreachable squares: {}", in_ranges(&check.unreachable)),
    ]);
    if let Some(rolls) = check.fewest_rolls {
        let route = listed(check.route.iter().map(u32::to_string));
        lines.push(format!("Shortest game: {} ({route})", counted(rolls, "roll")));
    }
    lines.iter().try_for_each(|line| write_paragraph(line, out))
}

/// `1, 16-20`.
fn in_ranges(squares: &[Square]) -> String {
    listed(squares.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    }))
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.take(MOST_ITEMS + 1).collect();
    if let Some(last) = items.get_mut(MOST_ITEMS) {
        *last = "and more, which --format json lists".into();
    }
    if items.is_empty() { "none".into() } else { items.join(", ") }
}
