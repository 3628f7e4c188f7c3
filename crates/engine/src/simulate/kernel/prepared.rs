//! A scenario made ready for the kernel.

use super::batch::Samplers;
use super::shape::Shape;
use super::vector::{VectorCode, VectorRules};
use crate::scenario::Scenario;
use crate::simulate::simd::{Backend, Kernel};
use crate::simulate::stream::Key;

/// What every batch of a scenario shares.
pub struct PreparedScenario {
    pub scenario: Scenario,
    pub shape: Shape,
    pub(super) key: Key,
    pub(super) backend: Backend,
    pub(super) samplers: Samplers,
    pub(super) rules: VectorRules,
    pub(super) code: Box<dyn VectorCode>,
}

impl PreparedScenario {
    pub fn new(scenario: &Scenario, seed: u64, backend: Backend) -> Self {
        let fingerprint = scenario.setup().fingerprint();
        let (shape, samplers) = (Shape::of(scenario, fingerprint), Samplers::new(scenario));
        let rules = VectorRules::new(scenario, &samplers, shape.burst);
        Self {
            scenario: scenario.clone(),
            shape,
            key: Key::new(seed, fingerprint),
            backend,
            samplers,
            code: <dyn VectorCode>::new(scenario, &rules, backend),
            rules,
        }
    }

    /// The kernel that plays it.
    pub fn kernel(&self) -> Kernel {
        self.backend.kernel()
    }

    /// Whether every game is stuck before its first roll.
    pub fn is_unplayable(&self) -> bool {
        self.scenario.is_unplayable()
    }
}
