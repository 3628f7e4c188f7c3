//! `ladders play`.

use super::flags::{self, BoardFlags, FormatFlag, RuleFlags, Seed};
use super::run::MONITOR;
use super::{Console, Error, Result, Status};
use crate::dice::Roll;
use crate::game::Position;
use crate::output::{Format, describe, write_paragraph};
use crate::rules::Again;
use crate::scenario::{Outcome, Scenario};
use crate::simulate::replay;
use crate::table;
use crate::text::counted;

/// Play one game, roll by roll
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders play --seed 7 --game 123456      that game of `simulate --seed 7`
  ladders play --players 1 --rolls 4,6,6,2,6,6,4
  ladders play --dice 2d6 --again doubles --rolls 3+3,2+5 --format csv")]
pub struct Args {
    #[command(flatten)]
    board: BoardFlags,
    /// Play these rolls, such as 3,4,6, or 3+3,2+5 for two dice
    #[arg(long, value_name = "ROLLS", conflicts_with_all = ["seed", "game"])]
    rolls: Option<String>,
    /// The seed of the simulation, or random
    #[arg(long, value_name = "N", default_value = "1")]
    seed: Seed,
    /// Which game of the simulation to play, from 1
    #[arg(long, value_name = "K", value_parser = flags::games, default_value = "1")]
    game: u64,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    format: FormatFlag,
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let scenario = flags::scenario(&args.board, &args.rules, console)?;
    if args.seed.was_drawn {
        console.note(format!("drew --seed {}", args.seed.value));
    }
    MONITOR.start("playing up to the game", 0);
    let (rolls, origin) = match &args.rolls {
        Some(script) => (read_script(script, &scenario)?, "Scripted rolls".into()),
        None => (
            replay(&scenario, args.seed.value, args.game)?,
            format!("Game {} of seed {}", args.game, args.seed.value),
        ),
    };

    let mut position = Position::new(&scenario);
    console.print(|out| {
        let table = table::of_game(&scenario, &mut position, rolls);
        if args.format.format != Format::Table {
            return table.write(args.format.format, out);
        }
        write_paragraph(&describe(scenario.setup()), out)?;
        writeln!(out, "{origin}\n")?;
        table.write(Format::Table, out)?;
        writeln!(out)?;
        write_paragraph(&ending(&position, &scenario), out)
    })?;
    Ok(Status::Done)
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
        (Some(seat), _) => return format!("Seat {seat} wins after {length}."),
        (_, Some(Outcome::Stuck)) => "Stuck: nobody can win",
        (_, Some(Outcome::Capped)) => "Capped: nobody has won",
        _ => "Nobody has won yet",
    };
    format!("{verdict} after {length}. Squares by seat: {}.", squares.join(", "))
}

fn read_script(script: &str, scenario: &Scenario) -> Result<Vec<Roll>> {
    let rolls = script.split(',').zip(1..).map(|(text, number): (_, u64)| {
        read_roll(text, scenario).map_err(|reason| {
            let text: String = text.chars().take(60).collect();
            Error::new(format!("--rolls: roll {number}, {text:?}: {reason}"))
        })
    });
    rolls.collect()
}

/// Each die's face, or the total alone where no rule asks whether the dice are alike.
fn read_roll(text: &str, scenario: &Scenario) -> std::result::Result<Roll, String> {
    let dice = &scenario.rules().dice;
    let values: Option<Vec<u32>> = text.split('+').map(|die| die.trim().parse().ok()).collect();
    let values = values.ok_or("write rolls like 3,4,6, or 3+3,2+5 for two dice")?;
    if let [total] = values[..] {
        let mut rolls = scenario.rolls().iter().filter(|roll| roll.total == total);
        let roll = *rolls.next().ok_or(format!("{dice} cannot make {total}"))?;
        if rolls.next().is_some() && scenario.rules().again == Again::Doubles {
            return Err("that may or may not be doubles; give each die, as in 3+3".into());
        }
        return Ok(roll);
    }
    if values.len() != dice.count() as usize {
        return Err(format!("{dice} takes {} a roll", counted(dice.count().into(), "value")));
    }
    match values.iter().find(|&&value| dice.faces().iter().all(|face| face.value != value)) {
        Some(value) => Err(format!("no die of {dice} shows {value}")),
        None => Ok(Roll::of(&values)),
    }
}
