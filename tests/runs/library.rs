//! The library does what the command does, with typed rules too.

use std::ops::ControlFlow;

use ladders::analysis::{Request, Study};
use ladders::board::Layout;
use ladders::progress::Monitor;
use ladders::run::{Run, RunError, Runner};
use ladders::simulate::Plan;
use ladders::table::{self, Cell, ColumnType, Table};
use ladders::{Board, Dice, DiceSet, End, EndRule, Face, Position, Roll, Rules, Scenario, Square};
use ladders_engine::simulate::Shard;

use crate::support::harness::Folder;

/// Whoever passes the last square goes to this one.
struct BackTo(&'static str, Square);

impl EndRule for BackTo {
    fn name(&self) -> &str {
        self.0
    }

    fn landing(&self, _last: Square, _surplus: u32) -> Option<Square> {
        Some(self.1)
    }
}

/// A 2 is three times as likely as a 1.
struct Coin;

impl Dice for Coin {
    fn name(&self) -> String {
        "Bent, old coin".into()
    }

    fn faces(&self) -> Vec<Face> {
        vec![Face { value: 1, weight: 1 }, Face { value: 2, weight: 3 }]
    }
}

fn study(board: Board, plan: Option<Plan>, rules: &[Rules]) -> Study {
    let mut request = Request::new(vec![board]);
    request.plan = plan;
    Study::with_rules(request, rules).unwrap()
}

/// One player with the coin on three plain squares, under an exact end and under `end`.
fn coin_study(plan: Option<Plan>, end: BackTo) -> Study {
    let rules = Rules::default().with_players(1).with_dice(DiceSet::new(&Coin).unwrap());
    study(Board::new(3, [(0, 0); 0]).unwrap(), plan, &[rules.clone(), rules.with_end(end)])
}

fn column(table: Table, name: &str) -> Vec<Cell> {
    let index = table.columns().iter().position(|column| column.name() == name).unwrap();
    table.into_rows().map(|row| row[index].clone()).collect()
}

fn all_cells(run: &Run) -> Vec<Vec<Cell>> {
    run.table_names().iter().flat_map(|name| run.table(name).unwrap().into_rows()).collect()
}

/// With an exact end, 4 turns are left from square 2, 2 from square 1 and 4.5 from the start.
/// Going back to 1, a = 1 + b/4 and b = 1 + 3a/4 give 20/13 and 28/13, and so 3 from the start.
#[test]
fn own_rules_are_solved_simulated_saved_loaded_and_verified_by_the_command() {
    let (sandbox, monitor) = (Folder::empty(), Monitor::new());
    let runner = Runner::new(&monitor).force(true);
    for (plan, tolerance) in [(None, 1e-10), (Some(Plan::new(100_000)), 0.05)] {
        let run = runner.run(coin_study(plan, BackTo("back", 1))).unwrap();
        let means = column(run.table("summary").unwrap(), "turns_mean");
        let [Cell::Real(exact), Cell::Real(back)] = means[..] else { panic!("{means:?}") };
        assert!((exact - 4.5).abs() < tolerance && (back - 3.0).abs() < tolerance, "{means:?}");

        runner.save(&run, &runner.open(sandbox.path("out")).unwrap()).unwrap();
        let loaded = runner.load(sandbox.path("out")).unwrap();
        assert!(all_cells(&loaded) == all_cells(&run));
        assert!(loaded.report() == Some(sandbox.read("out/report.html")));
        sandbox.run("verify out").gave(0, &["verified"]);
    }
}

/// A safe bounce under the plain one's name.
struct Safe;

impl EndRule for Safe {
    fn name(&self) -> &str {
        "bounce"
    }

    fn landing(&self, last: Square, surplus: u32) -> Option<Square> {
        End::Bounce.landing(last, surplus)
    }

    fn takes_jump(&self) -> bool {
        false
    }
}

/// Tokens rest on the last square, and pass it by as much as the higher of the two sets of dice.
#[test]
fn a_stored_run_keeps_attributes_own_other_dice_and_all_of_an_own_end_rule() {
    let (sandbox, monitor) = (Folder::empty(), Monitor::new());
    let mut layout = Layout::new(7, [(6, 1)]);
    layout.goal = Some(5);
    let board = Board::from_layout(layout).unwrap().with_attributes([("theme", "sea")]);
    let turns = |run: &Run| run.study().column("turns_mean").unwrap();
    let rules =
        |flags: &str| format!("--dice d1 --positions 4:7 {flags}").parse::<Rules>().unwrap();
    let built_in = rules("--end safe-bounce --other-dice weights:1:3 --other-dice-from 3");
    let mut own = rules("--other-dice-from 3").with_end(Safe);
    own.other_dice = Some(DiceSet::new(&Coin).unwrap());

    let runner = Runner::new(&monitor);
    let expected = turns(&runner.run(study(board.clone(), None, &[built_in])).unwrap());
    let run = runner.run(study(board.clone(), None, &[own])).unwrap();
    runner.save(&run, &runner.open(sandbox.path("out")).unwrap()).unwrap();
    let loaded = runner.load(sandbox.path("out")).unwrap();
    assert_eq!(turns(&loaded), expected);
    assert_eq!(loaded.study().request().boards, [board]);
    assert!(all_cells(&loaded) == all_cells(&run));
}

#[test]
fn an_own_rule_is_not_taken_for_another_of_its_name() {
    let (sandbox, monitor) = (Folder::empty(), Monitor::new());
    let (runner, plan) = (Runner::new(&monitor), Some(Plan::new(1_000)));
    let run = runner.run(coin_study(plan, BackTo("exact", 1))).unwrap();
    assert_eq!(run.study().entries().len(), 2);

    let folder = runner.open(sandbox.path("out")).unwrap();
    runner.save(&run, &folder).unwrap();
    let resume = |end| runner.resume(&mut Run::new(coin_study(plan, end)), &folder);
    assert!(resume(BackTo("exact", 1)).unwrap());
    assert!(resume(BackTo("exact", 2)).unwrap_err().to_string().contains("a rule of"));
}

#[test]
fn typed_rules_give_the_files_of_their_flags_whole_or_merged() {
    let (sandbox, monitor) = (Folder::empty(), Monitor::new());
    let runner = Runner::new(&monitor);
    sandbox.run("compare --players 3 --end exact,bounce --games 140k --out command").succeeded();
    let three = Rules::default().with_players(3);
    let rules = [three.clone(), three.with_end(End::Bounce)];
    let save = |run: &Run, name| runner.save(run, &runner.open(sandbox.path(name)).unwrap());
    for (name, shard) in [("whole", None), ("1", Shard::new(1, 2)), ("2", Shard::new(2, 2))] {
        let mut plan = Plan::new(140_000);
        plan.shard = shard;
        let run = runner.run(study(Board::classic(), Some(plan), &rules)).unwrap();
        assert_eq!(run.table("summary").is_some(), shard.is_none());
        save(&run, name).unwrap();
    }
    save(&runner.merge(&["2", "1"].map(|name| sandbox.path(name))).unwrap(), "merged").unwrap();
    sandbox.assert_same_run("command", "whole");
    sandbox.assert_same_run("command", "merged");

    assert_eq!(runner.verify(sandbox.path("command")).unwrap().difference, None);
    sandbox.edit("command/seats.csv", "wins", "gains");
    assert!(runner.verify(sandbox.path("command")).unwrap().difference.unwrap().contains("seats"));
}

#[test]
fn a_cancelled_run_keeps_its_games_and_cannot_be_saved_or_overwritten() {
    let (sandbox, cancelled, fresh) = (Folder::empty(), Monitor::new(), Monitor::new());
    let new_run = |games| Run::new(study(Board::classic(), Some(Plan::new(games)), &[]));
    let (mut run, runner) = (new_run(1 << 45), Runner::new(&cancelled));
    let folder = runner.open(sandbox.path("out")).unwrap();
    let result = cancelled.watch(
        || runner.compute(&mut run, Some(&folder)),
        |progress| match (progress.phase, progress.done) {
            ("games", 1_000_000..) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        },
    );
    assert!(matches!(result, Err(RunError::Cancelled)));

    let runner = Runner::new(&fresh);
    assert!(runner.save(&run, &folder).unwrap_err().to_string().contains("compute it first"));
    let other = runner.run(new_run(10).study().clone()).unwrap();
    assert!(runner.save(&other, &folder).unwrap_err().to_string().contains("unfinished run"));

    let games = sandbox.checkpointed("out").filter(|&games| games > 0).unwrap() + 5;
    let mut run = new_run(games);
    assert!(!runner.resume(&mut run, &folder).unwrap());
    runner.compute(&mut run, Some(&folder)).unwrap();
    runner.save(&run, &folder).unwrap();
    drop(folder);
    sandbox.run(&format!("simulate --games {games} --out plain")).succeeded();
    sandbox.assert_same_run("out", "plain");
}

#[test]
fn saving_replaces_only_the_same_request_unless_forced() {
    let (sandbox, monitor) = (Folder::empty(), Monitor::new());
    let runner = Runner::new(&monitor);
    let folder = runner.open(sandbox.path("out")).unwrap();
    let mut first = Run::new(coin_study(None, BackTo("back", 1)));
    runner.compute(&mut first, Some(&folder)).unwrap();
    runner.save(&first, &folder).unwrap();
    runner.save(&first, &folder).unwrap();

    let second = runner.run(coin_study(None, BackTo("home", 0))).unwrap();
    let refusal = |run| runner.save(run, &folder).unwrap_err().to_string();
    assert!(refusal(&second).contains("end home here"));
    runner.force(true).save(&second, &folder).unwrap();
    // That the first run once had this folder gives it no right to the second's results.
    assert!(refusal(&first).contains("end back here"));
}

#[test]
fn a_request_refuses_a_rule_or_a_value_that_there_is_not() {
    let mut request = Request::new(vec![Board::classic()]);
    let mut refusal = |flag, values| request.vary(flag, values).unwrap_err().to_string();
    assert!(refusal("ending", "exact").starts_with("there is no rule \"ending\"; the rules are "));
    assert!(refusal("end", "exact,bonce").contains("bonce"));
    assert!(refusal("players", "2-400").contains("64"));
    assert_eq!(Study::new(request).unwrap().entries().len(), 1);
}

#[test]
fn a_run_of_the_first_release_loads() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/run");
    let run = Runner::new(&Monitor::new()).load(path).unwrap();
    assert_eq!(column(run.table("summary").unwrap(), "games"), [140_000; 2].map(Cell::Whole));
    assert!(run.table_names().contains(&"jumps") && run.table("nothing").is_none());
}

/// A 4 and a 6 take the classic board's ladder to 14, and go on to 20.
#[test]
fn a_game_and_a_check_are_typed_tables() {
    let scenario = Scenario::new(Board::classic(), Rules::default().with_players(1)).unwrap();
    let mut position = Position::new(&scenario);
    let game = table::of_game(&scenario, &mut position, [4, 6].map(Roll::from).to_vec());
    assert_eq!(game.columns()[4].column_type(), ColumnType::Whole);
    assert_eq!(column(game, "to"), [14, 20].map(Cell::Whole));
    let check = ladders::exact::check(&scenario);
    assert_eq!(column(table::of_check(&check), "fewest_rolls"), [Cell::Whole(7)]);
}
