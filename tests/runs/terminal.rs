//! What a command does at a terminal, which util-linux's `script` lends it.
#![cfg(target_os = "linux")]

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use super::{ENDLESS, hard_board};
use crate::support::harness::Folder;

/// Each command would go on for minutes, so the phase can only be seen while it lasts.
#[test]
fn long_work_shows_what_it_is_doing() {
    let sandbox = Folder::empty();
    sandbox.write("long.txt", "size 2000\n");
    sandbox.write("huge.txt", "size 1000000\n");
    sandbox.write("hard.txt", hard_board(150));
    for (command, phase) in [
        ("compare long.txt --dice d2-d300 --max-rolls 1000-1020", "forecasting capped games"),
        (SLOW_MEANS, "exact means/s"),
        ("check huge.txt --dice d10000", "checking the board"),
        ("play hard.txt --start 1 --max-rolls 1e15 --game 4000", "playing up to the game"),
        ("solve --dice 8d6", "scenarios/s"),
    ] {
        sandbox.write("screen", "");
        let inside = format!(r"echo \$\$ > pid; stty cols 80 rows 24; exec '$0' {command}");
        // Only the terminal's hang-up ends the command, and `nohup cargo test` would ignore that.
        let script = format!(r#"exec env --default-signal=HUP script -qfc "{inside}" screen"#);
        let mut running = sandbox.start_script(&script);
        assert!(running.runs_until(|| sandbox.read("screen").contains(phase)), "{command}");
        drop(running);
        let process = format!("/proc/{}/cmdline", sandbox.read("pid").trim());
        let has_ended = |_| {
            sleep(Duration::from_millis(10));
            fs::read(&process).unwrap_or_default().is_empty()
        };
        assert!((0..3_000).any(has_ended), "{command} outlives its terminal");
    }
}

/// Ten games each, of scenarios whose exact means take seconds.
const SLOW_MEANS: &str = "compare --games 10 --dice 8d6 --end exact --players 2-40 --threads 1";

#[test]
fn ctrl_c_during_the_exact_means_still_prints_the_games() {
    let sandbox = Folder::empty();
    let script = format!(r#"exec "$0" {SLOW_MEANS} --format csv --out out 2> log"#);
    let mut running = sandbox.start_script(&script);
    let log = || fs::read_to_string(sandbox.path("log")).unwrap_or_default();
    assert!(running.runs_until(|| log().contains("games/s")));
    running.signal("INT");
    assert_eq!(running.end().gave(130, &["turns_mean"]).out.lines().count(), 1 + 39);
    assert!(log().contains("what is complete is kept"), "{}", log());
    assert_eq!(sandbox.checkpointed("out"), Some(390));
    assert!(!sandbox.path("out/run.json").exists());
}

#[test]
fn ctrl_c_saves_and_then_stops_a_shell_loop() {
    let sandbox = Folder::empty();
    sandbox.write("loop.sh", r#"for n in 1 2; do "$1" $2 --out $n; set -- "$1" solve; done"#);
    sandbox.shell(&format!(
        r#"(until grep -qs tally 1/.ladders/checkpoint.json; do sleep 0.02; done; printf '\003') |
           env --default-signal=INT script -qfc "exec bash loop.sh '$0' '{ENDLESS}'" screen"#
    ));
    assert!(sandbox.read("screen").contains("interrupted"));
    assert!(sandbox.checkpointed("1") > Some(0));
    assert!(!sandbox.path("2").exists(), "the loop went on");
}
