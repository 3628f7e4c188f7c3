//! `--rules`.

use crate::support::harness::{Folder, assert_says, pick, rows};

const EDITIONS: &str = "[plain]\n\n[Family]\nEnd = 'Finish'\n\n[strict]\nenter = [1, 6]\nagain = 6\n\
                        again-limit = 3\nagain_penalty = 'miss'\ncapture = true\nsnake_chance = 0.5\n";
const STRICT: &str =
    "--enter 1or6 --again 6 --again-limit 3 --again-penalty miss --capture yes --snake-chance 0.5";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("editions.toml", EDITIONS);
    folder
}

#[test]
fn the_sets_are_one_axis_in_the_order_of_the_file() {
    let folder = folder();
    let args = "compare small-30 --rules editions.toml --players 2,3 --games 1k --out run";
    let screen = folder.ok(args).out;
    assert!(screen.starts_with("small-30 (30 squares), d6\n"), "{screen}");
    let summary = rows(&folder.read("run/summary.csv"));
    let expected = "plain/2p plain exact, plain/3p plain exact, Family/2p Family finish, \
                    Family/3p Family finish, strict/2p strict exact, strict/3p strict exact";
    assert_eq!(pick(&summary, "scenario rules end").join(", "), expected);
    assert!(folder.read("run/summary.csv").lines().next().unwrap().ends_with(",rules"));
    let contrasts = pick(&rows(&folder.read("run/comparison.csv")), "scenario baseline axis");
    assert!(contrasts.contains(&"strict/3p plain/3p rules".into()), "{contrasts:?}");

    let ranked = folder.rows("solve small-30 --rules editions.toml --players 1-2 --by rules");
    assert_eq!(pick(&ranked, "rules scenarios"), ["Family 2", "plain 2", "strict 2"]);
}

#[test]
fn a_set_plays_the_games_of_its_flags_in_every_command() {
    let folder = folder();
    for command in ["simulate --games 2k --table seats", "play", "check", "odds", "impact"] {
        let by_flags = folder.ok(&format!("{command} small-30 {STRICT} --format csv")).out;
        let by_name =
            folder.ok(&format!("{command} small-30 --rules editions.toml#STRICT --format csv"));
        assert_eq!(by_name.out, by_flags, "{command}");
        folder.run(&format!("{command} --rules editions.toml")).refused(&["'editions.toml#plain'"]);
    }
    let designed =
        folder.ok("design --from small-30 --rules editions.toml --require 'turns_mean<=99'");
    assert_says(&designed.out, &["--rules editions.toml"]);
}

#[test]
fn a_stored_run_needs_no_file_and_does_not_go_on_under_other_rules() {
    let folder = folder();
    let args = "compare small-30 --rules editions.toml --games 1k --out run";
    folder.ok(args);
    folder.write("editions.toml", EDITIONS.replace("Finish", "bounce"));
    for flags in ["", "--resume"] {
        folder.run(&format!("{args} {flags}")).refused(&["--rules"]);
    }
    std::fs::remove_file(folder.path("editions.toml")).unwrap();
    folder.ok("verify run");
}

#[test]
fn a_bad_file_or_value_is_refused_with_its_place() {
    let folder = Folder::new();
    for (text, said) in [
        (
            "[a]\nend = 'finish'\nedn = 'exact'",
            "bad.toml, line 3: there is no rule edn; did you mean end?",
        ),
        ("[a]\n\nend = 'bonuce'", "line 3"),
        ("[a]\nend = 'exact,finish'", "line 2: a set has one value for end"),
        ("[a]\nplayers = [2, 3]", "line 2: a set has one value for players"),
        ("[a]\nagain_limit = 2\nAgain-Limit = 3", "line 3: this set gives again_limit twice"),
        ("end = 'finish'", "line 1: each rule stands under the name of a set"),
        ("[a]\nend = finish", "line 2"),
        ("[a]\n[a]", "line 2"),
        ("['']", "a set needs a name"),
        ("# nothing", "there is no set of rules"),
    ] {
        folder.write("bad.toml", text);
        folder.run("solve --rules bad.toml").refused(&[said]);
    }
    folder.write("good.toml", "\u{feff}[family]\r\nend = 'finish'\r\n");
    folder.ok("solve --rules good.toml");
    folder
        .run("solve --rules good.toml --end exact")
        .refused(&["--end is also given by the set family"]);
    folder.run("solve --rules good.toml#famly").refused(&["did you mean family?"]);
    folder.run("solve --rules none.toml").refused(&["none.toml: cannot read"]);
    folder.write("out/summary.csv", "[a]\n");
    folder.run("solve --rules out/summary.csv --out out --force").refused(&["summary.csv"]);
}

#[test]
fn the_names_of_sets_stay_text() {
    let folder = Folder::new();
    folder.write(
        "odd.toml",
        "['=1+1']\n['<script>x</script>']\nend = 'finish'\n['007']\nend = 'bounce'\n",
    );
    folder.ok("solve small-30 --rules odd.toml --out run");
    let summary = rows(&folder.read("run/summary.csv"));
    assert_eq!(pick(&summary, "rules"), ["'=1+1", "<script>x</script>", "007"]);
    assert_eq!(summary[2].text("scenario"), "rules=007");
    assert!(!folder.read("run/report.html").contains("<script>"));
}
