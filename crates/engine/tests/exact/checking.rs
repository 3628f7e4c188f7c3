//! Traps, unreachable squares and the shortest game.

use std::collections::BTreeSet;

use ladders_engine::{Board, Penalty, exact};

use crate::support::graph::Graph;
use crate::support::{board, for_all, scenario};

#[test]
fn a_wall_of_six_snakes_is_unwinnable() {
    let wall = board(20, &[(10, 1), (11, 1), (12, 1), (13, 1), (14, 1), (15, 1)]);
    for flags in ["--players 1", "--players 4 --end finish", "--players 64 --capture yes"] {
        let game = scenario(wall.clone(), flags);
        let check = exact::check(&game);
        assert!(!check.winnable && check.can_get_stuck && check.route.is_empty());
        assert_eq!((check.traps, check.fewest_rolls), ((0..=9).collect(), None));
        assert_eq!(check.unreachable, [16, 17, 18, 19, 20]);
        let solution = exact::solve(&game).unwrap();
        assert_eq!((solution.stuck_share, solution.turns_mean), (1.0, None));
        assert_eq!(solution.turns.unwrap().percentile(1), None);
    }
}

#[test]
fn two_dice_miss_square_one_and_stick_on_ninety_nine() {
    let check = exact::check(&scenario(Board::classic(), "--dice 2d6"));
    assert_eq!((check.traps, check.unreachable), (vec![99], vec![1]));
}

#[test]
fn every_seat_is_a_start() {
    let check = exact::check(&scenario(board(10, &[]), "--dice faces:2 --positions 0:7:6"));
    assert_eq!((check.traps, check.unreachable), (vec![7, 9], vec![1, 3, 5]));
    assert_eq!(check.route, [2, 2]);
}

#[test]
fn a_huge_die_on_a_large_board() {
    let check = exact::check(&scenario(board(100_000, &[]), "--dice d1000"));
    assert_eq!((check.route, check.unreachable), (vec![1000; 100], vec![]));
}

#[test]
fn it_agrees_with_playing_every_roll() {
    for_all(600, 24, 1, |game| {
        let what = format!("{:?}", game.setup());
        let (check, graph) = (exact::check(game), Graph::of(game));
        let (can_win, start) = (graph.can_win(), game.rules().starting_squares()[0]);
        assert_eq!(check.winnable, can_win[0], "{what}");
        assert_eq!(check.can_get_stuck, can_win.contains(&false), "{what}");

        let moves = || graph.links.iter().map(|link| &link.played);
        let rests: BTreeSet<u32> = moves().map(|played| played.to).chain([start]).collect();
        let mut traps: Vec<u32> = rests.iter().copied().filter(|&s| game.is_trap(s)).collect();
        if !check.can_get_stuck {
            let can_differ =
                game.rules().again_penalty != Penalty::None || game.rules().shields != [0];
            assert!(traps.is_empty() || can_differ, "{what}");
            traps.clear();
        }
        // Which squares are traps can change as shields are spent.
        assert!(check.traps == traps || game.rules().shields != [0], "{what}");
        let is_missed = |s: &u32| !rests.contains(s) && moves().all(|m| m.landed != Some(*s));
        let missed: Vec<u32> = (1..=game.board().size()).filter(is_missed).collect();
        assert_eq!(check.unreachable, missed, "{what}");

        let win = graph.links.iter().find(|link| link.to.is_none());
        let fewest = win.map(|link| graph.positions[link.from].rolls() + 1);
        assert_eq!(check.fewest_rolls, fewest, "{what}");
        // A total may be rolled with or without doubles, so the route is a set of games.
        let mut reached = BTreeSet::from([Some(0)]);
        for &total in &check.route {
            let links = graph.links.iter().filter(|link| link.played.roll.total == total);
            reached = links.filter(|l| reached.contains(&Some(l.from))).map(|l| l.to).collect();
        }
        assert_eq!(reached.contains(&None), check.winnable, "{what}");
    });
}
