//! Tables of exact odds from every square.

use std::collections::BTreeMap;

use super::chain::{Absorption, Chain, Count, Edge};
use super::follow::Stepper;
use super::limits::{DISTRIBUTION_WORK, Method, Sizes};
use super::lone::Lone;
use crate::board::Square;
use crate::markov::{MAX_WORK, NO_MASS, Progress, SolveError, Work, if_affordable};
use crate::progress::{Monitor, Reporting};
use crate::rules::Capture;
use crate::scenario::{Scenario, Token};

/// The most rows in one table.
const MAX_ROWS: u64 = 5_000_000;
/// A spread ends when this share of the tokens can still get home.
const STILL_PLAYING: f64 = 1e-4;

/// A lone token's prospects on one square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SquareOdds {
    /// The square.
    pub square: Square,
    /// The mean turns from there, given that it finishes; none on a trap.
    pub turns_left: Option<f64>,
    /// Its chance of finishing.
    pub finish_share: f64,
    /// The chance that a token from the start ever begins a turn there; none if the board is too
    /// large for that.
    pub visit_share: Option<f64>,
    /// Whether a turn from there begins with the other dice.
    pub other_dice: bool,
}

/// The odds of one scenario. A *resting square* is one on which a token can begin a turn, the goal
/// apart. A token on one has no turn to miss, and the shields that the first seat begins with.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::progress::Monitor;
/// use ladders::{Board, Rules, Scenario, exact::Odds};
///
/// let monitor = Monitor::new();
/// let odds = Odds::new(&Scenario::new(Board::classic(), Rules::default())?, &monitor)?;
/// let on_99 = *odds.squares()?.last().unwrap();
/// assert!((on_99.turns_left.unwrap() - 6.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Odds<'a> {
    squares: Vec<Square>,
    /// It starts on each resting square, and then where the first seat does.
    lone: Lone,
    /// By state, with the goal for the win.
    square_of: Vec<Square>,
    monitor: &'a Monitor,
}

impl<'a> Odds<'a> {
    /// Finds the resting squares, and solves one token. The monitor can cancel this and any table.
    pub fn new(scenario: &Scenario, monitor: &'a Monitor) -> Result<Self, SolveError> {
        Sizes::of(scenario.setup()).fit(Method::Lone)?;
        let rules = scenario.rules();
        let mut starts: Vec<Token> = scenario.machine().starting_tokens().collect();
        let first = starts[0];
        if rules.capture == Capture::Yes {
            starts.push(Token { square: rules.start, ..first });
        }
        watched(monitor, |work| {
            let squares = resting_squares(&Chain::new(scenario, starts.chunks(1), work)?);
            let tokens = squares.iter().map(|&square| Token { square, ..first }).chain([first]);
            let lone = Lone::new(scenario, &tokens.collect::<Vec<_>>(), work)?;
            let mut square_of = lone.chain.map_tokens(|tokens| tokens[0].square);
            square_of.push(scenario.board().goal());
            Ok(Self { squares, lone, square_of, monitor })
        })
    }

    /// The scenario.
    #[doc(hidden)]
    pub fn scenario(&self) -> &Scenario {
        &self.lone.chain.scenario
    }

    /// The odds on each resting square, in order.
    pub fn squares(&self) -> Result<Vec<SquareOdds>, SolveError> {
        let Lone { chain, absorption, .. } = &self.lone;
        let turns_left = self.lone.to_come(Count::Turns);
        if !turns_left.iter().all(|turns| turns.is_finite()) {
            return Err(SolveError::OutOfRange);
        }
        let visits = if_affordable(watched(self.monitor, |work| self.visit_shares(work)))?;
        let dice = chain.map_tokens(|tokens| self.scenario().machine().dice(tokens[0]));
        let rows = self.squares.iter().zip(&chain.starts).enumerate();
        let row = |(index, (&square, &state)): (usize, (&Square, &usize))| SquareOdds {
            square,
            turns_left: absorption.can_win(state).then(|| turns_left[state]),
            finish_share: absorption.wins[state],
            visit_share: visits.as_ref().map(|shares| shares[index]),
            other_dice: dice[state] == 1,
        };
        Ok(rows.map(row).collect())
    }

    /// Each takes an elimination of its own, in which a token stops on that square.
    fn visit_shares(&self, work: &mut Work) -> Result<Vec<f64>, SolveError> {
        let (chain, start) = (&self.lone.chain, self.start());
        work.allow(DISTRIBUTION_WORK);
        let steps_a_square = 4 * (self.lone.factors.sweep() + 2 * chain.sweep());
        work.foresee(self.squares.len() as f64 * steps_a_square as f64)?;
        let share = |&square: &Square| {
            if square == self.square_of[start] {
                return Ok(1.0);
            }
            let arrives =
                |edge: Edge| edge.adds_to(Count::Turns) && self.square_of[edge.to()] == square;
            let stops = chain.turns_before(arrives);
            let factors =
                chain.eliminate(|edge| !arrives(edge) && stops[edge.to()].is_some(), work)?;
            let at_once =
                |state| chain.moves(state).filter(|m| arrives(m.0)).fold(0.0, |sum, m| sum + m.1);
            let mut shares: Vec<f64> = (0..chain.win()).map(at_once).collect();
            factors.totals(&mut shares);
            Ok(shares[start].min(1.0))
        };
        self.squares.iter().map(share).collect()
    }

    /// For two players on each pair of resting squares: the square of the one about to roll, the
    /// other's, and the share of finished games that the first wins; none if no game finishes.
    pub fn pairs(&self) -> Result<Vec<(Square, Square, Option<f64>)>, SolveError> {
        let (scenario, rules) = (self.scenario(), self.scenario().rules());
        Sizes::of(scenario.setup()).with_players(2).fit(Method::Joint)?;
        let pairs = || self.squares.iter().flat_map(|&a| self.squares.iter().map(move |&b| (a, b)));
        let token = |square, seat| Token::at_rest(square, rules.shields_of(seat));
        let positions: Vec<[Token; 2]> = pairs().map(|(a, b)| [token(a, 0), token(b, 1)]).collect();
        watched(self.monitor, |work| {
            let chain = Chain::new(scenario, positions.iter().map(|pair| &pair[..]), work)?;
            let fates = who_is_first(&chain, work)?;
            let share = |&state: &usize| {
                let [mover, other, _] = fates[state];
                (mover + other > 0.0).then(|| mover / (mover + other))
            };
            Ok(pairs()
                .zip(chain.starts.iter().map(share))
                .map(|((a, b), share)| (a, b, share))
                .collect())
        })
    }

    /// Where a lone token is after each turn: the turn, a square or the goal, and its share. It
    /// ends after `turns`, or else when 99.99% of the tokens are home or trapped.
    pub fn spread(&self, turns: Option<u64>) -> Result<Vec<(u64, Square, f64)>, SolveError> {
        let Lone { chain, absorption, .. } = &self.lone;
        watched(self.monitor, |work| {
            let stepper = Stepper::new(chain, &[Count::Turns], work)?;
            let (mut mass, mut rows) = (chain.all_on(self.start()), Vec::new());
            for turn in 1..=turns.unwrap_or(u64::MAX) {
                mass = after_turn(&stepper, mass, work)?;
                rows.extend(self.by_square(&mass).map(|(square, share)| (turn, square, share)));
                at_most(rows.len().max(turn as usize))?;
                let playing = (0..chain.win()).filter(|&state| absorption.can_win(state));
                if turns.is_none() && playing.map(|state| mass[state]).sum::<f64>() <= STILL_PLAYING
                {
                    break;
                }
            }
            Ok(rows)
        })
    }

    /// The transition matrix of one turn: a resting square, another or the goal, and its share.
    pub fn moves(&self) -> Result<Vec<(Square, Square, f64)>, SolveError> {
        let (chain, ranges) = (&self.lone.chain, self.scenario().machine().ranges);
        if ranges.between_turns() > ranges.squares.into() {
            return Err(SolveError::NotBySquare);
        }
        watched(self.monitor, |work| {
            let squares = self.squares.len();
            let too_many = |_| SolveError::TooManySquares { squares };
            work.foresee(squares as f64 * 4.0 * chain.win() as f64).map_err(too_many)?;
            let (stepper, mut rows) = (Stepper::new(chain, &[Count::Turns], work)?, Vec::new());
            for (&from, &state) in self.squares.iter().zip(&chain.starts) {
                let mass = after_turn(&stepper, chain.all_on(state), work)?;
                rows.extend(self.by_square(&mass).map(|(to, share)| (from, to, share)));
                at_most(rows.len())?;
            }
            Ok(rows)
        })
    }

    fn start(&self) -> usize {
        self.lone.chain.starts[self.squares.len()]
    }

    /// The squares that hold any of `mass`, in order.
    fn by_square(&self, mass: &[f64]) -> impl Iterator<Item = (Square, f64)> + use<> {
        let mut shares = BTreeMap::new();
        for (&square, &mass) in self.square_of.iter().zip(mass).filter(|(_, mass)| **mass > 0.0) {
            *shares.entry(square).or_insert(0.0) += mass;
        }
        shares.into_iter()
    }
}

/// The squares on which the chain's token starts or can end a turn, in order.
fn resting_squares(chain: &Chain) -> Vec<Square> {
    let square_of = chain.map_tokens(|tokens| tokens[0].square);
    let mut rests = vec![false; chain.scenario.board().size() as usize + 1];
    for &state in &chain.starts {
        rests[square_of[state] as usize] = true;
    }
    for edge in (0..chain.win()).flat_map(|state| chain.edges(state)) {
        if edge.adds_to(Count::Turns) && edge.to() < chain.win() {
            rests[square_of[edge.to()] as usize] = true;
        }
    }
    (0..rests.len() as Square).filter(|&square| rests[square as usize]).collect()
}

fn watched<T>(
    monitor: &Monitor,
    task: impl FnOnce(&mut Work) -> Result<T, SolveError>,
) -> Result<T, SolveError> {
    task(&mut Work::up_to(MAX_WORK).watched_by(&mut |_: &Progress| monitor.control_flow()))
}

fn at_most(rows: usize) -> Result<(), SolveError> {
    let too_many = SolveError::TooLarge { what: "rows in a table", limit: MAX_ROWS };
    if rows as u64 > MAX_ROWS { Err(too_many) } else { Ok(()) }
}

/// What is home stays there.
fn after_turn(
    stepper: &Stepper,
    mut mass: Vec<f64>,
    work: &mut Work,
) -> Result<Vec<f64>, SolveError> {
    let win = stepper.chain.win();
    let mut next = vec![0.0; win + 1];
    next[win] = mass[win];
    stepper.step(&mut mass, NO_MASS, work, |edge, mass| {
        if edge.adds_to(Count::Turns) {
            next[edge.to()] += mass;
        }
    })?;
    Ok(next)
}

/// For each state of two tokens, the chances that the game finishes with the mover first home and
/// with the other, and what sweep after sweep has left undecided.
fn who_is_first(chain: &Chain, work: &mut Work) -> Result<Vec<[f64; 3]>, SolveError> {
    let absorption = Absorption::assuming_wins(chain);
    let mut fates: Vec<[f64; 3]> =
        absorption.wins.iter().map(|&can_win| [0.0, 0.0, can_win]).collect();
    // The roll that ends the game also ends a turn, so the token that made it is then the other.
    let is_for_places = chain.scenario.rules().finisher_count() > 1;
    fates[chain.win()] = if is_for_places { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
    while fates
        .iter()
        .any(|[mover, other, undecided]| *undecided > 1e-13 * (mover + other) + NO_MASS)
    {
        work.spend(2 * chain.sweep())?;
        for state in (0..chain.win()).rev().filter(|&state| absorption.can_win(state)) {
            fates[state] = chain.moves(state).fold([0.0; 3], |sum, (edge, chance)| {
                let [a, b, undecided] = fates[edge.to()];
                let fate =
                    if edge.adds_to(Count::Turns) { [b, a, undecided] } else { [a, b, undecided] };
                std::array::from_fn(|index| sum[index] + chance * fate[index])
            });
        }
    }
    Ok(fates)
}
