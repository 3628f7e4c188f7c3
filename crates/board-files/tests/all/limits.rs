//! Input past a limit is refused by name, within 1 GiB and 5 seconds of processor time, which
//! unlike a clock does not depend on what else the machine is doing.

#![cfg(target_os = "linux")]

use std::process::Command;
use std::{env, fs};

use crate::properties::{ods, xlsx};
use crate::{options, read};

const MAX_FILE_BYTES: usize = 64 << 20;

/// Limits hold for a whole process, so the file is read by this program, started again.
fn assert_file_refused(name: &str, text: impl AsRef<[u8]>, limit: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    let script = r#"ulimit -v 1048576; ulimit -t 5; exec "$0" --ignored --nocapture limits::child"#;
    let mut command = Command::new("sh");
    command.args(["-c", script]).arg(env::current_exe().unwrap()).env("BOARD_FILE", path);
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && message.contains(limit),
        "{limit}: {}\n{message}",
        output.status
    );
}

#[test]
#[ignore = "the other tests run it under limits"]
fn child() {
    if let Some(path) = env::var_os("BOARD_FILE") {
        eprintln!("{}", ladders_board_files::load(&[path], &[], &[], &options()).unwrap_err());
    }
}

/// The largest file that is allowed.
fn filled(start: &str, unit: &str) -> String {
    start.to_owned() + &unit.repeat((MAX_FILE_BYTES - start.len()) / unit.len())
}

#[test]
fn an_oversized_file_is_refused() {
    assert_file_refused("b.csv", filled("", "\n") + "\n", "64 MiB");

    assert_file_refused("b.toml", "size = 4000000000\njumps = [[4, 14]]", "2 to 1000000 squares");
    assert_file_refused("b.csv", "size,1e30\n4,14", "2 to 1000000");
}

#[test]
fn a_file_within_the_size_limit_cannot_take_many_times_its_size() {
    for (name, start, unit, limit) in [
        ("b.csv", "", ",", "16000000 cells"),
        ("b.csv", "", "a", "64 KiB"),
        ("b.csv", "", "some words\n", "4 MiB"),
        ("b.txt", "", "1-2 1-2 1-2 1-2\n", "1000000 squares"),
        ("b.json", "[", "[],", "768 MiB"),
        ("b.toml", "jumps = [", "1,", "768 MiB"),
        ("b.yaml", "- [", "a,", "500000 punctuation marks"),
        ("b.yaml", "", "- &a 1\n", "100000 anchors"),
    ] {
        assert_file_refused(name, filled(start, unit), limit);
    }
}

#[test]
fn a_small_workbook_cannot_stand_for_a_huge_one() {
    let cell = |place| format!(r#"<c r="{place}"><v>4</v></c>"#);
    let corners = format!("<row>{}{}</row>", cell("A1"), cell("XFD1048576"));
    assert_file_refused("b.xlsx", xlsx(&[("a", corners.as_bytes())]), "reaches row 1048576");
    assert_file_refused("b.xlsx", xlsx(&[("a", &vec![b' '; MAX_FILE_BYTES])]), "unpacks to");
    assert_file_refused("b.xlsx", xlsx(&[("a", &b""[..]); 1001]), "1000 sheets");

    let table = |rows: u32, columns: u32, text: &str| {
        let row = format!(r#"<table:table-row table:number-rows-repeated="{rows}">"#);
        let cell = format!(r#"<table:table-cell table:number-columns-repeated="{columns}""#);
        let value = format!(r#"office:value-type="string">{text}</table:table-cell>"#);
        format!(
            r#"<table:table table:name="a">{row}{cell} {value}</table:table-row></table:table>"#
        )
    };
    assert_file_refused("b.ods", ods(table(9000, 9000, "x").as_bytes()), "reaches row 9000");
    assert_file_refused("b.ods", ods(table(100, 100, &"x".repeat(9000)).as_bytes()), "unpacks to");
}

#[test]
fn the_boards_of_a_file_are_limited() {
    assert_file_refused("b.jsonl", "{\"jumps\": []}\n".repeat(100_001), "100000 boards");
    assert_file_refused(
        "b.jsonl",
        "{\"size\": 1e6, \"jumps\": []}\n".repeat(201),
        "squares in all",
    );
}

#[test]
fn deep_nesting_is_refused() {
    for (name, start, unit) in [
        ("b.json", "", "["),
        ("b.json", "", "{\"a\":"),
        ("b.toml", "a = ", "["),
        ("b.toml", "a = ", "{a = "),
        ("b.toml", "", "a."),
        ("b.yaml", "a: ", "["),
        ("b.yaml", "", "- "),
        ("b.py", "a = [", "("),
    ] {
        let end = if unit == "a." { "a = 1" } else { "" };
        assert_file_refused(name, format!("{start}{}{end}", unit.repeat(400_000)), "limit of 32");
    }
}

#[test]
fn the_limit_of_nesting_is_32_exactly() {
    for (name, start) in [("b.toml", "jumps = []\na = "), ("b.yaml", "jumps: []\na: ")] {
        let nested = |depth: usize| start.to_owned() + &"[".repeat(depth) + &"]".repeat(depth);
        assert!(read(name, nested(31)).is_ok());
        assert!(read(name, nested(32)).is_err());
    }
}

#[test]
fn a_board_is_looked_for_inside_four_wrappers() {
    let wrapped = |depth| "{a: ".repeat(depth) + "{jumps: [[4, 14]]}" + &"}".repeat(depth);
    assert!(read("b", wrapped(4)).is_ok());
    let message = read("b", wrapped(5)).unwrap_err().to_string();
    assert!(message.contains("at the top of the file"), "{message}");
}

#[test]
fn aliases_cannot_expand_without_bound() {
    for (seed, limit) in [("[]", "4194304 values"), ("[a long enough text]", "aliases repeat")] {
        let level = |n: u32| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(9));
        let levels: String = (0..20).map(level).collect();
        assert_file_refused("b.yaml", format!("a0: &a0 {seed}\n{levels}"), limit);
    }
}
