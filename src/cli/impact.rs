//! `ladders impact`.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use ladders_engine::board::{MAX_SQUARES, Square};
use ladders_engine::rules::Rule;
use ladders_engine::scenario::Setup;

use super::answer::{Answer, Columns, Result, columns};
use super::console::Console;
use super::flags::{
    self, BoardFlags, EngineFlags, FormatFlag, RankFlags, RuleFlags, Seed, TimeFlags,
};
use crate::analysis::Request;
use crate::layout::{Edit, Impact, Scan};
use crate::tabular::{Format, Order};

/// What each jump does to the game
#[derive(clap::Args)]
#[command(after_help = "\
Each board is solved exactly. Past the solver's reach, or when a scan is too
large to solve, boards are simulated and differences come with intervals.

Examples:
  ladders impact --players 1                the game without each of its jumps
  ladders impact --players 1 --add          every jump that could be added
  ladders impact board.csv --add --from 70-79 --sort difference:desc --top 5
  ladders impact --measure within_share --within 15rounds")]
pub struct Args {
    #[command(flatten)]
    board: BoardFlags,
    /// Try every jump that could be added, in place of removing each
    #[arg(long)]
    add: bool,
    /// Only jumps that start here, such as 80 or 70-79
    #[arg(long, value_name = "SQUARES", value_parser = squares)]
    from: Option<RangeInclusive<Square>>,
    /// Only jumps that end here; 0 is back to the start
    #[arg(long, value_name = "SQUARES", value_parser = squares)]
    to: Option<RangeInclusive<Square>>,
    #[command(flatten)]
    rules: RuleFlags,
    /// Give the differences in this column, such as within_share or stranded_share [default:
    /// turns_mean]
    #[arg(long, alias = "by", value_name = "COLUMN", help_heading = "Measures")]
    measure: Option<String>,
    #[command(flatten)]
    time: TimeFlags,
    /// Simulate even the boards that could be solved
    #[arg(long, help_heading = "Run")]
    simulate: bool,
    /// Play every simulated board with the same throws, which narrows the intervals
    #[arg(long, help_heading = "Run")]
    paired: bool,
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
    let square = |text| flags::count_in(text, 0..=MAX_SQUARES.into()).ok().map(|s| s as Square);
    let range = square(first).zip(square(last)).filter(|(first, last)| first <= last);
    range
        .map(|(first, last)| first..=last)
        .ok_or("give a square or a rising range, such as 70-79".into())
}

pub fn run<'a>(args: &'a Args, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let rules = args.rules.rules(console)?;
    let setup = Setup::new(args.board.load(rules.chains, console)?, rules.clone())?;
    // An added jump can make a chain on a board that has none.
    let resets = setup.resets().iter().filter(|reset| !(args.add && reset.rule == Rule::Chains));
    flags::warn_of_resets(resets, console);

    let edit = if args.add { Edit::Add } else { Edit::Remove };
    let mut impact = Impact::new(setup.board().clone(), rules, edit)
        .simulate(args.simulate)
        .paired(args.paired)
        .seed(args.seed.value)
        .threads(args.engine.threads())
        .kernel(args.engine.kernel);
    if let Some(from) = args.from.clone() {
        impact = impact.starting_on(from);
    }
    if let Some(to) = args.to.clone() {
        impact = impact.ending_on(to);
    }
    if let Some(games) = args.games {
        impact = impact.games(games);
    }
    let mut asked = Request::new(Vec::new());
    args.time.add_to(&mut asked);
    match &args.measure {
        Some(column) => impact = impact.measure(column, asked),
        None if asked.within.is_some() || asked.roll_seconds.is_some() => console.note(
            "--within and --roll-seconds have no effect without --measure, such as --measure \
             within_share",
        ),
        None => {}
    }
    let order = Order::new(&impact.empty_table()?, args.rank.sort.as_deref(), args.rank.top)?;
    let scan = impact.run_with(console.monitor)?;

    for note in impact.notes(&scan) {
        console.note(note);
    }
    if scan.simulated_boards() > 0 && args.seed.was_drawn {
        console.note(format!("drew --seed {}", args.seed.value));
    }
    for warning in scan.warnings() {
        console.warn(warning);
    }
    Ok(Box::new(ImpactAnswer { scan, order, format: args.format.format }))
}

struct ImpactAnswer {
    scan: Scan,
    order: Order,
    format: Format,
}

impl Answer for ImpactAnswer {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.format != Format::Table {
            return self.scan.table_in(&self.order).write(self.format, out);
        }
        self.scan.write(&self.order, out)
    }

    fn table(&mut self) -> Option<Columns> {
        Some(columns(self.scan.table_in(&self.order)))
    }
}
