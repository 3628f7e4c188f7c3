//! The differences in a column other than the mean turns.

use ladders_engine::board::Board;
use ladders_engine::progress::Monitor;
use ladders_engine::scenario::Setup;
use ladders_engine::simulate::Plan;
use ladders_engine::stats::{Interval, in_quadrature};
use rayon::prelude::*;

use super::{Impact, MAX_STEPS, Scan};
use crate::layout::LayoutError;
use crate::layout::gauge::{Gauge, Method};
use crate::layout::solving::on_threads;
use crate::output::requirements::{ScenarioColumns, interval};
use crate::output::{ColumnType, TableError};

/// A column, with a way to solve it if there is one, and a way to play it.
pub(super) struct Gauged {
    column: String,
    solved: Option<Gauge>,
    played: Option<Gauge>,
}

#[derive(Clone, Copy)]
struct Figure {
    value: Option<f64>,
    /// The value itself if that is exact.
    interval: Option<Interval>,
    games: Option<u64>,
}

impl Impact {
    /// Refuses, before any work is done, a measure that cannot be given.
    pub(super) fn gauged(&self) -> Result<Option<Gauged>, LayoutError> {
        let Some((name, asked)) = &self.measure else { return Ok(None) };
        let gauge = Gauge::new(asked, &self.board, &self.rules, Method::DetailedGames)?;
        let study = gauge.study(&self.board)?;
        let columns = ScenarioColumns::of(&study);
        let refuse = |advice: String| TableError::of("--measure", name, &advice);
        let column = columns.find(name).map_err(refuse)?;
        if !matches!(column.column_type(), ColumnType::Whole | ColumnType::Real) {
            return Err(refuse("that column is not a number".into()).into());
        }
        let from = |least| Method::filling(column.name(), &study, least);
        let first = from(if self.always_simulates { Method::Games } else { Method::Means })?;
        Ok(Some(Gauged {
            column: column.name().into(),
            solved: (!first.plays()).then(|| gauge.clone().by(first)),
            played: from(Method::Games).ok().map(|method| gauge.by(method)),
        }))
    }

    pub(super) fn add_measure(
        &self,
        scan: &mut Scan,
        mut gauged: Gauged,
        monitor: &Monitor,
    ) -> Result<(), LayoutError> {
        let boards = scan.changes.len() as u64 + 1;
        monitor.start("boards", boards);
        let limit = MAX_STEPS / boards;
        let read = |gauge: &Gauge, board: &Board, limit, games, threads| {
            let simulation = self.simulation(Plan::new(games)).threads(threads);
            let study = gauge.read(board, limit, &simulation, monitor).study?;
            let value = ScenarioColumns::of(&study).values(&[&gauged.column])[0][0].number();
            let games = gauge.method.plays().then_some(games);
            let exact = value.filter(|_| games.is_none()).map(|value| Interval::around(value, 0.0));
            let interval = exact.or_else(|| interval(&study.entries()[0], &gauged.column));
            Some(Figure { value, interval: interval.filter(|i| i.high < f64::MAX), games })
        };
        // If this board takes more than its share of the steps, its changes would too.
        let solver = gauged.solved.take().filter(|_| scan.base.games.is_none());
        let solved = solver.as_ref().and_then(|gauge| read(gauge, &self.board, limit, 1, 1));
        let (gauge, games, base) = match (solver.zip(solved), gauged.played.take()) {
            (Some((gauge, base)), _) => (Some(gauge), 1, Some(base)),
            (None, None) => (None, 1, None),
            (None, Some(gauge)) => {
                let setup = Setup::new(self.board.clone(), self.rules.clone())?;
                let games = self.games_of_scan(&setup, scan.changes.len(), monitor)?;
                let games = scan.base.games.unwrap_or(games);
                let base = read(&gauge, &self.board, limit, games, self.threads);
                (Some(gauge), games, base)
            }
        };
        monitor.advance(1);
        let changes = scan.changes.par_iter_mut().with_max_len(1).map(|change| {
            monitor.control_flow().continue_value().ok_or(LayoutError::Cancelled)?;
            let setup = self.changed(change.jump).zip(gauge.as_ref());
            let figure = setup.and_then(|(setup, g)| read(g, setup.board(), u64::MAX, games, 1));
            (change.value, change.games) = figure.map_or((None, None), |f| (f.value, f.games));
            change.difference = figure.zip(base).and_then(|(a, b)| Some(a.value? - b.value?));
            change.interval = figure.zip(base).and_then(|(a, b)| a.difference_interval(b));
            monitor.advance(1);
            Ok(())
        });
        on_threads(self.threads, || changes.collect::<Result<(), _>>())?;
        monitor.control_flow().continue_value().ok_or(LayoutError::Cancelled)?;
        (scan.base_value, scan.base_games) = base.map_or((None, None), |b| (b.value, b.games));
        scan.measure = Some(gauged.column);
        Ok(())
    }
}

impl Figure {
    /// From the two intervals, which may be lopsided (Newcombe, 1998); none if both are exact.
    fn difference_interval(self, base: Self) -> Option<Interval> {
        self.games.or(base.games)?;
        let (a, b, ours, theirs) = (self.value?, base.value?, self.interval?, base.interval?);
        Some(Interval {
            low: a - b - in_quadrature(a - ours.low, theirs.high - b),
            high: a - b + in_quadrature(ours.high - a, b - theirs.low),
        })
    }
}
