//! The goal, special squares, columns and jumps to the start.

use std::num::NonZeroU32;

use ladders::Board;
use ladders::board::Layout;
use ladders::input::{to_csv, to_json, to_json_list, to_toml, to_toml_list};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::faults::assert_refused;
use super::{read, read_all};
use crate::support::{ladders, rng};

/// Each holds the board of `every_shape_gives_the_same_board`.
pub const SHAPES: &[&str] = &[
    "size = 30\ngoal = 28\ncolumns = 6\nmiss_turns = [[3, 1], [19, 2]]\nroll_again = [12, 20]\n\
     jumps = [[17, 0], [30, 4]]\n",
    r#"{"size": 30, "Goal": "28", "cols": 6, "missTurns": {"3": 1, "19": 2},
        "rollAgain": "12, 20", "snakes": {"17": 0, "30": 4}}"#,
    "rows: 5\ncolumns: 6\ngoal: 28\nmiss-turns:\n- 3\n- {square: 19, turns: 2}\n\
     roll again: [20, 12]\njumps: {17: 0, 30: 4}\n",
    "size,30\ngoal,28\ncolumns,6\nmiss_turns,3\nmiss_turns,19,2\nroll_again,12,20\n17,0\n30,4\n",
    "17 -> 0\n30 -> 4\nSize: 30\nGoal: 28\nColumns: 6\nMiss turns: 3:1, 19:2\nRoll again: 12 20\n",
    "size;30\nfrom;to\n17;0\n30;4\ngoal;28\ncolumns;6\nMiss a turn;3\nmiss_turns;19;2 turns\n\
     roll_again;12\nroll_again;20\n",
    "size,columns,from,to,kind,turns\n30,6,17,0,snake,\n30,6,30,4,snake,\n30,6,28,,goal,\n\
     30,6,3,,miss_turns,\n30,6,19,,miss_turns,2\n30,6,12,,roll_again,\n30,6,20,,roll again,\n",
    "size,30\ncolumns,6\nkind,from,to\ngoal,28\nsnake,17,0\nsnake,30,4\nmiss_turns,3,1\n\
     miss_turns,19,2\nroll_again,12,\nroll_again,20,\n",
    "size,goal,columns,miss_turns,roll_again,from,to\n30,28,6,3 19:2,\"12,20\",17,0\n\
     30,28,6,3 19:2,,30,4\n",
];

#[test]
fn every_shape_gives_the_same_board() {
    let mut layout = Layout::new(30, [(17, 0), (30, 4)]);
    layout.goal = Some(28);
    layout.miss_turns = vec![(3, 1), (19, 2)];
    layout.roll_again = vec![12, 20];
    for text in SHAPES {
        let loaded = read("b", text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(loaded.board.layout(), &layout, "{text}");
        assert_eq!(loaded.board.columns(), NonZeroU32::new(6), "{text}");
        assert_eq!(loaded.warnings().count(), 0, "{text}\n{:?}", loaded.notes);
    }
}

#[test]
fn a_plain_list_of_squares_misses_one_turn_each() {
    for text in ["jumps = []\nmiss_turns = [12, 30]\n", "from,to\nmiss_turns,12,30\n"] {
        assert_eq!(read("b", text).unwrap().board.layout().miss_turns, [(12, 1), (30, 1)]);
    }
}

#[test]
fn a_bad_square_is_refused_at_its_line() {
    let cases = [
        ("4,14\ngoal,120\n", "line 2: the goal is a square from 2 to 100, not 120"),
        ("goal,60\n4,14\ngoal,70\n", "line 3: the goal is both 60 and 70"),
        ("goal,from,to\n60,4,14\n70,9,21\n", "line 3: the goal is both 60 and 70"),
        ("goal,60\n60,14\n", "line 2: no jump may start on the goal"),
        ("4,14\nmiss_turns,4\n", "line 2: miss_turns: square 4 starts a jump"),
        ("4,14\nmiss_turns,7\nroll_again,7\n", "line 3: roll_again: square 7 is in miss_turns"),
        ("4,14\nmiss_turns,3,1,19,2\n", "line 2: these may be squares or turns"),
        ("4,14\nroll_again,12-15\n", "line 2: 12-15 is not a square"),
        ("4,14\nMiss turns\n19,2\n", "line 3: this row is under a heading of special squares"),
        ("kind,from,to\nroll_again,12,30\n", "line 2: roll_again: square 12 has 30"),
        ("4,14\ncolumns,0\n", "line 2: columns is 0"),
        ("jumps = []\nmiss_turns = [\n[19, 12]]\n", "line 3: miss_turns: square 19 misses 12"),
        ("jumps = []\nmiss_turns = [[19, 2, 3]]\n", "line 2: miss_turns: this is not one square"),
        ("jumps = []\nmis_turns = [[19, 2]]\n", "did you mean miss_turns?"),
        ("jumps = []\nroll_again = [100]\n", "line 2: roll_again: square 100 is the goal"),
        ("jumps = []\ngoal = 6.5\n", "line 2: 6.5 is not a square"),
    ];
    assert_refused("b", &cases);
}

#[test]
fn what_may_mean_something_else_gets_a_warning() {
    for text in [
        "square,to\n1,0\n2,0\n3,22\n4,0\n",
        "jumps = []\nroll_again = 6\n",
        "from,to,event\n19,2,miss turn\n",
    ] {
        assert_eq!(read("b", text).unwrap().warnings().count(), 1, "{text}");
    }
}

/// A board with any of the things that a layout may have.
fn random_board(rng: &mut Rng) -> Board {
    let size = rng.random_range(20..200);
    let mut squares: Vec<u32> = (2..=size).collect();
    squares.shuffle(rng);
    let goal = if rng.random() { size } else { squares[0] };
    let mut squares = squares.into_iter().filter(|&square| square != goal);
    let mut some =
        |rng: &mut Rng| -> Vec<u32> { squares.by_ref().take(rng.random_range(0..4)).collect() };
    let (starts, ends) = (some(rng), [some(rng), vec![0, 1, goal]].concat());
    let mut layout = Layout::new(size, starts.into_iter().zip(ends));
    layout.goal = Some(goal);
    layout.miss_turns = some(rng).into_iter().map(|at| (at, rng.random_range(1..=9))).collect();
    layout.roll_again = some(rng);
    let board = Board::from_layout(layout).unwrap();
    match NonZeroU32::new(rng.random_range(0..4) * 4) {
        Some(columns) => board.with_columns(columns),
        None => board,
    }
}

#[test]
fn random_boards_come_back_from_every_format() {
    let rng = &mut rng(7);
    let names =
        ["Sea", "#1", "Total", "Snakes", "goal", "size", "7", "a, \"b\"", "from", "Board 2"];
    for _ in 0..60 {
        let boards = names.map(|name| random_board(rng).named(name));
        assert_eq!(read("b", to_toml(&boards[0])).unwrap().board, boards[0]);
        assert!(read("b", to_csv(&boards[..1])).unwrap().board.same_layout(&boards[0]));
        let boards = boards.map(|board| board.with_attributes([("theme", "007"), ("é", "a b")]));
        let lines = boards.each_ref().map(to_json).join("\n");
        let (json, csv) = (to_json_list(&boards), to_csv(&boards));
        let yaml = boards.each_ref().map(|board| format!("- {}\n", to_json(board))).concat();
        for text in [to_toml_list(&boards), json, lines, yaml, csv] {
            let all = read_all("b", &text).unwrap_or_else(|error| panic!("{text}\n{error}"));
            assert!(all.iter().map(|loaded| &loaded.board).eq(&boards), "{text}\n{all:?}");
        }
    }
}

#[test]
fn boards_and_check_show_the_goal_and_the_special_squares() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("b.toml"), SHAPES[0]).unwrap();
    for (command, line) in [
        ("boards leela", "size = 72\ngoal = 68\ncolumns = 9\n"),
        ("check b.toml", "Goal: 28\nMiss turns: 3 (1 turn), 19 (2 turns)\nRoll again: 12, 20\n"),
    ] {
        let output = ladders(command.split(' ')).current_dir(&folder).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(line), "{output:?}");
    }
}
