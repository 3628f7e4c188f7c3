//! A scenario made ready for the kernels.

use super::shape::Shape;
use super::vector::AnyTables;
use crate::board::Square;
use crate::dice::Roll;
use crate::rules::Enter;
use crate::scenario::Scenario;
use crate::simd::{Backend, Kernel};
use crate::stream::{Key, Thrower};

/// What every batch of a scenario shares.
pub(crate) struct PreparedScenario {
    pub scenario: Scenario,
    pub shape: Shape,
    pub(super) key: Key,
    pub(super) backend: Backend,
    pub(super) thrower: Thrower,
    pub(super) starting_squares: Vec<Square>,
    /// By total, whether it earns another roll; doubles are marked by the stream.
    pub(super) earning_totals: Vec<bool>,
    /// Set when the targets that stall are just those above some number.
    pub(super) stalls_above: Option<Square>,
    /// None if only the walk can play the scenario.
    pub(super) tables: Option<AnyTables>,
}

impl PreparedScenario {
    pub fn new(scenario: &Scenario, seed: u64, backend: Backend) -> Self {
        let (rules, moves) = (scenario.rules(), scenario.moves());
        let fingerprint = scenario.setup().fingerprint();
        let beyond = moves.last + 1..moves.rest.len() as Square;
        let mut stalling = beyond.clone().skip_while(|&target| !moves.stalls(target));
        let threshold = stalling.next().unwrap_or(beyond.end) - 1;
        let mut prepared = Self {
            scenario: scenario.clone(),
            shape: Shape::of(scenario, fingerprint),
            key: Key::new(seed, fingerprint),
            backend,
            thrower: Thrower::new(&rules.dice),
            starting_squares: rules.starting_squares(),
            earning_totals: (0..=rules.dice.max_total())
                .map(|t| scenario.earns(Roll::from(t)))
                .collect(),
            stalls_above: stalling.all(|target| moves.stalls(target)).then_some(threshold),
            tables: None,
        };
        prepared.tables = AnyTables::new(&prepared);
        prepared
    }

    /// The kernel that plays it: the walk counts as the scalar one.
    pub fn kernel(&self) -> Kernel {
        if self.tables.is_some() { self.backend.kernel() } else { Kernel::Scalar }
    }

    /// Whether every game is stuck before its first roll.
    pub fn is_unplayable(&self) -> bool {
        self.scenario.is_unplayable()
    }

    pub(super) fn can_roll_zero(&self) -> bool {
        self.scenario.rolls().first().is_some_and(|roll| roll.total == 0)
    }

    /// Whether a target can be other than the square plus a byte, or a stall is hard to tell.
    pub(super) fn has_unusual_moves(&self) -> bool {
        self.scenario.rules().enter != Enter::Any
            || self.can_roll_zero()
            || self.thrower.is_wide()
            || self.stalls_above.is_none()
    }
}
