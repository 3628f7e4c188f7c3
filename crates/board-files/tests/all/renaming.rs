//! `--rename`, and the errors that lead to it.

use ladders_board_files::{Boards, InputError, ReadOptions, parse_rename};

use crate::{assert_refused, board};

const SPOTS: &str = r#"{"id": 7, "squares": 6, "spots": [{"id": 1}, {"id": 2, "up": 5}, {"id": 3},
    {"id": 4, "up": null, "down": 1}, {"id": 5}, {"id": 6}]}"#;
const NESTED: &str = r#"{"size": 6, "spots": [{"n": 1}, {"n": 2, "effect": {"lands": 5}},
    {"n": 4, "effect": {"type": "snake", "lands": 1}}, {"n": 6, "effect": null}]}"#;

fn read(text: &str, rename: &str) -> Result<Boards, InputError> {
    let rename = rename.split(',').map(|pair| parse_rename(pair).unwrap()).collect();
    ladders_board_files::read(
        "b",
        text.as_bytes(),
        &ReadOptions { rename, ..ReadOptions::default() },
    )
}

#[test]
fn columns_and_keys_take_known_names() {
    for (text, rename) in [
        (SPOTS, "id=from,up=to,down=to"),
        (NESTED, "n=from,effect.lands=to,effect.type=kind"),
        ("Felder;6\nZiel;Von\n5;2\n1;4\n", "felder=size,von=from,ziel=to"),
        ("size,6\nspot,up,down\n1,,\n2,5,\n3,NA,NA\n4,,1\n", "spot=from,up=to,down=to"),
        ("size 6\nb a\n5 2\n1 4\n", "a=from,b=to"),
        ("size,6\nfrom,to\n5,2\n1,4\n", "from=to,to=from"),
        ("n = 6\nportals = [[2, 5], [4, 1]]\n", "n=size,portals=jumps"),
        (r#"{"size": 6, "a": [2, 3, 4], "b": [5, null, 1]}"#, "a=from,b=to"),
        ("{\"a\": 2, \"b\": 5, \"size\": 6}\n{\"a\": 3}\n{\"a\": 4, \"b\": 1}\n", "a=from,b=to"),
    ] {
        let boards = read(text, rename).unwrap_or_else(|error| panic!("{text}\n{error}")).boards;
        assert!(
            boards.len() == 1 && boards[0].layout() == board(6, &[(2, 5), (4, 1)]).layout(),
            "{text}"
        );
    }
    let loaded = read("set,size,from,to\nA,6,2,5\nB,6,4,1\n", "set=board").unwrap();
    assert_eq!(loaded.boards, [board(6, &[(2, 5)]).named("A"), board(6, &[(4, 1)]).named("B")]);
    assert_eq!(loaded.warnings, [""; 0]);
}

#[test]
fn rows_or_records_with_no_jumps_are_listed_with_the_flag() {
    let advice = "; say which hold a jump's start and end with --rename";
    let cases = [
        (SPOTS, "`id`, `up`, `down`"),
        (NESTED, "`n`, `effect.lands`, `effect.type`, `effect`"),
        (r#"{"jumps": [{"a": 2, "b": 5}]}"#, "`a`, `b`"),
        (r#"[{"spot": 1}, {"spot": 2, "ladderTo": 5}]"#, "`spot`, `ladderTo`"),
        ("{\"a\": 2, \"b\": 5}\n{\"a\": 4, \"b\": 1}\n", "`a`, `b`"),
        ("spot,up,down\n1,,\n2,5,\n3,,\n4,,1\n", "`spot`, `up`, `down`"),
        ("nr,a,b,cost\n1,2,5,9\n2,4,1,9\n", "`nr`, `a`, `b`, `cost`"),
        ("from,lands\n2,5\n", "`from`, `lands`"),
    ];
    for (text, names) in cases {
        assert_refused("b", &[(text, &format!("the names are {names}{advice}"))]);
    }
}

#[test]
fn a_slip_in_the_flag_or_the_squares_is_pointed_out() {
    assert!(parse_rename("design").is_err() && parse_rename("design=bord").is_err());
    let warnings = read(SPOTS, "id=from,up=to,dwn=to").unwrap().warnings.join("\n");
    assert!(warnings.contains("no column or key is called `dwn`"), "{warnings}");
    for (text, rename, cause) in [
        (SPOTS, "id=from", "no square has an end; of the keys `up`, `down`"),
        ("a,b\n2,95\n120,\n", "a=from,b=to", "the highest square named is 120"),
        ("size,6\na,b\n2,5\n7,\n", "a=from,b=to", "line 4: 7 is past square 6"),
        ("size,6\nfrom,b\n2,5\n3,\n", "b=to", "line 4: the jump from 3 has no end"),
    ] {
        let message = read(text, rename).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
