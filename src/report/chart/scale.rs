//! From values to places along an axis, with round ticks.

use ladders_engine::text::{fixed, scientific, thousands};
use maud::{Markup, html};

use super::frame::{LEFT, RIGHT};
use super::style::FAINT_INK;
use super::text::{self, Anchor};

/// About how many steps an axis has.
const STEPS: f64 = 6.0;

/// How ticks are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Number,
    /// A number with no ticks between whole values.
    Count,
    /// A share, as `25%`.
    Percent,
    /// A share, as `1 in 1,000`.
    Odds,
}

pub struct Scale {
    low: f64,
    high: f64,
    is_log: bool,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    /// From a tick at or below the least of `values` to one at or above the greatest.
    pub fn linear(values: impl IntoIterator<Item = f64>, unit: Unit) -> Self {
        let (low, high) = extent(values).unwrap_or((0.0, 1.0));
        let step = round_step((high - low) / STEPS, unit);
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        Self::between(first * step, last * step, step, unit)
    }

    /// From the least of `values` to the greatest, round or not.
    pub fn tight(values: impl IntoIterator<Item = f64>, unit: Unit) -> Self {
        let (low, high) = extent(values).unwrap_or((0.0, 1.0));
        Self::between(low, high, round_step((high - low) / (STEPS + 2.0), unit), unit)
    }

    /// Whole powers of ten around the positive `values`.
    pub fn log(values: impl IntoIterator<Item = f64>, unit: Unit) -> Self {
        let powers = values.into_iter().map(libm::log10).filter(|power| power.is_finite());
        let (low, high) = powers.fold((f64::MAX, f64::MIN), |(a, b), p| (a.min(p), b.max(p)));
        let high = (high - 1e-9).ceil().clamp(-300.0, 300.0) as i32;
        let low = ((low + 1e-9).floor() as i32).min(high - 1);
        let stride = ((high - low) as usize).div_ceil(8);
        let parts: &[f64] = if high - low <= 2 { &[1.0, 0.5, 0.2] } else { &[1.0] };
        let values = (low..=high).rev().step_by(stride).flat_map(|power| {
            let parts = parts.iter().take(if power == low { 1 } else { parts.len() });
            parts.map(move |part| part * libm::exp10(power.into()))
        });
        let ticks = values.map(|value| (value, label(value, value, value, unit))).collect();
        Self { low: low.into(), high: high.into(), is_log: true, ticks }
    }

    /// Logarithmic where the values are positive and so far apart that the least would be lost.
    pub fn fitting(values: Vec<f64>, unit: Unit) -> Self {
        match extent(values.iter().copied()) {
            Some((low, high)) if low > 0.0 && high > 50.0 * low => Self::log(values, unit),
            _ => Self::linear(values, unit),
        }
    }

    fn between(low: f64, high: f64, step: f64, unit: Unit) -> Self {
        let (first, last) =
            ((low / step - 1e-9).ceil() as i64, (high / step + 1e-9).floor() as i64);
        let largest = low.abs().max(high.abs());
        let values = (first..=last).map(|index| index as f64 * step);
        let ticks = values.map(|value| (value, label(value, step, largest, unit))).collect();
        Self { low, high, is_log: false, ticks }
    }

    pub fn is_log(&self) -> bool {
        self.is_log
    }

    /// Where `value` lies on an axis from `start` to `end`; at an end if it lies beyond.
    pub(super) fn place(&self, value: f64, (start, end): (f64, f64)) -> f64 {
        let along = if self.is_log { libm::log10(value) } else { value };
        let share = (along - self.low) / (self.high - self.low);
        start + (end - start) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }

    pub(super) fn ticks(&self) -> impl Iterator<Item = (f64, &str)> {
        self.ticks.iter().map(|(value, label)| (*value, label.as_str()))
    }

    /// The labels of a level axis: every one, or every second or third if they would touch.
    pub(super) fn labels_along(&self, ends: (f64, f64), baseline: f64) -> Markup {
        let placed = self.ticks().map(|(value, label)| {
            let label = text::fitted(label, (RIGHT - LEFT) / 3.0);
            let half = text::width(&label) / 2.0;
            (self.place(value, ends).clamp(LEFT + half - 6.0, RIGHT - half + 6.0), half, label)
        });
        let placed: Vec<_> = placed.collect();
        let zero = self.ticks().position(|tick| tick.0 == 0.0).unwrap_or(0);
        let every = |stride: usize| placed.iter().skip(zero % stride).step_by(stride);
        let is_clear = |&stride: &usize| {
            let mut pairs = every(stride).zip(every(stride).skip(1));
            pairs.all(|(a, b)| (a.0 - b.0).abs() >= a.1 + b.1 + 8.0)
        };
        let stride = (1..).find(is_clear).unwrap_or(1);
        html! {
            g fill=(FAINT_INK) {
                @for (x, _, label) in every(stride) {
                    (text::at((*x, baseline), Anchor::Middle, label))
                }
            }
        }
    }
}

/// The least and greatest finite values, moved apart if they are all but equal.
fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let (low, high) = finite.map(|v| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(if high - low > 1e-9 * high.abs().max(1e-3) {
        (low, high)
    } else if high.abs() < 1e-9 {
        (0.0, 1.0)
    } else {
        (low.min(0.0), high.max(0.0))
    })
}

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64, unit: Unit) -> f64 {
    let power = libm::exp10(libm::log10(rough).floor());
    let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= rough);
    step.unwrap_or(10.0 * power).max(if unit == Unit::Count { 1.0 } else { 0.0 })
}

/// A tick of an axis that reaches `largest`, with the digits that `step` needs.
fn label(value: f64, step: f64, largest: f64, unit: Unit) -> String {
    let (factor, suffix) = match unit {
        Unit::Odds if value >= 1.0 => return "all".into(),
        Unit::Odds => {
            let odds = (1.0 / value).round();
            return format!("1 in {}", label(odds, odds, odds, Unit::Count));
        }
        Unit::Percent if value == 0.0 => return "0%".into(),
        Unit::Percent => (100.0, "%"),
        _ if value == 0.0 => return "0".into(),
        _ if largest >= 1e15 => {
            let digits = libm::log10(largest / step).ceil() as usize;
            return scientific(value, digits);
        }
        _ if largest >= 1e12 => (1e-12, "T"),
        _ if largest >= 1e9 => (1e-9, "B"),
        _ if largest >= 1e6 => (1e-6, "M"),
        _ if largest >= 1e4 && step >= 1e3 => (1e-3, "k"),
        _ => (1.0, ""),
    };
    let (size, sign) = ((value * factor).abs(), if value < 0.0 { "−" } else { "" });
    match (-libm::log10(step * factor) - 1e-6).ceil() as usize {
        0 => format!("{sign}{}{suffix}", thousands(size.round() as u64)),
        decimals => format!("{sign}{}{suffix}", fixed(size, decimals)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale) -> String {
        scale.ticks().map(|tick| tick.1).collect::<Vec<_>>().join(" | ")
    }

    #[test]
    fn ticks_are_round_and_have_the_digits_that_tell_them_apart() {
        let linear = |low, high, unit| labels(Scale::linear([low, high], unit));
        assert_eq!(linear(-4.7, 3.4, Unit::Number), "−6 | −4 | −2 | 0 | 2 | 4");
        assert_eq!(linear(0.4921, 0.5079, Unit::Percent), "49.0% | 49.5% | 50.0% | 50.5% | 51.0%");
        assert_eq!(linear(1.0, 2.0, Unit::Count), "1 | 2");
        assert_eq!(linear(0.0, 1.4e6, Unit::Count), "0 | 0.5M | 1.0M | 1.5M");
        assert_eq!(
            labels(Scale::log([0.002, 1.0], Unit::Odds)),
            "all | 1 in 10 | 1 in 100 | 1 in 1,000"
        );
    }

    #[test]
    fn any_values_give_places_on_the_axis() {
        let cases: [&[f64]; 6] =
            [&[], &[0.0], &[7.0, 7.0], &[-3.0], &[f64::NAN, f64::INFINITY], &[1e-300, 1e300]];
        for values in cases.map(<[f64]>::to_vec) {
            for make in [Scale::linear, Scale::tight, Scale::log, Scale::fitting] {
                let scale = make(values.clone(), Unit::Number);
                assert!((1..=12).contains(&scale.ticks().count()), "{values:?}");
                assert!(values.iter().all(|&v| (0.0..=1.0).contains(&scale.place(v, (0.0, 1.0)))));
            }
        }
    }
}
