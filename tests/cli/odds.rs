//! `odds`.

use crate::support::harness::{Folder, assert_says, pick, rows};

/// With a d2 on three squares, a token on 1 or 2 wins each turn with chance 1/2.
#[test]
fn the_four_tables_of_a_small_game_are_those_worked_by_hand() {
    let folder = Folder::new();
    let table = |flags| folder.rows(&format!("odds three.toml --dice d2 {flags}"));
    let squares = pick(&table(""), "square turns_left finish_share visit_share");
    assert_eq!(squares, ["0 3 1 1", "1 2 1 0.5", "2 2 1 0.75"]);
    let moves = pick(&table("--table moves --squares 1,2"), "from to share");
    assert_eq!(moves, ["1 2 0.5", "1 3 0.5", "2 2 0.5", "2 3 0.5"]);
    let spread = pick(&table("--table spread --turns 2"), "turn square share");
    assert_eq!(spread, ["1 1 0.5", "1 2 0.5", "2 2 0.5", "2 3 0.5"]);
    let best = table("--table pairs --sort win_share:desc --top 1").remove(0);
    assert_eq!(best.text("other"), "0");
    best.assert_near("win_share", 5.0 / 6.0, 1e-12);
    best.assert_near("average_share", 0.75, 1e-12);
}

#[test]
fn pairs_and_squares_agree_with_solving_from_those_positions() {
    let folder = Folder::new();
    for flags in ["", "--again 6 --capture yes --end bounce", "--shields 0:1 --ladder-chance 0.5"] {
        let pairs = folder.rows(&format!("odds small-30 {flags} --table pairs --squares 0,7,29"));
        assert_eq!(pairs.len(), 9);
        for pair in pairs {
            let positions = pair.pick("mover other").replace(' ', ":");
            let solved = folder.row(&format!("solve small-30 {flags} --positions {positions}"));
            pair.assert_near("win_share", solved.number("first_seat_share"), 1e-9);
        }
    }
    let flags = "small-30 --dice 2d6 --other-dice d6";
    for square in folder.rows(&format!("odds {flags} --squares 0,29")) {
        let solved = folder.row(&format!("solve {flags} --positions {}", square.text("square")));
        square.assert_near("turns_left", solved.number("turns_mean"), 1e-9);
    }
    assert_eq!(folder.row(&format!("odds {flags} --squares 29")).text("dice"), "d6");
}

/// Gregory Sorkin, "Snakes and Ladders and Intransitivity", arXiv 2201.07004. The margins are those
/// of an independent solver.
#[test]
fn one_command_shows_sorkins_cycle() {
    let pairs = Folder::new().rows("odds --end bounce --table pairs --squares 69,73,79");
    for (squares, margin) in [("69 79", 0.0077), ("79 73", 0.0112), ("73 69", 0.0171)] {
        let pair = pairs.iter().find(|pair| pair.pick("mover other") == squares).unwrap();
        pair.assert_near("average_share", 0.5 + margin / 2.0, 0.00003);
    }
}

#[test]
fn the_folder_gets_each_table_that_there_is_and_loses_no_file_of_the_users() {
    let folder = Folder::new();
    let printed = folder.ok("odds small-30 --table moves --format csv --out odds").out;
    assert_eq!(folder.read("odds/moves.csv"), printed);
    assert!(folder.read("odds/report.html").contains("odds </span><span>small-30"));
    assert_says(&folder.run("verify odds").err, &["tables of odds"]);

    let run = folder.ok("odds small-30 --shields 1 --top 1 --out odds --force");
    assert_says(&run.err, &["moves.csv is left out"]);
    assert!(!folder.path("odds/moves.csv").exists());
    assert!(rows(&folder.read("odds/squares.csv")).len() > 20);

    folder.write("odds/pairs.csv", "mine");
    assert_says(&folder.run("odds small-30 --shields 1 --out odds").err, &["pairs.csv", "--force"]);
    assert_eq!(folder.read("odds/pairs.csv"), "mine");
}

#[test]
fn what_cannot_be_given_is_refused_with_its_cause() {
    for (flags, cause) in [
        ("--shields 1 --table moves", "a square alone"),
        ("--table pairs --sort turns_left", "win_share"),
        ("--squares 101", "0 to 100"),
        ("--end exact,bounce", "give one value"),
    ] {
        let run = Folder::new().run(&format!("odds {flags}"));
        assert_eq!((run.code, run.out.as_str()), (2, ""), "{flags}");
        assert_says(&run.err, &[cause]);
    }
}
