//! The distribution of a finished game's stalls or rolls.

use std::{mem, ptr};

use fearless_simd::{Level, Simd, dispatch};

use super::chain::{Absorption, Chain, Count, Edge};
use super::follow::{Arrival, Arrivals, Stepper};
use super::limits::DISTRIBUTION_WORK;
use super::solution::{Rows, UNLISTED};
use crate::markov::{
    BLOCK, Block, NO_MASS, SolveError, Sums, Work, add_scaled, dot, if_affordable, total,
};
use crate::tally::FIRST_BUCKET;

/// The rows end where a simulation's histogram stops being exact.
const MAX_ROWS: usize = FIRST_BUCKET as usize;
/// In a race, a share of the finished games that is this small is not followed.
const FAINT: f64 = 1e-18;

type Found = Result<Option<Rows>, SolveError>;

/// For a game that is one chain. It steps from one counted roll to the next, with the rolls between
/// them eliminated.
pub fn of_chain(chain: &Chain, absorption: &Absorption, count: Count, work: &mut Work) -> Found {
    if !chain.has(|edge| edge.adds_to(count)) {
        return Ok(Some(never()));
    }
    let Some(stepper) = if_affordable(Stepper::new(chain, &[count], work))? else {
        return Ok(None);
    };
    let (win, finish_share) = (chain.win(), absorption.wins[chain.starts[0]]);
    let (mut mass, mut shares, mut beyond) = (chain.all_on(chain.starts[0]), Vec::new(), 1.0);
    while beyond > UNLISTED && shares.len() < MAX_ROWS {
        // The roll that wins may itself count.
        let (mut next, mut won) = (vec![0.0; win + 1], mass[win]);
        let step = stepper.step(&mut mass, NO_MASS, work, |edge, mass| {
            if edge.adds_to(count) {
                next[edge.to()] += mass;
            } else if edge.to() == win {
                won += mass;
            }
        });
        if if_affordable(step)?.is_none() {
            break;
        }
        shares.push(won / finish_share);
        beyond = dot(&next, &absorption.wins) / finish_share;
        mass = next;
    }
    Ok((!shares.is_empty()).then(|| Rows::new(0, shares, beyond, 1.0)))
}

/// For a race between the chain's starts that is over within `rounds`; a joint chain races alone.
/// It gives as many rows as the work allows.
pub fn of_race(
    chain: &Chain,
    count: Count,
    rounds: f64,
    finish_share: f64,
    work: &mut Work,
) -> Found {
    if !chain.has(|edge| edge.adds_to(count)) {
        return Ok(Some(never()));
    }
    let finishers = chain.starts.len().min(chain.scenario.rules().finisher_count() as usize);
    let a_round = DISTRIBUTION_WORK as f64 / rounds;
    let by_stepping = a_round / (chain.sweep() as f64 * chain.distinct_starts().0.len() as f64);
    let by_multiplying = (a_round / (chain.starts.len() * finishers) as f64).sqrt();
    let rows = MAX_ROWS.min(by_stepping.min(by_multiplying) as usize);
    if rows == 0 {
        return Ok(None);
    }
    work.allow(4 * DISTRIBUTION_WORK);
    let race = CountedRace { chain, count, finishers, rows, faint: FAINT * finish_share };
    Ok(if_affordable(race.play(rounds as u64, work))?.map(|ends| {
        let shares = ends.iter().map(|ended| ended / finish_share);
        let beyond = (1.0 - shares.clone().sum::<f64>()).max(0.0);
        Rows::new(0, shares.collect(), beyond, 1.0)
    }))
}

fn never() -> Rows {
    Rows::new(0, vec![1.0], 0.0, 1.0)
}

/// The tokens' counts add up, so their chances multiply as polynomials.
struct CountedRace<'a> {
    chain: &'a Chain,
    count: Count,
    finishers: usize,
    rows: usize,
    faint: f64,
}

impl CountedRace<'_> {
    /// The chance that the game finishes with each count below `rows`.
    fn play(&self, rounds: u64, work: &mut Work) -> Result<Vec<f64>, SolveError> {
        let mut turns = Turns::new(self.chain, self.count, work)?;
        let (starts, token_of) = self.chain.distinct_starts();
        let mut tokens: Vec<Layers> = starts.iter().map(|&start| turns.token_on(start)).collect();
        let mut ends = vec![0.0; self.rows];
        for _ in 0..rounds {
            // When the first token home ends the game, each matters only while all others go on.
            let going = |token: &Layers| match self.finishers {
                1 => total(&token.going),
                _ => 1.0,
            };
            let going: Vec<f64> = tokens.iter().map(going).collect();
            let all_going: f64 = token_of.iter().map(|&token| going[token]).product();
            if all_going <= self.faint {
                break;
            }
            for (token, going) in tokens.iter_mut().zip(going) {
                let others_going = all_going / going;
                turns.play(token, self.rows, self.faint / others_going, work)?;
            }
            let seats: Vec<&Layers> = token_of.iter().map(|&token| &tokens[token]).collect();
            add_scaled(&mut ends, 1.0, &self.ends_in_round(&seats, work)?);
        }
        Ok(ends)
    }

    fn ends_in_round(&self, seats: &[&Layers], work: &mut Work) -> Result<Vec<f64>, SolveError> {
        // Over the seats so far, by how many other tokens are home: the game goes on; or one of
        // them has ended it, and later seats did not move.
        let mut ended = vec![Vec::new(); self.finishers];
        let mut going = ended.clone();
        going[0] = vec![1.0];
        let one_fewer =
            |by_home: &[Vec<f64>], home: usize| by_home[..home].last().cloned().unwrap_or_default();
        // Where all seats share a token, its getting home is a factor of every way to end.
        let common = seats.iter().all(|&token| ptr::eq(token, seats[0])).then(|| &seats[0].won);
        for (seat, token) in seats.iter().enumerate() {
            for home in (0..self.finishers).rev() {
                work.spend(((going[home].len() + ended[home].len()) * token.going.len()) as u64)?;
                let ways: [(&[f64], &[f64]); 3] = [
                    (&ended[home], &token.was_going),
                    (&going[home], if common.is_some() { &[1.0] } else { &token.won }),
                    (&one_fewer(&ended, home), &token.was_home),
                ];
                ended[home] = sum_of_products(&ways, self.rows, self.faint);
                if seat + 1 < seats.len() {
                    let ways: [(&[f64], &[f64]); 2] =
                        [(&going[home], &token.going), (&one_fewer(&going, home), &token.home)];
                    going[home] = sum_of_products(&ways, self.rows, self.faint);
                }
            }
        }
        let ended = ended.pop().unwrap_or_default();
        let Some(won) = common else { return Ok(ended) };
        Ok(sum_of_products(&[(&ended, won)], self.rows, self.faint))
    }
}

/// A token's distribution over the states, in a layer for each count so far.
#[derive(Default)]
struct Layers {
    /// For [`Turns::ByLayer`]: by layer and then by state.
    mass: Vec<Vec<f64>>,
    /// For [`Turns::InBlocks`].
    bands: Vec<Band>,
    /// By count: the chances that it got home in its last turn, and that it was not home and was
    /// home, before that turn and now.
    won: Vec<f64>,
    was_going: Vec<f64>,
    going: Vec<f64>,
    was_home: Vec<f64>,
    home: Vec<f64>,
}

/// How turns are played.
enum Turns<'a> {
    /// A turn can have several rolls, so each layer needs the one below it first.
    ByLayer { stepper: Stepper<'a>, count: Count },
    /// Each roll ends a turn, so a block of layers moves as one.
    InBlocks(BlockStepper),
}

impl<'a> Turns<'a> {
    fn new(chain: &'a Chain, count: Count, work: &mut Work) -> Result<Self, SolveError> {
        if let Some(stepper) = BlockStepper::new(chain, count) {
            return Ok(Self::InBlocks(stepper));
        }
        Ok(Self::ByLayer { stepper: Stepper::new(chain, &[Count::Turns, count], work)?, count })
    }

    fn token_on(&self, start: usize) -> Layers {
        let mut token = Layers { going: vec![1.0], ..Layers::default() };
        match self {
            Self::ByLayer { stepper, .. } => token.mass = vec![stepper.chain.all_on(start)],
            Self::InBlocks(stepper) => token.bands = stepper.token_on(start),
        }
        token
    }

    /// Plays a turn of the first `rows` layers, without the mass that is `floor` or less.
    fn play(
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

/// [`BLOCK`] neighbouring layers.
struct Band {
    /// By state; then for each of [`BlockStepper::counting`], its mass moved up a layer.
    mass: Vec<Block>,
    /// No lower state has mass. Counts pile up only near the end, so most bands are nearly empty.
    lowest: usize,
}

/// Plays a turn of many layers at once, where each roll ends a turn.
struct BlockStepper {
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
struct Turn {
    won: Vec<f64>,
    going: Vec<f64>,
}

impl BlockStepper {
    /// None if a turn can have several rolls, or the chain is large.
    fn new(chain: &Chain, count: Count) -> Option<Self> {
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

    fn token_on(&self, start: usize) -> Vec<Band> {
        let mut band = Band { lowest: start, ..self.empty_band() };
        band.mass[start].0[0] = 1.0;
        vec![band]
    }

    /// Plays a turn of the first `rows` layers, and drops the mass that is then `floor` or less.
    /// Also gives the work.
    fn play(&mut self, bands: &mut Vec<Band>, rows: usize, floor: f64) -> (Turn, u64) {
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
        let nothing = Sums::zeros(simd);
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

/// The first `rows` terms of a sum of products, without a faint end.
fn sum_of_products(pairs: &[(&[f64], &[f64])], rows: usize, faint: f64) -> Vec<f64> {
    let pairs = || pairs.iter().filter(|(a, b)| !a.is_empty() && !b.is_empty());
    let terms = pairs().map(|(a, b)| a.len() + b.len()).max().unwrap_or(0).min(rows);
    let mut sum = vec![0.0; terms.next_multiple_of(BLOCK)];
    for &(a, b) in pairs() {
        match if a.len() < b.len() { (a, b) } else { (b, a) } {
            (&[scale], b) => add_scaled(&mut sum, scale, b),
            (a, b) => dispatch!(Level::new(), simd => add_product(simd, &mut sum, a, b, faint)),
        }
    }
    sum.truncate(sum[..terms].iter().rposition(|&term| term > faint).map_or(0, |last| last + 1));
    sum
}

#[inline(always)]
fn add_product<S: Simd>(simd: S, sum: &mut [f64], a: &[f64], b: &[f64], faint: f64) {
    let zeros = |terms: &[f64]| terms.iter().take_while(|&&term| term == 0.0).count();
    let (a_zeros, b_zeros) = (zeros(a), zeros(b));
    let padded = [&[0.0; BLOCK], b, &[0.0; BLOCK]].concat();
    let blocks = blocks_above(faint, a, b);
    for (block, first) in sum.as_chunks_mut().0.iter_mut().zip((0..blocks).map(|n| n * BLOCK)) {
        let lowest = a_zeros.max((first + 1).saturating_sub(b.len()));
        let end = a.len().min((first + BLOCK).saturating_sub(b_zeros));
        let Some(scales) = a.get(lowest..end) else { continue };
        let windows = padded[..2 * BLOCK + first - lowest].windows(BLOCK).rev();
        let mut sums = Sums::of(simd, block);
        for (&scale, terms) in scales.iter().zip(windows) {
            sums = sums.plus(scale, terms);
        }
        *block = sums.block().0;
    }
}

/// The blocks of a product past which every term is `faint` or less. That is about half of them, as
/// the factors themselves end where they are faint.
#[inline(always)]
fn blocks_above(faint: f64, a: &[f64], b: &[f64]) -> usize {
    let highest = |terms: &[f64]| -> Vec<f64> {
        // Chances are in the order of their bits, which are quicker to compare.
        let of_block = |block: &[f64]| block.iter().map(|term| term.to_bits() as i64).max();
        terms.chunks(BLOCK).filter_map(of_block).map(|bits| f64::from_bits(bits as u64)).collect()
    };
    // A term is a sum of at most `a.len()` products, and two blocks reach the two from their sum.
    let (least, of_a, of_b) = (faint / a.len() as f64, highest(a), highest(b));
    let last = |(i, a): (usize, &f64)| Some(i + of_b.iter().rposition(|b| a * b > least)? + 2);
    of_a.iter().enumerate().filter_map(last).max().unwrap_or(0)
}
