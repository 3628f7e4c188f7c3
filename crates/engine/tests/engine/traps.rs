//! Traps and stuck games against a search through every state.

use std::cell::Cell;

use ladders_engine::board::Layout;
use ladders_engine::simulate::was_counted_differently;
use ladders_engine::{Board, Capture, Outcome, Penalty, Rule, Scenario, Simulation, Tally, exact};

use super::kernels::{check_against_replays, with_cap};
use crate::support::graph::Graph;
use crate::support::{board, for_all, random_scenario, rng, scenario};

#[test]
fn a_square_is_a_trap_just_when_a_lone_token_cannot_win_from_it() {
    let (mut rng, mut traps) = (rng(3), 0);
    for case in 0..8_000 {
        let scenario = random_scenario(&mut rng, if case % 100 == 0 { 70 } else { 12 }, 1);
        for square in 0..=scenario.board().size() {
            let mut rules = scenario.rules().clone();
            rules.positions = Some(vec![square]);
            let Ok(alone) = Scenario::new(scenario.board().clone(), rules) else { continue };
            let trap = !Graph::of(&alone).can_win()[0];
            assert_eq!(scenario.is_trap(square), trap, "square {square} of {:?}", scenario.setup());
            traps += u32::from(trap);
        }
    }
    assert!(traps > 2_000);
}

#[test]
fn a_stuck_game_cannot_finish_and_without_capture_no_other_is_hopeless() {
    let stuck = Cell::new(0);
    for_all(3_000, 7, 3, |scenario| {
        let (graph, rules) = (Graph::of(scenario), scenario.rules());
        let can_win = graph.can_win();
        let is_stuck = |at: usize| graph.positions[at].outcome(scenario) == Some(Outcome::Stuck);
        for link in &graph.links {
            let what = || format!("{:?} of {:?}", graph.positions[link.from], scenario.setup());
            if is_stuck(link.from) {
                assert!(!can_win[link.from] && link.to.is_some_and(is_stuck), "{}", what());
                stuck.update(|n| n + 1);
            } else if rules.capture == Capture::No && !can_win[link.from] {
                // A token that a penalty can take back is judged when its turn has ended, and a
                // seat that will never end its turn when that turn has begun.
                let can_wait = link.turns == 0 && rules.again_penalty != Penalty::None
                    || graph.links.iter().any(|l| l.turns == 0 && is_stuck(l.from));
                assert!(can_wait, "{}", what());
            }
        }
    });
    assert!(stuck.get() > 2_000);
}

/// A hopeless game that could never become stuck would run up to the cap.
#[test]
fn with_capture_every_hopeless_game_becomes_stuck_in_every_engine() {
    let (mut rng, mut with_circles) = (rng(19), 0);
    for case in 0..6_000 {
        let drawn = random_scenario(&mut rng, [5, 7, 10][case % 3], [3, 3, 2][case % 3]);
        let mut rules = drawn.rules().clone();
        rules.set(Rule::Capture, ["yes", "swap"][case % 2]).unwrap();
        let scenario = Scenario::new(drawn.board().clone(), rules).unwrap();
        if scenario.rules().capture == Capture::No || scenario.rules().max_total() > 12 {
            continue;
        }
        let graph = Graph::of(&scenario);
        let can_win = graph.can_win();
        let is_stuck: Vec<bool> = graph
            .positions
            .iter()
            .map(|at| at.outcome(&scenario) == Some(Outcome::Stuck))
            .collect();
        let can_end = graph.can_win_or_reach(is_stuck.clone());
        for link in &graph.links {
            let what = || format!("{:?} of {:?}", graph.positions[link.from], scenario.setup());
            assert!(can_end[link.from], "never ends: {}", what());
            if is_stuck[link.from] {
                assert!(
                    !can_win[link.from] && link.to.is_some_and(|to| is_stuck[to]),
                    "{}",
                    what()
                );
            }
        }
        if was_counted_differently(&scenario, &Tally { capped: 1, ..Tally::default() }) {
            with_circles += 1;
            check_against_replays(&with_cap(&scenario, 100), 10);
        }
    }
    assert!(with_circles > 100, "{with_circles}");
}

fn past_the_goal(size: u32, goal: u32, flags: &str) -> Scenario {
    let mut layout = Layout::new(size, [(1, 14)]);
    layout.goal = Some(goal);
    scenario(Board::from_layout(layout).unwrap(), flags)
}

#[test]
fn tokens_that_swap_for_ever_past_the_goal_are_stuck() {
    let game = past_the_goal(16, 9, "--players 3 --capture swap");
    let tally = Simulation::new(100_000).run(&game).unwrap();
    let solved = exact::solve(&game).unwrap().stuck_share;
    assert_eq!(tally.capped, 0);
    assert!((0.37..0.39).contains(&solved));
    assert!((tally.stuck as f64 / 1e5 - solved).abs() < 4.5 * (0.38 * 0.62 / 1e5_f64).sqrt());
    assert!(was_counted_differently(&game, &tally));
    check_against_replays(&game, 300);
}

#[test]
fn games_with_too_many_positions_to_search_are_stuck_past_the_goal_too() {
    for (size, flags) in [
        (16, "--players 12 --capture swap --finishers all"),
        (900, "--players 3 --capture swap --shields 1 --end bounce"),
        (900, "--positions 0:3:8 --capture yes --finishers all --end bounce --max-rolls 20000"),
    ] {
        let tally = check_against_replays(&past_the_goal(size, 9, flags), 50);
        assert!(tally.stuck > 0 && tally.capped == 0, "{flags}: {tally:?}");
    }
}

#[test]
fn tokens_that_must_always_capture_each_other_are_stuck_though_there_is_no_trap() {
    // Every first roll leads to square 5, and sends the token there back to the start.
    let game = scenario(board(900, &[(1, 5), (2, 5)]), "--dice d2 --players 6 --capture yes");
    assert_eq!(Simulation::new(1_000_000).run(&game).unwrap().stuck, 1_000_000);
}

#[test]
fn earlier_releases_counted_games_that_come_to_rest_alike() {
    let capped = Tally { capped: 1, ..Tally::default() };
    for flags in ["--dice 2d6", "--dice 2d6 --capture swap --players 8", "--capture yes"] {
        assert!(!was_counted_differently(&scenario(Board::classic(), flags), &capped), "{flags}");
    }
    let last_comes_to_rest = past_the_goal(16, 9, "--players 3 --capture yes --finishers all");
    assert!(!was_counted_differently(&last_comes_to_rest, &capped));
}

#[test]
fn a_turn_that_never_ends_is_stuck_though_another_seat_could_win() {
    let circle = board(9, &[(3, 1), (4, 2)]);
    let game = scenario(circle, "--dice d2 --again 1or2 --positions 1:8");
    assert_eq!(Simulation::new(1_000_000_000).run(&game).unwrap().stuck, 1_000_000_000);
}

#[test]
fn two_dice_are_trapped_on_99_unless_a_penalty_or_a_capture_frees_them() {
    let classic = |flags: &str| scenario(Board::classic(), &format!("--dice 2d6 {flags}"));
    let traps =
        |scenario: &Scenario| (0..=100).filter(|&s| scenario.is_trap(s)).collect::<Vec<_>>();
    assert_eq!(traps(&classic("")), [99]);
    assert_eq!(traps(&classic("--end bounce")), [0; 0]);
    let home = "--again doubles --again-limit 3 --again-penalty home";
    assert_eq!(traps(&classic(home)), [0; 0]);
    assert_eq!(traps(&classic(&format!("{home} --again-on-stay no"))), [99]);
    assert!(classic("--positions 99:99").is_unplayable());
    assert!(!classic("--positions 99:97").is_unplayable());
    assert!(classic("--capture yes --positions 99:99").is_unplayable());
}

#[test]
fn an_unwinnable_board_answers_without_playing() {
    let wall: Vec<(u32, u32)> = (10..=15).map(|from| (from, 1)).collect();
    let scenario = scenario(board(20, &wall), "");
    let tally = Simulation::new(ladders_engine::simulate::MAX_GAMES).run(&scenario).unwrap();
    assert_eq!((tally.stuck, tally.finished, tally.capped), (1_000_000_000_000_000, 0, 0));
}

#[test]
fn a_win_on_the_last_allowed_roll_is_finished() {
    let mut rules = ladders_engine::Rules::default().with_players(1);
    rules.set(Rule::Dice, "d1").unwrap();
    for size in [2, 7, 255, 256, 1_000] {
        for (cap, finished) in [(size, 500), (size - 1, 0)] {
            rules.max_rolls = cap.into();
            let scenario = Scenario::new(board(size, &[]), rules.clone()).unwrap();
            let tally = Simulation::new(500).run(&scenario).unwrap();
            assert_eq!((tally.finished, tally.capped), (finished, 500 - finished));
        }
    }
}
