//! From the rolls made at each state to the rolls, stalls, rests and jumps of a finished game.

use super::absorption::Absorption;
use super::chain::{Chain, Count};
use super::solution::{Detail, Solution};
use crate::board::Chains;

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
    pub fn solution(&self, chain: &Chain, absorption: &Absorption, detail: bool) -> Solution {
        Solution {
            rolls_mean: Some(self.mean(chain, absorption, Count::Rolls)),
            stalls_mean: Some(self.mean(chain, absorption, Count::Stalls)),
            detail: detail.then(|| self.detail(chain, absorption)),
            ..Solution::default()
        }
    }

    fn mean(&self, chain: &Chain, absorption: &Absorption, count: Count) -> f64 {
        (0..chain.win()).fold(0.0, |sum, state| {
            let counted = chain.moves(state).filter(|(edge, _)| edge.adds_to(count));
            sum + counted.fold(0.0, |sum, (edge, chance)| {
                sum + self.uses(state, chance, absorption.wins[edge.to()])
            })
        })
    }

    fn detail(&self, chain: &Chain, absorption: &Absorption) -> Detail {
        let mut rests = vec![0.0; chain.scenario.board().size() as usize + 1];
        let mut landings = rests.clone();
        let machine = chain.scenario.machine();
        for state in 0..chain.win() {
            let (mover, mut moves) = (chain.tokens(state)[0], chain.moves(state));
            if machine.skip(mover).is_some() {
                continue;
            }
            machine.branches(machine.dice(mover), mover, |_, played| {
                let Some((edge, chance)) = moves.next() else { return };
                let uses = self.uses(state, chance, absorption.wins[edge.to()]);
                rests[played.token.square as usize] += uses;
                if let Some(square) = played.landed.filter(|_| played.jumped) {
                    landings[square as usize] += uses;
                }
            });
        }
        let (board, rules) = (chain.scenario.board(), chain.scenario.rules());
        Detail { rests, jump_uses: board.jump_uses(landings, rules.chains == Chains::Follow) }
    }
}
