//! What release 0.1.1 stored opens, verifies, resumes, extends and merges. `formats` does the same
//! for 0.1.0.

use ladders::progress::Monitor;
use ladders::run::Runner;
use ladders::table::Cell;

use super::formats::{reseal, sha256};
use crate::support::harness::{Folder, pick, rows};

const PLAYED: &str = "compare pond.toml --end exact,bounce --again 6 --games 140k --detail \
                      --roll-seconds 6 --within 2min";
const REQUIRED: &str = "compare tables.json --end exact --players 2,3 --games 1000 \
                        --within 3rounds --require 'turns_mean<=9.3' --by board";
const HOPELESS: &str =
    "simulate hopeless.txt --players 3 --capture swap --max-rolls 60 --games 70k";
const WHY: &str = "played a hopeless game on until it was capped";

fn with_fixtures() -> Folder {
    let sandbox = Folder::empty();
    sandbox.shell(concat!("cp -r '", env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2/.' ."));
    sandbox
}

#[test]
fn every_kind_of_run_verifies() {
    let sandbox = with_fixtures();
    for folder in ["run", "shard-1", "solution", "own-columns", "hopeless-solution"] {
        let ended = sandbox.run(&format!("verify {folder}")).gave(0, &["verified", "0.1.1"]);
        assert!(!ended.err.contains("warning"), "{ended:?}");
    }
}

#[test]
fn resumed_extended_and_merged_runs_equal_fresh_ones() {
    let sandbox = with_fixtures();
    sandbox.ok(&format!("{PLAYED} --out fresh"));
    sandbox.run(&format!("{PLAYED} --resume --out unfinished")).gave(0, &["after 131,072 games"]);
    sandbox.ok("merge shard-1 shard-2 --out merged");
    sandbox.ok(&format!("{PLAYED} --shard 2/2 --out shard-2"));
    sandbox.ok("merge shard-1 shard-2 --out mixed");
    for folder in ["unfinished", "merged", "mixed"] {
        sandbox.assert_same_run(folder, "fresh");
    }

    let more = PLAYED.replace("140k", "150k");
    sandbox.run(&format!("{more} --resume --out run")).gave(0, &["after 280,000 games"]);
    sandbox.ok(&format!("{more} --out fresh --force"));
    sandbox.assert_same_run("run", "fresh");
}

#[test]
fn a_folder_is_replaced_by_the_command_that_made_it_and_by_no_other() {
    let sandbox = with_fixtures();
    for (command, folder) in [
        ("odds pond.toml --turns 3", "odds"),
        ("solve pond.toml --players 1 --end finish --fraction --detail", "solution"),
    ] {
        sandbox.run(&format!("{command} --dice d4 --out {folder}")).refused(&["--dice is"]);
        sandbox.ok(&format!("{command} --out {folder}"));
    }
}

/// Two players on `duo` took 9.285 turns, which 0.1.1 passed. The solved mean is 9.354.
#[test]
fn an_old_verdict_is_no_damage_and_is_not_kept_in_silence() {
    let sandbox = with_fixtures();
    let verdicts = || pick(&rows(&sandbox.read("required/summary.csv")), "meets");
    assert_eq!(verdicts(), ["true", "false", "false", "false"]);
    sandbox
        .run("verify required")
        .gave(0, &["verified", "line 2: meets was true, and is now false"]);
    sandbox.run(&format!("{REQUIRED} --resume --out required")).gave(1, &["after 4,000 games"]);
    assert_eq!(verdicts(), ["false"; 4]);
}

/// `kind` and `share` are columns of other result files, and so have a prefix in boards.csv today.
#[test]
fn a_run_that_names_an_own_column_by_its_key_still_opens() {
    let sandbox = with_fixtures();
    let ended = sandbox.run("verify own-keys").gave(0, &["verified"]);
    assert!(!ended.err.contains("warning"), "{ended:?}");
    let run = Runner::new(&Monitor::new()).load(sandbox.path("own-keys")).unwrap();
    assert!(run.report().is_some());
    let standings = sandbox.rows("solve kinds.json --players 1 --require 'share>2' --by kind");
    assert_eq!(pick(&standings, "own_kind meeting"), ["sea 1", "land 0"]);
}

#[test]
fn a_changed_verdict_or_own_column_is_still_found() {
    let sandbox = with_fixtures();
    sandbox.edit("required/summary.csv", ",true", ",false");
    sandbox.run("verify required").gave(1, &["summary.csv", "changed"]);

    sandbox.edit("own-columns/boards.csv", "2-4", "2-5");
    let digest = sha256(sandbox.read("own-columns/boards.csv"));
    reseal(&sandbox, "own-columns/run.json", |record| {
        record["files"]["boards.csv"] = digest.into()
    });
    sandbox.run("verify own-columns").gave(1, &["boards.csv: line 2, column players", "2-5"]);
}

#[test]
fn verify_says_why_hopeless_games_differ() {
    let sandbox = with_fixtures();
    for folder in ["hopeless", "hopeless-2"] {
        let ended = sandbox.run(&format!("verify {folder}")).gave(1, &[WHY, "No file has changed"]);
        assert!(!ended.out.contains("damaged"), "{ended:?}");
    }
    // That reason must not cover for damage.
    sandbox.edit("hopeless/seats.csv", "seat", "Seat");
    sandbox.run("verify hopeless").gave(1, &["seats.csv: it has changed"]);
    sandbox.edit("hopeless/run.json", "\"seed\":1", "\"seed\":2");
    assert!(!sandbox.run("verify hopeless").gave(1, &["run.json"]).out.contains(WHY));
}

#[test]
fn old_counts_of_hopeless_games_are_never_added_to() {
    let sandbox = with_fixtures();
    sandbox.ok(&format!("{HOPELESS} --out fresh"));
    let summary = &rows(&sandbox.read("fresh/summary.csv"))[0];
    assert!(summary.number("capped") == 0.0 && summary.number("stuck") > 26_000.0);

    sandbox.shell("cp -r hopeless extended");
    sandbox.run(&format!("{HOPELESS} --resume --out hopeless")).gave(0, &[WHY, "played again"]);
    sandbox.run("merge hopeless-1 hopeless-2 --out merged").gave(0, &[WHY]);
    sandbox.run(&format!("{HOPELESS} --shard 1/2 --resume --out hopeless-1")).gave(0, &[WHY]);
    sandbox.run("merge hopeless-1 hopeless-2 --out mixed").gave(0, &[WHY]);
    for folder in ["hopeless", "merged", "mixed"] {
        sandbox.assert_same_run(folder, "fresh");
    }

    let more = HOPELESS.replace("70k", "80k");
    sandbox.run(&format!("{more} --resume --out extended")).gave(0, &[WHY]);
    sandbox.ok(&format!("{more} --out fresh --force"));
    sandbox.assert_same_run("extended", "fresh");
}

#[test]
fn old_counts_load_as_they_are_and_stay_marked_when_saved() {
    let (sandbox, monitor) = (with_fixtures(), Monitor::new());
    let (outbox, inbox) = std::sync::mpsc::channel();
    monitor.listen(move |_, message| outbox.send(message.to_owned()).unwrap());
    let runner = Runner::new(&monitor);
    let run = runner.load(sandbox.path("hopeless")).unwrap();
    let capped = rows(&sandbox.read("hopeless/summary.csv"))[0].number("capped");
    assert_eq!(run.study().column("capped").unwrap(), [Cell::Whole(capped as _)]);
    assert!(inbox.try_iter().any(|message| message.contains(WHY)));

    runner.save(&run, &runner.open(sandbox.path("copy")).unwrap()).unwrap();
    sandbox.run("verify copy").gave(1, &[WHY]);
    sandbox.run(&format!("{HOPELESS} --resume --out copy")).gave(0, &[WHY]);
    sandbox.ok("verify copy");
}

/// Each is set against the file that it was written from.
#[test]
fn board_files_read_as_they_were_written() {
    let sandbox = with_fixtures();
    let read = |file: &str| sandbox.ok(&format!("boards {file} --format csv")).out;
    for (name, source) in [("pond", "pond.toml"), ("tables", "tables.json")] {
        for extension in ["toml", "json", "csv"] {
            assert_eq!(
                read(&format!("boards/{name}.{extension}")),
                read(source),
                "{name}.{extension}"
            );
        }
    }
    let generated = sandbox.ok("boards boards/generated.jsonl --format json").out;
    assert!(sandbox.read("boards/generated.jsonl").lines().all(|line| generated.contains(line)));
}

#[test]
fn a_baseline_is_read() {
    let sandbox = with_fixtures();
    let command = "bench --case classic --kernel scalar --against bench.json --max-time 0.01";
    sandbox.run(&format!("{command} --threads 2 --threshold +1000%")).gave(0, &["classic"]);
    sandbox.run(&format!("{command} --threads 2 --detail")).refused(&["bench.json"]);
}
