use std::ops::ControlFlow;

use ladders::exact::{self, Solver};
use ladders::layout::{Design, Jumps, LayoutError};
use ladders::progress::Monitor;
use ladders::requirements::Verdict;
use ladders::{Board, Rules};

use super::{assert_near, followed};
use crate::support::{board, scenario};

fn design(size: u32, jumps: Jumps, flags: &str, turns: f64) -> Design {
    Design::new(size, jumps, flags.parse().unwrap(), turns)
}

fn found(design: Design) -> Board {
    let designed = design.run().unwrap();
    assert_eq!(designed.verdict, Verdict::Meets, "{design:?}: {}", designed.summary);
    let board = designed.board.unwrap();
    assert!(!board.has_chains());
    board
}

/// IBM's Ponder This challenge of February 2020.
#[test]
fn a_mean_is_met_to_six_decimals() {
    let board = found(design(100, Jumps::Any(10), "--players 1", 66.978_705).tolerance(5e-7));
    assert_eq!((board.size(), board.jumps().len()), (100, 10));
    assert_near(followed(&board, 1).0, 66.978_705, 5e-7);
}

#[test]
fn a_mean_and_a_deviation_are_met_together() {
    for (players, turns, sd) in [(1, 30.0, 12.0), (2, 50.0, 25.0)] {
        let jumps = Jumps::Kinds { snakes: 7, ladders: 5 };
        let board = found(design(100, jumps, &format!("--players {players}"), turns).sd(sd));
        let ladders = board.jumps().iter().filter(|jump| jump.is_ladder()).count();
        assert_eq!((board.jumps().len(), ladders), (12, 5));
        let (mean, deviation) = followed(&board, players);
        assert_near(mean, turns, 0.01);
        assert_near(deviation, sd, 0.01);
    }
}

#[test]
fn every_kind_of_rule_gets_a_board_without_traps() {
    for flags in [
        "--players 4 --end bounce",
        "--start 1 --end finish --chains refuse",
        "--dice 2d6 --again doubles",
        "--players 1 --dice 4d2",
        "--players 1 --dice faces:0:2:4:6",
        "--again 6 --again-limit 2 --again-penalty home",
        "--players 1 --again 1or6 --again-limit 3 --again-penalty undo --again-on-stay no",
        "--enter 6 --enter-move one",
        "--positions 0:9",
        "--capture yes",
        "--end wrap --capture swap",
        "--players 3 --finishers all --end safe-bounce",
        "--dice 2d6 --other-dice d6",
        "--dice 2d6 --other-dice d3 --other-dice-from 24",
        "--ladder-chance 1/3 --snake-chance 0.99 --again-on-ladder yes",
        "--shields 1 --start 1 --positions 0:1",
    ] {
        let scenario = scenario(found(design(30, Jumps::Any(6), flags, 33.3)), flags);
        assert_near(Solver::new().solve(&scenario).unwrap().turns_mean.unwrap(), 33.3, 0.01);
        assert!(!exact::check(&scenario).can_get_stuck, "{flags}");
    }
}

#[test]
fn every_trap_that_many_dice_leave_is_covered() {
    let flags = "--players 1 --dice 12d2";
    let board = found(design(120, Jumps::Any(40), flags, 30.0));
    assert!(!exact::check(&scenario(board, flags)).can_get_stuck);
}

/// Under these rules a random board takes longer than the solver could ever follow.
#[test]
fn boards_that_are_far_too_long_do_not_swallow_the_budget() {
    let designed =
        design(200, Jumps::Any(40), "--dice 12d6", 12.0).budget(100_000_000).run().unwrap();
    assert!(designed.steps < 1_000_000_000, "{designed:?}");
}

#[test]
fn crowded_large_and_extreme_boards_are_found() {
    for (size, jumps, turns) in [
        (40, Jumps::Kinds { snakes: 26, ladders: 0 }, 5_000.0),
        (3_000, Jumps::Any(300), 1_000.0),
        (100, Jumps::Any(12), 3.0),
        (100, Jumps::Any(12), 20_000.0),
    ] {
        let board = found(design(size, jumps, "--players 1", turns).tolerance(turns / 1e3));
        let solution = Solver::new().means_only().solve(&scenario(board, "--players 1")).unwrap();
        assert_near(solution.turns_mean.unwrap(), turns, turns / 1e3);
    }
}

#[test]
fn the_seed_alone_decides_the_board() {
    for tolerance in [1e-3, 1e-13] {
        let design = design(50, Jumps::Any(9), "", 41.5).tolerance(tolerance).budget(100_000_000);
        let designed = design.clone().threads(1).run().unwrap();
        assert_eq!(designed.summary.contains("the budget ended"), tolerance < 1e-9);
        assert_eq!(designed, design.clone().threads(2).run().unwrap());
        assert_eq!(designed, design.clone().threads(7).run().unwrap());
        let other = design.seed(2).run().unwrap();
        assert_ne!(designed.board.unwrap().jumps(), other.board.unwrap().jumps());
    }
}

/// A seed's board must be the same on every CPU.
#[test]
fn the_boards_of_a_seed_are_pinned() {
    for (players, jumps) in [
        (1, [(1, 15), (5, 8), (9, 8), (24, 21), (29, 6)]),
        (2, [(1, 4), (7, 23), (11, 12), (17, 16), (28, 15)]),
    ] {
        let design = design(30, Jumps::Any(5), &format!("--players {players}"), 20.0);
        assert_eq!(found(design.tolerance(1e-4).seed(7)).jumps(), board(30, &jumps).jumps());
        assert_near(followed(&board(30, &jumps), players).0, 20.0, 1e-4);
    }
}

#[test]
fn with_few_boards_to_try_it_ends_on_the_closest_of_all() {
    let pairs = (1..12).flat_map(|from| (1..=12).map(move |to| (from, to)));
    let means =
        pairs.filter(|(from, to)| from != to).map(|jump| followed(&board(12, &[jump]), 1).0);
    let least = means.map(|mean| (mean - 9.0).abs()).fold(f64::INFINITY, f64::min);
    let designed = design(12, Jumps::Any(1), "--players 1", 9.0).tolerance(1e-9).run().unwrap();
    assert!(designed.summary.contains("no new board was left"), "{}", designed.summary);
    assert_near((followed(&designed.board.unwrap(), 1).0 - 9.0).abs(), least, 1e-9);
}

#[test]
fn every_count_of_jumps_that_has_room_gives_a_valid_board() {
    for size in 2..=6 {
        for (snakes, ladders) in (0..size).flat_map(|s| (0..size).map(move |l| (s, l))) {
            for jumps in [Jumps::Kinds { snakes, ladders }, Jumps::Any(snakes + ladders)] {
                let needs_floor = snakes > 0 && jumps != Jumps::Any(snakes + ladders);
                let has_room = snakes + ladders + u32::from(needs_floor) < size;
                match design(size, jumps, "--players 1", 4.2).budget(100_000).threads(1).run() {
                    Ok(designed) => {
                        let board = designed.board.unwrap();
                        assert!(has_room && !board.has_chains());
                        assert_eq!(board.jumps().len() as u32, snakes + ladders);
                    }
                    Err(error) => assert!(!has_room, "{size} {jumps:?}: {error}"),
                }
            }
        }
    }
}

#[test]
fn a_board_with_a_trap_is_never_offered() {
    // Three dice leave two traps, and one jump cannot cover both.
    let designed = design(30, Jumps::Any(1), "--dice 3d6", 10.0).budget(5_000_000).run().unwrap();
    assert_eq!((designed.verdict, designed.board), (Verdict::Fails, None));
}

#[test]
fn numbers_that_mean_nothing_are_refused() {
    let sound = || Design::new(30, Jumps::Any(4), Rules::default(), 20.0);
    for design in [
        sound().sd(-1.0),
        sound().tolerance(f64::NAN),
        design(30, Jumps::Any(4), "", f64::INFINITY),
    ] {
        assert!(matches!(design.run(), Err(LayoutError::Refused(_))));
    }
    assert!(sound().threads(0).run().is_err());
}

#[test]
fn a_cancelled_search_keeps_its_closest_board() {
    let design = design(100, Jumps::Any(10), "", 60.0).tolerance(0.0).budget(u64::MAX);
    let monitor = Monitor::new();
    let stop = |now: ladders::progress::Progress| {
        if now.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let designed = monitor.watch(|| design.run_with(&monitor), stop).unwrap();
    assert!(designed.summary.starts_with("interrupted"), "{}", designed.summary);
    let board = designed.board.unwrap();
    let mean = board.about().split(' ').nth(3).unwrap().parse().unwrap();
    assert_near(mean, followed(&board, 2).0, 1e-8);
}
