//! A token's distribution over the states, in a layer for each count so far, turn by turn.

use std::mem;

use super::polynomial::{BLOCK, add_block};
use crate::exact::chain::{Chain, Count};
use crate::exact::stepper::Stepper;
use crate::markov::{SolveError, Work, add_scaled};

/// Beyond this many states, whole blocks of layers would take too much memory.
const MOST_STATES_IN_BLOCKS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Layers {
    /// By layer and then by state; or, in [`Turns::InBlocks`], by state and then a 0 and the layers.
    mass: Vec<Vec<f64>>,
    /// In blocks, the most layers that it has had.
    begun: usize,
    /// By count: the chances that it got home in its last turn, and that it was not home and was
    /// home, before that turn and now.
    pub won: Vec<f64>,
    pub was_going: Vec<f64>,
    pub going: Vec<f64>,
    pub was_home: Vec<f64>,
    pub home: Vec<f64>,
}

/// How turns are played.
pub(super) enum Turns<'a> {
    /// A turn can have several rolls, so each layer needs the one below it first.
    ByLayer { stepper: Stepper<'a>, count: Count },
    /// Each roll ends a turn, so a block of layers moves as one.
    InBlocks { arrivals: Vec<Vec<Arrival>>, spare: Vec<Vec<f64>> },
}

/// An edge, seen from its end.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    from: usize,
    counts: bool,
    chance: f64,
}

impl<'a> Turns<'a> {
    pub fn new(chain: &'a Chain, count: Count, work: &mut Work) -> Result<Self, SolveError> {
        if chain.has(|edge| !edge.adds_to(Count::Turns)) || chain.win() > MOST_STATES_IN_BLOCKS {
            let stepper = Stepper::new(chain, &[Count::Turns, count], work)?;
            return Ok(Self::ByLayer { stepper, count });
        }
        // In the order in which layer after layer would add them, so that the sums are the same.
        let mut arrivals = vec![Vec::new(); chain.win() + 1];
        for counts in [true, false] {
            for from in 0..chain.win() {
                for (edge, chance) in chain.moves(from).filter(|m| m.0.adds_to(count) == counts) {
                    arrivals[edge.to()].push(Arrival { from, counts, chance });
                }
            }
        }
        Ok(Self::InBlocks { spare: vec![Vec::new(); arrivals.len()], arrivals })
    }

    pub fn token_on(&self, start: usize) -> Layers {
        let mass = match self {
            Self::ByLayer { stepper, .. } => vec![stepper.chain.all_on(start)],
            Self::InBlocks { arrivals, .. } => {
                (0..arrivals.len()).map(|state| vec![0.0, f64::from(state == start)]).collect()
            }
        };
        Layers { mass, begun: 1, going: vec![1.0], ..Layers::default() }
    }

    /// Plays a turn of the first `rows` layers, without the mass that is `floor` or less.
    pub fn play(
        &mut self,
        token: &mut Layers,
        rows: usize,
        floor: f64,
        work: &mut Work,
    ) -> Result<(), SolveError> {
        token.was_going = mem::take(&mut token.going);
        token.was_home.clone_from(&token.home);
        match self {
            Self::ByLayer { stepper, count } => {
                token.by_layer(stepper, *count, rows, floor, work)?
            }
            Self::InBlocks { arrivals, spare } => {
                work.spend(token.in_blocks(arrivals, spare, rows, floor))?
            }
        }
        token.home.resize(token.home.len().max(token.won.len()), 0.0);
        add_scaled(&mut token.home, 1.0, &token.won);
        Ok(())
    }
}

impl Layers {
    fn by_layer(
        &mut self,
        stepper: &Stepper,
        count: Count,
        rows: usize,
        floor: f64,
        work: &mut Work,
    ) -> Result<(), SolveError> {
        let width = stepper.chain.win() + 1;
        let is_faint = |layer: &[f64]| layer.iter().all(|&mass| mass <= floor);
        // For this layer and then the next: the mass whose turn has ended, and whose turn goes on.
        let mut flows = vec![0.0; 4 * width];
        let empty = self.was_going.iter().take_while(|&&mass| mass == 0.0).count();
        (self.won, self.going) = (vec![0.0; empty], vec![0.0; empty]);
        for index in empty..rows {
            let (ended, goes_on) = flows.split_at(width);
            if index == self.mass.len() {
                if is_faint(ended) && is_faint(goes_on) {
                    break;
                }
                self.mass.push(vec![0.0; width]);
            }
            let layer = &mut self.mass[index];
            add_scaled(layer, 1.0, goes_on);
            stepper.step(layer, floor, work, |edge, mass| {
                let goes_on = usize::from(!edge.adds_to(Count::Turns));
                let part = 2 * usize::from(edge.adds_to(count)) + goes_on;
                flows[part * width + edge.to()] += mass;
            })?;
            layer.copy_from_slice(&flows[..width]);
            flows.copy_within(2 * width.., 0);
            flows[2 * width..].fill(0.0);
            self.won.push(mem::take(&mut layer[width - 1]));
            self.going.push(layer.iter().sum());
        }
        Ok(())
    }

    /// Returns the work.
    fn in_blocks(
        &mut self,
        arrivals: &[Vec<Arrival>],
        next: &mut Vec<Vec<f64>>,
        rows: usize,
        floor: f64,
    ) -> u64 {
        let mut layers = 1;
        for state in &mut self.mass {
            state.iter_mut().for_each(|mass| *mass = if *mass > floor { *mass } else { 0.0 });
            layers = layers.max(state.iter().rposition(|&mass| mass > 0.0).unwrap_or(0) + 1);
        }
        let padded = layers.next_multiple_of(BLOCK);
        self.mass.iter_mut().for_each(|state| state.resize(1 + padded, 0.0));

        let mut steps = 0;
        for (state, arrivals) in next.iter_mut().zip(arrivals) {
            state.resize(1 + padded, 0.0);
            for (block, first) in state[1..].as_chunks_mut().0.iter_mut().zip((1..).step_by(BLOCK))
            {
                let mut sums = [0.0; BLOCK];
                for &Arrival { from, counts, chance } in arrivals {
                    add_block(&mut sums, chance, &self.mass[from][first - usize::from(counts)..]);
                }
                *block = sums;
            }
            state.truncate(1 + layers.min(rows));
            steps += arrivals.len() * layers;
        }
        mem::swap(&mut self.mass, next);
        // As above, a faint layer is not begun.
        let is_faint = |state: &Vec<f64>| state.get(layers).is_none_or(|&mass| mass <= floor);
        if layers <= self.begun || !self.mass.iter().all(is_faint) {
            self.begun = self.begun.max(layers);
        } else {
            self.mass.iter_mut().for_each(|state| state.truncate(layers));
        }

        self.won = self.mass.last_mut().map(|won| won.split_off(1)).unwrap_or_default();
        self.going = vec![0.0; self.won.len()];
        self.mass.iter().for_each(|state| add_scaled(&mut self.going, 1.0, &state[1..]));
        steps as u64
    }
}
