//! Every position of a tiny game and every roll from it, found by playing `Game` and nothing else.

use std::collections::BTreeMap;

use ladders::{FixedDice, Game, Move, Roll, Scenario};

pub struct Link {
    pub from: usize,
    /// None for a win.
    pub to: Option<usize>,
    pub chance: f64,
    pub begins_turn: bool,
    pub played: Move,
}

/// Position 0 is the start. Links come in order of the rolls that it takes to get to them.
pub struct Graph {
    pub links: Vec<Link>,
    /// For each position, the fewest rolls that lead to it.
    pub histories: Vec<Vec<Roll>>,
}

pub fn replay(scenario: &Scenario, rolls: &[Roll]) -> Game {
    let mut game = Game::new(scenario, FixedDice::new(rolls.iter().copied()).unwrap());
    rolls.iter().for_each(|_| drop(game.play()));
    game
}

impl Graph {
    pub fn of(scenario: &Scenario) -> Self {
        let chances = scenario.rules().dice.chances();
        let key = |history: &[Roll]| {
            // One more roll shows which of the earlier ones belong to the turn in progress.
            let game = replay(scenario, &[history, &[chances[0].0]].concat());
            let squares = match history {
                [] => scenario.rules().starting_squares(),
                _ => replay(scenario, history).positions().to_vec(),
            };
            let next = game.moves().last().unwrap();
            let turn: Vec<&Move> = game.moves().iter().filter(|m| m.turn == next.turn).collect();
            let limited = scenario.rules().again_limit.is_some();
            (squares, next.seat, turn.len() > 1, limited.then(|| (turn.len(), turn[0].from)))
        };
        let mut numbers = BTreeMap::from([(key(&[]), 0)]);
        let mut graph = Self { links: Vec::new(), histories: vec![Vec::new()] };
        let mut from = 0;
        while let Some(history) = graph.histories.get(from).cloned() {
            for &(roll, chance) in &chances {
                let longer = [&history[..], &[roll]].concat();
                let game = replay(scenario, &longer);
                let to = game.winner().is_none().then(|| {
                    *numbers.entry(key(&longer)).or_insert_with(|| {
                        graph.histories.push(longer);
                        graph.histories.len() - 1
                    })
                });
                let (played, earlier) = game.moves().split_last().unwrap();
                let begins_turn = earlier.last().is_none_or(|last| last.turn != played.turn);
                graph.links.push(Link { from, to, chance, begins_turn, played: played.clone() });
            }
            from += 1;
        }
        graph
    }

    /// For each position, whether some rolls win from it.
    pub fn can_win(&self) -> Vec<bool> {
        let mut can_win = vec![false; self.histories.len()];
        loop {
            let before = can_win.clone();
            for link in self.links.iter().rev() {
                can_win[link.from] |= link.to.is_none_or(|to| can_win[to]);
            }
            if before == can_win {
                return can_win;
            }
        }
    }
}
