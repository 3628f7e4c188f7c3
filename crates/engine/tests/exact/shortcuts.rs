//! The solver's quick ways against its chain.

use ladders_engine::exact::{JumpTrials, Solution, Solver, longest_game, solve_both_ways};
use ladders_engine::markov::Work;
use ladders_engine::{Board, Jump, Rules, Scenario};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn random_scenario(rng: &mut Xoshiro256PlusPlus) -> Option<Scenario> {
    let size = rng.random_range(2..=70);
    let mut layout = Board::new(size, [(0, 0); 0]).ok()?.layout().clone();
    for from in 1..size {
        if rng.random_bool(0.15) {
            layout.jumps.push((from, rng.random_range(0..=size)).into());
        }
    }
    if rng.random_bool(0.1) {
        layout.goal = Some(size - 1);
    }
    let mut flags = String::new();
    for (flag, values) in [
        ("players", &["2", "3", "7"][..]),
        ("end", &["exact", "finish", "bounce", "safe-bounce", "wrap"]),
        ("dice", &["d6", "d2", "2d3", "d20", "faces:1:4:4", "weights:3:1:2"]),
        ("enter", &["any", "any", "1"]),
        ("start", &["0", "0", "1"]),
        ("chains", &["follow", "once"]),
    ] {
        flags += &format!("--{flag} {} ", values[rng.random_range(0..values.len())]);
    }
    Scenario::new(Board::from_layout(layout).ok()?, flags.parse().unwrap()).ok()
}

/// Every number of a solution, and a few that follow from its distribution.
fn figures(solution: &Solution) -> Vec<f64> {
    let Solution { turns_mean, turns_sd, rounds_mean, rolls_mean, stalls_mean, .. } = *solution;
    let means = [turns_mean, turns_sd, rounds_mean, rolls_mean, stalls_mean];
    let (turns, detail) = (solution.turns.as_ref().unwrap(), solution.detail.as_ref().unwrap());
    let lengths = [solution.turns_min, turns.mode(), turns.percentile(990), turns.percentile(250)];
    let mut figures = vec![solution.finish_share, solution.within_share.unwrap()];
    figures.extend(means.map(Option::unwrap));
    figures.extend(lengths.map(|turns| turns.unwrap() as f64));
    figures.extend([10, 100, 1_000, u64::MAX].map(|limit| turns.share_up_to(limit)));
    figures.extend(solution.seat_shares.iter().chain(&detail.rests).chain(&detail.jump_uses));
    figures
}

#[test]
fn following_by_square_gives_the_figures_of_the_chain() {
    let solver = Solver::new().stalls(false).detail(true).within(40);
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut compared = 0;
    for scenario in (0..1_000).filter_map(|_| random_scenario(rng)) {
        let Some([quick, slow]) = solve_both_ways(&solver, &scenario).unwrap() else {
            continue;
        };
        for (place, (quick, slow)) in figures(&quick).iter().zip(figures(&slow)).enumerate() {
            let is_near = (quick - slow).abs() <= 1e-11 * slow.max(1.0);
            assert!(is_near, "figure {place} is {quick}, not {slow}: {:?}", scenario.setup());
        }
        // No game outlasts 20 times the bound, but for a share of e^-19.
        let longest = longest_game(&scenario).unwrap();
        let turns = 20.0 * longest * f64::from(scenario.rules().players);
        assert!(slow.turns.unwrap().share_up_to(turns as u64) > 1.0 - 1e-8);
        compared += 1;
    }
    assert!(compared >= 300, "{compared}");
}

#[test]
fn a_tried_jump_gives_the_figures_of_the_board_that_has_it() {
    let jumps = [Jump::new(3, 12), Jump::new(19, 5)];
    for flags in ["", "--end bounce --start 1", "--end finish --enter 6", "--dice 2d3"] {
        let rules: Rules = format!("--players 1 {flags}").parse().unwrap();
        let board = Board::new(20, jumps).unwrap();
        let lone = JumpTrials::new(board, &rules, rules.start, &mut Work::up_to(u64::MAX)).unwrap();
        let mut tried = 0;
        for from in [7, 17] {
            for (to, [mean, sd]) in lone.try_jumps(from) {
                if ![3, 19, from].contains(&to) {
                    let board = Board::new(20, jumps.into_iter().chain([Jump::new(from, to)]));
                    let scenario = Scenario::new(board.unwrap(), rules.clone()).unwrap();
                    let solved = Solver::new().solve(&scenario).unwrap();
                    assert!((mean - solved.turns_mean.unwrap()).abs() < 1e-10, "{flags}");
                    assert!((sd - solved.turns_sd.unwrap()).abs() < 1e-10, "{flags}");
                    tried += 1;
                }
            }
        }
        assert_eq!(tried, 34, "{flags}");
    }
}
