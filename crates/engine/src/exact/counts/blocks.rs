//! Plays a turn of many layers at once, where each roll ends a turn.

use std::mem;

use fearless_simd::{Level, Simd, dispatch};

use super::polynomial::{BLOCK, Block, Sums};
use crate::exact::arrivals::{Arrival, Arrivals};
use crate::exact::chain::{Chain, Count, Edge};

/// [`BLOCK`] neighbouring layers.
pub(super) struct Band {
    /// By state; then for each of [`BlockStepper::counting`], its mass moved up a layer.
    mass: Vec<Block>,
    /// No lower state has mass. Counts pile up only near the end, so most bands are nearly empty.
    lowest: usize,
}

pub(super) struct BlockStepper {
    /// One that counts comes from the mass that was moved up.
    arrivals: Arrivals,
    /// The states that have an edge that counts.
    counting: Vec<usize>,
    /// By state: the lowest state that mass on it or above it can be on, now or after a roll.
    reach: Vec<usize>,
    /// By state and the win: what has arrived.
    arrived: Vec<Block>,
}

/// By count: the chances that a token got home in a turn, and that it is not home.
pub(super) struct Turn {
    pub won: Vec<f64>,
    pub going: Vec<f64>,
}

impl BlockStepper {
    /// None if a turn can have several rolls, or the chain is large.
    pub fn new(chain: &Chain, count: Count) -> Option<Self> {
        if chain.has(|edge| !edge.adds_to(Count::Turns)) {
            return None;
        }
        let (win, counts) = (chain.win(), |edge: &Edge| edge.adds_to(count));
        let counting: Vec<usize> =
            (0..win).filter(|&s| chain.edges(s).iter().any(counts)).collect();
        let mut arrivals = Arrivals::new(chain, |_| true)?;
        for Arrival { from, .. } in arrivals.all.iter_mut().filter(|a| counts(&a.edge)) {
            *from = (win + counting.partition_point(|&state| state < *from as usize)) as u32;
        }
        let mut reach = vec![win; win + 1];
        for state in (0..win).rev() {
            let ends = chain.edges(state).iter().map(|edge| edge.to());
            reach[state] = ends.fold(reach[state + 1].min(state), usize::min);
        }
        Some(Self { arrivals, counting, reach, arrived: vec![Block::EMPTY; win + 1] })
    }

    pub fn token_on(&self, start: usize) -> Vec<Band> {
        let mut band = Band { lowest: start, ..self.empty_band() };
        band.mass[start].0[0] = 1.0;
        vec![band]
    }

    /// Plays a turn of the first `rows` layers, and drops the mass that is then `floor` or less.
    /// Also gives the work.
    pub fn play(&mut self, bands: &mut Vec<Band>, rows: usize, floor: f64) -> (Turn, u64) {
        let room = || Vec::with_capacity((bands.len() + 1) * BLOCK);
        let (mut turn, mut work) = (Turn { won: room(), going: room() }, 0);
        let mut carries = vec![0.0; self.counting.len()];
        for (index, first_layer) in (0..rows).step_by(BLOCK).enumerate() {
            if index == bands.len() {
                if carries.iter().all(|&mass| mass == 0.0) {
                    break;
                }
                bands.push(self.empty_band());
            }
            let (band, layers) = (&mut bands[index], BLOCK.min(rows - first_layer));
            self.move_up(band, &mut carries);
            work += (self.arrivals.count(self.reach[band.lowest]) * layers) as u64;
            let going = dispatch!(Level::new(), simd => self.roll(simd, band, floor));
            turn.going.extend(&going.0[..layers]);
            turn.won.extend(&self.arrived[self.win()].0[..layers]);
        }
        while bands.pop_if(|band| band.lowest == self.win()).is_some() {}
        for counts in [&mut turn.won, &mut turn.going] {
            counts.truncate(counts.iter().rposition(|&mass| mass > 0.0).map_or(0, |last| last + 1));
        }
        (turn, work)
    }

    fn win(&self) -> usize {
        self.arrived.len() - 1
    }

    fn empty_band(&self) -> Band {
        Band { mass: vec![Block::EMPTY; self.win() + self.counting.len()], lowest: self.win() }
    }

    /// Each of `carries` enters the band's lowest layer, and is replaced by what leaves its highest.
    fn move_up(&self, band: &mut Band, carries: &mut [f64]) {
        let (mass, moved) = band.mass.split_at_mut(self.win());
        for ((&state, Block(moved)), carry) in self.counting.iter().zip(moved).zip(carries) {
            moved[1..].copy_from_slice(&mass[state].0[..BLOCK - 1]);
            moved[0] = mem::replace(carry, mass[state].0[BLOCK - 1]);
            if moved[0] > 0.0 {
                band.lowest = band.lowest.min(state);
            }
        }
    }

    /// Gives the mass that is not home.
    #[inline(always)]
    fn roll<S: Simd>(&mut self, simd: S, band: &mut Band, floor: f64) -> Block {
        let (first, win) = (self.reach[band.lowest], self.win());
        let nothing = Sums::of(simd, &Block::EMPTY.0);
        for (arrived, arrivals) in
            self.arrived[first..].iter_mut().zip(self.arrivals.by_state(first))
        {
            let mut sums = nothing;
            for &Arrival { from, chance, .. } in arrivals {
                sums = sums.plus(chance, &band.mass[from as usize].0);
            }
            *arrived = sums.block();
        }
        let mut going = nothing;
        for (mass, arrived) in band.mass[first..win].iter_mut().zip(&self.arrived[first..]) {
            going = going.plus(1.0, &arrived.0);
            *mass = Sums::of(simd, &arrived.0).above(floor).block();
        }
        let has_mass =
            |&state: &usize| band.mass[state].0.iter().fold(0, |a, m| a | m.to_bits()) != 0;
        band.lowest = (first..win).find(has_mass).unwrap_or(win);
        going.block()
    }
}
