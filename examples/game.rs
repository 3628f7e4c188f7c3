//! One game with named players: a listener, an undo, and a rebuild from the rolls alone.

use ladders::{Board, FixedDice, Game, RandomDice, Rules, Scenario};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenario = Scenario::new(Board::classic(), Rules::default())?;
    let dice = RandomDice::new(&scenario.rules().dice, Xoshiro256PlusPlus::seed_from_u64(7));
    let mut game = Game::new(&scenario, dice).with_names(["Red", "Blue"])?;
    game.listen(|played, _| {
        let (player, event) = (&played.player, played.event.name());
        println!(
            "{player} rolls {}: {} to {} ({event})",
            played.roll.total, played.from, played.to
        );
    });

    game.play();
    println!("{} takes it back", game.undo()?.player);
    while game.play().is_some() {}

    let rebuilt = Game::rebuild(&scenario, game.rolls(), FixedDice::new([1])?)?;
    if let Some(seat) = rebuilt.winner() {
        println!("seat {seat} wins in {} turns", rebuilt.turns());
    }
    Ok(())
}
