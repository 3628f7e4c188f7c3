//! The tables of odds, against hand calculations and against solving each position on its own.

use ladders_engine::exact::{Odds, SolveError, Solver};
use ladders_engine::progress::Monitor;
use ladders_engine::{Board, Scenario};

use super::assert_close;
use crate::support::{board, random_scenario, rng, scenario};

fn with_odds<T>(game: &Scenario, table: impl FnOnce(&Odds) -> T) -> T {
    table(&Odds::new(game, &Monitor::new()).unwrap())
}

/// A coin on five squares with a snake from 4 to 1.
fn tiny(flags: &str) -> Scenario {
    scenario(board(5, &[(4, 1)]), &format!("--dice d2 {flags}"))
}

#[test]
fn a_tiny_board_has_the_tables_worked_out_by_hand() {
    // t3 = 1 + t1/2, t2 = 1 + (t3 + t1)/2 and t1 = 1 + (t2 + t3)/2, so t1 = 6.
    let squares = with_odds(&tiny(""), |odds| odds.squares().unwrap());
    // Only 2, 3, 5 misses square 1; only runs of 1, 3 miss square 2, with (1/2)(1/4)/(3/4).
    let wanted = [(0, 7.0, 1.0), (1, 6.0, 7.0 / 8.0), (2, 6.0, 5.0 / 6.0), (3, 4.0, 1.0)];
    assert_eq!(squares.len(), wanted.len());
    for (odds, (square, turns, visits)) in squares.iter().zip(wanted) {
        assert_eq!((odds.square, odds.finish_share), (square, 1.0));
        assert_close(odds.turns_left.unwrap(), turns, 1e-13, "turns");
        assert_close(odds.visit_share.unwrap(), visits, 1e-13, "visits");
    }
    let moves = with_odds(&tiny(""), |odds| odds.moves().unwrap());
    let ends = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 5)];
    assert_eq!(moves, ends.map(|(from, to)| (from, to, 0.5)));
    let spread = with_odds(&tiny(""), |odds| odds.spread(Some(2)).unwrap());
    assert_eq!(spread, [(1, 1, 0.5), (1, 2, 0.5), (2, 1, 0.25), (2, 2, 0.25), (2, 3, 0.5)]);
    assert_eq!(with_odds(&tiny("--shields 1"), |odds| odds.moves()), Err(SolveError::NotBySquare));
}

#[test]
fn the_goal_fills_as_the_histogram_of_turns_says() {
    let game = scenario(Board::classic(), "--players 1 --dice 2d6 --again doubles");
    let turns = Solver::new().solve(&game).unwrap().turns.unwrap();
    let spread = with_odds(&game, |odds| odds.spread(None).unwrap());
    for &(turn, _, share) in spread.iter().filter(|row| row.1 == 100) {
        assert_close(share, turns.share_up_to(turn), 1e-12, "home");
    }
    let playing = |turn| {
        spread.iter().filter(|row| row.0 == turn && row.1 < 99).map(|row| row.2).sum::<f64>()
    };
    let last = spread.last().unwrap().0;
    assert!(playing(last) <= 1e-4 && playing(last - 1) > 1e-4);
}

#[test]
fn squares_and_pairs_are_what_solving_from_there_gives() {
    let (rng, mut compared) = (&mut rng(6), 0);
    for _ in 0..150 {
        let game = random_scenario(rng, 9, 2);
        let what = &format!("{:?}", game.setup());
        let solve_from = |squares: &[u32]| {
            let mut rules = game.rules().clone().with_players(squares.len() as u32);
            rules.positions = Some(squares.into());
            rules.shields.truncate(squares.len());
            if rules.finisher_count() > rules.players {
                rules.finishers = ladders_engine::Finishers::All;
            }
            Solver::new().means_only().solve(&Scenario::new(game.board().clone(), rules).ok()?).ok()
        };
        for odds in with_odds(&game, |odds| odds.squares().unwrap()) {
            let Some(solved) = solve_from(&[odds.square]) else { continue };
            assert_close(odds.finish_share, solved.finish_share, 1e-9, what);
            assert_close(
                odds.turns_left.unwrap_or(-1.0),
                solved.turns_mean.unwrap_or(-1.0),
                1e-9,
                what,
            );
        }
        if game.rules().players == 2 {
            for (mover, other, share) in with_odds(&game, |odds| odds.pairs().unwrap()) {
                let Some(solved) = solve_from(&[mover, other]) else { continue };
                assert_close(
                    share.unwrap_or(-1.0),
                    *solved.seat_shares.first().unwrap_or(&-1.0),
                    1e-9,
                    what,
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 1_000);
}
