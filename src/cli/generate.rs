//! `ladders generate`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use ladders_engine::board::{Board, MAX_SQUARES};

use super::answer::{Answer, Result};
use super::console::Console;
use super::flags::{self, Seed};
use crate::generate::{Recipe, generate};
use crate::input::to_json;

/// Print random boards as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "\
No board has a chain, or a trap for a d6. --snakes and --ladders take lists and
ranges, and --count boards are made for each combination.

Examples:
  ladders generate --count 100 --size 64 --snakes 6 --ladders 6 > boards.jsonl
  ladders generate --count 50 --snakes 0-20 | ladders solve - --format csv")]
pub struct Args {
    /// Boards for each number of snakes and of ladders
    #[arg(long, value_name = "N", value_parser = flags::count, default_value = "1")]
    count: u64,
    /// The squares of each board
    #[arg(long, value_name = "N", value_parser = flags::size, default_value = "100")]
    size: u32,
    /// Such as 10, 0-20 or 5,10 [default: one for every 10 squares]
    #[arg(long, value_name = "LIST", value_parser = numbers)]
    snakes: Option<BTreeSet<u32>>,
    /// The same for ladders
    #[arg(long, value_name = "LIST", value_parser = numbers)]
    ladders: Option<BTreeSet<u32>>,
    /// A whole number, or random to draw one
    #[arg(long, value_name = "N", default_value = "1")]
    seed: Seed,
}

fn numbers(list: &str) -> std::result::Result<BTreeSet<u32>, String> {
    let mut numbers = BTreeSet::new();
    for item in list.split(',') {
        let (low, high) = item.split_once('-').unwrap_or((item, item));
        let low = flags::count_in(low, 0..=MAX_SQUARES.into())?;
        let high = flags::count_in(high, low..=MAX_SQUARES.into())?;
        numbers.extend(low as u32..=high as u32);
    }
    Ok(numbers)
}

pub fn run<'a>(args: &'a Args, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let usual = Recipe::new(args.size);
    let boards = generate(Recipe {
        count: args.count,
        snakes: args.snakes.clone().map_or(usual.snakes, Vec::from_iter),
        ladders: args.ladders.clone().map_or(usual.ladders, Vec::from_iter),
        seed: args.seed.value,
        ..usual
    })?;
    if args.seed.was_drawn {
        console.note(format!("the seed is {0}; --seed {0} repeats these boards", args.seed.value));
    }
    Ok(Box::new(Generated(boards.take_while(|_| !console.monitor.is_cancelled()))))
}

/// Boards that are made as they are read.
struct Generated<I>(I);

impl<I: Iterator<Item = Board>> Answer for Generated<I> {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.try_for_each(|board| writeln!(out, "{}", to_json(&board)))
    }

    fn boards(&mut self) -> Vec<Board> {
        self.0.by_ref().collect()
    }
}
