//! The first page claims what the figures support, and no more. With a d1 on n empty squares one
//! player takes n rolls, and two take 2n − 1.

use ladders_engine::rules::Rule;

use super::page::{END_RULES, Page, assert_has, between, board, plain_boards, run};

fn of_sizes(sizes: impl IntoIterator<Item = u32>, flags: &str) -> Page {
    let files = [("all.jsonl", &*plain_boards(sizes))];
    Page::with_boards(&format!("solve all.jsonl --dice d1 {flags}"), &files)
}

fn answer(command: &str) -> String {
    Page::of(command).words("answer")
}

/// The rows of the table of choices, with `|` between their cells.
fn rows(page: &Page) -> Vec<String> {
    let text = |row: &str| -> String {
        let row = row.replace("<td", "|<td").replace('\u{a0}', " ");
        row.split('<').map(|part| part.split_once('>').map_or(part, |tag| tag.1)).collect()
    };
    let body = between(&page.0, "<tbody>", "</tbody>")[0];
    between(body, "<tr>", "</tr>").into_iter().map(text).collect()
}

#[test]
fn choices_that_meet_the_requirements_come_first_with_their_worst_cases() {
    let page = of_sizes([30, 12, 20, 10], "--players 1,2 --require turns_mean<=25 --by board");
    let expected = [
        "b10|10.0 to 19.0|19|19.00|yes",
        "b12|12.0 to 23.0|23|23.00|yes",
        "b20|20.0 to 39.0|39|✗ 39.00|only for 1 player",
        "b30|30.0 to 59.0|59|✗ 59.00|no",
    ];
    assert_eq!(rows(&page), expected);
    let words = page.words("answer");
    assert_has(&words, "2 of the 4 choices meet the requirements: “b10” and “b12”.");
    assert_has(&words, "turns: at most 25");
    assert_has(page.chart("board-1"), ">b10<");
}

#[test]
fn without_by_the_answer_is_no_unless_all_meet() {
    let page = of_sizes([10, 30], "--require turns_mean<=25");
    assert_has(&page.0, "data-verdict=\"fails\"><strong>Not every choice meets the requirements.");
    assert_has(&page.words("answer"), "1 of the 2 choices does: “b10”.");
    let words = of_sizes([10], "--players 1,2 --require turns_mean<=5").words("answer");
    assert_has(&words, "None of the 2 choices meets the requirements. The nearest is “1 player”.");
}

/// The solver does not know the race, so only games can judge it.
#[test]
fn a_verdict_that_chance_could_turn_is_marked() {
    let command = "simulate small-30 --detail --require close_share>=0.1 --games";
    let words = answer(&format!("{command} 10"));
    assert_has(&words, "Too few games were played to tell");
    assert_has(&words, "close: at least 10%");
    assert_has(&words, "is unclear on close_share&gt;=0.1");
    assert_has(&answer(&format!("{command} 1000")), "“small-30” meets the requirements.");
}

#[test]
fn a_choice_that_cannot_be_played_fails_with_its_reason() {
    let page = of_sizes([10, 30], "--players 1 --positions 20 --require turns_mean<=25");
    assert_eq!(rows(&page), ["b30|10.0|10|100%|10.00|yes", "b10|-|-|-|✗ -|no"]);
    assert_has(&page.words("answer"), "as this board cannot play it");
}

#[test]
fn with_no_requirement_the_quickest_comes_first() {
    let page = of_sizes([30, 10, 20], "--players 1,2 --roll-seconds 30");
    assert_eq!(
        rows(&page),
        ["b10|5.0 to 9.5|9.5", "b20|10.0 to 19.5|19.5", "b30|15.0 to 29.5|29.5"]
    );
    assert_has(
        &page.words("answer"),
        "“b10” is the quickest. A game with 2 players takes 9.5 minutes on average: 10.0 minutes less \
         than with “b20”, and 20.0 minutes less than with “b30”, the slowest.",
    );
}

/// An independent solver gives two players on classic 52.15 turns under exact, 47.43 under finish
/// and 55.52 under bounce.
#[test]
fn rules_are_compared_and_explained_in_plain_words() {
    let words = answer("solve --end exact,finish,bounce");
    assert_has(&words, "47.4 rolls on average: 4.7 rolls less than with “exact”, and 8.1 rolls");
    assert_has(&words, "Bounce: a roll past the last square walks back by the surplus.");
}

#[test]
fn every_value_of_a_rule_has_a_sentence_of_its_own() {
    let flags = |rule| match rule {
        Rule::AgainOnStay | Rule::AgainLimit => "--again 6",
        Rule::AgainPenalty => "--again 6 --again-limit 2",
        Rule::EnterMove => "--enter 6",
        _ => "",
    };
    for rule in [Rule::End, Rule::AgainOnStay, Rule::AgainPenalty, Rule::EnterMove, Rule::Capture] {
        let values = rule.spec().offered;
        let (flag, list) = (rule.flag(), values.join(","));
        let end = if rule == Rule::End { "" } else { "--end finish" };
        let page =
            Page::of(&format!("compare small-30 --games 1 {end} --{flag} {list} {}", flags(rule)));
        let sentences = between(&page.0, ":</strong> ", "</p>");
        let distinct: std::collections::BTreeSet<_> = sentences.iter().collect();
        assert!(
            distinct.len() == sentences.len() && sentences.len() >= values.len(),
            "{sentences:?}"
        );
        assert!(!page.0.contains("a rule of the program"), "{list}");
    }
}

/// A board either has no chain, so that the policy is reset, or is turned away by `refuse`.
#[test]
fn every_policy_for_chains_has_a_sentence() {
    let files = [("chain.json", &*board("chain", 20, [(3, 8), (8, 12)]))];
    for policy in Rule::Chains.spec().offered.iter().filter(|&&policy| policy != "refuse") {
        let page = Page::with_boards(&format!("solve chain.json --chains {policy}"), &files);
        assert_has(&page.words("answer"), &format!("Chains {policy}: "));
        assert!(!page.0.contains("a rule of the program"), "{policy}");
    }
}

#[test]
fn a_named_set_is_explained_and_its_name_stays_text() {
    let sets =
        "[family]\nend = 'finish'\n['<b>old']\nagain = 6\nagain_limit = 3\nagain_penalty = 'miss'";
    let page = Page::with_boards("solve small-30 --rules sets.toml", &[("sets.toml", sets)]);
    let words = page.words("answer");
    assert_has(&words, "family: A roll past the last square stops on it");
    assert_has(&words, "&lt;b&gt;old: A roll past the last square does not count");
    assert_has(&words, "it is not played, and the player misses the next turn.");
    assert!(!page.0.contains("<b>"));
}

#[test]
fn the_title_is_the_users_or_says_what_is_compared() {
    let title = |flags: &str| between(&Page::of(flags).0, "<h1>", "</h1>").concat();
    assert_eq!(title("solve small-30 --title '<i>For Ada'"), "&lt;i&gt;For Ada");
    assert_eq!(
        title("solve small-30 --end exact,bounce --players 1,2"),
        "Snakes and Ladders on “small-30”, by number of players and end rule"
    );
}

#[test]
fn what_was_said_about_the_input_reaches_the_page() {
    let files = [("a.csv", "Drawn in 1990\nfrom,to\n3,97\n")];
    let (folder, output) = run("solve a.csv --out out", &files);
    let (said, words) =
        (String::from_utf8(output.stderr).unwrap(), Page::read(&folder).words("answer"));
    for passage in ["Drawn in 1990", "no size is given"] {
        assert_has(&said, passage);
        assert_has(&words, passage);
    }
}

#[test]
fn one_scenario_gets_its_length_and_its_winner() {
    let files = [("ten.json", &*board("ten", 10, []))];
    let command =
        "simulate ten.json --dice d1 --games 50 --roll-seconds 30 --within 10min --detail";
    let page = Page::with_boards(command, &files);
    assert_has(
        &page.words("answer"),
        "A game takes 9.5 minutes on average. Whoever begins wins 100%",
    );
    assert_eq!(rows(&page), ["ten|9.5|9.5|100%"]);
    // The seats are level after each round, and seat 2 is one square short when seat 1 wins.
    assert_has(&page.words("race"), "ten000%1.0100%0%000");
    assert_has(&page.words("race"), "per round");
}

/// Rolling again after a six changes no roll of a lone token, and only groups them into turns.
#[test]
fn no_choice_is_called_the_quickest_without_evidence() {
    for command in ["solve", "compare --end exact --games 20k"] {
        assert_has(
            &answer(&format!("{command} --players 1 --again none,6")),
            "tie for the shortest",
        );
    }
    assert_has(&of_sizes([10, 10, 20], "").words("answer"), "tie for the shortest");
    assert_has(&answer("compare classic classic-48 --end exact --games 40"), "cannot tell it from");
    for games in [1, 2, 10] {
        assert!(!answer(&format!("compare --games {games}")).contains("quickest"));
    }
    // The dice differ by a ten-thousandth of one face's weight, far less than these games can show.
    let close = "compare small-30 --games 2k --end exact --dice d6,weights:1:1:1:1:1:1.0001";
    let claims =
        (1..=20).filter(|seed| answer(&format!("{close} --seed {seed}")).contains("quickest"));
    assert!(claims.count() <= 3);
}

/// Two dice can strand a token on square 99, and the games that finish are short. The solver does
/// not reach capture with eight players, so there only a search can find that square.
#[test]
fn unfinished_games_never_make_a_rule_look_quick() {
    for command in [
        "compare --games 20k --dice 2d6 --end exact,bounce",
        "solve --dice 2d6 --end exact,bounce",
        "compare --games 200 --players 8 --capture yes --dice 2d6 --end exact,bounce",
    ] {
        let page = Page::of(command);
        assert_has(&page.words("answer"), "“bounce” is the only choice that can be ranked.");
        assert!(rows(&page)[1].starts_with("exact|-|"), "{command}");
        assert_has(page.chart("difference-rolls_mean"), "class=\"hollow\"");
    }
    let capped = answer("compare --games 2k --end exact --max-rolls 1000000,40");
    assert_has(&capped, "“max rolls 1000000” is the only choice that can be ranked.");

    // A token gets stuck only by the one-in-a-billion roll that takes it to square 1.
    let files = [("four.json", &*board("four", 4, [(2, 4)]))];
    let command =
        "compare four.json --games 1k --players 1 --end exact,finish --dice weights:0:1e9:1";
    assert_has(&Page::with_boards(command, &files).words("answer"), "“finish” is the only choice");
}

#[test]
fn an_unwinnable_board_says_so() {
    let files = [("wall.json", &*board("wall", 20, (10..=15).map(|from| (from, 1))))];
    for command in ["simulate wall.json", "solve wall.json"] {
        let page = Page::with_boards(command, &files);
        assert_has(&page.words("answer"), "No game finishes.");
        assert_has(&page.words("lengths"), "no finished game to draw");
    }
}

#[test]
fn a_scenario_beyond_the_solver_is_not_said_to_have_no_finished_game() {
    // Only a run of 500 sixes wins, which is too rare for any number.
    let hard = board("hard", 3000, (2..2994).filter(|from| from % 6 != 1).map(|from| (from, 1)));
    let (folder, _) = run("solve hard.json classic --players 1 --out out", &[("hard.json", &hard)]);
    let page = Page::read(&folder);
    assert_has(&page.words("answer"), "not solved, and so in no chart: hard.");
    assert_has(&page.words("figures"), "A row without figures was not solved.");
    assert!(!page.0.contains("no finished game") && !page.0.contains("finished games only"));
}

#[test]
fn every_choice_of_the_table_is_in_the_charts() {
    let page = Page::of(&format!("{END_RULES} --games 100"));
    let choices: Vec<String> =
        rows(&page).iter().map(|row| row.split('|').next().unwrap().into()).collect();
    assert_eq!(choices.len(), 10);
    for id in ["sweep-players-minutes_mean", "distribution", "tail", "seats-of-4"] {
        let charts = [page.chart(id), page.chart(&format!("{id}-part-2"))].concat();
        choices.iter().for_each(|choice| assert_has(&charts, &format!("{choice}<")));
    }
    // Numbers of players are not set against each other, and never by a seat's share.
    assert!(!page.0.contains("vs 2 players") && !page.0.contains("sweep-players-first_seat"));
    let players = Page::of("solve small-30 --players 2-4");
    assert_has(players.chart("difference-rounds_mean"), "4 players vs 2 players");
    assert!(!players.0.contains("first_seat_share"));
}

/// An independent solver gives 7.3% for two players on classic.
#[test]
fn with_the_same_dice_the_page_says_how_often_the_winner_changes() {
    let page = Page::of("compare --end exact,finish --paired --games 100k");
    let row = &rows(&page)[0];
    let share = row.rsplit('|').next().unwrap().strip_suffix("% vs exact").expect(row);
    assert!((share.parse::<f64>().unwrap() - 7.3).abs() < 0.4, "{row}");
    assert_has(
        &page.words("answer"),
        &format!("{share}% of games have another winner under “finish” than"),
    );

    let words = page.words("same-dice");
    let winner = |command: &str| {
        let said = String::from_utf8(run(command, &[]).1.stdout).unwrap();
        said.lines()
            .find(|line| line.contains("wins"))
            .unwrap()
            .split("wins")
            .next()
            .unwrap()
            .to_owned()
    };
    let winners: Vec<String> = words.split("ladders ").skip(1).map(winner).collect();
    assert!(winners.len() == 2 && winners[0] != winners[1], "{winners:?}");
}

#[test]
fn many_boards_plot_length_against_the_numbers_that_differ() {
    let page = of_sizes(10..50, "--players 1");
    assert_has(page.chart("feature-1"), "Mean rolls by size");
    assert_has(page.chart("feature-2"), "Mean rolls by price");
    assert!(!page.0.contains("feature-3"), "the goal repeats the size, and a theme is no number");
    assert_has(&page.words("answer"), "These are the best 12 of 40 choices.");
    // The rolls are the size, and the price falls as the size rises.
    for (id, slope) in [("feature-1", -1.0), ("feature-2", 1.0)] {
        let line = &super::charts::lines(page.chart(id))[0];
        assert!(line.len() == 4 && line.is_sorted_by(|a, b| slope * (b.1 - a.1) > 0.0), "{line:?}");
    }
}

#[test]
fn ten_thousand_boards_give_a_modest_page() {
    let Page(html) = of_sizes((0..10_000).map(|n| 2 + n % 20), "--players 1");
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
        assert_has(&html, "Mean rolls by &lt;b&gt;key");
        assert!(["<script", "<b>", "<i>"].iter().all(|raw| !html.contains(raw)), "{flags}");
    }
}
