//! One board, as people type it, export it and lift it from programs.

use ladders_board_files::{ReadOptions, to_toml};
use ladders_engine::board::Board;

use crate::{board, read, read_all};

const JUMPS: [(u32, u32); 3] = [(4, 14), (9, 21), (17, 7)];

/// Each holds `JUMPS` and gives no size.
pub const TABLES: &[&str] = &[
    "4,14\n9,21\n17,7",
    "  4   14\n  9   21\n 17    7\n\n",
    "4-14\n9:21\n17 -> 7\n",
    "4,14\n9 21\n17 → 7\n",
    "(4, 14),\n(9, 21),\n(17, 7)\n",
    "Ladder from 4 to 14\nLadder from 9 to 21\nSnake from 17 to 7\n",
    "# mine\n4,14 # up\n#5,6\n9,21\n17,7\n",
    "L,4,14\nL,9,21\nS,17,7\n",
    "4,14,short\n9,21,long\n17,7,\n",
    "3\n4 14\n9 21\n17 7\n",
    "1\n17 7\n2\n4 14\n9 21\n2\nRed\nBlue\n",
    "Snakes:\n17 7\n\nLadders:\n4 14\n9 21\n",
    "[snakes]\n17,7\n[ladders]\n4,14\n9,21\n",
    "Snakes: 17-7\nLadders: 4-14, 9-21\n",
    "// mine\n4,14 // up, a little\n9,21\n17,7\n",
    // Counts on the first line.
    "2 1\n4 14\n9 21\n17 7\n",
    "1 2\n17 7\n4 14\n9 21\n",
    "1 2\nL 4 14\nS 17 7\nL 9 21\n",
    "1\n2\n4 14\n9 21\n1\n17 7\n",
    // Several pairs on a line.
    "4 14 17 7 9 21\n",
    "17 7 // down\n4 14 9 21 // up\n",
    "Ladders: 4, 14, 9, 21\nSnakes: 17, 7\n",
    "(4, 14), (9, 21)\n(17, 7)\n",
    // Headers.
    "colour,from,to\n#f00,4,14\n#008000,9,21\nblue,17,7\n",
    "from,colour,to\n4,#ff0000,14\n9,red,21\n17,,7\n",
    "board,from,to\nsea,4,14\n,9,21\nsea,17,7\n",
    "# snake <from> <to>\nladder 4 14\nladder 9 21\nsnake 17 7\n",
    "TO , From\n14 , 4\n21 , 9\n7 , 17\n",
    "to,from,,players,2\n14,4\n21,9\n7,17\n",
    "Start square,End square,Note\n4,14,\"short, 10 up\"\n9,21,\"two\nlines\"\n17,7,\n",
    "square,goes to\n4,14\n9,21\n17,7\n",
    "source,target\n4,14\n9,21\n17,7\n",
    "from,to,source\n4,14,box\n9,21,box\n17,7,box\n",
    "from,to,ladder\n4,14,TRUE\n9,21,TRUE\n17,7,FALSE\n",
    "kind,top,bottom\nladder,14,4\nladder,21,9\nsnake,17,7\n",
    "from,to\n4,14\n9,21\n\nto,from\n7,17\n",
    "| to | from |\n|---|---|\n| 14 | 4 |\n| 21 | 9 |\n| 7 | 17 |\n",
    // Spreadsheets.
    "sep=;\nvon;nach\n4,0;14,0\n9,00;21,00\n17;7\n",
    "Players 2-4,,\nSaved 2024-01-05,,\n,,\n,from,to\n,4,14\n,9,21\n,17,7\n,,\n",
    "\"4\",\"14\"\n\"9\", \"21\"\n=\"17\",=\"7\"\n",
    "\"to,from\"\n\"14,4\"\n\"21,9\"\n\"7,17\"\n",
    "snake_head,snake_tail,ladder_start,ladder_end\n17,7,4,14\n,,9,21\n",
    "Snakes,,Ladders,\ntop,bottom,top,bottom\n17,7,14,4\n,,21,9\n",
    "head,tail,colour,bottom,top\n17,7,#f00,4,14\n,,,9,21\n",
    "Snakes,,Ladders,\n17,7,4,14\n,,9,21\n",
    "name,from,to\na,4,14\nb,9,21\nc,17,7\nTotal,30,42\n",
    "snakes,ladders\n17-7,4-14\n,9-21\n",
    // pandas, R and numpy.
    ",start,end\n0,4.0,14.0\n1,9.0,21.0\n2,17.0,7.0\n",
    "end,start,\n14,4,0\n21,9,1\n7,17,2\n",
    "\"\",\"from\",\"to\"\n\"1\",4,14\n\"2\",9,21\n\"3\",17,7\n",
    "\"\",\"ends_at\",\"starts_at\"\n\"1\",14,4\n\"2\",21,9\n\"3\",7,17\n",
    "\"to\" \"from\"\n\"1\" 14 4\n\"2\" 21 9\n\"3\" 7 17\n",
    "#,to,from\n1,14,4\n2,21,9\n3,7,17\n",
    "# to from\n1.4e+01 4.0e+00\n2.1e+01 9.0e+00\n7.0e+00 1.7e+01\n",
];

/// Each holds `JUMPS` on 30 squares.
pub const SIZED: &[(&str, &str)] = &[
    ("txt", "30 \n\n4 14\n9 21\n17 7\n"),
    ("txt", "30\n1\n17 7\n2\n4 14\n9 21\n"),
    ("txt", "30 squares\n4 14\n9 21\n17 7\n"),
    ("txt", "4 14\n9 21\n17 7\nBoard size is 30\n"),
    ("txt", "30 2 1\n4 14\n9 21\n17 7\n"),
    ("txt", "size 10x3\n4 14\n9 21\n17 7\n"),
    ("txt", "Rows: 3\nNumber of columns: 10\n4 14\n9 21\n17 7\n"),
    ("txt", "rows=3 cols=10\n4 14\n9 21\n17 7\n"),
    ("txt", "# L <from> <to>\nGRID 10 3\nL 4 14\nL 9 21\nS 17 7\n"),
    ("csv", "from,to,squares\n4,14,30\n9,21,30.0\n17,7,\n"),
    ("csv", "rows,cols,from,to\n3,10,4,14\n3,10,9,21\n3,10,17,7\n"),
    ("json", r#"{"size": {"width": 10, "height": 3}, "jumps": [[4, 14], [9, 21], [17, 7]]}"#),
    ("json", r#"{"size": 30, "frame": {"from": [4, 9, 17], "to": [14, 21, 7]}}"#),
    ("json", r#"{"size": 30, "die": {"lower": 1, "upper": 6}, "4": 14, "9": 21, "17": 7}"#),
    ("json", r#"{"size": [30, 30, 30], "from": [4, 9, 17], "to": [14, 21, 7]}"#),
    ("json", r#"{"data": [{"size": 30, "from": 4, "to": 14}, [9, 21], [17, 7]]}"#),
    (
        "json",
        r#"{"app": {"level": {"numRows": 3, "numCols": 10, "snakes": [{"upper": 17, "lower": 7}],
                              "ladders": [{"upper": 14, "lower": 4}, {"upper": 21, "lower": 9}]}}}"#,
    ),
    ("yaml", "usual: &u {size: 30, name: usual}\n<<: *u\njumps: {4: 14, 9: 21, 17: 7}\n"),
    ("js", "export const level = {size: 30, jumps: {4: 14, 9: 21, 17: 7}};\n"),
    (
        "py",
        "size = 30\nsnake_tails = [7]\nsnake_heads = [17]\nladder_feet = [4, 9]\n\
         ladder_tops = [14, 21]\n",
    ),
    ("csv", "Game for 2;;\nSize;30;\nType;Start;End\nladder;4;14\nladder;9;21\nsnake;17;7\n"),
    ("toml", "size = 30\njumps = [[4, 14], [9, 21], [17, 7]]\n"),
    ("toml", "name = \"a: [1]\"\nsize = 30\njumps = [[4, 14], [9, 21], [17, 7]]\n"),
    ("yaml", "name: a = [1]\nsize: 30\njumps: [[4, 14], [9, 21], [17, 7]]\n"),
    ("toml", "size = 0x1e\nchutes.17 = 7\n[ladders]\n4 = 14\n\"9\" = 21\n"),
    ("toml", "[board]\nsize = 30\njumps = [{from = 4, to = 14}, \"9-21\", [17, 7]]\n"),
    ("toml", "size = 30\nladders = {4 = 14, 9 = 21}\n[[snakes]]\nhead = 17\ntail = 7\n"),
    ("json", r#"{"size": 30, "dice": [1, 6], "snakes": [[17, 7]], "ladders": [[4, 14], [9, 21]]}"#),
    ("json", r#"{"size": "30", "4": 14, "9": "21", "17": 7.0}"#),
    ("json", r#"[{"Size": 30, "jumps": [{"end": 14, "start": 4}, ["L", 9, 21], {"17": 7}]}]"#),
    ("json", r#"{"boardSize": 30, "from": [4, 9, 17], "to": [14, 21, 7]}"#),
    (
        "json",
        r#"{"size": 30, "jumps": {"to": {"0": 14, "1": 21, "2": 7},
                                       "from": {"0": 4, "1": 9, "2": 17}}}"#,
    ),
    ("json", "// mine\n{size: 30, jumps: {a: [4, 14], b: [9, 21], c: {from: 17, to: 7},},}"),
    (
        "json",
        "[[-1, -1, -1, -1, -1, -1],
               [-1, -1, -1, -1, -1, -1],
               [-1, -1, -1, -1,  7, -1],
               [-1, -1, -1, 21, -1, -1],
               [-1, -1, -1, 14, -1, -1]]",
    ),
    ("yaml", "size: 30\nchutes:\n  17: 7\nladders:\n  4: 14\n  9: 21\n"),
    ("yaml", "---\nsize: 30\njumps:\n- ladder: [4, 14]\n- from: 9\n  to: 21\n- 17 -> 7\n---\n"),
    ("yaml", "top: &top 21\nsize: 30\njumps: [[4, 14], [9, *top], [17, 7]]\n"),
    ("yaml", "```yaml\nsize:\u{a0}30\njumps: {4: 14, 9: 21, 17: 7}\n```\n"),
    ("py", "SIZE = 30\nSNAKES = {\n    17: 7,  # it's long\n}\nLADDERS = [(4, 14), (9, 21)]\n"),
    ("py", "{'size': 30, 'colour': '#fff', 'seed': None, 'jumps': {4: 14, 9: 21, 17: 7}}"),
    ("js", "const size = 30;\nconst snakes = {17: 7};\nlet ladders = {4: 14, 9: 21}; // up\n"),
];

fn assert_reads(name: &str, text: &str, expected: &Board) {
    let loaded = read(name, text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    assert!(loaded.layout() == expected.layout(), "{text}\n{loaded:?}");
}

fn notes(name: &str, text: &str) -> String {
    let loaded = read_all(name, text).unwrap();
    [loaded.warnings, loaded.notes].concat().join("\n")
}

#[test]
fn every_table_gives_the_same_board() {
    for text in TABLES {
        assert_reads("b.csv", text, &board(100, &JUMPS));
    }
}

#[test]
fn the_content_tells_the_format_with_or_without_an_extension() {
    for (extension, text) in SIZED {
        assert_reads(&format!("b.{extension}"), text, &board(30, &JUMPS));
        assert_reads("stdin", text, &board(30, &JUMPS));
    }
}

#[test]
fn a_first_row_is_a_jump_unless_the_rest_bear_it_out_as_counts() {
    let with_first = board(100, &[(1, 2), (4, 14), (9, 21), (17, 7)]);
    for text in [
        "1 2\n4 14\n17 7\n9 21\n",
        "1 -> 2\n17 -> 7\n4 -> 14\n9 -> 21\n",
        "from,to\n1,2\n17,7\n4,14\n9,21\n",
        "4\n1 2\n17 7\n4 14\n9 21\n",
    ] {
        assert_reads("b", text, &with_first);
    }
}

#[test]
fn every_assumption_is_a_note() {
    for (text, note) in [
        ("My board\nfrom,to\n4,14\n", "b, line 1: `My board` is passed over"),
        ("from,to,colour\n4,14,red\n9,2,blue\n", "line 1: these columns are passed over: `colour`"),
        ("nach,von\n14,4\n", "line 1: `nach` and `von` are not known names"),
        ("30\n4 14\n", "line 1: 30 is read as the size"),
        ("1\n4 14\n", "line 1: 1 is read as the count"),
        ("bottom,top\n4,14\n", "line 2: a jump with a bottom, a top and no kind"),
        ("id,from,to\n#1,4,14\n", "line 2: `#1,4,14` is passed over"),
        ("4 14\n# 9 -> 31\n", "line 2: `# 9 -> 31` is passed over"),
        ("from,to\n", "the board has no jumps"),
        ("jumps = []\ngames = 5\n", "line 2: `games` is kept as text"),
        ("jumps = []\nsise = 30\n", "did you mean size?"),
        ("[[-1, -1], [-1, 3]]", "a grid of 2 by 2 squares"),
    ] {
        assert!(notes("b", text).contains(note), "{text}\n{}", notes("b", text));
    }
    assert_eq!(notes("b", "size,100\nfrom,to\n4,14\n"), "");
}

#[test]
fn the_size_option_serves_only_a_file_that_gives_none() {
    let options = ReadOptions { size: Some(64), ..ReadOptions::default() };
    let read = |text: &str| ladders_board_files::read("b", text.as_bytes(), &options).unwrap();
    assert_eq!((read("4,14").boards[0].size(), read("4,14").notes.len()), (64, 0));
    let sized = read("size,30\n4,14");
    assert_eq!(sized.boards[0].size(), 30);
    assert_eq!(sized.notes, ["b, line 1: the file's size of 30 is used, not --size 64"]);
}

#[test]
fn a_board_has_the_name_in_its_file_or_else_the_name_of_its_file() {
    assert_eq!(read("boards/mine.csv", "4,14").unwrap().name(), "mine");
    assert_eq!(read("mine.yaml", "name: ours\n4: 14").unwrap().name(), "ours");
}

#[test]
fn toml_is_written_in_order_and_any_name_comes_back() {
    let small = board(30, &[(17, 4), (3, 22)]).named("small");
    let expected = "name = \"small\"\nsize = 30\njumps = [\n    [3, 22], [17, 4],\n]\n";
    assert_eq!(to_toml(&small), expected);

    let odd = small.named("a \"b\" \\ \u{1b}[2J\n\0\u{a0}\u{202e}é = [").with_source("x: {");
    for board in [&Board::classic(), &odd] {
        let text = to_toml(board);
        assert!(!text.contains(['\u{1b}', '\u{202e}']));
        assert_eq!(
            toml::de::DeTable::parse(&text).unwrap().get_ref()["name"].get_ref().as_str(),
            Some(board.name())
        );
        assert_eq!(read("stdin", text).unwrap(), *board);
    }
}
