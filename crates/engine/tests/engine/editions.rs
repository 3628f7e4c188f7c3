//! The end rules, squares and house rules of other editions, with fixed dice.

use ladders_engine::board::Layout;
use ladders_engine::{Board, Event, FixedDice, Game, Move, Outcome, Roll, Scenario, Throw};

use crate::support::{board, scenario};

/// 20 squares, won on 16. Square 3 misses two turns, and 6 rolls again.
fn special() -> Board {
    let mut layout = Layout::new(20, [(2, 3), (4, 6), (9, 0), (12, 8), (20, 14)]);
    (layout.goal, layout.miss_turns, layout.roll_again) = (Some(16), vec![(3, 2)], vec![6]);
    Board::from_layout(layout).unwrap()
}

/// A negative total is a roll whose jump chance does not take.
fn play(board: Board, flags: &str, totals: &[i32]) -> Game {
    let throws = totals.iter().map(|total| Throw::new(total.unsigned_abs(), *total >= 0));
    let mut game = Game::new(&scenario(board, flags), FixedDice::new(throws).unwrap());
    totals.iter().for_each(|_| assert!(game.play().is_some()));
    game
}

/// The turn, seat and resting square of each move.
fn log(board: Board, flags: &str, totals: &[i32]) -> Vec<(u64, usize, u32)> {
    play(board, flags, totals).moves().iter().map(|m| (m.turn, m.seat, m.to)).collect()
}

/// The landing, rest, event and stall of the last move.
fn last(board: Board, flags: &str, totals: &[i32]) -> (Option<u32>, u32, Event, bool) {
    let Move { landed, to, event, stall, .. } = *play(board, flags, totals).moves().last().unwrap();
    (landed, to, event, stall)
}

fn refusal(board: Board, flags: &str) -> String {
    Scenario::new(board, flags.parse().unwrap()).unwrap_err().to_string()
}

#[test]
fn a_wrap_goes_on_from_square_one_and_stalls_unless_it_ends_on_the_last() {
    let flags = "--end wrap --positions 97";
    assert_eq!(last(Board::classic(), flags, &[5]), (Some(2), 2, Event::Move, true));
    assert_eq!(last(Board::classic(), flags, &[4]), (Some(1), 38, Event::Ladder, true));
    assert_eq!(last(board(3, &[]), "--end wrap", &[6]), (Some(3), 3, Event::Win, false));
}

#[test]
fn a_safe_bounce_takes_no_jump_but_captures_and_its_square_acts() {
    let flags = "--end safe-bounce --capture yes --positions 97:98";
    assert_eq!(last(Board::classic(), flags, &[5]), (Some(98), 98, Event::Move, true));
    assert_eq!(play(Board::classic(), flags, &[5]).positions(), [98, 0]);
    assert_eq!(last(Board::classic(), flags, &[1]).1, 78);
    let flags = "--end safe-bounce --dice d20 --positions 19:0";
    assert_eq!(log(special(), flags, &[15, 1]), [(1, 1, 6), (1, 1, 7)]);
}

#[test]
fn a_goal_can_be_passed_and_the_end_rule_still_judges_the_last_square() {
    let from = |square: u32, flags: &str, total| {
        last(special(), &format!("--positions {square} {flags}"), &[total])
    };
    assert_eq!(from(14, "", 2), (Some(16), 16, Event::Win, false));
    assert_eq!(from(14, "", 4), (Some(18), 18, Event::Move, false));
    assert_eq!(from(18, "", 3), (None, 18, Event::Stay, true));
    assert_eq!(from(18, "--end finish", 5), (Some(20), 14, Event::Snake, false));
    assert_eq!(from(18, "--end bounce", 6), (Some(16), 16, Event::Win, true));
    assert_eq!(from(20, "--end bounce", 6), (Some(14), 14, Event::Move, true));
    assert!(scenario(special(), "").is_trap(20) && !scenario(special(), "").is_trap(19));
    assert!(refusal(special(), "--positions 16").contains("not the goal"));
}

#[test]
fn a_jump_to_zero_ends_on_the_start_square_where_nothing_follows() {
    let ladder_on_one = || board(20, &[(1, 15), (5, 0)]);
    assert_eq!(last(ladder_on_one(), "", &[5]), (Some(5), 0, Event::Snake, false));
    assert_eq!(last(ladder_on_one(), "--start 1", &[4]), (Some(5), 1, Event::Snake, false));
    let mut layout = Layout::new(20, [(5, 0)]);
    layout.miss_turns = vec![(1, 3)];
    let played = log(Board::from_layout(layout).unwrap(), "--players 1 --start 1", &[4, 1]);
    assert_eq!(played, [(1, 1, 1), (2, 1, 2)]);
}

#[test]
fn missed_turns_count_and_end_a_turn_whatever_was_earned() {
    let played = [(1, 1, 3), (2, 2, 1), (4, 2, 5), (6, 2, 7), (7, 1, 8)];
    assert_eq!(log(special(), "", &[3, 1, 4, 2, 5]), played);
    assert_eq!(log(special(), "--again 2 --again-on-ladder yes", &[2, 1])[1], (2, 2, 1));
    assert_eq!(log(special(), "--players 1", &[2, 2]), [(1, 1, 3), (4, 1, 5)]);
    assert_eq!(play(special(), "--players 1", &[2, 2]).position().rolls(), 2);
}

#[test]
fn a_square_acts_only_after_a_landing() {
    assert_eq!(log(special(), "--positions 3", &[2]), [(1, 1, 5)]);
    assert_eq!(log(special(), "--positions 3 --dice faces:0:2", &[0, 2])[1], (2, 1, 5));
    let undo = "--positions 3 --again 2 --again-limit 2 --again-penalty undo";
    assert_eq!(log(special(), undo, &[2, 2, 2]), [(1, 1, 5), (1, 1, 3), (2, 1, 5)]);
    assert_eq!(log(special(), "--positions 3:5 --capture swap", &[2, 4])[1], (2, 2, 7));
}

#[test]
fn a_square_earns_one_roll_that_counts_toward_the_limit() {
    assert_eq!(log(special(), "", &[4, 1, 1]), [(1, 1, 6), (1, 1, 7), (2, 2, 1)]);
    assert_eq!(log(special(), "--again 6", &[6, 1, 1]), [(1, 1, 6), (1, 1, 7), (2, 2, 1)]);
    assert_eq!(log(special(), "--again-limit 1", &[4, 1]), [(1, 1, 6), (2, 2, 1)]);
}

#[test]
fn play_goes_on_for_places_and_a_seat_that_is_home_keeps_its_turn() {
    let flags = "--players 3 --finishers all-but-one --capture yes";
    let game = play(board(5, &[]), flags, &[1, 5, 2, 2, 1, 2]);
    let events: Vec<_> = game.moves().iter().map(|m| (m.turn, m.seat, m.event)).collect();
    assert_eq!((events[1], events[4]), ((2, 2, Event::Win), (6, 3, Event::Move)));
    assert_eq!((game.winner(), game.outcome(), game.positions()), (Some(2), None, &[2, 5, 3][..]));
    let game = play(board(5, &[]), flags, &[1, 5, 2, 4]);
    assert_eq!((game.winner(), game.outcome()), (Some(2), Some(Outcome::Finished)));
    assert_eq!((game.moves()[3].event, game.positions()), (Event::Home, &[5, 5, 2][..]));
    assert!(refusal(board(5, &[]), "--finishers 3").contains("1 to 2"));
    assert!(scenario(board(5, &[]), "--dice 2d2 --finishers all --positions 4:0").is_unplayable());
}

#[test]
fn other_dice_are_rolled_from_their_square_and_judged_as_that_set() {
    let flags = "--positions 10:0 --dice 2d6 --other-dice d4 --other-dice-from 12 --again max";
    let game = play(board(50, &[]), flags, &[12, 4, 3, 4]);
    let sets: Vec<_> = game.moves().iter().map(|m| (m.seat, m.other_dice)).collect();
    assert_eq!(sets, [(1, false), (1, true), (1, true), (2, false)]);
    let rolls = [Roll::of(&[6, 6]), Roll::from(5)];
    let game = scenario(board(50, &[]), flags);
    assert!(Game::rebuild(&game, rolls, FixedDice::new([1]).unwrap()).is_err());
    assert!(refusal(board(50, &[]), "--other-dice d4 --again doubles").contains("two dice"));
    scenario(board(50, &[]), "--other-dice 2d4 --again doubles");
}

#[test]
fn best_play_takes_the_quicker_dice_and_the_first_on_a_tie() {
    let takes_other = |square: u32| {
        let flags = format!("--dice d1 --other-dice faces:2 --positions {square}");
        let game = scenario(board(6, &[]), &flags);
        ladders_engine::Position::new(&game).dice(&game).max_total() == 2
    };
    // From an odd square a 1 is needed sooner or later.
    assert_eq!([0, 1, 2, 3, 4, 5].map(takes_other), [true, false, true, false, true, false]);
    assert!(refusal(board(7, &[]), "--dice 2d2 --other-dice 2d3").contains("sure to finish"));
}

#[test]
fn chance_comes_before_a_shield_and_both_judge_only_the_first_jump() {
    let chained = || board(30, &[(2, 12), (12, 5), (16, 7), (7, 18)]);
    let flags = "--ladder-chance 0.5 --snake-chance 1/3 --shields 1 --players 1";
    assert_eq!(last(chained(), flags, &[-2]), (Some(2), 2, Event::NoJump, false));
    assert_eq!(last(chained(), flags, &[2]), (Some(2), 5, Event::Ladder, false));
    assert_eq!(play(chained(), flags, &[2]).position().shields(), [1]);
    assert_eq!(last(chained(), flags, &[6, -6]), (Some(12), 12, Event::NoJump, false));
    assert_eq!(last(chained(), flags, &[6, -6, 4]), (Some(16), 16, Event::Shield, false));
    assert_eq!(last(chained(), flags, &[6, 6, 4]), (Some(16), 18, Event::Ladder, false));
    assert_eq!(last(chained(), "--ladder-chance 0", &[2]).1, 2);
    assert_eq!(last(chained(), "", &[-2]).1, 5);
}

#[test]
fn neither_a_penalty_nor_a_capture_changes_shields_or_turns_to_miss() {
    let undo = "--positions 6 --shields 1 --again 6 --again-limit 2 --again-penalty undo";
    let game = play(special(), undo, &[6, 6]);
    assert_eq!((game.positions(), game.position().shields()), (&[6][..], vec![0]));
    let game = play(special(), "--capture yes --shields 2:0", &[3, 3, 1]);
    assert_eq!((game.moves()[2].turn, game.moves()[2].seat), (7, 1));
    assert_eq!((game.moves()[2].from, game.position().shields()), (0, vec![2, 0]));
}

#[test]
fn a_swap_sends_others_to_where_this_roll_began_with_no_jump() {
    let flags = "--capture swap --again 1 --positions 3:9:9";
    assert_eq!(play(board(20, &[(3, 15)]), flags, &[6]).positions(), [9, 3, 3]);
    assert_eq!(play(board(20, &[]), flags, &[1, 5]).positions(), [9, 4, 4]);
    let flags = "--capture swap --start 1 --positions 0:4:1";
    assert_eq!(play(board(20, &[]), flags, &[4]).positions(), [4, 0, 1]);
    assert_eq!(play(board(20, &[]), flags, &[1]).positions(), [1, 4, 1]);
}

#[test]
fn a_token_may_begin_off_a_board_that_starts_on_one() {
    let flags = "--start 1 --positions 0 --again 6 --again-limit 2 --again-penalty";
    assert_eq!(last(board(20, &[]), &format!("{flags} home"), &[6, 6]).1, 1);
    assert_eq!(last(board(20, &[]), &format!("{flags} undo"), &[6, 6]).1, 0);
    assert!(refusal(board(20, &[]), "--start 1 --positions 0 --enter 6").contains("--start 0"));
}

#[test]
fn a_square_that_cannot_act_is_refused_by_name() {
    type Edit = fn(&mut Layout);
    let cases: [(Edit, &str); 8] = [
        (|layout| layout.goal = Some(1), "2 to 20, not 1"),
        (|layout| layout.goal = Some(9), "start on the goal"),
        (|layout| layout.miss_turns.push((21, 1)), "square 21 is not on the board"),
        (|layout| layout.miss_turns.push((5, 10)), "give 1 to 9"),
        (|layout| layout.miss_turns.push((16, 1)), "is the goal"),
        (|layout| layout.roll_again.push(12), "starts a jump"),
        (|layout| layout.roll_again.push(3), "in miss_turns already"),
        (|layout| layout.jumps.push((0, 5).into()), "starts on square 0"),
    ];
    for (edit, cause) in cases {
        let mut layout = special().layout().clone();
        edit(&mut layout);
        let message = Board::from_layout(layout).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
