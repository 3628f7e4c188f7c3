//! Several boards are ranked. With a d1 on n empty squares one player takes n turns, and two take
//! 2n − 1.

use super::page::{Page, assert_has, between, board, plain_boards};

fn page(sizes: impl IntoIterator<Item = u32>, flags: &str) -> Page {
    let files = [("all.jsonl", &*plain_boards(sizes))];
    Page::with_boards(&format!("solve all.jsonl --dice d1 {flags}"), &files)
}

/// The rows of the ranking, with `|` between their cells.
fn rows(page: &Page) -> Vec<String> {
    let text = |row: &str| -> String {
        let row = row.replace("<td", "|<td");
        row.split('<').map(|part| part.split_once('>').map_or(part, |tag| tag.1)).collect()
    };
    between(between(&page.0, "<tbody>", "</tbody>")[0], "<tr>", "</tr>")
        .into_iter()
        .map(text)
        .collect()
}

#[test]
fn boards_that_meet_the_requirements_come_first_with_their_worst_cases() {
    let page = page([30, 12, 20, 10], "--players 1,2 --require turns_mean<=25 --by board");
    assert_eq!(between(&page.0, "<section id=\"", "\"")[0], "standings");
    let expected =
        ["1. b10|yes|19.00", "2. b12|yes|23.00", "3. b20|1 of 2|✗ 39.00", "4. b30|no|✗ 59.00"];
    assert_eq!(rows(&page), expected);
    assert_has(
        &page.words("standings"),
        "2 of 4 boards meet every requirement. They are b10, b12.",
    );
    assert_has(page.chart("leader-1"), ">1. b10<");
    assert_has(page.chart("leader-3"), "It fails on “turns mean” in 2p.");
}

#[test]
fn one_board_is_judged_by_scenario() {
    let page = page([10], "--players 1,2 --require turns_mean<=5");
    assert_eq!(rows(&page), ["1. 1p|no|✗ 10.00", "2. 2p|no|✗ 19.00"]);
    assert_has(
        &page.words("standings"),
        "0 of 2 scenarios meet every requirement. The nearest is 1p.",
    );
    assert!(!Page::of("solve small-30 --players 1,2").0.contains("standings"));
}

/// The first roll of a d2 wins on two squares just half of the time.
#[test]
fn a_verdict_that_chance_could_turn_is_marked() {
    let files = [("two.json", &*board("two", 2, []))];
    let words = |bound: f64| {
        let flags = format!("--players 1 --dice d2 --within 1 --require within_share>={bound}");
        Page::with_boards(&format!("simulate two.json --games 400 {flags}"), &files)
            .words("standings")
    };
    assert_has(&words(0.5), "More games might change the verdict");
    assert_has(&words(0.5), "within 1 turn ≥50%");
    assert_has(&words(0.5), "%?");
    assert!(!words(0.2).contains("More games") && !words(0.8).contains("%?"));
}

#[test]
fn with_no_requirement_the_shortest_come_first() {
    let page = page([30, 10, 20], "--players 1,2 --roll-seconds 30");
    assert_eq!(
        rows(&page),
        ["1. b10|10|0|0|9.5|5.0", "2. b20|20|0|0|19.5|10.0", "3. b30|30|0|0|29.5|15.0"]
    );
    assert_has(&page.words("standings"), "b10 has the shortest games.");
}

#[test]
fn no_board_is_called_the_shortest_without_evidence() {
    assert_has(&page([10, 10, 20], "").words("standings"), "tie for the shortest");
    let words = Page::of("compare classic classic-48 --end exact --games 40").words("standings");
    assert_has(&words, "cannot tell it from");
}

/// Two dice can strand a token on the last square but one, and the games that finish are short.
#[test]
fn a_board_whose_games_may_not_finish_gets_no_rank() {
    let files = [("a.json", &*board("a", 6, [])), ("b.json", &*board("b", 40, [(39, 2)]))];
    let rows = rows(&Page::with_boards("solve a.json b.json --dice 2d6", &files));
    assert!(rows[0].starts_with("1. b|") && rows[1].starts_with("a|6|0|0|-|"), "{rows:?}");
}

#[test]
fn many_boards_plot_length_against_the_numbers_that_differ() {
    let page = page(10..50, "--players 1");
    assert_has(page.chart("feature-1"), "Mean turns by size");
    assert_has(page.chart("feature-2"), "Mean turns by price");
    assert!(!page.0.contains("feature-3"), "the goal repeats the size, and a theme is no number");
    assert_has(&page.words("standings"), "The first 30 of 40 are listed.");
    // The turns are the size, and the price falls as the size rises.
    for (id, slope) in [("feature-1", -1.0), ("feature-2", 1.0)] {
        let line = &super::charts::lines(page.chart(id))[0];
        assert!(line.len() == 4 && line.is_sorted_by(|a, b| slope * (b.1 - a.1) > 0.0), "{line:?}");
    }
}

#[test]
fn ten_thousand_boards_give_a_modest_page() {
    let Page(html) = page((0..10_000).map(|n| 2 + n % 20), "--players 1");
    assert!(html.len() < 200_000, "{}", html.len());
    assert_has(&html, "The dots are 500 of 10,000 boards");
}

#[test]
fn a_boards_own_columns_stay_text() {
    let markup = "</text></svg><script>\"&";
    let line = |n: u32| {
        let (name, key) = (format!("<i>{n}"), "<b>key");
        serde_json::json!({ "name": name, "size": 9 + n, "jumps": [], key: n % 3, "theme": markup })
    };
    let lines: String = (0..40).map(|n| format!("{}\n", line(n))).collect();
    for flags in ["", "--require size>0", "--require theme!=x --by theme"] {
        let command = format!("solve all.jsonl --players 1 {flags}");
        let Page(html) = Page::with_boards(&command, &[("all.jsonl", &lines)]);
        assert_has(&html, "&lt;/text&gt;&lt;/svg&gt;&lt;script&gt;&quot;&amp;");
        assert_has(&html, "Mean turns by &lt;b&gt;key");
        assert!(["<script", "<b>", "<i>"].iter().all(|raw| !html.contains(raw)), "{flags}");
    }
}
