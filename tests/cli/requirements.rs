//! `--require`, `--where`, `--by` and several sort keys.
//!
//! With a d2, a lone token takes 3 turns on `three` under `exact` and 2.25 under `finish`, and is
//! home within two in 1/2 and 3/4 of its games. With a d1 it takes 3 turns on `three` and `five`.

use crate::support::harness::{Folder, assert_says, pick, rows};

const THREE: &str = "three.toml --players 1 --dice d2 --end exact,finish --within 2";

fn run(folder: &Folder, args: &str, columns: &str) -> (i32, Vec<String>, String) {
    let run = folder.run(&format!("{args} --format csv"));
    (run.code, pick(&rows(&run.out), columns), run.err)
}

#[test]
fn a_failing_scenario_is_named_with_its_value_and_sets_the_exit_code() {
    let folder = Folder::new();
    let args = format!("solve {THREE} --require 'within_share>=75%' --require 'size=3'");
    let (code, verdicts, err) = run(&folder, &args, "scenario meets");
    assert_eq!((code, verdicts), (1, vec!["exact false".into(), "finish true".into()]));
    assert_says(&err, &["exact fails within_share>=75% with 0.500000"]);
    let screen = folder.run(&args);
    assert_eq!(screen.code, 1);
    assert_says(&screen.out, &["1 of 2 scenarios meets", "exact within_share>=75% 0.500000"]);
}

#[test]
fn every_sign_judges_a_value_on_its_bound() {
    let folder = Folder::new();
    for (condition, expected) in [
        ("turns_mean<3", "false true"),
        ("turns_mean <= 3", "true true"),
        ("Turns-Mean=2.25", "false true"),
        ("turns_mean!=2.25", "true false"),
        ("turns_mean>=3", "true false"),
        ("turns_mean>2.25", "true false"),
        ("end=stay", "true false"),
        ("again_limit=none", "true true"),
        ("stalled_share>0", "true false"),
        ("snakes<1", "true true"),
        ("turns_max<1000", "false false"),
    ] {
        let (code, verdicts, _) =
            run(&folder, &format!("solve {THREE} --require '{condition}'"), "meets");
        assert_eq!(verdicts.join(" "), expected, "{condition}");
        assert_eq!(code, i32::from(expected.contains("false")), "{condition}");
    }
}

#[test]
fn a_condition_that_cannot_be_read_is_refused_with_its_cause() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--require turns_mean", "in quotes"),
        ("--require 'turns_mean=>3'", "<, <="),
        ("--require 'turns_maen<3'", "did you mean turns_mean?"),
        ("--require 'turns_mean<3,5'", "one number"),
        ("--require 'turns_mean<nan'", "one number"),
        ("--require 'finish_share>95'", "95%"),
        ("--require 'within_share>0.5'", "needs --within"),
        ("--where end=bonuce", "bounce"),
        ("--where meets=true", "the columns are"),
        ("--by bord", "did you mean board?"),
        ("--sort size,nothing", "nothing"),
    ] {
        let run = folder.run(&format!("solve three.toml {flags}"));
        assert_eq!((run.code, run.out.as_str()), (2, ""), "{flags}");
        assert_says(&run.err, &[cause]);
    }
}

#[test]
fn only_an_interval_that_holds_the_bound_is_unclear() {
    let folder = Folder::new();
    let unclear = |condition: &str| {
        let args = format!("compare {THREE} --games 10k --require '{condition}'");
        folder.run(&args).err.matches("is unclear on").count()
    };
    // 3/8 of the games under `exact` have a stall. The last two are solved beside the games.
    let conditions = [
        "stalled_share>=0.375",
        "turns_p50<=2",
        "stalled_share>=0.6",
        "turns_mean<3",
        "within_share>=0.75",
    ];
    assert_eq!(conditions.map(unclear), [1, 1, 0, 0, 0]);
}

#[test]
fn flags_take_the_headings_that_are_printed() {
    let folder = Folder::new();
    for heading in ["turns", "rounds", "P99", "sd", "stalls"] {
        assert_eq!(
            run(&folder, &format!("solve {THREE} --sort {heading} --top 1"), "end").1,
            ["finish"]
        );
    }
    for condition in ["turns<=2.5", "within 2>=75%", "within>=0.75"] {
        let verdicts = run(&folder, &format!("solve {THREE} --require '{condition}'"), "meets").1;
        assert_eq!(verdicts, ["false", "true"], "{condition}");
    }
}

#[test]
fn by_gives_each_board_its_worst_value_and_puts_those_that_meet_first() {
    let folder = Folder::new();
    folder.write("two.toml", "name = 'two'\nsize = 2\njumps = []\n");
    // `two` takes 2 and 1.5 turns, and no game on `wall` finishes.
    let grid = "solve wall.toml three.toml two.toml --players 1 --dice d2 --end exact,finish";
    let columns = "board scenarios meeting turns_mean";
    let by = |flags: &str| run(&folder, &format!("{grid} --by board {flags}"), columns);
    let (code, standings, _) = by("--require 'turns_mean<=2.5'");
    assert_eq!((code, standings.join(", ")), (0, "two 2 2 2, three 2 1 3, wall 2 0 _".into()));
    let (code, standings, _) = by("--require 'turns_mean<=2.9' --require 'turns_mean>=1.9'");
    assert_eq!((code, standings.join(", ")), (1, "three 2 1 3, two 2 1 1.5, wall 2 0 _".into()));
    let (code, standings, _) = by("--require 'turns_mean>=2.5' --where end=exact --top 1");
    assert_eq!((code, standings.join(", ")), (0, "three 1 1 3".into()));
    let (_, standings, _) = by("--require 'turns_mean<=2.5' --sort size:desc");
    assert_eq!(standings.join(", "), "two 2 2 2, wall 2 0 _, three 2 1 3");
    let (code, standings, _) = by("--require 'turns_mean<=1.5' --where meets=yes");
    assert_eq!((code, standings.len()), (1, 0));
}

#[test]
fn rows_are_chosen_and_ranked_by_the_columns_of_any_file() {
    let folder = Folder::new();
    let grid = "solve three.toml five.toml --dice d1 --players 1-2";
    let shown = |flags: &str, columns| pick(&folder.rows(&format!("{grid} {flags}")), columns);
    assert_eq!(
        shown("--sort players:desc,ladders:desc", "scenario"),
        ["five/2p", "three/2p", "five/1p", "three/1p"]
    );
    assert_eq!(shown("--where players=2 --where 'climb>0'", "scenario"), ["five/2p"]);
    assert_eq!(shown("--table seats --where board=five --where seat=2", "scenario"), ["five/2p"]);
    let screen = folder.ok(&format!("{grid} --where board=five --sort climb")).out;
    assert_says(&screen, &["scenario climb", "(2 of 4 scenarios)"]);
    assert_says(&folder.ok(&format!("{grid} --where board=six")).err, &["leaves no row"]);
}

#[test]
fn boards_csv_counts_each_boards_jumps() {
    let boards = Folder::new().rows("solve five.toml wall.toml --players 1-2 --table boards");
    assert_eq!(
        pick(&boards, "board size goal snakes ladders climb drop"),
        ["five 5 5 0 1 2 0", "wall 20 20 6 0 0 69"]
    );
}

#[test]
fn a_run_that_fails_its_requirements_is_saved_verifies_and_merges() {
    let folder = Folder::new();
    let args = format!("compare {THREE} --games 1k --require 'turns_mean<2.5'");
    assert_eq!(folder.run(&format!("{args} --out whole")).code, 1);
    assert_eq!(pick(&rows(&folder.read("whole/summary.csv")), "meets"), ["false", "true"]);
    folder.ok("verify whole");
    folder.ok(&format!("{args} --shard 1/2 --out a"));
    folder.ok(&format!("{args} --shard 2/2 --out b"));
    assert_eq!(folder.run("merge a b --out joined").code, 1);
    assert_eq!(folder.read("joined/summary.csv"), folder.read("whole/summary.csv"));
}
