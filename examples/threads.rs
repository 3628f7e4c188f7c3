//! Four threads share one game. Their calls take turns, so the seats still move in order.

use ladders::{Board, FixedDice, Game, Rules, Scenario, SharedGame};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenario = Scenario::new(Board::classic(), Rules::default().with_players(3))?;
    let game = SharedGame::new(Game::new(&scenario, FixedDice::new([4, 6, 1, 3, 5, 2, 6])?));
    game.listen(|played, game| {
        println!("{} moved; now {:?}", played.player, game.read(|game| game.positions().to_vec()));
    });
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| std::iter::from_fn(|| game.play()).take(25).count());
        }
    });
    println!("the winner's seat: {:?}", game.read(Game::winner));
    Ok(())
}
