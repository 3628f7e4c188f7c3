//! Threads, shards, stopping and going on never change a tally.

use std::ops::ControlFlow;

use ladders_engine::simulate::{Part, PlayGrid, Shard, SimulateError, checkpoint, replay};
use ladders_engine::{Board, Setup, Simulation};

use crate::support::{board, scenario};

fn grid() -> Vec<Setup> {
    let flags = ["", "--dice 2d6", "--players 3 --again 6 --capture yes", "--max-rolls 60"];
    flags.iter().map(|flags| scenario(Board::classic(), flags).setup().clone()).collect()
}

fn go_on(simulation: &Simulation, mut parts: Vec<Part>) -> Result<Vec<Part>, SimulateError> {
    simulation.run_grid(&grid(), &mut parts, |_| ControlFlow::Continue(()))?;
    Ok(parts)
}

fn play(simulation: &Simulation) -> Vec<Part> {
    go_on(simulation, Vec::new()).unwrap()
}

#[test]
fn threads_and_neighbours_in_a_grid_change_nothing() {
    let simulation = Simulation::new(1_000_003);
    let one = play(&simulation.clone().threads(1));
    assert_eq!(one, play(&simulation.clone().threads(2)));
    assert_eq!(one, play(&simulation.clone().threads(7)));
    assert_eq!(*one[1].tally(), simulation.run(&scenario(Board::classic(), "--dice 2d6")).unwrap());
    assert_ne!(one, play(&simulation.seed(2)));
}

#[test]
fn shards_join_into_the_whole_and_share_the_work_evenly() {
    for (games, count) in [(1_000_003, 5), (1_000, 4), (70_000, 9)] {
        let simulation = Simulation::new(games);
        let shard = |index| play(&simulation.clone().shard(Shard::new(index, count).unwrap()));
        let shards: Vec<Vec<Part>> = (1..=count).map(shard).collect();
        for (place, whole) in play(&simulation).iter().enumerate() {
            let mut parts: Vec<&Part> = shards.iter().map(|parts| &parts[place]).collect();
            parts.sort_by_key(|part| part.games().start);
            let mut joined = Part::default();
            parts.into_iter().for_each(|part| joined.join(part).unwrap());
            assert_eq!(&joined, whole);
        }
        for parts in &shards {
            let played: u64 = parts.iter().map(|part| part.tally().games()).sum();
            assert!(played.abs_diff(4 * games / count) <= games.min(65_536));
        }
    }
}

#[test]
fn a_finished_run_extends_from_the_middle_of_a_batch() {
    for detail in [false, true] {
        let of = |games| Simulation::new(games).detail(detail);
        let extended = [1_001, 70_000, 140_000]
            .iter()
            .try_fold(play(&of(1_000)), |parts, &games| go_on(&of(games), parts));
        assert_eq!(extended.unwrap(), play(&of(140_000)));
    }
}

#[test]
fn parts_of_another_run_are_refused() {
    let parts = play(&Simulation::new(1_000));
    let refused = Err(SimulateError::PartsDoNotFit);
    assert_eq!(go_on(&Simulation::new(999), parts.clone()), refused);
    assert_eq!(go_on(&Simulation::new(2_000).detail(true), parts.clone()), refused);
    assert_eq!(go_on(&Simulation::new(2_000), parts[1..].to_vec()), refused);
    assert_eq!(parts[0].clone().join(&parts[0]), Err(SimulateError::PartsDoNotFit));
}

#[test]
fn a_cancelled_run_keeps_the_start_of_the_plain_one() {
    let (setups, mut parts) = (&grid()[..1], Vec::new());
    let stop_once_begun = |progress: &ladders_engine::simulate::Progress<'_>| {
        assert_eq!(progress.games_total(), 1 << 40);
        let begun = progress.games_done() > 0 && !checkpoint(progress)[0].games().is_empty();
        if begun { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let result = Simulation::new(1 << 40).threads(3).run_grid(setups, &mut parts, stop_once_begun);
    assert_eq!(result, Err(SimulateError::Cancelled));
    let plain = Simulation::new(parts[0].games().end).run(&scenario(Board::classic(), ""));
    assert_eq!(parts[0].tally(), &plain.unwrap());
}

#[test]
fn a_run_of_endless_games_can_be_cancelled() {
    let flags = "--players 1 --start 1 --dice weights:1:1e18 --max-rolls 1e15";
    let result = Simulation::new(1_000)
        .run_with(&scenario(board(2, &[]), flags), |_| ControlFlow::Break(()));
    assert_eq!(result, Err(SimulateError::Cancelled));
}

#[test]
fn a_precision_stops_at_the_first_batch_that_reaches_it() {
    let simulation = Simulation::new(1 << 40).precision(0.05);
    let parts = play(&simulation.clone().threads(1));
    assert_eq!(parts, play(&simulation.clone().threads(7)));
    assert_eq!(parts, go_on(&simulation, parts.clone()).unwrap());

    let (classic, games) = (scenario(Board::classic(), ""), parts[0].games().end);
    let half_width = |games| {
        let mean = Simulation::new(games).run(&classic).unwrap().turns_mean().unwrap();
        mean.interval().unwrap().high - mean.value
    };
    assert_eq!(parts[0].tally(), &Simulation::new(games).run(&classic).unwrap());
    assert!(half_width(games) <= 0.05 && half_width(games - 65_536) > 0.05);
    assert_eq!(parts[3].games().end, 65_536, "capped games leave no interval to wait for");
}

#[test]
fn names_and_the_order_of_jumps_change_nothing() {
    let mut jumps = Board::classic().jumps().to_vec();
    jumps.reverse();
    let renamed =
        scenario(Board::new(100, jumps).unwrap().named("other"), "--dice faces:6:5:4:3:2:1");
    assert_eq!(replay(&renamed, 9, 70_000), replay(&scenario(Board::classic(), ""), 9, 70_000));
}
