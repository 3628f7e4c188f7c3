//! Simulated games fit the solved distributions, over random boards and all rules.

use ladders_engine::exact::{Distribution, Solution, Solver, solve_if_cheap};
use ladders_engine::tally::Histogram;
use ladders_engine::{Scenario, Simulation, Tally};

use crate::support::{chi_square_fits, random_scenario, rng};

const RUNS: u64 = 20;
const GAMES_A_RUN: u64 = 1000;

/// `rest` is one more cell: its count and its share.
pub fn fits(seen: &Histogram, solved: &Distribution, rest: (u64, f64)) -> bool {
    let last = solved.rows().last().unwrap().0;
    let (mut counts, mut shares) = (vec![0; last as usize + 2], vec![0.0; last as usize + 2]);
    seen.rows().iter().for_each(|&(value, games)| counts[value.min(last + 1) as usize] += games);
    solved.rows().for_each(|(value, share)| shares[value as usize] = share);
    shares[last as usize + 1] = solved.beyond();
    counts.insert(0, rest.0);
    shares.insert(0, rest.1);
    shares_fit(&counts, &shares)
}

fn shares_fit(counts: &[u64], shares: &[f64]) -> bool {
    let games = counts.iter().sum::<u64>() as f64;
    chi_square_fits(counts, &shares.iter().map(|share| share * games).collect::<Vec<_>>())
}

/// The spread between the runs gives the error; a few events more or less are always allowed.
fn mean_fits(runs: &[Tally], solved: f64, count: impl Fn(&Tally) -> u128) -> bool {
    let excess = runs.iter().map(|run| count(run) as f64 - solved * run.finished as f64);
    let (sum, n) = (excess.clone().sum::<f64>(), runs.len() as f64);
    let variance = excess.map(|excess| (excess - sum / n).powi(2)).sum::<f64>() / (n - 1.0);
    sum.abs() <= 7.0 * (n * variance).sqrt() + 12.0
}

pub fn assert_simulation_fits(scenario: &Scenario, solution: &Solution) {
    let what = format!("{:?}", scenario.setup());
    let simulation = Simulation::new(GAMES_A_RUN).detail(true).threads(1);
    let run = |seed| simulation.clone().seed(seed).run(scenario).unwrap();
    let runs: Vec<Tally> = (1..=RUNS).map(run).collect();
    let mut all = Tally::default();
    runs.iter().for_each(|run| all.merge(run).unwrap());

    let unfinished = (all.stuck + all.capped, solution.stuck_share);
    assert!(fits(&all.turns_histogram, solution.turns.as_ref().unwrap(), unfinished), "{what}");
    assert!(fits(&all.stalls_histogram, solution.stalls.as_ref().unwrap(), (0, 0.0)), "{what}");
    assert!(shares_fit(&all.wins, &solution.seat_shares), "{what}");
    assert!(mean_fits(&runs, solution.rolls_mean.unwrap(), |run| run.rolls.sum), "{what}");
    assert!(mean_fits(&runs, solution.stalls_mean.unwrap(), |run| run.stalls.sum), "{what}");
    let detail = solution.detail.as_ref().unwrap();
    for (square, &rests) in detail.rests.iter().enumerate() {
        let count = |run: &Tally| run.detail.as_ref().unwrap().rests[square];
        assert!(mean_fits(&runs, rests, count), "rests on {square} of {what}");
    }
    for (jump, &uses) in detail.jump_uses.iter().enumerate() {
        let count = |run: &Tally| run.detail.as_ref().unwrap().jump_uses[jump];
        assert!(mean_fits(&runs, uses, count), "uses of jump {jump} of {what}");
    }
}

#[test]
fn histograms_seats_squares_and_jumps_fit() {
    let rng = &mut rng(4);
    let mut tested = 0;
    while tested < 100 {
        let (size, players) = [(40, 2), (12, 3), (60, 8)][tested % 3];
        let scenario = random_scenario(rng, size, players);
        let Some(means) = solve_if_cheap(
            &Solver::new().means_only(),
            &scenario,
            3_000_000,
            &ladders_engine::progress::Monitor::new(),
        ) else {
            continue;
        };
        let Some(rolls) = means.rolls_mean.filter(|&r| r < 150.0 && means.finish_share > 0.05)
        else {
            continue;
        };
        // Hopeless games that are not seen to be stuck go on to the cap.
        let mut rules = scenario.rules().clone();
        rules.max_rolls = 50 * rolls as u64 + 500;
        let scenario = Scenario::new(scenario.board().clone(), rules).unwrap();
        let solution = Solver::new().detail(true).solve(&scenario).unwrap();
        assert_eq!(
            (solution.turns_mean, solution.rolls_mean),
            (means.turns_mean, means.rolls_mean)
        );
        assert_simulation_fits(&scenario, &solution);
        tested += 1;
    }
}
