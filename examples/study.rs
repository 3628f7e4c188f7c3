//! A study with an end rule of your own: simulated with a time limit, saved, loaded and solved.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ladders::analysis::{Request, Study};
use ladders::progress::Monitor;
use ladders::run::Runner;
use ladders::simulate::Plan;
use ladders::{Board, EndRule, Rules, Square};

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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = [Rules::default(), Rules::default().with_end(Halfway)];
    let exact = Request::new(vec![Board::classic()]);
    let mut sampled = exact.clone();
    sampled.plan = Some(Plan::new(2_000_000));

    let monitor = Monitor::new();
    monitor.listen(|_, message| eprintln!("{message}"));
    let runner = Runner::new(&monitor);
    let study = Study::with_rules(sampled, &rules)?;
    let deadline = Instant::now() + Duration::from_secs(60);
    let run = monitor.watch(
        || runner.run(study),
        |progress| {
            eprintln!("{}: {} of {}", progress.phase, progress.done, progress.total);
            if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        },
    )?;

    let folder = tempfile::tempdir()?;
    runner.save(&run, &runner.open(&folder)?)?;
    let loaded = runner.load(&folder)?;
    let solved = runner.run(Study::with_rules(exact, &rules)?)?;
    for run in [loaded, solved] {
        let seats = run.table("seats").ok_or("there is no such table")?;
        println!("{:?}", Vec::from_iter(seats.columns().iter().map(|column| column.name())));
        seats.into_rows().for_each(|cells| println!("{cells:?}"));
    }
    Ok(())
}
