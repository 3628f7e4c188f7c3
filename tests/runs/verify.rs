//! `verify` names the first difference.

use std::fs;

use super::formats::{reseal, sha256};
use crate::support::harness::Folder;

const RUN: &str = "compare --games 3000 --per-game --detail --within 30 --out good";

/// A sandbox whose folder `out` is a fresh copy of one run for each `case`.
fn with_copies<T>(cases: impl IntoIterator<Item = T>, case: impl Fn(&Folder, T)) {
    let sandbox = Folder::empty();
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
        assert_eq!(sandbox.run("verify out").gave(1, &[]).out, verdict);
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
fn counts_that_the_plan_does_not_ask_for_are_named_without_playing() {
    let cases = [
        ("\"finished\":3000", "\"finished\":3001", "scenario exact has 3,001 games"),
        ("\"games\":3000", "\"games\":999999999999999", "scenario exact has 3,000 games"),
    ];
    with_copies(cases, |sandbox, (from, to, verdict)| {
        sandbox.edit("out/run.json", from, to);
        sandbox.run("verify out").gave(1, &["run.json", verdict]);
    });
}

/// Makes `out` pass for the work of `release`, with the files that it has now.
fn attribute(sandbox: &Folder, release: &str) {
    let files = sandbox.files("out").into_iter().filter(|(name, _)| name != "run.json");
    let digests = files.map(|(name, bytes)| (name, sha256(bytes))).collect();
    reseal(sandbox, "out/run.json", |record| {
        record["files"] = digests;
        record["tool_version"] = release.into();
        record["machine"] = "anything".into();
    });
}

/// Changes a column of `out/summary.csv`.
fn change_summary(sandbox: &Folder, column: &str, change: fn(f64) -> String) {
    let text = sandbox.read("out/summary.csv");
    let index = text.split(',').position(|name| name == column).unwrap();
    let rows = text.lines().enumerate().map(|(line, row)| {
        let mut cells: Vec<String> = row.split(',').map(String::from).collect();
        if line > 0 {
            cells[index] = change(cells[index].parse().unwrap());
        }
        cells.join(",") + "\n"
    });
    sandbox.write("out/summary.csv", rows.collect::<String>());
}

#[test]
fn another_release_may_differ_in_its_files_columns_and_last_digits_but_this_one_may_not() {
    let cases: [fn(&Folder); 4] = [
        |sandbox| sandbox.shell("rm out/liveness.csv"),
        |sandbox| sandbox.shell("cut -d, -f1,2,4- good/seats.csv > out/seats.csv"),
        |sandbox| change_summary(sandbox, "exact_turns_mean", |mean| (mean + 1e-10).to_string()),
        |sandbox| change_summary(sandbox, "exact_turns_mean", |_| String::new()),
    ];
    with_copies(cases, |sandbox, change| {
        change(sandbox);
        sandbox.write("out/report.html", "another look");
        attribute(sandbox, "0.0.1");
        sandbox.run("verify out --kernel scalar").gave(0, &["verified", "0.0.1", "scalar"]);
        attribute(sandbox, env!("CARGO_PKG_VERSION"));
        sandbox.run("verify out").gave(1, &[".csv: "]);
    });
}

#[test]
fn another_release_must_have_the_same_figures_and_unchanged_files() {
    type Change = fn(f64) -> String;
    let cases: [(&str, Change); 4] = [
        ("exact_turns_mean", |mean| (mean + 1e-5).to_string()),
        ("turns_mean", |_| String::new()),
        ("turns_sd", |_| "inf".into()),
        ("finished", |games| (games - 1.0).to_string()),
    ];
    with_copies(cases, |sandbox, (column, change)| {
        change_summary(sandbox, column, change);
        attribute(sandbox, "0.0.1");
        sandbox.run("verify out").gave(1, &[&format!("line 2, column {column}:")]);
    });
    with_copies([()], |sandbox, ()| {
        sandbox.edit("out/seats.csv", "wins", "gains");
        attribute(sandbox, "0.0.1");
        sandbox.run("verify out").gave(1, &["no column \"gains\""]);
        change_summary(sandbox, "z", |_| "0".into());
        sandbox.run("verify out").gave(1, &["summary.csv: it has changed"]);
    });
}

#[test]
fn another_release_may_list_more_or_fewer_faint_rows_of_a_solved_distribution() {
    let sandbox = Folder::empty();
    sandbox.run("solve --end exact,bounce --out good").succeeded();
    for file in ["histogram.csv", "rolls.csv", "stalls.csv"] {
        for (script, code) in [
            ("NR == 1 || $4 > 1e-11", 0),
            ("NR == 1 || $4 > 1e-6", 1),
            (r"1; NR > 1 && $4 < 1e-11 { $2 += 5000; print }", 0),
            (r"1; NR > 1 && $4 < 1e-11 { $2 += 5000; $4 = 1e-6; print }", 1),
            (r"1; NR > 1 && $4 < 1e-11 { $2 += 5000; $3 = 1; print }", 1),
        ] {
            sandbox.write("change.awk", script);
            sandbox.shell(&format!(
                "rm -rf out; cp -r good out; awk -F, -v OFS=, -f change.awk good/{file} > out/{file}"
            ));
            assert!(sandbox.files("out")[file] != sandbox.files("good")[file], "{script}");
            attribute(&sandbox, "0.0.1");
            sandbox.run("verify out").gave(code, &[["verified", file][code as usize]]);
            attribute(&sandbox, env!("CARGO_PKG_VERSION"));
            sandbox.run("verify out").gave(1, &[file]);
        }
    }
}

#[test]
fn a_figure_that_the_first_release_could_get_wrong_is_not_blamed_on_the_file() {
    let sandbox = Folder::empty();
    for (size, release, is_excused) in
        [(40_000, "0.1.0", true), (400, "0.1.0", false), (40_000, "0.0.1", false)]
    {
        sandbox.write("long.txt", format!("size {size}"));
        sandbox
            .run("simulate long.txt --players 1 --dice d1 --games 2 --force --out out")
            .succeeded();
        let is_excused_now = || {
            let ended = sandbox.run("verify out").gave(1, &["column turns_mode"]);
            ended.out.contains("past 32,767 turns")
        };
        change_summary(&sandbox, "turns_mode", |mode| (mode + 1.0).to_string());
        attribute(&sandbox, release);
        assert_eq!(is_excused_now(), is_excused, "{size} {release}");
        change_summary(&sandbox, "turns_mode", |mode| (mode + 1.0).to_string());
        assert!(!is_excused_now());
    }
}

#[test]
fn a_read_only_folder_verifies_without_its_board_file() {
    let sandbox = Folder::empty();
    sandbox.write("board.csv", "size,100\n4,14\n30,2\n");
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
    let sandbox = Folder::empty();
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
    let sandbox = Folder::empty();
    let studies = sandbox.files(&format!("{results}/reference"));
    assert!(!studies.is_empty() && studies.keys().eq(listed.iter().map(|(_, name)| name)));
    for (command, name) in listed {
        sandbox.shell(&format!("cp -r '{results}/reference/{name}' ."));
        sandbox.run(&format!("verify {name}")).gave(0, &["verified"]);
        sandbox
            .run(&format!("{} --out again --force", command.trim_start_matches("ladders")))
            .succeeded();
        let [again, stored] = ["again", name].map(|run| sandbox.json(&format!("{run}/run.json")));
        for (member, value) in stored["request"].as_object().unwrap() {
            // Earlier releases gave the detail of games in their plan alone.
            assert!(member == "detail" || &again["request"][member] == value, "{name}: {member}");
        }
    }
}

#[test]
fn a_board_file_that_now_reads_differently_gets_a_warning() {
    let sandbox = Folder::empty();
    sandbox.write("a.csv", "4,14\n30,2\n");
    sandbox.write("set/b.csv", "5,15\n");
    sandbox.run("compare a.csv set classic --size 40 --games 900 --out out").succeeded();
    let warned = || sandbox.run("verify out --quiet").gave(0, &["verified"]).err;
    sandbox.write("a.csv", "from,to\n30,2\n4,14\n");
    assert_eq!(warned(), "");
    sandbox.write("set/b.csv", "5,16\n");
    assert!(warned().starts_with("warning: set now reads differently"));
    sandbox.shell("rm -r set");
    assert_eq!(warned(), "");
    for text in ["4,14\n", "4,14\n30,2\n4,7\n"] {
        sandbox.write("a.csv", text);
        assert!(warned().starts_with("warning: a.csv now reads differently"));
    }
}
