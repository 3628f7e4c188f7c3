//! What the reader does not guess: a size, a lost value, or where one board ends.

use ladders_board_files::{Boards, InputError, ReadOptions};

use crate::{assert_refused, board, loaded, read, read_all, warnings};

fn without_size(text: &str) -> Result<Boards, InputError> {
    ladders_board_files::read("b", text.as_bytes(), &ReadOptions::default())
}

#[test]
fn a_board_has_100_squares_only_if_its_highest_is_from_91_to_100() {
    for text in ["4,91", "3,100", "4,14\ngoal,95", "4,14\nroll_again,92"] {
        let loaded = without_size(text).unwrap();
        assert_eq!(loaded.boards[0].size(), 100);
        assert_eq!(loaded.notes, ["b: no size is given, so it is 100; --size sets another"]);
    }
    for text in [
        "4,90",
        "4,101",
        "4,95\ngoal,120",
        "from,to",
        "A board of 64 squares\n5,60",
        "10 2\n3 8\n7 2",
    ] {
        assert!(without_size(text).unwrap_err().to_string().contains("--size"), "{text}");
    }
    let message = without_size("board,from,to\nSea,4,95\nSky,4,60").unwrap_err().to_string();
    assert!(message.starts_with("b, board Sky, line 3: no size is given"), "{message}");
    assert_eq!(without_size("Board: 7 x 9\nfrom,to\n5,60").unwrap().boards[0].size(), 63);
    assert!(warnings("95 2\n3 8\n7 2").contains("95 and 2 are read as a jump"));
}

#[test]
fn a_spreadsheets_error_is_refused_wherever_it_would_be_used() {
    for error in
        ["#REF!", "#NV", "#N/A", "#N/D", "#WERT!", "#¡VALOR!", "#Н/Д", "Err:502", "\"#NAME?\""]
    {
        for text in [
            "from;to\n3;9\nE;E\n",
            "3;9\nE;E\n",
            "E;E\n3;9\n",
            "3;9\n5;E\n",
            "size;E\n3;9\n",
            "goal;E\nfrom;to\n3;9\n",
            "from;to\n3;9\nmiss_turns;7;E\n",
            "theme;E\nfrom;to\n3;9\n",
            "size;from;to\n40;3;9\nE;5;8\n",
            "kind;from;to\nE;3;9\n",
            "E;from;to\n40;3;9\n",
            "board;from;to\nE;3;9\nE;5;8\n",
            "board;from;to\nSea;3;9\nE;5;8\n",
            "board;from;to;theme\nSea;3;9;wet\nSky;5;8;E\n",
        ] {
            assert_refused("b", &[(&text.replace('E', error), error.trim_matches('"'))]);
        }
    }
    // A column that is passed over anyway may have one.
    let board = read("b", "from,to,note\n3,9,a\n5,8,#REF!\n7,2,b\n").unwrap();
    assert_eq!(board.jumps().len(), 3);
}

#[test]
fn a_name_or_an_attribute_must_be_utf_8() {
    for text in [
        &b"board,from,to\n\xcc\xee\xf0\xe5,3,9\n\xcd\xe5\xe1\xee,5,8\n"[..],
        b"board,from,to\nSea,3,9\nK\xfcste,5,8\n",
        b"from,to,theme\n3,9,K\xfcste\n",
        b"name = \"K\xfcste\"\njumps = [[3, 9]]\n",
    ] {
        let message = read_all("b", text).unwrap_err().to_string();
        assert!(message.contains("save the file as UTF-8"), "{message}");
    }
    let loaded = read_all("b", b"Brett f\xfcr uns\nfrom;to\n4;14\n").unwrap();
    assert_eq!(loaded.boards, [board(100, &[(4, 14)]).named("b")]);
}

#[test]
fn a_cell_is_not_a_line_of_text() {
    for names in
        [["\"#1\"", "\"#2\""], ["#1", "#2"], ["\"# a\"", "\"// b\""], ["C#", "C"], ["a #x", "a #y"]]
    {
        let [first, second] = names;
        for text in [
            format!("board,from,to\n{first},3,9\n{second},5,8\n"),
            format!("from,to,board\n3,9,{first}\n5,8,{second}\n"),
        ] {
            let expected = [
                board(100, &[(3, 9)]).named(first.trim_matches('"')),
                board(100, &[(5, 8)]).named(second.trim_matches('"')),
            ];
            assert_eq!(loaded(&text).boards, expected, "{text}");
        }
    }
    let separators = read("b", "from,to,look\n3,9,\"a;b|c\"\n5,8,\"a;b|c\"\n").unwrap();
    assert_eq!(separators.attributes(), [("look".into(), "a;b|c".into())]);
    assert_refused("b", &[("\"4,5\",\"6,5\"\n", "line 1"), ("from,to\n\"4,5\"\n", "line 2")]);
}

#[test]
fn boards_are_never_fused_in_silence() {
    let second_table = "Red\nfrom,to\n3,9\n20,2\n\nBlue\nfrom,to\n5,8\n";
    let with_kinds =
        "Red\nSnakes\nfrom,to\n20,2\nLadders\nfrom,to\n3,9\nBlue\nSnakes\nfrom,to\n22,1\n";
    assert_refused(
        "b",
        &[(second_table, "line 7: a title and a second header"), (with_kinds, "second header")],
    );
    for (text, remedy) in [
        ("from,to\n3,9\n20,2\nfrom,to\n5,8\n", "name them in a column `board`"),
        ("Red\n3,9\nBlue\n5,8\n", "name them in a column `board`"),
        ("from,to\nRed\n3,9\nBlue\n5,8\n", "name them in a column `board`"),
        ("edition,from,to\nA,3,9\nA,5,8\nB,20,2\n", "--rename 'edition=board'"),
        ("edition,from,to\nA,3,9\n,5,8\nB,20,2\n", "--rename 'edition=board'"),
        ("edition,from,to\n1,3,9\n1,5,8\n2,20,2\n", "--rename 'edition=board'"),
        (",from,to\n0,3,9\n1,5,8\n0,20,2\n", "=board"),
        ("A,3,9\nA,5,8\nB,20,2\n", "add a header such as board,from,to"),
        (
            r#"[{"set": "A", "from": 3, "to": 9}, {"set": "A", "from": 5, "to": 8}, {"set": "B", "from": 7, "to": 2}]"#,
            "--rename 'set=board'",
        ),
    ] {
        assert!(warnings(text).contains(remedy), "{text}\n{}", warnings(text));
    }
    for text in [
        "Snakes\nfrom,to\n20,2\nLadders\nfrom,to\n3,9\n",
        "head,tail\n20,2\nbottom,top\n3,9\n",
        "board,from,to\nA,3,9\nboard,from,to\nB,5,8\n",
        "from,to,way,colour\n3,9,up,red\n5,8,up,red\n20,2,down,blue\n",
    ] {
        assert_eq!(warnings(text), "", "{text}");
    }
}

#[test]
fn what_r_and_pandas_write_is_read() {
    for text in [
        "\"\",\"foot_of\",\"leads\"\n\"1\",3,9\n\"2\",20,2\n",
        "\"\",\"from\",\"to\"\n\"4\",3,9\n\"11\",20,2\n",
        "\"von\" \"nach\"\n\"4\" 3 9\n\"11\" 20 2\n",
        "\"from\" \"to\" \"note\"\n\"a b\" 3 9 NA\n\"# 2\" 20 2 NA\n",
        "\"\",\"V1\",\"V2\"\n\"1\",3,9\n\"2\",20,2\n",
        ",0,1\n0,3,9\n1,20,2\n",
        "Mine\n\"to\" \"from\"\n\"1\" 9 3\n\"2\" 2 20\n",
        ",von,nach\n0,3,9\n1,20,2\n",
        "Unnamed: 0,von,nach\n0,3,9\n1,20,2\n",
        "head,tail,bottom,top\nNA,NA,3,9\n20,2,NA,NA\nNA,NA,NA,NA\n",
        "kind,from,to,turns,size\nladder,3,9,NA,100\nNA,20,2,NA,NA\n",
        "from,to\n3.0000000000000004,8.999999999999998\n20.0000000000001,2\n",
    ] {
        assert_eq!(loaded(text).boards, [board(100, &[(3, 9), (20, 2)]).named("b")], "{text}");
    }
    assert_refused(
        "b",
        &[("from,to\n3,9.0001\n", "9.0001 is not a square"), ("from,to\n3,NA\n", "has no end")],
    );

    let jumps =
        |text| loaded(text).boards.iter().map(|board| board.jumps().len()).collect::<Vec<_>>();
    assert_eq!(jumps("board,from,to\n\"EU\",3,9\nNA,5,8\n\"NA\",20,2\n"), [2, 1]);
    assert_eq!(jumps("board,from,to\nEU,3,9\nNA,5,8\nNA,20,2\n"), [1, 2]);
}

#[test]
fn toml_and_yaml_mean_what_their_specifications_say() {
    let yaml = "wide: &w {size: 40, theme: dry}\nshort: &s {size: 20, goal: 0x12}\n\
                all:\n  a:\n    <<: [*s, *w]\n    jumps: &j {3: 9, 15: 2}\n\
                \x20 b:\n    <<: *w\n    theme: NULL\n    jumps: {<<: *j, 15: 4}\n";
    let [a, b] = &loaded(yaml).boards[..] else { panic!("two boards are expected") };
    assert_eq!((a.size(), a.goal(), a.attributes().len(), a.jumps().len()), (20, 18, 1, 2));
    assert_eq!(*b, board(40, &[(3, 9), (15, 4)]).named("b"));

    let first: String =
        (0..50).map(|n| format!("[all.b{n}]\nsize = 30\nladders = [[3, 9]]\n")).collect();
    let again: String = (0..50).map(|n| format!("[all.b{n}.snakes]\n20 = 2\n")).collect();
    let expected: Vec<_> =
        (0..50).map(|n| board(30, &[(3, 9), (20, 2)]).named(&format!("b{n}"))).collect();
    assert_eq!(loaded(&(first + &again)).boards, expected);

    assert_refused(
        "b.toml",
        &[("[a]\njumps = []\n[a]\nsize = 9\n", "line 3: this is not valid TOML: duplicate")],
    );
    assert_refused("b.yaml", &[("<<: 3\njumps: []\n", "<< merges a map")]);
    assert_refused("b.json", &[("[[3 9]]", "line 1")]);
}

#[test]
fn a_rule_in_a_file_of_one_board_gets_a_warning() {
    for (text, flag) in [
        ("jumps = [[3, 9]]\nend = \"bounce\"\n", "--end"),
        ("jumps = [[3, 9]]\ncapture = true\n", "--capture"),
        ("jumps = [[3, 9]]\n[rules]\nagain_penalty = \"home\"\n", "--again-penalty"),
        (r#"{"jumps": [[3, 9]], "againOnLadder": "yes"}"#, "--again-on-ladder"),
        (r#"{"jumps": [[3, 9]], "dice": [1, 6]}"#, "--dice"),
        ("end,bounce\nfrom,to\n3,9\n", "--end"),
        ("end: bounce\n3 -> 9\n", "--end"),
        ("capture,yes\nfrom,to\n3,9\n", "--capture"),
        ("capture,yes\n3,9\n", "--capture"),
        ("from,to,capture\n3,9,yes\n", "--capture"),
    ] {
        assert!(warnings(text).contains(&format!("give {flag} to play by it")), "{text}");
    }
    assert_eq!(warnings("board,from,to,capture\nA,3,9,yes\nB,5,8,no\n"), "");
}
