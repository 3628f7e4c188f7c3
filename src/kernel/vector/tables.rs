//! The move tables in the widths that vectors read.

use super::super::PreparedScenario;
use crate::board::Square;
use crate::rules::{Again, Enter};
use crate::scenario::NO_MOVE;
use crate::simd::ByteTable;

pub(in crate::kernel) type WordTable = Box<[u16; 65_536]>;

/// The tables in the narrowest lanes that hold every target and total.
pub(in crate::kernel) enum AnyTables {
    Bytes(Box<Tables<ByteTable>>),
    Words(Tables<WordTable>),
    Wide(Tables<Vec<u32>>),
}

pub(in crate::kernel) struct Tables<T> {
    /// By target: where the token rests.
    pub rest: T,
    /// By square: 1 for a dead end.
    pub dead_ends: Option<T>,
    pub earning: Earning<T>,
    /// By target: 1 if its landing earns another roll.
    pub landing_earns: Option<T>,
    /// By total: its target from square 0, under an entry rule.
    pub entry: Option<T>,
    pub stalls_above: Square,
    /// The least code that plays these rules: one of the constants below.
    pub form: u8,
}

/// The rolls that earn another, if the rules have extra rolls.
pub(in crate::kernel) enum Earning<T> {
    Total(u32),
    /// By total: 1 if it does.
    Totals(T),
    Alike,
}

/// No roll stalls.
pub(super) const NO_STALLS: u8 = 0;
/// A roll that stalls moves like any other.
pub(super) const STALLS_MOVE: u8 = 1;
/// A roll that stalls is refused, and no other is.
pub(super) const STALLS_STAY: u8 = 2;
/// One total always earns another roll, with or without capture.
pub(super) const ONE_AGAIN: u8 = 3;
/// Anything: limits, penalties, entry, zeros, totals beyond a byte.
pub(super) const ANY_RULES: u8 = 4;

impl AnyTables {
    /// None for rules that only the walk can play.
    pub fn new(prepared: &PreparedScenario) -> Option<Self> {
        let (scenario, rules) = (&prepared.scenario, prepared.scenario.rules());
        let (machine, board) = (scenario.machine(), scenario.board());
        let has_no_form = machine.has_chances()
            || machine.sets.len() > 1
            || machine.ranges.shields * machine.ranges.misses > 1
            || rules.swap
            || rules.finisher_count() > 1
            || board.goal() < board.size()
            || board.jumps().iter().any(|jump| jump.to == 0)
            || prepared.starting_squares.iter().any(|&square| square < rules.start)
            || !scenario.stuck().endless_turns.is_empty();
        if has_no_form {
            return None;
        }
        let targets = prepared.scenario.moves().rest.len();
        Some(if targets > 65_536 {
            // A token that has won moves on, so it can aim one past the last target.
            Self::Wide(Tables::new(prepared, |values| [values, &[NO_MOVE]].concat())?)
        } else if targets > 256 {
            Self::Words(Tables::new(prepared, word_table)?)
        } else {
            let byte_table = |values: &[u32]| ByteTable::new(values.iter().map(|&v| v as u8));
            Self::Bytes(Box::new(Tables::new(prepared, byte_table)?))
        })
    }
}

impl<T> Tables<T> {
    fn new(prepared: &PreparedScenario, table: impl Fn(&[u32]) -> T) -> Option<Self> {
        let (scenario, moves) = (&prepared.scenario, prepared.scenario.moves());
        let (rules, stalls_above) = (scenario.rules(), prepared.stalls_above?);
        let flags = |flags: &[bool]| table(&flags.iter().map(|&on| on.into()).collect::<Vec<_>>());
        let stalling = &moves.rest[stalls_above as usize + 1..];
        let refused = stalling.iter().filter(|&&square| square == NO_MOVE).count();
        let mut earning_totals = (0..).zip(&prepared.earning_totals).filter(|total| *total.1);
        let earning = match (&rules.again, earning_totals.next(), earning_totals.next()) {
            (Again::Doubles, ..) => Earning::Alike,
            (_, Some((total, _)), None) => Earning::Total(total),
            _ => Earning::Totals(flags(&prepared.earning_totals)),
        };
        let always_earns = rules.again_limit.is_none() && rules.again_on_stay;
        let targets = 0..moves.rest.len() as Square;
        let landing_earns: Vec<bool> = targets
            .map(|target| moves.land(target).is_some_and(|landing| landing.rest.earns))
            .collect();
        let landing_earns = landing_earns.contains(&true).then(|| flags(&landing_earns));
        let form = match refused {
            _ if prepared.has_unusual_moves() || landing_earns.is_some() => ANY_RULES,
            _ if matches!(earning, Earning::Total(_)) && always_earns => ONE_AGAIN,
            _ if scenario.setup().has_extra_rolls() || rules.capture => ANY_RULES,
            0 if stalling.is_empty() => NO_STALLS,
            0 => STALLS_MOVE,
            _ if refused == stalling.len() => STALLS_STAY,
            _ => ANY_RULES,
        };
        Some(Self {
            rest: table(&moves.rest),
            dead_ends: scenario
                .stuck()
                .is_possible()
                .then(|| flags(&scenario.stuck().dead_ends.flags)),
            earning,
            landing_earns,
            entry: (rules.enter != Enter::Any).then(|| table(&moves.entry)),
            stalls_above,
            form,
        })
    }
}

fn word_table(values: &[u32]) -> WordTable {
    let mut table: WordTable = bytemuck::zeroed_box();
    table.iter_mut().zip(values).for_each(|(word, &value)| *word = value as u16);
    table
}
