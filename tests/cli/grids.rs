//! Grids: their scenarios, labels, notes, contrasts and ranking.

use crate::support::harness::{FIVE, Folder, assert_says, pick};

const CONTRASTS: &str = "--games 100 --table comparison";

fn contrasts(folder: &Folder, flags: &str) -> Vec<String> {
    let mut rows = folder.rows(&format!("compare {flags} {CONTRASTS}"));
    rows.retain(|row| row.text("measure") == "turns_mean");
    pick(&rows, "scenario baseline axis")
}

#[test]
fn the_grid_is_every_combination_under_short_labels() {
    let folder = Folder::new();
    let labels =
        |flags: &str| pick(&folder.rows(&format!("{flags} --games 10")), "scenario").join(" ");
    assert_eq!(labels("simulate vintage"), "vintage");
    assert_eq!(labels("compare --end exact --positions 0:0,0:0:0"), "2p 3p");
    assert_eq!(labels("compare"), "exact finish bounce");
    assert_eq!(labels("compare --end bounce --end stay"), "bounce exact");
    assert_eq!(labels("compare --end exact --players 1-2 --dice d4-d5"), "1p/d4 1p/d5 2p/d4 2p/d5");
    assert_eq!(
        labels("compare classic empty --end exact --again none,6"),
        "classic/again=none classic/again=6 empty/again=none empty/again=6"
    );
}

#[test]
fn positions_set_the_players_unless_they_are_given() {
    let folder = Folder::new();
    let rows = folder.rows("solve --positions 0:6-7,1:2:3");
    assert_eq!(pick(&rows, "players positions"), ["2 0:6", "2 0:7", "3 1:2:3"]);
    assert_eq!(folder.row("solve --positions 0:7,1:2:3 --players 3").text("positions"), "1:2:3");
}

#[test]
fn each_scenario_is_set_against_the_first_value_of_each_axis() {
    assert_eq!(
        contrasts(&Folder::new(), "--players 2,1 --end bounce,exact"),
        [
            "2p/exact 2p/bounce end",
            "1p/bounce 2p/bounce players",
            "1p/exact 2p/exact players",
            "1p/exact 1p/bounce end"
        ]
    );
}

#[test]
fn idle_rules_are_reset_and_their_scenarios_still_compared() {
    let folder = Folder::new();
    let flags = "--end exact --again none,6 --again-limit 2-3";
    assert_eq!(
        contrasts(&folder, flags),
        [
            "again=6/again-limit=2 again=none again",
            "again=6/again-limit=3 again=none again",
            "again=6/again-limit=3 again=6/again-limit=2 again_limit"
        ]
    );
    let run = folder.ok(&format!("solve {flags} --players 1-8 --format csv"));
    assert_eq!(run.out.lines().count(), 1 + 8 * 3);
    assert_says(&run.err, &["--again-limit 2,3 has no effect without --again", "8 combinations"]);
    assert_eq!(run.err.matches("no effect").count(), 1);
}

#[test]
fn impossible_combinations_are_left_out_with_one_note() {
    let folder = Folder::new();
    let flags = "--end finish --dice d4-d6,2d6,3d6 --again doubles";
    assert_eq!(contrasts(&folder, flags), ["3d6 2d6 dice"]);
    let notes = folder.ok(&format!("solve {flags}")).err;
    assert_says(&notes, &["left out 3 combinations with --again doubles"]);
}

#[test]
fn a_baseline_is_set_against_every_other_scenario() {
    assert_eq!(
        contrasts(&Folder::new(), "--players 1-2 --end exact,bounce --baseline 2p/bounce"),
        ["1p/exact 2p/bounce players+end", "1p/bounce 2p/bounce players", "2p/exact 2p/bounce end"]
    );
}

#[test]
fn boards_of_one_name_stay_apart_and_those_of_one_layout_get_no_interval() {
    let folder = Folder::new();
    folder.write("set/a.toml", FIVE);
    folder.write("set/b.toml", FIVE.replace("[1, 3]", "[1, 4]"));
    folder.write("set/c.toml", FIVE.replace("five", "twin"));
    let command = "compare set --end exact --games 1000";
    assert_eq!(
        pick(&folder.rows(command), "scenario board"),
        ["five five", "five#2 five#2", "twin twin"]
    );
    assert_says(&folder.ok(command).err, &["five, twin have the same layout"]);

    let rows = folder.rows(&format!("{command} --table comparison"));
    assert!(rows[0].number("ci_low") < rows[0].number("ci_high"));
    for row in rows.iter().filter(|row| row.text("scenario") == "twin") {
        assert_eq!(row.pick("difference ci_low ci_high"), "0 _ _");
    }
}

/// Under `finish` a larger die is quicker on an empty board.
#[test]
fn ranking_orders_what_is_printed_and_leaves_the_files_alone() {
    let folder = Folder::new();
    let command = "solve empty --players 1 --end finish --dice d10,d4,d20";
    let order =
        |flags: &str| pick(&folder.rows(&format!("{command} {flags}")), "scenario").join(" ");
    assert_eq!(order("--sort turns_mean"), "d20 d10 d4");
    assert_eq!(order("--sort turns_mean:desc --top 2"), "d4 d10");
    assert_eq!(order("--sort dice"), "d4 d10 d20");
    assert_eq!(order("--top 1"), "d10");
    assert_eq!(order("--table histogram --sort turns --top 1"), "d20");

    let table = folder.ok(&format!("{command} --sort turns_p90 --top 1 --out run")).out;
    assert_says(&table, &["turns_p90", "d20", "(1 of 3 scenarios)"]);
    assert!(!table.contains("d4"));
    assert_eq!(folder.read("run/summary.csv"), folder.ok(&format!("{command} --format csv")).out);
}

#[test]
fn scenarios_without_the_figure_rank_last_either_way() {
    let folder = Folder::new();
    for order in ["asc", "desc"] {
        let rows = folder.rows(&format!("solve wall.toml classic --sort turns_mean:{order}"));
        assert_eq!(pick(&rows, "scenario"), ["classic", "wall"]);
    }
    let warning = "no row has a value there";
    assert_says(&folder.ok("solve --players 1-2 --sort turns_max").err, &[warning]);
    assert!(!folder.ok("solve wall.toml classic --sort turns_mean").err.contains(warning));
}

/// Within two turns, one player wins half the games under `exact` and 3/4 under `finish`.
#[test]
fn within_is_a_measure_of_every_contrast() {
    let flags = "three.toml --dice d2 --players 1 --end exact,finish --within 2 --games 1M";
    let row = Folder::new().rows(&format!("compare {flags} --table comparison")).pop().unwrap();
    assert_eq!(row.text("measure"), "within_share");
    row.assert_near("exact_difference", 0.25, 1e-10);
    let se = ((0.25 + 0.1875) / 1e6_f64).sqrt();
    row.assert_near("difference", 0.25, 4.5 * se);
    row.assert_near("ci_low", row.number("difference") - 1.96 * se, 1e-5);
}
