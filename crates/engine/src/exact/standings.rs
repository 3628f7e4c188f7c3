//! How independent tokens stand together: how many are home, and how many never will be.

/// The chances that one token is home, will be, or never will.
#[derive(Clone, Copy)]
pub(super) struct Fate {
    pub home: f64,
    pub alive: f64,
    pub lost: f64,
}

/// The chances of some tokens' standings in a game that is not over and can still finish. Nothing
/// is subtracted, so the rarest games keep their digits.
pub(super) struct Standings {
    /// By tokens lost, and then by tokens home.
    chances: Vec<f64>,
    finishers: usize,
}

impl Standings {
    /// Of `tokens`, in a game of `seats` that ends when `finishers` are home.
    pub fn of(tokens: impl Iterator<Item = Fate>, seats: usize, finishers: usize) -> Self {
        let (mut chances, most) = (vec![0.0; finishers], (seats - finishers + 1) * finishers);
        chances[0] = 1.0;
        for token in tokens {
            if token.lost > 0.0 && chances.len() < most {
                chances.resize(chances.len() + finishers, 0.0);
            }
            for cell in (0..chances.len()).rev() {
                let home = if cell % finishers > 0 { chances[cell - 1] } else { 0.0 };
                let lost = cell.checked_sub(finishers).map_or(0.0, |fewer| chances[fewer]);
                chances[cell] = chances[cell] * token.alive + home * token.home + lost * token.lost;
            }
        }
        Self { chances, finishers }
    }

    pub fn total(&self) -> f64 {
        self.chances.iter().sum()
    }

    /// The chance that just so many tokens are home.
    pub fn with_home(&self, home: usize) -> f64 {
        self.chances.iter().skip(home).step_by(self.finishers).sum()
    }

    /// The chance that fewer than so many tokens are lost.
    pub fn with_fewer_lost(&self, lost: usize) -> f64 {
        self.chances.iter().take(lost * self.finishers).sum()
    }
}

/// The chance that just N of `tokens` are lost, for each N from 0.
pub(super) fn by_tokens_lost(tokens: impl Iterator<Item = Fate>) -> Vec<f64> {
    tokens.fold(vec![1.0], |mut chances, token| {
        chances.push(0.0);
        for lost in (0..chances.len()).rev() {
            let fewer = lost.checked_sub(1).map_or(0.0, |fewer| chances[fewer]);
            chances[lost] = chances[lost] * (token.home + token.alive) + fewer * token.lost;
        }
        chances
    })
}
