//! The goal, special squares, columns and jumps to the start.

use std::num::NonZeroU32;

use ladders_engine::board::Layout;

use crate::{assert_refused, loaded, read};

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
        let loaded = loaded(text);
        assert_eq!(loaded.boards[0].layout(), &layout, "{text}");
        assert_eq!(loaded.boards[0].columns(), NonZeroU32::new(6), "{text}");
        assert_eq!(loaded.warnings, [""; 0], "{text}");
    }
}

#[test]
fn a_plain_list_of_squares_misses_one_turn_each() {
    for text in ["jumps = []\nmiss_turns = [12, 30]\n", "from,to\nmiss_turns,12,30\n"] {
        assert_eq!(read("b", text).unwrap().layout().miss_turns, [(12, 1), (30, 1)]);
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
        assert_eq!(loaded(text).warnings.len(), 1, "{text}");
    }
}
