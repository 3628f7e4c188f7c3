//! Random scenarios for the property tests. One that fails is shrunk to the simplest that does.

use ladders_engine::board::Layout;
use ladders_engine::{Board, Rule, Scenario, Setup};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{bool, collection, option};
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Holds so many scenarios, the same ones each time, to a property that panics if it fails.
pub fn for_all(cases: u32, max_size: u32, max_players: u32, property: impl Fn(&Scenario)) {
    let outcome = runner(cases, cases.into()).run(&setups(max_size, max_players), |setup| {
        property(&Scenario::compile(&setup));
        Ok(())
    });
    outcome.unwrap();
}

/// One such scenario, for a test that draws more than that.
pub fn random_scenario(rng: &mut Xoshiro256PlusPlus, max_size: u32, max_players: u32) -> Scenario {
    let tree = setups(max_size, max_players).new_tree(&mut runner(1, rng.random()));
    Scenario::compile(&tree.unwrap().current())
}

fn runner(cases: u32, seed: u64) -> TestRunner {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(seed), None);
    TestRunner::new(Config { cases, rng_seed, failure_persistence, ..Config::default() })
}

/// Any rule may be on, and chains, traps and cycles are common. The cap on rolls is the default.
fn setups(max_size: u32, max_players: u32) -> impl Strategy<Value = Setup> {
    let drawn = Rule::ALL.iter().filter(|&&rule| choices(rule).0 > 0.0);
    let flags = drawn.map(|&rule| {
        let (chance, values) = choices(rule);
        option::weighted(
            chance,
            select(values).prop_map(move |v| format!(" --{} {v}", rule.flag())),
        )
    });
    let seats = collection::vec(any::<Index>(), 1..=max_players as usize);
    let parts = (layouts(max_size), seats, bool::weighted(0.2), flags.collect::<Vec<_>>());
    parts.prop_filter_map("it cannot be played", |(layout, seats, are_placed, flags)| {
        let mut text = format!("--players {}", seats.len());
        if are_placed {
            let squares = seats.iter().map(|seat| seat.index(layout.size as usize + 1).to_string());
            text += &format!(" --positions {}", squares.collect::<Vec<_>>().join(":"));
        }
        text.extend(flags.into_iter().flatten());
        Setup::new(Board::from_layout(layout).ok()?, text.parse().unwrap()).ok()
    })
}

fn layouts(max_size: u32) -> impl Strategy<Value = Layout> {
    // A square gets a jump, or else turns to miss or a roll, if its draw is among the highest.
    let squares = collection::vec((0.0..1.0, any::<Index>()), 2..=max_size as usize);
    let sometimes = |chance| bool::weighted(chance).prop_map(|is_on| if is_on { 0.2 } else { 0.0 });
    let shares = (select(&[0.0, 0.1, 0.2, 0.5][..]), sometimes(0.15), sometimes(0.15));
    let goal = option::weighted(0.15, any::<Index>());
    (squares, shares, goal, bool::weighted(0.2)).prop_map(|(squares, shares, goal, jumps_to_0)| {
        let (size, (jumps, misses, agains)) = (squares.len() as u32, shares);
        let from =
            |index: Index, least: u32| least + index.index((size + 1 - least) as usize) as u32;
        let mut layout = Layout::new(size, [] as [(u32, u32); 0]);
        layout.goal = goal.map(|goal| from(goal, 2));
        for ((draw, end), square) in squares.into_iter().zip(1..) {
            let (rank, to): (f64, _) = (1.0 - draw, from(end, u32::from(!jumps_to_0)));
            if square == layout.goal.unwrap_or(size) || square == to {
                continue;
            } else if rank < jumps {
                layout.jumps.push((square, to).into());
            } else if rank < jumps + misses {
                layout.miss_turns.push((square, 1 + to % 2));
            } else if rank < jumps + misses + agains {
                layout.roll_again.push(square);
            }
        }
        layout
    })
}

const DICE: &[&str] = &[
    "d1",
    "d2",
    "d3",
    "d4",
    "d20",
    "2d2",
    "2d3",
    "2d6",
    "3d2",
    "faces:0:1:2",
    "faces:2:4:6",
    "faces:0:1:1:2:3:5:8",
    "weights:1:1:1:1:1:2.5",
    "weights:0.7:0:0.123456789",
];

/// How often a random scenario sets a rule, and to what. Those that it never draws from here have
/// values all the same, for the test of spellings.
pub fn choices(rule: Rule) -> (f64, &'static [&'static str]) {
    match rule {
        Rule::Players => (0.0, &["3"]),
        Rule::Start => (0.3, &["1"]),
        Rule::Positions => (0.0, &["0:7"]),
        Rule::Dice => (0.7, DICE),
        Rule::End => (0.6, &["finish", "bounce", "finish", "bounce", "wrap", "safe-bounce"]),
        Rule::Again => (0.6, &["max", "6", "1or6", "2or3", "0or1", "doubles"]),
        Rule::AgainOnStay => (0.4, &["no"]),
        Rule::AgainLimit => (0.7, &["1", "2", "2", "3", "4"]),
        Rule::AgainPenalty => (0.6, &["void", "undo", "home", "miss"]),
        Rule::Enter => (0.25, &["1", "2", "1or6", "2or3or4"]),
        Rule::EnterMove => (0.5, &["one"]),
        Rule::Capture => (0.35, &["yes", "yes", "swap"]),
        Rule::Chains => (0.4, &["once"]),
        Rule::MaxRolls => (0.0, &["77"]),
        Rule::AgainOnLadder => (0.2, &["yes"]),
        Rule::Finishers => (0.2, &["2", "all-but-one", "all"]),
        Rule::OtherDice => (0.15, &["d1", "d2", "d4", "2d2", "faces:0:3", "weights:1:0.123"]),
        Rule::OtherDiceFrom => (0.5, &["2", "3", "5", "20"]),
        Rule::LadderChance => (0.12, &["0", "0.5", "1/3", "0.123456789"]),
        Rule::SnakeChance => (0.12, &["0", "0.5", "2/7", "0.999"]),
        Rule::Shields => (0.15, &["1", "2", "0:1", "2:0:1"]),
    }
}
