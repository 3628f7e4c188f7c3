//! Length in rolls, rounds and minutes.

use super::editions::PAUSE;
use crate::support::chi_square_fits;
use crate::support::harness::{Folder, assert_says, pick};

/// Two players win in turn 3 with chance 1/2, and then half of the rest in each turn.
#[test]
fn within_takes_rounds_rolls_and_minutes() {
    let folder = Folder::new();
    for (within, unit, share) in [
        ("3", "3 turns", 0.5),
        ("2rounds", "2 rounds", 0.75),
        ("5rolls", "5 rolls", 0.875),
        ("1min", "1 minutes", 0.9375),
    ] {
        let flags = format!("three.toml --dice d2 --roll-seconds 10 --within {within}");
        for (command, tolerance) in [("solve", 1e-12), ("simulate --games 20k", 0.016)] {
            let row = folder.row(&format!("{command} {flags} --out run --force"));
            assert_eq!(row.pick("within within_unit rolls_p90 minutes_p90"), format!("{unit} 6 1"));
            row.assert_near("within_share", share, tolerance);
            row.assert_near("minutes_mean", 4.0 / 6.0, tolerance);
            folder.ok("verify run");
        }
    }
    assert_says(&folder.run("solve --within 20min").err, &["needs", "--roll-seconds"]);
    for flags in ["--roll-seconds 0", "--roll-seconds nan", "--within 2hours"] {
        assert_eq!(folder.run(&format!("solve {flags}")).code, 2, "{flags}");
    }
}

fn assert_counts_rolls_apart_from_turns(command: &str) {
    let folder = Folder::new();
    folder.write("pause.toml", PAUSE);
    let command = format!("{command} pause.toml --players 1 --dice d1 --roll-seconds 12");
    for (within, share) in [("5", 0), ("4rolls", 0), ("5rolls", 1), ("1min", 1)] {
        let row = folder.row(&format!("{command} --within {within}"));
        let figures = row.pick("turns_p50 rolls_p50 rolls_p99 minutes_p90 within_share");
        assert_eq!(figures, format!("6 5 5 1 {share}"), "{within}");
    }
    let rows = folder.rows(&format!("{command} --table rolls"));
    assert_eq!(pick(&rows, "rolls share cumulative"), ["5 1 1"]);
}

#[test]
fn solve_counts_rolls_apart_from_turns() {
    assert_counts_rolls_apart_from_turns("solve");
}

#[test]
fn simulate_counts_rolls_apart_from_turns() {
    assert_counts_rolls_apart_from_turns("simulate --games 10");
}

#[test]
fn simulated_rolls_fit_the_solved_distribution() {
    let folder = Folder::new();
    let board = "size = 20\njumps = [[3, 11], [17, 4]]\nmiss_turns = [[6, 1], [12, 3]]\n";
    folder.write("miss.toml", board);
    for flags in [
        "small-30 --again 6",
        "small-30 --again 6 --again-on-ladder yes --capture yes",
        "miss.toml --players 4",
        "miss.toml --players 3 --again 6 --finishers 2",
    ] {
        let by_rolls = |command: &str, column| {
            let mut values = vec![0.0; 1000];
            for row in folder.rows(&format!("{command} {flags} --table rolls")) {
                values[(row.number("rolls") as usize).min(999)] += row.number(column);
            }
            values.into_iter()
        };
        let played: Vec<u64> =
            by_rolls("simulate --games 50k", "games").map(|n| n as u64).collect();
        let expected: Vec<f64> = by_rolls("solve", "share").map(|share| share * 50_000.0).collect();
        assert_eq!(played.iter().sum::<u64>(), 50_000, "{flags}");
        assert!(chi_square_fits(&played, &expected), "{flags}");
    }
}

#[test]
fn solve_works_out_the_rolls_that_a_flag_names() {
    let folder = Folder::new();
    for flag in ["--require 'rolls_p50>1'", "--where 'minutes_p90>0'", "--sort rolls_p99"] {
        let command = "solve small-30 --again 5,6 --roll-seconds 6 --quiet";
        assert_eq!(folder.ok(&format!("{command} {flag}")).err, "", "{flag}");
    }
}

/// Another roll after a six takes turns off a lone player's game, and not one roll.
#[test]
fn rolls_stand_beside_turns_where_they_differ() {
    let folder = Folder::new();
    let screen = folder.ok("solve --players 1 --again none,6 --roll-seconds 6").out;
    assert_says(
        &screen,
        &["turns rounds rolls minutes", "6 s a roll", "Rolls are what takes time"],
    );
    assert_eq!(screen.matches("39.23     3.92").count(), 2, "{screen}");
    assert!(!folder.ok("solve --players 1-2").out.to_lowercase().contains("rolls"));
}
