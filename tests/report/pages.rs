//! What holds for every page.

use super::page::{Page, assert_has, between, board, gallery};

#[test]
fn every_kind_of_run_gives_a_small_whole_page_that_needs_nothing_else() {
    for (command, Page(html)) in gallery() {
        assert!(html.len() < 600_000, "{command}: {} bytes", html.len());
        let sections = between(&html, "<section id=\"", "\"");
        assert!(["answer", "findings"].contains(&sections[0]), "{command}");
        assert_eq!(sections[sections.len() - 1], "reproduce");
        assert!(html.contains(">ladder</text>") && html.ends_with("</html>\n"), "{command}");
        let html = html.replace("xmlns=\"http://www.w3.org/2000/svg\"", "");
        for banned in ["NaN", "<script", "href", "src=", "url(", "@import", "://"] {
            assert!(!html.contains(banned), "{command} has {banned}");
        }
        assert!(!html.split(|c: char| !c.is_alphabetic()).any(|word| word == "inf"), "{command}");
        let mut ids = between(&html, " id=\"", "\"");
        ids.sort_unstable();
        assert!(ids.windows(2).all(|pair| pair[0] != pair[1]), "{command}: {ids:?}");
    }
}

#[test]
fn equal_runs_give_equal_bytes() {
    let page = |flags| Page::of(&format!("compare --games 70k --detail {flags}"));
    assert!(page("--threads 1 --kernel scalar").0 == page("--threads 3").0);
    assert!(page("--seed 2").chart("tail") != page("").chart("tail"));
}

#[test]
fn the_last_command_makes_the_same_page() {
    for command in ["compare vintage --games 3k --seed 9 --within 30", "solve --players 1-3"] {
        let page = Page::of(command);
        let words = page.words("reproduce");
        let printed = words.split_once("ladders ").unwrap().1;
        assert!(Page::of(printed).0 == page.0, "{printed}");
    }
}

#[test]
fn a_name_stays_text() {
    let name = "</title></svg><script>\"&\u{1b}\u{202e}";
    let files = [("<b>.json", &*board(name, 30, [(3, 22)]))];
    for boards in ["'<b>.json'", "'<b>.json' small-30"] {
        let Page(html) = Page::with_boards(&format!("compare {boards} --games 100"), &files);
        assert_has(&html, "&lt;/title&gt;&lt;/svg&gt;&lt;script&gt;&quot;&amp;");
        for raw in ["<script", "<b>", "</title></svg>", "\u{1b}", "\u{202e}"] {
            assert!(!html.contains(raw), "{raw:?}");
        }
    }
}

#[test]
fn a_large_grid_says_what_it_leaves_out_and_keeps_its_baseline() {
    let page = Page::of("solve small-30 --players 1-5 --dice d2-d21 --baseline 3p/d7");
    assert_has(&page.words("figures"), " of the 100 scenarios are shown");
    assert_has(&page.words("differences"), "12 of the 99 differences");
    assert_has(&page.0, ">3 players, d7<");
}
