//! Every kernel against the scalar one, and the scalar one against `Position`.

use std::io::{Write, stderr};
use std::ops::ControlFlow;
use std::sync::Once;

use ladders_engine::board::Layout;
use ladders_engine::simulate::{
    GameRecord, Kernel, Part, PlayGrid, play_plainly, replay, replay_throws,
};
use ladders_engine::{
    Board, EndRule, Outcome, Position, Rules, Scenario, Simulation, Square, Tally,
};
use rand::RngExt;

use super::detail::detail_of_replays;
use crate::support::{board, random_scenario, rng, scenario};

/// The kernels of this CPU. Those that it lacks are named, once.
pub fn kernels() -> Vec<Kernel> {
    static TOLD: Once = Once::new();
    let available = Kernel::available();
    TOLD.call_once(|| {
        for kernel in [Kernel::Avx512, Kernel::Avx2, Kernel::Neon] {
            if !available.contains(&kernel) {
                #[allow(
                    clippy::explicit_write,
                    reason = "`eprintln!` is hidden in a test that passes"
                )]
                writeln!(stderr(), "skipping the {kernel} kernel, which this CPU lacks").unwrap();
            }
        }
    });
    available
}

/// The tally on which all kernels agree. Each must really have run.
pub fn agreed_tally(scenario: &Scenario, simulation: &Simulation) -> Tally {
    let mut tallies = kernels().into_iter().map(|kernel| {
        let mut parts = Vec::new();
        let simulation = simulation.clone().kernel(kernel).threads(1);
        let setups = [scenario.setup().clone()];
        let ran = simulation.run_grid(&setups, &mut parts, |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(ran, [kernel], "{:?}", scenario.setup());
        (kernel, parts.remove(0).into_tally())
    });
    let (_, scalar) = tallies.next_back().unwrap();
    for (kernel, tally) in tallies {
        assert_eq!(tally, scalar, "{kernel} on {:?}", scenario.setup());
    }
    assert!(Part::new(0, scalar.clone()).is_consistent());
    assert_eq!(scalar.games(), simulation.plan().games);
    scalar
}

pub fn with_cap(scenario: &Scenario, max_rolls: u64) -> Scenario {
    let mut rules = scenario.rules().clone();
    rules.max_rolls = max_rolls;
    Scenario::new(scenario.board().clone(), rules).unwrap()
}

pub fn records(scenario: &Scenario, simulation: &Simulation) -> Vec<GameRecord> {
    let mut records = Vec::new();
    let keep = |more: &[GameRecord]| {
        records.extend_from_slice(more);
        ControlFlow::Continue(())
    };
    simulation.each_game(scenario, 0..simulation.plan().games, keep).unwrap();
    records
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_kernels_of_this_cpu_are_found() {
    let has = |kernel| Kernel::available().contains(&kernel);
    assert_eq!(
        has(Kernel::Avx2),
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
    );
    let ice_lake = is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("gfni");
    assert_eq!(has(Kernel::Avx512), ice_lake);
}

#[cfg(target_arch = "aarch64")]
#[test]
fn the_kernels_of_this_cpu_are_found() {
    assert_eq!(Kernel::available(), [Kernel::Neon, Kernel::Scalar]);
}

#[test]
fn all_kernels_agree_on_random_boards_and_rules() {
    let mut rng = rng(1);
    let mut seen = Tally::default();
    for case in 0..900 {
        let (size, players) = [(12, 4), (125, 4), (260, 9), (700, 3), (110, 64)][case % 5];
        let cap = [rng.random_range(1..40), rng.random_range(200..600), 2_000][case % 3];
        let scenario = with_cap(&random_scenario(&mut rng, size, players), cap);
        let simulation =
            Simulation::new(rng.random_range(1..1_500)).seed(rng.random()).detail(case % 2 == 0);
        let tally = agreed_tally(&scenario, &simulation);
        let records = records(&scenario, &simulation);
        check_tally(&tally, &records, scenario.rules());
        check_replays(&scenario, &simulation, &records[records.len().saturating_sub(3)..]);
        seen.merge(&tally).unwrap();
    }
    assert!(seen.finished > 100_000 && seen.stuck > 10_000 && seen.capped > 10_000);
}

#[test]
fn the_kernel_plays_the_games_of_the_plain_algorithm() {
    for flags in [
        "--players 3",
        "--dice 2d6 --again doubles",
        "--capture yes --max-rolls 40",
        "--players 3 --finishers 2 --snake-chance 1/3 --other-dice d4 --other-dice-from 60",
    ] {
        let scenario = scenario(Board::classic(), flags);
        let records = records(&scenario, &Simulation::new(2_000).seed(1));
        let plain = play_plainly(&scenario, 1, 2_000);
        assert_eq!(plain.len(), records.len());
        for (game, record) in plain.iter().zip(records) {
            assert_eq!(
                (game.outcome(&scenario), game.turns(), game.rolls(), game.stalls()),
                (Some(record.outcome), record.turns, record.rolls, record.stalls),
                "{flags}, game {}",
                record.game
            );
        }
    }
}

/// Each count of games lies within one batch. The larger takes over 100 more bursts, and may only
/// lengthen a few lists of the tally.
#[test]
fn no_game_and_no_burst_allocates() {
    for (board, flags, few, many) in [
        (Board::classic(), "--players 4", 2_000, 16_000),
        (
            Board::classic(),
            "--dice 2d6 --again doubles --capture yes --max-rolls 100",
            2_000,
            16_000,
        ),
        (board(2_000, &[(5, 2)]), "--dice weights:1:2.001 --enter 2", 256, 2_000),
        (board(70_000, &[(5, 2)]), "--dice d2 --players 1", 256, 600),
    ] {
        let scenario = scenario(board, flags);
        for kernel in kernels() {
            let allocations = |games| {
                let simulation = Simulation::new(games).detail(true).kernel(kernel).threads(1);
                let play = || assert_eq!(simulation.run(&scenario).unwrap().games(), games);
                allocation_counter::measure(play).count_total
            };
            let (of_few, of_many) = (allocations(few), allocations(many));
            assert!(of_many <= of_few + 8, "{flags} on {kernel}: {of_few}, then {of_many}");
        }
    }
}

/// Holds a few games of every kernel, with and without detail, to the same games replayed.
pub fn check_against_replays(scenario: &Scenario, games: u64) -> Tally {
    let simulation = Simulation::new(games);
    let (records, mut tally) =
        (records(scenario, &simulation), agreed_tally(scenario, &simulation));
    check_tally(&tally, &records, scenario.rules());
    check_replays(scenario, &simulation, &records);
    tally.detail = Some(detail_of_replays(scenario, games));
    assert_eq!(agreed_tally(scenario, &simulation.detail(true)), tally, "{:?}", scenario.setup());
    tally
}

#[test]
fn all_kernels_agree_at_each_table_size_where_the_code_changes() {
    let d6 = [122, 123, 250, 251, 4_090, 4_091, 65_530, 65_531].map(|size| (size, "d6"));
    for (size, dice) in d6.into_iter().chain([254, 255, 65_534, 65_535].map(|size| (size, "d1"))) {
        let layout = board(size, &[(3, size - 30), (size - 2, size - 20), (size - 9, size - 1)]);
        for rules in ["exact", "finish", "bounce", "exact --again 6 --enter 1 --capture yes"] {
            let flags =
                format!("--dice {dice} --end {rules} --positions {}:0 --max-rolls 200", size - 50);
            let scenario = scenario(layout.clone(), &flags);
            assert!(check_against_replays(&scenario, 8).finished > 0, "{size} {flags}");
            agreed_tally(&scenario, &Simulation::new(2_000).detail(true));
        }
    }
}

#[test]
fn every_rule_is_played_alike_in_lanes_of_every_width() {
    for size in [90, 240, 900, 5_000, 70_000] {
        let near = |below: u32| size - below;
        let jumps = [(3, near(50)), (near(40), near(10)), (near(5), near(60)), (near(2), 0)];
        let plain = Layout::new(size, jumps);
        let [mut misses, mut agains, mut goal] = [(); 3].map(|()| plain.clone());
        misses.miss_turns = vec![(near(10), 9), (near(20), 1), (near(30), 2)];
        agains.roll_again = vec![near(10), near(20), near(33)];
        goal.goal = Some(near(12));
        let alone = [
            "--again 6",
            "--again 6 --capture yes",
            "--capture yes",
            "--enter 3",
            "--again 1or6 --again-on-stay no --again-limit 2 --again-penalty undo --end bounce",
            "--again 6 --again-limit 2 --again-penalty home",
            "--again 1or6 --again-limit 2 --again-penalty miss --capture yes",
            "--dice 2d6 --again doubles",
            "--dice faces:0:3:4 --capture swap",
            "--end wrap",
            "--end safe-bounce",
            "--again-on-ladder yes",
            "--finishers 2",
            "--ladder-chance 0.5 --snake-chance 0.123456789 --end bounce",
            "--shields 1:0:2",
        ];
        let all = format!(
            "--again max --finishers 2 --shields 1 --snake-chance 2/3 --capture swap \
             --other-dice d3 --other-dice-from {}",
            near(15)
        );
        let boards = [&misses, &agains, &goal].map(|layout| [(layout, ""), (layout, &all[..])]);
        for (layout, rules) in
            alone.map(|rules| (&plain, rules)).iter().chain(boards.as_flattened())
        {
            let flags = format!("--positions {}:0:{} --max-rolls 300 {rules}", near(70), near(45));
            let scenario = scenario(Board::from_layout((*layout).clone()).unwrap(), &flags);
            assert!(check_against_replays(&scenario, 40).finished > 0, "{size} {flags}");
        }
    }
}

#[test]
fn dice_that_are_chosen_by_more_than_the_square_are_played_alike() {
    let limit = "--again max --again-limit 2 --again-penalty";
    for rules in
        ["--shields 2".into(), format!("{limit} undo"), format!("{limit} home --shields 1")]
    {
        let flags = format!("--dice d3 --other-dice 2d6 {rules}");
        assert_eq!(check_against_replays(&scenario(Board::classic(), &flags), 100).finished, 100);
    }
}

#[test]
fn long_streaks_of_stalls_are_counted_exactly() {
    // On square 1 every roll but the rare 1 stalls. A 0 ends the streak, and the game goes on.
    for rules in
        ["--players 1", "--players 3", "--players 3 --again 3", "--players 3 --finishers all"]
    {
        let flags = format!("--dice faces:0:0:1{} --start 1 {rules}", ":2:3".repeat(400));
        let tally = check_against_replays(&scenario(board(2, &[]), &flags), 280);
        assert!(tally.detail.unwrap().streak_max > 500, "{rules}");
    }
}

#[test]
fn many_lead_changes_are_counted_exactly() {
    // Only the rare 4 from square 6 passes the snakes.
    for rules in ["--players 2", "--players 3 --again 3"] {
        let flags = format!("--dice weights:100:100:100:1 {rules} --end finish");
        let snakes = [(7, 1), (8, 2), (9, 1)];
        let tally = check_against_replays(&scenario(board(12, &snakes), &flags), 280);
        assert!(tally.race().unwrap().lead_changes.sum > 280 * 128, "{rules}");
    }
}

#[test]
fn all_kernels_throw_the_same_large_and_weighted_dice() {
    let many_weights = format!("weights{}", ":3:1".repeat(20));
    let narrow = ["d255", "20d12", "2d127", &many_weights];
    for dice in narrow.into_iter().chain(["d256", "d10000", "2d200", "2d5000", "faces:1:2:300"]) {
        let again = if dice.starts_with('2') { "doubles" } else { "max" };
        let scenario =
            scenario(board(20_000, &[]), &format!("--dice {dice} --end finish --again {again}"));
        let simulation = Simulation::new(600);
        let tally = agreed_tally(&scenario, &simulation);
        check_tally(&tally, &records(&scenario, &simulation), scenario.rules());
    }
}

#[test]
fn counts_do_not_overflow_in_very_long_games() {
    // Only the rare 1 wins from square 1, and every 2 is a stall.
    let scenario = scenario(board(2, &[]), "--players 1 --start 1 --dice weights:1:30000");
    let simulation = Simulation::new(300);
    let tally = agreed_tally(&scenario, &simulation);
    let longest = tally.longest.unwrap();
    assert!(longest.turns > 65_535);
    assert_eq!(tally.stalls_max, longest.turns - 1);
    assert_eq!(tally.stalls.sum, tally.turns.sum - 300);
    assert_eq!(replay(&scenario, 1, longest.game).unwrap().len() as u64, longest.turns);

    let mut turns: Vec<u64> =
        records(&scenario, &simulation).iter().map(|game| game.turns).collect();
    turns.sort_unstable();
    let rows = tally.turns_histogram.rows().iter();
    let listed = rows.flat_map(|&(value, games)| std::iter::repeat_n(value, games as usize));
    for (turns, listed) in turns.into_iter().zip(listed) {
        assert!(
            (turns..=turns + if turns < 32_768 { 0 } else { turns / 10_000 }).contains(&listed)
        );
    }
}

#[test]
fn an_end_rule_whose_stalls_follow_no_threshold_is_played_by_every_kernel() {
    struct EvenSurplusWins;
    impl EndRule for EvenSurplusWins {
        fn name(&self) -> &str {
            "even"
        }
        fn landing(&self, last: Square, surplus: u32) -> Option<Square> {
            surplus.is_multiple_of(2).then_some(last)
        }
    }
    let rules = Rules::default().with_players(1).with_end(EvenSurplusWins);
    let scenario = Scenario::new(board(2, &[]), rules).unwrap();
    let tally = agreed_tally(&scenario, &Simulation::new(100_000));
    // On either square half the rolls win; from 0 a third stall, from 1 a half.
    // So the stalls are s1 = 1 and s0 = (s0 + 1) / 3 + s1 / 6 = 3/4.
    let stalls = tally.stalls_mean().unwrap();
    assert!((stalls.value - 0.75).abs() < 4.5 * stalls.se().unwrap());
}

#[test]
fn the_kernels_rolls_give_the_same_games_and_tallies_in_the_reference() {
    let mut rng = rng(2);
    for case in 0..150 {
        let cap = [rng.random_range(1..60), 400][case % 2];
        let scenario = with_cap(&random_scenario(&mut rng, 30, 4), cap);
        // More games than lanes, so that some begin in a lane that another has left.
        let simulation = Simulation::new(if case % 5 == 0 { 330 } else { 25 }).seed(case as u64);
        let records = records(&scenario, &simulation);
        check_replays(&scenario, &simulation, &records);
        check_tally(&agreed_tally(&scenario, &simulation), &records, scenario.rules());
    }
}

#[test]
fn tallies_match_the_records_over_several_batches() {
    for flags in ["--players 3", "--dice 2d6", "--again 6 --capture yes --max-rolls 90"] {
        let (scenario, simulation) = (scenario(Board::classic(), flags), Simulation::new(150_001));
        let tally = agreed_tally(&scenario, &simulation);
        check_tally(&tally, &records(&scenario, &simulation), scenario.rules());
    }
}

/// Plays each of these games through `Position`, which shares no rule with the kernel.
fn check_replays(scenario: &Scenario, simulation: &Simulation, records: &[GameRecord]) {
    for record in records {
        let mut position = Position::new(scenario);
        for throw in replay_throws(scenario, simulation.plan().seed, record.game).unwrap() {
            assert!(position.dice(scenario).rolls().contains(&throw.roll));
            assert_eq!(position.outcome(scenario), None, "{:?}", scenario.setup());
            position.apply(scenario, throw).unwrap();
        }
        let winner = position.winner().filter(|_| position.is_finished());
        assert_eq!(
            (
                position.outcome(scenario),
                position.turns(),
                position.rolls(),
                position.stalls(),
                winner
            ),
            (Some(record.outcome), record.turns, record.rolls, record.stalls, record.winner),
            "{:?}",
            scenario.setup()
        );
    }
}

pub fn check_tally(tally: &Tally, records: &[GameRecord], rules: &Rules) {
    assert!(records.iter().map(|record| record.game).eq(1..=tally.games()));
    let with = |outcome| records.iter().filter(move |record| record.outcome == outcome);
    let count = |outcome| with(outcome).count() as u64;
    assert_eq!((tally.stuck, tally.capped), (count(Outcome::Stuck), count(Outcome::Capped)));

    let finished = || with(Outcome::Finished);
    let sums = |measure: &dyn Fn(&GameRecord) -> u64| {
        let values = || finished().map(|record| u128::from(measure(record)));
        (values().sum(), values().map(|value| value * value).sum())
    };
    assert_eq!((tally.turns.sum, tally.turns.squares), sums(&|record| record.turns));
    assert_eq!((tally.rolls.sum, tally.rolls.squares), sums(&|record| record.rolls));
    assert_eq!((tally.stalls.sum, tally.stalls.squares), sums(&|record| record.stalls));
    let rounds = |record: &GameRecord| record.turns.div_ceil(rules.players.into());
    assert_eq!((tally.rounds.sum, tally.rounds.squares), sums(&rounds));
    assert_eq!(tally.stalls_max, finished().map(|record| record.stalls).max().unwrap_or(0));

    for (&wins, seat) in tally.wins.iter().zip(1..) {
        assert_eq!(wins, finished().filter(|record| record.winner == Some(seat)).count() as u64);
    }
    for &(turns, games) in tally.turns_histogram.rows() {
        assert_eq!(games, finished().filter(|record| record.turns == turns).count() as u64);
    }
    let rolls_histogram = tally.rolls_histogram.as_ref().unwrap_or(&tally.turns_histogram);
    assert_eq!(rolls_histogram.total(), tally.finished.into());
    for &(rolls, games) in rolls_histogram.rows() {
        assert_eq!(games, finished().filter(|record| record.rolls == rolls).count() as u64);
    }
    for &(stalls, games) in tally.stalls_histogram.rows() {
        assert_eq!(games, finished().filter(|record| record.stalls == stalls).count() as u64);
    }
    let shortest = finished().min_by_key(|record| record.turns);
    let longest = finished().rev().max_by_key(|record| record.turns);
    assert_eq!(tally.shortest.map(|s| (s.turns, s.game)), shortest.map(|r| (r.turns, r.game)));
    assert_eq!(tally.longest.map(|l| (l.turns, l.game)), longest.map(|r| (r.turns, r.game)));
}
