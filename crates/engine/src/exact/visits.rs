//! From the rolls made at each state to the rolls, stalls, rests and jumps of a finished game.

use super::absorption::Absorption;
use super::chain::{Chain, Count};
use super::solution::{Detail, Solution};
use crate::board::Chains;

/// The mean rolls made from each state, split by what it takes for their game to finish.
pub struct Visits {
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
        let (rolls, stalls) = self.rolls_and_stalls(chain, absorption);
        Solution {
            rolls_mean: Some(rolls),
            stalls_mean: Some(stalls),
            detail: detail.then(|| self.detail(chain, absorption)),
            ..Solution::default()
        }
    }

    fn rolls_and_stalls(&self, chain: &Chain, absorption: &Absorption) -> (f64, f64) {
        (0..chain.win()).fold((0.0, 0.0), |(all_rolls, all_stalls), state| {
            let (mut rolls, mut stalls) = (0.0, 0.0);
            for (edge, chance) in chain.moves(state).filter(|m| m.0.adds_to(Count::Rolls)) {
                let uses = self.uses(state, chance, absorption.wins[edge.to()]);
                rolls += uses;
                if edge.adds_to(Count::Stalls) {
                    stalls += uses;
                }
            }
            (all_rolls + rolls, all_stalls + stalls)
        })
    }

    fn detail(&self, chain: &Chain, absorption: &Absorption) -> Detail {
        let mut rests = vec![0.0; chain.scenario.board().size() as usize + 1];
        let mut landings = rests.clone();
        let machine = chain.scenario.machine();
        let tokens = chain.map_tokens(|tokens| (tokens[0], tokens[tokens.len() - 1].square));
        for (state, &(mover, _)) in tokens.iter().enumerate() {
            for ((edge, chance), &branch) in chain.moves(state).zip(chain.branches(state)) {
                let Some(branch) = branch else { continue };
                let uses = self.uses(state, chance, absorption.wins[edge.to()]);
                // A mover whose turn ends goes last.
                let rest = match tokens.get(edge.to()) {
                    Some(&(_, last)) if edge.adds_to(Count::Turns) => last,
                    Some((first, _)) => first.square,
                    None => machine.moves.goal,
                };
                rests[rest as usize] += uses;
                if edge.adds_to(Count::Jumps)
                    && let Some(square) = machine.play_branch(mover, branch).landed
                {
                    landings[square as usize] += uses;
                }
            }
        }
        let (board, rules) = (chain.scenario.board(), chain.scenario.rules());
        Detail { rests, jump_uses: board.jump_uses(landings, rules.chains == Chains::Follow) }
    }
}
