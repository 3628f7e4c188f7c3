//! `ladders impact`.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::flags::{self, BoardFlags, EngineFlags, FormatFlag, RankFlags, RuleFlags, Seed};
use super::run::{go_on, progress_bar, watch_for_interrupts};
use super::{Console, Result, Status};
use crate::board::{MAX_SQUARES, Square};
use crate::layout::{Change, Edit, Effect, Impact, LayoutError, Length, Scan};
use crate::output::{Cell, Format, Ranking, Table, describe, margin, row, write_paragraph};
use crate::rules::Rule;
use crate::scenario::Setup;
use crate::text::{counted, percent, thousands};

const COLUMNS: [&str; 13] = [
    "from",
    "to",
    "kind",
    "change",
    "uses_mean",
    "turns_mean",
    "difference",
    "ci_low",
    "ci_high",
    "finish_share",
    "games",
    "effect",
    "contrary",
];
/// The rows of each group of additions that the terminal gets.
const SHOWN: usize = 5;

/// What each jump does to the game
#[derive(clap::Args)]
#[command(after_help = "\
Each board is solved exactly. Past the solver's reach, or when a scan is too
large to solve, boards are simulated and differences come with intervals.

Examples:
  ladders impact --players 1                the game without each of its jumps
  ladders impact --players 1 --add          every jump that could be added
  ladders impact board.csv --add --from 70-79 --sort difference:desc --top 5")]
pub struct Args {
    #[command(flatten)]
    board: BoardFlags,
    /// Try every jump that could be added, in place of removing each
    #[arg(long)]
    add: bool,
    /// Only jumps that start here, such as 80 or 70-79
    #[arg(long, value_name = "SQUARES", value_parser = squares)]
    from: Option<RangeInclusive<Square>>,
    /// Only jumps that end here
    #[arg(long, value_name = "SQUARES", value_parser = squares)]
    to: Option<RangeInclusive<Square>>,
    #[command(flatten)]
    rules: RuleFlags,
    /// Simulate even the boards that could be solved
    #[arg(long, help_heading = "Run")]
    simulate: bool,
    /// Games of each simulated board [default: 1k to 1M, fewer in a larger scan]
    #[arg(long, value_name = "N", value_parser = flags::games, help_heading = "Run")]
    games: Option<u64>,
    /// The seed of those games, or random
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Run")]
    seed: Seed,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    rank: RankFlags,
}

fn squares(text: &str) -> std::result::Result<RangeInclusive<Square>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let square = |text| flags::count_in(text, 1..=MAX_SQUARES.into()).ok().map(|s| s as Square);
    let range = square(first).zip(square(last)).filter(|(first, last)| first <= last);
    range
        .map(|(first, last)| first..=last)
        .ok_or("give a square or a rising range, such as 70-79".into())
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let ranking = args.rank.ranking(&COLUMNS)?;
    let rules = args.rules.rules()?;
    let setup = Setup::new(args.board.load(rules.chains, console)?, rules.clone())?;
    // An added jump can make a chain on a board that has none.
    let resets = setup.resets().iter().filter(|reset| !(args.add && reset.rule == Rule::Chains));
    flags::note_resets(resets, console);

    let edit = if args.add { Edit::Add } else { Edit::Remove };
    let all = || 1..=setup.board().size();
    let mut impact = Impact::new(setup.board().clone(), rules, edit)
        .starting_on(args.from.clone().unwrap_or_else(all))
        .ending_on(args.to.clone().unwrap_or_else(all))
        .simulate(args.simulate)
        .seed(args.seed.value)
        .threads(args.engine.threads())
        .kernel(args.engine.kernel);
    if let Some(games) = args.games {
        impact = impact.games(games);
    }
    let Some(scan) = watch(&impact, console)? else { return Ok(Status::Interrupted) };

    remark(&scan, &args, console);
    let is_ranked = ranking.column.is_some() || ranking.top.is_some();
    console.print(|out| match args.format.format {
        Format::Table => {
            write_paragraph(&describe(&setup), out)?;
            write_paragraph(&opening(&scan, args.seed.value), out)?;
            match edit {
                Edit::Add if !is_ranked => write_groups(&scan, out),
                _ => write_all(&scan, edit, ranking, out),
            }
        }
        format => {
            Table::new(COLUMNS, scan.changes.iter().map(cells)).ranked(ranking).write(format, out)
        }
    })?;
    Ok(Status::Done)
}

/// None if it is interrupted.
fn watch(impact: &Impact, console: &Console) -> Result<Option<Scan>> {
    watch_for_interrupts();
    let bar = progress_bar(console, 1, "boards");
    let scan = impact.run_with(|progress| {
        bar.set_length(progress.total.max(1));
        bar.set_position(progress.done);
        go_on()
    });
    match scan {
        Err(LayoutError::Cancelled) => Ok(None),
        scan => Ok(Some(scan?)),
    }
}

fn remark(scan: &Scan, args: &Args, console: &Console) {
    let lengths = || scan.changes.iter().map(|change| &change.length).chain([&scan.base]);
    let simulated = lengths().filter(|length| length.games.is_some()).count() as u64;
    if scan.changes.is_empty() {
        let among = if args.from.is_some() || args.to.is_some() { " on those squares" } else { "" };
        console.note(format!(
            "there is no jump to {}{among}",
            if args.add { "add" } else { "remove" }
        ));
    }
    if simulated == 0 && args.games.is_some() {
        console.note("--games has no effect, as every board was solved; --simulate plays them");
    } else if simulated > 0 && !args.simulate {
        console.note(format!(
            "simulated {}, as solving would take too much",
            counted(simulated, "board")
        ));
    }
    if simulated > 0 && args.seed.was_drawn {
        console.note(format!("drew --seed {}", args.seed.value));
    }
    if let Some(fault) = scan.base.fault() {
        console.warn(match fault {
            Effect::Unwinnable => "no game on this board can be won".into(),
            _ if scan.base.games.is_some() && scan.base.finish_share == 1.0 => {
                "games on this board can get stuck, though none that was played did".into()
            }
            _ if scan.base.games.is_some() => format!(
                "only {} of the games played on this board finished",
                percent(scan.base.finish_share)
            ),
            _ => format!("only {} of games on this board finish", percent(scan.base.finish_share)),
        });
    }
    if lengths().any(|length| length.turns_mean.is_some() && length.turns_se.is_none()) {
        console.warn("some means have no interval: games were capped, or fewer than 30 finished");
    }
}

fn cells(change: &Change) -> Vec<Cell> {
    row![
        change.jump.from,
        change.jump.to,
        change.jump.kind(),
        change.edit.name(),
        change.uses_mean,
        change.length.turns_mean,
        change.difference,
        change.interval.map(|interval| interval.low),
        change.interval.map(|interval| interval.high),
        change.length.finish_share,
        change.length.games,
        change.effect.name(),
        change.is_contrary(),
    ]
}

fn opening(scan: &Scan, seed: u64) -> String {
    let Length { turns_mean, finish_share, games, .. } = scan.base;
    let method = games
        .map_or("exact".into(), |games| format!("{} a board, seed {seed}", counted(games, "game")));
    match (turns_mean.map(|mean| Cell::from(mean).in_short()), scan.base.fault()) {
        (None, Some(Effect::Unwinnable)) => format!("As it is, no game finishes ({method})."),
        (None, _) => format!("As it is, none of the games played finished ({method})."),
        (Some(mean), Some(_)) if games.is_some() && finish_share == 1.0 => {
            format!("As it is, a finished game takes {mean} turns ({method}).")
        }
        (Some(mean), None) => format!("As it is, a game takes {mean} turns ({method})."),
        (Some(mean), Some(_)) => {
            format!(
                "As it is, {} of games finish, in {mean} turns ({method}).",
                percent(finish_share)
            )
        }
    }
}

fn write_all(scan: &Scan, edit: Edit, ranking: Ranking, out: &mut dyn Write) -> io::Result<()> {
    let cell = |change: &&Change, column| cells(change).swap_remove(column);
    let changes: Vec<&Change> = ranking.apply(scan.changes.iter(), cell).collect();
    let title = if edit == Edit::Add { "With one more jump" } else { "Without each jump" };
    write_group(title, &changes, Some(&scan.base), out)?;
    write_caveat(scan, out)
}

/// Thousands of additions are too many to read, so the terminal gets the first of each kind.
fn write_groups(scan: &Scan, out: &mut dyn Write) -> io::Result<()> {
    let having = |effect| scan.changes.iter().filter(move |change| change.effect == effect);
    let (shorter, longer) = (|| having(Effect::Shorter), || having(Effect::Longer).rev());
    let is_contrary = |change: &&Change| change.is_contrary();
    let is_stuck = scan.base.fault() == Some(Effect::Stuck);
    let groups: [(&str, Vec<&Change>); 10] = [
        ("Jumps that shorten the game", shorter().collect()),
        ("Jumps that lengthen it", longer().collect()),
        ("Snakes that shorten the game", shorter().filter(is_contrary).collect()),
        ("Ladders that lengthen the game", longer().filter(is_contrary).collect()),
        ("Jumps that change nothing", having(Effect::Same).collect()),
        ("Jumps with no clear effect", having(Effect::Unclear).collect()),
        ("Jumps that let every game finish", having(Effect::Mended).collect()),
        (
            if is_stuck {
                "Jumps with which games still get stuck"
            } else {
                "Jumps that let games get stuck"
            },
            having(Effect::Stuck).collect(),
        ),
        ("Jumps with which games are capped", having(Effect::Capped).collect()),
        ("Jumps with which the game is unwinnable", having(Effect::Unwinnable).collect()),
    ];
    let all = thousands(scan.changes.len() as u64);
    for (title, changes) in groups {
        let title = format!("{title}: {} of {all}", thousands(changes.len() as u64));
        write_group(&title, &changes[..changes.len().min(SHOWN)], None, out)?;
    }
    write_caveat(scan, out)?;
    if scan.changes.len() > SHOWN {
        writeln!(out, "\n--top N ranks them in one table, and --format csv lists them all.")?;
    }
    Ok(())
}

/// With the `base`, each row says what is remarkable about it.
fn write_group(
    title: &str,
    changes: &[&Change],
    base: Option<&Length>,
    out: &mut dyn Write,
) -> io::Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let some_unfinished = changes.iter().any(|change| change.length.fault().is_some());
    let rows = changes.iter().map(|change| {
        row![
            change.jump.from,
            change.jump.to,
            change.jump.kind(),
            change.uses_mean,
            change.length.turns_mean,
            change.difference,
            change.interval.map(margin),
            some_unfinished.then(|| percent(change.length.finish_share)),
            base.map(|base| note(change, base)),
        ]
    });
    writeln!(out, "\n{title}")?;
    let columns = ["from", "to", "kind", "uses", "turns", "difference", "±", "finish", "note"];
    Table::new(columns, rows).write(Format::Table, out)
}

fn note(change: &Change, base: &Length) -> &'static str {
    match change.effect {
        _ if change.is_contrary() && change.jump.is_ladder() => "ladder lengthens",
        _ if change.is_contrary() => "snake shortens",
        Effect::Stuck if change.length.finish_share == 1.0 => "can get stuck",
        effect if base.fault() == Some(effect) => "",
        Effect::Shorter | Effect::Longer => "",
        Effect::Same => "no effect",
        Effect::Mended => "all finish",
        effect => effect.name(),
    }
}

fn write_caveat(scan: &Scan, out: &mut dyn Write) -> io::Result<()> {
    let lengths = scan.changes.iter().map(|change| &change.length).chain([&scan.base]);
    if lengths.into_iter().any(|length| length.fault().is_some() && length.turns_mean.is_some()) {
        writeln!(out)?;
        write_paragraph(
            "Means are of finished games only, so where some games do not finish, a difference \
             cannot tell which board is quicker.",
            out,
        )?;
    }
    Ok(())
}
