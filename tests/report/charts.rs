//! The charts show the right things in the right places.

use std::collections::BTreeSet;

use super::page::{Page, assert_has, between, board};

pub fn points(path: &str) -> Vec<(f64, f64)> {
    let numbers: Vec<f64> = path[1..].split(' ').map(|number| number.parse().unwrap()).collect();
    numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

pub fn lines(chart: &str) -> Vec<Vec<(f64, f64)>> {
    between(chart, "<g class=\"line\"><path d=\"", "\"").into_iter().map(points).collect()
}

/// Where a text is anchored.
pub fn place_of(chart: &str, text: &str) -> (f64, f64) {
    let (before, _) = chart.split_once(&format!(">{text}</text>")).expect(text);
    let tag = before.rsplit_once("<text").unwrap().1;
    let number = |name: &str| between(tag, &format!(" {name}=\""), "\"")[0].parse().unwrap();
    (number("x"), number("y"))
}

/// The height of the level line that a tick's label stands beside.
fn level_of(chart: &str, label: &str) -> f64 {
    place_of(chart, label).1 - 4.0
}

/// From square 1 of 2, a d2 under `exact` wins with a chance of a half on each turn.
const COIN: &str = "coin.json --players 1 --start 1 --dice d2";

fn coin(command: &str) -> Page {
    Page::with_boards(command, &[("coin.json", &board("coin", 2, []))])
}

#[test]
fn the_exact_curve_halves_with_each_toss_of_a_coin() {
    for command in [format!("solve {COIN}"), format!("simulate {COIN} --games 1M")] {
        let page = coin(&command);
        let chart = page.chart("distribution");
        let (none, two_fifths) = (level_of(chart, "0%"), level_of(chart, "40%"));
        let line = &lines(chart)[0];
        for (turn, chance) in [(1, 0.5), (2, 0.25), (3, 0.125), (4, 0.0625)] {
            let (x, y) = line[turn - 1];
            assert!((0.4 * (none - y) / (none - two_fifths) - chance).abs() < 1e-3, "{turn}");
            let (zero, four) = (place_of(chart, "0").0, place_of(chart, "4").0);
            assert!((4.0 * (x - zero) / (four - zero) - turn as f64).abs() < 0.01, "{turn}");
        }
    }
}

#[test]
fn a_geometric_tail_is_straight_on_the_log_scale() {
    let page = coin(&format!("solve {COIN}"));
    let chart = page.chart("tail");
    let (all, tenth) = (level_of(chart, "all"), level_of(chart, "1 in 10"));
    let line = &lines(chart)[0];
    assert_eq!(line.len(), 20, "2^-19 is the last power above a millionth");
    for (turns, &(_, y)) in line.iter().enumerate() {
        assert!(((y - all) / (tenth - all) - turns as f64 * 2_f64.log10()).abs() < 0.03, "{turns}");
    }
}

/// On classic with two dice, 13.0% of two-player games end stuck on square 99.
#[test]
fn stuck_games_level_the_tail_off_and_their_trap_is_drawn() {
    let page = Page::of("simulate --games 100k --dice 2d6");
    let chart = page.chart("tail");
    let (all, tenth) = (level_of(chart, "all"), level_of(chart, "1 in 10"));
    let end = lines(chart)[0].last().unwrap().1;
    assert!((0.1_f64.powf((end - all) / (tenth - all)) - 0.130).abs() < 0.001);

    let chart = page.chart("board-1");
    assert_has(chart, "cannot win: 99.");
    let corner = points(between(chart, "<g class=\"traps\"><path d=\"", "h")[0])[0];
    let number = place_of(chart, "99");
    assert!(
        (0.0..15.0).contains(&(number.0 - corner.0))
            && (0.0..15.0).contains(&(number.1 - corner.1))
    );
}

#[test]
fn a_board_is_drawn_again_only_to_show_something_new() {
    let pictures =
        |flags: &str| Page::of(&format!("solve {flags}")).0.matches(">ladder</text>").count();
    assert_eq!(pictures("classic vintage --end exact,bounce"), 2);
    assert_eq!(pictures("--end exact,bounce --detail"), 3);
    let page = Page::of("solve --dice 2d6 --end bounce,exact");
    assert_has(page.chart("board-2"), "cannot win: 99.");
    assert!(!page.0.contains("board-3"));
}

#[test]
fn series_differ_in_more_than_colour() {
    let page = Page::of("compare --games 100k --players 1,2");
    let chart = page.chart("distribution");
    assert_eq!(lines(chart).len(), 6);
    let keys = between(chart, "<g class=\"key\">", "</g>");
    let dashes = keys.iter().map(|key| between(key, "dasharray=\"", "\""));
    let shapes = keys.iter().map(|key| between(between(key, " d=\"", "\"")[1], "m", "z"));
    assert_eq!(dashes.collect::<BTreeSet<_>>().len(), 6);
    assert_eq!(shapes.collect::<BTreeSet<_>>().len(), 6);
}

#[test]
fn differences_have_their_intervals_and_exact_values() {
    let page = Page::of("compare --games 100k");
    let chart = page.chart("difference-rolls_mean");
    assert_eq!(chart.matches("class=\"interval\"").count(), 2);
    let (zero, two) = (place_of(chart, "0").0, place_of(chart, "2").0);
    let strokes = between(chart, "class=\"solved\" d=\"", "\"").into_iter().map(points);
    let exact = strokes.map(|stroke| format!("{:.1}", 2.0 * (stroke[0].0 - zero) / (two - zero)));
    assert_eq!(exact.collect::<Vec<_>>(), ["-4.7", "3.4"]);
}

#[test]
fn a_sweep_over_a_number_is_a_line_for_each_other_value() {
    for (flags, id, title, shape) in [
        ("--dice d2-d30,2d6 --end finish,bounce", "dice", "sides of the die", (2, 29)),
        ("--dice d6-4d6 --end finish", "dice", "number of d6 dice", (1, 4)),
        ("--players 4,1,2", "players", "number of players", (1, 3)),
        ("--snake-chance 0,1/3,0.5,1", "snake-chance", "chance that a snake is taken", (1, 4)),
        ("--shields 0,0:1,0:2", "shields", "shields of seat 2", (1, 3)),
        ("--players 3 --finishers 1,2,all", "finishers", "tokens home when the game ends", (1, 3)),
        ("--positions 0:0-20", "positions", "starting square of seat 2", (1, 21)),
    ] {
        let page = Page::of(&format!("solve small-30 {flags}"));
        let chart = page.chart(&format!("sweep-{id}-rolls_mean"));
        assert_has(chart, &format!(">{title}<"));
        let lines = lines(chart);
        assert_eq!((lines.len(), lines[0].len()), shape, "{flags}");
        assert!(lines[0].is_sorted_by(|a, b| a.0 < b.0));
    }
    assert!(!Page::of("solve --end exact,finish,bounce").0.contains("id=\"sweep"));
}

#[test]
fn heat_maps_side_by_side_share_a_scale() {
    let page = Page::of("solve small-30 --players 1,4 --detail");
    let key = |id| page.chart(id).rsplit_once("<g fill=").unwrap().1.to_owned();
    assert_has(&key("board-2"), "rolls a game that end on a square");
    assert_eq!(between(&key("board-2"), "\">", "<"), between(&key("board-3"), "\">", "<"));
}

#[test]
fn an_axis_of_seat_shares_starts_at_zero() {
    for (flags, id) in [
        ("", "seats-of-2"),
        ("--players 16", "seats-of-16"),
        ("--dice d4-d6", "sweep-dice-first_seat_share"),
    ] {
        assert_has(Page::of(&format!("solve small-30 {flags}")).chart(id), ">0%<");
    }
    let page = Page::of("solve --end exact,finish");
    assert_has(page.chart("difference-first_seat_share"), ">−4<");
}

#[test]
fn capped_games_are_not_set_against_an_exact_value() {
    let page = Page::of("compare --games 2k --end exact --max-rolls 1000,60,1");
    assert!(!page.chart("difference-finish_share").contains("class=\"solved\""));
    assert_eq!(lines(page.chart("distribution")).len(), 2);
    assert_has(&page.words("lengths"), "which cut games short in max rolls 60.");
}

#[test]
fn a_board_winds_up_from_the_bottom_left_with_all_its_jumps() {
    let page = Page::of("solve");
    let chart = page.chart("board-1");
    let [first, ten, eleven, last] = ["1", "10", "11", "100"].map(|square| place_of(chart, square));
    assert!(first.0 < ten.0 && first.1 == ten.1 && ten.0 == eleven.0 && eleven.1 < ten.1);
    assert!(last.0 == first.0 && last.1 < eleven.1);
    assert_eq!(between(chart, "<title>ladder from ", "<").len(), 9);
    assert_eq!(between(chart, "<title>snake from ", "<").len(), 10);
    assert!(!chart.contains("class=\"heat\"") && !chart.contains("class=\"traps\""));
}

/// With a d1 a token rests once on each square, but for those that the ladder skips.
#[test]
fn the_heat_map_shades_the_squares_where_tokens_rest() {
    let files = [("nine.json", &*board("nine", 9, [(3, 7)]))];
    for command in ["solve", "simulate --games 10"] {
        let page = Page::with_boards(
            &format!("{command} nine.json --dice d1 --players 1 --detail"),
            &files,
        );
        let chart = page.chart("board-2");
        let cells = between(chart, "class=\"heat\" d=\"", "\"").concat();
        let is_shaded = |square: &u32| {
            let (x, y) = place_of(chart, &square.to_string());
            let mut corners =
                between(&cells, "M", "h").into_iter().map(|at| points(&format!("M{at}"))[0]);
            corners.any(|corner| (corner.0 - x).abs() < 15.0 && (corner.1 - y).abs() < 15.0)
        };
        assert_eq!((1..=9).filter(is_shaded).collect::<Vec<_>>(), [1, 2, 7, 8, 9]);
    }
}

#[test]
fn the_chart_in_the_readme_is_the_one_that_compare_makes() {
    let kept = include_str!("../../docs/end-rules.svg").trim_end();
    assert!(
        Page::of("compare").chart("distribution") == kept,
        "remake it as docs/architecture.md says"
    );
}
