//! Shards join, or are refused by name.

use ladders::simulate::Plan;
use ladders::{Board, Rules, Scenario};
use ladders_engine::simulate::{Shard, games_of};
use serde_json::json;

use super::ENDLESS;
use super::formats::reseal;
use super::process::games_in;
use crate::support::harness::Folder;

#[test]
fn wrong_parts_are_refused_and_named() {
    let sandbox = Folder::empty();
    for (folder, flags) in [
        ("a", "--shard 1/3"),
        ("b", "--shard 2/3"),
        ("c", "--shard 3/3"),
        ("half", "--shard 1/2"),
        ("seed", "--shard 3/3 --seed 9"),
        ("dice", "--shard 3/3 --dice d8"),
        ("whole", ""),
    ] {
        sandbox.run(&format!("compare --games 200k {flags} --out {folder}")).succeeded();
    }
    let mut running = sandbox.start(&format!("{ENDLESS} --shard 3/3 --out killed"));
    assert!(running.runs_until(|| sandbox.checkpointed("killed").is_some()));
    running.kill();
    sandbox.shell("cp -r b copy; cp -r c changed; cp -r c forged; mkdir empty cut");
    sandbox.shell("head -c 900 c/run.json > cut/run.json");
    sandbox.edit("changed/run.json", "\"squares\":", "\"squares\":1");
    let others = sandbox.json("b/run.json")["scenarios"].take();
    reseal(&sandbox, "forged/run.json", |record| record["scenarios"] = others);

    let cases: [(&str, &[&str]); 14] = [
        ("a c", &["shard 2/3 is missing"]),
        ("a", &["shards 2/3 to 3/3 are missing"]),
        ("a b c copy", &["shard 2/3 is repeated", "in b and in copy"]),
        ("a a c", &["shard 1/3 is repeated", "shard 2/3 is missing"]),
        ("half b c", &["1/2 in half", "2/3 in b", "overlap"]),
        ("a b seed", &["--seed is 1 in a, and 9 in seed"]),
        ("a b dice", &["--dice is d6 in a, and d8 in dice"]),
        ("a b killed", &["killed holds an unfinished run"]),
        ("a b changed", &["changed/run.json is damaged", "checksum"]),
        ("a b forged", &["forged/run.json is damaged"]),
        ("a b cut", &["cut/run.json is damaged"]),
        ("a b c whole", &["whole holds a whole run"]),
        ("a empty nowhere", &["empty holds no run", "cannot read the folder nowhere"]),
        ("a b c --baseline exact", &["--baseline"]),
    ];
    for (folders, phrases) in cases {
        sandbox.run(&format!("merge {folders} --out merged")).refused(phrases);
        assert!(!sandbox.path("merged").exists());
    }
    let merged = sandbox.run("merge c a b --format csv").succeeded();
    assert_eq!(merged.out, sandbox.read("whole/summary.csv"));
}

#[test]
fn there_may_be_more_shards_than_batches() {
    let sandbox = Folder::empty();
    sandbox.run("compare --games 10 --out whole").succeeded();
    for shard in 1..=12 {
        sandbox
            .run(&format!("compare --games 10 --shard {shard}/12 --out parts/{shard}"))
            .succeeded();
    }
    sandbox.shell(r#""$0" merge parts/* --out merged"#);
    sandbox.assert_same_run("whole", "merged");
    sandbox.run("verify parts/12").succeeded();
}

#[test]
fn a_grid_of_short_scenarios_is_split_evenly() {
    let sandbox = Folder::empty();
    for shard in 1..=5 {
        let command =
            format!("compare --games 1000 --dice d2-d21 --shard {shard}/5 --force --out part");
        sandbox.run(&command).succeeded();
        assert_eq!(games_in(&sandbox.json("part/run.json")), 60_000 / 5);
    }
}

/// Every game of the first shard takes 30,000 turns, and every one of the second 30,002, so that
/// both sums pass 2^64.
#[test]
fn tallies_of_a_quadrillion_games_merge_exactly() {
    const GAMES: u64 = 1_000_000_000_000_000;
    let sandbox = Folder::empty();
    let scenario = Scenario::new(Board::classic(), Rules::default().with_players(1)).unwrap();
    let mut total = 0;
    for (index, turns) in [(1, 30_000_u64), (2, 30_002)] {
        sandbox
            .run(&format!("simulate --players 1 --games 200k --shard {index}/2 --out {index}"))
            .succeeded();
        let mut plan = Plan::new(GAMES);
        plan.shard = Shard::new(index, 2);
        let range = games_of(&plan, 0, &scenario);
        let games = range.end - range.start;
        let sum = u128::from(games) * u128::from(turns);
        total += sum;
        let sums =
            json!({"sum": format!("#{sum}#"), "squares": format!("#{}#", sum * u128::from(turns))});
        let extreme = json!({"turns": turns, "game": range.start + 1});
        reseal(&sandbox, &format!("{index}/run.json"), |record| {
            record["request"]["plan"]["games"] = GAMES.into();
            let played = &mut record["scenarios"][0]["played"];
            played["first"] = range.start.into();
            played["tally"] = json!({
                "finished": games, "stuck": 0, "capped": 0,
                "turns": sums, "rounds": sums, "rolls": sums,
                "stalls": {"sum": 0, "squares": 0}, "stalls_max": 0, "wins": [games],
                "shortest": extreme, "longest": extreme,
                "turns_histogram": [[turns, games]], "stalls_histogram": [[0, games]],
            });
        });
    }
    sandbox.run("merge 2 1 --out merged").succeeded();
    assert!(total > u128::from(u64::MAX));
    assert!(sandbox.read("merged/run.json").contains(&format!("\"turns\":{{\"sum\":{total},")));

    let resume = "simulate --players 1 --games 1e15 --resume --out merged --format json";
    let printed = sandbox.run(resume).gave(0, &["finished already"]).out;
    let row = &serde_json::from_str::<serde_json::Value>(&printed).unwrap()[0];
    assert_eq!([&row["games"], &row["finished"]], [GAMES; 2]);
    for (column, value) in [("turns_mean", 30_001.0), ("turns_sd", 1.0)] {
        assert!((row[column].as_f64().unwrap() - value).abs() < 1e-6, "{row}");
    }
}
