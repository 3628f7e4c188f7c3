//! The lanes of one vector, and all that the loop over rows reads and writes for them.

use std::hint::black_box;

use super::features::{DETAIL, Features};
use super::rules::Constants;
use super::state::{Places, State};
use super::tables::Tables;
use crate::simulate::kernel::PreparedScenario;
use crate::simulate::kernel::batch::Throws;
use crate::simulate::simd::{InstructionSet, Lane, Row, Vector};

/// The rows that a copy for detail keeps in registers, as storing them would be most of its time.
#[derive(Clone, Copy)]
pub(super) enum Kept {
    Endgame,
    LongestStreak,
    Leader,
    LeadChanges,
}

impl Kept {
    const ALL: [Self; 4] = [Self::Endgame, Self::LongestStreak, Self::Leader, Self::LeadChanges];

    #[inline(always)]
    fn place(self, places: &Places) -> usize {
        [places.endgame, places.longest_streak, places.leader, places.lead_changes][self as usize]
    }
}

/// See [`fits`](super::features::fits) for `ON` and `MAY`.
pub(super) struct Lanes<'a, S, V: Vector<S>, const ON: Features, const MAY: Features> {
    pub simd: S,
    features: Features,
    pub prepared: &'a PreparedScenario,
    pub constants: Constants,
    pub places: Places,
    pub tables: &'a Tables<V::Lane>,
    pub throws: &'a Throws,
    pub state: &'a mut [Row<V::Lane>],
    /// Keeps the compiler from seeing that a row is written where it was read. It would then write
    /// only the lanes that change, and the next read would have to wait for that.
    hidden_zero: usize,
    /// The first of these lanes.
    pub first: usize,
    /// The row of `throws` that is being played.
    pub row: usize,
    /// The mover's place among the seats' rows. With extra rolls it is always 0.
    pub mover: usize,
    /// In a copy for detail, each [`Kept`] row.
    kept: [V; Kept::ALL.len()],
}

impl<'a, S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'a, S, V, ON, MAY>
{
    #[inline(always)]
    pub fn new(
        simd: S,
        features: Features,
        prepared: &'a PreparedScenario,
        tables: &'a Tables<V::Lane>,
        throws: &'a Throws,
        state: &'a mut State,
    ) -> Self {
        Self {
            simd,
            features,
            prepared,
            constants: prepared.rules.constants,
            places: state.places,
            tables,
            throws,
            state: state.rows_mut(),
            hidden_zero: if S::PERMUTES { black_box(0) } else { 0 },
            first: 0,
            row: 0,
            mover: 0,
            kept: [V::splat(simd, 0); Kept::ALL.len()],
        }
    }

    /// Whether it has any of these features.
    #[inline(always)]
    pub fn has(&self, features: Features) -> bool {
        ON & features != 0 || MAY & features & self.features != 0
    }

    #[inline(always)]
    pub fn splat(&self, value: u32) -> V {
        V::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> V {
        V::load(self.simd, &self.state[place], self.first)
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, value: V) {
        value.store(&mut self.state[place + self.hidden_zero], self.first);
    }

    #[inline(always)]
    pub fn kept(&self, row: Kept) -> V {
        if ON & DETAIL == 0 { self.get(row.place(&self.places)) } else { self.kept[row as usize] }
    }

    #[inline(always)]
    pub fn keep(&mut self, row: Kept, value: V) {
        match ON & DETAIL {
            0 => self.set(row.place(&self.places), value),
            _ => self.kept[row as usize] = value,
        }
    }

    #[inline(always)]
    pub fn load_kept(&mut self) {
        if ON & DETAIL != 0 {
            let [a, b, c, d] = Kept::ALL.map(|row| row.place(&self.places));
            self.kept = [self.get(a), self.get(b), self.get(c), self.get(d)];
        }
    }

    #[inline(always)]
    pub fn store_kept(&mut self) {
        if ON & DETAIL != 0 {
            for (row, value) in Kept::ALL.into_iter().zip(self.kept) {
                self.set(row.place(&self.places), value);
            }
        }
    }

    #[inline(always)]
    pub fn bytes(&self, row: &Row<u8>) -> V {
        V::load_bytes(self.simd, row, self.first)
    }

    #[inline(always)]
    pub fn condition(&self, row: &Row<u8>) -> V {
        V::load_condition(self.simd, row, self.first)
    }

    #[inline(always)]
    pub fn has_bit(&self, flags: V, bit: u32) -> V {
        (flags & self.splat(bit)).equals(self.splat(bit))
    }

    /// Reads a table of [flags](Tables).
    #[inline(always)]
    pub fn flags(&self, table: &<V::Lane as Lane>::Table, index: V) -> V {
        look_up_apart(self.simd, table, index) ^ index
    }
}

/// The look-up of wider lanes is long, so these uses of it share one copy.
#[inline(always)]
pub(super) fn look_up_apart<S: InstructionSet, V: Vector<S>>(
    simd: S,
    table: &<V::Lane as Lane>::Table,
    index: V,
) -> V {
    if size_of::<V::Lane>() == 1 || S::IS_PLAIN {
        return index.look_up(table);
    }
    simd.enable(
        #[inline(always)]
        || index.look_up(table),
    )
}
