//! The solver against brute force: every sequence of rolls, played by `Position`, on tiny boards.

use std::cell::Cell;
use std::collections::BTreeMap;

use ladders_engine::exact::{self, Distribution, Solver};
use ladders_engine::{Chains, Event, Move, Scenario};

use super::assert_close;
use crate::support::graph::{Graph, Link};
use crate::support::{board, for_all, scenario};

const MOST_ROLLS: usize = 400;
const TOLERANCE: f64 = 1e-9;

/// The mean rolls from each position that can win; none if games outlast the enumeration.
fn visits(graph: &Graph, can_win: &[bool]) -> Option<Vec<f64>> {
    let (mut mass, mut visits) = (vec![0.0; can_win.len()], vec![0.0; can_win.len()]);
    mass[0] = 1.0;
    let mut won = 0.0;
    for _ in 0..MOST_ROLLS {
        visits.iter_mut().zip(&mass).for_each(|(visits, mass)| *visits += mass);
        let mut next = vec![0.0; mass.len()];
        for link in &graph.links {
            match link.to {
                None => won += mass[link.from] * link.chance,
                Some(to) if can_win[to] => next[to] += mass[link.from] * link.chance,
                Some(_) => {}
            }
        }
        mass = next;
        if mass.iter().sum::<f64>() <= 1e-15 * won {
            return Some(visits);
        }
    }
    None
}

/// The chance of a win after each sum of what is `counted`.
fn histogram(graph: &Graph, can_win: &[bool], counted: fn(&Link) -> usize) -> Vec<f64> {
    let mut wins = vec![0.0; MOST_ROLLS + 1];
    let mut mass = vec![vec![]; can_win.len()];
    mass[0] = vec![1.0];
    // No game that goes on has a lower sum than this, so each position's masses begin there.
    let mut least = 0;
    let can_lead_to_a_win = |link: &&Link| link.to.is_none_or(|to| can_win[to]);
    let links: Vec<&Link> = graph.links.iter().filter(can_lead_to_a_win).collect();
    for rolls in 1..=MOST_ROLLS {
        let mut next = vec![vec![]; mass.len()];
        for link in links.iter().filter(|link| !mass[link.from].is_empty()) {
            let (sums, first) = match link.to {
                Some(to) => (&mut next[to], counted(link)),
                None => (&mut wins, least + counted(link)),
            };
            sums.resize(sums.len().max(first + mass[link.from].len()), 0.0);
            for (sum, mass) in sums[first..].iter_mut().zip(&mass[link.from]) {
                *sum += mass * link.chance;
            }
        }
        mass = next;
        let first_mass = |sums: &Vec<f64>| sums.iter().position(|&mass| mass > 0.0);
        let Some(zeros) = mass.iter().filter_map(first_mass).min() else { break };
        for sums in &mut mass {
            sums.drain(..zeros.min(sums.len()));
        }
        least += zeros;
        if rolls % 8 == 0 && mass.iter().flatten().sum::<f64>() <= 1e-15 * wins.iter().sum::<f64>()
        {
            break;
        }
    }
    wins
}

fn assert_same_rows(solved: &Distribution, wanted: &[f64], what: &str) {
    let rows: BTreeMap<u64, f64> = solved.rows().collect();
    for (value, &share) in (0..).zip(wanted) {
        assert_close(rows.get(&value).copied().unwrap_or(0.0), share, 1e-11, what);
    }
    let total = solved.share_up_to(u64::MAX) + solved.beyond();
    assert_close(total, wanted.iter().sum(), 1e-11, what);
}

fn has_jumped(played: &Move) -> bool {
    played.event == Event::Snake || played.landed != Some(played.to)
}

/// Returns whether the game was short enough to enumerate.
fn agrees(scenario: &Scenario) -> bool {
    let what = &format!("{:?}", scenario.setup());
    let graph = Graph::of(scenario);
    let can_win = graph.can_win();
    if !can_win[0] {
        let solution = exact::solve(scenario).unwrap();
        let figures = (solution.finish_share, solution.stuck_share, solution.turns_mean);
        assert_eq!(figures, (0.0, 1.0, None), "{what}");
        return true;
    }
    let Some(visits) = visits(&graph, &can_win) else { return false };
    let solution = Solver::new().detail(true).rolls(true).within(5).solve(scenario).unwrap();
    let same = |found: Option<f64>, wanted: f64, name: &str| {
        assert_close(found.unwrap(), wanted, TOLERANCE, &format!("{name} of {what}"));
    };

    let turns = histogram(&graph, &can_win, |link| link.turns as usize);
    let finish: f64 = turns.iter().sum();
    let average = |of: &dyn Fn(f64) -> f64| {
        (0..).zip(&turns).map(|(turns, share)| of(f64::from(turns)) * share).sum::<f64>() / finish
    };
    let (mean, players) = (average(&|turns| turns), f64::from(scenario.rules().players));
    same(Some(solution.finish_share), finish, "finish_share");
    same(Some(solution.stuck_share), 1.0 - finish, "stuck_share");
    same(solution.turns_mean, mean, "turns_mean");
    same(solution.turns_sd, average(&|turns| (turns - mean).powi(2)).sqrt(), "turns_sd");
    same(solution.rounds_mean, average(&|turns| (turns / players).ceil()), "rounds_mean");
    same(solution.within_share, turns[..=5].iter().sum(), "within_share");
    assert_eq!(solution.turns_min, turns.iter().position(|&s| s > 0.0).map(|t| t as u64), "{what}");
    assert_same_rows(solution.turns.as_ref().unwrap(), &turns, what);

    let mut stalls = histogram(&graph, &can_win, |link| link.played.stall.into());
    stalls.iter_mut().for_each(|share| *share /= finish);
    same(solution.stalled_share, 1.0 - stalls[0], "stalled_share");
    assert_same_rows(solution.stalls.as_ref().unwrap(), &stalls, what);
    assert_same_rows(solution.rolls.as_ref().unwrap(), &histogram(&graph, &can_win, |_| 1), what);

    let mut wins = vec![0.0; can_win.len()];
    for _ in 0..2 * MOST_ROLLS {
        let mut next = vec![0.0; wins.len()];
        graph.links.iter().for_each(|l| next[l.from] += l.chance * l.to.map_or(1.0, |to| wins[to]));
        wins = next;
    }
    let a_game = |chosen: &dyn Fn(&Link) -> bool| {
        let uses = |l: &Link| visits[l.from] * l.chance * l.to.map_or(1.0, |to| wins[to]);
        graph.links.iter().filter(|link| chosen(link)).map(uses).sum::<f64>() / finish
    };
    same(solution.rolls_mean, a_game(&|_| true), "rolls_mean");
    same(solution.stalls_mean, a_game(&|link| link.played.stall), "stalls_mean");
    assert_eq!(solution.seat_shares.len(), players as usize);
    for (seat, &share) in (1..).zip(&solution.seat_shares) {
        same(
            Some(share),
            a_game(&|link| link.played.event == Event::Win && link.played.seat == seat),
            "a seat",
        );
    }
    let (detail, board) = (solution.detail.unwrap(), scenario.board());
    for square in 0..=board.size() {
        same(Some(detail.rests[square as usize]), a_game(&|l| l.played.to == square), "rests");
    }
    let most_jumps = if scenario.rules().chains == Chains::Once { 1 } else { usize::MAX };
    for (index, jump) in board.jumps().iter().enumerate() {
        let takes_it = |link: &Link| {
            let first = link
                .played
                .landed
                .filter(|_| has_jumped(&link.played))
                .and_then(|square| board.jump_from(square));
            let chain = std::iter::successors(first, |jump| board.jump_from(jump.to));
            chain.take(most_jumps).any(|taken| taken == *jump)
        };
        same(Some(detail.jump_uses[index]), a_game(&takes_it), "jump_uses");
    }

    let fraction = exact::mean_fraction(scenario).unwrap();
    assert_eq!(fraction.is_some(), players == 1.0, "{what}");
    if let Some(fraction) = fraction {
        let fraction: num_rational::BigRational = fraction.parse().unwrap();
        same(num_traits::ToPrimitive::to_f64(&fraction), mean, "the fraction");
    }
    true
}

fn most_of_400_agree(max_size: u32, max_players: u32) {
    let enumerated = Cell::new(0);
    for_all(400, max_size, max_players, |game| enumerated.update(|n| n + u32::from(agrees(game))));
    assert!(enumerated.get() > 250);
}

#[test]
fn one_player_under_every_rule() {
    most_of_400_agree(10, 1);
}

#[test]
fn up_to_three_players_under_every_rule() {
    most_of_400_agree(6, 3);
}

#[test]
fn tokens_that_are_trapped_freed_or_never_get_a_turn() {
    let cases = [
        (board(7, &[]), "--players 3 --dice 2d2"),
        (board(7, &[]), "--dice 2d2 --positions 6:0"),
        (board(7, &[]), "--dice 2d2 --positions 6:1 --capture yes"),
        (board(7, &[(3, 7)]), "--dice faces:2:3 --positions 6:1:0 --capture yes"),
        (board(6, &[(4, 2)]), "--players 3 --dice d2 --again 1or2"),
        // The first seat may circle for ever in one turn, or be refused and let the second play.
        (
            board(9, &[(3, 1), (4, 2), (5, 1)]),
            "--dice faces:1:2 --again 1or2 --again-on-stay no --positions 8:1",
        ),
        // A bounce onto a ladder stalls and wins in one roll.
        (board(5, &[(4, 5)]), "--end bounce"),
    ];
    for (board, flags) in cases {
        assert!(agrees(&scenario(board, flags)), "{flags}");
    }
}
