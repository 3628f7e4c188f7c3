//! `verify` names the first difference.

use std::fs;

use crate::formats::reseal;
use crate::sandbox::Sandbox;

const RUN: &str = "compare --games 3000 --per-game --detail --within 30 --out good";

/// A sandbox whose folder `out` is a fresh copy of one run for each `case`.
fn with_copies<T>(cases: impl IntoIterator<Item = T>, case: impl Fn(&Sandbox, T)) {
    let sandbox = Sandbox::new();
    sandbox.run(RUN).succeeded();
    for value in cases {
        sandbox.shell("rm -rf out; cp -r good out");
        case(&sandbox, value);
    }
}

#[test]
fn a_changed_digit_is_named_with_its_file_line_and_column() {
    let cases = [
        ("summary.csv", 3, "turns_mean"),
        ("histogram.csv", 40, "games"),
        ("liveness.csv", 2, "finished"),
        ("stalls.csv", 5, "share"),
        ("seats.csv", 7, "wins"),
        ("comparison.csv", 2, "exact_difference"),
        ("squares.csv", 39, "rests_mean"),
        ("jumps.csv", 9, "uses_mean"),
        ("games.csv", 9001, "turns"),
    ];
    with_copies(cases, |sandbox, (name, line, column)| {
        let path = format!("out/{name}");
        let text = sandbox.read(&path);
        let mut rows: Vec<Vec<&str>> = text.lines().map(|row| row.split(',').collect()).collect();
        let index = rows[0].iter().position(|&name| name == column).unwrap();
        let right = rows[line - 1][index];
        let wrong = format!("{}{}", &right[..right.len() - 1], u8::from(right.ends_with('0')));
        rows[line - 1][index] = &wrong;
        sandbox.write(&path, rows.iter().map(|row| row.join(",") + "\n").collect::<String>());
        let verdict = format!(
            "{path}: line {line}, column {column}: stored {wrong:?}, but it should be {right:?}\n"
        );
        assert_eq!(sandbox.run("verify out").gave(1, &[]).stdout, verdict);
    });
}

#[test]
fn missing_cut_and_padded_files_are_differences() {
    let cases = [
        ("rm out/stalls.csv", "stalls.csv: the file is missing"),
        ("head -3 good/seats.csv > out/seats.csv", "seats.csv: line 4: the file ends too soon"),
        ("echo more >> out/seats.csv", "seats.csv: line 8: \"more\" is extra"),
        (r"sed 's/$/,1/' good/seats.csv > out/seats.csv", "line 1: stored 7 cells"),
        (r"sed $'s/$/\r/' good/seats.csv > out/seats.csv", "line 1: the values agree"),
        ("echo >> out/report.html", "report.html: it has changed"),
        ("rm out/report.html", "report.html: the file is missing"),
    ];
    with_copies(cases, |sandbox, (change, verdict)| {
        sandbox.shell(change);
        sandbox.run("verify out").gave(1, &[verdict]);
    });
}

#[test]
fn a_changed_tally_is_named_whether_or_not_the_checksum_hides_it() {
    with_copies([false, true], |sandbox, hide| {
        let sum = &sandbox.json("out/run.json")["scenarios"][1]["played"]["tally"]["turns"]["sum"];
        sandbox.edit("out/run.json", &format!("\"sum\":{sum}"), "\"sum\":7");
        if hide {
            reseal(sandbox, "out/run.json", |_| {});
        }
        let verdict = format!("scenario finish, tally.turns.sum: stored 7, but it should be {sum}");
        sandbox.run("verify out").gave(1, &["run.json", &verdict]);
    });
}

#[test]
fn a_change_elsewhere_in_the_record_is_found_too() {
    let cases = [
        ("\"seed\":1", "\"seed\":2", "tally."),
        ("[80,100]", "[80,99]", "tally."),
        ("\"about\":\"", "\"about\":\" ", "checksum"),
    ];
    with_copies(cases, |sandbox, (from, to, verdict)| {
        sandbox.edit("out/run.json", from, to);
        sandbox.run("verify out").gave(1, &[verdict]);
    });
}

#[test]
fn a_run_of_another_release_with_another_report_still_verifies() {
    with_copies([()], |sandbox, ()| {
        sandbox.write("out/report.html", "abc");
        reseal(sandbox, "out/run.json", |record| {
            // The SHA-256 of "abc", from FIPS 180-2.
            let digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
            record["files"]["report.html"] = digest.into();
            record["tool_version"] = "0.0.1".into();
            record["machine"] = "anything".into();
        });
        sandbox.run("verify out --kernel scalar --threads 3").gave(0, &["verified", "scalar"]);
    });
}

#[test]
fn a_read_only_folder_verifies_without_its_board_file() {
    let sandbox = Sandbox::new();
    sandbox.write("board.csv", "4,14\n30,2\n");
    for command in ["simulate --games 900", "simulate --games 900 --shard 1/1", "solve --detail"] {
        sandbox.shell(&format!(r#""$0" {command} board.csv --out out; mv board.csv away"#));
        sandbox.shell("chmod -R a+rX,a-w out");
        let modified = || sandbox.path("out").metadata().unwrap().modified().unwrap();
        let before = modified();
        sandbox.run_unprivileged("verify out").gave(0, &["verified"]);
        sandbox.run("verify out").succeeded();
        assert_eq!(modified(), before);
        sandbox.shell("chmod -R u+w out; mv away board.csv");
    }
}

#[test]
fn a_folder_without_a_finished_run_cannot_be_verified() {
    let sandbox = Sandbox::new();
    sandbox.run("verify out").refused(&["cannot read the folder out"]);
    sandbox.write("out/notes", "");
    sandbox.run("verify out").refused(&["no run.json"]);
    sandbox.write("out/.ladders/checkpoint.json", "");
    sandbox.run("verify out").refused(&["unfinished", "--resume"]);
    sandbox.shell("mkfifo out/run.json");
    sandbox.run("verify out").refused(&["not a file"]);
}

#[test]
fn every_reference_study_verifies_and_has_its_command() {
    let results = concat!(env!("CARGO_MANIFEST_DIR"), "/results");
    let readme = fs::read_to_string(format!("{results}/README.md")).unwrap();
    let mut listed: Vec<_> =
        readme.lines().filter_map(|l| l.split_once("--out results/reference/")).collect();
    listed.sort_by_key(|(_, name)| *name);
    let sandbox = Sandbox::new();
    let studies = sandbox.files(&format!("{results}/reference"));
    assert!(!studies.is_empty() && studies.keys().eq(listed.iter().map(|(_, name)| name)));
    for (command, name) in listed {
        sandbox.shell(&format!("cp -r '{results}/reference/{name}' ."));
        sandbox.run(&format!("verify {name}")).gave(0, &["verified"]);
        sandbox.run(&format!("{} --out again", command.trim_start_matches("ladders"))).succeeded();
        assert_eq!(sandbox.read("again/summary.csv"), sandbox.read(&format!("{name}/summary.csv")));
    }
}
