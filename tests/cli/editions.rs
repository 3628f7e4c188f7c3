//! The rules and boards of other editions, in each command.

use crate::support::harness::{Folder, assert_says, pick};

/// With a d1: 0, 1, 2 and two turns missed, 3 and at once 4, then 5. That is 6 turns and 5 rolls.
pub const PAUSE: &str = "size = 5\njumps = []\nmiss_turns = [[2, 2]]\nroll_again = [3]\n";

#[test]
fn compare_plays_three_end_rules_unless_it_is_given_all() {
    let folder = Folder::new();
    let ends = |flags| pick(&folder.rows(&format!("compare --games 100 {flags}")), "end").join(" ");
    assert_eq!(ends(""), "exact finish bounce");
    assert_eq!(ends("--end all --out run --force"), "exact finish bounce wrap safe-bounce");
    assert!(folder.read("run/run.json").contains("exact,finish,bounce,wrap,safe-bounce"));
    assert_says(&folder.run("simulate --end all").err, &["give one value"]);
}

#[test]
fn each_newer_rule_is_an_axis_whose_games_agree_with_the_solver_and_verify() {
    let folder = Folder::new();
    for (flags, labels) in [
        ("--finishers 1,all,2", "finishers=1 finishers=all"),
        ("--other-dice none,d2-d3", "other-dice=none other-dice=d2 other-dice=d3"),
        ("--other-dice d2 --other-dice-from best,20", "other-dice-from=best other-dice-from=20"),
        ("--ladder-chance 0.9-1", "ladder-chance=0.9 ladder-chance=1"),
        ("--snake-chance 0,1/3", "snake-chance=0 snake-chance=1/3"),
        ("--shields 0:0-1", "shields=0 shields=0:1"),
        ("--again-on-ladder no,yes", "again-on-ladder=no again-on-ladder=yes"),
        ("--capture no,swap", "capture=no capture=swap"),
    ] {
        let solved = folder.rows(&format!("solve small-30 {flags}"));
        let command = format!("compare small-30 --end exact {flags} --games 5k --out run --force");
        let played = folder.rows(&command);
        assert_eq!(pick(&played, "scenario").join(" "), labels);
        for (played, solved) in played.iter().zip(&solved) {
            let tolerance = 4.5 * played.number("turns_se");
            played.assert_near("turns_mean", solved.number("turns_mean"), tolerance);
        }
        assert_eq!(folder.rows(&format!("{command} --resume")), played);
        folder.ok("verify run");
    }
}

#[test]
fn a_script_says_how_a_chance_fell_and_rolls_the_dice_that_are_due() {
    let folder = Folder::new();
    let chance = "play --ladder-chance 0.5 --rolls";
    let rows = folder.rows(&format!("{chance} 4:no,4:yes,5"));
    assert_eq!(pick(&rows, "landed to event"), ["4 4 no-jump", "4 14 ladder", "9 31 ladder"]);
    assert_says(&folder.run(&format!("{chance} 4,3:no")).err, &["roll 2", "no jump"]);
    assert_says(&folder.run(&format!("{chance} 4:x")).err, &["yes or no"]);

    let other = "play empty --players 1 --dice 2d6 --other-dice d4 --other-dice-from 10 --rolls";
    assert_eq!(pick(&folder.rows(&format!("{other} 6+6,1")), "to dice"), ["12 2d6", "13 d4"]);
    assert_says(&folder.run(&format!("{other} 6+6,5")).err, &["roll 2", "d4 cannot make 5"]);
}

#[test]
fn a_game_shows_shields_missed_turns_and_who_came_home() {
    let folder = Folder::new();
    let rows = folder.rows("play --players 1 --shields 1 --rolls 4,2,1");
    assert_eq!(pick(&rows, "to event shields"), ["14 ladder 1", "16 shield 0", "17 move 0"]);

    folder.write("pause.toml", PAUSE);
    let rows = folder.rows("play pause.toml --players 1 --dice d1");
    assert_eq!(pick(&rows, "turn misses"), ["1 0", "2 2", "5 0", "5 0", "6 0"]);

    let places = "play three.toml --finishers all --rolls";
    assert_says(&folder.ok(&format!("{places} 3,1")).out, &["first home, and the game goes on"]);
    let whole = folder.ok(&format!("{places} 3,1,2")).out;
    assert_says(&whole, &["home no Seat 1 wins, and the game ends after 4 turns, 3 rolls"]);
}

#[test]
fn a_game_with_chances_is_replayed_as_it_was_simulated() {
    let (folder, flags) = (Folder::new(), "--ladder-chance 1/3 --snake-chance 0.5 --finishers 2");
    let summary = folder.row(&format!("simulate {flags} --games 2k"));
    let last = folder.rows(&format!("play {flags} --game {}", summary.text("longest_game"))).pop();
    assert_eq!(last.unwrap().pick("turn event"), format!("{} home", summary.text("turns_max")));
}

#[test]
fn special_squares_and_a_goal_tell_boards_apart() {
    let folder = Folder::new();
    folder.write("plain.toml", "size = 5\njumps = []\n");
    folder.write("board.toml", PAUSE);
    assert!(!folder.ok("solve plain.toml board.toml").err.contains("same layout"));

    // Its games have more turns than the cap allows rolls.
    let command =
        "simulate board.toml --players 1 --dice d1 --max-rolls 5 --games 50 --out run --force";
    folder.ok(command);
    assert_eq!(folder.row(&format!("{command} --resume")).pick("turns_max rolls_mean"), "6 5");
    for (board, difference) in [
        (PAUSE.replace("2, 2", "2, 1"), "square 2 of board is a miss of 2 turns there"),
        (PAUSE.replace("[3]", "[]"), "square 3 of board is another roll there, and plain here"),
        (format!("{PAUSE}goal = 4"), "the goal of board is 5 there, and 4 here"),
    ] {
        folder.write("board.toml", &board);
        assert_says(&folder.run(&format!("{command} --resume")).err, &[difference]);
    }
    assert_says(&folder.ok("solve board.toml").out, &["board (5 squares, goal 4)"]);
}

/// The token on 4 is sure to get home with a 2. A rare 3 and then a 2 trap the other on 5.
#[test]
fn a_sample_without_a_stuck_game_does_not_prove_that_all_finish() {
    let folder = Folder::new();
    folder.write("six.toml", "size = 6\njumps = []\n");
    let flags = "six.toml --dice weights:0:100000:1 --end exact --positions 0:4 --games 30";
    let warns = |more| folder.ok(&format!("compare {flags} {more}")).out.contains("cannot tell");
    assert!(!warns("--again none,3"));
    assert!(warns("--finishers 1,2"));
}

#[test]
fn short_help_has_the_common_flags_and_long_help_groups_them_all() {
    let folder = Folder::new();
    let (short, long) = (folder.ok("compare -h").out, folder.ok("compare --help").out);
    assert_says(&short, &["--players", "--end", "--within", "--out"]);
    assert!(!short.contains("--shields") && !short.contains("--shard"));
    assert_says(&long, &["Rules of the end:", "--shields", "--shard"]);
    assert_says(&folder.ok("compare --games 100").out, &["±95% solved"]);
}
