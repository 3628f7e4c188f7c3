//! Dice: what a roll can be, how likely it is, and where a game's rolls come from.

mod chance;
mod chances;
mod parse;
mod roller;

use std::fmt;
use std::sync::{Arc, LazyLock};

use num_integer::Integer;

pub use chance::{Chance, ChanceError};
pub use roller::uniform_below;
pub use roller::{FixedDice, RandomDice, Roller};

/// The most dice in one roll.
pub const MAX_DICE: u32 = 20;
/// The highest total that a roll may have.
pub const MAX_TOTAL: u32 = 10_000;

/// One face of a die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Face {
    /// How many squares it moves.
    pub value: u32,
    /// Its chance, relative to the other faces.
    pub weight: u64,
}

/// What the rules see of one throw of the dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Roll {
    /// The sum of the dice.
    pub total: u32,
    /// Whether two or more dice were thrown and all show the same.
    pub alike: bool,
}

impl Roll {
    /// The roll whose dice show these values.
    pub fn of(values: &[u32]) -> Self {
        Self {
            total: values.iter().fold(0, |total, &value| value.saturating_add(total)),
            alike: values.len() > 1 && values.iter().all(|&value| value == values[0]),
        }
    }
}

impl From<u32> for Roll {
    fn from(total: u32) -> Self {
        Self { total, alike: false }
    }
}

/// A roll, and how chance fell for the jump that it landed on: all that is random in a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Throw {
    /// What the dice showed.
    pub roll: Roll,
    /// Whether a jump that works by chance is taken. It is true where no chance was drawn.
    pub takes_jump: bool,
}

impl Throw {
    /// A throw with both of its parts.
    pub fn new(roll: impl Into<Roll>, takes_jump: bool) -> Self {
        Self { roll: roll.into(), takes_jump }
    }
}

impl From<Roll> for Throw {
    fn from(roll: Roll) -> Self {
        Self::new(roll, true)
    }
}

/// A description of dice. That is all that a game, the simulator and the solver need.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{Dice, DiceSet, Face};
///
/// struct LoadedCoin;
/// impl Dice for LoadedCoin {
///     fn name(&self) -> String {
///         "loaded-coin".into()
///     }
///     fn faces(&self) -> Vec<Face> {
///         vec![Face { value: 1, weight: 1 }, Face { value: 2, weight: 3 }]
///     }
/// }
/// assert_eq!(DiceSet::new(&LoadedCoin)?.max_total(), 2);
/// # Ok::<(), ladders::DiceError>(())
/// ```
pub trait Dice {
    /// What results call these dice.
    fn name(&self) -> String;

    /// The faces of one die. Weights are whole numbers, so that rolls can be exactly unbiased.
    fn faces(&self) -> Vec<Face>;

    /// How many such dice are thrown and added up.
    fn count(&self) -> u32 {
        1
    }
}

/// Why dice are refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiceError {
    /// The text is none of the forms of `--dice`.
    #[error("dice are written like d6, 2d6, faces:1:1:2:3 or weights:1:1:2.5")]
    Syntax,
    /// Too few or too many dice.
    #[error("a roll has 1 to {MAX_DICE} dice")]
    Count,
    /// No face can come up.
    #[error("a die needs at least one face with a chance above 0")]
    NoFaces,
    /// The highest total is past the limit.
    #[error("a roll's total is limited to {MAX_TOTAL}")]
    TotalTooHigh,
    /// The weights cannot be held exactly.
    #[error("the weights are too fine to roll exactly; round them to 18 digits in all or fewer")]
    WeightsTooFine,
    /// A list of fixed rolls is empty.
    #[error("fixed dice need at least one roll")]
    NoRolls,
}

/// Valid dice. Two sets are equal when they roll alike, whatever their names.
///
/// ```
/// # use ladders_engine as ladders;
/// let dice: ladders::DiceSet = "2d6".parse()?;
/// assert_eq!(dice.max_total(), 12);
/// # Ok::<(), ladders::DiceError>(())
/// ```
#[derive(Clone)]
pub struct DiceSet {
    name: Arc<str>,
    count: u32,
    /// In order of value, without repeats or zero weights, and in lowest terms.
    stock: Arc<[Face]>,
    /// How many faces of the stock are this die's.
    sides: usize,
}

/// Fair dice all take their faces from here, so that a sweep over thousands of them stays small.
static FAIR_FACES: LazyLock<Arc<[Face]>> =
    LazyLock::new(|| (1..=MAX_TOTAL).map(|value| Face { value, weight: 1 }).collect());

impl DiceSet {
    /// Validates a description of dice.
    pub fn new(dice: &(impl Dice + ?Sized)) -> Result<Self, DiceError> {
        Self::from_faces(&dice.name(), dice.count(), dice.faces())
    }

    /// `count` fair dice, each numbered from 1 to `sides`.
    pub fn fair(count: u32, sides: u32) -> Result<Self, DiceError> {
        if sides > MAX_TOTAL {
            return Err(DiceError::TotalTooHigh);
        }
        let name = if count == 1 { format!("d{sides}") } else { format!("{count}d{sides}") };
        Self::from_faces(&name, count, FAIR_FACES[..sides as usize].to_vec())
    }

    fn from_faces(name: &str, count: u32, mut faces: Vec<Face>) -> Result<Self, DiceError> {
        if !(1..=MAX_DICE).contains(&count) {
            return Err(DiceError::Count);
        }
        faces.retain(|face| face.weight > 0);
        faces.sort_unstable_by_key(|face| face.value);
        if faces.last().ok_or(DiceError::NoFaces)?.value > MAX_TOTAL / count {
            return Err(DiceError::TotalTooHigh);
        }
        let sum = faces.iter().try_fold(0_u64, |sum, face| sum.checked_add(face.weight));
        sum.ok_or(DiceError::WeightsTooFine)?;
        faces.dedup_by(|repeat, first| {
            first.weight += if repeat.value == first.value { repeat.weight } else { 0 };
            repeat.value == first.value
        });
        let divisor = faces.iter().fold(0, |divisor, face| face.weight.gcd(&divisor));
        faces.iter_mut().for_each(|face| face.weight /= divisor);
        let sides = faces.len();
        let stock = if FAIR_FACES.starts_with(&faces) { FAIR_FACES.clone() } else { faces.into() };
        Ok(Self { name: name.into(), count, stock, sides })
    }

    /// How many dice are thrown.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The faces of one die in order of value, each once, with weights in lowest terms.
    pub fn faces(&self) -> &[Face] {
        &self.stock[..self.sides]
    }

    /// The sum of one die's weights.
    pub fn total_weight(&self) -> u64 {
        self.faces().iter().map(|face| face.weight).sum()
    }

    /// The highest total.
    pub fn max_total(&self) -> u32 {
        self.count * self.faces().last().map_or(0, |face| face.value)
    }

    /// The number of sides, if each die is fair and numbered from 1.
    pub fn fair_sides(&self) -> Option<u32> {
        Arc::ptr_eq(&self.stock, &FAIR_FACES).then_some(self.sides as u32)
    }
}

impl fmt::Debug for DiceSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DiceSet").field(&self.name).field(&self.count).field(&self.faces()).finish()
    }
}

impl Default for DiceSet {
    /// One d6.
    fn default() -> Self {
        Self { name: "d6".into(), count: 1, stock: FAIR_FACES.clone(), sides: 6 }
    }
}

impl PartialEq for DiceSet {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count && self.faces() == other.faces()
    }
}

impl Eq for DiceSet {}

impl fmt::Display for DiceSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl Dice for DiceSet {
    fn name(&self) -> String {
        self.name.to_string()
    }

    fn faces(&self) -> Vec<Face> {
        DiceSet::faces(self).to_vec()
    }

    fn count(&self) -> u32 {
        self.count
    }
}
