//! The exact solver, against figures and methods that owe it nothing.

mod checking;
mod enumeration;
mod extending;
mod extremes;
mod figures;
mod limits;
mod odds;
mod published;
mod shortcuts;
mod simulated;

use ladders_engine::exact::Solution;

#[track_caller]
fn assert_close(found: f64, wanted: f64, tolerance: f64, what: &str) {
    let is_close = (found - wanted).abs() <= tolerance * wanted.abs().max(1.0);
    assert!(is_close, "{what}: found {found}, wanted {wanted}");
}

/// A figure under its column name in `summary.csv`.
fn figure(solution: &Solution, name: &str) -> Option<f64> {
    let percentile = |per_mille| Some(solution.turns.as_ref()?.percentile(per_mille)? as f64);
    match name {
        "finish_share" => Some(solution.finish_share),
        "turns_mean" => solution.turns_mean,
        "turns_sd" => solution.turns_sd,
        "turns_min" => solution.turns_min.map(|turns| turns as f64),
        "turns_mode" => solution.turns.as_ref()?.mode().map(|turns| turns as f64),
        "turns_p50" => percentile(500),
        "turns_p90" => percentile(900),
        "turns_p99" => percentile(990),
        "rounds_mean" => solution.rounds_mean,
        "rolls_mean" => solution.rolls_mean,
        "stalls_mean" => solution.stalls_mean,
        "stalled_share" => solution.stalled_share,
        "first_seat_share" => solution.seat_shares.first().copied(),
        _ => panic!("no figure is called {name}"),
    }
}
