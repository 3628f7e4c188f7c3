//! Simulates a scenario with progress and a time limit, and sets the exact mean beside it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ladders::{Board, Scenario, Simulation, exact};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenario = Scenario::new(Board::classic(), "--players 4 --end bounce".parse()?)?;
    let deadline = Instant::now() + Duration::from_secs(60);
    let tally = Simulation::new(50_000_000).seed(7).run_with(&scenario, |progress| {
        eprintln!("{} of {} games", progress.games_done(), progress.games_total());
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;

    let interval = tally.turns_mean().and_then(|mean| mean.interval()).ok_or("too few finished")?;
    let exact = exact::solve(&scenario)?.turns_mean.ok_or("no game finishes")?;
    println!("simulated: {:.3} to {:.3} turns; exact: {exact:.3}", interval.low, interval.high);
    Ok(())
}
