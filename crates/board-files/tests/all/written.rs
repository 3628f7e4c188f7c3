//! Random boards, written in every shape and read back.

use std::num::NonZeroU32;

use ladders_board_files::{to_csv, to_json, to_json_list, to_toml, to_toml_list};
use ladders_engine::board::{Board, Jump, Layout};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::properties::{ods, xlsx};
use crate::{Rng, board, loaded, read, read_all, rng};

/// A file's extension, its start, a ladder, a snake, and its end. `N` stands for the size, `F` and
/// `T` for a jump's squares, and `I` for its number; all else is in lower case.
type Shape = [&'static str; 5];

/// Their commas may be any separator.
const TABLES: [Shape; 10] = [
    ["csv", "N\n", "F,T\n", "F,T\n", ""],
    ["csv", "size,N\nfrom,to\n", "F,T\n", "F,T\n", ""],
    ["csv", "my board\nto,from\n", "T,F\n", "T,F\n", "size,N\n"],
    ["csv", "size,N\n", "l,F,T\n", "s,F,T\n", ""],
    ["csv", "size,N\nid,type,start,end,note\n", "I,ladder,F.0,T.0,up\n", "I,chute,F,T,down\n", ""],
    ["csv", "size,N\nkind,bottom,top\n", "ladder,F,T\n", "snake,T,F\n", ""],
    ["csv", "\"size\",\"N\"\n\"end\",\"start\"\n", "\"T\",\"F\"\n", "\"T\",\"F\"\n", ""],
    ["txt", "# for 2 players\nsize = N\n", "F -> T # up\n", "F -> T\n", ""],
    ["txt", "size: N\n", "F-T\n", "F:T\n", ""],
    ["txt", "N\n", "ladders\nF,T\n", "snakes\nF,T\n", ""],
];

const DOCUMENTS: [Shape; 10] = [
    ["toml", "size = N\njumps = [\n", "[F, T],\n", "[F, T],\n", "]\n"],
    ["toml", "size = N\n[jumps]\n", "F = T\n", "\"F\" = T\n", ""],
    [
        "toml",
        "size = N\n",
        "[[ladders]]\nbottom = F\ntop = T\n",
        "[[snakes]]\nhead = F\ntail = T\n",
        "",
    ],
    ["json", "{\"jumps\": [", "[F,T],", "[F,T],", "], \"size\": N}"],
    ["json", "{", "\"F\": T,\n", "\"F\": \"T\",\n", "\"size\": N}"],
    [
        "json",
        "{\"size\": N, \"jumps\": [",
        "{\"to\": T, \"from\": F},",
        "{\"start\": F, \"end\": T},",
        "]}",
    ],
    ["yaml", "size: N\njumps:\n", "  F: T\n", "  F: T\n", ""],
    ["yaml", "jumps:\n", "- [F, T]\n", "- from: F\n  to: T\n", "size: N\n"],
    ["py", "size = N\njumps = {", "F: T, ", "F: T,  # down\n", "}\n"],
    ["py", "size = N\njumps = [", "(F, T), ", "(F, T), ", "]\n"],
];

/// A board of `width` by `height` squares that has no cycle.
fn random_board(rng: &mut Rng, width: u32, height: u32) -> Board {
    let size = width * height;
    let mut squares: Vec<u32> = (1..size).collect();
    squares.shuffle(rng);
    let (starts, ends) = squares.split_at(rng.random_range(1..squares.len().min(40)));
    let end = |rng: &mut Rng| if rng.random_bool(0.1) { size } else { *ends.choose(rng).unwrap() };
    Board::new(size, starts.iter().map(|&from| (from, end(rng)))).unwrap()
}

fn write([_, start, ladder, snake, end]: Shape, size: u32, jumps: &[Jump]) -> String {
    let rows = jumps.iter().enumerate().map(|(index, jump)| {
        let row = if jump.is_ladder() { ladder } else { snake };
        let row = row.replace('F', &jump.from.to_string()).replace('T', &jump.to.to_string());
        row.replace('I', &index.to_string())
    });
    format!("{start}{}{end}", rows.collect::<String>()).replace('N', &size.to_string())
}

fn counted(board: &Board) -> String {
    let list = |is_ladder| {
        let jumps = board.jumps().iter().filter(|jump| jump.is_ladder() == is_ladder);
        let rows: Vec<_> = jumps.map(|jump| format!("{} {}\n", jump.from, jump.to)).collect();
        format!("{}\n{}", rows.len(), rows.concat())
    };
    format!("{}\n{}{}2\nRed\nBlue\n", board.size(), list(false), list(true))
}

fn grid(board: &Board, width: u32) -> String {
    let ends = (1..=board.size()).map(|at| board.jump_from(at).map_or(-1, |jump| jump.to.into()));
    let ends: Vec<i64> = ends.collect();
    let mut rows: Vec<_> = ends.chunks(width as usize).map(<[_]>::to_vec).collect();
    rows.iter_mut().skip(1).step_by(2).for_each(|row| row.reverse());
    rows.reverse();
    format!("{rows:?}")
}

/// The text with any letter case, empty rows, line ends and encoding.
fn saved(text: &str, rng: &mut Rng) -> Vec<u8> {
    let text = if rng.random_bool(0.3) { text.to_uppercase() } else { text.into() };
    let line_end = ["\n", "\r\n", "\r", " \n", "\n\n", "\r\r\n"].choose(rng).unwrap();
    let text = if rng.random_bool(0.3) { text.trim_end() } else { &text }.replace('\n', line_end);
    let marked = format!("\u{feff}{text}");
    match rng.random_range(0..5) {
        0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => marked.into_bytes(),
        _ => text.into_bytes(),
    }
}

#[test]
fn a_random_board_comes_back_from_every_shape() {
    let rng = &mut rng(5);
    for _ in 0..300 {
        let (width, height) = (rng.random_range(3..40), rng.random_range(1..40));
        let board = random_board(rng, width, height);
        let mut jumps = board.jumps().to_vec();
        jumps.shuffle(rng);

        let mut files = vec![("txt", counted(&board)), ("json", grid(&board, width))];
        files.extend(DOCUMENTS.map(|shape| (shape[0], write(shape, board.size(), &jumps))));
        for shape in TABLES {
            let separator = [",", ";", "\t", " ", ", ", " ; ", "   ", "|"].choose(rng).unwrap();
            files.push((shape[0], write(shape, board.size(), &jumps).replace(',', separator)));
        }
        for (extension, text) in files {
            let name = if rng.random() { format!("b.{extension}") } else { "stdin".into() };
            match read(&name, saved(&text, rng)) {
                Ok(loaded) => assert!(loaded.layout() == board.layout(), "{name}\n{text}"),
                Err(error) => panic!("{text}\n{error}"),
            }
        }
    }
}

/// The time that this takes is no part of the test, but a reader that is not linear never ends.
#[test]
fn a_chain_of_half_a_million_jumps_is_read_in_every_format() {
    let jumps: Vec<_> = (1..=500_000).map(|from| Jump::new(from, from + 1)).collect();
    for shape in [TABLES[1], DOCUMENTS[0], DOCUMENTS[3], DOCUMENTS[6]] {
        let loaded = read(&format!("b.{}", shape[0]), write(shape, 1_000_000, &jumps)).unwrap();
        assert!(loaded.size() == 1_000_000 && loaded.jumps() == jumps, "{shape:?}");
    }
}

/// A board with any of the things that a layout may have.
fn board_with_special_squares(rng: &mut Rng) -> Board {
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

const AWKWARD: &[&str] = &[
    "Sea",
    "#1",
    "# 2",
    "// 3",
    "Total",
    "Snakes",
    "ladder",
    "goal",
    "size",
    "from",
    "to",
    "7",
    "007",
    "4-14",
    "4,14",
    "1.5",
    "a, \"b\"",
    "a;b|c",
    "NA",
    "null",
    "true",
    "~",
    "<<",
    "=1+1",
    "'=x",
    "-3",
    "@home",
    "#REF!",
    "#00ff00",
    "Board 2",
    "30 squares",
    "Küste",
    "海",
    "a: [b]",
    "it's",
    "a\\b",
    "<&>",
];
const KEYS: &[&str] =
    &["theme", "é", "type", "a, b", "no. of players", "#tag", "=key", "best 10", "id"];

/// The rows of a table, as cells of a sheet in each kind of workbook.
fn as_workbooks(csv: &str) -> [Vec<u8>; 2] {
    let (mut rows, mut table) = (String::new(), String::new());
    for record in csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).records()
    {
        let (mut row, mut table_row) = (String::new(), String::new());
        for text in &record.unwrap() {
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            if text.parse::<u32>().is_ok_and(|number| number.to_string() == text) {
                row += &format!("<c><v>{text}</v></c>");
                table_row += &format!(
                    r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#
                );
            } else {
                row += &format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
                table_row += r#"<table:table-cell office:value-type="string">"#;
                table_row += &format!("<text:p>{text}</text:p></table:table-cell>");
            }
        }
        rows += &format!("<row>{row}</row>");
        table += &format!("<table:table-row>{table_row}</table:table-row>");
    }
    let table = format!(r#"<table:table table:name="all">{table}</table:table>"#);
    [xlsx(&[("all", rows.as_bytes())]), ods(table.as_bytes())]
}

#[test]
fn random_boards_with_awkward_names_come_back_from_every_format() {
    let rng = &mut rng(7);
    for _ in 0..150 {
        let keys: Vec<_> = KEYS.sample(rng, 3).copied().collect();
        let mut boards = Vec::new();
        for name in AWKWARD.sample(rng, 6) {
            let attributes: Vec<_> =
                keys.iter().map(|&key| (key, *AWKWARD.choose(rng).unwrap())).collect();
            boards.push(board_with_special_squares(rng).named(name).with_attributes(attributes));
        }
        let bare = boards[0].clone().with_attributes([("", ""); 0]);
        assert_eq!(read("b", to_toml(&boards[0])).unwrap(), bare);
        assert!(read("b", to_csv(&boards[..1])).unwrap().layout() == bare.layout());

        let lines: String = boards.iter().map(|board| to_json(board) + "\n").collect();
        let yaml = lines.lines().map(|line| format!("- {line}\n")).collect();
        let texts = [to_toml_list(&boards), to_json_list(&boards), lines, yaml, to_csv(&boards)];
        for bytes in texts.map(String::into_bytes).into_iter().chain(as_workbooks(&to_csv(&boards)))
        {
            let text = String::from_utf8_lossy(&bytes);
            let found = read_all("b", &bytes).unwrap_or_else(|error| panic!("{text}\n{error}"));
            assert_eq!(found.boards, boards, "{text}");
        }
    }
}

#[test]
fn boards_of_one_name_read_back_as_so_many_boards() {
    let names = [
        "Sea",
        "Sea",
        "Sea#2",
        " Sea",
        "",
        "",
        "Caf\u{e9}",
        "Cafe\u{301}",
        "a\n",
        "a\t",
        "a b",
        "a\u{a0}b",
    ];
    let boards: Vec<_> =
        (2..).zip(names).map(|(from, name)| board(30, &[(from, 20)]).named(name)).collect();
    let lines = boards.iter().map(|board| to_json(board) + "\n").collect();
    for text in [to_csv(&boards), to_toml_list(&boards), to_json_list(&boards), lines] {
        assert!(
            loaded(&text).boards.iter().map(Board::layout).eq(boards.iter().map(Board::layout)),
            "{text}"
        );
    }
    let from_table = loaded(&to_csv(&boards[..4])).boards;
    assert_eq!(
        from_table.iter().map(Board::name).collect::<Vec<_>>(),
        ["Sea", "Sea#3", "Sea#2", "Sea#4"]
    );
}
