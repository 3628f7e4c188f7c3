//! `ladders design`.

use indicatif::ProgressStyle;

use super::flags::{self, RuleFlags, Seed, ThreadFlags};
use super::run::{go_on, progress_bar, watch_for_interrupts};
use super::{Console, Error, Result, Status};
use crate::board::{Board, Jump, MAX_SQUARES};
use crate::input::to_toml;
use crate::layout::{Closest, Design, Designed, Ending, Jumps};
use crate::rules::{Rule, Rules};
use crate::scenario::Setup;
use crate::text::{counted, thousands};

/// With no count of jumps, a board has one for this many squares, as printed boards do.
const SQUARES_A_JUMP: u32 = 5;

/// Search for a board with a given length
#[derive(clap::Args)]
#[command(after_help = "\
The board is printed as TOML. It has no chain, and no trap that a token can
reach. If none is found, the closest is printed and the exit code is 1.

Examples:
  ladders design --size 64 --jumps 12 --turns 40 > board.toml
  ladders design --players 1 --snakes 10 --ladders 9 --turns 30 --sd 12
  ladders design --players 1 --jumps 10 --turns 66.978705 --tolerance 5e-7")]
pub struct Args {
    /// The mean turns of a game, all seats together
    #[arg(long, value_name = "MEAN", value_parser = flags::positive)]
    turns: f64,
    /// Their standard deviation
    #[arg(long, value_name = "SD", value_parser = flags::positive)]
    sd: Option<f64>,
    /// How many turns each may be off [default: 0.01, or MEAN/10,000 if more]
    #[arg(long, value_name = "T", value_parser = flags::positive)]
    tolerance: Option<f64>,
    /// The squares of the board
    #[arg(long, value_name = "N", value_parser = flags::size, default_value = "100")]
    size: u32,
    /// Snakes and ladders together [default: one for every 5 squares]
    #[arg(long, value_name = "J", value_parser = jumps)]
    jumps: Option<u32>,
    /// Exactly this many snakes
    #[arg(long, value_name = "S", value_parser = jumps)]
    snakes: Option<u32>,
    /// Exactly this many ladders
    #[arg(long, value_name = "L", value_parser = jumps)]
    ladders: Option<u32>,
    /// The board's name
    #[arg(long, default_value = "designed")]
    name: String,
    #[command(flatten)]
    rules: RuleFlags,
    /// Each seed gives another board; random draws one
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Run")]
    seed: Seed,
    /// Give up after this many steps of arithmetic [default: 30B, or more for rules that are
    /// costly to solve]
    #[arg(long, value_name = "STEPS", value_parser = flags::count, help_heading = "Run")]
    budget: Option<u64>,
    #[command(flatten)]
    threads: ThreadFlags,
}

fn jumps(text: &str) -> std::result::Result<u32, String> {
    Ok(flags::count_in(text, 0..=u64::from(MAX_SQUARES) - 1)? as u32)
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    let rules = args.rules.rules()?;
    let empty = Setup::new(Board::new(args.size, [] as [Jump; 0])?, rules.clone())?;
    flags::note_resets(empty.resets(), console);
    let jumps = args.jumps(console)?;
    let mut design = Design::new(args.size, jumps, rules.clone(), args.turns)
        .seed(args.seed.value)
        .threads(args.threads.count());
    design = args.sd.into_iter().fold(design, Design::sd);
    design = args.tolerance.into_iter().fold(design, Design::tolerance);
    design = args.budget.into_iter().fold(design, Design::budget);
    if args.seed.was_drawn {
        console.note(format!("drew --seed {}", args.seed.value));
    }

    let designed = watch(&design, console)?;
    if let Some(closest) = &designed.closest {
        let command = args.command(jumps, &rules);
        let cut_short = if designed.ending == Ending::Cancelled { ", interrupted" } else { "" };
        let board = closest.board.clone().named(&args.name).with_about(&figures(closest));
        let board = board.with_source(&format!("{command}{cut_short}"));
        console.print(|out| out.write_all(to_toml(&board).as_bytes()))?;
    }
    Ok(conclude(&designed, console))
}

fn watch(design: &Design, console: &Console) -> Result<Designed> {
    watch_for_interrupts();
    let bar = progress_bar(console, 1, "steps");
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% of the budget  {msg:24}");
    bar.set_style(style.unwrap_or(ProgressStyle::default_bar()));
    Ok(design.run_with(|progress| {
        bar.set_length(progress.total.max(1));
        bar.set_position(progress.done);
        bar.set_message(
            progress
                .miss
                .map_or("no board yet".into(), |miss| format!("off by {} turns", brief(miss))),
        );
        go_on()
    })?)
}

fn figures(closest: &Closest) -> String {
    format!(
        "A mean of {:.10} turns, with a deviation of {:.10}",
        closest.turns_mean, closest.turns_sd
    )
}

fn brief(turns: f64) -> String {
    if (0.01..1e6).contains(&turns) { format!("{turns:.3}") } else { format!("{turns:.2e}") }
}

fn conclude(designed: &Designed, console: &Console) -> Status {
    let effort =
        format!("{} and {} steps", counted(designed.boards, "board"), thousands(designed.steps));
    let (status, reason, advice) = match designed.ending {
        Ending::Found => {
            designed
                .closest
                .iter()
                .for_each(|closest| console.info(format!("{}.", figures(closest))));
            console.info(format!("Found after {effort}."));
            return Status::Done;
        }
        Ending::Cancelled => (Status::Interrupted, "interrupted", ""),
        Ending::Spent => (
            Status::No,
            "the budget ended",
            "; try more jumps, a wider --tolerance or a larger --budget",
        ),
        Ending::Exhausted => (
            Status::No,
            "no new board was left to try",
            "; try other jumps, another --size or a wider --tolerance",
        ),
    };
    console.warn(match &designed.closest {
        Some(closest) => format!(
            "{reason} after {effort}. The closest board, printed here, is off by {} turns{advice}",
            brief(closest.miss)
        ),
        None if status == Status::Interrupted => "interrupted before any board was solved".into(),
        None => format!(
            "{reason} after {effort}, and each board had a trap or was too long to solve; try \
             fewer snakes, more jumps to cover the traps, or another --end or --dice"
        ),
    });
    status
}

impl Args {
    fn jumps(&self, console: &Console) -> Result<Jumps> {
        let (snakes, ladders) = (self.snakes, self.ladders);
        let given = snakes.unwrap_or(0) + ladders.unwrap_or(0);
        let rest = match (self.jumps, snakes, ladders) {
            (jumps, None, None) => {
                return Ok(Jumps::Any(jumps.unwrap_or(self.size / SQUARES_A_JUMP)));
            }
            (None, Some(_), Some(_)) => 0,
            (None, ..) => {
                let missing = if snakes.is_none() { "snakes" } else { "ladders" };
                console.note(format!(
                    "the board gets no {missing}; give --{missing} or --jumps for some"
                ));
                0
            }
            (Some(jumps), ..)
                if jumps == given || jumps > given && snakes.xor(ladders).is_some() =>
            {
                jumps - given
            }
            (Some(jumps), ..) => {
                return Err(Error::new(format!(
                    "--jumps {jumps} counts snakes and ladders together, but those given make \
                     {given}; mend it or leave it out"
                )));
            }
        };
        Ok(Jumps::Kinds { snakes: snakes.unwrap_or(rest), ladders: ladders.unwrap_or(rest) })
    }

    /// The command that gives the same board again.
    fn command(&self, jumps: Jumps, rules: &Rules) -> String {
        let jumps = match jumps {
            Jumps::Any(count) => format!("--jumps {count}"),
            Jumps::Kinds { snakes, ladders } => format!("--snakes {snakes} --ladders {ladders}"),
        };
        let mut words =
            vec![format!("ladders design --size {} {jumps} --turns {}", self.size, self.turns)];
        words.extend(self.sd.map(|sd| format!("--sd {sd}")));
        words.extend(self.tolerance.map(|tolerance| format!("--tolerance {tolerance:?}")));
        let given = self.rules.lists().into_keys();
        words.extend(given.map(|rule: Rule| format!("--{} {}", rule.flag(), rules.get(rule))));
        words.push(format!("--seed {}", self.seed.value));
        words.extend(self.budget.map(|budget| format!("--budget {budget}")));
        words.join(" ")
    }
}
