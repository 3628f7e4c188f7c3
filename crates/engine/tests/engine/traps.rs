//! Traps and stuck games against a search through every state.

use std::cell::Cell;

use ladders_engine::{Board, Outcome, Penalty, Rule, Scenario, Simulation};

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
            } else if !rules.capture && !can_win[link.from] {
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
    assert!(classic("").is_stuck(&[99, 99]) && !classic("").is_stuck(&[99, 97]));
    assert!(classic("--capture yes").is_stuck(&[99, 99]));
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
