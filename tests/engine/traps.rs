//! Traps and stuck games against a search through every state.

use std::collections::HashSet;

use ladders::{Board, Outcome, Position, Rule, Scenario, Simulation};

use crate::support::{board, random_scenario, rng, scenario};

/// Whether some rolls lead from `start` to a win. It looks for states at the start of a turn, and
/// tries every way of playing each turn.
fn can_be_won(scenario: &Scenario, start: &Position) -> bool {
    let mut seen = HashSet::new();
    let mut open = vec![(start.clone(), start.squares().to_vec(), 0)];
    while let Some((position, began, rolls_in_turn)) = open.pop() {
        for &roll in scenario.rolls() {
            let mut next = position.clone();
            next.apply(scenario, roll);
            if next.winner().is_some() {
                return true;
            }
            let mut probe = next.clone();
            probe.apply(scenario, roll);
            let limited = scenario.rules().again_limit.is_some();
            let (began, rolls_in_turn) = if limited && probe.turns() == next.turns() {
                (began.clone(), rolls_in_turn + 1)
            } else {
                (next.squares().to_vec(), 0)
            };
            if seen.insert((next.squares().to_vec(), next.seat(), began.clone(), rolls_in_turn)) {
                open.push((next, began, rolls_in_turn));
            }
        }
    }
    false
}

fn placed(scenario: &Scenario, squares: &[u32]) -> Scenario {
    let mut rules = scenario.rules().clone().with_players(squares.len() as u32);
    rules.positions = Some(squares.to_vec());
    Scenario::new(scenario.board().clone(), rules).unwrap()
}

#[test]
fn a_square_is_a_trap_just_when_a_lone_token_cannot_win_from_it() {
    let (mut rng, mut traps) = (rng(3), 0);
    for case in 0..16_000 {
        let scenario = random_scenario(&mut rng, if case % 40 == 0 { 90 } else { 12 }, 1);
        for square in scenario.rules().start..scenario.board().size() {
            let alone = placed(&scenario, &[square]);
            let trap = !can_be_won(&alone, &Position::new(&alone));
            assert_eq!(scenario.is_trap(square), trap, "square {square} of {:?}", scenario.setup());
            traps += u32::from(trap);
        }
    }
    assert!(traps > 2_000);
}

#[test]
fn a_game_called_stuck_cannot_be_won_and_stays_stuck() {
    let (mut rng, mut stuck) = (rng(4), 0);
    for _ in 0..3_000 {
        let scenario = random_scenario(&mut rng, 8, 3);
        let mut position = Position::new(&scenario);
        let mut dice = ladders::RandomDice::new(&scenario.rules().dice, rng.clone());
        let mut was_stuck = false;
        for _ in 0..40 {
            let is_stuck = position.outcome(&scenario) == Some(Outcome::Stuck);
            assert!(is_stuck || !was_stuck, "{:?}", scenario.setup());
            if is_stuck && !was_stuck {
                assert!(
                    !can_be_won(&scenario, &position),
                    "{position:?} of {:?}",
                    scenario.setup()
                );
                stuck += 1;
            }
            was_stuck = is_stuck;
            position.apply(&scenario, ladders::Roller::roll(&mut dice));
        }
    }
    assert!(stuck > 200);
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
    let tally = Simulation::new(ladders::simulate::MAX_GAMES).run(&scenario).unwrap();
    assert_eq!((tally.stuck, tally.finished, tally.capped), (1_000_000_000_000_000, 0, 0));
}

#[test]
fn a_win_on_the_last_allowed_roll_is_finished() {
    let mut rules = ladders::Rules::default().with_players(1);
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
