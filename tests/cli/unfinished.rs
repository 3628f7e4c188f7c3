//! Games that are stuck, capped, few or very long never give a false figure or claim.

use crate::support::harness::{Folder, assert_says, pick};

#[test]
fn two_dice_leave_games_stuck_on_99() {
    let folder = Folder::new();
    let command = "compare --dice 2d6 --end exact,bounce --games 200k --within 10000";
    let rows = folder.rows(command);
    rows[0].assert_near("finish_share", 0.870, 0.004);
    assert_eq!(rows[0].text("within_share"), rows[0].text("finish_share"));
    assert_eq!(rows[0].pick("capped turns_p90 turns_p99"), "0 _ _");
    assert_eq!(rows[1].pick("stuck finish_share"), "0 1");
    let last = folder.rows("simulate --dice 2d6 --games 200k --table histogram").pop().unwrap();
    assert_eq!(last.text("cumulative"), rows[0].text("finish_share"));

    let run = folder.ok(&format!("{command} --quiet"));
    assert_says(&run.err, &["warning:", "of the games of exact end stuck"]);
    assert_says(&run.out, &["scenario finish turns", "100% v 8", "finished games only"]);
    assert!(!run.out.contains("shorter") && !run.out.contains("longer"));
}

#[test]
fn an_unwinnable_board_has_no_means_and_answers_for_any_number_of_games() {
    let folder = Folder::new();
    for command in ["simulate wall.toml --games 1e15", "solve wall.toml"] {
        let row = folder.row(command);
        assert_eq!(row.pick("finish_share turns_mean turns_p50 first_seat_share z"), "0 _ _ _ _");
        let run = folder.ok(command);
        assert_says(&run.err, &["wall is unwinnable"]);
        assert_says(&run.out, &["stuck 100%"]);
    }
    let rows = folder.rows("compare classic wall.toml --end exact --games 100 --table comparison");
    assert_eq!(rows[0].pick("value difference finish_share baseline_finish_share"), "_ _ 0 1");
    assert_eq!(
        pick(&folder.rows("simulate wall.toml --table seats"), "seat wins share"),
        ["1 0 _", "2 0 _"]
    );
}

#[test]
fn a_cap_is_warned_of_before_and_after_and_takes_the_intervals_of_means() {
    let folder = Folder::new();
    let command = "compare --end exact --max-rolls 1M,60 --games 200k";
    let rows = folder.rows(command);
    assert!(rows[0].number("z").abs() < 4.5 && rows[1].number("capped") > 0.0);
    assert_eq!(rows[1].pick("turns_ci_low turns_ci_high z turns_max"), "_ _ _ 60");
    for row in folder.rows(&format!("{command} --table comparison")) {
        assert_eq!(row.text("ci_low").is_empty(), row.text("measure").ends_with("_mean"));
    }
    let warnings = folder.ok(&format!("{command} --quiet")).err;
    assert!(warnings.starts_with("warning: --max-rolls 60 will cut games short"), "{warnings}");
    assert_says(&warnings, &["were capped at 60 rolls"]);
}

/// Two rolls of 6d6, 28 and 16, win.
#[test]
fn a_sample_without_a_win_does_not_make_a_board_unwinnable() {
    let folder = Folder::new();
    let run = folder.ok("simulate --dice 6d6 --games 1 --out run");
    assert_says(&run.err, &["every game of classic that was played (1) ended stuck"]);
    let report = folder.read("run/report.html");
    assert!(!(run.err + &report).contains("unwinnable") && !report.contains("No game finishes"));

    let run = folder.ok("compare classic wall.toml --end exact --dice d6 --games 1");
    assert_says(&run.err, &["wall is unwinnable: every game ends stuck. "]);
}

#[test]
fn a_trap_that_no_game_met_still_keeps_means_from_ranking() {
    let run = Folder::new().ok("compare --dice 2d6 --players 20 --end exact,bounce --games 50");
    assert!(!run.err.contains("stuck"), "{}", run.err);
    assert_says(&run.out, &["cannot tell which scenario is quicker"]);
}

#[test]
fn a_mean_of_under_30_finished_games_has_no_interval() {
    let folder = Folder::new();
    for (games, is_withheld) in [(5, true), (29, true), (30, false)] {
        let command = format!("compare --end exact,finish --games {games}");
        assert_eq!(folder.rows(&command)[0].text("turns_ci_low").is_empty(), is_withheld);
        for row in folder.rows(&format!("{command} --table comparison")) {
            let is_mean = row.text("measure").ends_with("_mean");
            assert_eq!(row.text("ci_low").is_empty(), is_withheld && is_mean);
        }
        let warnings = folder.ok(&format!("{command} --quiet")).err;
        assert_eq!(warnings.contains("fewer than 30 games finished in exact"), is_withheld);
    }
}

/// The turns to 16,300 heads of a coin are negative binomial, with modes 32,598 and 32,599 and a
/// deviation of 181. Buckets are two turns wide from 32,768.
#[test]
fn the_mode_allows_for_the_width_of_buckets() {
    let folder = Folder::new();
    folder.write("long.txt", "size 16300");
    let game = "long.txt --players 1 --dice faces:0:1";
    folder.row(&format!("simulate {game} --games 10k")).assert_near("turns_mode", 32_598.0, 120.0);
    assert_eq!(folder.row(&format!("solve {game}")).text("turns_mode"), "32598");
}

#[test]
fn a_game_of_40000_turns_is_within_40000_and_no_fewer() {
    let folder = Folder::new();
    // The last of four seats is home in round 10,000.
    folder.write("long.txt", "size 10001");
    for command in ["simulate long.txt --games 10", "solve long.txt"] {
        for (turns, share) in [(39_999, 0), (40_000, 1), (40_001, 1)] {
            let row =
                folder.row(&format!("{command} --positions 0:0:0:1 --dice d1 --within {turns}"));
            let figures = row.pick("within_share turns_mode turns_p50");
            assert_eq!(figures, format!("{share} 40000 40000"), "{command}");
        }
    }
}

#[test]
fn a_within_that_splits_a_bucket_of_games_is_left_empty() {
    let folder = Folder::new();
    folder.write("long.txt", "size 16400");
    let command = "simulate long.txt --players 1 --dice faces:0:1 --games 2k --within";
    assert_eq!(folder.row(&format!("{command} 32800")).pick("within_share within_ci_low"), "_ _");
    assert_says(&folder.ok(&format!("{command} 32800 --quiet")).err, &["give --within 32801"]);
    folder.row(&format!("{command} 32801")).assert_near("within_share", 0.5, 0.05);
}

/// The bucket of 40,000 and 40,001 may have all its games on one of them.
#[test]
fn a_mode_that_a_bucket_may_hide_is_left_empty() {
    use ladders_engine::tally::Histogram;

    let mode = |json| serde_json::from_str::<Histogram>(json).unwrap().mode();
    assert_eq!(mode("[[20, 40], [40001, 60]]"), None);
    assert_eq!(mode("[[20, 40], [40001, 60], [40003, 60]]"), Some(20));
    assert_eq!(mode("[[20, 40], [40001, 90]]"), Some(40_001));
}
