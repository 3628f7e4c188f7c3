//! Parsers for the values of flags.

use std::ops::RangeInclusive;

use ladders_engine::simulate::{Kernel, MAX_GAMES, MAX_THREADS};
use ladders_engine::text::{did_you_mean, parse_count, thousands};

pub const KERNELS: [&str; 5] = ["auto", "avx512", "avx2", "neon", "scalar"];

pub fn count_in(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    parse_count(text).filter(|count| range.contains(count)).ok_or_else(|| {
        let (least, most) = (thousands(*range.start()), thousands(*range.end()));
        format!("give a whole number from {least} to {most}")
    })
}

/// Any whole number from 1.
pub fn count(text: &str) -> Result<u64, String> {
    count_in(text, 1..=u64::MAX).map_err(|_| "give a whole number from 1".into())
}

pub fn games(text: &str) -> Result<u64, String> {
    count_in(text, 1..=MAX_GAMES)
        .map_err(|_| "give a whole number from 1 to 10^15, such as 2500000, 2.5M or 1e9".into())
}

pub fn threads(text: &str) -> Result<usize, String> {
    Ok(count_in(text, 1..=MAX_THREADS as u64)? as usize)
}

pub fn kernel(text: &str) -> Result<Kernel, String> {
    let known = format!("it takes {}", KERNELS.join(", "));
    let kernel = text.parse::<Kernel>().map_err(|_| did_you_mean(text, KERNELS, &known))?;
    let available = Kernel::available();
    if !available.contains(&kernel) {
        let names: Vec<String> = available.iter().map(Kernel::to_string).collect();
        return Err(format!("this CPU lacks it, and has {}", names.join(", ")));
    }
    Ok(kernel)
}

pub fn positive(text: &str) -> Result<f64, String> {
    let number = text.trim().parse::<f64>().ok().filter(|x| x.is_finite() && *x > 0.0);
    number.ok_or_else(|| "give a number above 0, such as 0.01".into())
}

/// A seed, given or drawn.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub value: u64,
    pub was_drawn: bool,
}

impl std::str::FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let was_drawn = text.trim().eq_ignore_ascii_case("random");
        // Spreadsheets keep 15 digits, so a drawn seed has no more.
        let value = if was_drawn { Some(rand::random::<u64>() >> 16) } else { parse_count(text) };
        let value = value.ok_or("give a whole number from 0 to 2^64 - 1, or random")?;
        Ok(Self { value, was_drawn })
    }
}
