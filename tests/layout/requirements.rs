//! Boards that are made or changed to meet requirements.

use ladders::analysis::{Request, Study};
use ladders::board::Layout;
use ladders::exact::{self, Solver};
use ladders::layout::{Design, Jumps};
use ladders::requirements::Verdict;
use ladders::{Board, Jump, Rules, Scenario, Simulation};
use rand::RngExt;

use super::followed;
use crate::support::harness::assert_says;
use crate::support::{board, random_scenario, rng, scenario};

fn request(rules: &[(&str, &str)], requirements: &[&str]) -> Request {
    let mut request = Request::new(Vec::new());
    for (flag, values) in rules {
        request.vary(flag, values).unwrap();
    }
    request.requirements = requirements.iter().map(|&text| text.into()).collect();
    request
}

fn found(design: Design) -> Board {
    let designed = design.run().unwrap();
    assert_eq!(designed.verdict, Verdict::Meets, "{}", designed.summary);
    designed.board.unwrap()
}

/// Each old and new jump that a changed board's `about` tells of.
fn moves(board: &Board) -> Vec<(Jump, Jump)> {
    let jumps = board.about().split([' ', ',']).filter_map(|word| {
        let (from, to) = word.split_once('-')?;
        Some(Jump::new(from.parse().ok()?, to.parse().ok()?))
    });
    let moves: Vec<_> =
        jumps.collect::<Vec<_>>().chunks(2).map(|pair| (pair[0], pair[1])).collect();
    assert!(moves.iter().all(|(_, new)| board.jumps().contains(new)));
    moves
}

fn squares_moved(board: &Board) -> u32 {
    moves(board).iter().map(|(a, b)| a.from.abs_diff(b.from) + a.to.abs_diff(b.to)).sum()
}

/// Each board that has `old` elsewhere, of the same kind and in no chain, after the squares moved.
fn every_change(board: &Board, old: Jump) -> Vec<(u32, Board)> {
    let others = || board.jumps().iter().copied().filter(move |&jump| jump != old);
    let places = (1..=board.size()).flat_map(|a| (0..=board.size()).map(move |b| Jump::new(a, b)));
    let places = places.filter(|&new| new != old && new.is_ladder() == old.is_ladder());
    let places = places.filter(|new| others().all(|j| j.from != new.to && j.to != new.from));
    let changed = places.filter_map(|new| {
        let squares = new.from.abs_diff(old.from) + new.to.abs_diff(old.to);
        Some((squares, board.with_jumps(others().chain([new])).ok()?))
    });
    changed.collect()
}

/// The places are worked out here afresh: rows run to and fro from the bottom.
fn assert_printable(board: &Board, jump: Jump, columns: u32) {
    let rows = (1..=board.size()).collect::<Vec<_>>();
    let place = |square: u32| {
        let (row, squares) = rows
            .chunks(columns as usize)
            .zip(0_i32..)
            .map(|(s, r)| (r, s))
            .find(|(_, s)| s.contains(&square))
            .unwrap();
        let along = (square - squares[0]) as i32;
        (row, if row % 2 == 0 { along } else { columns as i32 - 1 - along })
    };
    let (from, to) = (place(jump.from), place(jump.to));
    assert!(from.0 != to.0 && (from.1 - to.1).abs() <= (from.0 - to.0).abs() + 1, "{jump:?}");
    let others = board.jumps().iter().filter(|&&other| other != jump);
    let taken: Vec<u32> = others.flat_map(|j| [j.from, j.to]).chain([1, board.goal()]).collect();
    assert!(!taken.contains(&jump.from) && !taken.contains(&jump.to), "{jump:?}");
}

#[test]
fn one_change_is_the_best_of_every_change_under_any_rules() {
    let (mut rng, mut counts) = (rng(15), [0; 3]);
    while counts.iter().sum::<u32>() < 60 {
        let base = random_scenario(&mut rng, 9, 2);
        let (board, rules) = (base.board(), base.rules());
        let had_trap = exact::check(&base).can_get_stuck;
        let mean = |board: &Board| {
            let scenario = Scenario::new(board.clone(), rules.clone()).ok()?;
            let is_fair = had_trap || !exact::check(&scenario).can_get_stuck;
            let solution = Solver::new().means_only().solve(&scenario).ok()?;
            solution.rolls_mean.filter(|_| is_fair && solution.stuck_share == 0.0)
        };
        let Some(now) = mean(board).filter(|_| !board.jumps().is_empty()) else { continue };
        let low = now * rng.random_range(0.7..1.3);
        let high = low + now * 0.1;
        let changes = board.jumps().iter().flat_map(|&old| every_change(board, old));
        let meeting = changes.chain([(0, board.clone())]);
        let meeting: Vec<_> =
            meeting.filter(|(_, b)| mean(b).is_some_and(|m| (low..=high).contains(&m))).collect();
        let least = meeting.iter().map(|(squares, _)| *squares).min();

        let study =
            Study::with_rules(Request::new(vec![board.clone()]), std::slice::from_ref(rules))
                .unwrap();
        let mut request = study.request().clone();
        request.requirements = vec![format!("rolls_mean>={low}"), format!("rolls_mean<={high}")];
        let designed = Design::changing(board.clone(), 1, request).threads(1).run().unwrap();
        let closest = designed.board.filter(|_| designed.verdict == Verdict::Meets);
        assert_eq!(closest.as_ref().map(squares_moved), least, "{:?}", base.setup());
        match closest {
            Some(closest) => {
                assert!(meeting.iter().any(|(_, board)| board.jumps() == closest.jumps()))
            }
            None => assert!(designed.summary.starts_with("no change to one jump")),
        }
        counts[least.map_or(0, |squares| 1 + usize::from(squares > 0))] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 5), "{counts:?}");
}

#[test]
fn a_change_must_suit_every_number_of_players() {
    let small = board(16, &[(3, 9), (14, 2), (11, 6)]);
    let meets = |board: &Board| followed(board, 3).0 <= 14.0 && followed(board, 1).0 >= 9.0;
    let changes = small.jumps().iter().flat_map(|&old| every_change(&small, old));
    let meeting =
        changes.filter(|(_, board)| board.jumps().iter().all(|j| j.to > 0) && meets(board));
    let least = meeting.map(|(squares, _)| squares).min().unwrap();
    let request = request(&[("players", "1,3")], &["turns_mean<=14", "turns_mean>=9"]);
    let closest = found(Design::changing(small.clone(), 3, request));
    assert!(!meets(&small) && meets(&closest));
    assert_eq!((moves(&closest).len(), squares_moved(&closest)), (1, least));
}

#[test]
fn two_jumps_move_only_where_one_will_not_do_and_threads_change_nothing() {
    let small = board(14, &[(12, 2), (13, 3), (4, 6)]);
    let one_player = |bound: &str| request(&[("players", "1")], &[bound]);
    let bound = "turns_mean>=15.0";
    let one = Design::changing(small.clone(), 1, one_player(bound)).run().unwrap();
    assert!(one.summary.starts_with("no change to one jump"), "{}", one.summary);
    let design = Design::changing(small, 2, one_player(bound));
    let closest = found(design.clone().threads(1));
    assert_eq!(moves(&closest).len(), 2);
    assert!(
        Solver::new().solve(&scenario(closest.clone(), "--players 1")).unwrap().turns_mean
            >= Some(15.0)
    );
    assert_eq!(closest, found(design.threads(3)));
}

#[test]
fn a_printable_change_keeps_the_goal_the_special_squares_and_the_columns() {
    let mut layout = Layout::new(30, [(3, 5), (27, 4), (30, 12)]);
    (layout.goal, layout.miss_turns, layout.roll_again) = (Some(28), vec![(26, 2)], vec![25]);
    let board = Board::from_layout(layout.clone()).unwrap().with_columns(6.try_into().unwrap());
    let design = Design::changing(board.clone(), 1, request(&[], &["turns_mean<=23"]));
    let closest = found(design.printable(true));
    assert_eq!(closest.with_jumps(layout.jumps).unwrap().layout(), board.layout());
    assert_eq!(closest.columns(), board.columns());
    assert_printable(&closest, moves(&closest)[0].1, 6);
}

#[test]
fn a_new_board_meets_everything_under_each_rule_of_a_list() {
    let request =
        request(&[("players", "2-3")], &["turns_mean>=25", "turns_mean<=34", "turns_sd<=13"]);
    let design = Design::meeting(40, Jumps::Kinds { snakes: 4, ladders: 3 }, request);
    let design = design.printable(true).columns(8.try_into().unwrap());
    let board = found(design.clone().threads(1));
    for (mean, sd) in [2, 3].map(|players| followed(&board, players)) {
        assert!((25.0..=34.0).contains(&mean) && sd <= 13.0, "{mean} {sd}");
    }
    assert_eq!(board.jumps().iter().filter(|jump| jump.is_ladder()).count(), 3);
    assert_eq!((board.jumps().len(), board.columns().map(u32::from)), (7, Some(8)));
    board.jumps().iter().for_each(|&jump| assert_printable(&board, jump, 8));
    assert_eq!(board, found(design.threads(3)));
}

#[test]
fn a_length_is_met_beside_a_requirement_and_on_a_printable_board() {
    let design = Design::meeting(40, Jumps::Any(6), request(&[], &["turns_sd<=9"])).turns(22.0);
    let (mean, sd) = followed(&found(design), 2);
    assert!((mean - 22.0).abs() <= 0.01 && sd <= 9.0, "{mean} {sd}");

    let board = found(Design::new(50, Jumps::Any(8), Rules::default(), 30.0).printable(true));
    assert!((followed(&board, 2).0 - 30.0).abs() <= 0.01);
    board.jumps().iter().for_each(|&jump| assert_printable(&board, jump, 10));
}

#[test]
fn what_the_solver_lacks_is_played_and_confirmed_on_other_games() {
    let small = board(20, &[(3, 17), (18, 2)]);
    let design = Design::changing(small, 1, request(&[], &["stranded_share<=0.1"]));
    let designed = design.games(8_000).seed(4).run().unwrap();
    let closest = designed.board.unwrap();
    let stranded = |games, seed| {
        let simulation = Simulation::new(games).seed(seed).detail(true);
        let tally = simulation.run(&scenario(closest.clone(), "")).unwrap();
        tally.race().unwrap().stranded_games as f64 / games as f64
    };
    let said = format!("meets stranded_share<=0.1 with {:.6}", stranded(8_000, 5));
    assert_says(&designed.summary, &[&said, "8,000 games that the search never saw"]);
    assert!(moves(&closest).len() == 1 && stranded(100_000, 99) <= 0.1);
}

/// With a d1 and a ladder from 1 to the goal on 3 that works half the time, the margin is 3 if the
/// first seat climbs, 2 if only the second does, and else 1: a mean of 2.25.
#[test]
fn a_played_figure_that_just_fails_is_seldom_said_to_meet_its_bound() {
    let rules = [("dice", "d1"), ("ladder-chance", "0.5")];
    let found_for = |bound: &str| {
        let design = Design::changing(board(3, &[(1, 3)]), 0, request(&rules, &[bound]));
        let design = design.games(1_000).threads(1);
        (0..100)
            .filter(|&seed| design.clone().seed(seed).run().unwrap().verdict == Verdict::Meets)
            .count()
    };
    assert!(found_for("margin_mean<2.25") <= 6);
    assert_eq!(found_for("margin_mean<2.5"), 100);
}
