//! The distribution of a finished game's stalls.

use std::mem;

use super::absorption::Absorption;
use super::chain::{Chain, Count};
use super::limits::DISTRIBUTION_WORK;
use super::solution::UNLISTED;
use super::stepper::{NO_MASS, Stepper};
use super::{Distribution, SolveError};
use crate::markov::{Work, add_scaled, dot, if_affordable};

/// The rows end where a simulation's histogram stops being exact.
const MAX_ROWS: usize = 32_768;
/// In a race, a share of the finished games that is this small is not followed.
const FAINT: f64 = 1e-18;

type Found = Result<Option<Distribution>, SolveError>;

/// Steps from one stall to the next, with the rolls between them eliminated.
pub(super) fn of_one_token(chain: &Chain, absorption: &Absorption, work: &mut Work) -> Found {
    if !chain.has(|edge| edge.adds_to(Count::Stalls)) {
        return Ok(Some(never()));
    }
    let Some(stepper) = if_affordable(Stepper::new(chain, &[Count::Stalls], work))? else {
        return Ok(None);
    };
    let (win, finish_share) = (chain.win(), absorption.wins[chain.starts[0]]);
    let (mut mass, mut shares, mut beyond) = (chain.all_on(chain.starts[0]), Vec::new(), 1.0);
    while beyond > UNLISTED && shares.len() < MAX_ROWS {
        // A bounce onto a ladder can win with the very roll that stalls.
        let (mut next, mut won) = (vec![0.0; win + 1], mass[win]);
        let step = stepper.step(&mut mass, NO_MASS, work, |edge, mass| {
            if edge.adds_to(Count::Stalls) {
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
    Ok((!shares.is_empty()).then(|| Distribution::new((0..).zip(shares), beyond, 1.0)))
}

/// For a race between the chain's starts that is over within `rounds`; a joint chain races alone.
/// It gives as many rows as the work allows.
pub(super) fn of_race(chain: &Chain, rounds: f64, finish_share: f64, work: &mut Work) -> Found {
    if !chain.has(|edge| edge.adds_to(Count::Stalls)) {
        return Ok(Some(never()));
    }
    let a_round = DISTRIBUTION_WORK as f64 / rounds;
    let by_walking = a_round / (chain.sweep() as f64 * chain.distinct_starts().0.len() as f64);
    let by_multiplying = (a_round / chain.starts.len() as f64).sqrt();
    let rows = MAX_ROWS.min(by_walking.min(by_multiplying) as usize);
    if rows == 0 {
        return Ok(None);
    }
    work.allow(4 * DISTRIBUTION_WORK);
    let wins = if_affordable(race(chain, rounds as u64, rows, FAINT * finish_share, work))?;
    Ok(wins.map(|wins| {
        let shares = wins.iter().map(|won| won / finish_share);
        let beyond = (1.0 - shares.clone().sum::<f64>()).max(0.0);
        Distribution::new((0..).zip(shares), beyond, 1.0)
    }))
}

fn never() -> Distribution {
    Distribution::new([(0, 1.0)], 0.0, 1.0)
}

/// The chance of a win with each number of stalls below `rows`. The tokens' stalls add up, so
/// their chances multiply as polynomials.
fn race(
    chain: &Chain,
    rounds: u64,
    rows: usize,
    faint: f64,
    work: &mut Work,
) -> Result<Vec<f64>, SolveError> {
    let stepper = Stepper::new(chain, &[Count::Turns, Count::Stalls], work)?;
    let (starts, token_of) = chain.distinct_starts();
    let mut tokens: Vec<Layers> = starts.iter().map(|&start| Layers::on(chain, start)).collect();
    let mut wins = vec![0.0; rows];
    for _ in 0..rounds {
        let going = |token: &Layers| token.going.iter().sum::<f64>();
        let all_going: f64 = token_of.iter().map(|&token| going(&tokens[token])).product();
        if all_going <= faint {
            break;
        }
        for token in &mut tokens {
            let others_going = all_going / going(token);
            token.turn(&stepper, rows, faint / others_going, work)?;
        }
        // Over the seats so far: nobody has won; or somebody has, and later seats did not move.
        let (mut nobody, mut somebody) = (vec![1.0], Vec::new());
        for token in token_of.iter().map(|&token| &tokens[token]) {
            work.spend(((nobody.len() + somebody.len()) * token.going.len()) as u64)?;
            somebody =
                products(&[(&somebody, &token.was_going), (&nobody, &token.won)], rows, faint);
            nobody = products(&[(&nobody, &token.going)], rows, faint);
        }
        add_scaled(&mut wins, 1.0, &somebody);
    }
    Ok(wins)
}

/// The first `rows` terms of a sum of products of polynomials, without a faint end.
fn products(pairs: &[(&[f64], &[f64])], rows: usize, faint: f64) -> Vec<f64> {
    let terms = pairs.iter().map(|(a, b)| a.len() + b.len()).max().unwrap_or(0);
    let mut sum = vec![0.0; terms.min(rows)];
    for (a, b) in pairs {
        a.iter().enumerate().for_each(|(power, &a)| add_scaled(&mut sum[power..], a, b));
    }
    while sum.pop_if(|term| *term <= faint).is_some() {}
    sum
}

/// A token's distribution over the states, in a layer for each number of stalls so far.
struct Layers {
    layers: Vec<Vec<f64>>,
    /// By stalls: the chances that it had not won before its last turn, won in it, and has not won.
    was_going: Vec<f64>,
    won: Vec<f64>,
    going: Vec<f64>,
}

impl Layers {
    fn on(chain: &Chain, start: usize) -> Self {
        let layers = vec![chain.all_on(start)];
        Self { layers, was_going: Vec::new(), won: Vec::new(), going: vec![1.0] }
    }

    fn turn(
        &mut self,
        stepper: &Stepper,
        rows: usize,
        floor: f64,
        work: &mut Work,
    ) -> Result<(), SolveError> {
        let width = stepper.chain.win() + 1;
        let is_faint = |layer: &[f64]| layer.iter().all(|&mass| mass <= floor);
        // For this layer and then the next: the mass whose turn has ended, and whose turn goes on.
        let mut flows = vec![0.0; 4 * width];
        self.was_going = mem::take(&mut self.going);
        self.won.clear();
        for stalls in 0..rows {
            let (ended, goes_on) = flows.split_at(width);
            if stalls == self.layers.len() {
                if is_faint(ended) && is_faint(goes_on) {
                    break;
                }
                self.layers.push(vec![0.0; width]);
            }
            let layer = &mut self.layers[stalls];
            add_scaled(layer, 1.0, goes_on);
            stepper.step(layer, floor, work, |edge, mass| {
                let goes_on = usize::from(!edge.adds_to(Count::Turns));
                let part = 2 * usize::from(edge.adds_to(Count::Stalls)) + goes_on;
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
