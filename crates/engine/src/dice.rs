//! Dice and chances: what a roll can be, how likely it is, and where a game's rolls come from.

use std::fmt;
use std::ops::{AddAssign, Mul};
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use num_integer::Integer;
use num_traits::Zero;
use rand::Rng;

use crate::text::Decimal;

/// The most dice in one roll.
pub(crate) const MAX_DICE: u32 = 20;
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
#[non_exhaustive]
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

impl From<u32> for Throw {
    fn from(total: u32) -> Self {
        Self::new(total, true)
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
#[non_exhaustive]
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
    pub(crate) fn fair(count: u32, sides: u32) -> Result<Self, DiceError> {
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
    #[doc(hidden)]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The faces of one die in order of value, each once, with weights in lowest terms.
    #[doc(hidden)]
    pub fn faces(&self) -> &[Face] {
        &self.stock[..self.sides]
    }

    /// The sum of one die's weights.
    pub(crate) fn total_weight(&self) -> u64 {
        self.faces().iter().map(|face| face.weight).sum()
    }

    /// The running sum of its weights.
    pub(crate) fn cumulative_weights(&self) -> Vec<u64> {
        let mut sum = 0;
        let add = |face: &Face| {
            sum += face.weight;
            sum
        };
        self.faces().iter().map(add).collect()
    }

    /// The highest total.
    #[doc(hidden)]
    pub fn max_total(&self) -> u32 {
        self.count * self.faces().last().map_or(0, |face| face.value)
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

impl DiceSet {
    /// Every roll that can come up, with its chance, in order of total.
    #[doc(hidden)]
    pub fn chances(&self) -> Vec<(Roll, f64)> {
        let total_weight = self.total_weight() as f64;
        self.weigh_rolls(|weight| weight as f64 / total_weight)
    }

    /// Every roll that can come up, in order of total.
    #[doc(hidden)]
    pub fn rolls(&self) -> Vec<Roll> {
        // Equal weights, because the product of twenty tiny chances could round to zero.
        self.weigh_rolls(|_| 1.0_f64).into_iter().map(|(roll, _)| roll).collect()
    }

    /// Every roll with its weight, in any arithmetic. Nothing is subtracted, so that a roll that
    /// cannot come up never gets a rounding error for a weight.
    pub(crate) fn weigh_rolls<T>(&self, convert: impl Fn(u64) -> T) -> Vec<(Roll, T)>
    where
        T: Clone + Zero + AddAssign + for<'a> Mul<&'a T, Output = T>,
    {
        let faces: Vec<(usize, T)> =
            self.faces().iter().map(|face| (face.value as usize, convert(face.weight))).collect();
        if self.count == 1 {
            return faces.into_iter().map(|(value, w)| (Roll::from(value as u32), w)).collect();
        }

        let totals = self.max_total() as usize + 1;
        let mut alike = faces.clone();
        let mut mixed = vec![T::zero(); totals];
        for _ in 1..self.count {
            let mut next = vec![T::zero(); totals];
            for (total, so_far) in mixed.iter().enumerate().filter(|(_, w)| !w.is_zero()) {
                for (value, weight) in &faces {
                    next[total + value] += so_far.clone() * weight;
                }
            }
            for ((total, so_far), (shown, shown_weight)) in alike.iter_mut().zip(&faces) {
                for (value, weight) in faces.iter().filter(|(value, _)| value != shown) {
                    next[*total + value] += so_far.clone() * weight;
                }
                *total += shown;
                *so_far = so_far.clone() * shown_weight;
            }
            mixed = next;
        }

        let mixed = mixed.into_iter().enumerate().map(|(total, w)| (total, false, w));
        let mut rolls: Vec<(Roll, T)> = mixed
            .chain(alike.into_iter().map(|(total, w)| (total, true, w)))
            .filter(|(_, _, weight)| !weight.is_zero())
            .map(|(total, alike, weight)| (Roll { total: total as u32, alike }, weight))
            .collect();
        rolls.sort_by_key(|(roll, _)| (roll.total, roll.alike));
        rolls
    }
}

impl FromStr for DiceSet {
    type Err = DiceError;

    /// Reads `d6`, `2d6`, `faces:1:1:2:3:5:8` or `weights:1:1:1:1:1:2.5`.
    fn from_str(text: &str) -> Result<Self, DiceError> {
        let parts: Vec<&str> = text.split(':').map(str::trim).collect();
        let name = parts.join(":").to_ascii_lowercase();
        if name.starts_with("faces:") {
            let faces = parts[1..].iter().map(|part| Ok(Face { value: whole(part)?, weight: 1 }));
            Self::from_faces(&name, 1, faces.collect::<Result<_, _>>()?)
        } else if name.starts_with("weights:") {
            Self::from_faces(&name, 1, weighted_faces(&parts[1..])?)
        } else {
            let (count, sides) = name.split_once('d').ok_or(DiceError::Syntax)?;
            Self::fair(if count.is_empty() { 1 } else { whole(count)? }, whole(sides)?)
        }
    }
}

/// A number too large to hold saturates, so that the error names the limit that it passes.
fn whole(text: &str) -> Result<u32, DiceError> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(DiceError::Syntax);
    }
    Ok(text.parse().unwrap_or(u32::MAX))
}

/// Scales decimal weights to whole numbers without rounding.
fn weighted_faces(parts: &[&str]) -> Result<Vec<Face>, DiceError> {
    let weights: Option<Vec<Decimal>> = parts.iter().map(|part| Decimal::parse(part)).collect();
    let weights = weights.ok_or(DiceError::Syntax)?;
    let finest = weights.iter().map(|weight| weight.exponent).min().unwrap_or(0);
    let faces = weights.iter().zip(1..).map(|(weight, value)| {
        Some(Face { value, weight: weight.times_ten_to(-finest)?.try_into().ok()? })
    });
    faces.collect::<Option<_>>().ok_or(DiceError::WeightsTooFine)
}

/// Decimals are read to this many places.
const DECIMALS: u32 = 18;
const SCALE: u64 = 10_u64.pow(DECIMALS);

/// A fraction from 0 to 1, in lowest terms.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::dice::Chance;
///
/// assert_eq!("0.25".parse(), Chance::new(1, 4));
/// assert_eq!(Chance::new(2, 6)?.to_string(), "1/3");
/// # Ok::<(), ladders::dice::ChanceError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chance {
    numerator: u64,
    denominator: u64,
}

/// A value that is no chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("give a chance from 0 to 1, such as 0.5 or 1/3, with at most {DECIMALS} decimals")]
#[non_exhaustive]
pub struct ChanceError;

impl Chance {
    /// A chance of 0.
    pub(crate) const NEVER: Self = Self { numerator: 0, denominator: 1 };
    /// A chance of 1.
    pub(crate) const ALWAYS: Self = Self { numerator: 1, denominator: 1 };

    /// `numerator` in `denominator`.
    pub fn new(numerator: u64, denominator: u64) -> Result<Self, ChanceError> {
        if denominator == 0 || numerator > denominator {
            return Err(ChanceError);
        }
        let divisor = numerator.gcd(&denominator);
        Ok(Self { numerator: numerator / divisor, denominator: denominator / divisor })
    }

    /// The upper half of the fraction.
    #[doc(hidden)]
    pub fn numerator(self) -> u64 {
        self.numerator
    }

    /// The lower half.
    #[doc(hidden)]
    pub fn denominator(self) -> u64 {
        self.denominator
    }

    /// Whether it can fall either way.
    pub(crate) fn is_random(self) -> bool {
        self.denominator > 1
    }
}

impl FromStr for Chance {
    type Err = ChanceError;

    /// Reads `0.5`, `1/3` or `50%`.
    fn from_str(text: &str) -> Result<Self, ChanceError> {
        if let Some((numerator, denominator)) = text.split_once('/') {
            let whole = |text: &str| text.trim().parse().map_err(|_| ChanceError);
            return Self::new(whole(numerator)?, whole(denominator)?);
        }
        let (text, places) = text.strip_suffix('%').map_or((text, DECIMALS), |t| (t, DECIMALS - 2));
        let scaled = Decimal::parse(text.trim()).and_then(|d| d.times_ten_to(places as i32));
        Self::new(scaled.and_then(|n| n.try_into().ok()).ok_or(ChanceError)?, SCALE)
    }
}

impl fmt::Display for Chance {
    /// As a decimal where that is exact, since a spreadsheet takes `1/2` for a date.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_random() {
            write!(f, "{}", self.numerator)
        } else if SCALE.is_multiple_of(self.denominator) {
            let (scaled, width) = (SCALE / self.denominator * self.numerator, DECIMALS as usize);
            f.write_str(format!("0.{scaled:0width$}").trim_end_matches('0'))
        } else {
            write!(f, "{}/{}", self.numerator, self.denominator)
        }
    }
}

/// Where a [`Game`](crate::Game) gets its rolls.
pub trait Roller: Send {
    /// The next roll.
    fn roll(&mut self) -> Roll;

    /// The next roll, when the rules call for [their other dice](crate::Rules::other_dice). By
    /// default it is just the next roll, which suits a script.
    fn roll_other(&mut self, _dice: &DiceSet) -> Roll {
        self.roll()
    }

    /// Whether the last roll takes a jump that works by this chance. By default it does.
    fn takes_jump(&mut self, _chance: Chance) -> bool {
        true
    }
}

/// Dice thrown with a generator of your choice.
#[derive(Clone, Debug)]
pub struct RandomDice<R> {
    dice: DiceSet,
    /// The running sum of the faces' weights.
    bounds: Vec<u64>,
    generator: R,
}

impl<R: Rng> RandomDice<R> {
    /// Throws `dice` with `generator`.
    pub fn new(dice: &DiceSet, generator: R) -> Self {
        Self { dice: dice.clone(), bounds: dice.cumulative_weights(), generator }
    }

    fn throw_one(&mut self) -> u32 {
        let total_weight = self.bounds.last().copied().unwrap_or(1);
        let point = uniform_below(total_weight, &mut self.generator);
        let faces = self.dice.faces();
        // Every weight is at least 1. If they add up to the number of faces, each is exactly 1, and
        // the point is the face's index.
        if total_weight == faces.len() as u64 {
            return faces[point as usize].value;
        }
        faces[self.bounds.partition_point(|&bound| bound <= point)].value
    }
}

impl<R: Rng + Send> Roller for RandomDice<R> {
    fn roll(&mut self) -> Roll {
        let first = self.throw_one();
        let mut roll = Roll { total: first, alike: self.dice.count > 1 };
        for _ in 1..self.dice.count {
            let value = self.throw_one();
            roll.total += value;
            roll.alike &= value == first;
        }
        roll
    }

    fn roll_other(&mut self, dice: &DiceSet) -> Roll {
        RandomDice::new(dice, &mut self.generator).roll()
    }

    fn takes_jump(&mut self, chance: Chance) -> bool {
        uniform_below(chance.denominator(), &mut self.generator) < chance.numerator()
    }
}

/// Lemire's exactly uniform method, kept here so that no upgrade of `rand` changes a seed's rolls.
pub fn uniform_below(bound: u64, generator: &mut impl Rng) -> u64 {
    loop {
        let product = u128::from(generator.next_u64()) * u128::from(bound);
        let remainder = product as u64;
        if remainder >= bound || remainder >= bound.wrapping_neg() % bound {
            return (product >> 64) as u64;
        }
    }
}

/// Dice that repeat a list of rolls.
#[derive(Clone, Debug)]
pub struct FixedDice {
    throws: Vec<Throw>,
    next: usize,
    takes_jump: bool,
}

impl FixedDice {
    /// Takes totals, [`Roll`]s where doubles matter, or [`Throw`]s where chances do.
    pub fn new(rolls: impl IntoIterator<Item = impl Into<Throw>>) -> Result<Self, DiceError> {
        let dice =
            Self { throws: rolls.into_iter().map(Into::into).collect(), next: 0, takes_jump: true };
        if dice.throws.is_empty() { Err(DiceError::NoRolls) } else { Ok(dice) }
    }
}

impl Roller for FixedDice {
    fn roll(&mut self) -> Roll {
        let throw = self.throws[self.next];
        (self.next, self.takes_jump) = ((self.next + 1) % self.throws.len(), throw.takes_jump);
        throw.roll
    }

    fn takes_jump(&mut self, _: Chance) -> bool {
        self.takes_jump
    }
}

/// The number of sides, if each die is fair and numbered from 1.
pub fn fair_sides(dice: &DiceSet) -> Option<u32> {
    Arc::ptr_eq(&dice.stock, &FAIR_FACES).then_some(dice.sides as u32)
}
