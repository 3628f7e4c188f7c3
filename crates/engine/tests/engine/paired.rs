//! Paired games: the same throws under other boards and rules.

use std::ops::ControlFlow;

use ladders_engine::simulate::{Pair, Part, Plan, PlayGrid, Shard, SimulateError, replay_paired};
use ladders_engine::stats::PairedMeasure;
use ladders_engine::tally::{PairTally, Within};
use ladders_engine::{
    Board, Capture, FixedDice, Game, Outcome, Scenario, Setup, Simulation, Tally, Throw, exact,
};
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::detail::detail_of;
use super::kernels::{check_tally, kernels, records, with_cap};
use crate::support::{board, builtin, random_scenario, rng, scenario};

fn paired(games: u64) -> Simulation {
    let mut plan = Plan::new(games);
    plan.paired = true;
    Simulation::from_plan(plan)
}

fn against_first(scenarios: usize) -> Vec<Pair> {
    (1..scenarios).map(|scenario| Pair { scenario, baseline: 0, within: None }).collect()
}

fn play_on(simulation: &Simulation, grid: &[Scenario], mut parts: Vec<Part>) -> Vec<Part> {
    let setups: Vec<Setup> = grid.iter().map(|scenario| scenario.setup().clone()).collect();
    simulation.run_grid(&setups, &mut parts, |_| ControlFlow::Continue(())).unwrap();
    assert!(parts.iter().all(Part::is_consistent));
    parts
}

fn play(simulation: &Simulation, grid: &[Scenario]) -> Vec<Tally> {
    play_on(simulation, grid, Vec::new()).into_iter().map(Part::into_tally).collect()
}

fn end_rules() -> [Scenario; 3] {
    ["", "--end finish", "--end bounce"].map(|flags| scenario(Board::classic(), flags))
}

/// Random boards and rules that share their `--dice`. Every other one has the first one's players.
fn random_grid(
    rng: &mut Xoshiro256PlusPlus,
    scenarios: usize,
    size: u32,
    cap: u64,
) -> Vec<Scenario> {
    let mut grid = vec![with_cap(&random_scenario(rng, size, 4), cap)];
    while grid.len() < scenarios {
        let drawn = random_scenario(rng, size, 4);
        let mut rules = drawn.rules().clone();
        (rules.dice, rules.max_rolls) = (grid[0].rules().dice.clone(), cap);
        if grid.len() % 2 == 1 {
            (rules.players, rules.again) = (grid[0].rules().players, grid[0].rules().again.clone());
        }
        grid.extend(Scenario::new(drawn.board().clone(), rules));
    }
    grid
}

fn replayed(scenario: &Scenario, seed: u64, game: u64) -> Game {
    let throws = replay_paired(scenario, seed, game).unwrap();
    Game::rebuild(scenario, throws, FixedDice::new([1]).unwrap()).unwrap()
}

/// From a solver written independently of this crate, which follows both games at once. Each row
/// has the shares in which the winner changes and which are shorter and longer, and the mean and
/// deviation of the difference in turns.
#[test]
fn shares_and_deviations_are_those_of_the_independent_solver() {
    let classic = |flags| scenario(Board::classic(), flags);
    let jumps = Board::classic().jumps().to_vec();
    let without_98 = Board::new(100, jumps.into_iter().filter(|jump| jump.from != 98)).unwrap();
    let small = |flags| scenario(builtin("small-30"), flags);
    #[rustfmt::skip]
    let cases = [
        (classic("--players 1"), classic("--players 1 --end finish"), [0.0, 0.3733889, 0.0, -3.39018389, 9.3607523]),
        (classic(""), classic("--end finish"), [0.0732446007, 0.366001451, 0.0, -4.72597628, 11.0159312]),
        (classic(""), classic("--end bounce"), [0.109252286, 0.109065367, 0.181822022, 3.36629287, 18.2244137]),
        (classic("--players 4"), classic("--players 4 --end finish"), [0.135251309, 0.357641009, 0.0, -6.74232603, 14.2746088]),
        (classic("--players 4"), classic("--players 4 --end wrap"), [0.207168995, 0.00545985886, 0.244437465, 12.0923458, 31.4816904]),
        (classic(""), scenario(without_98, ""), [0.0707744487, 0.142797094, 0.0223826219, -3.25930306, 12.5860052]),
        (small(""), small("--enter 6"), [0.431467655, 0.178688134, 0.60919173, 8.72713622, 15.537741]),
    ];
    let games = 500_000;
    for (baseline, changed, [winner_changed, shorter, longer, mean, sd]) in cases {
        let grid = [baseline, changed];
        let pair = play(&paired(games).pairs(against_first(2)), &grid)[1].pairs[0].clone();
        let (what, n) = (format!("{:?}: {pair:?}", grid[1].setup()), games as f64);
        assert_eq!(pair.finished, games);
        for (count, share) in [
            (pair.winner_changed.unwrap(), winner_changed),
            (pair.shorter, shorter),
            (pair.longer, longer),
            (games - pair.shorter - pair.longer, 1.0 - shorter - longer),
        ] {
            let se: f64 = f64::sqrt(share * (1.0 - share) / n);
            assert!((count as f64 / n - share).abs() <= 4.5 * se, "{what}");
        }
        let found = pair.turns_difference().unwrap();
        assert!((found.value - mean).abs() <= 4.5 * sd / n.sqrt(), "{what}");

        // The standard error of a deviation needs the fourth moment, which some records give.
        let [theirs, ours] = grid.map(|scenario| records(&scenario, &paired(50_000)));
        let centred = ours.iter().zip(&theirs).map(|(a, b)| a.turns as f64 - b.turns as f64 - mean);
        let fourth = centred.map(|difference| difference.powi(4)).sum::<f64>() / 50_000.0;
        let se = ((fourth - sd.powi(4)) / n).sqrt() / (2.0 * sd);
        assert!((found.sd.unwrap() - sd).abs() <= 4.5 * se, "{what}");
    }
}

/// The throws of a game by their rows: none where a turn passed without one.
fn rows_of(game: &Game) -> Vec<Option<(Throw, bool)>> {
    let (mut rows, mut turn) = (Vec::new(), 0);
    for played in game.moves() {
        rows.extend((turn + 1..played.turn).map(|_| None));
        rows.push(Some((played.throw(), played.other_dice)));
        turn = played.turn;
    }
    rows
}

#[test]
fn a_game_has_the_same_throws_in_any_two_scenarios_with_the_same_dice() {
    let (mut rng, mut compared) = (rng(220), [0, 0]);
    for _ in 0..1_500 {
        let grid = random_grid(&mut rng, 2, 60, 150);
        let (seed, game) = (rng.random(), rng.random_range(1..1_000_000_000_000));
        let [ours, theirs] = [0, 1].map(|side| rows_of(&replayed(&grid[side], seed, game)));
        let same_other_dice = grid[0].rules().other_dice == grid[1].rules().other_dice;
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            let (Some((a, a_is_other)), Some((b, b_is_other))) = (ours, theirs) else { continue };
            if a_is_other == b_is_other && (!a_is_other || same_other_dice) {
                assert_eq!(a.roll, b.roll, "{:?} and {:?}", grid[0].setup(), grid[1].setup());
                compared[usize::from(a_is_other)] += 1;
            }
        }
    }
    assert!(compared[0] > 10_000 && compared[1] > 10, "{compared:?}");
}

#[test]
fn a_jump_that_is_taken_at_one_chance_is_taken_at_a_higher_one() {
    // Every first roll lands on the ladder.
    let takes = |flags: &str| -> Vec<bool> {
        let game = scenario(board(3, &[(1, 3)]), &format!("--dice d1 --players 1 {flags}"));
        (1..=600).map(|number| replay_paired(&game, 1, number).unwrap()[0].takes_jump).collect()
    };
    let seldom = takes("--ladder-chance 1/3");
    let often = takes("--ladder-chance 2/3 --other-dice d2 --other-dice-from 2");
    assert!(seldom.iter().zip(&often).all(|(seldom, often)| often >= seldom));
    let count = |takes: &[bool]| takes.iter().filter(|&&takes| takes).count();
    assert!((150..250).contains(&count(&seldom)) && (350..450).contains(&count(&often)));
}

/// Holds a pair's tally to the same games, replayed one by one.
fn check_pair(pair: &PairTally, setups: [&Setup; 2], ours: &[Game], theirs: &[Game]) {
    let what = format!("{:?} against {:?}", setups[0], setups[1]);
    let is_finished = |game: &Game| game.outcome() == Some(Outcome::Finished);
    let all = || ours.iter().zip(theirs);
    let both = || all().filter(|(a, b)| is_finished(a) && is_finished(b));
    let rolls = |game: &Game| game.moves().len() as u64;
    assert_eq!((pair.games, pair.finished), (ours.len() as u64, both().count() as u64), "{what}");
    assert_eq!(pair.shorter, both().filter(|(a, b)| rolls(a) < rolls(b)).count() as u64, "{what}");
    assert_eq!(pair.longer, both().filter(|(a, b)| rolls(a) > rolls(b)).count() as u64, "{what}");

    let (our_rules, their_rules) = (setups[0].rules(), setups[1].rules());
    let changes =
        |(a, b): (&Game, &Game)| is_finished(a) && is_finished(b) && a.winner() != b.winner();
    if let Some(changed) = pair.winner_changed {
        assert_eq!(our_rules.players, their_rules.players);
        assert_eq!(changed, all().filter(|&games| changes(games)).count() as u64, "{what}");
        assert_eq!(pair.example_game, all().position(changes).map(|index| index as u64 + 1));
    } else {
        assert!(our_rules.players != their_rules.players || our_rules.again != their_rules.again);
        assert_eq!(pair.example_game, None);
    }

    // The sums are read as a stored run has them.
    let stored = serde_json::to_value(pair).unwrap();
    let check = |name: &str, differences: Vec<i64>| {
        let squares: i64 = differences.iter().map(|difference| difference * difference).sum();
        let wanted =
            serde_json::json!({ "sum": differences.iter().sum::<i64>(), "squares": squares });
        assert_eq!(stored[name], wanted, "{name} of {what}");
    };
    let of_finished = |measure: &dyn Fn(&Game) -> u64| {
        both().map(|(a, b)| measure(a) as i64 - measure(b) as i64).collect()
    };
    check("turns", of_finished(&Game::turns));
    check("rounds", of_finished(&|game| game.turns().div_ceil(game.positions().len() as u64)));
    check("rolls", of_finished(&rolls));
    check("stalls", of_finished(&|game| game.position().stalls()));
    check("first_seat", of_finished(&|game| (game.winner() == Some(1)).into()));
    check(
        "finish",
        all().map(|(a, b)| i64::from(is_finished(a)) - i64::from(is_finished(b))).collect(),
    );
    let [our_limit, their_limit] = pair.within.unwrap();
    let in_time = |game: &Game, limit| match limit {
        Within::Turns(most) => i64::from(is_finished(game) && game.turns() <= most),
        Within::Rolls(most) => i64::from(is_finished(game) && rolls(game) <= most),
    };
    check("in_time", all().map(|(a, b)| in_time(a, our_limit) - in_time(b, their_limit)).collect());
}

#[test]
fn every_kernel_counts_what_the_games_give_when_they_are_replayed() {
    let (mut rng, mut seen, mut changed) = (rng(221), Tally::default(), 0);
    for case in 0..90 {
        let size = [12, 110, 700][case % 3];
        let cap = [rng.random_range(1..70), 700, rng.random_range(200..300), 1_500][case % 4];
        let grid = random_grid(&mut rng, 3, size, cap);
        let (seed, games) = (rng.random(), if case % 5 == 0 { 300 } else { 30 });
        let within = Some([Within::Turns(rng.random_range(1..400)), Within::Rolls(30)]);
        let pairs = [(1, 0), (2, 0), (0, 2)].map(|(scenario, baseline)| Pair {
            scenario,
            baseline,
            within,
        });
        let simulation = paired(games).seed(seed).pairs(pairs.into()).threads(1);
        let replays: Vec<Vec<Game>> = (grid.iter())
            .map(|scenario| (1..=games).map(|game| replayed(scenario, seed, game)).collect())
            .collect();

        let mut tallies = play(&simulation, &grid);
        for (place, tally) in tallies.iter().enumerate() {
            let records = records(&grid[place], &simulation);
            check_tally(tally, &records, grid[place].rules());
            for (record, game) in records.iter().zip(&replays[place]) {
                let found = (Some(record.outcome), record.turns, record.rolls, record.stalls);
                let wanted = (
                    game.outcome(),
                    game.turns(),
                    game.moves().len() as u64,
                    game.position().stalls(),
                );
                assert_eq!(found, wanted, "{:?}", grid[place].setup());
            }
            assert_eq!(tally.pairs.len(), 1);
            let baseline = tally.pairs[0].baseline;
            let setups = [grid[place].setup(), grid[baseline].setup()];
            check_pair(&tally.pairs[0], setups, &replays[place], &replays[baseline]);
            changed += tally.pairs[0].winner_changed.unwrap_or(0);
            seen.merge(tally).unwrap();
        }
        for kernel in kernels() {
            assert_eq!(play(&simulation.clone().kernel(kernel), &grid), tallies, "{kernel}");
        }
        for ((tally, scenario), games) in tallies.iter_mut().zip(&grid).zip(&replays) {
            tally.detail = Some(detail_of(scenario, games.iter().map(Game::throws)));
        }
        for kernel in kernels() {
            let with_detail = simulation.clone().kernel(kernel).detail(true);
            assert_eq!(play(&with_detail, &grid), tallies, "{kernel} with detail");
        }
    }
    assert!(seen.finished > 5_000 && seen.stuck > 500 && seen.capped > 500 && changed > 300);
    assert!(seen.longest.unwrap().turns > 500);
}

#[test]
fn threads_shards_resuming_and_the_rest_of_the_grid_change_no_count() {
    let mut rng = rng(222);
    // The larger grid has more scenarios than are played side by side.
    for (scenarios, games, detail) in [(3, 70_001, false), (4, 9_000, true), (40, 8_300, false)] {
        let mut grid = random_grid(&mut rng, scenarios, 30, 100);
        grid.push(scenario(Board::classic(), "--dice d7"));
        let of = |games| paired(games).pairs(against_first(grid.len())).detail(detail);
        let whole = play_on(&of(games).threads(1), &grid, Vec::new());
        assert!(whole[1].tally().pair(0).is_some() && whole[scenarios].tally().pairs.is_empty());
        assert_eq!(play_on(&of(games).threads(3), &grid, Vec::new()), whole);

        let mut merged = vec![Part::default(); grid.len()];
        for index in 1..=3 {
            let shard = play_on(&of(games).shard(Shard::new(index, 3).unwrap()), &grid, Vec::new());
            merged.iter_mut().zip(&shard).for_each(|(all, more)| all.join(more).unwrap());
        }
        assert_eq!(merged, whole);

        // A run that was stopped leaves its scenarios at different games.
        let mut begun = play_on(&of(777), &grid, Vec::new());
        begun[2] = play_on(&of(4_100), &grid, Vec::new()).remove(2);
        begun[0] = Part::default();
        assert_eq!(play_on(&of(games), &grid, begun), whole);

        let alone = paired(games).detail(detail).run(&grid[2]).unwrap();
        assert_eq!(Tally { pairs: Vec::new(), ..whole[2].tally().clone() }, alone);
    }
}

#[test]
fn games_that_were_counted_against_other_baselines_are_not_added_to() {
    let setups = end_rules().map(|scenario| scenario.setup().clone());
    let run = |simulation: Simulation, parts: &mut Vec<Part>| {
        simulation.run_grid(&setups, parts, |_| ControlFlow::Continue(())).map(drop)
    };
    let mut parts = play_on(&paired(100).pairs(against_first(2)), &end_rules(), Vec::new());
    assert_eq!(
        run(paired(200).pairs(against_first(3)), &mut parts),
        Err(SimulateError::PartsDoNotFit)
    );
    assert_eq!(run(paired(200).pairs(against_first(4)), &mut Vec::new()), Err(SimulateError::Pair));
}

#[test]
fn each_paired_scenario_agrees_with_the_solver() {
    let (mut rng, mut checked) = (rng(223), 0);
    for _ in 0..60 {
        let grid = random_grid(&mut rng, 3, 14, 3_000);
        for (tally, scenario) in play(&paired(10_000).seed(rng.random()), &grid).iter().zip(&grid) {
            if tally.capped > 0
                || scenario.rules().capture != Capture::No && scenario.rules().players > 2
            {
                continue;
            }
            let solved = exact::Solver::new().means_only().solve(scenario).unwrap();
            let (share, what) = (solved.finish_share, format!("{:?}", scenario.setup()));
            let se = (share * (1.0 - share).max(0.0) / 1e4).sqrt();
            assert!((tally.finished as f64 / 1e4 - share).abs() <= 4.5 * se + 2e-4, "{what}");
            if tally.finished >= 1_000 {
                let se = solved.turns_sd.unwrap() / (tally.finished as f64).sqrt();
                let miss = tally.turns_mean().unwrap().value - solved.turns_mean.unwrap();
                assert!(miss.abs() <= 4.5 * se + 1e-9, "{what}");
                checked += 1;
            }
        }
    }
    assert!(checked > 90, "{checked}");
}

#[test]
fn a_precision_stops_all_scenarios_together_once_every_difference_has_it() {
    let of = |games| paired(games).pairs(against_first(3)).precision(0.1);
    let parts = play_on(&of(1_000_000_000), &end_rules(), Vec::new());
    let games = parts[0].tally().games();
    // The deviation of bounce minus exact is 18.22, so that takes (1.96 × 18.22 ÷ 0.1)² games.
    assert!((120_000..150_000).contains(&games), "{games}");
    for tally in parts[1..].iter().map(Part::tally) {
        assert_eq!(tally.games(), games);
        assert!(tally.pairs[0].interval(PairedMeasure::Turns).unwrap().margin() <= 0.1);
    }
    let begun = play_on(&of(50_001), &end_rules(), Vec::new());
    assert_eq!(begun[2].tally().games(), 50_001);
    assert_eq!(play_on(&of(1_000_000_000).threads(3), &end_rules(), begun), parts);
    assert_eq!(play_on(&of(1_000_000_000), &end_rules(), parts.clone()), parts);
}

#[test]
fn the_intervals_of_differences_hold_the_exact_ones_about_19_times_in_20() {
    let grid = [scenario(Board::classic(), ""), scenario(Board::classic(), "--end finish")];
    let [theirs, ours] =
        grid.each_ref().map(|game| exact::Solver::new().within(40).solve(game).unwrap());
    let exact = [
        (PairedMeasure::Turns, ours.turns_mean.unwrap() - theirs.turns_mean.unwrap()),
        (PairedMeasure::Rounds, ours.rounds_mean.unwrap() - theirs.rounds_mean.unwrap()),
        (PairedMeasure::Stalls, ours.stalls_mean.unwrap() - theirs.stalls_mean.unwrap()),
        (PairedMeasure::FirstSeat, ours.seat_shares[0] - theirs.seat_shares[0]),
        (PairedMeasure::Within, ours.within_share.unwrap() - theirs.within_share.unwrap()),
    ];
    let pair = Pair { scenario: 1, baseline: 0, within: Some([Within::Turns(40); 2]) };
    let of_seed = |seed| play(&paired(2_000).seed(seed).pairs(vec![pair]).threads(1), &grid);
    let pairs: Vec<PairTally> = (0..400).map(|seed| of_seed(seed)[1].pairs[0].clone()).collect();
    for (measure, exact) in exact {
        let held = pairs.iter().filter(|pair| pair.interval(measure).unwrap().contains(exact));
        let held = held.count();
        assert!((362..=395).contains(&held), "{measure:?}: {held} of 400");
    }
}

/// These values are the definition of the paired stream: if one changes, mend the code. They come
/// from a separate program that follows `docs/kernel.md`.
#[test]
fn a_seed_keeps_its_paired_throws() {
    let long_way = |flags: &str| scenario(board(10_000, &[]), flags);
    for (flags, game, first_row, totals) in PINNED {
        let throws = replay_paired(&long_way(flags), 2026, game).unwrap();
        let found: Vec<u32> =
            throws[first_row..][..8].iter().map(|throw| throw.roll.total).collect();
        assert_eq!(found, totals, "{flags}");
    }
}

const PINNED: [(&str, u64, usize, [u32; 8]); 4] = [
    ("", 1, 0, [1, 4, 2, 2, 4, 1, 4, 1]),
    ("--players 3", 1_000_000_000_000, 44, [1, 5, 4, 6, 6, 3, 4, 5]),
    ("--dice 2d6", 300, 20, [6, 10, 11, 12, 6, 8, 7, 7]),
    ("--other-dice d4 --other-dice-from 0", 77_777, 20, [2, 3, 2, 4, 4, 1, 3, 4]),
];

/// The same for each other way to make dice and chances, by the turns of 5,000 games on `classic`.
#[test]
fn a_seed_keeps_its_paired_numbers_on_every_kernel() {
    let pinned = [
        ("", 264_201),
        ("--dice d300 --end finish", 7_241),
        ("--dice faces:0:1:1:2:3:5:8", 301_250),
        ("--dice weights:1:1:1:1:1:1.001", 261_070),
        ("--ladder-chance 1/3 --snake-chance 0.9", 414_336),
    ];
    for kernel in kernels() {
        let found = pinned.map(|(flags, _)| {
            let tally =
                paired(5_000).seed(2026).kernel(kernel).run(&scenario(Board::classic(), flags));
            (flags, tally.unwrap().turns.sum)
        });
        assert_eq!(found, pinned, "{kernel}");
    }
}
