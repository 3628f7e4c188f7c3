//! A 95% interval holds the true value about 95 times in 100.

use ladders::Board;
use ladders::analysis::{Measure, Request, Study};
use ladders::progress::Monitor;
use ladders::run::Runner;
use ladders::simulate::Plan;
use ladders::table::Cell;

/// One player with a d2 on three plain squares takes 3 turns on average under `exact` and 2.25
/// under `finish`, and wins within two turns in 1/2 and 3/4 of the games.
#[test]
fn intervals_cover_the_exact_values_over_1000_seeds() {
    let mut request = Request::new(vec![Board::new(3, [(0, 0); 0]).unwrap()]);
    request.vary("dice", "d2").unwrap();
    request.vary("players", "1").unwrap();
    request.within = Some(2);
    assert_covers(&request, &[(Measure::Turns, 3.0, 2.25), (Measure::Within, 0.5, 0.75)]);
}

/// The skewed lengths of a real board. The means are those of an independent solver.
#[test]
fn intervals_cover_the_exact_means_of_the_classic_board_over_1000_seeds() {
    let truths = [(Measure::Turns, 52.154_001_69, 47.428_025_414)];
    assert_covers(&Request::new(vec![Board::classic()]), &truths);
}

/// An independent solver gives a deviation of 26.96 turns, and 99% of the games within 143.
/// The interval of a percentile is on the wide side, as turns are whole.
#[test]
fn intervals_cover_a_deviation_and_a_percentile() {
    let mut hits = [0; 2];
    for seed in 1..=400 {
        let (mut request, mut plan) = (Request::new(vec![Board::classic()]), Plan::new(2000));
        plan.seed = seed;
        request.plan = Some(plan);
        let run =
            Runner::new(&Monitor::new()).threads(1).run(Study::new(request).unwrap()).unwrap();
        for (hits, (measure, truth)) in
            hits.iter_mut().zip([(Measure::TurnsSd, 26.96), (Measure::TurnsP99, 143.0)])
        {
            let interval = run.study().entries()[0].estimate(measure).unwrap().interval.unwrap();
            *hits += u32::from((interval.low..=interval.high).contains(&truth));
        }
    }
    assert!((366..=392).contains(&hits[0]) && (376..400).contains(&hits[1]), "{hits:?}");
}

/// Takes each measure's true value under `exact` and under `finish`.
fn assert_covers(request: &Request, truths: &[(Measure, f64, f64)]) {
    let mut hits = vec![[0; 2]; truths.len()];
    for seed in 1..=1000 {
        let (mut request, mut plan) = (request.clone(), Plan::new(2000));
        plan.seed = seed;
        request.plan = Some(plan);
        request.vary("end", "exact,finish").unwrap();
        let run =
            Runner::new(&Monitor::new()).threads(1).run(Study::new(request).unwrap()).unwrap();
        let comparison: Vec<_> = run.table("comparison").unwrap().into_rows().collect();

        for (hits, &(measure, exact, finish)) in hits.iter_mut().zip(truths) {
            let own = run.study().entries()[0].estimate(measure).unwrap().interval.unwrap();
            let row = comparison
                .iter()
                .find(|row| row[3] == Cell::Text(measure.column().into()))
                .unwrap();
            let [low, high] = [7, 8].map(|column| row[column].number().unwrap());
            hits[0] += u32::from((own.low..=own.high).contains(&exact));
            hits[1] += u32::from((low..=high).contains(&(finish - exact)));
        }
    }
    println!("covered, of 1000: {hits:?}");
    assert!(hits.as_flattened().iter().all(|hits| (930..=970).contains(hits)), "{hits:?}");
}
