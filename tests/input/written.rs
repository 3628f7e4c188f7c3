//! Random boards, written in every shape and read back.

use ladders::{Board, Jump};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::read;
use crate::support::rng;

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
                Ok(loaded) => assert!(loaded.board.same_layout(&board), "{name}\n{text}"),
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
        assert!(loaded.board.size() == 1_000_000 && loaded.board.jumps() == jumps, "{shape:?}");
    }
}
