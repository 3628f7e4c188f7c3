//! The words of a simulated scan, held to the solver.

use ladders::Board;
use ladders::layout::{Edit, Impact};

use super::{Change, change, changes};
use crate::support::{board, random_scenario, rng};

fn impact(board: Board, flags: &str, edit: Edit) -> Impact {
    Impact::new(board, flags.parse().unwrap(), edit).threads(1)
}

fn sampled(impact: &Impact, games: u64) -> Vec<Change> {
    changes(&impact.clone().simulate(true).games(games))
}

fn row<'a>(scan: &'a [Change], like: &Change) -> &'a Change {
    change(scan, like.jump.from, like.jump.to)
}

/// No roll of two dice leaves 99, but ten tokens seldom all get there.
#[test]
fn a_trap_that_no_game_met_is_not_mended() {
    let impact = impact(Board::classic(), "--dice 2d6 --players 10", Edit::Remove);
    let impact = impact.starting_on(9..=9).simulate(true).games(30_000);
    assert_eq!(changes(&impact)[0].effect, "stuck");
    assert!(impact.run().unwrap().warnings()[0].contains("on this board"));
}

#[test]
fn one_game_is_enough_for_what_the_board_itself_shows() {
    let scan = sampled(&impact(board(20, &[]), "--dice 2d6", Edit::Add).ending_on(5..=5), 1);
    for change in &scan {
        let effect = if change.jump.from == 19 { "mended" } else { "stuck" };
        assert_eq!(change.effect.as_str(), effect, "{change:?}");
    }
}

#[test]
fn a_cap_is_no_fault_of_the_board_for_a_jump_to_mend() {
    let impact = impact(board(20, &[]), "--players 1 --dice d1 --max-rolls 10", Edit::Add);
    let impact = impact.starting_on(1..=1).ending_on(20..=20).simulate(true).games(100);
    assert_eq!(changes(&impact)[0].effect, "unclear");
    assert!(impact.run().unwrap().warnings()[0].contains("only 0% of the games played"));
}

#[test]
fn three_games_show_no_jump_to_shorten_or_lengthen() {
    let scan = sampled(&impact(Board::classic(), "--players 1", Edit::Remove), 3);
    assert_eq!(scan.len(), 19);
    assert!(scan.iter().all(|c| c.effect == "unclear" && c.interval.is_none()));
}

#[test]
fn no_contrary_row_is_false_among_thousands() {
    let impact = impact(Board::classic(), "--players 1", Edit::Add);
    let (exact, scan) = (changes(&impact), sampled(&impact, 1_000));
    let contrary: Vec<_> = scan.iter().filter(|change| change.is_contrary).collect();
    assert!(!contrary.is_empty());
    assert!(contrary.iter().all(|change| row(&exact, change).is_contrary));
}

/// Words about finishing are never false. A scan has a false order one time in 20 at most.
#[test]
fn words_contradict_the_solver_no_more_often_than_their_risk() {
    const SCANS: u64 = 400;
    const GAMES: [u64; 6] = [1, 2, 5, 29, 30, 200];
    let mut rng = rng(1010);
    let (mut false_scans, mut seen) = ([0; GAMES.len()], Vec::new());
    for seed in 0..SCANS {
        let scenario = random_scenario(&mut rng, 9, 3);
        let mut rules = scenario.rules().clone();
        rules.max_rolls = 2_000;
        let from = seed as u32 % (scenario.board().size() - 1) + 1;
        let impact = match scenario.board().jump_from(from) {
            Some(_) => Impact::new(scenario.board().clone(), rules, Edit::Remove),
            None => {
                Impact::new(scenario.board().clone(), rules, Edit::Add).starting_on(from..=from)
            }
        };
        let impact = impact.seed(seed).threads(1);
        let exact = changes(&impact);
        for (games, false_scans) in GAMES.into_iter().zip(&mut false_scans) {
            let mut has_false_order = false;
            for change in sampled(&impact, games) {
                let truth = row(&exact, &change).effect.as_str();
                match change.effect.as_str() {
                    "shorter" | "longer" => has_false_order |= change.effect != truth,
                    "unclear" | "capped" => {}
                    "stuck" => assert!(matches!(truth, "stuck" | "unwinnable")),
                    effect => assert_eq!(effect, truth, "{:?}: {change:?}", scenario.setup()),
                }
                seen.push(change.effect);
            }
            *false_scans += u64::from(has_false_order);
        }
    }
    assert!(false_scans.iter().all(|&count| count <= SCANS / 20), "{false_scans:?}");
    for effect in ["unwinnable", "mended", "shorter", "longer"] {
        assert!(seen.iter().filter(|seen| *seen == effect).count() >= 20, "{effect:?}");
    }
}

/// Chance has most room where no change has an effect: no token is ever below square 10.
#[test]
fn jumps_that_change_nothing_are_called_shorter_or_longer_in_one_scan_of_20_at_most() {
    let impact = impact(board(30, &[(28, 12)]), "--players 1 --positions 10", Edit::Add);
    let impact = impact.starting_on(1..=4).ending_on(5..=9);
    let has_claim = |&seed: &u64| {
        let scan = sampled(&impact.clone().seed(seed), 30);
        scan.iter().any(|change| change.effect != "unclear")
    };
    assert!((0..200).filter(has_claim).count() <= 10);
}
