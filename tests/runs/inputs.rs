//! A file that a command reads is never replaced or removed, with `--force` either.

use std::fs::File;

use super::ENDLESS;
use crate::support::harness::{Folder, Run};

const BOARD: &str = "size,from,to\n20,3,11\n20,15,4\n";

/// The file is named as the cause, and nothing suggests that it could be forced.
#[track_caller]
fn assert_spared(ended: Run, name: &str) {
    assert!(!ended.err.contains("--force"), "{ended:?}");
    ended.refused(&["this command reads", name]);
}

#[test]
fn a_board_with_a_results_name_stops_the_command_before_its_first_game() {
    let sandbox = Folder::empty();
    sandbox.write("boards.csv", BOARD);
    let before = sandbox.files(".");
    for command in ["solve".into(), ENDLESS.into(), format!("{ENDLESS} --resume")] {
        for force in ["", "--force"] {
            assert_spared(
                sandbox.run(&format!("{command} boards.csv --out . {force}")),
                "boards.csv",
            );
        }
    }
    assert!(sandbox.files(".") == before);
}

#[test]
fn an_input_is_known_by_any_path() {
    let sandbox = Folder::empty();
    sandbox.write("out/summary.csv", BOARD);
    sandbox.shell("ln -s out/summary.csv soft.csv; ln out/summary.csv hard.csv; ln -s out link");
    let absolute = sandbox.path("out/summary.csv").display().to_string();
    for board in
        ["soft.csv", "hard.csv", "link/../out/./summary.csv", "out", "'out#summary'", &absolute]
    {
        for out in ["out", "link/"] {
            assert_spared(
                sandbox.run(&format!("solve {board} --out {out} --force")),
                "summary.csv",
            );
        }
    }
    for board in ["-", "/dev/stdin"] {
        let mut command = sandbox.command(&format!("solve {board} --out out --force"));
        command.stdin(File::open(sandbox.path("out/summary.csv")).unwrap());
        assert_spared(command.output().unwrap().into(), "summary.csv");
    }
    assert_eq!(sandbox.read("out/summary.csv"), BOARD);

    // A copy is another file.
    sandbox.write("copy.csv", BOARD);
    sandbox.ok("solve copy.csv --out out --force");
}

#[test]
fn an_input_is_named_before_anything_that_force_would_mend() {
    let sandbox = Folder::empty();
    sandbox.ok("simulate --games 10 --out out");
    sandbox.write("out/boards.csv", BOARD);
    for command in ["solve", "simulate --resume"] {
        assert_spared(sandbox.run(&format!("{command} out/boards.csv --out out")), "boards.csv");
    }
}

#[test]
fn an_earlier_result_that_is_read_is_not_cleared_away() {
    let sandbox = Folder::empty();
    sandbox.ok("solve small-30 --detail --out out");
    let jumps = sandbox.read("out/jumps.csv");
    let ended = sandbox.run("solve out/jumps.csv --size 30 --out out --force");
    ended.gave(0, &["jumps.csv in out", "the command reads it"]);
    assert_eq!(sandbox.read("out/jumps.csv"), jumps);
    assert!(!sandbox.path("out/squares.csv").exists());
}

#[test]
fn odds_merge_and_bench_spare_what_they_read() {
    let sandbox = Folder::empty();
    sandbox.write("moves.csv", BOARD);
    sandbox.write("bench.csv", BOARD);
    sandbox.shell(r#"ln -s "$0" rival"#);
    for part in [1, 2] {
        sandbox.ok(&format!("simulate --games 10 --shard {part}/2 --out {part}"));
    }
    let shard = sandbox.files("2");
    for (command, name) in [
        ("odds moves.csv --out .", "moves.csv"),
        ("merge 1 2 --out 2", "run.json"),
        ("bench bench.csv --out .", "bench.csv"),
        ("bench moves.csv --save moves.csv", "moves.csv"),
        ("bench --case classic --against rival --save rival", "rival"),
    ] {
        for force in ["", "--force"] {
            assert_spared(sandbox.run(&format!("{command} {force}")), name);
        }
    }
    assert_eq!([sandbox.read("moves.csv"), sandbox.read("bench.csv")], [BOARD; 2]);
    assert!(sandbox.files("2") == shard);
}
