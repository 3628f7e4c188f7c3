//! Files that are wrong or doubtful get a message with the line and the cause.

use ladders_board_files::ReadOptions;
use ladders_engine::board::Chains;

use crate::{assert_refused, options, read};

#[test]
fn an_invalid_board_is_refused_at_its_line() {
    let cases = [
        ("0 9\n", "line 1: squares are numbered from 1"),
        ("4,14\n120,3\n", "line 2: 120 is past square 100; give the size"),
        ("size 9\n9,1\n", "line 2: no jump may start on the last square"),
        ("4,14\n\n\n5,5\n", "line 4: the jump from 5 ends where it starts"),
        ("4,14\n4,15\n", "line 2: two jumps start on 4, to 14 and to 15; keep one (the first is"),
        ("3,8\n8,6\n6,3\n", "the jumps from 3 and 8 and 6 form a cycle"),
        ("size 1\n", "line 1: a board has 2 to 1000000 squares, not 1"),
        ("size 30\nsize 40\n", "line 2: the size is both 30 and 40"),
        ("snake,4,14\n", "line 1: 4 to 14 is listed as a snake but goes up"),
        ("Ladders\n4 14\n17 7\n", "line 3: 17 to 7 is listed as a ladder but goes down"),
        ("Snakes,,Ladders\nfrom,to,from,to\n7,17,4,14\n", "line 3: 7 to 17 is listed as a snake"),
        (" \n", "the file is empty"),
        ("nothing here\n", "no jumps are found"),
        ("PK\u{3}\u{4}\0\0", "save it as CSV"),
    ];
    assert_refused("b.csv", &cases);
}

#[test]
fn a_damaged_row_is_never_passed_over() {
    for row in [
        "1O,31",
        "9,3l",
        "9,x",
        "NaN,31",
        "L,n/a,31",
        "9,#REF!",
        "#N/A,31",
        "9,about 31",
        "9.5,31",
        ",31",
        "9,-3",
        "9,+3",
        "9,31,5",
        "9/31",
        "NaN 31",
        "31 <- 9",
        "14-Apr",
        "Apr-14",
        "The ladder at 9 leads to 31",
    ] {
        assert_refused("b.csv", &[(&format!("{row}\n5,14\n17,7\n"), "line 1: ")]);
        assert_refused("b.csv", &[(&format!("5,14\n{row}\n17,7\n"), "line 2: ")]);
        assert_refused("b.csv", &[(&format!("from,to\n{row}\n17,7\n"), "line 2: ")]);
    }
}

#[test]
fn a_doubtful_table_names_the_doubt() {
    let cases = [
        ("size,from,to\n30,4,14\n40,17,7\n", "`size` is not one size in all rows"),
        ("from,to\n4,14\n#REF!,#REF!\n", "line 3: #REF! is a spreadsheet's error"),
        ("from,to\n9,\n", "line 2: the jump from 9 has no end"),
        ("4,14\n9\n17,7\n", "line 2: the jump from 9 has no end, or this count should be 1"),
        ("size,2000\n\"1,200\",14\n", "line 2: 1,200 is not a square"),
        ("size;2000\n1.000;14\n", "no thousands separator"),
        ("size 2000\n1,200 14\n17 7\n", "no thousands separator"),
        ("size,2000\nfrom,to\n1,200,14\n", "line 3: the row has numbers past the header's 2"),
        ("size 1 200\n4 14\n", "line 1: 1 200 is not a size"),
        ("from,to\n4,14\n####,####\n", "line 3: #### is not a square; a spreadsheet shows"),
        ("4,14\n###,###\n", "line 2: ### is not a square; a spreadsheet shows"),
        ("5 8\nL 2 12\nS 33 5\n", "line 1: this row is unlike the jumps below"),
        ("8 8\n2 12\n33 5\n", "write `size 8x8`"),
        ("size;from;to\n2,000;4;14\n", "2,000 is not a size"),
        ("rows,cols\n5,6\n4,14\n", "line 1: the header does not pair"),
        ("1,4,14,20\n2,9,21,30\n3,17,7,5\n", "line 1: the row has 4 numbers, and no header"),
        ("4,14\n9,21,17,7\n20,3\n", "line 2: the row has 4 numbers"),
        ("size 3000\n1,200,2,400\n", "no thousands separator"),
        ("0,0,0,0\n0,2,0,0\n0,0,9,0\n", "line 1: this looks like a row of a grid"),
        ("SERPENTS=2(17-7,44-9)\n4,14\n", "line 1: `SERPENTS` seems to list jumps"),
        ("ladder.1=4,14\n", "`ladder.1` is neither a square nor a kind"),
        ("1,4,14\n2,17,7\n", "line 1: the row has 3 numbers, and no header"),
        ("from,to,,\n4,14,17,7\n", "line 2: the row has numbers past"),
        ("to,frm\n14,4\n", "line 1: the header does not pair a start with an end"),
        ("square,offset\n4,10\n", "line 1: the header does not pair"),
        ("snakes,ladders\n17,4\n", "line 2: "),
        ("from,4,17\nto,14,7\n", "line 1: "),
        ("4,14\nfrom,to\n17,7\n", "line 1: this looks like a jump, but is above the header"),
        ("from,to,note\n4,14,\"big\n9,31,x\n17,7,y\n", "line 2: a quotation that opens here"),
    ];
    assert_refused("b.csv", &cases);
}

#[test]
fn a_document_loses_no_jump() {
    let json = [
        (r#"{"4": 14, "4": 15}"#, "two jumps start on 4"),
        (r#"{"jumps": [[4, 14]], "jumps": [[17, 7]]}"#, "the key jumps is given twice"),
        (r#"{"jumps": [{"from": 4, "to": 14, "from": 5}]}"#, "needs one start and one end"),
        (r#"{"jumps": [], "extra": {"portals": {"5": 9}}}"#, "extra holds jumps"),
        (r#"{"jumps": [], "snake_list": [{"a": 9, "b": 5}]}"#, "snake_list holds jumps"),
        (r#"{"jumps": [], "start": [1, 2], "end": [8, 9]}"#, "may hold more jumps"),
        (r#"[{"snakes": [[17, 7]]}, {"ladders": [[4, 14]]}]"#, "this is not one jump"),
        (r#"{"columns": ["to", "from"], "data": [[14, 4]]}"#, "data holds jumps"),
        (r#"{"from": [4, 17], "to": [14]}"#, "to does not have the same rows as from"),
        (r#"[{"from": [1, 2], "to": [3, 4]}]"#, "a list is not a square"),
        (r#"{"snakes": [17, 7]}"#, "`17` is not a jump"),
        ("[[4, 14, 9]]", "this list has 3 values"),
        ("[[4, 14],\n[9, null]]", "line 2: the jump from 9 has no end"),
        ("[[-1, -1, -1],\n[-1, 5]]", "line 2: this row of the grid has 2 squares"),
        ("[[4, 14],\n[17, 7]", "line 2: this is not valid JSON"),
        ("[[4, 14]]\n[[17, 7]]", "line 2: the jump from a list has no end"),
    ];
    assert_refused("b.json", &json);
    let toml = [
        ("size = 30\nsnaks = [[17, 4]]\n", "line 2: snaks holds jumps but is not a known key; did"),
        ("[snakes]\n17 = 7\nsize = 30\n", "line 3: size is not a square"),
        ("size = 30\njumps = [[4, 14] [17, 7]]\n", "line 2: this is not valid TOML"),
    ];
    assert_refused("b.toml", &toml);
    let yaml = [
        ("name: é\nsnakes:\n  17: 7\n  4: 14\n", "line 4: 4 to 14 is listed as a snake"),
        ("jumps: {4: 14}\n---\njumps: {17: 7}\n", "line 3: the file holds a second YAML document"),
        ("jumps:\n\t4: 14\n", "line 2: this is not valid YAML"),
    ];
    assert_refused("b.yaml", &yaml);
    assert_refused(
        "b.py",
        &[("snakes = {17: 7,\n 20: 3 + 1}\n", "line 2: this looks like program")],
    );
}

#[test]
fn a_program_is_called_one_and_shown_a_form_that_works() {
    for text in [
        "int up[][2] = { {4, 14}, {9, 21} };\n",
        "import random\nsnakes = {17: 7}\n",
        "jumps.put(4, 14);\n",
        "squares[4] = 14\nsquares[17] = 7\n",
        "ladders = [4 14; 9 21];\n",
        "jumps <- data.frame(from=c(4,9), to=c(14,21))\n",
    ] {
        let error = read("stdin", text).unwrap_err().to_string();
        let [fault, _excerpt] = error.lines().collect::<Vec<_>>()[..] else { panic!("{error}") };
        assert!(fault.contains("looks like program code"), "{error}");
        let forms: Vec<_> = fault.split('`').skip(1).step_by(2).collect();
        assert_eq!(read("stdin", forms.join("\n")).unwrap().jumps().len(), 2);
    }
}

#[test]
fn thousands_separators_are_blamed_only_where_there_may_be_one() {
    for text in ["1,4,14\n2,17,7\n", "from,to\n4,14,9\n", "from,to\n4.5,14\n", "from,to\n4,a b\n"] {
        let message = read("b", text).unwrap_err().to_string();
        assert!(!message.contains("thousands"), "{message}");
    }
}

#[test]
fn all_problems_are_shown_at_once_with_their_lines() {
    let error = read("b.csv", "size,30\r\nfrom,to\r\n40,2\r\n5,x\r\n").unwrap_err();
    let expected = "\
b.csv, line 3: 40 is past square 30; give the size of the board, in the file or with --size, or \
mend the jump from 40 to 2
    3 | 40,2
b.csv, line 4: x is not a square; write a whole number up to 1000000 in digits alone
    4 | 5,x
note: b.csv, line 1: the file's size of 30 is used, not --size 100";
    assert_eq!(error.to_string(), expected);

    for row in ["5,x\n", "5,5\n"] {
        let error = read("b.csv", row.repeat(50)).unwrap_err();
        assert_eq!(error.to_string().matches("b.csv, line").count(), 20);
        assert!(error.to_string().contains("more problems"));
    }
}

#[test]
fn chains_are_judged_by_the_policy() {
    let read = |text: &str, chains| {
        ladders_board_files::read("b", text.as_bytes(), &ReadOptions { chains, ..options() })
    };
    assert!(read("3,8\n8,3\n", Chains::Once).is_ok());
    assert!(read("8,20\n3,8\n", Chains::Follow).is_ok());
    assert!(read("8,20\n3,8\n", Chains::Refuse).unwrap_err().to_string().starts_with("b, line 2"));
}

#[test]
fn a_message_carries_no_control_sequence_and_no_long_line() {
    let text = format!("\u{1b}]0;x\u{7}\nfrom,to\n4,\u{1b}[2J\u{202e}{}\n", "x".repeat(9000));
    let message = read("\u{1b}[31m.csv", text).unwrap_err().to_string();
    assert!(!message.contains(['\u{1b}', '\u{7}', '\u{202e}']) && message.len() < 500, "{message}");
}
