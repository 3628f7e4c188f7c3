//! `play`, `check`, `boards` and `completions`.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::harness::{Folder, assert_says, pick};

const MOVE: &str = "turn seat roll from landed to event stall captured";

#[test]
fn scripted_rolls_give_a_row_each_and_stop_at_the_win() {
    let rows = Folder::new().rows("play small-30 --capture yes --rolls 3,3,5,1,6,6,5,6,2,2,4");
    assert_eq!(
        pick(&rows, MOVE),
        [
            "1 1 3 0 3 22 ladder false _",
            "2 2 3 0 3 22 ladder false 1",
            "3 1 5 0 5 8 ladder false _",
            "4 2 1 22 23 23 move false _",
            "5 1 6 8 14 14 move false _",
            "6 2 6 23 29 29 move false _",
            "7 1 5 14 19 7 snake false _",
            "8 2 6 29 _ 29 stay true _",
            "9 1 2 7 9 9 move false _",
            "10 2 2 29 _ 29 stay true _",
            "11 1 4 9 13 13 move false _",
        ]
    );
    let run = Folder::new().ok("play small-30 --players 1 --rolls 3,6,2,5,5");
    assert_says(&run.out, &["3 1 2 28 30 30 win no Seat 1 wins after 3 turns"]);
}

#[test]
fn several_dice_are_given_one_by_one_where_doubles_matter() {
    let flags = "empty --dice 2d6 --again doubles --again-limit 2 --again-penalty undo";
    let rows = Folder::new().rows(&format!("play {flags} --rolls 3+3,1+1,2+4,7"));
    let expected = ["1 1 6 6 move", "1 1 2 0 penalty", "2 2 6 6 move", "3 1 7 7 move"];
    assert_eq!(pick(&rows, "turn seat roll to event"), expected);
}

#[test]
fn the_shortest_and_longest_games_can_be_replayed() {
    let folder = Folder::new();
    for flags in ["--seed 5", "vintage --players 3 --again 6 --capture yes --end bounce"] {
        let summary = folder.row(&format!("simulate {flags} --games 150001"));
        for (game, turns) in [("shortest_game", "turns_min"), ("longest_game", "turns_max")] {
            let last = folder.rows(&format!("play {flags} --game {}", summary.text(game))).pop();
            assert_eq!(last.unwrap().pick("turn event"), format!("{} win", summary.text(turns)));
        }
    }
}

fn check(folder: &Folder, flags: &str) -> (i32, Value) {
    let run = folder.run(&format!("check {flags} --format json"));
    (run.code, serde_json::from_str(&run.out).unwrap())
}

#[test]
fn check_answers_no_when_a_token_can_reach_a_trap() {
    let folder = Folder::new();
    let expected = json!({
        "winnable": true, "can_get_stuck": false, "traps": [], "unreachable": [2],
        "fewest_rolls": 3, "route": [1, 1, 1]
    });
    assert_eq!(check(&folder, "five.toml --dice d1"), (0, expected));

    let (code, report) = check(&folder, "--dice 2d6");
    assert_eq!((code, &report["winnable"], &report["traps"]), (1, &json!(true), &json!([99])));

    let (code, report) = check(&folder, "wall.toml");
    assert_eq!(
        (code, &report["winnable"], &report["fewest_rolls"]),
        (1, &json!(false), &Value::Null)
    );
    assert_says(&folder.run("check wall.toml").out, &["unwinnable", "Unreachable squares: 16-20"]);
    assert_eq!(folder.row("check five.toml --dice d1").pick("winnable route"), "true 1 1 1");
}

#[test]
fn a_printed_board_reads_back_from_standard_input() {
    let folder = Folder::new();
    let list = folder.rows("boards");
    assert_eq!(list[0].pick("name size ladders snakes"), "classic 100 9 10");
    for name in pick(&list, "name") {
        let toml = folder.ok(&format!("boards {name}")).out;
        folder.write("copy", &toml);
        let input = File::open(folder.path("copy")).unwrap();
        assert_eq!(
            folder.command("boards -").stdin(input).output().unwrap().stdout,
            toml.as_bytes()
        );
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_says(
            &Folder::new().ok(&format!("completions {shell}")).out,
            &["compare", "again-limit"],
        );
    }
}
