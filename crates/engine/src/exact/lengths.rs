//! Collects each turn's chance of a win into moments, seat shares and a histogram.

use super::solution::{UNLISTED, Wanted};
use super::{Distribution, Solution};
use crate::tally::Histogram;

/// No row is listed past this many turns, which keeps a histogram under half a million rows.
const LAST_ROW: u64 = 1 << 40;

pub(super) struct Lengths {
    finish_share: f64,
    /// The turns recorded, and the chance of a win after them.
    turns: u64,
    alive: f64,
    rest: Rest,
    moments: Moments,
    rounds_sum: f64,
    seat_wins: Vec<f64>,
    rows: Option<Vec<(u64, f64)>>,
    /// The turns that were asked about, and the recorded wins within them.
    within: Option<(u64, f64)>,
}

/// The games that go on past the recorded turns.
enum Rest {
    Unknown,
    Negligible,
    Geometric(Geometric),
}

impl Lengths {
    pub fn new(seats: usize, finish_share: f64, wanted: &Wanted) -> Self {
        Self {
            finish_share,
            turns: 0,
            alive: finish_share,
            rest: Rest::Unknown,
            moments: Moments::default(),
            rounds_sum: 0.0,
            seat_wins: vec![0.0; seats],
            rows: wanted.turns.then(Vec::new),
            within: wanted.within.map(|turns| (turns, 0.0)),
        }
    }

    pub fn seats(&self) -> usize {
        self.seat_wins.len()
    }

    pub fn alive(&self) -> f64 {
        self.alive
    }

    /// Adds a round: each seat's chance of winning in it, and the chance of a later win.
    pub fn record(&mut self, wins: &[f64], alive: f64) {
        let round = (self.turns / wins.len() as u64 + 1) as f64;
        for (seat, &won) in wins.iter().enumerate() {
            self.turns += 1;
            self.moments.add(won, self.turns as f64, 0.0);
            self.rounds_sum += won * round;
            self.seat_wins[seat] += won;
            if let Some(rows) = &mut self.rows {
                add_row(rows, self.turns, won);
            }
            if let Some((_, share)) = self.within.as_mut().filter(|within| self.turns <= within.0) {
                *share += won;
            }
        }
        self.alive = alive;
    }

    pub fn drop_the_rest(&mut self) {
        self.rest = Rest::Negligible;
    }

    /// Adds all later rounds. Each ends a share `rate` of the games, split between seats as `wins`.
    pub fn repeat_for_ever(&mut self, wins: &[f64], rate: f64) {
        let (seats, won) = (wins.len() as f64, wins.iter().sum::<f64>());
        let rounds = self.turns as f64 / seats + 1.0 / rate;
        let variance = (1.0 - rate).max(0.0) * (seats / rate) * (seats / rate);
        let shares: Vec<f64> = wins.iter().map(|seat_wins| seat_wins / won).collect();
        for (seat, share) in shares.iter().enumerate() {
            let turns = (rounds - 1.0) * seats + (seat + 1) as f64;
            self.moments.add(self.alive * share, turns, variance);
            self.seat_wins[seat] += self.alive * share;
        }
        self.rounds_sum += self.alive * rounds;
        let log_survival = libm::log1p(-rate.min(1.0 - f64::EPSILON));
        self.rest = Rest::Geometric(Geometric { rate, log_survival, shares });
    }

    /// The chances of a win within `turns` and after them, for turns past the recorded ones.
    pub fn split_rest_at(&self, turns: u64) -> Option<(f64, f64)> {
        let (within, after) = match &self.rest {
            _ if turns <= self.turns => (0.0, 1.0),
            Rest::Unknown => return None,
            Rest::Negligible => (1.0, 0.0),
            Rest::Geometric(rest) => rest.split_at(turns - self.turns),
        };
        Some((self.alive * within, self.alive * after))
    }

    pub fn within_share(&self) -> Option<f64> {
        let (turns, recorded) = self.within?;
        Some((recorded + self.split_rest_at(turns)?.0).min(self.finish_share))
    }

    /// The turns by which all but an unlisted share of the games are over, or a few more.
    pub fn span(&self) -> f64 {
        let more = match &self.rest {
            Rest::Geometric(rest) => {
                libm::log(UNLISTED * self.finish_share / self.alive) / rest.log_survival
            }
            _ => 0.0,
        };
        self.turns as f64 + more.max(0.0).ceil() * self.seats() as f64
    }

    pub fn distribution(mut self) -> Distribution {
        let mut rows = self.rows.take().unwrap_or_default();
        let (mut turns, mut won, mut beyond) = (self.turns, 0.0, self.alive);
        while beyond > UNLISTED * self.finish_share && turns < LAST_ROW {
            let next = Histogram::bucket(turns + 1);
            let Some((within, after)) = self.split_rest_at(next) else { break };
            // Of two differences that are equal on paper, the one of smaller numbers.
            add_row(&mut rows, next, if within < after { within - won } else { beyond - after });
            (turns, won, beyond) = (next, within, after);
        }
        if let Some((_, part_of_a_bucket)) = rows.pop_if(|row| row.0 > turns) {
            if beyond == 0.0 {
                // No game is longer, so the bucket ends early.
                rows.push((turns, part_of_a_bucket));
            } else {
                beyond += part_of_a_bucket;
            }
        }
        Distribution::new(rows, beyond, self.finish_share)
    }

    /// Sets all that `solution` says about turns and seats.
    pub fn describe(self, solution: &mut Solution) {
        let total = self.moments.weight;
        solution.turns_mean = Some(self.moments.mean);
        solution.turns_sd = Some((self.moments.squares / total).sqrt());
        solution.rounds_mean = Some(self.rounds_sum / total);
        solution.set_seat_shares(&self.seat_wins);
        solution.within_share = self.within_share();
        solution.turns = self.rows.is_some().then(|| self.distribution());
    }
}

fn add_row(rows: &mut Vec<(u64, f64)>, turns: u64, share: f64) {
    let bucket = Histogram::bucket(turns);
    match rows.last_mut() {
        Some(row) if row.0 == bucket => row.1 += share,
        _ => rows.push((bucket, share)),
    }
}

struct Geometric {
    rate: f64,
    log_survival: f64,
    /// Each seat's share of a round's wins.
    shares: Vec<f64>,
}

impl Geometric {
    /// The shares of these games that end within `turns`, and after them.
    fn split_at(&self, turns: u64) -> (f64, f64) {
        let seats = self.shares.len() as u64;
        let exponent = (turns / seats) as f64 * self.log_survival;
        let in_round = self.rate * self.shares[..(turns % seats) as usize].iter().sum::<f64>();
        let alive = libm::exp(exponent);
        (alive * in_round - libm::expm1(exponent), alive * (1.0 - in_round))
    }
}

/// A weighted mean and the squared distances from it, updated without cancellation.
#[derive(Default)]
struct Moments {
    weight: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, weight: f64, mean: f64, variance: f64) {
        if weight > 0.0 {
            let (distance, share) = (mean - self.mean, weight / (self.weight + weight));
            self.squares += weight * variance + self.weight * share * distance * distance;
            self.mean += share * distance;
            self.weight += weight;
        }
    }
}
