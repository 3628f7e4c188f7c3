//! What cannot be done is refused before any game, with exit code 2 and its cause.

use ladders_engine::simulate::Kernel;

use crate::support::harness::{Folder, assert_says};

/// So many games that a check made after playing them would never come.
const ENDLESS: &str = "--games 1e15 --out run";

fn assert_refused(folder: &Folder, command: &str, phrases: &[&str]) {
    let run = folder.run(command);
    assert_eq!((run.code, run.out.as_str()), (2, ""), "{command}: {}", run.err);
    assert_says(&run.err, &[&["error: "], phrases].concat());
    assert!(!folder.path("run").exists(), "{command}");
}

#[test]
fn bad_flags_of_a_grid_are_named() {
    let folder = Folder::new();
    let cases: &[(&str, &[&str])] = &[
        ("--end bonuce", &["--end", "did you mean bounce?"]),
        ("--players 1-99999999999", &["--players", "1 to 64"]),
        ("--players -1", &["--players", "1 to 64"]),
        ("--players 4-2", &["--players", "low to high"]),
        ("--dice 21d6", &["--dice", "1 to 20 dice"]),
        ("--dice d2-d99999999999", &["--dice", "10000"]),
        ("--players 1-64 --dice d2-d10000", &["100,000 scenarios", "1,919,808", "--dice"]),
        ("--again doubles", &["--again doubles", "two dice"]),
        ("--again 6 --again-penalty home", &["--again-penalty home", "needs a limit"]),
        ("--positions 0:100", &["--positions 0:100", "not the goal, 100"]),
        ("--baseline bonce", &["--baseline", "did you mean bounce?"]),
        ("--sort turns_maen", &["--sort", "did you mean turns_mean?"]),
        ("--sort turns_mean:up", &["--sort", "asc or desc"]),
        ("--sort within_share", &["within_share needs --within"]),
        ("--table seats --sort zzz", &["--sort", "scenario, seat, wins"]),
        ("--table histgram", &["--table", "'histogram'"]),
        ("--table jumps", &["--table jumps", "--detail"]),
        ("--top 0", &["--top"]),
        ("--threads 1e9", &["--threads", "1 to 1,024"]),
        ("--threads 0", &["--threads"]),
        ("--seed soon", &["--seed", "or random"]),
        ("--size 1e7", &["--size", "1,000,000"]),
        ("--within 1.5", &["--within"]),
        ("--precision NaN", &["--precision", "above 0"]),
        ("--precision 0.1 --shard 1/2", &["--precision", "--shard"]),
        ("--kernel avx", &["--kernel", "avx2"]),
        ("--plyers 3", &["--players"]),
        ("clasic", &["clasic", "classic"]),
        ("- -", &["only once"]),
    ];
    for (flags, phrases) in cases {
        assert_refused(&folder, &format!("compare {flags} {ENDLESS}"), phrases);
    }
    let lacking = if Kernel::available().contains(&Kernel::Neon) { "avx2" } else { "neon" };
    assert_refused(&folder, &format!("compare --kernel {lacking}"), &["--kernel", "lacks"]);
}

#[test]
fn bad_flags_of_the_other_commands_are_named() {
    let folder = Folder::new();
    let cases: &[(&str, &[&str])] = &[
        ("", &["give a command", "compare"]),
        ("simulate --games 1e30", &["--games", "10^15"]),
        ("simulate --games 0", &["--games"]),
        ("simulate --games -5", &["--games"]),
        ("simulate --per-game", &["--out"]),
        ("simulate --end exact,bounce", &["--end", "compare"]),
        ("simulate .", &["3 boards", "compare"]),
        ("solve --fraction --out run", &["--fraction", "--players 1"]),
        ("solve --players 2,64 --capture yes", &["64p", "simulate"]),
        ("play --rolls 3,7", &["--rolls", "roll 2", "d6 cannot make 7"]),
        ("play --rolls 3+3", &["d6 takes 1 value"]),
        ("play --rolls 3,,4", &["roll 2"]),
        ("play --dice 2d6 --rolls 7+1", &["no die of 2d6 shows 7"]),
        ("play --dice 2d6 --again doubles --rolls 6", &["give each die"]),
        ("play --rolls 3 --game 2", &["--rolls", "--game"]),
        ("play --game 0", &["--game"]),
        ("completions tcsh", &["bash"]),
    ];
    for (command, phrases) in cases {
        assert_refused(&folder, command, phrases);
    }
}

#[test]
fn a_bad_board_is_named_with_its_line_by_every_command() {
    let folder = Folder::new();
    folder.write("far.csv", "from,to\n4,14\n17,140\n");
    for command in ["simulate", "compare classic", "solve", "check", "play", "boards"] {
        assert_refused(&folder, &format!("{command} far.csv"), &["far.csv", "17,140"]);
        assert_refused(&folder, &format!("{command} missing.csv"), &["missing.csv"]);
    }
}

#[test]
fn a_cycle_is_an_error_unless_some_chain_policy_allows_it() {
    let folder = Folder::new();
    folder.write("cycle.csv", "size,100\n4,14\n14,4\n");
    assert_refused(&folder, "solve classic cycle.csv", &["cycle.csv"]);
    assert_eq!(folder.row("solve cycle.csv --chains follow,once").text("chains"), "once");
}
