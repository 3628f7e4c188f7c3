//! Several boards in a file.

use ladders_board_files::{Boards, ReadOptions};

use crate::{board, loaded, options, read, read_all, warnings};

/// Each holds the boards of `assert_sea_and_sky`.
pub const SHAPES: &[&str] = &[
    "board,size,from,to,theme\nSea,30,4,14,wet\nSea,30,17,7,wet\nSky,40,4,21,dry\n",
    "Layouts\nTo;From;theme;Layout;Size\n14;4;wet;Sea;30\n21;4;dry;Sky;40\n7;17;wet;Sea;30\n",
    "name,size,theme,from,to\nSea,30,wet,4,14\nSky,40,dry,4,21\nSea,30,wet,17,7\n",
    // Merged cells, and a row of its own for each board.
    "board,size,theme,from,to\nSea,30,wet,4,14\n,,,17,7\nSky,40,dry,4,21\n",
    "name,size,theme,from,to\nSea,30,wet,4,14\n,,,17,7\nSky,40,dry,4,21\n",
    "board,size,theme,from,to\nSea,30,wet,,\n,,,4,14\n,,,17,7\nSky,40,dry,,\n,,,4,21\n",
    "board,size,theme,from,to\nSea,,,,\n,30,wet,4,14\n,,,17,7\nSky,,,,\n,40,dry,4,21\n",
    "size,30\nboard,from,to,size,theme,colour\nSea,4,14,,wet,red\nSea,17,7,,wet,blue\n\
     Sky,4,21,40,dry,red\n",
    r#"{"name": "Sea", "size": 30, "jumps": [[4, 14], [17, 7]], "theme": "wet"}
{"board": "Sky", "size": 40, "ladders": {"4": 21}, "theme": "dry"}
"#,
    r#"{"board": "Sea", "size": 30, "from": 4, "to": 14, "theme": "wet"}
{"board": "Sky", "size": 40, "from": 4, "to": 21, "theme": "dry"}
{"board": "Sea", "size": 30, "from": 17, "to": 7, "theme": "wet"}"#,
    r#"[{"name": "Sea", "size": 30, "from": 4, "to": 14, "theme": "wet"},
        {"name": "Sea", "size": 30, "from": 17, "to": 7, "theme": "wet"},
        {"name": "Sky", "size": 40, "from": 4, "to": 21, "theme": "dry"}]"#,
    r#"{"board": ["Sea", "Sea", "Sky"], "size": [30, 30, 40], "from": [4, 17, 4],
        "to": [14, 7, 21], "theme": ["wet", "wet", "dry"]}"#,
    r#"{"size": 30, "boards": [{"name": "Sea", "theme": "wet", "jumps": {"4": 14, "17": 7}},
        {"name": "Sky", "size": 40, "theme": "dry", "jumps": [{"from": 4, "to": 21}]}]}"#,
    "Sea:\n  size: 30\n  theme: wet\n  jumps: {4: 14, 17: 7}\n\
     Sky:\n  size: 40\n  theme: dry\n  ladders: [[4, 21]]\n",
    "- name: Sea\n  size: 30\n  theme: wet\n  jumps: {4: 14, 17: 7}\n\
     - name: Sky\n  size: 40\n  theme: dry\n  jumps: {4: 21}\n",
    "[[board]]\nname = 'Sea'\nsize = 30\ntheme = 'wet'\njumps = [[4, 14], [17, 7]]\n\
     [[board]]\nname = 'Sky'\nsize = 40\ntheme = 'dry'\njumps = [[4, 21]]\n",
    "[boards.Sea]\nsize = 30\ntheme = 'wet'\njumps = [[4, 14], [17, 7]]\n\
     [boards.Sky]\nsize = 40\ntheme = 'dry'\njumps = [[4, 21]]\n",
];

pub fn assert_sea_and_sky(all: &Boards, text: &str) {
    let expected = [
        board(30, &[(4, 14), (17, 7)]).named("Sea").with_attributes([("theme", "wet")]),
        board(40, &[(4, 21)]).named("Sky").with_attributes([("theme", "dry")]),
    ];
    assert!(all.boards == expected, "{text}\n{all:?}");
    assert_eq!(all.warnings.len(), 0, "{text}\n{all:?}");
}

#[test]
fn every_shape_gives_the_same_boards() {
    for text in SHAPES {
        let all = read_all("b", text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_sea_and_sky(&all, text);
        assert!(read("b", text).unwrap_err().to_string().contains("holds 2 boards; pick one"));
    }
}

#[test]
fn boards_are_never_merged_whatever_they_are_called() {
    let map = |first: &str, second: &str| {
        format!("{first}:\n  jumps: {{4: 14}}\n{second}:\n  jumps: {{17: 7}}\n")
    };
    for (text, names) in [
        (map("Board 1", "Board 2"), ["Board 1", "Board 2"]),
        (map("1", "2"), ["1", "2"]),
        (map("Snakes and Ladders", "size"), ["Snakes and Ladders", "size"]),
        ("from,to,Board ID\n4,14,1\n17,7,2\n".into(), ["1", "2"]),
        ("board,from,to\nSnakes,4,14\nGoal,17,7\n".into(), ["Snakes", "Goal"]),
        ("layout,von,nach\nsea,4,14\nsky,17,7\n".into(), ["sea", "sky"]),
        (r#"[{"jumps": [[4, 14]]}, {"jumps": [[17, 7]]}]"#.into(), ["b-1", "b-2"]),
    ] {
        let expected = [(4, 14), (17, 7)].into_iter().zip(names);
        let expected: Vec<_> =
            expected.map(|(jump, name)| board(100, &[jump]).named(name)).collect();
        assert_eq!(loaded(&text).boards, expected, "{text}");
    }
}

#[test]
fn the_jumps_of_one_board_stay_together() {
    for text in [
        "name,from,to\nrope,4,14\nadder,17,7\nboa,20,2\n",
        "name,from,to\nlong ladder,4,14\nsnake,17,7\nsnake,20,2\n",
        "{\"from\": 4, \"to\": 14}\n{\"from\": 17, \"to\": 7}\n{\"from\": 20, \"to\": 2}\n",
        "[4, 14]\n[17, 7]\n[20, 2]\n",
        "[\n[4, 14],\n[17, 7],\n[20, 2]\n]\n",
        "{\"jumps\": [\n{\"from\": 4, \"to\": 14},\n[17, 7],\n[20, 2]\n]}\n",
    ] {
        assert_eq!(
            loaded(text).boards,
            [board(100, &[(4, 14), (17, 7), (20, 2)]).named("b")],
            "{text}"
        );
    }
}

#[test]
fn a_fault_names_its_board_and_its_line() {
    let far = format!("board,from,to\n{}Sky,9,x\n", "Sea,4,14\n".to_owned() + &"\n".repeat(3000));
    for (text, cause) in [
        (far.as_str(), "b, board Sky, line 3003: x is not a square"),
        (
            "board,size,from,to\nSea,30,4,14\nSky,30,9,40\n",
            "board Sky, line 3: 40 is past square 30",
        ),
        ("board,size,from,to\nSea,30,4,14\nSky,30,9,2\nSky,31,8,2\n", "not one size in all rows"),
        (
            "board,from,to\n,3,9\nSea,4,14\nSky,9,2\n",
            "line 2: the file has several boards, and this",
        ),
        (
            "{\"jumps\": []}\n{\"jumps\": [[4, 14]\n{\"jumps\": []}\n",
            "b-2, line 2: this is not valid",
        ),
        ("a:\n  jumps: []\nb:\n  jumps: []\nc:\n  jumps: [[5, 5]]\n", "board c, line 6: the jump"),
    ] {
        let message = read_all("b", text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}\n{message}");
    }
}

#[test]
fn a_slip_in_a_name_or_a_key_gets_a_warning() {
    for (text, warning) in [
        ("board,from,to\nSea,4,14\nsea,17,7\n", "Sea and sea are read as two boards"),
        ("board,from,to\nSea,4,14\nＳｅａ,17,7\n", "Sea and Ｓｅａ are read as two boards"),
        ("board,sise,from,to\nSea,30,4,14\nSky,40,17,7\n", "did you mean size?"),
    ] {
        assert!(warnings(text).contains(warning), "{text}");
    }
}

#[test]
fn a_board_that_lacks_the_size_that_others_give_gets_a_warning() {
    let text = b"board,size,from,to\nSea,,4,94\nSky,40,17,7\n";
    let all = ladders_board_files::read("b", text, &ReadOptions::default()).unwrap();
    assert_eq!(all.warnings, ["b, board Sea, line 2: unlike others, this board gives no size"]);
}

#[test]
fn an_accent_saved_apart_from_its_letter_names_the_same_board() {
    let text = "board,from,to\nCaf\u{e9},4,14\nSky,5,15\nCafe\u{301},17,7\n";
    let all = read_all("b", text).unwrap();
    assert_eq!(all.boards.iter().map(|board| board.jumps().len()).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn skipping_needs_one_valid_board() {
    let options = ReadOptions { skip_invalid: true, ..options() };
    let text = b"board,from,to\nSea,4,4\nSky,5,5\n";
    let message = ladders_board_files::read("b", text, &options).unwrap_err().to_string();
    assert!(message.contains("board Sea") && message.contains("board Sky"), "{message}");
}
