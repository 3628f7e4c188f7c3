//! Lead changes, comebacks and margins.

use crate::support::harness::{Folder, assert_says, pick, rows};

const MEASURES: [&str; 6] = [
    "lead_changes_mean",
    "margin_mean",
    "close_share",
    "stranded_share",
    "comeback_mean",
    "comeback_share",
];
const TEN: &str = "size = 10\njumps = [[2, 7], [9, 3]]";

/// A board, its rules, and the first of `MEASURES`, from an independent solver.
#[rustfmt::skip]
const EXACT: &[(&str, &str, &[f64])] = &[
    ("classic", "", &[3.203295787, 42.660320534, 0.095725722946, 0.24726266641]),
    ("classic", "--end finish --again 6 --capture yes", &[3.1097268996, 52.184526778, 0.021230067138, 0.3463565012]),
    ("leela", "", &[4.4171318053, 28.527999726, 0.33449859899, 0.32809251595]),
    ("size = 16\njumps = [[3, 11], [14, 2]]", "--dice d3",
        &[1.4796459003, 6.6453204614, 0.28112724474, 0.23670267582, 4.1529263754, 0.45606973472]),
    (TEN, "--players 3 --dice d2 --end finish",
        &[1.2892550243, 3.6830047297, 0.34839492913, 0.4657120228, 2.8599176996, 0.51804672763]),
    (TEN, "--dice d3 --end bounce --again max --capture swap",
        &[1.4520987752, 5.3592339256, 0.19155834763, 0.3172937325, 2.58416321, 0.48839359566]),
    ("size = 14\njumps = [[2, 9], [11, 4], [13, 0]]\nmiss_turns = [[6, 1]]\nroll_again = [4]",
        "--dice d4 --positions 0:5 --finishers all",
        &[2.3742155033, 6.7043607476, 0.2986609451, 0.17118707642, 4.6220230104, 0.56106810831]),
];

#[test]
fn the_race_is_within_chance_of_its_exact_figures() {
    const GAMES: f64 = 60_000.0;
    let folder = Folder::new();
    for &(board, flags, figures) in EXACT {
        folder.write("own.toml", board);
        let board = if board.contains('=') { "own.toml" } else { board };
        let command =
            format!("simulate {board} {flags} --games {GAMES} --detail --out run --force");
        let row = folder.row(&format!("{command} --table race"));
        let record: serde_json::Value = serde_json::from_str(&folder.read("run/run.json")).unwrap();
        let race = &record["scenarios"][0]["played"]["tally"]["detail"]["race"];
        for (measure, &exact) in MEASURES.into_iter().zip(figures) {
            let mean_square = match measure.strip_suffix("_mean") {
                Some(name) => race[name]["squares"].as_f64().unwrap() / GAMES,
                None => exact,
            };
            row.assert_near(measure, exact, 4.5 * ((mean_square - exact * exact) / GAMES).sqrt());
        }
    }
}

#[test]
fn the_race_has_contrasts_with_intervals_and_is_put_in_words() {
    let folder = Folder::new();
    let screen = folder.ok("compare --end exact,bounce --games 2k --detail --out run --force").out;
    assert_says(&screen, &["The race scenario lead changes comebacks margin close stranded"]);
    let contrasts = rows(&folder.read("run/comparison.csv"));
    for measure in MEASURES {
        let row = contrasts.iter().find(|row| row.text("measure") == measure).unwrap();
        let difference = row.number("difference");
        assert!(row.number("ci_low") < difference && difference < row.number("ci_high"));
    }
    // Seat 2 is never behind and wins in turn 2, when the ladder has left seat 1 two squares to go.
    let screen = folder.ok("simulate five.toml --dice d1 --positions 0:4 --games 50 --detail").out;
    assert_says(&screen, &["five 0.00 0% 2.00 0% 0% 0.00", "The margin is the squares"]);
}

#[test]
fn lead_changes_per_round_reach_every_command_that_takes_a_measure() {
    let folder = Folder::new();
    let args = "small-30 --games 2k --detail";
    let screen = folder.ok(&format!("simulate {args} --out run")).out;
    let race = &rows(&folder.read("run/race.csv"))[0];
    let rounds = rows(&folder.read("run/summary.csv"))[0].number("rounds_mean");
    let expected = race.number("lead_changes_mean") / rounds;
    assert_eq!(race.number("lead_changes_per_round"), expected);
    assert_says(&screen, &["per round", &format!("{expected:.2}")]);
    assert_says(&folder.read("run/report.html"), &["per round"]);

    let require = |bound| format!("--require 'lead_changes_per_round>={bound}'");
    for (bound, code) in [(expected / 2.0, 0), (expected, 3), (expected * 2.0, 1)] {
        folder.run(&format!("simulate {args} {}", require(bound))).gave(code, &[]);
    }
    let impact = folder.rows("impact small-30 --games 2k --measure lead_changes_per_round");
    impact[0].assert_near("difference", impact[0].number("value") - expected, 1e-12);
    let design = format!("design small-30 --games 2k {}", require(expected / 2.0));
    assert_says(&folder.ok(&design).err, &["meets lead_changes_per_round"]);
}

/// Both tokens climb the one ladder.
#[test]
fn solve_has_the_jumps_by_kind_and_leaves_the_race_to_games() {
    let folder = Folder::new();
    let run = folder.ok("solve five.toml --dice d1 --detail --table race --format csv");
    let columns = "lead_changes_mean close_share snakes_mean ladders_mean";
    assert_eq!(pick(&rows(&run.out), columns), ["_ _ 0 2"]);
    assert_says(&run.err, &["`ladders simulate --detail` has them"]);
    assert_says(&folder.run("solve --table race").err, &["needs a run with --detail"]);
}
