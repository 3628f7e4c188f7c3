//! Games with capture that go round in circles: tokens keep moving, and none ever gets home.
//!
//! Tokens that have all passed the goal can swap places for ever. So can two tokens whose every
//! roll lands on the other, though each would get home if it were alone. No test of single tokens
//! finds all such games, so where one is possible at all, the positions of all the tokens together
//! are searched when the scenario is compiled.
//!
//! A game that can still come to rest on dead ends is not in a circle. It is stuck only once it has
//! come to rest, since the roll on which a game ends is part of what a seed means.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use super::machine::{Machine, Played, Token};
use super::search::{Search, Spots, Traps, out_of_reach};
use crate::board::Square;
use crate::rules::{Capture, MAX_PLAYERS};

/// The most work of one search, counted as its moves times the players: some hundredths of a
/// second.
const MOST_WORK: usize = 1 << 18;
/// The work for a game that looks too large. It is enough for one that circles from the start.
const BRIEF_WORK: usize = 1 << 13;

/// A position as the keys of its tokens, the mover's first.
type Key = Box<[u64]>;

/// The positions from which a game can neither get a token home nor come to rest.
#[derive(Debug, Default)]
pub(crate) struct Circles {
    /// Those that a search has found.
    positions: HashSet<Key>,
    /// For a game that is too large to search: it is in a circle when all the tokens that are not
    /// home are on these spots. Unless tokens swap, that holds only for the last token.
    lost: Spots,
    /// By square, whether it can hold a token of a game in a circle. Empty if there is no circle.
    squares: Vec<bool>,
}

impl Circles {
    pub(super) fn find(machine: &Machine, traps: &Traps) -> Self {
        if !machine.rules.has_capture() {
            return Self::default();
        }
        let mut forced = forced_captures(machine);
        let can_move = |token| machine.can(token, |played| played.landed.is_some());
        let is_restless = |token| {
            traps.for_lone_token.has(token) && (!traps.dead_ends.has(token) || can_move(token))
        };
        if forced.is_empty() && !(traps.can_be_freed && machine.tokens_at_rest().any(is_restless)) {
            return Self::default();
        }
        let reached = reached_squares(machine);
        forced.retain(|&(square, _)| reached[square as usize]);

        // Where no capture is forced, the others can let any token that is on no trap get home. So
        // it is enough to search the positions with every token on a trap.
        let forced_squares: HashSet<Square> = forced.iter().flat_map(|&(a, b)| [a, b]).collect();
        let doubtful = Spots::of(machine, |token| {
            reached[token.square as usize]
                && (traps.for_lone_token.has(token) || forced_squares.contains(&token.square))
        });
        let is_free = |token: &Token| token.square != machine.moves.goal && !doubtful.has(*token);
        let on_doubtful = positions_on(machine, &doubtful).map(|starts| {
            search(machine, traps, starts, MOST_WORK, |tokens| tokens.iter().any(is_free))
        });
        let mut found = on_doubtful.unwrap_or_default();
        let covers_traps = found.is_complete;
        if !covers_traps || !forced.is_empty() {
            let start = machine.starting_tokens().collect();
            let squares = reached.iter().filter(|&&is_reached| is_reached).count();
            let most_work = if fits(machine, squares) { MOST_WORK } else { BRIEF_WORK };
            let from_start = search(machine, traps, vec![start], most_work, |_| false);
            if from_start.is_complete {
                return Self::new(machine, from_start.circles, Spots::default());
            }
            found.circles.extend(from_start.circles);
        }
        let lost =
            if covers_traps { Spots::default() } else { lost_spots(machine, traps, &reached) };
        Self::new(machine, found.circles, lost)
    }

    fn new(machine: &Machine, positions: HashSet<Key>, lost: Spots) -> Self {
        if positions.is_empty() && lost.is_empty() {
            return Self::default();
        }
        let mut squares = vec![false; machine.ranges.squares as usize];
        let found = positions.iter().flatten().map(|&key| machine.ranges.unpack(key));
        for token in found.chain(machine.tokens_at_rest().filter(|&token| lost.has(token))) {
            squares[token.square as usize] = true;
        }
        squares[machine.moves.goal as usize] = true;
        Self { positions, lost, squares }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.squares.is_empty()
    }

    /// Whether a game in a circle can have a token on this square.
    pub(crate) fn may_use(&self, square: Square) -> bool {
        self.squares.get(square as usize) == Some(&true)
    }

    /// Whether it also takes in some games that could still come to rest, as it does where tokens
    /// swap and their positions are too many to search.
    pub(crate) fn is_rough(&self, machine: &Machine) -> bool {
        machine.rules.capture == Capture::Swap && !self.lost.is_empty()
    }

    /// Whether a game is in a circle. The first of `tokens` is the next to roll, and `began` is that
    /// token as it began its turn.
    pub(crate) fn contain(&self, machine: &Machine, tokens: &[Token], began: Token) -> bool {
        if !tokens.iter().all(|token| self.may_use(token.square)) {
            return false;
        }
        let mover = if machine.can_take_back() { began } else { tokens[0] };
        let judged = || std::iter::once(&mover).chain(&tokens[1..]);
        let playing = || judged().filter(|token| token.square != machine.moves.goal);
        let all_are_lost = playing().all(|&token| self.lost.has(token));
        if all_are_lost && (machine.rules.capture == Capture::Swap || playing().count() == 1) {
            return true;
        }
        let mut keys = [0; MAX_PLAYERS as usize];
        for (key, &token) in keys.iter_mut().zip(tokens) {
            *key = key_of(machine, token);
        }
        self.positions.contains(&keys[..tokens.len()])
    }
}

/// Tokens that are home are all alike, whatever they had left.
fn key_of(machine: &Machine, token: Token) -> u64 {
    let is_home = token.square == machine.moves.goal;
    machine.ranges.key(if is_home { Token::at_rest(token.square, 0) } else { token })
}

/// Each square from which a token may be unable to end its turn without capturing on some square,
/// with that square. If no short turn ends at all, it is given with itself.
fn forced_captures(machine: &Machine) -> Vec<(Square, Square)> {
    let mut forced = Vec::new();
    for token in machine.tokens_at_rest().filter(|token| token.square != machine.moves.goal) {
        match unavoidable_captures(machine, token) {
            Some(squares) => forced.extend(squares.iter().flatten().map(|&on| (token.square, on))),
            None => forced.push((token.square, token.square)),
        }
    }
    forced
}

/// The squares on which every turn of one or two rolls captures; none if there is no such turn.
fn unavoidable_captures(machine: &Machine, token: Token) -> Option<[Option<Square>; 2]> {
    let rolls_from = |token: Token| {
        let set = machine.dice(token);
        let rolls = machine.sets[set].distinct.iter();
        let throws = rolls.flat_map(move |&roll| machine.throws(set, token, roll));
        throws.map(move |throw| machine.play_set(set, token, throw))
    };
    let captures_on = |played: &Played| machine.capture(token.square, played).map(|(on, _)| on);
    let mut common: Option<[Option<Square>; 2]> = None;
    // Notes the captures of one turn, and says whether the turns so far have none in common.
    let mut note = |squares: [Option<Square>; 2]| {
        let left = common.unwrap_or(squares).map(|on| on.filter(|_| squares.contains(&on)));
        common = Some(left);
        left == [None, None]
    };
    for first in rolls_from(token) {
        let is_settled = if first.ends_turn {
            note([captures_on(&first), None])
        } else {
            let mut seconds = rolls_from(first.token).filter(|second| second.ends_turn);
            seconds.any(|second| note([captures_on(&first), captures_on(&second)]))
        };
        if is_settled {
            break;
        }
    }
    common
}

/// By square, whether a token may ever be on it. A capture can put a token with any number of
/// shields on the start square, or wherever another token has been.
fn reached_squares(machine: &Machine) -> Vec<bool> {
    let mut reached = vec![false; machine.ranges.squares as usize];
    let mut search = Search::new(machine);
    let mut squares = machine.rules.starting_squares();
    squares.push(machine.rules.start);
    while !squares.is_empty() {
        let starts = squares.into_iter().flat_map(|square| machine.tokens_on(square));
        search.run(starts, |_: &Played, _| ControlFlow::Continue(()));
        squares = search.arrivals.iter().map(|arrival| arrival.token.square).collect();
        squares.iter().for_each(|&square| reached[square as usize] = true);
    }
    reached
}

/// Whether all positions can be searched, if each token has so many states.
fn fits(machine: &Machine, states: usize) -> bool {
    let players = machine.rules.players;
    let work_of_one = players as usize * machine.sets[0].distinct.len();
    states.saturating_pow(players).saturating_mul(work_of_one) <= MOST_WORK
}

/// Every position at the start of a turn whose tokens are on these spots or home; none if they are
/// too many to search.
fn positions_on(machine: &Machine, spots: &Spots) -> Option<Vec<Vec<Token>>> {
    let at_rest: Vec<Token> = machine.tokens_at_rest().filter(|&token| spots.has(token)).collect();
    let (players, finishers) = (machine.rules.players, machine.rules.finisher_count());
    if !fits(machine, at_rest.len()) {
        return None;
    }

    // A token that stays on these spots has no more turns to miss than a roll from them can cost.
    let mut most_misses = machine.rules.again_penalty.missed_turns();
    for &token in &at_rest {
        machine.branches(machine.dice(token), token, |_, played| {
            most_misses = most_misses.max(played.token.memory.misses);
        });
    }
    let mut tokens = Vec::new();
    for mut token in at_rest {
        for misses in 0..=most_misses {
            token.memory.misses = misses;
            tokens.push(token);
        }
    }
    let home = Token::at_rest(machine.moves.goal, 0);
    if finishers > 1 {
        tokens.push(home);
    }
    if !fits(machine, tokens.len()) {
        return None;
    }

    let mut positions = vec![Vec::new()];
    for _ in 0..players {
        let with_one_more = |position: Vec<Token>| {
            tokens.iter().map(move |&token| [&position[..], &[token]].concat())
        };
        positions = positions.into_iter().flat_map(with_one_more).collect();
    }
    positions.retain(|position| {
        let at_home = position.iter().filter(|&&token| token == home).count();
        at_home < finishers as usize && machine.skip(position[0]).is_none()
    });
    Some(positions)
}

/// What a search of positions has found.
#[derive(Default)]
struct Found {
    circles: HashSet<Key>,
    /// Whether it saw every position that its starts lead to.
    is_complete: bool,
}

/// Finds the circles among the positions that `starts` lead to. It goes no further where a turn
/// begins in a position that `is_way_out`, and takes one that it has no time for as a way out too.
fn search(
    machine: &Machine,
    traps: &Traps,
    starts: Vec<Vec<Token>>,
    most_work: usize,
    is_way_out: impl Fn(&[Token]) -> bool,
) -> Found {
    let mut graph = Graph::default();
    for tokens in starts {
        graph.number(machine, &tokens);
    }
    let (goal, finishers) = (machine.moves.goal, machine.rules.finisher_count() as usize);
    let (mut ways_out, mut work, mut from) = (Vec::new(), 0, 0);
    let mut next = Vec::new();
    while from < graph.keys.len() && work <= most_work {
        let tokens: Vec<Token> =
            graph.keys[from].iter().map(|&key| machine.ranges.unpack(key)).collect();
        let mover = tokens[0];
        if mover.is_at_rest() && traps.stop(machine, mover, &tokens[1..]) {
            ways_out.push(from);
        } else {
            let at_home = tokens.iter().filter(|token| token.square == goal).count();
            machine.branches(machine.dice(mover), mover, |_, played| {
                if played.home {
                    ways_out.push(from);
                }
                if !played.home || at_home + 1 < finishers {
                    next.clone_from(&tokens);
                    make_move(machine, &mut next, &played);
                    if next[0].is_at_rest() && is_way_out(&next) {
                        ways_out.push(from);
                    } else {
                        let to = graph.number(machine, &next);
                        graph.sources[to].push(from);
                    }
                }
                work += tokens.len();
            });
        }
        from += 1;
    }

    let is_complete = from == graph.keys.len();
    ways_out.extend(from..graph.keys.len());
    let mut leads_out = vec![false; graph.keys.len()];
    while let Some(position) = ways_out.pop() {
        if !leads_out[position] {
            leads_out[position] = true;
            ways_out.extend(&graph.sources[position]);
        }
    }
    let circles = graph.keys.into_iter().zip(leads_out).filter(|(_, leads_out)| !leads_out);
    Found { circles: circles.map(|(key, _)| key).collect(), is_complete }
}

/// Positions, numbered as they are found.
#[derive(Default)]
struct Graph {
    keys: Vec<Key>,
    numbers: HashMap<Key, usize>,
    /// For each, the positions from which a roll leads to it.
    sources: Vec<Vec<usize>>,
    /// Room for a key that is looked up.
    key: Vec<u64>,
}

impl Graph {
    fn number(&mut self, machine: &Machine, tokens: &[Token]) -> usize {
        self.key.clear();
        self.key.extend(tokens.iter().map(|&token| key_of(machine, token)));
        if let Some(&number) = self.numbers.get(&self.key[..]) {
            return number;
        }
        let number = self.keys.len();
        self.numbers.insert(self.key[..].into(), number);
        self.keys.push(self.key[..].into());
        self.sources.push(Vec::new());
        number
    }
}

/// Has the first of `tokens` make this roll, and puts the next to roll first.
fn make_move(machine: &Machine, tokens: &mut [Token], played: &Played) {
    if let Some((square, sent_to)) = machine.capture(tokens[0].square, played) {
        for captured in tokens.iter_mut().filter(|token| token.square == square) {
            captured.square = sent_to;
        }
    }
    tokens[0] = played.token;
    if played.ends_turn {
        tokens.rotate_left(1);
        machine.skip_to_next_roll(tokens);
    }
}

/// See [`Circles::lost`]. It is empty if every token there has come to rest already.
fn lost_spots(machine: &Machine, traps: &Traps, reached: &[bool]) -> Spots {
    let lost = if machine.rules.capture == Capture::Swap {
        closed_to_swaps(machine, traps.for_lone_token.clone())
    } else if machine.rules.finisher_count() == machine.rules.players {
        out_of_reach(machine, |played| played.home || traps.dead_ends.has(played.token))
    } else {
        Spots::default()
    };
    let still_moves = |token: Token| {
        reached[token.square as usize] && lost.has(token) && !traps.dead_ends.has(token)
    };
    if machine.tokens_at_rest().any(still_moves) { lost } else { Spots::default() }
}

/// The part of `spots` that no token ever leaves, whichever of its squares a swap puts it on.
fn closed_to_swaps(machine: &Machine, mut spots: Spots) -> Spots {
    loop {
        let with_any_shields =
            Spots::of(machine, |token| machine.tokens_on(token.square).all(|t| spots.has(t)));
        let never_leave = out_of_reach(machine, |played| !with_any_shields.has(played.token));
        let kept = Spots::of(machine, |t| with_any_shields.has(t) && never_leave.has(t));
        if kept == spots {
            return spots;
        }
        spots = kept;
    }
}
