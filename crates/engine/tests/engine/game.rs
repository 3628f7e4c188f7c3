//! Single games with fixed dice.

use std::sync::{Arc, Mutex};

use ladders_engine::{
    Board, Event, FixedDice, Game, GameError, Move, Outcome, RandomDice, Roll, SharedGame,
};

use crate::support::{board, random_scenario, rng, scenario};

fn game(board: Board, flags: &str, rolls: &[u32]) -> Game {
    Game::new(&scenario(board, flags), FixedDice::new(rolls.iter().copied()).unwrap())
}

fn moves(board: Board, flags: &str, rolls: &[u32]) -> Vec<Move> {
    let mut game = game(board, flags, rolls);
    rolls.iter().map(|_| game.play().unwrap()).collect()
}

/// The landing, rest, event and stall of one roll by a lone token.
fn roll_from(board: Board, flags: &str, from: u32, total: u32) -> (Option<u32>, u32, Event, bool) {
    let played = moves(board, &format!("--positions {from} {flags}"), &[total]).remove(0);
    (played.landed, played.to, played.event, played.stall)
}

fn seats_and_squares(moves: &[Move]) -> Vec<(usize, u32)> {
    moves.iter().map(|played| (played.seat, played.to)).collect()
}

#[test]
fn each_event_and_end_rule() {
    let roll = |flags, from, total| roll_from(Board::classic(), flags, from, total);
    assert_eq!(roll("", 0, 3), (Some(3), 3, Event::Move, false));
    assert_eq!(roll("", 0, 4), (Some(4), 14, Event::Ladder, false));
    assert_eq!(roll("", 14, 2), (Some(16), 6, Event::Snake, false));
    assert_eq!(roll("", 97, 3), (Some(100), 100, Event::Win, false));
    assert_eq!(roll("", 79, 1), (Some(80), 100, Event::Win, false));
    assert_eq!(roll("--end exact", 97, 4), (None, 97, Event::Stay, true));
    assert_eq!(roll("--end finish", 97, 4), (Some(100), 100, Event::Win, false));
    assert_eq!(roll("--end bounce", 97, 4), (Some(99), 99, Event::Move, true));
    assert_eq!(roll("--end bounce", 97, 5), (Some(98), 78, Event::Snake, true));
    assert_eq!(roll("--dice faces:0:1", 16, 0), (None, 16, Event::Stay, false));
    let void = "--again 6 --again-limit 1 --again-penalty void";
    assert_eq!(roll(void, 94, 6), (None, 94, Event::Penalty, false));
}

#[test]
fn a_bounce_on_a_board_smaller_than_the_die_stops_at_square_one() {
    assert_eq!(roll_from(board(3, &[]), "--end bounce", 2, 6), (Some(1), 1, Event::Move, true));
    assert_eq!(
        roll_from(board(3, &[(1, 3)]), "--end bounce", 2, 6),
        (Some(1), 3, Event::Win, true)
    );
}

#[test]
fn a_token_resting_on_a_jump_takes_it_only_by_landing_there() {
    let chained = || board(12, &[(3, 10), (10, 2)]);
    let played = moves(chained(), "--players 1 --chains once", &[3, 6]);
    assert_eq!((played[0].to, played[1].to, played[1].event), (10, 10, Event::Stay));
    let bounce = roll_from(chained(), "--chains once --end bounce", 10, 4);
    assert_eq!(bounce, (Some(10), 2, Event::Snake, true));
    assert_eq!(game(Board::classic(), "--start 1", &[1]).positions(), [1, 1]);
}

#[test]
fn extra_rolls_their_limit_and_each_penalty() {
    let play = |flags: &str| {
        let flags = format!("--positions 10:0 --again 6 {flags}");
        seats_and_squares(&moves(board(100, &[]), &flags, &[6, 6, 6, 1]))[2..].to_vec()
    };
    assert_eq!(play(""), [(1, 28), (1, 29)]);
    assert_eq!(play("--again-limit 3"), [(1, 28), (2, 1)]);
    assert_eq!(play("--again-limit 3 --again-penalty void"), [(1, 22), (2, 1)]);
    assert_eq!(play("--again-limit 3 --again-penalty undo"), [(1, 10), (2, 1)]);
    assert_eq!(play("--again-limit 3 --again-penalty home"), [(1, 0), (2, 1)]);

    let refused = |flags: &str| {
        moves(board(100, &[]), &format!("--positions 97:0 --again 6 {flags}"), &[6, 1])
    };
    assert_eq!((refused("")[1].seat, refused("--again-on-stay no")[1].seat), (1, 2));
}

#[test]
fn only_doubles_earn_another_roll_under_doubles() {
    let rolls = FixedDice::new([Roll::of(&[3, 3]), Roll::of(&[2, 4])]).unwrap();
    let mut game = Game::new(&scenario(board(100, &[]), "--dice 2d6 --again doubles"), rolls);
    let played = [(); 3].map(|()| game.play().unwrap());
    assert_eq!(played.map(|played| (played.turn, played.seat)), [(1, 1), (1, 1), (2, 2)]);
}

#[test]
fn an_entry_roll_is_needed_on_square_zero_only() {
    let play = |flags| seats_and_squares(&moves(Board::classic(), flags, &[5, 6, 2]));
    assert_eq!(play("--players 1 --enter 6"), [(1, 0), (1, 6), (1, 8)]);
    assert_eq!(play("--players 1 --enter 6 --enter-move one"), [(1, 0), (1, 38), (1, 40)]);
    assert_eq!(roll_from(board(3, &[]), "--enter 1", 0, 5), (None, 0, Event::Stay, false));
}

#[test]
fn a_capture_follows_the_jump_and_outlasts_an_undo() {
    let flags =
        "--positions 0:14:14:4 --capture yes --again 4 --again-limit 2 --again-penalty undo";
    let mut game = game(Board::classic(), flags, &[4]);
    assert_eq!(game.play().unwrap().captured, [2, 3]);
    assert_eq!(game.play().unwrap().event, Event::Penalty);
    assert_eq!(game.positions(), [0, 0, 0, 4]);
}

#[test]
fn a_win_stands() {
    let mut game = game(board(5, &[]), "", &[1, 5]).with_names(["Red", "Blue"]).unwrap();
    assert_eq!(game.undo(), Err(GameError::NothingToUndo));
    game.play();
    assert_eq!(&*game.play().unwrap().player, "Blue");
    assert_eq!((game.play(), game.undo()), (None, Err(GameError::Won)));
    assert_eq!(
        (game.winner(), game.outcome(), game.turns()),
        (Some(2), Some(Outcome::Finished), 2)
    );
    assert!(matches!(game.with_names(["Red"]), Err(GameError::Names { players: 2, names: 1 })));
}

#[test]
fn a_listener_hears_of_each_move_once_it_is_complete() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let (mut game, log) = (game(board(5, &[(1, 4)]), "", &[1, 2, 1]), heard.clone());
    game.listen(move |played, position| {
        log.lock().unwrap().push((played.to, position.squares().to_vec(), position.winner()));
    });
    while game.play().is_some() {}
    let expected = [(4, vec![4, 0], None), (2, vec![4, 2], None), (5, vec![5, 2], Some(1))];
    assert_eq!(*heard.lock().unwrap(), expected);
}

#[test]
fn undoing_and_rebuilding_give_back_the_same_game() {
    let mut rng = rng(6);
    for _ in 0..300 {
        let scenario = random_scenario(&mut rng, 60, 4);
        let dice = || RandomDice::new(&scenario.rules().dice, rng.clone());
        let (mut straight, mut hesitant) =
            (Game::new(&scenario, dice()), Game::new(&scenario, dice()));
        for _ in 0..30 {
            straight.play();
            let before =
                (hesitant.positions().to_vec(), hesitant.position().seat(), hesitant.turns());
            let played = hesitant.play();
            if played.as_ref().is_some_and(|played| played.to != scenario.board().goal()) {
                assert_eq!(hesitant.undo().ok(), played);
                assert_eq!(
                    (hesitant.positions().to_vec(), hesitant.position().seat(), hesitant.turns()),
                    before
                );
                hesitant.play();
            }
        }
        for game in [straight, hesitant] {
            let rebuilt = Game::rebuild(&scenario, game.throws(), dice()).unwrap();
            assert_eq!((rebuilt.moves(), rebuilt.positions()), (game.moves(), game.positions()));
        }
    }
    let dice = FixedDice::new([1]).unwrap();
    let impossible = Game::rebuild(&scenario(Board::classic(), ""), [3, 7], dice);
    assert_eq!(impossible.unwrap_err(), GameError::ImpossibleRoll { number: 2, total: 7 });
}

#[test]
fn eight_threads_never_move_a_seat_out_of_turn() {
    let scenario = scenario(board(5_000, &[]), "--players 3 --end finish");
    let shared =
        SharedGame::new(Game::new(&scenario, RandomDice::new(&scenario.rules().dice, rng(7))));
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    shared.listen(move |played, game| {
        assert!(game.read(|game| game.turns()) >= played.turn);
        log.lock().unwrap().push(played.clone());
    });
    assert_eq!(shared.play_as(2), Err(GameError::OutOfTurn { to_roll: 1 }));
    let made: usize = std::thread::scope(|scope| {
        let threads =
            [(); 8].map(|()| scope.spawn(|| std::iter::from_fn(|| shared.play()).count()));
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    let moves = shared.read(|game| game.moves().to_vec());
    assert!(made > 2_000 && made == moves.len());
    assert!(moves.iter().enumerate().all(|(index, played)| played.seat == index % 3 + 1));
    assert_eq!(*heard.lock().unwrap(), moves);
}

#[test]
fn a_ladder_earns_a_roll_that_counts_toward_the_limit_but_draws_no_penalty() {
    let play = |flags: &str, rolls: &[u32]| {
        let jumps = [(2, 10), (12, 20), (23, 30), (30, 5), (21, 3), (3, 40)];
        let flags = format!("--again-on-ladder yes {flags}");
        seats_and_squares(&moves(board(50, &jumps), &flags, rolls))
    };
    assert_eq!(play("", &[2, 2, 2, 1]), [(1, 10), (1, 20), (1, 22), (2, 1)]);
    // What counts is where the whole chain leaves the token.
    assert_eq!(play("", &[2, 2, 3, 1])[2..], [(1, 5), (2, 1)]);
    assert_eq!(play("", &[2, 2, 1, 1])[2..], [(1, 40), (1, 41)]);
    let home = "--again 6 --again-limit 2 --again-penalty home";
    assert_eq!(play(home, &[2, 2, 1]), [(1, 10), (1, 20), (2, 1)]);
    assert_eq!(play(home, &[2, 6, 1]), [(1, 10), (1, 0), (2, 1)]);
}
