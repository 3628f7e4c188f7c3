//! Refusals, cancelling, the rule for cheap solutions and the estimate for the cap.

use std::ops::ControlFlow;

use ladders_engine::exact::{self, SolveError, Solver, solve_if_cheap};
use ladders_engine::progress::Monitor;
use ladders_engine::{Board, Simulation};

use super::assert_close;
use super::extremes::gauntlet;
use crate::support::{board, scenario};

#[test]
fn sizes_past_a_limit_are_refused_before_any_work() {
    let long_snakes = Board::new(200_000, (1..=500).map(|n| (198_000 + 2 * n, n))).unwrap();
    let cases = [
        (Board::classic(), "--players 4 --capture yes"),
        (Board::classic(), "--players 64 --capture yes"),
        (board(100_000, &[]), "--players 2"),
        (board(100_000, &[]), "--players 1 --dice d1000"),
        (board(100_000, &[]), "--players 1 --again 6 --again-limit 100"),
        (long_snakes, "--players 1"),
    ];
    for (board, flags) in cases {
        let game = scenario(board, flags);
        let refusal = exact::fits(game.setup()).unwrap_err();
        assert!(refusal.to_string().contains("ladders simulate"), "{refusal}");
        assert_eq!(Solver::new().solve_with(&game, |_| panic!("work began")), Err(refusal));
    }
}

/// A token wins or is trapped only after about 10^9 turns, which cannot all be followed.
#[test]
fn a_game_too_long_to_follow_is_given_up_early() {
    let flags = "--start 1 --dice weights:0:0:1:1:0:0:999999999";
    let game = scenario(board(5, &[]), flags);
    let result = Solver::new().solve_with(&game, |progress| {
        assert!(progress.steps < 1_000_000);
        ControlFlow::Continue(())
    });
    assert!(matches!(result, Err(SolveError::TooMuchWork { .. })), "{result:?}");
    let alone = exact::solve(&scenario(board(5, &[]), &format!("{flags} --players 1"))).unwrap();
    assert_eq!(alone.finish_share, 0.5);
    assert_close(alone.turns_mean.unwrap(), 500_000_000.5, 1e-14, "the mean");
}

#[test]
fn three_players_with_capture_fit_on_a_hundred_squares() {
    for flags in ["", "--dice d20", "--again 6 --again-limit 3 --again-penalty undo"] {
        let game = scenario(board(100, &[]), &format!("--players 3 --capture yes {flags}"));
        assert_eq!(exact::fits(game.setup()), Ok(()), "{flags}");
    }
}

#[test]
fn numbers_too_large_to_hold_are_refused() {
    let endless = scenario(gauntlet(6000), "--players 1 --start 1 --end finish");
    assert_eq!(exact::solve(&endless), Err(SolveError::OutOfRange));
    assert_eq!(exact::cap_risk(&endless), Some(1.0));
    let long = scenario(board(50_000, &[]), "--players 1");
    assert_eq!(exact::mean_fraction(&long), Err(SolveError::FractionTooLong));
}

#[test]
fn a_watcher_sees_progress_and_can_cancel() {
    let game = scenario(Board::classic(), "--capture yes");
    let mut seen = Vec::new();
    let result = Solver::new().solve_with(&game, |progress| {
        seen.push(*progress);
        if seen.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!((result, seen.len()), (Err(SolveError::Cancelled), 3));
    assert!(seen[0].steps < seen[1].steps && seen[0].decided < seen[1].decided);
}

#[test]
fn cheapness_follows_the_games_asked_for() {
    let is_cheap = |board: Board, flags: &str, games: u64| {
        solve_if_cheap(&Solver::new().means_only(), &scenario(board, flags), games, &Monitor::new())
            .is_some()
    };
    assert!(is_cheap(Board::classic(), "--players 64 --dice 2d6 --again doubles", 1));
    assert!(is_cheap(Board::classic(), "--capture yes", 10_000_000));
    assert!(!is_cheap(Board::classic(), "--capture yes", 1000));
    assert!(!is_cheap(Board::classic(), "--players 3 --capture yes", 10_000_000));
    assert!(!is_cheap(Board::classic(), "--players 4 --capture yes", 1_000_000_000_000));
    assert!(is_cheap(board(10_000, &[]), "--players 1", 100_000));
    assert!(!is_cheap(board(10_000, &[]), "--players 2", 1000));
}

#[test]
fn the_estimate_of_capped_games_is_close() {
    for flags in ["--players 1", "--players 3", "--again 6", "--end bounce --positions 0:50"] {
        let game = scenario(Board::classic(), &format!("{flags} --max-rolls 101"));
        let capped = Simulation::new(200_000).threads(1).run(&game).unwrap().capped as f64 / 2e5;
        assert_close(exact::cap_risk(&game).unwrap() / capped, 1.0, 0.1, flags);
    }
    assert_eq!(exact::cap_risk(&scenario(Board::classic(), "--dice 2d6")), Some(0.0));

    let long = scenario(gauntlet(60), "--start 1 --end finish");
    assert_close(exact::cap_risk(&long).unwrap(), (-1e6 / 36_279_705_f64).exp(), 1e-5, "long");
    // Too large to follow; the cap is the mean, and the turns are nearly normal.
    let large = scenario(board(70_000, &[]), "--players 1 --end finish --max-rolls 20000");
    assert_close(exact::cap_risk(&large).unwrap(), 0.5, 0.01, "large");
}
