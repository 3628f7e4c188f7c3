//! Boards of other editions, in the report and on a sheet to print.

use ladders::analysis::{Request, Study};
use ladders::progress::Monitor;
use ladders::run::Runner;
use ladders::{Board, EndRule, Rules, Square};

use super::charts::{place_of, points};
use super::page::{GARDEN, Page, assert_has, between, board};

/// Whether every corner of the first such sign lies in a square's cell, whose side is at least `side`.
fn is_on(chart: &str, sign: &str, square: &str, side: f64) -> bool {
    let number = place_of(chart, square);
    let outline = points(between(chart, &format!("class=\"{sign}\" d=\""), "z")[0]);
    outline.iter().all(|at| {
        (0.0..side).contains(&(at.0 - number.0)) && (0.0..side * 0.75).contains(&(at.1 - number.1))
    })
}

#[test]
fn leela_is_nine_wide_with_its_goal_in_the_middle_of_the_top_row() {
    let page = Page::of("solve leela");
    for (chart, side) in [(page.chart("board-1"), 45.0), (&Page::printed("leela", &[]).0, 100.0)] {
        let [first, nine, ten, last] = ["1", "9", "10", "72"].map(|square| place_of(chart, square));
        assert!(first.1 == nine.1 && nine.0 == ten.0 && ten.1 < nine.1 && last.0 == first.0);
        assert!(is_on(chart, "goal", "68", side) && !is_on(chart, "goal", "72", side));
    }
    assert_has(page.chart("board-1"), ">goal<");
    assert!(!Page::of("solve").0.contains("class=\"goal\""));
}

#[test]
fn special_squares_have_their_signs_and_a_jump_to_0_ends_at_the_start() {
    let files = [("garden.json", GARDEN)];
    let page = Page::with_boards("solve garden.json", &files);
    let sheet = Page::printed("garden.json", &files);
    for (chart, side) in [(page.chart("board-1"), 51.0), (&sheet.0, 100.0)] {
        assert!(is_on(chart, "miss", "7", side) && is_on(chart, "again", "12", side));
        assert_has(chart, "<title>snake from 26 to the start</title>");
    }
    for words in [">miss turns<", ">roll again<", "2 on 33", ">start<"] {
        assert_has(page.chart("board-1"), words);
    }
    assert_has(&sheet.0, ">miss 2 turns<");
    assert!(!Page::with_boards("solve garden.json --start 1", &files).0.contains(">start<"));
}

#[test]
fn a_sheet_numbers_every_square_and_keeps_a_name_as_text() {
    let files = [("a.json", &*board("</text><script>\"&\u{1b}", 400, [(3, 390), (399, 2)]))];
    let Page(sheet) = Page::printed("a.json", &files);
    assert!(sheet.starts_with("<svg xmlns=") && sheet.ends_with("</svg>\n"));
    assert!((1..=400).all(|square| sheet.contains(&format!(">{square}</text>"))));
    assert_has(&sheet, "&lt;/text&gt;&lt;script&gt;&quot;&amp;");
    assert!(!sheet.contains("<script") && !sheet.contains('\u{1b}'));

    // Programs other than browsers ignore what SVG 1.1 lacks.
    assert!(
        ["paint-order", "aria-", "role=", "system-ui"].iter().all(|word| !sheet.contains(word))
    );

    let Page(huge) = Page::printed("a.json", &[("a.json", &board("huge", 1_000_000, []))]);
    assert!(huge.len() < 450_000 && huge.contains("Too large to play"));
}

#[test]
fn a_run_with_its_own_rule_is_checked_rather_than_made_again() {
    struct Refuse;
    impl EndRule for Refuse {
        fn name(&self) -> &str {
            "refuse"
        }
        fn landing(&self, _last: Square, _surplus: u32) -> Option<Square> {
            None
        }
    }
    let request = Request::new(vec![Board::new(9, [(3, 7)]).unwrap()]);
    let study = Study::with_rules(request, &[Rules::default().with_end(Refuse)]).unwrap();
    let run = Runner::new(&Monitor::new()).run(study).unwrap();
    let page = Page(run.report().unwrap());
    assert_has(
        &page.words("answer"),
        "Refuse: a roll past the last square follows a rule of the program",
    );
    let words = page.words("reproduce");
    assert!(words.ends_with("ladders verify DIR") && !words.contains("--out"), "{words}");
}
