//! A chain's edges, seen from their ends.

use super::chain::{Chain, Edge};

/// Beyond this many edges, a second copy of them would not stay in a cache.
const MOST_EDGES: u64 = 1 << 19;

#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    pub from: u32,
    pub edge: Edge,
    pub chance: f64,
}

pub(super) struct Arrivals {
    /// Where those of each state and of the win begin, and where the last end.
    starts: Vec<u32>,
    pub all: Vec<Arrival>,
}

impl Arrivals {
    /// The edges that are `followed`, by the state that they leave; none for a large chain.
    pub fn new(chain: &Chain, followed: impl Fn(Edge) -> bool) -> Option<Self> {
        if chain.sweep() > MOST_EDGES {
            return None;
        }
        let mut starts = vec![0; chain.win() + 3];
        for &edge in (0..chain.win()).flat_map(|state| chain.edges(state)) {
            starts[edge.to() + 2] += u32::from(followed(edge));
        }
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let mut all = vec![Arrival::default(); starts.pop().unwrap_or(0) as usize];
        for from in 0..chain.win() {
            for (edge, chance) in chain.moves(from).filter(|&(edge, _)| followed(edge)) {
                let place = &mut starts[edge.to() + 1];
                all[*place as usize] = Arrival { from: from as u32, edge, chance };
                *place += 1;
            }
        }
        Some(Self { starts, all })
    }

    /// Those of each state from `first`, and then of the win.
    #[inline(always)]
    pub fn by_state(&self, first: usize) -> impl Iterator<Item = &[Arrival]> {
        self.starts[first..].windows(2).map(|ends| &self.all[ends[0] as usize..ends[1] as usize])
    }

    /// How many those are.
    pub fn count(&self, first: usize) -> usize {
        self.all.len() - self.starts[first] as usize
    }
}
