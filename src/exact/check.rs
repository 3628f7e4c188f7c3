//! Where one token can get to, by a search in order of rolls. It builds no chain, so it has no
//! limits of its own.

use serde::Serialize;

use super::turn::Token;
use crate::board::Square;
use crate::dice::Roll;
use crate::rules::Penalty;
use crate::scenario::Scenario;

/// What a lone token can and cannot do, from any seat's starting square.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Whether it can reach the last square.
    pub winnable: bool,
    /// Whether it can come to where it can no longer win.
    pub can_get_stuck: bool,
    /// The traps that it can come to rest on, in order; none if a penalty always frees it.
    pub traps: Vec<Square>,
    /// The squares that it does not begin on and that no roll lands or ends on, in order.
    pub unreachable: Vec<Square>,
    /// The rolls of the shortest win.
    pub fewest_rolls: Option<u64>,
    /// The totals of one such win.
    pub route: Vec<u32>,
}

/// Finds the traps, the unreachable squares and the shortest game.
///
/// ```
/// use ladders::{Board, Scenario, exact};
///
/// let check = exact::check(&Scenario::new(Board::classic(), "--dice 2d6".parse()?)?);
/// assert!(check.winnable && check.can_get_stuck);
/// assert_eq!(check.traps, [99]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(scenario: &Scenario) -> Check {
    let mut search = Search::new(scenario);
    for square in scenario.rules().starting_squares() {
        search.arrive(Arrival { square, rolls: 0, from: None, total: 0 });
    }
    let mut next = 0;
    while next < search.arrivals.len() {
        search.leave(next);
        next += 1;
    }

    let Search { arrivals, stages, landed, .. } = search;
    let last = scenario.board().size();
    let win = arrivals.iter().find(|arrival| arrival.square == last);
    let way = std::iter::successors(win, |arrival| Some(&arrivals[arrival.from? as usize]));
    let mut route: Vec<u32> = way.filter(|step| step.from.is_some()).map(|s| s.total).collect();
    route.reverse();

    let rests_on = |square: Square| stages[square as usize] != 0;
    let mut traps: Vec<Square> =
        (0..last).filter(|&s| rests_on(s) && scenario.is_trap(s)).collect();
    if scenario.penalty_moves_token() && traps.iter().all(|&trap| stages[trap as usize] & 1 == 0) {
        traps.clear();
    }
    Check {
        winnable: win.is_some(),
        can_get_stuck: !traps.is_empty(),
        traps,
        unreachable: (1..=last).filter(|&s| !rests_on(s) && !landed[s as usize]).collect(),
        fewest_rolls: win.map(|_| route.len() as u64),
        route,
    }
}

#[derive(Clone, Copy)]
struct Arrival {
    square: Square,
    /// The rolls made in this turn, if a penalty counts them.
    rolls: u32,
    /// The arrival before, and the total rolled there.
    from: Option<u32>,
    total: u32,
}

struct Search<'a> {
    scenario: &'a Scenario,
    arrivals: Vec<Arrival>,
    /// By square: bit N is set once the token has been there after N rolls of a turn.
    stages: Vec<u128>,
    landed: Vec<bool>,
    /// A bit for each total that moves the same at every stage of a turn; and the other rolls.
    plain: Vec<u64>,
    special: Vec<Roll>,
    /// A bit for each square that no plain total has been aimed at.
    untried: Vec<u64>,
}

impl<'a> Search<'a> {
    fn new(scenario: &'a Scenario) -> Self {
        let rules = scenario.rules();
        let is_special = |roll: &Roll| {
            roll.total == 0 || rules.again_penalty != Penalty::None && scenario.earns(*roll)
        };
        let mut plain = vec![0; rules.dice.max_total() as usize / 64 + 1];
        for roll in scenario.rolls().iter().filter(|roll| !is_special(roll)) {
            plain[roll.total as usize / 64] |= 1 << (roll.total % 64);
        }
        let squares = scenario.board().size() as usize + 1;
        Self {
            scenario,
            arrivals: Vec::new(),
            stages: vec![0; squares],
            landed: vec![false; squares],
            plain,
            special: scenario.rolls().iter().copied().filter(is_special).collect(),
            untried: vec![u64::MAX; squares / 64 + 3],
        }
    }

    fn arrive(&mut self, arrival: Arrival) {
        // Earlier in a turn is never worse, unless a penalty is the only way to the start square.
        let rules = self.scenario.rules();
        let seeks_home =
            rules.again_penalty == Penalty::Home && self.stages[rules.start as usize] & 1 == 0;
        let stage = 1 << arrival.rolls;
        let as_good = if seeks_home { stage } else { 2 * stage - 1 };
        if self.stages[arrival.square as usize] & as_good == 0 {
            self.stages[arrival.square as usize] |= stage;
            self.arrivals.push(arrival);
        }
    }

    fn leave(&mut self, index: usize) {
        let (scenario, square) = (self.scenario, self.arrivals[index].square);
        let last = scenario.board().size();
        if square == last {
            return;
        }
        if square == 0 || square + scenario.rules().dice.max_total() > last {
            return scenario.rolls().iter().for_each(|&roll| self.play(index, roll));
        }
        // In the open, a plain total matters only if it aims somewhere new: 64 are tried at once.
        for word in 0..self.plain.len() {
            let pair = &self.untried[square as usize / 64 + word..];
            let window = (u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (square % 64);
            let mut totals = window as u64 & self.plain[word];
            while totals != 0 {
                let total = 64 * word as u32 + totals.trailing_zeros();
                totals &= totals - 1;
                let target = square + total;
                self.untried[target as usize / 64] &= !(1 << (target % 64));
                self.landed[target as usize] = true;
                let square = scenario.step(square, total).to;
                self.arrive(Arrival { square, rolls: 0, from: Some(index as u32), total });
            }
        }
        (0..self.special.len()).for_each(|roll| self.play(index, self.special[roll]));
    }

    fn play(&mut self, index: usize, roll: Roll) {
        let Arrival { square, rolls, .. } = self.arrivals[index];
        let penalty = self.scenario.rules().again_penalty;
        let played = Token { rolls, ..Token::on(square) }.play(self.scenario, roll);
        if played.penalised && penalty == Penalty::Undo {
            // It goes back to where it has been already.
            return;
        }
        if let Some(square) = played.landed {
            self.landed[square as usize] = true;
        }
        let Token { square, rolls, .. } = played.token;
        let rolls = if penalty == Penalty::None { 0 } else { rolls };
        self.arrive(Arrival { square, rolls, from: Some(index as u32), total: roll.total });
    }
}
