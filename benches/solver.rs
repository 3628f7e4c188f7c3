//! The solver and the tools that are built on it.
//!
//! `cargo bench --bench solver [WORD]` runs the cases whose name has that word. A wrong answer
//! panics.

#[path = "../tests/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

use ladders::exact::Solver;
use ladders::input::{ReadOptions, read};
use ladders::{Board, Rules, Scenario};
use support::{ladders, read_csv, scenario};

/// A case gives the time of its work, leaving out that of checking the answer.
type Case = (&'static str, fn() -> Duration);

const CASES: [Case; 6] = [
    ("3,000 boards, 2 players, one thread", many_boards),
    ("impact --add on classic, 1 player", additions),
    ("solve a grid of 456 scenarios", grid),
    ("mean on 100,000 squares, 100 jumps", large_board),
    ("validate a chain of 500,000 jumps", long_chain),
    ("design a mean of 66.978705", design),
];
/// The median of this many runs is printed.
const RUNS: usize = 3;

fn main() {
    let word = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    println!("{:<36}{:>9}", "case", "seconds");
    for (name, case) in CASES.into_iter().filter(|case| case.0.contains(&word)) {
        let mut times = [(); RUNS].map(|()| case());
        times.sort();
        println!("{name:<36}{:>9.3}", times[RUNS / 2].as_secs_f64());
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

/// The whole process, on all cores.
fn command(args: &str) -> (String, Duration) {
    let (output, time) = timed(|| ladders(args.split(' ')).output().unwrap());
    assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    (String::from_utf8(output.stdout).unwrap(), time)
}

fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} should be {expected}");
}

fn mean(scenario: &Scenario) -> f64 {
    Solver::new().means_only().solve(scenario).unwrap().turns_mean.unwrap()
}

/// Compiling and solving, with the distribution of turns.
fn many_boards() -> Duration {
    let lines = command("generate --count 3000").0;
    let read_line = |line: &str| read("board.json", line.as_bytes(), &ReadOptions::default());
    let boards: Vec<Board> =
        lines.lines().map(|line| read_line(line).unwrap().into_only().unwrap()).collect();
    let solve = |board: &Board, rules: &Rules| {
        let scenario = Scenario::new(board.clone(), rules.clone()).unwrap();
        Solver::new().stalls(false).solve(&scenario).unwrap()
    };
    let rules = Rules::default();
    let (solutions, time) =
        timed(|| boards.iter().map(|board| solve(board, &rules)).collect::<Vec<_>>());

    // A race lasts past a round just if both tokens do, and one token's rows give that chance.
    let lone = solve(&boards[0], &"--players 1".parse().unwrap()).turns.unwrap();
    let rounds: f64 = (0..5_000).map(|round| (1.0 - lone.share_up_to(round)).powi(2)).sum();
    assert_near(solutions[0].rounds_mean.unwrap(), rounds, 1e-8);
    time
}

fn additions() -> Duration {
    let (csv, time) = command("impact classic --players 1 --add --format csv");
    let rows = read_csv(&csv);
    // From each of 80 plain squares to 99 others, less the 18 jumps that would undo another.
    assert_eq!(rows.len(), 80 * 99 - 18);
    let row = rows.iter().find(|row| row["from"] == "79" && row["to"] == "81").unwrap();
    assert_near(row["turns_mean"].parse().unwrap(), 41.948_742_209_5, 1e-9);
    time
}

fn grid() -> Duration {
    let (csv, time) =
        command("solve classic --players 1-8 --end exact,finish,bounce --dice d2-d20 --format csv");
    let rows = read_csv(&csv);
    assert_eq!(rows.len(), 8 * 3 * 19);
    let mean = |players: &str, dice: &str| {
        let row = rows
            .iter()
            .find(|row| row["players"] == players && row["dice"] == dice && row["end"] == "exact");
        row.unwrap()["turns_mean"].parse().unwrap()
    };
    // IBM's Ponder This of February 2020; Cheteyan, Hengeveld and Jones, 2011.
    assert_near(mean("1", "d6"), 39.225_122, 5e-7);
    assert_near(mean("1", "d15"), 25.81, 5e-3);
    time
}

/// One jump in each thousand squares, by turns a snake and a ladder, of up to 3,000 squares.
fn large_board() -> Duration {
    const SIZE: u32 = 100_000;
    let jumps = (0..100_u32).map(|n| {
        let (from, length) = (1_000 * n + 500, 10 * (n * 37 % 300) + 3);
        (
            from,
            if n % 2 == 0 { (from + length).min(SIZE) } else { from.saturating_sub(length).max(1) },
        )
    });
    let (board, time) = timed(|| Board::new(SIZE, jumps).unwrap());
    let (solved, solving) = timed(|| mean(&scenario(board.clone(), "--players 1")));
    assert_near(solved, mean_by_sweeps(&board), 1e-9 * solved);
    time + solving
}

/// One d6 and an exact roll to win, by Gauss and Seidel's method, without the move tables.
fn mean_by_sweeps(board: &Board) -> f64 {
    let last = board.size() as usize;
    let mut rest: Vec<usize> = (0..=last).collect();
    board.jumps().iter().for_each(|jump| rest[jump.from as usize] = jump.to as usize);
    let mut means = vec![0.0; last + 1];
    loop {
        let before: f64 = means[0];
        for square in (0..last).rev() {
            let landings = &rest[square + 1..=last.min(square + 6)];
            means[square] =
                (6.0 + landings.iter().map(|&to| means[to]).sum::<f64>()) / landings.len() as f64;
        }
        if means[0] - before <= 1e-13 * before {
            return means[0];
        }
    }
}

fn long_chain() -> Duration {
    let (scenario, time) = timed(|| {
        let board = Board::new(1_000_000, (1..=500_000).map(|from| (from, from + 1))).unwrap();
        Scenario::new(board, Rules::default()).unwrap()
    });
    assert_eq!(ladders::Position::new(&scenario).apply(&scenario, 1).unwrap().to, 500_001);
    time
}

/// IBM's Ponder This challenge of February 2020.
fn design() -> Duration {
    let (toml, time) =
        command("design --players 1 --size 100 --jumps 10 --turns 66.978705 --tolerance 5e-7");
    let board = read("designed.toml", toml.as_bytes(), &ReadOptions::default())
        .unwrap()
        .into_only()
        .unwrap();
    assert_eq!((board.size(), board.jumps().len(), board.has_chains()), (100, 10, false));
    assert_near(mean_by_sweeps(&board), 66.978_705, 5e-7);
    time
}
