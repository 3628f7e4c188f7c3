//! An end rule and a die of your own, in a game, the simulator and the solver.

use ladders::{
    Board, Dice, DiceSet, EndRule, Face, FixedDice, Game, Jump, Rules, Scenario, Simulation,
    Square, exact,
};

/// Whoever passes the last square goes back to the middle.
struct Halfway;

impl EndRule for Halfway {
    fn name(&self) -> &str {
        "halfway"
    }

    fn landing(&self, last: Square, _surplus: u32) -> Option<Square> {
        Some(last / 2)
    }
}

/// A 6 is twice as likely as each other face.
struct Loaded;

impl Dice for Loaded {
    fn name(&self) -> String {
        "loaded".into()
    }

    fn faces(&self) -> Vec<Face> {
        (1..=6).map(|value| Face { value, weight: if value == 6 { 2 } else { 1 } }).collect()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::new(30, [Jump { from: 3, to: 27 }, Jump { from: 17, to: 4 }])?;
    let rules =
        Rules::default().with_players(1).with_end(Halfway).with_dice(DiceSet::new(&Loaded)?);
    let scenario = Scenario::new(board, rules)?;

    let mut game = Game::new(&scenario, FixedDice::new([3, 6])?);
    game.play();
    game.play();
    println!("after a 3 and a 6 the token is on {}", game.positions()[0]);
    let simulated = Simulation::new(1_000_000).run(&scenario)?.turns_mean();
    println!("simulated mean: {:?}", simulated.map(|mean| mean.value));
    println!("exact mean: {:?}", exact::solve(&scenario)?.turns_mean);
    Ok(())
}
