//! Built-in names, files, folders and standard input.

use std::fs::{self, File};
use std::path::Path;

use ladders::input::{Boards, InputError, ReadOptions};
use tempfile::TempDir;

use crate::support::{board, ladders};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn load(path: impl AsRef<Path>) -> Result<Boards, InputError> {
    ladders::input::load(&[path.as_ref()], &ReadOptions::default())
}

#[test]
fn a_folder_gives_its_boards_in_order_and_names_what_it_leaves() {
    let files = [("b.CSV", "4,14"), ("a.json", "[[17, 7]]"), ("~$b.csv", "x"), ("photo.png", "x")];
    let Boards { boards, notes, .. } = load(folder(&files)).unwrap();
    assert_eq!(boards.iter().map(|board| board.name()).collect::<Vec<_>>(), ["a", "b"]);
    assert!(notes[0].to_string().ends_with("photo.png, ~$b.csv"), "{notes:?}");
}

#[test]
fn a_folder_is_refused_with_the_faults_of_every_file() {
    let error = load(folder(&[("a.csv", "4,4"), ("b.csv", "4,14"), ("c.csv", "")])).unwrap_err();
    let [first, second] = error.faults() else { panic!("{error}") };
    assert!(first.file.ends_with("a.csv") && second.file.ends_with("c.csv"));
    assert!(load(folder(&[])).unwrap_err().to_string().contains("the folder has no file"));
}

#[test]
fn a_file_of_snakes_and_a_file_of_ladders_are_one_board() {
    let halves = folder(&[("Snakes.csv", "17,7"), ("my_ladders.txt", "size 30\n4 14")]);
    let [loaded] = &load(&halves).unwrap().boards[..] else { panic!("one board is expected") };
    assert!(loaded.same_layout(&board(30, &[(4, 14), (17, 7)])));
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
    assert!(load("vintge").unwrap_err().to_string().ends_with("did you mean vintage?"));
    assert!(load("mine.csv").unwrap_err().to_string().contains("built-in boards are classic, "));
}

#[test]
fn standard_input_is_a_board_and_its_notes_go_to_standard_error() {
    let folder = folder(&[("b", "17 7\n4 14\n")]);
    let input = File::open(folder.path().join("b")).unwrap();
    let output = ladders(["boards", "-"]).stdin(input).output().unwrap();
    let expected = "name = \"stdin\"\nsize = 100\njumps = [\n    [4, 14], [17, 7],\n]\n";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    assert!(String::from_utf8_lossy(&output.stderr).contains("no size is given"));
}

#[test]
fn a_file_that_a_built_in_name_hides_is_pointed_out() {
    let folder = folder(&[("classic", "4,14")]);
    let output = ladders(["boards", "classic"]).current_dir(&folder).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("[80, 100]"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("write ./classic for your own"));
}
