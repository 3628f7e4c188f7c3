//! A token's distribution over the states, in a layer for each count so far, turn by turn.

use std::mem;

use bytemuck::cast_slice;
use fearless_simd::{Level, Simd, dispatch};

use super::polynomial::{BLOCK, Block, Sums};
use crate::exact::arrivals::{Arrival, Arrivals};
use crate::exact::chain::{Chain, Count, Edge};
use crate::exact::stepper::Stepper;
use crate::markov::{SolveError, Work, add_scaled};

#[derive(Default)]
pub(super) struct Layers {
    /// For [`Turns::ByLayer`]: by layer and then by state.
    mass: Vec<Vec<f64>>,
    /// For [`Turns::InBlocks`]: by state, its layers up to the last that has mass, between two
    /// empty blocks. Most states have few, as counts pile up only near the end.
    blocks: Vec<Vec<Block>>,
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
    InBlocks { arrivals: Arrivals, count: Count, spare: Vec<Vec<Block>> },
}

impl<'a> Turns<'a> {
    pub fn new(chain: &'a Chain, count: Count, work: &mut Work) -> Result<Self, SolveError> {
        // In the order in which layer after layer would add them, so that the sums are the same.
        let groups = [true, false].map(|counts| move |edge: Edge| edge.adds_to(count) == counts);
        if !chain.has(|edge| !edge.adds_to(Count::Turns))
            && let Some(arrivals) = Arrivals::new(chain, &groups)
        {
            return Ok(Self::InBlocks {
                arrivals,
                count,
                spare: vec![Vec::new(); chain.win() + 1],
            });
        }
        Ok(Self::ByLayer { stepper: Stepper::new(chain, &[Count::Turns, count], work)?, count })
    }

    pub fn token_on(&self, start: usize) -> Layers {
        let mut token = Layers { going: vec![1.0], ..Layers::default() };
        match self {
            Self::ByLayer { stepper, .. } => token.mass = vec![stepper.chain.all_on(start)],
            Self::InBlocks { spare, .. } => {
                token.blocks = vec![vec![Block::EMPTY; 3]; spare.len()];
                token.blocks[start][1].0[0] = 1.0;
            }
        }
        token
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
            Self::InBlocks { arrivals, count, spare } => {
                work.spend(dispatch!(Level::new(), simd => {
                    let blocks = rows.div_ceil(BLOCK).min(token.drop_faint(floor) + 1);
                    token.in_blocks(simd, arrivals, *count, spare, blocks)
                }))?;
                for counts in [&mut token.won, &mut token.going] {
                    counts.truncate(rows);
                    while counts.pop_if(|mass| *mass == 0.0).is_some() {}
                }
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

    /// Gives the most blocks that a state has left.
    #[inline(always)]
    fn drop_faint(&mut self, floor: f64) -> usize {
        let mut most_blocks = 0;
        for state in &mut self.blocks {
            let (mut kept, blocks) = (0, state.len() - 1);
            for (block, place) in state[1..blocks].iter_mut().zip(1..) {
                let mut has_mass = false;
                for mass in &mut block.0 {
                    has_mass |= *mass > floor;
                    *mass = if *mass > floor { *mass } else { 0.0 };
                }
                kept = if has_mass { place } else { kept };
            }
            state.truncate(kept + 2);
            most_blocks = most_blocks.max(kept);
        }
        most_blocks
    }

    /// Plays a turn of up to so many blocks. Returns the work.
    #[inline(always)]
    fn in_blocks<S: Simd>(
        &mut self,
        simd: S,
        arrivals: &Arrivals,
        count: Count,
        next: &mut Vec<Vec<Block>>,
        most_blocks: usize,
    ) -> u64 {
        let (mut going, mut steps) = (vec![Block::EMPTY; most_blocks], 0);
        for (state, (blocks, arrivals)) in next.iter_mut().zip(arrivals.by_state()).enumerate() {
            blocks.truncate(1);
            blocks.resize(2, Block::EMPTY);
            for (going, first) in going.iter_mut().zip((BLOCK..).step_by(BLOCK)) {
                let (mut sums, steps_before) = (Sums::of(simd, &Block::EMPTY.0), steps);
                for &Arrival { from, edge, chance } in arrivals {
                    let layers: &[f64] = cast_slice(&self.blocks[from as usize]);
                    let first = first - usize::from(edge.adds_to(count));
                    if let Some(layers) = layers.get(first..=first + BLOCK) {
                        (sums, steps) = (sums.plus(chance, layers), steps + 1);
                    }
                }
                if steps == steps_before {
                    break;
                }
                if state + 1 < self.blocks.len() {
                    *going = sums.plus(1.0, &going.0).block();
                }
                blocks[first / BLOCK] = sums.block();
                blocks.push(Block::EMPTY);
            }
        }
        mem::swap(&mut self.blocks, next);
        self.going = cast_slice(&going).to_vec();
        if let Some(won) = self.blocks.last_mut() {
            self.won = cast_slice(&won[1..]).to_vec();
            won.drain(1..won.len() - 1);
        }
        (steps * BLOCK) as u64
    }
}
