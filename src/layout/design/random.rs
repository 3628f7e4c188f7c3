//! Random boards without chains, and random changes to them.

use ladders_engine::board::{Board, Jump, Square};
use ladders_engine::dice::uniform_below;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::brief::{Design, Jumps, Print};
use super::places::{FreeSquares, Moved};

/// How often a random change is drawn again when it does not fit the board.
const ATTEMPTS: usize = 64;
/// How far a nudge moves each end of a jump.
const NUDGE: u32 = 3;

/// The longest jumps that a random board has.
#[derive(Clone, Copy)]
pub(super) struct MaxLengths {
    pub snakes: u32,
    pub ladders: u32,
}

impl MaxLengths {
    /// As on printed boards, a few jumps pass over each square. That also keeps solving cheap.
    pub fn usual(design: &Design) -> Self {
        let size = u64::from(design.size);
        let most = (size / 2).min(10 * size / design.jumps.count().max(1)) as u32;
        Self { snakes: most, ladders: most }
    }
}

/// All the chance in a search. It is drawn on one thread, so that threads change nothing.
pub(super) struct Randomizer<'a> {
    design: &'a Design,
    generator: Xoshiro256PlusPlus,
}

impl<'a> Randomizer<'a> {
    pub fn new(design: &'a Design) -> Self {
        Self { design, generator: Xoshiro256PlusPlus::seed_from_u64(design.seed) }
    }

    fn below(&mut self, bound: u32) -> u32 {
        uniform_below(bound.into(), &mut self.generator) as u32
    }

    fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// Up to `count` of the items, in a random order.
    pub fn some_of<T>(&mut self, mut items: Vec<T>, count: usize) -> Vec<T> {
        for place in 0..count.min(items.len()) {
            let other = place + self.below((items.len() - place) as u32) as usize;
            items.swap(place, other);
        }
        items.truncate(count);
        items
    }

    /// None if the jumps are to be printable, and several tries found no places for them all.
    pub fn board(&mut self, longest: MaxLengths) -> Option<Board> {
        match self.design.print() {
            Some(print) => (0..ATTEMPTS).find_map(|_| self.printable_board(print, longest)),
            None => Some(self.any_board(longest)),
        }
    }

    fn printable_board(&mut self, print: Print, longest: MaxLengths) -> Option<Board> {
        let (size, count) = (self.design.size, self.design.jumps.count() as usize);
        let snakes = match self.design.jumps {
            Jumps::Any(count) => count / 2,
            Jumps::Kinds { snakes, .. } => snakes,
        };
        let (mut is_free, mut jumps) = (vec![true; size as usize + 1], Vec::new());
        for one in self.some_of((1..=size).collect(), size as usize) {
            if jumps.len() == count || !is_free[one as usize] {
                continue;
            }
            let is_snake = jumps.len() < snakes as usize;
            let reach = if is_snake { longest.snakes } else { longest.ladders };
            let reach = reach.max(print.columns.get().saturating_mul(2)).min(size);
            let fits =
                |&other: &Square| is_free[other as usize] && print.suits((one, other).into());
            let others: Vec<Square> =
                (one.saturating_sub(reach)..=size.min(one + reach)).filter(fits).collect();
            if !others.is_empty() {
                let other = self.one_of(&others);
                (is_free[one as usize], is_free[other as usize]) = (false, false);
                jumps.push(if is_snake == (one > other) { (one, other) } else { (other, one) });
            }
        }
        Board::new(size, jumps).ok().filter(|board| board.jumps().len() == count)
    }

    /// The starts are spread over the board, so that snakes seldom form a wall.
    fn any_board(&mut self, longest: MaxLengths) -> Board {
        let (size, count) = (self.design.size, self.design.jumps.count() as u32);
        // Snakes need square 1 to end on, unless every square has a ladder.
        let lowest = if count + 2 <= size { 2 } else { 1 };
        let snakes = match self.design.jumps {
            Jumps::Any(_) => count / 2 * (lowest - 1),
            Jumps::Kinds { snakes, .. } => snakes,
        };
        let edge = |stretch: u32| {
            lowest + (u64::from(stretch) * u64::from(size - lowest) / u64::from(count)) as u32
        };
        let starts: Vec<Square> =
            (0..count).map(|n| edge(n) + self.below(edge(n + 1) - edge(n))).collect();
        let plain: Vec<Square> =
            (1..=size).filter(|square| starts.binary_search(square).is_err()).collect();

        let starts = self.some_of(starts, count as usize);
        let jumps = starts.into_iter().zip(0..).map(|(from, number)| {
            let to = if number < snakes {
                let aim = from - 1 - self.below(longest.snakes.clamp(1, from - 1));
                plain[plain.partition_point(|&square| square <= aim) - 1]
            } else {
                let aim = from + 1 + self.below(longest.ladders.clamp(1, size - from));
                plain[plain.partition_point(|&square| square < aim)]
            };
            Jump::new(from, to)
        });
        Board::new(size, jumps).expect("the starts differ, and the ends are other squares")
    }

    /// A change that no forecast chose. It may be aimed at the highest of the `traps`.
    pub fn swap(&mut self, board: &Board, traps: &[Square]) -> Option<Moved> {
        let (jumps, size) = (board.jumps(), board.size());
        if jumps.is_empty() {
            return None;
        }
        let trap = traps.last().copied();
        // A jump that ends on the trap keeps others from covering it. Failing that, the one that
        // starts next above is likely to be part of a wall.
        let suspect = trap.and_then(|trap| {
            let feeder = jumps.iter().find(|jump| jump.to == trap);
            feeder.or(jumps.iter().find(|jump| jump.from > trap)).copied()
        });
        let old = suspect.filter(|_| self.below(2) == 0).unwrap_or_else(|| self.one_of(jumps));
        let free = FreeSquares::new(self.design, board, old);
        (0..ATTEMPTS).find_map(|_| {
            let anywhere = Jump::new(1 + self.below(size - 1), 1 + self.below(size));
            let mut nudged =
                |square: Square| (square + self.below(2 * NUDGE + 1)).saturating_sub(NUDGE);
            let nearby = Jump::new(nudged(old.from), nudged(old.to));
            let same_start = Jump::new(trap.unwrap_or(old.from), anywhere.to);
            free.swap(self.one_of(&[anywhere, nearby, same_start]))
        })
    }
}
