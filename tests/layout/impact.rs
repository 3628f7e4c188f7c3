use std::ops::ControlFlow;

use ladders::analysis::Request;
use ladders::exact::Solver;
use ladders::layout::{Edit, Impact, LayoutError};
use ladders::progress::Monitor;
use ladders::{Board, Scenario, Simulation};

use super::{Change, assert_near, change, changes, followed};
use crate::support::{board, random_scenario, rng, scenario};

fn impact(board: Board, flags: &str, edit: Edit) -> Impact {
    Impact::new(board, flags.parse().unwrap(), edit)
}

fn changed(board: &Board, change: &Change) -> Board {
    let mut jumps = board.jumps().to_vec();
    match change.edit {
        Edit::Add => jumps.push(change.jump),
        _ => jumps.retain(|&jump| jump != change.jump),
    }
    board.with_jumps(jumps).unwrap()
}

/// The uses are from Jake VanderPlas, Simulating Chutes & Ladders in Python, 2017.
#[test]
fn classic_has_the_published_uses_and_needs_its_last_ladder() {
    let scan = changes(&impact(Board::classic(), "--players 1", Edit::Remove));
    assert_eq!(scan.len(), 19);
    assert_near(change(&scan, 80, 100).turns_mean.unwrap(), 58.990_822_990_1, 1e-9);
    assert_near(change(&scan, 28, 84).uses_mean.unwrap(), 0.575_776_540_674_760_6, 1e-10);
    assert_near(change(&scan, 87, 24).uses_mean.unwrap(), 0.525_128_706_344_597_6, 1e-10);
}

/// Althoen, King and Schilling, How long is a game of snakes and ladders?, 1993, give 41.9.
#[test]
fn a_ladder_from_79_to_81_lengthens_classic() {
    let scan = changes(&impact(Board::classic(), "--players 1", Edit::Add));
    // From each of 80 plain squares to 99 others, less the 18 jumps that would undo another.
    assert_eq!(scan.len(), 80 * 99 - 18);
    let ladder = change(&scan, 79, 81);
    assert_near(ladder.turns_mean.unwrap(), 41.948_742_209_5, 1e-9);
    assert_eq!((ladder.effect.as_str(), ladder.is_contrary), ("longer", true));
    let finishing = scan.iter().filter(|change| change.finish_share == 1.0);
    assert!(finishing.is_sorted_by_key(|change| change.turns_mean));
}

#[test]
fn differences_are_those_of_boards_followed_turn_by_turn() {
    let small = board(14, &[(3, 11), (9, 2), (13, 9)]);
    for (board, edit) in [(Board::classic(), Edit::Remove), (small, Edit::Add)] {
        for players in [1, 2, 3] {
            let scan = changes(&impact(board.clone(), &format!("--players {players}"), edit));
            let base = followed(&board, players).0;
            assert!(scan.len() >= 19);
            for change in &scan {
                let difference = followed(&changed(&board, change), players).0 - base;
                assert_near(change.difference.unwrap(), difference, 1e-8);
                let slows = if edit == Edit::Add { difference } else { -difference };
                let against = if change.jump.is_ladder() { slows } else { -slows };
                assert_eq!(change.is_contrary, against > 1e-8, "{change:?}");
            }
        }
    }
}

#[test]
fn under_any_rules_a_row_is_what_the_solver_gives_for_that_board() {
    let (mut rng, mut rows) = (rng(61), 0);
    for _ in 0..40 {
        let base = random_scenario(&mut rng, 8, 2);
        for edit in [Edit::Remove, Edit::Add] {
            let scan = changes(&Impact::new(base.board().clone(), base.rules().clone(), edit));
            for change in scan {
                let solve = |board: Board| {
                    let scenario = Scenario::new(board, base.rules().clone()).unwrap();
                    Solver::new().means_only().detail(true).solve(&scenario).unwrap()
                };
                let board = changed(base.board(), &change);
                let solution = solve(board.clone());
                assert_eq!(change.turns_mean, solution.turns_mean);
                assert_eq!(change.finish_share, solution.finish_share);
                let owner = if edit == Edit::Add { board } else { base.board().clone() };
                let place = owner.jumps().binary_search(&change.jump).unwrap();
                assert_eq!(change.uses_mean, solve(owner).detail.map(|d| d.jump_uses[place]));
                rows += 1;
            }
        }
    }
    assert!(rows > 400, "{rows}");
}

#[test]
fn the_chain_policy_decides_which_jumps_could_be_added() {
    // Squares 1, 3 and 4 can each jump to four others. 4 to 2 is a cycle; 1 to 2, 3 to 2 and all
    // four from 4 are chains.
    for (policy, count) in [("once", 12), ("follow", 11), ("refuse", 6)] {
        let scan = changes(&impact(board(5, &[(2, 4)]), &format!("--chains {policy}"), Edit::Add));
        assert_eq!(scan.len(), count, "{policy}");
    }
    // With d1 a token goes 1, 2 by the new jump, then 3, 4, 5; or on to 4 by the chain, then 5.
    for (policy, turns) in [("once", 4.0), ("follow", 2.0)] {
        let flags = format!("--players 1 --dice d1 --chains {policy}");
        let scan = changes(&impact(board(5, &[(2, 4)]), &flags, Edit::Add));
        assert_eq!(change(&scan, 1, 2).turns_mean, Some(turns));
    }
}

fn wall(snakes: u32) -> Vec<(u32, u32)> {
    (10..10 + snakes).map(|from| (from, 1)).collect()
}

#[test]
fn a_change_that_closes_a_wall_is_named_and_ranked_last() {
    for simulate in [false, true] {
        let impact = impact(board(20, &wall(5)), "--players 1", Edit::Add).starting_on(15..=15);
        let scan = changes(&impact.simulate(simulate).games(200));
        let closed = change(&scan, 15, 2);
        assert_eq!((closed.effect.as_str(), closed.difference), ("unwinnable", None));
        let effects: Vec<bool> = scan.iter().map(|c| c.effect == "unwinnable").collect();
        assert_eq!(effects, [[false; 5].as_slice(), &[true; 14]].concat());
    }
    let scan = changes(&impact(board(20, &wall(6)), "", Edit::Remove));
    assert!(scan.iter().all(|c| c.effect == "mended" && c.difference.is_none()));
}

#[test]
fn no_board_is_called_shorter_while_games_get_stuck() {
    // With two dice, a token on the last square but one can never move.
    let scan = changes(&impact(board(20, &[]), "--dice 2d6", Edit::Add));
    for change in &scan {
        let effect = if change.jump.from == 19 { "mended" } else { "stuck" };
        assert_eq!((change.effect.as_str(), change.is_contrary), (effect, false), "{change:?}");
    }
    assert!(scan.is_sorted_by_key(|change| -change.finish_share));

    let scan = changes(&impact(board(60, &[(59, 2)]), "--players 1 --dice 2d6", Edit::Remove));
    assert!(scan[0].difference < Some(0.0));
    assert_eq!(scan[0].effect.as_str(), "stuck");
}

#[test]
fn a_jump_that_no_token_takes_changes_nothing() {
    let scan = changes(&impact(board(9, &[(1, 5)]), "--start 1", Edit::Remove));
    let change = &scan[0];
    assert_eq!(
        (change.uses_mean, change.difference, change.effect.as_str()),
        (Some(0.0), Some(0.0), "same")
    );
}

/// With a d1 the token goes 4, 5, 6, 7: four rolls, and nine turns as square 4 costs five. Without
/// the ladder from 1 it goes 1, 2, 5, 6, 7: five rolls in five turns.
#[test]
fn a_game_is_shorter_only_if_it_is_so_in_rolls_too() {
    let mut layout = ladders::board::Layout::new(7, [(1, 4), (3, 5)]);
    layout.miss_turns = vec![(4, 5)];
    let impact = impact(Board::from_layout(layout).unwrap(), "--players 1 --dice d1", Edit::Remove);
    let change = &changes(&impact)[0];
    assert_eq!((change.difference, change.rolls_difference), (Some(-4.0), Some(1.0)));
    assert_eq!((change.effect.as_str(), change.is_contrary), ("mixed", false));
}

/// With a d2 on three squares, half the games end within two turns. A ladder from 1 to 3 ends those
/// that roll a 1 at once, and half of the others by the second turn.
#[test]
fn any_column_can_be_the_measure() {
    let mut asked = Request::new(Vec::new());
    asked.within = Some(2);
    let impact = impact(board(3, &[(1, 3)]), "--players 1 --dice d2", Edit::Remove);
    let within = impact.clone().measure("within_share", asked.clone());
    let scan = changes(&within);
    assert_near(scan[0].value.unwrap(), 0.5, 1e-12);
    assert_near(scan[0].difference.unwrap(), -0.25, 1e-12);
    assert_eq!(scan[0].interval, None);
    let played = &changes(&within.simulate(true).games(10_000))[0];
    assert!(
        played.interval.is_some_and(|(low, high)| low < -0.25 && -0.25 < high && high - low < 0.03)
    );
    for column in ["margin_mean", "end", "nothing"] {
        assert!(impact.clone().measure(column, asked.clone()).run().is_err(), "{column}");
    }
}

/// With a d1, a ladder that works half the time leaves a mean margin of 2.25, and none one of 1.
#[test]
fn a_measure_that_the_solver_lacks_is_played() {
    let impact = impact(board(3, &[(1, 3)]), "--dice d1 --ladder-chance 0.5", Edit::Remove);
    let scan = changes(&impact.measure("margin_mean", Request::new(Vec::new())).games(10_000));
    assert_eq!(scan[0].value, Some(1.0));
    // Margins of 3, 2 and 1 in a half, a quarter and a quarter of the games have a variance of 11/16.
    let (se, interval) = ((11.0_f64 / 16.0 / 10_000.0).sqrt(), scan[0].interval.unwrap());
    assert_near(scan[0].difference.unwrap(), -1.25, 4.5 * se);
    assert_near((interval.1 - interval.0) / 2.0, 1.96 * se, 0.1 * se);
}

#[test]
fn simulated_intervals_cover_the_exact_differences() {
    let impact = impact(board(20, &[(3, 11), (17, 4)]), "", Edit::Add).games(1_000);
    let exact = changes(&impact);
    assert!(exact.iter().all(|change| change.interval.is_none()));
    let (mut covered, mut rows) = (0, 0);
    // All the rows of a scan share its base, so many small scans are needed.
    for seed in 0..200 {
        let from = [1, 5, 9, 13, 19][seed as usize % 5];
        let impact =
            impact.clone().simulate(true).seed(seed).starting_on(from..=from).ending_on(6..=8);
        for sampled in changes(&impact.threads(1)) {
            let exact = change(&exact, from, sampled.jump.to);
            let (low, high) = sampled.interval.unwrap();
            covered += u32::from((low..=high).contains(&exact.difference.unwrap()));
            assert_near(sampled.uses_mean.unwrap(), exact.uses_mean.unwrap(), 0.2);
            rows += 1;
        }
    }
    assert_eq!(rows, 600);
    assert!((546..=590).contains(&covered), "{covered}");
}

#[test]
fn past_the_solver_it_plays_the_games_that_simulate_plays() {
    let flags = "--players 8 --capture yes";
    let impact =
        impact(Board::classic(), flags, Edit::Remove).starting_on(80..=87).games(5_000).seed(3);
    let scan = changes(&impact.clone().threads(1));
    assert_eq!(scan, changes(&impact.threads(3)));
    assert_eq!(scan.iter().map(|c| c.effect.as_str()).collect::<Vec<_>>(), ["longer", "shorter"]);
    for change in &scan {
        let scenario = scenario(changed(&Board::classic(), change), flags);
        let tally = Simulation::new(5_000).seed(3).run(&scenario).unwrap();
        assert_eq!(change.turns_mean, Some(tally.turns_mean().unwrap().value));
        assert_eq!(change.games, Some(5_000));
        assert!(change.interval.is_some() && change.uses_mean > Some(0.0));
    }
}

#[test]
fn capped_games_leave_no_interval_and_no_verdict() {
    let impact = impact(Board::classic(), "--max-rolls 40", Edit::Remove).simulate(true).games(500);
    let scan = changes(&impact);
    assert!(scan.iter().all(|c| c.effect == "capped" && c.interval.is_none()));
}

#[test]
fn a_change_that_the_solver_cannot_do_is_simulated_alone() {
    // Without the ladder, a win takes 49 rolls of 2 in a row, each with a chance of 1 in 10^8.
    let jumps: Vec<_> = (2..100).step_by(2).map(|from| (from, 1)).chain([(3, 101)]).collect();
    let flags = "--players 1 --dice weights:99999999:1 --max-rolls 50";
    let impact = impact(board(101, &jumps), flags, Edit::Remove).starting_on(2..=4).games(100);
    let scan = changes(&impact);
    let rows: Vec<_> = scan.iter().map(|c| (c.games, c.effect.as_str())).collect();
    assert_eq!(rows, [(None, "shorter"), (Some(100), "capped"), (None, "same")]);
}

#[test]
fn a_scan_that_is_too_large_is_refused() {
    let refusal = impact(board(1_000_000, &[]), "", Edit::Add).run().unwrap_err();
    assert!(refusal.to_string().contains("this one has 999,998,000,001"), "{refusal}");
    let refusal =
        impact(board(1_000, &[]), "--players 64 --capture yes", Edit::Add).run().unwrap_err();
    assert!(refusal.to_string().contains("too many to solve"), "{refusal}");
}

#[test]
fn a_watcher_can_cancel() {
    for simulate in [false, true] {
        let impact = impact(board(300, &[]), "", Edit::Add).simulate(simulate);
        let monitor = Monitor::new();
        let result = monitor.watch(
            || impact.run_with(&monitor),
            |now| {
                if now.done > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        assert!(matches!(result, Err(LayoutError::Cancelled)));
    }
}

#[test]
fn a_monitor_counts_the_boards_and_can_cancel() {
    for simulate in [false, true] {
        let impact = impact(Board::classic(), "", Edit::Remove).simulate(simulate).games(10);
        let monitor = Monitor::new();
        impact.run_with(&monitor).unwrap();
        assert_eq!((monitor.progress().done, monitor.progress().total), (20, 20));
        monitor.cancel();
        assert!(matches!(impact.run_with(&monitor), Err(LayoutError::Cancelled)));
    }
}

#[test]
fn a_column_has_its_type_even_where_every_cell_is_empty() {
    let scan = impact(board(9, &[(1, 5)]), "--start 1", Edit::Remove).run().unwrap();
    let table = scan.table();
    let heads = table.columns().iter().map(|c| format!("{} {:?}", c.name(), c.column_type()));
    let row = scan.table().into_rows().next().unwrap();
    let cells: Vec<_> = heads.zip(row).map(|(head, cell)| format!("{head}: {cell:?}")).collect();
    assert_eq!(cells[0], "from Whole: Whole(1)");
    assert_eq!(cells[7], "ci_low Real: Empty");
    assert_eq!(cells[10], "games Whole: Empty");
    assert_eq!(cells[12], "contrary Truth: Truth(false)");
}
