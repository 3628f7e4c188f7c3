//! The report of `odds`.

use super::charts::{lines, place_of};
use super::page::{Page, assert_has, between, board};

/// With a d1 every roll is known: from square n of 9 there are 9 − n turns left.
fn nine() -> Page {
    Page::with_boards("odds nine.json --dice d1", &[("nine.json", &board("nine", 9, []))])
}

#[test]
fn the_turns_left_stand_on_their_squares() {
    let page = nine();
    assert_has(&page.words("findings"), "From square 0, a lone token takes 9.0 turns on average.");
    let chart = page.chart("turns-left");
    for square in 1..9 {
        let number = place_of(chart, &square.to_string());
        let figure = place_of(chart, &format!("{}.0", 9 - square));
        assert!(
            [figure.0 - number.0, figure.1 - number.1].iter().all(|gap| (0.0..82.0).contains(gap))
        );
    }
}

/// The mover wins just when it is level or ahead.
#[test]
fn the_pairs_are_a_map_with_the_mover_across() {
    let page = nine();
    let shades =
        between(between(page.chart("win-shares"), "class=\"map\"", "</g>")[0], " d=\"", "\"");
    let losses: String = (1..9).map(|other| format!("M0 {other}h{other}")).collect();
    let wins: String = (0..9).map(|other| format!("M{other} {other}h{}", 9 - other)).collect();
    assert_eq!((shades[0], shades[shades.len() - 1]), (&*losses, &*wins));
}

#[test]
fn the_spread_follows_a_token_home() {
    let page = nine();
    let shades =
        between(between(page.chart("whereabouts"), "class=\"map\"", "</g>")[0], " d=\"", "\"");
    assert_eq!(shades.concat(), (0..8).map(|n| format!("M{n} {n}h1")).collect::<String>());
    let home = &lines(page.chart("home"))[0];
    assert!(home.len() == 10 && home[0].1 == home[8].1 && home[9].1 < home[8].1);
}

#[test]
fn means_of_games_that_may_not_finish_rank_no_squares() {
    let page = Page::of("odds small-30 --dice 2d6");
    assert_has(&page.words("findings"), "That is if it finishes");
    assert!(!page.words("findings").contains("fewest"));
    assert_has(page.chart("turns-left"), "class=\"traps\"");
}
