//! The one search for what a lone token can reach: breadth first, over the states of the machine.

use std::ops::ControlFlow;

use super::{Machine, Memory, Played, Token};
use crate::board::Square;
use crate::dice::Roll;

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
    /// By square: bit N is set once the token has been there after N rolls of a turn.
    seen: Vec<u128>,
    /// A bit for each total that moves the same at every stage of a turn; and the other rolls.
    plain: Vec<u64>,
    special: Vec<Roll>,
    /// A bit for each target that a plain total could still lead somewhere new from.
    untried: Vec<u64>,
    /// The targets that the latest run tried.
    tried: Vec<Square>,
}

impl<'a> Search<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let mut plain = vec![0; machine.moves.entry.len() / 64 + 1];
        let mut special = Vec::new();
        for &roll in &machine.rolls {
            if roll.total == 0 || machine.can_draw_penalty(roll) {
                special.push(roll);
            } else {
                plain[roll.total as usize / 64] |= 1 << (roll.total % 64);
            }
        }
        let squares = machine.moves.last as usize + 1;
        let (seen, untried) = (vec![0; squares], vec![u64::MAX; squares / 64 + 3]);
        Self { machine, arrivals: Vec::new(), seen, plain, special, untried, tried: Vec::new() }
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
            self.seen[token.square as usize] &= !(1 << token.memory.rolls);
        }
        for target in self.tried.drain(..) {
            self.untried[target as usize / 64] |= 1 << (target % 64);
        }
    }

    /// The arrivals that lead to the one in this place, from that one back to its start.
    pub fn way_back(&self, place: usize) -> impl Iterator<Item = &Arrival> {
        let before = |arrival: &&Arrival| self.arrivals.get(arrival.from?.0 as usize);
        std::iter::successors(self.arrivals.get(place), before)
    }

    fn arrive(&mut self, arrival: Arrival) {
        let Token { square, memory } = arrival.token;
        if self.seen[square as usize] >> memory.rolls & 1 == 0 {
            self.seen[square as usize] |= 1 << memory.rolls;
            self.arrivals.push(arrival);
        }
    }

    fn leave(&mut self, place: usize, visit: &mut impl Visitor) -> ControlFlow<()> {
        let (machine, square) = (self.machine, self.arrivals[place].token.square);
        if square == machine.moves.last {
            return ControlFlow::Continue(());
        }
        if square == 0 || square + machine.moves.max_total() > machine.moves.last {
            for &roll in &machine.rolls {
                self.play(place, roll, visit)?;
            }
            return ControlFlow::Continue(());
        }
        // In the open, a plain total matters only if it aims somewhere new: 64 are tried at once.
        for word in 0..self.plain.len() {
            let pair = &self.untried[square as usize / 64 + word..];
            let window = (u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (square % 64);
            let mut totals = window as u64 & self.plain[word];
            while totals != 0 {
                let total = 64 * word as u32 + totals.trailing_zeros();
                totals &= totals - 1;
                let played = self.play(place, total.into(), visit)?;
                // Where a roll is earned, what follows can depend on the stage of the turn.
                if !played.earned {
                    let target = square + total;
                    self.untried[target as usize / 64] &= !(1 << (target % 64));
                    self.tried.push(target);
                }
            }
        }
        for index in 0..self.special.len() {
            self.play(place, self.special[index], visit)?;
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn play(
        &mut self,
        place: usize,
        roll: Roll,
        visit: &mut impl Visitor,
    ) -> ControlFlow<(), Played> {
        let played = self.machine.play(self.arrivals[place].token, roll);
        if let Some(token) = self.machine.for_search(&played) {
            visit(&played, token)?;
            self.arrive(Arrival { token, from: Some((place as u32, roll.total)) });
        }
        ControlFlow::Continue(played)
    }
}

/// For each square from 0, whether a token that begins a turn there can never get home.
pub(super) fn traps(machine: &Machine) -> Vec<bool> {
    let last = machine.moves.last;
    let mut is_trap: Vec<bool> = (0..=last).map(|square| square != last).collect();
    let begins_turn = |token: &Token| token.memory == Memory::default();
    let mut search = Search::new(machine);
    // From the top down, nearly every square is one roll from a square that is known to win.
    for square in (0..last).rev() {
        if !is_trap[square as usize] {
            continue;
        }
        let found = search.run([Token::on(square)], |_: &Played, token: Token| {
            let wins = begins_turn(&token) && !is_trap[token.square as usize];
            if wins { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        // What a vain run saw is hopeless, and stays seen so that no later run goes there.
        if let Some(place) = found {
            let way = search.way_back(place).map(|arrival| arrival.token);
            way.filter(begins_turn).for_each(|token| is_trap[token.square as usize] = false);
            search.undo();
        }
    }
    is_trap
}
