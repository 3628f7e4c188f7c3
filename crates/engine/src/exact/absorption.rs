//! What lies ahead of each state: whether it wins, and after how long.

use super::SolveError;
use super::chain::Chain;
use crate::markov::{Factors, Work};

/// A game that finishes more rarely than this is past what floating point can weigh.
const RAREST_WIN: f64 = 1e-150;

/// Each vector has an entry for each state and for the win.
pub struct Absorption {
    /// The fewest turns that end before the winning one; none where a win is impossible.
    turns_before_win: Vec<Option<u32>>,
    pub wins: Vec<f64>,
    /// The chance of never winning. It is not taken from `wins`, which would lose a small one.
    pub never_wins: Vec<f64>,
}

impl Absorption {
    /// Right as it stands if every state can win.
    pub fn assuming_wins(chain: &Chain) -> Self {
        let turns_before_win = chain.turns_before(|_| false);
        let flags =
            |can_win| turns_before_win.iter().map(move |t| f64::from(t.is_some() == can_win));
        Self { wins: flags(true).collect(), never_wins: flags(false).collect(), turns_before_win }
    }

    pub fn can_win(&self, state: usize) -> bool {
        self.turns_before_win[state].is_some()
    }

    /// The turns of the quickest win.
    pub fn fewest_turns(&self, state: usize) -> Option<u64> {
        self.turns_before_win[state].map(|turns| u64::from(turns) + 1)
    }

    pub fn has_traps(&self) -> bool {
        self.turns_before_win.contains(&None)
    }

    /// For one token's chain. The factors are those of all its edges that can lead to a win.
    pub fn by_elimination(
        chain: &Chain,
        work: &mut Work,
    ) -> Result<(Self, Factors<f64>), SolveError> {
        let mut absorption = Self::assuming_wins(chain);
        let factors = chain.eliminate(|edge| absorption.can_win(edge.to()), work)?;
        if absorption.has_traps() {
            let chance_of = |goal: &dyn Fn(usize) -> bool| {
                let step = |state| {
                    chain.moves(state).filter(|(edge, _)| goal(edge.to())).map(|m| m.1).sum()
                };
                let mut chances: Vec<f64> = (0..chain.win()).map(step).collect();
                factors.totals(&mut chances);
                chances
            };
            let wins = chance_of(&|to| to == chain.win());
            let never_wins = chance_of(&|to| !absorption.can_win(to));
            absorption.set(chain, wins.into_iter().zip(never_wins))?;
        }
        Ok((absorption, factors))
    }

    /// For a joint chain, which elimination would fill. Sweeps go on until the chance that is not
    /// yet decided is negligible at every state.
    pub fn by_iteration(chain: &Chain, work: &mut Work) -> Result<Self, SolveError> {
        let mut absorption = Self::assuming_wins(chain);
        if !absorption.has_traps() {
            return Ok(absorption);
        }
        // Won, lost and undecided.
        let mut fates: Vec<[f64; 3]> =
            absorption.never_wins.iter().map(|&lost| [0.0, lost, 1.0 - lost]).collect();
        fates[chain.win()] = [1.0, 0.0, 0.0];
        while fates.iter().any(|[won, _, undecided]| *undecided > 1e-13 * won.max(RAREST_WIN)) {
            work.spend(2 * chain.sweep())?;
            for state in (0..chain.win()).rev().filter(|&state| absorption.can_win(state)) {
                fates[state] = chain.moves(state).fold([0.0; 3], |sum, (edge, chance)| {
                    std::array::from_fn(|fate| sum[fate] + chance * fates[edge.to()][fate])
                });
            }
        }
        absorption.set(chain, fates.into_iter().map(|[won, lost, _]| (won, lost)))?;
        Ok(absorption)
    }

    /// Scales each pair to a sum of 1, so that a certain win has a chance of exactly 1.
    fn set(
        &mut self,
        chain: &Chain,
        pairs: impl Iterator<Item = (f64, f64)>,
    ) -> Result<(), SolveError> {
        for (state, (won, lost)) in pairs.enumerate() {
            (self.wins[state], self.never_wins[state]) = (won / (won + lost), lost / (won + lost));
        }
        let in_range = |&start: &usize| !self.can_win(start) || self.wins[start] >= RAREST_WIN;
        if chain.starts.iter().all(in_range) { Ok(()) } else { Err(SolveError::OutOfRange) }
    }
}
