//! The distribution of a finished game's stalls or rolls.

mod blocks;
mod layers;
mod polynomial;

use std::ptr;

use super::absorption::Absorption;
use super::chain::{Chain, Count};
use super::limits::DISTRIBUTION_WORK;
use super::solution::{Distribution, UNLISTED};
use super::stepper::{NO_MASS, Stepper};
use crate::markov::{SolveError, Work, add_scaled, dot, if_affordable, total};
use layers::{Layers, Turns};
use polynomial::sum_of_products;

/// The rows end where a simulation's histogram stops being exact.
const MAX_ROWS: usize = 32_768;
/// In a race, a share of the finished games that is this small is not followed.
const FAINT: f64 = 1e-18;

type Found = Result<Option<Distribution>, SolveError>;

/// For a game that is one chain. It steps from one counted roll to the next, with the rolls between
/// them eliminated.
pub(super) fn of_chain(
    chain: &Chain,
    absorption: &Absorption,
    count: Count,
    work: &mut Work,
) -> Found {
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
    Ok((!shares.is_empty()).then(|| Distribution::new((0..).zip(shares), beyond, 1.0)))
}

/// For a race between the chain's starts that is over within `rounds`; a joint chain races alone.
/// It gives as many rows as the work allows.
pub(super) fn of_race(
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
    let race = Race { chain, count, finishers, rows, faint: FAINT * finish_share };
    Ok(if_affordable(race.play(rounds as u64, work))?.map(|ends| {
        let shares = ends.iter().map(|ended| ended / finish_share);
        let beyond = (1.0 - shares.clone().sum::<f64>()).max(0.0);
        Distribution::new((0..).zip(shares), beyond, 1.0)
    }))
}

fn never() -> Distribution {
    Distribution::new([(0, 1.0)], 0.0, 1.0)
}

/// The tokens' counts add up, so their chances multiply as polynomials.
struct Race<'a> {
    chain: &'a Chain,
    count: Count,
    finishers: usize,
    rows: usize,
    faint: f64,
}

impl Race<'_> {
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
