//! Stored files: old ones open, and newer, damaged or forged ones are refused.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::harness::Folder;

const PLAYED: &str = "compare small-30 --end exact,bounce --games 140k --detail --within 20";

/// Each format's fixture, with a command that builds on it.
fn readers() -> [(&'static str, String); 4] {
    [
        ("run/run.json", format!("{PLAYED} --resume --out run")),
        ("solution/run.json", "verify solution".into()),
        ("shard-2/run.json", "merge shard-1 shard-2 --force --out merged".into()),
        ("unfinished/.ladders/checkpoint.json", format!("{PLAYED} --resume --out unfinished")),
    ]
}

fn with_fixtures() -> Folder {
    let sandbox = Folder::empty();
    sandbox.shell(concat!("cp -r '", env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/.' ."));
    sandbox
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Changes a stored file and mends its checksum, by the recipe in `docs/runs.md`. A number too
/// large for a [`Value`] is given as text between `#` signs.
pub fn reseal(sandbox: &Folder, name: &str, change: impl FnOnce(&mut Value)) {
    let text = |value: &Value| value.to_string().replace("\"#", "").replace("#\"", "");
    let mut record = sandbox.json(name);
    change(&mut record);
    let members: BTreeMap<_, _> = record.as_object().unwrap().iter().collect();
    let sealed =
        members.iter().filter(|(name, _)| !["checksum", "machine"].contains(&name.as_str()));
    let lines: String = sealed.map(|(name, value)| format!("{name}:{}\n", text(value))).collect();
    record["checksum"] = sha256(lines).into();
    sandbox.write(name, text(&record));
}

#[test]
fn the_fixtures_of_version_1_open_and_can_be_built_on() {
    let sandbox = with_fixtures();
    assert!((1..280_000).contains(&sandbox.checkpointed("unfinished").unwrap()));
    for (_, command) in readers() {
        sandbox.run(&command).succeeded();
    }
    for folder in ["run", "shard-1", "precision"] {
        sandbox.run(&format!("verify {folder}")).succeeded();
    }
    sandbox.assert_same_run("merged", "unfinished");
    for folder in ["run", "merged"] {
        sandbox
            .run(&format!("{} --resume --out {folder}", PLAYED.replace("140k", "200k")))
            .succeeded();
    }
    sandbox.assert_same_run("run", "merged");
}

#[test]
fn games_of_version_1_leave_empty_what_they_did_not_count() {
    let sandbox = with_fixtures();
    let more = PLAYED.replace("140k", "150k");
    // The second shard is of this release, so half of the merged games have a race.
    sandbox.run(&format!("{PLAYED} --shard 2/2 --out shard-2")).succeeded();
    for (command, folder) in [
        ("merge shard-1 shard-2".into(), "merged"),
        (format!("{PLAYED} --resume"), "unfinished"),
        (format!("{more} --resume"), "run"),
    ] {
        sandbox.run(&format!("{command} --out {folder}")).gave(0, &["did not count the race"]);
        let race = sandbox.read(&format!("{folder}/race.csv"));
        assert!(race.contains("\nexact,,,,,,,") && race.contains("\nbounce,,,,,,,"), "{race}");
        assert!(!sandbox.read(&format!("{folder}/comparison.csv")).contains("lead_changes"));
        sandbox.run(&format!("verify {folder}")).succeeded();
    }
}

#[test]
fn rolls_are_never_given_from_only_some_of_the_games() {
    let sandbox = Folder::empty();
    let command = "simulate small-30 --again 6 --within 20rolls --resume --out run --games";
    sandbox.run(&format!("{command} 1000")).succeeded();
    reseal(&sandbox, "run/run.json", |record| {
        let tally = record["scenarios"][0]["played"]["tally"].as_object_mut().unwrap();
        tally.remove("rolls_histogram");
    });
    let ended = sandbox.run(&format!("{command} 2000 --format json"));
    let ended = ended.gave(0, &["did not count the distribution of rolls"]);
    let summary: Value = serde_json::from_str(&ended.out).unwrap();
    assert!(summary[0]["rolls_p50"].is_null() && summary[0]["within_share"].is_null());
    assert_eq!(sandbox.read("run/rolls.csv").lines().count(), 1);
    sandbox.run("verify run").succeeded();
}

#[test]
fn a_newer_format_or_another_stream_is_named() {
    for (name, command) in readers() {
        let sandbox = with_fixtures();
        if !name.starts_with("solution") {
            reseal(&sandbox, name, |record| record["stream_version"] = 77.into());
            sandbox.run(&command).refused(&[name, "version 77 of the random stream"]);
        }
        let newer = json!({"format": "ladders next", "format_version": 4, "tool_version": "9.1.0"});
        sandbox.write(name, newer.to_string());
        sandbox.run(&command).refused(&[name, "format version 4", "newer", "9.1.0"]);
    }
}

#[test]
fn cut_or_foreign_text_is_refused() {
    for (name, command) in readers() {
        let sandbox = with_fixtures();
        let text = sandbox.read(name).into_bytes();
        let deep = format!("{{\"machine\":{}", "[".repeat(1_000_000)).into_bytes();
        for bad in [&text[..0], &text[..text.len() / 2], b"\xff\xfe{", b"[]", b"{}", &deep] {
            sandbox.write(name, bad);
            let advice = if command.contains("--resume") { "--force" } else { "" };
            sandbox.run(&command).refused(&[name, "damaged", advice]);
        }
    }
}

#[test]
fn the_checksum_finds_a_changed_digit_and_forgives_other_line_ends() {
    for (name, command) in readers() {
        let sandbox = with_fixtures();
        let text = sandbox.read(name);
        sandbox.edit(name, "\"tool_version\": \"", "\"tool_version\": \"1");
        sandbox
            .run(&command)
            .gave(if command.starts_with("verify") { 1 } else { 2 }, &["checksum"]);
        sandbox.write(name, text.replace('\n', "\r\n\t"));
        sandbox.run(&command).succeeded();
    }
}

#[test]
fn a_record_cannot_name_a_file_of_the_users() {
    let sandbox = with_fixtures();
    sandbox.shell("cp run/seats.csv outside.csv; cp run/seats.csv run/notes.csv");
    reseal(&sandbox, "run/run.json", |record| {
        let digest = record["files"]["seats.csv"].clone();
        for name in ["../outside.csv", "notes.csv", sandbox.path("outside.csv").to_str().unwrap()] {
            record["files"][name] = digest.clone();
        }
    });
    sandbox.run("simulate --games 10 --out run --force").succeeded();
    assert_eq!(sandbox.read("outside.csv"), sandbox.read("run/notes.csv"));
}

/// The pointers to a record's values, with only the first item of each list.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Object(map) => map.iter().for_each(|(k, v)| pointers(v, format!("{at}/{k}"), all)),
        Value::Array(list) => list.iter().take(1).for_each(|v| pointers(v, format!("{at}/0"), all)),
        _ => {}
    }
    all.push(at);
}

#[test]
fn no_forged_value_causes_a_panic() {
    let sandbox = with_fixtures();
    let originals = ["shard-1/run.json", "shard-2/run.json"].map(|name| (name, sandbox.read(name)));
    let mut places = Vec::new();
    pointers(&sandbox.json("shard-1/run.json"), String::new(), &mut places);
    places.pop();
    let huge = json!(format!("#{}#", u128::MAX));
    let numbers = [json!(0), json!(1), json!(u32::MAX), json!(u64::MAX), huge];
    let others = [json!(null), json!([]), json!(""), json!("\u{1b}[2J"), json!(-1), json!(1e308)];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut refusals = 0;
    for place in &places {
        let values = if rng.random_bool(0.5) { &numbers[..] } else { &others[..] };
        for value in [values.choose(&mut rng).unwrap(), &numbers[0], &numbers[3]] {
            for (name, text) in &originals {
                sandbox.write(name, text);
                reseal(&sandbox, name, |record| {
                    record.pointer_mut(place).into_iter().for_each(|old| *old = value.clone());
                });
            }
            let ended = sandbox.run("merge shard-1 shard-2 --threads 1 --out merged --force");
            assert!(matches!(ended.code, 0 | 2), "{place} = {value}: {ended:?}");
            assert!(!ended.err.contains('\x1b') && !ended.out.contains('\x1b'));
            refusals += usize::from(ended.code == 2);
        }
    }
    assert!(refusals > places.len() && refusals < 3 * places.len(), "{refusals}");
}
