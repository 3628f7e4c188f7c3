//! Requests that no board can meet.

use ladders_engine::board::Square;
use ladders_engine::rules::{Again, Setback};
use ladders_engine::scenario::Scenario;

use super::{Design, Jumps};

impl Design {
    pub(super) fn lack_of_room(&self) -> Option<String> {
        let (size, count) = (self.size, self.jumps.count());
        let has_snakes = matches!(self.jumps, Jumps::Kinds { snakes: 1.., .. });
        let (room, such) = match self.is_printable {
            true => ((size - 2) / 2, "printable jumps"),
            // The last square starts no jump, nor does one that a snake ends on.
            false => (size - 1 - u32::from(has_snakes), "such jumps without a chain"),
        };
        (count > room.into()).then(|| {
            format!(
                "{size} squares have room for {room} {such}, not {count}; ask for fewer jumps or a \
                 larger --size"
            )
        })
    }

    /// What rules out a board from nothing without a search. `empty` has no jumps.
    pub(super) fn obstacle(&self, empty: &Scenario) -> Option<String> {
        let (size, rules) = (self.size, empty.rules());
        let lacks_ladders = matches!(self.jumps, Jumps::Any(0) | Jumps::Kinds { ladders: 0, .. });
        let rounds = (size - self.front()).div_ceil(rules.dice.max_total().max(1));
        let fewest_turns = u64::from(rounds - 1) * u64::from(rules.players) + 1;
        // No jump can help a token that never lands, though a penalty may send it home.
        let never_lands = |&square: &Square| {
            rules.other_dice.is_none()
                && !rules.swap
                && empty.rolls().iter().all(|roll| empty.step(square, roll.total).landed.is_none())
                && (square == rules.start || rules.again_penalty.setback() != Setback::ToStart)
        };
        let most_turns = self.turns.map_or(f64::INFINITY, |turns| turns + self.allowed_miss());
        let keeps_pace = rules.again == Again::None && rules.other_dice.is_none() && !rules.swap;
        Some(if let Some(square) = rules.starting_squares().into_iter().find(never_lands) {
            format!(
                "no roll moves a token that begins on square {square}, so every board has a trap; \
                 change --dice, --end, --enter, --positions or --size"
            )
        } else if most_turns < 1.0 {
            "a game takes at least one turn; give --turns of 1 or more".into()
        } else if lacks_ladders && keeps_pace && most_turns < fewest_turns as f64 {
            format!(
                "without a ladder, no game on {size} squares takes under {fewest_turns} turns; ask \
                 for a ladder, more --turns or a smaller --size"
            )
        } else {
            return None;
        })
    }
}
