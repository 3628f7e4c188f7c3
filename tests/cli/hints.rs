//! What a mistyped command line is told.

use crate::support::harness::Folder;

#[test]
fn a_hint_is_right_or_absent() {
    let folder = Folder::empty();
    for (command, hint) in [
        ("simulate --board x", "a board needs no flag, as in `ladders simulate board.csv`"),
        ("solve --file=x", "a board needs no flag"),
        ("simulate --player 3", "did you mean --players?"),
        ("simulate --game 3", "did you mean --games?"),
        ("simulate --dcie d4", "did you mean --dice?"),
        ("simulate --max_rolls 9", "did you mean --max-rolls?"),
        ("simulate --prec 1", "did you mean --precision?"),
        ("simulate --output x", "did you mean --out?"),
        ("simulate --rolls 3", "--rolls is a flag of play"),
        ("solve --games 3", "--games is a flag of simulate, compare"),
        ("simulte", "'simulate'"),
        ("solve --table sumary", "a similar value exists: 'summary'"),
    ] {
        let ended = folder.run(command).gave(2, &[hint]);
        assert!(!ended.err.contains("--shard"), "{ended:?}");
    }
    for command in [
        "simulate --chart",
        "simulate --seats 3",
        "merge --board x",
        "compile",
        "solve --table stats",
    ] {
        let ended = folder.run(command).gave(2, &["--help"]);
        assert!(!ended.err.contains("tip"), "{ended:?}");
    }
}

#[test]
fn design_takes_its_board_with_or_without_a_flag() {
    let folder = Folder::empty();
    let goal = "--players 1 --changes 1 --require 'turns_mean<=12'";
    let changed = folder.ok(&format!("design small-30 {goal}")).out;
    assert!(changed.contains("small-30-changed"), "{changed}");
    assert_eq!(changed, folder.ok(&format!("design --from small-30 {goal}")).out);
    for other in ["--from classic", "--jumps 3"] {
        folder.run(&format!("design small-30 {other} {goal}")).refused(&["cannot be used with"]);
    }
}

#[test]
fn a_board_too_large_for_the_table_of_moves_is_not_called_a_long_game() {
    let folder = Folder::empty();
    folder.write("huge.txt", "size 90000\n");
    let ended = folder.run("odds huge.txt --table moves");
    assert!(!ended.err.contains("goes on") && !ended.err.contains("simulate"), "{ended:?}");
    ended.refused(&["90,000 squares", "table of moves"]);
}
