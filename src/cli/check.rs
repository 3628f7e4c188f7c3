//! `ladders check`.

use std::io::{self, Write};

use super::flags::{self, BoardFlags, FormatFlag, RuleFlags};
use super::run::MONITOR;
use super::{Console, Result, Status};
use crate::board::Square;
use crate::exact::{self, Check};
use crate::output::{Format, write_paragraph};
use crate::scenario::Scenario;
use crate::table;
use crate::text::counted;

/// Longer lists are cut short in the terminal; CSV and JSON have them whole.
const MOST_ITEMS: usize = 100;

/// Validate a board; report traps, unreachable squares and the shortest game
#[derive(clap::Args)]
#[command(after_help = "\
The answers are for one token. The exit code is 1 if it can reach a trap: a
square from which it can never win.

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

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let scenario = flags::scenario(&args.board, &args.rules, console)?;
    MONITOR.start("checking the board", 0);
    let check = exact::check(&scenario);
    console.print(|out| match args.format.format {
        Format::Table => explain(&scenario, &check, out),
        Format::Csv => table::of_check(&check).write(Format::Csv, out),
        Format::Json => writeln!(out, "{}", serde_json::to_string(&check)?),
    })?;
    Ok(if check.can_get_stuck { Status::No } else { Status::Done })
}

fn explain(scenario: &Scenario, check: &Check, out: &mut dyn Write) -> io::Result<()> {
    let (board, rules) = (scenario.board(), scenario.rules());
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
