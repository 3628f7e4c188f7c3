//! How often a run stops to take stock.

use std::time::{Duration, Instant};

const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// The chore takes at most about one part in this many of a run's time, however large the grid.
const TIME_PER_CHORE: u32 = 10;

/// Paces a chore: often at first, so that even a run that is killed again and again gets on.
pub struct Pace {
    start: Instant,
    due: Instant,
}

impl Pace {
    pub fn new() -> Self {
        let start = Instant::now();
        Self { start, due: start }
    }

    pub fn if_due(&mut self, chore: impl FnOnce()) {
        let began = Instant::now();
        if began >= self.due {
            chore();
            let pause = (self.start.elapsed() / 2).min(LONGEST_PAUSE);
            self.due = Instant::now() + pause.max(began.elapsed() * TIME_PER_CHORE);
        }
    }
}
