//! The figures of an independent solver.

use ladders_engine::exact::Solver;

use super::{assert_close, figure};
use crate::support::figures::{CASES, NAMES};

#[test]
fn every_figure_of_the_independent_solver_is_matched() {
    let mut matched = 0;
    for case in CASES {
        let solution = Solver::new().stalls(false).solve(&case.scenario()).unwrap();
        for name in NAMES {
            let Some(wanted) = case.get(name) else { continue };
            let what = format!("{name} of {:?} {}", case.layout, case.flags);
            let found = figure(&solution, name).expect(&what);
            assert!((found - wanted).abs() <= 1e-8, "{what}: found {found}, wanted {wanted}");
            matched += 1;
        }
        assert_close(solution.finish_share + solution.stuck_share, 1.0, 1e-14, case.flags);
    }
    assert_eq!(matched, 1218);
}
