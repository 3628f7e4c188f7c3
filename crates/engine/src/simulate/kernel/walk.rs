//! Plays the rolls of a single lane through [`Position`], one at a time.

use super::batch::Batch;
use crate::dice::Throw;
use crate::game::Position;
use crate::scenario::{Scenario, Token};

/// A game in one lane.
struct Walk {
    position: Position,
    /// The position passes over a turn without a roll at once, but here it takes a row. So this is
    /// the seat that has the row, and each token as its last row left it.
    seat: usize,
    tokens: Vec<Token>,
}

impl Walk {
    fn new(scenario: &Scenario) -> Self {
        let tokens = scenario.machine().starting_tokens().collect();
        Self { position: Position::new(scenario), seat: 0, tokens }
    }

    /// Gives the throw, if the row had one.
    fn play_row(&mut self, batch: &Batch<'_>, row: usize, lane: usize) -> Option<Throw> {
        let (scenario, seat) = (&batch.prepared.scenario, self.seat);
        let next_seat = (seat + 1) % self.tokens.len();
        if let Some(token) = scenario.machine().skip(self.tokens[seat]) {
            (self.tokens[seat], self.seat) = (token, next_seat);
            return None;
        }
        let throw = batch.throw_for(self.position.token(seat), row, lane);
        let (played, _) = self.position.play(scenario, throw);
        self.tokens[seat] = played.token;
        self.seat = if played.ends_turn { next_seat } else { seat };
        Some(throw)
    }
}

/// The throws of the game that begins in `lane` with the batch's next burst.
pub(super) fn throws_of_game(mut batch: Batch<'_>, lane: usize) -> Vec<Throw> {
    let scenario = &batch.prepared.scenario;
    let (mut walk, mut throws) = (Walk::new(scenario), Vec::new());
    loop {
        for row in batch.next_burst() {
            throws.extend(walk.play_row(&batch, row, lane));
            if walk.position.outcome(scenario).is_some() {
                return throws;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::Board;
    use crate::simulate::kernel::{PreparedScenario, Throws, Workspace};
    use crate::simulate::simd::{Backend, LANES};

    /// The plain algorithm, as the kernel's opening comment gives it.
    fn play_plainly(mut batch: Batch<'_>) -> Vec<Walk> {
        let (scenario, in_batch) = (&batch.prepared.scenario, batch.games as usize);
        let (mut games, mut lanes) = (Vec::new(), [None; LANES]);
        loop {
            for lane in lanes.iter_mut().filter(|lane| lane.is_none()).take(in_batch - games.len())
            {
                *lane = Some(games.len());
                games.push(Walk::new(scenario));
            }
            if lanes == [None; LANES] {
                return games;
            }
            for row in batch.next_burst() {
                for (lane, game) in lanes.iter_mut().enumerate() {
                    let Some(walk) = game.map(|game| &mut games[game]) else { continue };
                    walk.play_row(&batch, row, lane);
                    game.take_if(|_| walk.position.outcome(scenario).is_some());
                }
            }
        }
    }

    #[test]
    fn the_kernel_plays_the_games_of_the_plain_algorithm() {
        for flags in [
            "--players 3",
            "--dice 2d6 --again doubles",
            "--capture yes --max-rolls 40",
            "--players 3 --finishers 2 --snake-chance 1/3 --other-dice d4 --other-dice-from 60",
        ] {
            let scenario = Scenario::new(Board::classic(), flags.parse().unwrap()).unwrap();
            let prepared = PreparedScenario::new(&scenario, 1, Backend::best());
            let go_on = &mut |_, _| ControlFlow::Continue(());
            let records = Workspace::new().records(&prepared, 0..2_000, go_on).unwrap();
            let plain = play_plainly(Batch::up_to(&prepared, 1_999, &mut Throws::default()));
            assert_eq!(plain.len(), records.len());
            for (game, record) in plain.iter().map(|walk| &walk.position).zip(records) {
                assert_eq!(
                    (game.outcome(&scenario), game.turns(), game.rolls(), game.stalls()),
                    (Some(record.outcome), record.turns, record.rolls, record.stalls),
                    "{flags}, game {}",
                    record.game
                );
            }
        }
    }
}
