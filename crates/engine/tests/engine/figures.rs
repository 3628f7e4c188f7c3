//! Simulated figures against values that come from elsewhere.

use ladders_engine::simulate::Part;
use ladders_engine::stats::{Mean, Share};
use ladders_engine::{Board, DiceSet, Roll, Scenario, Simulation, Tally};

use crate::support::figures::CASES;
use crate::support::{board, chi_square_fits, scenario};

fn play(scenario: &Scenario, games: u64) -> Tally {
    Simulation::new(games).run(scenario).unwrap()
}

fn first_seat_share(tally: &Tally) -> Option<Share> {
    Share::of(tally.wins[0], tally.finished)
}

#[test]
fn means_and_shares_are_within_four_and_a_half_standard_errors_of_exact() {
    for case in CASES {
        let tally = play(&case.scenario(), 1_000_000);
        assert_eq!(tally.capped, 0);
        let means = [
            ("turns_mean", tally.turns_mean()),
            ("rounds_mean", tally.rounds_mean()),
            ("rolls_mean", tally.rolls_mean()),
            ("stalls_mean", tally.stalls_mean()),
        ];
        for (name, mean) in means {
            let (Some(exact), mean) = (case.get(name), mean.unwrap()) else { continue };
            assert!(
                (mean.value - exact).abs() <= 4.5 * mean.se().unwrap(),
                "{name}, {case:?}: {mean:?}"
            );
        }
        for (name, share) in
            [("finish_share", tally.finish_share()), ("first_seat_share", first_seat_share(&tally))]
        {
            let (Some(exact), share) = (case.get(name), share.unwrap()) else { continue };
            let se = (exact * (1.0 - exact) / share.count as f64).sqrt();
            assert!((share.value - exact).abs() <= 4.5 * se, "{name}, {case:?}: {share:?}");
        }
    }
}

/// Whether the games of 1, 2, 3, … turns fit these chances.
fn fits(tally: &Tally, chance: impl Fn(i32) -> f64) -> bool {
    let histogram = &tally.turns_histogram;
    let observed: Vec<u64> =
        (1..=300).map(|t| histogram.count_up_to(t) - histogram.count_up_to(t - 1)).collect();
    let expected: Vec<f64> = (1..=300).map(|turns| chance(turns) * tally.games() as f64).collect();
    chi_square_fits(&observed, &expected)
}

#[test]
fn histograms_fit_distributions_worked_out_by_hand() {
    let tally =
        |size, jumps: &[(u32, u32)], flags| play(&scenario(board(size, jumps), flags), 2_000_000);
    let listed =
        |chances: &'static [f64]| move |t: i32| chances.get(t as usize - 1).copied().unwrap_or(0.0);

    // On two squares exactly one face wins from either square, whoever rolls.
    let geometric = |t: i32| (5.0_f64 / 6.0).powi(t - 1) / 6.0;
    assert!(fits(&tally(2, &[], "--players 1"), geometric));
    assert!(fits(&tally(2, &[], "--players 3"), geometric));
    assert!(fits(&tally(3, &[], "--players 1 --end bounce"), geometric));
    // A coin over four squares: 22; then 112, 12x and 21x; then 111x.
    assert!(fits(
        &tally(4, &[], "--players 1 --dice d2 --end finish"),
        listed(&[0.0, 0.25, 0.625, 0.125])
    ));
    // Two coins racing over two squares: the first wins with a 2, else the second may, else the
    // first.
    assert!(fits(&tally(2, &[], "--dice d2 --end finish"), listed(&[0.5, 0.25, 0.25])));
    // With a snake from 2 to 1 only a 2 from square 1 wins, and the first roll always rests on 1.
    let delayed = |t: i32| if t < 2 { 0.0 } else { 0.5_f64.powi(t - 1) };
    assert!(fits(&tally(3, &[(2, 1)], "--players 1 --dice d2"), delayed));
    // A 2 rolls again: 22 and 21 win in one turn, and after a 1 the second turn wins but for a 1.
    assert!(fits(
        &tally(3, &[], "--players 1 --dice d2 --end finish --again 2"),
        listed(&[0.5, 0.25, 0.25])
    ));

    let one_percent_off = |t: i32| 0.835_f64.powi(t - 1) * 0.165;
    assert!(!fits(&tally(2, &[], "--players 1"), one_percent_off));
}

#[test]
fn every_way_of_making_dice_gives_each_roll_its_chance() {
    let many_weights = format!("weights{}", ":0.3:1.7".repeat(20));
    for text in [
        "d2",
        "d6",
        "d20",
        "d255",
        "d257",
        "d10000",
        "3d4",
        "2d200",
        "faces:1:1:2:700",
        &many_weights,
    ] {
        let dice: DiceSet = text.parse().unwrap();
        let flags = format!("--players 64 --dice {text} --end finish --max-rolls 50000");
        let scenario = scenario(board(1_000_000, &[]), &flags);
        let games =
            (1..).flat_map(|game| ladders_engine::simulate::replay(&scenario, game, 1).unwrap());
        let rolls: Vec<Roll> = games.take(100_000).collect();
        let chances = dice.chances();
        let mut observed = vec![0; chances.len()];
        for roll in &rolls {
            observed[chances
                .binary_search_by_key(&(roll.total, roll.alike), |(r, _)| (r.total, r.alike))
                .unwrap()] += 1;
        }
        let expected: Vec<f64> =
            chances.iter().map(|(_, chance)| chance * rolls.len() as f64).collect();
        assert!(chi_square_fits(&observed, &expected), "{text}");
    }
}

#[test]
fn intervals_cover_the_exact_value_as_often_as_they_claim() {
    let (exact, bounce) =
        (scenario(Board::classic(), ""), scenario(Board::classic(), "--end bounce"));
    let (exact_mean, bounce_mean, first_seat) = (52.154_001_69, 55.520_294_558, 0.507_911_593_87);
    let bounce_first_seat = 0.506_981_803_78;
    let mut covered = [0; 4];
    for seed in 1..=1_000 {
        let simulation = Simulation::new(4_000).seed(seed).threads(1);
        let [a, b] = [&exact, &bounce].map(|scenario| simulation.run(scenario).unwrap());
        let means: [Mean; 2] = [&a, &b].map(|tally| tally.turns_mean().unwrap());
        let shares: [Share; 2] = [&a, &b].map(|tally| first_seat_share(tally).unwrap());
        let hits = [
            means[0].interval().unwrap().contains(exact_mean),
            means[1].difference_interval(means[0]).unwrap().contains(bounce_mean - exact_mean),
            shares[0].interval().contains(first_seat),
            shares[1].difference_interval(shares[0]).contains(bounce_first_seat - first_seat),
        ];
        covered.iter_mut().zip(hits).for_each(|(count, hit)| *count += u32::from(hit));
    }
    println!("covered in 1,000 seeds: {covered:?}");
    assert!(covered.iter().all(|count| (930..=970).contains(count)), "{covered:?}");
}

/// Newcombe, Statistics in Medicine 17 (1998), 857–872 and 873–890.
#[test]
fn share_intervals_match_the_published_examples() {
    let near = |value: f64, published: f64| (value - published).abs() < 5e-5;
    let interval = Share::of(81, 263).unwrap().interval();
    assert!(near(interval.low, 0.2553) && near(interval.high, 0.3662));
    let interval = Share::of(0, 20).unwrap().interval();
    assert!(interval.low == 0.0 && near(interval.high, 0.1611));
    let interval = Share::of(56, 70).unwrap().difference_interval(Share::of(48, 80).unwrap());
    assert!(near(interval.low, 0.0524) && near(interval.high, 0.3339));
}

#[test]
fn tallies_of_a_thousand_million_million_games_merge_and_keep_their_digits() {
    let scenario = scenario(board(2, &[]), "--players 1 --start 1 --dice weights:1:100000");
    let small = play(&scenario, 900);
    let mut large = small.clone();
    for _ in 0..40 {
        large.merge(&large.clone()).unwrap();
    }
    assert!(Part::new(0, large.clone()).is_consistent() && large.games() == 900 << 40);
    let (small, large) = (small.turns_mean().unwrap(), large.turns_mean().unwrap());
    assert_eq!(small.value, large.value);
    // Copies of a sample keep its spread; only the division by n − 1 changes.
    assert!((large.sd.unwrap() / small.sd.unwrap() - (899.0_f64 / 900.0).sqrt()).abs() < 1e-12);
}
