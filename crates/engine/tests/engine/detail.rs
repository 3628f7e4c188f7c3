//! The detail counts against games worked by hand, and against replayed games.

use ladders_engine::dice::Throw;
use ladders_engine::simulate::{Plan, PlayGrid, replay_throws};
use ladders_engine::tally::{Detail, Race};
use ladders_engine::{Board, Chains, Event, Outcome, Position, Scenario, Simulation};

use super::kernels::with_cap;
use crate::support::{board, random_scenario, rng, scenario};

fn detail(scenario: &Scenario, games: u64) -> Detail {
    let plain = Simulation::new(games).run(scenario).unwrap();
    let mut tally = Simulation::new(games).detail(true).run(scenario).unwrap();
    let detail = tally.detail.take().unwrap();
    assert_eq!(tally, plain);
    detail
}

#[test]
fn a_scripted_chain_is_counted_as_worked_by_hand() {
    // Always a 2. Seat 1: 2→5→7, 9, 11→10, 12 wins; seat 2 follows a turn behind.
    let counts = detail(&scenario(board(12, &[(2, 5), (5, 7), (11, 10)]), "--dice faces:2"), 1);
    assert_eq!(counts.rests, [0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 2, 0, 1]);
    assert_eq!(counts.jump_uses, [2, 2, 2]);
    // Square 10 is first reached in turn 5 of 7.
    assert_eq!((counts.endgame_turns_sum, counts.streak_max), (2, 0));
}

#[test]
fn a_scripted_streak_is_counted_as_worked_by_hand() {
    // Always a 3. Seat 1 on 11 stalls in turns 1, 3, 5 and 7, while seat 2 walks 3, 6, 9, 12.
    let counts = detail(&scenario(board(12, &[]), "--dice faces:3 --positions 11:0"), 3);
    assert_eq!(counts.rests, [0, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 12, 3]);
    assert_eq!((counts.streak_sum, counts.streak_max, counts.endgame_turns_sum), (12, 4, 24));
}

/// Adds the race of one finished game.
fn add_race(scenario: &Scenario, throws: &[Throw], race: &mut Race) {
    let (goal, players) = (scenario.board().goal(), u64::from(scenario.rules().players));
    let distances = |position: &Position| -> Vec<u32> {
        position.squares().iter().map(|square| square.abs_diff(goal)).collect()
    };
    // A roll in a later round than the one before it shows that a round ended between them.
    let (mut position, mut readings) = (Position::new(scenario), Vec::new());
    for &throw in throws {
        let (before, round) = (distances(&position), position.turns().div_ceil(players));
        position.apply(scenario, throw).unwrap();
        if round > 0 && position.turns().div_ceil(players) > round {
            readings.push(before);
        }
        if position.winner().is_some() {
            break;
        }
    }
    let (winner, mut at_win) = (position.winner().unwrap() - 1, distances(&position));
    readings.push(at_win.clone());

    let least = |reading: &[u32]| *reading.iter().min().unwrap();
    let lone_leader = |reading: &Vec<u32>| {
        let mut nearest = (0..reading.len()).filter(|&seat| reading[seat] == least(reading));
        nearest.next().filter(|_| nearest.next().is_none())
    };
    let mut leaders: Vec<usize> = readings.iter().filter_map(lone_leader).collect();
    leaders.dedup();
    let comeback = readings.iter().map(|reading| reading[winner] - least(reading)).max().unwrap();
    at_win.remove(winner);
    for (sums, value) in [
        (&mut race.lead_changes, leaders.len() as u128 - 1),
        (&mut race.comeback, comeback.into()),
        (&mut race.margin, least(&at_win).into()),
    ] {
        (sums.sum, sums.squares) = (sums.sum + value, sums.squares + value * value);
    }
    race.comeback_games += u64::from(4 * comeback >= goal);
    race.close_games += u64::from(least(&at_win) <= scenario.rules().dice.max_total());
    race.stranded_games += u64::from(at_win.iter().any(|distance| 3 * distance > 2 * goal));
}

/// The detail of the first games of seed 1, counted from their moves.
pub fn detail_of_replays(scenario: &Scenario, games: u64) -> Detail {
    detail_of(scenario, (1..=games).map(|game| replay_throws(scenario, 1, game).unwrap()))
}

/// The detail of the games that have these throws.
pub fn detail_of(scenario: &Scenario, games: impl Iterator<Item = Vec<Throw>>) -> Detail {
    let (board, rules) = (scenario.board(), scenario.rules());
    let mut expected = Detail::default();
    expected.rests = vec![0; board.size() as usize + 1];
    expected.jump_uses = vec![0; board.jumps().len()];
    expected.race = (rules.players > 1).then(Race::default);
    for throws in games {
        let mut position = Position::new(scenario);
        let rolls = throws.iter().copied();
        let moves: Vec<_> = rolls.map(|roll| position.apply(scenario, roll).unwrap()).collect();
        if position.outcome(scenario) != Some(Outcome::Finished) {
            continue;
        }
        if let Some(race) = &mut expected.race {
            add_race(scenario, &throws, race);
        }
        let mut streak = 0;
        for seat in 1..=rules.players as usize {
            let stalls: Vec<bool> =
                moves.iter().filter(|m| m.seat == seat).map(|m| m.stall).collect();
            streak = stalls.split(|stall| !stall).map(<[bool]>::len).fold(streak, usize::max);
        }
        expected.streak_sum += streak as u128;
        expected.streak_max = expected.streak_max.max(streak as u64);
        let near =
            |square: u32| square < board.goal() && square + rules.dice.max_total() >= board.goal();
        let began =
            moves.iter().find(|played| near(played.to)).map_or(position.turns(), |m| m.turn);
        let began = if rules.starting_squares().into_iter().any(near) { 0 } else { began };
        expected.endgame_turns_sum += u128::from(position.turns() - began);
        for played in moves {
            expected.rests[played.to as usize] += 1;
            let jumped = played.event == Event::Snake || played.landed != Some(played.to);
            let mut square = played.landed.filter(|_| jumped);
            while let Some(index) = board.jumps().iter().position(|jump| Some(jump.from) == square)
            {
                expected.jump_uses[index] += 1;
                square = (rules.chains == Chains::Follow).then_some(board.jumps()[index].to);
            }
        }
    }
    expected
}

#[test]
fn detail_is_that_of_the_replayed_finished_games() {
    let mut rng = rng(5);
    for case in 0..100 {
        let scenario = with_cap(&random_scenario(&mut rng, 25, 3), 120);
        let games = if case % 10 == 0 { 300 } else { 20 };
        let expected = detail_of_replays(&scenario, games);
        let counted = detail(&scenario, games);
        assert_eq!(counted, expected, "{:?}", scenario.setup());
    }
}

/// Jake VanderPlas, "Simulating Chutes & Ladders in Python" (2017).
#[test]
fn jump_uses_match_the_published_figures() {
    let (board, games) = (Board::classic(), 1_000_000);
    let counts = detail(&scenario(board.clone(), "--players 1"), games);
    for (from, published) in [(28, 0.575_776_540_674_760_6), (87, 0.525_128_706_344_597_6)] {
        let index = board.jumps().iter().position(|jump| jump.from == from).unwrap();
        // A game's uses of either jump deviate by less than 1, so this is over 4.5 standard errors.
        assert!((counts.jump_uses[index] as f64 / games as f64 - published).abs() < 0.0045);
    }
}

#[test]
fn leaving_out_the_landings_changes_no_other_count() {
    for (flags, paired) in [("", false), ("--dice 2d6 --shields 1 --players 3", true)] {
        let mut plan = Plan::new(3_000);
        (plan.detail, plan.paired) = (true, paired);
        let (game, simulation) = (scenario(Board::classic(), flags), Simulation::from_plan(plan));
        let mut whole = simulation.run(&game).unwrap();
        let detail = whole.detail.as_mut().unwrap();
        assert!(!detail.rests.is_empty() && detail.race.is_some());
        (detail.rests, detail.jump_uses) = (Vec::new(), Vec::new());
        assert_eq!(simulation.landings(false).run(&game).unwrap(), whole);
    }
}
