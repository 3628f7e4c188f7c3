//! The race: who leads after each round, and how the others stand at the win.

use super::counters::Counters;
use super::features::*;
use super::lanes::{Kept, Lanes};
use super::state::{Places, State};
use super::step::Step;
use crate::board::Square;
use crate::scenario::Scenario;
use crate::simulate::simd::{
    InstructionSet, LANES, Lane, LaneSet, Row, Vector, is_empty, set_bits,
};
use crate::tally::{Race, Sums};

/// From this many, lead changes are carried over. A burst has too few rounds to double them.
const MANY_CHANGES: u32 = 128;

/// Each seat's distance is kept in a row of its own, which stops changing at the win. So the
/// standings then can be read later, and reading them again changes nothing.
impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    /// Follows a step after the tokens have moved. `racing` says that nobody had won before it.
    #[inline(always)]
    pub fn follow_race(&mut self, step: Step<V>, racing: V, next_square: V) {
        let players = self.places.players;
        if !self.has(EXTRA_ROLLS | CAPTURE) {
            self.note_distance(self.mover.checked_sub(1).unwrap_or(players - 1), step.to, racing);
        } else {
            for place in 0..players {
                let square = if place == self.mover { next_square } else { self.get(place) };
                self.note_distance(place, square, racing);
            }
        }
        if self.has(EXTRA_ROLLS) {
            // A round that has ended leaves the rows in the order of the seats.
            self.read_standings(racing & !step.rolls_again & self.seat().equals(self.splat(0)));
        } else if self.mover == 0 {
            self.read_standings(self.splat(u32::MAX));
        }
    }

    #[inline(always)]
    fn note_distance(&mut self, place: usize, square: V, racing: V) {
        let (place, goal) = (self.places.distances + place, self.splat(self.constants.goal));
        self.set(place, racing.select(square.max(goal) - square.min(goal), self.get(place)));
    }

    #[inline(always)]
    fn read_standings(&mut self, is_read: V) {
        let (places, zero) = (self.places, self.splat(0));
        let mut least = self.get(places.distances);
        for seat in 1..places.players {
            least = least.min(self.get(places.distances + seat));
        }
        let (mut nearest, mut how_many) = (zero, zero);
        for seat in 0..places.players {
            let (deficit, place) =
                (self.get(places.distances + seat) - least, places.deficits + seat);
            self.set(place, self.get(place).max(deficit & is_read));
            nearest = deficit.equals(zero).select(self.splat(seat as u32 + 1), nearest);
            how_many = how_many - deficit.equals(zero);
        }
        let before = self.kept(Kept::Leader);
        let leader = (how_many.equals(self.splat(1)) & is_read).select(nearest, before);
        self.keep(Kept::Leader, leader);
        self.keep(Kept::LeadChanges, self.kept(Kept::LeadChanges) - is_change(before, leader));
    }
}

/// The first leader is no change.
#[inline(always)]
fn is_change<S, V: Vector<S>>(before: V, leader: V) -> V {
    !(before.equals(leader) | before.equals(before.zeros()))
}

/// Adds up the races of the games that end.
pub(super) struct RaceCounter {
    pub race: Race,
    /// The greatest deficit that is no comeback, margin that is close, and distance not stranded.
    bounds: [Square; 3],
    /// By lane, the lead changes beyond those in its row.
    carried: Vec<u64>,
}

impl RaceCounter {
    pub fn new(scenario: &Scenario) -> Self {
        let (goal, last) = (scenario.moves().goal, scenario.moves().last);
        let bounds =
            [goal.div_ceil(4) - 1, scenario.rules().dice.max_total().min(last), 2 * goal / 3];
        Self { race: Race::default(), bounds, carried: vec![0; LANES] }
    }

    /// `ended` is the condition that a game which counts has ended in this burst.
    #[inline(always)]
    pub fn count_burst<S: Copy, V: Vector<S>>(
        &mut self,
        simd: S,
        ended: &Row<u8>,
        counters: &Counters,
        state: &mut State,
    ) {
        let (places, rows) = (state.places, state.rows::<V::Lane>());
        let [mut changes, mut comebacks, mut margins] = [[V::Lane::of(0); LANES]; 3];
        let [mut came_back, mut close, mut stranded, mut changed_often] = [LaneSet::default(); 4];
        for first in (0..LANES).step_by(V::LEN) {
            let ended = V::load_condition(simd, ended, first);
            let Finish { winner, comeback, margin, furthest } =
                Finish::<V>::of(simd, &places, rows, first);
            let so_far = V::load(simd, &rows[places.lead_changes], first);
            let leader = V::load(simd, &rows[places.leader], first);
            ((so_far - is_change(leader, winner)) & ended).store(&mut changes, first);
            (comeback & ended).store(&mut comebacks, first);
            (margin & ended).store(&mut margins, first);

            (ended & comeback.exceeds(V::splat(simd, self.bounds[0])))
                .store_bits(&mut came_back, first);
            (ended & !margin.exceeds(V::splat(simd, self.bounds[1]))).store_bits(&mut close, first);
            (ended & furthest.exceeds(V::splat(simd, self.bounds[2])))
                .store_bits(&mut stranded, first);
            so_far.exceeds(V::splat(simd, MANY_CHANGES - 1)).store_bits(&mut changed_often, first);
        }

        if !is_empty(changed_often) {
            for lane in set_bits(changed_often) {
                let at_end = std::mem::replace(&mut changes[lane], V::Lane::of(0)).into();
                self.carry_changes(lane, counters.playing[lane] != 0, at_end, state);
            }
        }
        add_up(&changes, &mut self.race.lead_changes);
        add_up(&comebacks, &mut self.race.comeback);
        add_up(&margins, &mut self.race.margin);
        let size =
            |lanes: LaneSet| u64::from(lanes.iter().map(|lanes| lanes.count_ones()).sum::<u32>());
        self.race.comeback_games += size(came_back);
        self.race.close_games += size(close);
        self.race.stranded_games += size(stranded);
    }

    /// `at_end` is the row's last count if the game has ended and counts, and otherwise 0.
    #[cold]
    fn carry_changes(&mut self, lane: usize, goes_on: bool, at_end: u32, state: &mut State) {
        let (carried, place) = (&mut self.carried[lane], state.places.lead_changes);
        if goes_on {
            *carried += u64::from(state.get(place, lane) - MANY_CHANGES);
            state.set(place, lane, MANY_CHANGES);
        } else {
            self.race
                .lead_changes
                .record(std::mem::take(carried) + u64::from(at_end), (at_end > 0).into());
        }
    }
}

/// How games stood at the win.
struct Finish<V> {
    /// From 1.
    winner: V,
    comeback: V,
    margin: V,
    furthest: V,
}

impl<V> Finish<V> {
    #[inline(always)]
    fn of<S: Copy>(simd: S, places: &Places, rows: &[Row<V::Lane>], first: usize) -> Self
    where
        V: Vector<S>,
    {
        let (zero, one) = (V::splat(simd, 0), V::splat(simd, 1));
        let mut finish = Self { winner: zero, comeback: zero, margin: !zero, furthest: zero };
        for seat in 0..places.players {
            // With extra rolls the distances are in no fixed order, but the deficits are.
            let distance = V::load(simd, &rows[places.distances + seat], first);
            let is_winner = match places.features & EXTRA_ROLLS {
                0 => distance.equals(zero),
                _ => V::load(simd, &rows[places.winner], first).equals(V::splat(simd, seat as u32)),
            };
            finish.winner = is_winner.select(V::splat(simd, seat as u32 + 1), finish.winner);
            finish.comeback = is_winner
                .select(V::load(simd, &rows[places.deficits + seat], first), finish.comeback);
            // The winner's distance of 0 wraps to the greatest.
            finish.margin = finish.margin.min(distance - one);
            finish.furthest = finish.furthest.max(distance);
        }
        Self { margin: finish.margin + one, ..finish }
    }
}

/// Plain loops, which the compiler turns into vectors.
#[inline(always)]
fn add_up<L: Lane>(values: &Row<L>, sums: &mut Sums) {
    let values = values.iter().map(|&value| value.into());
    sums.sum += u128::from(values.clone().fold(0, u32::wrapping_add));
    sums.squares += match size_of::<L>() {
        1 => u128::from(
            values.fold(0, |sum: u32, value| sum.wrapping_add(value.wrapping_mul(value))),
        ),
        _ => u128::from(values.map(|value| u64::from(value).pow(2)).sum::<u64>()),
    };
}
