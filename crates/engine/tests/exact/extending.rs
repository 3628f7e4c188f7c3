//! An end rule and a die defined here, through the public API alone, work in every engine.

use std::collections::BTreeMap;

use ladders_engine::exact::{self, Solver};
use ladders_engine::{
    Board, Dice, DiceSet, EndRule, Face, Game, RandomDice, Rules, Scenario, Square,
};

use super::simulated::assert_simulation_fits;
use crate::support::{board, chi_square_fits, rng};

/// The surplus carries on from square 1.
struct WrapAround;

impl EndRule for WrapAround {
    fn name(&self) -> &str {
        "wrap"
    }

    fn landing(&self, last: Square, surplus: u32) -> Option<Square> {
        Some((surplus - 1) % last + 1)
    }
}

/// A 1 a quarter of the time, and otherwise a 3.
struct Loaded;

impl Dice for Loaded {
    fn name(&self) -> String {
        "loaded".into()
    }

    fn faces(&self) -> Vec<Face> {
        vec![Face { value: 1, weight: 1 }, Face { value: 3, weight: 3 }]
    }
}

fn scenario(board: Board, flags: &str) -> Scenario {
    let rules: Rules = flags.parse().unwrap();
    let rules = rules.with_end(WrapAround).with_dice(DiceSet::new(&Loaded).unwrap());
    Scenario::new(board, rules).unwrap()
}

/// On three squares a 3 wins from 0, and otherwise wraps back to where it left. Each of the two
/// steps from square 1 then takes four turns: 1 + (4 + 4) / 4 turns, of which (3 + 3) / 4 stall.
#[test]
fn the_solver_gives_what_pencil_and_paper_do() {
    let game = scenario(board(3, &[]), "--players 1");
    assert_eq!(exact::mean_fraction(&game).unwrap().as_deref(), Some("3"));
    assert_eq!(exact::solve(&game).unwrap().stalls_mean, Some(1.5));
}

#[test]
fn game_simulator_and_solver_agree() {
    for flags in ["--players 1", "--players 3", "--again max --capture yes"] {
        let scenario = scenario(board(11, &[(2, 7), (9, 4)]), flags);
        let solution = Solver::new().detail(true).solve(&scenario).unwrap();
        assert_simulation_fits(&scenario, &solution);

        let (games, mut lengths) = (5000, BTreeMap::new());
        for seed in 0..games {
            let mut game = Game::new(&scenario, RandomDice::new(&scenario.rules().dice, rng(seed)));
            while game.play().is_some() {}
            *lengths.entry(game.turns()).or_insert(0) += 1;
        }
        let rows = solution.turns.as_ref().unwrap().rows();
        let (seen, expected): (Vec<u64>, Vec<f64>) = rows
            .map(|(turns, share)| (lengths.remove(&turns).unwrap_or(0), share * games as f64))
            .unzip();
        assert!(lengths.is_empty() && chi_square_fits(&seen, &expected), "{flags}");
    }
}
