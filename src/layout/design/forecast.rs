//! From a lone token's rolls to the turns of the whole game.
//!
//! For one player without extra rolls the two are the same. Under other rules they move together,
//! and the search learns how, by least squares on the boards that it has solved.

use super::Moments;
use super::trial::Figures;

/// What is left of the earlier boards' weight after each new one.
const MEMORY: f64 = 0.98;
/// The same for their errors, which fall fast as the walk closes in.
const ERROR_MEMORY: f64 = 0.85;
/// Smaller relative changes of the lone token's figures than this teach little.
const SMALL_CHANGE: f64 = 0.01;
/// The weight of the first guess, that both figures change in proportion.
const GUESS: f64 = 0.05;

#[derive(Default)]
pub(super) struct Forecast {
    /// The sums of x·xᵀ and (y − x)·xᵀ, with x the lone token's relative change and y the game's.
    inputs: [Moments; 2],
    outputs: [Moments; 2],
    /// The sums of the forecasts' errors, and of their swaps' distances.
    errors: f64,
    distance: f64,
}

impl Forecast {
    /// The forecast for boards that differ a little from `known`.
    pub fn near(&self, known: Figures) -> impl Fn(Moments) -> Moments + Sync + use<> {
        let [[a, b], [_, d]] = self.inputs;
        let (a, d) = (a + GUESS, d + GUESS);
        let determinant = a * d - b * b;
        let mut slopes = self
            .outputs
            .map(|[p, q]| [(p * d - q * b) / determinant, (q * a - p * b) / determinant]);
        slopes[0][0] += 1.0;
        slopes[1][1] += 1.0;
        let slopes = slopes.map(|row| row.map(|slope| slope * known.game[0] / known.lone[0]));
        move |lone| {
            let change = [lone[0] - known.lone[0], lone[1] - known.lone[1]];
            [0, 1].map(|i| known.game[i] + slopes[i][0] * change[0] + slopes[i][1] * change[1])
        }
    }

    /// How many turns a forecast is likely to be off for a wholly different jump.
    pub fn error(&self) -> f64 {
        if self.distance > 0.0 { self.errors / self.distance } else { 0.0 }
    }

    /// Notes how far off the forecast of a candidate was.
    pub fn judge(&mut self, known: Figures, new: Figures, distance: f64) {
        let error = (self.near(known)(new.lone)[0] - new.game[0]).abs();
        self.errors = ERROR_MEMORY * self.errors + error.min(known.game[0]);
        self.distance = ERROR_MEMORY * self.distance + distance;
    }

    pub fn learn(&mut self, known: Figures, new: Figures) {
        let x = [0, 1].map(|i| (new.lone[i] - known.lone[i]) / known.lone[0]);
        let y = [0, 1].map(|i| (new.game[i] - known.game[i]) / known.game[0]);
        // Each board counts alike, however far it lies, so that a wild one cannot swamp the rest.
        let size = x[0] * x[0] + x[1] * x[1] + (y[0] - x[0]) * (y[0] - x[0]);
        let weight = 1.0 / (size + SMALL_CHANGE * SMALL_CHANGE);
        if weight > 0.0 {
            for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                self.inputs[i][j] = MEMORY * self.inputs[i][j] + weight * x[i] * x[j];
                self.outputs[i][j] = MEMORY * self.outputs[i][j] + weight * (y[i] - x[i]) * x[j];
            }
        }
    }
}
