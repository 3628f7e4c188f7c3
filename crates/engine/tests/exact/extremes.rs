//! Very long games, very large boards and very many players.

use ladders_engine::exact::{self, Solver};
use ladders_engine::{Board, Simulation};
use rand::RngExt;

use super::assert_close;
use crate::support::{board, rng, scenario};

/// From square 1, only an unbroken run of sixes gets through.
pub fn gauntlet(size: u32) -> Board {
    Board::new(size, (2..size).filter(|square| square % 6 != 1).map(|square| (square, 1))).unwrap()
}

/// With `k` sixes and then a 5 or 6 to roll, the mean is (6^(k+1) - 1) / 5 * 3.
#[test]
fn a_mean_of_millions_of_turns_is_solved() {
    let flags = "--players 1 --start 1 --end finish";
    let game = scenario(gauntlet(60), flags);
    let solution = exact::solve(&game).unwrap();
    assert_close(solution.turns_mean.unwrap(), 36_279_705.0, 1e-13, "the mean");
    assert_eq!(exact::mean_fraction(&game).unwrap().as_deref(), Some("36279705"));
    let median = solution.turns.unwrap().percentile(500).unwrap() as f64;
    assert_close(median, 36_279_705.0 * std::f64::consts::LN_2, 1e-4, "the median");

    let solution = Solver::new().means_only().solve(&scenario(gauntlet(600), flags)).unwrap();
    assert_close(solution.turns_mean.unwrap(), 6_f64.powi(100) * 0.6, 1e-12, "the mean");
    assert_close(solution.turns_sd.unwrap(), 6_f64.powi(100) * 0.6, 1e-12, "the deviation");
}

/// Every turn wins with the same chance, whoever plays it, so the turns are geometric.
#[test]
fn a_hundred_million_turns_with_any_number_of_players() {
    let p: f64 = 1e-8;
    for (players, capture) in [(1, "no"), (2, "no"), (64, "no"), (3, "yes")] {
        let flags = format!("--players {players} --capture {capture}");
        let game = scenario(board(2, &[]), &format!("{flags} --start 1 --dice weights:1:99999999"));
        let solution = Solver::new().stalls(false).within(50_000_001).solve(&game).unwrap();
        let over_within = |turns: f64| -(turns * (-p).ln_1p()).exp_m1();
        let a_round = over_within(f64::from(players));
        let same = |found: Option<f64>, wanted| assert_close(found.unwrap(), wanted, 1e-12, &flags);
        same(solution.turns_mean, 1.0 / p);
        same(solution.turns_sd, (1.0 - p).sqrt() / p);
        same(solution.stalls_mean, 1.0 / p - 1.0);
        same(solution.rounds_mean, 1.0 / a_round);
        same(Some(solution.seat_shares[0]), p / a_round);
        same(solution.within_share, over_within(50_000_001.0));
        let turns = solution.turns.unwrap();
        for (value, _) in turns.rows().step_by(50_000) {
            same(Some(turns.share_up_to(value)), over_within(value as f64));
        }
        assert_eq!(turns.mode(), Some(1));
    }
}

/// A token is nearly memoryless here, so two of them need as many turns as one, but for a few.
#[test]
fn two_players_share_a_very_long_game() {
    let solution = exact::solve(&scenario(gauntlet(60), "--start 1 --end finish")).unwrap();
    assert!((solution.turns_mean.unwrap() - 36_279_705.0).abs() < 20.0);
    assert_close(solution.seat_shares[0], 0.5, 1e-7, "the first seat");
}

/// By Wald's identity, the squares plus the mean overshoot of 5/3, over the mean roll.
#[test]
fn a_long_empty_board_follows_renewal_theory() {
    let game = scenario(board(100_000, &[]), "--players 1 --end finish");
    let mean = Solver::new().means_only().solve(&game).unwrap().turns_mean.unwrap();
    assert_close(mean, (100_000.0 + 5.0 / 3.0) / 3.5, 1e-11, "the mean");
}

#[test]
fn a_hundred_thousand_squares_with_a_hundred_jumps() {
    let rng = &mut rng(5);
    let jumps = (0..100).map(|n| (n * 1000 + 500, rng.random_range(0..50_000) * 2 + 1));
    let game = scenario(Board::new(100_000, jumps).unwrap(), "--players 1 --max-rolls 1B");
    let solution = exact::solve(&game).unwrap();
    let tally = Simulation::new(1000).threads(1).run(&game).unwrap();
    let error = solution.turns_sd.unwrap() / 1000_f64.sqrt();
    assert!((tally.turns_mean().unwrap().value - solution.turns_mean.unwrap()).abs() < 4.5 * error);
    // The histogram is cut short, and says so.
    let turns = solution.turns.unwrap();
    assert_close(turns.share_up_to(u64::MAX) + turns.beyond(), 1.0, 1e-10, "the whole");
    assert_eq!((turns.percentile(999), turns.mode()), (None, None));
}

#[test]
fn three_players_with_capture_on_a_hundred_squares() {
    let game = scenario(Board::classic(), "--players 3 --capture yes --end finish");
    let solution = Solver::new().stalls(false).solve(&game).unwrap();
    let tally = Simulation::new(500_000).threads(1).run(&game).unwrap();
    assert!(super::simulated::fits(&tally.turns_histogram, &solution.turns.unwrap(), (0, 0.0)));
}

/// With chance p the first roll is a 2, and the tokens then capture each other on square 1 until
/// one rolls a 2 again: about 1/p turns. So the mean is 2 and the deviation √(2/p), by hand.
#[test]
fn tokens_that_keep_capturing_each_other_are_followed_or_refused() {
    let solve = |p: f64| {
        let flags = format!("--positions 7:0 --capture yes --dice weights:1:{p:e}");
        exact::solve(&scenario(board(10, &[(8, 10), (9, 1)]), &flags))
    };
    let solution = solve(1e-7).unwrap();
    assert_close(solution.turns_mean.unwrap(), 2.0, 1e-5, "the mean");
    assert_close(solution.turns_sd.unwrap(), 2e7_f64.sqrt(), 1e-5, "the deviation");
    for p in [1e-10, 1e-14, 1e-17] {
        assert!(matches!(solve(p), Err(exact::SolveError::TooMuchWork { .. })), "{p}");
    }
}
