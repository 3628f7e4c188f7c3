//! A verdict is never yes where the answer is no, and is the same wherever it is given.

use ladders::analysis::{Measure, Request, Study};
use ladders::cli::call::{self, Argument, Flag};
use ladders::input::to_toml;
use ladders::progress::Monitor;
use ladders::requirements::{Assessment, Verdict};
use ladders::run::Runner;
use ladders::simulate::Plan;
use ladders::{Rules, Scenario};
use ladders_engine::Rule;
use rand::RngExt;

use crate::support::harness::{Folder, assert_says, pick, rows};
use crate::support::{random_scenario, rng};

/// The exit code, and some columns of what is printed as CSV.
fn run(folder: &Folder, args: &str, columns: &str) -> (i32, String) {
    let run = folder.run(&format!("{args} --format csv"));
    (run.code, pick(&rows(&run.out), columns).join(", "))
}

fn verdict_of_report(page: &str) -> &str {
    page.split("data-verdict=\"").nth(1).unwrap().split('"').next().unwrap()
}

/// With two dice, no roll leaves square 99, and 13% of the games under `exact` never end.
#[test]
fn a_mean_is_not_met_by_leaving_games_unfinished() {
    let folder = Folder::new();
    let args = "solve --dice 2d6 --end exact,bounce --require 'turns_mean<=37' --by end";
    folder.run(args).gave(1, &["exact fails turns_mean<=37, as only 8", "finish_share>="]);
    let allowed = format!("{args} --require 'finish_share>=0.8'");
    assert_eq!(run(&folder, &allowed, "end verdict"), (0, "exact meets, bounce fails".into()));
    folder.run(&format!("{args} --require 'finish_share<=1'")).gave(1, &["as only 8"]);

    let capped = "simulate --max-rolls 30 --games 10k --require";
    for column in ["turns_mean<=30", "turns_ci_high<=30", "turns_max<=30", "stalls_mean<=9"] {
        folder.run(&format!("{capped} '{column}'")).gave(1, &["of its games finish"]);
    }
    // A percentile counts every game, so it needs no such rule.
    folder.ok("solve --dice 2d6 --require 'turns_p50<=100'");
}

#[test]
fn games_that_can_get_stuck_fail_though_none_that_was_played_did() {
    let args = "simulate --dice 2d6 --players 20 --games 50 --require 'turns_mean<=1000'";
    assert_eq!(run(&Folder::new(), args, "stuck meets"), (1, "0 false".into()));
}

#[test]
fn unfinished_games_are_sorted_last_in_either_direction() {
    let folder = Folder::new();
    let grid = "solve --dice 2d6 --end exact,finish,bounce";
    let sorted = |flags: &str| run(&folder, &format!("{grid} {flags}"), "scenario").1;
    assert_eq!(sorted("--sort turns_mean"), "finish, bounce, exact");
    assert_eq!(sorted("--sort turns:desc"), "bounce, finish, exact");
    assert_eq!(sorted("--sort finish_share --top 1"), "exact");
    assert!(sorted("--table seats --sort share:desc").ends_with("exact, exact"));
    assert_eq!(run(&folder, &format!("{grid} --by end"), "end").1, "finish, bounce, exact");
}

#[test]
fn design_does_not_meet_a_mean_by_leaving_games_unfinished() {
    let folder = Folder::new();
    folder.write("small.txt", "size 13\n12 11\nmiss_turns 1\n");
    folder.write("trap.txt", "size 13\n3 7\n9 2\n");
    let captures = "--dice d2 --capture yes --again 2 --again-limit 2 --again-penalty home \
                    --shields 1 --require 'turns_mean<=20'";
    for (board, flags) in
        [("small.txt", captures), ("trap.txt", "--dice 2d2 --require 'turns_mean<=20'")]
    {
        let designed = folder.run(&format!("design --from {board} {flags}"));
        let solved = folder.run_on(&format!("solve - {flags} --format csv"), &designed.out);
        assert_eq!(designed.code, solved.code, "{designed:?}");
        assert_eq!(designed.code == 0, rows(&solved.out)[0].pick("finish_share meets") == "1 true");
    }
    let capped = "design --from small-30 --players 6 --capture yes --max-rolls 12 --games 1k \
                  --require 'turns_mean<=12' --budget 20M";
    folder.run(capped).gave(1, &["of its games finish"]);
}

/// An independent solver gives a mean of 52.15400169 turns.
#[test]
fn the_exact_value_is_judged_where_the_run_has_it() {
    let folder = Folder::new();
    for games in ["10", "100k"] {
        for seed in 1..=3 {
            let args = format!("simulate --games {games} --seed {seed} --require");
            folder.run(&format!("{args} 'turns_mean<=52.152'")).gave(1, &["52.154002"]);
            folder.ok(&format!("{args} 'turns_mean<=52.155'"));
        }
    }
}

#[test]
fn too_few_games_or_a_wide_interval_are_unclear_and_say_what_would_settle_it() {
    let folder = Folder::new();
    for condition in ["turns_p90<=1000", "stuck=0", "turns_max<=1000"] {
        let run = folder.run(&format!("simulate --games 10 --require '{condition}'"));
        run.gave(3, &["only 10 games", "about 1,000 games would settle it"]);
    }
    // With a d1 and a ladder that works half the time, the mean margin is 2.25.
    folder.write("half.txt", "size 3\n1 3\n");
    let args =
        "simulate half.txt --dice d1 --ladder-chance 0.5 --detail --require 'margin_mean<=2.27'";
    let unclear = folder.run(&format!("{args} --games 1000")).gave(3, &["95% interval"]);
    let games = unclear.err.split("about ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(games.replace(',', "").parse::<u64>().unwrap() > 1000, "{games}");
    folder.ok(&format!("{args} --games 100k"));
    // One clear failure is the answer, whatever else is unclear.
    folder.run(&format!("{args} --games 1000 --require 'size=4'")).gave(1, &[]);
}

/// Two players take 52.2 turns on `classic` and 71.6 on `vintage`, and four take over 55 on both.
#[test]
fn where_decides_what_counts_under_by_on_the_screen_in_the_report_and_in_a_stored_run() {
    let folder = Folder::new();
    let args = "solve classic vintage --players 2,4 --require 'turns_mean<=55' --by board";
    let cases = [
        ("--where players=2", 0, "meets"),
        ("--where players=4", 1, "fails"),
        ("--where players=2 --where board=vintage", 1, "fails"),
        ("--where players=2 --where 'turns_mean>55'", 1, "fails"),
        ("--where players=2 --table seats --where seat=1", 0, "meets"),
    ];
    for (index, (filters, code, verdict)) in cases.into_iter().enumerate() {
        folder.run(&format!("{args} {filters} --out {index}")).gave(code, &[]);
        assert_eq!(verdict_of_report(&folder.read(&format!("{index}/report.html"))), verdict);
        let loaded = Runner::new(&Monitor::new()).load(folder.path(&index.to_string())).unwrap();
        let passes = Assessment::of(loaded.study()).unwrap().verdict() == Verdict::Meets;
        assert_eq!(passes, code == 0, "{filters}");
        folder.ok(&format!("verify {index}"));
    }
}

#[test]
fn a_board_does_not_win_because_it_cannot_play_its_hardest_scenario() {
    let folder = Folder::new();
    let flags = "--positions 0:0,0:50 --require 'seat_share_min>=0.45'";
    let args = format!("solve classic small-30 {flags} --by board");
    let (code, standings) = run(&folder, &args, "board scenarios meeting");
    assert_eq!((code, standings.as_str()), (1, "classic 2 1, small-30 2 1"));
    folder.run(&format!("solve small-30 {flags}")).gave(1, &["this board cannot play it"]);
    folder.run(&format!("design --from small-30 {flags}")).refused(&["--positions"]);
    // Rules that no board could play are no fault of a board.
    folder.ok("solve --dice d6,2d6 --again doubles --end finish --require 'turns_mean<=50'");
}

#[test]
fn a_cell_that_spells_a_number_is_compared_and_sorted_as_one() {
    let folder = Folder::new();
    let chances = "solve --snake-chance 1,1/3,0.25,0.5";
    let args = format!("{chances} --require 'snake_chance<=0.9' --sort snake_chance");
    let expected = "0.25 true, 1/3 true, 0.5 true, 1 false";
    assert_eq!(run(&folder, &args, "snake_chance meets"), (1, expected.into()));
    let args = format!("{chances} --where 'snake_chance<1/3'");
    assert_eq!(run(&folder, &args, "snake_chance").1, "0.25");

    folder.write(
        "priced.csv",
        "board,size,price,from,to\n1.1,9,2.50,2,5\n1.10,9,2.5,2,6\nc,9,10,2,7\n",
    );
    let boards =
        |flags: &str, columns| run(&folder, &format!("solve priced.csv {flags}"), columns).1;
    assert_eq!(boards("--where price=2.5", "board"), "1.1, 1.10");
    assert_eq!(boards("--where board=1.10", "board"), "1.10");
    assert_eq!(boards("--sort price:desc --top 1", "board"), "c");
    assert_eq!(boards("--by price --sort price", "scenarios"), "2, 1");
}

#[test]
fn a_boards_own_column_gives_way_to_every_result() {
    let folder = Folder::new();
    folder.write(
        "own.csv",
        "board,size,players,Seat,theme,from,to\na,9,2-4,x,sea,2,5\nb,9,3,y,sky,2,6\n",
    );
    let row = &folder.rows("solve own.csv --table boards")[0];
    assert_eq!(row.pick("own_players own_Seat theme"), "2-4 x sea");
}

#[test]
fn thousands_of_boards_with_a_key_each_are_written_or_refused_at_once() {
    let folder = Folder::new();
    let boards =
        |count| (0..count).map(|n| format!("{{\"size\": 3, \"jumps\": [], \"k{n}\": {n}}}\n"));
    folder.write("few.jsonl", boards(400).collect::<String>());
    folder.ok("solve few.jsonl --players 1 --out run");
    assert_eq!(rows(&folder.read("run/boards.csv"))[399].pick("k0 k399"), "_ 399");
    folder.write("many.jsonl", boards(15_000).collect::<String>());
    folder.run("solve many.jsonl --out other").refused(&["15,000 different columns"]);
}

#[test]
fn the_first_rows_of_impact_are_the_best_by_its_measure() {
    let folder = Folder::new();
    for edit in ["", "--add --from 20-22"] {
        let args = format!("impact small-30 {edit} --measure first_seat_share");
        let mut all: Vec<f64> = folder.rows(&args).iter().map(|row| row.number("value")).collect();
        all.sort_by(f64::total_cmp);
        let top = folder.rows(&format!("{args} --top 3"));
        assert_eq!(top.iter().map(|row| row.number("value")).collect::<Vec<_>>(), all[..3]);
    }
}

#[test]
fn a_rule_with_no_effect_in_any_scenario_gets_a_warning_that_quiet_keeps() {
    let folder = Folder::new();
    for command in
        ["solve", "simulate --games 99", "check", "play", "odds", "impact", "design --turns 50"]
    {
        let said = folder.ok(&format!("{command} --again-limit 3 --quiet")).err;
        assert_says(&said, &["warning: --again-limit 3 has no effect"]);
    }
    assert_says(&folder.ok("solve --max-rolls 30 --quiet").err, &["warning: --max-rolls"]);
    assert_eq!(folder.ok("solve --again none,6 --again-limit 3 --quiet").err, "");
}

#[test]
fn by_takes_several_columns_and_ranks_by_length_without_requirements() {
    let args = "solve three.toml --players 1 --dice d1,d2 --end exact,finish --by end,dice";
    let expected = "finish d2 2.25, exact d1 3, exact d2 3, finish d1 3";
    let (code, standings) = run(&Folder::new(), args, "end dice turns_mean");
    let mut standings: Vec<&str> = standings.split(", ").collect();
    standings[1..].sort_unstable();
    assert_eq!((code, standings.join(", ").as_str()), (0, expected));
}

/// A scenario with a cap and some games, and a requirement near the solver's figure.
struct Trial {
    scenario: Scenario,
    rules: Rules,
    games: u64,
    measure: Measure,
    requirement: String,
    /// Whether the solver says that it is met.
    is_true: bool,
}

fn trials(seed: u64) -> impl Iterator<Item = Trial> {
    use Measure::*;
    const MEASURES: [Measure; 10] = [
        Turns, TurnsSd, Rolls, WorstSeat, TurnsP50, TurnsP90, RollsP90, Stalled, StallsP99, Finish,
    ];
    let mut rng = rng(seed);
    let trial = move || {
        let scenario = random_scenario(&mut rng, 9, 2);
        let mut rules = scenario.rules().clone();
        rules.max_rolls = [15, 60, 400][rng.random_range(0..3)];
        let request = Request::new(vec![scenario.board().clone()]);
        let study = Study::with_rules(request, &[rules.clone()]).ok()?;
        let run = Runner::new(&Monitor::new()).threads(1).run(study).ok()?;
        let solved = &run.study().entries()[0];
        let measure = MEASURES[rng.random_range(0..MEASURES.len())];
        let truth = solved.exact(measure).filter(|&truth| truth > 0.0)?;

        // Chance has most room where the truth only just fails.
        let is_near_miss = rng.random_bool(0.7);
        let is_upper = measure != Finish && rng.random_bool(0.5);
        let room = if is_near_miss { -1e-6 } else { 0.2 };
        let bound = truth * if is_upper { 1.0 + room } else { 1.0 - room };
        let is_share = measure.column().contains("share");
        if is_share && bound > 1.0 {
            return None;
        }
        let counts_every_game = matches!(measure, TurnsP50 | TurnsP90 | RollsP90 | Finish);
        let all_finish = solved.solution()?.stuck_share == 0.0;
        Some(Trial {
            requirement: format!(
                "{}{}{bound}",
                measure.column(),
                if is_upper { "<=" } else { ">=" }
            ),
            is_true: !is_near_miss && (counts_every_game || all_finish),
            games: [1, 2, 10, 29, 30, 100, 1_000][rng.random_range(0..7)],
            measure,
            scenario,
            rules,
        })
    };
    std::iter::repeat_with(trial).flatten()
}

#[test]
fn meets_contradicts_the_solver_no_more_often_than_the_risk_of_an_interval() {
    let (mut false_yes, mut judged_by_games, mut verdicts) = (0, 0, [0; 3]);
    for (seed, trial) in (1..=800).zip(trials(19)) {
        let mut request = Request::new(vec![trial.scenario.board().clone()]);
        let mut plan = Plan::new(trial.games);
        plan.seed = seed;
        (request.plan, request.requirements) = (Some(plan), vec![trial.requirement.clone()]);
        let study = Study::with_rules(request, &[trial.rules]).unwrap();
        let run = Runner::new(&Monitor::new()).threads(1).run(study).unwrap();
        let verdict = Assessment::of(run.study()).unwrap().verdict();
        verdicts[verdict as usize] += 1;

        let entry = &run.study().entries()[0];
        let has_exact_value =
            entry.exact(trial.measure).is_some() && entry.tally().unwrap().capped == 0;
        let is_false_yes = verdict == Verdict::Meets && !trial.is_true;
        if has_exact_value || trial.games < 30 {
            assert!(!is_false_yes, "{} on {:?}", trial.requirement, entry.label());
        } else if !trial.is_true {
            judged_by_games += 1;
            false_yes += u32::from(is_false_yes);
        }
    }
    assert!(
        judged_by_games >= 100 && 20 * false_yes <= judged_by_games,
        "{false_yes} of {judged_by_games}"
    );
    assert!(verdicts.iter().all(|&count| count >= 50), "{verdicts:?}");
}

/// Python gets its answer from `call`, and from `Results::load` for a stored run.
#[test]
fn the_screen_the_exit_code_the_files_the_report_and_python_agree() {
    let mut codes = Vec::new();
    for trial in trials(23).take(50) {
        let folder = Folder::empty();
        folder.write("board.toml", to_toml(trial.scenario.board()));
        let mut flags: Vec<(String, String)> =
            Rule::ALL.iter().map(|&rule| (rule.flag().into(), trial.rules.get(rule))).collect();
        flags.extend([
            ("games".into(), trial.games.to_string()),
            ("require".into(), trial.requirement),
        ]);
        let typed: Vec<String> =
            flags.iter().map(|(name, value)| format!("--{name} '{value}'")).collect();
        let run = folder.run(&format!("simulate board.toml {} --out run", typed.join(" ")));

        let (said, verdict) = match run.code {
            0 => ("1 of 1 scenario meets", "meets"),
            1 => ("0 of 1 scenario meet", "fails"),
            3 => ("for 1 that is unclear", "unclear"),
            _ => panic!("{run:?}"),
        };
        assert_says(&run.out, &[said]);
        assert_eq!(run.out.contains("unclear"), run.code == 3, "{run:?}");
        assert_eq!(verdict_of_report(&folder.read("run/report.html")), verdict);
        let passes = run.code == 0;
        assert_eq!(rows(&folder.read("run/summary.csv"))[0].text("meets"), passes.to_string());

        let flag = |(name, value)| Flag { name, values: vec![value], is_tuple: false };
        let board = Argument::Named(folder.path("board.toml").into());
        let monitor = Monitor::new();
        let called =
            call::call("simulate", vec![board], flags.into_iter().map(flag).collect(), &monitor);
        assert_eq!(called.unwrap().is_yes, passes);
        assert_eq!(call::Results::load(&folder.path("run"), &monitor).unwrap().1, passes);
        codes.push(run.code);
    }
    assert!([0, 1, 3].iter().all(|code| codes.contains(code)), "{codes:?}");
}
