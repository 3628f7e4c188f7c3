//! Stuck and capped games never make a scenario look quick.

use crate::harness::{Folder, assert_says, pick};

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

/// The games of another rule stand in for a faulty engine.
#[test]
fn a_mean_far_from_the_exact_one_is_warned_of() {
    use ladders::analysis::{Request, Study};
    use ladders::simulate::Simulation;
    use ladders::{Board, Scenario};

    let warnings = |flags: &str| {
        let played = Scenario::new(Board::classic(), flags.parse().unwrap()).unwrap();
        let mut study = Study::new(Request::new(vec![Board::classic()])).unwrap();
        study.record(vec![Simulation::new(200_000).run(&played).unwrap()], 1);
        study.warnings().concat()
    };
    assert_eq!(warnings("--end exact"), "");
    assert_says(&warnings("--end finish"), &["than chance explains", "classic (z = -"]);
}
