//! When a row that another release wrote says the same as today's. Releases may add columns, and
//! may solve more scenarios or in another order of operations; all that was counted stays.

/// Of the value, or of 1 if that is more. The solver promises a tenth of this.
const TOLERANCE: f64 = 1e-8;

/// The columns that are filled only where solving is cheap.
const OPTIONAL: [&str; 2] = ["exact_turns_mean", "exact_difference"];

/// The columns that release 0.1.0 filled from too few games for them to hold.
const WITHDRAWN: [&str; 5] = ["turns_se", "turns_ci_low", "turns_ci_high", "ci_low", "ci_high"];

/// It follows from columns that are compared, and magnifies their last digits.
const DERIVED: &str = "z";

pub fn are_alike(column: &str, stored: &str, now: &str) -> bool {
    let is_count = |cell: &str| cell.parse::<u64>().is_ok();
    match (stored.parse::<f64>(), now.parse::<f64>()) {
        _ if stored == now || column == DERIVED => true,
        _ if is_count(stored) && is_count(now) => false,
        (Ok(stored), Ok(now)) => (stored - now).abs() <= TOLERANCE * now.abs().max(1.0),
        _ if WITHDRAWN.contains(&column) => now.is_empty(),
        _ => OPTIONAL.contains(&column) && (stored.is_empty() || now.is_empty()),
    }
}
