//! A run ends in the same bytes however it got there.

use std::os::unix::fs::MetadataExt;
use std::thread::sleep;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::formats::reseal;
use super::process::games_in;
use crate::support::harness::Folder;

/// The killed runs are slowed, so that the others, which must play as many games, are quick.
const SLOWLY: &str = "--kernel scalar --threads 1";

/// Kills `command` up to `kills` times, each after it has saved more games and at a random moment
/// before or after its next checkpoint. Says whether every kill met an unfinished run.
fn kill_repeatedly(sandbox: &Folder, command: &str, out: &str, kills: usize) -> bool {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut saved = 0;
    for kill in 0..kills {
        let mut running = sandbox.start(&format!("{command} {SLOWLY} --resume --out {out}"));
        // Every fourth kill comes while the run is starting.
        let is_early = kill % 4 == 1;
        running.runs_until(|| is_early || sandbox.checkpointed(out) > Some(saved));
        sleep(Duration::from_micros(rng.random_range(0..if is_early { 20_000 } else { 120_000 })));
        let ended = running.kill();
        assert!(matches!(ended.code, -1 | 0), "{ended:?}");
        let (Some(now), "") = (sandbox.checkpointed(out), ended.out.as_str()) else {
            return false;
        };
        assert!(now > saved || (is_early && now == saved), "progress was lost");
        saved = now;
    }
    true
}

#[test]
fn one_piece_equals_five_shards_and_twenty_kills_and_an_extended_run() {
    let sandbox = Folder::empty();
    let command = |games: u64| format!("compare --players 1,3 --within 40 --games {games}");
    // A faster machine needs a longer run for all the kills to land in it.
    let games = (0..6).map(|doubling| 4_000_001 << doubling).find(|&games| {
        sandbox.shell("rm -rf killed");
        kill_repeatedly(&sandbox, &command(games), "killed", 20)
    });
    let (whole, third) = (command(games.unwrap()), command(games.unwrap() / 3));
    let printed = sandbox.run(&format!("{whole} --out whole")).succeeded().out;

    let resumed = sandbox.run(&format!("{whole} --resume --out killed"));
    assert_eq!(resumed.gave(0, &["resuming after"]).out, printed);
    sandbox.assert_same_run("whole", "killed");

    for shard in 1..=5 {
        sandbox
            .run(&format!("{whole} --shard {shard}/5 --threads {shard} --out {shard}"))
            .succeeded();
    }
    assert_eq!(sandbox.run("merge 4 1 5 3 2 --out merged").succeeded().out, printed);
    sandbox.assert_same_run("whole", "merged");

    sandbox.run(&format!("{third} --out extended")).succeeded();
    sandbox.run(&format!("{whole} --resume --out extended")).gave(0, &["resuming after"]);
    sandbox.assert_same_run("whole", "extended");
}

#[test]
fn every_game_and_the_detail_survive_extending_and_merging() {
    let sandbox = Folder::empty();
    let command = "compare --end exact,bounce --dice 2d6 --per-game --detail";
    sandbox.run(&format!("{command} --games 140001 --out whole")).succeeded();
    for games in [1, 70_000, 140_001] {
        sandbox.run(&format!("{command} --games {games} --resume --out extended")).succeeded();
    }
    sandbox.assert_same_run("whole", "extended");
    for shard in 1..=2 {
        sandbox
            .run(&format!("{command} --games 140001 --shard {shard}/2 --out {shard}"))
            .succeeded();
    }
    sandbox.run("merge 2 1 --out merged").succeeded();
    sandbox.assert_same_run("whole", "merged");

    // The rows are in order, and add up to the tallies, which were counted apart from them.
    let record = sandbox.json("whole/run.json");
    let mut reader = csv::Reader::from_path(sandbox.path("whole/games.csv")).unwrap();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 2 * 140_001);
    for (scenario, rows) in record["scenarios"].as_array().unwrap().iter().zip(rows.chunks(140_001))
    {
        assert!(rows.iter().all(|row| scenario["scenario"] == row[0]));
        assert!(rows.iter().map(|row| row[1].parse::<u64>().unwrap()).eq(1..=140_001));
        let finished = rows.iter().filter(|row| &row[2] == "finished");
        let turns: u64 = finished.map(|row| row[3].parse::<u64>().unwrap()).sum();
        assert_eq!(scenario["played"]["tally"]["turns"]["sum"], turns);
    }
}

#[test]
fn a_precision_gives_a_plain_run_on_any_threads_and_after_kills() {
    let sandbox = Folder::empty();
    let command = |precision: f64| format!("simulate --precision {precision}");
    let precision = (0..8).map(|halving| 0.02 / f64::from(1 << halving)).find(|&precision| {
        sandbox.shell("rm -rf killed");
        kill_repeatedly(&sandbox, &command(precision), "killed", 3)
    });
    let command = command(precision.unwrap());
    sandbox.run(&format!("{command} --resume --out killed")).succeeded();
    for threads in [1, 7] {
        sandbox.run(&format!("{command} --threads {threads} --out {threads}")).succeeded();
        sandbox.assert_same_run("killed", &threads.to_string());
    }
    sandbox.run(&format!("{command} --games 100001 --out raised")).succeeded();
    sandbox.run(&format!("{command} --resume --out raised")).succeeded();
    sandbox.assert_same_run("killed", "raised");

    let printed = sandbox.run(&format!("{command} --resume --out killed --format json")).out;
    let row = &serde_json::from_str::<serde_json::Value>(&printed).unwrap()[0];
    let width = row["turns_ci_high"].as_f64().unwrap() - row["turns_ci_low"].as_f64().unwrap();
    assert!((0.99..=1.0).contains(&(width / 2.0 / precision.unwrap())), "{row}");

    let games = games_in(&sandbox.json("killed/run.json"));
    sandbox.run(&format!("simulate --games {games} --out plain")).succeeded();
    for name in sandbox.files("plain").keys().filter(|name| name.ends_with(".csv")) {
        assert_eq!(sandbox.read(&format!("plain/{name}")), sandbox.read(&format!("1/{name}")));
    }
    sandbox.run("verify killed").succeeded();
}

#[test]
fn resuming_a_finished_run_plays_and_writes_nothing() {
    let sandbox = Folder::empty();
    let command = "compare --games 5000 --resume --out out";
    let first = sandbox.run(command).gave(0, &["games/s", "kernel"]);
    let identity = || sandbox.path("out/run.json").metadata().unwrap().ino();
    let (files, file) = (sandbox.files("out"), identity());

    let second = sandbox.run(command).gave(0, &["finished already"]);
    assert_eq!(second.out, first.out);
    assert!(!second.err.contains("games/s"));
    assert!(sandbox.files("out") == files && identity() == file);

    sandbox.shell("rm out/seats.csv");
    sandbox.run(command).succeeded();
    assert_eq!(sandbox.files("out")["seats.csv"], files["seats.csv"]);
}

#[test]
fn another_run_is_refused_with_what_differs() {
    let sandbox = Folder::empty();
    sandbox.write("b.csv", "4,94\n");
    sandbox.write("other/b.csv", "4,95\n");
    sandbox.run("compare b.csv --games 900 --players 1-2 --out out").succeeded();
    let before = sandbox.files("out");
    for (words, difference) in [
        ("b.csv --games 900 --players 1-2 --seed 5", "--seed is 1 there, and 5 here"),
        ("b.csv --games 800 --players 1-2", "--games is 900 there, and 800 here"),
        ("b.csv --games 900 --players 1-3", "--players is 1,2 there, and 1,2,3 here"),
        ("b.csv --games 900 --players 2,1", "--players is 1,2 there, and 2,1 here"),
        ("b.csv --games 900 --players 1-2 --detail", "--detail is not given there"),
        ("b.csv --games 900 --players 1-2 --per-game", "--per-game is not given there"),
        ("b.csv --games 900 --players 1-2 --shard 1/2", "--shard is not given there"),
        ("b.csv --games 900 --players 1-2 --size 95", "the size of b is 100 there, and 95"),
        ("classic --games 900 --players 1-2", "the board is b there, and classic here"),
        ("other/b.csv --games 900 --players 1-2", "square 4 of b is a ladder to 94 there"),
    ] {
        sandbox.run(&format!("compare {words} --resume --force --out out")).refused(&[difference]);
    }
    assert!(sandbox.files("out") == before);
    let respelt = "compare ./b.csv --games 0.9k --players 1,2 --resume --out out";
    sandbox.run(respelt).gave(0, &["finished already"]);

    sandbox.run("solve --out solved").succeeded();
    sandbox.run("simulate --resume --out solved").refused(&["solve there"]);
    sandbox.run("simulate --games 900 --shard 1/2 --out shard").succeeded();
    sandbox.run("simulate --games 1M --shard 1/2 --resume --out shard").refused(&["--games"]);
}

#[test]
fn a_random_seed_is_kept_on_resuming_and_refused_for_shards() {
    let sandbox = Folder::empty();
    let first = sandbox.run("simulate --seed random --games 500 --resume --out out");
    let seed = sandbox.json("out/run.json")["request"]["plan"]["seed"].to_string();
    first.gave(0, &[&seed]);
    sandbox.run("simulate --seed random --games 900 --resume --out out").gave(0, &[&seed]);
    sandbox.run(&format!("simulate --seed {seed} --games 900 --out plain")).succeeded();
    sandbox.assert_same_run("out", "plain");
    sandbox.run("simulate --seed random --shard 1/2 --out shard").refused(&["same seed"]);
}

/// A finished run of 5,000 games, under the checkpoint of an extension that has more.
fn with_interrupted_extension() -> Folder {
    let sandbox = Folder::empty();
    sandbox.run("simulate --games 5000 --out out").succeeded();
    let mut running = sandbox.start(&format!("simulate --games 1T {SLOWLY} --resume --out out"));
    assert!(running.runs_until(|| sandbox.checkpointed("out") > Some(9_000)));
    running.signal("INT");
    running.end().gave(130, &[]);
    sandbox
}

#[test]
fn the_run_beneath_an_interrupted_extension_can_be_resumed_and_neither_is_lost_unasked() {
    let sandbox = with_interrupted_extension();
    let (files, saved) = (sandbox.files("out"), sandbox.checkpointed("out"));
    let finished = sandbox.run("simulate --games 5000 --resume --out out");
    let printed = finished.gave(0, &["finished already", "also holds an unfinished run"]).out;
    assert_eq!(printed, sandbox.run("simulate --games 5000").out);
    sandbox.run("simulate --games 9000 --resume --out out").refused(&["--force with --resume"]);
    assert!(sandbox.files("out") == files && sandbox.checkpointed("out") == saved);

    sandbox.shell("cp -r out copy");
    let forced = sandbox.run("simulate --games 9000 --resume --force --out out");
    forced.gave(0, &["resuming after 5,000 games"]);
    sandbox.run("simulate --games 9000 --out plain").succeeded();
    sandbox.assert_same_run("out", "plain");

    // A goal that the checkpoint has not passed builds on it.
    let goal = format!("simulate --games {}", saved.unwrap() + 1);
    sandbox.run(&format!("{goal} --resume --out copy")).gave(0, &["\n1 game in"]);
    sandbox.run(&format!("{goal} --out plain --force")).succeeded();
    sandbox.assert_same_run("copy", "plain");
}

#[test]
fn the_run_beneath_a_damaged_checkpoint_can_be_resumed() {
    let sandbox = with_interrupted_extension();
    sandbox.shell("truncate -s 500 out/.ladders/checkpoint.json; cp -r out copy");
    sandbox.run("simulate --seed 2 --resume --out out").refused(&["--seed is 1 there"]);
    sandbox.run("simulate --games 5000 --resume --out copy").gave(0, &["finished already"]);
    let extended = sandbox.run("simulate --games 9000 --resume --out out");
    extended.gave(0, &["checkpoint.json is damaged", "resuming after 5,000 games"]);
    sandbox.run("simulate --games 9000 --out plain").succeeded();
    sandbox.assert_same_run("out", "plain");
}

#[test]
fn a_finished_run_with_a_file_cut_short_is_not_called_finished() {
    let sandbox = Folder::empty();
    let command = "compare --games 5000 --resume --out out";
    sandbox.run(command).succeeded();
    sandbox.shell("cp -r out whole; truncate -s 600 out/summary.csv");
    sandbox.run(command).refused(&["summary.csv", "--force"]);
    assert!(!sandbox.run(&format!("{command} --force")).succeeded().err.contains("games/s"));
    sandbox.assert_same_run("out", "whole");
}

/// A mean that is changed in the record shows that it is read, and not solved again.
#[test]
fn a_finished_run_neither_forecasts_nor_solves_again() {
    let sandbox = Folder::empty();
    let command = "simulate --games 5000 --max-rolls 200 --resume --format csv --out out";
    sandbox.run(command).gave(0, &["will cut games short", ",52.154"]);
    reseal(&sandbox, "out/run.json", |record| {
        record["exact_means"][0]["turns_mean"] = 77.25.into()
    });
    assert!(!sandbox.run(command).gave(0, &[",77.25,"]).err.contains("will cut games short"));
}

/// One game in 10,001 rolls the 3 that wins, always in its first turn; the others are stuck on 2.
#[test]
fn a_precision_needs_1000_finished_games() {
    let sandbox = Folder::empty();
    sandbox.write("three.txt", "size 3\n");
    let command = "simulate three.txt --players 1 --dice weights:0:10000:1 --precision 0.01";
    let finished = |flags: &str| {
        let ended = sandbox.run(&format!("{command} {flags} --format json")).succeeded();
        let rows: serde_json::Value = serde_json::from_str(&ended.out).unwrap();
        (rows[0]["finished"].as_u64().unwrap(), ended.err.contains("0.01 was not reached"))
    };
    assert!(matches!(finished(""), (1_000..1_030, false)));
    assert!(matches!(finished("--games 1M"), (50..200, true)));
}
