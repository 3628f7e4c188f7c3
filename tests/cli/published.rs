//! Figures that others have published, as the command line gives them.

use crate::support::harness::{Folder, pick};

/// Althoen, King and Schilling, Math. Gazette 77(478), 1993, as quoted by others.
#[test]
fn the_mean_of_the_classic_board_as_a_fraction() {
    let row = Folder::new().row("solve --players 1 --fraction");
    assert_eq!(
        row.text("turns_mean_fraction"),
        "225837582538403273407117496273279920181931269186581786048583/\
         5757472998140039232950575874628786131130999406013041613400"
    );
    assert_eq!(row.text("turns_min"), "7");
    // IBM Ponder This, February 2020.
    row.assert_near("turns_mean", 39.225_122, 5e-7);
}

/// Cheteyan, Hengeveld and Jones, College Math. J. 42(1), 2011, from a summary of the paper.
#[test]
fn the_quickest_spinner() {
    let row = Folder::new().row("solve --players 1 --dice d2-d100 --sort turns_mean --top 1");
    assert_eq!(row.text("dice"), "d15");
    row.assert_near("turns_mean", 25.81, 0.005);
}

/// Jake VanderPlas, Simulating Chutes & Ladders in Python, 2017.
#[test]
fn percentiles_and_jump_uses_of_the_classic_board() {
    let folder = Folder::new();
    let summary = folder.rows("solve --players 1");
    assert_eq!(pick(&summary, "turns_p50 turns_mode turns_p90"), ["32 22 72"]);
    let first = folder.row("solve --players 1 --table histogram --top 1");
    first.assert_near("share", 0.001_511_059_670_781_892_4, 1e-15);

    for (command, tolerance) in [("solve", 1e-9), ("simulate --games 1M", 0.005)] {
        let jumps = folder.rows(&format!("{command} --players 1 --detail --table jumps"));
        for (from, uses) in [("28", 0.575_776_540_674_760_6), ("87", 0.525_128_706_344_597_6)] {
            let jump = jumps.iter().find(|jump| jump.text("from") == from).unwrap();
            jump.assert_near("uses_mean", uses, tolerance);
        }
    }
}

/// Montana State's ST522 course table, to four places.
#[test]
fn cumulative_shares_with_the_chute_from_48() {
    let turns = [7, 10, 20, 29, 30, 50, 89];
    let shares = [0.002, 0.0318, 0.2722, 0.4975, 0.5185, 0.7964, 0.9621];
    for (turns, share) in turns.into_iter().zip(shares) {
        let command = format!("solve classic-48 --players 1 --end finish --within {turns}");
        Folder::new().row(&command).assert_near("within_share", share, 5e-5);
    }
}

/// toolic on PerlMonks, node 775760, from a million simulated games.
#[test]
fn stalls_ladders_and_snakes_a_game() {
    let folder = Folder::new();
    folder.ok("simulate classic-48 --players 1 --games 1M --detail --out run");
    let file = |name: &str| crate::support::harness::rows(&folder.read(&format!("run/{name}.csv")));
    file("summary")[0].assert_near("turns_mean", 39.6, 0.15);
    file("liveness")[0].assert_near("stalled_share", 0.37, 0.01);
    for (kind, published) in [("ladder", 3.4), ("snake", 4.3)] {
        let jumps = file("jumps").into_iter().filter(|jump| jump.text("kind") == kind);
        let uses: f64 = jumps.map(|jump| jump.number("uses_mean")).sum();
        assert!((uses - published).abs() < 0.06, "{uses} {kind}s");
    }
}

/// Each figure is held to the digits that were published.
#[test]
fn figures_of_other_boards_and_rules() {
    let folder = Folder::new();
    folder.write("plain.toml", "size = 30\njumps = []\n");
    folder.write("added.toml", folder.ok("boards classic").out.replace("[80, ", "[79, 81], [80, "));
    let cases: &[(&str, &[(&str, &str)])] = &[
        // Althoen, King and Schilling, as quoted by others.
        ("added.toml --players 1", &[("turns_mean", "41.9")]),
        // Nick Berry, Analysis of Chutes and Ladders, as quoted by others.
        ("classic-48 --players 1 --end finish", &[("turns_mean", "36.2"), ("turns_mode", "20")]),
        // Wikipedia, Snakes and ladders, as quoted by others.
        ("classic-48 --end finish", &[("turns_mean", "47.76"), ("first_seat_share", "0.509")]),
        // toolic on PerlMonks.
        (
            "classic-48 --players 1",
            &[("turns_p50", "33"), ("turns_mode", "22"), ("turns_p90", "73")],
        ),
        // Kalyani Nagaraj, Snakes And Ladders.
        ("vintage --players 1", &[("turns_mean", "54.4735849243"), ("turns_min", "6")]),
        // Ekhad and Zeilberger, Statistical Analysis of a certain Chutes-and-Ladders Game.
        ("plain.toml --start 1 --dice d2 --end finish", &[("first_seat_share", "0.5955725767")]),
        // GeeksforGeeks, Snake and Ladder Problem.
        ("small-30 --players 1 --start 1", &[("turns_min", "3")]),
    ];
    for (flags, figures) in cases {
        let row = folder.row(&format!("solve {flags}"));
        for (column, published) in *figures {
            let places = published.split_once('.').map_or(0, |(_, digits)| digits.len());
            assert_eq!(format!("{:.places$}", row.number(column)), *published, "{flags}: {column}");
        }
    }
}
