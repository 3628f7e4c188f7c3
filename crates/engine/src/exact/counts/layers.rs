//! A token's distribution over the states, in a layer for each count so far, turn by turn.

use std::mem;

use super::blocks::{Band, BlockStepper, Turn};
use crate::exact::chain::{Chain, Count};
use crate::exact::stepper::Stepper;
use crate::markov::{SolveError, Work, add_scaled};

#[derive(Default)]
pub(super) struct Layers {
    /// For [`Turns::ByLayer`]: by layer and then by state.
    mass: Vec<Vec<f64>>,
    /// For [`Turns::InBlocks`].
    bands: Vec<Band>,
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
    InBlocks(BlockStepper),
}

impl<'a> Turns<'a> {
    pub fn new(chain: &'a Chain, count: Count, work: &mut Work) -> Result<Self, SolveError> {
        if let Some(stepper) = BlockStepper::new(chain, count) {
            return Ok(Self::InBlocks(stepper));
        }
        Ok(Self::ByLayer { stepper: Stepper::new(chain, &[Count::Turns, count], work)?, count })
    }

    pub fn token_on(&self, start: usize) -> Layers {
        let mut token = Layers { going: vec![1.0], ..Layers::default() };
        match self {
            Self::ByLayer { stepper, .. } => token.mass = vec![stepper.chain.all_on(start)],
            Self::InBlocks(stepper) => token.bands = stepper.token_on(start),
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
            Self::InBlocks(stepper) => {
                let (Turn { won, going }, steps) = stepper.play(&mut token.bands, rows, floor);
                (token.won, token.going) = (won, going);
                work.spend(steps)?;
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
}
