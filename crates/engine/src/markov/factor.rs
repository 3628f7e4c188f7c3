//! Sparse elimination of a chain, after Grassmann, Taksar and Heyman.
//!
//! A pivot is the sum of the chances of leaving a state, never 1 minus the chance of staying.
//! Nothing is subtracted, so a game of 10^100 turns is solved as accurately as one of ten.

use std::mem;

use super::SolveError;
use super::arithmetic::Number;
use super::work::{MAX_EDGES, MAX_FILL, Work};

/// All the numbers that elimination may keep.
const MAX_ENTRIES: u64 = MAX_EDGES + MAX_FILL;

/// The factors of I − Q, where Q holds the chances of some of a chain's edges.
///
/// States are eliminated from the top of the board down, so a row keeps one entry for each snake
/// that passes over its square.
pub struct Factors<T> {
    /// Links to higher states, which were eliminated earlier.
    up: Rows<T>,
    /// Links to lower states, divided by the pivot.
    down: Rows<T>,
    pivots: Vec<T>,
}

impl<T: Number> Factors<T> {
    /// `edges` gives the end and the chance of each edge of a state. Q has those that end below
    /// `states`, and from each state they must lead on to some other edge.
    pub fn new<Edges: Iterator<Item = (usize, T)>>(
        states: usize,
        edges: impl Fn(usize) -> Edges,
        work: &mut Work,
    ) -> Result<Self, SolveError> {
        let (mut up, mut down) = (Rows::new(states), Rows::<T>::new(states));
        let (mut pivots, mut exits) = (vec![T::one(); states], vec![T::zero(); states]);
        let mut row = Row::new(states);
        for state in (0..states).rev() {
            let (mut exit, mut steps) = (T::zero(), 0);
            let within = edges(state).filter_map(|(to, chance)| {
                steps += 1;
                if to < states {
                    return Some((to as u32, chance));
                }
                exit += chance;
                None
            });
            row.add(state, within);
            while let Some(higher) = row.higher.pop() {
                let (chance, onward) = (row.take(higher), down.row(higher as usize));
                steps += onward.len();
                row.add(state, onward.map(|(lower, onward)| (lower, chance.clone() * onward)));
                exit += chance.clone() * &exits[higher as usize];
                up.push(higher, chance);
            }
            let mut pivot = exit.clone();
            row.lower.iter().for_each(|&lower| pivot += row.cells[lower as usize].0.clone());
            if pivot.is_zero() {
                return Err(SolveError::OutOfRange);
            }
            while let Some(lower) = row.lower.pop() {
                down.push(lower, row.take(lower) / &pivot);
            }
            up.close(state);
            down.close(state);
            exits[state] = exit / &pivot;
            pivots[state] = pivot;
            work.spend(2 * steps as u64)?;
            if (up.values.len() + down.values.len()) as u64 > MAX_ENTRIES {
                let what = "numbers kept in elimination";
                return Err(SolveError::TooLarge { what, limit: MAX_ENTRIES });
            }
        }
        Ok(Self { up, down, pivots })
    }

    /// The work of one solution.
    pub fn sweep(&self) -> u64 {
        (self.up.values.len() + self.down.values.len() + 3 * self.pivots.len()) as u64
    }

    /// Turns what each state gains in one visit into all that is gained from there on.
    pub fn totals(&self, gains: &mut [T]) {
        let gather = |rows: &Rows<T>, state: usize, gains: &[T]| {
            let mut sum = gains[state].clone();
            rows.row(state).for_each(|(to, chance)| sum += gains[to as usize].clone() * chance);
            sum
        };
        for (state, pivot) in self.pivots.iter().enumerate().rev() {
            gains[state] = gather(&self.up, state, gains) / pivot;
        }
        for state in 0..self.pivots.len() {
            gains[state] = gather(&self.down, state, gains);
        }
    }

    /// Turns the mass that begins on each state into the mean visits to each.
    pub fn visits(&self, mass: &mut [T]) {
        let scatter = |rows: &Rows<T>, state: usize, mass: &mut [T]| {
            let from = mass[state].clone();
            rows.row(state).for_each(|(to, chance)| mass[to as usize] += from.clone() * chance);
        };
        for state in (0..self.pivots.len()).rev() {
            scatter(&self.down, state, mass);
        }
        for (state, pivot) in self.pivots.iter().enumerate() {
            mass[state] = mass[state].clone() / pivot;
            scatter(&self.up, state, mass);
        }
    }
}

/// Sparse rows, written from the last to the first.
struct Rows<T> {
    ends: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<T>,
}

impl<T> Rows<T> {
    fn new(rows: usize) -> Self {
        let (columns, values) = (Vec::with_capacity(8 * rows), Vec::with_capacity(8 * rows));
        Self { ends: vec![0; rows + 1], columns, values }
    }

    #[inline]
    fn push(&mut self, column: u32, value: T) {
        self.columns.push(column);
        self.values.push(value);
    }

    fn close(&mut self, row: usize) {
        self.ends[row] = self.columns.len() as u32;
    }

    #[inline]
    fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (u32, &T)> {
        let range = self.ends[row + 1] as usize..self.ends[row] as usize;
        self.columns[range.clone()].iter().copied().zip(&self.values[range])
    }
}

/// The row being eliminated.
struct Row<T> {
    /// By column: its value, and whether it is listed.
    cells: Vec<(T, bool)>,
    /// In rising order. They mostly come in that order, so a list beats a heap.
    higher: Vec<u32>,
    lower: Vec<u32>,
}

impl<T: Number> Row<T> {
    fn new(states: usize) -> Self {
        Self { cells: vec![(T::zero(), false); states], higher: Vec::new(), lower: Vec::new() }
    }

    /// Adds chances to the row of `state`, but for that of staying there.
    #[inline]
    fn add(&mut self, state: usize, chances: impl Iterator<Item = (u32, T)>) {
        let cells = &mut self.cells[..];
        for (to, chance) in chances {
            let (value, is_listed) = &mut cells[to as usize];
            if *is_listed {
                *value += chance;
            } else if to as usize != state {
                (*value, *is_listed) = (chance, true);
                if (to as usize) < state {
                    self.lower.push(to);
                } else {
                    insert_in_order(&mut self.higher, to);
                }
            }
        }
    }

    fn take(&mut self, column: u32) -> T {
        mem::replace(&mut self.cells[column as usize], (T::zero(), false)).0
    }
}

#[inline]
fn insert_in_order(columns: &mut Vec<u32>, column: u32) {
    if columns.last().is_none_or(|&highest| highest < column) {
        columns.push(column);
    } else {
        columns.insert(columns.partition_point(|&other| other < column), column);
    }
}
