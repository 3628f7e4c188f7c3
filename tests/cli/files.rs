//! The columns and values of each result file.

use crate::support::harness::{Folder, pick, rows};

const HEADERS: [(&str, &str); 12] = [
    (
        "summary",
        "scenario board size players start positions dice end again again_on_stay again_limit \
         again_penalty enter enter_move capture chains max_rolls seed games finished stuck capped \
         finish_share turns_mean turns_sd turns_se turns_ci_low turns_ci_high turns_min turns_mode \
         turns_p50 turns_p90 turns_p99 turns_p999 turns_max rounds_mean rolls_mean stalls_mean \
         first_seat_share seat_share_min seat_share_max within within_share within_ci_low \
         within_ci_high exact_turns_mean z shortest_game longest_game again_on_ladder finishers \
         other_dice other_dice_from ladder_chance snake_chance shields rolls_p50 rolls_p90 \
         rolls_p99 minutes_mean minutes_p90 within_unit",
    ),
    ("histogram", "scenario turns games share cumulative"),
    (
        "liveness",
        "scenario games finished stuck capped stalled_share stalls_mean stalls_p50 stalls_p99 \
         stalls_max streak_mean streak_max endgame_turns_mean",
    ),
    ("rolls", "scenario rolls games share cumulative"),
    ("boards", "board size goal snakes ladders climb drop"),
    (
        "race",
        "scenario lead_changes_mean comeback_mean comeback_share margin_mean close_share \
         stranded_share snakes_mean ladders_mean lead_changes_per_round",
    ),
    ("stalls", "scenario stalls games share"),
    ("seats", "scenario seat wins share ci_low ci_high"),
    (
        "comparison",
        "scenario baseline axis measure value baseline_value difference ci_low ci_high \
         exact_difference finish_share baseline_finish_share",
    ),
    ("squares", "scenario square rests_mean"),
    ("jumps", "scenario from to kind uses_mean"),
    ("games", "scenario game outcome turns rolls stalls winner"),
];

#[test]
fn each_file_has_its_columns_and_is_what_table_prints() {
    let folder = Folder::new();
    for command in ["compare --games 500 --per-game", "solve --end exact,bounce"] {
        let command = format!("{command} --detail --out {}", &command[..5]);
        folder.ok(&command);
        let (flags, out) = command.split_once(" --out ").unwrap();
        for (name, columns) in HEADERS {
            if name == "games" && out == "solve" {
                continue;
            }
            let file = folder.read(&format!("{out}/{name}.csv"));
            assert_eq!(file.lines().next().unwrap().replace(',', " "), columns);
            if name != "games" {
                let flags = flags.replace("--per-game", "");
                assert_eq!(folder.ok(&format!("{flags} --table {name} --format csv")).out, file);
            }
        }
    }
}

/// Both tokens go 3, 4, and the first wins its third turn. A d1 reaches 5 from 4, so the endgame
/// is the two turns after the third.
#[test]
fn a_game_without_chance_gives_the_figures_worked_by_hand() {
    let folder = Folder::new();
    folder.ok("simulate five.toml --dice d1 --games 1000 --seed 9 --within 5 --detail --out run");
    let file = |name: &str| rows(&folder.read(&format!("run/{name}.csv")));

    let summary = &file("summary")[0];
    for (columns, values) in [
        (
            "scenario board size players positions dice end max_rolls",
            "five five 5 2 start d1 exact 1000000",
        ),
        ("seed games finished stuck capped finish_share", "9 1000 1000 0 0 1"),
        ("turns_mean turns_sd turns_se turns_ci_low turns_ci_high z", "5 0 0 5 5 _"),
        (
            "turns_min turns_mode turns_p50 turns_p90 turns_p99 turns_p999 turns_max",
            "5 5 5 5 5 5 5",
        ),
        ("rounds_mean rolls_mean stalls_mean", "3 5 0"),
        ("first_seat_share seat_share_min seat_share_max", "1 0 1"),
        ("within within_share within_ci_high shortest_game longest_game", "5 1 1 1 1"),
    ] {
        assert_eq!(summary.pick(columns), values, "{columns}");
    }
    // Wilson's interval for n of n begins at n / (n + z²).
    summary.assert_near("within_ci_low", 1000.0 / (1000.0 + 3.841_458_820_694), 1e-12);
    assert_eq!(pick(&file("histogram"), "turns games share cumulative"), ["5 1000 1 1"]);
    assert_eq!(pick(&file("stalls"), "stalls games share"), ["0 1000 1"]);
    assert_eq!(pick(&file("seats"), "seat wins share"), ["1 1000 1", "2 0 0"]);
    assert_eq!(pick(&file("liveness"), "stalled_share streak_max endgame_turns_mean"), ["0 0 2"]);
    assert_eq!(pick(&file("squares"), "rests_mean"), ["0", "0", "0", "2", "2", "1"]);
    assert_eq!(pick(&file("jumps"), "from to kind uses_mean"), ["1 3 ladder 2"]);
    assert!(file("comparison").is_empty());
}

#[test]
fn the_summary_follows_from_the_single_games() {
    let folder = Folder::new();
    folder.ok("simulate --players 3 --again 6 --games 2001 --within 40 --per-game --out run");
    let file = |name: &str| rows(&folder.read(&format!("run/{name}.csv")));
    let (games, summary, liveness) = (file("games"), &file("summary")[0], &file("liveness")[0]);
    let sorted = |column: &str| {
        let mut values: Vec<f64> = games.iter().map(|game| game.number(column)).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let mean_of =
        |values: &[f64], f: &dyn Fn(f64) -> f64| values.iter().map(|&x| f(x)).sum::<f64>() / 2001.0;
    let (turns, stalls) = (sorted("turns"), sorted("stalls"));
    let mean = mean_of(&turns, &|x| x);
    let sd = (mean_of(&turns, &|x| (x - mean) * (x - mean)) * 2001.0 / 2000.0).sqrt();
    let se = sd / 2001_f64.sqrt();
    let first_of =
        |length| games.iter().find(|g| g.number("turns") == length).unwrap().number("game");

    for (column, expected) in [
        ("turns_mean", mean),
        ("turns_sd", sd),
        ("turns_se", se),
        ("turns_ci_low", mean - 1.959_963_984_54 * se),
        ("turns_ci_high", mean + 1.959_963_984_54 * se),
        ("turns_min", turns[0]),
        ("turns_p50", turns[1000]),
        ("turns_p90", turns[1800]),
        ("turns_p99", turns[1980]),
        ("turns_p999", turns[1998]),
        ("turns_max", turns[2000]),
        ("rounds_mean", mean_of(&turns, &|x| (x / 3.0).ceil())),
        ("rolls_mean", mean_of(&sorted("rolls"), &|x| x)),
        ("stalls_mean", mean_of(&stalls, &|x| x)),
        ("first_seat_share", mean_of(&sorted("winner"), &|x| f64::from(x == 1.0))),
        ("within_share", mean_of(&turns, &|x| f64::from(x <= 40.0))),
        ("shortest_game", first_of(turns[0])),
        ("longest_game", first_of(turns[2000])),
    ] {
        summary.assert_near(column, expected, 1e-9);
    }
    liveness.assert_near("stalled_share", mean_of(&stalls, &|x| f64::from(x > 0.0)), 1e-12);
    liveness.assert_near("stalls_p99", stalls[1980], 0.0);
    liveness.assert_near("stalls_max", stalls[2000], 0.0);
    assert_eq!(liveness.pick("streak_mean streak_max endgame_turns_mean"), "_ _ _");
}

/// The token rests on 2 in three games of four, and stalls there once on average.
#[test]
fn solve_fills_the_same_files_but_for_the_sampling_columns() {
    let folder = Folder::new();
    let run = folder
        .ok("solve three.toml --dice d2 --players 1 --within 3 --fraction --detail --out run");
    assert!(!run.err.contains("past the last row"), "{}", run.err);
    let file = |name: &str| rows(&folder.read(&format!("run/{name}.csv")));

    let summary = &file("summary")[0];
    let sampling = "seed games finished stuck capped turns_se turns_ci_low turns_max within_ci_low z longest_game";
    assert_eq!(summary.pick(sampling), "_ _ _ _ _ _ _ _ _ _ _");
    assert_eq!(summary.pick("turns_min turns_mode turns_p50 turns_p90 turns_p99"), "2 2 2 5 8");
    assert_eq!(summary.text("turns_mean_fraction"), "3");
    for (row, column, expected) in [
        (summary, "turns_mean", 3.0),
        (summary, "exact_turns_mean", 3.0),
        (summary, "turns_sd", 2_f64.sqrt()),
        (summary, "stalls_mean", 0.75),
        (summary, "within_share", 0.75),
        (&file("histogram")[2], "share", 0.125),
        (&file("histogram")[2], "cumulative", 0.875),
        (&file("liveness")[0], "stalled_share", 0.375),
        (&file("stalls")[1], "share", 0.1875),
        (&file("squares")[1], "rests_mean", 0.5),
        (&file("squares")[2], "rests_mean", 1.5),
    ] {
        row.assert_near(column, expected, 1e-10);
    }
}

/// One player needs 3 turns under `exact`, and 2.25 under `finish`.
#[test]
fn a_difference_has_the_interval_of_two_independent_means() {
    let folder = Folder::new();
    folder.ok("compare three.toml --dice d2 --players 1 --end exact,finish --games 1M --out run");
    let summary = rows(&folder.read("run/summary.csv"));
    let comparison = rows(&folder.read("run/comparison.csv"));
    let measures = "turns_mean rounds_mean rolls_mean stalls_mean first_seat_share finish_share";
    assert_eq!(pick(&comparison, "measure").join(" "), measures);

    let turns = &comparison[0];
    assert_eq!(turns.pick("scenario baseline axis"), "finish exact end");
    let difference = summary[1].number("turns_mean") - summary[0].number("turns_mean");
    let se = summary[0].number("turns_se").hypot(summary[1].number("turns_se"));
    turns.assert_near("difference", difference, 1e-12);
    turns.assert_near("ci_high", difference + 1.959_963_984_54 * se, 1e-12);
    turns.assert_near("exact_difference", -0.75, 1e-10);
    turns.assert_near("difference", -0.75, 4.5 * se);
    let z = (summary[0].number("turns_mean") - 3.0) / summary[0].number("turns_se");
    summary[0].assert_near("z", z, 1e-6);
}

#[test]
fn json_is_a_list_of_the_rows_of_the_csv() {
    let folder = Folder::new();
    let command = "compare --games 1000";
    let json = folder.ok(&format!("{command} --format json")).out;
    let objects: Vec<serde_json::Map<_, _>> = serde_json::from_str(&json).unwrap();
    let rows = folder.rows(command);
    assert_eq!((objects.len(), objects[0].len()), (3, rows[0].0.len()));
    for (object, row) in objects.iter().zip(rows) {
        assert_eq!(object["turns_mean"].as_f64(), Some(row.number("turns_mean")));
        assert_eq!(object["end"], row.text("end"));
        assert_eq!(object["players"], 2);
        assert!(object["within"].is_null());
    }
}
