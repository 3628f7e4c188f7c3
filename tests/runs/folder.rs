//! Nothing in an output folder is lost.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::thread::sleep;
use std::time::Duration;

use super::{ENDLESS, hard_board};
use crate::support::harness::Folder;

const SMALL: &str = "compare --games 2000 --out out";

fn names(sandbox: &Folder) -> String {
    sandbox.files("out").into_keys().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_run_replaces_the_earlier_one_as_a_whole_and_spares_other_files() {
    let sandbox = Folder::empty();
    sandbox.write("out/notes.csv", "mine");
    sandbox.run(&format!("{SMALL} --detail --per-game")).succeeded();
    assert_eq!(
        names(&sandbox),
        "boards.csv comparison.csv games.csv histogram.csv jumps.csv liveness.csv notes.csv \
         race.csv report.html rolls.csv run.json seats.csv squares.csv stalls.csv summary.csv"
    );
    for command in ["solve --players 1", "simulate --games 900"] {
        sandbox.run(&format!("{command} --out out --force")).succeeded();
    }
    assert_eq!(sandbox.read("out/notes.csv"), "mine");
    sandbox.shell("rm out/notes.csv");
    sandbox.run("simulate --games 900 --out fresh/and/deep").succeeded();
    sandbox.assert_same_run("out", "fresh/and/deep");
}

#[test]
fn a_finished_run_is_replaced_only_by_its_own_command() {
    let sandbox = Folder::new();
    let command = "compare three.toml --players 2-3 --games 100 --out out";
    sandbox.ok(command);
    let before = sandbox.files("out");
    for (other, difference) in [
        ("odds three.toml --out out".into(), "the command is simulate or compare there, and odds"),
        ("solve three.toml --players 2-3 --out out".into(), "and solve here"),
        (command.replace("three", "five"), "the board is three.toml there, and five.toml here"),
        (command.replace("2-3", "2-4"), "--players is 2,3 there, and 2,3,4 here"),
        (command.replace("100", "200"), "--games is 100 there, and 200 here"),
    ] {
        sandbox.run(&other).refused(&[difference, "--force"]);
    }
    let flags = "--seed=2 --precision=1 --shard=1/2 --detail --per-game --within=5 --again=6 \
                 --roll-seconds=6 --baseline=2p/bounce --require=games>1 --by=end --size=3 \
                 --skip-invalid";
    for flag in flags.split(' ') {
        let name = flag.split('=').next().unwrap();
        sandbox.run(&format!("{command} {flag}")).refused(&["another command", name]);
    }
    assert!(sandbox.files("out") == before);

    sandbox.edit("three.toml", "size = 3", "size = 4");
    let command = command.replace("2-3", "2,3");
    sandbox.ok(&format!("{command} --threads 1 --sort turns_mean --format csv"));
    assert_eq!(sandbox.json("out/run.json")["boards"][0]["size"], 4);
}

#[test]
fn odds_are_replaced_only_by_their_own_command() {
    let sandbox = Folder::new();
    sandbox.ok("odds three.toml --out out");
    let before = sandbox.files("out");
    for other in
        ["odds five.toml", "odds three.toml --dice d2", "odds three.toml --turns 2", "solve"]
    {
        sandbox.run(&format!("{other} --out out")).refused(&["another command", "--force"]);
    }
    assert!(sandbox.files("out") == before);
    sandbox.edit("three.toml", "'three'", "'renamed'");
    sandbox.ok("odds three.toml --table moves --out out");
    sandbox.ok("solve three.toml --out out --force");
    sandbox.run("solve three.toml --players 1 --fraction --out out").refused(&["--fraction"]);
}

#[test]
fn files_follow_the_umask() {
    let sandbox = Folder::empty();
    sandbox.shell(&format!(r#"umask 002; "$0" {SMALL}"#));
    for name in sandbox.files("out").keys() {
        let mode = sandbox.path("out").join(name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o664, "{name}");
    }
}

#[test]
fn an_unwritable_folder_fails_before_the_run() {
    let sandbox = Folder::empty();
    sandbox.shell("touch file; mkdir -m 555 sealed");
    for out in ["file", "file/inside", "sealed", "sealed/inside"] {
        sandbox.run_unprivileged(&format!("{ENDLESS} --out {out}")).refused(&["cannot", out]);
    }
}

#[test]
fn a_file_that_is_not_ours_needs_force_before_the_first_game() {
    for name in ["summary.csv", "run.json"] {
        let sandbox = Folder::empty();
        sandbox.write(&format!("out/{name}"), "{}");
        sandbox.run(&format!("{ENDLESS} --out out")).refused(&[name, "--force"]);
        sandbox.run("solve --out out").refused(&[name, "--force"]);
        assert_eq!(sandbox.files("out"), [(name.into(), b"{}".into())].into());
        sandbox.run(&format!("{SMALL} --force")).succeeded();
        sandbox.run("verify out").succeeded();
    }
}

#[test]
fn an_edited_result_is_no_longer_ours() {
    let sandbox = Folder::empty();
    sandbox.run(&format!("{SMALL} --detail")).succeeded();
    sandbox.edit("out/seats.csv", "seat", "Seat");
    sandbox.edit("out/jumps.csv", "kind", "Kind");
    let before = sandbox.files("out");
    sandbox.run(&format!("{SMALL} --detail")).refused(&["seats.csv", "jumps.csv", "--force"]);
    assert!(sandbox.files("out") == before);

    sandbox.run(&format!("{SMALL} --force")).gave(0, &["warning: jumps.csv"]);
    let after = sandbox.files("out");
    assert_eq!(after["jumps.csv"], before["jumps.csv"]);
    assert!(!after.contains_key("squares.csv"));
}

#[test]
fn links_are_not_followed_and_folders_are_not_removed() {
    let sandbox = Folder::empty();
    sandbox.run(SMALL).succeeded();
    sandbox.shell("mv out/summary.csv kept.csv; ln -s ../kept.csv out/summary.csv");
    let kept = sandbox.read("kept.csv");
    sandbox.run(SMALL).refused(&["summary.csv"]);
    sandbox.run(&format!("{SMALL} --seed 2 --force")).succeeded();
    assert_eq!(sandbox.read("kept.csv"), kept);

    sandbox.shell("rm out/seats.csv; mkdir out/seats.csv");
    sandbox.run(&format!("{SMALL} --force")).refused(&["seats.csv is in the way"]);

    sandbox.write("elsewhere/summary.csv", "mine");
    for link in [".ladders", ".ladders/lock", ".ladders/new", ".ladders/old"] {
        sandbox.shell(&format!(
            "rm -rf out; mkdir -p $(dirname out/{link}); ln -s $PWD/elsewhere out/{link}"
        ));
        sandbox.run(&format!("{SMALL} --force")).refused(&[link, "in the way"]);
        assert_eq!(sandbox.files("elsewhere"), [("summary.csv".into(), b"mine".into())].into());
    }
}

#[test]
fn two_runs_cannot_write_one_folder_and_a_kill_frees_it() {
    let sandbox = Folder::empty();
    let mut first = sandbox.start(&format!("{ENDLESS} --out out"));
    assert!(first.runs_until(|| sandbox.checkpointed("out").is_some()));
    for second in [SMALL, "solve --out out"] {
        sandbox.run(&format!("{second} --force")).refused(&["another run is writing to out"]);
    }
    first.kill();
    sandbox.run(SMALL).refused(&["unfinished run", "--resume", "--force"]);
    sandbox.run(&format!("{SMALL} --force")).succeeded();
    assert!(!sandbox.path("out/.ladders").exists());
}

/// `games.csv` is written after the tables, and is the first file past the limit.
#[test]
fn a_full_disk_or_a_kill_while_writing_leaves_the_earlier_results_whole() {
    const LARGE: &str = "compare --games 50k --per-game --format csv";
    let sandbox = Folder::empty();
    let summary = sandbox.run(&format!("{LARGE} --out whole")).succeeded().out;
    // Past the limit a write fails if SIGXFSZ is ignored, and otherwise kills.
    for (trap, code) in [("trap '' XFSZ", 2), (":", -1)] {
        sandbox.run(&format!("{SMALL} --force")).succeeded();
        let before = sandbox.files("out");
        let script = format!(r#"{trap}; ulimit -c 0 -f 500; exec "$0" {LARGE} --out out --force"#);
        let ended = sandbox.start_script(&script).end();
        assert_eq!((ended.code, &ended.out), (code, &summary));
        if code == 2 {
            ended.gave(2, &["cannot write", "games.csv", "--resume"]);
            assert_eq!(
                sandbox.files("out/.ladders").into_keys().collect::<String>(),
                "checkpoint.json"
            );
        }
        let mut after = sandbox.files("out");
        after.remove(".ladders");
        assert!(after == before);
        sandbox.run("verify out").succeeded();

        assert_eq!(sandbox.checkpointed("out"), Some(150_000));
        sandbox.run(&format!("{LARGE} --out out --resume")).succeeded();
        sandbox.assert_same_run("out", "whole");
    }
}

/// Each run is killed once it has begun its files, and a little later than the one before. Staged
/// files that are left behind show that the kill landed in the writing.
#[test]
fn a_kill_at_any_moment_leaves_one_whole_run() {
    let sandbox = Folder::empty();
    let command =
        |seed: u64| format!("compare --games 5k --per-game --seed {seed} --force --out out");
    sandbox.run(&command(0)).succeeded();
    let is_writing = || sandbox.path("out/.ladders/new").exists();
    let mut in_a_write = 0;
    for step in 1..=300 {
        let mut running = sandbox.start(&command(step));
        running.runs_until(is_writing);
        sleep(Duration::from_millis(step % 15 * 2));
        running.kill();
        in_a_write += u32::from(is_writing());
        // Even a command that is refused mends the folder.
        sandbox.run("simulate --games 1 --resume --out out").refused(&["another run"]);
        assert!(!is_writing());
        sandbox.run("verify out").succeeded();
        if in_a_write == 20 {
            return;
        }
    }
    panic!("only {in_a_write} kills landed in a write");
}

#[test]
fn a_disk_that_is_full_from_the_start_fails_before_the_run() {
    let sandbox = Folder::empty();
    sandbox.run(SMALL).succeeded();
    let before = sandbox.files("out");
    let script = format!(r#"trap '' XFSZ; ulimit -f 0; exec "$0" {ENDLESS} --out out --force"#);
    sandbox.start_script(&script).end().refused(&["cannot write"]);
    assert!(sandbox.files("out") == before);
}

#[test]
fn a_file_that_appears_during_the_run_is_spared() {
    let sandbox = Folder::empty();
    // The summary overfills the pipe, so the run waits, unwritten, until that is read.
    let command = "compare --games 10 --max-rolls 1-2000 --end exact --format csv --out out";
    let mut running = sandbox.start(command);
    assert!(running.runs_until(|| sandbox.checkpointed("out").is_some()));
    sandbox.write("out/summary.csv", "mine");
    running.end().gave(2, &["summary.csv", "--force"]);
    assert_eq!(sandbox.read("out/summary.csv"), "mine");
    assert_eq!(sandbox.checkpointed("out"), Some(20_000));
}

#[test]
fn results_are_written_though_standard_output_fails() {
    let sandbox = Folder::empty();
    let many = "compare --games 10 --max-rolls 1-2000 --end exact --format csv --quiet";
    sandbox.shell(&format!(r#"set -o pipefail; "$0" {many} --out piped | true"#));
    assert_eq!(sandbox.read("piped/summary.csv").lines().count(), 2001);
    if fs::exists("/dev/full").unwrap() {
        let script = format!(r#""$0" {SMALL} > /dev/full"#);
        sandbox.start_script(&script).end().refused(&["standard output"]);
        sandbox.run("verify out").succeeded();
    }
}

#[test]
fn another_shard_is_overwritten_only_by_force() {
    let sandbox = Folder::empty();
    sandbox.run(&format!("{SMALL} --shard 1/3")).succeeded();
    let before = sandbox.files("out");
    for shard in ["2/3", "1/2"] {
        sandbox
            .run(&format!("{SMALL} --shard {shard}"))
            .refused(&["--shard is 1/3 there", "--force"]);
    }
    assert!(sandbox.files("out") == before);
    sandbox.run(&format!("{SMALL} --shard 1/3")).succeeded();
    sandbox.run(&format!("{SMALL} --shard 2/3 --force")).succeeded();
    assert_eq!(sandbox.json("out/run.json")["request"]["plan"]["shard"], "2/3");
}

/// The first checkpoint, which has no games, fits the limit of 2 KiB; no later one does.
#[test]
fn a_checkpoint_is_not_said_to_be_kept_if_it_could_not_be_saved() {
    let sandbox = Folder::empty();
    let script = format!(r#"trap '' XFSZ; ulimit -f 2; exec "$0" {SMALL}"#);
    let ended = sandbox.start_script(&script).end().gave(2, &["must be played again"]);
    assert!(!ended.err.contains("is kept"));
    assert_eq!(sandbox.checkpointed("out"), Some(0));

    let script = format!(r#"trap '' XFSZ; ulimit -f 2; exec "$0" {ENDLESS} --out long 2> log"#);
    let mut running = sandbox.start_script(&script);
    let log = || fs::read_to_string(sandbox.path("log")).unwrap_or_default();
    assert!(running.runs_until(|| log().contains("in no checkpoint")));
    running.signal("INT");
    running.end().gave(130, &[]);
    assert!(log().contains("could not be saved") && !log().contains("is kept"), "{}", log());
}

/// A stand-in for `flock` fails as it does on a file system without locks.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_file_system_without_locks_is_named_and_left_as_it_was() {
    let sandbox = Folder::empty();
    sandbox.write(
        "flock.c",
        "#include <errno.h>\nint flock(int f, int o) { errno = ENOLCK; return -1; }",
    );
    sandbox.shell("cc -shared -fPIC -o flock.so flock.c && mkdir empty");
    for out in ["empty", "empty/new/deep"] {
        let script = format!(r#"LD_PRELOAD=./flock.so "$0" solve --out {out}"#);
        sandbox.start_script(&script).end().refused(&["no locks", "local disk"]);
        assert!(sandbox.files("empty").is_empty());
    }
}

#[test]
fn what_was_solved_is_kept_beside_what_could_not_be() {
    let sandbox = Folder::empty();
    sandbox.write("hard.txt", hard_board(3000));
    let ended = sandbox.run("solve hard.txt classic --players 1 --format csv --out out");
    let printed = ended.gave(2, &["cannot solve hard"]).out;
    assert_eq!(printed, sandbox.read("out/summary.csv"));
    let rows: Vec<&str> = printed.lines().collect();
    assert!(rows[1].contains(&",".repeat(32)) && rows[2].contains(",39.2251"), "{printed}");
    sandbox.run("verify out").gave(0, &["verified", "cannot solve hard"]);
    let screen = sandbox.run("solve hard.txt classic --players 1").gave(2, &["not solved"]).out;
    assert!(!screen.contains("finish"), "{screen}");
    sandbox.run("solve hard.txt --players 1 --out nothing").refused(&["cannot solve hard"]);
    assert!(sandbox.files("nothing").is_empty());
}

#[test]
#[ignore = "the solver takes 30 billion steps to give up"]
fn a_d6_is_kept_when_8d6_cannot_be_solved() {
    Folder::empty().run("solve --dice d6,8d6").gave(2, &["52.154", "cannot solve 8d6"]);
}
