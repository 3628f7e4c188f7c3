//! Every position of a tiny game and every throw from it, found by playing `Position` and reading
//! its moves, and nothing else.

use std::collections::BTreeMap;

use ladders_engine::{Move, Position, Scenario};

use super::throws;

pub struct Link {
    pub from: usize,
    /// None if the game has finished.
    pub to: Option<usize>,
    pub chance: f64,
    /// The turns since the roll before, missed ones included.
    pub turns: u64,
    pub played: Move,
}

/// Position 0 is the start. Links come in order of the rolls that it takes to get to them.
pub struct Graph {
    pub links: Vec<Link>,
    /// Each position, after the fewest rolls that lead to it.
    pub positions: Vec<Position>,
}

/// What the moves so far say beyond the squares.
#[derive(Clone, Default)]
struct History {
    /// The last turn that each seat is to miss.
    misses_until: BTreeMap<usize, u64>,
    /// The rolls of the latest turn, and where it began.
    turn: (u32, u32),
}

impl Graph {
    pub fn of(scenario: &Scenario) -> Self {
        let (rules, start) = (scenario.rules(), Position::new(scenario));
        let key = |position: &Position, history: &History| {
            // One more roll shows whether the turn goes on.
            let roll = position.dice(scenario).rolls()[0];
            let turn = position.clone().apply(scenario, roll).unwrap().turn;
            let in_turn =
                (turn == position.turns() && rules.again_limit.is_some()).then_some(history.turn);
            let misses = history.misses_until.iter().filter(|(_, until)| **until > turn);
            let misses: Vec<_> = misses.map(|(&seat, until)| (seat, until - turn)).collect();
            let tokens = (position.squares().to_vec(), position.shields(), misses);
            (tokens, position.seat(), turn - position.turns(), in_turn)
        };
        let mut histories = vec![History::default()];
        let mut numbers = BTreeMap::from([(key(&start, &histories[0]), 0)]);
        let mut graph = Self { links: Vec::new(), positions: vec![start] };
        let mut from = 0;
        while let Some(position) = graph.positions.get(from).cloned() {
            for (throw, chance) in throws(scenario, &position) {
                let (mut next, mut history) = (position.clone(), histories[from].clone());
                let played = next.apply(scenario, throw).unwrap();
                let turns = played.turn - position.turns();
                let (rolls, began) = if turns == 0 { history.turn } else { (0, played.from) };
                history.turn = (rolls + 1, began);
                let until = played.turn + u64::from(played.misses * rules.players);
                history.misses_until.insert(played.seat, until);
                let to = (!next.is_finished()).then(|| {
                    *numbers.entry(key(&next, &history)).or_insert_with(|| {
                        graph.positions.push(next);
                        histories.push(history);
                        histories.len() - 1
                    })
                });
                graph.links.push(Link { from, to, chance, turns, played });
            }
            from += 1;
        }
        graph
    }

    /// For each position, whether some throws finish the game from it.
    pub fn can_win(&self) -> Vec<bool> {
        self.can_win_or_reach(vec![false; self.positions.len()])
    }

    /// The same, where it is enough to get to one of the positions that are marked.
    pub fn can_win_or_reach(&self, marked: Vec<bool>) -> Vec<bool> {
        let mut can_win = marked;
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
