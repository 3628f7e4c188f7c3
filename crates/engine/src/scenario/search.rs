//! What a lone token can reach, by one breadth-first search over the states of the machine, and the
//! traps from which it cannot reach the goal.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::machine::{Machine, Played, Token};
use crate::board::Square;
use crate::dice::{Roll, Throw};
use crate::rules::Capture;

/// The first way that was found to a state.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub token: Token,
    /// The place of the arrival before, and the total rolled there.
    pub from: Option<(u32, u32)>,
}

/// Hears of each roll and of the state that it leads to, and may break to end the search.
pub(crate) trait Visitor: FnMut(&Played, Token) -> ControlFlow<()> {}
impl<F: FnMut(&Played, Token) -> ControlFlow<()>> Visitor for F {}

/// No run goes again where an earlier one has been, unless that one was undone.
pub(crate) struct Search<'a> {
    machine: &'a Machine,
    /// Those of the latest run, in order of rolls.
    pub arrivals: Vec<Arrival>,
    /// By spot: bit N is set once the token has been there after N rolls of a turn.
    seen: Vec<u128>,
    /// The same for the few tokens whose origin matters.
    seen_with_origin: HashSet<Token>,
    sets: Vec<Totals>,
    /// By the spot of a target: a bit if a plain roll at it could still lead somewhere new.
    untried: Vec<u64>,
    /// Those that the latest run tried.
    tried: Vec<usize>,
}

/// The rolls of a set of dice. A *plain* one moves the same at every stage of a turn.
struct Totals {
    /// A plain roll for each total that has one, and a bit for each such total.
    plain: Vec<Roll>,
    bits: Vec<u64>,
    special: Vec<Roll>,
}

impl Totals {
    fn of(machine: &Machine, set: usize) -> Self {
        let totals = machine.moves.entry.len();
        let (mut plain, mut bits) = (vec![Roll::from(0); totals], vec![0; totals / 64 + 1]);
        let is_special =
            |roll: &Roll| roll.total == 0 || machine.stage_matters() && machine.earns(set, *roll);
        let rolls = machine.sets[set].distinct.iter().copied();
        for roll in rolls.clone().rev().filter(|roll| !is_special(roll)) {
            plain[roll.total as usize] = roll;
            bits[roll.total as usize / 64] |= 1 << (roll.total % 64);
        }
        Self { plain, bits, special: rolls.filter(is_special).collect() }
    }
}

impl<'a> Search<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let spots = (machine.ranges.squares * machine.ranges.shields) as usize;
        Self {
            machine,
            arrivals: Vec::new(),
            seen: vec![0; spots],
            seen_with_origin: HashSet::new(),
            sets: (0..machine.sets.len()).map(|set| Totals::of(machine, set)).collect(),
            untried: vec![u64::MAX; spots / 64 + 3],
            tried: Vec::new(),
        }
    }

    /// Plays every roll from every state that `starts` lead to. If the visitor breaks, it gives
    /// the place of the arrival from which that roll was made.
    pub fn run(
        &mut self,
        starts: impl IntoIterator<Item = Token>,
        mut visit: impl Visitor,
    ) -> Option<usize> {
        self.arrivals.clear();
        self.tried.clear();
        starts.into_iter().for_each(|token| self.arrive(Arrival { token, from: None }));
        let mut next = 0;
        while next < self.arrivals.len() {
            if self.leave(next, &mut visit).is_break() {
                return Some(next);
            }
            next += 1;
        }
        None
    }

    /// Forgets all that the latest run saw.
    pub fn undo(&mut self) {
        for Arrival { token, .. } in self.arrivals.drain(..) {
            if token.memory.origin.is_some() {
                self.seen_with_origin.remove(&token);
            } else {
                self.seen[spot(self.machine.ranges.squares, token)] &= !(1 << token.memory.rolls);
            }
        }
        self.tried.drain(..).for_each(|target| self.untried[target / 64] |= 1 << (target % 64));
    }

    /// The arrivals that lead to the one in this place, from that one back to its start.
    pub fn way_back(&self, place: usize) -> impl Iterator<Item = &Arrival> {
        let before = |arrival: &&Arrival| self.arrivals.get(arrival.from?.0 as usize);
        std::iter::successors(self.arrivals.get(place), before)
    }

    fn arrive(&mut self, arrival: Arrival) {
        let token = arrival.token;
        let is_new = if token.memory.origin.is_some() {
            self.seen_with_origin.insert(token)
        } else {
            let stages = &mut self.seen[spot(self.machine.ranges.squares, token)];
            let stage = 1 << token.memory.rolls;
            std::mem::replace(stages, *stages | stage) & stage == 0
        };
        if is_new {
            self.arrivals.push(arrival);
        }
    }

    fn leave(&mut self, place: usize, visit: &mut impl Visitor) -> ControlFlow<()> {
        let (machine, token) = (self.machine, self.arrivals[place].token);
        let (set, moves) = (machine.dice(token), &machine.moves);
        if token.square == moves.goal {
            return ControlFlow::Continue(());
        }
        if token.square == 0 || token.square + moves.max_total() > moves.last {
            for &roll in &machine.sets[set].distinct {
                self.play(place, set, roll, visit)?;
            }
            return ControlFlow::Continue(());
        }
        // In the open, a plain total matters only if it aims somewhere new: 64 are tried at once.
        let from = spot(machine.ranges.squares, token);
        for word in 0..self.sets[set].bits.len() {
            let pair = &self.untried[from / 64 + word..];
            let window = (u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (from % 64);
            let mut totals = window as u64 & self.sets[set].bits[word];
            while totals != 0 {
                let total = 64 * word + totals.trailing_zeros() as usize;
                totals &= totals - 1;
                // Where a roll is earned, what follows can depend on the stage of the turn.
                if !self.play(place, set, self.sets[set].plain[total], visit)? {
                    self.untried[(from + total) / 64] &= !(1 << ((from + total) % 64));
                    self.tried.push(from + total);
                }
            }
        }
        for index in 0..self.sets[set].special.len() {
            self.play(place, set, self.sets[set].special[index], visit)?;
        }
        ControlFlow::Continue(())
    }

    /// Plays a roll with each fall of its chance, and says whether either earned another.
    #[inline]
    fn play(
        &mut self,
        place: usize,
        set: usize,
        roll: Roll,
        visit: &mut impl Visitor,
    ) -> ControlFlow<(), bool> {
        let (machine, from, mut earned) = (self.machine, self.arrivals[place].token, false);
        for throw in machine.throws(set, from, roll) {
            let played = machine.play_set(set, from, throw);
            earned |= played.earned;
            if let Some(token) = machine.for_search(&played) {
                visit(&played, token)?;
                self.arrive(Arrival { token, from: Some((place as u32, roll.total)) });
            }
        }
        ControlFlow::Continue(earned)
    }
}

/// Numbers a *spot*: a square with a number of shields.
fn spot(squares: u32, token: Token) -> usize {
    usize::from(token.memory.shields) * squares as usize + token.square as usize
}

/// A set of spots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spots {
    /// By shields and then by square; empty if the set is.
    pub flags: Vec<bool>,
    squares: u32,
}

impl Spots {
    pub fn of(machine: &Machine, has: impl Fn(Token) -> bool) -> Self {
        Self::new(machine, machine.tokens_at_rest().map(has).collect())
    }

    fn new(machine: &Machine, flags: Vec<bool>) -> Self {
        let flags = if flags.contains(&true) { flags } else { Vec::new() };
        Self { flags, squares: machine.ranges.squares }
    }

    pub fn is_empty(&self) -> bool {
        self.flags.is_empty()
    }

    #[inline]
    pub fn has(&self, token: Token) -> bool {
        token.square < self.squares && self.flags.get(spot(self.squares, token)) == Some(&true)
    }
}

/// The spots, but for the goal, from which a token that begins a turn never makes a roll that
/// `is_wanted`.
pub(super) fn out_of_reach(machine: &Machine, is_wanted: impl Fn(&Played) -> bool) -> Spots {
    let spot = |token| spot(machine.ranges.squares, token);
    let mut never: Vec<bool> =
        machine.tokens_at_rest().map(|t| t.square != machine.moves.goal).collect();
    let mut search = Search::new(machine);
    for start in machine.tokens_at_rest().rev() {
        if !never[spot(start)] {
            continue;
        }
        let gets_there = |played: &Played, token: Token| {
            is_wanted(played) || token.is_at_rest() && !never[spot(token)]
        };
        // From the top down, the lowest roll nearly always leads to a square that gets there.
        let set = machine.dice(start);
        let played = machine.play_set(set, start, Throw::new(machine.sets[set].distinct[0], true));
        if machine.for_search(&played).is_some_and(|token| gets_there(&played, token)) {
            never[spot(start)] = false;
            continue;
        }
        let found = search.run([start], |played: &Played, token: Token| {
            if gets_there(played, token) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        // What a vain run saw is hopeless, and stays seen so that no later run goes there.
        if let Some(place) = found {
            let way = search.way_back(place).map(|arrival| arrival.token);
            way.filter(|token| token.is_at_rest()).for_each(|token| never[spot(token)] = false);
            search.undo();
        }
    }
    Spots::new(machine, never)
}

/// Where a single token is lost, and when that stops a game.
#[derive(Debug)]
pub(crate) struct Traps {
    /// Where a lone token can never get home.
    pub for_lone_token: Spots,
    /// Where a token is lost to a game: the traps or, if other tokens can free one, those traps
    /// that no roll moves it off.
    pub dead_ends: Spots,
    /// Where the mover can neither end its turn nor get home.
    pub endless_turns: Spots,
    /// Whether a capture can put a token where it can get home. Traps then stop a game only once
    /// every token that is not home is on a dead end.
    pub can_be_freed: bool,
}

impl Traps {
    pub(super) fn find(machine: &Machine, has_extra_rolls: bool) -> Self {
        let rules = &machine.rules;
        let traps = out_of_reach(machine, |played| played.home);
        let can_be_freed = rules.has_capture() && can_be_freed(machine, &traps);
        let is_immovable = |token: Token| {
            let moves = |played: &Played| {
                Token::at_rest(played.token.square, played.token.memory.shields) != token
            };
            // Later in its turn, a penalty could send it to a start square that is a trap too.
            let start = Token { square: rules.start, ..token };
            !(machine.can(token, moves) || machine.can_take_back() && traps.has(start))
        };
        let dead_ends = if can_be_freed {
            Spots::of(machine, |token| traps.has(token) && is_immovable(token))
        } else {
            traps.clone()
        };
        let endless_turns = if has_extra_rolls && rules.again_limit.is_none() && !traps.is_empty() {
            out_of_reach(machine, |played| played.ends_turn)
        } else {
            Spots::default()
        };
        Self { for_lone_token: traps, dead_ends, endless_turns, can_be_freed }
    }

    /// Whether they can stop any game.
    pub(crate) fn can_stop(&self) -> bool {
        !self.dead_ends.is_empty() || !self.endless_turns.is_empty()
    }

    /// Whether they stop a game that is not over. A mover that a penalty
    /// [can take back](Machine::can_take_back) must be given as it began its turn.
    pub(super) fn stop(&self, machine: &Machine, mover: Token, others: &[Token]) -> bool {
        if self.endless_turns.has(mover) {
            return true;
        }
        let tokens = || std::iter::once(&mover).chain(others);
        if !self.can_be_freed {
            let hopeful = tokens().filter(|&&token| !self.dead_ends.has(token)).count();
            return hopeful < machine.rules.finisher_count() as usize;
        }
        let playing = || tokens().filter(|token| token.square != machine.moves.goal);
        // Tokens that were put on one square can still capture, by a roll that comes back to it.
        let can_capture = |token: &Token| {
            let at_rest = Token::at_rest(token.square, token.memory.shields);
            token.square != machine.rules.start
                && playing().filter(|other| other.square == token.square).count() > 1
                && machine.can(at_rest, |played| played.landed.is_some())
        };
        playing().all(|&token| self.dead_ends.has(token)) && !playing().any(can_capture)
    }
}

fn can_be_freed(machine: &Machine, traps: &Spots) -> bool {
    let rules = &machine.rules;
    let is_hopeful = |square: Square| !machine.tokens_on(square).all(|token| traps.has(token));
    if rules.capture != Capture::Swap {
        return is_hopeful(rules.start);
    }
    // A swap can put a token wherever another has been.
    let (mut search, mut squares) = (Search::new(machine), rules.starting_squares());
    while !squares.is_empty() && !squares.iter().copied().any(is_hopeful) {
        let starts = squares.into_iter().flat_map(|square| machine.tokens_on(square));
        search.run(starts, |_: &Played, _| ControlFlow::Continue(()));
        squares = search.arrivals.iter().map(|arrival| arrival.token.square).collect();
    }
    !squares.is_empty()
}
