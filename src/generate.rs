//! Random boards, to study what the number of snakes or ladders does to a game.

use ladders_engine::board::{Board, Jump, MAX_SQUARES, MIN_SQUARES, Square};
use ladders_engine::dice::uniform_below;
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// A d6 can pass this many snakes in a row.
const LONGEST_WALL: u32 = 5;

/// Which boards to make.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recipe {
    /// The squares of each board.
    pub size: Square,
    /// How many boards to make for each number of snakes and of ladders.
    pub count: u64,
    /// The numbers of snakes.
    pub snakes: Vec<u32>,
    /// The numbers of ladders.
    pub ladders: Vec<u32>,
    /// The same seed gives the same boards on any machine.
    pub seed: u64,
}

impl Recipe {
    /// One board from seed 1, with a snake and a ladder for every ten squares.
    pub fn new(size: Square) -> Self {
        Self { size, count: 1, snakes: vec![size / 10], ladders: vec![size / 10], seed: 1 }
    }
}

/// Why a recipe gives no boards.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GenerateError(String);

/// Makes the boards one by one. None has a chain, and with a d6 none has a trap.
///
/// Jumps start on random squares other than the first and the last, and never do six snakes start
/// in a row. Each ends on any square on its side that starts no jump, all equally likely. A board
/// depends only on the seed, the size and its name: `s10-l9-3` is the third with 10 snakes and 9
/// ladders.
///
/// ```
/// use ladders::generate::{Recipe, generate};
///
/// let mut recipe = Recipe::new(100);
/// (recipe.count, recipe.snakes) = (50, (0..=20).collect());
/// assert_eq!(generate(recipe)?.count(), 50 * 21);
/// # Ok::<(), ladders::generate::GenerateError>(())
/// ```
pub fn generate(recipe: Recipe) -> Result<impl Iterator<Item = Board>, GenerateError> {
    let Recipe { size, count, snakes, ladders, seed } = recipe;
    if !(MIN_SQUARES..=MAX_SQUARES).contains(&size) {
        return Err(GenerateError(format!(
            "a board has {MIN_SQUARES} to {MAX_SQUARES} squares, not {size}"
        )));
    }
    let largest = |counts: &[u32]| u64::from(counts.iter().copied().max().unwrap_or_default());
    let room = size - 2;
    // A square is denied a snake only beside five others, and a run of snakes has two neighbours.
    // So the random order finds room for this many, however it falls.
    let snake_room = (room * LONGEST_WALL / (LONGEST_WALL + 2)).max(room.min(LONGEST_WALL));
    for (most, what, count) in [
        (room, "jumps", largest(&snakes) + largest(&ladders)),
        (snake_room, "snakes", largest(&snakes)),
    ] {
        if count > most.into() {
            return Err(GenerateError(format!(
                "{size} squares have room for {most} {what}, not {count}; ask for fewer, or a larger size"
            )));
        }
    }
    let kinds = snakes
        .into_iter()
        .flat_map(move |snakes| ladders.clone().into_iter().map(move |ladders| (snakes, ladders)));
    Ok(kinds.flat_map(move |(snakes, ladders)| {
        (1..=count).map(move |number| {
            let mix = |key: u64, part: u64| SplitMix64::seed_from_u64(key ^ part).next_u64();
            let key =
                [seed, size.into(), snakes.into(), ladders.into(), number].into_iter().fold(0, mix);
            board(size, snakes, ladders, &mut Xoshiro256PlusPlus::seed_from_u64(key))
                .named(&format!("s{snakes}-l{ladders}-{number}"))
        })
    }))
}

fn board(size: Square, snakes: u32, ladders: u32, generator: &mut impl Rng) -> Board {
    let mut below = |bound: usize| uniform_below(bound as u64, generator) as usize;
    let mut free: Vec<Square> = (2..size).collect();
    let mut has_snake = vec![false; size as usize + 1];
    let (mut starts, mut denied) = (Vec::new(), Vec::new());
    while starts.len() < snakes as usize {
        let square = free.swap_remove(below(free.len()));
        let (lower, higher) = (&has_snake[..square as usize], &has_snake[square as usize + 1..]);
        let wall = lower.iter().rev().take_while(|&&has| has).count()
            + higher.iter().take_while(|&&has| has).count();
        if wall < LONGEST_WALL as usize {
            has_snake[square as usize] = true;
            starts.push(square);
        } else {
            denied.push(square);
        }
    }
    free.append(&mut denied);
    starts.extend((0..ladders).map(|_| free.swap_remove(below(free.len()))));
    free.extend([1, size]);
    free.sort_unstable();
    let jumps = starts.into_iter().map(|from| {
        let (lower, higher) = free.split_at(free.partition_point(|&square| square < from));
        let ends = if has_snake[from as usize] { lower } else { higher };
        Jump::new(from, ends[below(ends.len())])
    });
    Board::new(size, jumps).expect("the starts differ, and the ends are other squares")
}
