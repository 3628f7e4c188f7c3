//! Follows a distribution over the states, from one counted roll to the next.

use std::cell::OnceCell;

use super::SolveError;
use super::arrivals::Arrivals;
use super::chain::{Chain, Count, Edge};
use super::gather::Gather;
use crate::markov::{Factors, Work};

/// Less mass than this is dropped, before it becomes subnormal and slow.
pub(super) const NO_MASS: f64 = 1e-250;

/// The rolls between counted ones, such as a turn's extra rolls, are solved and not cut short.
pub(super) struct Stepper<'a> {
    pub chain: &'a Chain,
    /// Whether uncounted rolls can go on for ever. Their mass is dropped.
    pub can_hang: bool,
    between: Option<Factors<f64>>,
    /// The edges that end a turn, once they have been needed.
    gather: OnceCell<Option<Gather>>,
}

impl<'a> Stepper<'a> {
    /// A step ends with a roll that adds to any of `counts`.
    pub fn new(chain: &'a Chain, counts: &[Count], work: &mut Work) -> Result<Self, SolveError> {
        let counted = |edge: Edge| counts.iter().any(|&count| edge.adds_to(count));
        if !chain.has(|edge| !counted(edge)) {
            return Ok(Self { chain, can_hang: false, between: None, gather: OnceCell::new() });
        }
        let ends = chain.turns_before(counted);
        let followed = |edge: Edge| !counted(edge) && ends[edge.to()].is_some();
        let between = Some(chain.eliminate(followed, work)?);
        Ok(Self { chain, can_hang: ends.contains(&None), between, gather: OnceCell::new() })
    }

    /// A [`step`](Self::step) that is a turn. It sets the mass that begins the `next`.
    pub fn turn(
        &self,
        mass: &mut [f64],
        next: &mut [f64],
        work: &mut Work,
    ) -> Result<(), SolveError> {
        let (chain, ends_turn) = (self.chain, |edge: Edge| edge.adds_to(Count::Turns));
        self.play_between(mass, work)?;
        // Both ways add the same numbers in the same order. Scattering can skip empty states.
        let edges = chain.edges_with(mass, NO_MASS);
        let build = || Arrivals::new(chain, ends_turn).as_ref().map(Gather::new);
        if 2 * edges > chain.sweep()
            && let Some(gather) = self.gather.get_or_init(build)
        {
            mass.iter_mut().for_each(|mass| *mass = if *mass > NO_MASS { *mass } else { 0.0 });
            gather.spread(mass, next);
        } else {
            next.fill(0.0);
            chain.spread(mass, NO_MASS, |edge, mass| {
                if ends_turn(edge) {
                    next[edge.to()] += mass;
                }
            });
        }
        work.spend(edges + mass.len() as u64)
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
        self.play_between(mass, work)?;
        work.spend(self.chain.spread(mass, floor, flow))
    }

    fn play_between(&self, mass: &mut [f64], work: &mut Work) -> Result<(), SolveError> {
        let Some(between) = &self.between else { return Ok(()) };
        between.visits(mass);
        work.spend(between.sweep())
    }
}
