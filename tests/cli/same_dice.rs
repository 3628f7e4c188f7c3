//! `--paired`, through the commands.

use std::collections::HashMap;

use ladders::input::to_toml;
use ladders::simulate::replay_paired;
use ladders::{Position, Scenario};
use ladders_engine::Rule;

use crate::support::harness::{Folder, Row, assert_says, pick, rows};
use crate::support::{random_scenario, rng};

fn margin(row: &Row) -> f64 {
    (row.number("ci_high") - row.number("ci_low")) / 2.0
}

#[test]
fn paired_csv_has_what_is_counted_from_the_games_replayed_one_by_one() {
    const GAMES: u64 = 150;
    let (mut rng, mut changed) = (rng(22), 0);
    for seed in 1..=25 {
        let base = random_scenario(&mut rng, 14, 3);
        let mut rules = base.rules().clone();
        rules.max_rolls = 300;
        let scenarios = ["exact", "finish"].map(|end| {
            let mut rules = rules.clone();
            rules.set(Rule::End, end).unwrap();
            Scenario::new(base.board().clone(), rules)
        });
        let [Ok(exact), Ok(finish)] = scenarios else { continue };
        let folder = Folder::empty();
        folder.write("board.toml", to_toml(base.board()));
        let flags = Rule::ALL.iter().filter(|&&rule| rule != Rule::End);
        let flags: Vec<_> =
            flags.map(|&rule| format!("--{} {}", rule.flag(), rules.get(rule))).collect();
        let args =
            format!("--end exact,finish --paired --games {GAMES} --seed {seed} --table paired");
        let table = folder.rows(&format!("compare board.toml {} {args}", flags.join(" ")));
        // Where no roll can pass the last square, the two rules are one scenario.
        let [row] = &table[..] else { continue };

        let play = |scenario: &Scenario, game| {
            let mut position = Position::new(scenario);
            for throw in replay_paired(scenario, seed, game).unwrap() {
                position.apply(scenario, throw);
            }
            let is_finished = position.outcome(scenario) == Some(ladders::Outcome::Finished);
            is_finished.then(|| (position.winner(), position.rolls()))
        };
        let both =
            (1..=GAMES).filter_map(|game| Some((game, play(&finish, game)?, play(&exact, game)?)));
        let both: Vec<_> = both.collect();
        assert_eq!(row.number("games"), both.len() as f64);
        let example = both.iter().find(|(_, ours, theirs)| ours.0 != theirs.0);
        assert_eq!(
            row.text("example_game"),
            example.map_or(String::new(), |game| game.0.to_string())
        );
        if both.is_empty() {
            continue;
        }
        let share = |count: usize| count as f64 / both.len() as f64;
        let others = both.iter().filter(|(_, ours, theirs)| ours.0 != theirs.0).count();
        assert_eq!(row.number("winner_changed_share"), share(others));
        for (column, order) in
            [("shorter_share", -1), ("same_length_share", 0), ("longer_share", 1)]
        {
            let games =
                both.iter().filter(|(_, ours, theirs)| ours.1.cmp(&theirs.1) as i8 == order);
            assert_eq!(row.number(column), share(games.count()), "{column}");
        }
        changed += others;
    }
    assert!(changed > 100, "{changed}");
}

#[test]
fn the_screen_gives_two_commands_that_show_a_game_whose_winner_changed() {
    let folder = Folder::new();
    folder.write("two.csv", "board,size,from,to\nSea,20,3,12\nSky,20,17,4\n");
    for grid in ["", "two.csv --end exact", "classic vintage --end exact --again 6"] {
        let screen = folder.ok(&format!("compare {grid} --paired --games 2k --seed 5")).out;
        assert_says(&screen, &["on the same dice", "of games have another winner under"]);
        let commands = screen.lines().filter_map(|line| line.trim().strip_prefix("ladders "));
        let winners: Vec<String> = commands
            .map(|command| folder.rows(command).last().unwrap().text("seat").to_owned())
            .collect();
        assert!(winners.len() == 2 && winners[0] != winners[1], "{screen}");
    }
}

/// An independent solver gives a difference of -4.725976 turns.
#[test]
fn the_interval_of_a_difference_comes_from_the_differences_game_by_game() {
    let folder = Folder::new();
    let args = "compare --end exact,finish --games 20k --roll-seconds 6 --within 40 --detail";
    folder.ok(&format!("{args} --paired --per-game --out paired"));
    let turns = |label: &str| -> HashMap<String, f64> {
        let games = rows(&folder.read("paired/games.csv"));
        let games = games.iter().filter(|game| game.text("scenario") == label);
        games.map(|game| (game.text("game").into(), game.number("turns"))).collect()
    };
    let exact = turns("exact");
    let differences: Vec<f64> =
        turns("finish").iter().map(|(game, turns)| turns - exact[game]).collect();
    let mean = differences.iter().sum::<f64>() / 20_000.0;
    let variance = differences.iter().map(|d| (d - mean).powi(2)).sum::<f64>() / 19_999.0;
    let se = (variance / 20_000.0).sqrt();

    let paired = rows(&folder.read("paired/comparison.csv"));
    let plain = folder.rows(&format!("{args} --table comparison"));
    let of = |rows: &[Row], measure| {
        rows.iter().find(|row| row.text("measure") == measure).cloned().unwrap()
    };
    assert!((margin(&of(&paired, "turns_mean")) - 1.959_964 * se).abs() < 1e-6);
    assert!((margin(&of(&paired, "minutes_mean")) - 0.195_996_4 * se).abs() < 1e-6);
    of(&paired, "turns_mean").assert_near("difference", -4.725_976, 4.5 * se);
    for measure in ["turns_mean", "rounds_mean", "first_seat_share", "within_share"] {
        assert!(2.0 * margin(&of(&paired, measure)) < margin(&of(&plain, measure)), "{measure}");
    }
    assert!(margin(&of(&paired, "margin_mean")) > 0.0);
}

#[test]
fn only_the_same_dice_are_paired_and_only_the_same_seats_have_winners_compared() {
    let folder = Folder::new();
    let paired = |grid: &str| {
        folder.rows(&format!("compare --end exact {grid} --paired --games 500 --table paired"))
    };
    assert_eq!(paired("--dice d6,d8"), []);
    for grid in ["--players 2,3", "--again none,6"] {
        assert_eq!(pick(&paired(grid), "games winner_changed_share example_game"), ["500 _ _"]);
    }
    folder.run("compare --games 10 --table paired").refused(&["needs a run with --paired"]);
}

#[test]
fn a_paired_run_is_the_same_whole_resumed_and_in_shards_and_verifies() {
    let folder = Folder::new();
    let args = "compare small-30 --players 2,3 --end exact,bounce --paired --detail --within 20";
    folder.ok(&format!("{args} --games 20k --threads 1 --out whole"));
    folder.ok(&format!("{args} --games 5k --out resumed"));
    folder.ok(&format!("{args} --games 20k --out resumed --resume"));
    for shard in 1..=3 {
        folder.ok(&format!("{args} --games 20k --shard {shard}/3 --out {shard}"));
    }
    folder.ok("merge 3 1 2 --out merged");
    for other in ["resumed", "merged"] {
        for file in ["paired.csv", "comparison.csv", "summary.csv", "race.csv"] {
            assert_eq!(
                folder.read(&format!("{other}/{file}")),
                folder.read(&format!("whole/{file}"))
            );
        }
        folder.ok(&format!("verify {other}"));
    }
    let plain = args.replace("--paired", "");
    folder.run(&format!("{plain} --games 30k --out whole --resume")).refused(&["--paired"]);
}

#[test]
fn a_precision_stops_all_scenarios_together_once_every_difference_has_it() {
    let folder = Folder::new();
    let said = folder.ok("compare --paired --precision 0.3 --out run").err;
    assert!(!said.contains("warning"), "{said}");
    let games = pick(&rows(&folder.read("run/summary.csv")), "games");
    assert!(games.iter().all(|count| *count == games[0]), "{games:?}");
    let contrasts = rows(&folder.read("run/comparison.csv"));
    let turns = contrasts.iter().filter(|row| row.text("measure") == "turns_mean");
    let widest = turns.map(margin).fold(0.0, f64::max);
    assert!(widest <= 0.3 && widest > 0.15, "{widest}");
    folder.ok("verify run");
    assert_says(&folder.ok("compare --paired --precision 0.01 --games 5k").err, &["not reached"]);
}

#[test]
fn impact_plays_its_changes_on_the_same_dice() {
    let folder = Folder::new();
    let solved = folder.rows("impact --from 56-64");
    let played =
        |flags: &str| folder.rows(&format!("impact --from 56-64 --simulate --games 10k {flags}"));
    for ((solved, plain), paired) in solved.iter().zip(played("")).zip(played("--paired")) {
        assert!(margin(&paired) < 0.9 * margin(&plain), "{paired:?}");
        paired.assert_near("difference", solved.number("difference"), 2.3 * margin(&paired));
    }
    assert_eq!(solved.len(), 3);
    assert_says(&folder.ok("impact --paired").err, &["--paired has no effect"]);
}
