//! Follows a distribution over the states, from one counted roll to the next.

use super::SolveError;
use super::chain::{Chain, Count, Edge};
use crate::markov::{Factors, Work};

/// Less mass than this is dropped, before it becomes subnormal and slow.
pub(super) const NO_MASS: f64 = 1e-250;

/// The rolls between counted ones, such as a turn's extra rolls, are solved and not cut short.
pub(super) struct Stepper<'a> {
    pub chain: &'a Chain,
    /// Whether uncounted rolls can go on for ever. Their mass is dropped.
    pub can_hang: bool,
    between: Option<Factors<f64>>,
}

impl<'a> Stepper<'a> {
    /// A step ends with a roll that adds to any of `counts`.
    pub fn new(chain: &'a Chain, counts: &[Count], work: &mut Work) -> Result<Self, SolveError> {
        let counted = |edge: Edge| counts.iter().any(|&count| edge.adds_to(count));
        if !chain.has(|edge| !counted(edge)) {
            return Ok(Self { chain, can_hang: false, between: None });
        }
        let ends = chain.turns_before(counted);
        let followed = |edge: Edge| !counted(edge) && ends[edge.to()].is_some();
        let between = Some(chain.eliminate(followed, work)?);
        Ok(Self { chain, can_hang: ends.contains(&None), between })
    }

    pub fn counts_every_roll(&self) -> bool {
        self.between.is_none()
    }

    /// Turns the `mass` that begins a step into the step's visits, and gives each roll's share to
    /// `flow`, which must pass over the uncounted ones short of the win.
    #[inline]
    pub fn step(
        &self,
        mass: &mut [f64],
        floor: f64,
        work: &mut Work,
        flow: impl FnMut(Edge, f64),
    ) -> Result<(), SolveError> {
        if let Some(between) = &self.between {
            between.visits(mass);
            work.spend(between.sweep())?;
        }
        work.spend(self.chain.spread(mass, floor, flow))
    }
}
