//! The whole process, from its start to its output: on one thread beside the textbook loop, and on
//! two threads beside two processes.

#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use ladders::Board;
use ladders_engine::simulate::{Kernel, cpu_name};
use ladders_engine::textbook::Textbook;
use support::{ladders, read_csv, scenario};

const PAIRS: usize = 7;
/// More, as a figure for threads is one case and not a mean of nine.
const THREAD_PAIRS: usize = 41;

/// The games a second of one process, whose answer must be right.
fn simulate(flags: &str, games: u64) -> f64 {
    let args = format!("simulate --games {games} --format csv --quiet {flags}");
    let began = Instant::now();
    let output = ladders(args.split(' ')).output().unwrap();
    let seconds = began.elapsed().as_secs_f64();
    let z: f64 = read_csv(&String::from_utf8(output.stdout).unwrap())[0]["z"].parse().unwrap();
    assert!(z.abs() < 4.5, "{args}: z is {z}");
    games as f64 / seconds
}

fn median(pairs: usize, ratio: impl FnMut() -> f64) -> f64 {
    let mut ratios: Vec<f64> = std::iter::repeat_with(ratio).take(pairs).collect();
    ratios.sort_by(f64::total_cmp);
    ratios[pairs / 2]
}

fn times_textbook(rules: &str, kernel: Kernel) -> f64 {
    let textbook = Textbook::new(&scenario(Board::classic(), rules));
    median(PAIRS, || {
        let began = Instant::now();
        textbook.play(500_000, 1);
        let rival = 500_000.0 / began.elapsed().as_secs_f64();
        simulate(&format!("{rules} --threads 1 --kernel {kernel}"), 10_000_000) / rival
    })
}

fn main() {
    println!("{}", cpu_name());
    for kernel in Kernel::available().into_iter().filter(|&kernel| kernel != Kernel::Scalar) {
        let mut logarithms = 0.0;
        for end in ["exact", "finish", "bounce"] {
            for players in [1, 2, 4] {
                logarithms +=
                    times_textbook(&format!("--end {end} --players {players}"), kernel).ln();
            }
        }
        println!("{kernel}, one thread: {:.1} times the textbook loop", (logarithms / 9.0).exp());
    }
    let on = |threads: u32| simulate(&format!("--threads {threads}"), 100_000_000);
    println!("two threads: {:.2} times one", median(THREAD_PAIRS, || on(2) / on(1)));
    let two_processes = || {
        let other = std::thread::spawn(move || on(1));
        on(1) + other.join().unwrap()
    };
    println!("two processes: {:.2} times one", median(THREAD_PAIRS, || two_processes() / on(1)));
}
