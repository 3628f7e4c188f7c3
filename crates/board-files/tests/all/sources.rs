//! Built-in names, files, folders and the values of other programs.

use std::fs;
use std::path::Path;

use ladders_board_files::{Boards, InputError, ReadOptions};
use ladders_engine::board::Board;
use tempfile::TempDir;

use crate::{board, options};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn load(path: impl AsRef<Path>) -> Result<Boards, InputError> {
    ladders_board_files::load(&[path.as_ref()], &[Board::classic()], &[], &options())
}

#[test]
fn a_folder_gives_its_boards_in_order_and_names_what_it_leaves() {
    let files = [("b.CSV", "4,14"), ("a.json", "[[17, 7]]"), ("~$b.csv", "x"), ("photo.png", "x")];
    let Boards { boards, notes, .. } = load(folder(&files)).unwrap();
    assert_eq!(boards.iter().map(|board| board.name()).collect::<Vec<_>>(), ["a", "b"]);
    assert!(notes[0].ends_with("`photo.png`, `~$b.csv`"), "{notes:?}");
}

#[test]
fn a_folder_is_refused_with_the_faults_of_every_file() {
    let error = load(folder(&[("a.csv", "4,4"), ("b.csv", "4,14"), ("c.csv", "")])).unwrap_err();
    let message = error.to_string();
    assert_eq!(["a.csv", "b.csv", "c.csv"].map(|name| message.contains(name)), [true, false, true]);
    assert!(load(folder(&[])).unwrap_err().to_string().contains("the folder has no file"));
}

#[test]
fn a_file_of_snakes_and_a_file_of_ladders_are_one_board() {
    let halves = folder(&[("Snakes.csv", "17,7"), ("my_ladders.txt", "size 30\n4 14")]);
    let [loaded] = &load(&halves).unwrap().boards[..] else { panic!("one board is expected") };
    assert!(loaded.layout() == board(30, &[(4, 14), (17, 7)]).layout());
    assert_eq!(loaded.name(), halves.path().file_name().unwrap());

    for (snakes, ladders, cause) in [
        ("7,17", "4,14", "snakes.csv, line 1: 7 to 17 is listed as a snake"),
        ("17,7", "17,20", "two jumps start on 17"),
        ("17,7", "7,17", "form a cycle"),
        ("size 40\n17,7", "size 30\n4,14", "the size is both 40 and 30"),
    ] {
        let error = load(folder(&[("snakes.csv", snakes), ("ladders.csv", ladders)])).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let whole = [("more-snakes.csv", "17,7\n4,14"), ("more-ladders.csv", "9,21")];
    assert_eq!(load(folder(&whole)).unwrap().boards.len(), 2);
}

#[test]
fn a_misspelt_name_suggests_the_nearest() {
    assert!(load("clasic").unwrap_err().to_string().ends_with("did you mean classic?"));
    assert!(load("mine.csv").unwrap_err().to_string().contains("built-in boards are classic"));
}

#[test]
fn either_half_bears_out_the_usual_size() {
    let halves = folder(&[("snakes.csv", "97,7"), ("ladders.csv", "4,14")]);
    let loaded = ladders_board_files::load(&[halves.path()], &[], &[], &ReadOptions::default());
    assert!(loaded.unwrap().boards[0].layout() == board(100, &[(4, 14), (97, 7)]).layout());
}

#[test]
fn every_file_that_is_read_is_named() {
    let all =
        folder(&[("a.csv", "board,from,to\nx,4,14\ny,5,15"), ("bad.csv", "5,5"), ("c.png", "")]);
    let path = |name| all.path().join(name);
    let options = ReadOptions { skip_invalid: true, ..options() };
    let arguments = [path("a.csv#y"), all.path().into(), "classic".into()];
    let loaded = ladders_board_files::load(&arguments, &[Board::classic()], &[], &options).unwrap();
    assert_eq!(loaded.files, [path("a.csv"), path("a.csv"), path("bad.csv")]);
}

#[test]
fn a_value_of_another_program_is_known_by_its_argument() {
    let load = |json: &str| {
        let values = [("boards[1]".to_owned(), json.to_owned())];
        ladders_board_files::load(
            &["classic", "boards[1]"],
            &[Board::classic()],
            &values,
            &options(),
        )
    };
    assert_eq!(load("[[4, 14]]").unwrap().boards[1].name(), "board-2");
    let message = load("[[4, 4]]").unwrap_err().to_string();
    assert_eq!(
        message,
        "boards[1]: the jump from 4 ends where it starts; remove it, or mend its end"
    );
    let sheets =
        load(r#"{"sheets": {"Sea": [["to", "from"], [14, 4]], "Sky": [[null, 9, 2]]}}"#).unwrap();
    assert_eq!(
        sheets.boards[1..],
        [board(100, &[(4, 14)]).named("Sea"), board(100, &[(9, 2)]).named("Sky")]
    );
}
