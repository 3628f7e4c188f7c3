//! Ctrl-C and SIGTERM keep what is complete.

use std::fs;

use super::ENDLESS;
use crate::support::harness::Folder;

#[test]
fn a_signal_saves_the_games_and_says_how_to_go_on() {
    let sandbox = Folder::empty();
    let mut saved = 0;
    for (signal, resume) in [("INT", ""), ("TERM", "--resume")] {
        let mut running = sandbox.start(&format!("{ENDLESS} --out 'my run' {resume}"));
        assert!(running.runs_until(|| sandbox.checkpointed("my run") > Some(saved)));
        saved = sandbox.checkpointed("my run").unwrap();
        running.signal(signal);
        let advice = format!("{ENDLESS} --out 'my run' --resume\n");
        assert_eq!(running.end().gave(130, &["interrupted", &advice]).out, "");

        let kept = sandbox.checkpointed("my run").unwrap();
        assert!(kept >= saved);
        saved = kept;
        assert_eq!(
            sandbox.files("my run/.ladders").into_keys().collect::<String>(),
            "checkpoint.json"
        );
    }
}

#[test]
fn a_signal_stops_a_game_that_would_never_end() {
    let sandbox = Folder::empty();
    // Only twenty-odd sixes in a row get past these snakes.
    let snakes = (2..150).filter(|square| square % 6 != 1).map(|square| format!("{square},1\n"));
    sandbox.write("hard.csv", snakes.collect::<String>());
    let command = "simulate hard.csv --size 150 --start 1 --end finish --max-rolls 1e15 --out out";
    let mut running = sandbox.start(command);
    assert!(running.runs_until(|| sandbox.checkpointed("out").is_some()));
    running.signal("INT");
    running.end().gave(130, &["--resume"]);
}

#[test]
fn a_signal_while_games_are_written_leaves_the_earlier_results() {
    let sandbox = Folder::empty();
    sandbox.run("simulate --games 100 --out out").succeeded();
    let mut running =
        sandbox.start("simulate --games 20M --per-game --threads 1 --out out --force");
    assert!(running.runs_until(|| sandbox.path("out/.ladders/new/games.csv").exists()));
    running.signal("TERM");
    running.end().gave(130, &["--resume"]);
    assert!(!sandbox.path("out/.ladders/new").exists());
    assert_eq!(sandbox.checkpointed("out"), Some(20_000_000));
    sandbox.run("verify out").succeeded();
}

/// Nobody reads the output, so the command is blocked and cannot look for the signal.
#[test]
fn a_signal_ends_work_that_never_looks_for_it() {
    let sandbox = Folder::empty();
    let mut running = sandbox.start("solve --players 1 --max-rolls 1-999 --format csv --out out");
    assert!(running.runs_until(|| sandbox.path("out/.ladders/lock").exists()));
    running.signal("INT");
    running.runs_until(|| false);
    running.end().gave(130, &["interrupted"]);
    assert!(sandbox.files("out").is_empty());
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let sandbox = Folder::empty();
    let mut running =
        sandbox.start_script(&format!(r#"trap '' HUP; exec "$0" {ENDLESS} --out out"#));
    for _ in 0..3 {
        let saved = sandbox.checkpointed("out");
        assert!(running.runs_until(|| sandbox.checkpointed("out") > saved));
        running.signal("HUP");
    }
}

#[test]
fn capped_games_are_reported_while_the_run_goes_on() {
    let sandbox = Folder::empty();
    let mut running =
        sandbox.start_script(&format!(r#"exec "$0" {ENDLESS} --max-rolls 50 -q 2> log"#));
    let log = || fs::read_to_string(sandbox.path("log")).unwrap_or_default();
    assert!(running.runs_until(|| log().contains("warning: games are being capped")));
    assert!(!log().contains('\x1b'), "a bar was drawn on no terminal");
}
