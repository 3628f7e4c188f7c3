//! From the rolls made at each state to the rolls, stalls, rests and jumps of a finished game.

use super::chain::{Chain, Count};
use super::outlook::Outlook;
use super::solution::{Detail, Solution};
use crate::board::Chains;
use crate::scenario::Scenario;

/// The mean rolls made from each state, split by what it takes for their game to finish.
pub(crate) struct Visits {
    /// It finishes only if this chain goes on to its win.
    pub if_it_wins: Vec<f64>,
    /// It finishes in any case, because another seat's token is going to win.
    pub regardless: Vec<f64>,
}

impl Visits {
    pub fn none(chain: &Chain) -> Self {
        Self { if_it_wins: vec![0.0; chain.win() + 1], regardless: vec![0.0; chain.win() + 1] }
    }

    /// How often a finished game takes an edge that has this `chance`, and then `wins`.
    pub fn uses(&self, state: usize, chance: f64, wins: f64) -> f64 {
        chance * (self.if_it_wins[state] * wins + self.regardless[state])
    }

    pub fn divide_by(&mut self, finish_share: f64) {
        let both = self.if_it_wins.iter_mut().chain(&mut self.regardless);
        both.for_each(|visits| *visits /= finish_share);
    }

    /// The figures that follow from the visits; the others are left empty.
    pub fn solution(&self, chain: &Chain, outlook: &Outlook, detail: bool) -> Solution {
        Solution {
            rolls_mean: Some(self.mean(chain, outlook, Count::Rolls)),
            stalls_mean: Some(self.mean(chain, outlook, Count::Stalls)),
            detail: detail.then(|| self.detail(chain, outlook)),
            ..Solution::default()
        }
    }

    fn mean(&self, chain: &Chain, outlook: &Outlook, count: Count) -> f64 {
        (0..chain.win()).fold(0.0, |sum, state| {
            let counted = chain.moves(state).filter(|(edge, _)| edge.adds_to(count));
            sum + counted.fold(0.0, |sum, (edge, chance)| {
                sum + self.uses(state, chance, outlook.wins[edge.to()])
            })
        })
    }

    fn detail(&self, chain: &Chain, outlook: &Outlook) -> Detail {
        let mut rests = vec![0.0; chain.scenario.board().size() as usize + 1];
        let mut landings = rests.clone();
        for state in 0..chain.win() {
            let mover = chain.mover(state);
            for ((edge, chance), &roll) in chain.moves(state).zip(&chain.rolls) {
                let uses = self.uses(state, chance, outlook.wins[edge.to()]);
                let played = mover.play(&chain.scenario, roll);
                rests[played.token.square as usize] += uses;
                if let Some(square) = played.landed {
                    landings[square as usize] += uses;
                }
            }
        }
        Detail { rests, jump_uses: jump_uses(&chain.scenario, landings) }
    }
}

/// A jump is taken by those that land on it and, along a chain, by those that arrive by a jump.
fn jump_uses(scenario: &Scenario, mut arrivals: Vec<f64>) -> Vec<f64> {
    let board = scenario.board();
    if scenario.rules().chains == Chains::Follow {
        let mut feeders = vec![0_u32; arrivals.len()];
        board.jumps().iter().for_each(|jump| feeders[jump.to as usize] += 1);
        let mut ready = board.jumps().to_vec();
        ready.retain(|jump| feeders[jump.from as usize] == 0);
        while let Some(jump) = ready.pop() {
            arrivals[jump.to as usize] += arrivals[jump.from as usize];
            feeders[jump.to as usize] -= 1;
            ready.extend(board.jump_from(jump.to).filter(|_| feeders[jump.to as usize] == 0));
        }
    }
    board.jumps().iter().map(|jump| arrivals[jump.from as usize]).collect()
}
