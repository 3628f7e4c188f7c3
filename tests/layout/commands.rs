use std::process::Stdio;

use ladders::input::{ReadOptions, read};

use super::{assert_near, followed};
use crate::support::harness::Folder;
use crate::support::{ladders, read_csv};

/// The standard output and standard error of a command that must end with `code`.
#[track_caller]
fn run(args: &str, input: &str, code: i32) -> (String, String) {
    let run = Folder::empty().run_on(args, input).gave(code, &[]);
    (run.out, run.err)
}

fn board_of(toml: &str) -> ladders::Board {
    read("board.toml", toml.as_bytes(), &ReadOptions::default()).unwrap().into_only().unwrap()
}

#[test]
fn impact_lists_a_row_for_each_jump() {
    let (csv, _) = run("impact --players 1 --format csv", "", 0);
    assert!(csv.starts_with("from,to,kind,change,uses_mean,turns_mean,difference,"));
    assert_eq!(read_csv(&csv).len(), 19);
    let (csv, _) = run("impact --players 1 --format csv --sort difference:desc --top 1", "", 0);
    let [row] = &read_csv(&csv)[..] else { panic!("{csv}") };
    assert_eq!(
        ["from", "kind", "change", "ci_low"].map(|c| &row[c]),
        ["80", "ladder", "remove", ""]
    );
    assert_near(row["difference"].parse().unwrap(), 58.990_822_990_1 - 39.225_122, 1e-6);

    let (json, _) = run("impact --players 1 --add --from 79 --to 81 --format json", "", 0);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json[0]["change"], &json[0]["contrary"]), (&"add".into(), &true.into()));
    assert_near(json[0]["turns_mean"].as_f64().unwrap(), 41.948_742_209_5, 1e-9);
}

#[test]
fn the_table_points_out_what_is_remarkable() {
    // The snake from 9 gives another try at the ladder from 8, which the ladder from 2 passes by.
    let board = "size 40\n2 10\n8 40\n9 3\n";
    let (table, _) = run("impact - --players 1", board, 0);
    let has = |kind, note| table.lines().any(|line| line.contains(kind) && line.ends_with(note));
    assert!(has("ladder", "ladder lengthens") && has("snake", "snake shortens"), "{table}");

    let (table, _) =
        run("impact - --players 1 --add", "size 20\n10 1\n11 1\n12 1\n13 1\n14 1\n", 0);
    assert!(table.contains("Jumps with which the game is unwinnable"), "{table}");
    assert!(table.contains("Ladders that lengthen the game"), "{table}");
    let (simulated, notes) = run("impact --players 8 --capture yes --games 300", "", 0);
    assert!(simulated.contains('±') && notes.contains("simulated 20 boards"), "{simulated}{notes}");
    assert!(table.lines().chain(simulated.lines()).all(|line| line.chars().count() <= 80));
}

#[test]
fn no_text_calls_a_board_shorter_when_games_get_stuck() {
    for args in ["impact --dice 2d6", "impact small-30 --dice 2d6 --add"] {
        let (table, warnings) = run(args, "", 0);
        assert!(!table.contains("shorte") && !table.contains("lengthen"), "{table}");
        assert!(table.contains("finished games only") && warnings.contains("finish"));
    }
}

#[test]
fn a_designed_board_is_confirmed_by_solve_and_made_again_by_its_source() {
    let (toml, _) =
        run("design --size 36 --jumps 7 --snakes 3 --turns 25 --end bounce --seed random", "", 0);
    let (csv, _) = run("solve - --end bounce --format csv", &toml, 0);
    assert_near(read_csv(&csv)[0]["turns_mean"].parse().unwrap(), 25.0, 0.01);
    run("check - --end bounce --chains refuse", &toml, 0);
    let board = board_of(&toml);
    assert_eq!(board.jumps().iter().filter(|jump| jump.is_ladder()).count(), 4);
    assert_eq!(run(board.source().strip_prefix("ladders ").unwrap(), "", 0).0, toml);
}

#[test]
fn a_changed_board_passes_the_gate_that_it_was_made_for() {
    let gate = "--players 2-3 --within 3min --roll-seconds 6 --require within_share>=0.9";
    run(&format!("solve small-30 {gate}"), "", 1);
    let (toml, said) = run(&format!("design --from small-30 {gate}"), "", 0);
    run(&format!("solve - {gate}"), &toml, 0);
    assert!(said.contains("is now") && said.contains("at worst (3p)"), "{said}");
    let words = shlex::split(board_of(&toml).source()).unwrap();
    assert_eq!(run(&words[1..].join(" "), "", 0).0, toml);

    let (toml, said) = run("design --from - --require turns_mean<1", "size 8\n2 5\n", 1);
    assert!(
        said.contains("no change to one jump") && said.contains("fails turns_mean<1"),
        "{said}"
    );
    assert_eq!(board_of(&toml).jumps().len(), 1);
}

#[test]
fn a_spent_budget_prints_the_closest_board_with_exit_code_1() {
    let (toml, warning) =
        run("design --players 1 --turns 50 --tolerance 1e-13 --budget 50M -q", "", 1);
    assert_near(followed(&board_of(&toml), 1).0, 50.0, 0.1);
    assert!(warning.contains("closest") && warning.contains("--budget"), "{warning}");
    let (nothing, warning) = run("design --dice 2d6 --jumps 0 --turns 30", "", 1);
    assert!(nothing.is_empty() && warning.contains("trap"), "{warning}");
}

#[test]
fn what_cannot_be_done_is_refused_with_advice() {
    for (args, advice) in [
        ("design --jumps 5", "--turns"),
        ("design --turns 0.5", "at least one turn"),
        ("design --turns 30 --sd -1", "above 0"),
        ("design --turns 30 --size 10 --jumps 10", "room for 9"),
        ("design --turns 30 --jumps 5 --snakes 2 --ladders 2", "together"),
        ("design --turns 30 --jumps 5 --snakes 6", "together"),
        ("design --turns 30 --snakes 6", "under 33 turns"),
        ("design --turns 30 --positions 0:100", "--positions"),
        ("design --turns 30 --positions 0:99 --dice 2d6", "begins on square 99"),
        ("design --turns 30 --players 8 --capture yes", "simpler rules"),
        ("design --require turns_men<30", "did you mean turns_mean"),
        ("design --require turns_mean<30 --sd 5", "go with --turns"),
        ("design --require within_share>0.9", "needs --within"),
        ("design --require stranded_share<0.1 --players 1-2", "no value"),
        ("design --turns 30 --changes 2", "--from"),
        ("design --turns 30 --from classic --jumps 3", "cannot be used"),
        ("design --turns 30 --size 20 --jumps 10 --printable", "room for 9"),
        ("design --turns 30 --size 20 --columns 20 --printable", "fewer --columns"),
        ("impact --measure minutes_mean", "--roll-seconds"),
        ("impact --from 9-3", "rising range"),
        ("impact --sort diference", "did you mean difference"),
    ] {
        let (out, error) = run(args, "", 2);
        assert!(out.is_empty() && error.contains(advice), "{args}: {error}");
    }
    assert!(run("impact - --add", "size 5000\n3 90\n", 2).1.contains("--from"));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_closest_board_with_exit_code_130() {
    use std::{fs, process::Command, thread, time::Duration};

    let args = "design --players 1 --turns 50 --tolerance 1e-300 --sd 20 --budget 1T";
    let child =
        ladders(args.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A tenth of a second of its own CPU time is long after the first board, on any machine.
    let ticks = || {
        let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u64>().unwrap()
    };
    while ticks() < 10 {
        thread::sleep(Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(board_of(&String::from_utf8(output.stdout).unwrap()).jumps().len(), 20);
}
