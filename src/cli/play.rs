//! `ladders play`.

use std::io::{self, Write};

use ladders_engine::dice::Throw;
use ladders_engine::game::Position;
use ladders_engine::progress::Reporting;
use ladders_engine::scenario::{Outcome, Scenario};
use ladders_engine::simulate::{read_script, replay_paired, replay_throws};
use ladders_engine::text::counted;

use super::answer::{Answer, Columns, Result, columns};
use super::console::Console;
use super::flags::{self, BoardFlags, FormatFlag, RuleFlags, Seed};
use crate::output::describe;
use crate::table;
use crate::tabular::{Format, write_paragraph};

/// Play one game, roll by roll
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders play --seed 7 --game 123456      that game of `simulate --seed 7`
  ladders play --players 1 --rolls 4,6,6,2,6,6,4
  ladders play --dice 2d6 --again doubles --rolls 3+3,2+5 --format csv
  ladders play --ladder-chance 0.5 --rolls 4:no,4")]
pub struct Args {
    #[command(flatten)]
    board: BoardFlags,
    /// Play these rolls, such as 3,4,6, or 3+3,2+5 for two dice; 4:no if chance does not take
    /// the jump
    #[arg(long, value_name = "ROLLS", conflicts_with_all = ["seed", "game", "paired"])]
    rolls: Option<String>,
    /// The seed of the simulation, or random
    #[arg(long, value_name = "N", default_value = "1")]
    seed: Seed,
    /// Which game of the simulation to play, from 1
    #[arg(long, value_name = "K", value_parser = flags::games, default_value = "1")]
    game: u64,
    /// Play that game of a run with --paired
    #[arg(long)]
    paired: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    format: FormatFlag,
}

pub fn run<'a>(args: &'a Args, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let scenario = flags::scenario(&args.board, &args.rules, console)?;
    if args.seed.was_drawn {
        console.note(format!("drew --seed {}", args.seed.value));
    }
    console.monitor.start("playing up to the game", 0);
    let (throws, origin) = match &args.rolls {
        Some(script) => (read_script(&scenario, script)?, "Scripted rolls".into()),
        None if args.paired => (
            replay_paired(&scenario, args.seed.value, args.game)?,
            format!("Paired game {} of seed {}", args.game, args.seed.value),
        ),
        None => (
            replay_throws(&scenario, args.seed.value, args.game)?,
            format!("Game {} of seed {}", args.game, args.seed.value),
        ),
    };
    Ok(Box::new(OneGame { scenario, throws, origin, format: args.format.format }))
}

struct OneGame {
    scenario: Scenario,
    /// They may be many, so they are taken by the first table that is made of them.
    throws: Vec<Throw>,
    /// Where the throws come from, in words.
    origin: String,
    format: Format,
}

impl Answer for OneGame {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut position = Position::new(&self.scenario);
        let table = table::of_game(&self.scenario, &mut position, std::mem::take(&mut self.throws));
        if self.format != Format::Table {
            return table.write(self.format, out);
        }
        write_paragraph(&describe(self.scenario.setup()), out)?;
        writeln!(out, "{}\n", self.origin)?;
        table.write(Format::Table, out)?;
        writeln!(out)?;
        write_paragraph(&ending(&position, &self.scenario), out)
    }

    fn table(&mut self) -> Option<Columns> {
        let (mut position, throws) =
            (Position::new(&self.scenario), std::mem::take(&mut self.throws));
        Some(columns(table::of_game(&self.scenario, &mut position, throws)))
    }
}

fn ending(position: &Position, scenario: &Scenario) -> String {
    let length = format!(
        "{}, {} and {}",
        counted(position.turns(), "turn"),
        counted(position.rolls(), "roll"),
        counted(position.stalls(), "stall")
    );
    let squares: Vec<String> = position.squares().iter().map(u32::to_string).collect();
    let verdict = match (position.winner(), position.outcome(scenario)) {
        (Some(seat), _) if scenario.rules().finisher_count() == 1 => {
            return format!("Seat {seat} wins after {length}.");
        }
        (Some(seat), Some(Outcome::Finished)) => format!("Seat {seat} wins, and the game ends"),
        (Some(seat), Some(Outcome::Stuck)) => {
            format!("Stuck: seat {seat} was first home, but too few can follow")
        }
        (Some(seat), Some(Outcome::Capped)) => {
            format!("Capped: seat {seat} was first home, but too few are")
        }
        (Some(seat), _) => format!("Seat {seat} was first home, and the game goes on"),
        (None, Some(Outcome::Stuck)) if scenario.rules().finisher_count() > 1 => {
            "Stuck: too few can get home".into()
        }
        (None, Some(Outcome::Stuck)) => "Stuck: nobody can win".into(),
        (None, Some(Outcome::Capped)) => "Capped: nobody has won".into(),
        (None, _) => "Nobody has won yet".into(),
    };
    format!("{verdict} after {length}. Squares by seat: {}.", squares.join(", "))
}
