//! The words at the top claim what the figures support, and no more.

use super::page::{Page, assert_has, board, run};

#[track_caller]
fn assert_no_ranking(words: &str) {
    assert!(!words.contains("shorter") && !words.contains("longer"), "{words}");
}

/// An independent solver gives two players on classic 52.15 turns under exact, 47.43 under finish
/// and 55.52 under bounce.
#[test]
fn differences_are_put_in_words() {
    for command in ["solve --end exact,finish,bounce", "compare --games 3M"] {
        let words = Page::of(command).words("findings");
        assert_has(&words, "bounce makes games 3.4 turns longer than exact.");
        assert_has(&words, "finish makes games 4.7 turns shorter than exact.");
    }
}

/// With a d1 on ten empty squares, seat 1 wins on its tenth turn: turn 19 of two players.
#[test]
fn one_scenario_gets_its_length_and_its_winner() {
    let files = [("ten.json", &*board("ten", 10, []))];
    let words =
        Page::with_boards("simulate ten.json --dice d1 --games 50", &files).words("findings");
    assert_has(&words, "A game takes 19.0 turns, or 10.0 rounds, on average.");
    assert_has(&words, "Seat 1 wins 100% of games.");
}

#[test]
fn more_players_make_more_turns_but_fewer_rounds() {
    let words = Page::of("solve --players 2,4").words("findings");
    assert_has(&words, "turns longer than 2p");
    assert_has(&words, "fewer rounds");
}

/// Rolling again after a six changes no roll of a lone token, and only groups them into turns:
/// 39.2 rolls either way.
#[test]
fn fewer_turns_for_as_many_rolls_are_not_called_shorter() {
    for command in ["solve", "compare --end exact --games 20k"] {
        let page = Page::of(&format!("{command} --players 1 --again none,6"));
        let words = page.words("findings");
        assert_no_ranking(&words);
        assert_has(&words, "have the same mean length in rolls.");
        assert_has(&words, "In turns they are 3");
        assert_has(&page.words("figures"), "mean rolls");
        page.chart("difference-rolls_mean");
    }
    assert!(!Page::of("solve --players 1,2").0.contains("ean rolls"));
}

/// With a d1 on ten empty squares two players make 19 rolls, which at 30 s are 9.5 minutes.
#[test]
fn minutes_follow_from_the_time_of_a_roll() {
    let files = [("ten.json", &*board("ten", 10, []))];
    let page =
        Page::with_boards("solve ten.json --dice d1 --roll-seconds 30 --within 10min", &files);
    assert_has(&page.words("findings"), "That is 19.0 rolls, or 9.5 minutes at the table.");
    assert_has(&page.words("findings"), "100% of all games are over within 10 minutes.");
    assert_has(&page.words("figures"), "mean minutes");
}

#[test]
fn a_game_for_places_says_who_the_winner_is() {
    let says = |flags: &str| {
        let page = Page::of(&format!("solve small-30 {flags}"));
        [page.words("findings"), page.words("seats")].map(|w| w.contains("the first seat home"))
    };
    assert_eq!((says("--finishers all"), says("")), ([true; 2], [false; 2]));
}

#[test]
fn a_token_may_rest_on_a_jump_that_is_not_always_taken() {
    for (flags, left_out) in [("--ladder-chance 0.5", 10), ("--shields 1", 9)] {
        let page = Page::of(&format!("solve --players 1 --positions 0-99 {flags}"));
        assert_has(&page.words("findings"), &format!("leave out {left_out} scenarios"));
    }
}

#[test]
fn unfinished_games_never_make_a_rule_look_quick() {
    for command in [
        "compare --games 20k --dice 2d6 --end exact,bounce",
        "compare --games 20k --dice 2d6 --end bounce,exact",
        "solve --dice 2d6 --end exact,bounce",
        "compare --games 20k --end exact --max-rolls 1000000,40",
        "solve --dice 2d6 --players 1-9",
    ] {
        let page = Page::of(command);
        assert_no_ranking(&page.words("findings"));
        assert_has(&page.words("findings"), "cannot rank the two");
        assert_has(page.chart("difference-turns_mean"), "class=\"hollow\"");
    }
}

/// A token gets stuck only by the one-in-a-billion roll that takes it to square 1.
#[test]
fn games_that_could_get_stuck_count_as_unfinished() {
    let files = [("four.json", &*board("four", 4, [(2, 4)]))];
    let command =
        "compare four.json --games 1k --players 1 --end exact,finish --dice weights:0:1e9:1";
    let words = Page::with_boards(command, &files).words("findings");
    assert_has(&words, "A game can get stuck, though none of these did.");
    assert_no_ranking(&words);
}

#[test]
fn a_difference_within_chance_is_not_claimed() {
    // The dice differ by a ten-thousandth of one face's weight, far less than these games can show.
    let close = "compare --games 2k --end exact --dice d6,weights:1:1:1:1:1:1.0001";
    let claims = (1..=20).filter(|seed| {
        let page = Page::of(&format!("{close} --seed {seed}"));
        !page.words("findings").contains("too few to tell")
    });
    assert!(claims.count() <= 3);
    for games in [1, 2, 10] {
        assert_no_ranking(&Page::of(&format!("compare --games {games}")).words("findings"));
    }
}

#[test]
fn equal_means_are_called_equal() {
    // A cap that no game reaches changes the stream, but not the game.
    let words = Page::of("compare --games 1M --end exact --max-rolls 5000,6000").words("findings");
    assert_has(&words, "have the same mean length");
}

#[test]
fn an_unwinnable_board_says_so() {
    let files = [("wall.json", &*board("wall", 20, (10..=15).map(|from| (from, 1))))];
    for command in ["simulate wall.json", "solve wall.json"] {
        let page = Page::with_boards(command, &files);
        assert_has(&page.words("findings"), "No game finishes.");
        assert_has(&page.words("lengths"), "no finished game to draw");
    }
}

#[test]
fn a_scenario_beyond_the_solver_is_not_said_to_have_no_finished_game() {
    // Only a run of 500 sixes wins, which is too rare for any number.
    let hard = board("hard", 3000, (2..2994).filter(|from| from % 6 != 1).map(|from| (from, 1)));
    let command = "solve hard.json classic --players 1 --out out";
    let (folder, _) = run(command, &[("hard.json", &hard)]);
    let page = Page::read(&folder);
    assert_has(&page.words("findings"), "Not solved, and so in no finding or chart: hard.");
    assert_has(&page.words("figures"), "A row without figures was not solved.");
    for claim in ["no finished game", "finished games only", "id=\"finishing\""] {
        assert!(!page.0.contains(claim), "{claim}");
    }
}

/// Ladders start on 1 and 80 and a snake on 98. From 99 only a 1 wins, in 6 turns on average.
#[test]
fn no_headline_is_about_a_square_on_which_no_token_can_rest() {
    let words = Page::of("solve --players 1 --positions 0-99").words("findings");
    assert_has(&words, "Games take 6.0 to ");
    assert_has(&words, "leave out 19 scenarios");
    for jump in ladders::Board::classic().jumps() {
        let label = format!("positions={}", jump.from);
        assert!(!words.split([' ', ',', '.']).any(|word| word == label), "{words}");
    }
}

/// The solver does not reach capture with eight players, so only a search can find square 99.
#[test]
fn a_trap_keeps_means_from_ranking_where_nothing_is_solved() {
    let command = "compare --games 200 --players 8 --capture yes --dice 2d6 --end exact,finish";
    let words = Page::of(command).words("findings");
    assert_has(&words, "A token can reach a trap");
    assert_no_ranking(&words);
}

/// With a d1 on ten empty squares the seats are level after each round, and seat 2 is one square
/// short when seat 1 wins.
#[test]
fn the_race_is_put_in_words() {
    let files = [("ten.json", &*board("ten", 10, []))];
    let page = Page::with_boards("simulate ten.json --dice d1 --games 50 --detail", &files);
    let words = page.words("findings");
    assert_has(&words, "The lead changes 0 times on average, and 0% of games have a comeback.");
    assert_has(&words, "100% of games have a close finish, and 0% leave a player stranded.");
    assert_has(&page.words("race"), "ten00%0100%1.00%");
}
