//! Moves a distribution along a chain's edges by summing what arrives at each state. That is
//! quicker than scattering it, where each sum waits in memory for the one before.

use std::array::from_fn;

use super::arrivals::Arrivals;

/// The states that are summed side by side.
const WIDTH: usize = 4;

pub(super) struct Gather {
    /// States with about as many arrivals each, and the most that one of them has.
    groups: Vec<([u32; WIDTH], usize)>,
    /// Group by group, the next arrival of each state: where from, and its chance or 0.
    arrivals: Vec<([u32; WIDTH], [f64; WIDTH])>,
}

impl Gather {
    pub fn new(arrivals: &Arrivals) -> Self {
        let mut states: Vec<_> = (0..).zip(arrivals.by_state(0)).collect();
        states.sort_by_key(|(_, arrivals)| arrivals.len());
        let (mut groups, mut arrivals) = (Vec::new(), Vec::new());
        for group in states.chunks(WIDTH) {
            let group: [_; WIDTH] = from_fn(|place| group[place.min(group.len() - 1)]);
            let most = group[WIDTH - 1].1.len();
            groups.push((group.map(|(state, _)| state), most));
            arrivals.extend((0..most).map(|n| {
                let next = group.map(|(_, arrivals)| arrivals.get(n).copied().unwrap_or_default());
                (next.map(|arrival| arrival.from), next.map(|arrival| arrival.chance))
            }));
        }
        Self { groups, arrivals }
    }

    pub fn spread(&self, mass: &[f64], next: &mut [f64]) {
        let mut arrivals = &self.arrivals[..];
        for &(states, count) in &self.groups {
            let (own, later) = arrivals.split_at(count);
            let sums = own.iter().fold([0.0; WIDTH], |sums, (from, chances)| {
                from_fn(|place| sums[place] + mass[from[place] as usize] * chances[place])
            });
            states.into_iter().zip(sums).for_each(|(state, sum)| next[state as usize] = sum);
            arrivals = later;
        }
    }
}
