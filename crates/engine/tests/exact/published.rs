//! Figures that others have published. `docs/method.md` lists the sources in full.

use ladders_engine::exact::{self, Solution, Solver};
use ladders_engine::{Board, Jump, Scenario};

use super::figure;
use crate::support::figures::SQUARES_36;
use crate::support::{board, scenario};

fn builtin(name: &str, flags: &str) -> Scenario {
    scenario(crate::support::builtin(name), flags)
}

fn solve(scenario: &Scenario) -> Solution {
    Solver::new().detail(true).solve(scenario).unwrap()
}

/// Our value must round to the published digits.
#[track_caller]
fn assert_rounds_to(found: f64, published: &str) {
    let decimals = published.split_once('.').map_or(0, |(_, digits)| digits.len());
    assert_eq!(format!("{found:.decimals$}"), published);
}

#[track_caller]
fn assert_figures(scenario: &Scenario, published: &[(&str, &str)]) {
    let solution = solve(scenario);
    for (name, value) in published {
        assert_rounds_to(figure(&solution, name).unwrap(), value);
    }
}

fn uses(scenario: &Scenario, chosen: impl Fn(&Jump) -> bool) -> f64 {
    let uses = scenario.board().jumps().iter().zip(solve(scenario).detail.unwrap().jump_uses);
    uses.filter(|(jump, _)| chosen(jump)).map(|(_, uses)| uses).sum()
}

#[test]
fn althoen_king_and_schilling_1993() {
    let classic = builtin("classic", "--players 1");
    assert_figures(&classic, &[("turns_mean", "39.2"), ("turns_min", "7")]);
    assert_eq!(exact::check(&classic).fewest_rolls, Some(7));
    assert_eq!(
        exact::mean_fraction(&classic).unwrap().unwrap(),
        "225837582538403273407117496273279920181931269186581786048583/\
         5757472998140039232950575874628786131130999406013041613400"
    );
    let jumps = classic.board().jumps().iter().copied().chain([Jump::new(79, 81)]);
    let with_a_ladder = scenario(Board::new(100, jumps).unwrap(), "--players 1");
    assert_figures(&with_a_ladder, &[("turns_mean", "41.9")]);
}

#[test]
fn ibm_ponder_this_february_2020() {
    assert_figures(&builtin("classic", "--players 1"), &[("turns_mean", "39.225122")]);
}

#[test]
fn cheteyan_hengeveld_and_jones_2011() {
    let mean = |sides: u32| {
        let spinner = builtin("classic", &format!("--players 1 --dice d{sides}"));
        Solver::new().means_only().solve(&spinner).unwrap().turns_mean.unwrap()
    };
    assert_rounds_to(mean(15), "25.81");
    assert_eq!((2..=100).min_by(|&a, &b| mean(a).total_cmp(&mean(b))), Some(15));
}

#[test]
fn vanderplas_2017() {
    let classic = builtin("classic", "--players 1");
    assert_figures(&classic, &[("turns_p50", "32"), ("turns_mode", "22"), ("turns_p90", "72")]);
    let (turns, share) = solve(&classic).turns.unwrap().rows().next().unwrap();
    assert_eq!(turns, 7);
    assert!((share - 0.0015110596707818924).abs() < 1e-17);
    assert!((uses(&classic, |jump| jump.from == 28) - 0.5757765406747606).abs() < 1e-12);
    assert!((uses(&classic, |jump| jump.from == 87) - 0.5251287063445976).abs() < 1e-12);
}

#[test]
fn datagenetics_and_montana_state() {
    let game = builtin("classic-48", "--players 1 --end finish");
    assert_figures(&game, &[("turns_mean", "36.2"), ("turns_mode", "20")]);
    let turns = solve(&game).turns.unwrap();
    let table = [
        (7, "0.0020"),
        (10, "0.0318"),
        (20, "0.2722"),
        (29, "0.4975"),
        (30, "0.5185"),
        (50, "0.7964"),
        (89, "0.9621"),
    ];
    for (within, share) in table {
        assert_rounds_to(turns.share_up_to(within), share);
        let solution = Solver::new().means_only().within(within).solve(&game).unwrap();
        assert_rounds_to(solution.within_share.unwrap(), share);
    }
}

#[test]
fn wikipedia() {
    let game = builtin("classic-48", "--players 2 --end finish");
    assert_figures(&game, &[("turns_mean", "47.76"), ("first_seat_share", "0.509")]);
}

#[test]
fn toolic_on_perlmonks() {
    let game = builtin("classic-48", "--players 1");
    assert_figures(&game, &[("turns_mean", "39.6"), ("turns_p50", "33"), ("turns_mode", "22")]);
    assert_figures(&game, &[("turns_p90", "73"), ("stalled_share", "0.37")]);
    assert_rounds_to(uses(&game, |jump| jump.is_ladder()), "3.4");
    assert_rounds_to(uses(&game, |jump| !jump.is_ladder()), "4.3");
}

#[test]
fn nagaraj() {
    let solution = solve(&builtin("vintage", "--players 1"));
    assert!((solution.turns_mean.unwrap() - 54.4735849242718).abs() < 1e-12);
    assert_eq!(solution.turns_min, Some(6));
}

#[test]
fn ekhad_and_zeilberger() {
    let game = scenario(board(30, &[]), "--players 2 --start 1 --dice d2 --end finish");
    assert_figures(&game, &[("first_seat_share", "0.5955725767")]);
}

#[test]
fn geeksforgeeks() {
    let game = builtin("small-30", "--players 1 --start 1");
    assert_figures(&game, &[("turns_min", "3")]);
    assert_eq!(exact::check(&game).fewest_rolls, Some(3));
}

#[test]
fn monteirocarloss021_on_ladders_by_chance_and_a_shield() {
    let game = |flags| scenario(SQUARES_36.board(), &format!("--start 1 --end finish {flags}"));
    assert_figures(&game("--ladder-chance 0.5"), &[("turns_mean", "22.4933")]);
    assert_figures(&game("--shields 0:1"), &[("first_seat_share", "0.3864")]);
}

/// The post simulates, and gives 35. An independent solver gives 35.263915 under its rules.
#[test]
fn free_range_statistics_2024() {
    let game = builtin(
        "classic",
        "--positions 0 --start 1 --end safe-bounce --again 6 --again-limit 3 --again-penalty home",
    );
    assert_figures(&game, &[("turns_mean", "35"), ("turns_mean", "35.26")]);
}
